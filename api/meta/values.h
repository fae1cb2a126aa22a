/* What <coracle/json.h> leaves to its users: empty strings, sets, and more on lists. */
#ifndef COR_API_META_VALUES_H
#define COR_API_META_VALUES_H

#include <coracle/json.h>

/*
 * Kubernetes' Go types cannot tell an empty string from an absent one. These give NULL for both,
 * so that `?:` can supply a default.
 */
const char *cor_nonempty(const char *text);
#define cor_get_nonempty(json, ...) cor_nonempty(cor_get_str(json, __VA_ARGS__))

/* Whether the member is absent or "". One of another type is neither. */
bool cor_is_blank(const json_t *mapping, const char *key);

/* As cor_put(), if `mapping` is a mapping that lacks `key`. It consumes `owned` either way. */
void cor_put_if_absent(json_t *mapping, json_t *owned, const char *key);

/* A set of strings is the keys of a mapping. This adds one, and is false if it was there. */
bool cor_add_key(json_t *set, const char *key);

/* Whether the string `text` is an element of `list`. */
bool cor_contains(const json_t *list, const char *text);

/* cor_list_add() for each of `items`. */
void cor_list_add_all(json_t *list, const json_t *items);

/* A list that shares the values of `mapping`, in the byte order of their keys. */
json_t *cor_sorted_values_new(const json_t *mapping);

#endif
