/*
 * The controller `discovery`: it answers the hub's two questions about the cluster's own objects.
 *
 * A stub names one object, and gets that object as its manifest. A work with an Application asks
 * for all that the Application selects, and gets a report of each: see reports.c. Neither is
 * applied.
 */
#include "agent/internal.h"

bool agent_is_for_discovery(const json_t *work)
{
    return hyb_discovery_is(work, HYB_ENABLED) || hyb_discovery_is(work, HYB_COMPLETED) ||
           hyb_application_in(work);
}

/* Stubs. */

static bool answer(const struct cor_view *view, const json_t *stub, const json_t *object,
                   struct cor_plan *plan, struct cor_error *err)
{
    json_auto_t *capture = agent_capture_new(view, object, err);
    if (!capture)
        return false;
    json_auto_t *want = cor_copy(stub);
    hyb_set_payload(want, 0, capture);
    cor_set_annotation(want, HYB_DISCOVERY, HYB_COMPLETED);
    cor_plan_update(plan, stub, want, "the hub has asked for the object");
    return true;
}

static bool plan_answer(const struct cor_view *view, const json_t *stub, struct cor_plan *plan,
                        struct cor_error *err)
{
    if (!agent_check_size(stub, err))
        return false;
    cor_auto_free struct agent_manifests *manifests = agent_manifests_new(view, stub);
    if (manifests->len != 1)
        return cor_fail(err, COR_E_INVALID, "a stub must have exactly one manifest");

    struct agent_manifest *manifest = &manifests->items[0];
    struct cor_error *refusal = &manifest->refusal;
    const json_t *object = agent_object_of(view, manifest);
    if (object && refusal->code == COR_OK && answer(view, stub, object, plan, refusal))
        return true;
    if (refusal->code == COR_E_INVALID)
        cor_blame(refusal, AGENT_NOT_REPORTED);
    else if (object)
        return cor_fail(err, refusal->code, "%s", refusal->message);

    json_auto_t *results = cor_object_new();
    cor_edit_object(results, manifest->hash);
    agent_set_status(view, stub, manifests, results, plan);
    return true;
}

/* Searches. */

bool agent_search_matches(const json_t *app, const json_t *object)
{
    json_auto_t *kinds = hyb_component_kinds_new(app);
    cor_auto_free char *group = hyb_group_new(object);
    return cor_has(kinds, cor_kind_name(object), group) && hyb_selects(app, object) &&
           (hyb_asks_for_all_namespaces(app) ||
            cor_str_equal(cor_namespace(object), cor_namespace(app)));
}

struct search {
    const struct cor_view *view;
    struct cor_plan *plan;
    const json_t *work;
    const json_t *app;
    const struct cor_kind *kind; /* that is being searched */
    size_t matches;
};

static void consider(void *arg, const json_t *object)
{
    struct search *search = arg;
    if (!cor_controller_of(object) && hyb_selects(search->app, object) &&
        ++search->matches <= AGENT_MOST_REPORTS)
        agent_plan_report(search->view, cor_namespace(search->work), search->kind, object,
                          search->plan);
}

static json_t *namespaces_new(const struct search *search, const struct cor_kind *kind)
{
    json_auto_t *namespaces = cor_object_new();
    if (hyb_asks_for_all_namespaces(search->app))
        cor_view_index_values(search->view, kind, &cor_index_namespace, namespaces);
    else
        meta_add_key(namespaces, cor_namespace(search->app));
    return cor_sorted_keys_new(namespaces);
}

/* A kind that the cluster lacks has no objects. */
static bool search_kind(struct search *search, struct cor_kind_query query, struct cor_error *err)
{
    const struct cor_kind *kind = cor_view_find_kind(search->view, query, err);
    if (!kind)
        return err->code == COR_E_NOT_FOUND;
    bool may_be_cluster_scoped =
        hyb_asks_for_all_namespaces(search->app) && !agent_is_confined(search->view);
    if (cor_kind_equal(kind, &cor_kind_secret) ||
        (kind->is_cluster_scoped && !may_be_cluster_scoped))
        return true;
    if (!cor_view_watch(search->view, kind, err))
        return false;

    search->kind = kind;
    json_auto_t *namespaces = namespaces_new(search, kind);
    cor_each (ns, namespaces)
        cor_view_visit(search->view, kind, &cor_index_namespace, cor_as_str(ns), "", consider,
                       search);
    return search->matches <= AGENT_MOST_REPORTS ||
           cor_fail(err, COR_E_INVALID, "more than %d objects match", AGENT_MOST_REPORTS);
}

/* The hub searches every cluster, so a namespace that is closed to us simply has no matches. */
static bool plan_search(struct search *search, struct cor_error *err)
{
    struct cor_key own = {"", cor_namespace(search->app)};
    if (!hyb_asks_for_all_namespaces(search->app) &&
        !agent_check_reach(search->view, &cor_kind_namespace, own, err))
        return true;

    json_auto_t *kinds = hyb_component_kinds_new(search->app);
    cor_each_member (kind, groups, kinds) {
        cor_each_member (group, unused, groups) {
            if (!search_kind(search, (struct cor_kind_query){.group = group, .kind = kind}, err))
                return false;
        }
    }
    return true;
}

static bool reconcile(const struct cor_view *view, const json_t *work, struct cor_plan *plan,
                      struct cor_error *err)
{
    const json_t *app = hyb_application_in(work);
    if (app)
        return plan_search(&(struct search){.view = view, .plan = plan, .work = work, .app = app},
                           err);
    if (hyb_discovery_is(work, HYB_ENABLED))
        return plan_answer(view, work, plan, err);
    return !agent_is_own_report(work) || agent_plan_own_report(view, work, plan, err);
}

/* This comes after the reports have been stored, so the hub has them all when it sees True. */
static void report(const struct cor_view *view, const json_t *work, struct cor_plan *plan)
{
    cor_auto_free char *failures = cor_view_failures_new(view, NULL, NULL);
    if (hyb_application_in(work))
        cor_plan_set_condition(plan,
                               (struct cor_condition){
                                   .type = AGENT_DISCOVERED,
                                   .status = *failures ? "False" : "True",
                                   .reason = *failures ? "DiscoveryFailed" : "DiscoveryComplete",
                                   .message = *failures ? failures : "Every match is reported",
                                   .observed_generation = cor_generation(work),
                               });
    else if (*failures && hyb_discovery_is(work, HYB_ENABLED))
        agent_set_failed_status(work, failures, plan);
}

static const struct cor_watch works = {
    .kind = &kind_manifest_work,
    .cluster = AGENT_HUB,
    .access = COR_CREATE | COR_UPDATE | COR_UPDATE_STATUS | COR_DELETE,
    .fields = COR_STRINGS("metadata.generation", ANNOTATION_FIELD(HYB_DISCOVERY),
                          ANNOTATION_FIELD(HYB_HOSTING), ANNOTATION_FIELD(HYB_SOURCE_OBJECT),
                          ANNOTATION_FIELD(AGENT_UNWANTED_SINCE), "spec", "status"),
    .indexes = COR_INDEXES(&agent_index_manifest_kind, &agent_index_source),
};

const struct cor_controller agent_discovery_controller = {
    .name = "discovery",
    .primary = &works,
    .reconcile_object = reconcile,
    .report = report,
    .tracks_reads = true,
    .dynamic_access = COR_READ,
};
