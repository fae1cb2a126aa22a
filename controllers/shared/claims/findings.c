#include "shared/claims/findings.h"

#include "meta/values.h"
#include "tkestack/kinds.h"

#include <inttypes.h>
#include <stdlib.h>

static const json_t *named(const struct cor_view *view, const struct cor_kind *kind,
                           const char *name)
{
    return name && cor_view_shows(view, kind) ? cor_view_get(view, kind, (struct cor_key){"", name})
                                              : NULL;
}

const json_t *vol_volume_of(const struct cor_view *view, const json_t *claim)
{
    return named(view, &kind_persistent_volume, cor_get_str(claim, "spec", "volumeName"));
}

static const char *driver_of(const struct cor_view *view, const json_t *claim, const json_t *volume)
{
    if (volume)
        return cor_get_str(volume, "spec", "csi", "driver");
    const char *class = cor_get_str(claim, "spec", "storageClassName");
    return cor_get_str(named(view, &kind_storage_class, class), "provisioner");
}

static bool has_mode(const json_t *object, const char *wanted)
{
    return meta_contains(cor_get(object, "spec", "accessModes"), wanted);
}

static bool attaches(const struct cor_view *view, const char *name)
{
    const json_t *driver = named(view, &kind_csi_driver, name);
    return driver && cor_get_bool(driver, true, "spec", "attachRequired");
}

struct vol_sharing vol_sharing_of(const struct cor_view *view, const json_t *claim,
                                  const char *exclusive_drivers)
{
    if (!claim || cor_is_deleting(claim))
        return (struct vol_sharing){.limit = VOL_SHARED};

    const json_t *volume = vol_volume_of(view, claim);
    const json_t *modes = volume ?: claim;
    const char *driver = driver_of(view, claim, volume);
    json_auto_t *exclusive = meta_items_new(exclusive_drivers);
    struct vol_sharing sharing = {
        .is_strict = cor_has(exclusive, driver),
        .frees_readers = has_mode(modes, "ReadOnlyMany"),
        .only_warns = cor_str_equal(cor_label(claim, VOL_ADMISSION_LABEL), "disabled"),
    };
    if (has_mode(claim, "ReadWriteOncePod"))
        sharing.limit = VOL_ONE_POD;
    else if (has_mode(modes, "ReadWriteMany") || cor_str_equal(driver, "csi-cephfs"))
        sharing.limit = VOL_SHARED;
    else if (!sharing.is_strict && sharing.frees_readers && !has_mode(modes, "ReadWriteOnce") &&
             !has_mode(modes, "ReadWriteOncePod"))
        sharing.limit = VOL_READ_ONLY;
    else
        sharing.limit = sharing.is_strict || attaches(view, driver) ? VOL_ONE_NODE : VOL_SHARED;
    return sharing;
}

struct trial {
    struct vol_sharing sharing;
    const struct vol_user *user;
    struct vol_findings findings;
};

/* Of several with one reason, the first that denies stands, or else the first. */
static void find(struct trial *trial, enum vol_reason reason, bool denies, const json_t *other)
{
    enum vol_severity severity = denies ? VOL_DENIAL : VOL_WARNING;
    if (severity > trial->findings.by_reason[reason].severity)
        trial->findings.by_reason[reason] = (struct vol_finding){severity, other};
}

static bool is_bound_by(struct vol_sharing sharing, const struct vol_use *use)
{
    bool is_free = sharing.limit == VOL_ONE_NODE && sharing.frees_readers && use->writers == 0;
    return use->pods > 0 && !is_free;
}

/* A count or a percentage, in hundredths of a single replica. */
static int64_t hundredths(const json_t *deployment, const char *field)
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
           hundredths(root, "maxUnavailable") < 100 && hundredths(root, "maxSurge") > 0;
}

static void judge_alone(struct trial *trial)
{
    const struct vol_use *use = &trial->user->use;
    enum vol_limit limit = trial->sharing.limit;
    bool has_many = use->pods > 1 || use->is_per_node;
    bool may_spread = limit == VOL_ONE_NODE && !use->placement.pin && !use->placement.follows;

    if (limit == VOL_ONE_POD && has_many)
        find(trial, VOL_TOO_MANY_PODS, use->pods > 1 && use->is_endless, NULL);
    if (may_spread && has_many)
        find(trial, VOL_MAY_NOT_SHARE_NODE, trial->sharing.is_strict && use->writers > 1, NULL);
    if ((limit == VOL_ONE_POD || may_spread) && overlaps_in_rollout(trial->user))
        find(trial, VOL_ROLLOUT_MAY_STALL, false, NULL);
    if (limit == VOL_READ_ONLY && use->writers > 0)
        find(trial, VOL_WRITABLE_READ_ONLY, false, NULL);
}

static bool joins(const struct vol_user *user, const struct vol_user *other)
{
    struct vol_placement placement = user->use.placement;
    return placement.follows || (placement.pin && (other->use.placement.pin ||
                                                   cor_str_equal(placement.pin, other->node)));
}

static void judge_against(struct trial *trial, const struct vol_user *holder)
{
    const struct vol_user *user = trial->user;
    bool clash = trial->sharing.is_strict && user->use.writers > 0 && holder->use.writers > 0;
    if (trial->sharing.limit == VOL_ONE_POD)
        find(trial, VOL_CLAIM_TAKEN, holder->use.is_endless, holder->root);
    else if (vol_placements_are_apart(user->use.placement, holder->use.placement))
        find(trial, VOL_DIFFERENT_NODES, holder->use.is_endless || clash, holder->root);
    else if (!joins(user, holder) && !joins(holder, user))
        find(trial, VOL_SHARED_WITH_OTHER, clash, holder->root);
}

/* NULL unless the workload selects something. */
static struct cor_selector *adopter_new(const json_t *workload)
{
    const json_t *given = cor_get(workload, "spec", "selector");
    cor_auto(cor_selector) selector =
        given ? cor_selector_new(given, &(struct cor_error){0}) : NULL;
    return selector && !cor_selector_is_empty(selector) ? cor_take(&selector) : NULL;
}

static bool is_adopted_by(const struct cor_selector *adopter, const json_t *other)
{
    return adopter && !cor_controller_of(other) &&
           (cor_is_kind(other, &kind_pod) || cor_is_kind(other, &kind_replica_set)) &&
           cor_selector_matches(adopter, cor_labels(other));
}

static bool minds_others(struct vol_sharing sharing)
{
    return sharing.limit == VOL_ONE_POD || sharing.limit == VOL_ONE_NODE;
}

static void judge_among(struct trial *trial, const struct vol_users *users, size_t count)
{
    const json_t *root = trial->user->root;
    cor_auto(cor_selector) adopter = adopter_new(root);
    for (size_t i = 0; i < count; i++) {
        const struct vol_user *other = &users->items[i];
        if (is_bound_by(trial->sharing, &other->use) && vol_compare_workloads(root, other->root) &&
            !is_adopted_by(adopter, other->root))
            judge_against(trial, other);
    }
}

struct vol_findings vol_judge(struct vol_sharing sharing, const struct vol_user *user,
                              const struct vol_users *users, size_t count)
{
    struct trial trial = {sharing, user, .findings = {{{0}}}};
    if (!is_bound_by(sharing, &user->use))
        return trial.findings;

    judge_alone(&trial);
    if (minds_others(sharing))
        judge_among(&trial, users, count);
    for (size_t i = 0; sharing.only_warns && i < VOL_REASON_COUNT; i++) {
        if (trial.findings.by_reason[i].severity == VOL_DENIAL)
            trial.findings.by_reason[i].severity = VOL_WARNING;
    }
    return trial.findings;
}

/* Whether judge_against() cannot tell them apart as holders. */
static bool hold_alike(const struct vol_user *a, const struct vol_user *b)
{
    struct vol_placement at_a = a->use.placement;
    struct vol_placement at_b = b->use.placement;
    return a->use.is_endless == b->use.is_endless && (a->use.writers > 0) == (b->use.writers > 0) &&
           cor_str_equal(a->node, b->node) && at_a.follows == at_b.follows &&
           at_a.is_by_label == at_b.is_by_label && cor_str_equal(at_a.pin, at_b.pin);
}

static bool denies_anything(const struct vol_findings *findings)
{
    for (size_t i = 0; i < VOL_REASON_COUNT; i++) {
        if (findings->by_reason[i].severity == VOL_DENIAL)
            return true;
    }
    return false;
}

/* However many the holders are, there are only a few sorts for each node: one stands for each. */
bool *vol_suspects_new(struct vol_sharing sharing, const struct vol_users *users)
{
    bool *suspects = cor_alloc((users->len + 1) * sizeof *suspects);
    if (sharing.only_warns || !minds_others(sharing))
        return suspects;

    cor_auto_free const struct vol_user **sorts = cor_alloc((users->len + 1) * sizeof(void *));
    for (size_t i = 0, sort_count = 0; i < users->len; i++) {
        struct trial trial = {sharing, &users->items[i], .findings = {{{0}}}};
        if (!is_bound_by(sharing, &trial.user->use))
            continue;

        bool is_new_sort = true;
        judge_alone(&trial);
        for (size_t j = 0; j < sort_count; j++) {
            judge_against(&trial, sorts[j]);
            is_new_sort = is_new_sort && !hold_alike(trial.user, sorts[j]);
        }
        if (is_new_sort)
            sorts[sort_count++] = trial.user;
        suspects[i] = denies_anything(&trial.findings);
    }
    return suspects;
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

/* `who` is the workload that is in the way, or else the one that is judged. */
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
    const json_t *subject = findings->by_reason[reason].other ?: user->root;
    cor_auto_free char *who = cor_format("%s/%s", cor_kind_name(subject), cor_name(subject));
    cor_auto_free char *pods = user->use.is_per_node
                                   ? cor_str_copy("one pod per node")
                                   : cor_format("%" PRId64 " pods", user->use.pods);
    cor_auto_free char *explanation = explanation_new(reason, who, pods);
    return cor_format("%s: claim \"%s\" %s", vol_reason_name(reason), user->use.claim, explanation);
}
