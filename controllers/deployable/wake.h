/* Which hdpls a change concerns. Each answer is a few look-ups, however large the hub is. */
#ifndef CONTROLLERS_DEPLOYABLE_WAKE_H
#define CONTROLLERS_DEPLOYABLE_WAKE_H

#include <coracle/controller.h>

/* Hdpls, and rules of both kinds, by what they wait for. */
extern const struct cor_index dpl_index_hdpl_interest;
extern const struct cor_index dpl_index_rule_interest;

/* PlacementDecisions by the names of their clusters. */
extern const struct cor_index dpl_index_decided_cluster;

/* The marked wrappers of a namespace. */
extern const struct cor_index dpl_index_marked;

cor_map_fn dpl_wake_for_hdpl;
cor_map_fn dpl_wake_for_object;       /* a wrapper, or one of the kind list */
cor_map_fn dpl_wake_waiting_siblings; /* for an hdpl or an Application */
cor_map_fn dpl_wake_for_rule;
cor_map_fn dpl_wake_for_decision;
cor_map_fn dpl_wake_for_deployer;
cor_map_fn dpl_wake_for_deployer_set;
cor_map_fn dpl_wake_for_cluster;

#endif
