/* A shortcut from JSON text to jansson's values: its own parser takes a byte at a time. */
#ifndef COR_JSON_PARSER_H
#define COR_JSON_PARSER_H

#include <coracle/json.h>

enum {
    COR_REPEATS = 16
};

/*
 * The parts of the object that was parsed last, such as its labels and its containers. Siblings
 * repeat most of them, and then share one value. Zeroed, it knows none.
 */
struct cor_repeats {
    struct cor_repeat {
        struct cor_buf text;
        json_t *value;
    } parts[COR_REPEATS];
};

void cor_repeats_release(struct cor_repeats *repeats);

/*
 * What cor_json_parse() makes of `text`, or NULL if that is invalid or nests deeply. It does not
 * say why: jansson remains the judge of all that is not plain.
 *
 * With `repeats`, which may be NULL, only the value and its direct members may be edited.
 */
json_t *cor_json_parse_quickly(const char *text, size_t len, struct cor_repeats *repeats);

#endif
