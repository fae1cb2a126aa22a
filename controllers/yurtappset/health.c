/* How a set and each of its pools are doing: for its status, its metrics, `get` and `describe`. */
#include "yurtappset/internal.h"

#include "builtin/schema.h"

#include <stdlib.h>
#include <string.h>

/* The pods and Events that say why a workload is not healthy. */

/* NULL unless the pod is a StatefulSet's, or a Deployment's by way of a ReplicaSet. */
static const struct cor_kind *workload_kind_of(const json_t *pod)
{
    if (cor_is_kind(cor_controller_of(pod), &kind_stateful_set))
        return &kind_stateful_set;
    return cor_is_kind(cor_controller_of(pod), &cor_kind_replica_set) ? &kind_deployment : NULL;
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

const struct cor_index yas_pods_by_workload = {.compute = file_under_workload};

static const json_t *unready_pods(const struct cor_view *view, const json_t *workload)
{
    if (!cor_view_shows(view, &cor_kind_pod))
        return NULL;
    cor_auto_free char *value = index_value_new(cor_kind_name(workload), cor_name(workload));
    return cor_view_find(view, &cor_kind_pod, &yas_pods_by_workload, cor_namespace(workload),
                         value);
}

static struct cor_health workload_health(const struct cor_view *view, const json_t *object,
                                         const json_t *workload)
{
    /*
     * In these two cases pods and Events cannot change the answer. If we read them all the same,
     * each change to one would wake the set.
     */
    struct cor_health health = cor_health_of(workload, (struct cor_health_evidence){0});
    if (health.state == COR_HEALTH_HEALTHY || !workload_is_observed(workload))
        return health;

    /* In a rollout over a whole fleet, the pods of one workload at a time are held parsed. */
    cor_auto(cor_view) scope = cor_view_scope_new(view);
    int64_t now = cor_view_now(view);
    return cor_health_of(workload, (struct cor_health_evidence){
                                       .pods = unready_pods(scope, workload),
                                       .events = workload_events(scope, workload),
                                       .now = now,
                                       .waiting_since = kstatus_waiting_since(object, now),
                                   });
}

/* One pool. */

static void file_if_unreachable(const json_t *node_pool, json_t *values)
{
    if (cor_get_int(node_pool, 0, "status", "readyNodeNum") == 0 &&
        cor_get_int(node_pool, 0, "status", "unreadyNodeNum") > 0)
        cor_push(values, cor_str_new(cor_name(node_pool)));
}

const struct cor_index yas_unreachable_node_pools = {.compute = file_if_unreachable};

/*
 * Whether the NodePool of that name has nodes, and none of them is ready. If we read the NodePool
 * itself, each node that joins or leaves it would wake every set that has this pool. A count in
 * the index wakes them only when the answer changes.
 */
static bool is_unreachable(const struct cor_view *view, const char *pool)
{
    return cor_view_shows(view, &kind_node_pool) &&
           cor_view_count(view, &kind_node_pool, &yas_unreachable_node_pools, "", pool) > 0;
}

struct cor_health yas_pool_health(const struct cor_view *view, const json_t *object,
                                  const char *pool, const json_t *workload)
{
    if (is_unreachable(view, pool))
        return cor_health(COR_HEALTH_UNKNOWN, "none of its nodes is ready");
    if (!workload)
        return cor_health(COR_HEALTH_PROGRESSING, "it has no workload yet");
    return workload_health(view, object, workload);
}

static bool is_wanted(const struct yas_result *result, const char *pool)
{
    return result->set && cor_has(result->set->pools, pool);
}

/* A rollout can hold back a change that makes no revision, such as one to a pool's patch. */
static bool may_be_held_back(const struct cor_view *view, const struct yas_result *result,
                             const char *pool)
{
    return result->rolled_out &&
           (rollout_phase_of(result->rolled_out) != ROLLOUT_COMPLETE || is_unreachable(view, pool));
}

/* Whether the set asks for something that has not been written to the workload. */
static bool is_outdated(const struct cor_view *view, const struct yas_result *result,
                        const struct yas_pool_state *pool)
{
    if (!cor_str_equal(pool->workload->revision, result->revision))
        return true;
    if (!is_wanted(result, pool->name) ||
        (result->trusts_labels && !may_be_held_back(view, result, pool->name)))
        return false;

    struct cor_error err;
    json_auto_t *rendered = yas_render_new(result->set, pool->name, result->revision, &err);
    if (!rendered)
        return true;
    struct yas_changes changes = yas_changes_since(yas_object_of(view, pool->workload), rendered);
    return changes.template || changes.settings;
}

/*
 * `current` is the pool's workload, or NULL if it has none that is up to date. A draft costs about
 * as much as all the rest, so it is made only if there is something to find.
 */
static void inspect_draft(const struct yas_set *set, struct yas_pool_state *pool,
                          const json_t *current, struct yas_state *state)
{
    bool is_patched = set->shape->is_patched(set, pool->name);
    bool may_have_drifted = cor_generation(current) > 1;
    struct cor_error err;
    json_auto_t *draft =
        is_patched || may_have_drifted ? set->shape->draft_new(set, pool->name, "", &err) : NULL;
    if (!draft)
        return;

    yas_set_labels(draft, pool->name, NULL);
    if (may_have_drifted)
        pool->drift = yas_drift_new(current, draft);
    if (pool->drift)
        shortlist_add(&state->drifted, pool->name, pool->drift);
    if (is_patched)
        pool->unknown_fields = workload_unknown_fields_new(draft, set->kind);
    if (is_patched && !set->shape->is_confined(set, pool->name, draft))
        shortlist_add(&state->unconfined, pool->name, NULL);
}

static struct cor_health pool_health(const struct cor_view *view, const json_t *object,
                                     const struct yas_result *result,
                                     const struct yas_pool_state *pool, bool is_current)
{
    const char *failure = cor_get_str(result->pool_failures, pool->name);
    if (failure)
        return cor_health(COR_HEALTH_FAILED, "%s", failure);

    bool is_acted_on = result->set && !result->set->has_no_targets && pool->workload &&
                       !is_unreachable(view, pool->name);
    if (is_acted_on && !is_wanted(result, pool->name))
        return cor_health(COR_HEALTH_PROGRESSING, "its workload is yet to be deleted");
    if (is_acted_on && !is_current && !result->rolled_out)
        return cor_health(COR_HEALTH_PROGRESSING, "its workload is yet to be updated");
    return yas_pool_health(view, object, pool->name, yas_object_of(view, pool->workload));
}

static struct yas_workload_status status_of(const json_t *workload)
{
    return (struct yas_workload_status){
        .replicas = workload_replicas(workload),
        .ready_replicas = workload_ready_replicas(workload),
        .is_ready = workload_is_ready(workload),
        .availability = cor_str_copy(workload_availability(workload)),
        .trouble = cor_str_copy(cor_workload_failure(workload, NULL)),
    };
}

static void add_pool(struct yas_state *state, const struct cor_view *view, const json_t *object,
                     const struct yas_result *result, const char *name,
                     const struct yas_workload *workload)
{
    cor_auto(cor_view) scope = cor_view_scope_new(view);
    const json_t *live = yas_object_of(scope, workload);
    struct yas_pool_state *pool = &state->pools[state->len++];
    *pool = (struct yas_pool_state){.name = name, .workload = workload};
    pool->is_active = workload && yas_is_active(workload, yurt_workload_kind(object));
    if (pool->is_active)
        pool->status = status_of(live);

    bool is_current = workload && !is_outdated(scope, result, pool);
    if (is_wanted(result, name))
        inspect_draft(result->set, pool, is_current ? live : NULL, state);
    pool->is_updated = is_current && !pool->drift && workload_is_updated(live) &&
                       !cor_has(result->pool_failures, name);
    pool->health = pool_health(scope, object, result, pool, is_current);
    state->active += pool->is_active;
    state->updated += pool->is_updated;
    tally_add(&state->tally, name, &pool->health);
}

/* All pools. */

static json_t *pool_names_new(const struct yas_result *result,
                              const struct yas_workloads *workloads, const struct cor_kind *kind)
{
    json_auto_t *names = cor_object_new();
    cor_each_member (name, unused, result->set ? result->set->pools : NULL)
        meta_add_key(names, name);
    cor_each_member (name, unused, result->pool_failures)
        meta_add_key(names, name);
    yas_each_workload (workload, workloads->by_pool) {
        if (yas_is_active(workload, kind))
            meta_add_key(names, workload->pool);
    }
    return cor_sorted_keys_new(names);
}

static void assess_pools(const struct cor_view *view, const json_t *object,
                         const struct yas_result *result, struct yas_state *state)
{
    const struct cor_kind *kind = yurt_workload_kind(object);
    state->workloads = result->set ? NULL : yas_workloads_new(view, object, NULL);
    const struct yas_workloads *workloads = result->set ? result->set->workloads : state->workloads;
    state->pool_names = pool_names_new(result, workloads, kind);
    state->pools = cor_resize(NULL, cor_len(state->pool_names) + 1, sizeof *state->pools);

    cor_each (name, state->pool_names) {
        struct yas_workload_list in_pool = yas_workloads_in(workloads, cor_as_str(name));
        const struct yas_workload *workload = result->rolled_out && kind
                                                  ? yas_running_workload(in_pool, kind)
                                                  : yas_active_workload(in_pool, kind);
        add_pool(state, view, object, result, cor_as_str(name), workload);
    }
}

/* The set. */

static void explain_no_targets(struct cor_buf *message, const json_t *object, size_t workloads)
{
    if (cor_len(cor_get(object, "spec", "pools")) > 0)
        cor_buf_add_str(message, "'spec.pools' names no NodePool that exists");
    if (cor_has(object, "spec", "nodepoolSelector")) {
        cor_buf_separate(message, ", and ");
        cor_buf_add_str(message, "'spec.nodepoolSelector' matches no NodePool");
    }
    if (workloads > 0)
        cor_buf_add_str(message, "; what runs is left running. To remove it all, give the set "
                                 "neither 'pools' nor 'nodepoolSelector'");
}

/* Returns the reason, or NULL if the set is not stalled. */
static const char *explain_stall(struct yas_state *state, const json_t *object,
                                 const struct yas_result *result)
{
    struct cor_buf *message = &state->stalled_message;
    if (result->failure.reason && !result->failure_is_transient) {
        cor_buf_add_str(message, result->failure.message);
        return result->failure.reason;
    }
    if (result->set && result->set->has_no_targets) {
        explain_no_targets(message, object, state->len);
        return YAS_NO_TARGETS;
    }
    struct cor_kstatus_cause rollout = rollout_kstatus(result->rolled_out).stalled;
    if (rollout.reason) {
        cor_buf_add_str(message, rollout.message);
        return rollout.reason;
    }
    tally_write(message, &state->tally, COR_HEALTH_FAILED, "pool");
    return message->len > 0 ? YAS_POOLS_FAILING : NULL;
}

/* Returns the reason, or NULL if the set waits for nothing. */
static const char *explain_wait(struct yas_state *state, const struct yas_result *result)
{
    struct cor_buf *message = &state->reconciling_message;
    struct cor_kstatus_cause rollout = rollout_kstatus(result->rolled_out).reconciling;
    if (result->failure_is_transient)
        cor_buf_add_str(message, result->failure.message);
    else if (rollout.reason)
        cor_buf_add_str(message, rollout.message);
    tally_write(message, &state->tally, COR_HEALTH_PROGRESSING, "pool");
    tally_write(message, &state->tally, COR_HEALTH_UNKNOWN, "pool");

    if (result->failure_is_transient)
        return result->failure.reason;
    if (rollout.reason)
        return rollout.reason;
    if (state->tally.in_state[COR_HEALTH_PROGRESSING].count > 0)
        return "PoolsProgressing";
    return message->len > 0 ? YAS_POOLS_UNREACHABLE : NULL;
}

static enum cor_health_state overall_health(const struct yas_state *state,
                                            const struct yas_result *result)
{
    if (state->kstatus.stalled.reason)
        return COR_HEALTH_FAILED;
    if (result->failure_is_transient)
        return COR_HEALTH_UNKNOWN;
    bool is_progressing = state->tally.in_state[COR_HEALTH_PROGRESSING].count > 0 ||
                          rollout_kstatus(result->rolled_out).reconciling.reason;
    return is_progressing ? COR_HEALTH_PROGRESSING : tally_state(&state->tally);
}

static char *message_new(const struct yas_state *state)
{
    struct cor_buf message = {0};
    cor_buf_add_str(&message, cor_buf_str(&state->stalled_message));
    if (!cor_str_equal(state->kstatus.ready.reason, YAS_POOLS_FAILING))
        tally_write(&message, &state->tally, COR_HEALTH_FAILED, "pool");
    if (state->reconciling_message.len > 0) {
        cor_buf_separate(&message, "; ");
        cor_buf_add_str(&message, state->reconciling_message.data);
    }
    if (state->kstatus.state == COR_HEALTH_HEALTHY && state->len == 0)
        cor_buf_add_str(&message, "the set asks for no pool");
    else if (state->kstatus.state == COR_HEALTH_HEALTHY)
        tally_write(&message, &state->tally, COR_HEALTH_HEALTHY, "pool");
    if (state->drifted.count > 0)
        cor_buf_printf(&message, "; %zu drifted", state->drifted.count);
    return cor_buf_take(&message);
}

struct yas_state *yas_state_new(const struct cor_view *view, const json_t *object,
                                const struct yas_result *result)
{
    struct yas_state *state = cor_alloc(sizeof *state);
    assess_pools(view, object, result, state);

    const char *stall = explain_stall(state, object, result);
    const char *wait = explain_wait(state, result);
    state->kstatus = (struct cor_kstatus){
        .ready.reason = stall ?: wait ?: "PoolsHealthy",
        .stalled = {stall, state->stalled_message.data},
        .reconciling = {wait, state->reconciling_message.data},
        .deadline = state->tally.deadline,
    };
    state->kstatus.state = overall_health(state, result);
    state->message = message_new(state);
    state->kstatus.ready.message = state->message;
    return state;
}

void yas_state_free(struct yas_state *state)
{
    if (!state)
        return;
    yas_each_pool (pool, state) {
        free(pool->status.availability);
        free(pool->status.trouble);
        free(pool->drift);
        json_decref(pool->unknown_fields);
    }
    free(state->pools);
    tally_release(&state->tally);
    shortlist_release(&state->drifted);
    shortlist_release(&state->unconfined);
    free(state->message);
    json_decref(state->pool_names);
    yas_workloads_free(state->workloads);
    cor_buf_release(&state->stalled_message);
    cor_buf_release(&state->reconciling_message);
    free(state);
}
