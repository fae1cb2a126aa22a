#include "controller/garbage_collector.h"

#include "controller/owner_labels.h"

enum {
    UNWATCHED_RECHECK_MS = 5 * 60 * 1000
};

/* Adds the children that name `key` as their owner's, if the cache does not show that owner. */
static void add_orphans(json_t *orphans, const struct cor_plan *plan,
                        const struct cor_source *source, struct cor_key key)
{
    if (!cor_view_shows(plan->view, source->watch->kind))
        return;
    const json_t *cached = cor_view_get(plan->view, plan->primary_source->watch->kind, key);
    cor_each (child, cor_view_with_owner_key(plan->view, source, key)) {
        if (!cor_has_owner_uid(child, cached) && !cor_is_deleting(child))
            cor_list_add(orphans, child);
    }
}

static void collect(struct cor_plan *plan, const json_t *child, struct cor_key key)
{
    cor_auto_free char *group =
        cor_format("%s %s/%s", cor_kind_name(child), cor_namespace(child), cor_name(child));
    cor_plan_group(plan, group, 0);

    /* The cache may be behind, and never has an owner that the watch's selectors leave out. */
    struct cor_error err;
    const json_t *live = cor_view_read(plan->view, plan->primary_source->watch->kind, key, &err);
    if (!live && err.code != COR_E_NOT_FOUND)
        cor_plan_fail(plan, &err);
    else if (cor_has_owner_uid(child, live))
        cor_plan_recheck(plan, UNWATCHED_RECHECK_MS); /* its deletion may wake nobody */
    else
        cor_plan_delete(plan, child, COR_BACKGROUND, "its owner is gone");
}

void cor_collect_garbage(struct cor_plan *plan, struct cor_key key)
{
    cor_each_source (source, plan->primary_source->sources) {
        if (!source->watch->is_owned_by_label)
            continue;
        json_auto_t *orphans = cor_array_new();
        add_orphans(orphans, plan, source, key);
        cor_each (child, orphans)
            collect(plan, child, key);
    }
}
