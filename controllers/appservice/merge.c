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

/* Calls `edit` for each key of each mapping in `json`, innermost first. It may change keys. */
static void edit_members(json_t *json, void (*edit)(json_t *mapping, const char *key))
{
    cor_each_edit (element, json)
        edit_members(element, edit);
    json_auto_t *keys = cor_sorted_keys_new(json);
    cor_each (key, keys) {
        edit_members(cor_edit(json, cor_as_str(key)), edit);
        edit(json, cor_as_str(key));
    }
}

/*
 * kubectl turns `{$patch: delete}` into `{}`, so we make it a null, which removes the field.
 * kubectl drops `{$patch: replace, ...}` if there is nothing to replace. So we carry that value
 * through the merge under another key, and restore_replacement() moves it back.
 */
static void resolve_directive(json_t *patch, const char *key)
{
    json_t *value = cor_edit(patch, key);
    if (cor_is(value, "replace", PATCH_DIRECTIVE)) {
        cor_auto_free char *other_key = cor_format(REPLACEMENT_PREFIX "%s", key);
        cor_unset(value, PATCH_DIRECTIVE);
        cor_set(patch, value, other_key);
        cor_set_null(patch, key);
    } else if (cor_is(value, "delete", PATCH_DIRECTIVE)) {
        cor_set_null(patch, key);
    }
}

static void restore_replacement(json_t *merged, const char *key)
{
    if (strncmp(key, REPLACEMENT_PREFIX, strlen(REPLACEMENT_PREFIX)) != 0)
        return;
    cor_set(merged, cor_get(merged, key), key + strlen(REPLACEMENT_PREFIX));
    cor_unset(merged, key);
}

json_t *asvc_merged_new(const json_t *rendered, const json_t *patch, struct cor_error *err)
{
    json_auto_t *pod = cor_copy(rendered) ?: cor_object_new();
    cor_set_str(pod, cor_kind_pod.name, "kind"); /* which says how its lists merge */

    json_auto_t *prepared = cor_copy(patch);
    asvc_edit_containers(cor_edit(prepared, "spec"), asvc_exclude_alternatives);
    edit_members(prepared, resolve_directive);

    json_t *merged = cor_strategic_patched_new(pod, prepared, err);
    if (!merged)
        return NULL;
    edit_members(merged, restore_replacement);
    cor_unset(merged, "kind");
    return merged;
}
