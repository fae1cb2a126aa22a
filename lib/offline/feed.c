#include "offline/feed.h"

static void add_line(struct cor_feed *feed, const char *type, const json_t *object)
{
    cor_buf_printf(feed->out, "{\"type\":\"%s\",\"object\":", type);
    cor_json_write(feed->out, object);
    cor_buf_add_str(feed->out, "}\n");
}

static void add_event(struct cor_feed *feed, const char *type, const json_t *object)
{
    json_auto_t *shown = cor_route_shown_new(feed->route, object);
    add_line(feed, type, shown);
}

void cor_feed_report(struct cor_feed *feed, const struct cor_revision *revision)
{
    if (revision->number <= feed->start_version)
        return;

    bool was_selected = cor_route_selects(feed->route, revision->before);
    if (cor_route_selects(feed->route, revision->after)) {
        add_event(feed, was_selected ? "MODIFIED" : "ADDED", revision->after);
    } else if (was_selected) {
        /* Gone or merely relabelled, it is shown as it last matched, at the new version. */
        json_auto_t *last = cor_copy(revision->before);
        cor_ledger_stamp(last, revision->number);
        add_event(feed, "DELETED", last);
    }
}

static void replay(void *feed, const struct cor_revision *revision)
{
    cor_feed_report(feed, revision);
}

static void add_current_state(struct cor_feed *feed, const struct cor_ledger *ledger)
{
    json_auto_t *objects = cor_ledger_list_new(ledger, feed->route->kind);
    cor_each (object, objects) {
        if (cor_route_selects(feed->route, object))
            add_event(feed, "ADDED", object);
    }
}

bool cor_feed_start(struct cor_feed *feed, const struct cor_ledger *ledger)
{
    feed->start_version = cor_route_number(feed->route, "resourceVersion");
    if (!feed->start_version) {
        add_current_state(feed, ledger);
        return true;
    }
    if (cor_ledger_replay(ledger, feed->route->kind, feed->start_version, replay, feed))
        return true;

    json_auto_t *refusal = cor_refusal_new(410, "Expired", "too old resource version");
    add_line(feed, "ERROR", refusal);
    return false;
}

void cor_feed_bookmark(struct cor_feed *feed, const struct cor_ledger *ledger)
{
    if (!cor_is(feed->route->query, "true", "allowWatchBookmarks") ||
        cor_ledger_version(ledger) < feed->start_version)
        return;

    json_auto_t *mark = cor_object_new();
    cor_set_str(mark, feed->route->kind->name, "kind");
    cor_ledger_stamp(mark, cor_ledger_version(ledger));
    add_event(feed, "BOOKMARK", mark);
}
