#include "deployable/deployable.h"

#include "deployable/internal.h"
#include "shared/selectors.h"

static bool plan_objects(struct dpl_context *ctx, struct dpl_instance *instance,
                         struct cor_error *err)
{
    if (!hyb_check_content(ctx->view, cor_namespace(ctx->hdpl), instance->template, err))
        return false;
    instance->is_stub = dpl_is_stub(ctx->hdpl, instance->target->type, instance->template);
    if (instance->is_stub && !dpl_plan_any_answer(ctx, instance, err))
        return false;

    bool has_main = instance->target->is_remote ? dpl_plan_in_cluster(ctx, instance, err)
                                                : dpl_plan_on_hub(ctx, instance, err);
    return has_main && (instance->same_as || dpl_plan_dependencies(ctx, instance, err));
}

static void deploy(struct dpl_context *ctx, struct dpl_rollout *rollout,
                   struct dpl_instance instance)
{
    struct cor_error err;
    cor_plan_group(ctx->plan, instance.target->key, DPL_TARGET);
    json_auto_t *template =
        hyb_normalised_new(hyb_template_of(instance.source, instance.target->type), &err);
    instance.template = template;
    bool is_planned = template && plan_objects(ctx, &instance, &err);
    if (!is_planned) {
        cor_plan_fail(ctx->plan, &err);
        dpl_add_health(&instance, cor_health(COR_HEALTH_FAILED, "%s", err.message),
                       hyb_reason_of(&err));
    }
    dpl_rollout_observe(rollout, &instance, is_planned ? NULL : &err);
    dpl_status_entry(ctx, &instance);
}

static void leave_alone(struct dpl_context *ctx, struct dpl_rollout *rollout,
                        struct dpl_instance instance)
{
    ctx->has_unplanned_target |= !instance.target->is_remote;
    dpl_add_progress(&instance, "it waits for its turn in the rollout");
    dpl_rollout_observe(rollout, &instance, NULL);
    dpl_status_entry(ctx, &instance);
}

static void plan_target(struct dpl_context *ctx, struct dpl_rollout *rollout,
                        const struct dpl_target *target)
{
    if (!hyb_template_entry(ctx->hdpl, target->type)) {
        dpl_status_skipped(ctx, target);
        return;
    }
    struct dpl_instance instance = {.target = target};
    dpl_rollout_choose(rollout, &instance);
    if (instance.source)
        deploy(ctx, rollout, instance);
    else
        leave_alone(ctx, rollout, instance);
}

static void converge(struct dpl_context *ctx)
{
    /* These must be stored before any child is written, so each takes a reconcile of its own. */
    if (cor_plan_add_finalizer(ctx->plan, ctx->hdpl, HYB_FINALIZER) || dpl_plan_job_records(ctx))
        return;

    struct cor_error err;
    dpl_auto_targets targets = {0};
    if (!dpl_find_targets(ctx->view, ctx->hdpl, &targets, &err)) {
        cor_plan_refuse(ctx->plan, DPL_OTHER, &err);
        dpl_status_unresolved(ctx, &err);
        return;
    }

    /* We take an answer only from a cluster that is on record as asked, so that comes first too. */
    if (dpl_plan_questions(ctx, &targets))
        return;

    cor_auto(dpl_rollout) rollout = dpl_rollout_new(ctx, &targets);
    dpl_status_begin(ctx);
    for (size_t i = 0; i < targets.len; i++)
        plan_target(ctx, rollout, &targets.items[i]);
    dpl_rollout_finish(rollout);
    if (!ctx->has_unplanned_target)
        dpl_plan_pruning(ctx, &targets);
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    const json_t *hdpl = cor_view_get(view, &kind_hybrid_deployable, key);
    if (!hdpl)
        return dpl_check_no_orphans(view, key, err);

    json_auto_t *children = dpl_children_new(view, hdpl);
    json_auto_t *wanted = cor_object_new();
    json_auto_t *first_targets = cor_object_new();
    json_auto_t *unhealthy = cor_object_new();
    json_auto_t *finished = dpl_finished_jobs_new(hdpl);
    struct dpl_context ctx = {
        .view = view,
        .plan = plan,
        .hdpl = hdpl,
        .children = children,
        .wanted = wanted,
        .first_targets = first_targets,
        .unhealthy = unhealthy,
        .finished = finished,
    };

    if (cor_is_deleting(hdpl))
        dpl_plan_teardown(&ctx);
    else if (cor_has(hdpl, "spec", "placement"))
        converge(&ctx);

    /*
     * A status written now would describe the children as they were before these writes. So
     * reconcile again when they have landed, and report then. If one fails, the status says so at
     * once.
     */
    if (cor_plan_has_steps(plan))
        cor_plan_again(plan);
    return true;
}

/* An hdpl that is gone has no recorded reads, so the objects that it left behind must name it. */
static void wake_host(const struct cor_view *view, const json_t *object,
                      struct cor_wakeups *wakeups)
{
    (void)view;
    hyb_wake_key(wakeups, hyb_host_of(object));
}

static const struct cor_watch hdpls = {
    .kind = &kind_hybrid_deployable,
    .access = COR_UPDATE | COR_UPDATE_STATUS,
    .fields = COR_STRINGS("metadata.finalizers", "metadata.generation",
                          ANNOTATION_FIELD(HYB_ASSEMBLED_FROM), ANNOTATION_FIELD(HYB_FINISHED_JOBS),
                          ANNOTATION_FIELD(HYB_PLACEMENT), ANNOTATION_FIELD(HYB_DISCOVERY),
                          ANNOTATION_FIELD(HYB_DISCOVERED_TYPES),
                          ANNOTATION_FIELD(HYB_ASKED_CLUSTERS), ROLLOUT_FIELDS, "spec", "status"),
    .indexes = COR_INDEXES(&cor_index_namespace, &hyb_index_label_value),
    .is_cluster_wide = true,
};

#define CHILD_FIELDS                                                                               \
    ANNOTATION_FIELD(HYB_HOSTING), ANNOTATION_FIELD(HYB_HOSTING_DEPLOYABLE),                       \
        ANNOTATION_FIELD(HYB_HOSTING_MANIFEST_WORK), ANNOTATION_FIELD(HYB_DEPENDENCY_FROM),        \
        ANNOTATION_FIELD(HYB_OUTPUT_OF)

/*
 * We cache only the metadata of these, and read an object whole when we need a dependency's content
 * or a child's status. A new resource version is all that shows that either may have changed.
 */
static const struct cor_watch hub_objects = {
    .access = COR_READ | COR_CREATE | COR_UPDATE | COR_DELETE,
    .fields = COR_STRINGS(CHILD_FIELDS, ANNOTATION_FIELD(HYB_TEMPLATE_HASH)),
    .indexes = COR_INDEXES(&hyb_index_host, &dpl_index_output),
    .map = wake_host,
    .wakes_on_any_write = true,
};

static const struct cor_watch manifest_works = {
    .kind = &kind_manifest_work,
    .access = COR_READ | COR_CREATE | COR_UPDATE | COR_DELETE,
    .fields = COR_STRINGS(CHILD_FIELDS, ANNOTATION_FIELD(HYB_DISCOVERY),
                          ANNOTATION_FIELD(HYB_TEMPLATE_HASH), ANNOTATION_FIELD(AGENT_ADOPT),
                          DPL_WORK_FIELDS),
    .indexes = COR_INDEXES(&hyb_index_host, &dpl_index_output),
    .map = wake_host,
    .is_optional = true,
    .is_cluster_wide = true,
};

static const struct cor_watch ocm_deployables = {
    .kind = &kind_ocm_deployable,
    .access = COR_READ | COR_CREATE | COR_UPDATE | COR_DELETE,
    .fields =
        COR_STRINGS(CHILD_FIELDS, ANNOTATION_FIELD(HYB_DISCOVERY), "spec.template", "status.phase",
                    "status.reason", "status.message", "status.resourceStatus"),
    .indexes = COR_INDEXES(&hyb_index_host, &dpl_index_output),
    .map = wake_host,
    .is_optional = true,
    .is_cluster_wide = true,
};

static const struct cor_watch hybrid_rules = {
    .kind = &kind_hybrid_placement_rule,
    .fields = COR_STRINGS("spec", "status.decisions"),
    .is_optional = true,
    .is_cluster_wide = true,
};

static const struct cor_watch ocm_rules = {
    .kind = &kind_ocm_placement_rule,
    .fields = COR_STRINGS("spec", "status.decisions"),
    .is_optional = true,
    .is_cluster_wide = true,
};

static const struct cor_watch placements = {
    .kind = &kind_placement,
    .fields = COR_STRINGS("spec.numberOfClusters", "status.numberOfSelectedClusters"),
    .is_optional = true,
    .is_dispensable = true,
    .is_cluster_wide = true,
};

static const struct cor_watch placement_decisions = {
    .kind = &kind_placement_decision,
    .fields = COR_STRINGS("status.decisions.clusterName"),
    .indexes = COR_INDEXES(&dpl_index_decision_of),
    .is_optional = true,
    .is_dispensable = true,
    .is_cluster_wide = true,
};

static const struct cor_watch applications = {
    .kind = &kind_application,
    .fields = COR_STRINGS(ANNOTATION_FIELD(HYB_PLACEMENT), "spec.selector", "spec.componentKinds"),
    .indexes = COR_INDEXES(&index_selector_values, &index_selector_operators),
    .is_optional = true,
    .is_dispensable = true,
    .is_cluster_wide = true,
};

static const struct cor_watch deployer_sets = {
    .kind = &kind_deployer_set,
    .fields = COR_STRINGS("spec.defaultDeployer", "spec.deployers.key", "spec.deployers.spec.type"),
    .is_optional = true,
    .is_cluster_wide = true,
};

static const struct cor_watch clusters = {
    .fields = COR_STRINGS(HYB_CLUSTER_FIELDS),
    .indexes = COR_INDEXES(HYB_CLUSTER_INDEXES),
};

static bool configure(struct cor_setup *setup, struct cor_error *err)
{
    hyb_watch_clusters(setup, &clusters);
    hyb_watch_deployers(setup);
    return hyb_configure(setup, &hub_objects, err);
}

const struct cor_controller deployable_controller = {
    .name = "deployable",
    .primary = &hdpls,
    .watches =
        COR_WATCHES(&manifest_works, &ocm_deployables, &hybrid_rules, &ocm_rules, &placements,
                    &placement_decisions, &applications, &deployer_sets, &rollout_policies),
    .flags = hyb_flags,
    .configure = configure,
    .reconcile = reconcile,
    .report = dpl_report,
    .meter = &dpl_meter,
    .has_finalizer = true,
    .tracks_reads = true,
};
