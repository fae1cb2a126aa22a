#include "meta/patterns.h"

#include "meta/values.h"

#include <assert.h>
#include <string.h>

enum {
    KEY_LIMIT = 64
};

struct walk {
    bool (*visit)(struct walk *walk, const json_t *value);
    const void *arg;
    const json_t *culprit; /* the value whose visit returned false */
    char *path;            /* to it; put together on the way back, since most walks find none */
};

static bool walk_on(struct walk *walk, const json_t *json, const char *pattern);

/* Puts a step in front of the path to the culprit, as a failed walk returns. Always false. */
static bool step_back(struct walk *walk, char *owned_step)
{
    cor_auto_free char *step = owned_step;
    cor_auto_free char *rest = walk->path;
    walk->path = cor_format("%s%s", step, rest ?: "");
    return false;
}

static bool walk_elements(struct walk *walk, const json_t *list, const char *rest)
{
    cor_each (element, list) {
        if (!walk_on(walk, element, rest))
            return step_back(walk, cor_format("[%zu]", cor_index_of(element)));
    }
    return true;
}

static bool walk_members(struct walk *walk, const json_t *mapping, const char *rest)
{
    cor_each_member (key, value, mapping) {
        if (!walk_on(walk, cor_get(value), rest))
            return step_back(walk, cor_format("[%s]", key));
    }
    return true;
}

static bool walk_member(struct walk *walk, const json_t *mapping, const char *pattern)
{
    char key[KEY_LIMIT];
    size_t key_len = strcspn(pattern, ".[");
    assert(key_len < sizeof key);
    *(char *)mempcpy(key, pattern, key_len) = '\0';
    return walk_on(walk, cor_get(mapping, key), pattern + key_len) ||
           step_back(walk, cor_format(".%s", key));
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

static bool edit_mapping(struct walk *walk, const json_t *value)
{
    const struct editor *editor = walk->arg;
    if (cor_as_object(value))
        editor->edit((json_t *)value, editor->arg);
    return true;
}

void pattern_edit(json_t *json, const char *pattern, void (*edit)(json_t *, const void *arg),
                  const void *arg)
{
    struct walk walk = {.visit = edit_mapping, .arg = &(struct editor){edit, arg}};
    walk_on(&walk, json, pattern);
}

static bool check_type(struct walk *walk, const json_t *value)
{
    const struct field_type *field = walk->arg;
    walk->culprit = value;
    return cor_type_of(value) == field->type;
}

bool pattern_check(const json_t *json, const char *path, const struct field_type *types,
                   struct cor_error *err)
{
    for (; types->pattern; types++) {
        struct walk walk = {.visit = check_type, .arg = types};
        if (walk_on(&walk, json, types->pattern))
            continue;
        cor_auto_free char *rest = walk.path ?: cor_str_copy("");
        return cor_fail(err, COR_E_INVALID, "'%s%s' must be %s, not %s", path,
                        rest + (!*path && *rest == '.'), cor_type_name(types->type),
                        cor_type_name(cor_type_of(walk.culprit)));
    }
    return true;
}

static void fill_in(json_t *mapping, const void *arg)
{
    const struct field_default *field = arg;
    if (meta_is_blank(mapping, field->key))
        cor_put(mapping, cor_str_new(field->text) ?: cor_int_new(field->number), field->key);
}

void pattern_default(json_t *json, const struct field_default *defaults)
{
    for (; defaults->pattern; defaults++)
        pattern_edit(json, defaults->pattern, fill_in, defaults);
}
