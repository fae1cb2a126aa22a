/*
 * What a reconciler wants done.
 *
 * Writes come in groups. A group's writes run in order, and its first failure skips the rest;
 * groups run side by side and do not affect each other. A key with a failure is retried with
 * backoff, unless every failure is COR_E_INVALID. Every change and delete is conditional on the
 * UID and resource version of `have`; when that fails, the runtime quietly plans again. A write
 * to a watched kind wakes whoever the object maps to, like any other change.
 *
 * A write that somebody keeps undoing is held back, and fails meanwhile with COR_E_THROTTLED.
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

/*
 * Groups that are first named after this call start only once all the earlier groups have ended,
 * whether they succeeded or failed.
 */
void cor_plan_barrier(struct cor_plan *plan);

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
 *
 * A difference that a mutating webhook made to our own write does not count. The first time that
 * one is found, the plan notes it in an annotation of the object, and this returns true.
 */
bool cor_plan_update(struct cor_plan *plan, const json_t *have, const json_t *want,
                     const char *why);

struct cor_apply_options {
    const char *field_manager; /* NULL for the controller's */
    bool force;                /* without it, a conflict with another manager is COR_E_NOT_OURS */

    COR_RESERVED(2);
};

/*
 * Server-side apply of `want` to the stored object `have`. If `have` is NULL, the object is
 * created, and must not exist. The write is always sent, so first ask cor_is_converged() whether it
 * is needed. The kind must be declared with COR_CREATE and COR_UPDATE.
 */
void cor_plan_apply(struct cor_plan *plan, const json_t *have, const json_t *want,
                    struct cor_apply_options options, const char *why);

/*
 * Writes the status of any object, as a step in the current group, if `status` differs from the
 * stored one. Returns whether it does. They are compared as for cor_plan_status().
 */
bool cor_plan_update_status(struct cor_plan *plan, const json_t *have, const json_t *status);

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

/* Removes the controller reference of `have`, and nothing else. It frees no memory. */
void cor_plan_release(struct cor_plan *plan, const json_t *have, const char *why);

/*
 * These are for a controller that struct cor_finalizer does not suit. The watch must keep
 * "metadata.finalizers". The first returns whether it has planned a write.
 */
bool cor_plan_add_finalizer(struct cor_plan *plan, const json_t *have, const char *name);
void cor_plan_remove_finalizer(struct cor_plan *plan, const json_t *have, const char *name,
                               const char *why);

/* Whether the plan holds any write or failure so far. */
bool cor_plan_has_steps(const struct cor_plan *plan);

/*
 * Says that this plan only prepares the next. If all of it succeeds, its Events are sent, but no
 * status is reported and the reconciler runs again at once.
 */
void cor_plan_again(struct cor_plan *plan);

/*
 * Normally each object that a plan creates wakes its owner once more. This says that the reconciler
 * has nothing to do at that point, so the key is woken only when such an object changes. `report`
 * sees the new objects all the same. Creates are a little cheaper if this is called before them.
 */
void cor_plan_no_follow_up(struct cor_plan *plan);

/*
 * Says that many more changes are on their way, such as a new status from each of hundreds of
 * children. The key's next reconcile is then delayed, so that it handles them together. The delay
 * is in proportion to the processor time of this reconcile, and a few seconds at most. A retry, a
 * recheck and an edit of the primary object wait too.
 *
 * It has no effect if a write other than the status succeeds, or if the plan asks for a recheck
 * with no delay. `report` may call it as well.
 */
void cor_plan_debounce(struct cor_plan *plan);

/*
 * Describes a write that the reconciler puts off until something happens that no controller does,
 * such as a pod becoming ready. The `plan` command cannot predict that, and shows these words
 * instead. In a struct cor_finalizer's function, it also keeps the finalizer on the object.
 */
void cor_plan_hold(struct cor_plan *plan, const char *format, ...) COR_PRINTF(2, 3);

/*
 * Reconciles the key again after `delay_ms`, even if nothing changes. The earliest request wins. A
 * failure in the plan does not delay it, unless `delay_ms` is 0: then the key backs off as usual.
 */
void cor_plan_recheck(struct cor_plan *plan, uint64_t delay_ms);

/*
 * The primary object's status, lent for editing by `reconcile` and `report` alike. It starts as
 * the stored one, and is written last, if it then differs. An absent list or map equals an empty
 * one. It is dropped if a write met a conflict, since the next reconcile knows better.
 */
json_t *cor_plan_status(struct cor_plan *plan);

/*
 * For a primary kind whose status has no fields for what the controller reports. The report goes
 * into the object `have` instead. From here on, cor_plan_status() gives a copy of that whole object
 * to edit. It is written last, as by cor_plan_update(), and the primary object's status is not
 * written.
 */
void cor_plan_report_in(struct cor_plan *plan, const json_t *have);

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
 * Records a Warning on the primary object, which the `render` and `plan` commands print too. Say it
 * in every reconcile while the trouble lasts: it is sent when it appears or changes. It is sent
 * again after a restart, unless the stored status has a condition with that very reason and
 * message.
 */
void cor_plan_warn(struct cor_plan *plan, const char *reason, const char *format, ...)
    COR_PRINTF(3, 4);

#endif
