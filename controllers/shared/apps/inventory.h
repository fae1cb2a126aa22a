/*
 * Every app service and tenant in a view, as records for people and for gauges.
 *
 * The view needs what app.h asks for. ConfigMaps, Secrets, Ingresses and AppServices are
 * counted if it shows them. No more than one service's objects are held parsed at a time.
 */
#ifndef CONTROLLERS_SHARED_APPS_INVENTORY_H
#define CONTROLLERS_SHARED_APPS_INVENTORY_H

#include "shared/apps/app.h"

/* What an inventory reads of Pods. */
#define APP_INVENTORY_POD_FIELDS POD_STATE_FIELDS, POD_RESOURCE_FIELDS, "spec.nodeName"

/* All that the functions here can use, and no Secret's or ConfigMap's data or annotations. */
extern const struct cor_watch *const app_inventory_watches[];

/*
 * A record for each service that has a member or an AppService, by namespace and id. `members`
 * maps each kind to its names. docs/observing.md lists the other keys.
 */
json_t *app_inventory_apps_new(const struct cor_view *view);

/* A record for each namespace that has a service, with its totals in millicores and bytes. */
json_t *app_inventory_tenants_new(const struct cor_view *view);

struct app_inventory_line {
    const char *status; /* static; NULL if there is no such service */
    int64_t desired;
    int64_t ready;
};

/*
 * The same, a step at a time. Count a namespace's services, in the order of their ids, into a
 * mapping that starts empty. That then gives the tenant's record, or NULL if none was a service.
 */
struct app_inventory_line app_inventory_count(const struct cor_view *view, struct cor_key key,
                                              json_t *counted);
json_t *app_inventory_tenant_new(const char *ns, const json_t *counted);

/* The record of one service, with its fault and the details of its Services, Ingresses and pods. */
json_t *app_inventory_details_new(const struct cor_view *view, struct cor_key key);

#endif
