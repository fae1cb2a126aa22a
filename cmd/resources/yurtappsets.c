/* `get` and `describe` for YurtAppSets. The controller makes the records. */
#include "resource_type.h"

#include "resources/rollouts.h"
#include "yurtappset/yurtappset.h"

/*
 * A revision's number is easier to compare than its name, so we show that. It is unknown if the
 * files that we were given lack the ControllerRevisions.
 */
static void write_revision(struct cor_buf *cell, const json_t *record, const char *key)
{
    long long number = cor_get_int(record, 0, "revision_number");
    if (number)
        cor_buf_printf(cell, "%lld", number);
    else
        cor_buf_add_str(cell, cor_get_str(record, key));
}

static void write_trouble(struct cor_buf *cell, const json_t *record, const char *key)
{
    if (!cor_is(record, "Healthy", "health"))
        cor_buf_add_str(cell, cor_get_str(record, key));
}

static const struct column set_columns[] = {
    {"NAMESPACE", .key = "namespace"},
    {"NAME", .key = "name"},
    {"HEALTH", .key = "health"},
    {"HEALTHY", .key = "healthy_pools", .out_of = "total_pools"},
    {"UPDATED", .key = "updated_pools", .out_of = "total_pools"},
    {"DRIFTED", .key = "drifted_pools"},
    {"REVISION", .key = "revision", .write = write_revision},
    {"ROLLOUT", .key = "rollout", .write = column_rollout},
    {"SHAPE", .key = "shape", .is_wide = true},
    {"KIND", .key = "workload_kind", .is_wide = true},
    {"CAUSE", .key = "message", .write = write_trouble},
    {0},
};

static const struct column set_fields[] = {
    {"Name", .key = "name"},
    {"Namespace", .key = "namespace"},
    {"Shape", .key = "shape"},
    {"Workloads", .key = "workload_kind"},
    {"Revision", .key = "revision", .write = write_revision},
    {"Observed", .key = "observed"},
    {"Suspended", .key = "suspended"},
    {"Health", .key = "health"},
    {"Reason", .key = "reason"},
    {"Message", .key = "message"},
    {0},
};

static const struct column pool_columns[] = {
    {"NAME", .key = "name"},
    {"WORKLOAD", .key = "workload"},
    {"REVISION", .key = "revision", .write = write_revision},
    {"IMAGES", .key = "images"},
    {"READY", .key = "ready_replicas", .out_of = "replicas"},
    {"UPDATED", .key = "updated"},
    {"HEALTH", .key = "health"},
    {"DRIFT", .key = "drift"},
    {"CAUSE", .key = "cause"},
    {0},
};

static void write_sections(struct cor_buf *out, const json_t *record)
{
    rollout_write_sections(out, record);
    table_write_section(out, "Pools", pool_columns, cor_get(record, "pools"));
    table_write_warnings(out, record);
}

const struct resource_type resource_yurt_app_sets = {
    .names = COR_STRINGS("yurtappsets", "yurtappset", "yas"),
    .watches = yas_watches,
    .records_new = yas_records_new,
    .columns = set_columns,
    .name_keys = COR_STRINGS("name"),
    .fields = set_fields,
    .write_sections = write_sections,
};
