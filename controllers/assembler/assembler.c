#include "assembler/assembler.h"

#include "assembler/adoption.h"
#include "assembler/application.h"
#include "assembler/naming.h"
#include "assembler/placement.h"
#include "assembler/report.h"
#include "shared/hybrid/health.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/clusters.h"
#include "shared/hybrid/deployers.h"
#include "shared/hybrid/lookup.h"
#include "shared/hybrid/settings.h"

/* Each component has a group of its own, so that one failure does not stop the rest. */
static void plan_components(struct asm_assembly *assembly, const char *field, const json_t *refs,
                            const char *cluster)
{
    cor_each (ref, refs) {
        const char *kind = cor_kind_name(ref);
        cor_auto_free char *subject =
            cor_format("%s[%zu] (%.63s%s'%.253s')", field, cor_index_of(ref), kind,
                       *kind ? " " : "", cor_get_str_or(ref, "", "name"));
        cor_plan_group(assembly->plan, subject, 0);

        struct cor_error err;
        cor_auto(asm_component) component = asm_component_new(ref, cluster);
        if (!asm_plan_component(assembly, component, &err)) {
            cor_wrap(&err, "%s", subject);
            cor_plan_fail(assembly->plan, &err);
            assembly->has_failed = true;
        }
    }
}

static void assemble(struct asm_assembly *assembly, const json_t *assembler)
{
    asm_plan_selector(assembly->plan, assembly->application);
    plan_components(assembly, "hubComponents", cor_get(assembler, "spec", "hubComponents"), NULL);
    cor_each (entry, cor_get(assembler, "spec", "managedClustersComponents")) {
        cor_auto_free char *field =
            cor_format("managedClustersComponents[%zu].components", cor_index_of(entry));
        plan_components(assembly, field, cor_get(entry, "components"),
                        cor_get_str_or(entry, "", "cluster"));
    }

    /* A component that has failed may not have said which hdpl is its own. */
    if (!assembly->has_failed)
        asm_plan_departures(assembly, cor_get(assembler, "status", "hybridDeployables"));
    asm_draft_status(assembly);
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    const json_t *assembler = cor_view_get(view, &kind_application_assembler, key);
    if (!assembler || cor_is_deleting(assembler))
        return true; /* Its hdpls stay, and with them all that is deployed. */

    if (!hyb_is_served(view, &kind_application))
        return hyb_fail_unserved(err, &kind_application);
    if (!hyb_is_served(view, &kind_hybrid_deployable))
        return hyb_fail_unserved(err, &kind_hybrid_deployable);

    const json_t *application = cor_view_get(view, &kind_application, key);
    if (!application) {
        asm_plan_new_application(plan, assembler);
        cor_plan_again(plan); /* Its UID is in the label of every hdpl. */
        return true;
    }
    if (!asm_check_application(application, assembler, err))
        return false;

    cor_auto(asm_assembly) assembly = asm_assembly_new(view, plan, application);
    assemble(assembly, assembler);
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
    .fields = COR_STRINGS("spec.selector", "spec.componentKinds"),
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
    .indexes = COR_INDEXES(&asm_hdpls_by_origin),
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

static bool configure(struct cor_setup *setup, struct cor_error *err)
{
    hyb_watch_clusters(setup, NULL);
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
    .reconcile = reconcile,
    .report = asm_report,
    .tracks_reads = true,
};
