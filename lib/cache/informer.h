/*
 * The informer: lists and watches one collection into a store, and retries every failure but a 404.
 * It is what client-go calls a Reflector and its Store. After a failure it resumes its watch, and
 * lists again only if it must.
 *
 * Two words recur. The informer is synced once a list has succeeded. A synced informer is stale
 * while it is known to be behind the server, and fresh otherwise.
 */
#ifndef COR_CACHE_INFORMER_H
#define COR_CACHE_INFORMER_H

#include "cache/store.h"
#include "client/client.h"
#include "client/resource.h"

enum cor_informer_state {
    COR_INFORMER_STARTING,
    COR_INFORMER_CANNOT_LIST, /* it keeps failing: the store is empty, or too old to use */
    COR_INFORMER_FORBIDDEN,   /* likewise, for want of permission */
    COR_INFORMER_SYNCED,      /* a list has succeeded; it may be stale all the same */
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
    /* The fields to keep of an object that fails `only_with`. With NULL, it is dropped. */
    const struct cor_fields *others_fields;
    const struct cor_vec *indexes;
    bool lists_once; /* and never watches */

    /* Neither may free the informer, or start or cancel a request. */
    cor_change_fn *on_change;
    void (*on_state)(void *arg); /* whenever a function below may give another answer */
    void *arg;
};

struct cor_informer;

struct cor_informer *cor_informer_new(const struct cor_informer_options *options);
void cor_informer_free(struct cor_informer *informer);

enum cor_informer_state cor_informer_state(const struct cor_informer *informer);

/* Why it is not synced, if a request has failed; else NULL. */
const struct cor_error *cor_informer_failure(const struct cor_informer *informer);

/* Whether it has failed and not recovered, in any state. */
bool cor_informer_is_failing(const struct cor_informer *informer);

/* Whether it is failing, and no list or watch has worked for that long. */
bool cor_informer_has_failed_for(const struct cor_informer *informer, uint64_t duration_ms);

/*
 * Whether it is synced, but known to be behind: its watch has failed, and the next has not caught
 * up yet. Nothing should be planned from its store meanwhile.
 */
bool cor_informer_is_stale(const struct cor_informer *informer);

const struct cor_store *cor_informer_store(const struct cor_informer *informer);

/* Makes it stale until its store has every change that the server has stored by now. */
void cor_informer_catch_up(struct cor_informer *informer);

/* Makes it stale until a new list is complete. This also restarts one that is unserved. */
void cor_informer_relist(struct cor_informer *informer);

/* Takes in the reply to one of our own requests, ahead of the watch: see cache/mutation_cache.h. */
void cor_informer_learn(struct cor_informer *informer, const struct cor_entry *entry);
void cor_informer_learn_gone(struct cor_informer *informer, const char *key, const char *uid,
                             const char *version);

/*
 * The rest is for cluster/cluster.c, which leads many informers through an outage together. It
 * holds them all while the server is down, and then resumes them. A few are chosen to make the
 * restore check (cache/restore_check.h) for all, and none counts as fresh until those few have a
 * result.
 *
 * An informer that no cluster leads retries with backoff, and makes its own restore check.
 */

/* Whether it is held, or its last request found the server unavailable or got a 401. */
bool cor_informer_has_lost_link(const struct cor_informer *informer);

/*
 * Keeps it from starting a request until it is resumed. If the server is down, this also cancels
 * its watch.
 */
void cor_informer_hold(struct cor_informer *informer, bool is_server_down);

/*
 * Lets it send requests again. With `must_check`, it makes the restore check for the others.
 * Without, it skips its own check if it can. Either way it stays stale until
 * cor_informer_end_restore_check(), since another informer may yet find a restore.
 */
void cor_informer_resume(struct cor_informer *informer, bool must_check);
void cor_informer_end_restore_check(struct cor_informer *informer);

/* Makes it do the check that it skipped, because an informer that was to check has given up. */
void cor_informer_check_alone(struct cor_informer *informer);

/*
 * The resource version of the newest change that it knows, or "1" if it knows none. The newer that
 * is, the more restores its check can find. NULL if it cannot check for others, as while it is
 * listing.
 */
const char *cor_informer_newest_version(const struct cor_informer *informer);

/* Whether it was resumed with `must_check`, and has no result yet. */
bool cor_informer_is_checking(const struct cor_informer *informer);

/* Whether that check has ended without a result, since the last cor_informer_check_alone(). */
bool cor_informer_has_given_up_check(const struct cor_informer *informer);

/* Whether it has found signs of a restore, since the last cor_informer_relist(). */
bool cor_informer_has_found_restore(const struct cor_informer *informer);

/* Whether it has caught up, and its watch has not failed since. */
bool cor_informer_is_watching(const struct cor_informer *informer);

/*
 * Tells it whether any informer of the cluster is watching. Only then do its failures count towards
 * COR_INFORMER_CANNOT_LIST and COR_INFORMER_FORBIDDEN once it has synced.
 */
void cor_informer_set_others_watching(struct cor_informer *informer, bool are_others_watching);

#endif
