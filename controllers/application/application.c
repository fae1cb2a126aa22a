#include "application/application.h"

#include "application/internal.h"
#include "shared/selectors.h"

/*
 * Several Applications can hold one hdpl. The oldest that names a rule places it, and each that
 * names another rule fails.
 */
static void place(const struct cor_view *view, const json_t *app, const json_t *hdpl,
                  struct cor_plan *plan)
{
    /* No namespace can have such a name, so the group is apart from those of the clusters. */
    cor_auto_free char *group = cor_format("Deployable '%s'", cor_name(hdpl));
    cor_plan_group(plan, group, 0);

    json_auto_t *apps = hyb_applications_of_new(view, hdpl);
    const json_t *first = hyb_deciding_application(apps);
    if (!cor_str_equal(hyb_rule_of(first), hyb_rule_of(app))) {
        struct cor_error err;
        hyb_fail(&err, HYB_APPLICATION_CONFLICT, "Application '%s' places %s by another rule",
                 cor_name(first), group);
        cor_plan_fail(plan, &err);
    } else if (cor_str_equal(cor_name(first), cor_name(app))) {
        json_auto_t *want = cor_copy(hdpl);
        cor_set_annotation(want, HYB_PLACEMENT, hyb_rule_of(app));
        if (!hyb_is_placed_by(hdpl, hyb_rule_of(app))) {
            cor_unset(want, "spec", "placement");
            cor_set_str(want, hyb_rule_of(app), "spec", "placement", "placementRef", "name");
        }
        cor_plan_update(plan, hdpl, want, "its Application names a rule");
    }
}

/* Points each hdpl of `app` at the rule that it names, if it names one. */
static void plan_placement(const struct cor_view *view, const json_t *app, struct cor_plan *plan)
{
    const char *rule = hyb_rule_of(app);
    json_auto_t *members = rule ? hyb_members_new(view, app) : NULL;
    cor_each (hdpl, members) {
        bool is_done = hyb_is_placed_by(hdpl, rule) && cor_str_equal(hyb_rule_of(hdpl), rule);
        if (!is_done && !hyb_is_being_assembled(hdpl))
            place(view, app, hdpl, plan);
    }
}

/* `targets` is NULL if they cannot be told. */
static bool plan_components(const struct cor_view *view, const json_t *app, const json_t *targets,
                            struct cor_plan *plan, struct cor_error *err)
{
    json_auto_t *found = appl_components_new(view, app, targets, err);
    if (!found)
        return false;
    auto_tally answers = {0};
    if (cor_len(targets) > 0)
        appl_tally_answers(view, app, targets, found, &answers);

    json_auto_t *components = appl_within_limit_new(found);
    appl_record_components(app, components, plan);
    appl_record_readiness(view, app, components, &answers, plan);
    plan_placement(view, app, plan);

    /* An assembler ends discovery, so one that is made too early lacks components for good. */
    bool is_mistargeted =
        meta_nonempty(cor_annotation(app, HYB_DISCOVERY_TARGET)) && cor_len(targets) == 0;
    if (!is_mistargeted && tally_state(&answers) == COR_HEALTH_HEALTHY)
        appl_plan_assembler(view, app, components, plan);
    return true;
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    const json_t *app = cor_view_get(view, &kind_application, key);
    if (appl_plan_completion(view, app, plan))
        return true; /* That change wakes it again, with discovery off. */

    /* A typing error in the target must not withdraw the Application from every cluster. */
    json_auto_t *targets = appl_targets_new(view, app, plan, err);
    if (!targets || !appl_plan_wrappers(view, key, app, targets, plan, err))
        cor_plan_refuse(plan, 0, err);
    if (appl_is_ours(app) && !cor_is_deleting(app) &&
        !plan_components(view, app, targets, plan, err))
        cor_plan_refuse(plan, 0, err);
    return true;
}

/*
 * An Application that is gone has no recorded reads, so its wrappers must name it. The first list
 * comes this way too, which cleans up after Applications that were deleted while we were down.
 */
static void wake_source(const struct cor_view *view, const json_t *wrapper,
                        struct cor_wakeups *wakeups)
{
    /* Without the list we cannot tell which are gone. When it is back, all wrappers come again. */
    if (!cor_view_shows(view, &kind_application))
        return;

    cor_auto_free char *text = cor_str_copy(cor_annotation(wrapper, HYB_SOURCE_OBJECT) ?: "");
    struct cor_key key = cor_key_split(text);
    if (*key.ns && !cor_view_get(view, &kind_application, key))
        cor_wake(wakeups, key);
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
    .fields =
        COR_STRINGS(ANNOTATION_FIELD(HYB_HOSTING), "metadata.generation", "spec.workload.manifests",
                    "status.conditions.type", "status.conditions.status",
                    "status.conditions.message", "status.conditions.observedGeneration"),
    .indexes = COR_INDEXES(&appl_index_source, &appl_index_copy, &appl_index_discovered),
    .map = wake_source,
    .is_optional = true,
    .is_cluster_wide = true,
};

static const struct cor_watch ocm_deployables = {
    .kind = &kind_ocm_deployable,
    .access = COR_CREATE | COR_UPDATE | COR_DELETE,
    .fields = COR_STRINGS(ANNOTATION_FIELD(HYB_HOSTING), "spec.template"),
    .indexes = COR_INDEXES(&appl_index_source, &appl_index_copy, &appl_index_discovered),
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

/* We cache only their metadata, so any new resource version may be a change of health. */
static const struct cor_watch listed_objects = {
    .access = COR_READ,
    .fields = COR_STRINGS(AGENT_FIELDS),
    .indexes = COR_INDEXES(&cor_index_namespace, &hyb_index_label_value),
    .wakes_on_any_write = true,
};

static const struct cor_watch clusters = {
    .fields = COR_STRINGS(HYB_CLUSTER_FIELDS),
    .indexes = COR_INDEXES(HYB_CLUSTER_INDEXES, &appl_index_cluster),
};

static bool configure(struct cor_setup *setup, struct cor_error *err)
{
    hyb_watch_clusters(setup, &clusters);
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
