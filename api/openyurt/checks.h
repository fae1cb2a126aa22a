/* The checks that both shapes share. `path` is that of the part checked, for the message. */
#ifndef API_OPENYURT_CHECKS_H
#define API_OPENYURT_CHECKS_H

#include <coracle/json.h>

/* Fails with COR_E_INVALID and "'<path>.<field>' <problem>". */
bool yurt_refuse(struct cor_error *err, const char *path, const char *field, const char *problem);

/* The server drops a misspelt key, but a file keeps it, and what it asks for would not happen. */
bool yurt_check_keys(const json_t *mapping, const char *path, const char *const *known,
                     struct cor_error *err);

/*
 * `spec` has none of the `fields`, which belong to the shape `other`. Its own shape would ignore
 * them, and so delete the workloads of all the pools that they name.
 */
bool yurt_check_unmixed(const json_t *spec, const char *const *fields, const char *other,
                        struct cor_error *err);

/* The member `field`, if it is there, is from 0 to the largest number of 32 bits. */
bool yurt_check_count(const json_t *mapping, const char *path, const char *field,
                      struct cor_error *err);

/* The member `selector` is there, well formed, and not one that matches everything. */
bool yurt_check_selector(const json_t *spec, const char *path, struct cor_error *err);

/* A `workloadTemplate` holds exactly one template, with the types that rendering relies on. */
bool yurt_check_templates(const json_t *workload_template, const char *path, struct cor_error *err);

#endif
