/* `get` and `describe` for Applications and assemblers, with the health of their components. */
#include "resources/hybrid.h"

#include "base/text.h"
#include "shared/conditions.h"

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

/* The record of an Application or an assembler, while its components are added. */
struct tree {
    const struct cor_view *view;
    const char *ns;
    const char *rule; /* the rule that places all its hdpls, or NULL */
    json_t *record;
    json_t *targets; /* a set of keys */
    struct tally tally;
};

static struct tree tree_of(const struct cor_view *view, const json_t *owner)
{
    json_t *record = hybrid_record_new(owner);
    cor_edit_array(record, "components");
    return (struct tree){view, cor_namespace(owner), .record = record, .targets = cor_object_new()};
}

/* Returns the record of the component, which stays owned by that of the tree. */
static json_t *add_component(struct tree *tree, const char *group, const char *kind,
                             const char *name, const struct cor_health *health)
{
    json_t *component = cor_object_new();
    cor_set_str(component, group, "group");
    cor_set_str(component, kind, "kind");
    cor_set_str(component, name, "name");
    cor_set_str(component, "", "object");
    hybrid_set_health(component, health, "cause");
    cor_edit_array(component, "targets");
    cor_push(tree->record, component, "components");
    return component;
}

static struct cor_health health_of_unseen_hdpl(const struct cor_view *view)
{
    switch (cor_view_state(view, &kind_hybrid_deployable)) {
    case COR_KIND_UNKNOWN:
        return cor_health(COR_HEALTH_UNKNOWN, "listing deployables is forbidden");
    case COR_KIND_UNSERVED:
        return cor_health(COR_HEALTH_UNKNOWN, "the server does not serve deployables");
    default:
        return cor_health(COR_HEALTH_UNKNOWN, "its Deployable is not found");
    }
}

static void add_hdpl(struct tree *tree, const char *name)
{
    const struct cor_kind *kind = &kind_hybrid_deployable;
    const json_t *hdpl = cor_view_shows(tree->view, kind)
                             ? cor_view_get(tree->view, kind, (struct cor_key){tree->ns, name})
                             : NULL;
    struct cor_health health =
        hdpl ? health_of_member(hdpl, tree->rule) : health_of_unseen_hdpl(tree->view);
    tally_add(&tree->tally, name, &health);
    json_t *component = add_component(tree, kind->group, kind->name, name, &health);

    cor_auto_free char *object = hybrid_object_new(hdpl);
    cor_set_str(component, object, "object");
    cor_put(component, hybrid_targets_new(hdpl), "targets");
    cor_each (target, cor_get(component, "targets"))
        meta_add_key(tree->targets, cor_get_str(target, "name"));
    hybrid_add_notes(tree->record, hdpl);
}

static void add_hdpls(struct tree *tree, const json_t *names)
{
    json_auto_t *in_order = cor_sorted_keys_new(names);
    cor_each (name, in_order)
        add_hdpl(tree, cor_as_str(name));
}

/*
 * Releases `tree`, and returns its record. The owner's status, `own`, may lag behind that of its
 * components, or know of trouble that they do not. So the worse of the two counts.
 */
static json_t *tree_finish(struct tree *tree, const struct cor_health *own)
{
    enum cor_health_state state = tally_state(&tree->tally);
    cor_auto_buf message = {0};
    tally_write(&message, &tree->tally, state, "component");
    struct cor_health health =
        own->state >= state ? *own : cor_health(state, "%s", cor_buf_str(&message));

    hybrid_set_health(tree->record, &health, "message");
    hybrid_count(tree->record, "components");
    cor_put(tree->record, cor_sorted_keys_new(tree->targets), "targets");
    json_decref(tree->targets);
    tally_release(&tree->tally);
    return tree->record;
}

/* Applications. */

static bool is_hdpl(const json_t *entry)
{
    return cor_is(entry, kind_hybrid_deployable.group, "group") &&
           cor_is(entry, kind_hybrid_deployable.name, "kind");
}

/* During a search, an Application lists the wrapper in which each found object was reported. */
static bool is_wrapper(const json_t *entry)
{
    hyb_each_wrapper_kind (kind) {
        if (cor_is(entry, kind->group, "group") && cor_is(entry, kind->name, "kind"))
            return true;
    }
    return false;
}

/* The names, as a set, of the hdpls that `app` lists, and of those that it has yet to list. */
static json_t *hdpl_names_new(const struct cor_view *view, const json_t *app)
{
    json_t *names = cor_object_new();
    cor_each (entry, cor_get(app, "status", "components")) {
        if (is_hdpl(entry))
            meta_add_key(names, cor_get_str_or(entry, "", "name"));
    }
    json_auto_t *members =
        cor_view_shows(view, &kind_hybrid_deployable) ? hyb_members_new(view, app) : NULL;
    cor_each (hdpl, members)
        meta_add_key(names, cor_name(hdpl));
    return names;
}

/*
 * Adds a component that is not an hdpl: an object on the hub, or a wrapper. We do not read these.
 * All we know is `own`, the health of the whole Application, so we cannot tell which is at fault.
 */
static void add_other_component(struct tree *tree, const json_t *entry,
                                const struct cor_health *own)
{
    struct cor_health health = *own;
    const char *cause = is_wrapper(entry) ? "found in a cluster, but not assembled yet"
                                          : "it has no report of its own";
    if (own->state != COR_HEALTH_HEALTHY)
        health = cor_health(COR_HEALTH_UNKNOWN, "%s", cause);
    add_component(tree, cor_get_str_or(entry, "", "group"), cor_get_str_or(entry, "", "kind"),
                  cor_get_str_or(entry, "", "name"), &health);
    tree->tally.total++;
}

/* If it has no condition Ready, we know its health only if all its components are hdpls. */
static struct cor_health health_of_application(const json_t *app, size_t hdpl_count)
{
    if (!cor_condition_of(app, "Ready")) {
        cor_each (entry, cor_get(app, "status", "components")) {
            if (!is_hdpl(entry))
                return cor_health(COR_HEALTH_UNKNOWN, "it does not report its health");
        }
        if (hdpl_count == 0)
            return cor_health(COR_HEALTH_UNKNOWN, "no component has been found");
    }
    return health_of(app, (struct cor_health_evidence){0});
}

static void warn_of_problems(json_t *record, const json_t *app)
{
    cor_each (condition, cor_get(app, "status", "conditions")) {
        if (cor_starts_with(cor_get_str_or(condition, "", "type"), "coracle.dev/") &&
            cor_is(condition, "True", "status"))
            hybrid_warn(record, cor_get_str_or(condition, "", "reason"),
                        cor_get_str_or(condition, "", "message"));
    }
}

static json_t *application_record_new(const struct cor_view *view, const json_t *app)
{
    struct tree tree = tree_of(view, app);
    tree.rule = hyb_rule_of(app);
    cor_set_str(tree.record, tree.rule ?: "", "placement");
    warn_of_problems(tree.record, app);

    json_auto_t *names = hdpl_names_new(view, app);
    add_hdpls(&tree, names);
    struct cor_health own = health_of_application(app, cor_len(names));
    cor_each (entry, cor_get(app, "status", "components")) {
        if (!is_hdpl(entry))
            add_other_component(&tree, entry, &own);
    }
    return tree_finish(&tree, &own);
}

/* Assemblers. */

/* A CRD from before conditions were added keeps only the phase, so we look at that too. */
static struct cor_health health_of_assembly(const json_t *assembler)
{
    struct cor_health health = health_of(assembler, (struct cor_health_evidence){0});
    const json_t *status = cor_get(assembler, "status");
    if (health.state != COR_HEALTH_HEALTHY || cor_is(status, "Completed", "phase"))
        return health;
    return cor_health(cor_is(status, "Failed", "phase") ? COR_HEALTH_FAILED
                                                        : COR_HEALTH_PROGRESSING,
                      "%s", meta_get_nonempty(status, "message") ?: "it is not assembled yet");
}

static json_t *assembler_record_new(const struct cor_view *view, const json_t *assembler)
{
    struct tree tree = tree_of(view, assembler);
    const json_t *status = cor_get(assembler, "status");
    cor_set_str(tree.record, cor_get_str_or(status, "", "phase"), "phase");
    if (meta_get_nonempty(status, "reason"))
        hybrid_warn(tree.record, cor_get_str(status, "reason"),
                    cor_get_str_or(status, "", "message"));

    json_auto_t *names = cor_object_new();
    cor_each (ref, cor_get(status, "hybridDeployables"))
        meta_add_key(names, cor_get_str_or(ref, "", "name"));
    add_hdpls(&tree, names);

    struct cor_health own = health_of_assembly(assembler);
    return tree_finish(&tree, &own);
}

/* Text: a tree of the components and their targets. */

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
    if (is_wrapper(component)) {
        /* Its name is long, and is in the first column already. */
        cor_set(row, cor_get(component, "kind"), "object");
    } else if (!cor_is(component, kind_hybrid_deployable.group, "group")) {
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

static void write_sections(struct cor_buf *out, const json_t *record)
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

static const struct column application_columns[] = {
    {"NAMESPACE", .key = "namespace"},
    {"NAME", .key = "name"},
    {"PLACEMENT", .key = "placement", .is_wide = true},
    {"HEALTH", .key = "health"},
    {"HEALTHY", .key = "healthy_components", .out_of = "total_components"},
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

const struct resource_type resource_applications = {
    .names = COR_STRINGS("applications", "application", "app"),
    .watches = COR_WATCHES(&applications, &hybrid_optional_hdpls),
    .record_new = application_record_new,
    .columns = application_columns,
    .name_keys = COR_STRINGS("name"),
    .fields = application_fields,
    .write_sections = write_sections,
};

static const struct column assembler_columns[] = {
    {"NAMESPACE", .key = "namespace"},
    {"NAME", .key = "name"},
    {"PHASE", .key = "phase"},
    {"HEALTH", .key = "health"},
    {"HEALTHY", .key = "healthy_components", .out_of = "total_components"},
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

const struct resource_type resource_assemblers = {
    .names = COR_STRINGS("assemblers", "assembler", "appasm", "applicationassemblers",
                         "applicationassembler"),
    .watches = COR_WATCHES(&assemblers, &hybrid_optional_hdpls),
    .record_new = assembler_record_new,
    .columns = assembler_columns,
    .name_keys = COR_STRINGS("name"),
    .fields = assembler_fields,
    .write_sections = write_sections,
};
