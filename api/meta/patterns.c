#include "meta/patterns.h"

#include <string.h>

struct walk {
    struct cor_buf path; /* of the value in hand */
    bool (*visit)(const struct walk *walk, const json_t *value);
    const void *arg;
};

static bool walk_on(struct walk *walk, const json_t *json, const char *pattern);

static bool walk_elements(struct walk *walk, const json_t *list, const char *rest)
{
    size_t path_len = walk->path.len;
    cor_each (element, list) {
        cor_buf_printf(&walk->path, "[%zu]", cor_index_of(element));
        if (!walk_on(walk, element, rest))
            return false;
        cor_buf_truncate(&walk->path, path_len);
    }
    return true;
}

static bool walk_members(struct walk *walk, const json_t *mapping, const char *rest)
{
    size_t path_len = walk->path.len;
    cor_each_member (key, value, mapping) {
        cor_buf_printf(&walk->path, "[%s]", key);
        if (!walk_on(walk, cor_get(value), rest))
            return false;
        cor_buf_truncate(&walk->path, path_len);
    }
    return true;
}

static bool walk_member(struct walk *walk, const json_t *mapping, const char *pattern)
{
    size_t path_len = walk->path.len;
    size_t key_len = strcspn(pattern, ".[");
    cor_buf_separate(&walk->path, ".");
    cor_buf_add(&walk->path, pattern, key_len);

    const char *key = walk->path.data + walk->path.len - key_len;
    bool goes_on = walk_on(walk, cor_get(mapping, key), pattern + key_len);
    cor_buf_truncate(&walk->path, path_len);
    return goes_on;
}

/* Returns false as soon as a visit does. */
static bool walk_on(struct walk *walk, const json_t *json, const char *pattern)
{
    if (!json)
        return true;
    switch (*pattern) {
    case '\0':
        return walk->visit(walk, json);
    case '.':
        return walk_on(walk, json, pattern + 1);
    case '[':
        return walk_elements(walk, json, pattern + strlen("[]"));
    case '*':
        return walk_members(walk, json, pattern + 1);
    default:
        return walk_member(walk, json, pattern);
    }
}

struct editor {
    void (*edit)(json_t *mapping, const void *arg);
    const void *arg;
};

static bool edit_mapping(const struct walk *walk, const json_t *value)
{
    const struct editor *editor = walk->arg;
    if (cor_as_object(value))
        editor->edit((json_t *)value, editor->arg);
    return true;
}

void cor_pattern_edit(json_t *json, const char *pattern, void (*edit)(json_t *, const void *arg),
                      const void *arg)
{
    struct walk walk = {.visit = edit_mapping, .arg = &(struct editor){edit, arg}};
    walk_on(&walk, json, pattern);
    cor_buf_release(&walk.path);
}

struct checker {
    enum cor_type type;
    struct cor_error *err;
};

static bool check_type(const struct walk *walk, const json_t *value)
{
    const struct checker *checker = walk->arg;
    if (cor_type_of(value) == checker->type)
        return true;
    return cor_fail(checker->err, COR_E_INVALID, "'%s' must be %s, not %s",
                    cor_buf_str(&walk->path), cor_type_name(checker->type),
                    cor_type_name(cor_type_of(value)));
}

bool cor_pattern_check(const json_t *json, const char *path, const struct cor_field_type *types,
                       struct cor_error *err)
{
    struct checker checker = {.err = err};
    struct walk walk = {.visit = check_type, .arg = &checker};
    cor_buf_add_str(&walk.path, path);

    bool is_valid = true;
    for (; is_valid && types->pattern; types++) {
        checker.type = types->type;
        is_valid = walk_on(&walk, json, types->pattern);
    }
    cor_buf_release(&walk.path);
    return is_valid;
}

static void fill_in(json_t *mapping, const void *arg)
{
    const struct cor_field_default *field = arg;
    if (!cor_has(mapping, field->key) || cor_is(mapping, "", field->key))
        cor_put(mapping, cor_str_new(field->text) ?: cor_int_new(field->number), field->key);
}

void cor_pattern_default(json_t *json, const struct cor_field_default *defaults)
{
    for (; defaults->pattern; defaults++)
        cor_pattern_edit(json, defaults->pattern, fill_in, defaults);
}
