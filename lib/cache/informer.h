/*
 * The informer: lists and watches one collection into a store, and retries every failure but a 404.
 * It is what client-go calls a Reflector and its Store. cluster/cluster.h tells what happens when
 * the link drops.
 */
#ifndef COR_CACHE_INFORMER_H
#define COR_CACHE_INFORMER_H

#include "cache/store.h"
#include "client/client.h"
#include "client/resource.h"

enum cor_informer_state {
    COR_INFORMER_STARTING,
    COR_INFORMER_CANNOT_LIST, /* it cannot list: the store is empty, or too old to use */
    COR_INFORMER_FORBIDDEN,   /* likewise, for want of permission */
    COR_INFORMER_SYNCED,      /* a list has succeeded; a later refusal leaves the store in use */
    COR_INFORMER_UNSERVED,    /* the collection is gone, and the informer has stopped */
};

/* What it points to is borrowed for the informer's life. */
struct cor_informer_options {
    struct cor_loop *loop;
    struct cor_client *client;
    const char *kind; /* for the log */
    struct cor_resource resource;
    const char *ns;               /* "" for all */
    const char *label_selector;   /* or NULL */
    const char *field_selector;   /* or NULL */
    const char *const *only_with; /* as in struct cor_watch; `fields` must keep them */
    const struct cor_fields *fields;
    const struct cor_vec *indexes;

    /* Neither may free the informer, or start or cancel a request. */
    cor_change_fn *on_change;
    void (*on_state)(void *arg); /* also when it becomes stale or fresh */
    void *arg;
};

struct cor_informer;

struct cor_informer *cor_informer_new(const struct cor_informer_options *options);
void cor_informer_free(struct cor_informer *informer);

enum cor_informer_state cor_informer_state(const struct cor_informer *informer);

/* Why it is in COR_INFORMER_CANNOT_LIST or COR_INFORMER_FORBIDDEN; NULL in any other state. */
const struct cor_error *cor_informer_failure(const struct cor_informer *informer);

/* Whether it has failed and not recovered, in any state. */
bool cor_informer_is_failing(const struct cor_informer *informer);

/* Whether it is failing, and no list or watch has worked for that long. */
bool cor_informer_has_failed_for(const struct cor_informer *informer, uint64_t duration_ms);

/*
 * Whether it is synced, but may have missed changes: its watch broke, met a 5xx, expired or got
 * stuck, and it has not caught up yet. Nothing should be planned from its store meanwhile.
 */
bool cor_informer_is_stale(const struct cor_informer *informer);

enum cor_server_state {
    COR_SERVER_UP,
    COR_SERVER_WORKS, /* it is up, and some kind is being watched without trouble */
    COR_SERVER_DOWN,
};

/*
 * While the server is down, the informer starts no request. Once it is up again, the informer
 * lists, unless its watch is still open; then it lists when that breaks.
 */
void cor_informer_set_server_state(struct cor_informer *informer, enum cor_server_state server);

const struct cor_store *cor_informer_store(const struct cor_informer *informer);

/* Starts over, as if no list had succeeded. The store stays as it is until one does. */
void cor_informer_relist(struct cor_informer *informer);

/* Takes in the reply to one of our own requests, ahead of the watch: see cache/mutation_cache.h. */
void cor_informer_learn(struct cor_informer *informer, const struct cor_entry *entry);
void cor_informer_learn_gone(struct cor_informer *informer, const char *key, const char *uid,
                             const char *version);

#endif
