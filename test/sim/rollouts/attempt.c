#include "rollouts/attempt.h"

static int count(uint64_t targets)
{
    return __builtin_popcountll(targets);
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

/* Failing. */

static void note_failures(struct attempt *attempt, const struct beliefs *beliefs, uint64_t now_ms)
{
    each_target (target) {
        int image = version_image_at(attempt->version, target);
        if (beliefs->was_refused || may_have_failed(beliefs, image, target, now_ms))
            attempt->failed |= BIT(target);
    }
    attempt->may_halt |= beliefs->was_refused;
    each_policy (policy, beliefs)
        attempt->may_halt |= count(attempt->failed & beliefs->members) > policy->max_failures;
    each_policy (policy, beliefs)
        attempt->may_roll_back |= attempt->may_halt && policy->rolls_back;
}

/* Passing stages. */

static uint64_t surely_affected(const struct attempt *attempt, const struct beliefs *beliefs)
{
    return ALL_TARGETS & ~beliefs->absent & ~seemingly_unaffected(beliefs, attempt->version);
}

static bool may_enter(const struct attempt *attempt, const struct policy *policy, int stage)
{
    return !policy->stages[stage].needs_approval || attempt->approved & BIT(stage);
}

static bool may_skip(const struct attempt *attempt, const struct beliefs *beliefs,
                     const struct policy *policy)
{
    uint64_t targets = policy->stages[attempt->passed].targets;
    bool is_held = targets && !(targets & beliefs->members) && attempt->passed < STAGES - 1;
    return !is_held && !(targets & surely_affected(attempt, beliefs));
}

/* One target at least must be healthy, and each other unreachable or a failure that is allowed. */
static bool may_soak(const struct attempt *attempt, const struct beliefs *beliefs,
                     const struct policy *policy)
{
    uint64_t targets = policy->stages[attempt->passed].targets & beliefs->members;
    uint64_t healthy = targets & seemingly_healthy(beliefs, attempt->version);
    uint64_t unhealthy =
        targets & surely_affected(attempt, beliefs) & ~healthy & ~beliefs->unreachable;
    return healthy && !(unhealthy & ~attempt->failed) && count(unhealthy) <= policy->max_failures;
}

/* A pause keeps a stage from passing, but not from being skipped. */
static bool may_pass(struct attempt *attempt, const struct beliefs *beliefs, uint64_t now_ms)
{
    uint64_t since_ms = attempt->healthy_ms ?: now_ms;
    bool is_skipped = false;
    bool is_done = false;
    attempt->healthy_ms = 0;
    each_policy (policy, beliefs) {
        is_skipped |= may_skip(attempt, beliefs, policy);
        if (!may_soak(attempt, beliefs, policy))
            continue;
        attempt->healthy_ms = since_ms;
        is_done |= may_enter(attempt, policy, attempt->passed) &&
                   now_ms - since_ms >= (uint64_t)policy->stages[attempt->passed].soak_s * 1000;
    }
    return is_skipped || (is_done && may_run(beliefs));
}

void attempt_advance(struct attempt *attempt, const struct beliefs *beliefs, uint64_t now_ms)
{
    note_failures(attempt, beliefs, now_ms);
    if (attempt->is_halted)
        return;
    if (!surely_affected(attempt, beliefs))
        attempt->passed = STAGES;
    while (attempt->passed < STAGES && may_pass(attempt, beliefs, now_ms)) {
        attempt->passed++;
        attempt->healthy_ms = 0;
    }
}

/* Turns. */

static int stage_of(const struct policy *policy, int target)
{
    int stage = 0;
    while (!(policy->stages[stage].targets & BIT(target)))
        stage++;
    return stage;
}

static int limit_of(const struct stage *stage, const struct beliefs *beliefs)
{
    if (!stage->targets)
        return 0;
    if (!stage->is_percent)
        return stage->max_concurrent ?: TARGETS;
    return larger(1, count(stage->targets & beliefs->members) * stage->max_concurrent / 100);
}

/* A latecomer's own stage limits that stage, and the present one limits all targets together. */
static bool has_room(const struct beliefs *beliefs, const struct policy *policy, int stage,
                     int passed, uint64_t changing)
{
    int overall = 0;
    for (int present = stage; present <= passed && present < STAGES; present++)
        overall = larger(overall, limit_of(&policy->stages[present], beliefs));
    const struct stage *own = &policy->stages[stage];
    return count(changing & own->targets) < limit_of(own, beliefs) && count(changing) < overall;
}

static enum objection judge_by(const struct attempt *attempt, const struct beliefs *beliefs,
                               const struct policy *policy, int target, uint64_t changing)
{
    bool is_catching_up = may_be_last_good(beliefs, attempt->version);
    int passed = is_catching_up ? STAGES : attempt->passed;
    int stage = stage_of(policy, target);
    if (stage > passed)
        return TOO_EARLY;
    if (stage == passed && !may_enter(attempt, policy, stage))
        return NOT_APPROVED;
    if (attempt->is_slowed && !is_catching_up && changing)
        return NO_SLOT; /* A fifth of so few targets is one. */
    return has_room(beliefs, policy, stage, passed, changing) ? NO_OBJECTION : NO_SLOT;
}

/* Those of `targets` that have been given the attempt's version. */
static uint64_t updated_among(const struct attempt *attempt, const struct beliefs *beliefs,
                              uint64_t targets)
{
    each_target (target) {
        if (beliefs->of[target].image != version_image_at(attempt->version, target))
            targets &= ~BIT(target);
    }
    return targets;
}

enum objection attempt_judge(const struct attempt *attempt, const struct beliefs *beliefs,
                             int target, int image, uint64_t changing)
{
    if (image != version_image_at(attempt->version, target))
        return NOT_WANTED;
    if (attempt->is_halted && !(attempt->turns_before_halt & BIT(target)))
        return HALTED;
    if (!may_run(beliefs))
        return NOT_RUNNING;

    /* Targets that an interrupted rollout left changing do not wait for each other. */
    if (beliefs->kept_slots & BIT(target))
        changing = updated_among(attempt, beliefs, changing);

    enum objection mildest = NOT_RUNNING;
    each_policy (policy, beliefs) {
        enum objection objection = judge_by(attempt, beliefs, policy, target, changing);
        mildest = objection > mildest ? objection : mildest;
    }
    return mildest;
}
