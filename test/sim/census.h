/* What each Deployable really has in each site at one moment, whatever Coracle believes. */
#ifndef SIM_CENSUS_H
#define SIM_CENSUS_H

#include "fleet.h"

/*
 * A mapping from the key of each Deployable on the hub to:
 *
 *     "hdpl"      the Deployable
 *     "copies"    by site, its object there; not one that the agent has been told to delete
 *     "running"   as keys, the sites where that is running
 *     "healthy"   likewise
 */
json_t *census_new(struct fleet *fleet);

/* The one template that a Deployable has in the stories. */
const json_t *template_of(const json_t *hdpl);

/* Whether two templates, or a template and an object, are one version. */
bool is_same_version(const json_t *a, const json_t *b);

/* Whether the Application selects the Deployable. */
bool is_member(const json_t *application, const json_t *hdpl);

#endif
