/* Files of YAML or JSON documents, and the Kubernetes objects in them. */
#include "json/yaml.h"

#include "base/text.h"
#include "json/extent.h"
#include "json/text.h"
#include "json/yaml_read.h"

#include <string.h>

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
    static const char byte_order_mark[] = {'\xef', '\xbb', '\xbf'};
    size_t mark_len = sizeof byte_order_mark;
    if (len >= mark_len && memcmp(text, byte_order_mark, mark_len) == 0)
        return (struct input){text + mark_len, len - mark_len, {1, 1}};
    return (struct input){text, len, {1, 1}};
}

static bool stop_after(struct cor_document_stream *stream, struct input input, size_t len)
{
    skip(&input, len);
    stream->error_place = input.place;
    return false;
}

/* `input` stands before an object. */
static bool read_json(struct cor_document_stream *stream, struct input input, struct cor_error *err)
{
    size_t used;
    if (!cor_check_json_extent(input.at, input.left, &used, err))
        return stop_after(stream, input, used);
    while (skip_to_object(&input)) {
        json_t *value = cor_json_parse_first(input.at, input.left, &used, err);
        if (!value)
            return stop_after(stream, input, used - 1);
        cor_document_stream_add(stream, value, input.place);
        skip(&input, used);
    }
    stream->error_place = input.place;
    return !input.left || cor_fail(err, COR_E_INVALID, "expected another JSON object");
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
static bool read_stream(struct cor_document_stream *stream, const char *text, size_t len,
                        const char *source, struct cor_error *err)
{
    struct input input = input_of(text, len);
    struct cor_error json_err;
    bool may_be_json = skip_to_object(&input);
    if (may_be_json && read_json(stream, input, &json_err))
        return true;

    struct cor_place json_place = stream->error_place;
    cor_document_stream_release(stream);
    if (cor_yaml_read(stream, text, len, err))
        return true;

    /* The language that got further is the one that was meant. */
    if (may_be_json && is_before(stream->error_place, json_place)) {
        *err = json_err;
        stream->error_place = json_place;
    }
    return wrap_place(err, source, stream->error_place);
}

json_t *cor_documents_new(const char *text, size_t len, const char *source, struct cor_error *err)
{
    cor_auto_document_stream stream = {0};
    if (!read_stream(&stream, text, len, source, err))
        return NULL;
    json_t *values = cor_array_new();
    cor_vec_each (struct cor_document, document, &stream.documents)
        cor_push(values, cor_take(&document->value));
    return values;
}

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
    cor_auto_document_stream stream = {0};
    if (!read_stream(&stream, text, len, source, err))
        return NULL;
    json_auto_t *manifests = cor_array_new();
    cor_vec_each (struct cor_document, document, &stream.documents) {
        if (!add_manifests(manifests, document->value, err)) {
            wrap_place(err, source, document->place);
            return NULL;
        }
    }
    return cor_take(&manifests);
}
