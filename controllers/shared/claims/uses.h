/*
 * The claims that a workload declares, by its own spec. One that has finished or is being deleted
 * declares none.
 */
#ifndef CONTROLLERS_SHARED_CLAIMS_USES_H
#define CONTROLLERS_SHARED_CLAIMS_USES_H

#include <coracle/json.h>
#include <coracle/object.h>

/* What a pod spec says about the node that its pods will be on. */

#define VOL_HOSTNAME_LABEL "kubernetes.io/hostname"
#define VOL_REQUIRED "requiredDuringSchedulingIgnoredDuringExecution"

/* What a watch must keep of the pod spec at `spec`. */
#define VOL_PLACEMENT_FIELDS(spec)                                                                 \
    spec ".nodeName", spec ".nodeSelector[" VOL_HOSTNAME_LABEL "]",                                \
        spec ".affinity.nodeAffinity." VOL_REQUIRED,                                               \
        spec ".affinity.podAffinity." VOL_REQUIRED ".topologyKey"

struct vol_placement {
    const char *pin;  /* the one node that they are pinned to, or NULL; borrowed from the spec */
    bool is_by_label; /* `pin` is a hostname label, which need not equal the node's name */
    bool follows;     /* they must join other pods on their node */
};

struct vol_placement vol_placement_of(const json_t *spec);

/* What holds for the pods of both. */
struct vol_placement vol_placement_in_common(struct vol_placement a, struct vol_placement b);

/* Whether they are certain to be on different nodes. */
bool vol_placements_are_apart(struct vol_placement a, struct vol_placement b);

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

/*
 * The numbered pods of StatefulSets and TApps. Nothing here takes time in proportion to `replicas`.
 * A TApp may have no schema, so a field of the wrong type counts as absent.
 */

/* The pod spec of the instance numbered `id`; NULL if there is no such instance, or it has none. */
const json_t *vol_instance_spec(const json_t *workload, const char *id);

/* How many instances each template has, by name. With no replicas, the default one has 0. */
json_t *vol_tapp_counts_new(const json_t *tapp);

/* The pod spec of the template of that name, or NULL. */
const json_t *vol_tapp_spec(const json_t *tapp, const char *template);

bool vol_tapp_is_completed(const json_t *tapp);

#endif
