/*
 * The versions of a staged set: what tells one from another, and how to go back to the last good
 * one. `data` is a checkpoint's, and is shaped like a set.
 *
 * A version's name is stored, and is in users' approvals, so the way that it is made must never
 * change.
 */
#include "yurtappset/internal.h"

#include <coracle/patch.h>

#include <string.h>

enum {
    VERSION_LEN = 10
};

/* Whether its path leads into the pod template, or to something that holds the template. */
static bool may_touch_pods(const json_t *patch)
{
    static const char template[] = "/spec/template";
    const char *path = cor_get_str_or(patch, "", "path");
    return strncmp(path, template, strnlen(path, strlen(template))) == 0;
}

/* NULL if it changes no pod template. */
static json_t *pod_tweak_new(const json_t *tweak)
{
    json_auto_t *changes = cor_object_new();
    cor_append_all(changes, cor_get(tweak, "tweaks", "containerImages"), "containerImages");
    cor_each (patch, cor_get(tweak, "tweaks", "patches")) {
        if (may_touch_pods(patch))
            cor_push(changes, cor_str_new(cor_json_sha256(patch).hex), "patches");
    }
    if (cor_len(changes) == 0)
        return NULL;
    json_t *relevant = cor_copy(tweak);
    cor_set(relevant, changes, "tweaks");
    return relevant;
}

/* All that goes into the pods of any pool, but for what a v1alpha1 set says of single pools. */
static json_t *common_part_new(const json_t *data)
{
    const struct cor_kind *kind = yurt_workload_kind(data);
    json_t *part = cor_object_new();
    if (!kind)
        return part;

    const json_t *template = cor_get(yurt_template(data), "spec", "template");
    cor_set_str(part, workload_hash(template).hex, kind->name);
    if (cor_kind_equal(kind, &kind_stateful_set))
        cor_set_all(part, cor_labels(yurt_template(data)), "labels");
    cor_each (tweak, cor_get(data, "spec", "workload", "workloadTweaks")) {
        json_auto_t *relevant = pod_tweak_new(tweak);
        if (relevant)
            cor_append(part, relevant, "tweaks");
    }
    return part;
}

static json_t *pool_part_new(const json_t *pool)
{
    json_t *part = cor_object_new();
    cor_put(part, meta_share(cor_get(pool, "nodeSelectorTerm")), "nodeSelectorTerm");
    cor_put(part, meta_share(cor_get(pool, "tolerations")), "tolerations");
    cor_put(part, meta_share(cor_get(pool, "patch", "spec", "template")), "patch");
    return part;
}

/* The different changes to pools that were there before, as the keys of a mapping. */
static json_t *pool_changes_new(const struct yas_set *set, const json_t *good)
{
    json_t *changes = cor_object_new();
    cor_each (pool, yas_listed_pools(good)) {
        const json_t *present = cor_get(set->pools, cor_get_str(pool, "name"));
        if (!present)
            continue;
        json_auto_t *before = pool_part_new(pool);
        json_auto_t *after = pool_part_new(present);
        json_auto_t *change = cor_merge_diff_new(before, after);
        if (change)
            meta_add_key(changes, cor_json_sha256(change).hex);
    }
    return changes;
}

/*
 * The name is a hash of what changes, but not of the pools in which it changes. Otherwise each pool
 * that joins or leaves would start a new rollout, which lifts a halt and voids the approvals. The
 * last good version's tweaks and pools do go into the hash, so that a later rollout of the same
 * change to more pools needs approvals of its own.
 */
char *yas_version_new(const struct yas_set *set, const json_t *checkpoint)
{
    const json_t *good = cor_get(checkpoint, "data");
    json_auto_t *present = cor_object_new();
    cor_set(present, set->revision_spec, "spec", set->shape->revision_key);
    json_auto_t *version = common_part_new(present);
    json_auto_t *changes = pool_changes_new(set, good);
    cor_set_all(version, changes, "pools");

    json_auto_t *good_version = common_part_new(good);
    if (cor_equal(version, good_version))
        return NULL;
    cor_each_edit (tweak, cor_edit(version, "tweaks")) {
        cor_unset(tweak, "pools");
        cor_unset(tweak, "nodepoolSelector");
    }
    cor_set(version, cor_get(good_version, "tweaks"), "earlierTweaks");
    cor_put(version, cor_len(changes) > 0 ? meta_share(yas_listed_pools(good)) : NULL,
            "earlierPools");
    return cor_format("%.*s", VERSION_LEN, cor_json_sha256(version).hex);
}

/* Only what goes into the pods is staged, so a pool keeps all else, such as its replicas. */
static void restore_pool(json_t *pool, const json_t *good)
{
    cor_set(pool, cor_get(good, "nodeSelectorTerm"), "nodeSelectorTerm");
    cor_set(pool, cor_get(good, "tolerations"), "tolerations");
    cor_set(pool, cor_get(good, "patch", "spec", "template"), "patch", "spec", "template");
    if (cor_len(cor_get(pool, "patch", "spec")) == 0)
        cor_unset(pool, "patch", "spec");
    if (cor_len(cor_get(pool, "patch")) == 0)
        cor_unset(pool, "patch");
}

/* A pool that has joined since, and so has no `good`, keeps its present patch and placement. */
static json_t *restored_pool_new(const json_t *pool, const json_t *good)
{
    if (!good)
        return meta_share(pool);
    json_auto_t *restored = cor_copy(pool);
    restore_pool(restored, good);
    return cor_equal(restored, pool) ? meta_share(pool) : cor_take(&restored);
}

json_t *yas_restored_spec_new(const json_t *object, const json_t *checkpoint)
{
    const char *key = yas_shape_of(object)->revision_key;
    json_t *spec = meta_shallow_copy_new(cor_get(object, "spec"));
    cor_set(spec, cor_get(checkpoint, "data", "spec", key), key);
    if (!cor_as_array(yas_listed_pools(object)))
        return spec;

    json_auto_t *good_pools = yas_listed_pools_by_name_new(cor_get(checkpoint, "data"));
    json_t *pools = cor_array_new();
    cor_each (pool, yas_listed_pools(object))
        cor_push(pools, restored_pool_new(pool, cor_get(good_pools, cor_get_str(pool, "name"))));
    cor_put(spec, meta_shallow_copy_new(cor_get(spec, "topology")), "topology");
    cor_put(spec, pools, "topology", "pools");
    return spec;
}

struct yas_set *yas_good_set_new(const struct cor_view *view, const struct yas_set *set,
                                 const json_t *checkpoint)
{
    if (!cor_has(checkpoint, "data", "spec", set->shape->revision_key))
        return NULL;
    struct cor_error ignored;
    json_auto_t *object = cor_copy(set->owner);
    cor_put(object, yas_restored_spec_new(set->object, checkpoint), "spec");
    struct yas_set *good = yas_set_new(view, object, &ignored);
    if (good)
        good->owned_object = cor_take(&object);
    return good;
}
