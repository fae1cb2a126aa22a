#include "object/diff.h"

#include <string.h>

struct walk {
    cor_diff_fn *visit;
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
    bool are_alike = !from || !to || cor_type_of(from) == cor_type_of(to);
    if (!are_alike || cor_len(from) + cor_len(to) == 0)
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
