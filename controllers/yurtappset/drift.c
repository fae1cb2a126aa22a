/*
 * Pod templates that someone has edited by hand.
 *
 * Drift is reported and never repaired. So unlike an update, which goes by the hashes, this
 * compares a live template with its rendering. Admission webhooks add to templates and change them
 * too. `metadata.managedFields` tells their work from a person's: what a webhook does to our
 * request is credited to us.
 */
#include "yurtappset/internal.h"

#include "builtin/schema.h"

#define OUR_FIELD_MANAGER "coracle"

/* Who wrote the template. */

static bool has_other_annotation(const json_t *annotation_fields)
{
    cor_each_member (key, unused, annotation_fields) {
        if (!cor_is_among(key, COR_STRINGS(".", "f:" RESTARTED_AT_ANNOTATION)))
            return true;
    }
    return false;
}

/*
 * The selector cannot change, so its manager is the workload's creator: we, or OpenYurt. Only a
 * server-side apply, which neither of us uses, also comes to manage fields that it leaves alone.
 */
static bool is_creator(const json_t *entry)
{
    return cor_has(entry, "fieldsV1", "f:spec", "f:selector") &&
           !cor_is(entry, "Apply", "operation");
}

static bool is_hand_edit(const json_t *entry)
{
    const json_t *template = cor_get(entry, "fieldsV1", "f:spec", "f:template");
    if (cor_is(entry, OUR_FIELD_MANAGER, "manager") || is_creator(entry))
        return false;
    return cor_has(template, "f:spec") || cor_has(template, "f:metadata", "f:labels") ||
           has_other_annotation(cor_get(template, "f:metadata", "f:annotations"));
}

bool yas_may_be_hand_edited(const json_t *live)
{
    const json_t *entries = cor_get(live, "metadata", "managedFields");
    cor_each (entry, entries) {
        if (is_hand_edit(entry))
            return true;
    }
    return cor_len(entries) == 0;
}

bool yas_was_rolled_back(const json_t *live)
{
    cor_each (entry, cor_get(live, "metadata", "managedFields")) {
        if (is_hand_edit(entry) &&
            cor_has(entry, "fieldsV1", "f:metadata", "f:annotations", ("f:" YAS_TEMPLATE_HASH)))
            return !yas_is_rewrite_requested(live);
    }
    return false;
}

/* How it differs. */

static bool has_only_nulls(const json_t *mapping)
{
    cor_each_member (key, value, mapping) {
        if (cor_has(value))
            return false;
    }
    return true;
}

/* The server leaves these out of what it stores. */
static bool is_zero(const json_t *value)
{
    switch (cor_type_of(value)) {
    case COR_BOOL:
        return !cor_as_bool(value, true);
    case COR_INT:
        return cor_as_int(value, 1) == 0;
    case COR_STRING:
        return cor_is(value, "");
    case COR_OBJECT:
        return has_only_nulls(value);
    default:
        return cor_len(value) == 0;
    }
}

/*
 * The element of `list` that stands for `element`. A webhook may have put others before it, so it
 * is found by name; a volume mount by its path, since two of them can have one name.
 */
static const json_t *counterpart(const json_t *element, size_t index, const json_t *list)
{
    const char *key = cor_has(element, "mountPath") ? "mountPath" : "name";
    const char *id = meta_get_nonempty(element, key);
    if (!id || cor_is(cor_at(list, index), id, key))
        return cor_at(list, index);
    return cor_find(list, key, id);
}

/*
 * Whether `have` lacks a part of `want`; if so, the part's path is added to `path`. With
 * `by_value`, a part that has another value counts as lacking.
 */
static bool lacks(const json_t *have, const json_t *want, bool by_value, struct cor_buf *path)
{
    if (!cor_has(have))
        return !is_zero(want);
    if (!cor_as_object(want) && !cor_as_array(want))
        return by_value && cor_has(want) && !cor_equal(have, want);

    size_t len = path->len;
    cor_each_member (key, value, want) {
        cor_buf_printf(path, ".%s", key);
        if (lacks(cor_get(have, key), value, by_value, path))
            return true;
        cor_buf_truncate(path, len);
    }
    cor_each (element, want) {
        cor_buf_printf(path, "[%zu]", cor_index_of(element));
        if (lacks(counterpart(element, cor_index_of(element), have), element, by_value, path))
            return true;
        cor_buf_truncate(path, len);
    }
    return false;
}

/* The workload's pod template, without what says nothing about how its pods run. */
static json_t *bare_template_new(const json_t *workload)
{
    json_t *template = workload_known_template_new(workload);
    cor_set_label(template, YURT_REVISION_LABEL, NULL);
    cor_set_annotation(template, RESTARTED_AT_ANNOTATION, NULL);
    return template;
}

static json_t *normal_template_new(const json_t *workload)
{
    json_auto_t *template = bare_template_new(workload);
    return pod_template_normal_form_new(template);
}

bool yas_makes_same_pods(const json_t *live, const json_t *rendered)
{
    json_auto_t *have = normal_template_new(live);
    json_auto_t *want = normal_template_new(rendered);
    return cor_equal(have, want);
}

char *yas_drift_new(const json_t *live, const json_t *rendered)
{
    cor_auto_buf path = {0};
    cor_buf_add_str(&path, "spec.template");

    /* Someone who only removes a field leaves no trace in the managers. Webhooks rarely do that. */
    if (!yas_may_be_hand_edited(live)) {
        json_auto_t *want = bare_template_new(rendered);
        bool has_lost_field = lacks(cor_get(live, "spec", "template"), want, false, &path);
        return has_lost_field ? cor_buf_take(&path) : NULL;
    }

    json_auto_t *have = normal_template_new(live);
    json_auto_t *want = normal_template_new(rendered);
    if (cor_equal(have, want))
        return NULL;

    /* If neither lacks a part, they differ in a zero value or an order, somewhere in `path`. */
    if (!lacks(have, want, true, &path))
        lacks(want, have, true, &path);
    return cor_buf_take(&path);
}
