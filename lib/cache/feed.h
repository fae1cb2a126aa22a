/*
 * The objects of one kind and selector, shared by every controller that watches them.
 *
 * A feed works out which version of its kind to use, and has informers only while the server
 * serves that and some controller wants it.
 */
#ifndef COR_CACHE_FEED_H
#define COR_CACHE_FEED_H

#include "cache/informer.h"
#include "client/discovery.h"

#include <coracle/controller.h>

/* What feeds share. */
struct cor_feed_context {
    struct cor_loop *loop;
    struct cor_client *client;
    struct cor_discovery *discovery;
    const char *const *namespaces; /* ends in NULL; NULL for all */
    struct cor_timer *review;      /* started when cor_feed_review() may have something to do */
};

struct cor_feed;

/* For the kind, selection and reach of `watch`. Borrows both. */
struct cor_feed *cor_feed_new(const struct cor_feed_context *context,
                              const struct cor_watch *watch);
void cor_feed_free(struct cor_feed *feed);

const struct cor_kind *cor_feed_kind(const struct cor_feed *feed);

/* Whether it has the objects that `watch` asks for. */
bool cor_feed_suits(const struct cor_feed *feed, const struct cor_watch *watch);

/* Whether it watches `ns`. */
bool cor_feed_reaches(const struct cor_feed *feed, const char *ns);

/* Adds the fields and indexes of `watch`, and an observer if there is one. Only before the feed is
 * wanted. */
void cor_feed_subscribe(struct cor_feed *feed, const struct cor_watch *watch,
                        cor_change_fn *on_change, void *arg);

/* Keeps one more field. Only before the feed is wanted. */
void cor_feed_keep(struct cor_feed *feed, const char *field);

/* Has its events read as they come, however many they are. Only before it is wanted. */
void cor_feed_make_prompt(struct cor_feed *feed);

/* Counts one more, or one fewer, that wants the objects. */
void cor_feed_want(struct cor_feed *feed, bool is_wanted);

/* Follows discovery and the informer. `has_news` says that discovery has finished a round. */
void cor_feed_review(struct cor_feed *feed, bool has_news);

/* The last definite answer. */
enum cor_served cor_feed_served(const struct cor_feed *feed);
enum cor_kind_state cor_feed_state(const struct cor_feed *feed);

/* Whether the state is COR_KIND_UNKNOWN only because the first attempt has not ended. */
bool cor_feed_is_starting(const struct cor_feed *feed);

/* See cor_informer_relist(). */
void cor_feed_relist(struct cor_feed *feed);

/* Why it is not synced, if a list has failed; else NULL. */
const struct cor_error *cor_feed_failure(const struct cor_feed *feed);

/* Whether a list or watch has been failing for longer than that, synced or not. */
bool cor_feed_has_failed_for(const struct cor_feed *feed, uint64_t duration_ms);

/* See cor_informer_is_cut_off() and what follows it. These are for all its informers. */
bool cor_feed_is_cut_off(const struct cor_feed *feed);
size_t cor_feed_resumptions(const struct cor_feed *feed);
void cor_feed_recall(struct cor_feed *feed);

struct cor_feed_usage {
    size_t informers;
    size_t failing; /* of the informers */
    size_t objects;
    size_t bytes; /* see cor_entry_size() */
};

/* Adds its own to `usage`. It visits every entry, and parses none. */
void cor_feed_add_usage(const struct cor_feed *feed, struct cor_feed_usage *usage);

/* As it was last served. */
const struct cor_resource *cor_feed_resource(const struct cor_feed *feed);
const char *cor_feed_api_version(const struct cor_feed *feed);
bool cor_feed_keeps_status_field(const struct cor_feed *feed, const char *field);

/* These find nothing without an informer. Lists come by namespace and name. */
const struct cor_entry *cor_feed_get(const struct cor_feed *feed, const char *key);
void cor_feed_list(const struct cor_feed *feed, struct cor_vec *found);
void cor_feed_find(const struct cor_feed *feed, const struct cor_index *index, const char *ns,
                   const char *value, struct cor_vec *found);
size_t cor_feed_count(const struct cor_feed *feed, const struct cor_index *index, const char *ns,
                      const char *value);

void cor_feed_index_values(const struct cor_feed *feed, const struct cor_index *index,
                           json_t *values);

json_t *cor_feed_object_new(const struct cor_feed *feed, const struct cor_entry *entry);

/* Takes in the reply to one of our own requests: see cache/mirror.h. */
void cor_feed_learn(struct cor_feed *feed, struct cor_span object);
void cor_feed_learn_gone(struct cor_feed *feed, const char *key, const char *uid,
                         const char *version);

#endif
