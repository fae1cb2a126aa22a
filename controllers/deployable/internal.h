/*
 * The deployable controller puts a hybrid Deployable, an "hdpl", wherever its placement says.
 *
 * A reconcile resolves the placement to targets. For each target it plans the main object and
 * copies of the dependencies, as objects on the hub or in wrappers for a managed cluster, and notes
 * how healthy they are. Then it deletes the children that no target wants, once that is safe.
 */
#ifndef CONTROLLERS_DEPLOYABLE_INTERNAL_H
#define CONTROLLERS_DEPLOYABLE_INTERNAL_H

#include "hybrid/agent.h"
#include "shared/hybrid/hybrid.h"

/* targets.c: the targets, which are the Deployers and clusters that a placement comes to. */

struct dpl_target {
    char *key; /* "<namespace>/<name>" of the Deployer or cluster, as in the status */
    char *ns;
    char *type;
    const json_t *place; /* its cluster, or its local Deployer; NULL if that does not exist */
    bool is_remote;
    bool is_cluster_scoped;  /* a local one that leaves the namespace to the template */
    const char *unreachable; /* why that cluster's agent cannot be heard, or NULL */
};

struct dpl_targets {
    struct dpl_target *items;
    size_t len;
    json_t *keys; /* of the items, so that each is added once */
};

#define dpl_auto_targets __attribute__((cleanup(dpl_targets_release))) struct dpl_targets
void dpl_targets_release(struct dpl_targets *targets);

/* The search for the targets of one hdpl. */
struct dpl_search {
    const struct cor_view *view;
    const json_t *hdpl;
    struct dpl_targets *targets;
    struct cor_error *err;
};

/* Gives up, with PlacementUnresolved. It is false. */
#define dpl_unresolved(search, ...) hyb_fail((search)->err, HYB_PLACEMENT_UNRESOLVED, __VA_ARGS__)

/* Whether an object or a reference is a Deployer. */
bool dpl_is_deployer(const json_t *object);

/* Adds a Deployer as a local target, even if it says that it is remote. */
void dpl_add_local(struct dpl_search *search, const json_t *deployer);

/* Adds what a rule has chosen: a Deployer, local or remote, or a cluster. */
void dpl_add_decision(struct dpl_search *search, const json_t *chosen);

/* A cluster that is missing is a target all the same: it fails, and so nothing is deleted. */
void dpl_add_named_cluster(struct dpl_search *search, const char *ns, const char *name);

/* selection.c: each adds the targets that a rule's spec selects, or fails with dpl_unresolved(). */

/* For a hybrid rule without advisors: one without a `deployerType`, and one with. */
bool dpl_choose_clusters(struct dpl_search *search, const json_t *rule);
bool dpl_choose_by_deployer_type(struct dpl_search *search, const json_t *rule, const char *type);

/* For an OCM rule that has nothing but the list `refs` in its `spec.clusters`. */
bool dpl_choose_named_clusters(struct dpl_search *search, const json_t *refs);

/* placement.c: from `spec.placement` to the targets. */

/* PlacementDecisions by the name of their Placement. */
extern const struct cor_index dpl_index_decision_of;

/*
 * Fills the zeroed `targets` with those of `hdpl`, each once. There are none only if it asks for
 * none. Fails with PlacementUnresolved.
 */
bool dpl_find_targets(const struct cor_view *view, const json_t *hdpl, struct dpl_targets *targets,
                      struct cor_error *err);

/* deployable.c: the state of one reconcile. */

/* Of a plan's group. */
enum dpl_purpose {
    DPL_OTHER,
    DPL_TARGET, /* the group is named by the target's key */
};

struct dpl_context {
    const struct cor_view *view;
    struct cor_plan *plan;
    const json_t *hdpl;
    const json_t *children; /* from dpl_children_new() */

    json_t *wanted;        /* see dpl_want() */
    json_t *first_targets; /* see dpl_first_target_for() */
    json_t *unhealthy; /* the namespaces of the children of targets that are not healthy, as keys */
    json_t *finished;  /* from dpl_finished_jobs_new() */
    bool has_unplanned_target; /* on the hub, so any child there may have to stay */
    bool is_storing_template;  /* the plan writes a discovered template to the hdpl */
};

/* The hdpl at one target: what it gets there, and how that is doing. */
struct dpl_instance {
    const struct dpl_target *target;
    const json_t *template; /* normalised */
    const json_t *source;   /* of that and the dependencies: the hdpl, or an earlier revision */
    bool is_stub;           /* the template only names an object that an agent has yet to report */
    enum rollout_standing standing; /* only if the hdpl is staged */

    const char *ns;      /* where it goes, on the hub or the cluster, and its dependencies too */
    const json_t *child; /* the main one; NULL unless it is in the view */
    const char *same_as; /* the key of an earlier target that has the same main child, or NULL */

    struct cor_health health; /* the worst of the main object and the copies */
    const char *reason;       /* for that, if it has failed */
};

/* Whether a rollout keeps the target on an earlier revision. */
static inline bool dpl_is_held_back(const struct dpl_context *ctx,
                                    const struct dpl_instance *instance)
{
    return instance->source != ctx->hdpl;
}

/* children.c: the objects that an hdpl may change and delete. Nothing else is written to. */

/*
 * Whether `object` names `hdpl` as its host, is nobody else's, and is a wrapper in the namespace of
 * a cluster or a hub object that the hdpl's namespace may touch.
 */
bool dpl_is_child(const struct cor_view *view, const json_t *hdpl, const json_t *object);

/* The children of `hdpl`: a mapping from each namespace to a list, oldest first. */
json_t *dpl_children_new(const struct cor_view *view, const json_t *hdpl);

/*
 * Fails if an object is left out of those only because the hub cannot say enough: it serves no kind
 * of cluster, or discovery fails for the object's kind.
 */
bool dpl_check_children_known(const struct cor_view *view, const json_t *hdpl,
                              struct cor_error *err);

/* Whether a child is the copy of a dependency. */
bool dpl_is_copy(const json_t *child);

/* The object that a child stands for: a wrapper's payload, or the child itself. */
const json_t *dpl_object_of(const json_t *child);

/* Where that object is, for a message, such as "cluster 'east'". Owned. */
char *dpl_place_new(const json_t *child);

/* Fails with NameConflict, because somebody else's `object` has the name that a child needs. */
bool dpl_fail_name_taken(struct cor_error *err, const json_t *object);

/*
 * Two Deployers can lead to one object on the hub, or to one cluster. This gives the key of the
 * earlier target, or NULL if `instance` is the first. `object` is NULL for a remote target.
 */
const char *dpl_first_target_for(struct dpl_context *ctx, const struct dpl_instance *instance,
                                 const json_t *object);

/*
 * Notes that an object of this kind and key must be kept. False if it is wanted already: whoever
 * came first decides what it holds.
 */
bool dpl_want(struct dpl_context *ctx, const json_t *object);
bool dpl_is_wanted(const struct dpl_context *ctx, const json_t *object);

/* For an hdpl that is being deleted: deletes all its children, and after them the finalizer. */
void dpl_plan_teardown(const struct dpl_context *ctx);

/*
 * For an hdpl that does not exist: fails if objects still name it as their host, so that this is
 * logged once. They are left alone, since a restore may be about to bring the hdpl back.
 */
bool dpl_check_no_orphans(const struct cor_view *view, struct cor_key key, struct cor_error *err);

void dpl_plan_deletion(const struct dpl_context *ctx, const json_t *child, const char *why);

/*
 * trust.c: an agent can write any wrapper into its cluster's namespace, our marks included. So a
 * marked wrapper may be changed and deleted, but is no evidence that we have sent anything there.
 */

/*
 * Whether the hdpl is known to have been sent to the cluster in `ns`. The hdpl itself says so, or
 * else a wrapper there has its template. `children` is from dpl_children_new().
 */
bool dpl_was_sent_to(const struct cor_view *view, const json_t *hdpl, const json_t *children,
                     const char *ns);

/* Whether we are known to have made `child`: it is on the hub, or in such a cluster. */
bool dpl_was_sent(const struct dpl_context *ctx, const json_t *child);

/*
 * As dpl_was_sent(), but also true of a wrapper with the hdpl's present template or an earlier one,
 * unless that is bare. It is enough to name the child in a condition, but not to send anything.
 */
bool dpl_looks_sent(const struct dpl_context *ctx, const json_t *child);

/* hub.c: local targets, whose objects are on the hub. */

/* Plans the main object of a local target, and fills in the rest of `instance`. */
bool dpl_plan_on_hub(struct dpl_context *ctx, struct dpl_instance *instance, struct cor_error *err);

/* Whether the target's main object on the hub was made from its template. */
bool dpl_hub_has(const struct dpl_context *ctx, const struct dpl_instance *instance);

/*
 * Plans `capture`, of the dependency whose key is `from`, as an object of `kind` at `key`. The
 * caller has checked that it may go there.
 */
bool dpl_plan_copy_on_hub(struct dpl_context *ctx, struct dpl_instance *instance,
                          const struct cor_kind *kind, struct cor_key key, const json_t *capture,
                          const char *from, struct cor_error *err);

/* clusters.c: remote targets, which get wrappers in the namespaces of their clusters. */

/* Plans the main wrapper of a remote target, and fills in the rest of `instance`. */
bool dpl_plan_in_cluster(struct dpl_context *ctx, struct dpl_instance *instance,
                         struct cor_error *err);

/* Whether the target's main wrapper carries its template. */
bool dpl_cluster_has(const struct dpl_context *ctx, const struct dpl_instance *instance);

/*
 * Plans a wrapper for `payload`, the checked copy of the dependency at `from`. A new one is called
 * `name` if that is free.
 */
bool dpl_plan_copy_in_cluster(struct dpl_context *ctx, struct dpl_instance *instance,
                              const char *name, const json_t *payload, const char *from,
                              struct cor_error *err);

/* manifestwork.c: what a ManifestWork tells the agent to do, and what the agent says of it. */

/* What the watch of ManifestWorks must keep for manifestwork.c and feedback.c. */
#define DPL_WORK_FIELDS                                                                            \
    "metadata.generation", "spec", "status.conditions.type", "status.conditions.status",           \
        "status.conditions.message", "status.conditions.observedGeneration",                       \
        "status.resourceStatus.manifests.resourceMeta.kind",                                       \
        "status.resourceStatus.manifests.resourceMeta.name",                                       \
        "status.resourceStatus.manifests.resourceMeta.resource",                                   \
        "status.resourceStatus.manifests.conditions.type",                                         \
        "status.resourceStatus.manifests.conditions.status",                                       \
        "status.resourceStatus.manifests.conditions.reason",                                       \
        "status.resourceStatus.manifests.conditions.message",                                      \
        "status.resourceStatus.manifests.conditions.lastTransitionTime",                           \
        "status.resourceStatus.manifests.statusFeedback",                                          \
        "!status.resourceStatus.manifests.statusFeedback.values.fieldValue.type"

/*
 * Makes `wrapper`, which is new or a copy of a stored one, deliver `payload`. `is_adopted` says
 * that the user has asked for an object that the cluster already has to be taken over.
 */
void dpl_fill_wrapper(const struct cor_view *view, json_t *wrapper, const json_t *payload,
                      bool is_adopted);

/* Has the agent only look at the payload of `work`, and never write it. */
void dpl_make_read_only(const struct cor_view *view, json_t *work);

/* Whether the agent has tried to apply the present spec. */
bool dpl_work_is_observed(const json_t *work);

/* What the agent has reported about `manifest`, and one condition of that. Either may be NULL. */
const json_t *dpl_manifest_status(const json_t *work, const json_t *manifest);
const json_t *dpl_manifest_condition(const json_t *work, const json_t *manifest, const char *type);

/*
 * feedback.c: the few fields of an object in a managed cluster that its agent copies into the
 * ManifestWork. We ask for those that health_of() reads, and put them back together.
 */

/* Asks for the fields of `payload` in `config`, its entry of `spec.manifestConfigs`. */
void dpl_feedback_request(json_t *config, const json_t *payload);

/*
 * The payload of `work`, with each of those fields as the agent last saw it. One is the annotation
 * with the template's hash, which tells what the rest describes. NULL if there is no feedback.
 */
json_t *dpl_feedback_object_new(const json_t *work);

/* Whether the agent has at some time applied one of our templates to the object. */
bool dpl_feedback_shows_our_apply(const json_t *work);

/* Whether the object is known to go when `work` is deleted. */
bool dpl_feedback_shows_work_as_owner(const json_t *work);

/* Whether the cluster is known to have had the object before the agent first applied it. */
bool dpl_feedback_predates_work(const json_t *work);

/* dependencies.c: objects that are copied to wherever an hdpl goes. */

/* Plans every copy for one target that can be made. `err` is the first that cannot. */
bool dpl_plan_dependencies(struct dpl_context *ctx, struct dpl_instance *instance,
                           struct cor_error *err);

/* Outputs are objects that others make for an hdpl at a target, and label as its `output-of`. */
extern const struct cor_index dpl_index_output;

/* References to the outputs at `target`, by name and kind, up to a limit; NULL for none. */
json_t *dpl_outputs_new(const struct dpl_context *ctx, const struct dpl_target *target);

/*
 * discovery.c: stubs, which are templates that only name an object in a cluster. We send a wrapper
 * that asks for the object, and the cluster's agent answers by writing the whole object into it.
 *
 * An agent can make any wrapper look like a question or an answer. So before we ask a cluster, we
 * record that in the hdpl's annotation `asked-clusters`, and we take answers from those alone.
 */

/* Brings that record up to date. Returns whether it plans anything. */
bool dpl_plan_questions(const struct dpl_context *ctx, const struct dpl_targets *targets);

/* Whether the record has the cluster in `ns`. */
bool dpl_has_asked(const json_t *hdpl, const char *ns);

/* Whether `template`, the hdpl's of that `type`, is a stub. A stub is never deployed. */
bool dpl_is_stub(const json_t *hdpl, const char *type, const json_t *template);

/* Whether a new wrapper for the target is to ask for the object. */
bool dpl_awaits_discovery(const struct dpl_context *ctx, const struct dpl_instance *instance);

/* Whether a wrapper is such a question, or an agent's answer to one. */
bool dpl_is_in_discovery(const json_t *wrapper);

/* Whether it is an answer. Its payload is then the agent's word, and has yet to be checked. */
bool dpl_is_answer(const json_t *wrapper);

/* Makes a new `wrapper` a question to the agent, rather than something for it to apply. */
bool dpl_ask_for_discovery(const struct dpl_context *ctx, json_t *wrapper, struct cor_error *err);

/*
 * Takes the next step for a target that has a wrapper. The first answer becomes the hdpl's
 * template, and a later reconcile makes each wrapper an ordinary one of `payload`, that template.
 */
bool dpl_plan_discovery(struct dpl_context *ctx, struct dpl_instance *instance,
                        const json_t *payload, struct cor_error *err);

/* For a stub: takes an answer from any cluster that was asked, even if it is no longer a target. */
bool dpl_plan_any_answer(struct dpl_context *ctx, struct dpl_instance *instance,
                         struct cor_error *err);

/* Notes that the target has failed, because nobody there can fill in its stub. */
void dpl_fail_undiscovered(struct dpl_instance *instance);

/*
 * jobs.c: Kubernetes Jobs, which must run once in each place for each template. The hdpl's
 * annotation `finished-jobs` remembers the runs, since a Job and its wrapper may go while the hdpl
 * stays.
 */

/* The runs that `hdpl` remembers, for dpl_context.finished. */
json_t *dpl_finished_jobs_new(const json_t *hdpl);

/* Adds the Jobs that have finished since. Returns whether it plans anything. */
bool dpl_plan_job_records(const struct dpl_context *ctx);

/* Fails for a Job on the hub that cannot be read. Deleting that could lose the record of a run. */
bool dpl_check_job_seen(const struct dpl_context *ctx, const json_t *child, struct cor_error *err);

/*
 * Deals with a main object that is a Job in the hub's namespace or cluster `ns`, if it has finished
 * or must be replaced. `hash` is that of the template. False if it is to be written as usual.
 */
bool dpl_plan_job(struct dpl_context *ctx, struct dpl_instance *instance, const char *ns,
                  const char *hash);

/* Whether the target, whose child would be in `ns`, has finished the Job with that `hash`. */
bool dpl_has_run(const struct dpl_context *ctx, const struct dpl_target *target, const char *ns,
                 const char *hash);

/* Removes the TTL if `object` is a Job, which could otherwise go before we see that it has run. */
void dpl_remove_ttl(json_t *object);

/* Keeps on a `work` for a Job the hash of the template that the cluster's Job was made from. */
void dpl_record_job_template(json_t *work);

/*
 * history.c: the hdpl's revisions, which are the templates that it has had. They are kept in its
 * own status, so that exactly those who can read the hdpl can read them. Each is shaped like an
 * hdpl, with `spec.hybridtemplates` and the `spec.dependencies` that went with them last.
 */

struct dpl_history {
    json_t *revisions;     /* oldest first */
    const json_t *present; /* the last of those; NULL if the templates are too large to keep */
};

void dpl_history_release(struct dpl_history *history);

/* Fills the zeroed `history` with the stored one, plus the present templates. */
void dpl_history_read(const json_t *hdpl, struct dpl_history *history);

/* NULL if none is known. */
const json_t *dpl_last_good(const struct dpl_history *history);

/* Makes the present revision the last good one. */
void dpl_history_promote(struct dpl_history *history);

/* A name for the present revision, for approvals. */
char *dpl_version_new(const json_t *hdpl, const struct dpl_history *history);

/* Puts it in the status, without the revisions that are beyond the limits. */
void dpl_history_store(const struct dpl_history *history, struct cor_plan *plan);

/* Takes earlier Secrets out of the plan's status, if they should no longer be there. */
void dpl_history_drop_secrets(const json_t *hdpl, struct cor_plan *plan);

/* rollout.c: the targets of an hdpl as those of a staged rollout. */

struct dpl_rollout;

/* For any hdpl. One that is not staged gets its history kept, and nothing else. */
struct dpl_rollout *dpl_rollout_new(struct dpl_context *ctx, const struct dpl_targets *targets);
void dpl_rollout_free(struct dpl_rollout *rollout);
COR_DEFINE_CLEANUP(dpl_rollout)

/*
 * Fills in the `standing` of `instance`, and as its `source` the hdpl or the revision whose
 * template the target should have now. That is NULL if the target must be left as it is until its
 * turn.
 */
void dpl_rollout_choose(const struct dpl_rollout *rollout, struct dpl_instance *instance);

/*
 * Call it once the target is planned. It notes how the target is doing, and keeps the copies of
 * dependencies that an earlier revision may need. `err` is NULL unless planning has failed.
 */
void dpl_rollout_observe(struct dpl_rollout *rollout, const struct dpl_instance *instance,
                         const struct cor_error *err);

/* After the last target: takes the rollout's next step, and drafts its part of the status. */
void dpl_rollout_finish(struct dpl_rollout *rollout);

/* siblings.c: the other hdpls of the same Application. */

/*
 * Whether the status `entries` show an object to have arrived at the targets that are the keys of
 * `keys`: it is healthy at one at least, and has been healthy before at each of the others.
 */
bool dpl_has_arrived(const json_t *entries, const json_t *keys);

/*
 * Fails if the hdpl must wait for a sibling before it leaves for `targets`. The message finishes
 * the sentence "the old copy stays until ...".
 */
bool dpl_check_siblings(const struct dpl_context *ctx, const struct dpl_targets *targets,
                        struct cor_error *err);

/* The keys of the targets in the status of siblings that have the very placement of `hdpl`. */
json_t *dpl_sibling_targets_new(const struct cor_view *view, const json_t *hdpl);

/*
 * prune.c: the end of a move. The old copies go only when the new ones are healthy, and the
 * siblings' new copies too. Claims never go, since we cannot move data.
 */

/* Deletes the children that none of the planned `targets` wants, or says what that waits for. */
void dpl_plan_pruning(struct dpl_context *ctx, const struct dpl_targets *targets);

/* health.c: how the objects at one target are doing. */

/* Notes the health of one of the target's objects. `reason` counts only for a failure. */
void dpl_add_health(struct dpl_instance *instance, struct cor_health health, const char *reason);
void dpl_add_progress(struct dpl_instance *instance, const char *cause);

/*
 * The object that `child` stands for, with its status: read whole from the hub, or as far as an
 * agent has reported it. NULL with COR_OK if the agent has not.
 */
json_t *dpl_live_new(const struct dpl_context *ctx, const json_t *child, struct cor_error *err);

/* Notes the health of a `child` that is up to date, and was made from `template`. */
bool dpl_observe(const struct dpl_context *ctx, struct dpl_instance *instance, const json_t *child,
                 const json_t *template, struct cor_error *err);

/* status.c: `reconcile` drafts the status, and `report` adds what failed. */

/* Starts the draft, with no entry. */
void dpl_status_begin(const struct dpl_context *ctx);

/* Adds the entry of a target that has no template. */
void dpl_status_skipped(const struct dpl_context *ctx, const struct dpl_target *target);

/* Adds the entry of a target that has been planned. */
void dpl_status_entry(struct dpl_context *ctx, const struct dpl_instance *instance);

/* Keeps the stored entries, but as failed, for a placement that cannot be resolved. */
void dpl_status_unresolved(const struct dpl_context *ctx, const struct cor_error *err);

/* Sets a condition that is True and is its own reason. A NULL `message` removes it. */
void dpl_status_condition(const struct dpl_context *ctx, const char *type, const char *message);

/* Says in a healthy entry that old copies are held for the rest of the Application. */
void dpl_status_waiting_for_siblings(const struct dpl_context *ctx, const char *message);

void dpl_report(const struct cor_view *view, const json_t *hdpl, struct cor_plan *plan);

/* meter.c */

extern const struct cor_meter dpl_meter;

#endif
