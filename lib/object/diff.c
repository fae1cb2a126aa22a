#include "object/diff.h"

#include <string.h>

enum {
    MAX_NAMED_FIELDS = 3
};

struct walk {
    cor_diff_fn *visit;
    cor_diff_test_fn *is_undone;
    void *arg;
    struct cor_buf path;
};

static void compare(struct walk *walk, const json_t *from, const json_t *to);

static void add_key(struct cor_buf *path, const char *key)
{
    if (strchr(key, '.')) {
        cor_buf_printf(path, "[%s]", key);
    } else {
        cor_buf_separate(path, ".");
        cor_buf_add_str(path, key);
    }
}

static bool is_innermost(const json_t *from, const json_t *to)
{
    bool are_alike = !from || !to || cor_type_of(from) == cor_type_of(to);
    return !are_alike || cor_len(from) + cor_len(to) == 0;
}

/* Visiting. */

static void compare_member(struct walk *walk, const char *key, const json_t *from, const json_t *to)
{
    size_t len = walk->path.len;
    add_key(&walk->path, key);
    compare(walk, from, to);
    cor_buf_truncate(&walk->path, len);
}

static void compare_members(struct walk *walk, const json_t *from, const json_t *to)
{
    cor_each_member (key, value, to) {
        if (cor_has(value))
            compare_member(walk, key, cor_get(from, key), value);
    }
    cor_each_member (key, value, from) {
        if (!cor_has(to, key))
            compare_member(walk, key, cor_get(value), NULL);
    }
}

static void compare_elements(struct walk *walk, const json_t *from, const json_t *to)
{
    size_t len = walk->path.len;
    for (size_t i = 0; i < cor_len(from) || i < cor_len(to); i++) {
        cor_buf_printf(&walk->path, "[%zu]", i);
        compare(walk, cor_get(cor_at(from, i)), cor_get(cor_at(to, i)));
        cor_buf_truncate(&walk->path, len);
    }
}

static void compare(struct walk *walk, const json_t *from, const json_t *to)
{
    if (cor_equal(from, to))
        return;
    if (is_innermost(from, to))
        walk->visit(walk->arg, cor_buf_str(&walk->path), from, to);
    else if (cor_as_object(from ?: to))
        compare_members(walk, from, to);
    else
        compare_elements(walk, from, to);
}

void cor_diff_visit(const json_t *from, const json_t *to, cor_diff_fn *visit, void *arg)
{
    struct walk walk = {.visit = visit, .arg = arg};
    compare(&walk, from, to);
    cor_buf_release(&walk.path);
}

/* Naming. */

struct names {
    const char *prefix;
    struct cor_buf text;
    size_t count;
};

static void add_name(void *arg, const char *path, const json_t *from, const json_t *to)
{
    struct names *names = arg;
    (void)from;
    (void)to;
    if (++names->count > MAX_NAMED_FIELDS)
        return;
    cor_buf_separate(&names->text, ", ");
    cor_buf_printf(&names->text, "%s%s", names->prefix, path);
}

char *cor_diff_names_new(const json_t *from, const json_t *to, const char *prefix)
{
    struct names names = {.prefix = prefix};
    cor_diff_visit(from, to, add_name, &names);
    if (names.count > MAX_NAMED_FIELDS)
        cor_buf_printf(&names.text, " and %zu more fields", names.count - MAX_NAMED_FIELDS);
    return cor_buf_take(&names.text);
}

/* Undoing. */

static json_t *undone_new(struct walk *walk, const json_t *from, const json_t *to);

static json_t *undone_members_new(struct walk *walk, const json_t *from, const json_t *to)
{
    json_t *undone = cor_object_new();
    json_auto_t *keys = cor_copy(to) ?: cor_object_new();
    cor_set_all(keys, from);
    size_t len = walk->path.len;
    cor_each_member (key, unused, keys) {
        add_key(&walk->path, key);
        cor_put(undone, undone_new(walk, cor_get(from, key), cor_get(to, key)), key);
        cor_buf_truncate(&walk->path, len);
    }
    return undone;
}

static json_t *undone_elements_new(struct walk *walk, const json_t *from, const json_t *to)
{
    json_t *undone = cor_array_new();
    size_t len = walk->path.len;
    for (size_t i = 0; i < cor_len(from) || i < cor_len(to); i++) {
        cor_buf_printf(&walk->path, "[%zu]", i);
        cor_push(undone, undone_new(walk, cor_get(cor_at(from, i)), cor_get(cor_at(to, i))));
        cor_buf_truncate(&walk->path, len);
    }
    return undone;
}

static json_t *undone_new(struct walk *walk, const json_t *from, const json_t *to)
{
    if (cor_equal(from, to))
        return cor_copy(to);
    if (is_innermost(from, to))
        return cor_copy(walk->is_undone(walk->arg, cor_buf_str(&walk->path), from, to) ? from : to);

    json_auto_t *undone = cor_as_object(from ?: to) ? undone_members_new(walk, from, to)
                                                    : undone_elements_new(walk, from, to);
    return cor_len(undone) > 0 || (from && to) ? cor_take(&undone) : NULL;
}

json_t *cor_diff_undone_new(const json_t *from, const json_t *to, cor_diff_test_fn *is_undone,
                            void *arg)
{
    struct walk walk = {.is_undone = is_undone, .arg = arg};
    json_t *undone = undone_new(&walk, from, to);
    cor_buf_release(&walk.path);
    return undone;
}
