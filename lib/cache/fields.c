#include "cache/fields.h"

#include "base/text.h"
#include "base/vec.h"

#include <stdlib.h>
#include <string.h>

enum {
    NOT_IDENTITY = -1
};

/*
 * A tree with a node for each member that some path names. A node without children stands for a
 * member that is either kept whole or dropped, as `keeps_rest` says.
 */
struct cor_fields {
    struct cor_vec children;
    bool keeps_rest; /* whether the members that have no node are kept */
    int identity;    /* an enum cor_identity_field, or NOT_IDENTITY */
    size_t key_len;
    char key[];
};

static struct cor_fields *node_new(struct cor_span key, bool keeps_rest)
{
    struct cor_fields *node = cor_alloc(sizeof *node + key.len + 1);
    node->keeps_rest = keeps_rest;
    node->identity = NOT_IDENTITY;
    node->key_len = key.len;
    memcpy(node->key, key.data, key.len);
    return node;
}

static struct cor_fields *child_get(const struct cor_fields *node, struct cor_span key)
{
    cor_vec_each (struct cor_fields, child, &node->children) {
        if (child->key_len == key.len && child->key[0] == key.data[0] &&
            memcmp(child->key, key.data, key.len) == 0)
            return child;
    }
    return NULL;
}

static struct cor_fields *child_make(struct cor_fields *node, struct cor_span key)
{
    struct cor_fields *child = child_get(node, key);
    if (!child) {
        child = node_new(key, node->keeps_rest);
        cor_vec_push(&node->children, child);
    }
    return child;
}

static struct cor_span key_of(const struct cor_fields *node)
{
    return (struct cor_span){node->key, node->key_len};
}

static void make_leaf(struct cor_fields *node, bool is_kept)
{
    cor_vec_each (struct cor_fields, child, &node->children)
        cor_fields_free(child);
    cor_vec_release(&node->children);
    node->keeps_rest = is_kept;
}

/* Keeps the member at `path` whole, or drops it if the path starts with "!". Returns its node. */
static struct cor_fields *choose(struct cor_fields *node, const char *path)
{
    bool is_exception = *path == '!';
    path += is_exception;
    while (*path && strcmp(path, "*") != 0)
        node = child_make(node, cor_field_take_key(&path));
    make_leaf(node, !is_exception);
    return node;
}

/*
 * managedFields are as large as the rest of the object, so they are kept only if a path names them.
 */
static void choose_managed_fields(struct cor_fields *fields, const char *const *paths)
{
    choose(fields, "!metadata.managedFields");
    for (; paths && *paths; paths++) {
        if (cor_starts_with(*paths + (**paths == '!'), "metadata.managedFields"))
            choose(fields, *paths);
    }
}

struct cor_fields *cor_fields_new(const char *const *paths)
{
    struct cor_fields *fields = node_new((struct cor_span){"", 0}, false);
    for (const char *const *path = paths; path && *path; path++)
        choose(fields, *path);

    choose(fields, "metadata.creationTimestamp");
    choose(fields, "metadata.deletionTimestamp");
    choose(fields, "metadata.labels");
    choose(fields, "metadata.ownerReferences");
    choose_managed_fields(fields, paths);

    /* These are the same for every object of an informer, and are put back on parsing. */
    choose(fields, "!apiVersion");
    choose(fields, "!kind");

    choose(fields, "!metadata.namespace")->identity = COR_IDENTITY_NAMESPACE;
    choose(fields, "!metadata.name")->identity = COR_IDENTITY_NAME;
    choose(fields, "!metadata.uid")->identity = COR_IDENTITY_UID;
    choose(fields, "!metadata.resourceVersion")->identity = COR_IDENTITY_VERSION;
    return fields;
}

void cor_fields_free(struct cor_fields *fields)
{
    if (fields)
        make_leaf(fields, false);
    free(fields);
}

void cor_fields_add(struct cor_fields *fields, const char *path)
{
    cor_auto(cor_fields) other = cor_fields_new(COR_STRINGS(path));
    cor_fields_merge(fields, other);
}

void cor_fields_merge(struct cor_fields *fields, const struct cor_fields *other)
{
    cor_vec_each (struct cor_fields, child, &fields->children) {
        if (other->keeps_rest && !child_get(other, key_of(child)))
            make_leaf(child, true);
    }
    cor_vec_each (const struct cor_fields, child, &other->children)
        cor_fields_merge(child_make(fields, key_of(child)), child);
    fields->keeps_rest |= other->keeps_rest;
}

static bool is_dropped(const struct cor_fields *node)
{
    return !node->keeps_rest && node->children.len == 0;
}

static bool is_whole(const struct cor_fields *node)
{
    cor_vec_each (const struct cor_fields, child, &node->children) {
        if (!is_whole(child))
            return false;
    }
    return node->keeps_rest;
}

bool cor_fields_are_metadata(const struct cor_fields *fields)
{
    return cor_fields_keep_only(fields, COR_STRINGS("metadata"));
}

bool cor_fields_keep_whole(const struct cor_fields *fields, const char *key)
{
    const struct cor_fields *child = child_get(fields, (struct cor_span){key, strlen(key)});
    return child ? is_whole(child) : fields->keeps_rest;
}

enum cor_keeping cor_fields_enter(const struct cor_fields **fields, const char *key)
{
    const struct cor_fields *child = child_get(*fields, (struct cor_span){key, strlen(key)});
    if (!child)
        return (*fields)->keeps_rest ? COR_KEPT_WHOLE : COR_NOT_KEPT;
    if (child->children.len == 0)
        return child->keeps_rest || child->identity != NOT_IDENTITY ? COR_KEPT_WHOLE : COR_NOT_KEPT;
    *fields = child;
    return COR_KEPT_IN_PART;
}

bool cor_fields_keep_only(const struct cor_fields *fields, const char *const *keys)
{
    cor_vec_each (const struct cor_fields, child, &fields->children) {
        if (!is_dropped(child) && !cor_is_among(child->key, keys))
            return false;
    }
    return !fields->keeps_rest;
}

bool cor_fields_include(const struct cor_fields *fields, const struct cor_fields *other)
{
    cor_vec_each (const struct cor_fields, wanted, &other->children) {
        const struct cor_fields *child = child_get(fields, key_of(wanted));
        if (child ? !cor_fields_include(child, wanted) : !fields->keeps_rest && !is_dropped(wanted))
            return false;
    }
    if (!other->keeps_rest)
        return true;
    cor_vec_each (const struct cor_fields, child, &fields->children) {
        if (!child_get(other, key_of(child)) && !is_whole(child))
            return false;
    }
    return fields->keeps_rest;
}

bool cor_fields_cover(const struct cor_fields *fields, const json_t *patch)
{
    if (!cor_as_object(patch))
        return is_whole(fields);
    cor_each_member (key, value, patch) {
        const struct cor_fields *child = child_get(fields, (struct cor_span){key, strlen(key)});
        if (child ? !cor_fields_cover(child, value) : !fields->keeps_rest)
            return false;
    }
    return true;
}

/*
 * Pruning recurses only as deep as the tree of fields, so deeply nested text cannot overflow the
 * stack. It writes only bytes that it has read, so `out` needs no more room than the input takes.
 */
struct pruner {
    const char *at;
    const char *end;
    char *out;
    struct cor_span *identity;
};

static char peek(struct pruner *pruner)
{
    while (pruner->at < pruner->end && (unsigned char)*pruner->at <= ' ')
        pruner->at++;
    return pruner->at < pruner->end ? *pruner->at : '\0';
}

static bool take_char(struct pruner *pruner, char c)
{
    bool is_next = peek(pruner) == c;
    pruner->at += is_next;
    return is_next;
}

static bool take_value(struct pruner *pruner, struct cor_span *value)
{
    *value = cor_span_of(pruner->at, (size_t)(pruner->end - pruner->at));
    if (value->data)
        pruner->at = value->data + value->len;
    return value->data != NULL;
}

static bool take_key(struct pruner *pruner, struct cor_span *key)
{
    const char *after = peek(pruner) == '"' ? cor_string_scan(pruner->at + 1, pruner->end) : NULL;
    if (!after)
        return false;
    *key = (struct cor_span){pruner->at, (size_t)(after - pruner->at)};
    pruner->at = after;
    return take_char(pruner, ':');
}

static void put(struct pruner *pruner, struct cor_span text)
{
    pruner->out = mempcpy(pruner->out, text.data, text.len);
}

static void put_char(struct pruner *pruner, char c)
{
    *pruner->out++ = c;
}

static bool copy_value(struct pruner *pruner)
{
    struct cor_span value;
    if (!take_value(pruner, &value))
        return false;
    put(pruner, value);
    return true;
}

static void separate(struct pruner *pruner)
{
    char last = pruner->out[-1];
    if (last != '{' && last != '[')
        put_char(pruner, ',');
}

static bool prune_object(struct pruner *pruner, const struct cor_fields *node);

static bool prune_element(struct pruner *pruner, const struct cor_fields *node)
{
    separate(pruner);
    return peek(pruner) == '{' ? prune_object(pruner, node) : copy_value(pruner);
}

static inline bool prune_collection(struct pruner *pruner, const struct cor_fields *node,
                                    const char brackets[2],
                                    bool (*prune_part)(struct pruner *, const struct cor_fields *))
{
    if (!take_char(pruner, brackets[0]))
        return false;
    put_char(pruner, brackets[0]);
    if (peek(pruner) != brackets[1]) {
        do {
            if (!prune_part(pruner, node))
                return false;
        } while (take_char(pruner, ','));
    }
    if (!take_char(pruner, brackets[1]))
        return false;
    put_char(pruner, brackets[1]);
    return true;
}

static bool prune_member(struct pruner *pruner, const struct cor_fields *node)
{
    struct cor_span key;
    if (!take_key(pruner, &key))
        return false;

    const struct cor_fields *child = child_get(node, (struct cor_span){key.data + 1, key.len - 2});
    if (child && child->identity != NOT_IDENTITY)
        return take_value(pruner, &pruner->identity[child->identity]);
    if (child ? is_dropped(child) : !node->keeps_rest)
        return take_value(pruner, &(struct cor_span){0});

    separate(pruner);
    put(pruner, key);
    put_char(pruner, ':');
    bool is_partial = child && child->children.len > 0;
    if (is_partial && peek(pruner) == '{')
        return prune_object(pruner, child);
    if (is_partial && peek(pruner) == '[')
        return prune_collection(pruner, child, "[]", prune_element);
    return copy_value(pruner);
}

static bool prune_object(struct pruner *pruner, const struct cor_fields *node)
{
    return prune_collection(pruner, node, "{}", prune_member);
}

bool cor_fields_prune(const struct cor_fields *fields, struct cor_span text, struct cor_buf *out,
                      struct cor_span identity[COR_IDENTITY_COUNT])
{
    if (!text.data)
        return false;
    struct pruner pruner = {text.data, text.data + text.len, cor_buf_reserve(out, text.len),
                            identity};
    bool is_object = prune_object(&pruner, fields);
    cor_buf_commit(out, pruner.out);
    return is_object;
}
