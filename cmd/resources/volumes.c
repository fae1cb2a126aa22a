#include "resource_type.h"

#include "shared/claims/claims.h"

static bool is_unused(const json_t *record)
{
    return cor_len(cor_get(record, "workloads")) == 0 && cor_len(cor_get(record, "nodes")) == 0;
}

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

static const struct column conflict_columns[] = {
    {"KIND", .key = "kind"},
    {"NAME", .key = "name"},
    {"MESSAGE", .key = "message"},
    {0},
};

static void describe_volume(struct cor_buf *out, const json_t *record)
{
    table_write_fields(out, volume_fields, record);
    table_write_section(out, "Workloads", workload_columns, cor_get(record, "workloads"));
    table_write_section(out, "Conflicts", conflict_columns, cor_get(record, "conflicts"));
}

const struct resource_type resource_volumes = {
    .names = COR_STRINGS("volumes", "volume", "pvc"),
    .watches = vol_inventory_watches,
    .records_new = vol_inventory_new,
    .columns = volume_columns,
    .name_keys = COR_STRINGS("name", "volume"),
    .is_unused = is_unused,
    .describe = describe_volume,
};
