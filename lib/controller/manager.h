/* The manager: runs controllers on one loop, against one cluster or several. */
#ifndef COR_CONTROLLER_MANAGER_H
#define COR_CONTROLLER_MANAGER_H

#include "controller/reconcile.h"
#include "external/channel.h"

struct cor_manager;

struct cor_manager_options {
    const struct cor_controller *const *controllers; /* ends in NULL */
    const char *const *namespaces;                   /* likewise; NULL for all */
    const json_t *settings;                          /* strings by name; or NULL */

    /*
     * The primary objects to look after; NULL for all. The others are still cached, so one that
     * leaves the shard is not taken for deleted, and can still be depended on.
     */
    const struct cor_selector *shard;

    struct cor_observer *observer; /* or NULL */
    struct cor_event_listener event_listener;

    /* For coracle/http.h. Without it every read fails, and no write is sent. */
    struct cor_transport *external;
    bool is_dry_run; /* a write to the outside is not sent, and counts as done */

    bool may_poll;   /* see coracle/poll.h; it is off for `plan` and `render` */
    bool is_standby; /* it fills its caches, but reconciles only once it is started or leads */
    bool is_offline; /* the server is in memory and has no schemas, so it keeps every field */
    bool lists_every_kind; /* it ignores `is_needed` in struct cor_watch */
    bool yields_often; /* I/O gets a turn after each round of reconciles, not after 10 ms of them */

    const char *cluster_name; /* by which the watches of a later cluster's controllers find it */
    bool discovers_on_demand; /* see cor_discovery_on_demand() */
};

/* Starts at the loop's next turn. Borrows the loop, the client and all that `options` points to. */
struct cor_manager *cor_manager_new(struct cor_loop *loop, struct cor_client *client,
                                    const struct cor_manager_options *options);

/*
 * Runs more controllers, against the cluster that `client` leads to. They must not be among those
 * that it runs already. `is_standby`, `yields_often` and `external` belong to the manager, and are
 * ignored here.
 */
void cor_manager_add_cluster(struct cor_manager *manager, struct cor_client *client,
                             const struct cor_manager_options *options);

/* Cancels whatever is under way, as a crash would. */
void cor_manager_free(struct cor_manager *manager);
COR_DEFINE_CLEANUP(cor_manager)

/* Starts a standby's controllers on what its caches hold, as a dry run does. */
void cor_manager_start(struct cor_manager *manager);

/*
 * Starts a standby's controllers, each once its caches have caught up with the server. None starts,
 * and no write is sent, until every reconcile of an earlier term has ended.
 */
void cor_manager_lead(struct cor_manager *manager);

/*
 * Makes a leader a standby, which keeps its caches. Its writes and its reads of the outside are
 * withdrawn, and its Events dropped. Reconciles under way run to their end, so that they learn what
 * became of the writes that were in flight.
 */
void cor_manager_stand_by(struct cor_manager *manager);

/* Sends no further write, and calls back once those in flight have ended, or after 20 s. */
void cor_manager_stop(struct cor_manager *manager, void (*on_stopped)(void *arg), void *arg);
bool cor_manager_is_stopping(const struct cor_manager *manager);

/*
 * Whether no controller is still waiting for its first lists. One that has found a kind to be
 * unserved or forbidden is not waiting, since only an administrator can mend that. Nor is one that
 * needs a second cluster, which may be down. Once true, it stays so.
 */
bool cor_manager_has_settled(const struct cor_manager *manager);

/*
 * What `controller` sees now, on a standby too: see cor_view_new(). NULL while one of its kinds is
 * not synced, or has been failing for over a minute. An optional kind may be unserved, and a
 * dispensable one need not be synced.
 */
struct cor_view *cor_manager_view_new(const struct cor_manager *manager,
                                      const struct cor_controller *controller);

/* See controller/source.h. `controller` is one of its own. */
const struct cor_sources *cor_manager_sources(const struct cor_manager *manager,
                                              const struct cor_controller *controller);

/* NULL unless `controller`, one of its own, has `listen`. The manager starts no thread for it. */
struct cor_channel *cor_manager_channel(const struct cor_manager *manager,
                                        const struct cor_controller *controller);

/* Every struct cor_controller_instance. */
const struct cor_vec *cor_manager_controllers(const struct cor_manager *manager);

/* Adds the metrics of its controllers and caches, but not the controllers' own gauges. */
void cor_manager_measure(const struct cor_manager *manager, struct cor_page *page);

/* What failed in each key's latest reconcile, as sorted strings: "<Kind> '<key>': <message>". */
json_t *cor_manager_failures_new(const struct cor_manager *manager);

/* In the same form, the warnings that stand and are not among those: see cor_plan_warn(). */
json_t *cor_manager_warnings_new(const struct cor_manager *manager);

#endif
