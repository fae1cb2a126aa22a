#include "json/limits.h"

#include "base/map.h"
#include "json/span.h"
#include "json/yaml_event.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 200,
    MAX_ALIASED_VALUES = 1000000,
    MAX_ALIASED_MIB = 64,
    MAX_ANCHORS = 100000, /* in one document */

    /*
     * Empty lists and mappings take the most memory for their text: COR_MAX_VALUES of them fit in
     * 12 MiB, and take 900 MiB. Real files have few. Those under a key are not counted, since
     * managedFields are full of them.
     */
    MAX_EMPTIES = 200000,
};

void cor_extent_add(struct cor_extent *extent, const json_t *value)
{
    extent->values++;
    extent->bytes += json_string_length(value);
    cor_each (item, value)
        cor_extent_add(extent, item);
    cor_each_member (key, member, value) {
        extent->bytes += strlen(key);
        cor_extent_add(extent, member);
    }
}

static bool check_extent(const struct cor_extent *extent, struct cor_error *err)
{
    if (extent->depth > MAX_DEPTH)
        return cor_fail(err, COR_E_INVALID, "nested deeper than %d levels", MAX_DEPTH);
    if (extent->empties > MAX_EMPTIES)
        return cor_fail(err, COR_E_INVALID, "more than %d list items or documents are {} or []",
                        MAX_EMPTIES);
    return extent->values <= COR_MAX_VALUES ||
           cor_fail(err, COR_E_INVALID, "more than %d values", COR_MAX_VALUES);
}

/* JSON. Values are counted by the punctuation between them. */

static bool is_empty_pair(char last, char next)
{
    return (last == '[' && next == ']') || (last == '{' && next == '}');
}

/* Whether an item or a member starts at `next`. */
static bool starts_entry(char last, char next)
{
    return last == ',' || ((last == '[' || last == '{') && !is_empty_pair(last, next));
}

bool cor_check_json_extent(const char *text, size_t len, size_t *used, struct cor_error *err)
{
    struct cor_nesting nesting = {0};
    struct cor_extent extent = {0};
    char before_last = '\0';
    char last = '\0';
    for (*used = 0; *used < len; ++*used) {
        const char *at = text + *used;
        if (!nesting.in_string && (unsigned char)*at > ' ') {
            if (nesting.depth == 0 && *at != '{')
                break;
            extent.values += nesting.depth == 0 || starts_entry(last, *at);
            extent.empties += is_empty_pair(last, *at) && before_last != ':';
            before_last = last;
            last = *at;
        }
        cor_nesting_scan(&nesting, at, at + 1);
        extent.depth = nesting.depth;
        if (!check_extent(&extent, err))
            return false;
    }
    return true;
}

/* YAML. Each alias counts as a copy of its anchor. */

struct anchor {
    struct cor_extent extent;
    char name[];
};

struct counter {
    yaml_parser_t parser;
    yaml_event_t event;
    struct cor_error *err; /* its code stays COR_OK unless a limit is passed */

    struct cor_extent written; /* the values and the depth are those of the text alone */
    struct cor_extent aliased;
    struct cor_map anchors;
};

static bool advance(struct counter *counter)
{
    yaml_event_delete(&counter->event);
    return yaml_parser_parse(&counter->parser, &counter->event);
}

static void forget_anchors(struct counter *counter)
{
    cor_map_each (struct anchor, anchor, &counter->anchors)
        free(anchor);
    cor_map_release(&counter->anchors);
}

static bool keep_anchor(struct counter *counter, const char *name, struct cor_extent extent)
{
    struct anchor *anchor = cor_map_get(&counter->anchors, name)
                                ?: cor_map_add(&counter->anchors, name, struct anchor, name);
    anchor->extent = extent;
    return counter->anchors.len <= MAX_ANCHORS ||
           cor_fail(counter->err, COR_E_INVALID, "more than %d anchors", MAX_ANCHORS);
}

/* `depth` is how many lists and mappings are open, here and below. */
static bool check_at(struct counter *counter, size_t depth)
{
    counter->written.depth = depth;
    return check_extent(&counter->written, counter->err);
}

static bool count_alias(struct counter *counter, size_t depth, struct cor_extent *node)
{
    const char *name = (const char *)counter->event.data.alias.anchor;
    const struct anchor *anchor = cor_map_get(&counter->anchors, name);
    if (!anchor)
        return false;

    *node = anchor->extent;
    struct cor_extent *aliased = &counter->aliased;
    aliased->values += node->values;
    aliased->bytes += node->bytes;
    if (aliased->values > MAX_ALIASED_VALUES || aliased->bytes > (size_t)MAX_ALIASED_MIB << 20)
        return cor_fail(counter->err, COR_E_INVALID,
                        "aliases expand to more than %d values or %d MiB", MAX_ALIASED_VALUES,
                        MAX_ALIASED_MIB);
    counter->written.empties += node->empties;
    return check_at(counter, depth + node->depth);
}

/* Each function starts on its node's first event and stops on the last. False ends the count. */

enum role {
    KEY,
    VALUE, /* of a key */
    ITEM,  /* or a document */
};

static bool count_child(struct counter *counter, enum role role, size_t depth,
                        struct cor_extent *parent);

static bool count_collection(struct counter *counter, size_t depth, struct cor_extent *node)
{
    bool is_mapping = counter->event.type == YAML_MAPPING_START_EVENT;
    *node = (struct cor_extent){.values = 1, .depth = 1};
    if (!check_at(counter, depth + 1))
        return false;
    for (size_t i = 0; advance(counter); i++) {
        if (counter->event.type == (is_mapping ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
            return true;
        enum role role = !is_mapping ? ITEM : i % 2 ? VALUE : KEY;
        if (!count_child(counter, role, depth + 1, node))
            break;
    }
    return false;
}

static bool count_scalar(struct counter *counter, size_t depth, struct cor_extent *node)
{
    *node = (struct cor_extent){.values = 1, .bytes = counter->event.data.scalar.length};
    return check_at(counter, depth);
}

static bool count_node(struct counter *counter, size_t depth, struct cor_extent *node)
{
    if (counter->event.type == YAML_ALIAS_EVENT)
        return count_alias(counter, depth, node);

    cor_auto_free char *anchor = cor_str_copy(cor_yaml_anchor_name(&counter->event));
    bool ok = counter->event.type == YAML_SCALAR_EVENT ? count_scalar(counter, depth, node)
                                                       : count_collection(counter, depth, node);
    return ok && (!anchor || keep_anchor(counter, anchor, *node));
}

/* Counts a node, and adds it to the extent of its `parent`. */
static bool count_child(struct counter *counter, enum role role, size_t depth,
                        struct cor_extent *parent)
{
    struct cor_extent node = {0};
    counter->written.values += role != KEY;
    if (!count_node(counter, depth, &node))
        return false;

    bool is_empty_item = role == ITEM && node.depth == 1 && node.values == 1;
    counter->written.empties += is_empty_item;
    parent->empties += node.empties + is_empty_item;
    parent->values += node.values - (role == KEY);
    parent->bytes += node.bytes;
    if (parent->depth <= node.depth)
        parent->depth = node.depth + 1;
    return check_at(counter, depth);
}

static void count_documents(struct counter *counter)
{
    bool goes_on = true;
    while (goes_on && advance(counter) && counter->event.type != YAML_STREAM_END_EVENT) {
        if (counter->event.type == YAML_DOCUMENT_START_EVENT)
            goes_on = advance(counter) && count_child(counter, ITEM, 0, &(struct cor_extent){0});
        forget_anchors(counter);
    }
}

bool cor_check_yaml_extent(const char *text, size_t len, struct cor_place *place,
                           struct cor_error *err)
{
    struct counter counter = {.err = err};
    cor_yaml_parser_init(&counter.parser, text, len);

    err->code = COR_OK;
    count_documents(&counter);
    *place = cor_place_of(counter.event.start_mark);
    yaml_event_delete(&counter.event);
    yaml_parser_delete(&counter.parser);
    return err->code == COR_OK;
}
