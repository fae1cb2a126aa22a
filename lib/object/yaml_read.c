/*
 * Built on libyaml's events. Its loader cannot tell 1 from '1', accepts an alias inside its own
 * anchor, and sets no limit on nesting or on what aliases stand for.
 */
#include "object/yaml_read.h"

#include "base/map.h"
#include "object/json_text.h"
#include "object/yaml_scalar.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum {
    MAX_DEPTH = 200,
    MAX_ALIASED_NODES = 1000000,
    MAX_ALIASED_MIB = 64,
};

struct anchor {
    char *name;
    json_t *value; /* NULL until its node ends */
};

struct reader {
    const char *text;
    yaml_parser_t parser;
    yaml_event_t event;
    struct cor_place place; /* of the event, or of an error */
    struct cor_error *err;

    struct cor_vec anchors; /* all of this document's, also those redefined since */
    struct cor_map anchors_by_name;
    size_t aliased_nodes;
    size_t aliased_bytes;
};

void cor_place_advance(struct cor_place *place, const char *text, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        if (text[i] == '\n')
            *place = (struct cor_place){place->line + 1, 1};
        else if ((text[i] & 0xc0) != 0x80)
            place->column++;
    }
}

void cor_stream_release(struct cor_stream *stream)
{
    cor_vec_each (struct cor_document, document, &stream->documents) {
        json_decref(document->value);
        free(document);
    }
    cor_vec_release(&stream->documents);
}

void cor_stream_add(struct cor_stream *stream, json_t *value, struct cor_place place)
{
    struct cor_document *document = cor_alloc(sizeof *document);
    *document = (struct cor_document){value, place};
    cor_vec_push(&stream->documents, document);
}

static struct cor_place place_of(yaml_mark_t mark)
{
    return (struct cor_place){mark.line + 1, mark.column + 1};
}

static bool fail_as_parser_did(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    const char *problem = parser->problem ?: "out of memory";

    /* For bytes that are not text, libyaml gives only an offset. */
    reader->place = place_of(parser->problem_mark);
    if (parser->error == YAML_READER_ERROR)
        cor_place_advance(&reader->place, reader->text, parser->problem_offset);

    if (strstr(problem, "cannot start any token"))
        return cor_fail(reader->err, COR_E_INVALID,
                        "found a tab or a reserved character; indent with spaces, and quote text "
                        "that starts with '@', '`' or '%%'");

    size_t context_line = place_of(parser->context_mark).line;
    if (!parser->context || context_line == reader->place.line)
        return cor_fail(reader->err, COR_E_INVALID, "%s", problem);
    return cor_fail(reader->err, COR_E_INVALID, "%s %s from line %zu", problem, parser->context,
                    context_line);
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event))
        return fail_as_parser_did(reader);
    reader->place = place_of(reader->event.start_mark);
    return true;
}

static bool check_depth(struct reader *reader, size_t depth)
{
    return depth < MAX_DEPTH ||
           cor_fail(reader->err, COR_E_INVALID, "nested deeper than %d levels", MAX_DEPTH);
}

/* Anchors and aliases. No error quotes a name: it may be an unquoted password. */

static struct anchor *open_anchor(struct reader *reader)
{
    const yaml_event_t *event = &reader->event;
    const yaml_char_t *name = event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                              : event->type == YAML_MAPPING_START_EVENT
                                  ? event->data.mapping_start.anchor
                                  : event->data.sequence_start.anchor;
    if (!name)
        return NULL;
    struct anchor *anchor = cor_alloc(sizeof *anchor);
    anchor->name = cor_str_copy((const char *)name);
    cor_vec_push(&reader->anchors, anchor);
    cor_map_put(&reader->anchors_by_name, anchor->name, anchor);
    return anchor;
}

static void forget_anchors(struct reader *reader)
{
    cor_map_release(&reader->anchors_by_name);
    cor_vec_each (struct anchor, anchor, &reader->anchors) {
        json_decref(anchor->value);
        free(anchor->name);
        free(anchor);
    }
    cor_vec_release(&reader->anchors);
}

/* Counts a copy of `value` against the limits, which hold for the whole text. */
static bool charge_for(struct reader *reader, const json_t *value, size_t depth)
{
    reader->aliased_bytes += json_string_length(value);
    if (++reader->aliased_nodes > MAX_ALIASED_NODES ||
        reader->aliased_bytes > (size_t)MAX_ALIASED_MIB << 20)
        return cor_fail(reader->err, COR_E_INVALID,
                        "aliases expand to more than %d values or %d MiB", MAX_ALIASED_NODES,
                        MAX_ALIASED_MIB);

    cor_each (item, value) {
        if (!charge_for(reader, item, depth + 1))
            return false;
    }
    cor_each_member (key, member, value) {
        reader->aliased_bytes += strlen(key);
        if (!charge_for(reader, member, depth + 1))
            return false;
    }
    return !(cor_as_array(value) || cor_as_object(value)) || check_depth(reader, depth);
}

static json_t *alias_new(struct reader *reader, size_t depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const struct anchor *anchor = cor_map_get(&reader->anchors_by_name, name);
    if (!anchor)
        cor_fail(reader->err, COR_E_INVALID,
                 "alias without an anchor; quote text that starts with '*'");
    else if (!anchor->value)
        cor_fail(reader->err, COR_E_INVALID, "alias inside its own anchor");
    else if (charge_for(reader, anchor->value, depth))
        return cor_copy(anchor->value);
    return NULL;
}

/* Nodes. Each function starts on its node's first event and stops on the last. */

static json_t *node_new(struct reader *reader, size_t depth);

static json_t *scalar_new(struct reader *reader)
{
    const char *tag = (const char *)reader->event.data.scalar.tag;
    const char *text = (const char *)reader->event.data.scalar.value;
    size_t len = reader->event.data.scalar.length;
    if (tag)
        return cor_yaml_tagged_new(tag, text, len, reader->err);
    if (reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
        return cor_yaml_plain_new(text, len, reader->err);
    return cor_strn_new(text, len);
}

static json_t *sequence_new(struct reader *reader, size_t depth)
{
    json_auto_t *array = cor_array_new();
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return cor_take(&array);
        json_t *item = node_new(reader, depth + 1);
        if (!item)
            break;
        cor_push(array, item);
    }
    return NULL;
}

static bool is_merge_key(const yaml_event_t *event)
{
    return event->type == YAML_SCALAR_EVENT &&
           strcmp((const char *)event->data.scalar.value, "<<") == 0 &&
           (event->data.scalar.plain_implicit ||
            cor_str_equal((const char *)event->data.scalar.tag, "tag:yaml.org,2002:merge"));
}

/* Of several mappings the first wins. All override the keys before them, as in kubectl. */
static bool merge(json_t *object, const json_t *value, struct cor_error *err)
{
    for (size_t left = cor_as_array(value) ? cor_len(value) : 1; left > 0; left--) {
        const json_t *source = cor_at(value, left - 1) ?: value;
        if (!cor_as_object(source))
            return cor_fail(err, COR_E_INVALID, "'<<' takes a mapping or a list of mappings");
        json_object_update(object, (json_t *)source);
    }
    return true;
}

static bool read_member(struct reader *reader, json_t *object, size_t depth)
{
    struct cor_place start = reader->place;
    bool is_merge = is_merge_key(&reader->event);
    json_auto_t *key = node_new(reader, depth);
    if (!key)
        return false;

    cor_auto_buf name = {0};
    reader->place = start;
    if (!cor_yaml_add_key(&name, key, reader->err) || !advance(reader))
        return false;
    json_auto_t *value = node_new(reader, depth);
    if (!value)
        return false;

    reader->place = start;
    if (is_merge)
        return merge(object, value, reader->err);
    cor_put(object, cor_take(&value), name.data);
    return true;
}

static json_t *mapping_new(struct reader *reader, size_t depth)
{
    json_auto_t *object = cor_object_new();
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return cor_take(&object);
        if (!read_member(reader, object, depth + 1))
            break;
    }
    return NULL;
}

static json_t *node_new(struct reader *reader, size_t depth)
{
    yaml_event_type_t type = reader->event.type;
    if (type == YAML_ALIAS_EVENT)
        return alias_new(reader, depth);
    if (type != YAML_SCALAR_EVENT && !check_depth(reader, depth))
        return NULL;

    struct anchor *anchor = open_anchor(reader);
    json_t *value = type == YAML_SCALAR_EVENT          ? scalar_new(reader)
                    : type == YAML_MAPPING_START_EVENT ? mapping_new(reader, depth)
                                                       : sequence_new(reader, depth);
    if (anchor)
        anchor->value = json_incref(value);
    return value;
}

static bool read_document(struct reader *reader, struct cor_stream *stream)
{
    if (!advance(reader))
        return false;
    struct cor_place start = reader->place;
    json_t *value = node_new(reader, 0);
    forget_anchors(reader);
    if (cor_has(value))
        cor_stream_add(stream, cor_with_whole_numbers(value), start);
    return value != NULL;
}

static bool read_documents(struct reader *reader, struct cor_stream *stream)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->event.type == YAML_DOCUMENT_START_EVENT && !read_document(reader, stream))
            break;
    }
    return false;
}

bool cor_yaml_read(struct cor_stream *stream, const char *text, size_t len, struct cor_error *err)
{
    struct reader reader = {.text = len ? text : "", .err = err};
    if (!yaml_parser_initialize(&reader.parser))
        abort();
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)reader.text, len);

    bool ok = read_documents(&reader, stream);
    stream->error_place = reader.place;
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return ok;
}
