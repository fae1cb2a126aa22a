/*
 * The OpenAPI schema of a CRD as constant tables, and what the API server does with it. The server
 * prunes an object, then fills in its defaults, and then checks it.
 */
#ifndef API_META_SCHEMA_H
#define API_META_SCHEMA_H

#include "meta/fault.h"
#include "meta/regex.h"

#define SCHEMA_TYPE(type) (1U << (type))

enum schema_format {
    FORMAT_DATE_TIME = 1 << 0,
    FORMAT_IPV4 = 1 << 1,
    FORMAT_IPV6 = 1 << 2,
};

struct schema_bounds {
    int64_t min;
    int64_t max;
};

struct schema_pattern {
    const struct regex *regex;
    const char *description; /* completes "it must": "be a lower-case DNS name" */
};

struct schema_field {
    const char *name; /* NULL after the last */
    const struct schema *schema;
};

/* One of x-kubernetes-validations. */
struct schema_rule {
    const struct cel *expression; /* NULL after the last */
    const char *message;
    const char *const *field_path; /* from the rule's own value to the one to blame; or NULL */
    bool is_transition;            /* it reads oldSelf, and so applies only to an update */
};

/* A member that is 0 or NULL demands nothing. */
struct schema {
    uint8_t types;   /* see SCHEMA_TYPE() */
    uint8_t formats; /* a string must have one of them */
    bool is_open;    /* a mapping may have any other members, and a list any elements */
    bool is_set;     /* a list has no element twice */

    const char *fallback; /* the default, as JSON */

    const struct schema_bounds *range;  /* of an integer */
    const struct schema_bounds *length; /* in characters, elements or members */

    const char *const *choices;
    const struct schema_pattern *pattern;

    const struct schema_field *fields;
    const char *const *required;

    const struct schema *each; /* of a list's elements, or of a mapping's members */
    const char *const *keys;   /* the fields that together tell a list's elements apart */

    const struct schema_rule *rules;
};

/* The schema of a mapping's member, or NULL. `schema` may be NULL. */
const struct schema *schema_member(const struct schema *schema, const char *name);

/* The element of `list` with the same keys as `element`. NULL if there is none, or no keys. */
const json_t *schema_counterpart(const struct schema *schema, const json_t *list,
                                 const json_t *element);

/* In the following, `json` may have any type and need not be valid. `path` is that of `json`. */

/*
 * Drops each unknown field, and reports it. `stored` is what the server holds in place of `json`,
 * or NULL. A field that it has counts as known: the server's CRD must be wider than ours.
 */
void schema_prune(const struct schema *schema, json_t *json, const json_t *stored,
                  const struct field_path *path, const struct fault_handler *handler);

/* Drops null members and fills in defaults. */
void schema_default(const struct schema *schema, json_t *json);

/*
 * Reports all that is wrong with `json`, but for unknown fields. For an update, `old` is the value
 * before it: the transition rules then apply, and what has not changed is not checked again. Both
 * have their defaults.
 */
void schema_check(const struct schema *schema, const json_t *json, const json_t *old,
                  const struct field_path *path, const struct fault_handler *handler);

#endif
