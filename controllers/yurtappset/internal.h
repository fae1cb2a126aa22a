/*
 * What the files of this controller share. Start reading at converge() in yurtappset.c.
 *
 * A set has one of two shapes, v1alpha1 and v1beta1. A shape says which pools a set wants, drafts
 * each pool's workload and words the status. Everything else is the same for both.
 */
#ifndef CONTROLLERS_YURTAPPSET_INTERNAL_H
#define CONTROLLERS_YURTAPPSET_INTERNAL_H

#include "yurtappset/yurtappset.h"

#include "builtin/kinds.h"
#include "meta/values.h"
#include "openyurt/yurtappset.h"
#include "shared/conditions.h"
#include "shared/fields.h"
#include "shared/rollout/rollout.h"

/* Why a write or a failure is in a plan. This decides which condition and Event show it. */
enum yas_purpose {
    YAS_RECONCILE, /* a failure of the reconcile as a whole */

    /* The set gets nothing but a status. The error has a reason: see cor_blame(). */
    YAS_REFUSE,

    /* Each of these takes a reconcile of its own, before any pool is looked at. */
    YAS_RELEASE,
    YAS_ADOPT,
    YAS_TAKE_OVER,
    YAS_CREATE_REVISION,

    /* These are in a group named "<pool>" or "<pool>/surplus". */
    YAS_CREATE,
    YAS_UPDATE,
    YAS_DELETE,
    YAS_DELETE_DUPLICATE,

    YAS_KEEP_HISTORY,
    YAS_PURPOSE_COUNT,
};

/* Bit masks of purposes. */
#define YAS_FOR(purpose) (1U << (purpose))
#define YAS_DELETING (YAS_FOR(YAS_DELETE) | YAS_FOR(YAS_DELETE_DUPLICATE))

/* If one of these fails, the reconcile does not get as far as the pools. */
#define YAS_PREPARING                                                                              \
    (YAS_FOR(YAS_RECONCILE) | YAS_FOR(YAS_REFUSE) | YAS_FOR(YAS_RELEASE) | YAS_FOR(YAS_ADOPT) |    \
     YAS_FOR(YAS_TAKE_OVER) | YAS_FOR(YAS_CREATE_REVISION))

/* How a message about one pool starts, in the log and in the shapes' own conditions. */
#define YAS_POOL_PREFIX "pool '%s': "

/* Reasons of conditions, which one file writes and another reads. */
#define YAS_NODE_POOLS_UNAVAILABLE "NodePoolsUnavailable"
#define YAS_NO_TARGETS "NoTargets"
#define YAS_POOLS_FAILING "PoolsFailing"
#define YAS_WRITE_REJECTED "WriteRejected"

/*
 * workloads.c: the workloads that a set controls.
 *
 * A parsed workload takes over 10 kB, and a set may have thousands. So a set holds a summary of
 * each, and whoever needs more parses one at a time, in a scope of the view.
 */

struct yas_workload {
    const struct cor_kind *kind;
    const char *ns;
    char *name;
    char *pool;     /* the one that its label names, or NULL */
    char *revision; /* likewise */
    char *created;
    bool is_deleting;
    bool is_active;    /* see yas_is_active() */
    bool is_selected;  /* by the set's selector */
    bool is_inherited; /* see `inherits` in struct yas_shape */
    bool has_hashes;   /* see yas_has_hashes() */
};

struct yas_workload_list {
    struct yas_workload *items;
    size_t len;
};

struct yas_workloads {
    /* The Deployments by name, and then the StatefulSets. These own the strings. */
    struct yas_workload_list all;

    /* Copies of those that name a pool: by its name, and oldest first. */
    struct yas_workload_list by_pool;
};

/* `object` is the set, and is borrowed. `selector` may be NULL. */
struct yas_workloads *yas_workloads_new(const struct cor_view *view, const json_t *object,
                                        const struct cor_selector *selector);
void yas_workloads_free(struct yas_workloads *workloads);
COR_DEFINE_CLEANUP(yas_workloads)

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared. */
#define yas_each_workload(workload, list)                                                          \
    for (const struct yas_workload *workload = (list).items; workload < (list).items + (list).len; \
         workload++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The workload as the view has it. NULL for NULL. */
const json_t *yas_object_of(const struct cor_view *view, const struct yas_workload *workload);

/* The pool that a workload's label names, or NULL. */
const char *yas_pool_of(const json_t *workload);

/* Those of one pool, of both kinds, oldest first. */
struct yas_workload_list yas_workloads_in(const struct yas_workloads *workloads, const char *pool);

/*
 * Whether it is of `kind`, which may be NULL for none, and is the one that counts in its pool: the
 * oldest that is not terminating. Ask this of an element of `by_pool`. For those in the list
 * `all`, it is always false.
 */
bool yas_is_active(const struct yas_workload *workload, const struct cor_kind *kind);

/* That one in a pool's list, or NULL. */
const struct yas_workload *yas_active_workload(struct yas_workload_list in_pool,
                                               const struct cor_kind *kind);

/* The same, or else one of the other kind, which a pool keeps until its turn in a rollout. */
const struct yas_workload *yas_running_workload(struct yas_workload_list in_pool,
                                                const struct cor_kind *kind);

/* yurtappset.c: a valid set, as the reconciler works on it. */

struct yas_set {
    const json_t *object;
    const struct yas_shape *shape;
    json_t *owner; /* the set as its children refer to it: by its shape's own version */

    const struct cor_kind *kind;   /* of its workloads */
    struct cor_selector *selector; /* what the labels of its children match */
    const char *selector_value;    /* the value of a label that all of them have, or NULL */
    json_t *pools;                 /* the wanted pools by name, each as the shape describes it */
    json_t *revision_spec;         /* the part of the spec that revisions record, with defaults */
    json_t *revision_labels;
    struct yas_workloads *workloads;
    json_t *owned_object; /* `object`, if that was made for this set alone */

    /* It names or selects pools, but none exists. That is probably a mistake, so nothing goes. */
    bool has_no_targets;
};

/* NULL, with a reason in `err`, for a set that cannot be acted on. `object` is borrowed. */
struct yas_set *yas_set_new(const struct cor_view *view, const json_t *object,
                            struct cor_error *err);

/* Only what it takes to compare versions. The spec may be invalid, as before a `rollout undo`. */
struct yas_set *yas_unchecked_set_new(const json_t *object);

void yas_set_free(struct yas_set *set);
COR_DEFINE_CLEANUP(yas_set)

/* Whether the status is about the present spec. Unlike for cor_is_observed(), it must say so. */
bool yas_is_observed(const json_t *object);

/* How much of the set's name, at most `limit` bytes, can start another name before a dash. */
int yas_name_prefix_len(const struct yas_set *set, size_t limit);

/* v1alpha1.c and v1beta1.c: the two shapes. */

struct yas_report;

struct yas_shape {
    const char *api_version;
    const char *revision_key;     /* the member of `spec` that revisions record */
    const char *update_condition; /* the one that is False while an update is failing */
    bool undoes_scaling;          /* replicas set by hand or by an autoscaler are put back */
    bool keeps_old_duplicates;    /* a pool's second workload stays if we never wrote to it */

    /* Validates `set->object`, and fills in the selector and `revision_labels`. */
    bool (*read)(struct yas_set *set, struct cor_error *err);

    /* Fills in `pools`. Fails, with a reason, if the cluster's state forbids acting on the set. */
    bool (*find_pools)(const struct cor_view *view, struct yas_set *set, struct cor_error *err);

    /* Optional. Fills defaults into the set's `revision_spec`, or into one from a revision. */
    void (*fill_defaults)(json_t *revision_spec, const json_t *object);

    /*
     * Optional. Whether an owned workload stays in the set although the selector misses it. It sees
     * only the `summarized_fields` of workloads.c.
     */
    bool (*inherits)(const json_t *workload);

    /*
     * Optional. Whether OpenYurt gave the workload the pool's present patch. No revision records
     * patches, so the workload's revision label cannot tell.
     */
    bool (*has_pool_patch)(const json_t *workload, const json_t *pool);

    /* The workload that the user asks for in `pool`. yas_render_new() makes it safe to write. */
    json_t *(*draft_new)(const struct yas_set *set, const char *pool, const char *revision,
                         struct cor_error *err);

    /* Whether a patch goes into a pool's draft, which may then hold anything. */
    bool (*is_patched)(const struct yas_set *set, const char *pool);

    /* Whether a draft still confines its pods to the pool's nodes. */
    bool (*is_confined)(const struct yas_set *set, const char *pool, const json_t *draft);

    /* Optional. Warns of names in the spec that refer to nothing: see yas_warn(). */
    void (*check_names)(const struct cor_view *view, const struct yas_set *set, json_t *warnings);

    /* Adds the shape's own status fields, conditions and Events, for a valid set or not. */
    void (*report)(const struct yas_report *report);
};

extern const struct yas_shape yas_shape_v1alpha1;
extern const struct yas_shape yas_shape_v1beta1;

/* `spec.topology.pools` of a v1alpha1 set or of a checkpoint's data: as a list, and by name. */
const json_t *yas_listed_pools(const json_t *object);
json_t *yas_listed_pools_by_name_new(const json_t *object);

const struct yas_shape *yas_shape_of(const json_t *object);

/* tweaks.c: the `workloadTweaks` of a v1beta1 set. */

/*
 * Applies the tweaks of `pool` to its workload: every tweak's replicas and images, and then every
 * tweak's patches. A failure is COR_E_INVALID, names the patch, and leaves the workload half done.
 */
bool yas_apply_tweaks(json_t **workload, const struct yas_set *set, const char *pool,
                      struct cor_error *err);

/* Whether any tweak of `pool` has a patch. */
bool yas_has_patches(const struct yas_set *set, const char *pool);

/* ownership.c: releasing, adopting and taking over. */

extern const struct cor_index yas_orphaned_workloads;
extern const struct cor_index yas_orphaned_revisions;

/* These return whether they planned anything. */
bool yas_plan_releases(const struct cor_view *view, const struct yas_set *set,
                       struct cor_plan *plan);
bool yas_plan_adoptions(const struct cor_view *view, const struct yas_set *set,
                        struct cor_plan *plan);
bool yas_plan_takeovers(const struct cor_view *view, const struct yas_set *set,
                        struct cor_plan *plan);

/*
 * Whether a pool still has a workload as OpenYurt left it. The takeover decides by OpenYurt's
 * `observedGeneration`, `currentRevision` and update condition, so we must not overwrite them yet.
 */
bool yas_awaits_takeover(const struct cor_view *view, const json_t *object);

/* revisions.c: a set's ControllerRevisions. */

/* 0 for NULL. */
int64_t yas_revision_number(const json_t *revision);

/* What it records of the spec, under its key in the spec. NULL if it is of the other shape. */
json_t *yas_recorded_spec_new(const struct yas_set *set, const json_t *revision);

/* A list of them, lowest number first, without the checkpoint. */
json_t *yas_revisions_new(const struct cor_view *view, const struct yas_set *set);

/* A new revision of the set, which holds `data`. */
json_t *yas_revision_new(const struct yas_set *set, const char *name, int64_t number,
                         const json_t *data);

/* The highest-numbered revision that records the set's `revision_spec`, or NULL. */
const json_t *yas_target_revision(const struct cor_view *view, const struct yas_set *set);

/* The revisions that OpenYurt's up-to-date workloads may name, as the keys of a mapping. */
json_t *yas_current_revisions_new(const struct cor_view *view, const struct yas_set *set);

/*
 * For `status.collisionCount`: the count that gave `target` its name. If `target` was named before
 * the stored count, it is the next count that gives a free name.
 */
int64_t yas_collision_count(const struct cor_view *view, const struct yas_set *set,
                            const json_t *target);

/* Creates the target, when there is none. Fails if name after name for it is taken. */
void yas_plan_revision(const struct cor_view *view, const struct yas_set *set,
                       struct cor_plan *plan);

/* Makes `target` the newest revision, and deletes the oldest ones beyond the set's limit. */
void yas_plan_history(const struct cor_view *view, const struct yas_set *set, const json_t *target,
                      struct cor_plan *plan);

/*
 * checkpoint.c: the ControllerRevision in which a staged set keeps its last good version and the
 * state of its rollout. OpenYurt's CRDs have no room for either. It is no part of the history.
 */

bool yas_is_checkpoint(const json_t *revision);

/* NULL if the set has none. */
const json_t *yas_checkpoint(const struct cor_view *view, const json_t *object);

/* The name of the revision that the last good version belongs to, or NULL. */
const char *yas_good_revision(const json_t *checkpoint);

/* The state of the rollout, as shared/rollout/engine.h takes it. It is empty for NULL. */
json_t *yas_rollout_state_new(const json_t *checkpoint);

/* Creates the first checkpoint, from what the pools run. `revision` is the name of the target. */
void yas_plan_first_checkpoint(const struct cor_view *view, const struct yas_set *set,
                               const char *revision, struct cor_plan *plan);

/* Stores `state`. With the name of the target `revision`, that becomes the last good version. */
void yas_plan_checkpoint(const struct cor_view *view, const struct yas_set *set,
                         const char *revision, const json_t *state, struct cor_plan *plan);

/* Deletes each checkpoint but `kept`, which may be NULL. */
void yas_prune_checkpoints(const struct cor_view *view, const json_t *object, const json_t *kept,
                           struct cor_plan *plan);

/* versions.c: the present version of a staged set, and the last good one. */

/*
 * The spec of `object` with the last good version, which must be known, put back. It shares what
 * stays the same, and so must not be edited.
 */
json_t *yas_restored_spec_new(const json_t *object, const json_t *checkpoint);

/* The set as it would be with the last good version. NULL if that is unknown or no longer fits. */
struct yas_set *yas_good_set_new(const struct cor_view *view, const struct yas_set *set,
                                 const json_t *checkpoint);

/* A name for the set's present version, which scaling leaves alone. NULL if it is the last good. */
char *yas_version_new(const struct yas_set *set, const json_t *checkpoint);

/* rollout.c: a set's pools as the targets of a staged rollout. */

struct yas_rollout;

/* The set must have a checkpoint. `revision` is the name of the target. All is borrowed. */
struct yas_rollout *yas_rollout_new(const struct cor_view *view, const struct yas_set *set,
                                    const char *revision);
void yas_rollout_free(struct yas_rollout *rollout);
COR_DEFINE_CLEANUP(yas_rollout)

/*
 * Call it for each wanted pool, in order, with what yas_running_workload() finds there.
 * `*rendered` is the pool's rendering, or NULL with `err`.
 * If it is not the pool's turn, this replaces that by what the pool should have meanwhile, which
 * may be of another kind. Returns false if the pool must be left as it is.
 */
bool yas_rollout_stage_pool(struct yas_rollout *rollout, const char *pool, const json_t *workload,
                            json_t **rendered, const struct cor_error *err);

/* After the last pool: takes the rollout's next step, and stores its state. */
void yas_rollout_finish(struct yas_rollout *rollout, struct cor_plan *plan);

/* pools.c: one up-to-date workload for each wanted pool, and none for any other. */

/* Plans one group per pool, in name order, so that a pool fails alone. `rollout` may be NULL. */
void yas_plan_pools(const struct cor_view *view, const struct yas_set *set, const char *revision,
                    struct yas_rollout *rollout, struct cor_plan *plan);

/* Whether a pool's second workload is left running, as the previous controller left it. */
bool yas_keeps_duplicate(const struct yas_set *set, const struct yas_workload *duplicate);

/* render.c: the workload that a pool should have, and its hash annotations. */

#define YAS_TEMPLATE_HASH "coracle.dev/template-hash"
#define YAS_SPEC_HASH "coracle.dev/spec-hash"

/* The set's template as a workload of the set, which is how each draft starts. */
json_t *yas_template_workload_new(const struct yas_set *set, const json_t *workload_template);

/* Marks a workload and its pods as those of `pool` at `revision`, which may be NULL for none. */
void yas_set_labels(json_t *workload, const char *pool, const char *revision);

/* The workload for a wanted pool, without a name. NULL with COR_E_INVALID if there can be none. */
json_t *yas_render_new(const struct yas_set *set, const char *pool, const char *revision,
                       struct cor_error *err);

/* Whether `live` was given the pod template of `rendered`. False if either is NULL. */
bool yas_has_template_of(const json_t *live, const json_t *rendered);

/* For a rendering whose settings have been edited. */
void yas_set_spec_hash(json_t *workload);

/* A workload that has neither hash annotation was written by another controller. */
bool yas_has_hashes(const json_t *workload);

/* Whether the user has overwritten the template hash, to have us write the template again. */
bool yas_is_rewrite_requested(const json_t *workload);

/* What has changed in the rendering since `live` was written. All has, if it has no hashes. */
struct yas_changes {
    bool template;
    bool settings;              /* all but the pod template */
    bool settings_but_replicas; /* more than the number of replicas */
};

struct yas_changes yas_changes_since(const json_t *live, const json_t *rendered);

/* update.c: bringing a live workload up to date. */

#define YAS_EARLIER_TEMPLATES "coracle.dev/earlier-templates"

/*
 * Plans the update of `cached`, if it needs one. False if that takes the whole object and it has
 * not been read: see cor_view_whole().
 */
bool yas_plan_update(const struct cor_view *view, const struct yas_set *set, const json_t *cached,
                     const json_t *rendered, struct cor_plan *plan, struct cor_error *err);

/* drift.c: pod templates that someone has edited by hand. */

/*
 * Whether somebody else has written a field of its pod template. `kubectl get -o yaml` leaves the
 * managers out, and then anyone may have.
 */
bool yas_may_be_hand_edited(const json_t *live);

/*
 * The path of the first field in which someone has edited the pod template of `live` away from
 * that of `rendered`, owned; or NULL. `kubectl rollout restart` is no such edit.
 */
char *yas_drift_new(const json_t *live, const json_t *rendered);

/* Whether both make the same pods, apart from their revision label and the time of a restart. */
bool yas_makes_same_pods(const json_t *live, const json_t *rendered);

/*
 * Whether `kubectl rollout undo` has given a Deployment an earlier pod template. It copies back the
 * annotations of that time too, so the hashes look as if we had yet to update the workload.
 */
bool yas_was_rolled_back(const json_t *live);

/* health.c: how a set and its pools are doing, for its status, metrics, `get` and `describe`. */

extern const struct cor_index yas_pods_by_workload;
extern const struct cor_index yas_unreachable_node_pools;

/* How a pool that runs `workload`, which may be NULL, is doing, whichever version that is. */
struct cor_health yas_pool_health(const struct cor_view *view, const json_t *object,
                                  const char *pool, const json_t *workload);

/* What the set's latest reconcile came to. */
struct yas_result {
    const struct yas_set *set; /* NULL if it cannot be acted on */
    const char *revision;      /* the name of the target, or NULL */

    struct cor_kstatus_cause failure; /* of the set as a whole */
    bool failure_is_transient;        /* it comes from an outage */
    const json_t *pool_failures;      /* a mapping from the names of pools to messages */
    const json_t *rolled_out;         /* the condition of that name, if the set is staged */

    /* A workload with the target's label counts as up to date, which saves rendering it again. */
    bool trusts_labels;
};

/* What a set's status repeats of a workload. */
struct yas_workload_status {
    int64_t replicas;
    int64_t ready_replicas;
    bool is_ready;
    char *availability; /* see workload_availability() */
    char *trouble;      /* why it is refused its pods or has stalled; or NULL */
};

struct yas_pool_state {
    const char *name;
    const struct yas_workload *workload; /* or NULL */
    bool is_active;                      /* it has one, and of the kind that the set asks for */
    struct yas_workload_status status;   /* of that one; otherwise zero */
    struct cor_health health;
    bool is_updated;        /* all its pods have the template that the set asks for */
    char *drift;            /* see yas_drift_new() */
    json_t *unknown_fields; /* the paths of those that its patches add, as a list; or NULL */
};

struct yas_state {
    /* By name: the wanted pools, and any other that still has a workload or has failed. */
    struct yas_pool_state *pools;
    size_t len;
    struct tally tally;
    size_t active;
    size_t updated;
    struct shortlist drifted;
    struct shortlist unconfined; /* pools whose patches let their pods run on any node */

    /* Of the set as a whole. */
    struct cor_kstatus kstatus;
    char *message; /* of Ready */

    /* Private: what the members above point into. */
    json_t *pool_names;
    struct yas_workloads *workloads; /* only if the result has no set */
    struct cor_buf stalled_message;
    struct cor_buf reconciling_message;
};

/* The state borrows from `object`, from the result's set and from the reason of its failure. */
struct yas_state *yas_state_new(const struct cor_view *view, const json_t *object,
                                const struct yas_result *result);
void yas_state_free(struct yas_state *state);
COR_DEFINE_CLEANUP(yas_state)

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared. */
#define yas_each_pool(pool, state)                                                                 \
    for (struct yas_pool_state *pool = (state)->pools; pool < (state)->pools + (state)->len; pool++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* status.c: the status and Events, as far as both shapes share them. */

/* The controller's `report`. */
void yas_update_status(const struct cor_view *view, const json_t *object, struct cor_plan *plan);

/* A finished reconcile, as a shape's `report` sees it. */
struct yas_report {
    const struct cor_view *view;
    const json_t *object;
    struct cor_plan *plan;

    const struct cor_outcome *refusal; /* why the set could not be acted on, or NULL */
    const struct yas_set *set;         /* NULL if it cannot */
    const struct yas_state *state;

    bool keeps_update_condition; /* the set was refused, or see yas_awaits_takeover() */
};

/*
 * Makes the condition `type` False if anything failed for one of `purposes`, and otherwise True.
 * A refusal has its own reason in place of `reason`. Returns `purposes` if the condition changed,
 * and otherwise 0.
 */
unsigned yas_report_writes(const struct yas_report *report, const char *type, const char *reason,
                           unsigned purposes);

/*
 * Records an Event for each failure for one of `purposes`. Give it those whose condition changed,
 * so that retries and restarts add none. `events` has the reasons for the purposes of a pool.
 */
void yas_announce_failures(const struct yas_report *report, unsigned purposes,
                           const char *const events[YAS_PURPOSE_COUNT]);

bool yas_has_failed(const struct yas_report *report, unsigned purposes);

/*
 * Records an Event for each kind of workload that was written for one of `purposes`. It reads
 * "<verb> 2 <unit> (Deployment)", or "<verb> 2 Deployment" if `unit` is NULL.
 */
void yas_announce_successes(const struct yas_report *report, unsigned purposes, const char *reason,
                            const char *verb, const char *unit);

/* Sums over the active workloads, as far as 32 bits hold them. */
int64_t yas_total_replicas(const struct yas_state *state);
int64_t yas_total_ready_replicas(const struct yas_state *state);

/* Removes the conditions and status fields that a set has from when it was of the other shape. */
void yas_remove_from_status(const struct yas_report *report, const char *const *conditions,
                            const char *const *fields);

/* warnings.c: mistakes in a set that stop nothing. */

/* A list of mappings with a "reason" and a "message". */
json_t *yas_warnings_new(const struct cor_view *view, const struct yas_set *set,
                         const struct yas_state *state);

/* Adds one to such a list. */
void yas_warn(json_t *warnings, const char *reason, const char *format, ...) COR_PRINTF(3, 4);

/* Shows them in the condition Validated, and in an Event. */
void yas_report_warnings(const struct cor_view *view, const struct yas_set *set,
                         const struct yas_state *state, struct cor_plan *plan);

/* observe.c: metrics. */

extern const struct cor_meter yas_meter;

#endif
