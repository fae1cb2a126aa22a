/* The AppService kind: its defaults, what makes one valid, and its extensions. */
#ifndef API_CORACLE_APPSERVICE_H
#define API_CORACLE_APPSERVICE_H

#include <coracle/object.h>

extern const struct cor_kind kind_app_service;

/* The pod's volume for `spec.configFiles`. No entry of `spec.storage` may have its name. */
#define APP_SERVICE_FILES_VOLUME "coracle-files"

/* The reasons of the condition Ready for a service whose spec asks for no pods. */
#define APP_SERVICE_STOPPED "Stopped"
#define APP_SERVICE_SCALED_TO_ZERO "ScaledToZero"

/* Both are false for NULL. A third party runs outside the cluster, and so has no workload. */
bool app_service_is_stopped(const json_t *service);
bool app_service_is_third_party(const json_t *service);

/*
 * A copy of `service` with every default filled in: those of the CRD, and those that derive from
 * other fields, which are `alias`, `tenantName`, `version` (if there is an image), a port's
 * `targetPort` and a dependency's `envPrefix`. A name too long for an alias is cut. It accepts an
 * invalid service.
 */
json_t *app_service_defaulted_new(const json_t *service);

/*
 * Fails with COR_E_INVALID, naming the field, on anything that the CRD refuses, on an unknown field
 * of the spec, on a malformed extension and on what no pod may have. `service` may be defaulted
 * or not.
 */
bool app_service_validate(const json_t *service, struct cor_error *err);

/* `spec.extensions`. Strings are borrowed from the service. What is not set is NULL, false or 0. */
struct app_service_extensions {
    const char *hostname;
    const char *node_name;
    const char *scheduler_name;
    int64_t cpu_request_millis;
    int64_t cpu_limit_millis;
    bool host_network;
    bool startup_sequence;
};

/* Of a service that app_service_validate() accepts. */
struct app_service_extensions app_service_extensions(const json_t *service);

#endif
