/* How sets and NodePools find each other. */
#ifndef CONTROLLERS_YURTAPPSET_NODE_POOLS_H
#define CONTROLLERS_YURTAPPSET_NODE_POOLS_H

#include <coracle/controller.h>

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
json_t *yas_chosen_pools_new(const struct cor_view *view, const json_t *chooser);

#endif
