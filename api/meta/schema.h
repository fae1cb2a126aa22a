/* The shape of a custom resource as a table, which defaults and checks as a CRD does. */
#ifndef API_META_SCHEMA_H
#define API_META_SCHEMA_H

#include <coracle/json.h>

/* A syntax of strings. `name` completes the sentence "it must be". */
struct syntax {
    bool (*accepts)(const char *text);
    const char *name;
};

struct schema {
    const char *name; /* of the field; NULL for an element, and at the end of a list of fields */
    enum cor_type type;
    bool is_required;
    bool may_be_int;      /* a string for which an integer that is not negative will do */
    bool is_open;         /* a mapping whose other members are not checked */
    const char *fallback; /* the default: the text of a string, the JSON of anything else */

    /* Bounds on an integer, or on the characters or elements of a value. A `max` of 0 is none. */
    int64_t min, max;

    /* Of a string. */
    const char *const *choices;
    const struct syntax *syntax;

    /* Of a mapping. It may have other members only if it is open or has `each`. */
    const struct schema *fields;

    /* Of a list's elements, or a mapping's other members. */
    const struct schema *each;

    /* Of a list: the fields that together tell its elements apart. */
    const char *const *keys;

    /* What the above cannot say. It sees only values that fit; `path` is that of `value`. */
    bool (*rule)(const json_t *value, const char *path, struct cor_error *err);
};

#define SCHEMA(...) (&(const struct schema){.type = __VA_ARGS__})

/* Drops null members and fills in defaults, as the API server does. `json` need not fit. */
void schema_default(const struct schema *schema, json_t *json);

/* Fails with COR_E_INVALID, giving the path, at the first part of defaulted `json` that misfits. */
bool schema_check(const struct schema *schema, const json_t *json, struct cor_error *err);

#endif
