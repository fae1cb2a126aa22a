/* The parts of the agent. agent.h shows how they fit together. */
#ifndef CONTROLLERS_AGENT_INTERNAL_H
#define CONTROLLERS_AGENT_INTERNAL_H

#include "agent/agent.h"
#include "hybrid/agent.h"
#include "shared/hybrid/hybrid.h"

/* OCM's agent writes under this name too, so the cluster's fields keep one manager under both. */
#define AGENT_FIELD_MANAGER "work-agent"

enum {
    AGENT_GRACE_S = 3600 /* how long we keep what the hub has dropped without saying so */
};

extern const struct cor_controller agent_manifest_work_controller;
extern const struct cor_controller agent_applied_work_controller;
extern const struct cor_controller agent_discovery_controller;
extern const struct cor_controller agent_lease_controller;
extern const struct cor_controller agent_setup_controller;

/* agent.c: what the settings mean. */

/* Declares the agent's own Namespace. */
void agent_watch_namespace(struct cor_setup *setup, unsigned access);

/* Whether the cluster's owner has limited the agent to some namespaces. */
bool agent_is_confined(const struct cor_view *view);

/* Fails if that limit keeps the agent from the object at `key`. */
bool agent_check_reach(const struct cor_view *view, const struct cor_kind *kind, struct cor_key key,
                       struct cor_error *err);

/* The `spec.agentID` of our AppliedManifestWorks. Owned. */
char *agent_id_new(const struct cor_view *view);

/* The `spec.hubHash` that OCM's agent would have for our hub. */
struct cor_sha256 agent_hub_hash(const struct cor_view *view);

/* Whether the AppliedManifestWork has that ID. */
bool agent_is_ours(const struct cor_view *view, const json_t *applied);

/* Whether it is ours, or was left by an OCM agent of the same hub. */
bool agent_manages(const struct cor_view *view, const json_t *applied);

/*
 * Returns whether less than `delay_s` has passed since the time `since`, and if so asks for a
 * recheck. False if `since` is NULL or malformed.
 */
bool agent_plan_wait(const struct cor_view *view, struct cor_plan *plan, const char *since,
                     int64_t delay_s);

/* Creates `want`, or turns `have` into it if there is one. Returns whether that takes a write. */
bool agent_plan_write(struct cor_plan *plan, const json_t *have, const json_t *want,
                      const char *why);

/* manifests.c: the manifests of a work, with the options that apply to each. */

/* The numbers go into the hashes under which results are stored, so they must never change. */
enum agent_strategy {
    AGENT_UPDATE,
    AGENT_SERVER_SIDE_APPLY,
    AGENT_CREATE_ONLY,
    AGENT_READ_ONLY,
};

enum {
    AGENT_CONTENT_DIGITS = 16
};

/* It borrows from the work. */
struct agent_manifest {
    size_t ordinal;
    const json_t *given;
    const struct cor_kind *kind; /* NULL if it is not known */
    struct cor_key key;
    bool is_watched; /* the view shows its object, if there is one */

    enum agent_strategy strategy;
    const json_t *apply_options; /* `serverSideApply` */
    const json_t *feedback_rules;
    const json_t *condition_rules;
    bool is_orphaned; /* it is to outlive the work */

    char hash[AGENT_CONTENT_DIGITS + 10]; /* "<of the manifest>-<of its strategy>" */
    struct cor_error refusal;             /* why it cannot be applied; COR_OK if it can */
};

struct agent_manifests {
    size_t len;
    struct agent_manifest items[];
};

/* `work` is the hub's, or our copy of it. This has the manifests' kinds watched. Owned. */
struct agent_manifests *agent_manifests_new(const struct cor_view *view, const json_t *work);

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared. */
#define agent_each_manifest(manifest, manifests)                                                   \
    for (const struct agent_manifest *manifest = (manifests)->items;                               \
         manifest < (manifests)->items + (manifests)->len; manifest++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The metadata of its object; NULL if there is none, or the kind is not watched. */
const json_t *agent_object_of(const struct cor_view *view, const struct agent_manifest *manifest);

/* Whether it is a Namespace that has nothing but its name. */
bool agent_is_bare_namespace(const json_t *manifest);

/* options.c: the options in the spec of a work. */

/* Fails if the work is too large for us to take on. */
bool agent_check_size(const json_t *work, struct cor_error *err);

/* Fails if it has an option for all its manifests that we do not implement. */
bool agent_check_options(const json_t *work, struct cor_error *err);

/*
 * Fills in the options of a manifest whose kind and key are known. Fails if it has one that we do
 * not implement.
 */
bool agent_read_options(const json_t *work, struct agent_manifest *manifest, struct cor_error *err);

/*
 * copy.c: our copy of a work. It is a Secret, since a manifest may be one. It also holds the result
 * of applying each manifest, by the manifest's hash, as one of:
 *
 *     {}                        it is applied
 *     {"failure": "<message>"}  with "wasApplied": true if it is a repair that has failed
 *     {"complete": "<message>"} it has run to its end, and is never applied again
 *
 * Under AGENT_LEFT_OVER the results may say why an object that the work has dropped is still there.
 */
#define AGENT_LEFT_OVER "leftOver"

/* On a copy: nothing is pruned for AGENT_GRACE_S after this time. */
#define AGENT_RESTORED_AT "coracle.dev/hub-restored-at"

/* Declares the kind. */
void agent_watch_copies(struct cor_setup *setup, unsigned access);

/* The copy that belongs to an AppliedManifestWork, or NULL. */
const json_t *agent_copy_of(const struct cor_view *view, const json_t *applied);

/* An empty one, to be created. */
json_t *agent_copy_new(const struct cor_view *view, const json_t *applied);

/* What `copy`, which may be NULL, holds. Each is NULL if it is missing or damaged. */
json_t *agent_work_in_new(const json_t *copy);
json_t *agent_results_in_new(const json_t *copy);

/* Whether a result, which may be NULL, shows that its manifest has been applied at some time. */
bool agent_was_applied(const json_t *result);

/*
 * Copies the `stored` results of a refused manifest to `results`. The refusal may have come before
 * we read its strategy, so they are found by the first part of the hash alone.
 */
void agent_keep_results(json_t *results, const json_t *stored,
                        const struct agent_manifest *manifest);

/* All that a copy keeps of the hub's `work`. */
json_t *agent_work_to_copy_new(const json_t *work);

void agent_set_work(json_t *copy, const json_t *to_copy);
void agent_set_results(json_t *copy, const json_t *results);

/* One work in the cluster, as the controller `appliedwork` sees it. */

struct agent_context {
    const struct cor_view *view;
    struct cor_plan *plan;
    const json_t *applied;
    const json_t *work; /* from the copy; NULL if there is none */
    const struct agent_manifests *manifests;
    const json_t *results; /* as stored */
};

/* The purposes of its groups of writes. A manifest's group is named by the manifest's hash. */
enum {
    AGENT_FOR_NEW_MANIFEST = 1,
    AGENT_FOR_REPAIR,
    AGENT_FOR_PRUNING,
};

/* owners.c: which works own an object. */

/* Whether it starts with AGENT_FIELD_MANAGER, as every one must that a work chooses. */
bool agent_is_own_manager(const char *field_manager);

bool agent_is_owned_by(const json_t *object, const json_t *applied);

/* The references to every AppliedManifestWork that owns it, as a list. */
json_t *agent_owners_new(const json_t *object);

/* Adds or removes the reference to `applied`. */
void agent_set_owner(json_t *object, const json_t *applied, bool is_owner);

/* Whether some work has made or adopted the whole object `live`, under either agent. */
bool agent_has_written(const json_t *live);

/* apply.c */

/*
 * Plans what one manifest needs, in the current group. `last` is its stored result, or NULL.
 * Returns the result that it has if those writes succeed, or NULL if that takes another reconcile.
 */
json_t *agent_plan_manifest(const struct agent_context *ctx, const struct agent_manifest *manifest,
                            const json_t *last);

/* desired.c: what a manifest's object is to be. */

/* The manifest without what only a server or an agent may set. NULL if it is malformed. */
json_t *agent_desired_new(const struct agent_manifest *manifest, struct cor_error *err);

/*
 * Gives `want` the values that `live` has in the fields that are left to the cluster. `is_new` says
 * that the manifest has not been applied yet. Fails if a path to such a field is malformed.
 */
bool agent_keep_ignored(json_t *want, const json_t *live, const struct agent_manifest *manifest,
                        bool is_new, struct cor_error *err);

/* Gives `want`, which is to replace `live`, what Kubernetes or an injector has filled in. */
void agent_keep_filled_in(json_t *want, const json_t *live);

/* inventory.c: `status.appliedResources`, which lists every object that a work may own. */

/* AppliedManifestWorks by the names in it. */
extern const struct cor_index agent_index_listed;

/* Brings it up to date. Returns whether that takes a write. */
bool agent_plan_inventory(const struct agent_context *ctx);

/*
 * Gives up the listed objects that no manifest wants: deletes those that are the work's alone if
 * `may_delete`, and releases the others. Returns whether any is still owned. The first that is
 * slow to go is named in `stuck`, unless that is NULL.
 */
bool agent_plan_pruning(const struct agent_context *ctx, bool may_delete, struct cor_buf *stuck);

/* withdrawal.c: taking a work's objects out of the cluster. `applied` may be NULL. */

extern const struct cor_watch agent_hub_namespace;
extern const struct cor_watch agent_hub_crd;

/* For a work that is being deleted. */
bool agent_plan_withdrawal(const struct cor_view *view, const json_t *work, const json_t *applied,
                           struct cor_plan *plan, struct cor_error *err);

/* For the work at `key`, which is gone although we never saw it being deleted. */
bool agent_plan_eviction(const struct cor_view *view, struct cor_key key, const json_t *applied,
                         struct cor_plan *plan, struct cor_error *err);

/* For a work that is on the hub. If it was missing, calls the eviction off and returns true. */
bool agent_plan_end_of_eviction(const json_t *applied, struct cor_plan *plan);

/* status.c: the status of a work on the hub. */

/* Sets all of it, once every manifest has a result or a refusal. */
void agent_set_status(const struct cor_view *view, const json_t *work,
                      const struct agent_manifests *manifests, const json_t *results,
                      struct cor_plan *plan);

/* For a work that could not even be copied. */
void agent_set_failed_status(const json_t *work, const char *message, struct cor_plan *plan);

/* The status that the hub has for a manifest, or NULL. */
const json_t *agent_stored_status(const json_t *work, const struct agent_manifest *manifest);

/* feedback.c: what a work asks to be told about an object, which must be whole. */

/* The values for `statusFeedback`. A rule that fails leaves the others, and adds to `failures`. */
json_t *agent_feedback_new(const struct agent_manifest *manifest, const json_t *live,
                           struct cor_buf *failures);

/* completion.c: the condition Complete, which a Job or a Pod gets when it has run to its end. */

/* Deletes a work that has been complete for `ttlSecondsAfterFinished`, by its planned status. */
void agent_plan_expiry(const struct cor_view *view, const json_t *work, struct cor_plan *plan);

/* Whether the work asks for the condition Complete, and the kind is one that can have it. */
bool agent_can_complete(const struct agent_manifest *manifest);

/* That condition's value, and its message, which is owned. */
bool agent_is_complete(const json_t *live);
char *agent_completion_message_new(const struct agent_manifest *manifest, const json_t *live);

/* discovery.c and reports.c: works that tell the hub about objects that the cluster has already. */

/* Whether `work` asks about objects, or tells of one, rather than delivering any. */
bool agent_is_for_discovery(const json_t *work);

/* Works by the kinds of their manifests, and by their annotation `source-object`. */
extern const struct cor_index agent_index_manifest_kind;
extern const struct cor_index agent_index_source;

/* On a report that no search matches any more. It is deleted AGENT_GRACE_S after this time. */
#define AGENT_UNWANTED_SINCE "coracle.dev/unwanted-since"

/* What the hub gets to see of a cached object. NULL, with COR_E_INVALID, if it must see nothing. */
json_t *agent_capture_new(const struct cor_view *view, const json_t *object, struct cor_error *err);

/* Whether the search for `app` covers the cached `object`. Either may be NULL. */
bool agent_search_matches(const json_t *app, const json_t *object);

/* Creates the report of a cached object in the hub's namespace `ns`, unless it has one. */
void agent_plan_report(const struct cor_view *view, const char *ns, const struct cor_kind *kind,
                       const json_t *object, struct cor_plan *plan);

/* Whether `work` is one of our reports, and no Deployable has adopted it. */
bool agent_is_own_report(const json_t *work);

/* Keeps such a report up to date, and deletes it when it has served its purpose. */
bool agent_plan_own_report(const struct cor_view *view, const json_t *report, struct cor_plan *plan,
                           struct cor_error *err);

#endif
