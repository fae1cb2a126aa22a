#include "object/converge.h"

#include <coracle/object.h>
#include <coracle/patch.h>
#include <coracle/quantity.h>

#include <string.h>

/* Maps of strings. The server stores an empty string in one, where it drops an empty field. */
static const char *const *const text_maps =
    COR_STRINGS("labels", "annotations", "data", "matchLabels", "nodeSelector", "selector");

/* Others add to these too. When we stop rendering one, only the entries that we set are removed. */
static const char *const *const shared_maps = COR_STRINGS("metadata", "labels", "annotations");

/* The server keeps a zero or empty value of these fields, and it can differ from an absent one. */
static const char *const *const significant_zeros =
    COR_STRINGS("allowPrivilegeEscalation", "automountServiceAccountToken", "emptyDir",
                "enableServiceLinks", "fsGroup", "hostProcess", "hostUsers", "labelSelector",
                "namespaceSelector", "privileged", "readOnlyRootFilesystem", "replicas",
                "runAsGroup", "runAsNonRoot", "runAsUser", "storageClassName", "tolerationSeconds");

static const char *const *const quantity_maps = COR_STRINGS("requests", "limits", "overhead");
static const char *const *const quantity_holders = COR_STRINGS("emptyDir", "resourceFieldRef");
static const char *const *const quantities = COR_STRINGS("sizeLimit", "divisor");

/*
 * The elements of `list` by name; NULL unless each has a name of its own. Each element is wrapped
 * in a list of one, which shares it and saves a copy.
 */
static json_t *by_name_new(const json_t *list)
{
    json_auto_t *by_name = cor_object_new();
    cor_each (element, list) {
        const char *name = cor_get_str(element, "name");
        if (!name || cor_has(by_name, name))
            return NULL;
        cor_list_add(cor_edit_array(by_name, name), element);
    }
    return cor_as_array(list) ? cor_take(&by_name) : NULL;
}

json_t *cor_outline_new(const json_t *rendered)
{
    json_auto_t *by_name = by_name_new(rendered);
    if (!by_name && !cor_as_object(rendered) && !cor_as_object(cor_at(rendered, 0)))
        return cor_int_new(0);

    json_t *outline = by_name || cor_as_object(rendered) ? cor_object_new() : cor_array_new();
    cor_each_member (key, value, rendered) {
        if (cor_type_of(value) != COR_NULL)
            cor_put(outline, cor_outline_new(value), key);
    }
    cor_each (element, rendered) {
        json_t *part = cor_outline_new(element);
        if (by_name) {
            cor_unset(part, "name");
            cor_put(outline, part, cor_get_str(element, "name"));
        } else {
            cor_push(outline, part);
        }
    }
    return outline;
}

/* The server leaves these out of most built-in fields. */
static bool is_zero(const json_t *value)
{
    switch (cor_type_of(value)) {
    case COR_BOOL:
        return !cor_as_bool(value, true);
    case COR_INT:
        return cor_as_int(value, 1) == 0;
    case COR_STRING:
        return cor_is(value, "");
    case COR_ARRAY:
    case COR_OBJECT:
        return cor_len(value) == 0;
    default:
        return false;
    }
}

static bool holds_quantity(const char *parent, const char *key)
{
    return cor_is_among(parent, quantity_maps) ||
           (cor_is_among(parent, quantity_holders) && cor_is_among(key, quantities));
}

/* The server may round a quantity up to a whole number of thousandths as it stores it. */
bool cor_are_one_quantity(const char *parent, const char *key, const json_t *a, const json_t *b)
{
    struct cor_quantity left;
    struct cor_quantity right;
    return holds_quantity(parent, key) && cor_quantity_parse(a, &left, NULL) &&
           cor_quantity_parse(b, &right, NULL) &&
           (left.nanos == right.nanos ||
            left.nanos == (__extension__(__int128) cor_quantity_millis(right)) * 1000000);
}

static json_t *converged_new(const char *key, const json_t *live, const json_t *rendered,
                             const json_t *last);

static void drop_unrendered(json_t *mapping, const json_t *rendered, const json_t *last)
{
    cor_each_member (key, outline, last) {
        json_t *member = cor_edit(mapping, key);
        if (!member || cor_has(rendered, key))
            continue;
        if (cor_is_among(key, shared_maps) && cor_as_object(outline))
            drop_unrendered(member, NULL, outline);
        if (!cor_is_among(key, shared_maps) || cor_len(member) == 0)
            cor_unset(mapping, key);
    }
}

static json_t *mapping_new(const char *parent, const json_t *live, const json_t *rendered,
                           const json_t *last)
{
    json_t *mapping = cor_copy(cor_as_object(live)) ?: cor_object_new();
    drop_unrendered(mapping, rendered, last);
    cor_each_member (key, value, rendered) {
        const json_t *present = cor_get(live, key);
        bool is_as_stored = present ? cor_are_one_quantity(parent, key, present, value)
                                    : live && is_zero(value) && !cor_is_among(parent, text_maps) &&
                                          !cor_is_among(key, significant_zeros);
        if (!is_as_stored)
            cor_put(mapping, converged_new(key, present, cor_get(value), cor_get(last, key)), key);
    }
    return mapping;
}

/* The server tells ports apart by number and protocol too, and refuses a list with one twice. */
static const json_t *same_port_in(const json_t *list, const json_t *element)
{
    if (!cor_has(element, "port"))
        return NULL;
    cor_each (other, list) {
        if (cor_equal(cor_get(other, "port"), cor_get(element, "port")) &&
            cor_equal(cor_get(other, "protocol"), cor_get(element, "protocol")))
            return other;
    }
    return NULL;
}

/* The elements that we render come in our order. Those that others added keep their places. */
static json_t *named_list_new(const json_t *live, const json_t *live_by_name,
                              const json_t *rendered, const json_t *rendered_by_name,
                              const json_t *last)
{
    json_auto_t *ours = cor_array_new();
    cor_each (element, rendered) {
        const char *name = cor_get_str(element, "name");
        const json_t *present =
            cor_at(cor_get(live_by_name, name), 0) ?: same_port_in(live, element);
        cor_push(ours, converged_new("", present, element, cor_get(last, name)));
    }

    json_t *list = cor_array_new();
    size_t placed = 0;
    cor_each (element, live) {
        const char *name = cor_get_str(element, "name");
        if (cor_has(rendered_by_name, name))
            cor_list_add(list, cor_at(ours, placed++));
        else if (!cor_has(last, name) && !same_port_in(rendered, element))
            cor_append(list, element);
    }
    while (placed < cor_len(ours))
        cor_list_add(list, cor_at(ours, placed++));
    return list;
}

/* The elements have no names to match them by, so the list is either kept or replaced whole. */
static json_t *plain_list_new(const json_t *live, const json_t *rendered, const json_t *last)
{
    bool is_right = cor_len(cor_as_array(live)) == cor_len(rendered);
    json_auto_t *fresh = cor_array_new();
    cor_each (element, rendered) {
        const json_t *present = cor_at(live, cor_index_of(element));
        json_auto_t *converged =
            converged_new("", present, element, cor_at(last, cor_index_of(element)));
        is_right &= cor_equal(converged, present);
        cor_push(fresh, converged_new("", NULL, element, NULL));
    }
    return is_right && cor_as_array(live) ? cor_copy(live) : cor_take(&fresh);
}

static json_t *converged_new(const char *key, const json_t *live, const json_t *rendered,
                             const json_t *last)
{
    if (cor_as_object(rendered))
        return mapping_new(key, live, rendered, last);
    if (!cor_as_array(rendered))
        return cor_copy(rendered);

    json_auto_t *rendered_by_name = by_name_new(rendered);
    json_auto_t *live_by_name = by_name_new(live);
    if (cor_len(rendered_by_name) > 0 && live_by_name && !cor_as_array(last))
        return named_list_new(live, live_by_name, rendered, rendered_by_name, last);
    return plain_list_new(live, rendered, last);
}

json_t *cor_converged_new(const json_t *live, const json_t *rendered, const json_t *last_outline)
{
    return converged_new("", live, rendered, last_outline);
}

bool cor_is_converged(const json_t *live, const json_t *manifest)
{
    json_auto_t *converged = cor_converged_new(live, manifest, NULL);
    return cor_equal(converged, live);
}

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
    json_auto_t *manifest = cor_json_parse(text, strlen(text), NULL);
    return settable_new(manifest);
}

/*
 * kubectl replaces the lists of a custom resource whole. The group of every custom resource has a
 * dot, so we take any apiVersion with a dot for one.
 */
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

    /*
     * kubectl always adds an annotation of its own. So a manifest without annotations removes only
     * those of the last manifest, and never the whole map with other people's in it.
     */
    cor_edit_object(wanted, "metadata", "annotations");
    json_auto_t *removals = cor_merge_diff_new(last, wanted);
    json_auto_t *pruned = removals ? cor_merge_patched_new(live, removals) : cor_copy(live);
    return cor_merge_patched_new(pruned, wanted);
}
