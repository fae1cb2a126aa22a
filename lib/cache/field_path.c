#include "cache/field_path.h"

#include <coracle/memory.h>

#include <assert.h>
#include <string.h>

bool cor_field_is_path(const char *path)
{
    do {
        bool is_bracketed = *path == '[';
        size_t len = strcspn(path + is_bracketed, is_bracketed ? "]" : ".[");
        if (len == 0 || (is_bracketed && path[1 + len] != ']'))
            return false;
        path += len + 2 * (size_t)is_bracketed;
        path += *path == '.';
    } while (*path);
    return true;
}

struct cor_span cor_field_take_key(const char **path)
{
    bool is_bracketed = **path == '[';
    struct cor_span key = {.data = *path + is_bracketed};
    key.len = strcspn(key.data, is_bracketed ? "]" : ".[");
    assert(key.len > 0 && (!is_bracketed || key.data[key.len] == ']'));

    *path = key.data + key.len + is_bracketed;
    *path += **path == '.';
    return key;
}

/* A search for the values at a path. */
struct search {
    void (*visit)(void *arg, struct cor_span value);
    void *arg;
};

static void search_value(const struct search *search, const char *path, struct cor_span value);

static void search_element(const struct search *search, const char *path, struct cor_span value)
{
    if (!*path) {
        search->visit(search->arg, value);
    } else if (cor_span_is_object(value)) {
        struct cor_span key = cor_field_take_key(&path);
        bool is_any = *key.data == '*';
        for (struct cor_walk member = cor_walk_of(value); cor_walk_next(&member);) {
            bool is_named =
                member.key.len == key.len + 2 && !memcmp(member.key.data + 1, key.data, key.len);
            if (is_named || is_any)
                search_value(search, path, member.value);
            if (is_named)
                break;
        }
    }
}

static void search_value(const struct search *search, const char *path, struct cor_span value)
{
    if (!cor_span_is_array(value)) {
        search_element(search, path, value);
        return;
    }
    for (struct cor_walk item = cor_walk_of(value); cor_walk_next(&item);)
        search_element(search, path, item.value);
}

struct text_visitor {
    void (*visit)(void *arg, const char *text);
    void *arg;
};

static void visit_text(void *arg, struct cor_span value)
{
    const struct text_visitor *visitor = arg;
    cor_auto_free char *text = cor_span_str_new(value);
    if (text)
        visitor->visit(visitor->arg, text);
}

void cor_field_visit(const char *path, struct cor_span value,
                     void (*visit)(void *arg, const char *text), void *arg)
{
    search_value(&(struct search){visit_text, &(struct text_visitor){visit, arg}}, path, value);
}

static void note_presence(void *arg, struct cor_span value)
{
    bool *is_present = arg;
    *is_present |= value.data && *value.data != 'n'; /* no value but null starts with "n" */
}

bool cor_has_any_field(const char *const *paths, struct cor_span value)
{
    bool is_present = false;
    for (; *paths && !is_present; paths++)
        search_value(&(struct search){note_presence, &is_present}, *paths, value);
    return is_present;
}

/* NULL if the term is only a path. A key in brackets may hold an equals sign. */
static const char *equals_sign_of(const char *term)
{
    return strchr(strrchr(term, ']') ?: term, '=');
}

char *cor_field_term_path_new(const char *term)
{
    const char *sign = equals_sign_of(term);
    return sign ? cor_format("%.*s", (int)(sign - term), term) : cor_str_copy(term);
}

struct text_search {
    const char *text;
    bool is_found;
};

static void note_text(void *arg, struct cor_span value)
{
    struct text_search *search = arg;
    search->is_found |= cor_span_is(value, search->text);
}

static bool meets_term(const char *term, struct cor_span value)
{
    const char *sign = equals_sign_of(term);
    if (!sign)
        return cor_has_any_field(COR_STRINGS(term), value);

    cor_auto_free char *path = cor_field_term_path_new(term);
    struct text_search search = {.text = sign + 1};
    search_value(&(struct search){note_text, &search}, path, value);
    return search.is_found;
}

bool cor_meets_any_term(const char *const *terms, struct cor_span value)
{
    for (; *terms; terms++) {
        if (meets_term(*terms, value))
            return true;
    }
    return false;
}
