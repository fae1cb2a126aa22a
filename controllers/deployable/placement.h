/* Where an hdpl is to be deployed. */
#ifndef CONTROLLERS_DEPLOYABLE_PLACEMENT_H
#define CONTROLLERS_DEPLOYABLE_PLACEMENT_H

#include "deployable/targets.h"

/* PlacementDecisions by the name of their Placement. */
extern const struct cor_index dpl_index_decision_of;

/*
 * The targets of `hdpl`, each once. There are none only if it asks for none. NULL, with
 * PlacementUnresolved, if it cannot be said where it belongs. `children` is from
 * dpl_children_new().
 */
struct dpl_targets *dpl_placement_new(const struct cor_view *view, const json_t *hdpl,
                                      const json_t *children, struct cor_error *err);

#endif
