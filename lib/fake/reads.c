/* The fake API server's get, list and watch. */
#include "fake/request.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SNAPSHOTS = 64
};

/*
 * All pages of a list come from one snapshot, which is taken for the first. A continue token reads
 * "<id>-<index of the next item>".
 */
struct snapshot {
    uint64_t id;
    uint64_t version;
    json_t *items;
};

void cor_fake_get(struct cor_fake_request *request)
{
    const json_t *object = cor_storage_get(request->server->storage, request->kind, request->key);
    if (object)
        cor_fake_respond_object(request, 200, object);
    else
        cor_fake_not_found(request);
}

static json_t *selected_new(const struct cor_fake_request *request)
{
    json_auto_t *objects = cor_storage_list_new(request->server->storage, request->kind);
    json_t *selected = cor_array_new();
    cor_each (object, objects) {
        if (cor_fake_selects(request, object))
            cor_list_add(selected, object);
    }
    return selected;
}

/* Lists. */

static void drop(struct cor_fake_server *server, struct snapshot *snapshot)
{
    cor_vec_remove(&server->snapshots, snapshot);
    json_decref(snapshot->items);
    free(snapshot);
}

void cor_fake_drop_snapshots(struct cor_fake_server *server)
{
    while (server->snapshots.len)
        drop(server, server->snapshots.items[0]);
    cor_vec_release(&server->snapshots);
}

static struct snapshot *take_snapshot(const struct cor_fake_request *request)
{
    struct cor_fake_server *server = request->server;
    if (server->snapshots.len == MAX_SNAPSHOTS)
        drop(server, server->snapshots.items[0]);

    struct snapshot *snapshot = cor_alloc(sizeof *snapshot);
    snapshot->id = ++server->lists_started;
    snapshot->version = cor_storage_version(server->storage);
    snapshot->items = selected_new(request);
    cor_vec_push(&server->snapshots, snapshot);
    return snapshot;
}

static struct snapshot *resume(const struct cor_fake_server *server, const char *token,
                               size_t *index)
{
    char *rest;
    uint64_t id = strtoull(token, &rest, 10);
    *index = *rest ? strtoul(rest + 1, NULL, 10) : 0;
    cor_vec_each (struct snapshot, snapshot, &server->snapshots) {
        if (snapshot->id == id)
            return snapshot;
    }
    return NULL;
}

static bool is_built_in(const struct cor_kind *kind)
{
    return !strchr(kind->group, '.') || cor_ends_with(kind->group, ".k8s.io");
}

static json_t *item_new(const struct cor_fake_request *request, const json_t *object)
{
    json_t *item = cor_fake_converted_new(request, object);
    /* A real server names a built-in kind only once, on the list. */
    if (is_built_in(request->kind) && !request->wants_metadata) {
        cor_unset(item, "apiVersion");
        cor_unset(item, "kind");
    }
    return item;
}

static json_t *empty_page_new(const struct cor_fake_request *request, uint64_t version)
{
    cor_auto_free char *kind = cor_format(
        "%sList", request->wants_metadata ? "PartialObjectMetadata" : request->kind->name);
    json_t *page = cor_object_new();
    cor_set_str(page, request->wants_metadata ? "meta.k8s.io/v1" : request->api_version,
                "apiVersion");
    cor_set_str(page, kind, "kind");
    cor_put(page, cor_array_new(), "items");
    cor_storage_stamp(page, version);
    return page;
}

void cor_fake_list(struct cor_fake_request *request)
{
    const char *token = cor_get_str(request->query, "continue");
    size_t index = 0;
    struct snapshot *snapshot =
        token ? resume(request->server, token, &index) : take_snapshot(request);
    if (!snapshot) {
        cor_fake_refuse(request, 410, "Expired", "the continue parameter is too old");
        return;
    }

    json_auto_t *page = empty_page_new(request, snapshot->version);
    uint64_t room = cor_fake_query_number(request, "limit") ?: UINT64_MAX;
    for (; room && index < cor_len(snapshot->items); room--)
        cor_push(page, item_new(request, cor_at(snapshot->items, index++)), "items");

    if (index < cor_len(snapshot->items)) {
        cor_auto_free char *next = cor_format("%" PRIu64 "-%zu", snapshot->id, index);
        cor_set_str(page, next, "metadata", "continue");
    } else {
        drop(request->server, snapshot);
    }
    cor_fake_respond(request, 200, page);
}

/* Watches. */

static void add_line(struct cor_fake_request *watch, const char *type, const json_t *object)
{
    cor_buf_printf(&watch->response, "{\"type\":\"%s\",\"object\":", type);
    cor_json_write(&watch->response, object);
    cor_buf_add_str(&watch->response, "}\n");
}

static void add_event(struct cor_fake_request *watch, const char *type, const json_t *object)
{
    json_auto_t *converted = cor_fake_converted_new(watch, object);
    add_line(watch, type, converted);
}

void cor_fake_watch_report(void *arg, const struct cor_revision *revision)
{
    struct cor_fake_request *watch = arg;
    if (revision->number <= watch->start_version)
        return;

    bool was_selected = cor_fake_selects(watch, revision->before);
    if (cor_fake_selects(watch, revision->after)) {
        add_event(watch, was_selected ? "MODIFIED" : "ADDED", revision->after);
    } else if (was_selected) {
        /* The object was deleted, or stopped matching. Either way a real server sends its last
         * matching form, with the new resource version. */
        json_auto_t *last = cor_copy(revision->before);
        cor_storage_stamp(last, revision->number);
        add_event(watch, "DELETED", last);
    }
}

bool cor_fake_watch_start(struct cor_fake_request *watch)
{
    watch->status = 200;
    watch->start_version = cor_fake_query_number(watch, "resourceVersion");
    if (!watch->start_version) {
        json_auto_t *objects = selected_new(watch);
        cor_each (object, objects)
            add_event(watch, "ADDED", object);
        return true;
    }

    if (cor_storage_replay(watch->server->storage, watch->kind, watch->start_version,
                           cor_fake_watch_report, watch))
        return true;
    json_auto_t *failure = cor_fake_failure_new(410, "Expired", "too old resource version");
    add_line(watch, "ERROR", failure);
    return false;
}

void cor_fake_watch_bookmark(struct cor_fake_request *watch)
{
    uint64_t version = cor_storage_version(watch->server->storage);
    if (!cor_is(watch->query, "true", "allowWatchBookmarks") || version < watch->start_version)
        return;

    json_auto_t *bookmark = cor_object_new();
    cor_set_str(bookmark, watch->kind->name, "kind");
    cor_storage_stamp(bookmark, version);
    add_event(watch, "BOOKMARK", bookmark);
}
