/* libyaml's errors, reworded so that they name the usual cause and its cure. */
#ifndef COR_JSON_YAML_ERROR_H
#define COR_JSON_YAML_ERROR_H

#include "json/place.h"
#include "json/span.h"

#include <coracle/error.h>

#include <yaml.h>

/*
 * Fills `err` for a `parser` that has failed on `text`, and returns the place to mend. The lines
 * before `last_line` are known to be good.
 */
struct cor_place cor_yaml_explain(const yaml_parser_t *parser, struct cor_span text,
                                  size_t last_line, struct cor_error *err);

#endif
