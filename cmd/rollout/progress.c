/*
 * The status lags behind the user's edits. After an edit of the spec, `observedGeneration` shows
 * that. After an edit of an annotation, such as a new policy or a retry, nothing does. So before we
 * report success or failure, we check that the status agrees with those annotations.
 */
#include "rollout/internal.h"

#define NOT_OBSERVED "the controller has yet to see the latest change"

bool progress_is_observed(const json_t *object)
{
    return cor_get_int(object, -1, "status", "observedGeneration") == cor_generation(object) &&
           cor_condition_of(object, "Ready");
}

static struct progress by_condition(enum progress_state state, const json_t *object,
                                    const char *type)
{
    return (struct progress){state, cor_get_str_or(cor_condition_of(object, type), "", "message")};
}

static struct progress unobserved(const json_t *object)
{
    bool is_suspended = cor_is(cor_annotations(object), "true", COR_SUSPEND_ANNOTATION);
    return (struct progress){PROGRESS_WAITING, is_suspended ? "it is suspended" : NOT_OBSERVED};
}

static struct progress by_health(const json_t *object)
{
    if (!meta_condition_is(object, "Ready", "True"))
        return by_condition(PROGRESS_WAITING, object, "Ready");
    return (struct progress){.state = PROGRESS_DONE};
}

/* Unreachable targets catch up later, and are not waited for. */
static struct progress after_last_stage(const struct rollout_kind *kind, const json_t *object)
{
    if (kind->has_progressing_target(object))
        return by_health(object);
    return (struct progress){PROGRESS_DONE,
                             cor_get_str(cor_condition_of(object, "Reconciling"), "message")};
}

/*
 * Whether the object is Stalled and no rollout is in charge: there is none, it is complete, or the
 * controller refuses the spec and has left `condition` as it was. A rollout that is in charge gives
 * its reason to Stalled or Reconciling, and its policy judges any target that fails.
 */
static bool is_stalled_outside_rollout(const json_t *object, const json_t *condition)
{
    const char *reason = cor_get_str(condition, "reason");
    const json_t *stalled = cor_condition_of(object, "Stalled");
    return stalled && !cor_is(stalled, reason, "reason") &&
           !cor_is(cor_condition_of(object, "Reconciling"), reason, "reason");
}

struct progress progress_of(const struct rollout_kind *kind, const json_t *object,
                            const json_t *state)
{
    const json_t *condition = cor_condition_of(object, ROLLOUT_CONDITION);
    if (!progress_is_observed(object))
        return unobserved(object);
    if (is_stalled_outside_rollout(object, condition))
        return by_condition(PROGRESS_FAILED, object, "Stalled");
    if (rollout_is_staged(object) != (condition != NULL))
        return unobserved(object);
    if (!condition)
        return by_health(object);

    switch (rollout_phase_of(condition)) {
    case ROLLOUT_COMPLETE:
        return after_last_stage(kind, object);
    case ROLLOUT_HELD:
        return by_condition(PROGRESS_HELD, object, ROLLOUT_CONDITION);
    case ROLLOUT_HALTED:
    case ROLLOUT_ROLLED_BACK:
        return rollout_is_halted(object, state)
                   ? by_condition(PROGRESS_FAILED, object, ROLLOUT_CONDITION)
                   : unobserved(object);
    default:
        return by_condition(PROGRESS_WAITING, object, ROLLOUT_CONDITION);
    }
}
