/* What each Deployable really has in each site at one moment, whatever Coracle believes. */
#ifndef SIM_CENSUS_H
#define SIM_CENSUS_H

#include "fleet.h"

/*
 * A mapping from the key of each Deployable on the hub to:
 *
 *     "hdpl"      the Deployable
 *     "all"       by site, its objects there, but for those that the agent has been told to delete.
 *                 There are two for a while after its template is renamed
 *     "healthy"   likewise, those that are healthy
 *     "copies"    by site, one of them: the one in the present version, if there is one
 *     "running"   as keys, the sites where one is running
 */
json_t *census_new(struct fleet *fleet);

/* Whether an entry of a census has a healthy object in that site, in that version. */
bool is_healthy_in(const json_t *entry, const char *site, const json_t *template);

/* The one template that a Deployable has in the stories. */
const json_t *template_of(const json_t *hdpl);

/* Whether two templates, or a template and an object, are one version. */
bool is_same_version(const json_t *a, const json_t *b);

/* Whether the Application selects the Deployable. */
bool is_member(const json_t *application, const json_t *hdpl);

#endif
