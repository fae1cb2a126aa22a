/* Templates and payloads: objects without what a server or a controller gave them. */
#ifndef CONTROLLERS_SHARED_HYBRID_TEMPLATES_H
#define CONTROLLERS_SHARED_HYBRID_TEMPLATES_H

#include <coracle/object.h>

/*
 * `object` without status, with only name, namespace, labels and annotations as metadata, and
 * without our own keys but `output-of`. NULL, with InvalidTemplate, if it is malformed.
 */
json_t *hyb_normalised_new(const json_t *object, struct cor_error *err);

/* The same for a live or reported object, less all that its cluster and its tools assigned. */
json_t *hyb_captured_new(const json_t *object, struct cor_error *err);

/* Whether both have the same group, kind, namespace and name. */
bool hyb_same_identity(const json_t *a, const json_t *b);

/* Whether it does no more than name an object. */
bool hyb_is_bare(const json_t *template);

/* Whether both are well formed, and equal once normalised. */
bool hyb_same_payload(const json_t *a, const json_t *b);

/* Gives `want` each assigned value of `live` that a capture would drop and that `want` lacks. */
void hyb_keep_assigned(json_t *want, const json_t *live);

/* The last of `spec.hybridtemplates` with that type, or NULL. No type means "kubernetes". */
const json_t *hyb_template_entry(const json_t *hdpl, const char *type);

#endif
