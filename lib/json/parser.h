/* A shortcut from JSON text to jansson's values: its own parser takes a byte at a time. */
#ifndef COR_JSON_PARSER_H
#define COR_JSON_PARSER_H

#include <coracle/json.h>

/*
 * What cor_json_parse() makes of `text`, or NULL if that is invalid or nests deeply. It does not
 * say why: jansson remains the judge of all that is not plain.
 */
json_t *cor_json_parse_quickly(const char *text, size_t len);

#endif
