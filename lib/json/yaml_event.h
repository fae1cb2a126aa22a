/* What the readers of libyaml's events share. */
#ifndef COR_JSON_YAML_EVENT_H
#define COR_JSON_YAML_EVENT_H

#include "json/place.h"

#include <coracle/memory.h>

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

/* Borrows `text`. The caller ends with yaml_parser_delete(). */
static inline void cor_yaml_parser_init(yaml_parser_t *parser, const char *text, size_t len)
{
    if (!yaml_parser_initialize(parser))
        abort(); /* out of memory */
    yaml_parser_set_input_string(parser, (const unsigned char *)text, len);
}

static inline struct cor_place cor_place_of(yaml_mark_t mark)
{
    return (struct cor_place){mark.line + 1, mark.column + 1};
}

/* The anchor of the scalar, mapping or list that starts with `event`, or NULL. */
static inline const char *cor_yaml_anchor_name(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return (const char *)event->data.scalar.anchor;
    if (event->type == YAML_MAPPING_START_EVENT)
        return (const char *)event->data.mapping_start.anchor;
    return (const char *)event->data.sequence_start.anchor;
}

static inline bool cor_yaml_is_merge_key(const yaml_event_t *event)
{
    return event->type == YAML_SCALAR_EVENT &&
           strcmp((const char *)event->data.scalar.value, "<<") == 0 &&
           (event->data.scalar.plain_implicit ||
            cor_str_equal((const char *)event->data.scalar.tag, "tag:yaml.org,2002:merge"));
}

#endif
