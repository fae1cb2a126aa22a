/* What controller.c shares with controller_status.c. */
#ifndef COR_CONTROLLER_CONTROLLER_STATE_H
#define COR_CONTROLLER_CONTROLLER_STATE_H

#include "controller/controller.h"
#include "controller/event_handler.h"
#include "controller/predicate.h"

#include <sys/param.h>

enum {
    MAX_CONCURRENT_RECONCILES = 16
};

/* A key has this while it is being reconciled, or if its last reconcile left some history. */
struct key_state {
    struct cor_controller_instance *instance;
    struct cor_reconcile *run; /* or NULL */
    double started_seconds;    /* of `run` */
    json_t *failures;
    struct cor_history history;
    char key[];
};

struct cor_controller_instance {
    struct cor_controller_context context;
    struct cor_timer *ready;
    struct cor_workqueue *queue;
    struct cor_wakeups wakeups;
    struct cor_read_set read_set;
    struct cor_recent_writes recent_writes;
    struct cor_map key_states;
    struct cor_map active_reconciles; /* the reconciles under way, by key */
    struct cor_external_waits external_waits;
    struct cor_reconcile_stats stats;
    struct cor_predicate predicate;
    struct cor_poller *poller;
    struct cor_timer resync;
    struct cor_channel *channel; /* or NULL */
    struct cor_timer on_message; /* started when the channel has messages */

    const struct cor_kind *missing; /* the unserved kind that it waits for, as last logged */
    bool may_write;                 /* it leads, or there is no election */
    bool wants_informers;           /* every kind that it requires is served */
    bool is_started;                /* those are synced and were once fresh, and we may write */
    bool is_paused;                 /* the cluster is down, or one of its caches is stale */
    bool has_settled;
};

static inline const struct cor_source *
first_unserved(const struct cor_controller_instance *instance)
{
    cor_each_source (source, &instance->context.sources) {
        if (cor_source_is_required(source) &&
            cor_shared_informer_served(source->informer) != COR_SERVED_YES)
            return source;
    }
    return NULL;
}

/* A reconcile that waits for the outside does not count, so that it holds up no other key. */
static inline size_t busy_workers(const struct cor_controller_instance *instance)
{
    return instance->active_reconciles.len -
           MIN(instance->external_waits.count, COR_MOST_EXTERNAL_CALLS);
}

#endif
