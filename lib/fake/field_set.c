#include "fake/field_set.h"

#include "base/text.h"
#include "object/merge_keys.h"

#include <string.h>

/* It comes before each step of a path. JSON escapes it, so no element's key has one. */
#define SEPARATOR "\x1f"

/* Every object has it, so it is no field of its own. */
#define METADATA SEPARATOR "f:metadata"

static const char *last_step(const char *path)
{
    return strrchr(path, *SEPARATOR) + 1;
}

static char *parent_new(const char *path)
{
    return cor_format("%.*s", (int)(last_step(path) - 1 - path), path);
}

bool cor_field_path_is_element(const char *path)
{
    return !cor_starts_with(last_step(path), "f:");
}

char *cor_field_path_text_new(const char *path)
{
    cor_auto_buf text = {0};
    cor_auto_free char *copy = cor_str_copy(path);
    for (char *rest = copy, *step; (step = strtok_r(rest, SEPARATOR, &rest));)
        cor_buf_printf(&text, *step == 'f' ? ".%s" : "[%s]", step + 2);
    return cor_buf_take(&text);
}

/* From an object. */

/* Unlike a strategic patch, an apply tells ports apart by their protocol too. */
static char *element_step_new(const json_t *element, const char *key)
{
    json_auto_t *name = *key ? cor_object_new() : cor_copy(element);
    if (*key)
        cor_set(name, cor_get(element, key), key);
    if (cor_is_among(key, COR_STRINGS("port", "containerPort")))
        cor_set_str(name, cor_get_str_or(element, "TCP", "protocol"), "protocol");

    cor_auto_buf step = {0};
    cor_buf_add_str(&step, *key ? "k:" : "v:");
    cor_json_write(&step, name);
    return cor_buf_take(&step);
}

static void add(json_t *fields, const char *path, const json_t *value,
                const struct cor_merge_field *rule);

static void add_members(json_t *fields, const char *path, const json_t *mapping,
                        const struct cor_merge_field *rule)
{
    cor_each_member (name, member, mapping) {
        cor_auto_free char *below = cor_format("%s" SEPARATOR "f:%s", path, name);
        if (cor_get(member))
            add(fields, below, member, cor_merge_child(rule, name));
    }
}

static void add(json_t *fields, const char *path, const json_t *value,
                const struct cor_merge_field *rule)
{
    if (cor_as_object(value) && !rule->is_atomic) {
        cor_edit_object(fields, path);
        add_members(fields, path, value, rule);
    } else if (cor_as_array(value) && rule->key) {
        cor_edit_array(fields, path);
        cor_each (element, value) {
            cor_auto_free char *step = element_step_new(element, rule->key);
            cor_auto_free char *below = cor_format("%s" SEPARATOR "%s", path, step);
            add(fields, below, element, rule);
        }
    } else {
        cor_set(fields, value, path);
    }
}

json_t *cor_field_set_of_new(const struct cor_kind *kind, const json_t *object)
{
    json_auto_t *managed = cor_copy(object) ?: cor_object_new();
    cor_unset(managed, "apiVersion");
    cor_unset(managed, "kind");
    if (kind->has_status)
        cor_unset(managed, "status");
    cor_each_member (name, value, cor_edit_object(managed, "metadata")) {
        if (!cor_is_among(name, COR_STRINGS("generateName", "labels", "annotations", "finalizers",
                                            "ownerReferences")))
            cor_unset(managed, "metadata", name);
    }

    json_t *fields = cor_object_new();
    add_members(fields, "", managed, cor_merge_root(kind->name));
    cor_unset(fields, METADATA);
    return fields;
}

json_t *cor_field_set_object_new(const json_t *fields)
{
    json_t *object = cor_object_new();
    json_auto_t *built = cor_object_new(); /* by path, the parts of `object` themselves */
    json_object_set(built, "", object);
    json_object_set(built, METADATA, cor_edit_object(object, "metadata"));
    cor_each_member (path, value, fields) {
        cor_auto_free char *parent_path = parent_new(path);
        json_t *parent = cor_edit(built, parent_path);
        bool is_element = cor_field_path_is_element(path);
        if (is_element ? !cor_as_array(parent) : !cor_as_object(parent))
            continue;

        json_t *part = cor_copy(value);
        json_object_set(built, path, part);
        if (is_element)
            cor_push(parent, part);
        else
            cor_put(parent, part, last_step(path) + 2);
    }
    return object;
}

/* In `fieldsV1`, a field is in the set if it has no parts, or the part ".". */

static void decode(json_t *set, const char *path, const json_t *encoded)
{
    if (*path && (cor_len(encoded) == 0 || cor_has(encoded, ".")))
        cor_set_bool(set, true, path);
    cor_each_member (step, part, encoded) {
        cor_auto_free char *below = cor_format("%s" SEPARATOR "%s", path, step);
        if (strlen(step) >= 2)
            decode(set, below, part);
    }
}

json_t *cor_field_set_decoded_new(const json_t *encoded)
{
    json_t *set = cor_object_new();
    decode(set, "", encoded);
    return set;
}

json_t *cor_field_set_encoded_new(const json_t *set)
{
    json_t *encoded = cor_object_new();
    cor_each_member (path, unused, set) {
        json_t *part = encoded;
        cor_auto_free char *copy = cor_str_copy(path);
        for (char *rest = copy, *step; (step = strtok_r(rest, SEPARATOR, &rest));)
            part = cor_edit_object(part, step);
        if (cor_field_set_has_below(set, path))
            cor_edit_object(part, ".");
    }
    return encoded;
}

static bool is_below(const char *path, const char *parent)
{
    return cor_starts_with(path, parent) && path[strlen(parent)] == *SEPARATOR;
}

bool cor_field_set_has_below(const json_t *set, const char *path)
{
    cor_each_member (other, unused, set) {
        if (is_below(other, path))
            return true;
    }
    return false;
}

void cor_field_set_remove(json_t *fields, const char *path, const json_t *kept)
{
    cor_each_member (other, unused, fields) {
        if (cor_str_equal(other, path) || is_below(other, path))
            cor_unset(fields, other);
    }
    cor_auto_free char *parent = parent_new(path);
    if (*parent && !cor_has(kept, parent) && !cor_field_set_has_below(fields, parent))
        cor_field_set_remove(fields, parent, kept);
}
