/*
 * Merging `spec.podTemplate` over a rendered pod template.
 *
 * The rules are those of a strategic merge patch. But the user does not see what we render, so we
 * first prepare the patch, to mean the same whether or not we render a field that it sets.
 */
#include "appservice/internal.h"

#include <coracle/patch.h>

#include <string.h>

#define PATCH_DIRECTIVE "$patch"
#define REPLACEMENT_PREFIX "$replace/"

/* If `object` sets any of the fields, it gets a null for each of the others. */
static void exclude_others(json_t *object, const char *const *fields)
{
    bool sets_one = false;
    for (const char *const *field = fields; *field; field++)
        sets_one |= cor_has(object, *field);
    for (; sets_one && *fields; fields++) {
        if (!cor_has(object, *fields))
            cor_set_null(object, *fields);
    }
}

void asvc_exclude_alternatives(json_t *container)
{
    const char *const *handlers = COR_STRINGS("exec", "grpc", "httpGet", "tcpSocket");
    exclude_others(cor_edit(container, "startupProbe"), handlers);
    exclude_others(cor_edit(container, "readinessProbe"), handlers);
    exclude_others(cor_edit(container, "livenessProbe"), handlers);
    cor_each_edit (variable, cor_edit(container, "env")) {
        exclude_others(variable, COR_STRINGS("value", "valueFrom"));
        exclude_others(
            cor_edit(variable, "valueFrom"),
            COR_STRINGS("configMapKeyRef", "fieldRef", "resourceFieldRef", "secretKeyRef"));
    }
}

/*
 * kubectl leaves `{}` of a mapping that is to be deleted, so we make that a null. And it drops a
 * mapping that is to replace one which is not there. So that goes through the merge under another
 * key, and restore_replacements() moves it back.
 */
static void resolve_directives(json_t *patch)
{
    cor_each_edit (element, patch)
        resolve_directives(element);
    json_auto_t *keys = cor_sorted_keys_new(patch);
    cor_each (each, keys) {
        const char *key = cor_as_str(each);
        json_t *value = cor_edit(patch, key);
        resolve_directives(value);
        if (cor_is(value, "replace", PATCH_DIRECTIVE)) {
            cor_auto_free char *other_key = cor_format(REPLACEMENT_PREFIX "%s", key);
            cor_unset(value, PATCH_DIRECTIVE);
            cor_set(patch, value, other_key);
            cor_set_null(patch, key);
        } else if (cor_is(value, "delete", PATCH_DIRECTIVE)) {
            cor_set_null(patch, key);
        }
    }
}

static void restore_replacements(json_t *merged)
{
    cor_each_edit (element, merged)
        restore_replacements(element);
    json_auto_t *keys = cor_sorted_keys_new(merged);
    cor_each (each, keys) {
        const char *key = cor_as_str(each);
        restore_replacements(cor_edit(merged, key));
        if (strncmp(key, REPLACEMENT_PREFIX, strlen(REPLACEMENT_PREFIX)) == 0) {
            cor_set(merged, cor_get(merged, key), key + strlen(REPLACEMENT_PREFIX));
            cor_unset(merged, key);
        }
    }
}

json_t *asvc_merged_new(const json_t *rendered, const json_t *patch, struct cor_error *err)
{
    json_auto_t *pod = cor_copy(rendered) ?: cor_object_new();
    cor_set_str(pod, kind_pod.name, "kind"); /* which says how its lists merge */

    json_auto_t *prepared = cor_copy(patch);
    asvc_edit_containers(cor_edit(prepared, "spec"), asvc_exclude_alternatives);
    resolve_directives(prepared);

    json_t *merged = cor_strategic_patched_new(pod, prepared, err);
    if (!merged)
        return NULL;
    restore_replacements(merged);
    cor_unset(merged, "kind");
    return merged;
}
