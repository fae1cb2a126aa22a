/* What reconcile.c, which runs a reconcile, shares with reconcile_result.c, which ends it. */
#ifndef COR_CONTROLLER_RECONCILE_STATE_H
#define COR_CONTROLLER_RECONCILE_STATE_H

#include "controller/executor.h"

enum stage {
    RECONCILE,
    REPORT,
    FINISH,
};

struct cor_reconcile {
    const struct cor_controller_context *context;
    const char *key;
    struct cor_history *history;
    cor_reconcile_fn *on_done;
    void *arg;

    enum stage stage; /* to go on with once the executor is idle */
    struct cor_executor executor;
    struct cor_live_reads reads;
    struct cor_lookups lookups; /* of all its views so far */
    int rounds;
    uint64_t began_ms; /* none of its live reads is older */
    uint64_t cpu_ms;   /* used before the latest wait */

    /* The changes seen during this reconcile: see cor_reconcile_note_change(). */
    json_t *changes; /* {"<uid>": "<resource version>"}, each of which may be our own write */
    bool is_dirty;   /* a change was seen that cannot be ours */

    /* Its plan was abandoned, and needs no retry, since something else will wake the key. */
    bool is_postponed;

    struct cor_entry *planned_from;
    struct cor_view *view; /* only between two waits */
    struct cor_plan *plan;
    struct cor_step *status;

    struct cor_vec earlier_plans; /* in which a create found its name taken */
    struct cor_vec outcomes;      /* what those achieved, then every step of `plan` */
};

static inline bool any_step(const struct cor_plan *plan, bool (*test)(const struct cor_step *))
{
    cor_vec_each (const struct cor_step, step, &plan->steps) {
        if (test(step))
            return true;
    }
    return false;
}

static inline bool is_external(const struct cor_step *step)
{
    return step->verb == COR_VERB_SEND;
}

static inline bool has_met_conflict(const struct cor_step *step)
{
    return step->code == COR_E_CONFLICT;
}

static inline bool is_unfinished(const struct cor_step *step)
{
    return step->outcome.result != COR_DONE;
}

/*
 * A conflict normally means that our cache was behind, and users do not hear of it. One that goes
 * on for longer than a cache can lag is really a refusal, perhaps by a webhook, and they should.
 */
void cor_reconcile_report_lasting_conflict(const struct cor_reconcile *run, struct cor_step *step);

/* Records the Events, updates the history and calls `on_done`, which may free the reconcile. */
void cor_reconcile_finish(struct cor_reconcile *run, uint64_t cpu_ms);

#endif
