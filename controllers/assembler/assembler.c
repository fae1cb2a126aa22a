#include "assembler/assembler.h"

#include "assembler/internal.h"

const json_t *asm_hdpl_get(const struct asm_context *ctx, const char *name)
{
    return cor_view_get(ctx->view, &kind_hybrid_deployable, (struct cor_key){ctx->ns, name});
}

static char *label_new(const json_t *application)
{
    return cor_format(HYB_APPLICATION_PREFIX "%s", cor_uid(application));
}

static void include_hdpls(json_t *application)
{
    const struct cor_kind *kind = &kind_hybrid_deployable;
    cor_each (entry, cor_get(application, "spec", "componentKinds")) {
        if (cor_is(entry, kind->group, "group") && cor_is(entry, kind->name, "kind"))
            return;
    }
    json_t *entry = cor_object_new();
    cor_set_str(entry, kind->group, "group");
    cor_set_str(entry, kind->name, "kind");
    cor_push(application, entry, "spec", "componentKinds");
}

/* Makes it select the hdpls that have its label, and nothing else. */
static void plan_selector(struct cor_plan *plan, const json_t *application)
{
    cor_auto_free char *label = label_new(application);
    json_auto_t *want = cor_copy(application);
    cor_unset(want, "spec", "selector");
    cor_set_str(want, cor_uid(application), "spec", "selector", "matchLabels", label);
    include_hdpls(want);
    cor_plan_update(plan, application, want, "it must select its Deployables");
}

void asm_set_member(json_t *hdpl, const json_t *application, bool is_member)
{
    cor_auto_free char *label = label_new(application);
    cor_set_label(hdpl, label, is_member ? cor_uid(application) : NULL);
}

bool asm_is_member(const json_t *hdpl, const json_t *application)
{
    cor_auto_free char *label = label_new(application);
    return cor_str_equal(cor_label(hdpl, label), cor_uid(application));
}

/* Each component has a group of its own, so that one failure does not stop the rest. */
static void plan_components(struct asm_context *ctx, const char *field, const json_t *refs,
                            const char *cluster)
{
    cor_each (ref, refs) {
        const char *kind = cor_kind_name(ref);
        cor_auto_free char *subject =
            cor_format("%s[%zu] (%.63s%s'%.253s')", field, cor_index_of(ref), kind,
                       *kind ? " " : "", cor_get_str_or(ref, "", "name"));
        cor_plan_group(ctx->plan, subject, 0);

        struct cor_error err;
        size_t named = cor_len(ctx->hdpls);
        if (!asm_plan_component(ctx, ref, cluster, &err)) {
            cor_wrap(&err, "%s", subject);
            cor_plan_fail(ctx->plan, &err);
            ctx->has_failed_early |= cor_len(ctx->hdpls) == named;
        }
    }
}

static void assemble(struct asm_context *ctx, const json_t *assembler)
{
    plan_selector(ctx->plan, ctx->application);
    plan_components(ctx, "hubComponents", cor_get(assembler, "spec", "hubComponents"), NULL);
    cor_each (entry, cor_get(assembler, "spec", "managedClustersComponents")) {
        cor_auto_free char *field =
            cor_format("managedClustersComponents[%zu].components", cor_index_of(entry));
        plan_components(ctx, field, cor_get(entry, "components"),
                        cor_get_str_or(entry, "", "cluster"));
    }

    /* A component that failed early has not named its hdpl, which would look like one to remove. */
    if (!ctx->has_failed_early)
        asm_plan_removals(ctx, cor_get(assembler, "status", "hybridDeployables"));
    asm_status_begin(ctx);
}

/* A deleted assembler needs nothing. Its hdpls stay, and with them all that is deployed. */
static bool reconcile(const struct cor_view *view, const json_t *assembler, struct cor_plan *plan,
                      struct cor_error *err)
{
    struct cor_key key = cor_key_of(assembler);
    if (!hyb_is_served(view, &kind_application))
        return hyb_fail_unserved(err, &kind_application);
    if (!hyb_is_served(view, &kind_hybrid_deployable))
        return hyb_fail_unserved(err, &kind_hybrid_deployable);

    const json_t *application = cor_view_get(view, &kind_application, key);
    if (!application) {
        json_auto_t *want = cor_child_new(assembler, &kind_application, key.name);
        include_hdpls(want);
        cor_plan_create(plan, want, "the assembler has none");
        cor_plan_again(plan); /* Its UID is in the label of every hdpl. */
        return true;
    }
    if (cor_is_deleting(application))
        return hyb_fail(err, HYB_APPLICATION_CONFLICT, "Application '%s' is being deleted",
                        key.name);
    if (cor_controller_of(application) && !cor_is_controlled_by(application, assembler))
        return hyb_fail(err, HYB_APPLICATION_CONFLICT, "Application '%s' has another controller",
                        key.name);

    json_auto_t *seen = cor_object_new();
    struct asm_context ctx = {
        .view = view,
        .plan = plan,
        .ns = key.ns,
        .application = application,
        .origins = cor_edit_object(seen, "origins"),
        .sources = cor_edit_object(seen, "sources"),
        .hdpls = cor_edit_object(seen, "hdpls"),
        .rules = cor_edit_object(seen, "rules"),
    };
    assemble(&ctx, assembler);
    return true;
}

static const struct cor_watch assemblers = {
    .kind = &kind_application_assembler,
    .access = COR_UPDATE_STATUS,
    .fields = COR_STRINGS("metadata.generation", "spec", "status"),
    .is_cluster_wide = true,
};

static const struct cor_watch applications = {
    .kind = &kind_application,
    .access = COR_CREATE | COR_UPDATE,
    .fields = COR_STRINGS(ANNOTATION_FIELD(HYB_CREATE_ASSEMBLER),
                          ANNOTATION_FIELD(HYB_DISCOVERY_CLUSTER_SCOPED), "spec.selector",
                          "spec.componentKinds"),
    .is_owned = true,
    .is_optional = true,
    .is_cluster_wide = true,
};

static const struct cor_watch hdpls = {
    .kind = &kind_hybrid_deployable,
    .access = COR_READ | COR_CREATE | COR_UPDATE,
    .fields = COR_STRINGS(
        ANNOTATION_FIELD(HYB_ASSEMBLED_FROM), ANNOTATION_FIELD(HYB_DISCOVERY),
        HEALTH_DEPLOYABLE_FIELDS, "spec.placement", "spec.hybridtemplates.deployerType",
        "spec.hybridtemplates.template.apiVersion", "spec.hybridtemplates.template.kind",
        "spec.hybridtemplates.template.metadata.name",
        "spec.hybridtemplates.template.metadata.namespace"),
    .indexes = COR_INDEXES(&asm_index_origin),
    .is_optional = true,
    .is_cluster_wide = true,
};

static const struct cor_watch hybrid_rules = {
    .kind = &kind_hybrid_placement_rule,
    .access = COR_CREATE,
    .fields = COR_STRINGS("spec"),
    .indexes = COR_INDEXES(&asm_hybrid_rules_by_cluster),
    .is_optional = true,
    .is_cluster_wide = true,
};

static const struct cor_watch ocm_rules = {
    .kind = &kind_ocm_placement_rule,
    .access = COR_CREATE,
    .fields = COR_STRINGS("spec"),
    .indexes = COR_INDEXES(&asm_ocm_rules_by_cluster),
    .is_optional = true,
    .is_cluster_wide = true,
};

/* What tells whether a source may be taken over. The rest is read when it is captured. */
static const char *const source_fields[] = {
    ANNOTATION_FIELD(HYB_HOSTING),
    ANNOTATION_FIELD(HYB_HOSTING_DEPLOYABLE),
    ANNOTATION_FIELD(HYB_HOSTING_MANIFEST_WORK),
    ANNOTATION_FIELD(HYB_DEPLOYER_TYPE),
    ANNOTATION_FIELD(HYB_DEPENDENCY_FROM),
    NULL,
};

static const struct cor_watch manifest_works = {
    .kind = &kind_manifest_work,
    .access = COR_READ | COR_UPDATE,
    .fields = source_fields,
    .wakes_on_any_write = true,
    .is_optional = true,
    .is_cluster_wide = true,
};

static const struct cor_watch ocm_deployables = {
    .kind = &kind_ocm_deployable,
    .access = COR_READ | COR_UPDATE,
    .fields = source_fields,
    .wakes_on_any_write = true,
    .is_optional = true,
    .is_cluster_wide = true,
};

static const struct cor_watch listed_objects = {
    .access = COR_READ | COR_UPDATE,
    .fields = source_fields,
    .reads_managed_fields = true,
};

static const struct cor_watch clusters = {.indexes = COR_INDEXES(HYB_CLUSTER_INDEXES)};

static bool configure(struct cor_setup *setup, struct cor_error *err)
{
    hyb_watch_clusters(setup, &clusters);
    hyb_watch_deployers(setup);
    return hyb_configure(setup, &listed_objects, err);
}

const struct cor_controller assembler_controller = {
    .name = "assembler",
    .primary = &assemblers,
    .watches = COR_WATCHES(&applications, &hdpls, &hybrid_rules, &ocm_rules, &manifest_works,
                           &ocm_deployables),
    .flags = hyb_flags,
    .configure = configure,
    .reconcile_object = reconcile,
    .report = asm_report,
    .tracks_reads = true,
};
