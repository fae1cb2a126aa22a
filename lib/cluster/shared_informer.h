/*
 * The cached objects of one kind and selector, shared by every controller that watches them.
 *
 * It finds out from discovery which version of the kind to use. Then it runs one informer
 * (cache/informer.h) for each watched namespace, or one for all, but only while the server serves
 * the kind and some controller wants it.
 */
#ifndef COR_CLUSTER_SHARED_INFORMER_H
#define COR_CLUSTER_SHARED_INFORMER_H

#include "cache/informer.h"
#include "client/discovery.h"

#include <coracle/controller.h>

struct cor_cluster;
struct cor_shared_informer;

/* For the kind, selectors and namespaces of `watch`. Borrows both. */
struct cor_shared_informer *cor_shared_informer_new(struct cor_cluster *cluster,
                                                    const struct cor_watch *watch);

/* For a kind of coracle/dynamic.h, which is borrowed. It caches only metadata. */
struct cor_shared_informer *cor_shared_informer_dynamic_new(struct cor_cluster *cluster,
                                                            const struct cor_kind *kind);
void cor_shared_informer_free(struct cor_shared_informer *shared);

const struct cor_kind *cor_shared_informer_kind(const struct cor_shared_informer *shared);

/* Whether it has the objects that `watch` asks for. */
bool cor_shared_informer_suits(const struct cor_shared_informer *shared,
                               const struct cor_watch *watch);

/* The namespaces that it watches, ending in NULL; "" stands for all. */
const char *const *cor_shared_informer_namespaces(const struct cor_shared_informer *shared);

/* Whether it watches `ns`. */
bool cor_shared_informer_watches_namespace(const struct cor_shared_informer *shared,
                                           const char *ns);

/*
 * Adds `fields` and `indexes` to those that it keeps, and calls `on_change` for each change. It
 * must suit `watch`, and must not be running yet.
 */
void cor_shared_informer_subscribe(struct cor_shared_informer *shared,
                                   const struct cor_watch *watch, const struct cor_fields *fields,
                                   const struct cor_vec *indexes, cor_change_fn *on_change,
                                   void *arg);

/* Calls `on_change` for each change. Unlike subscribing, this is allowed while it runs. */
void cor_shared_informer_listen(struct cor_shared_informer *shared, cor_change_fn *on_change,
                                void *arg);
size_t cor_shared_informer_subscriber_count(const struct cor_shared_informer *shared);

/* Counts one more, or one fewer, controller that wants it to run. */
void cor_shared_informer_want(struct cor_shared_informer *shared, bool is_wanted);

/* Starts or stops its informers, to match discovery. */
void cor_shared_informer_update(struct cor_shared_informer *shared);

/* Adds each struct cor_informer that it runs. They are valid until it is updated or unwanted. */
void cor_shared_informer_collect(const struct cor_shared_informer *shared,
                                 struct cor_vec *informers);

/* Discovery's last definite answer. */
enum cor_served cor_shared_informer_served(const struct cor_shared_informer *shared);
enum cor_kind_state cor_shared_informer_state(const struct cor_shared_informer *shared);

/* Whether the state is COR_KIND_UNKNOWN only because the first list is not complete. */
bool cor_shared_informer_is_starting(const struct cor_shared_informer *shared);

/* Why it is not synced, if a request has failed; else NULL. */
const struct cor_error *cor_shared_informer_failure(const struct cor_shared_informer *shared);

/* Whether a list or watch has been failing for longer than that, synced or not. */
bool cor_shared_informer_has_failed_for(const struct cor_shared_informer *shared,
                                        uint64_t duration_ms);

/* See cor_informer_is_stale(). */
bool cor_shared_informer_is_stale(const struct cor_shared_informer *shared);

struct cor_shared_informer_usage {
    size_t informers;
    size_t failing; /* of the informers */
    size_t objects;
    size_t bytes; /* see cor_entry_size() */
};

/* Adds its own to `usage`. It visits every entry, and parses none. */
void cor_shared_informer_add_usage(const struct cor_shared_informer *shared,
                                   struct cor_shared_informer_usage *usage);

/* The resource and the apiVersion under which the kind was last served. */
const struct cor_resource *cor_shared_informer_resource(const struct cor_shared_informer *shared);
const char *cor_shared_informer_api_version(const struct cor_shared_informer *shared);
/*
 * Whether the server would store `status.<field>`. Only for a kind that follows its storage
 * version.
 */
bool cor_shared_informer_keeps_status_field(const struct cor_shared_informer *shared,
                                            const char *field);

/* These find nothing without an informer. Lists come by namespace and name. */
const struct cor_entry *cor_shared_informer_get(const struct cor_shared_informer *shared,
                                                const char *key);
void cor_shared_informer_list(const struct cor_shared_informer *shared, struct cor_vec *found);
void cor_shared_informer_find(const struct cor_shared_informer *shared,
                              const struct cor_index *index, const char *ns, const char *value,
                              struct cor_vec *found);
size_t cor_shared_informer_count(const struct cor_shared_informer *shared,
                                 const struct cor_index *index, const char *ns, const char *value);

void cor_shared_informer_index_values(const struct cor_shared_informer *shared,
                                      const struct cor_index *index, json_t *values);

json_t *cor_shared_informer_object_new(const struct cor_shared_informer *shared,
                                       const struct cor_entry *entry);

/* A dynamic kind's object in that resource version, if we have read or written it; else NULL. */
const struct cor_entry *cor_shared_informer_whole(const struct cor_shared_informer *shared,
                                                  const char *key, const char *version);

/* Takes in the reply to one of our own requests: see cache/mutation_cache.h. */
void cor_shared_informer_learn(struct cor_shared_informer *shared, struct cor_span object);
void cor_shared_informer_learn_gone(struct cor_shared_informer *shared, const char *key,
                                    const char *uid, const char *version);

#endif
