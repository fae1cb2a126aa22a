#include "components.h"
#include "resources/hybrid.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "shared/hybrid/hybrid.h"

#include <string.h>

static const struct cor_watch applications = {
    .kind = &kind_application,
    .fields = COR_STRINGS("metadata.generation", SUSPEND_FIELD, ANNOTATION_FIELD(HYB_PLACEMENT),
                          "spec.selector", "spec.componentKinds", "status"),
    .indexes = COR_INDEXES(&hyb_index_all),
};

static const struct cor_watch assemblers = {
    .kind = &kind_application_assembler,
    .fields = COR_STRINGS("metadata.generation", SUSPEND_FIELD, "status"),
    .indexes = COR_INDEXES(&hyb_index_all),
};

static json_t *applications_new(const struct cor_view *view)
{
    return hybrid_records_new(view, applications.kind, application_record_new);
}

static json_t *assemblers_new(const struct cor_view *view)
{
    return hybrid_records_new(view, assemblers.kind, assembler_record_new);
}

/* The tree. */

static const struct column tree_columns[] = {
    {"NAME", .key = "name"},
    {"OBJECT", .key = "object"},
    {"HEALTH", .key = "health"},
    {"CAUSE", .key = "cause"},
    {0},
};

/* Whether its cause only sums up what the rows of its targets are about to say. */
static bool is_explained_by_targets(const json_t *component)
{
    cor_each (target, cor_get(component, "targets")) {
        if (cor_is(target, cor_get_str(component, "health"), "health") &&
            strstr(cor_get_str(component, "cause"), cor_get_str(target, "name")))
            return true;
    }
    return false;
}

static json_t *component_row_new(const json_t *component)
{
    json_t *row = cor_copy(component);
    if (!cor_is(component, kind_hybrid_deployable.group, "group")) {
        cor_auto_free char *object =
            cor_format("%s/%s", cor_get_str(component, "kind"), cor_get_str(component, "name"));
        cor_set_str(row, object, "object");
    }
    if (is_explained_by_targets(component))
        cor_unset(row, "cause");
    return row;
}

static json_t *target_row_new(const json_t *target, const char *ns, bool is_last)
{
    cor_auto_free char *name = cor_format("%s %s", is_last ? "└─" : "├─",
                                          hybrid_place_name(cor_get_str(target, "name"), ns));
    json_t *row = cor_copy(target);
    cor_set_str(row, name, "name");
    return row;
}

static void describe_components(struct cor_buf *out, const json_t *record)
{
    json_auto_t *rows = cor_array_new();
    cor_each (component, cor_get(record, "components")) {
        cor_push(rows, component_row_new(component));
        const json_t *targets = cor_get(component, "targets");
        cor_each (target, targets) {
            cor_push(rows, target_row_new(target, cor_get_str(record, "namespace"),
                                          cor_index_of(target) + 1 == cor_len(targets)));
        }
    }
    table_write_section(out, "Components", tree_columns, rows);
    hybrid_write_notes(out, record);
}

/* Applications. */

static const struct column application_columns[] = {
    {"NAMESPACE", .key = "namespace"},
    {"NAME", .key = "name"},
    {"PLACEMENT", .key = "placement", .is_wide = true},
    {"HEALTH", .key = "health"},
    {"HEALTHY", .key = "healthy_components", .write = column_healthy},
    {"TARGETS", .key = "targets", .write = column_places},
    {"CAUSE", .key = "message"},
    {0},
};

static const struct column application_fields[] = {
    {"Name", .key = "name"},
    {"Namespace", .key = "namespace"},
    {"Placement", .key = "placement"},
    {"Suspended", .key = "suspended"},
    {"Health", .key = "health"},
    {"Message", .key = "message"},
    {0},
};

static void describe_application(struct cor_buf *out, const json_t *record)
{
    table_write_fields(out, application_fields, record);
    describe_components(out, record);
}

const struct resource_type resource_applications = {
    .names = COR_STRINGS("applications", "application", "app"),
    .watches = COR_WATCHES(&applications, &hybrid_optional_hdpls),
    .records_new = applications_new,
    .columns = application_columns,
    .name_keys = COR_STRINGS("name"),
    .describe = describe_application,
};

/* Assemblers. */

static const struct column assembler_columns[] = {
    {"NAMESPACE", .key = "namespace"},
    {"NAME", .key = "name"},
    {"PHASE", .key = "phase"},
    {"HEALTH", .key = "health"},
    {"HEALTHY", .key = "healthy_components", .write = column_healthy},
    {"TARGETS", .key = "targets", .write = column_places},
    {"CAUSE", .key = "message"},
    {0},
};

static const struct column assembler_fields[] = {
    {"Name", .key = "name"},
    {"Namespace", .key = "namespace"},
    {"Phase", .key = "phase"},
    {"Suspended", .key = "suspended"},
    {"Health", .key = "health"},
    {"Message", .key = "message"},
    {0},
};

static void describe_assembler(struct cor_buf *out, const json_t *record)
{
    table_write_fields(out, assembler_fields, record);
    describe_components(out, record);
}

const struct resource_type resource_assemblers = {
    .names = COR_STRINGS("assemblers", "assembler", "appasm", "applicationassemblers",
                         "applicationassembler"),
    .watches = COR_WATCHES(&assemblers, &hybrid_optional_hdpls),
    .records_new = assemblers_new,
    .columns = assembler_columns,
    .name_keys = COR_STRINGS("name"),
    .describe = describe_assembler,
};
