/* Why a workload may get stuck on a claim. */
#include "shared/claims/claims.h"

#include <inttypes.h>
#include <stdlib.h>

/* One user of a claim, while it is being checked. */
struct check {
    struct vol_sharing sharing;
    const struct vol_user *user;
    struct vol_findings findings;
};

/* One finding is kept for each reason: the first denial, or else the first warning. */
static void add_finding(struct check *check, enum vol_reason reason, bool denies,
                        const json_t *other)
{
    enum vol_severity severity = denies ? VOL_DENIAL : VOL_WARNING;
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

/* Whether that use can be in another's way. */
static bool holds(struct vol_sharing sharing, const struct vol_use *use)
{
    bool is_exclusive = sharing.limit == VOL_ONE_POD || sharing.limit == VOL_ONE_NODE;
    return is_exclusive && is_bound_by(sharing, use) && !use->is_periodic;
}

/* Whether `other` is one of its Jobs, or an orphan that it is about to adopt. */
static bool is_its_own(const json_t *root, const struct cor_selector *selector, const json_t *other)
{
    const json_t *owner = cor_controller_of(other);
    if (owner)
        return cor_is_kind(root, &cor_kind_cron_job) && cor_is_kind(owner, &cor_kind_cron_job) &&
               cor_is(owner, cor_name(root), "name");
    return selector && !cor_selector_is_empty(selector) &&
           (cor_is_kind(other, &cor_kind_pod) || cor_is_kind(other, &cor_kind_replica_set)) &&
           cor_selector_matches(selector, cor_labels(other));
}

static struct cor_selector *selector_new(const json_t *workload)
{
    if (cor_is_kind(workload, &cor_kind_pod) || cor_is_kind(workload, &cor_kind_cron_job))
        return NULL;
    const json_t *given = cor_get(workload, "spec", "selector");
    return given ? cor_selector_new(given, NULL) : NULL;
}

/* A CronJob is never denied, since each of its Jobs is checked when it starts. */
static struct vol_findings conclude(struct check *check)
{
    bool only_warns = check->sharing.only_warns || check->user->use.is_periodic;
    for (size_t i = 0; only_warns && i < VOL_REASON_COUNT; i++) {
        if (check->findings.severity[i] == VOL_DENIAL)
            check->findings.severity[i] = VOL_WARNING;
    }
    return check->findings;
}

struct vol_findings vol_check(struct vol_sharing sharing, const struct vol_user *user,
                              const struct vol_users *users, size_t count)
{
    struct check check = {.sharing = sharing, .user = user};
    if (!is_bound_by(sharing, &user->use))
        return check.findings;

    check_alone(&check);
    cor_auto(cor_selector) selector = selector_new(user->root);
    for (size_t i = 0; i < count; i++) {
        const struct vol_user *other = &users->items[i];
        if (holds(sharing, &other->use) && vol_compare_workloads(user->root, other->root) != 0 &&
            !is_its_own(user->root, selector, other->root))
            check_against(&check, other);
    }
    return conclude(&check);
}

/*
 * Checking against a few representative users. Thousands of pods can share one claim, and to check
 * each against all the others would take quadratic time. But a finding names only the first user
 * that is in the way, and check_against() reads little of that user: five yes-or-no traits, which
 * we call its sort, and its place, the node that it is pinned to or runs on.
 *
 * All users of one sort give the checked user the same finding, except those at the checked user's
 * own place. So we need each sort at two places. And we need two users at each place, since one of
 * them may be the user that is checked.
 */

enum {
    SORTS = 1 << 5,
    PLACES_PER_SORT = 2,
    USERS_PER_PLACE = 2,
};

static size_t sort_of(const struct vol_user *user)
{
    const struct vol_use *use = &user->use;
    const bool traits[] = {use->is_endless, use->writers > 0, use->placement.follows,
                           use->placement.pin != NULL, use->placement.is_by_label};
    size_t sort = 0;
    for (size_t i = 0; i < COR_COUNT(traits); i++)
        sort = 2 * sort + traits[i];
    return sort;
}

/* One place of one sort. It is free while `users` is 0. */
struct place {
    const char *node; /* NULL for a user that is not pinned, and runs on no node or on several */
    size_t users;
};

/* Counts `user` at its place, and tells whether it is among the first there. */
static bool take_place(struct place places[PLACES_PER_SORT], const struct vol_user *user)
{
    const char *node = user->use.placement.pin ?: user->node;
    for (struct place *place = places; place < places + PLACES_PER_SORT; place++) {
        if (place->users == 0 || cor_str_equal(place->node, node)) {
            place->node = node;
            return ++place->users <= USERS_PER_PLACE;
        }
    }
    return false;
}

struct vol_representatives {
    struct vol_sharing sharing;
    const struct vol_users *users;
    size_t len;
    size_t positions[SORTS * PLACES_PER_SORT * USERS_PER_PLACE]; /* among `users`, in order */
};

struct vol_representatives *vol_representatives_new(struct vol_sharing sharing,
                                                    const struct vol_users *users)
{
    struct vol_representatives *list = cor_alloc(sizeof *list);
    list->sharing = sharing;
    list->users = users;
    struct place places[SORTS][PLACES_PER_SORT] = {0};
    for (size_t i = 0; i < users->len; i++) {
        const struct vol_user *user = &users->items[i];
        if (holds(sharing, &user->use) && take_place(places[sort_of(user)], user))
            list->positions[list->len++] = i;
    }
    return list;
}

struct vol_findings vol_check_quickly(const struct vol_representatives *list, size_t position,
                                      size_t count)
{
    const struct vol_user *user = &list->users->items[position];
    struct check check = {.sharing = list->sharing, .user = user};
    if (!is_bound_by(list->sharing, &user->use))
        return check.findings;

    check_alone(&check);
    cor_auto(cor_selector) selector = selector_new(user->root);
    for (size_t i = 0; i < list->len && list->positions[i] < count; i++) {
        const struct vol_user *other = &list->users->items[list->positions[i]];
        if (other == user)
            continue;
        /*
         * A pod or Job of the user's own is not in its way, but may stand for a stranger that is.
         * So check against all. That is rare, since only the few owners of the representatives get
         * here.
         */
        if (is_its_own(user->root, selector, other->root))
            return vol_check(list->sharing, user, list->users, count);
        check_against(&check, other);
    }
    return conclude(&check);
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
