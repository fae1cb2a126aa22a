/*
 * Every app service and tenant in a view, as records for people and for gauges.
 *
 * The view needs what rainbond/app.h asks for. ConfigMaps, Secrets, Ingresses and AppServices are
 * counted if it shows them. No more than one service's objects are held parsed at a time.
 */
#ifndef CONTROLLERS_SHARED_APPS_INVENTORY_H
#define CONTROLLERS_SHARED_APPS_INVENTORY_H

#include "shared/apps/app.h"
#include "shared/pod.h"

/* What a census needs besides: of Pods, and of AppServices, indexed by cor_index_namespace. */
#define APP_INVENTORY_POD_FIELDS APP_POD_FIELDS, POD_RESOURCE_FIELDS, "spec.nodeName"
#define APP_INVENTORY_APP_SERVICE_FIELDS                                                           \
    "spec.type", "spec.state", "spec.replicas", "status.conditions.type", "status.conditions.status"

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

/* What `coracle describe` shows of a service's members. */

/* Adds the lists `services`, `ingresses` and `pods` to `record`, in the order of `members`. */
void app_add_details(json_t *record, const struct app *app, const json_t *members);

#endif
