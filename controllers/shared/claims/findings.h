/*
 * Why a workload may get stuck on a claim. Kubernetes keeps the volume safe either way: a finding
 * denies what cannot start while things stay as they are, and warns of what merely might not.
 */
#ifndef CONTROLLERS_SHARED_CLAIMS_FINDINGS_H
#define CONTROLLERS_SHARED_CLAIMS_FINDINGS_H

#include "shared/claims/users.h"

#include <coracle/view.h>

/* How far a claim can be shared, by its access modes and its driver. */

/* The drivers that are held to one writer, unless a flag names others. */
#define VOL_EXCLUSIVE_DRIVERS "csi-rbd,csi-tencent-cloud-cbs"

enum vol_limit {
    VOL_SHARED, /* or not known to be otherwise */
    VOL_ONE_POD,
    VOL_ONE_NODE,
    VOL_READ_ONLY,
};

struct vol_sharing {
    enum vol_limit limit;
    bool is_strict;     /* two writers are denied, and not just warned of */
    bool frees_readers; /* the limit of one node binds only writers */
    bool only_warns;
};

/* `claim` may be NULL, and so may `exclusive_drivers`, which has commas between its names. */
struct vol_sharing vol_sharing_of(const struct cor_view *view, const json_t *claim,
                                  const char *exclusive_drivers);

/* The PersistentVolume that `claim` is bound to, or NULL. */
const json_t *vol_volume_of(const struct cor_view *view, const json_t *claim);

/* In the order in which they are reported. */
enum vol_reason {
    VOL_TOO_MANY_PODS,
    VOL_CLAIM_TAKEN,
    VOL_MAY_NOT_SHARE_NODE,
    VOL_DIFFERENT_NODES,
    VOL_SHARED_WITH_OTHER,
    VOL_ROLLOUT_MAY_STALL,
    VOL_WRITABLE_READ_ONLY,
    VOL_REASON_COUNT,
};

enum vol_severity {
    VOL_FINE,
    VOL_WARNING,
    VOL_DENIAL,
};

struct vol_finding {
    enum vol_severity severity;
    const json_t *other; /* the workload that is in the way, or NULL */
};

struct vol_findings {
    struct vol_finding by_reason[VOL_REASON_COUNT];
};

/*
 * Judges what `user` declares against the first `count` of the claim's `users`. It is not held
 * against an earlier form of itself, or against what it will adopt.
 */
struct vol_findings vol_judge(struct vol_sharing sharing, const struct vol_user *user,
                              const struct vol_users *users, size_t count);

/*
 * For each of `users`, false if vol_judge() is sure to deny it nothing against those before it.
 * This spares judging every pair. Released with free().
 */
bool *vol_suspects_new(struct vol_sharing sharing, const struct vol_users *users);

/* Such as "TooManyPods". */
const char *vol_reason_name(enum vol_reason reason);

/* '<Reason>: claim "<name>" ...'. Owned. */
char *vol_message_new(const struct vol_findings *findings, enum vol_reason reason,
                      const struct vol_user *user);

#endif
