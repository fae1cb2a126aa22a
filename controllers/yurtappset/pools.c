/* Gives each wanted pool one workload that is up to date, and every other pool none. */
#include "yurtappset/internal.h"

#include <string.h>

enum {
    NAME_LIMIT = 253,
    HASH_LEN = 5,
    PREFIX_LIMIT = 63 - HASH_LEN,

    /* It leaves room for the StatefulSet's own hash in the revision label of its pods. */
    STATEFUL_SET_PREFIX_LIMIT = 52 - HASH_LEN,
};

static const struct cor_kind *kind_of(const json_t *workload)
{
    return cor_is_kind(workload, &kind_deployment) ? &kind_deployment : &kind_stateful_set;
}

static char *prefix_new(const struct yas_set *set, const char *pool, const struct cor_kind *kind)
{
    const char *name = cor_name(set->object);
    struct cor_buf prefix = {0};
    if (strlen(name) + strlen(pool) + strlen("--") <= NAME_LIMIT)
        cor_buf_printf(&prefix, "%s-%s-", name, pool);
    else
        cor_buf_printf(&prefix, "%.*s-", yas_name_prefix_len(set, NAME_LIMIT - 1), name);

    if (cor_kind_equal(kind, &kind_stateful_set)) {
        cor_buf_truncate(&prefix, STATEFUL_SET_PREFIX_LIMIT);
        for (char *dot; (dot = strchr(prefix.data, '.'));)
            *dot = '-'; /* Its pods' names are host names. */
    }
    return cor_buf_take(&prefix);
}

static struct cor_sha256 hash_of(const struct yas_set *set, const char *pool,
                                 const struct cor_kind *kind, unsigned collisions)
{
    cor_auto_buf text = {0};
    cor_buf_printf(&text, "%s/%s/%s", cor_name(set->object), pool, kind->name);
    if (collisions > 0)
        cor_buf_printf(&text, "/%u", collisions);
    return cor_sha256(text.data, text.len);
}

/* The garbage collector takes a moment to delete the workloads of a set that was made anew. */
static bool is_about_to_go(const json_t *holder, const struct yas_set *set)
{
    const json_t *owner = cor_controller_of(holder);
    return cor_is_deleting(holder) || (cor_is_kind(owner, &kind_yurt_app_set) &&
                                       cor_is(owner, cor_name(set->object), "name") &&
                                       !cor_is_controlled_by(holder, set->object));
}

/*
 * Names a new workload "<set>-<pool>-" and five digits of a hash of the set, the pool and the kind.
 * A workload that is created again thus finds its claims and its autoscaler. The hash tells pool
 * "c" of set "a-b" from pool "b-c" of set "a", and tells long names apart after they are cut.
 * Existing workloads are found by owner and label, and keep whatever name they have.
 *
 * If something holds the name for good, such as a workload that the set has released, the next name
 * of a fixed series is tried. Returns false if the holder is about to go, so the pool should wait.
 */
static bool name_workload(const struct cor_view *view, const struct yas_set *set, const char *pool,
                          json_t *workload)
{
    const struct cor_kind *kind = kind_of(workload);

    /* The server ignores `generateName` beside a name. It is part of our stored format. */
    cor_auto_free char *prefix = prefix_new(set, pool, kind);
    cor_set_str(workload, prefix, "metadata", "generateName");

    for (unsigned collisions = 0;; collisions++) {
        cor_auto_free char *name = cor_format("%.*s%.*s", PREFIX_LIMIT, prefix, HASH_LEN,
                                              hash_of(set, pool, kind, collisions).hex);
        cor_set_str(workload, name, "metadata", "name");
        const json_t *holder = cor_view_get(view, kind, cor_key_of(workload));
        if (!holder || is_about_to_go(holder, set))
            return !holder;
    }
}

struct pool {
    const struct cor_view *view; /* a scope, which holds this pool's workloads alone */
    const struct yas_set *set;
    const char *name;
    struct yas_workload_list workloads;

    json_t *rendered; /* what it should have; NULL, with `err`, if that cannot be rendered */
    struct cor_error err;
};

static void fail_pool(struct pool *pool, struct cor_plan *plan)
{
    cor_fail(&pool->err, pool->err.code, YAS_POOL_PREFIX "%s", pool->name, pool->err.message);
    cor_plan_fail(plan, &pool->err);
}

/* Returns false if the pool has to wait for its name. */
static bool create_workload(struct pool *pool, struct cor_plan *plan)
{
    cor_plan_group(plan, pool->name, YAS_CREATE);
    if (!pool->rendered) {
        fail_pool(pool, plan);
    } else if (name_workload(pool->view, pool->set, pool->name, pool->rendered)) {
        cor_plan_create(plan, pool->rendered, "the pool has no workload");
    } else {
        cor_plan_hold(plan, "pool '%s' gets its workload once the old '%s' has gone", pool->name,
                      cor_name(pool->rendered));
        return false;
    }
    return true;
}

static void update_workload(struct pool *pool, const struct yas_workload *active,
                            struct cor_plan *plan)
{
    cor_plan_group(plan, pool->name, YAS_UPDATE);
    if (!pool->rendered ||
        !yas_plan_update(pool->view, pool->set, yas_object_of(pool->view, active), pool->rendered,
                         plan, &pool->err))
        fail_pool(pool, plan);
}

static void delete_workload(const struct cor_view *view, const char *group,
                            const struct yas_workload *workload, enum yas_purpose purpose,
                            const char *why, struct cor_plan *plan)
{
    cor_auto(cor_view) scope = cor_view_scope_new(view);
    cor_plan_group(plan, group, (int)purpose);
    cor_plan_delete(plan, yas_object_of(scope, workload), COR_BACKGROUND, why);
}

static bool has_terminating_workload(const struct pool *pool, const struct cor_kind *kind)
{
    yas_each_workload (workload, pool->workloads) {
        if (workload->kind == kind && workload->is_deleting)
            return true;
    }
    return false;
}

bool yas_keeps_duplicate(const struct yas_set *set, const struct yas_workload *duplicate)
{
    return set->shape->keeps_old_duplicates && !duplicate->has_hashes;
}

static void keep_pool(struct pool *pool, struct cor_plan *plan)
{
    const struct cor_kind *kind = pool->rendered ? kind_of(pool->rendered) : pool->set->kind;
    const struct yas_workload *active = yas_active_workload(pool->workloads, kind);
    if (active)
        update_workload(pool, active, plan);
    else if (has_terminating_workload(pool, kind) || !create_workload(pool, plan))
        return;

    /*
     * If the pool's workload is being created, the deletes join that group, so they are skipped if
     * the create fails and the pool keeps what it has. A failed update need not hold them back.
     */
    cor_auto_free char *group = cor_format("%s%s", pool->name, active ? "/surplus" : "");
    yas_each_workload (workload, pool->workloads) {
        if (workload->kind != kind)
            delete_workload(pool->view, group, workload, YAS_DELETE,
                            "the template is of another kind", plan);
        else if (workload != active && !yas_keeps_duplicate(pool->set, workload))
            delete_workload(pool->view, group, workload, YAS_DELETE_DUPLICATE,
                            "the pool has an older one", plan);
    }
}

/* Returns false if the pool must be left as it is. */
static bool stage_pool(struct pool *pool, struct yas_rollout *rollout)
{
    const struct yas_workload *running = yas_running_workload(pool->workloads, pool->set->kind);
    return yas_rollout_stage_pool(rollout, pool->name, yas_object_of(pool->view, running),
                                  &pool->rendered, &pool->err);
}

void yas_plan_pools(const struct cor_view *view, const struct yas_set *set, const char *revision,
                    struct yas_rollout *rollout, struct cor_plan *plan)
{
    json_auto_t *wanted = cor_sorted_keys_new(set->pools);
    cor_each (name, wanted) {
        cor_auto(cor_view) scope = cor_view_scope_new(view);
        struct pool pool = {scope, set, cor_as_str(name),
                            .workloads = yas_workloads_in(set->workloads, cor_as_str(name))};
        pool.rendered = yas_render_new(set, pool.name, revision, &pool.err);
        if (!rollout || stage_pool(&pool, rollout))
            keep_pool(&pool, plan);
        json_decref(pool.rendered);
    }

    yas_each_workload (workload, set->workloads->by_pool) {
        if (!cor_has(set->pools, workload->pool))
            delete_workload(view, workload->pool, workload, YAS_DELETE,
                            "the set no longer has its pool", plan);
    }
}
