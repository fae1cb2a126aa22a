/* `get` and `describe` for app services and tenants. The records are those of the inventory. */
#include "resource_type.h"

#include "shared/apps/apps.h"

static void write_tenant(struct cor_buf *cell, const json_t *record, const char *key)
{
    const char *name = cor_get_str_or(record, "", key);
    cor_buf_add_str(cell, *name ? name : cor_get_str_or(record, "", "tenant_id"));
}

static void write_millicores(struct cor_buf *cell, const json_t *record, const char *key)
{
    cor_buf_printf(cell, "%lldm", (long long)cor_get_int(record, 0, key));
}

static void write_phase(struct cor_buf *cell, const json_t *pod, const char *key)
{
    cor_buf_add_str(cell, cor_get_str_or(pod, "", key));
    if (cor_get_bool(pod, false, "terminating")) {
        cor_buf_separate(cell, ",");
        cor_buf_add_str(cell, "Terminating");
    }
}

static const struct column app_columns[] = {
    {"NAMESPACE", .key = "namespace"},
    {"ID", .key = "service_id"},
    {"ALIAS", .key = "service_alias"},
    {"TYPE", .key = "type"},
    {"STATUS", .key = "status"},
    {"READY", .key = "ready_replicas", .out_of = "replicas"},
    {"VERSION", .key = "deploy_version"},
    {"MANAGED", .key = "managed"},
    {"TENANT", .key = "tenant_name", .write = write_tenant, .is_wide = true},
    {"REPLICASET", .key = "current_replicaset", .is_wide = true},
    {0},
};

static const struct column tenant_columns[] = {
    {"NAMESPACE", .key = "namespace"},
    {"TENANT", .key = "tenant_name", .write = write_tenant},
    {"SERVICES", .key = "service_num"},
    {"RUNNING", .key = "running_app_num"},
    {"CPU-REQ", .key = "cpu_request", .write = write_millicores},
    {"CPU-LIM", .key = "cpu_limit", .write = write_millicores},
    {"MEM-REQ", .key = "memory_request", .write = column_mebibytes},
    {"MEM-LIM", .key = "memory_limit", .write = column_mebibytes},
    {"TENANT-ID", .key = "tenant_id", .is_wide = true},
    {0},
};

static const struct column app_fields[] = {
    {"ID", .key = "service_id"},
    {"Namespace", .key = "namespace"},
    {"Alias", .key = "service_alias"},
    {"Tenant ID", .key = "tenant_id"},
    {"Tenant name", .key = "tenant_name"},
    {"App ID", .key = "app_id"},
    {"App name", .key = "rainbond_app"},
    {"Start stamp", .key = "creater_id"},
    {"Managed", .key = "managed"},
    {"Type", .key = "type"},
    {"Status", .key = "status"},
    {"Fault", .key = "fault"},
    {"Ready", .key = "ready_replicas", .out_of = "replicas"},
    {"Version", .key = "deploy_version"},
    {"ReplicaSet", .key = "current_replicaset"},
    {0},
};

static const struct column member_columns[] = {
    {"KIND", .key = "kind"},
    {"NAME", .key = "name"},
    {0},
};

static const struct column service_columns[] = {
    {"NAME", .key = "name"},
    {"ROLE", .key = "role"},
    {0},
};

static const struct column ingress_columns[] = {
    {"NAME", .key = "name"},
    {"HOSTS", .key = "hosts"},
    {"TLS-SECRETS", .key = "tls_secrets"},
    {0},
};

static const struct column pod_columns[] = {
    {"NAME", .key = "name"},   {"PHASE", .key = "phase", .write = write_phase},
    {"READY", .key = "ready"}, {"VERSION", .key = "version"},
    {"OLD", .key = "old"},     {"RESTARTS", .key = "restarts"},
    {"CAUSE", .key = "cause"}, {0},
};

/* Those of the kinds that have no section of their own. */
static json_t *other_members_new(const json_t *details)
{
    json_t *members = cor_array_new();
    cor_each_member (kind, names, cor_get(details, "members")) {
        if (cor_is_among(kind, COR_STRINGS("Service", "Ingress", "Pod")))
            continue;
        cor_each (name, names) {
            json_t *member = cor_object_new();
            cor_set_str(member, kind, "kind");
            cor_set(member, name, "name");
            cor_push(members, member);
        }
    }
    return members;
}

static void write_sections(struct cor_buf *out, const json_t *details)
{
    json_auto_t *others = other_members_new(details);
    table_write_section(out, "Pods", pod_columns, cor_get(details, "pods"));
    table_write_section(out, "Services", service_columns, cor_get(details, "services"));
    table_write_section(out, "Ingresses", ingress_columns, cor_get(details, "ingresses"));
    table_write_section(out, "Other members", member_columns, others);
}

static json_t *app_details_new(const struct cor_view *view, const json_t *record)
{
    struct cor_key key = {cor_get_str(record, "namespace"), cor_get_str(record, "service_id")};
    return app_inventory_details_new(view, key);
}

const struct resource_type resource_app_services = {
    .names = COR_STRINGS("appservices", "appservice", "asvc"),
    .watches = app_inventory_watches,
    .records_new = app_inventory_apps_new,
    .columns = app_columns,
    .name_keys = COR_STRINGS("service_id", "service_alias"),
    .details_new = app_details_new,
    .fields = app_fields,
    .write_sections = write_sections,
};

const struct resource_type resource_tenants = {
    .names = COR_STRINGS("tenants", "tenant"),
    .watches = app_inventory_watches,
    .records_new = app_inventory_tenants_new,
    .columns = tenant_columns,
    .name_keys = COR_STRINGS("namespace", "tenant_id", "tenant_name"),
};
