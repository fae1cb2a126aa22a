/* What an Application selects. It may be NULL, and then selects nothing. */
#ifndef CONTROLLERS_SHARED_HYBRID_APPLICATIONS_H
#define CONTROLLERS_SHARED_HYBRID_APPLICATIONS_H

#include <coracle/view.h>

/* Its component kinds, as {"<kind>": {"<group>": true}}. */
json_t *hyb_component_kinds_new(const json_t *app);

/* Whether hdpls are among those. */
bool hyb_holds_hdpls(const json_t *app);

/* Whether its selector is well formed, asks for something, and matches `object`. */
bool hyb_selects(const json_t *app, const json_t *object);

/* Its hdpls that are not being deleted. It needs cor_index_namespace and hyb_index_label_value. */
json_t *hyb_members_new(const struct cor_view *view, const json_t *app);

/* The Applications that hold `hdpl`, oldest first. It needs the indexes of meta/selectors.h. */
json_t *hyb_applications_of_new(const struct cor_view *view, const json_t *hdpl);

/* The name of the rule by which it places all its hdpls, or NULL. Each of them gets a copy. */
const char *hyb_rule_of(const json_t *app);

/* Of the `apps` of one hdpl, the one that places it: the oldest that names a rule. Or NULL. */
const json_t *hyb_deciding_application(const json_t *apps);

/* Whether `hdpl` is placed by the rule of that name in its own namespace. */
bool hyb_is_placed_by(const json_t *hdpl, const char *rule);

/* Whether an assembler has made `hdpl`, and has yet to place it where its object is. */
bool hyb_is_being_assembled(const json_t *hdpl);

#endif
