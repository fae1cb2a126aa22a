/* The AppService's fields, as manifests/crds/appservices.yaml has them. */
#ifndef API_CORACLE_SCHEMA_H
#define API_CORACLE_SCHEMA_H

#include "meta/schema.h"

#include <coracle/json.h>
#include <coracle/object.h>

enum {
    /* The longest label made from an alias ends in "ServiceStateful", and may have 63 bytes. */
    APP_SERVICE_MAX_ALIAS_LEN = 48
};

extern const struct schema app_service_schema;

/* The syntaxes of an AppService's strings. */

extern const struct syntax syntax_absolute_path;
extern const struct syntax syntax_data_key;
extern const struct syntax syntax_dns_label;
extern const struct syntax syntax_dns_subdomain;
extern const struct syntax syntax_env_name;
extern const struct syntax syntax_host;
extern const struct syntax syntax_identifier;
extern const struct syntax syntax_ip;
extern const struct syntax syntax_label_value;
extern const struct syntax syntax_quantity;
extern const struct syntax syntax_service_name;
extern const struct syntax syntax_timestamp;

/* The checks on `spec.extensions`. appservice.h has the values. */

/* Fails with COR_E_INVALID on an unknown key or malformed value in a mapping of strings. */
bool app_service_check_extensions(const json_t *extensions, struct cor_error *err);

/*
 * What the CRD lets through, but the server would refuse in a pod template. It must be found first,
 * since an OnDelete upgrade deletes the old StatefulSet before it offers the new one.
 */

/* `service` has passed its schema, and the check of its extensions. */
bool app_service_check_pod(const json_t *service, struct cor_error *err);

#endif
