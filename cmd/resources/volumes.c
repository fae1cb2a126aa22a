/* `get` and `describe` for claims. They need no daemon and no CRD. */
#include "resource_type.h"

#include "meta/values.h"
#include "shared/claims/claims.h"

static const struct cor_index all_claims = {.spans_namespaces = true};

static const struct cor_watch *const watches[] = {
    VOL_WATCH(.kind = &cor_kind_persistent_volume_claim, .indexes = COR_INDEXES(&all_claims),
              .fields = COR_STRINGS(VOL_CLAIM_FIELDS, "status.capacity.storage")),
    VOL_WORKLOAD_WATCHES,
    &vol_app_services,
    VOL_WATCH(VOL_RUNTIMES, .is_optional = true),
    VOL_WATCH(VOL_VOLUMES, .is_optional = true),
    VOL_WATCH(VOL_ATTACHMENTS, .is_optional = true),
    VOL_WATCH(VOL_CLASSES, .is_optional = true),
    VOL_WATCH(VOL_DRIVERS, .is_optional = true),
    NULL,
};

static json_t *workloads_new(const json_t *summary)
{
    json_t *workloads = cor_array_new();
    cor_each (entry, cor_get(summary, "workloads")) {
        json_t *workload = cor_object_new();
        cor_set(workload, cor_get(entry, "apiVersion"), "api_version");
        cor_set(workload, cor_get(entry, "kind"), "kind");
        cor_set(workload, cor_get(entry, "name"), "name");
        cor_set(workload, cor_get(entry, "replicas"), "pods");
        cor_set(workload, cor_get(entry, "readOnly"), "read_only");
        cor_push(workloads, workload);
    }
    return workloads;
}

static json_t *findings_new(const json_t *entries)
{
    json_t *findings = cor_array_new();
    cor_each (entry, entries) {
        json_t *finding = cor_copy(entry);
        cor_set(finding, cor_get(entry, "apiVersion"), "api_version");
        cor_unset(finding, "apiVersion");
        cor_push(findings, finding);
    }
    return findings;
}

static json_t *record_new(const struct cor_view *view, const json_t *claim)
{
    const json_t *runtime = cor_view_shows(view, &kind_claim_runtime)
                                ? cor_view_get(view, &kind_claim_runtime, cor_key_of(claim))
                                : NULL;
    struct vol_summary_options options = {
        .stored = vol_stored_summary(runtime, claim),
        .exclusive_drivers = VOL_EXCLUSIVE_DRIVERS,
        .may_lack_volumes = true,
        .lists_all_users = true,
        .lists_warnings = true,
    };
    json_auto_t *summary = vol_summary_new(view, claim, options);

    json_t *record = cor_object_new();
    cor_set_str(record, cor_namespace(claim), "namespace");
    cor_set_str(record, cor_name(claim), "name");
    cor_set(record, cor_get(summary, "status"), "status");
    cor_set_str(record, cor_get_str_or(claim, "", "spec", "volumeName"), "volume");
    cor_set_str(record, cor_get_str_or(claim, "", "spec", "storageClassName"), "storage_class");
    cor_set_str(record, cor_get_str_or(claim, "", "status", "capacity", "storage"), "capacity");
    cor_append_all(cor_edit_array(record, "access_modes"), cor_get(claim, "spec", "accessModes"));
    cor_set(record, cor_get(summary, "usageBytes"), "usage_bytes");
    cor_set(record, cor_get(summary, "mountedNodes"), "nodes");
    cor_put(record, workloads_new(summary), "workloads");
    cor_put(record, findings_new(cor_get(summary, "conflicts")), "conflicts");
    cor_put(record, findings_new(cor_get(summary, "warnings")), "warnings");
    return record;
}

static bool is_unused(const json_t *record)
{
    return cor_len(cor_get(record, "workloads")) == 0 && cor_len(cor_get(record, "nodes")) == 0;
}

/*
 * People delete what is listed as unused, so Kubernetes' own workloads must all be in view. A
 * custom kind that is forbidden only gets a warning, since the roles `view` and `admin` allow none.
 */
static bool check_users_in_view(const struct cor_view *view, struct cor_error *err)
{
    return cor_view_state(view, &cor_kind_cron_job) != COR_KIND_UNKNOWN ||
           cor_fail(err, COR_E_FORBIDDEN,
                    "cannot tell which claims are unused without the right to list cronjobs.batch");
}

/* Text. */

static void write_workloads(struct cor_buf *cell, const json_t *record, const char *key)
{
    json_auto_t *names = cor_array_new();
    cor_each (workload, cor_get(record, key)) {
        cor_auto_free char *name =
            cor_format("%s/%s", cor_get_str(workload, "kind"), cor_get_str(workload, "name"));
        cor_push(names, cor_str_new(name));
    }
    cell_add_first_few(cell, names);
}

static void write_count(struct cor_buf *cell, const json_t *record, const char *key)
{
    if (cor_len(cor_get(record, key)) > 0)
        cor_buf_printf(cell, "%zu", cor_len(cor_get(record, key)));
}

/* Each reason once. */
static void write_reasons(struct cor_buf *cell, const json_t *record, const char *key)
{
    json_auto_t *seen = cor_object_new();
    cor_each (finding, cor_get(record, key))
        meta_add_key(seen, cor_get_str(finding, "reason"));
    json_auto_t *reasons = cor_sorted_keys_new(seen);
    cell_add_first_few(cell, reasons);
}

/* 0 means that it has not been measured. */
static void write_usage(struct cor_buf *cell, const json_t *record, const char *key)
{
    if (cor_get_int(record, 0, key) > 0)
        column_mebibytes(cell, record, key);
}

static const struct column volume_columns[] = {
    {"NAMESPACE", .key = "namespace"},
    {"NAME", .key = "name"},
    {"STATUS", .key = "status"},
    {"CAPACITY", .key = "capacity"},
    {"WORKLOADS", .key = "workloads", .write = write_workloads},
    {"NODES", .key = "nodes", .write = column_first_few},
    {"CONFLICTS", .key = "conflicts", .write = write_count},
    {"WARNINGS", .key = "warnings", .write = write_reasons},
    {"USED", .key = "usage_bytes", .write = write_usage, .is_wide = true},
    {"MODES", .key = "access_modes", .is_wide = true},
    {"CLASS", .key = "storage_class", .is_wide = true},
    {"VOLUME", .key = "volume", .is_wide = true},
    {0},
};

static const struct column volume_fields[] = {
    {"Name", .key = "name"},           {"Namespace", .key = "namespace"},
    {"Status", .key = "status"},       {"Volume", .key = "volume"},
    {"Class", .key = "storage_class"}, {"Access modes", .key = "access_modes"},
    {"Capacity", .key = "capacity"},   {"Used", .key = "usage_bytes", .write = write_usage},
    {"Nodes", .key = "nodes"},         {0},
};

static const struct column workload_columns[] = {
    {"KIND", .key = "kind"},
    {"NAME", .key = "name"},
    {"PODS", .key = "pods"},
    {"READ-ONLY", .key = "read_only"},
    {0},
};

static const struct column finding_columns[] = {
    {"KIND", .key = "kind"},
    {"NAME", .key = "name"},
    {"MESSAGE", .key = "message"},
    {0},
};

static void write_sections(struct cor_buf *out, const json_t *record)
{
    table_write_section(out, "Workloads", workload_columns, cor_get(record, "workloads"));
    table_write_section(out, "Conflicts", finding_columns, cor_get(record, "conflicts"));
    table_write_section(out, "Warnings", finding_columns, cor_get(record, "warnings"));
}

const struct resource_type resource_volumes = {
    .names = COR_STRINGS("volumes", "volume", "pvc"),
    .watches = watches,
    .record_new = record_new,
    .columns = volume_columns,
    .name_keys = COR_STRINGS("name", "volume"),
    .is_unused = is_unused,
    .check_view_for_unused = check_users_in_view,
    .fields = volume_fields,
    .write_sections = write_sections,
};
