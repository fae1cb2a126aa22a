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

/*
 * What cor_json_parse() makes of `text`, or NULL if that is invalid or nests deeply. It gives no
 * reason: cor_json_parse() then has jansson read the text again.
 */
json_t *cor_json_parse_quickly(const char *text, size_t len);

/*
 * The same, but faster for a list of similar objects. Each object and its direct members may be
 * edited, and all that lies deeper is read-only.
 */
json_t *cor_json_parse_read_only_list(const char *text, size_t len);

#endif
