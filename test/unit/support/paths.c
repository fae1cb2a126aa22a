#include "support/paths.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Takes the first step off `*path`. */
static char *step_new(const char **path)
{
    bool is_bracketed = **path == '[';
    const char *start = *path + is_bracketed;
    size_t len = strcspn(start, is_bracketed ? "]" : ".[");
    *path = start + len + (start[len] == ']');
    *path += **path == '.';
    return cor_format("%.*s", (int)len, start);
}

/* The position that "3" or "key=text" names; the list's length if no element has that text. */
static size_t index_in(const json_t *list, const char *step)
{
    const char *equals = strchr(step, '=');
    if (!equals)
        return strtoul(step, NULL, 10);

    cor_auto_free char *key = cor_format("%.*s", (int)(equals - step), step);
    size_t index = 0;
    while (index < cor_len(list) && !cor_is(cor_at(list, index), equals + 1, key))
        index++;
    return index;
}

static const json_t *child_of(const json_t *json, const char *step)
{
    return cor_as_array(json) ? cor_at(json, index_in(json, step)) : cor_get(json, step);
}

const json_t *path_get(const json_t *json, const char *path)
{
    while (*path) {
        cor_auto_free char *step = step_new(&path);
        json = child_of(json, step);
    }
    return json;
}

static void set_element(json_t *list, size_t index, const json_t *value)
{
    assert(index <= cor_len(list));
    cor_remove_at(list, index);
    if (value)
        json_array_insert_new(list, index, cor_copy(value));
}

void path_set(json_t *json, const char *path, const json_t *value)
{
    cor_auto_free char *step = step_new(&path);
    if (*path) {
        json_t *child = (json_t *)child_of(json, step);
        assert(child || cor_as_object(json));
        path_set(child ?: cor_edit_object(json, step), path, value);
    } else if (cor_as_array(json)) {
        set_element(json, index_in(json, step), cor_get(value));
    } else {
        cor_set(json, cor_get(value), step);
    }
}

bool text_matches(const char *pattern, const char *text)
{
    if (*pattern == '*')
        return text_matches(pattern + 1, text) || (*text && text_matches(pattern, text + 1));
    return *pattern == *text && (!*text || text_matches(pattern + 1, text + 1));
}

bool value_matches(const json_t *pattern, const json_t *value)
{
    if (cor_type_of(pattern) != cor_type_of(value) || cor_len(pattern) != cor_len(value))
        return false;
    if (cor_as_str(pattern))
        return text_matches(cor_as_str(pattern), cor_as_str(value));
    cor_each (element, pattern) {
        if (!value_matches(element, cor_at(value, cor_index_of(element))))
            return false;
    }
    cor_each_member (key, member, pattern) {
        if (!value_matches(member, cor_get(value, key)))
            return false;
    }
    return cor_len(pattern) > 0 || cor_equal(pattern, value);
}
