#include "shared/claims/claims.h"

static const struct cor_index everything = {.spans_namespaces = true};

const struct cor_watch *const vol_inventory_watches[] = {
    VOL_WATCH(.kind = &kind_persistent_volume_claim, .indexes = COR_INDEXES(&everything),
              .fields = COR_STRINGS(VOL_CLAIM_FIELDS, "status.capacity.storage")),
    VOL_WORKLOAD_WATCHES,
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

static json_t *conflicts_new(const json_t *summary)
{
    json_t *conflicts = cor_array_new();
    cor_each (entry, cor_get(summary, "conflicts")) {
        json_t *conflict = cor_copy(entry);
        cor_set(conflict, cor_get(entry, "apiVersion"), "api_version");
        cor_unset(conflict, "apiVersion");
        cor_push(conflicts, conflict);
    }
    return conflicts;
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
    cor_put(record, conflicts_new(summary), "conflicts");
    return record;
}

struct tour {
    const struct cor_view *view;
    json_t *records;
};

static void add_record(void *arg, const json_t *claim)
{
    const struct tour *tour = arg;
    cor_auto(cor_view) scope = cor_view_scope_new(tour->view);
    cor_push(tour->records, record_new(scope, claim));
}

json_t *vol_inventory_new(const struct cor_view *view)
{
    struct tour tour = {view, cor_array_new()};
    cor_view_visit(view, &kind_persistent_volume_claim, &everything, "", "", add_record, &tour);
    return tour.records;
}
