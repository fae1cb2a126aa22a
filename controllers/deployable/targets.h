/* Targets: the Deployers and clusters that a placement comes to. */
#ifndef CONTROLLERS_DEPLOYABLE_TARGETS_H
#define CONTROLLERS_DEPLOYABLE_TARGETS_H

#include "hybrid/reasons.h"

#include <coracle/view.h>

struct dpl_target {
    char *key; /* "<namespace>/<name>" of the Deployer or cluster, as in the status */
    char *ns;
    char *type;
    bool is_remote;
    bool is_cluster_scoped; /* a local one that leaves the namespace to the template */
    bool has_cluster;       /* a remote one whose cluster exists */
    const char *outage;     /* why that cluster's agent cannot be heard, or NULL */
};

struct dpl_targets {
    struct dpl_target *items;
    size_t len;
    json_t *keys; /* of the items, so that each is added once */
};

struct dpl_targets *dpl_targets_new(void);
void dpl_targets_free(struct dpl_targets *targets);
COR_DEFINE_CLEANUP(dpl_targets)

/* The search for the targets of one hdpl. */
struct dpl_search {
    const struct cor_view *view;
    const json_t *hdpl;
    const json_t *children; /* from dpl_children_new() */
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

#endif
