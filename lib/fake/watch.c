#include "fake/watch.h"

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
