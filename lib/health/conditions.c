/* The conditions Ready, Reconciling and Stalled. */
#include <coracle/health.h>

#include "controller/checked_reads.h"
#include "controller/plan.h"

static const char *readiness(enum cor_health_state state)
{
    if (state == COR_HEALTH_HEALTHY)
        return "True";
    return state == COR_HEALTH_UNKNOWN ? "Unknown" : "False";
}

static void set(struct cor_plan *plan, const char *type, const char *status,
                struct cor_kstatus_cause cause, int64_t generation)
{
    cor_plan_set_condition(plan, (struct cor_condition){type, status, cause.reason, cause.message,
                                                        .observed_generation = generation});
}

static void set_or_remove(struct cor_plan *plan, const char *type, struct cor_kstatus_cause cause,
                          int64_t generation)
{
    if (cause.reason)
        set(plan, type, "True", cause, generation);
    else
        cor_plan_remove_condition(plan, type);
}

/* A reader of kstatus goes by whichever of Stalled and Reconciling comes first in the list. */
static void put_stalled_first(struct cor_plan *plan)
{
    json_t *conditions = cor_edit(cor_plan_status(plan), "conditions");
    const json_t *stalled = cor_find(conditions, "type", "Stalled");
    cor_each (condition, conditions) {
        if (!stalled || condition == stalled)
            return;
        if (cor_is(condition, "Reconciling", "type")) {
            cor_append(conditions, condition);
            cor_remove_at(conditions, cor_index_of(condition));
            return;
        }
    }
}

void cor_plan_set_kstatus(struct cor_plan *plan, struct cor_kstatus kstatus)
{
    set(plan, "Ready", readiness(kstatus.state), kstatus.ready, kstatus.generation);
    set_or_remove(plan, "Stalled", kstatus.stalled, kstatus.generation);
    set_or_remove(plan, "Reconciling", kstatus.reconciling, kstatus.generation);
    put_stalled_first(plan);

    int64_t now = cor_view_now(plan->view);
    if (kstatus.deadline > now)
        cor_plan_recheck(plan, (uint64_t)(kstatus.deadline - now) * 1000);
}

bool cor_needs_help(enum cor_code failure)
{
    return failure != COR_OK && failure != COR_E_UNAVAILABLE && failure != COR_E_THROTTLED;
}

/* The best state that the plan's failures allow. `*reason` gets the first of their reasons. */
static enum cor_health_state state_of_outcomes(const struct cor_view *view, const char **reason)
{
    enum cor_health_state state = COR_HEALTH_HEALTHY;
    cor_each_outcome (outcome, view) {
        if (outcome->result != COR_FAILED)
            continue;
        *reason = *reason ?: outcome->reason;
        if (state != COR_HEALTH_FAILED)
            state = cor_needs_help(outcome->code) ? COR_HEALTH_FAILED : COR_HEALTH_PROGRESSING;
    }
    return state;
}

void cor_plan_set_health(struct cor_plan *plan, struct cor_health health, const char *reason)
{
    const char *blamed = NULL;
    enum cor_health_state of_outcomes = state_of_outcomes(plan->view, &blamed);
    cor_auto_free char *failures = cor_view_failures_new(plan->view, NULL, NULL);

    struct cor_kstatus kstatus = {
        .state = health.state,
        .ready = {reason ?: cor_health_state_name(health.state), health.cause},
        .generation = cor_generation(plan->primary),
        .deadline = health.deadline,
    };
    if (of_outcomes != COR_HEALTH_HEALTHY && of_outcomes >= health.state) {
        kstatus.state = of_outcomes;
        kstatus.ready = (struct cor_kstatus_cause){blamed ?: "Failed", failures};
    }
    if (kstatus.state == COR_HEALTH_FAILED)
        kstatus.stalled = kstatus.ready;
    else if (kstatus.state != COR_HEALTH_HEALTHY)
        kstatus.reconciling = kstatus.ready;
    cor_plan_set_kstatus(plan, kstatus);
    if (kstatus.generation)
        cor_set_int(cor_plan_status(plan), kstatus.generation, "observedGeneration");
}
