#include "object/apply.h"

#include "object/converge.h"

#include <coracle/object.h>
#include <coracle/patch.h>

#include <string.h>

static const char *const *const assigned_metadata =
    COR_STRINGS("uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
                "deletionGracePeriodSeconds", "managedFields", "selfLink");

static json_t *settable_new(const json_t *manifest)
{
    json_t *settable = cor_copy(cor_as_object(manifest)) ?: cor_object_new();
    for (const char *const *field = assigned_metadata; *field; field++)
        cor_unset(settable, "metadata", *field);
    cor_set_annotation(settable, COR_LAST_APPLIED_ANNOTATION, NULL);
    return settable;
}

static json_t *last_manifest_new(const json_t *live)
{
    const char *text = cor_annotation(live, COR_LAST_APPLIED_ANNOTATION) ?: "{}";
    json_auto_t *manifest = cor_json_parse(text, strlen(text), &(struct cor_error){0});
    return settable_new(manifest);
}

/* The lists of a custom resource are replaced whole, and its group has a dot. */
static bool merges_lists(const json_t *manifest)
{
    return !strchr(cor_get_str_or(manifest, "", "apiVersion"), '.');
}

json_t *cor_applied_new(const json_t *live, const json_t *manifest)
{
    json_auto_t *wanted = settable_new(manifest);
    if (!live)
        return cor_merge_patched_new(NULL, wanted);

    json_auto_t *last = last_manifest_new(live);
    if (merges_lists(manifest)) {
        json_auto_t *outline = cor_outline_new(last);
        return cor_converged_new(live, wanted, outline);
    }

    /* kubectl always records itself there, so other people's annotations are never dropped. */
    cor_edit_object(wanted, "metadata", "annotations");
    json_auto_t *removals = cor_merge_diff_new(last, wanted);
    json_auto_t *pruned = removals ? cor_merge_patched_new(live, removals) : cor_copy(live);
    return cor_merge_patched_new(pruned, wanted);
}
