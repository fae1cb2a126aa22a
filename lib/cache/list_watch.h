/*
 * An informer's requests, one at a time: it builds each, and cuts the reply into entries as its
 * bytes arrive. What to send next is for cache/informer.c to decide.
 */
#ifndef COR_CACHE_LIST_WATCH_H
#define COR_CACHE_LIST_WATCH_H

#include "cache/informer.h"
#include "cache/scanner.h"

enum {
    COR_SHORTEST_WATCH_MS = 900 /* a watch that ends sooner with no event counts as failed */
};

/* How a request ended. It is borrowed until the callback returns. */
struct cor_list_watch_result {
    struct cor_error error;
    bool is_broken_off; /* the error is the link's, and not something that the server said */
    bool was_accepted;  /* the reply began with a 2xx */
    uint64_t retry_after_ms;
    uint64_t lasted_ms;

    size_t change_bytes; /* of a watch's events, bookmarks aside */
    const char *version; /* of a list */
    const char *token;   /* for a list's next page; NULL after the last */
};

/* Only `on_done` may start or cancel a request. */
struct cor_list_watch_handler {
    void (*on_item)(void *arg, const struct cor_entry *entry);
    void (*on_change)(void *arg, const struct cor_entry *entry, bool is_deleted);
    void (*on_bookmark)(void *arg, const char *version);
    void (*on_done)(void *arg, const struct cor_list_watch_result *result);
};

/* Zero it, and then set the first three members, which it borrows. */
struct cor_list_watch {
    const struct cor_informer_options *options;
    const struct cor_list_watch_handler *handler;
    void *arg;

    struct cor_call *call; /* NULL between requests */
    bool limits_silence;   /* see struct cor_response */
    /* Of the last reply that a proxy could have made up: see client/reply.h. */
    bool had_audit_id;
    bool is_watch;
    uint64_t started_ms;
    size_t change_bytes;
    struct cor_scanner scanner;
    struct cor_error stream_error; /* found in the body */
};

/* A page of at most `limit` objects, or all for 0. `token` is NULL for the first page. */
void cor_list_watch_list(struct cor_list_watch *list_watch, unsigned limit, const char *token);

/* A list of one object's metadata: the object at `key`, or any object if that is NULL. */
void cor_list_watch_look_up(struct cor_list_watch *list_watch, const char *key);

/* Whether its watches ask for bookmarks. */
bool cor_list_watch_needs_bookmarks(const struct cor_list_watch *list_watch);

/* A watch from `version`, which the server is to end after `seconds`. */
void cor_list_watch_watch(struct cor_list_watch *list_watch, const char *version, uint64_t seconds);

/* Ends the request under way, if any. No callback follows, and nothing is left to release. */
void cor_list_watch_cancel(struct cor_list_watch *list_watch);

#endif
