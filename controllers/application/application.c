#include "application/application.h"

#include "application/components.h"
#include "application/couriers.h"
#include "application/handover.h"
#include "application/placement.h"
#include "application/readiness.h"
#include "application/report.h"
#include "application/request.h"
#include "shared/hybrid/health.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/clusters.h"
#include "shared/hybrid/lookup.h"
#include "shared/hybrid/settings.h"
#include "shared/selectors.h"

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    const json_t *app = cor_view_get(view, &kind_application, key);
    if (appl_plan_completion(view, app, plan))
        return true; /* That change wakes it again, with discovery off. */

    appl_plan_couriers(view, key, app, plan);
    if (!appl_is_ours(app) || cor_is_deleting(app))
        return true;

    json_auto_t *components = appl_components_new(view, app, err);
    if (!components) {
        cor_plan_refuse(plan, 0, err);
        return true;
    }
    appl_record_components(app, components, plan);
    appl_record_readiness(view, app, components, plan);
    appl_plan_placement(view, app, plan);
    appl_plan_assembler(view, app, components, plan);
    return true;
}

/*
 * An Application that is gone has no recorded reads, so its wrappers must name it. The first list
 * comes this way too, which cleans up after Applications that were deleted while we were down.
 */
static void wake_source(const struct cor_view *view, const json_t *wrapper,
                        struct cor_wakeups *wakeups)
{
    (void)view;
    hyb_wake_key(wakeups, cor_annotation(wrapper, HYB_SOURCE_OBJECT));
}

static const struct cor_watch applications = {
    .kind = &kind_application,
    .access = COR_UPDATE | COR_UPDATE_STATUS,
    .fields = COR_STRINGS("*", ("!metadata.annotations[" COR_LAST_APPLIED_ANNOTATION "]")),
    .indexes = COR_INDEXES(&index_selector_values, &index_selector_operators),
    .is_cluster_wide = true,
};

static const struct cor_watch assemblers = {
    .kind = &kind_application_assembler,
    .access = COR_CREATE,
    .is_optional = true,
    .is_cluster_wide = true,
};

static const struct cor_watch manifest_works = {
    .kind = &kind_manifest_work,
    .access = COR_CREATE | COR_UPDATE | COR_DELETE,
    .fields = COR_STRINGS(ANNOTATION_FIELD(HYB_HOSTING), "spec.workload.manifests"),
    .indexes = COR_INDEXES(&appl_wrappers_by_source, &appl_index_discovered),
    .map = wake_source,
    .is_optional = true,
    .is_cluster_wide = true,
};

static const struct cor_watch ocm_deployables = {
    .kind = &kind_ocm_deployable,
    .access = COR_CREATE | COR_UPDATE | COR_DELETE,
    .fields = COR_STRINGS(ANNOTATION_FIELD(HYB_HOSTING), "spec.template"),
    .indexes = COR_INDEXES(&appl_wrappers_by_source, &appl_index_discovered),
    .map = wake_source,
    .is_optional = true,
    .is_cluster_wide = true,
};

#define AGENT_FIELDS                                                                               \
    ANNOTATION_FIELD(HYB_HOSTING_DEPLOYABLE), ANNOTATION_FIELD(HYB_HOSTING_MANIFEST_WORK)

static const struct cor_watch hdpls = {
    .kind = &kind_hybrid_deployable,
    .access = COR_UPDATE,
    .fields =
        COR_STRINGS(AGENT_FIELDS, ANNOTATION_FIELD(HYB_ASSEMBLED_FROM),
                    ANNOTATION_FIELD(HYB_PLACEMENT), "spec.placement", HEALTH_DEPLOYABLE_FIELDS),
    .indexes = COR_INDEXES(&cor_index_namespace, &hyb_index_label_value),
    .is_optional = true,
    .is_cluster_wide = true,
};

/* Their status is not kept, so any write may be a change. */
static const struct cor_watch listed_objects = {
    .access = COR_READ,
    .fields = COR_STRINGS(AGENT_FIELDS),
    .indexes = COR_INDEXES(&cor_index_namespace, &hyb_index_label_value),
    .wakes_on_any_write = true,
};

static bool configure(struct cor_setup *setup, struct cor_error *err)
{
    hyb_watch_clusters(setup, NULL);
    return hyb_configure(setup, &listed_objects, err);
}

const struct cor_controller application_controller = {
    .name = "application",
    .primary = &applications,
    .watches = COR_WATCHES(&assemblers, &manifest_works, &ocm_deployables, &hdpls),
    .flags = hyb_flags,
    .configure = configure,
    .reconcile = reconcile,
    .report = appl_report,
    .tracks_reads = true,
};
