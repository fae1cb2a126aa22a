/* Which targets are changing, which have failed, and whose turn comes next. */
#include "shared/rollout/step.h"

#include "shared/fields.h"

#include <coracle/timestamp.h>

#include <sys/param.h>

enum {
    /*
     * We write to a target, the reply is lost, and the user then asks for another version. Our
     * write may still land, so the target keeps its slot for this long even if it shows no change.
     */
    LATE_WRITE_S = 10
};

bool rollout_has_turn(const json_t *state, const char *key)
{
    return cor_is(state, ENTRY_PENDING, ROLLOUT_TARGETS, key);
}

/* Following the targets. */

bool step_wait_until(const struct step *step, int64_t time)
{
    struct rollout_output *out = step->out;
    if (step->in->now < time && (!out->wake_at || time < out->wake_at))
        out->wake_at = time;
    return step->in->now >= time;
}

static bool is_overdue(const struct step *step, const char *entry)
{
    const struct rollout_policy *policy = step->in->policy;
    return policy &&
           step_wait_until(step, time_or(entry, step->in->now) + policy->progress_deadline_s);
}

static bool is_reachable(const struct rollout_target *target)
{
    return target->health.state != COR_HEALTH_UNKNOWN;
}

/* An outdated target has a slot for its turn, or while an earlier rollout still changes it. */
static const char *entry_if_outdated(const struct step *step, const struct rollout_target *target,
                                     const char *entry)
{
    if (!entry || !is_reachable(target) || cor_str_equal(entry, ENTRY_FAILED))
        return NULL;
    if (cor_str_equal(entry, ENTRY_PENDING))
        return entry;

    bool write_may_land = !step_wait_until(step, time_or(entry, step->in->now) + LATE_WRITE_S);
    bool is_changing = target->health.state == COR_HEALTH_PROGRESSING;
    return write_may_land || (is_changing && !is_overdue(step, entry)) ? entry : NULL;
}

/*
 * The deadline runs while an updated target is reachable and not healthy. One that becomes
 * unreachable goes back to "Pending", so that it gets the whole deadline again when it returns.
 */
static const char *entry_if_updated(const struct step *step, const struct rollout_target *target,
                                    const char *entry, const char *now)
{
    if (target->health.state == COR_HEALTH_HEALTHY ||
        (!entry && target->standing != ROLLOUT_UPDATED))
        return NULL;
    if (cor_str_equal(entry, ENTRY_FAILED))
        return ENTRY_FAILED;
    if (!is_reachable(target))
        return entry ? ENTRY_PENDING : NULL;
    if (target->health.state == COR_HEALTH_FAILED || is_overdue(step, entry))
        return ENTRY_FAILED;
    return entry && !cor_str_equal(entry, ENTRY_PENDING) ? entry : now;
}

void step_follow_targets(const struct step *step)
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
    return entry && !cor_str_equal(entry, ENTRY_FAILED) && is_reachable(target);
}

/* Whether it is still changing to a version that an earlier rollout gave it. */
static bool has_inherited_slot(const struct step *step, const struct rollout_target *target)
{
    return target->standing == ROLLOUT_OUTDATED && has_slot(step, target) &&
           !rollout_has_turn(step->out->state, target->key);
}

bool step_refuses_turn(const struct step *step, const struct rollout_target *target)
{
    return target->refuses && rollout_has_turn(step->out->state, target->key);
}

bool step_has_failed(const struct step *step, const struct rollout_target *target)
{
    return cor_str_equal(entry_of(step, target), ENTRY_FAILED) || step_refuses_turn(step, target);
}

static void count(const struct step *step, const struct rollout_target *target,
                  struct rollout_counts *counts)
{
    counts->total++;
    counts->slots += has_slot(step, target);
    counts->inherited_slots += has_inherited_slot(step, target);
    if (target->standing == ROLLOUT_UNAFFECTED && !entry_of(step, target))
        return;

    counts->affected++;
    if (step_has_failed(step, target))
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

void step_count_targets(const struct step *step)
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

/* Turns. */

size_t rollout_limit(const struct rollout_input *in, const struct rollout_output *out, size_t stage)
{
    struct int_or_percent amount = in->policy->stages[stage].max_concurrent;
    size_t of_policy =
        amount.value ? int_or_percent_of(amount, out->stages[stage].total) : SIZE_MAX;
    int64_t after_edit = cor_get_int(out->state, -1, "limit"); /* see slow_down_if_edited() */
    size_t limit = after_edit < 0 ? of_policy : MIN(of_policy, (size_t)after_edit);
    return MAX(limit, 1);
}

/*
 * A target with an inherited slot needs no other. It waits only for the targets that change to the
 * wanted version: if the inherited slots counted, they could all wait for each other.
 */
static bool has_room(const struct rollout_counts *counts, size_t limit, bool is_inherited)
{
    return counts->slots - (is_inherited ? counts->inherited_slots : 0) < limit;
}

static void take_slot(struct rollout_counts *counts, bool is_inherited)
{
    if (is_inherited)
        counts->inherited_slots--;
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
        bool is_inherited = has_inherited_slot(step, target);
        if (!has_room(own, limit, is_inherited) || !has_room(all, overall, is_inherited))
            continue;
        cor_set_str(step->out->state, ENTRY_PENDING, ROLLOUT_TARGETS, target->key);
        take_slot(own, is_inherited);
        take_slot(all, is_inherited);
    }
}

void step_give_turns(const struct step *step, size_t open)
{
    size_t overall = SIZE_MAX;
    for (size_t stage = 0; stage < open; stage++) {
        if (step->out->stages[stage].total > 0)
            overall = rollout_limit(step->in, step->out, stage);
    }
    for (size_t stage = 0; stage < open; stage++)
        give_turns_in(step, stage, overall);
}
