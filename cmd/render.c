/* The library's `render` command, with Coracle's CRDs and with flags for trying a rollout. */
#include "commands.h"

#include "cli/render.h"
#include "shared/rollout/rollout.h"
#include "stand_in.h"
#include "validation/validator.h"

static const struct cor_flag assume_healthy_flag = {
    .name = "--assume-healthy",
    .help = "Have every workload get healthy at once, here and in managed clusters",
};

static const struct cor_flag fail_image_flag = {
    .name = "--fail-image",
    .value_name = "IMAGE",
    .help = "As --assume-healthy, but a workload with this image fails; repeatable",
};

static void stand_in(const struct cor_args *args, struct cor_sandbox *sandbox)
{
    stand_in_report(sandbox, cor_args_values(args, &fail_image_flag));
}

static bool has_failed(const json_t *object)
{
    const json_t *condition = cor_condition_of(object, ROLLOUT_CONDITION);
    bool is_stalled = rollout_kstatus(condition).stalled.reason != NULL;
    if (rollout_phase_of(condition) != ROLLOUT_COMPLETE)
        cor_remark("%s: %s '%s/%s' is not rolled out: %s", is_stalled ? "error" : "warning",
                   cor_kind_name(object), cor_namespace(object), cor_name(object),
                   cor_get_str_or(condition, "", "message"));
    return is_stalled;
}

static enum cor_exit render(const struct cor_invocation *invocation)
{
    bool has_stand_in = cor_args_value(invocation->args, &assume_healthy_flag) ||
                        cor_args_value(invocation->args, &fail_image_flag);
    struct cor_render_hooks hooks = {
        .validator = validator_new(invocation),
        .stand_in = has_stand_in ? stand_in : NULL,
        .has_failed = has_failed,
    };
    enum cor_exit status = cor_render(invocation, hooks);
    validator_free(hooks.validator);
    return status;
}

const struct cor_command command_render = {
    .name = "render",
    .summary = COR_RENDER_SUMMARY,
    .details = COR_RENDER_DETAILS " A rollout that halts or is held then gives 1 too.",
    .flags = COR_FLAGS(COR_RENDER_FLAGS, &validate_flag, &assume_healthy_flag, &fail_image_flag),
    .examples =
        COR_EXAMPLES(COR_RENDER_EXAMPLES,
                     {"Try a RolloutPolicy",
                      "-f fleet/ --then v2.yaml --advance 1h --assume-healthy >/dev/null"},
                     {"Try it with a bad image",
                      "-f fleet/ --then v2.yaml --advance 1h --fail-image pos:2 >/dev/null"}),
    .perform = render,
};
