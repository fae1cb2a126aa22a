#include "json/lines.h"

#include "base/map.h"
#include "base/text.h"
#include "base/vec.h"
#include "json/span.h"
#include "json/yaml.h"
#include "json/yaml_event.h"

#include <stdlib.h>
#include <string.h>

enum shape {
    SCALAR,
    PLAIN_LIST_KIND, /* the scalar "List" */
    TYPED_LIST_KIND, /* one such as "ConfigMapList" */
    SEQUENCE,
    MAPPING,
};

/* A value. All are in one array, in the order of the text, so a value's parts follow it. */
struct node {
    uint32_t line;    /* of its key, if it has one */
    uint32_t key;     /* an offset into `keys` */
    uint32_t end;     /* the index after its last part */
    uint32_t content; /* the index of the anchored value for an alias, and otherwise its own */
    uint8_t shape;    /* enum shape */
    bool is_merge;    /* its key is `<<` */
};

struct cor_lines {
    struct node *nodes;
    size_t len;
    size_t capacity;
    struct cor_buf keys;    /* each ends in a NUL; the first is "" */
    struct cor_vec objects; /* of struct node */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `part` is a name being declared. */
#define each_part(part, lines, whole)                                                              \
    for (const struct node *part = (whole) + 1; part < (lines)->nodes + (whole)->end;              \
         part = (lines)->nodes + part->end)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Adds a node without parts, and returns its index. */
static uint32_t add_node(struct cor_lines *lines, struct node node)
{
    if (lines->len == lines->capacity) {
        lines->capacity = 2 * lines->capacity + 64;
        lines->nodes = cor_resize(lines->nodes, lines->capacity, sizeof node);
    }
    uint32_t index = (uint32_t)lines->len++;
    node.content = index;
    node.end = index + 1;
    lines->nodes[index] = node;
    return index;
}

static enum shape shape_of_scalar(const char *text)
{
    if (!cor_ends_with(text, "List"))
        return SCALAR;
    return strcmp(text, "List") == 0 ? PLAIN_LIST_KIND : TYPED_LIST_KIND;
}

/* Reading YAML. Each function starts on its node's first event and stops on the last. */

struct yaml_reader {
    struct cor_lines *lines;
    yaml_parser_t parser;
    yaml_event_t event;
    json_t *anchors; /* the index of each one's node, by name */
};

static bool advance(struct yaml_reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event);
}

static struct node node_here(const struct yaml_reader *reader)
{
    return (struct node){.line = (uint32_t)reader->event.start_mark.line + 1};
}

/* A plain key is a value first, so `0x10` and `16` are one key. An alias counts as the key "". */
static struct node read_key(struct yaml_reader *reader)
{
    struct node member = node_here(reader);
    if (reader->event.type != YAML_SCALAR_EVENT)
        return member;

    /* A key has no node, but it takes the name of its anchor from any earlier one. */
    if (cor_yaml_anchor_name(&reader->event))
        cor_unset(reader->anchors, cor_yaml_anchor_name(&reader->event));

    struct cor_buf *keys = &reader->lines->keys;
    const char *text = (const char *)reader->event.data.scalar.value;
    bool is_plain = reader->event.data.scalar.plain_implicit;
    json_auto_t *value = is_plain ? cor_yaml_plain_new(text, strlen(text), NULL) : NULL;
    member.key = (uint32_t)keys->len;
    member.is_merge = cor_yaml_is_merge_key(&reader->event);
    if (!value || !cor_yaml_add_key(keys, value, NULL))
        cor_buf_add_str(keys, text);
    cor_buf_add_char(keys, '\0');
    return member;
}

static bool read_yaml_value(struct yaml_reader *reader, struct node node);

static bool read_yaml_parts(struct yaml_reader *reader, bool have_keys)
{
    while (advance(reader)) {
        if (reader->event.type == (have_keys ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
            return true;
        struct node part = have_keys ? read_key(reader) : node_here(reader);
        if ((have_keys && !advance(reader)) || !read_yaml_value(reader, part))
            break;
    }
    return false;
}

static bool read_yaml_value(struct yaml_reader *reader, struct node node)
{
    struct cor_lines *lines = reader->lines;
    const yaml_event_t *event = &reader->event;
    uint32_t index = add_node(lines, node);
    if (event->type == YAML_ALIAS_EVENT) {
        const char *name = (const char *)event->data.alias.anchor;
        lines->nodes[index].content = (uint32_t)cor_get_int(reader->anchors, index, name);
        return true;
    }
    if (cor_yaml_anchor_name(event))
        cor_set_int(reader->anchors, index, cor_yaml_anchor_name(event));
    if (event->type == YAML_SCALAR_EVENT) {
        lines->nodes[index].shape = (uint8_t)shape_of_scalar((char *)event->data.scalar.value);
        return true;
    }

    bool is_mapping = event->type == YAML_MAPPING_START_EVENT;
    lines->nodes[index].shape = is_mapping ? MAPPING : SEQUENCE;
    bool ok = read_yaml_parts(reader, is_mapping);
    lines->nodes[index].end = (uint32_t)lines->len;
    return ok;
}

static bool read_yaml(struct cor_lines *lines, const char *text, size_t len)
{
    json_auto_t *anchors = cor_object_new();
    struct yaml_reader reader = {.lines = lines, .anchors = anchors};
    cor_yaml_parser_init(&reader.parser, text, len);

    bool ok;
    while ((ok = advance(&reader)) && reader.event.type != YAML_STREAM_END_EVENT) {
        if (reader.event.type == YAML_DOCUMENT_START_EVENT &&
            !(ok = advance(&reader) && read_yaml_value(&reader, node_here(&reader))))
            break;
    }
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return ok;
}

/* Reading JSON that is not valid YAML, such as one object straight after another. */

struct json_reader {
    struct cor_lines *lines;
    const char *at;
    uint32_t line; /* of `at` */
};

static void read_json_value(struct json_reader *reader, struct cor_span key, struct cor_span value)
{
    struct cor_lines *lines = reader->lines;
    for (; reader->at < (key.data ?: value.data); reader->at++)
        reader->line += *reader->at == '\n';

    struct node node = {.line = reader->line};
    if (key.data) {
        node.key = (uint32_t)lines->keys.len;
        cor_span_add_str(&lines->keys, key);
        cor_buf_add_char(&lines->keys, '\0');
    }
    cor_auto_free char *kind = cor_span_is(key, "kind") ? cor_span_str_new(value) : NULL;
    node.shape = (uint8_t)(cor_span_is_object(value)  ? MAPPING
                           : cor_span_is_array(value) ? SEQUENCE
                                                      : shape_of_scalar(kind ?: ""));

    uint32_t index = add_node(lines, node);
    for (struct cor_walk part = cor_walk_of(value); cor_walk_next(&part);)
        read_json_value(reader, part.key, part.value);
    lines->nodes[index].end = (uint32_t)lines->len;
}

static void read_json(struct cor_lines *lines, const char *text, size_t len)
{
    struct json_reader reader = {lines, text, .line = 1};
    const char *end = text + len;
    for (const char *at = text; (at = memchr(at, '{', (size_t)(end - at)));) {
        struct cor_span document = cor_span_of(at, (size_t)(end - at));
        if (!document.data)
            return;
        read_json_value(&reader, (struct cor_span){0}, document);
        at += document.len;
    }
}

/* Finding a node. */

static const char *key_of(const struct cor_lines *lines, const struct node *node)
{
    return lines->keys.data + node->key;
}

static const struct node *content_of(const struct cor_lines *lines, const struct node *node)
{
    return &lines->nodes[node->content];
}

/*
 * The member that counts: the last in a mapping, and the first among merged mappings. `node` may
 * be a list of those.
 */
static const struct node *member_of(const struct cor_lines *lines, const struct node *node,
                                    const char *key)
{
    const struct node *whole = content_of(lines, node);
    const struct node *found = NULL;
    each_part (part, lines, whole) {
        if (whole->shape == SEQUENCE)
            found = found ?: member_of(lines, part, key);
        else if (part->is_merge)
            found = member_of(lines, part, key) ?: found;
        else if (strcmp(key_of(lines, part), key) == 0)
            found = part;
    }
    return found;
}

static const struct node *element_of(const struct cor_lines *lines, const struct node *node,
                                     int64_t index)
{
    each_part (part, lines, content_of(lines, node)) {
        if (index-- == 0)
            return part;
    }
    return NULL;
}

/* Takes a document apart as cor_manifests_new() does. */
static void add_objects(struct cor_lines *lines, const struct node *node)
{
    const struct node *kind = member_of(lines, node, "kind");
    const struct node *items = member_of(lines, node, "items");
    enum shape shape = kind ? content_of(lines, kind)->shape : SCALAR;
    if (items && (shape == PLAIN_LIST_KIND || shape == TYPED_LIST_KIND)) {
        each_part (item, lines, content_of(lines, items))
            add_objects(lines, item);
    } else if (shape != PLAIN_LIST_KIND && content_of(lines, node)->shape == MAPPING) {
        cor_vec_push(&lines->objects, node);
    }
}

struct cor_lines *cor_lines_new(const char *text, size_t len)
{
    struct cor_lines *lines = cor_alloc(sizeof *lines);
    cor_buf_add_char(&lines->keys, '\0');
    if (!read_yaml(lines, text, len)) {
        lines->len = 0;
        read_json(lines, text, len);
    }
    for (size_t document = 0; document < lines->len; document = lines->nodes[document].end)
        add_objects(lines, &lines->nodes[document]);
    return lines;
}

void cor_lines_free(struct cor_lines *lines)
{
    if (!lines)
        return;
    free(lines->nodes);
    cor_buf_release(&lines->keys);
    cor_vec_release(&lines->objects);
    free(lines);
}

size_t cor_line_of(const struct cor_lines *lines, size_t object, const json_t *path)
{
    if (object >= lines->objects.len)
        return 1;
    const struct node *node = lines->objects.items[object];
    cor_each (step, path) {
        const struct node *next = cor_as_str(step) ? member_of(lines, node, cor_as_str(step))
                                                   : element_of(lines, node, cor_as_int(step, 0));
        if (!next)
            break;
        node = next;
    }
    return node->line;
}

/* Repeated keys. */

struct search {
    const struct cor_lines *lines;
    void (*visit)(void *arg, const json_t *path, size_t line);
    void *arg;
};

/* A node, and how the search got to it from the object. */
struct trail {
    const struct trail *parent; /* NULL for the object */
    const struct node *node;
    int64_t index; /* among its parent's parts */
};

/* What is merged into a mapping adds no step to the path. */
static json_t *path_new(const struct cor_lines *lines, const struct trail *trail)
{
    if (!trail->parent)
        return cor_array_new();
    json_t *path = path_new(lines, trail->parent);
    const struct node *whole = trail->parent->node;
    if (whole->shape == MAPPING && !trail->node->is_merge)
        cor_push(path, cor_str_new(key_of(lines, trail->node)));
    else if (whole->shape == SEQUENCE && !whole->is_merge)
        cor_push(path, cor_int_new(trail->index));
    return path;
}

/* Aliases are not followed, so each repeat is found once. */
static void search_parts(const struct search *search, const struct trail *whole)
{
    cor_auto_map seen = {0};
    int64_t index = 0;
    each_part (part, search->lines, whole->node) {
        const struct trail trail = {whole, part, index++};
        if (part->key && !part->is_merge && cor_map_put(&seen, key_of(search->lines, part), part)) {
            json_auto_t *path = path_new(search->lines, &trail);
            search->visit(search->arg, path, part->line);
        }
        search_parts(search, &trail);
    }
}

void cor_lines_each_repeat(const struct cor_lines *lines, size_t object,
                           void (*visit)(void *arg, const json_t *path, size_t line), void *arg)
{
    if (object < lines->objects.len)
        search_parts(&(struct search){lines, visit, arg},
                     &(struct trail){.node = lines->objects.items[object]});
}
