/*
 * One reconcile of one key, from the reconciler to the last Event:
 *
 *     reconciler --> writes --> report --> status --> Events
 *       ^    |         |
 *       |  live     a name
 *       |  reads   is taken
 *       +----+---------+
 */
#ifndef COR_CONTROLLER_RECONCILE_H
#define COR_CONTROLLER_RECONCILE_H

#include "controller/admitted.h"
#include "controller/expectations.h"
#include "controller/external_state.h"
#include "controller/fights.h"
#include "controller/read_set.h"
#include "controller/workqueue.h"

struct cor_reconcile_result {
    enum cor_retry retry;
    bool is_dirty; /* something that concerns the key changed meanwhile, and not by its own doing */
    bool wants_debounce; /* see cor_plan_debounce() */
    bool has_recheck;
    uint64_t recheck_ms;
    uint64_t cpu_ms;      /* what planning and reporting cost; see cor_loop_cpu_ms() */
    json_t *failures;     /* messages, without the conflicts that a retry will mend */
    const json_t *holds;  /* see cor_plan_hold() */
    bool is_inconclusive; /* it was cut short by a conflict, a lost reply or a bug */
};

/* Is told all that the controllers do, as a dry run needs. What it is shown is borrowed. */
struct cor_observer {
    /* A write for `key` has succeeded. */
    void (*on_write)(struct cor_observer *observer, const struct cor_controller *controller,
                     const char *key, const struct cor_step *step);

    void (*on_reconcile)(struct cor_observer *observer, const struct cor_controller *controller,
                         const char *key, const struct cor_reconcile_result *result);
};

/* Counts the reconciles that wait for the outside. They do not occupy a worker. */
struct cor_external_waits {
    size_t count;
    struct cor_timer *ready; /* started when a reconcile joins them */
};

/* What the reconciles of one controller share. */
struct cor_controller_context {
    struct cor_loop *loop;
    struct cor_cluster *cluster; /* that of the primary objects */
    const struct cor_controller *controller;
    const struct cor_selector *shard; /* NULL for all */
    struct cor_observer *observer;    /* or NULL */
    bool may_poll;
    struct cor_sources sources;
    struct cor_read_set *read_set;
    struct cor_recent_writes *recent_writes;

    struct cor_client *external_client; /* NULL if this command makes no calls */
    bool sends_external_writes;
    struct cor_external_waits *external_waits;
};

/* What the controller sees now, outside a reconcile: see cor_view_new(). */
struct cor_view *cor_context_view_new(const struct cor_controller_context *context);

/* What one reconcile of a key hands on to the next. Zero it to initialise it. */
struct cor_history {
    struct cor_expectations expectations;
    struct cor_last_writes last_writes;
    struct cor_fights fights;
    struct cor_external_state external;
    json_t *warnings;   /* those that stand, as {"<reason>": {"<message>": true}} */
    unsigned conflicts; /* reconciles in a row that met one */
    unsigned repeats;   /* reconciles in a row that asked for another at once */
};

void cor_history_release(struct cor_history *history);

/* Whether the next reconcile could as well start without it. */
bool cor_history_is_empty(const struct cor_history *history);

struct cor_reconcile;

/* `result` is borrowed. The callback may free the reconcile. */
typedef void cor_reconcile_fn(void *arg, const struct cor_reconcile_result *result);

/* Borrows all its arguments. */
struct cor_reconcile *cor_reconcile_new(const struct cor_controller_context *context,
                                        const char *key, struct cor_history *history,
                                        cor_reconcile_fn *on_done, void *arg);

/* Cancels what is under way. */
void cor_reconcile_free(struct cor_reconcile *run);

/* One that needs no request is done before this returns. */
void cor_reconcile_start(struct cor_reconcile *run);

/* Tells it of a change that concerns its key. `changed` is the object as it is now, or NULL. */
void cor_reconcile_note_change(struct cor_reconcile *run, const struct cor_entry *changed);

#endif
