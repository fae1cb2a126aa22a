/* Hybrid rules without advisors. We evaluate them, so that no placement operator is needed. */
#ifndef CONTROLLERS_DEPLOYABLE_SELECTION_H
#define CONTROLLERS_DEPLOYABLE_SELECTION_H

#include "deployable/targets.h"

/* Adds the clusters or Deployers that `rule` selects. False if it cannot be said which. */
bool dpl_select(struct dpl_search *search, const json_t *rule);

/* The clusters that `refs` can match. Most rules name one, and need not look at the others. */
json_t *dpl_clusters_for_new(struct dpl_search *search, const json_t *refs);

#endif
