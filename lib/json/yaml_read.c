/*
 * Files of YAML or JSON documents, and the Kubernetes objects in them.
 *
 * Values are built from libyaml's events. Its own loader cannot tell 1 from '1', and accepts an
 * alias inside its own anchor. The text has passed the limits of json/limits.h by then.
 */
#include "json/yaml.h"

#include "base/text.h"
#include "json/limits.h"
#include "json/spaces.h"
#include "json/text.h"
#include "json/yaml_event.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINE_START_BYTES = 4096 /* as far as a line is searched for a stray space */
};

/* Both count from 1, and columns count characters. */
struct place {
    size_t line;
    size_t column;
};

struct documents {
    json_t *values;
    struct place *places;     /* where each of the values starts */
    size_t capacity;          /* of `places` */
    struct place error_place; /* where reading failed; the message does not say */
};

struct reader {
    const char *text;
    size_t len;
    yaml_parser_t parser;
    yaml_event_t event;
    struct place place; /* of the event, or of an error */
    struct cor_error *err;

    size_t last_line; /* where the event before this one ended, or a plain scalar began */
    bool is_in_flow;  /* inside brackets or braces */

    json_t *anchors; /* by name, a list that is empty until the anchored node ends and is put in */
};

/* Moves `place` over `len` bytes of UTF-8. */
static void place_advance(struct place *place, const char *text, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        if (text[i] == '\n')
            *place = (struct place){place->line + 1, 1};
        else if ((text[i] & 0xc0) != 0x80)
            place->column++;
    }
}

static void documents_release(struct documents *documents)
{
    json_decref(documents->values);
    free(documents->places);
}

/* Consumes `value`. */
static void add_document(struct documents *documents, json_t *value, struct place place)
{
    size_t count = cor_len(documents->values);
    if (count >= documents->capacity) {
        documents->capacity = 2 * count + 1;
        documents->places = cor_resize(documents->places, documents->capacity, sizeof place);
    }
    documents->places[count] = place;
    cor_push(documents->values, value);
}

static struct place place_of(yaml_mark_t mark)
{
    return (struct place){mark.line + 1, mark.column + 1};
}

static bool is_utf16(const struct reader *reader)
{
    return reader->parser.encoding != YAML_UTF8_ENCODING;
}

/* The length of the byte order mark that `text` starts with, if any. */
static size_t utf8_mark_len(const char *text, size_t len)
{
    static const char mark[] = {'\xef', '\xbb', '\xbf'};
    return len >= sizeof mark && memcmp(text, mark, sizeof mark) == 0 ? sizeof mark : 0;
}

/* For bytes that are not text, libyaml gives only an offset. */
static struct place place_of_offset(const struct reader *reader, size_t offset)
{
    struct place place = {1, 1};
    if (!is_utf16(reader)) {
        place_advance(&place, reader->text, offset);
        return place;
    }
    const char *newline = reader->parser.encoding == YAML_UTF16LE_ENCODING ? "\n\0" : "\0\n";
    for (size_t at = 2; at + 2 <= offset; at += 2)
        place_advance(&place, memcmp(reader->text + at, newline, 2) == 0 ? "\n" : " ", 1);
    return place;
}

static bool fail_to_decode(struct reader *reader, const char *problem)
{
    const yaml_parser_t *parser = &reader->parser;
    reader->place = place_of_offset(reader, parser->problem_offset);
    if (!strstr(problem, "control characters"))
        return cor_fail(reader->err, COR_E_INVALID, "%s; save the file as UTF-8", problem);
    if (parser->problem_value == 0)
        return cor_fail(reader->err, COR_E_INVALID, "found a NUL; save the file as UTF-8 text");
    return cor_fail(reader->err, COR_E_INVALID, "found the control character U+%04X",
                    parser->problem_value);
}

/* libyaml skips a byte order mark inside the text, but its line then counts as indented. */
static bool go_back_to_stray_mark(struct reader *reader)
{
    const char *found = memmem(reader->text, reader->len, "\n\xef\xbb\xbf", 4);
    if (!found)
        return false;
    struct place place = place_of_offset(reader, (size_t)(found + 1 - reader->text));
    if (place.line > reader->place.line)
        return false;
    reader->place = place;
    return true;
}

/* Adds a unit of UTF-16 as UTF-8. A surrogate gives no valid character, but still one column. */
static void add_utf16_unit(struct cor_buf *out, unsigned unit)
{
    if (unit < 0x80)
        cor_buf_add_char(out, (char)unit);
    else if (unit < 0x800)
        cor_buf_printf(out, "%c%c", 0xc0 | unit >> 6, 0x80 | (unit & 0x3f));
    else if ((unit & 0xfc00) != 0xdc00)
        cor_buf_printf(out, "%c%c%c", 0xe0 | unit >> 12, 0x80 | (unit >> 6 & 0x3f),
                       0x80 | (unit & 0x3f));
}

/* Puts the start of the line at `offset` in `line`, as UTF-8. Returns the offset of the next. */
static size_t copy_line(const struct reader *reader, size_t offset, struct cor_buf *line)
{
    const unsigned char *bytes = (const unsigned char *)reader->text;
    size_t width = is_utf16(reader) ? 2 : 1;
    size_t low = reader->parser.encoding == YAML_UTF16BE_ENCODING;
    cor_buf_truncate(line, 0);
    for (; offset + width <= reader->len; offset += width) {
        unsigned unit = bytes[offset + low] | (width == 2 ? 256U * bytes[offset + !low] : 0);
        if (unit == '\n')
            return offset + width;
        if (line->len < LINE_START_BYTES && width == 2)
            add_utf16_unit(line, unit);
        else if (line->len < LINE_START_BYTES)
            cor_buf_add_char(line, (char)unit);
    }
    return reader->len;
}

/* A stray space may explain a syntax error on a later line. It is after the last good event. */
static bool blame_stray_space(struct reader *reader)
{
    cor_auto_buf line = {0};
    size_t offset = is_utf16(reader) ? 2 : utf8_mark_len(reader->text, reader->len);
    for (size_t number = 1; number <= reader->place.line; number++) {
        offset = copy_line(reader, offset, &line);
        const char *text = cor_buf_str(&line);
        const char *space = number >= reader->last_line ? cor_stray_space_in_line(text) : NULL;
        if (space) {
            reader->place = (struct place){number, 1};
            place_advance(&reader->place, text, (size_t)(space - text));
            cor_fail_for_stray_space(reader->err, space);
            return true;
        }
    }
    return false;
}

static bool fail_as_parser_did(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    const char *problem = parser->problem ?: "out of memory";
    if (parser->error == YAML_READER_ERROR)
        return fail_to_decode(reader, problem);

    reader->place = place_of(parser->problem_mark);
    if (go_back_to_stray_mark(reader))
        return cor_fail(reader->err, COR_E_INVALID,
                        "found a byte order mark, as where files were joined; remove it");
    if (blame_stray_space(reader))
        return false;
    if (strstr(problem, "cannot start any token"))
        return cor_fail(reader->err, COR_E_INVALID,
                        "found a tab or a reserved character; indent with spaces, and quote text "
                        "that starts with '@', '`' or '%%'");

    /* JSON allows both: an escaped surrogate, and one object straight after another. */
    if (is_utf16(reader) && (strstr(problem, "Unicode") || strstr(problem, "<document start>")))
        return cor_fail(reader->err, COR_E_INVALID, "%s; if this is JSON, save it as UTF-8",
                        problem);

    size_t context_line = place_of(parser->context_mark).line;
    if (!parser->context || context_line == reader->place.line)
        return cor_fail(reader->err, COR_E_INVALID, "%s", problem);
    return cor_fail(reader->err, COR_E_INVALID, "%s %s from line %zu", problem, parser->context,
                    context_line);
}

static bool is_plain_scalar(const yaml_event_t *event)
{
    return event->type == YAML_SCALAR_EVENT && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
}

static bool advance(struct reader *reader)
{
    const yaml_event_t *last = &reader->event;
    reader->last_line = place_of(is_plain_scalar(last) ? last->start_mark : last->end_mark).line;
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event))
        return fail_as_parser_did(reader);
    reader->place = place_of(reader->event.start_mark);
    return true;
}

/* Anchors and aliases. No error quotes a name: it may be an unquoted password. */

static json_t *alias_new(struct reader *reader)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const json_t *anchor = cor_get(reader->anchors, name);
    if (!anchor)
        cor_fail(reader->err, COR_E_INVALID,
                 "alias without an anchor; quote text that starts with '*'");
    else if (cor_len(anchor) == 0)
        cor_fail(reader->err, COR_E_INVALID, "alias inside its own anchor");
    else
        return cor_copy(cor_at(anchor, 0));
    return NULL;
}

/* Nodes. Each function starts on its node's first event and stops on the last. */

static json_t *node_new(struct reader *reader, enum cor_scalar_position position);

static bool check_spaces(struct reader *reader, enum cor_scalar_position position)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    const char *space = cor_stray_space_in_scalar(text, position);
    if (!space)
        return true;
    place_advance(&reader->place, text, (size_t)(space - text));
    return cor_fail_for_stray_space(reader->err, space);
}

static json_t *scalar_new(struct reader *reader)
{
    const char *tag = (const char *)reader->event.data.scalar.tag;
    const char *text = (const char *)reader->event.data.scalar.value;
    size_t len = reader->event.data.scalar.length;
    if (tag)
        return cor_yaml_tagged_new(tag, text, len, reader->err);
    if (is_plain_scalar(&reader->event))
        return cor_yaml_plain_new(text, len, reader->err);
    return cor_strn_new(text, len);
}

static json_t *sequence_new(struct reader *reader)
{
    json_auto_t *array = cor_array_new();
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return cor_take(&array);
        json_t *item = node_new(reader, reader->is_in_flow ? COR_IN_BRACKETS : COR_AFTER_DASH);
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

static enum cor_scalar_position position_of_value(const struct reader *reader)
{
    if (reader->is_in_flow)
        return COR_IN_BRACKETS;
    return reader->place.line > reader->last_line ? COR_BELOW_KEY : COR_BESIDE_KEY;
}

static bool read_member(struct reader *reader, json_t *object)
{
    struct place start = reader->place;
    bool is_merge = is_merge_key(&reader->event);
    json_auto_t *key = node_new(reader, COR_AS_KEY);
    if (!key)
        return false;

    cor_auto_buf name = {0};
    reader->place = start;
    if (cor_as_object(key))
        return cor_fail(reader->err, COR_E_INVALID,
                        "a key cannot be a mapping; render a template first, or quote its '{{'");
    if (!cor_yaml_add_key(&name, key, reader->err) || !advance(reader))
        return false;
    json_auto_t *value = node_new(reader, position_of_value(reader));
    if (!value)
        return false;

    reader->place = start;
    if (is_merge)
        return merge(object, value, reader->err);
    cor_put(object, cor_take(&value), name.data);
    return true;
}

static json_t *mapping_new(struct reader *reader)
{
    json_auto_t *object = cor_object_new();
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return cor_take(&object);
        if (!read_member(reader, object))
            break;
    }
    return NULL;
}

static json_t *collection_new(struct reader *reader)
{
    const yaml_event_t *event = &reader->event;
    bool is_mapping = event->type == YAML_MAPPING_START_EVENT;
    bool was_in_flow = reader->is_in_flow;
    reader->is_in_flow = is_mapping ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                                    : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    json_t *collection = is_mapping ? mapping_new(reader) : sequence_new(reader);
    reader->is_in_flow = was_in_flow;
    return collection;
}

static json_t *node_new(struct reader *reader, enum cor_scalar_position position)
{
    yaml_event_type_t type = reader->event.type;
    if (type == YAML_ALIAS_EVENT)
        return alias_new(reader);
    if (is_plain_scalar(&reader->event) && !check_spaces(reader, position))
        return NULL;

    /* We hold a reference of our own, since a node inside this one may take the name over. */
    const char *name = cor_yaml_anchor_name(&reader->event);
    json_auto_t *anchor = name ? cor_array_new() : NULL;
    if (anchor)
        cor_put(reader->anchors, json_incref(anchor), name);

    json_t *value = type == YAML_SCALAR_EVENT ? scalar_new(reader) : collection_new(reader);
    if (anchor && value)
        cor_list_add(anchor, value);
    return value;
}

static bool read_document(struct reader *reader, struct documents *documents)
{
    if (!advance(reader))
        return false;
    struct place start = reader->place;
    json_t *value = node_new(reader, COR_BELOW_KEY);
    json_object_clear(reader->anchors);
    if (cor_has(value))
        add_document(documents, cor_with_whole_numbers(value), start);
    return value != NULL;
}

static bool read_documents(struct reader *reader, struct documents *documents)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->event.type == YAML_DOCUMENT_START_EVENT && !read_document(reader, documents))
            break;
    }
    return false;
}

/* Adds every document of `text` that is not null. */
static bool read_yaml(struct documents *documents, const char *text, size_t len,
                      struct cor_error *err)
{
    text = len ? text : "";
    struct place *place = &documents->error_place;
    if (!cor_check_yaml_extent(text, len, &place->line, &place->column, err))
        return false;

    json_auto_t *anchors = cor_object_new();
    struct reader reader = {.text = text, .len = len, .err = err, .anchors = anchors};
    if (!yaml_parser_initialize(&reader.parser))
        abort();
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)reader.text, len);

    bool ok = read_documents(&reader, documents);
    *place = reader.place;
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return ok;
}

/* JSON files, and the choice between JSON and YAML. */

struct input {
    const char *at;
    size_t left;
    struct place place;
};

static void skip(struct input *input, size_t len)
{
    place_advance(&input->place, input->at, len);
    input->at += len;
    input->left -= len;
}

static bool skip_to_object(struct input *input)
{
    while (input->left && *input->at && strchr(" \t\r\n", *input->at))
        skip(input, 1);
    return input->left && *input->at == '{';
}

static struct input input_of(const char *text, size_t len)
{
    size_t mark_len = utf8_mark_len(text, len);
    return (struct input){mark_len ? text + mark_len : text, len - mark_len, {1, 1}};
}

/* Gives `err` the place of the character that has the byte at `offset`. Returns false. */
static bool stop_at(struct documents *documents, struct input input, size_t offset,
                    struct cor_error *err)
{
    while (offset > 0 && (input.at[offset] & 0xc0) == 0x80)
        offset--;
    skip(&input, offset);
    documents->error_place = input.place;

    char character[4] = {0};
    memcpy(character, input.at, input.left < 3 ? input.left : 3);
    if (cor_is_odd_space(character))
        cor_fail_for_stray_space(err, character);
    return false;
}

/* `input` stands before an object. */
static bool read_json(struct documents *documents, struct input input, struct cor_error *err)
{
    size_t used;
    if (!cor_check_json_extent(input.at, input.left, &used, err))
        return stop_at(documents, input, used, err);
    while (skip_to_object(&input)) {
        json_t *value = cor_json_parse_first(input.at, input.left, &used, err);
        if (!value)
            return stop_at(documents, input, used - 1, err);
        add_document(documents, value, input.place);
        skip(&input, used);
    }
    if (!input.left)
        return true;
    cor_fail(err, COR_E_INVALID, "expected another JSON object");
    return stop_at(documents, input, 0, err);
}

static bool is_before(struct place a, struct place b)
{
    return a.line != b.line ? a.line < b.line : a.column < b.column;
}

static bool wrap_place(struct cor_error *err, const char *source, struct place place)
{
    return cor_wrap(err, "%s:%zu:%zu", source, place.line, place.column);
}

/*
 * JSON comes first because libyaml refuses some of it, such as surrogate pairs. UTF-16 is left to
 * libyaml, which decodes it.
 */
static bool read_file(struct documents *documents, const char *text, size_t len, const char *source,
                      struct cor_error *err)
{
    documents->values = cor_array_new();
    struct input input = input_of(text, len);
    struct cor_error json_err;
    bool may_be_json = skip_to_object(&input);
    if (may_be_json && read_json(documents, input, &json_err))
        return true;

    struct place json_place = documents->error_place;
    json_array_clear(documents->values);
    if (read_yaml(documents, text, len, err))
        return true;

    /* The language that got further is the one that was meant. */
    if (may_be_json && is_before(documents->error_place, json_place)) {
        *err = json_err;
        documents->error_place = json_place;
    }
    return wrap_place(err, source, documents->error_place);
}

json_t *cor_documents_new(const char *text, size_t len, const char *source, struct cor_error *err)
{
    __attribute__((cleanup(documents_release))) struct documents documents = {0};
    return read_file(&documents, text, len, source, err) ? cor_take(&documents.values) : NULL;
}

/* Kubernetes objects. */

static bool check_field(const json_t *object, const char *key, struct cor_error *err)
{
    const json_t *value = cor_get(object, key);
    if (!value || cor_is(value, ""))
        return cor_fail(err, COR_E_INVALID, "the object has no '%s'", key);
    return cor_as_str(value) || cor_fail(err, COR_E_INVALID, "'%s' must be a string", key);
}

/* A custom kind may be named like a list without being one. */
static bool is_list(const json_t *object)
{
    const char *kind = cor_get_str_or(object, "", "kind");
    return strcmp(kind, "List") == 0 ||
           (cor_ends_with(kind, "List") && json_object_get(object, "items"));
}

/* The server leaves the type out of the items of a list such as ConfigMapList. */
static void inherit_type(json_t *item, const json_t *list)
{
    if (!cor_as_object(item) || cor_has(item, "kind") || cor_has(item, "apiVersion"))
        return;
    const char *kind = cor_get_str(list, "kind");
    cor_put(item, cor_strn_new(kind, strlen(kind) - strlen("List")), "kind");
    cor_set(item, cor_get(list, "apiVersion"), "apiVersion");
}

static bool add_manifests(json_t *manifests, json_t *value, struct cor_error *err)
{
    if (!cor_as_object(value))
        return cor_fail(err, COR_E_INVALID, "expected a Kubernetes object, not %s",
                        cor_type_name(cor_type_of(value)));
    if (!check_field(value, "kind", err) || !check_field(value, "apiVersion", err))
        return false;
    if (!is_list(value)) {
        cor_push(manifests, json_incref(value));
        return true;
    }

    json_t *items = cor_edit(value, "items");
    if (items && !cor_as_array(items))
        return cor_fail(err, COR_E_INVALID, "'items' must be a list");
    cor_each_edit (item, items) {
        inherit_type(item, value);
        if (!add_manifests(manifests, item, err))
            return cor_wrap(err, "'items[%zu]'", cor_index_of(item));
    }
    return true;
}

json_t *cor_manifests_new(const char *text, size_t len, const char *source, struct cor_error *err)
{
    __attribute__((cleanup(documents_release))) struct documents documents = {0};
    if (!read_file(&documents, text, len, source, err))
        return NULL;
    json_auto_t *manifests = cor_array_new();
    cor_each_edit (value, documents.values) {
        if (!add_manifests(manifests, value, err)) {
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every value has a place. */
            wrap_place(err, source, documents.places[cor_index_of(value)]);
            return NULL;
        }
    }
    return cor_take(&manifests);
}
