/* What every shape's status and Events have in common. */
#ifndef CONTROLLERS_YURTAPPSET_REPORT_H
#define CONTROLLERS_YURTAPPSET_REPORT_H

#include "yurtappset/state.h"

void yas_report_pass(const struct cor_view *view, const json_t *object, struct cor_plan *plan);

/* A pass, as a shape's `report` sees it. */
struct yas_report {
    const struct cor_view *view;
    const json_t *object;
    struct cor_plan *plan;

    const struct cor_outcome *refusal; /* why the set could not be acted on, or NULL */
    const struct yas_set *set;         /* NULL if it cannot */
    const struct cor_kind *kind;       /* of the template; NULL if there is not exactly one */
    const json_t *serving;             /* the workload that counts in each pool, in name order */
    const struct yas_state *state;

    /* The update condition stays as it is: the set was refused, or a takeover needs it. */
    bool leaves_updates;
};

/* Sets of purposes. */
#define YAS_FOR(purpose) (1U << (purpose))

/* A failure for one of these keeps a pass from the pools. */
#define YAS_PREPARING                                                                              \
    (YAS_FOR(YAS_RECONCILE) | YAS_FOR(YAS_REFUSE) | YAS_FOR(YAS_RELEASE) | YAS_FOR(YAS_ADOPT) |    \
     YAS_FOR(YAS_STAMP) | YAS_FOR(YAS_CREATE_REVISION))

#define YAS_DELETING (YAS_FOR(YAS_DELETE) | YAS_FOR(YAS_DELETE_DUPLICATE))

/* An outcome for one of these is about one pool, whose name this gives. */
#define YAS_FOR_A_POOL                                                                             \
    (YAS_FOR(YAS_STAMP) | YAS_FOR(YAS_CREATE) | YAS_FOR(YAS_UPDATE) | YAS_DELETING)
char *yas_pool_of_outcome_new(const struct cor_outcome *outcome);

/* Its message, without the pool's name that the reconciler puts before its own failures. */
const char *yas_cause_of(const struct cor_outcome *outcome);

/*
 * Makes the condition `type` False if anything failed for one of `purposes`, and otherwise True.
 * A refusal has its own reason in place of `reason`. Returns `purposes` if that is news, else 0.
 */
unsigned yas_report_writes(const struct yas_report *report, const char *type, const char *reason,
                           unsigned purposes);

/*
 * Announces each failure for one of `purposes`. Give it those whose condition changed, so that
 * retries and restarts add no Event. `events` has the reasons for the purposes that concern a pool.
 */
void yas_announce_failures(const struct yas_report *report, unsigned purposes,
                           const char *const events[YAS_PURPOSE_COUNT]);

bool yas_has_failed(const struct yas_report *report, unsigned purposes);

/* An Event that counts a pass's successful writes to one kind, as "VERB 2 UNIT (Deployment)". */
struct yas_tally {
    unsigned purposes;
    const char *reason;
    const char *verb;
    const char *unit; /* NULL for "VERB 2 Deployment" */
};

/* `tallies` ends with a zeroed one. Those that count nothing give no Event. */
void yas_report_tallies(const struct yas_report *report, const struct yas_tally *tallies);

/* The sum of a number over the serving workloads, as far as 32 bits hold it. */
int64_t yas_sum(const struct yas_report *report, int64_t (*count)(const json_t *workload));

/* Removes the conditions and status fields that a set has from when it was of the other shape. */
void yas_forget(const struct yas_report *report, const char *const *conditions,
                const char *const *fields);

#endif
