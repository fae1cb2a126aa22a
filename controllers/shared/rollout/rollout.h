/* A staged rollout of one object, as a controller drives it and as users see it. */
#ifndef CONTROLLERS_SHARED_ROLLOUT_ROLLOUT_H
#define CONTROLLERS_SHARED_ROLLOUT_ROLLOUT_H

#include "meta/values.h"
#include "shared/conditions.h"
#include "shared/rollout/engine.h"

#include <coracle/controller.h>

/* rollout.c: one reconcile. */

/* It is optional, since only an object that names a policy needs one. */
extern const struct cor_watch rollout_policies;

/* What the watch of the object must keep. */
#define ROLLOUT_FIELDS                                                                             \
    ANNOTATION_FIELD(ROLLOUT_POLICY), ANNOTATION_FIELD(ROLLOUT_PAUSED),                            \
        ANNOTATION_FIELD(ROLLOUT_APPROVED), ANNOTATION_FIELD(ROLLOUT_RETRY),                       \
        ANNOTATION_FIELD(ROLLOUT_CHANGE_CAUSE)

bool rollout_is_paused(const json_t *object);

/* Whether it names a policy or is paused. Any other object changes everywhere at once. */
bool rollout_is_staged(const json_t *object);

struct rollout {
    const json_t *object;
    const char *noun; /* for a target, such as "pool" */

    struct rollout_input in;  /* the controller sets `version`, `can_roll_back` and `state` */
    struct cor_error problem; /* why there is no policy, if the object names one */
    struct rollout_policy *policy;

    struct rollout_target *targets;
    size_t len;
    size_t capacity;

    struct rollout_output out; /* set by rollout_finish() */
};

/* Reads the object's annotations and its policy. It borrows all its arguments. */
struct rollout *rollout_new(const struct cor_view *view, const json_t *object, const char *noun);
void rollout_free(struct rollout *rollout);
COR_DEFINE_CLEANUP(rollout)

/* Holds the rollout as a bad policy would, for another cause. */
void rollout_hold(struct rollout *rollout, const char *why);

/* The target's strings and labels are borrowed. */
void rollout_add_target(struct rollout *rollout, const struct rollout_target *target);

/*
 * Advances the rollout, and puts its condition, Events and holds in the plan. The controller must
 * then store `out.state`. `generation` is as in struct cor_kstatus.
 */
void rollout_finish(struct rollout *rollout, int64_t generation, struct cor_plan *plan);

/* After that: whether the new state gives the next reconcile a target to update or revert. */
bool rollout_has_new_work(const struct rollout *rollout);

/* report.c: the rollout in words. */

/* A staged object has this condition. Its reason is "Rollout" and the name of the phase. */
#define ROLLOUT_CONDITION "RolledOut"

/* Such as "Soaking". */
const char *rollout_phase_name(enum rollout_phase phase);

/* The phase that such a condition stands for; ROLLOUT_COMPLETE for NULL. */
enum rollout_phase rollout_phase_of(const json_t *condition);

/* What such a condition, which may be NULL, adds to Stalled or Reconciling. It borrows from it. */
struct cor_kstatus rollout_kstatus(const json_t *condition);

/* For rollout_finish(). It also adds to the state what commands show of each stage. */
void rollout_report(struct rollout *rollout, int64_t generation, struct cor_plan *plan);

/*
 * refusal.c: writes that the server refuses. The controller must put each target's writes in a
 * group that is named by the target's key.
 */

/* For the controller's `report`. `state` is the stored one, or NULL. */
void rollout_report_refusal(const struct cor_view *view, const json_t *state,
                            struct cor_plan *plan);

/* Why the server refused that target's write in the last reconcile, or NULL. */
const char *rollout_stored_refusal(const json_t *object, const char *key);

/* holds.c: what `plan` says of the targets that do not change yet. */

void rollout_plan_holds(const struct rollout *rollout, struct cor_plan *plan);

#endif
