/* What the runtime reads in a CustomResourceDefinition. */
#ifndef COR_CLUSTER_CRD_H
#define COR_CLUSTER_CRD_H

#include <coracle/controller.h>

extern const struct cor_watch cor_crd_watch;

/* The name of the definition of `kind`. Owned. */
char *cor_crd_name_new(const struct cor_kind *kind);

/* The version in which objects are stored, or NULL. */
const char *cor_crd_storage_version(const json_t *crd);

/* Whether the schema of `version` lets `status.<field>` be stored. */
bool cor_crd_keeps_status_field(const json_t *crd, const char *version, const char *field);

#endif
