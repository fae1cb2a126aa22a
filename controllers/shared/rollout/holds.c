/*
 * One line for each stage that has targets left, for `coracle plan`:
 *
 *     stage 'rest': pools b, c wait for stage 'canary' to be healthy for 10m, and then for the
 *     approval 'rest@5d41402abc'; at most 1 may change at once
 */
#include "shared/rollout/rollout.h"

#include <inttypes.h>

enum {
    NAMES_SHOWN = 100
};

/* `stage` may be NULL. */
static void hold(const struct rollout *rollout, const char *stage, const struct shortlist *waiting,
                 const char *what, struct cor_plan *plan)
{
    if (waiting->count == 0)
        return;
    cor_auto_buf line = {0};
    if (stage)
        cor_buf_printf(&line, "stage '%s': ", stage);
    bool is_one = waiting->count == 1;
    cor_buf_printf(&line, "%s%s ", rollout->noun, is_one ? "" : "s");
    shortlist_write(&line, waiting);
    cor_plan_hold(plan, "%s wait%s %s", line.data, is_one ? "s" : "", what);
}

static void add_duration(struct cor_buf *text, int64_t seconds)
{
    if (seconds % 3600 == 0)
        cor_buf_printf(text, "%" PRId64 "h", seconds / 3600);
    else if (seconds % 60 == 0)
        cor_buf_printf(text, "%" PRId64 "m", seconds / 60);
    else
        cor_buf_printf(text, "%" PRId64 "s", seconds);
}

/* The last stage before `stage` that has to pass. */
static void add_earlier_stage(struct cor_buf *what, const struct rollout *rollout, size_t stage)
{
    const struct rollout_output *out = &rollout->out;
    size_t earlier = stage - 1;
    while (earlier > out->stage &&
           rollout_skips(&rollout->in.policy->stages[earlier], &out->stages[earlier]))
        earlier--;

    const struct rollout_stage *spec = &rollout->in.policy->stages[earlier];
    cor_buf_printf(what, "for stage '%s'", spec->name);
    if (out->stages[earlier].total == 0) {
        cor_buf_printf(what, ", which selects no %s", rollout->noun);
        return;
    }
    cor_buf_add_str(what, " to be healthy");
    if (spec->soak_s) {
        cor_buf_add_str(what, " for ");
        add_duration(what, spec->soak_s);
    }
}

/* What the reachable targets of a stage wait for in a rollout that is running. */
static char *cause_new(const struct rollout *rollout, size_t stage)
{
    const struct rollout_input *in = &rollout->in;
    const struct rollout_output *out = &rollout->out;
    bool is_ahead = stage > out->stage;
    struct cor_buf what = {0};
    if (is_ahead)
        add_earlier_stage(&what, rollout, stage);
    if (is_ahead ? in->policy->stages[stage].needs_approval
                 : stage == out->stage && out->phase == ROLLOUT_AWAITING_APPROVAL) {
        cor_auto_free char *approval = rollout_approval_new(in, stage);
        cor_buf_separate(&what, ", and then ");
        cor_buf_printf(&what, "for the approval '%s'", approval);
    }
    if (what.len == 0)
        cor_buf_add_str(&what, "for those that are changing to be healthy");
    if (rollout_limit(in, out, stage) != SIZE_MAX)
        cor_buf_printf(&what, "; at most %zu may change at once", rollout_limit(in, out, stage));
    return cor_buf_take(&what);
}

static void hold_stage(const struct rollout *rollout, size_t stage, struct cor_plan *plan)
{
    auto_shortlist reachable = {.limit = NAMES_SHOWN};
    auto_shortlist unreachable = {.limit = NAMES_SHOWN};
    for (size_t i = 0; i < rollout->len; i++) {
        const struct rollout_target *target = &rollout->targets[i];
        if (target->stage == stage && target->standing == ROLLOUT_OUTDATED &&
            !rollout_has_turn(rollout->out.state, target->key))
            shortlist_add(target->health.state == COR_HEALTH_UNKNOWN ? &unreachable : &reachable,
                          target->name, NULL);
    }

    const char *name = rollout->in.policy->stages[stage].name;
    cor_auto_free char *cause = reachable.count > 0 ? cause_new(rollout, stage) : NULL;
    hold(rollout, name, &reachable, cause, plan);
    hold(rollout, name, &unreachable, "to be reachable", plan);
}

static void hold_all(const struct rollout *rollout, const char *what, struct cor_plan *plan)
{
    auto_shortlist all = {.limit = NAMES_SHOWN};
    for (size_t i = 0; i < rollout->len; i++) {
        if (rollout->targets[i].standing == ROLLOUT_OUTDATED)
            shortlist_add(&all, rollout->targets[i].name, NULL);
    }
    hold(rollout, NULL, &all, what, plan);
}

void rollout_plan_holds(const struct rollout *rollout, struct cor_plan *plan)
{
    const struct rollout_policy *policy = rollout->in.policy;
    enum rollout_phase phase = rollout->out.phase;
    if (phase == ROLLOUT_HALTED || phase == ROLLOUT_ROLLED_BACK) {
        hold_all(rollout, "for an edit or a retry, because the rollout has halted", plan);
    } else if (phase == ROLLOUT_IS_PAUSED) {
        hold_all(rollout, "for the rollout to be resumed", plan);
    } else if (!policy) {
        cor_auto_free char *what = cor_format("because %s", rollout->problem.message);
        hold_all(rollout, phase == ROLLOUT_HELD ? what : "to be reachable", plan);
    } else if (rollout_mode_of(&rollout->in) != ROLLOUT_GOING_BACK) {
        for (size_t stage = 0; stage < policy->len; stage++)
            hold_stage(rollout, stage, plan);
    }
}
