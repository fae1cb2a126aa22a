/* The parts of an Application: objects on the hub, and wrappers that report remote ones. */
#ifndef CONTROLLERS_APPLICATION_COMPONENTS_H
#define CONTROLLERS_APPLICATION_COMPONENTS_H

#include <coracle/view.h>

/* Wrappers that may report a component, under "" and under the value of each of their labels. */
extern const struct cor_index appl_index_discovered;

/*
 * References to its components, sorted by group, kind, name and namespace. Those of a wrapper kind
 * are remote. NULL, with `err` filled, if the selector is malformed or a CRD is missing.
 */
json_t *appl_components_new(const struct cor_view *view, const json_t *app, struct cor_error *err);

#endif
