/*
 * Fields by pattern, so that validation and defaults can be tables.
 *
 *     "spec.template"              one member
 *     "containers[].ports[]"       every element of a list
 *     "metadata.labels.*"          every member of a mapping
 *     ""                           the value itself
 *
 * A pattern does not reach what is absent, or what lies below a value of another type.
 */
#ifndef API_META_PATTERNS_H
#define API_META_PATTERNS_H

#include <coracle/json.h>

/* Calls `edit` on each mapping that `pattern` reaches in `json`, which may be NULL. */
void pattern_edit(json_t *json, const char *pattern, void (*edit)(json_t *, const void *arg),
                  const void *arg);

/* In each mapping at `pattern`, an absent or "" `key` becomes `text` or, without one, `number`. */
struct field_default {
    const char *pattern;
    const char *key;
    const char *text;
    int64_t number;
};

/* `defaults` ends in a NULL pattern. */
void pattern_default(json_t *json, const struct field_default *defaults);

struct field_type {
    const char *pattern;
    enum cor_type type;
};

/*
 * Fails with COR_E_INVALID at the first field that is there with another type. `types` ends in a
 * NULL pattern. The message gives the field's path, starting from `path`, which is that of `json`.
 */
bool pattern_check(const json_t *json, const char *path, const struct field_type *types,
                   struct cor_error *err);

#endif
