#include "rollouts/audit.h"

#include "rollouts/attempt.h"

#include "base/text.h"

#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEADLINE_SLACK_MS = 2000, /* the controller counts in whole seconds, and then has to write */
};

struct rollout_audit {
    struct milestones *milestones;
    struct cor_buf *verdict;
    struct beliefs beliefs;

    /* Those that the controller may be at. Unless `has_restarted`, there is only one. */
    struct attempt attempts[MOST_BELIEFS];
    size_t attempt_count;
    struct attempt *present;
    bool has_restarted; /* by an edit or a retry, since the controller last caught up */

    /* As of the last change. */
    struct truth truth[TARGETS];
    struct record record;

    uint64_t changing; /* targets that were given an image in their turn, until it is over */
    uint64_t stuck_ms[TARGETS]; /* since when the controller must have known it unready; or 0 */
    struct policy begun_under;  /* if `has_begun` */
    bool has_begun;             /* the present attempt has passed a stage */
    enum rollout_phase phase;   /* when the controller last caught up */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared. */
#define each_attempt(each, audit)                                                                  \
    for (struct attempt *each = (audit)->attempts;                                                 \
         each < (audit)->attempts + (audit)->attempt_count; each++)
/* NOLINTEND(bugprone-macro-parentheses) */

COR_PRINTF(2, 3) static void fail(struct rollout_audit *audit, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (audit->verdict->len == 0)
        cor_buf_vprintf(audit->verdict, format, args);
    va_end(args);
}

static void reach(struct rollout_audit *audit, enum milestone milestone, bool is_reached)
{
    audit->milestones->reached[milestone] += is_reached;
}

static bool is_updated(const struct facts *facts, int target)
{
    return facts->truth[target].image == version_image_at(facts->spec->version, target);
}

/* Attempts. */

static bool is_for(const struct attempt *attempt, const struct spec *spec)
{
    return version_equal(attempt->version, spec->version) && attempt->retries == spec->retries;
}

/* If the user returns to a version soon enough, the controller never sees that it was left. */
static struct attempt *attempt_for(struct rollout_audit *audit, const struct spec *spec)
{
    each_attempt (attempt, audit) {
        if (is_for(attempt, spec))
            return attempt;
    }
    assert(audit->attempt_count < MOST_BELIEFS);
    audit->attempts[audit->attempt_count] = (struct attempt){spec->version, spec->retries};
    return &audit->attempts[audit->attempt_count++];
}

static void follow_user(struct rollout_audit *audit, const struct spec *spec)
{
    if (!is_for(audit->present, spec)) {
        reach(audit, RETRY, audit->present->is_halted && audit->present->retries != spec->retries);
        reach(audit, INTERRUPTION, audit->changing != 0);
        audit->present = attempt_for(audit, spec);
        audit->present->is_halted = audit->present->is_slowed = false;
        audit->has_restarted = true;
        audit->has_begun = false;
        each_target (target)
            audit->stuck_ms[target] = 0;
    }
    reach(audit, APPROVAL, (spec->approved & ~audit->present->approved) && !audit->has_restarted);
    audit->present->approved |= spec->approved;
}

static void advance_attempts(struct rollout_audit *audit, uint64_t now_ms)
{
    each_attempt (attempt, audit)
        attempt_advance(attempt, &audit->beliefs, now_ms);
}

/* Writes of images. */

/* A target stops changing once it may seem healthy, to have failed, or to be gone. */
static void follow_changes(struct rollout_audit *audit, const struct facts *facts)
{
    const struct beliefs *beliefs = &audit->beliefs;
    each_target (target) {
        int image = facts->truth[target].image;
        bool is_given_up = beliefs->unreachable & BIT(target) || beliefs->was_refused;
        bool is_interrupted = audit->has_restarted || !is_updated(facts, target);
        if (!image || beliefs->absent & BIT(target) || beliefs->of[target].healthy & BIT(image) ||
            may_have_failed(beliefs, image, target, facts->now_ms) ||
            (is_interrupted && is_given_up))
            audit->changing &= ~BIT(target);
    }
}

/* Whether the target may get `image` at once, because that is the last good one. */
static bool needs_no_turn(struct rollout_audit *audit, const struct facts *facts, int target,
                          int image)
{
    if (!may_be_good_at(&audit->beliefs, image, target))
        return false;
    if (!audit->truth[target].image) {
        reach(audit, KEPT_VERSION, !is_updated(facts, target));
        return true;
    }
    each_attempt (attempt, audit) {
        if (attempt->may_roll_back) {
            reach(audit, ROLLBACK, cor_has(facts->record->state, "rolledBack"));
            return true;
        }
        if (audit->has_restarted && may_be_last_good(&audit->beliefs, attempt->version)) {
            reach(audit, GOING_BACK, true);
            return true;
        }
    }
    return false;
}

static enum objection mildest_objection(struct rollout_audit *audit, int target, int image,
                                        uint64_t changing)
{
    enum objection mildest = NOT_WANTED;
    each_attempt (attempt, audit) {
        enum objection objection = attempt_judge(attempt, &audit->beliefs, target, image, changing);
        mildest = objection > mildest ? objection : mildest;
    }
    return mildest;
}

static void judge_write(struct rollout_audit *audit, const struct facts *facts, int target)
{
    static const char *const objections[] = {
        [NOT_WANTED] = "which is neither wanted nor the last good one",
        [HALTED] = "after the halt",
        [NOT_RUNNING] = "while the rollout is paused or has no policy",
        [TOO_EARLY] = "before the earlier stages have soaked",
        [NOT_APPROVED] = "before its stage is approved",
        [NO_SLOT] = "while too many others are changing",
    };
    int image = facts->truth[target].image;
    audit->changing &= ~BIT(target);
    if (needs_no_turn(audit, facts, target, image))
        return;

    /* A target that leaves or goes offline loses its slot, but its turn's write may still land. */
    bool has_lost_slot = audit->beliefs.lost_slots & BIT(target);
    uint64_t others = has_lost_slot ? 0 : audit->changing & ~audit->beliefs.unreachable;
    enum objection objection = mildest_objection(audit, target, image, others);
    if (objection != NO_OBJECTION)
        fail(audit, "target %s gets image %d, %s", target_names[target], image,
             objections[objection]);

    audit->changing |= BIT(target);
    reach(audit, TURN, true);
    reach(audit, TURN_INTO_LAST_SLOT,
          others && mildest_objection(audit, target, image, others | BIT(target)) == NO_SLOT);
    reach(audit, TURN_WHILE_SLOWED, audit->present->is_slowed);
    reach(audit, CATCH_UP, !is_rolling_out(facts));
}

/* Writes of the record. */

static void judge_completion(struct rollout_audit *audit, const struct facts *facts)
{
    each_attempt (attempt, audit) {
        if (version_equal(attempt->version, facts->record->good) && attempt->passed == STAGES) {
            reach(audit, COMPLETION, true);
            reach(audit, TOLERATED_FAILURE, facts->truth[PICKY_TARGET].crashed != 0);
            return;
        }
    }
    fail(audit, "image %d is recorded as good before every stage has soaked",
         facts->record->good.image);
}

static void follow_record(struct rollout_audit *audit, const struct facts *facts)
{
    const struct record *record = facts->record;
    if (!version_equal(record->good, audit->record.good))
        judge_completion(audit, facts);

    audit->beliefs.kept_slots |= record->changing;
    if (!record_continues(record, &audit->record))
        audit->beliefs.kept_slots |= audit->record.turns;

    if (cor_has(record->state, "halted") && !audit->has_restarted && !audit->present->is_halted) {
        audit->present->is_halted = true;
        audit->present->turns_before_halt = audit->beliefs.turns;
    }

    /* A halt in catching up ends by itself, once no reachable target lacks the version. */
    if (!is_rolling_out(facts) && !cor_has(record->state, "halted"))
        audit->present->is_halted = false;
    record_release(&audit->record);
    audit->record = *record;
    json_incref(record->state);
}

static bool is_stuck(const struct facts *facts, int target)
{
    const struct truth *truth = &facts->truth[target];
    return facts->spec->members & BIT(target) && truth->is_reachable && is_updated(facts, target) &&
           truth->image != version_image_at(facts->record->good, target) && !truth->healthy;
}

void rollout_audit_change(struct rollout_audit *audit, const struct facts *facts)
{
    /* Time has passed since the last change, under the beliefs as they were. */
    advance_attempts(audit, facts->now_ms);
    follow_user(audit, facts->spec);
    beliefs_add(&audit->beliefs, facts);
    advance_attempts(audit, facts->now_ms);
    follow_changes(audit, facts);

    each_target (target) {
        const struct truth *truth = &facts->truth[target];
        struct truth *before = &audit->truth[target];
        if (truth->image && truth->image != before->image)
            judge_write(audit, facts, target);
        reach(audit, SCALING_IN_ROLLOUT,
              truth->image && truth->image == before->image &&
                  truth->replicas != before->replicas && !is_updated(facts, target));
        if (!is_stuck(facts, target))
            audit->stuck_ms[target] = 0;
        *before = *truth;
    }
    follow_record(audit, facts);
}

void rollout_audit_refusal(struct rollout_audit *audit)
{
    audit->beliefs.was_refused = true;
}

/* What a controller that has caught up must have done. */

static void check_target(struct rollout_audit *audit, const struct facts *facts, int target)
{
    const struct truth *truth = &facts->truth[target];
    const char *name = target_names[target];
    enum rollout_phase phase = facts->record->phase;
    if (!(facts->spec->members & BIT(target)) || (!truth->image && !truth->is_reachable))
        return;

    if (!truth->image)
        fail(audit, "target %s has no workload", name);
    if (truth->replicas != facts->spec->replicas)
        fail(audit, "target %s is not scaled at once", name);
    if (phase == ROLLOUT_ROLLED_BACK &&
        truth->image != version_image_at(facts->record->good, target))
        fail(audit, "the rollback leaves target %s with image %d", name, truth->image);
    if (phase == ROLLOUT_COMPLETE && truth->is_reachable && !is_updated(facts, target))
        fail(audit, "the rollout counts as complete, but target %s has image %d", name,
             truth->image);
}

static void check_failures_halt(struct rollout_audit *audit, const struct facts *facts)
{
    const struct policy *policy = &facts->spec->policy;
    uint64_t deadline_ms = (uint64_t)policy->deadline_s * 1000 + DEADLINE_SLACK_MS;
    int failures = 0;
    each_target (target) {
        if (!is_stuck(facts, target))
            continue;
        audit->stuck_ms[target] = audit->stuck_ms[target] ?: facts->now_ms;
        failures +=
            facts->truth[target].crashed || facts->now_ms - audit->stuck_ms[target] > deadline_ms;
    }
    if (policy->state == USABLE && failures > policy->max_failures &&
        !record_says_halted(facts->record))
        fail(audit, "%d targets have failed, and the rollout does not halt", failures);
}

static void check_halt(struct rollout_audit *audit, const struct facts *facts)
{
    const struct policy *policy = &facts->spec->policy;
    struct attempt *attempt = audit->present;
    bool is_halted = record_says_halted(facts->record);
    bool is_rolled_back = facts->record->phase == ROLLOUT_ROLLED_BACK;
    if (attempt->is_halted && !is_halted)
        fail(audit, "the halt is lifted without an edit or a retry");
    if (is_halted && !attempt->may_halt)
        fail(audit, "the rollout halts, although too few targets have failed");
    if (is_rolled_back && !attempt->may_roll_back)
        fail(audit, "the rollout is rolled back against its policy");
    if (is_halted && !is_rolled_back && policy->state == USABLE && policy->rolls_back &&
        is_rolling_out(facts))
        fail(audit, "the rollout halts, and is not rolled back");
    attempt->is_halted = is_halted;
    attempt->turns_before_halt = 0;
}

static void note_phase(struct rollout_audit *audit, const struct facts *facts)
{
    enum rollout_phase phase = facts->record->phase;
    if (phase == audit->phase)
        return;
    const char *causes = cor_get_str(facts->record->state, "halted");
    reach(audit, HALT_BY_CRASH, causes && !strstr(causes, "too slow"));
    reach(audit, HALT_BY_DEADLINE, causes && strstr(causes, "too slow"));
    reach(audit, PAUSE, phase == ROLLOUT_IS_PAUSED);
    reach(audit, HOLD, phase == ROLLOUT_HELD);
    audit->phase = phase;
}

/* What it can no longer believe. */

static void note_edit_of_stages(struct rollout_audit *audit, const struct facts *facts)
{
    const struct policy *policy = &facts->spec->policy;
    if (policy->state != USABLE || !cor_has(facts->record->state, "passed"))
        return;
    if (audit->has_begun && !policy_has_same_stages(policy, &audit->begun_under))
        audit->present->is_slowed = true;
    audit->begun_under = *policy;
    audit->has_begun = true;
}

/* A turn that was stored before a pause or a hold is used afterwards, whatever has changed. */
static bool has_unused_turn(const struct facts *facts)
{
    each_target (target) {
        if (facts->record->turns & BIT(target) && !is_updated(facts, target))
            return !record_says_halted(facts->record);
    }
    return false;
}

static void forget_the_past(struct rollout_audit *audit, const struct facts *facts)
{
    audit->attempts[0] = *audit->present;
    audit->present = audit->attempts;
    audit->attempt_count = 1;
    audit->has_restarted = false;
    if (has_unused_turn(facts)) {
        audit->beliefs.was_unpaused = audit->beliefs.had_policy = false;
        beliefs_add(&audit->beliefs, facts);
        return;
    }

    note_edit_of_stages(audit, facts);
    beliefs_reset(&audit->beliefs, facts);
    audit->beliefs.kept_slots = facts->record->changing;
    each_target (target) {
        const struct truth *truth = &facts->truth[target];
        if (!is_updated(facts, target) || (truth->is_reachable && truth->healthy))
            audit->present->failed &= ~BIT(target);
    }
}

void rollout_audit_caught_up(struct rollout_audit *audit, const struct facts *facts)
{
    advance_attempts(audit, facts->now_ms);
    follow_changes(audit, facts);
    each_target (target)
        check_target(audit, facts, target);
    check_failures_halt(audit, facts);
    check_halt(audit, facts);
    note_phase(audit, facts);

    bool was_soaking = audit->present->healthy_ms != 0;
    forget_the_past(audit, facts);
    advance_attempts(audit, facts->now_ms);
    reach(audit, SOAK_RESTART, was_soaking && !audit->present->healthy_ms);
}

struct rollout_audit *rollout_audit_new(const struct facts *first, struct milestones *milestones,
                                        struct cor_buf *verdict)
{
    struct rollout_audit *audit = cor_alloc(sizeof *audit);
    audit->milestones = milestones;
    audit->verdict = verdict;
    audit->present = attempt_for(audit, first->spec);
    audit->record.good = first->record->good;
    each_target (target)
        audit->truth[target] = first->truth[target];
    rollout_audit_change(audit, first);
    return audit;
}

void rollout_audit_free(struct rollout_audit *audit)
{
    if (!audit)
        return;
    record_release(&audit->record);
    free(audit);
}
