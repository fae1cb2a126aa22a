/* Where an hdpl is to be deployed. */
#ifndef COR_CONTROLLERS_DEPLOYABLE_PLACEMENT_H
#define COR_CONTROLLERS_DEPLOYABLE_PLACEMENT_H

#include "deployable/targets.h"

/*
 * The targets of `hdpl`, each once; there may be none. NULL, with PlacementUnresolved, if it cannot
 * be said where it belongs. `children` is from dpl_children_new().
 */
struct dpl_targets *dpl_placement_new(const struct cor_view *view, const json_t *hdpl,
                                      const json_t *children, struct cor_error *err);

#endif
