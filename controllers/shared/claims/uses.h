/*
 * The claims that a workload declares, by its own spec. One that has finished or is being deleted
 * declares none.
 */
#ifndef CONTROLLERS_SHARED_CLAIMS_USES_H
#define CONTROLLERS_SHARED_CLAIMS_USES_H

#include "shared/claims/placement.h"

/* Its strings are borrowed. */
struct vol_use {
    const char *claim;
    int64_t pods;
    int64_t writers;  /* those of them that mount it writable */
    bool is_writable; /* by what is declared, even for no pods */
    bool is_per_node; /* a DaemonSet's, which counts as one pod */
    bool is_endless;  /* its pods never finish on their own */
    struct vol_placement placement;
};

struct vol_uses {
    size_t len;
    struct vol_use items[];
};

/* Those that its pod specs name, in order of name. Released with free(). */
struct vol_uses *vol_named_uses_new(const json_t *workload);

/* The use of `claim` among them, or NULL. */
const struct vol_use *vol_uses_find(const struct vol_uses *uses, const char *claim);

/* Whether it declares `claim`, by name or by a claim template. */
bool vol_declares(const json_t *workload, const char *claim, struct vol_use *use);

/*
 * A claim template T of the workload W stands for the claims "T-W-0", "T-W-1" and so on, which have
 * the stem "T-W-". These give a workload's stems as a list, and a claim's as an owned string.
 */
json_t *vol_workload_stems_new(const json_t *workload);
char *vol_claim_stem_new(const char *claim);

/*
 * Whether a pod may still have its volumes mounted. Unlike for pod_is_live(), one that is being
 * deleted counts just as long as one of its containers runs, even on a lost node.
 */
bool vol_pod_is_live(const json_t *pod);

bool vol_job_has_ended(const json_t *job);

#endif
