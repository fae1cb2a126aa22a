/* The parts of an Application: objects on the hub, and wrappers that report remote ones. */
#ifndef CONTROLLERS_APPLICATION_COMPONENTS_H
#define CONTROLLERS_APPLICATION_COMPONENTS_H

#include <coracle/view.h>

/* Every kind of component also needs hyb_index_label_value, and hub kinds cor_index_namespace. */
extern const struct cor_index appl_manifest_works_by_payload_kind;
extern const struct cor_index appl_ocm_deployables_by_payload_kind;

/*
 * References to its components, sorted by group, kind, name and namespace. Those of a wrapper kind
 * are remote. NULL, with `err` filled, if the selector is malformed or a CRD is missing.
 */
json_t *appl_components_new(const struct cor_view *view, const json_t *app, struct cor_error *err);

#endif
