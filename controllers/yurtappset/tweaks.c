/* The `workloadTweaks` of a v1beta1 set. */
#include "yurtappset/internal.h"

#include <coracle/patch.h>

#include <string.h>

#define POOL_PLACEHOLDER "{{nodepool-name}}"

static const char *const *const container_lists = COR_STRINGS("containers", "initContainers");

static const json_t *changes_at(const struct yas_set *set, const json_t *index)
{
    const json_t *tweaks = cor_get(set->revision_spec, "workloadTweaks");
    return cor_get(cor_at(tweaks, (size_t)cor_as_int(index, 0)), "tweaks");
}

static void set_image(json_t *workload, const json_t *image)
{
    for (const char *const *list = container_lists; *list; list++) {
        cor_each_edit (container, cor_edit(workload, "spec", "template", "spec", *list)) {
            if (cor_is(container, cor_get_str(image, "name"), "name"))
                cor_set(container, cor_get(image, "targetImage"), "image");
        }
    }
}

static void set_replicas_and_images(json_t *workload, const json_t *changes)
{
    if (cor_has(changes, "replicas"))
        cor_set(workload, cor_get(changes, "replicas"), "spec", "replicas");
    cor_each (image, cor_get(changes, "containerImages"))
        set_image(workload, image);
}

/* Go's types always have these, so patches that were written for OpenYurt add to them. */
static void add_empty_parents(json_t *workload)
{
    bool is_deployment = cor_is_kind(workload, &kind_deployment);
    meta_put_if_absent(cor_edit(workload, "spec"), cor_object_new(),
                       is_deployment ? "strategy" : "updateStrategy");
    for (const char *const *list = container_lists; *list; list++) {
        cor_each_edit (container, cor_edit(workload, "spec", "template", "spec", *list))
            meta_put_if_absent(container, cor_object_new(), "resources");
    }
}

static char *text_for_pool_new(const char *text, const char *pool)
{
    struct cor_buf filled = {0};
    for (const char *at; (at = strstr(text, POOL_PLACEHOLDER));
         text = at + strlen(POOL_PLACEHOLDER))
        cor_buf_printf(&filled, "%.*s%s", (int)(at - text), text, pool);
    cor_buf_add_str(&filled, text);
    return cor_buf_take(&filled);
}

/* `value`, with the pool's name for each placeholder in a string or a key. */
static json_t *value_for_pool_new(const json_t *value, const char *pool)
{
    if (cor_as_str(value)) {
        cor_auto_free char *text = text_for_pool_new(cor_as_str(value), pool);
        return cor_str_new(text);
    }
    if (cor_len(value) == 0)
        return cor_copy(value);

    json_t *filled = cor_as_array(value) ? cor_array_new() : cor_object_new();
    cor_each (element, value)
        cor_push(filled, value_for_pool_new(element, pool));
    cor_each_member (key, member, value) {
        cor_auto_free char *filled_key = text_for_pool_new(key, pool);
        cor_put(filled, value_for_pool_new(member, pool), filled_key);
    }
    return filled;
}

static bool apply_patch(json_t **workload, const json_t *patch, const char *pool,
                        struct cor_error *err)
{
    json_auto_t *value = value_for_pool_new(cor_get(patch, "value"), pool);
    return cor_json_patch_apply(workload, cor_get_str(patch, "operation"),
                                cor_get_str(patch, "path"), value, err);
}

static bool blame_patch(struct cor_error *err, const json_t *tweak_index, size_t patch_index)
{
    return cor_wrap(err, "'spec.workload.workloadTweaks[%d].tweaks.patches[%zu]'",
                    (int)cor_as_int(tweak_index, 0), patch_index);
}

/*
 * One patch may make the workload invalid if a later one mends it. If the result is invalid, the
 * error names the last patch that turned a valid workload into an invalid one.
 */
static bool apply_patches(json_t **workload, const struct yas_set *set, const char *pool,
                          struct cor_error *err)
{
    bool is_valid = true;
    cor_each (index, cor_get(set->pools, pool)) {
        cor_each (patch, cor_get(changes_at(set, index), "patches")) {
            if (!apply_patch(workload, patch, pool, err))
                return blame_patch(err, index, cor_index_of(patch));

            struct cor_error problem;
            bool was_valid = is_valid;
            is_valid = yurt_validate_patched(*workload, "workload", &problem);
            if (was_valid && !is_valid) {
                cor_fail(err, COR_E_INVALID, "after %s '%s', %s", cor_get_str(patch, "operation"),
                         cor_get_str(patch, "path"), problem.message);
                blame_patch(err, index, cor_index_of(patch));
            }
        }
    }
    return is_valid;
}

bool yas_has_patches(const struct yas_set *set, const char *pool)
{
    cor_each (index, cor_get(set->pools, pool)) {
        if (cor_len(cor_get(changes_at(set, index), "patches")) > 0)
            return true;
    }
    return false;
}

bool yas_apply_tweaks(json_t **workload, const struct yas_set *set, const char *pool,
                      struct cor_error *err)
{
    cor_each (index, cor_get(set->pools, pool))
        set_replicas_and_images(*workload, changes_at(set, index));
    if (yas_has_patches(set, pool))
        add_empty_parents(*workload);
    return apply_patches(workload, set, pool, err);
}
