/* `get` and `describe` for hybrid Deployables. */
#include "resources/hybrid.h"

#include "resources/rollouts.h"
#include "shared/rollout/observe.h"

#define HDPL_WATCH                                                                                 \
    .kind = &kind_hybrid_deployable,                                                               \
    .fields = COR_STRINGS(HEALTH_DEPLOYABLE_FIELDS, SUSPEND_FIELD, ROLLOUT_FIELDS,                 \
                          ("status." HYB_ROLLOUT), "spec.placement",                               \
                          "spec.hybridtemplates.deployerType",                                     \
                          "spec.hybridtemplates.template.metadata.name",                           \
                          HYB_STORAGE_FIELDS("spec.hybridtemplates.template")),                    \
    .indexes = COR_INDEXES(&hyb_index_all, &cor_index_namespace, &hyb_index_label_value)

static const struct cor_watch hdpls = {HDPL_WATCH};
const struct cor_watch hybrid_optional_hdpls = {HDPL_WATCH, .is_optional = true};

/* The placement as the user wrote it, since only the controller can tell what it chooses. */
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
    struct cor_health health = health_of_deployable(hdpl);
    cor_auto_free char *object = hybrid_object_new(hdpl);
    cor_auto_free char *placement = placement_new(hdpl);

    json_t *record = hybrid_record_new(hdpl);
    cor_set_str(record, object, "object");
    cor_set_str(record, placement, "placement");
    hybrid_set_health(record, &health, "message");
    cor_put(record, hybrid_targets_new(hdpl), "targets");
    hybrid_count(record, "targets");
    cor_put(record, rollout_record_new(hdpl, cor_get(hdpl, "status", HYB_ROLLOUT)), "rollout");
    hybrid_add_notes(record, hdpl);
    return record;
}

static const struct column deployable_columns[] = {
    {"NAMESPACE", .key = "namespace"},
    {"NAME", .key = "name"},
    {"OBJECT", .key = "object", .is_wide = true},
    {"PLACEMENT", .key = "placement", .is_wide = true},
    {"HEALTH", .key = "health"},
    {"HEALTHY", .key = "healthy_targets", .out_of = "total_targets"},
    {"TARGETS", .key = "targets", .write = column_places},
    {"ROLLOUT", .key = "rollout", .write = column_rollout},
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

static void write_sections(struct cor_buf *out, const json_t *record)
{
    rollout_write_sections(out, record);
    table_write_section(out, "Targets", target_columns, cor_get(record, "targets"));
    hybrid_write_notes(out, record);
}

const struct resource_type resource_deployables = {
    .names = COR_STRINGS("deployables", "deployable", "hdpl"),
    .watches = COR_WATCHES(&hdpls),
    .record_new = record_new,
    .columns = deployable_columns,
    .name_keys = COR_STRINGS("name"),
    .fields = deployable_fields,
    .write_sections = write_sections,
};
