/*
 * One turn of one key, from the reconciler to the last Event:
 *
 *     reconcile --> writes --> report --> status --> Events
 *       ^   |         |
 *       |  reads   a name is taken
 *       +---+---------+
 */
#ifndef COR_CONTROLLER_RECONCILE_H
#define COR_CONTROLLER_RECONCILE_H

#include "cluster/cluster.h"
#include "controller/expectations.h"
#include "controller/observer.h"
#include "controller/read_set.h"
#include "events/recorder.h"

/* What the passes of one controller share. */
struct cor_controller_context {
    struct cor_loop *loop;
    struct cor_client *client;
    struct cor_cluster *cluster;
    struct cor_recorder *recorder;
    const struct cor_controller *controller;
    const char *const *namespaces;    /* NULL for all */
    const struct cor_selector *shard; /* likewise */
    struct cor_observer *observer;    /* or NULL */
    bool may_poll;
    struct cor_sources sources;
    struct cor_read_set *read_set;
};

/* What the passes over one key hand on. Zeroed is ready. */
struct cor_history {
    json_t *unsettled_names; /* see controller/suffix.h */
    struct cor_doubts doubts;
    uint64_t forget_ms; /* when those two are dropped */
    json_t *warnings;   /* those that stand, as {"<reason>": {"<message>": true}} */
    unsigned conflicts; /* passes in a row that met one */
    unsigned repeats;   /* passes in a row that asked for another at once */
};

void cor_history_release(struct cor_history *history);

/* Whether the next pass could as well start without it. */
bool cor_history_is_empty(const struct cor_history *history);

struct cor_reconcile_result {
    bool needs_retry;
    bool is_hindered; /* by something that may pass with no change to any object that we watch */
    bool has_news;    /* it has heard of a change that calls for another */
    bool has_recheck;
    uint64_t recheck_ms;
    uint64_t cpu_ms;      /* what planning and reporting cost; see cor_loop_cpu_ms() */
    json_t *failures;     /* messages, without those that are no news to a user */
    const json_t *holds;  /* see cor_plan_hold() */
    bool is_inconclusive; /* by a conflict, a lost reply or a bug: it says little of the object */
};

struct cor_reconcile;

/* `result` is borrowed. The callback may free the pass. */
typedef void cor_reconcile_fn(void *arg, const struct cor_reconcile_result *result);

/* Borrows all its arguments. */
struct cor_reconcile *cor_reconcile_new(const struct cor_controller_context *context,
                                        const char *key, struct cor_history *history,
                                        cor_reconcile_fn *on_done, void *arg);

/* Cancels what is under way. */
void cor_reconcile_free(struct cor_reconcile *run);

/* A pass that needs no request is done before this returns. */
void cor_reconcile_start(struct cor_reconcile *run);

/* Tells it of a change that concerns its key, as in cor_news_add(). */
void cor_reconcile_hear(struct cor_reconcile *run, const struct cor_entry *changed);

#endif
