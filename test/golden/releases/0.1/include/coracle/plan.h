/*
 * What a reconciler wants done.
 *
 * Writes come in groups. A group's writes run in order, and its first failure skips the rest;
 * groups run side by side and do not affect each other. A key with a failure is retried with
 * backoff, unless every failure is COR_E_INVALID. Every change and delete is conditional on the
 * UID and resource version of `have`; when that fails, the runtime quietly plans again. A write
 * to a watched kind wakes whoever the object maps to, like any other change.
 *
 * A write is made in the `apiVersion` that its object has. A plan copies what it keeps. `why` goes
 * to the log, as in "updated ... why=<why>".
 */
#ifndef CORACLE_PLAN_H
#define CORACLE_PLAN_H

#include <coracle/view.h>

struct cor_plan;

/*
 * Directs what follows to the group `name`, new or not, and tags it with `purpose`, a number of
 * the controller's choosing that comes back in its outcome. A plan starts in "", with purpose 0.
 */
void cor_plan_group(struct cor_plan *plan, const char *name, int purpose);

/* Records that the current group cannot go on, just as if a write had been refused. */
void cor_plan_fail(struct cor_plan *plan, const struct cor_error *err);

/* Records that the primary object cannot be acted on: goes to the group "", and fails it. */
void cor_plan_refuse(struct cor_plan *plan, int purpose, const struct cor_error *err);

/*
 * Creates `want`. With `generateName` and no name the runtime picks one, and creates the object
 * exactly once even if replies are lost. If a fixed name turns out to be taken, the reconciler
 * runs again with that object in its view.
 */
void cor_plan_create(struct cor_plan *plan, const json_t *want, const char *why);

/*
 * Turns `have` into `want`, an edited copy of it, by a merge patch of the difference. Returns
 * whether there is one. If `have` is from the cache, the difference must lie within fields that
 * are kept whole; to change others, start from cor_view_whole().
 */
bool cor_plan_update(struct cor_plan *plan, const json_t *have, const json_t *want,
                     const char *why);

enum cor_propagation {
    COR_BACKGROUND,
    COR_FOREGROUND, /* the object stays until its dependents have gone */
};

/* Deletes `have`, unless that is already under way. */
void cor_plan_delete(struct cor_plan *plan, const json_t *have, enum cor_propagation propagation,
                     const char *why);

/*
 * Makes `owner` the controller of `orphan`, once a fresh read has shown that `owner` is still
 * there and not being deleted. The owner's kind must be declared with COR_READ.
 */
void cor_plan_adopt(struct cor_plan *plan, const json_t *orphan, const json_t *owner);

/* Removes the controller reference of `have`, and nothing else. */
void cor_plan_release(struct cor_plan *plan, const json_t *have, const char *why);

/* Whether the plan holds any write or failure so far. */
bool cor_plan_has_steps(const struct cor_plan *plan);

/*
 * Says that this plan only prepares the next. If all of it succeeds, its Events are sent, but no
 * status is reported and the reconciler runs again at once.
 */
void cor_plan_again(struct cor_plan *plan);

/*
 * Says that nothing waits for what this plan creates. Those objects then cost its key no other
 * pass until they change; `report` sees them all the same.
 */
void cor_plan_no_follow_up(struct cor_plan *plan);

/*
 * Names a write that is held back for something that no controller does, such as a pod becoming
 * ready. `plan` cannot see past that, and shows these words instead.
 */
void cor_plan_hold(struct cor_plan *plan, const char *format, ...) COR_PRINTF(2, 3);

/* Looks at the key again after `delay_ms`, even if nothing changes. The earliest request wins. */
void cor_plan_recheck(struct cor_plan *plan, uint64_t delay_ms);

/*
 * The primary object's status, lent for editing by `reconcile` and `report` alike. It starts as
 * the stored one, and is written last, if it then differs. An absent list or map equals an empty
 * one. It is dropped if a write met a conflict, since the next pass knows better.
 */
json_t *cor_plan_status(struct cor_plan *plan);

struct cor_condition {
    const char *type;
    const char *status;          /* "True", "False" or "Unknown" */
    const char *reason;          /* left out if NULL or empty */
    const char *message;         /* likewise; cut to 32 KiB */
    int64_t observed_generation; /* left out if 0 */

    COR_RESERVED(2);
};

/*
 * Sets a condition in the status, in place if there is one of that type. `lastTransitionTime`
 * moves only with `status`. Returns whether its status, reason or message changed.
 */
bool cor_plan_set_condition(struct cor_plan *plan, struct cor_condition condition);

/* Does nothing if the status has none of that type. */
void cor_plan_remove_condition(struct cor_plan *plan, const char *type);

enum cor_event_type {
    COR_NORMAL,
    COR_WARNING,
};

/* Records an Event on `object`. */
void cor_plan_event(struct cor_plan *plan, const json_t *object, enum cor_event_type type,
                    const char *reason, const char *format, ...) COR_PRINTF(5, 6);

/*
 * Records an Event on the primary object that announces a change of its status. It is sent only
 * if this plan stores a new status, and so once, however many attempts that takes.
 */
void cor_plan_announce(struct cor_plan *plan, enum cor_event_type type, const char *reason,
                       const char *format, ...) COR_PRINTF(4, 5);

/*
 * Records a Warning on the primary object about trouble that its status does not show. Say it in
 * every pass while the trouble lasts: it is sent when it appears or changes, and after a restart.
 */
void cor_plan_warn(struct cor_plan *plan, const char *reason, const char *format, ...)
    COR_PRINTF(3, 4);

#endif
