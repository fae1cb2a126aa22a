/*
 * What the controllers of hybrid applications share with each other and with the commands. The
 * words hdpl, hub, wrapper, rule and dialect are explained in api/hybrid/kinds.h.
 */
#ifndef CONTROLLERS_SHARED_HYBRID_HYBRID_H
#define CONTROLLERS_SHARED_HYBRID_HYBRID_H

#include "builtin/kinds.h"
#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "hybrid/reasons.h"
#include "meta/values.h"
#include "shared/conditions.h"
#include "shared/fields.h"
#include "shared/rollout/rollout.h"

#include <coracle/controller.h>

/* safety.c: the flags, and the kind list: the kinds that a hybrid application may hold. */

#define HYB_FLAG_KINDS "--hybrid-kinds"
#define HYB_FLAG_TRUSTED "--hybrid-trusted-namespaces"
#define HYB_FLAG_WRAPPER "--hybrid-wrapper"

/* For cor_controller.flags. */
extern const struct cor_flag *const hyb_flags[];

/*
 * Checks the flags, and declares each kind of the kind list as an optional watch that is otherwise
 * like `model`. Its `fields` must lie under `metadata`; the lists that it points to must be static.
 * A controller that calls this declares no further kinds but those of kinds.h.
 */
bool hyb_configure(struct cor_setup *setup, const struct cor_watch *model, struct cor_error *err);

/*
 * Walks the kind list, served or not, from a `*position` that starts at 0. NULL past its end. The
 * kinds of kinds.h are never on it.
 */
const struct cor_kind *hyb_next_listed_kind(const struct cor_view *view, size_t *position);

/* The listed kind of an object or a reference, or NULL. */
const struct cor_kind *hyb_listed_kind_of(const struct cor_view *view, const json_t *object);

bool hyb_is_trusted(const struct cor_view *view, const char *ns);

/* The trusted namespaces, as the keys of a mapping. "*" stands for all. */
json_t *hyb_trusted_new(const struct cor_view *view);

/*
 * The checks below say what an assembler, Application or hdpl in the namespace `requester` may have
 * us do. None looks an object up, so a refusal does not tell whether the object exists. Each
 * comment ends with the reasons with which the check can fail.
 *
 * `object` is an object or a reference: only its `apiVersion` and `kind` are read. `ns` is the
 * namespace that it is in or would go to, already defaulted.
 */

/*
 * The listed kind as which `object` may be read or written on the hub, with its plural and scope in
 * `served`. `ns` is ignored for a cluster-scoped kind. Else NULL, with KindNotAllowed,
 * CrossNamespace or UnknownKind.
 */
const struct cor_kind *hyb_check_hub(const struct cor_view *view, const char *requester,
                                     const json_t *object, const char *ns,
                                     struct cor_served_kind *served, struct cor_error *err);

/* Whether it may be a payload; the hub need not serve it. KindNotAllowed or CrossNamespace. */
bool hyb_check_payload(const struct cor_view *view, const char *requester, const json_t *object,
                       const char *ns, struct cor_error *err);

/* Whether its content may be copied into an hdpl, given one of the above. SecretNotCaptured. */
bool hyb_check_capture(const struct cor_view *view, const char *requester, const json_t *object,
                       struct cor_error *err);

/* Whether the whole `object` may be deployed, given that its kind may. KindNotAllowed. */
bool hyb_check_content(const struct cor_view *view, const char *requester, const json_t *object,
                       struct cor_error *err);

/*
 * lookup.c: look-ups in which a kind that is not served reads as empty. One that is served but not
 * synced still discards the plan.
 */

/* Every object of a kind, under the value "". */
extern const struct cor_index hyb_index_all;

/* The objects of a namespace by the values of their labels. */
extern const struct cor_index hyb_index_label_value;

/* False only if the declared `kind` is known not to be served. */
bool hyb_is_served(const struct cor_view *view, const struct cor_kind *kind);

/* Fails with MissingAPI, and names the CRD that would serve `kind`. */
bool hyb_fail_unserved(struct cor_error *err, const struct cor_kind *kind);

/* As cor_view_get() and cor_view_find(). `kind` may be NULL, and so may the list. */
const json_t *hyb_get(const struct cor_view *view, const struct cor_kind *kind, struct cor_key key);
const json_t *hyb_find(const struct cor_view *view, const struct cor_kind *kind,
                       const struct cor_index *index, const char *ns, const char *value);

/* cor_view_discover() for an object or a reference. What is not served is UnknownKind. */
bool hyb_discover(const struct cor_view *view, const json_t *object, struct cor_served_kind *served,
                  struct cor_error *err);

/* `ns`, or NULL if the hub knows the kind of an object or a reference to be cluster-scoped. */
const char *hyb_namespace_for(const struct cor_view *view, const json_t *object, const char *ns);

/* As cor_view_visit_keys(), for an index that spans namespaces. `kind` may be NULL. */
void hyb_visit_keys(const struct cor_view *view, const struct cor_kind *kind,
                    const struct cor_index *index, const char *value,
                    void (*visit)(void *arg, struct cor_key key), void *arg);

/* The dialect. Each is NULL if neither of its two kinds is served; both must be declared. */
const struct cor_kind *hyb_cluster_kind(const struct cor_view *view);
const struct cor_kind *hyb_wrapper_kind(const struct cor_view *view); /* for new wrappers */
const struct cor_kind *hyb_rule_kind(const struct cor_view *view);    /* for new rules */

/* Fails with MissingAPI if there is no kind for new wrappers. */
bool hyb_check_wrappers(const struct cor_view *view, struct cor_error *err);

/* Wakes the key "<namespace>/<name>". NULL, or any other text, wakes nobody. */
void hyb_wake_key(struct cor_wakeups *wakeups, const char *key);

/* clusters.c: managed clusters, in either dialect. Those that are being deleted are left out. */

/* The name under which a hub manages itself. */
#define HYB_LOCAL_CLUSTER "local-cluster"

/* Declares both cluster kinds, with the `fields` and the `indexes` of `model`. */
void hyb_watch_clusters(struct cor_setup *setup, const struct cor_watch *model);

/* The indexes that the look-ups below need. */
#define HYB_CLUSTER_INDEXES &hyb_index_all, &cor_index_namespace

/* What a watch must keep for the questions below. */
#define HYB_CLUSTER_FIELDS                                                                         \
    "spec.hubAcceptsClient", "spec.taints.key", "status.conditions.type", "status.conditions.status"

/* Each is false only if the cluster says so, since a hub without OCM fills in none of this. */
bool hyb_cluster_is_accepted(const json_t *cluster);
bool hyb_cluster_is_available(const json_t *cluster);

/* The condition that says whether it is available, or NULL. */
const json_t *hyb_cluster_availability(const json_t *cluster);

/* Whether it is accepted and available and has no taint, and so may be chosen for something new. */
bool hyb_cluster_is_schedulable(const json_t *cluster);

/* A list of all of them, by namespace and name. */
json_t *hyb_clusters_new(const struct cor_view *view);

/* The cluster at `key`, or NULL. Its namespace matters only for a registry Cluster. */
const json_t *hyb_cluster_get(const struct cor_view *view, struct cor_key key);

/* The first cluster whose wrappers live in `ns`, or NULL. */
const json_t *hyb_cluster_in(const struct cor_view *view, const char *ns);

/* Where its wrappers live. */
const char *hyb_cluster_namespace(const json_t *cluster);

/* Fails if the hub serves no kind of cluster. Nothing may then be removed for want of one. */
bool hyb_check_clusters(const struct cor_view *view, struct cor_error *err);

/* Deployers, and who may see them. */

/* Declares the kind, with its spec and its `deployer-in-cluster` annotation. */
void hyb_watch_deployers(struct cor_setup *setup);

/* A list of those in the namespace `requester` or a trusted one, by namespace and name. */
json_t *hyb_visible_deployers_new(const struct cor_view *view, const char *requester);

/* The Deployer that stands in where there is none: local, namespaced, "kubernetes". */
json_t *hyb_implicit_deployer_new(const char *ns);

/* "kubernetes" if it states none. */
const char *hyb_deployer_type(const json_t *deployer);
bool hyb_deployer_is_local(const json_t *deployer);
bool hyb_deployer_is_cluster_scoped(const json_t *deployer);

/* names.c: the names of hdpls, rules and wrappers. Every result is owned. */

/* "<namespace>/<name>", as cor_key_split() reads it. */
char *hyb_key_new(const json_t *object);

/* "[<cluster>-]<kind>-<namespace>-<name>" in lower case. `cluster` is "" for the hub. */
char *hyb_raw_name_new(const char *cluster, const char *kind, struct cor_key key);

/*
 * `raw` with dashes for colons if it fits in `limit` bytes. Otherwise the first run of [a-z0-9-]
 * that starts with a letter within those bytes. It need not be a valid name.
 */
char *hyb_cut_name_new(const char *raw, size_t limit);

/* A DNS label made of the start of `raw` and a hash of all of it. */
char *hyb_hashed_name_new(const char *raw);

/* The name of a wrapper: the start of `prefix`, and a hash of the key of `source`. */
char *hyb_wrapper_name_new(const char *prefix, const json_t *source);

/*
 * The name of a wrapper for `payload` whose usual `name` is taken. It ends in a long hash of the
 * key of `source` and of which object the payload is, so that nobody else's wrapper can come to
 * have it.
 */
char *hyb_reserved_name_new(const char *name, const json_t *source, const json_t *payload);

/* Whether `name` has the form of those, and so must not be used as a usual name. */
bool hyb_is_reserved_name(const char *name);

/* The prefix for a wrapper that takes a payload of this kind and key to a cluster for an hdpl. */
char *hyb_payload_prefix_new(const char *kind, struct cor_key key);

/* A child names its hdpl, its host, in two labels and an annotation. */

/* Objects by the key in their hosting annotation, whatever their namespace. */
extern const struct cor_index hyb_index_host;

void hyb_set_host(json_t *object, const json_t *hdpl);

/* The key of the hdpl that `object` names, if it has all three; else NULL. */
const char *hyb_host_of(const json_t *object);

/* Whether it has all three, and they name `hdpl`. */
bool hyb_is_hosted_by(const json_t *object, const json_t *hdpl);

/* Whether a cluster's agent made it from a wrapper, by its annotations or its owners. */
bool hyb_is_from_agent(const json_t *object);

/* wrappers.c: hub objects in the namespace of a cluster that carry payloads for its agent. */

/* ManifestWork, the OCM Deployable, then NULL. */
extern const struct cor_kind *const hyb_wrapper_kinds[];

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared. */
#define hyb_each_wrapper_kind(kind)                                                                \
    for (const struct cor_kind *const *kind##_at = hyb_wrapper_kinds, *kind; (kind = *kind##_at);  \
         kind##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The wrapper kind of an object or a reference, or NULL. */
const struct cor_kind *hyb_wrapper_kind_of(const json_t *object);

/* A payload is whatever stands there, so it may be malformed. NULL past the last. */
size_t hyb_payload_count(const json_t *wrapper);
const json_t *hyb_payload_at(const json_t *wrapper, size_t index);

/* The position of the Namespace that the first manifest is in; past the last if there is none. */
size_t hyb_namespace_position(const json_t *work);

/*
 * The position of the Application that the annotation `source-object` of `wrapper` names; past the
 * last payload if there is none.
 */
size_t hyb_application_position(const json_t *wrapper);

/*
 * That Application, if the wrapper takes it to a cluster for discovery; else NULL. An index
 * function may call this.
 */
const json_t *hyb_application_in(const json_t *wrapper);

/* Replaces a payload by a copy of `payload`, or adds it if `index` is past the last. */
void hyb_set_payload(json_t *wrapper, size_t index, const json_t *payload);

/*
 * A wrapper with `payload`, in the cluster namespace `ns`. Its name follows from `prefix` and from
 * the key of `source`, the Application or hdpl that it is for.
 */
json_t *hyb_wrapper_new(const struct cor_kind *kind, const char *ns, const char *prefix,
                        const json_t *source, const json_t *payload);

/*
 * Gives a new `wrapper` its reserved name if it cannot have the one that it has: because another
 * wrapper has it, the caller knows that it `is_taken`, or it has the reserved form.
 */
void hyb_avoid_name_clash(const struct cor_view *view, json_t *wrapper, const json_t *source,
                          bool is_taken);

/* How the options of a work name an object: by `group`, `resource`, `namespace` and `name`. */
json_t *hyb_identifier_new(const char *group, const char *plural, struct cor_key key);
bool hyb_same_identifier(const json_t *a, const json_t *b);

/* The list of identifiers that counts if the work's `propagationPolicy` is SelectivelyOrphan. */
const json_t *hyb_orphaning_rules(const json_t *work);

/* Whether the object with that identifier is to outlive `work`. */
bool hyb_is_orphaned(const json_t *work, const json_t *identifier);

/* templates.c: objects without what a server or a controller gave them. */

/*
 * `object` without status, with only name, namespace, labels and annotations as metadata, and
 * without our own keys but `output-of`. NULL, with InvalidTemplate, if it is malformed.
 */
json_t *hyb_normalised_new(const json_t *object, struct cor_error *err);

/* The same for a live or reported object, less all that its cluster and its tools assigned. */
json_t *hyb_captured_new(const json_t *object, struct cor_error *err);

/* Whether both have the same group, kind, namespace and name. */
bool hyb_same_identity(const json_t *a, const json_t *b);

/* Whether it does no more than name an object. */
bool hyb_is_bare(const json_t *template);

/* Whether both are well formed, and equal once normalised. */
bool hyb_same_payload(const json_t *a, const json_t *b);

/* Gives `want` each assigned value of `live` that a capture would drop and that `want` lacks. */
void hyb_keep_assigned(json_t *want, const json_t *live);

/*
 * What to turn `live` into: `want`, with the metadata and status of `live`, and with the values
 * that the server or an autoscaler assigned to it.
 */
json_t *hyb_updated_new(const json_t *live, const json_t *want);

/*
 * The template for an object that a Deployable takes over. It is hyb_captured_new(), but keeps the
 * addresses, node ports and volume that the user asked for, and not a claim's default class.
 */
json_t *hyb_template_from_new(const json_t *object, struct cor_error *err);

/* The deployer type of an entry of `spec.hybridtemplates`; "kubernetes" if it states none. */
const char *hyb_template_type(const json_t *entry);

/* The last entry of `hdpl` with that type, and the `template` in it. NULL if there is none. */
const json_t *hyb_template_entry(const json_t *hdpl, const char *type);
const json_t *hyb_template_of(const json_t *hdpl, const char *type);

/* Whether any template of `hdpl` is of `kind`. */
bool hyb_has_template_of_kind(const json_t *hdpl, const struct cor_kind *kind);

/* storage.c: what becomes of stored data when an object is deleted. */

enum hyb_storage {
    HYB_NO_CLAIMS,
    HYB_IS_CLAIM,
    HYB_LEAVES_CLAIMS, /* it makes claims that outlive it */
    HYB_TAKES_CLAIMS,  /* claims would be deleted with it */
};

/* Whether any object of that kind can have claims. Metadata is enough for this. */
bool hyb_may_have_claims(const json_t *object);

enum hyb_storage hyb_storage_of(const json_t *object);

/* What a watch must keep of the `template` at that path to tell whether it has any. */
#define HYB_STORAGE_FIELDS(template)                                                               \
    template ".apiVersion", template ".kind", template ".spec.volumeClaimTemplates.metadata.name", \
        template ".spec.storage.name", template ".spec.dataVolumeTemplates.metadata.name"

/* applications.c: what an Application selects. It may be NULL, and then selects nothing. */

/* Its component kinds, as {"<kind>": {"<group>": true}}. */
json_t *hyb_component_kinds_new(const json_t *app);

/* Whether its selector is well formed, asks for something, and matches `object`. */
bool hyb_selects(const json_t *app, const json_t *object);

/* Whether its annotation HYB_DISCOVERY has that value. */
bool hyb_discovery_is(const json_t *object, const char *state);

/* Whether it asks the agents to search every namespace, and whether it also has the right to. */
bool hyb_asks_for_all_namespaces(const json_t *app);
bool hyb_spans_namespaces(const struct cor_view *view, const json_t *app);

/* Whether its search of a cluster is for objects of the kind and namespace of `payload`. */
bool hyb_searches_for(const struct cor_view *view, const json_t *app, const json_t *payload);

/* Whether hdpls are among its component kinds. */
bool hyb_holds_hdpls(const json_t *app);

/* Its hdpls that are not being deleted. It needs cor_index_namespace and hyb_index_label_value. */
json_t *hyb_members_new(const struct cor_view *view, const json_t *app);

/* The Applications that hold `hdpl`, oldest first. It needs the indexes of shared/selectors.h. */
json_t *hyb_applications_of_new(const struct cor_view *view, const json_t *hdpl);

/* The name of the rule by which it places all its hdpls, or NULL. Each of them gets a copy. */
const char *hyb_rule_of(const json_t *app);

/* Of the `apps` of one hdpl, the one that places it: the oldest that names a rule. Or NULL. */
const json_t *hyb_deciding_application(const json_t *apps);

/* Whether `hdpl` is placed by the rule of that name in its own namespace. */
bool hyb_is_placed_by(const json_t *hdpl, const char *rule);

/* Whether an assembler has made `hdpl`, and has yet to place it where its object is. */
bool hyb_is_being_assembled(const json_t *hdpl);

/* status.c: the health of an hdpl as its stored status tells it, under any release's CRD. */

/* Of one entry of `status.perDeployerStatus`, which may be NULL. */
struct cor_health health_of_target(const json_t *entry);

struct cor_health health_of_deployable(const json_t *hdpl);

/* The same as a member of an Application that places all by `rule`, which may be NULL. */
struct cor_health health_of_member(const json_t *hdpl, const char *rule);

/* What a watch must keep for these. */
#define HEALTH_DEPLOYABLE_FIELDS                                                                   \
    "metadata.generation", "status.observedGeneration", "status.conditions",                       \
        "status.perDeployerStatus"

/* The conditions Ready, Reconciling and Stalled of Deployables, assemblers and Applications. */

/*
 * Whether the CRD of `primary`, a Deployable or an assembler, has room in the status for conditions
 * and all else that release 0.1 did not write. Such a CRD gives `status.observedGeneration` a
 * default, so any object that has this field proves it.
 */
bool hyb_keeps_conditions(const struct cor_view *view, const json_t *primary);

/* Where the conditions go. */
struct hyb_status {
    struct cor_plan *plan;
    int64_t generation; /* as in struct cor_kstatus */
};

/* For an object that is in `state` for one cause. */
void hyb_report_cause(struct hyb_status status, enum cor_health_state state,
                      struct cor_kstatus_cause cause);

/* For one whose reconcile has failed with `code`. It is Stalled unless a retry may mend that. */
void hyb_report_failure(struct hyb_status status, enum cor_code code,
                        struct cor_kstatus_cause cause);

/*
 * For one whose health is the worst of its `parts`, each a `noun`, and of its rollout if the plan's
 * status has one. `failure` is the reason if some parts fail. While many are progressing, it also
 * calls cor_plan_debounce().
 */
void hyb_report_parts(struct hyb_status status, const struct tally *parts, const char *noun,
                      const char *failure);

/* The same for an assembler or an Application. */
void hyb_report_components(struct hyb_status status, const struct tally *components);

#endif
