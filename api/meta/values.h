/* What <coracle/json.h> leaves to its users: empty strings, sets, and more on lists. */
#ifndef API_META_VALUES_H
#define API_META_VALUES_H

#include <coracle/json.h>
#include <coracle/object.h>

/*
 * Kubernetes' Go types cannot tell an empty string from an absent one. These give NULL for both,
 * so that `?:` can supply a default.
 */
const char *meta_nonempty(const char *text);
#define meta_get_nonempty(json, ...) meta_nonempty(cor_get_str(json, __VA_ARGS__))

/* All of a string, even if it holds a NUL. Anything else gives "". */
struct meta_text {
    const char *data;
    size_t len;
};

struct meta_text meta_text_of(const json_t *json);

/* Whether `byte` is one of those that follow the first byte of a UTF-8 character. */
static inline bool meta_continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0U) == 0x80;
}

/* The number of characters in a string, and cor_len() of anything else. */
size_t meta_size(const json_t *json);

/* Whether the member is absent or "". One of another type is neither. */
bool meta_is_blank(const json_t *mapping, const char *key);

/* As cor_put(), if `mapping` is a mapping that lacks `key`. It consumes `owned` either way. */
void meta_put_if_absent(json_t *mapping, json_t *owned, const char *key);

/* A set of strings is the keys of a mapping. This adds one, and is false if it was there. */
bool meta_add_key(json_t *set, const char *key);

/* Whether the string `text` is an element of `list`. */
bool meta_contains(const json_t *list, const char *text);

/* cor_list_add() for each of `items`. */
void meta_list_add_all(json_t *list, const json_t *items);

/* Another reference to `json`, for cor_put() to store in place of a copy. Nobody may edit it. */
json_t *meta_share(const json_t *json);

/* A mapping that shares the values of `mapping`. Its members may be replaced, but not edited. */
json_t *meta_shallow_copy_new(const json_t *mapping);

/* A list that shares the values of `mapping`, in the byte order of their keys. */
json_t *meta_sorted_values_new(const json_t *mapping);

/* Anyone can edit an annotation, so `text` that is NULL or no JSON mapping gives an empty one. */
json_t *meta_parse_mapping_new(const char *text);

/* Lists in the values of flags. */

/* The items between commas or spaces, as the keys of a mapping. `text` may be NULL. */
json_t *meta_items_new(const char *text);

/* Questions about an object of any kind, which may be NULL. */

/* An annotation as a path for cor_watch.fields or cor_index.field. */
#define ANNOTATION_FIELD(key) ("metadata.annotations[" key "]")

/* Whether both have that annotation with one value, or neither has it. */
bool meta_agree_on_annotation(const json_t *a, const json_t *b, const char *key);

/* Whether it has the condition `type`, with that `status`. */
bool meta_condition_is(const json_t *object, const char *type, const char *status);

#endif
