/*
 * A staged set's checkpoint. Its `data` is the last good version:
 *
 *     {"revision": "<name>", "spec": {<as in that revision>, "topology": {"pools": [...]}}}
 *
 * The pools are there because a v1alpha1 pool's patch and placement go into its pods, although no
 * revision records them. `data` is empty if we do not know what ran before the present spec.
 *
 * A ControllerRevision's data cannot change, so each good version gets a new checkpoint. The
 * highest number counts. The rollout's state is in its annotations.
 */
#include "yurtappset/internal.h"

#include <coracle/children.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Each pool's entry has an annotation of its own, so that a patch holds only those that change. */
#define ENTRY_PREFIX "rollout.coracle.dev/"

enum {
    PREFIX_LIMIT = 200
};

bool yas_is_checkpoint(const json_t *revision)
{
    return cor_annotation(revision, YURT_ROLLOUT_STATE) != NULL;
}

const json_t *yas_checkpoint(const struct cor_view *view, const json_t *object)
{
    const json_t *newest = NULL;
    cor_each (revision, cor_view_owned(view, &cor_kind_controller_revision, object)) {
        if (yas_is_checkpoint(revision) &&
            (!newest || yas_revision_number(revision) > yas_revision_number(newest)))
            newest = revision;
    }
    return newest;
}

const char *yas_good_revision(const json_t *checkpoint)
{
    return cor_get_str(checkpoint, "data", "revision");
}

/* The rollout's state. */

static const char *pool_of_entry(const char *annotation)
{
    size_t len = strlen(ENTRY_PREFIX);
    return strncmp(annotation, ENTRY_PREFIX, len) == 0 ? annotation + len : NULL;
}

json_t *yas_rollout_state_new(const json_t *checkpoint)
{
    json_t *state = meta_parse_mapping_new(cor_annotation(checkpoint, YURT_ROLLOUT_STATE));
    cor_each_member (key, entry, cor_annotations(checkpoint)) {
        if (pool_of_entry(key))
            cor_set(state, entry, ROLLOUT_TARGETS, pool_of_entry(key));
    }
    return state;
}

static void set_state(json_t *checkpoint, const json_t *state)
{
    cor_each_member (key, unused, cor_annotations(checkpoint)) {
        if (pool_of_entry(key))
            cor_set_annotation(checkpoint, key, NULL);
    }
    cor_each_member (pool, entry, cor_get(state, ROLLOUT_TARGETS)) {
        cor_auto_free char *key = cor_format(ENTRY_PREFIX "%s", pool);
        cor_set_annotation(checkpoint, key, cor_as_str(entry));
    }

    json_auto_t *rest = cor_copy(state) ?: cor_object_new();
    cor_unset(rest, ROLLOUT_TARGETS);
    set_json_annotation(checkpoint, YURT_ROLLOUT_STATE, rest);
}

/* Writing. */

static json_t *data_new(const struct yas_set *set, const char *revision)
{
    json_t *data = cor_object_new();
    cor_set_str(data, revision, "revision");
    cor_set(data, set->revision_spec, "spec", set->shape->revision_key);
    cor_each (pool, yas_listed_pools(set->object)) {
        json_t *unscaled = meta_shallow_copy_new(pool);
        cor_unset(unscaled, "replicas");
        cor_push(data, unscaled, "spec", "topology", "pools");
    }
    return data;
}

static void create(const struct cor_view *view, const struct yas_set *set, const json_t *data,
                   const json_t *state, struct cor_plan *plan)
{
    int64_t newest = (int32_t)yas_revision_number(yas_checkpoint(view, set->object));
    for (int64_t number = newest + 1;; number++) {
        cor_auto_free char *name =
            cor_format("%.*s-rollout-%" PRId64, yas_name_prefix_len(set, PREFIX_LIMIT),
                       cor_name(set->object), number);
        json_auto_t *checkpoint = yas_revision_new(set, name, number, data);
        if (cor_view_get(view, &cor_kind_controller_revision, cor_key_of(checkpoint)))
            continue;
        set_state(checkpoint, state);
        cor_plan_create(plan, checkpoint, "it records the last good version");
        return;
    }
}

void yas_prune_checkpoints(const struct cor_view *view, const json_t *object, const json_t *kept,
                           struct cor_plan *plan)
{
    cor_plan_group(plan, "checkpoint", YAS_KEEP_HISTORY);
    cor_each (revision, cor_view_owned(view, &cor_kind_controller_revision, object)) {
        if (yas_is_checkpoint(revision) && !cor_str_equal(cor_name(revision), cor_name(kept)))
            cor_plan_delete(plan, revision, COR_BACKGROUND, "no rollout can go back to it");
    }
}

void yas_plan_checkpoint(const struct cor_view *view, const struct yas_set *set,
                         const char *revision, const json_t *state, struct cor_plan *plan)
{
    const json_t *stored = yas_checkpoint(view, set->object);
    json_auto_t *data = revision ? data_new(set, revision) : NULL;
    cor_plan_group(plan, "checkpoint", YAS_KEEP_HISTORY);
    if (data && !cor_equal(data, cor_get(stored, "data"))) {
        create(view, set, data, state, plan);
        yas_prune_checkpoints(view, set->object, NULL, plan);
        return;
    }

    json_auto_t *updated = meta_shallow_copy_new(stored);
    cor_set(updated, cor_get(stored, "metadata"), "metadata");
    set_state(updated, state);
    cor_plan_update(plan, stored, updated, "the rollout has moved on");
    yas_prune_checkpoints(view, set->object, stored, plan);
}

/*
 * The first checkpoint. One edit may both name a policy and change the template. The present spec
 * is then not the last good version, and we work that out from what the pools run.
 */

/* The workloads whose pods the present spec would replace. The caller frees the list's `items`. */
static struct yas_workload_list find_outdated(const struct cor_view *view,
                                              const struct yas_set *set, const char *revision)
{
    struct yas_workload_list all = set->workloads->by_pool;
    struct yas_workload_list outdated = {.items = cor_resize(NULL, all.len + 1, sizeof *all.items)};
    yas_each_workload (workload, all) {
        const char *pool = workload->pool;
        if (!cor_has(set->pools, pool) ||
            workload != yas_running_workload(yas_workloads_in(set->workloads, pool), set->kind))
            continue;
        struct cor_error ignored;
        cor_auto(cor_view) scope = cor_view_scope_new(view);
        json_auto_t *rendered = yas_render_new(set, pool, revision, &ignored);
        if (!yas_has_template_of(yas_object_of(scope, workload), rendered))
            outdated.items[outdated.len++] = *workload;
    }
    return outdated;
}

static const char *commonest_revision(struct yas_workload_list workloads)
{
    json_auto_t *counts = cor_object_new();
    const char *commonest = "";
    yas_each_workload (workload, workloads) {
        const char *name = workload->revision ?: "";
        cor_set_int(counts, cor_get_int(counts, 0, name) + 1, name);
        if (cor_get_int(counts, 0, name) > cor_get_int(counts, 0, commonest))
            commonest = name;
    }
    return commonest;
}

/* A v1alpha1 workload notes the patch that it was made with. */
static void restore_patches(const struct cor_view *view, json_t *data,
                            struct yas_workload_list workloads)
{
    json_auto_t *patches = cor_object_new();
    yas_each_workload (workload, workloads) {
        cor_auto(cor_view) scope = cor_view_scope_new(view);
        cor_set_str(patches, cor_annotation(yas_object_of(scope, workload), YURT_PATCH_ANNOTATION),
                    workload->pool);
    }
    cor_each_edit (pool, cor_edit(data, "spec", "topology", "pools")) {
        const char *text = cor_get_str(patches, cor_get_str(pool, "name"));
        if (text)
            cor_put(pool, *text ? meta_parse_mapping_new(text) : NULL, "patch");
    }
}

/* Whether `data` gives the very pod templates that the workloads of its revision have. */
static bool explains(const struct cor_view *view, const struct yas_set *set, const json_t *data,
                     struct yas_workload_list workloads)
{
    json_auto_t *checkpoint = cor_object_new();
    cor_put(checkpoint, meta_share(data), "data");
    const char *revision = yas_good_revision(checkpoint);
    cor_auto(yas_set) earlier = yas_good_set_new(view, set, checkpoint);
    if (!earlier)
        return false;

    yas_each_workload (workload, workloads) {
        if (!cor_str_equal(workload->revision, revision))
            continue;
        struct cor_error ignored;
        cor_auto(cor_view) scope = cor_view_scope_new(view);
        const json_t *live = yas_object_of(scope, workload);
        json_auto_t *rendered = yas_render_new(earlier, workload->pool, revision, &ignored);
        if (!rendered || (workload->has_hashes ? !yas_has_template_of(live, rendered)
                                               : !yas_makes_same_pods(live, rendered)))
            return false;
    }
    return true;
}

/* What the `outdated` workloads were made from, or NULL if that cannot be told. */
static json_t *earlier_data_new(const struct cor_view *view, const struct yas_set *set,
                                struct yas_workload_list outdated)
{
    const char *name = commonest_revision(outdated);
    const json_t *revision = cor_view_child(view, &cor_kind_controller_revision, set->object, name);
    json_auto_t *recorded = yas_recorded_spec_new(set, revision);
    if (!recorded)
        return NULL;

    json_auto_t *data = data_new(set, name);
    cor_set_all(data, recorded, "spec");
    restore_patches(view, data, outdated);
    return explains(view, set, data, outdated) ? cor_take(&data) : NULL;
}

void yas_plan_first_checkpoint(const struct cor_view *view, const struct yas_set *set,
                               const char *revision, struct cor_plan *plan)
{
    struct yas_workload_list outdated = find_outdated(view, set, revision);
    json_auto_t *data = outdated.len == 0
                            ? data_new(set, revision)
                            : earlier_data_new(view, set, outdated) ?: cor_object_new();
    free(outdated.items);
    cor_plan_group(plan, "checkpoint", YAS_CREATE_REVISION);
    create(view, set, data, NULL, plan);
}
