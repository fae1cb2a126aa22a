#include "resources/hybrid.h"

#include "hybrid/kinds.h"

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
    cor_auto_free char *object = hybrid_object_new(hdpl);
    cor_auto_free char *placement = placement_new(hdpl);

    json_t *record = hybrid_record_new(hdpl);
    cor_set_str(record, object, "object");
    cor_set_str(record, placement, "placement");
    hybrid_set_health(record, &health, "message");
    cor_put(record, hybrid_targets_new(hdpl), "targets");
    hybrid_count(record, "targets");
    hybrid_add_notes(record, hdpl);
    return record;
}

static json_t *records_new(const struct cor_view *view)
{
    return hybrid_records_new(view, &kind_hybrid_deployable, record_new);
}

static const struct column deployable_columns[] = {
    {"NAMESPACE", .key = "namespace"},
    {"NAME", .key = "name"},
    {"OBJECT", .key = "object", .is_wide = true},
    {"PLACEMENT", .key = "placement", .is_wide = true},
    {"HEALTH", .key = "health"},
    {"HEALTHY", .key = "healthy_targets", .write = column_healthy},
    {"TARGETS", .key = "targets", .write = column_places},
    {"CAUSE", .key = "message"},
    {0},
};

static const struct column deployable_fields[] = {
    {"Name", .key = "name"},           {"Namespace", .key = "namespace"},
    {"Object", .key = "object"},       {"Placement", .key = "placement"},
    {"Suspended", .key = "suspended"}, {"Health", .key = "health"},
    {"Message", .key = "message"},     {0},
};

static const struct column target_columns[] = {
    {"NAME", .key = "name"},
    {"HEALTH", .key = "health"},
    {"REASON", .key = "reason"},
    {"CAUSE", .key = "cause"},
    {0},
};

static void describe_deployable(struct cor_buf *out, const json_t *record)
{
    table_write_fields(out, deployable_fields, record);
    table_write_section(out, "Targets", target_columns, cor_get(record, "targets"));
    hybrid_write_notes(out, record);
}

const struct resource_type resource_deployables = {
    .names = COR_STRINGS("deployables", "deployable", "hdpl"),
    .watches = COR_WATCHES(&hybrid_hdpls),
    .records_new = records_new,
    .columns = deployable_columns,
    .name_keys = COR_STRINGS("name"),
    .describe = describe_deployable,
};
