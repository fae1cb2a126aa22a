/*
 * A write that the server refuses when it is a target's turn. Only the controller's `report` learns
 * of that, and it cannot advance the rollout. So it leaves a condition for the next reconcile.
 */
#include "shared/rollout/rollout.h"

#include <string.h>

#define CONDITION "RolloutRefused"

/* An outage, a conflict or throttling says nothing about the version. */
static bool is_refusal(const struct cor_outcome *outcome)
{
    return outcome->result == COR_FAILED &&
           (outcome->code == COR_E_REJECTED || outcome->code == COR_E_FORBIDDEN ||
            outcome->code == COR_E_INVALID || outcome->code == COR_E_NOT_OURS);
}

void rollout_report_refusal(const struct cor_view *view, const json_t *state, struct cor_plan *plan)
{
    cor_each_outcome (outcome, view) {
        if (!is_refusal(outcome) || !rollout_has_turn(state, outcome->group))
            continue;
        cor_auto_free char *message = cor_format("%s: %s", outcome->group, outcome->message);
        cor_plan_set_condition(
            plan, (struct cor_condition){CONDITION, "True", "WriteRejected", .message = message});
        return;
    }
    cor_plan_remove_condition(plan, CONDITION);
}

const char *rollout_stored_refusal(const json_t *object, const char *key)
{
    const char *message = cor_get_str(cor_condition_of(object, CONDITION), "message");
    if (!message || !cor_is_observed(object))
        return NULL;
    cor_auto_free char *prefix = cor_format("%s: ", key);
    return strncmp(message, prefix, strlen(prefix)) == 0 ? message + strlen(prefix) : NULL;
}
