/* The controller `manifestwork`: it copies each work from the hub, and reports back on it. */
#include "agent/internal.h"

#include <coracle/names.h>
#include <coracle/timestamp.h>

#include <string.h>

enum {
    FOR_EXPIRY = 1 /* the purpose of a write whose failure says nothing about the manifests */
};

static const struct cor_index index_work_name = {
    .field = "spec.manifestWorkName",
    .spans_namespaces = true,
};

/*
 * The AppliedManifestWork of the work `name`. Its own name has a hash of the hub's address, which
 * may change, so it is found by its spec.
 */
static const json_t *applied_work_for(const struct cor_view *view, const char *name)
{
    const json_t *oldest = NULL;
    cor_each (applied,
              cor_view_find(view, &kind_applied_manifest_work, &index_work_name, "", name)) {
        if (agent_manages(view, applied) && (!oldest || cor_compare_age(applied, oldest) < 0))
            oldest = applied;
    }
    return oldest;
}

/* The name that OCM's agent would give it, unless that is too long or another agent has it. */
static char *applied_name_new(const struct cor_view *view, const json_t *work)
{
    cor_auto_free char *usual = cor_format("%s-%s", agent_hub_hash(view).hex, cor_name(work));
    if (cor_is_dns_subdomain(usual) &&
        !cor_view_get(view, &kind_applied_manifest_work, (struct cor_key){"", usual}))
        return cor_take(&usual);

    cor_auto_free char *id = agent_id_new(view);
    cor_auto_free char *text = cor_format("%s/%s", id, cor_name(work));
    return cor_str_copy(cor_sha256(text, strlen(text)).hex);
}

static json_t *applied_work_new(const struct cor_view *view, const json_t *work)
{
    cor_auto_free char *name = applied_name_new(view, work);
    json_t *applied = hyb_object_new(&kind_applied_manifest_work, (struct cor_key){"", name});
    cor_set_str(applied, agent_hub_hash(view).hex, "spec", "hubHash");
    cor_set_str(applied, cor_name(work), "spec", "manifestWorkName");
    return applied;
}

/* Creates it, or takes it over from OCM's agent. Returns whether that takes a write. */
static bool plan_applied_work(const struct cor_view *view, const json_t *work,
                              const json_t *applied, struct cor_plan *plan)
{
    json_auto_t *want = cor_copy(applied) ?: applied_work_new(view, work);
    cor_auto_free char *id = agent_id_new(view);
    cor_set_str(want, id, "spec", "agentID");
    cor_add_finalizer(want, AGENT_APPLIED_FINALIZER);
    return agent_plan_write(plan, applied, want,
                            applied ? "this agent manages it" : "its work is new");
}

/*
 * Whether the hub has been restored from a backup since we made the copy. The UID then differs,
 * although our finalizer would have shown us a deletion. Or the spec differs, although an edit
 * would have raised the generation.
 */
static bool has_gone_back(const json_t *work, const json_t *copied)
{
    if (!cor_str_equal(cor_uid(work), cor_uid(copied)))
        return true;
    return cor_generation(work) <= cor_generation(copied) &&
           !cor_equal(cor_get(work, "spec"), cor_get(copied, "spec"));
}

/* The result that the hub's status shows for a manifest, or NULL. */
static json_t *reported_result_new(const json_t *work, const struct agent_manifest *manifest)
{
    const json_t *status = agent_stored_status(work, manifest);
    const json_t *complete = condition_in(status, "Complete");
    const json_t *applied = condition_in(status, "Applied");
    json_auto_t *result = cor_object_new();
    if (cor_is(complete, "True", "status"))
        cor_set_str(result, cor_get_str_or(complete, "", "message"), "complete");
    else if (!cor_is(applied, "True", "status") ||
             cor_get_int(applied, 0, "observedGeneration") != cor_generation(work))
        return NULL;
    return cor_take(&result);
}

/*
 * The results that still hold for these manifests. A failed one is left out, and so tried afresh.
 * Without a `copy` they come from the status on the hub, so that we do not apply again what OCM's
 * agent has applied or seen complete.
 */
static json_t *kept_results_new(const json_t *work, const struct agent_manifests *manifests,
                                const json_t *copy)
{
    json_auto_t *before = agent_results_in_new(copy);
    json_t *results = cor_object_new();
    agent_each_manifest (manifest, manifests) {
        if (!copy)
            cor_put(results, reported_result_new(work, manifest), manifest->hash);
        else if (manifest->refusal.code != COR_OK)
            agent_keep_results(results, before, manifest);
        else if (agent_was_applied(cor_get(before, manifest->hash)))
            cor_set(results, cor_get(before, manifest->hash), manifest->hash);
    }
    return results;
}

/* Returns whether the copy is out of date. */
static bool plan_copy(const struct cor_view *view, const json_t *work, const json_t *applied,
                      const struct agent_manifests *manifests, struct cor_plan *plan)
{
    const json_t *copy = agent_copy_of(view, applied);
    json_auto_t *copied = agent_work_in_new(copy);
    json_auto_t *to_copy = agent_work_to_copy_new(work);
    bool is_ours = agent_is_ours(view, applied);
    if (is_ours && cor_equal(copied, to_copy))
        return false;

    json_auto_t *want = cor_copy(copy) ?: agent_copy_new(view, applied);
    json_auto_t *results = kept_results_new(work, manifests, is_ours ? copy : NULL);
    agent_set_work(want, to_copy);
    agent_set_results(want, results);
    if (copied && has_gone_back(work, copied))
        cor_set_annotation(want, AGENT_RESTORED_AT, cor_timestamp(cor_view_now(view)).text);
    return agent_plan_write(plan, copy, want, "the hub has another version");
}

static bool deliver(const struct cor_view *view, const json_t *work, const json_t *applied,
                    struct cor_plan *plan, struct cor_error *err)
{
    if (!agent_check_size(work, err))
        return false;
    if (cor_plan_add_finalizer(plan, work, AGENT_WORK_FINALIZER) ||
        (!applied && plan_applied_work(view, work, NULL, plan))) {
        cor_plan_again(plan);
        return true;
    }

    /* `appliedwork` acts as soon as we take over from OCM's agent, so the copy comes first. */
    cor_auto_free struct agent_manifests *manifests = agent_manifests_new(view, work);
    if (plan_copy(view, work, applied, manifests, plan) ||
        plan_applied_work(view, work, applied, plan)) {
        cor_plan_again(plan);
        return true;
    }
    if (manifests->len == 0 && !agent_check_options(work, err))
        return false; /* Otherwise each manifest has that failure. */

    json_auto_t *results = agent_results_in_new(agent_copy_of(view, applied));
    agent_set_status(view, work, manifests, results, plan);
    cor_plan_group(plan, "", FOR_EXPIRY);
    agent_plan_expiry(view, work, plan);
    return true;
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    const json_t *work = cor_view_get(view, &kind_manifest_work, key);
    const json_t *applied = applied_work_for(view, key.name);
    if (!work)
        return agent_plan_eviction(view, key, applied, plan, err);
    if (cor_is_deleting(work))
        return agent_plan_withdrawal(view, work, applied, plan, err);

    /* In the first two cases the AppliedManifestWork is about to change, which wakes us again. */
    if (cor_is_deleting(applied) || agent_plan_end_of_eviction(applied, plan) ||
        agent_is_for_discovery(work))
        return true;
    return deliver(view, work, applied, plan, err);
}

static bool is_expiry(const struct cor_view *view)
{
    const struct cor_outcome *first = cor_view_outcome(view, 0);
    return first && first->purpose == FOR_EXPIRY;
}

static void report(const struct cor_view *view, const json_t *work, struct cor_plan *plan)
{
    cor_auto_free char *failures = cor_view_failures_new(view, NULL, NULL);
    if (*failures && !cor_is_deleting(work) && !is_expiry(view))
        agent_set_failed_status(work, failures, plan);
}

/* A work that is gone has no recorded reads, so what it has left in the cluster must name it. */
static void wake_work(const struct cor_view *view, const json_t *applied,
                      struct cor_wakeups *wakeups)
{
    if (agent_manages(view, applied))
        cor_wake(wakeups,
                 (struct cor_key){cor_view_setting(view, AGENT_SETTING_CLUSTER),
                                  cor_get_str_or(applied, "", "spec", "manifestWorkName")});
}

static bool configure(struct cor_setup *setup, struct cor_error *err)
{
    (void)err;
    agent_watch_copies(setup, COR_CREATE | COR_UPDATE);
    return true;
}

static const struct cor_watch works = {
    .kind = &kind_manifest_work,
    .cluster = AGENT_HUB,
    .access = COR_READ | COR_UPDATE | COR_UPDATE_STATUS | COR_DELETE,
    .fields =
        COR_STRINGS("metadata.finalizers", "metadata.generation", ANNOTATION_FIELD(AGENT_ADOPT),
                    ANNOTATION_FIELD(HYB_DISCOVERY), ANNOTATION_FIELD(HYB_HOSTING),
                    ANNOTATION_FIELD(HYB_SOURCE_OBJECT), "spec", "status"),
};

static const struct cor_watch applied_works = {
    .kind = &kind_applied_manifest_work,
    .access = COR_READ | COR_CREATE | COR_UPDATE | COR_UPDATE_STATUS | COR_DELETE,
    .fields = COR_STRINGS("metadata.finalizers", "spec", "status"),
    .indexes = COR_INDEXES(&index_work_name),
    .map = wake_work,
};

const struct cor_controller agent_manifest_work_controller = {
    .name = "manifestwork",
    .primary = &works,
    .watches = COR_WATCHES(&applied_works, &agent_hub_namespace, &agent_hub_crd),
    .configure = configure,
    .reconcile = reconcile,
    .report = report,
    .has_finalizer = true,
    .tracks_reads = true,
    .dynamic_access = COR_READ,
};
