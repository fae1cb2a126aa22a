#include "fake/reads.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SNAPSHOTS = 64
};

/* A continue token reads "<id>-<index of the next item>". */
struct snapshot {
    uint64_t id;
    uint64_t version;
    json_t *items;
};

static void drop(struct cor_pages *pages, struct snapshot *snapshot)
{
    cor_vec_remove(&pages->snapshots, snapshot);
    json_decref(snapshot->items);
    free(snapshot);
}

void cor_pages_release(struct cor_pages *pages)
{
    while (pages->snapshots.len)
        drop(pages, pages->snapshots.items[0]);
    cor_vec_release(&pages->snapshots);
}

static struct snapshot *begin(struct cor_pages *pages, const struct cor_storage *storage,
                              const struct cor_route *route)
{
    struct snapshot *snapshot = cor_alloc(sizeof *snapshot);
    *snapshot =
        (struct snapshot){++pages->lists_started, cor_storage_version(storage), cor_array_new()};
    json_auto_t *objects = cor_storage_list_new(storage, route->kind);
    cor_each (object, objects) {
        if (cor_route_selects(route, object))
            cor_list_add(snapshot->items, object);
    }

    if (pages->snapshots.len == MAX_SNAPSHOTS)
        drop(pages, pages->snapshots.items[0]);
    cor_vec_push(&pages->snapshots, snapshot);
    return snapshot;
}

static struct snapshot *resume(const struct cor_pages *pages, const char *token, size_t *index)
{
    char *rest;
    uint64_t id = strtoull(token, &rest, 10);
    *index = *rest ? strtoul(rest + 1, NULL, 10) : 0;
    cor_vec_each (struct snapshot, snapshot, &pages->snapshots) {
        if (snapshot->id == id)
            return snapshot;
    }
    return NULL;
}

static bool is_built_in(const struct cor_kind *kind)
{
    return !strchr(kind->group, '.') || cor_ends_with(kind->group, ".k8s.io");
}

static json_t *item_new(const struct cor_route *route, const json_t *object)
{
    json_t *item = cor_route_shown_new(route, object);
    /* A real server names a built-in kind only once, on the list. */
    if (is_built_in(route->kind) && !route->wants_metadata) {
        cor_unset(item, "apiVersion");
        cor_unset(item, "kind");
    }
    return item;
}

static json_t *empty_page_new(const struct cor_route *route, uint64_t version)
{
    cor_auto_free char *kind =
        cor_format("%sList", route->wants_metadata ? "PartialObjectMetadata" : route->kind->name);
    json_t *page = cor_object_new();
    cor_set_str(page, route->wants_metadata ? "meta.k8s.io/v1" : route->api_version, "apiVersion");
    cor_set_str(page, kind, "kind");
    cor_put(page, cor_array_new(), "items");
    cor_storage_stamp(page, version);
    return page;
}

void cor_pages_answer(struct cor_pages *pages, const struct cor_storage *storage,
                      const struct cor_route *route, struct cor_answer *answer)
{
    const char *token = cor_get_str(route->query, "continue");
    size_t index = 0;
    struct snapshot *snapshot = token ? resume(pages, token, &index) : begin(pages, storage, route);
    if (!snapshot) {
        cor_answer_refuse(answer, 410, "Expired", "the continue parameter is too old");
        return;
    }

    json_auto_t *page = empty_page_new(route, snapshot->version);
    uint64_t room = cor_route_number(route, "limit") ?: UINT64_MAX;
    for (; room && index < cor_len(snapshot->items); room--)
        cor_push(page, item_new(route, cor_at(snapshot->items, index++)), "items");

    if (index < cor_len(snapshot->items)) {
        cor_auto_free char *next = cor_format("%" PRIu64 "-%zu", snapshot->id, index);
        cor_set_str(page, next, "metadata", "continue");
    } else {
        drop(pages, snapshot);
    }
    cor_answer_json(answer, 200, page);
}

static void add_line(struct cor_stream *stream, const char *type, const json_t *object)
{
    cor_buf_printf(stream->out, "{\"type\":\"%s\",\"object\":", type);
    cor_json_write(stream->out, object);
    cor_buf_add_str(stream->out, "}\n");
}

static void add_event(struct cor_stream *stream, const char *type, const json_t *object)
{
    json_auto_t *shown = cor_route_shown_new(stream->route, object);
    add_line(stream, type, shown);
}

void cor_stream_report(struct cor_stream *stream, const struct cor_revision *revision)
{
    if (revision->number <= stream->start_version)
        return;

    bool was_selected = cor_route_selects(stream->route, revision->before);
    if (cor_route_selects(stream->route, revision->after)) {
        add_event(stream, was_selected ? "MODIFIED" : "ADDED", revision->after);
    } else if (was_selected) {
        /* Gone or merely relabelled, it is shown as it last matched, at the new version. */
        json_auto_t *last = cor_copy(revision->before);
        cor_storage_stamp(last, revision->number);
        add_event(stream, "DELETED", last);
    }
}

static void replay(void *stream, const struct cor_revision *revision)
{
    cor_stream_report(stream, revision);
}

static void add_current_state(struct cor_stream *stream, const struct cor_storage *storage)
{
    json_auto_t *objects = cor_storage_list_new(storage, stream->route->kind);
    cor_each (object, objects) {
        if (cor_route_selects(stream->route, object))
            add_event(stream, "ADDED", object);
    }
}

bool cor_stream_start(struct cor_stream *stream, const struct cor_storage *storage)
{
    stream->start_version = cor_route_number(stream->route, "resourceVersion");
    if (!stream->start_version) {
        add_current_state(stream, storage);
        return true;
    }
    if (cor_storage_replay(storage, stream->route->kind, stream->start_version, replay, stream))
        return true;

    json_auto_t *refusal = cor_refusal_new(410, "Expired", "too old resource version");
    add_line(stream, "ERROR", refusal);
    return false;
}

void cor_stream_bookmark(struct cor_stream *stream, const struct cor_storage *storage)
{
    if (!cor_is(stream->route->query, "true", "allowWatchBookmarks") ||
        cor_storage_version(storage) < stream->start_version)
        return;

    json_auto_t *mark = cor_object_new();
    cor_set_str(mark, stream->route->kind->name, "kind");
    cor_storage_stamp(mark, cor_storage_version(storage));
    add_event(stream, "BOOKMARK", mark);
}
