/*
 * Who uses a PersistentVolumeClaim, and which of them may get stuck on it. The volumes controller,
 * its webhook and `coracle get volumes` all take their answers from here.
 */
#ifndef CONTROLLERS_SHARED_CLAIMS_CLAIMS_H
#define CONTROLLERS_SHARED_CLAIMS_CLAIMS_H

#include "builtin/kinds.h"
#include "tkestack/kinds.h"

#include <coracle/controller.h>

/*
 * uses.c: the claims that a workload declares in its own spec. One that has finished or is being
 * deleted declares none.
 */

bool vol_is_tapp(const json_t *object);

/*
 * Whether a pod may still have its volumes mounted. Unlike for cor_pod_is_live(), one that is being
 * deleted counts just as long as one of its containers runs, even on a lost node.
 */
bool vol_pod_is_live(const json_t *pod);

#define VOL_HOSTNAME_LABEL "kubernetes.io/hostname"
#define VOL_REQUIRED "requiredDuringSchedulingIgnoredDuringExecution"

/* What a pod spec says about the node that its pods will be on. */
struct vol_placement {
    const char *pin;  /* the one node that they are pinned to, or NULL */
    bool is_by_label; /* `pin` is a hostname label, which need not equal the node's name */
    bool follows;     /* a pod affinity makes them join other pods on their node */
};

/* Its strings are borrowed. */
struct vol_use {
    const char *claim;
    int64_t pods;
    int64_t writers;  /* those of them that mount it writable */
    bool is_writable; /* by what is declared, even for no pods */
    bool is_per_node; /* a DaemonSet's, which counts as one pod */
    bool is_endless;  /* its pods never finish on their own */
    bool is_periodic; /* a CronJob's: it describes each of its Jobs, and does not hold the claim */
    struct vol_placement placement;
};

struct vol_uses {
    size_t len;
    struct vol_use items[];
};

/* The claims that its pod specs name, in order of name. Released with free(). */
struct vol_uses *vol_named_uses_new(const json_t *workload);

/* The use of `claim` among them, or NULL. */
const struct vol_use *vol_uses_find(const struct vol_uses *uses, const char *claim);

/* Whether it declares `claim`, by name or by a claim template. */
bool vol_declares(const json_t *workload, const char *claim, struct vol_use *use);

/*
 * A claim template T of the workload W stands for the claims "T-W-0", "T-W-1" and so on, which have
 * the prefix "T-W-". The first function adds a workload's prefixes to a list. The second gives a
 * claim's as an owned string, or NULL if no claim template could have made that name.
 */
void vol_add_template_prefixes(const json_t *workload, json_t *list);
char *vol_claim_prefix_new(const char *claim);

/*
 * users.c: who uses a claim. A pod belongs to its workload and a ReplicaSet to its Deployment, so
 * the users are roots: workloads that belong to no other. A root uses a claim while it declares it,
 * and while one of its pods is live on it. A CronJob and each of its Jobs are separate roots.
 */

/* The kinds that can use a claim. The view must have these watches. */
extern const struct cor_watch vol_pods, vol_deployments, vol_replica_sets, vol_stateful_sets,
    vol_daemon_sets, vol_jobs, vol_cron_jobs, vol_tapps, vol_old_tapps;

#define VOL_WORKLOAD_WATCHES                                                                       \
    &vol_pods, &vol_deployments, &vol_replica_sets, &vol_stateful_sets, &vol_daemon_sets,          \
        &vol_jobs, &vol_cron_jobs, &vol_tapps, &vol_old_tapps

/* The same, as an array that ends in NULL. */
extern const struct cor_watch *const vol_workload_watches[];

/*
 * An AppService that is stopped or has yet to start has no workload to name its claims. It then
 * declares them itself, for no pods. The view must have this watch too.
 */
extern const struct cor_watch vol_app_services;

/* The kind of an object or a reference, if it is among vol_workload_watches; else NULL. */
const struct cor_kind *vol_workload_kind(const json_t *object);

struct vol_user {
    const json_t *root; /* borrowed from the view */
    bool declares;
    struct vol_use use; /* zeroed unless it declares */

    /* Of its live pods on the claim. */
    int64_t live_pods;
    bool has_live_writer;
    const char *node; /* that they are all on, or NULL */
};

struct vol_users {
    struct vol_user *items; /* oldest first; then by kind and name */
    size_t len;
    json_t *nodes; /* of their live pods, by name: each has "name", and perhaps "isMounted" */
};

struct vol_users *vol_users_new(const struct cor_view *view, const json_t *claim);
void vol_users_free(struct vol_users *users);
COR_DEFINE_CLEANUP(vol_users)

/* Lends each pod that is on the claim, live or not, for one call. */
void vol_visit_pods(const struct cor_view *view, const json_t *claim,
                    void (*visit)(void *arg, const json_t *pod), void *arg);

/* Orders by kind, name and apiVersion. It is 0 for the same workload, whatever its UID. */
int vol_compare_workloads(const json_t *a, const json_t *b);

/* Orders any objects, oldest first. */
int vol_compare_creation(const json_t *a, const json_t *b);

/* sharing.c: how far a claim can be shared, by its access modes and by what serves its volume. */

#define VOL_DEFAULT_CLASS_ANNOTATION "storageclass.kubernetes.io/is-default-class"
#define VOL_BETA_DEFAULT_CLASS_ANNOTATION "storageclass.beta.kubernetes.io/is-default-class"
#define VOL_BETA_CLASS_ANNOTATION "volume.beta.kubernetes.io/storage-class"

/* Files the default StorageClasses under "". */
extern const struct cor_index vol_default_classes;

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

/*
 * findings.c: why a workload may get stuck on a claim. Kubernetes keeps the volume safe either way.
 * A finding denies what cannot start while things stay as they are, and warns of what might not.
 */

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

struct vol_findings {
    enum vol_severity severity[VOL_REASON_COUNT];
    const json_t *other[VOL_REASON_COUNT]; /* the workload that is in the way, or NULL */
};

/*
 * Checks what `user` declares against the first `count` of the claim's `users`. It does not
 * conflict with an earlier form of itself, with its own Jobs, or with what it will adopt.
 */
struct vol_findings vol_check(struct vol_sharing sharing, const struct vol_user *user,
                              const struct vol_users *users, size_t count);

/*
 * For checking all of a claim's users: the few of them that a finding can name. It borrows `users`,
 * which must stay in their order. Released with free().
 */
struct vol_representatives *vol_representatives_new(struct vol_sharing sharing,
                                                    const struct vol_users *users);

/* What vol_check() finds for the user at `position`, in a time that does not grow with `count`. */
struct vol_findings vol_check_quickly(const struct vol_representatives *list, size_t position,
                                      size_t count);

/* Such as "TooManyPods". */
const char *vol_reason_name(enum vol_reason reason);

/* '<Reason>: claim "<name>" ...'. Owned. */
char *vol_message_new(const struct vol_findings *findings, enum vol_reason reason,
                      const struct vol_user *user);

/* summary.c: all that is known about a claim, as the `Spec` of its PersistentVolumeClaimRuntime. */

extern const struct cor_index vol_attachments_by_volume;

/* What the view must have besides VOL_WORKLOAD_WATCHES, as members of a struct cor_watch. */
#define VOL_CLAIM_FIELDS                                                                           \
    "spec.accessModes", "spec.storageClassName", "spec.volumeName", "status.phase",                \
        "status.conditions.type", "status.conditions.status",                                      \
        ("metadata.annotations[" VOL_BETA_CLASS_ANNOTATION "]")

/* No in-tree source has a member `none`, so each is kept as an empty mapping. */
#define VOL_VOLUMES                                                                                \
    .kind = &cor_kind_persistent_volume,                                                           \
    .fields = COR_STRINGS("spec.accessModes", "spec.csi.driver", "spec.awsElasticBlockStore.none", \
                          "spec.azureDisk.none", "spec.azureFile.none", "spec.cinder.none",        \
                          "spec.fc.none", "spec.gcePersistentDisk.none", "spec.iscsi.none",        \
                          "spec.portworxVolume.none", "spec.rbd.none", "spec.vsphereVolume.none")

#define VOL_ATTACHMENTS                                                                            \
    .kind = &cor_kind_volume_attachment, .indexes = COR_INDEXES(&vol_attachments_by_volume),       \
    .fields = COR_STRINGS("spec.nodeName", "spec.source.persistentVolumeName", "status.attached")

#define VOL_CLASSES                                                                                \
    .kind = &cor_kind_storage_class, .indexes = COR_INDEXES(&vol_default_classes),                 \
    .fields = COR_STRINGS("provisioner", "metadata.annotations[" VOL_DEFAULT_CLASS_ANNOTATION "]", \
                          "metadata.annotations[" VOL_BETA_DEFAULT_CLASS_ANNOTATION "]")

#define VOL_DRIVERS .kind = &cor_kind_csi_driver, .fields = COR_STRINGS("spec.attachRequired")
#define VOL_RUNTIMES .kind = &kind_claim_runtime, .fields = COR_STRINGS("Spec")

#define VOL_WATCH(...) (&(const struct cor_watch){__VA_ARGS__})

struct vol_summary_options {
    const json_t *stored; /* the `Spec` so far, or NULL: see vol_summary_new() */
    const char *exclusive_drivers;
    bool may_lack_volumes; /* so a bound claim without one in view is not taken for lost */
    bool lists_all_users;  /* more than an object has room for */
    bool lists_warnings;   /* under "warnings", in the form of the conflicts */
};

/*
 * What cannot be worked out is taken from `stored`: the timestamps, the usage and, while they
 * cannot be listed, the CronJobs and AppServices.
 */
json_t *vol_summary_new(const struct cor_view *view, const json_t *claim,
                        struct vol_summary_options options);

/* The owner reference that makes `runtime` the object of the claim of its name, or NULL. */
const json_t *vol_claim_reference(const json_t *runtime);

/* Its `Spec`, if it is the object of this very claim; else NULL. */
const json_t *vol_stored_summary(const json_t *runtime, const json_t *claim);

#endif
