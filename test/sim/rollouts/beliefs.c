#include "rollouts/beliefs.h"

#include <assert.h>

static void add_policy(struct beliefs *beliefs, const struct policy *policy)
{
    each_policy (known, beliefs) {
        if (policy_has_same_stages(known, policy) && known->deadline_s == policy->deadline_s &&
            known->max_failures == policy->max_failures && known->rolls_back == policy->rolls_back)
            return;
    }
    assert(beliefs->policy_count < MOST_BELIEFS);
    beliefs->policies[beliefs->policy_count++] = *policy;
}

static void add_good(struct beliefs *beliefs, struct version version)
{
    if (may_be_last_good(beliefs, version))
        return;
    assert(beliefs->good_count < MOST_BELIEFS);
    beliefs->good[beliefs->good_count++] = version;
}

bool is_rolling_out(const struct facts *facts)
{
    return !version_equal(facts->spec->version, facts->record->good);
}

static void add_target(struct beliefs *beliefs, const struct facts *facts, int target)
{
    const struct truth *truth = &facts->truth[target];
    beliefs->unreachable |= truth->is_reachable ? 0 : BIT(target);
    beliefs->of[target].images |= BIT(truth->image);
    beliefs->of[target].healthy |= BIT(truth->healthy);
    beliefs->of[target].crashed |= BIT(truth->crashed);
    if (!truth->is_reachable || !(facts->spec->members & BIT(target)))
        beliefs->lost_slots |= beliefs->turns & BIT(target);
    if (beliefs->of[target].image != truth->image) {
        beliefs->of[target].written_ms = facts->now_ms;
        beliefs->of[target].went_back = !is_rolling_out(facts);
    }
    beliefs->of[target].image = truth->image;
    if (!beliefs->of[target].unwell_ms && truth->healthy != truth->image)
        beliefs->of[target].unwell_ms = facts->now_ms;
}

void beliefs_add(struct beliefs *beliefs, const struct facts *facts)
{
    const struct spec *spec = facts->spec;
    beliefs->members |= spec->members;
    beliefs->absent |= ALL_TARGETS & ~spec->members;
    beliefs->turns |= facts->record->turns;
    beliefs->was_unpaused |= !spec->is_paused;
    beliefs->had_policy |= spec->policy.state == USABLE;
    if (spec->policy.state == USABLE)
        add_policy(beliefs, &spec->policy);
    add_good(beliefs, facts->record->good);
    each_target (target)
        add_target(beliefs, facts, target);
}

/*
 * A write starts a target's deadline again. But a target that goes back takes no turn, so its old
 * deadline goes only when going back is over. A further version can come before that.
 */
static bool has_new_deadline(const struct beliefs *beliefs, const struct facts *facts, int target)
{
    return !beliefs->of[target].went_back || !is_rolling_out(facts);
}

static void reset_target(struct beliefs *beliefs, const struct facts *facts, int target)
{
    const struct truth *truth = &facts->truth[target];

    /* A cluster that returns is available before its agent has corrected its last report. */
    if (!truth->is_reachable)
        return;
    beliefs->of[target].images = beliefs->of[target].healthy = beliefs->of[target].crashed = 0;
    if (truth->healthy == truth->image)
        beliefs->of[target].unwell_ms = 0;
    else if (beliefs->of[target].unwell_ms < beliefs->of[target].written_ms &&
             has_new_deadline(beliefs, facts, target))
        beliefs->of[target].unwell_ms = beliefs->of[target].written_ms;
}

void beliefs_reset(struct beliefs *beliefs, const struct facts *facts)
{
    beliefs->members = beliefs->absent = beliefs->unreachable = 0;
    beliefs->turns = beliefs->lost_slots = beliefs->kept_slots = 0;
    beliefs->was_unpaused = beliefs->had_policy = beliefs->was_refused = false;
    beliefs->policy_count = beliefs->good_count = 0;
    each_target (target)
        reset_target(beliefs, facts, target);
    beliefs_add(beliefs, facts);
}

bool may_run(const struct beliefs *beliefs)
{
    return beliefs->was_unpaused && beliefs->had_policy;
}

bool may_be_last_good(const struct beliefs *beliefs, struct version version)
{
    for (size_t i = 0; i < beliefs->good_count; i++) {
        if (version_equal(beliefs->good[i], version))
            return true;
    }
    return false;
}

bool may_be_good_at(const struct beliefs *beliefs, int image, int target)
{
    for (size_t i = 0; i < beliefs->good_count; i++) {
        if (version_image_at(beliefs->good[i], target) == image)
            return true;
    }
    return false;
}

bool may_have_failed(const struct beliefs *beliefs, int image, int target, uint64_t now_ms)
{
    uint64_t since_ms = beliefs->of[target].unwell_ms;
    if (beliefs->of[target].crashed & BIT(image))
        return true;
    if (!since_ms || !(beliefs->of[target].images & BIT(image)))
        return false;

    /* The controller counts in whole seconds. */
    each_policy (policy, beliefs) {
        if (now_ms / 1000 >= since_ms / 1000 + (uint64_t)policy->deadline_s)
            return true;
    }
    return false;
}

uint64_t seemingly_healthy(const struct beliefs *beliefs, struct version version)
{
    uint64_t targets = 0;
    each_target (target) {
        if (beliefs->of[target].healthy & BIT(version_image_at(version, target)))
            targets |= BIT(target);
    }
    return targets;
}

uint64_t seemingly_unaffected(const struct beliefs *beliefs, struct version version)
{
    uint64_t targets = 0;
    each_target (target) {
        int image = version_image_at(version, target);
        if (beliefs->of[target].images & BIT(image) && may_be_good_at(beliefs, image, target))
            targets |= BIT(target);
    }
    return targets;
}
