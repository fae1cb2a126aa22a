#include "rollouts/user.h"

#include "others.h"

#include "base/log.h"

enum {
    LONGEST_DISTURBANCE_MS = 6000,
    LONGEST_BREAKDOWN_MS = 25000, /* beyond the shorter deadline */
};

static int roll(struct user *user, int bound)
{
    return (int)dice_roll(&user->dice, (uint64_t)bound);
}

#define PICK(user, ...) ((const int[]){__VA_ARGS__})[roll(user, COR_COUNT(((int[]){__VA_ARGS__})))]

static void store(struct user *user)
{
    spec_store(&user->spec, user->family, cor_fake_server_storage(user->server));
}

static void log_number(const char *what, int number)
{
    cor_auto_free char *text = cor_format("%d", number);
    cor_log_info(what, "to", text);
}

/* Versions. */

/* The approvals of earlier versions stay in the annotation, and must count for nothing. */
static void add_version(struct user *user, enum nature nature, bool is_patch)
{
    struct version *version = &user->spec.version;
    int image = (int)(user->version_count + 1) * NATURES + (int)nature;
    *(is_patch ? &version->patch : &version->image) = image;
    user->spec.approved = 0;
    if (user->version_count < MOST_VERSIONS)
        user->versions[user->version_count] = *version;
    user->version_count++;
    log_number(is_patch ? "user sets the patch" : "user sets the image", image);
}

static void return_to(struct user *user, struct version version)
{
    if (version_equal(version, user->spec.version))
        return;
    user->spec.version = version;
    user->spec.approved = 0;
    cor_buf_truncate(&user->spec.approvals, 0);
    log_number("user sets the image back", version.image);
    log_number("user sets the patch back", version.patch);
}

static void edit(struct user *user)
{
    enum nature nature =
        (enum nature)PICK(user, GOOD, GOOD, GOOD, GOOD, CRASHING, NEVER_READY, PICKY);
    if (user->version_count < MOST_VERSIONS)
        add_version(user, nature, is_set(user->family) && roll(user, 5) == 0);
}

void user_mend_version(struct user *user, const struct record *record)
{
    if (version_is_good(record->good) && roll(user, 3) > 0) {
        return_to(user, record->good);
    } else {
        user->spec.version.patch = 0;
        add_version(user, GOOD, false);
    }
    store(user);
}

/* The policy. */

static void draw_stage(struct user *user, struct stage *stage)
{
    stage->soak_s = PICK(user, 0, 3, 8);
    stage->max_concurrent = PICK(user, 0, 0, 1, 1, 2, 50, 70);
    stage->is_percent = stage->max_concurrent > TARGETS;
    stage->needs_approval = roll(user, 6) == 0;
}

static void draw_selection(struct user *user, struct stage stages[STAGES])
{
    stages[0].targets = (uint64_t)PICK(user, CANARY_RING, CANARY_RING, BIT(0), BIT(1));
    stages[1].targets = roll(user, 2) ? BIT(roll(user, TARGETS)) & ~stages[0].targets : 0;
    stages[2].targets = ALL_TARGETS & ~stages[0].targets & ~stages[1].targets;
}

static void draw_failure_rules(struct user *user, struct policy *policy)
{
    policy->deadline_s = PICK(user, 12, 12, 60);
    policy->max_failures = roll(user, 3) == 0;
    policy->rolls_back = roll(user, 2) == 0;
}

static void log_policy(const struct user *user)
{
    const struct policy *policy = &user->spec.policy;
    cor_auto_buf text = {0};
    for (const struct stage *stage = policy->stages; stage < policy->stages + STAGES; stage++) {
        each_target (target)
            cor_buf_add_str(&text, stage->targets & BIT(target) ? target_names[target] : "");
        cor_buf_printf(&text, " (soak %d, limit %d%s), ", stage->soak_s, stage->max_concurrent,
                       stage->needs_approval ? ", manual" : "");
    }
    cor_buf_printf(&text, "deadline %d, %d failures%s", policy->deadline_s, policy->max_failures,
                   policy->rolls_back ? ", rollback" : "");
    cor_log_info("user sets the policy", "to", text.data);
}

static void edit_policy(struct user *user)
{
    struct policy *policy = &user->spec.policy;
    if (roll(user, 2) == 0)
        draw_stage(user, &policy->stages[roll(user, STAGES)]);
    else if (roll(user, 2) == 0)
        draw_selection(user, policy->stages);
    else
        draw_failure_rules(user, policy);
    log_policy(user);
}

/* Acts. */

enum act {
    EDIT,
    GO_BACK,
    RETURN_TO_ANY,
    SCALE,
    TOGGLE_PAUSE,
    TRY_AGAIN,
    EDIT_POLICY,
    TOGGLE_POLICY,
    TOGGLE_MEMBER,
    TOGGLE_OFFLINE,
    DISTURB,
    DELETE_WORKLOAD,
};

/*
 * What has been stopped is soon let go on, or most of a story would be spent standing still. The
 * policy is edited more often between stages, where that matters most.
 */
static enum act draw_act(struct user *user, const struct record *record)
{
    if (user->spec.is_paused && roll(user, 2) == 0)
        return TOGGLE_PAUSE;
    if (user->spec.policy.state != USABLE && roll(user, 2) == 0)
        return TOGGLE_POLICY;
    if (record_says_halted(record) && roll(user, 3) == 0)
        return (enum act)PICK(user, EDIT, GO_BACK, TRY_AGAIN);
    if (cor_has(record->state, "passed") && roll(user, 3) == 0)
        return EDIT_POLICY;
    return (enum act)PICK(user, EDIT, EDIT, EDIT, GO_BACK, RETURN_TO_ANY, SCALE, TOGGLE_PAUSE,
                          TRY_AGAIN, EDIT_POLICY, EDIT_POLICY, TOGGLE_POLICY, TOGGLE_MEMBER,
                          TOGGLE_MEMBER, TOGGLE_OFFLINE, TOGGLE_OFFLINE, TOGGLE_OFFLINE, DISTURB,
                          DISTURB, DISTURB, DELETE_WORKLOAD);
}

static void act_on_target(struct user *user, enum act act, int target)
{
    const char *name = target_names[target];
    if (act == TOGGLE_MEMBER && target != PATCHED_TARGET) {
        user->spec.members ^= BIT(target);
        cor_log_info(user->spec.members & BIT(target) ? "joins" : "leaves", "target", name);
    } else if (act == TOGGLE_OFFLINE) {
        bool is_reachable = targets_truth(user->targets)[target].is_reachable;
        cor_log_info(is_reachable ? "goes offline" : "returns", "target", name);
        targets_set_offline(user->targets, target, is_reachable);
    } else if (act == DISTURB) {
        int longest_ms = roll(user, 6) ? LONGEST_DISTURBANCE_MS : LONGEST_BREAKDOWN_MS;
        cor_log_info("is disturbed", "target", name);
        targets_disturb(user->targets, target, (uint64_t)roll(user, longest_ms));
    } else if (act == DELETE_WORKLOAD) {
        cor_log_info("user deletes the workload", "target", name);
        delete_politely(user->server, targets_workload(user->targets, target));
    }
}

void user_start_rollout(struct user *user)
{
    if (roll(user, 3) == 0)
        act_on_target(user, TOGGLE_OFFLINE, roll(user, TARGETS));
    edit(user);
    store(user);
}

void user_act(struct user *user, const struct record *record)
{
    struct spec *spec = &user->spec;
    enum act act = draw_act(user, record);
    switch (act) {
    case EDIT:
        edit(user);
        break;
    case GO_BACK:
        return_to(user, record->good);
        break;
    case RETURN_TO_ANY:
        return_to(user, user->versions[roll(user, (int)user->version_count)]);
        break;
    case SCALE:
        spec->replicas += is_set(user->family);
        log_number("user scales", spec->replicas);
        break;
    case TOGGLE_PAUSE:
        spec->is_paused = !spec->is_paused;
        cor_log_info(spec->is_paused ? "user pauses" : "user resumes");
        break;
    case TRY_AGAIN:
        user_retry(user);
        break;
    case EDIT_POLICY:
        edit_policy(user);
        break;
    case TOGGLE_POLICY:
        spec->policy.state = spec->policy.state == USABLE ? PICK(user, MALFORMED, DELETED) : USABLE;
        cor_log_info(spec->policy.state == USABLE ? "user mends the policy"
                                                  : "user breaks or deletes the policy");
        break;
    default:
        act_on_target(user, act, roll(user, TARGETS));
    }
    store(user);
}

void user_approve(struct user *user, const struct record *record)
{
    const char *approval = cor_get_str(record->state, "approval");
    if (!approval)
        return;
    cor_log_info("user approves", "approval", approval);
    for (int stage = 0; stage < STAGES; stage++) {
        if (cor_is(record->state, stage_names[stage], "stage"))
            user->spec.approved |= BIT(stage);
    }
    cor_buf_separate(&user->spec.approvals, ",");
    cor_buf_add_str(&user->spec.approvals, approval);
    store(user);
}

void user_retry(struct user *user)
{
    cor_log_info("user retries");
    user->spec.retries++;
    store(user);
}

void user_clear_the_way(struct user *user)
{
    cor_log_info("user resumes and mends the policy, and all targets join and return");
    user->spec.is_paused = false;
    user->spec.policy.state = USABLE;
    user->spec.members = ALL_TARGETS;
    each_target (target)
        targets_set_offline(user->targets, target, false);
    store(user);
}

void user_begin(struct user *user)
{
    struct spec *spec = &user->spec;
    spec->replicas = 1;
    spec->members = roll(user, 4) ? ALL_TARGETS : ALL_TARGETS & ~BIT(TARGETS - 1);
    draw_selection(user, spec->policy.stages);
    for (int stage = 0; stage < STAGES; stage++)
        draw_stage(user, &spec->policy.stages[stage]);
    draw_failure_rules(user, &spec->policy);
    log_policy(user);
    add_version(user, GOOD, false);

    cor_each (object, cor_get(user->family, "objects"))
        cor_fake_server_put(user->server, object);
    store(user);
}

void user_release(struct user *user)
{
    cor_buf_release(&user->spec.approvals);
}
