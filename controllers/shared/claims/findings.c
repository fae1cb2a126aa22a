/* Why a workload may get stuck on a claim. */
#include "shared/claims/claims.h"

#include <inttypes.h>
#include <stdlib.h>

/* One user of a claim, while it is being checked. */
struct check {
    struct vol_sharing sharing;
    const struct vol_user *user;
    struct vol_findings findings;
    bool has_denial;
};

/* One finding is kept for each reason: the first denial, or else the first warning. */
static void add_finding(struct check *check, enum vol_reason reason, bool denies,
                        const json_t *other)
{
    enum vol_severity severity = denies ? VOL_DENIAL : VOL_WARNING;
    check->has_denial |= denies;
    if (severity > check->findings.severity[reason]) {
        check->findings.severity[reason] = severity;
        check->findings.other[reason] = other;
    }
}

/* Whether the limit applies to that use at all. */
static bool is_bound_by(struct vol_sharing sharing, const struct vol_use *use)
{
    bool is_free = sharing.limit == VOL_ONE_NODE && sharing.frees_readers && use->writers == 0;
    return use->pods > 0 && !is_free;
}

/* `maxUnavailable` or `maxSurge` of a Deployment with one replica, as a percentage. */
static int64_t percent_of(const json_t *deployment, const char *field)
{
    const json_t *value = cor_get(deployment, "spec", "strategy", "rollingUpdate", field);
    if (cor_type_of(value) == COR_INT)
        return cor_as_int(value, 0) > 0 ? 100 : 0;
    return strtoll(cor_as_str(value) ?: "25%", NULL, 10);
}

/* Whether its one pod is stopped only once the next is ready. */
static bool overlaps_in_rollout(const struct vol_user *user)
{
    const json_t *root = user->root;
    return cor_is_kind(root, &kind_deployment) && user->use.pods == 1 &&
           !cor_is(root, "Recreate", "spec", "strategy", "type") &&
           percent_of(root, "maxUnavailable") < 100 && percent_of(root, "maxSurge") > 0;
}

static void check_alone(struct check *check)
{
    const struct vol_use *use = &check->user->use;
    enum vol_limit limit = check->sharing.limit;
    bool has_many = use->pods > 1 || use->is_per_node;
    bool may_spread = limit == VOL_ONE_NODE && !use->placement.pin && !use->placement.follows;

    if (limit == VOL_ONE_POD && has_many)
        add_finding(check, VOL_TOO_MANY_PODS, use->pods > 1 && use->is_endless, NULL);
    if (may_spread && has_many)
        add_finding(check, VOL_MAY_NOT_SHARE_NODE, check->sharing.is_strict && use->writers > 1,
                    NULL);
    if ((limit == VOL_ONE_POD || may_spread) && overlaps_in_rollout(check->user))
        add_finding(check, VOL_ROLLOUT_MAY_STALL, false, NULL);
    if (limit == VOL_READ_ONLY && use->writers > 0)
        add_finding(check, VOL_WRITABLE_READ_ONLY, false, NULL);
}

/* Whether they are certain to be on different nodes. */
static bool are_apart(struct vol_placement a, struct vol_placement b)
{
    return a.pin && b.pin && a.is_by_label == b.is_by_label && !cor_str_equal(a.pin, b.pin);
}

/* Whether `user` asks to be on the node of `other`, as far as their specs show. */
static bool joins(const struct vol_user *user, const struct vol_user *other)
{
    struct vol_placement placement = user->use.placement;
    return placement.follows || (placement.pin && (other->use.placement.pin ||
                                                   cor_str_equal(placement.pin, other->node)));
}

static void check_against(struct check *check, const struct vol_user *other)
{
    const struct vol_user *user = check->user;
    bool clash = check->sharing.is_strict && user->use.writers > 0 && other->use.writers > 0;
    if (check->sharing.limit == VOL_ONE_POD)
        add_finding(check, VOL_CLAIM_TAKEN, other->use.is_endless, other->root);
    else if (are_apart(user->use.placement, other->use.placement))
        add_finding(check, VOL_DIFFERENT_NODES, other->use.is_endless || clash, other->root);
    else if (!joins(user, other) && !joins(other, user))
        add_finding(check, VOL_SHARED_WITH_OTHER, clash, other->root);
}

/* Whether a workload with that selector, which may be NULL, is about to take `other` over. */
static bool adopts(const struct cor_selector *selector, const json_t *other)
{
    if (!selector || cor_selector_is_empty(selector) || cor_controller_of(other))
        return false;
    return (cor_is_kind(other, &kind_pod) || cor_is_kind(other, &kind_replica_set)) &&
           cor_selector_matches(selector, cor_labels(other));
}

static bool is_exclusive(struct vol_sharing sharing)
{
    return sharing.limit == VOL_ONE_POD || sharing.limit == VOL_ONE_NODE;
}

static void check_among(struct check *check, const struct vol_users *users, size_t count)
{
    const json_t *root = check->user->root;
    const json_t *given = cor_get(root, "spec", "selector");
    cor_auto(cor_selector) selector =
        given ? cor_selector_new(given, &(struct cor_error){0}) : NULL;
    for (size_t i = 0; i < count; i++) {
        const struct vol_user *other = &users->items[i];
        if (is_bound_by(check->sharing, &other->use) && vol_compare_workloads(root, other->root) &&
            !adopts(selector, other->root))
            check_against(check, other);
    }
}

struct vol_findings vol_check(struct vol_sharing sharing, const struct vol_user *user,
                              const struct vol_users *users, size_t count)
{
    struct check check = {.sharing = sharing, .user = user};
    if (!is_bound_by(sharing, &user->use))
        return check.findings;

    check_alone(&check);
    if (is_exclusive(sharing))
        check_among(&check, users, count);
    for (size_t i = 0; sharing.only_warns && i < VOL_REASON_COUNT; i++) {
        if (check.findings.severity[i] == VOL_DENIAL)
            check.findings.severity[i] = VOL_WARNING;
    }
    return check.findings;
}

/* Whether they agree in all that check_against() reads of an earlier user. */
static bool are_alike(const struct vol_user *a, const struct vol_user *b)
{
    struct vol_placement at_a = a->use.placement;
    struct vol_placement at_b = b->use.placement;
    return a->use.is_endless == b->use.is_endless && (a->use.writers > 0) == (b->use.writers > 0) &&
           cor_str_equal(a->node, b->node) && at_a.follows == at_b.follows &&
           at_a.is_by_label == at_b.is_by_label && cor_str_equal(at_a.pin, at_b.pin);
}

/*
 * Thousands of pods can share one claim, and checking each against all before it would take
 * quadratic time. But check_against() reads only a few properties of the earlier user: its node,
 * its placement, whether it writes and whether it ends. Two users that agree in those give the same
 * result. So we keep the first user with each combination in `distinct`, and check against those.
 *
 * This can say true too often, since it does not excuse a user from conflicts with what it will
 * adopt. The caller runs the exact vol_check() on the users that remain.
 */
bool *vol_may_be_denied_new(struct vol_sharing sharing, const struct vol_users *users)
{
    bool *may_be_denied = cor_alloc((users->len + 1) * sizeof *may_be_denied);
    if (sharing.only_warns || !is_exclusive(sharing))
        return may_be_denied;

    cor_auto_free const struct vol_user **distinct = cor_alloc((users->len + 1) * sizeof(void *));
    for (size_t i = 0, distinct_count = 0; i < users->len; i++) {
        struct check check = {.sharing = sharing, .user = &users->items[i]};
        if (!is_bound_by(sharing, &check.user->use))
            continue;

        bool is_distinct = true;
        check_alone(&check);
        for (size_t j = 0; j < distinct_count; j++) {
            check_against(&check, distinct[j]);
            is_distinct = is_distinct && !are_alike(check.user, distinct[j]);
        }
        if (is_distinct)
            distinct[distinct_count++] = check.user;
        may_be_denied[i] = check.has_denial;
    }
    return may_be_denied;
}

const char *vol_reason_name(enum vol_reason reason)
{
    static const char *const names[] = {
        [VOL_TOO_MANY_PODS] = "TooManyPods",           [VOL_CLAIM_TAKEN] = "ClaimTaken",
        [VOL_MAY_NOT_SHARE_NODE] = "MayNotShareNode",  [VOL_DIFFERENT_NODES] = "DifferentNodes",
        [VOL_SHARED_WITH_OTHER] = "SharedWithOther",   [VOL_ROLLOUT_MAY_STALL] = "RolloutMayStall",
        [VOL_WRITABLE_READ_ONLY] = "WritableReadOnly",
    };
    return names[reason];
}

/* `who` is the workload that is in the way, or else the one that is checked. */
static char *explanation_new(enum vol_reason reason, const char *who, const char *pods)
{
    switch (reason) {
    case VOL_TOO_MANY_PODS:
        return cor_format("allows one pod, but %s runs %s", who, pods);
    case VOL_CLAIM_TAKEN:
        return cor_format("allows one pod and is used by %s", who);
    case VOL_MAY_NOT_SHARE_NODE:
        return cor_format("attaches to one node, but %s runs %s on any node", who, pods);
    case VOL_DIFFERENT_NODES:
        return cor_format("attaches to one node, and %s is bound to another", who);
    case VOL_SHARED_WITH_OTHER:
        return cor_format("attaches to one node and is also used by %s", who);
    case VOL_ROLLOUT_MAY_STALL:
        return cor_format("may stall a rolling update of %s; use strategy Recreate", who);
    default:
        return cor_format("is ReadOnlyMany, but %s mounts it writable", who);
    }
}

char *vol_message_new(const struct vol_findings *findings, enum vol_reason reason,
                      const struct vol_user *user)
{
    const json_t *workload = findings->other[reason] ?: user->root;
    cor_auto_free char *who = cor_format("%s/%s", cor_kind_name(workload), cor_name(workload));
    cor_auto_free char *pods = user->use.is_per_node
                                   ? cor_str_copy("one pod per node")
                                   : cor_format("%" PRId64 " pods", user->use.pods);
    cor_auto_free char *explanation = explanation_new(reason, who, pods);
    return cor_format("%s: claim \"%s\" %s", vol_reason_name(reason), user->use.claim, explanation);
}
