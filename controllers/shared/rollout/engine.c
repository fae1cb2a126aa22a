/* Start reading at decide(). */
#include "shared/rollout/engine.h"

#include "meta/values.h"
#include "shared/conditions.h"
#include "shared/fields.h"

#include <coracle/timestamp.h>

#include <stdlib.h>

/* A target's entry is one of these words, or the time since which it has been changing. */
#define PENDING "Pending"
#define FAILED "Failed"

enum {
    /* A write whose reply was lost may take this long to show, and its slot is kept meanwhile. */
    LATE_WRITE_S = 10,

    /* After an edit of the stages, one in this many of the remaining targets changes at a time. */
    EDITED_SHARE = 5,

    RETRIES_REMEMBERED = 8,
};

struct step {
    const struct rollout_input *in;
    struct rollout_output *out;
    struct rollout_target *targets;
    size_t len;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared. */
#define each_target(target, step)                                                                  \
    for (struct rollout_target *target = (step)->targets; target < (step)->targets + (step)->len;  \
         target++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* What the stored state allows. */

/* A value that was used before is no retry: Git may put its own back after somebody's command. */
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

bool rollout_has_turn(const json_t *state, const char *key)
{
    return cor_is(state, PENDING, ROLLOUT_TARGETS, key);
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
        if (cor_is(entry, PENDING))
            cor_set_str(state, cor_timestamp(in->now).text, ROLLOUT_TARGETS, key);
        else if (!cor_is(entry, FAILED))
            cor_set(state, entry, ROLLOUT_TARGETS, key);
    }
    return state;
}

/* Following the targets. */

/* Returns whether `time` has come, and otherwise asks to be woken when it does. */
static bool wait_until(const struct step *step, int64_t time)
{
    struct rollout_output *out = step->out;
    if (step->in->now < time && (!out->wake_at || time < out->wake_at))
        out->wake_at = time;
    return step->in->now >= time;
}

static bool is_overdue(const struct step *step, const char *entry)
{
    const struct rollout_policy *policy = step->in->policy;
    return policy && wait_until(step, time_or(entry, step->in->now) + policy->progress_deadline_s);
}

static bool is_reachable(const struct rollout_target *target)
{
    return target->health.state != COR_HEALTH_UNKNOWN;
}

/* An outdated target has a slot for its turn, or while an earlier rollout still changes it. */
static const char *entry_if_outdated(const struct step *step, const struct rollout_target *target,
                                     const char *entry)
{
    if (!entry || !is_reachable(target) || cor_str_equal(entry, FAILED))
        return NULL;
    if (cor_str_equal(entry, PENDING) ||
        !wait_until(step, time_or(entry, step->in->now) + LATE_WRITE_S))
        return entry;
    return target->health.state == COR_HEALTH_PROGRESSING && !is_overdue(step, entry) ? entry
                                                                                      : NULL;
}

/* The deadline runs while an updated target is reachable and not healthy. */
static const char *entry_if_updated(const struct step *step, const struct rollout_target *target,
                                    const char *entry, const char *now)
{
    if (target->health.state == COR_HEALTH_HEALTHY ||
        (!entry && target->standing != ROLLOUT_UPDATED))
        return NULL;
    if (cor_str_equal(entry, FAILED))
        return FAILED;
    if (!is_reachable(target))
        return entry ? PENDING : NULL;
    if (target->health.state == COR_HEALTH_FAILED || is_overdue(step, entry))
        return FAILED;
    return entry && !cor_str_equal(entry, PENDING) ? entry : now;
}

/* Brings each target's entry up to date, and drops the entries of those that have gone. */
static void follow_targets(const struct step *step)
{
    struct cor_timestamp now = cor_timestamp(step->in->now);
    json_auto_t *entries = cor_object_new();
    each_target (target, step) {
        const char *entry = cor_get_str(step->out->state, ROLLOUT_TARGETS, target->key);
        cor_set_str(entries,
                    target->standing == ROLLOUT_OUTDATED
                        ? entry_if_outdated(step, target, entry)
                        : entry_if_updated(step, target, entry, now.text),
                    target->key);
    }
    cor_put(step->out->state, cor_len(entries) ? cor_take(&entries) : NULL, ROLLOUT_TARGETS);
}

static const char *entry_of(const struct step *step, const struct rollout_target *target)
{
    return cor_get_str(step->out->state, ROLLOUT_TARGETS, target->key);
}

static bool has_slot(const struct step *step, const struct rollout_target *target)
{
    const char *entry = entry_of(step, target);
    return entry && !cor_str_equal(entry, FAILED) && is_reachable(target);
}

static bool is_leftover(const struct step *step, const struct rollout_target *target)
{
    return target->standing == ROLLOUT_OUTDATED && has_slot(step, target) &&
           !rollout_has_turn(step->out->state, target->key);
}

static bool refuses_turn(const struct step *step, const struct rollout_target *target)
{
    return target->refuses && rollout_has_turn(step->out->state, target->key);
}

static bool has_failed(const struct step *step, const struct rollout_target *target)
{
    return cor_str_equal(entry_of(step, target), FAILED) || refuses_turn(step, target);
}

static void count(const struct step *step, const struct rollout_target *target,
                  struct rollout_counts *counts)
{
    counts->total++;
    counts->slots += has_slot(step, target);
    counts->leftovers += is_leftover(step, target);
    if (target->standing == ROLLOUT_UNAFFECTED && !entry_of(step, target))
        return;

    counts->affected++;
    if (has_failed(step, target))
        counts->failed++;
    else if (!is_reachable(target))
        counts->unreachable++;
    else if (target->standing == ROLLOUT_OUTDATED)
        counts->outdated++;
    else if (target->health.state == COR_HEALTH_HEALTHY)
        counts->healthy++;
    else
        counts->starting++;
}

/* Each target belongs to the first stage that selects it. */
static void count_targets(const struct step *step)
{
    const struct rollout_policy *policy = step->in->policy;
    each_target (target, step)
        count(step, target, &step->out->all);
    if (!policy)
        return;

    step->out->stages = cor_alloc(policy->len * sizeof *step->out->stages);
    each_target (target, step) {
        target->stage = 0;
        while (!rollout_stage_selects(&policy->stages[target->stage], target->name, target->labels))
            target->stage++;
        count(step, target, &step->out->stages[target->stage]);
    }
}

/* Whether no reachable target has yet to get the wanted version, or to get healthy with it. */
static bool is_settled(const struct rollout_counts *counts)
{
    return counts->outdated + counts->starting + counts->slots == 0;
}

/* Halting. */

/* One refusal is enough, since its stage could never pass. */
static bool is_failing(const struct step *step)
{
    each_target (target, step) {
        if (refuses_turn(step, target))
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
        if (!has_failed(step, target))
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

/* Turns. */

static size_t at_least_one(size_t number)
{
    return number > 0 ? number : 1;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

size_t rollout_limit(const struct rollout_input *in, const struct rollout_output *out, size_t stage)
{
    struct int_or_percent amount = in->policy->stages[stage].max_concurrent;
    size_t limit = amount.value ? int_or_percent_of(amount, out->stages[stage].total) : SIZE_MAX;
    return at_least_one(smaller(limit, (size_t)cor_get_int(out->state, -1, "limit")));
}

/* An edit of the stages could let all the remaining targets go at once, so it slows the rollout. */
static void slow_down_if_edited(const struct step *step)
{
    size_t remaining = step->out->all.outdated;
    json_t *state = step->out->state;
    const char *hash = step->in->policy->stages_hash.hex;
    if (cor_has(state, "policy") && !cor_is(state, hash, "policy"))
        cor_set_int(state, (int64_t)at_least_one(remaining / EDITED_SHARE), "limit");
    cor_set_str(state, hash, "policy");
}

/* A leftover has its slot already, so it waits only for those that change to the wanted version. */
static bool has_room(const struct rollout_counts *counts, size_t limit, bool is_for_leftover)
{
    return counts->slots - (is_for_leftover ? counts->leftovers : 0) < limit;
}

static void take_slot(struct rollout_counts *counts, bool is_for_leftover)
{
    if (is_for_leftover)
        counts->leftovers--;
    else
        counts->slots++;
}

/* As far as its stage's limit allows, and as long as fewer than `overall` change in all. */
static void give_turns_in(const struct step *step, size_t stage, size_t overall)
{
    struct rollout_counts *all = &step->out->all;
    struct rollout_counts *own = &step->out->stages[stage];
    size_t limit = rollout_limit(step->in, step->out, stage);
    each_target (target, step) {
        if (target->stage != stage || target->standing != ROLLOUT_OUTDATED ||
            !is_reachable(target) || rollout_has_turn(step->out->state, target->key))
            continue;
        bool has_one = is_leftover(step, target);
        if (!has_room(own, limit, has_one) || !has_room(all, overall, has_one))
            continue;
        cor_set_str(step->out->state, PENDING, ROLLOUT_TARGETS, target->key);
        take_slot(own, has_one);
        take_slot(all, has_one);
    }
}

/* To the first `open` stages, of which all but the last have only latecomers left. */
static void give_turns(const struct step *step, size_t open)
{
    size_t overall = SIZE_MAX;
    for (size_t stage = 0; stage < open; stage++) {
        if (step->out->stages[stage].total > 0)
            overall = rollout_limit(step->in, step->out, stage);
    }
    for (size_t stage = 0; stage < open; stage++)
        give_turns_in(step, stage, overall);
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

/* A stage that has passed gets targets again when they return, join or are moved into it. */
static enum rollout_phase once_latecomers_are_settled(const struct rollout_output *out)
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
    return wait_until(step, out->soak_ends);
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
    return once_latecomers_are_settled(out);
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
    return once_latecomers_are_settled(out);
}

/* The whole rollout. */

/* Forgets all but the targets that are still changing. */
static enum rollout_phase complete(const struct step *step)
{
    json_t *state = step->out->state;
    cor_each_member (key, entry, cor_get(state, ROLLOUT_TARGETS)) {
        if (cor_is(entry, FAILED))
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

/* All change at once, and take no slots. The deadlines of the abandoned version end with it. */
static enum rollout_phase go_back(const struct step *step)
{
    if (is_any_outdated(step))
        return ROLLOUT_PROGRESSING;
    cor_unset(step->out->state, ROLLOUT_TARGETS);
    return complete(step);
}

/* Whether a target that had failed is now to get something else, as when a label is taken back. */
static bool is_failure_superseded(const struct step *step)
{
    each_target (target, step) {
        if (target->standing == ROLLOUT_OUTDATED &&
            cor_is(step->in->state, FAILED, ROLLOUT_TARGETS, target->key))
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
    give_turns(step, in->policy->len);
    return ROLLOUT_PROGRESSING;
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
    if (phase == ROLLOUT_HELD || phase == ROLLOUT_AWAITING_APPROVAL)
        give_turns(step, step->out->stage);
    else if (phase != ROLLOUT_IS_PAUSED)
        give_turns(step, smaller(step->out->stage + 1, in->policy->len));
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
    follow_targets(&step);
    count_targets(&step);
    out->phase = decide(&step);
}

void rollout_output_release(struct rollout_output *out)
{
    json_decref(out->state);
    free(out->stages);
}
