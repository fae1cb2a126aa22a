/* The phases and stages of a rollout. Start reading at decide(). slots.c follows each target. */
#include "shared/rollout/engine.h"

#include "meta/values.h"
#include "shared/conditions.h"
#include "shared/fields.h"
#include "shared/rollout/step.h"

#include <coracle/timestamp.h>

#include <stdlib.h>
#include <sys/param.h>

enum {
    /* After an edit of the stages, one in this many of the remaining targets changes at a time. */
    EDITED_SHARE = 5,

    RETRIES_REMEMBERED = 8,
};

/* What the stored state allows. */

/*
 * A value that was used before is no retry. Somebody sets a new one by hand, and then a GitOps tool
 * puts back the one that is in Git: that must not start the rollout once more.
 */
bool rollout_is_new_retry(const json_t *state, const char *retry)
{
    return retry && !cor_is(state, retry, "retry") &&
           !meta_contains(cor_get(state, "earlierRetries"), retry);
}

/* Whether the state is of another version than the wanted one, or the user asks for a retry. */
static bool is_superseded(const struct rollout_input *in)
{
    return !cor_str_equal(in->version, cor_get_str(in->state, "version")) ||
           rollout_is_new_retry(in->state, in->retry);
}

enum rollout_mode rollout_mode_of(const struct rollout_input *in)
{
    if (in->version)
        return ROLLOUT_NEW_VERSION;
    return cor_has(in->state, "version") ? ROLLOUT_GOING_BACK : ROLLOUT_CATCHING_UP;
}

enum rollout_action rollout_action_for(const struct rollout_input *in, const char *key,
                                       enum rollout_standing standing)
{
    if (rollout_mode_of(in) == ROLLOUT_GOING_BACK)
        return ROLLOUT_UPDATE;
    if (!is_superseded(in) && cor_has(in->state, "rolledBack"))
        return ROLLOUT_REVERT;
    if (standing != ROLLOUT_OUTDATED)
        return ROLLOUT_UPDATE;

    bool is_running =
        in->policy && !in->is_paused && !is_superseded(in) && !cor_has(in->state, "halted");
    return is_running && rollout_has_turn(in->state, key) ? ROLLOUT_UPDATE : ROLLOUT_KEEP;
}

/* Starting. */

static void remember_retries(json_t *state, const struct rollout_input *in)
{
    const char *last = cor_get_str(in->state, "retry");
    bool is_new = rollout_is_new_retry(in->state, in->retry);
    cor_set_str(state, is_new ? in->retry : last, "retry");
    cor_append_all(state, cor_get(in->state, "earlierRetries"), "earlierRetries");
    if (is_new && last)
        cor_push(state, cor_str_new(last), "earlierRetries");

    /* The first value stays, since it is the likeliest to be the one in Git. */
    if (cor_len(cor_get(state, "earlierRetries")) > RETRIES_REMEMBERED)
        cor_remove_at(cor_edit(state, "earlierRetries"), 1);
}

/* Starts from the first stage. Targets that are still changing keep their slots. */
static json_t *restarted_new(const struct rollout_input *in)
{
    json_t *state = cor_object_new();
    cor_set_str(state, in->version ?: cor_get_str(in->state, "version"), "version");
    remember_retries(state, in);
    cor_each_member (key, entry, cor_get(in->state, ROLLOUT_TARGETS)) {
        if (cor_is(entry, ENTRY_PENDING))
            cor_set_str(state, cor_timestamp(in->now).text, ROLLOUT_TARGETS, key);
        else if (!cor_is(entry, ENTRY_FAILED))
            cor_set(state, entry, ROLLOUT_TARGETS, key);
    }
    return state;
}

/* Whether no reachable target has yet to get the wanted version, or to get healthy with it. */
static bool is_settled(const struct rollout_counts *counts)
{
    return counts->outdated + counts->starting + counts->slots == 0;
}

/* Halting. */

/* Whether too many targets have failed. One refusal is enough, since its stage could never pass. */
static bool is_failing(const struct step *step)
{
    each_target (target, step) {
        if (step_refuses_turn(step, target))
            return true;
    }
    return step->out->all.failed > int_or_percent_of(step->in->policy->max_failures, step->len);
}

static void halt_if_failing(const struct step *step)
{
    json_t *state = step->out->state;
    if (cor_has(state, "halted") || !step->in->policy || !is_failing(step))
        return;

    auto_shortlist failures = {0};
    each_target (target, step) {
        if (!step_has_failed(step, target))
            continue;
        cor_auto_free char *cause =
            cor_format("%s%s", target->health.state == COR_HEALTH_PROGRESSING ? "too slow: " : "",
                       target->health.cause);
        shortlist_add(&failures, target->name, cause);
    }
    cor_auto_buf text = {0};
    shortlist_write(&text, &failures);
    cor_set_str(state, cor_buf_str(&text), "halted");
}

static enum rollout_phase stay_halted(const struct step *step)
{
    const struct rollout_input *in = step->in;
    if (in->policy && in->policy->rolls_back && in->can_roll_back)
        cor_set_bool(step->out->state, true, "rolledBack");
    return cor_has(step->out->state, "rolledBack") ? ROLLOUT_ROLLED_BACK : ROLLOUT_HALTED;
}

/* Stages. */

char *rollout_approval_new(const struct rollout_input *in, size_t stage)
{
    return cor_format("%s@%s", in->policy->stages[stage].name, in->version ?: "");
}

static bool is_approved(const struct rollout_input *in, size_t stage)
{
    json_auto_t *approvals = meta_items_new(in->approved);
    cor_auto_free char *approval = rollout_approval_new(in, stage);
    return !in->policy->stages[stage].needs_approval || cor_has(approvals, approval);
}

/*
 * A stage that has passed gets new work when a target returns, joins or is moved into it. The
 * present stage does not pass until that is done.
 */
static enum rollout_phase phase_of_passed_stages(const struct rollout_output *out)
{
    for (size_t stage = 0; stage < out->stage; stage++) {
        if (!is_settled(&out->stages[stage]))
            return ROLLOUT_PROGRESSING;
    }
    return ROLLOUT_COMPLETE;
}

/*
 * Starts the soak or goes on with it, and returns whether it is over. Stored times are rounded down
 * to the second, so it lasts one more.
 */
static bool soak(const struct step *step, const struct rollout_stage *stage)
{
    struct rollout_output *out = step->out;
    int64_t since = time_or(cor_get_str(out->state, "healthySince"), step->in->now);
    cor_set_str(out->state, cor_timestamp(since).text, "healthySince");
    out->soak_ends = stage->soak_s ? since + stage->soak_s + 1 : since;
    return step_wait_until(step, out->soak_ends);
}

/* What the present stage waits for; ROLLOUT_COMPLETE if nothing. */
static enum rollout_phase phase_of_stage(const struct step *step)
{
    struct rollout_output *out = step->out;
    const struct rollout_stage *stage = &step->in->policy->stages[out->stage];
    const struct rollout_counts *counts = &out->stages[out->stage];
    if (!cor_is(out->state, stage->name, "stage") || !is_settled(counts) || counts->healthy == 0)
        cor_unset(out->state, "healthySince");
    cor_set_str(out->state, stage->name, "stage");

    if (counts->total == 0)
        return ROLLOUT_HELD;
    if (!is_approved(step->in, out->stage))
        return ROLLOUT_AWAITING_APPROVAL;
    if (!is_settled(counts))
        return ROLLOUT_PROGRESSING;
    if (counts->healthy == 0)
        return ROLLOUT_WAITING;
    if (!soak(step, stage))
        return ROLLOUT_SOAKING;
    return phase_of_passed_stages(out);
}

bool rollout_skips(const struct rollout_stage *stage, const struct rollout_counts *counts)
{
    return counts->affected == 0 && (counts->total > 0 || rollout_stage_takes_rest(stage));
}

/* Passes each stage that is done, and returns what the first other one waits for. */
static enum rollout_phase pass_stages(const struct step *step)
{
    const struct rollout_policy *policy = step->in->policy;
    struct rollout_output *out = step->out;
    for (; out->stage < policy->len; out->stage++) {
        const char *name = policy->stages[out->stage].name;
        if (meta_contains(cor_get(out->state, "passed"), name) ||
            rollout_skips(&policy->stages[out->stage], &out->stages[out->stage]))
            continue;
        enum rollout_phase phase = phase_of_stage(step);
        if (step->in->is_paused)
            return ROLLOUT_IS_PAUSED;
        if (phase != ROLLOUT_COMPLETE)
            return phase;
        cor_push(out->state, cor_str_new(name), "passed");
    }
    if (step->in->is_paused && !is_settled(&out->all))
        return ROLLOUT_IS_PAUSED;
    return phase_of_passed_stages(out);
}

/* The whole rollout. */

/* Forgets all but the targets that are still changing. */
static enum rollout_phase complete(const struct step *step)
{
    json_t *state = step->out->state;
    cor_each_member (key, entry, cor_get(state, ROLLOUT_TARGETS)) {
        if (cor_is(entry, ENTRY_FAILED))
            cor_unset(state, ROLLOUT_TARGETS, key);
    }
    if (cor_len(cor_get(state, ROLLOUT_TARGETS)) == 0)
        cor_unset(state, ROLLOUT_TARGETS);
    cor_each_member (member, unused, state) {
        if (!cor_is_among(member, COR_STRINGS("retry", "earlierRetries", ROLLOUT_TARGETS)))
            cor_unset(state, member);
    }
    return ROLLOUT_COMPLETE;
}

static bool is_any_outdated(const struct step *step)
{
    each_target (target, step) {
        if (target->standing == ROLLOUT_OUTDATED)
            return true;
    }
    return false;
}

/*
 * The user has put the last good version back. All targets get it at once, so none takes a slot,
 * and the deadlines of the abandoned version no longer count.
 */
static enum rollout_phase go_back(const struct step *step)
{
    if (is_any_outdated(step))
        return ROLLOUT_PROGRESSING;
    cor_unset(step->out->state, ROLLOUT_TARGETS);
    return complete(step);
}

/*
 * Whether a target that had failed is now to get another template, as when somebody removes the
 * label that selected it for a tweak. The failure then says nothing about what is wanted.
 */
static bool is_failure_superseded(const struct step *step)
{
    each_target (target, step) {
        if (target->standing == ROLLOUT_OUTDATED &&
            cor_is(step->in->state, ENTRY_FAILED, ROLLOUT_TARGETS, target->key))
            return true;
    }
    return false;
}

/*
 * Targets that missed a rollout get its version when they return, a few at a time. It may be bad
 * for them, so this can halt too. There is no earlier version to roll back to.
 */
static enum rollout_phase catch_up(const struct step *step)
{
    const struct rollout_input *in = step->in;
    bool is_done = is_settled(&step->out->all);
    if ((is_done && step->out->all.failed == 0) || is_failure_superseded(step))
        cor_unset(step->out->state, "halted");
    halt_if_failing(step);
    if (cor_has(step->out->state, "halted"))
        return ROLLOUT_HALTED;
    if (is_done)
        return ROLLOUT_COMPLETE;
    if (in->is_paused)
        return ROLLOUT_IS_PAUSED;
    if (!in->policy)
        return ROLLOUT_HELD;
    step->out->stage = in->policy->len;
    step_give_turns(step, in->policy->len);
    return ROLLOUT_PROGRESSING;
}

/* An edit of the stages could let all the remaining targets go at once, so it slows the rollout. */
static void slow_down_if_edited(const struct step *step)
{
    size_t remaining = step->out->all.outdated;
    json_t *state = step->out->state;
    const char *hash = step->in->policy->stages_hash.hex;
    if (cor_has(state, "policy") && !cor_is(state, hash, "policy"))
        cor_set_int(state, (int64_t)MAX(remaining / EDITED_SHARE, 1), "limit");
    cor_set_str(state, hash, "policy");
}

static enum rollout_phase roll_out(const struct step *step)
{
    const struct rollout_input *in = step->in;
    halt_if_failing(step);
    if (cor_has(step->out->state, "halted"))
        return stay_halted(step);
    if (step->out->all.affected == 0)
        return complete(step);
    if (!in->policy) {
        cor_unset(step->out->state, "healthySince"); /* We cannot tell which targets must soak. */
        return in->is_paused ? ROLLOUT_IS_PAUSED : ROLLOUT_HELD;
    }

    slow_down_if_edited(step);
    enum rollout_phase phase = pass_stages(step);
    if (phase == ROLLOUT_COMPLETE)
        return complete(step);

    /* The stages that have passed stay open, even while the present one may not start. */
    if (phase == ROLLOUT_HELD || phase == ROLLOUT_AWAITING_APPROVAL)
        step_give_turns(step, step->out->stage);
    else if (phase != ROLLOUT_IS_PAUSED)
        step_give_turns(step, MIN(step->out->stage + 1, in->policy->len));
    return phase;
}

static enum rollout_phase decide(const struct step *step)
{
    switch (rollout_mode_of(step->in)) {
    case ROLLOUT_NEW_VERSION:
        return roll_out(step);
    case ROLLOUT_GOING_BACK:
        return go_back(step);
    default:
        return catch_up(step);
    }
}

void rollout_advance(const struct rollout_input *in, struct rollout_target *targets, size_t len,
                     struct rollout_output *out)
{
    struct step step = {in, out, targets, len};
    bool goes_on = cor_as_object(in->state) && !is_superseded(in);
    out->state = goes_on ? cor_copy(in->state) : restarted_new(in);
    step_follow_targets(&step);
    step_count_targets(&step);
    out->phase = decide(&step);
}

void rollout_output_release(struct rollout_output *out)
{
    json_decref(out->state);
    free(out->stages);
}
