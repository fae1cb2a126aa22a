#include "yurtappset/evidence.h"

#include "shared/kstatus.h"

#include "builtin/kinds.h"
#include "openyurt/yurtappset.h"

#include <string.h>

/* NULL unless the pod is a StatefulSet's, or a Deployment's by way of a ReplicaSet. */
static const struct cor_kind *workload_kind_of(const json_t *pod)
{
    if (cor_is_kind(cor_controller_of(pod), &kind_stateful_set))
        return &kind_stateful_set;
    return cor_is_kind(cor_controller_of(pod), &kind_replica_set) ? &kind_deployment : NULL;
}

/* A ReplicaSet is named after its Deployment, with a dash and a hash, so none need be watched. */
static char *workload_name_new(const json_t *pod)
{
    char *name = cor_str_copy(cor_get_str_or(cor_controller_of(pod), "", "name"));
    char *dash = strrchr(name, '-');
    if (dash && workload_kind_of(pod) == &kind_deployment)
        *dash = '\0';
    return name;
}

static char *index_value_new(const char *kind, const char *name)
{
    return cor_format("%s %s", kind, name);
}

static void file_under_workload(const json_t *pod, json_t *values)
{
    if (!workload_kind_of(pod))
        return;
    cor_auto_free char *name = workload_name_new(pod);
    cor_auto_free char *value = index_value_new(workload_kind_of(pod)->name, name);
    cor_push(values, cor_str_new(value));
}

static const struct cor_index by_workload = {.compute = file_under_workload};

static void wake_set_of(const struct cor_view *view, const struct cor_kind *kind,
                        struct cor_key key, struct cor_wakeups *wakeups)
{
    const json_t *workload = cor_view_shows(view, kind) ? cor_view_get(view, kind, key) : NULL;
    const json_t *owner = cor_controller_of(workload);
    if (cor_is_kind(owner, &kind_yurt_app_set))
        cor_wake(wakeups, (struct cor_key){key.ns, cor_get_str_or(owner, "", "name")});
}

static void wake_for_pod(const struct cor_view *view, const json_t *pod,
                         struct cor_wakeups *wakeups)
{
    cor_auto_free char *name = workload_name_new(pod);
    if (workload_kind_of(pod))
        wake_set_of(view, workload_kind_of(pod), (struct cor_key){cor_namespace(pod), name},
                    wakeups);
}

static void wake_for_event(const struct cor_view *view, const json_t *event,
                           struct cor_wakeups *wakeups)
{
    const char *name = cor_get_str_or(event, "", "involvedObject", "name");
    wake_set_of(view, &kind_stateful_set, (struct cor_key){cor_namespace(event), name}, wakeups);
}

/* A pod that no kubelet has taken up is Pending, and has no condition Ready yet. */
const struct cor_watch yas_unready_pods = {
    .kind = &kind_pod,
    .selector = YURT_POOL_LABEL,
    .fields = COR_STRINGS(HEALTH_POD_FIELDS),
    .only_with = COR_STRINGS("status.conditions.status=False", "status.phase=Pending",
                             "metadata.deletionTimestamp"),
    .indexes = COR_INDEXES(&by_workload),
    .map = wake_for_pod,
    .is_optional = true,
    .is_dispensable = true,
};

const struct cor_watch yas_stateful_set_events = {
    STATEFUL_SET_EVENTS,
    .map = wake_for_event,
};

static const json_t *unready_pods(const struct cor_view *view, const json_t *workload)
{
    if (!cor_view_shows(view, &kind_pod))
        return NULL;
    cor_auto_free char *value = index_value_new(cor_kind_name(workload), cor_name(workload));
    return cor_view_find(view, &kind_pod, &by_workload, cor_namespace(workload), value);
}

struct health yas_workload_health(const struct cor_view *view, const json_t *object,
                                  const json_t *workload)
{
    /* In a rollout over a whole fleet, the pods of one workload at a time are held parsed. */
    cor_auto(cor_view) scope = cor_view_scope_new(view);
    int64_t now = cor_view_now(view);
    return health_of(workload, (struct health_evidence){
                                   .pods = unready_pods(scope, workload),
                                   .events = workload_events(scope, workload),
                                   .now = now,
                                   .waiting_since = kstatus_waiting_since(object, now),
                               });
}
