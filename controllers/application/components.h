/* The parts of an Application: objects on the hub, and wrappers that report remote ones. */
#ifndef COR_CONTROLLERS_APPLICATION_COMPONENTS_H
#define COR_CONTROLLERS_APPLICATION_COMPONENTS_H

#include <coracle/view.h>

/* Every kind of component needs the first. Hub kinds also need cor_index_namespace. */
extern const struct cor_index appl_by_label_value;
extern const struct cor_index appl_manifest_works_by_payload_kind;
extern const struct cor_index appl_ocm_deployables_by_payload_kind;

/* Whether the selector of `app` is well formed, asks for something, and matches `object`. */
bool appl_selects(const json_t *app, const json_t *object);

/*
 * References to its components, sorted by group, kind, name and namespace. Those of a wrapper kind
 * are remote. NULL, with `err` filled, if the selector is malformed.
 */
json_t *appl_components_new(const struct cor_view *view, const json_t *app, struct cor_error *err);

#endif
