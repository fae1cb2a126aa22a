/*
 * What `get` and `describe` can show; the help calls it a subject. Each type is a file in
 * resources/. It turns a view into records: the mappings that `-o json` prints, and that tables are
 * made from.
 */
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

    /*
     * One of these two. A record has a "namespace". The first makes one record for each object of
     * the first watch, whose first index must hold them all. The second makes the whole sorted
     * list.
     */
    json_t *(*record_new)(const struct cor_view *view, const json_t *object);
    json_t *(*records_new)(const struct cor_view *view);

    const struct column *columns;

    /*
     * The members of a record that a NAME is compared with. They are tried in order, until one
     * matches some record.
     */
    const char *const *name_keys;

    /*
     * For `get --unused`; set both or neither. The second fails if we may not list some kind of
     * workload that could use the object.
     */
    bool (*is_unused)(const json_t *record);
    bool (*check_view_for_unused)(const struct cor_view *view, struct cor_error *err);

    /* For `describe`, which refuses a type without `fields`. `details_new` is optional. */
    json_t *(*details_new)(const struct cor_view *view, const json_t *record);
    const struct column *fields;
    void (*write_sections)(struct cor_buf *out, const json_t *details);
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
