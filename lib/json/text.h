/* JSON to and from text, beyond what coracle/json.h offers. */
#ifndef COR_JSON_TEXT_H
#define COR_JSON_TEXT_H

#include <coracle/json.h>

/* Consumes `json` and returns it, or its replacement, with whole reals turned into integers. */
json_t *cor_with_whole_numbers(json_t *json);

/*
 * Parses the object that `text` starts with. `*used` is where it ends, or where the error is: the
 * message names no place.
 */
json_t *cor_json_parse_first(const char *text, size_t len, size_t *used, struct cor_error *err);

struct cor_member {
    const char *key;
    const json_t *value;
};

/* The cor_len() members of `object`, sorted by key. Released with free(). */
struct cor_member *cor_sorted_members_new(const json_t *object);

/* What cor_json_parse() makes of `text`, or NULL without a reason. */
json_t *cor_json_parse_quickly(const char *text, size_t len);

/*
 * The same, but faster for a list of similar objects. Each object and its direct members may be
 * edited, and all that lies deeper is read-only.
 */
json_t *cor_json_parse_read_only_list(const char *text, size_t len);

/*
 * Says why `text`, which is not empty, does not parse. It names the field, for text whose lines and
 * columns the user never sees.
 */
void cor_json_explain(const char *text, size_t len, struct cor_error *err);

#endif
