/*
 * The state of one app service, worked out from the objects that carry its labels.
 *
 * The view must watch Deployments, StatefulSets, ReplicaSets, Pods, Services and Endpoints, each
 * with COR_APP_SELECTOR, cor_index_service_id and at least the fields given here:
 *
 *     .fields = COR_STRINGS(COR_APP_POD_FIELDS, "spec.volumes.configMap.name"),
 *
 * With COR_STATEFUL_SET_EVENTS too, a StatefulSet whose pods are refused has a fault.
 * The work is in proportion to the service's own objects.
 */
#ifndef COR_API_RAINBOND_APP_H
#define COR_API_RAINBOND_APP_H

#include "apps/apps.h"
#include "apps/events.h"
#include "core/pod.h"
#include "rainbond/labels.h"

#include <coracle/view.h>

#define COR_APP_SELECTOR COR_LABEL_SERVICE_ID

/* For cor_watch.names_primary. */
#define COR_APP_ID_FIELD "metadata.labels." COR_LABEL_SERVICE_ID

extern const struct cor_index cor_index_service_id;

#define COR_APP_REPLICA_SET_FIELDS "metadata.annotations[deployment.kubernetes.io/revision]"
#define COR_APP_DEPLOYMENT_FIELDS                                                                  \
    COR_APP_REPLICA_SET_FIELDS, "spec.replicas", "spec.template.metadata.labels",                  \
        "status.conditions.type", "status.conditions.status", "status.conditions.reason",          \
        "status.conditions.message"
#define COR_APP_STATEFUL_SET_FIELDS                                                                \
    COR_WORKLOAD_REFUSAL_FIELDS, "spec.template.metadata.labels", "spec.updateStrategy.type",      \
        "status.currentRevision", "status.updateRevision"
#define COR_APP_POD_FIELDS COR_POD_STATE_FIELDS
#define COR_APP_SERVICE_FIELDS "spec.selector"
#define COR_APP_ENDPOINTS_FIELDS "subsets.addresses.ip", "subsets.notReadyAddresses.ip"

enum cor_app_status {
    COR_APP_CLOSED,
    COR_APP_UNDEPLOY,
    COR_APP_WAITING,
    COR_APP_STARTING,
    COR_APP_RUNNING,
    COR_APP_UPGRADE,
    COR_APP_SOME_ABNORMAL,
    COR_APP_ABNORMAL,
    COR_APP_STOPPING,
    COR_APP_SUCCEEDED,
    COR_APP_UNKNOWN,
};

/* As Rainbond spells it: "some_abnormal", "unknow". */
const char *cor_app_status_name(enum cor_app_status status);

/* What an AppService adds to the picture. All zero for a service that has none. */
struct cor_app_intent {
    const json_t *app_service; /* its spec's `type`, `state` and `replicas` are read */
    bool is_held;              /* by a dependency that is missing or not ready */
    bool is_unreconciled;      /* its condition Reconciled is False */
};

/* Read-only. It borrows from the view, the key and the intent that it was made from. */
struct cor_app {
    struct cor_key key; /* the namespace and the service id */
    struct cor_app_intent intent;

    const json_t *workload;    /* the Deployment or StatefulSet, or NULL */
    const json_t *replica_set; /* the Deployment's current one, or NULL */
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
    enum cor_app_status status;
};

/* Never NULL: a service of which there is no trace is closed. */
struct cor_app *cor_app_new(const struct cor_view *view, struct cor_key key,
                            struct cor_app_intent intent);
void cor_app_free(struct cor_app *app);
COR_DEFINE_CLEANUP(cor_app)

bool cor_app_is_third_party(const struct cor_app *app);

/* Whether `pod` is live and of another version, ReplicaSet or revision than the workload wants. */
bool cor_app_pod_is_old(const struct cor_app *app, const json_t *pod);

/* Adds to a list, by name, the objects with the id at `key` that name Rainbond as their creator. */
void cor_app_add_members(json_t *list, const struct cor_view *view, const struct cor_kind *kind,
                         struct cor_key key);

#endif
