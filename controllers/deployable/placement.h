/* Where an hdpl is to be deployed. */
#ifndef COR_CONTROLLERS_DEPLOYABLE_PLACEMENT_H
#define COR_CONTROLLERS_DEPLOYABLE_PLACEMENT_H

#include <coracle/view.h>

struct dpl_target {
    char *key; /* "<namespace>/<name>" of the Deployer or cluster, as in the status */
    char *ns;
    char *type;
    bool is_remote;
    bool is_cluster_scoped; /* a local one that leaves the namespace to the template */
    bool has_cluster;       /* a remote one whose cluster exists */
};

struct dpl_targets {
    struct dpl_target *items;
    size_t len;
    json_t *keys;
};

/*
 * The targets of `hdpl`, each once; there may be none. NULL, with PlacementUnresolved, if it cannot
 * be said where it belongs. `children` is from dpl_children_new().
 */
struct dpl_targets *dpl_targets_new(const struct cor_view *view, const json_t *hdpl,
                                    const json_t *children, struct cor_error *err);
void dpl_targets_free(struct dpl_targets *targets);
COR_DEFINE_CLEANUP(dpl_targets)

/* Whether `refs` is a list of references that all have a name, and is not empty. */
bool dpl_names_each(const json_t *refs);

#endif
