/* What `get` and `describe` can be asked about. A subject turns a view into records. */
#ifndef CMD_RESOURCE_TYPE_H
#define CMD_RESOURCE_TYPE_H

#include "printer.h"

#include <coracle/controller.h>

struct resource_type {
    const char *const *names;               /* the plural, the singular, then any short ones */
    const struct cor_watch *const *watches; /* ends in NULL */

    /* Its objects belong to no tenant, so it looks in every namespace unless -n is given. */
    bool is_cluster_wide;

    /* Optional. Fails if the view lacks so much that an answer would mislead. */
    bool (*check_view)(const struct cor_view *view, struct cor_error *err);

    /* Sorted mappings, each with a "namespace". */
    json_t *(*records_new)(const struct cor_view *view);
    const struct column *columns;

    /* The members that a NAME is compared with, each only if the one before matches nothing. */
    const char *const *name_keys;

    bool (*is_unused)(const json_t *record); /* for `get --unused`; or NULL */

    /* For `describe`: a fuller form of one record, if there is one; and that as text, or NULL. */
    json_t *(*details_new)(const struct cor_view *view, const json_t *record);
    void (*describe)(struct cor_buf *out, const json_t *details);
};

extern const struct resource_type resource_app_services;
extern const struct resource_type resource_applications;
extern const struct resource_type resource_assemblers;
extern const struct resource_type resource_clusters;
extern const struct resource_type resource_deployables;
extern const struct resource_type resource_tenants;
extern const struct resource_type resource_volumes;
extern const struct resource_type resource_yurt_app_sets;

#endif
