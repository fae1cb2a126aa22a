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
#include "json/yaml_error.h"
#include "json/yaml_event.h"

#include <stdlib.h>
#include <string.h>

struct documents {
    json_t *values;
    struct cor_place *places;              /* where each of the values starts */
    size_t capacity;                       /* of `places` */
    struct cor_place error_place;          /* where reading failed; the message does not say */
    struct cor_placeholders *placeholders; /* NULL unless the text is a template */
};

struct reader {
    struct cor_span text;
    yaml_parser_t parser;
    yaml_event_t event;
    struct cor_place place; /* of the event, or of an error */
    struct cor_error *err;
    struct cor_placeholders *placeholders; /* or NULL */

    size_t last_line; /* where the event before this one ended, or a plain scalar began */
    bool is_in_flow;  /* inside brackets or braces */

    /* By name: a list that is empty until the anchored node ends, and then holds that node. */
    json_t *anchors;
};

static void documents_release(struct documents *documents)
{
    json_decref(documents->values);
    free(documents->places);
}

/* Consumes `value`. */
static void add_document(struct documents *documents, json_t *value, struct cor_place place)
{
    size_t count = cor_len(documents->values);
    if (count >= documents->capacity) {
        documents->capacity = 2 * count + 1;
        documents->places = cor_resize(documents->places, documents->capacity, sizeof place);
    }
    documents->places[count] = place;
    cor_push(documents->values, value);
}

static bool is_plain_scalar(const yaml_event_t *event)
{
    return event->type == YAML_SCALAR_EVENT && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
}

static bool advance(struct reader *reader)
{
    const yaml_event_t *last = &reader->event;
    reader->last_line =
        cor_place_of(is_plain_scalar(last) ? last->start_mark : last->end_mark).line;
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event)) {
        reader->place =
            cor_yaml_explain(&reader->parser, reader->text, reader->last_line, reader->err);
        return false;
    }
    reader->place = cor_place_of(reader->event.start_mark);
    return true;
}

static bool is_left_out(const struct reader *reader, const json_t *value)
{
    return reader->placeholders && value == reader->placeholders->left_out;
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
    cor_place_advance(&reader->place, text, (size_t)(space - text));
    return cor_fail_for_stray_space(reader->err, space);
}

static json_t *placeholder_new(struct reader *reader, enum cor_scalar_position position)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    if (!reader->event.data.scalar.tag)
        return reader->placeholders->value_new(reader->placeholders, text, position == COR_AS_KEY,
                                               reader->err);
    cor_fail(reader->err, COR_E_INVALID, "a placeholder has its variable's type, and takes no tag");
    return NULL;
}

static json_t *scalar_new(struct reader *reader, enum cor_scalar_position position)
{
    const char *tag = (const char *)reader->event.data.scalar.tag;
    const char *text = (const char *)reader->event.data.scalar.value;
    size_t len = reader->event.data.scalar.length;
    if (reader->placeholders && is_plain_scalar(&reader->event) && strchr(text, '$'))
        return placeholder_new(reader, position);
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
        json_auto_t *item = node_new(reader, reader->is_in_flow ? COR_IN_BRACKETS : COR_AFTER_DASH);
        if (!item)
            break;
        if (!is_left_out(reader, item))
            cor_push(array, cor_take(&item));
    }
    return NULL;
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
    struct cor_place start = reader->place;
    bool is_merge = cor_yaml_is_merge_key(&reader->event);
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
    if (is_left_out(reader, key) || is_left_out(reader, value))
        return true;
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

    json_t *value =
        type == YAML_SCALAR_EVENT ? scalar_new(reader, position) : collection_new(reader);
    if (anchor && value)
        cor_list_add(anchor, value);
    return value;
}

static bool read_document(struct reader *reader, struct documents *documents)
{
    if (!advance(reader))
        return false;
    struct cor_place start = reader->place;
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
    if (!cor_check_yaml_extent(text, len, &documents->error_place, err))
        return false;

    json_auto_t *anchors = cor_object_new();
    struct reader reader = {.text = {text, len},
                            .err = err,
                            .anchors = anchors,
                            .placeholders = documents->placeholders};
    cor_yaml_parser_init(&reader.parser, text, len);

    bool ok = read_documents(&reader, documents);
    documents->error_place = reader.place;
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return ok;
}

/* JSON files, and the choice between JSON and YAML. */

struct input {
    const char *at;
    size_t left;
    struct cor_place place;
};

static void skip(struct input *input, size_t len)
{
    cor_place_advance(&input->place, input->at, len);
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
    size_t mark_len = cor_utf8_mark_len(text, len);
    return (struct input){mark_len ? text + mark_len : text, len - mark_len, {1, 1}};
}

/* Gives `err` the place of the character that has the byte at `offset`. Returns false. */
static bool stop_at(struct documents *documents, struct input input, size_t offset,
                    struct cor_error *err)
{
    while (offset > 0 && cor_utf8_is_continuation(input.at[offset]))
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

static bool is_before(struct cor_place a, struct cor_place b)
{
    return a.line != b.line ? a.line < b.line : a.column < b.column;
}

static bool wrap_place(struct cor_error *err, const char *source, struct cor_place place)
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

    struct cor_place json_place = documents->error_place;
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

json_t *cor_filled_documents_new(const char *text, size_t len, const char *source,
                                 struct cor_placeholders *placeholders, struct cor_error *err)
{
    __attribute__((cleanup(documents_release))) struct documents documents = {.placeholders =
                                                                                  placeholders};
    return read_file(&documents, text, len, source, err) ? cor_take(&documents.values) : NULL;
}

json_t *cor_documents_new(const char *text, size_t len, const char *source, struct cor_error *err)
{
    return cor_filled_documents_new(text, len, source, NULL, err);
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
