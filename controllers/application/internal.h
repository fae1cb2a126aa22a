/*
 * The application controller lists an Application's components and their health in its status.
 *
 * For discovery, it sends a copy of the Application to managed clusters in wrappers. Their agents
 * report each object that the selector matches in a wrapper of its own. If the Application asks for
 * that, an assembler is then made from the components, and discovery ends.
 */
#ifndef CONTROLLERS_APPLICATION_INTERNAL_H
#define CONTROLLERS_APPLICATION_INTERNAL_H

#include "shared/hybrid/hybrid.h"

/* targets.c: the clusters that an Application is sent to. */

/* Clusters by whether their agent answers searches, so that no reconcile has to parse them. */
extern const struct cor_index appl_index_cluster;

/* The namespaces of the clusters whose agents say when they have finished, as keys. */
json_t *appl_answering_new(const struct cor_view *view);

/*
 * The namespaces of the clusters that `app`, which may be NULL, is sent to, as the keys of a
 * mapping. A target that is no cluster gives none, and a failure in the plan. NULL, with `err`, if
 * they cannot be told.
 */
json_t *appl_targets_new(const struct cor_view *view, const json_t *app, struct cor_plan *plan,
                         struct cor_error *err);

/* discovery.c: sending an Application there. Each `app` may be NULL, for one that is gone. */

/* Whether the agents of managed clusters are to report its parts. */
bool appl_is_discovering(const json_t *app);

/* Whether its components are for us to list. Other Applications belong to other tools. */
bool appl_is_ours(const json_t *app);

/* The copy of `app` that its wrappers carry. NULL, with `err`, if `app` is malformed. */
json_t *appl_copy_new(const struct cor_view *view, const json_t *app, struct cor_error *err);

/*
 * Leaves one up-to-date wrapper with the Application at `key` in each of the `targets`, and
 * none anywhere else. Each cluster namespace is a group of the plan. What was planned before a
 * failure stands.
 */
bool appl_plan_wrappers(const struct cor_view *view, struct cor_key key, const json_t *app,
                        const json_t *targets, struct cor_plan *plan, struct cor_error *err);

/* Creates the assembler that `app` asks for, once there are `components` to put in it. */
void appl_plan_assembler(const struct cor_view *view, const json_t *app, const json_t *components,
                         struct cor_plan *plan);

/* Ends discovery if that assembler exists, whoever made it. Returns whether it does so. */
bool appl_plan_completion(const struct cor_view *view, const json_t *app, struct cor_plan *plan);

/*
 * wrappers.c: finding the wrappers that carry an Application. There is one for each cluster, so
 * indexes tell which are as they should be, and a reconcile parses only the others.
 */

/* Wrappers by the key of the Application that they claim to carry, whatever their namespace. */
extern const struct cor_index appl_index_source;

/* Wrappers by a hash of the copy that they carry, and by their progress. */
extern const struct cor_index appl_index_copy;

/* Whether two copies ask for the same search. A malformed one equals none. */
bool appl_is_same_copy(const json_t *a, const json_t *b);

/* The condition in which the agent answers the present search of `work`, or NULL. */
const json_t *appl_answer_in(const json_t *work);

/* How many wrappers claim to carry the Application at `key`, by namespace. */
json_t *appl_wrapper_counts_new(const struct cor_view *view, struct cor_key key);

enum appl_progress {
    APPL_SENT,     /* the wrapper has the copy and its labels, and is not being deleted */
    APPL_FINISHED, /* and its agent has finished the search */
};

/*
 * The namespaces, as keys, in which the only wrapper carries `copy` and has got that far. There are
 * none if `copy` is NULL. `counts` is from appl_wrapper_counts_new().
 */
json_t *appl_settled_new(const struct cor_view *view, const json_t *copy, const json_t *counts,
                         enum appl_progress progress);

/*
 * The wrappers that carry the Application at `key` and are not being deleted, oldest first. It
 * looks only in the namespaces that are keys of `namespaces`.
 */
json_t *appl_wrappers_new(const struct cor_view *view, struct cor_key key,
                          const json_t *namespaces);

/* components.c: objects on the hub, and wrappers that report objects in clusters. */

/* Wrappers that may report a component, under "" and under the value of each of their labels. */
extern const struct cor_index appl_index_discovered;

/*
 * References to its components, sorted by group, kind, name and namespace. Those of a wrapper kind
 * are remote, and come only from the `targets`. NULL, with `err` filled, if the selector is
 * malformed or a CRD is missing.
 */
json_t *appl_components_new(const struct cor_view *view, const json_t *app, const json_t *targets,
                            struct cor_error *err);

/* answers.c: how far each cluster has got with the search. */

/* `components` without those of any cluster that has reported too many. */
json_t *appl_within_limit_new(const json_t *components);

/*
 * Adds each of the `targets` whose agent will say when it has finished, or has reported too many of
 * the `components`. One that has finished counts as healthy.
 */
void appl_tally_answers(const struct cor_view *view, const json_t *app, const json_t *targets,
                        const json_t *components, struct tally *answers);

/* status.c: the status and the Events of an Application. */

/*
 * Sets `componentsReady` and the kstatus conditions. Those are about the clusters until all the
 * `answers` are in, and then about the `components`.
 */
void appl_record_readiness(const struct cor_view *view, const json_t *app, const json_t *components,
                           const struct tally *answers, struct cor_plan *plan);

/* The purpose of a group of writes that is named after the namespace of a cluster. */
enum {
    APPL_FOR_CLUSTER = 1
};

/* Lists `components` in the status, unless it has the same ones, in whatever order. */
void appl_record_components(const json_t *app, const json_t *components, struct cor_plan *plan);

/*
 * Keeps a condition "coracle.dev/<reason>" for as long as something fails for that reason. It is
 * what tells a new failure, which gets an Event, from one that was announced before a restart.
 */
void appl_report(const struct cor_view *view, const json_t *app, struct cor_plan *plan);

#endif
