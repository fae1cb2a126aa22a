/* The library's `plan` command, with its files checked against Coracle's CRDs. */
#include "commands.h"

#include "cli/plan/plan.h"
#include "validation/validator.h"

static enum cor_exit plan(const struct cor_invocation *invocation)
{
    struct cor_validator *validator = validator_new(invocation);
    enum cor_exit status = cor_perform_plan(invocation, validator);
    validator_free(validator);
    return status;
}

const struct cor_command command_plan = {
    .name = "plan",
    .summary = COR_PLAN_SUMMARY,
    .details = COR_PLAN_DETAILS,
    .flags = COR_FLAGS(COR_PLAN_FLAGS, &validate_flag),
    .examples = cor_plan_examples,
    .perform = plan,
};
