/* Lists and watches one collection into a store, through every failure, until it is freed. */
#ifndef COR_CACHE_INFORMER_H
#define COR_CACHE_INFORMER_H

#include "cache/store.h"
#include "client/client.h"
#include "client/resource.h"

enum cor_informer_state {
    COR_INFORMER_STARTING,
    COR_INFORMER_FAILING,   /* no list has succeeded, and one has failed */
    COR_INFORMER_FORBIDDEN, /* likewise, for want of permission */
    COR_INFORMER_SYNCED,    /* a list has succeeded; later failures leave the store as it is */
    COR_INFORMER_UNSERVED,  /* the collection is gone, and the informer has stopped */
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
    void (*on_state)(void *arg); /* also when it is cut off, and when that ends or it resumes */
    void *arg;
};

struct cor_informer;

struct cor_informer *cor_informer_new(const struct cor_informer_options *options);
void cor_informer_free(struct cor_informer *informer);

enum cor_informer_state cor_informer_state(const struct cor_informer *informer);
/* Why it is failing or forbidden; NULL in any other state. */
const struct cor_error *cor_informer_failure(const struct cor_informer *informer);

/* Whether it has failed and not recovered, in any state. */
bool cor_informer_is_failing(const struct cor_informer *informer);

/* Whether it is failing, and no list or watch has worked for that long. */
bool cor_informer_has_failed_for(const struct cor_informer *informer, uint64_t duration_ms);

/*
 * Whether it is synced but has lost the server, which may come back from a backup with objects that
 * the store lacks. It ends when the informer resumes, or 15 s after cor_informer_recall().
 */
bool cor_informer_is_cut_off(const struct cor_informer *informer);

/* How often it has ended a list, or found that it can watch on after a break. */
size_t cor_informer_resumptions(const struct cor_informer *informer);

/*
 * Says that the server answers. If it is cut off, it tries again within a second; but this brings
 * no check sooner than 10 s after the start of the watch that broke.
 */
void cor_informer_recall(struct cor_informer *informer);

const struct cor_store *cor_informer_store(const struct cor_informer *informer);

/* Starts over, as if no list had succeeded. The store stays as it is until one does. */
void cor_informer_relist(struct cor_informer *informer);

/* Takes in the reply to one of our own requests, ahead of the watch: see cache/mutation_cache.h. */
void cor_informer_learn(struct cor_informer *informer, const struct cor_entry *entry);
void cor_informer_learn_gone(struct cor_informer *informer, const char *key, const char *uid,
                             const char *version);

#endif
