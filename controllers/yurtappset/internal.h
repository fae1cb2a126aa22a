/* What the files of this controller share. */
#ifndef CONTROLLERS_YURTAPPSET_INTERNAL_H
#define CONTROLLERS_YURTAPPSET_INTERNAL_H

#include "yurtappset/yurtappset.h"

#include "builtin/kinds.h"
#include "meta/values.h"
#include "openyurt/yurtappset.h"
#include "shared/conditions.h"

/*
 * A YurtAppSet as the reconciler works on it.
 *
 * A shape says which pools a set wants, drafts each pool's workload and words the status.
 * Ownership, revisions and the life of a workload are the same for every shape.
 */

/* Why a write or a failure is in a plan. The report decides by this where to show it. */
enum yas_purpose {
    YAS_RECONCILE, /* a failure of the pass as a whole */

    /* The set gets nothing but a status. The error has a reason: see cor_blame(). */
    YAS_REFUSE,

    /* These come in a pass of their own, before any pool is looked at. */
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

/* How a message about one pool starts, in the log and in the shapes' own conditions. */
#define YAS_POOL_PREFIX "pool '%s': "

struct yas_report;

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

    /* It names or selects pools and none is found, which is more likely a slip than a wish. */
    bool has_no_targets;
};

struct yas_shape {
    const char *api_version;
    const char *revision_key;     /* under `spec`, in the set and in a revision's data */
    const char *update_condition; /* the one that is False while an update is failing */
    bool undoes_scaling;          /* replicas set by hand or by an autoscaler are put back */
    bool keeps_old_duplicates;    /* a pool's second workload stays if we never wrote to it */

    /* Validates `set->object`, and fills in the claim and `revision_labels`. */
    bool (*read)(struct yas_set *set, struct cor_error *err);

    /* Fills in `pools`. Fails, with a reason, if the cluster's state forbids acting on the set. */
    bool (*find_pools)(const struct cor_view *view, struct yas_set *set, struct cor_error *err);

    /* Optional. Fills in the defaults of a blueprint: the set's or a revision's. */
    void (*fill_defaults)(const struct yas_set *set, json_t *revision_spec);

    /* Optional. Whether an owned workload stays in the set although its labels miss the claim. */
    bool (*inherits)(const json_t *workload);

    /* Optional. Whether OpenYurt had given a workload the part of its pool that revisions lack. */
    bool (*has_pool_patch)(const json_t *workload, const json_t *pool);

    /* The workload that the user asks for in `pool`. yas_render_new() makes it safe to write. */
    json_t *(*draft_new)(const struct yas_set *set, const char *pool, const char *revision,
                         struct cor_error *err);

    /* Whether a patch goes into a pool's draft, which may then hold anything. */
    bool (*is_patched)(const struct yas_set *set, const char *pool);

    /* Whether a draft still confines its pods to the pool's nodes. */
    bool (*is_confined)(const struct yas_set *set, const char *pool, const json_t *draft);

    /* Optional. Warns of names in the spec that stand for nothing: see yas_warn(). */
    void (*check_names)(const struct cor_view *view, const struct yas_set *set, json_t *warnings);

    /* Adds the shape's own status fields, conditions and Events, for a valid set or not. */
    void (*report)(const struct yas_report *report);
};

const struct yas_shape *yas_shape_of(const json_t *object);

/* NULL, with a reason in `err`, for a set that cannot be acted on. `object` is borrowed. */
struct yas_set *yas_set_new(const struct cor_view *view, const json_t *object,
                            struct cor_error *err);
void yas_set_free(struct yas_set *set);
COR_DEFINE_CLEANUP(yas_set)

/* How much of the set's name, at most `limit` bytes, can start another name before a dash. */
int yas_name_prefix_len(const struct yas_set *set, size_t limit);

/* The workloads that a set controls. The lists share the view's objects. */

/* The pool that a workload's label names, or NULL. */
const char *yas_pool_of(const json_t *workload);

/* All of them, of both kinds, by pool name and then oldest first. */
json_t *yas_workloads_new(const struct cor_view *view, const json_t *set);

/* The same as a mapping from pool name to list, without those that name no pool. */
json_t *yas_workloads_by_pool_new(const struct cor_view *view, const json_t *set);

/* The one in a pool's list that counts: the oldest of `kind` that is not terminating, or NULL. */
const json_t *yas_active_workload(const json_t *workloads, const struct cor_kind *kind);

/* That one of each pool, as a list in the order of their names. `kind` may be NULL, for none. */
json_t *yas_active_workloads_new(const struct cor_view *view, const json_t *set,
                                 const struct cor_kind *kind);

/* Which workloads and revisions a set takes on, and which it lets go. */

/* With these a set finds its orphans without a look at the whole namespace. */
extern const struct cor_index yas_orphans;
extern const struct cor_index yas_orphans_by_label_value;

/* These return whether they planned anything. */
bool yas_plan_releases(const struct cor_view *view, const struct yas_set *set,
                       struct cor_plan *plan);
bool yas_plan_adoptions(const struct cor_view *view, const struct yas_set *set,
                        struct cor_plan *plan);

/* Wakes the sets that could adopt a workload or a revision: see meta_may_select_new(). */
cor_map_fn yas_wake_adopters;

/*
 * Taking over the workloads that OpenYurt's controller left running, without restarting a pod.
 *
 * They have no stamps, and their specs cannot be compared with what we render. So one that OpenYurt
 * had brought up to date is believed to be, and gets the stamps of today's rendering and nothing
 * else. Any other had a rollout pending, and is updated like a workload with the wrong stamps.
 */

/* Returns whether it planned anything. */
bool yas_plan_takeovers(const struct cor_view *view, const struct yas_set *set,
                        struct cor_plan *plan);

/*
 * Whether a pool's workload is still to be judged. Until then `observedGeneration`,
 * `currentRevision` and the update condition in the set's status are evidence, and must stay.
 */
bool yas_awaits_takeover(const struct cor_view *view, const json_t *object);

/*
 * A set's history: one ControllerRevision for each blueprint that it has had.
 *
 * A revision is found by what it records, never by its name. The name is in the pods' labels, so
 * one that another program or release chose has to stay in use.
 */

/* The highest-numbered revision that records the set's blueprint, or NULL. */
const json_t *yas_target_revision(const struct cor_view *view, const struct yas_set *set);

/* The names of all that record it, as the keys of a mapping. */
json_t *yas_matching_revisions_new(const struct cor_view *view, const struct yas_set *set);

/* The highest-numbered revision, whatever it records, or NULL. */
const json_t *yas_newest_revision(const struct cor_view *view, const struct yas_set *set);

/* The stored count, plus the names that turn out to be held by anything but `target`. */
int64_t yas_collision_count(const struct cor_view *view, const struct yas_set *set,
                            const json_t *target);

/* Creates the target, when there is none. Fails if name after name for it is taken. */
void yas_plan_revision(const struct cor_view *view, const struct yas_set *set,
                       struct cor_plan *plan);

/* Makes `target` the newest revision, and deletes the oldest ones beyond the set's limit. */
void yas_plan_history(const struct cor_view *view, const struct yas_set *set, const json_t *target,
                      struct cor_plan *plan);

/* Gives each wanted pool one workload that is up to date, and every other pool none. */

/* Plans one group per pool, in name order, so that a pool fails alone. */
void yas_plan_pools(const struct cor_view *view, const struct yas_set *set, const char *revision,
                    struct cor_plan *plan);

/* Whether a pool's second workload is left running, as the previous controller left it. */
bool yas_keeps_duplicate(const struct yas_set *set, const json_t *duplicate);

/*
 * The name of a new workload: "<set>-<pool>-" and five digits of a hash of the set, the pool and
 * the kind. A workload that comes back so finds its claims and its autoscaler again. The hash keeps
 * the pool "c" of set "a-b" apart from the pool "b-c" of set "a", and names that were cut apart.
 *
 * Existing workloads are found by owner and label, and keep whatever name they have.
 */

/*
 * Names the rendered `workload` of `pool`. If something has that name for good, such as a workload
 * that the set has released, it gets the next free name of a fixed series. Returns false if the
 * name's holder is about to go, so that the pool should wait.
 */
bool yas_name_workload(const struct cor_view *view, const struct yas_set *set, const char *pool,
                       json_t *workload);

/* The workload that a pool should have. */

/* Marks a workload and its pods as those of `pool` at `revision`, which may be NULL for none. */
void yas_set_labels(json_t *workload, const char *pool, const char *revision);

/* The workload for a wanted pool, without a name. NULL with COR_E_INVALID if there can be none. */
json_t *yas_render_new(const struct yas_set *set, const char *pool, const char *revision,
                       struct cor_error *err);

/*
 * How a live workload is compared with a rendered one.
 *
 * The server and its webhooks alter what we send, so their specs never are. Each workload carries
 * two stamps instead, hashes of what was rendered for it: one of the pod template and one of the
 * rest, its settings. Pods restart only when the first changes.
 */

#define YAS_TEMPLATE_HASH "coracle.dev/template-hash"
#define YAS_SPEC_HASH "coracle.dev/spec-hash"

/* Gives a workload that has just been rendered the stamps of its content. */
void yas_set_hashes(json_t *workload);

/* Whether it has a stamp. One that has none was written by another controller. */
bool yas_has_hashes(const json_t *workload);

/* Whether the user has overwritten the template stamp, which asks us to write the template again.
 */
bool yas_is_rewrite_requested(const json_t *workload);

/* `live`, with the stamps of `rendered` and no other change. */
json_t *yas_stamped_new(const json_t *live, const json_t *rendered);

/* What has changed in the rendering since `live` was written. All has, if it has no stamps. */
struct yas_changes {
    bool template;
    bool settings;
    bool settings_but_replicas; /* more than the number of replicas */
};

struct yas_changes yas_changes_since(const json_t *live, const json_t *rendered);

/* Bringing a live workload to its rendering, without undoing what others have added to it. */

/*
 * Plans the update of `cached`, if it needs one. False if that takes the whole object and it has
 * not been read: see cor_view_whole().
 */
bool yas_plan_update(const struct cor_view *view, const struct yas_set *set, const json_t *cached,
                     const json_t *rendered, struct cor_plan *plan, struct cor_error *err);

/*
 * Going back to a pod template without restarting the pods that still run it.
 *
 * Kubernetes keeps a pod only if the template is exactly the one that made it. Two things in a
 * template do not come from the set: the label with the revision at which it was written, and the
 * annotation of `kubectl rollout restart`. So when a workload's template is replaced, both are
 * noted on the workload, and they are put back if that template returns.
 */

/* JSON: {"<the start of a template stamp>": {"revision": "<name>", "restartedAt": "<time>"}} */
#define YAS_EARLIER_TEMPLATES "coracle.dev/earlier-templates"

/* Gives `updated`, which is a copy of `live`, the pod template of `rendered`. */
void yas_replace_template(json_t *updated, const json_t *live, const json_t *rendered);

/* Notes on `updated` how to go back to the pod template of `live`, whose stamp it is losing. */
void yas_remember_template(json_t *updated, const json_t *live);

/*
 * Pod templates that someone has edited by hand.
 *
 * Drift is reported and never repaired. So unlike updates, which go by the stamps, this compares a
 * live template with its rendering. Admission webhooks add to templates and change them too, and
 * `metadata.managedFields` tells their work from a person's: it credits whoever sent the request.
 */

/*
 * What a watch must keep for the functions here. No field is called "none", so of the member
 * before it only an empty mapping stays, which is enough to show that a manager wrote there.
 */
#define YAS_DRIFT_FIELDS                                                                           \
    "spec.template", "metadata.managedFields.manager", "metadata.managedFields.operation",         \
        ("metadata.managedFields.fieldsV1.f:metadata.f:annotations[f:" YAS_TEMPLATE_HASH "]"),     \
        "metadata.managedFields.fieldsV1.f:spec.f:selector.none",                                  \
        "metadata.managedFields.fieldsV1.f:spec.f:template.f:metadata",                            \
        "metadata.managedFields.fieldsV1.f:spec.f:template.f:spec.none"

/* False if its spec is still as it was created. That is much cheaper to ask than the next. */
bool yas_may_have_drifted(const json_t *live);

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
 * annotations of that time too, so the stamps look as if we had yet to update the workload.
 */
bool yas_was_rolled_back(const json_t *live);

/* How sets and NodePools find each other. */

#define YAS_NODE_POOLS_UNAVAILABLE "NodePoolsUnavailable"

extern const struct cor_watch yas_node_pools;

/* For the watch of sets: a change to a NodePool wakes these. */
extern const struct cor_index yas_sets_using_node_pools;

/* Likewise: a v1alpha1 set is woken when a NodePool with a pool's name loses or regains its nodes.
 */
extern const struct cor_index yas_sets_by_listed_pool;

/* The NodePool of that name; NULL if there is none, or NodePools cannot be seen. */
const json_t *yas_node_pool(const struct cor_view *view, const char *name);

/* Fails, with the reason above, unless the view has every NodePool. */
bool yas_check_node_pools(const struct cor_view *view, struct cor_error *err);

/*
 * The NodePools that a set's spec or a tweak names in `pools`, or matches by `nodepoolSelector`,
 * which must be well formed. It is a mapping from their names to empty lists.
 */
json_t *yas_selected_pools_new(const struct cor_view *view, const json_t *spec_or_tweak);

/* The `workloadTweaks` of a v1beta1 set. */

/*
 * Applies the tweaks of `pool` to its workload: every tweak's replicas and images, and then every
 * tweak's patches. A failure is COR_E_INVALID, names the patch, and leaves the workload half done.
 */
bool yas_apply_tweaks(json_t **workload, const struct yas_set *set, const char *pool,
                      struct cor_error *err);

/* Whether any tweak of `pool` has a patch. */
bool yas_has_patches(const struct yas_set *set, const char *pool);

/* Whether a workload or its template has a container or an init container of that name. */
bool yas_has_container(const json_t *workload, const char *name);

/* The pods and Events that say why a pool's workload is not healthy. */

/* Only pods that are not ready are kept, so a healthy fleet's pods take no memory. */
extern const struct cor_watch yas_unready_pods;
extern const struct cor_watch yas_stateful_set_events;

/* The health of one of the workloads of the set `object`. */
struct health yas_workload_health(const struct cor_view *view, const json_t *object,
                                  const json_t *workload);

/* How a set and each of its pools are doing: for its status, its metrics, `get` and `describe`. */

/* Reasons of the condition Stalled. */
#define YAS_NO_TARGETS "NoTargets"
#define YAS_POOLS_FAILING "PoolsFailing"
#define YAS_WRITE_REJECTED "WriteRejected"

/* What the controller's latest look at a set came to. */
struct yas_result {
    const struct yas_set *set; /* NULL if it cannot be acted on */
    const char *revision;      /* the name of the target, or NULL */

    struct kstatus_cause failure; /* of the set as a whole */
    bool failure_is_transient;    /* it comes from an outage */
    const json_t *pool_failures;  /* a mapping from the names of pools to messages */

    /* Every workload that has the target's label is known to have the right stamps too. */
    bool trusts_labels;
};

struct yas_pool_state {
    const char *name;
    const json_t *workload; /* or NULL */
    struct health health;
    bool is_updated; /* all its pods have the template that the set asks for */
    char *drift;     /* see yas_drift_new() */

    /* What its patches have done that the user is unlikely to have meant. */
    json_t *unknown_fields; /* a list, or NULL */
    bool is_unconfined;
};

struct yas_state {
    /* By name: the wanted pools, and any other that still has a workload or has failed. */
    struct yas_pool_state *pools;
    size_t len;
    struct tally tally;
    size_t updated;
    struct shortlist drifted;

    /* Of the set as a whole. */
    enum health_state health;
    const char *reason;
    char *message;
    struct kstatus kstatus;

    /* Private: what the members above point into. */
    json_t *pool_names;
    struct cor_buf stalled_message;
    struct cor_buf reconciling_message;
};

/* The state borrows from the view and from the attempt's reason. */
struct yas_state *yas_state_new(const struct cor_view *view, const json_t *object,
                                const struct yas_result *result);
void yas_state_free(struct yas_state *state);
COR_DEFINE_CLEANUP(yas_state)

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared. */
#define yas_each_pool(pool, state)                                                                 \
    for (struct yas_pool_state *pool = (state)->pools; pool < (state)->pools + (state)->len; pool++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* What every shape's status and Events have in common. */

void yas_update_status(const struct cor_view *view, const json_t *object, struct cor_plan *plan);

/* A pass, as a shape's `report` sees it. */
struct yas_report {
    const struct cor_view *view;
    const json_t *object;
    struct cor_plan *plan;

    const struct cor_outcome *refusal; /* why the set could not be acted on, or NULL */
    const struct yas_set *set;         /* NULL if it cannot */
    const struct cor_kind *kind;       /* of the template; NULL if there is not exactly one */
    const json_t *active;              /* the workload that counts in each pool, in name order */
    const struct yas_state *state;

    /* The update condition stays as it is: the set was refused, or a takeover needs it. */
    bool keeps_update_condition;
};

/* Sets of purposes. */
#define YAS_FOR(purpose) (1U << (purpose))

/* A failure for one of these keeps a pass from the pools. */
#define YAS_PREPARING                                                                              \
    (YAS_FOR(YAS_RECONCILE) | YAS_FOR(YAS_REFUSE) | YAS_FOR(YAS_RELEASE) | YAS_FOR(YAS_ADOPT) |    \
     YAS_FOR(YAS_TAKE_OVER) | YAS_FOR(YAS_CREATE_REVISION))

#define YAS_DELETING (YAS_FOR(YAS_DELETE) | YAS_FOR(YAS_DELETE_DUPLICATE))

/* An outcome for one of these is about one pool, whose name this gives. */
#define YAS_FOR_A_POOL                                                                             \
    (YAS_FOR(YAS_TAKE_OVER) | YAS_FOR(YAS_CREATE) | YAS_FOR(YAS_UPDATE) | YAS_DELETING)
char *yas_pool_of_outcome_new(const struct cor_outcome *outcome);

/* Its message, without the pool's name that the reconciler puts before its own failures. */
const char *yas_cause_of(const struct cor_outcome *outcome);

/*
 * Makes the condition `type` False if anything failed for one of `purposes`, and otherwise True.
 * A refusal has its own reason in place of `reason`. Returns `purposes` if that is news, else 0.
 */
unsigned yas_report_writes(const struct yas_report *report, const char *type, const char *reason,
                           unsigned purposes);

/*
 * Announces each failure for one of `purposes`. Give it those whose condition changed, so that
 * retries and restarts add no Event. `events` has the reasons for the purposes that concern a pool.
 */
void yas_announce_failures(const struct yas_report *report, unsigned purposes,
                           const char *const events[YAS_PURPOSE_COUNT]);

bool yas_has_failed(const struct yas_report *report, unsigned purposes);

/* An Event that counts a pass's successful writes to one kind, as "VERB 2 UNIT (Deployment)". */
struct yas_success_event {
    unsigned purposes;
    const char *reason;
    const char *verb;
    const char *unit; /* NULL for "VERB 2 Deployment" */
};

/* `tallies` ends with a zeroed one. Those that count nothing give no Event. */
void yas_announce_successes(const struct yas_report *report,
                            const struct yas_success_event *tallies);

/* The sum of a number over the serving workloads, as far as 32 bits hold it. */
int64_t yas_sum(const struct yas_report *report, int64_t (*count)(const json_t *workload));

/* Removes the conditions and status fields that a set has from when it was of the other shape. */
void yas_remove_from_status(const struct yas_report *report, const char *const *conditions,
                            const char *const *fields);

/* The conditions that sets of both shapes have: Ready, Reconciling, Stalled and Drifted. */

/* The set's state after the pass that `report` is about. `report->state` is not read. */
struct yas_state *state_after_reconcile_new(const struct yas_report *report);

void yas_report_health(const struct yas_report *report);

/* Slips in a set that stop nothing, but keep it from doing what its author meant. */

/* A list of mappings, each with a "reason" and a "message". */
json_t *yas_warnings_new(const struct cor_view *view, const struct yas_set *set,
                         const struct yas_state *state);

/* Adds one to such a list. */
void yas_warn(json_t *warnings, const char *reason, const char *format, ...) COR_PRINTF(3, 4);

/*
 * Puts them in the condition Validated, which is absent unless it is False, and in an Event. A
 * field that we know but an older server has dropped from a write gets only an Event.
 */
void yas_report_warnings(const struct cor_view *view, const struct yas_set *set,
                         const struct yas_state *state, struct cor_plan *plan);

/* Sets as they are seen between two reconciles: by a scrape, and by `get` and `describe`. */

extern const struct cor_meter yas_meter;

/* The v1alpha1 shape: pools are written in the set, each with its placement, replicas and patch. */

extern const struct yas_shape yas_shape_v1alpha1;

void yas_report_v1alpha1(const struct yas_report *report);

/* The v1beta1 shape: pools are NodePools, and tweaks vary the template between them. */

extern const struct yas_shape yas_shape_v1beta1;

void yas_report_v1beta1(const struct yas_report *report);

#endif
