/*
 * App services as Rainbond knows them: the objects that carry one service id, with or without an
 * AppService. The appservice controller, its meter and `coracle get` take their answers from here.
 *
 * The view must watch Deployments, StatefulSets, ReplicaSets, Pods and Services, each with
 * APP_SELECTOR, index_service_id and at least the fields in `app_inventory_watches`. So must it
 * Endpoints, if there is a third party.
 *
 * With STATEFUL_SET_EVENTS too, a StatefulSet whose pods are refused has a fault. Without
 * APP_CRON_JOBS, the pods of a CronJob pass for those of a Job.
 */
#ifndef CONTROLLERS_SHARED_APPS_APPS_H
#define CONTROLLERS_SHARED_APPS_APPS_H

#include "rainbond/labels.h"
#include "shared/pod.h"
#include "shared/workload.h"

#include <coracle/children.h>

/* state.c: one service. It reads only that service's own objects. */

#define APP_SELECTOR LABEL_SERVICE_ID

extern const struct cor_index index_service_id;

#define APP_REPLICA_SET_FIELDS "metadata.annotations[deployment.kubernetes.io/revision]"
#define APP_DEPLOYMENT_FIELDS                                                                      \
    APP_REPLICA_SET_FIELDS, "spec.replicas", "spec.template.metadata.labels",                      \
        "status.conditions.type", "status.conditions.status", "status.conditions.reason",          \
        "status.conditions.message"
#define APP_STATEFUL_SET_FIELDS                                                                    \
    WORKLOAD_REFUSAL_FIELDS, "spec.template.metadata.labels", "spec.updateStrategy.type",          \
        "status.currentRevision", "status.updateRevision",                                         \
        ("metadata.annotations[" COR_ADMITTED_ANNOTATION "]")
#define APP_ENDPOINTS_FIELDS "subsets.addresses.ip", "subsets.notReadyAddresses.ip"

/* The members of a watch. It is optional, since the roles of release 0.1 forbid it. */
#define APP_CRON_JOBS                                                                              \
    .kind = &cor_kind_cron_job, .selector = APP_SELECTOR,                                          \
    .fields = COR_STRINGS("metadata.labels"), .indexes = COR_INDEXES(&index_service_id),           \
    .is_optional = true, .is_dispensable = true

enum app_status {
    APP_CLOSED,
    APP_UNDEPLOY,
    APP_WAITING,
    APP_STARTING,
    APP_RUNNING,
    APP_UPGRADE,
    APP_SOME_ABNORMAL,
    APP_ABNORMAL,
    APP_STOPPING,
    APP_SUCCEEDED,
    APP_UNKNOWN,
};

/* As Rainbond spells it: "some_abnormal", "unknow". */
const char *app_status_name(enum app_status status);

/* What a service's AppService says about it. All zero for a service that has none. */
struct app_intent {
    const json_t *app_service; /* its spec's `type`, `state` and `replicas` are read */
    bool is_held;              /* by a dependency that is missing or not ready */
    bool is_unreconciled;      /* its condition Reconciled is False */
};

/* Read-only. It borrows from the view, the key and the intent that it was made from. */
struct app {
    struct cor_key key; /* the namespace and the service id */
    struct app_intent intent;

    const json_t *workload;    /* the Deployment or StatefulSet, or NULL */
    const json_t *replica_set; /* the Deployment's current one, or NULL */
    const json_t *cron_job;    /* NULL if there is none, or it has a workload or an AppService */
    json_t *pods;              /* a list, by name, of all members: live or not */
    json_t *endpoints;         /* likewise */

    char *type;          /* "deployment", "statefulset", "third_party", "job"..., or "" */
    bool is_foreign;     /* its pods are run by something that is no workload of ours */
    const char *version; /* the deploy version, or "" */

    int64_t ready;   /* pods; for a third party, addresses */
    int64_t desired; /* likewise */
    int64_t live_pods;
    int64_t active_pods;
    int64_t old_pods;

    char *fault; /* the first, as in "pod 'web-0': Unschedulable"; NULL if there is none */
    enum app_status status;
};

/* Never NULL: a service of which there is no trace is closed. */
struct app *app_new(const struct cor_view *view, struct cor_key key, struct app_intent intent);
void app_free(struct app *app);
COR_DEFINE_CLEANUP(app)

/* Whether `pod` is live and of another version, ReplicaSet or revision than the workload wants. */
bool app_pod_is_old(const struct app *app, const json_t *pod);

/* As workload_is_rolled_out(), but with the same idea of an old pod as app_pod_is_old(). */
bool app_workload_is_rolled_out(const json_t *workload);

/*
 * A list, by name, of the objects with the id at `key` that name Rainbond as their creator. The
 * view must show the kind.
 */
json_t *app_members_new(const struct cor_view *view, const struct cor_kind *kind,
                        struct cor_key key);

/*
 * inventory.c: every service and tenant. ConfigMaps, Secrets, Ingresses and AppServices are counted
 * if the view shows them. No more than one service's objects are held parsed at a time.
 */

/* What an inventory reads of Pods. */
#define APP_INVENTORY_POD_FIELDS POD_STATE_FIELDS, POD_RESOURCE_FIELDS, "spec.nodeName"

/* All that the functions here can use, and no Secret's or ConfigMap's data or annotations. */
extern const struct cor_watch *const app_inventory_watches[];

/*
 * A record for each service that has a member or an AppService, by namespace and id. `members`
 * maps each kind to its names. docs/reference/observing.md lists the other keys.
 */
json_t *app_inventory_apps_new(const struct cor_view *view);

/* A record for each namespace that has a service, with its totals in millicores and bytes. */
json_t *app_inventory_tenants_new(const struct cor_view *view);

struct app_inventory_line {
    const char *status; /* static; NULL if there is no such service */
    int64_t desired;
    int64_t ready;
};

/*
 * The same, a step at a time. Count a namespace's services, in the order of their ids, into a
 * mapping that starts empty. That then gives the tenant's record, or NULL if none was a service.
 */
struct app_inventory_line app_inventory_count(const struct cor_view *view, struct cor_key key,
                                              json_t *counted);
json_t *app_inventory_tenant_new(const char *ns, const json_t *counted);

/* The record of one service, with its fault and the details of its Services, Ingresses and pods. */
json_t *app_inventory_details_new(const struct cor_view *view, struct cor_key key);

#endif
