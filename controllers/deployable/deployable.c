#include "deployable/deployable.h"

#include "deployable/internal.h"
#include "shared/selectors.h"

void dpl_add_health(struct dpl_instance *instance, struct health health, const char *reason)
{
    if (health.state <= instance->health.state)
        return;
    instance->health = health;
    instance->reason = reason;
}

void dpl_add_progress(struct dpl_instance *instance, const char *cause)
{
    dpl_add_health(instance, health_make(HEALTH_PROGRESSING, "%s", cause), NULL);
}

const char *dpl_first_target_for(struct dpl_context *ctx, const struct dpl_instance *instance,
                                 const json_t *object)
{
    const char *ns = object ? cor_namespace(object) : instance->target->ns;
    const char *earlier =
        cor_get_str(ctx->first_targets, ns, cor_kind_name(object), cor_name(object));
    if (!earlier)
        cor_set_str(ctx->first_targets, instance->target->key, ns, cor_kind_name(object),
                    cor_name(object));
    return earlier;
}

bool dpl_want(struct dpl_context *ctx, const json_t *object)
{
    if (dpl_is_wanted(ctx, object))
        return false;
    cor_auto_free char *group = hyb_group_new(object);
    cor_set_bool(ctx->wanted, true, group, cor_kind_name(object), cor_namespace(object),
                 cor_name(object));
    return true;
}

bool dpl_is_wanted(const struct dpl_context *ctx, const json_t *object)
{
    cor_auto_free char *group = hyb_group_new(object);
    return cor_has(ctx->wanted, group, cor_kind_name(object), cor_namespace(object),
                   cor_name(object));
}

/* Adds the finalizer. Returns whether it was missing. */
static bool plan_finalizer(struct cor_plan *plan, const json_t *hdpl)
{
    if (meta_contains(cor_get(hdpl, "metadata", "finalizers"), HYB_FINALIZER))
        return false;
    json_auto_t *want = cor_copy(hdpl);
    cor_push(want, cor_str_new(HYB_FINALIZER), "metadata", "finalizers");
    return cor_plan_update(plan, hdpl, want, "it needs the finalizer");
}

static void remove_finalizer(struct cor_plan *plan, const json_t *hdpl)
{
    json_auto_t *want = cor_copy(hdpl);
    cor_unset(want, "metadata", "finalizers");
    cor_each (finalizer, cor_get(hdpl, "metadata", "finalizers")) {
        if (!cor_is(finalizer, HYB_FINALIZER))
            cor_append(want, finalizer, "metadata", "finalizers");
    }
    cor_plan_update(plan, hdpl, want, "its children have gone");
}

/* Each in a group of its own, so that one refusal holds up no other. */
void dpl_plan_deletion(const struct dpl_context *ctx, const json_t *child, const char *why)
{
    cor_plan_group(ctx->plan, cor_uid(child), DPL_OTHER);
    cor_plan_delete(ctx->plan, child, COR_BACKGROUND, why);
}

/* For an hdpl that is being deleted: deletes all its children, and after them the finalizer. */
static void plan_teardown(const struct dpl_context *ctx)
{
    cor_each_member (ns, children, ctx->children) {
        cor_each (child, children)
            dpl_plan_deletion(ctx, child, "its Deployable is being deleted");
    }
    if (cor_plan_has_steps(ctx->plan))
        return;

    struct cor_error err;
    if (dpl_check_children_known(ctx->view, ctx->hdpl, &err))
        remove_finalizer(ctx->plan, ctx->hdpl);
    else
        cor_plan_refuse(ctx->plan, DPL_OTHER, &err);
}

/* For an hdpl that does not exist: fails if objects still bear its marks, so that the runtime logs
 * it once. They are left alone, since a restore may be about to bring the hdpl back. */
static bool check_no_orphans(const struct cor_view *view, struct cor_key key, struct cor_error *err)
{
    json_auto_t *hosted = dpl_hosted_new(view, key);
    cor_each (object, hosted) {
        if (cor_is_deleting(object) || cor_controller_of(object))
            continue;
        cor_auto_free char *its_key = hyb_key_new(object);
        return cor_fail(
            err, COR_E_INVALID,
            "it does not exist; objects with its marks, such as %s '%s', are left alone",
            cor_kind_name(object), its_key);
    }
    return true;
}

static bool plan_objects(struct dpl_context *ctx, struct dpl_instance *instance,
                         struct cor_error *err)
{
    if (!hyb_check_content(ctx->view, cor_namespace(ctx->hdpl), instance->template, err))
        return false;
    instance->is_stub = dpl_is_stub(ctx, instance->target->type, instance->template);
    if (instance->is_stub && !dpl_plan_any_answer(ctx, instance, err))
        return false;

    bool has_main = instance->target->is_remote ? dpl_plan_in_cluster(ctx, instance, err)
                                                : dpl_plan_on_hub(ctx, instance, err);
    return has_main && (instance->same_as || dpl_plan_dependencies(ctx, instance, err));
}

static void deploy(struct dpl_context *ctx, const struct dpl_target *target)
{
    const json_t *entry = hyb_template_entry(ctx->hdpl, target->type);
    if (!entry) {
        dpl_status_skipped(ctx, target);
        return;
    }

    struct cor_error err;
    cor_plan_group(ctx->plan, target->key, DPL_TARGET);
    json_auto_t *template = hyb_normalised_new(cor_get(entry, "template"), &err);
    struct dpl_instance instance = {.target = target, .template = template};
    if (!template || !plan_objects(ctx, &instance, &err)) {
        cor_plan_fail(ctx->plan, &err);
        dpl_add_health(&instance, health_make(HEALTH_FAILED, "%s", err.message),
                       hyb_reason_of(&err));
    }
    dpl_status_entry(ctx, &instance);
}

static void converge(struct dpl_context *ctx)
{
    struct cor_error err;
    cor_auto(dpl_targets) targets = dpl_placement_new(ctx->view, ctx->hdpl, ctx->children, &err);
    if (!targets) {
        cor_plan_refuse(ctx->plan, DPL_OTHER, &err);
        dpl_status_unresolved(ctx, &err);
        return;
    }

    dpl_status_begin(ctx);
    for (size_t i = 0; i < targets->len; i++)
        deploy(ctx, &targets->items[i]);
    dpl_plan_pruning(ctx, targets);
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    const json_t *hdpl = cor_view_get(view, &kind_hybrid_deployable, key);
    if (!hdpl)
        return check_no_orphans(view, key, err);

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
        plan_teardown(&ctx);
    else if (cor_has(hdpl, "spec", "placement") && !plan_finalizer(plan, hdpl) &&
             !dpl_plan_job_records(&ctx))
        converge(&ctx);

    /* The status waits for the pass that sees these writes, unless one of them fails. */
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
                          ANNOTATION_FIELD(HYB_DISCOVERED_TYPES), "spec", "status"),
    .indexes = COR_INDEXES(&cor_index_namespace, &hyb_index_label_value),
    .is_cluster_wide = true,
};

#define CHILD_FIELDS                                                                               \
    ANNOTATION_FIELD(HYB_HOSTING), ANNOTATION_FIELD(HYB_HOSTING_DEPLOYABLE),                       \
        ANNOTATION_FIELD(HYB_HOSTING_MANIFEST_WORK), ANNOTATION_FIELD(HYB_DEPENDENCY_FROM),        \
        ANNOTATION_FIELD(HYB_OUTPUT_OF)

/* Neither a dependency's content nor a child's status is kept, so any write may be a change. */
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
                          ANNOTATION_FIELD(HYB_TEMPLATE_HASH), DPL_WORK_FIELDS),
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

static bool configure(struct cor_setup *setup, struct cor_error *err)
{
    static const char *const cluster_fields[] = {HYB_CLUSTER_FIELDS, NULL};
    hyb_watch_clusters(setup, cluster_fields);
    hyb_watch_deployers(setup);
    return hyb_configure(setup, &hub_objects, err);
}

const struct cor_controller deployable_controller = {
    .name = "deployable",
    .primary = &hdpls,
    .watches = COR_WATCHES(&manifest_works, &ocm_deployables, &hybrid_rules, &ocm_rules,
                           &placements, &placement_decisions, &applications, &deployer_sets),
    .flags = hyb_flags,
    .configure = configure,
    .reconcile = reconcile,
    .report = dpl_report,
    .has_finalizer = true,
    .tracks_reads = true,
};
