/* The fields that Kubernetes knows in a Deployment and a StatefulSet. A server drops all others. */
#ifndef API_BUILTIN_SCHEMA_H
#define API_BUILTIN_SCHEMA_H

#include "builtin/kinds.h"
#include "meta/fault.h"

struct known_field {
    const char *name; /* NULL after the last */

    /* Those of its value, or of each element of its list. NULL if anything goes there. */
    const struct known_field *fields;
};

/* As of the release that schema_table.c names, so a later server may know more. */
extern const struct known_field deployment_fields[];
extern const struct known_field stateful_set_fields[];

/* Those of a Deployment if `kind` is that, and else those of a StatefulSet. */
const struct known_field *workload_fields(const struct cor_kind *kind);

const struct known_field *pod_template_fields(void);

/*
 * Reports each member of `json` that is not among `fields`, at any depth. `json` is at `path`. A
 * patch may also have directives, which start with '$'.
 */
void report_unknown_fields(const struct known_field *fields, const json_t *json, bool is_patch,
                           const struct field_path *path, const struct fault_handler *handler);

/*
 * The paths of the first ten unknown fields in a workload of `kind`, as a list. They are written
 * as the server writes them: "spec.template.spec.containers[0].imagee".
 */
json_t *workload_unknown_fields_new(const json_t *workload, const struct cor_kind *kind);

/* A copy of a pod template, or of the workload's, without its unknown fields. */
json_t *pod_template_known_new(const json_t *template);
json_t *workload_known_template_new(const json_t *workload);

#endif
