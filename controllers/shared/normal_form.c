/*
 * The normal form drops an empty value only where that is known to mean nothing. `emptyDir: {}`,
 * `runAsUser: 0`, `automountServiceAccountToken: false` and `storageClassName: ""` all mean
 * something.
 */
#include "shared/workload.h"

#include "builtin/defaults.h"

#include <coracle/quantity.h>

static const char *const *const omitted_if_empty =
    COR_STRINGS("metadata", "labels", "annotations", "matchLabels", "nodeSelector", "resources",
                "limits", "requests", "strategy", "updateStrategy");
static const char *const *const omitted_if_false = COR_STRINGS(
    "paused", "hostNetwork", "hostPID", "hostIPC", "stdin", "stdinOnce", "tty", "readOnly");
static const char *const *const omitted_if_zero =
    COR_STRINGS("minReadySeconds", "initialDelaySeconds", "hostPort");
static const char *const *const omitted_in_claims = COR_STRINGS("status", "apiVersion", "kind");

/* Users choose the keys of these, so no rule about a key applies inside. */
static const char *const *const text_maps = COR_STRINGS(
    "labels", "annotations", "matchLabels", "nodeSelector", "volumeAttributes", "options");

static const char *const *const quantity_maps = COR_STRINGS("limits", "requests", "overhead");
static const char *const *const quantities = COR_STRINGS("sizeLimit", "divisor");

/* `value` is in normal form already. */
static bool is_omitted(const char *parent, const char *key, const json_t *value)
{
    if (cor_is_among(parent, text_maps))
        return cor_type_of(value) == COR_NULL;
    if (cor_str_equal(parent, "volumeClaimTemplates") && cor_is_among(key, omitted_in_claims))
        return true;

    switch (cor_type_of(value)) {
    case COR_NULL:
        return true;
    case COR_ARRAY:
        return cor_len(value) == 0;
    case COR_OBJECT:
        return cor_len(value) == 0 && cor_is_among(key, omitted_if_empty);
    case COR_BOOL:
        return !cor_as_bool(value, true) && cor_is_among(key, omitted_if_false);
    case COR_INT:
        return cor_as_int(value, 1) == 0 && cor_is_among(key, omitted_if_zero);
    case COR_STRING:
        if (cor_str_equal(key, "divisor") && cor_is(value, "0m"))
            return true;
        return cor_is(value, "") && !cor_str_equal(key, "storageClassName");
    default:
        return false;
    }
}

/* A malformed quantity stays as it is, for the server to refuse. */
static json_t *millis_new(const json_t *value)
{
    struct cor_quantity quantity;
    struct cor_error err;
    if (!cor_quantity_parse(value, &quantity, &err))
        return cor_copy(value);

    cor_auto_buf text = {0};
    cor_quantity_write_millis(&text, quantity);
    return cor_str_new(cor_buf_str(&text));
}

static bool holds_quantity(const char *parent, const char *key)
{
    return cor_is_among(parent, quantity_maps) ||
           (cor_is_among(key, quantities) && !cor_is_among(parent, text_maps));
}

static json_t *normal_new(const char *key, const json_t *json);

static json_t *normal_mapping_new(const char *parent, const json_t *mapping)
{
    json_t *normal = cor_object_new();
    cor_each_member (key, value, mapping) {
        json_auto_t *member =
            holds_quantity(parent, key) ? millis_new(value) : normal_new(key, value);
        if (!is_omitted(parent, key, member))
            cor_put(normal, cor_take(&member), key);
    }
    return normal;
}

/* `key` is the one that `json`, or the list that holds it, is found under. */
static json_t *normal_new(const char *key, const json_t *json)
{
    if (cor_as_object(json))
        return normal_mapping_new(key, json);
    if (!cor_as_array(json))
        return cor_copy(json);

    json_t *normal = cor_array_new();
    cor_each (element, json)
        cor_push(normal, normal_new(key, element));
    return normal;
}

json_t *workload_normal_form_new(const json_t *json)
{
    return normal_new("", json);
}

struct cor_sha256 workload_hash(const json_t *json)
{
    json_auto_t *normal = workload_normal_form_new(json);
    return cor_json_sha256(normal);
}

json_t *pod_template_normal_form_new(const json_t *template)
{
    json_auto_t *defaulted = cor_copy(template);
    pod_template_default(defaulted);
    return workload_normal_form_new(defaulted);
}
