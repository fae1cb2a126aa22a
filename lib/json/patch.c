#include "base/text.h"

#include <coracle/patch.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* JSON merge patches (RFC 7386). */

/* `object` is owned, and `patch` is an object. */
static void merge_into(json_t *object, const json_t *patch)
{
    cor_each_member (key, value, patch) {
        if (cor_as_object(value))
            merge_into(cor_edit_object(object, key), value);
        else
            cor_set(object, cor_get(value), key);
    }
}

json_t *cor_merge_patched_new(const json_t *target, const json_t *patch)
{
    if (!cor_as_object(patch))
        return cor_copy(patch ? patch : target);
    json_t *result = cor_as_object(target) ? cor_copy(target) : cor_object_new();
    merge_into(result, patch);
    return result;
}

static json_t *change_new(const json_t *from, const json_t *to)
{
    if (cor_as_object(from) && cor_as_object(to))
        return cor_merge_diff_new(from, to);
    return cor_equal(from, to) ? NULL : cor_merge_patched_new(NULL, to);
}

json_t *cor_merge_diff_new(const json_t *from, const json_t *to)
{
    json_auto_t *patch = cor_object_new();
    cor_each_member (key, value, from) {
        if (cor_has(value) && !cor_has(to, key))
            cor_put(patch, json_null(), key);
    }
    cor_each_member (key, value, to) {
        if (cor_has(value))
            cor_put(patch, change_new(cor_get(from, key), value), key);
    }
    return cor_len(patch) ? cor_take(&patch) : NULL;
}

/* JSON patches (RFC 6902), as kubectl and the API server apply them. */

enum {
    /* Without a limit, each operation could nest its value inside the last one's, without end. */
    MAX_STEPS = 200,
    /* Leaves room in a message for the cause. */
    MAX_QUOTED_BYTES = 256,
};

enum verb {
    ADD,
    REMOVE,
    REPLACE,
};

static const char *const verbs[] = {[ADD] = "add", [REMOVE] = "remove", [REPLACE] = "replace"};

static int quoted_len(const char *text)
{
    return (int)cor_utf8_prefix(text, MAX_QUOTED_BYTES);
}

/* Decodes the step after the slash at `at` into `key`. Returns the next slash, or the end. */
static const char *read_step(const char *at, struct cor_buf *key)
{
    cor_buf_truncate(key, 0);
    for (at++; *at && *at != '/'; at++) {
        if (at[0] == '~' && (at[1] == '0' || at[1] == '1'))
            cor_buf_add_char(key, *++at == '0' ? '~' : '/');
        else
            cor_buf_add_char(key, *at);
    }
    return at;
}

/* The place in `list` that `key` names. An insertion has one more: after the last element. */
static bool find_index(const json_t *list, const char *key, bool is_insertion, size_t *index,
                       struct cor_error *err)
{
    long long places = (long long)cor_len(list) + is_insertion;
    long long number = -1;
    if (!is_insertion || strcmp(key, "-") != 0) {
        char *end;
        number = strtoll(key, &end, 10);
        if (end == key || *end || isspace((unsigned char)*key))
            return cor_fail(err, COR_E_INVALID, "'%s' is not an index into a list", key);
    }
    if (number < -places || number >= places)
        return cor_fail(err, COR_E_INVALID, "index %s is outside a list of %zu", key,
                        cor_len(list));
    *index = (size_t)(number < 0 ? number + places : number);
    return true;
}

/* The member or element of `parent` that `key` names, which may be a JSON null. */
static json_t *child_of(json_t *parent, const char *key, struct cor_error *err)
{
    size_t index = 0;
    if (cor_as_array(parent))
        return find_index(parent, key, false, &index, err) ? json_array_get(parent, index) : NULL;

    json_t *member = json_object_get(parent, key);
    if (!member)
        cor_fail(err, COR_E_INVALID, "there is no member '%s'", key);
    return member;
}

static bool is_collection(const json_t *json)
{
    return cor_as_object(json) || cor_as_array(json);
}

static bool check_collection(const json_t *json, const char *name, struct cor_error *err)
{
    return is_collection(json) ||
           cor_fail(err, COR_E_INVALID, "'%.*s' is %s, not a mapping or a list", quoted_len(name),
                    name, cor_type_name(cor_type_of(json)));
}

/* The collection that holds the end of `path`. The last step is left in `key`. */
static json_t *parent_of(json_t *json, const char *path, struct cor_buf *key, struct cor_error *err)
{
    for (int steps = 0; steps < MAX_STEPS; steps++) {
        if (!json || !check_collection(json, cor_buf_str(key), err))
            return NULL;
        path = read_step(path, key);
        if (!*path)
            return json;
        json = child_of(json, cor_buf_str(key), err);
    }
    cor_fail(err, COR_E_INVALID, "the path has more than %d steps", MAX_STEPS);
    return NULL;
}

static bool edit_list(json_t *list, enum verb verb, const char *key, const json_t *value,
                      struct cor_error *err)
{
    size_t index = 0;
    if (!find_index(list, key, verb == ADD, &index, err))
        return false;
    if (verb == ADD)
        json_array_insert_new(list, index, cor_copy(value));
    else if (verb == REPLACE)
        json_array_set_new(list, index, cor_copy(value));
    else
        cor_remove_at(list, index);
    return true;
}

static bool edit_mapping(json_t *mapping, enum verb verb, const char *key, const json_t *value,
                         struct cor_error *err)
{
    if (verb == REMOVE && !child_of(mapping, key, err))
        return false;
    cor_set(mapping, verb == REMOVE ? NULL : value, key);
    return true;
}

static bool edit_whole(json_t **document, enum verb verb, const json_t *value,
                       struct cor_error *err)
{
    if (verb != REPLACE || !is_collection(value))
        return cor_fail(err, COR_E_INVALID,
                        "the whole document can only be replaced, by a mapping or a list");
    json_t *replacement = cor_copy(value);
    json_decref(*document);
    *document = replacement;
    return true;
}

static bool edit(json_t **document, enum verb verb, const char *path, const json_t *value,
                 struct cor_error *err)
{
    if (!*path)
        return edit_whole(document, verb, value, err);
    /*
     * Kubernetes would skip what precedes the first slash, so that "spec/paused" sets "/paused".
     * That is never what was meant, so we refuse it.
     */
    if (*path != '/')
        return cor_fail(err, COR_E_INVALID, "the path must start with '/'");

    cor_auto_buf key = {0};
    json_t *parent = parent_of(*document, path, &key, err);
    if (!parent)
        return false;
    if (cor_as_array(parent))
        return edit_list(parent, verb, cor_buf_str(&key), value, err);
    return edit_mapping(parent, verb, cor_buf_str(&key), value, err);
}

bool cor_json_patch_apply(json_t **document, const char *op, const char *path, const json_t *value,
                          struct cor_error *err)
{
    enum verb verb = ADD;
    while (verb < COR_COUNT(verbs) && !cor_str_equal(op, verbs[verb]))
        verb++;
    if (verb == COR_COUNT(verbs))
        return cor_fail(err, COR_E_INVALID, "the operation must be 'add', 'remove' or 'replace'");
    if (!path)
        return cor_fail(err, COR_E_INVALID, "cannot %s without a path", op);

    if (edit(document, verb, path, value ?: json_null(), err))
        return true;
    int len = quoted_len(path);
    return cor_wrap(err, "cannot %s '%.*s%s'", op, len, path, path[len] ? "..." : "");
}
