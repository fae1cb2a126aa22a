/*
 * Strategic merge patches. Each step edits a part of the result in place, and on failure leaves
 * `path` at the part of the patch that is to blame.
 */
#include <coracle/patch.h>

#include "base/text.h"
#include "object/merge_keys.h"

#include <string.h>

#define PATCH "$patch"
#define RETAIN_KEYS "$retainKeys"
#define SET_ORDER "$setElementOrder/"
#define DELETE_VALUES "$deleteFromPrimitiveList/"

struct patcher {
    struct cor_buf path;
    struct cor_error *err;
};

/* These return the length to cut the path back to. */
static size_t enter_member(struct patcher *patcher, const char *key)
{
    size_t len = patcher->path.len;
    cor_buf_separate(&patcher->path, ".");
    cor_buf_add_str(&patcher->path, key);
    return len;
}

static size_t enter_item(struct patcher *patcher, size_t index)
{
    size_t len = patcher->path.len;
    cor_buf_printf(&patcher->path, "[%zu]", index);
    return len;
}

static bool has_patch_directive(const json_t *json)
{
    return json_object_get(json, PATCH) != NULL;
}

static bool is_list_directive(const char *key)
{
    return cor_starts_with(key, SET_ORDER) || cor_starts_with(key, DELETE_VALUES);
}

static bool is_directive(const char *key)
{
    return strcmp(key, PATCH) == 0 || strcmp(key, RETAIN_KEYS) == 0 || is_list_directive(key);
}

/* The form of directives, which is the same whatever the target holds. */

static bool check_directive(struct patcher *patcher, const char *key, const json_t *value)
{
    if (strcmp(key, PATCH) == 0)
        return cor_is(value, "replace") || cor_is(value, "delete") ||
               cor_fail(patcher->err, COR_E_INVALID, "must be 'replace' or 'delete'");
    return cor_as_array(value) || cor_fail(patcher->err, COR_E_INVALID, "must be a list");
}

static bool check_directives(struct patcher *patcher, const json_t *patch)
{
    cor_each (item, patch) {
        size_t outside = enter_item(patcher, cor_index_of(item));
        if (!check_directives(patcher, item))
            return false;
        cor_buf_truncate(&patcher->path, outside);
    }
    cor_each_member (key, value, patch) {
        size_t outside = enter_member(patcher, key);
        if (!(is_directive(key) ? check_directive(patcher, key, value)
                                : check_directives(patcher, value)))
            return false;
        cor_buf_truncate(&patcher->path, outside);
    }
    return true;
}

/* Which of the members that bear `$patch` are left out of a part that is copied. */
enum omission {
    OMIT_DELETED,
    OMIT_ALL, /* as kubectl does under a member that the target lacks */
};

static bool is_omitted(const json_t *value, enum omission omission)
{
    return omission == OMIT_ALL ? has_patch_directive(value) : cor_is(value, "delete", PATCH);
}

/* A part of the patch that has nothing to merge with, less its nulls and directives. */
static json_t *literal_new(const json_t *patch, enum omission omission)
{
    if (!cor_as_array(patch) && !cor_as_object(patch))
        return cor_copy(patch);

    json_t *literal = cor_as_array(patch) ? cor_array_new() : cor_object_new();
    cor_each (item, patch) {
        if (!has_patch_directive(item))
            cor_push(literal, literal_new(item, omission));
    }
    cor_each_member (key, value, patch) {
        if (cor_has(value) && !is_directive(key) && !is_omitted(value, omission))
            cor_put(literal, literal_new(value, omission), key);
    }
    return literal;
}

/* Lists. */

static bool merge_object(struct patcher *patcher, json_t *object, const json_t *patch,
                         const struct cor_merge_field *field);

static bool is_plain(enum cor_type type)
{
    return type != COR_NULL && type != COR_ARRAY && type != COR_OBJECT;
}

/* Only a plain value can name an element: merging would change any other. */
static bool check_name(const json_t *name, const char *key, struct cor_error *err)
{
    if (!name)
        return cor_fail(err, COR_E_INVALID, "lacks '%s', by which this list is merged", key);
    return is_plain(cor_type_of(name)) ||
           cor_fail(err, COR_E_INVALID, "'%s' must be a plain value, not %s", key,
                    cor_type_name(cor_type_of(name)));
}

static bool check_element(const json_t *item, const char *key, struct cor_error *err)
{
    enum cor_type type = cor_type_of(item);
    if (!*key)
        return is_plain(type) ||
               cor_fail(err, COR_E_INVALID, "must be a plain value, not %s", cor_type_name(type));
    if (type != COR_OBJECT)
        return cor_fail(err, COR_E_INVALID, "must be a mapping, not %s", cor_type_name(type));
    return cor_is(item, "replace", PATCH) || check_name(cor_get(item, key), key, err);
}

static bool check_elements(struct patcher *patcher, const json_t *list, const char *key)
{
    cor_each (item, list) {
        if (!check_element(item, key, patcher->err)) {
            enter_item(patcher, cor_index_of(item));
            return false;
        }
    }
    return true;
}

/* The elements whose `$patch` is `directive`; for NULL, those that have none. */
static json_t *elements_new(const json_t *patch, const char *directive)
{
    json_t *elements = cor_array_new();
    cor_each (item, patch) {
        if (cor_str_equal(cor_get_str(item, PATCH), directive))
            cor_list_add(elements, item);
    }
    return elements;
}

static json_t *first_elements_new(const json_t *list, size_t count)
{
    json_t *elements = cor_array_new();
    for (size_t i = 0; i < count && i < cor_len(list); i++)
        cor_list_add(elements, cor_at(list, i));
    return elements;
}

/* Merges each element into the first of its name, or adds it at the end. */
static bool merge_elements(struct patcher *patcher, json_t *list, const json_t *patch,
                           const struct cor_merge_field *field)
{
    cor_auto_keyed_index index = cor_keyed_index_of(list, field->key);
    cor_each (item, patch) {
        if (has_patch_directive(item))
            continue;
        size_t outside = enter_item(patcher, cor_index_of(item));
        int64_t found = cor_keyed_index_find(&index, item);
        if (found < 0) {
            cor_keyed_index_add(&index, item, cor_len(list));
            cor_push(list, literal_new(item, OMIT_DELETED));
        } else if (*field->key &&
                   !merge_object(patcher, json_array_get(list, (size_t)found), item, field)) {
            return false;
        }
        cor_buf_truncate(&patcher->path, outside);
    }
    return true;
}

static void replace_elements(json_t *list, const json_t *patch)
{
    json_auto_t *elements = literal_new(patch, OMIT_DELETED);
    json_array_clear(list);
    json_array_extend(list, elements);
}

static void drop_repeats(json_t *set)
{
    cor_auto_keyed_index index = cor_keyed_index_of(set, "");
    json_auto_t *all = cor_copy(set);
    json_array_clear(set);
    cor_each (item, all) {
        if (cor_keyed_index_find(&index, item) == (int64_t)cor_index_of(item))
            cor_append(set, item);
    }
}

/* `order` is the list's `$setElementOrder`, or NULL. */
static bool merge_list(struct patcher *patcher, json_t *list, const json_t *patch,
                       const json_t *order, const struct cor_merge_field *field)
{
    size_t original_len = cor_len(list);
    json_auto_t *deleted = elements_new(patch, "delete");
    json_auto_t *named = elements_new(patch, NULL);
    cor_keyed_remove(list, deleted, field->key);
    if (!*field->key)
        drop_repeats(list);

    json_auto_t *survivors = first_elements_new(list, cor_len(list));
    if (cor_find(patch, PATCH, "replace")) {
        replace_elements(list, named);
        cor_keyed_arrange(list, order ?: named, survivors, field->key);
        return true;
    }
    if (!merge_elements(patcher, list, patch, field))
        return false;

    /*
     * With an explicit order, kubectl takes the first `original_len` elements for the old list. For
     * each element that was deleted, a new one thus counts as old. We do the same.
     */
    json_auto_t *old = first_elements_new(list, original_len);
    cor_keyed_arrange(list, order ?: named, order ? old : survivors, field->key);
    return true;
}

/* Whether the elements that `patch` does not delete come in `order`, in the same sequence. */
static bool follows_order(const json_t *patch, const json_t *order, const char *key)
{
    size_t next = 0;
    cor_each (item, patch) {
        if (cor_is(item, "delete", PATCH))
            continue;
        const json_t *name = cor_keyed_name(item, key);
        bool is_named = !has_patch_directive(item);
        while (is_named && next < cor_len(order) &&
               !cor_equal(name, cor_keyed_name(cor_at(order, next), key)))
            next++;
        if (next == cor_len(order))
            return cor_len(order) == 0;
        next += is_named;
    }
    return true;
}

/* Mappings. */

static const json_t *order_of(const json_t *patch, const char *key)
{
    cor_auto_free char *directive = cor_format(SET_ORDER "%s", key);
    return cor_get(patch, directive);
}

static bool merge_member(struct patcher *patcher, json_t *object, const json_t *patch,
                         const char *key, const struct cor_merge_field *field)
{
    json_t *have = cor_edit(object, key);
    const json_t *value = cor_get(patch, key);
    const json_t *order = order_of(patch, key);
    if (cor_as_object(have) && cor_as_object(value) && !field->is_atomic)
        return merge_object(patcher, have, value, field);
    if (cor_as_array(have) && cor_as_array(value) && field->key)
        return check_elements(patcher, value, field->key) &&
               merge_list(patcher, have, value, order, field);

    enum omission omission = cor_type_of(have) == cor_type_of(value) ? OMIT_DELETED : OMIT_ALL;
    json_t *literal = is_omitted(value, omission) ? NULL : literal_new(value, omission);
    if (order && cor_as_array(literal))
        cor_keyed_arrange(literal, order, have, field->key ?: "");
    cor_put(object, literal, key);
    return true;
}

static bool set_order(struct patcher *patcher, json_t *object, const json_t *patch, const char *key,
                      const struct cor_merge_field *field)
{
    const json_t *order = order_of(patch, key);
    const json_t *elements = json_object_get(patch, key);
    const char *merge_key = field->key ?: "";
    if (!check_elements(patcher, order, merge_key))
        return false;
    if (elements && !cor_as_array(elements))
        return cor_fail(patcher->err, COR_E_INVALID, "'%s' must be a list to have an order", key);
    if (!follows_order(elements, order, merge_key))
        return cor_fail(patcher->err, COR_E_INVALID,
                        "must name every element of '%s', in the same order", key);

    json_t *list = cor_edit(object, key);
    if (!elements && cor_as_array(list))
        cor_keyed_arrange(list, order, list, merge_key);
    return true;
}

static bool apply_member(struct patcher *patcher, json_t *object, const json_t *patch,
                         const char *key, const struct cor_merge_field *parent)
{
    if (cor_starts_with(key, SET_ORDER)) {
        const char *list = key + strlen(SET_ORDER);
        return set_order(patcher, object, patch, list, cor_merge_child(parent, list));
    }
    return is_directive(key) ||
           merge_member(patcher, object, patch, key, cor_merge_child(parent, key));
}

static void delete_values(json_t *object, const json_t *patch)
{
    cor_each_member (key, values, patch) {
        if (cor_starts_with(key, DELETE_VALUES))
            cor_keyed_remove(cor_edit(object, key + strlen(DELETE_VALUES)), values, "");
    }
}

static bool retain_keys(json_t *object, const json_t *patch, struct cor_error *err)
{
    if (!cor_has(patch, RETAIN_KEYS))
        return true;
    json_auto_t *retained = cor_object_new();
    cor_each (key, cor_get(patch, RETAIN_KEYS)) {
        if (cor_as_str(key))
            cor_set_bool(retained, true, cor_as_str(key));
    }

    cor_each_member (key, value, patch) {
        if (cor_has(value) && !is_directive(key) && !cor_has(retained, key))
            return cor_fail(err, COR_E_INVALID, "sets '%s', which '" RETAIN_KEYS "' omits", key);
    }
    cor_each_member (key, value, object) {
        if (!cor_has(retained, key))
            cor_unset(object, key);
    }
    return true;
}

static bool merge_object(struct patcher *patcher, json_t *object, const json_t *patch,
                         const struct cor_merge_field *field)
{
    if (has_patch_directive(patch)) {
        json_auto_t *members = literal_new(patch, OMIT_DELETED);
        json_object_clear(object);
        if (cor_is(patch, "replace", PATCH))
            cor_set_all(object, members);
        return true;
    }
    if (!retain_keys(object, patch, patcher->err))
        return false;

    cor_each_member (key, value, patch) {
        size_t outside = enter_member(patcher, key);
        if (!apply_member(patcher, object, patch, key, field))
            return false;
        cor_buf_truncate(&patcher->path, outside);
    }
    delete_values(object, patch);
    return true;
}

json_t *cor_strategic_patched_new(const json_t *target, const json_t *patch, struct cor_error *err)
{
    if (cor_has(patch) && !cor_as_object(patch)) {
        cor_fail(err, COR_E_INVALID, "a patch must be a mapping, not %s",
                 cor_type_name(cor_type_of(patch)));
        return NULL;
    }

    struct patcher patcher = {.err = err};
    json_auto_t *result = cor_as_object(target) ? cor_copy(target) : cor_object_new();
    const struct cor_merge_field *root = cor_merge_root(cor_get_str_or(target, "", "kind"));
    bool ok = check_directives(&patcher, patch) && merge_object(&patcher, result, patch, root);
    if (!ok && patcher.path.len)
        cor_wrap(err, "'%s'", patcher.path.data);
    cor_buf_release(&patcher.path);
    return ok ? cor_take(&result) : NULL;
}
