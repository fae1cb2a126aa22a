/* How a set and each of its pools are doing: for its status, its metrics, `get` and `describe`. */
#ifndef CONTROLLERS_YURTAPPSET_STATE_H
#define CONTROLLERS_YURTAPPSET_STATE_H

#include "shared/kstatus.h"
#include "shared/tally.h"
#include "yurtappset/set.h"

/* Reasons of the condition Stalled. */
#define YAS_NO_TARGETS "NoTargets"
#define YAS_POOLS_FAILING "PoolsFailing"
#define YAS_WRITE_REJECTED "WriteRejected"

/* What the controller's latest look at a set came to. */
struct yas_attempt {
    const struct yas_set *set; /* NULL if it cannot be acted on */
    const char *revision;      /* the name of the target, or NULL */

    struct kstatus_cause failure; /* of the set as a whole */
    bool failure_may_pass;        /* it comes from an outage */
    const json_t *pool_failures;  /* a mapping from the names of pools to messages */

    /* Every workload that has the target's label is known to have the right stamps too. */
    bool trusts_labels;
};

struct yas_pool_state {
    const char *name;
    const json_t *workload; /* or NULL */
    struct health health;
    bool is_updated; /* all its pods have the template that the set asks for */
    char *drift;     /* see yas_drift_new() */

    /* What its patches have done that the user is unlikely to have meant. */
    json_t *unknown_fields; /* a list, or NULL */
    bool is_unconfined;
};

struct yas_state {
    /* By name: the wanted pools, and any other that still has a workload or has failed. */
    struct yas_pool_state *pools;
    size_t len;
    struct tally tally;
    size_t updated;
    struct shortlist drifted;

    /* Of the set as a whole. */
    enum health_state health;
    const char *reason;
    char *message;
    struct kstatus kstatus;

    /* Private: what the members above point into. */
    json_t *pool_names;
    struct cor_buf stalled_message;
    struct cor_buf reconciling_message;
};

/* The state borrows from the view and from the attempt's reason. */
struct yas_state *yas_state_new(const struct cor_view *view, const json_t *object,
                                const struct yas_attempt *attempt);
void yas_state_free(struct yas_state *state);
COR_DEFINE_CLEANUP(yas_state)

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared. */
#define yas_each_pool(pool, state)                                                                 \
    for (struct yas_pool_state *pool = (state)->pools; pool < (state)->pools + (state)->len; pool++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
