/*
 * Why a workload may get stuck on a claim. Kubernetes keeps the volume safe either way: a finding
 * denies what cannot start while things stay as they are, and warns of what merely might not.
 */
#ifndef CONTROLLERS_SHARED_CLAIMS_FINDINGS_H
#define CONTROLLERS_SHARED_CLAIMS_FINDINGS_H

#include "shared/claims/sharing.h"
#include "shared/claims/users.h"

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
