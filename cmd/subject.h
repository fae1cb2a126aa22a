/* What `get` and `describe` can be asked about. A subject turns a view into records. */
#ifndef CMD_SUBJECT_H
#define CMD_SUBJECT_H

#include "table.h"

#include <coracle/controller.h>

struct subject {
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

extern const struct subject subject_app_services;
extern const struct subject subject_applications;
extern const struct subject subject_assemblers;
extern const struct subject subject_clusters;
extern const struct subject subject_deployables;
extern const struct subject subject_tenants;
extern const struct subject subject_volumes;
extern const struct subject subject_yurt_app_sets;

#endif
