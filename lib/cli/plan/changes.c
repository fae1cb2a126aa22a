/* The differences between two forms of an object, field by field. */
#include "cli/plan/output.h"

#include "base/text.h"
#include "object/converge.h"
#include "object/merge_keys.h"

#include <string.h>

struct walk {
    struct cor_buf path;
    json_t *changes;
};

static void compare(struct walk *walk, const char *key, const json_t *before, const json_t *after);

static bool is_plain(const char *word)
{
    return *word &&
           !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")];
}

static void add_word(struct cor_buf *path, const char *word)
{
    if (is_plain(word))
        cor_buf_add_str(path, word);
    else
        cor_buf_add_json_string(path, word, strlen(word));
}

static void add_key(struct cor_buf *path, const char *key)
{
    if (is_plain(key)) {
        cor_buf_separate(path, ".");
        cor_buf_add_str(path, key);
    } else {
        cor_buf_add_char(path, '[');
        add_word(path, key);
        cor_buf_add_char(path, ']');
    }
}

static void compare_mappings(struct walk *walk, const char *parent, const json_t *before,
                             const json_t *after)
{
    json_auto_t *both = cor_object_new();
    cor_each_member (key, value, before)
        cor_set_bool(both, true, key);
    cor_each_member (key, value, after)
        cor_set_bool(both, true, key);

    size_t len = walk->path.len;
    json_auto_t *keys = cor_sorted_keys_new(both);
    cor_each (each, keys) {
        const char *key = cor_as_str(each);
        if (cor_are_one_quantity(parent, key, cor_get(before, key), cor_get(after, key)))
            continue;
        add_key(&walk->path, key);
        compare(walk, key, cor_get(before, key), cor_get(after, key));
        cor_buf_truncate(&walk->path, len);
    }
}

/*
 * Whether the elements of `list` can be matched with those of `other` by their member `key`. Each
 * needs a value of its own, and the two lists must have their common elements in the same order.
 * Otherwise a change of order would not show.
 */
static bool can_match_by(const json_t *list, const json_t *other, const char *key)
{
    cor_auto_keyed_index own = cor_keyed_index_of(list, key);
    cor_auto_keyed_index others = cor_keyed_index_of(other, key);
    int64_t last = -1;
    cor_each (item, list) {
        int64_t position = cor_keyed_index_find(&others, item);
        if (!cor_get_str(item, key) ||
            cor_keyed_index_find(&own, item) != (int64_t)cor_index_of(item) ||
            (position >= 0 && position < last))
            return false;
        last = position >= 0 ? position : last;
    }
    return true;
}

static const char *merge_key_of(const json_t *before, const json_t *after)
{
    for (const char *const *key = COR_STRINGS("name", "type"); *key; key++) {
        if (can_match_by(before, after, *key) && can_match_by(after, before, *key))
            return *key;
    }
    return NULL;
}

static void compare_named(struct walk *walk, const char *key, const json_t *before,
                          const json_t *after)
{
    size_t len = walk->path.len;
    cor_buf_printf(&walk->path, "[%s=", key);
    add_word(&walk->path, cor_get_str(before ?: after, key));
    cor_buf_add_char(&walk->path, ']');
    compare(walk, "", before, after);
    cor_buf_truncate(&walk->path, len);
}

static void compare_by_name(struct walk *walk, const char *key, const json_t *before,
                            const json_t *after)
{
    cor_auto_keyed_index old = cor_keyed_index_of(before, key);
    cor_auto_keyed_index new = cor_keyed_index_of(after, key);
    cor_each (item, before) {
        if (cor_keyed_index_find(&new, item) < 0)
            compare_named(walk, key, item, NULL);
    }
    cor_each (item, after) {
        int64_t position = cor_keyed_index_find(&old, item);
        compare_named(walk, key, position < 0 ? NULL : cor_at(before, (size_t)position), item);
    }
}

/* Whether both lists start with the same Kubernetes object, as the manifests of a work do. */
static bool start_with_same_object(const json_t *before, const json_t *after)
{
    const json_t *old = cor_at(before, 0);
    const json_t *new = cor_at(after, 0);
    return *cor_name(old) && cor_str_equal(cor_name(old), cor_name(new)) &&
           cor_is(new, cor_kind_name(old), "kind");
}

static void compare_by_position(struct walk *walk, const json_t *before, const json_t *after)
{
    size_t len = walk->path.len;
    for (size_t i = 0; i < cor_len(before) || i < cor_len(after); i++) {
        cor_buf_printf(&walk->path, "[%zu]", i);
        compare(walk, "", cor_at(before, i), cor_at(after, i));
        cor_buf_truncate(&walk->path, len);
    }
}

static void add_change(struct walk *walk, const json_t *before, const json_t *after)
{
    json_t *change = cor_object_new();
    cor_set_str(change, cor_buf_str(&walk->path), "path");
    cor_set(change, before, "before");
    cor_set(change, after, "after");
    cor_push(walk->changes, change);
}

/* `key` is the key under which both values stand, or "". It tells which strings are quantities. */
static void compare(struct walk *walk, const char *key, const json_t *before, const json_t *after)
{
    if (cor_equal(before, after))
        return;
    bool are_lists = cor_as_array(before) && cor_as_array(after);
    const char *merge_key = are_lists ? merge_key_of(before, after) : NULL;
    if (cor_as_object(before) && cor_as_object(after))
        compare_mappings(walk, key, before, after);
    else if (merge_key)
        compare_by_name(walk, merge_key, before, after);
    else if (are_lists &&
             (cor_len(before) == cor_len(after) || start_with_same_object(before, after)))
        compare_by_position(walk, before, after);
    else
        add_change(walk, before, after);
}

json_t *cor_changes_new(const json_t *before, const json_t *after)
{
    struct walk walk = {.changes = cor_array_new()};
    compare(&walk, "", before, after);
    cor_buf_release(&walk.path);
    return walk.changes;
}
