#include "hybrid.h"

#include <hybrid/kinds.h>

/* It is shown as written, since only the controller can tell what it chooses. */
static char *placement_new(const json_t *hdpl)
{
    const json_t *placement = cor_get(hdpl, "spec", "placement");
    const json_t *rule = cor_get(placement, "placementRef");
    if (rule)
        return cor_format("%s/%s", *cor_kind_name(rule) ? cor_kind_name(rule) : "PlacementRule",
                          cor_get_str_or(rule, "", "name"));

    cor_auto_buf text = {0};
    cor_each (deployer, cor_get(placement, "deployers")) {
        cor_buf_separate(&text, ",");
        cor_buf_printf(&text, "Deployer/%s", cor_get_str_or(deployer, "", "name"));
    }
    if (placement && !text.len)
        cor_buf_add_str(&text, cor_has(placement, "deployerLabels") ? "deployerLabels" : "nowhere");
    return cor_buf_take(&text);
}

static json_t *record_new(const struct cor_view *view, const json_t *hdpl)
{
    (void)view;
    struct health health = health_of_deployable(hdpl);
    cor_auto_free char *object = cor_hybrid_object_new(hdpl);
    cor_auto_free char *placement = placement_new(hdpl);

    json_t *record = cor_hybrid_record_new(hdpl);
    cor_set_str(record, object, "object");
    cor_set_str(record, placement, "placement");
    cor_hybrid_set_health(record, &health, "message");
    cor_put(record, cor_hybrid_targets_new(hdpl), "targets");
    cor_hybrid_count(record, "targets");
    cor_hybrid_add_notes(record, hdpl);
    return record;
}

static json_t *records_new(const struct cor_view *view)
{
    return cor_hybrid_records_new(view, &cor_kind_hybrid_deployable, record_new);
}

static const struct cor_column deployable_columns[] = {
    {"NAMESPACE", .key = "namespace"},
    {"NAME", .key = "name"},
    {"OBJECT", .key = "object", .is_wide = true},
    {"PLACEMENT", .key = "placement", .is_wide = true},
    {"HEALTH", .key = "health"},
    {"HEALTHY", .key = "healthy_targets", .write = cor_column_healthy},
    {"TARGETS", .key = "targets", .write = cor_column_places},
    {"CAUSE", .key = "message"},
    {0},
};

static const struct cor_column deployable_fields[] = {
    {"Name", .key = "name"},           {"Namespace", .key = "namespace"},
    {"Object", .key = "object"},       {"Placement", .key = "placement"},
    {"Suspended", .key = "suspended"}, {"Health", .key = "health"},
    {"Message", .key = "message"},     {0},
};

static const struct cor_column target_columns[] = {
    {"NAME", .key = "name"},
    {"HEALTH", .key = "health"},
    {"REASON", .key = "reason"},
    {"CAUSE", .key = "cause"},
    {0},
};

static void describe_deployable(struct cor_buf *out, const json_t *record)
{
    cor_table_write_fields(out, deployable_fields, record);
    cor_table_write_section(out, "Targets", target_columns, cor_get(record, "targets"));
    cor_hybrid_write_notes(out, record);
}

const struct cor_subject cor_subject_deployables = {
    .names = COR_STRINGS("deployables", "deployable", "hdpl"),
    .watches = COR_WATCHES(&cor_hybrid_hdpls),
    .records_new = records_new,
    .columns = deployable_columns,
    .name_keys = COR_STRINGS("name"),
    .describe = describe_deployable,
};
