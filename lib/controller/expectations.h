/*
 * The writes of one key that got no definite answer, and so may or may not have happened.
 *
 * Usually that needs no care. If the write happened, its watch event wakes the key, and if a retry
 * comes first, a precondition or the object's name stops it from happening twice. Two cases do:
 *
 * - A create with a generated name. A retry under a new name would make a second object. So we
 *   choose the name, not the server, and retry under the same one until we know the result.
 *
 * - A write by a controller with a finalizer. Such a controller may delete an old child because the
 *   new one exists, and cannot clean up once its finalizer is gone. So before it plans, each of
 * these objects is read from the server, and nothing is deleted while a write may still land.
 *
 * Kubernetes' own controllers also keep expectations for writes that were answered, until their
 * cache shows them. Here cache/mutation_cache.h does that.
 */
#ifndef COR_CONTROLLER_EXPECTATIONS_H
#define COR_CONTROLLER_EXPECTATIONS_H

#include "base/dlist.h"
#include "controller/plan.h"

/* Zero it to initialise it. */
struct cor_expectations {
    struct cor_dlist writes; /* oldest first */
    struct cor_map by_id;
    uint64_t expiry_ms; /* when all are forgotten */
};

void cor_expectations_release(struct cor_expectations *expectations);

/*
 * Call before sending a create with a generated name. Gives `step` the name of its earlier attempt,
 * or else a new one, and expects it.
 */
void cor_expectations_name(struct cor_expectations *expectations, struct cor_step *step,
                           struct cor_loop *loop);

/* Stops expecting such a create, because its result is known. */
void cor_expectations_forget(struct cor_expectations *expectations, const struct cor_step *step);

/* The same, but only if the cache has the object that the earlier attempt made. */
void cor_expectations_forget_if_cached(struct cor_expectations *expectations,
                                       const struct cor_step *step);

/*
 * For a controller with a finalizer: expects `step` if it got no definite answer. Without COR_READ
 * on its kind the object could not be read back, so then it does nothing.
 */
void cor_expectations_add(struct cor_expectations *expectations, const struct cor_step *step,
                          uint64_t now_ms);

/*
 * Call before the reconciler. Reads the objects that cor_expectations_add() noted, as
 * cor_view_read() does, and fails while it is not safe to plan. `began_ms` is a time before any of
 * the view's reads was sent.
 */
bool cor_expectations_check_view(struct cor_expectations *expectations, const struct cor_view *view,
                                 const json_t *primary, uint64_t began_ms, struct cor_error *err);

/* Call after the reconciler. Fails if the plan deletes something while a write may still land. */
bool cor_expectations_check_plan(const struct cor_expectations *expectations,
                                 const struct cor_plan *plan, struct cor_error *err);

/*
 * Call as a reconcile ends. Forgets everything once the key has not failed for five minutes, by
 * when the watch has shown whatever happened. Returns the time left until then, or 0 for none.
 */
uint64_t cor_expectations_expire(struct cor_expectations *expectations, bool has_failed,
                                 uint64_t now_ms);

#endif
