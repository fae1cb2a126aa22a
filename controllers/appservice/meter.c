/* The gauges of every app service and tenant, whether or not an AppService declares them. */
#include "appservice/internal.h"

#define SERVICE_LABELS "namespace", "service_id"
#define TENANT_LABELS COR_STRINGS("namespace", "tenant_id")

static const struct cor_metric replicas = {
    .name = "coracle_appservice_replicas",
    .help = "Pods that the service should have; for a third party, its addresses.",
    .labels = COR_STRINGS(SERVICE_LABELS),
};

static const struct cor_metric ready_replicas = {
    .name = "coracle_appservice_ready_replicas",
    .help = "Pods of the service that are ready; for a third party, ready addresses.",
    .labels = COR_STRINGS(SERVICE_LABELS),
};

static const struct cor_metric status = {
    .name = "coracle_appservice_status",
    .help = "1, for the status that the service is in.",
    .labels = COR_STRINGS(SERVICE_LABELS, "status"),
};

static const struct {
    const char *key; /* in the tenant's record */
    double per_unit; /* how many of the record's units make one of the metric's */
    struct cor_metric metric;
} tenant_gauges[] = {
    {"cpu_request",
     1000,
     {"coracle_tenant_cpu_request_cores", "CPU requests of the tenant's pods.",
      .labels = TENANT_LABELS}},
    {"cpu_limit",
     1000,
     {"coracle_tenant_cpu_limit_cores", "CPU limits of the tenant's pods.",
      .labels = TENANT_LABELS}},
    {"memory_request",
     1,
     {"coracle_tenant_memory_request_bytes", "Memory requests of the tenant's pods.",
      .labels = TENANT_LABELS}},
    {"memory_limit",
     1,
     {"coracle_tenant_memory_limit_bytes", "Memory limits of the tenant's pods.",
      .labels = TENANT_LABELS}},
    {"running_app_num",
     1,
     {"coracle_tenant_running_appservices", "Services that are not closed, undeployed or finished.",
      .labels = TENANT_LABELS}},
};

static void measure(const struct cor_view *view, struct cor_key key, json_t *totals,
                    struct cor_page *page)
{
    struct app_inventory_line line = app_inventory_count(view, key, totals);
    if (!line.status)
        return;
    cor_page_gauge(page, &replicas, COR_STRINGS(key.ns, key.name), (double)line.desired);
    cor_page_gauge(page, &ready_replicas, COR_STRINGS(key.ns, key.name), (double)line.ready);
    cor_page_gauge(page, &status, COR_STRINGS(key.ns, key.name, line.status), 1);
}

static void sum_up(const char *ns, const json_t *totals, struct cor_page *page)
{
    json_auto_t *tenant = app_inventory_tenant_new(ns, totals);
    for (size_t i = 0; tenant && i < COR_COUNT(tenant_gauges); i++) {
        double total = (double)cor_get_int(tenant, 0, tenant_gauges[i].key);
        cor_page_gauge(page, &tenant_gauges[i].metric,
                       COR_STRINGS(ns, cor_get_str(tenant, "tenant_id")),
                       total / tenant_gauges[i].per_unit);
    }
}

const struct cor_meter asvc_meter = {
    .index = &index_service_id,
    .measure = measure,
    .sum_up = sum_up,
};
