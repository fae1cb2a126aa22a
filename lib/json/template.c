/* Gives a template's placeholders the values of a call's variables. */
#include "json/template.h"

#include "json/yaml.h"

#include <coracle/template.h>

#include <ctype.h>
#include <string.h>

enum {
    MAX_VARIABLES = 16 /* the macros take no more */
};

struct variable {
    const char *name;
    json_t *value; /* NULL to leave out */
    bool is_used;
};

struct variables {
    struct cor_placeholders placeholders; /* first, so that the reader's pointer leads here */
    struct variable all[MAX_VARIABLES];
    size_t len;
};

static void variables_release(struct variables *variables)
{
    json_decref(variables->placeholders.left_out);
    for (size_t i = 0; i < variables->len; i++)
        json_decref(variables->all[i].value);
}

static struct variable *find(struct variables *variables, const char *name)
{
    for (size_t i = 0; i < variables->len; i++) {
        if (strcmp(variables->all[i].name, name) == 0)
            return &variables->all[i];
    }
    return NULL;
}

static bool is_identifier(const char *text)
{
    const char *end = text;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end > text && !*end && !isdigit((unsigned char)*text);
}

/* "name" for `name`, `key.name` or `pool->name`; NULL for any other expression. */
static const char *name_of(const char *spelling)
{
    const char *name = spelling;
    for (const char *c = spelling; *c; c++) {
        if (*c == '.' || (*c == '>' && c > spelling && c[-1] == '-'))
            name = c + 1;
    }
    name += *name == ' '; /* where the call's line was broken */
    return is_identifier(name) ? name : NULL;
}

static bool set_unsigned(json_t **value, unsigned long long number)
{
    *value = number <= INT64_MAX ? cor_int_new((int64_t)number) : NULL;
    return *value != NULL;
}

/* Reads the letter of COR_ARG_() and the value after it. False if no object can hold that. */
static bool read_value(va_list *arguments, json_t **value)
{
    /* NOLINTBEGIN(bugprone-branch-clone): the branches differ in the type that they read. */
    switch (va_arg(*arguments, int)) {
    case 's':
        *value = cor_str_new(va_arg(*arguments, const char *));
        return true;
    case 'j':
        *value = json_incref(va_arg(*arguments, json_t *));
        return true;
    case 'b':
        *value = cor_bool_new(va_arg(*arguments, int));
        return true;
    case 'i':
        *value = cor_int_new(va_arg(*arguments, int));
        return true;
    case 'l':
        *value = cor_int_new(va_arg(*arguments, long));
        return true;
    case 'q':
        *value = cor_int_new(va_arg(*arguments, long long));
        return true;
    case 'I':
        return set_unsigned(value, va_arg(*arguments, unsigned));
    case 'L':
        return set_unsigned(value, va_arg(*arguments, unsigned long));
    case 'Q':
        return set_unsigned(value, va_arg(*arguments, unsigned long long));
    case 'd':
        *value = json_real(va_arg(*arguments, double)); /* NULL unless it is finite */
        return *value != NULL;
    default:
        return false;
    }
    /* NOLINTEND(bugprone-branch-clone) */
}

static bool read_variables(struct variables *variables, va_list *arguments, struct cor_error *err)
{
    const char *spelling;
    while (variables->len < MAX_VARIABLES && (spelling = va_arg(*arguments, const char *))) {
        struct variable variable = {.name = name_of(spelling)};
        if (!variable.name)
            return cor_fail(err, COR_E_INVALID,
                            "argument %zu after the template has no name: put it in a variable",
                            variables->len + 1);
        if (find(variables, variable.name))
            return cor_fail(err, COR_E_INVALID, "two variables are named '%s'", variable.name);
        if (!read_value(arguments, &variable.value))
            return cor_fail(err, COR_E_INVALID,
                            "'%s' is not finite, or is too large for a signed 64-bit integer",
                            variable.name);
        variables->all[variables->len++] = variable;
    }
    return true;
}

static bool check_placeholder(const char *text, const struct variable *variable, bool is_key,
                              struct cor_error *err)
{
    if (*text != '$' || !is_identifier(text + 1))
        return cor_fail(err, COR_E_INVALID,
                        "a placeholder must be a whole value, such as '$name': make a longer "
                        "string with cor_format(), or quote text that has a '$'");
    if (!variable)
        return cor_fail(err, COR_E_INVALID, "no variable is given for '%s'", text);
    if (is_key && variable->value && !json_is_string(variable->value))
        return cor_fail(err, COR_E_INVALID, "'%s' is a key, so it must be a string, not %s", text,
                        cor_type_name(cor_type_of(variable->value)));
    return true;
}

static json_t *value_new(struct cor_placeholders *placeholders, const char *text, bool is_key,
                         struct cor_error *err)
{
    struct variable *variable = find((struct variables *)placeholders, text + 1);
    if (!check_placeholder(text, variable, is_key, err))
        return NULL;
    variable->is_used = true;
    return variable->value ? cor_copy(variable->value) : json_incref(placeholders->left_out);
}

static bool check_result(const struct variables *variables, const json_t *documents,
                         struct cor_error *err)
{
    if (cor_len(documents) > 1)
        return cor_fail(err, COR_E_INVALID, "the template has more than one document");
    if (cor_len(documents) == 0 || cor_at(documents, 0) == variables->placeholders.left_out)
        return cor_fail(err, COR_E_INVALID, "the template gives no value");
    for (size_t i = 0; i < variables->len; i++) {
        if (!variables->all[i].is_used)
            return cor_fail(err, COR_E_INVALID, "the template has no unquoted '$%s'",
                            variables->all[i].name);
    }
    return true;
}

json_t *cor_template_fill_new(const char *text, va_list arguments, struct cor_error *err)
{
    __attribute__((cleanup(variables_release))) struct variables variables = {
        .placeholders = {value_new, .left_out = cor_str_new("")},
    };
    va_list rest;
    va_copy(rest, arguments);
    bool ok = read_variables(&variables, &rest, err);
    va_end(rest);
    if (!ok)
        return NULL;

    json_auto_t *documents = cor_filled_documents_new(text ?: "", strlen(text ?: ""), "template",
                                                      &variables.placeholders, err);
    if (!documents || !check_result(&variables, documents, err))
        return NULL;
    return json_incref(json_array_get(documents, 0));
}

/* The message may be stored in a cluster, so the folder of whoever built the program stays out. */
bool cor_template_wrap(struct cor_error *err, const char *file, int line)
{
    const char *slash = strrchr(file, '/');
    return cor_wrap(err, "%s:%d", slash ? slash + 1 : file, line);
}

json_t *cor_template_new_at(struct cor_error *err, const char *file, int line, const char *text,
                            ...)
{
    struct cor_error unwanted;
    err = err ?: &unwanted;

    va_list arguments;
    va_start(arguments, text);
    json_t *value = cor_template_fill_new(text, arguments, err);
    va_end(arguments);
    if (!value)
        cor_template_wrap(err, file, line);
    return value;
}
