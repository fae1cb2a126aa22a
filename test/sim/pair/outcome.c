#include "pair/outcome.h"

#include "census.h"
#include "manifests.h"
#include "nodes.h"
#include "others.h"
#include "pair/works.h"

#include "hybrid/agent.h"
#include "shared/hybrid/hybrid.h"

#include <coracle/patch.h>

static bool fail(const struct outcome *outcome, const json_t *object, const char *what)
{
    cor_auto_free char *id = object_id_new(object);
    cor_buf_printf(outcome->why, "%s %s", id, what);
    return false;
}

/* As far as the agent may see. */
static const json_t *in_cluster(const struct outcome *outcome, const json_t *manifest)
{
    if (!cluster_lets_agent_reach(outcome->servers, manifest))
        return NULL;
    return stored_as(outcome->servers->cluster, manifest);
}

static json_t *on_hub_new(const struct outcome *outcome, const struct cor_kind *kind)
{
    return cor_storage_list_new(outcome->servers->hub_site.ledger, kind);
}

static const json_t *work_named(const struct outcome *outcome, const char *name)
{
    return cor_storage_get(outcome->servers->hub_site.ledger, &kind_manifest_work,
                           (struct cor_key){CLUSTER, name});
}

/* Delivery. */

static bool has_strategy(const json_t *work, const json_t *manifest, const char *strategy)
{
    return cor_str_equal(work_strategy(work, manifest), strategy);
}

static bool is_as_asked(const struct outcome *outcome, const json_t *work, const json_t *manifest)
{
    const json_t *object = in_cluster(outcome, manifest);
    if (has_strategy(work, manifest, "ReadOnly"))
        return true;
    if (!object || has_strategy(work, manifest, "CreateOnly"))
        return object != NULL;
    if (has_strategy(work, manifest, "Update") && !audit_is_foreign(outcome->audit, object) &&
        !cor_equal(cor_get(object, "data"), cor_get(manifest, "data")))
        return false;
    return cor_is_converged(object, manifest);
}

/* Whether anybody but the agent's applies manages some of its fields. */
static bool has_other_manager(const json_t *object)
{
    return cor_find(cor_get(object, "metadata", "managedFields"), "operation", "Update") != NULL;
}

static bool is_excused(const struct outcome *outcome, const json_t *work, const json_t *manifest)
{
    const json_t *object = in_cluster(outcome, manifest);
    if (!object)
        return !cluster_has_room_for(outcome->servers, manifest) ||
               !cluster_lets_agent_reach(outcome->servers, manifest);
    if (work_adopts(work, manifest))
        return false;
    return audit_is_foreign(outcome->audit, object) ||
           (has_strategy(work, manifest, "ServerSideApply") && !hyb_host_of(work) &&
            has_other_manager(object));
}

static bool check_object(const struct outcome *outcome, const json_t *work, const json_t *manifest)
{
    if (!is_as_asked(outcome, work, manifest))
        return is_excused(outcome, work, manifest) ||
               fail(outcome, manifest, "is not as its work asks");

    const json_t *object = in_cluster(outcome, manifest);
    if (has_strategy(work, manifest, "ReadOnly") || audit_is_foreign(outcome->audit, object))
        return true;
    json_auto_t *owners = owning_works_new(object);
    return cor_has(owners, cor_name(work)) != work_orphans(work, manifest) ||
           fail(outcome, manifest, "has the wrong owners");
}

bool is_delivered(const struct outcome *outcome, const json_t *works)
{
    cor_each (work, works) {
        cor_each (manifest, work_manifests(work)) {
            if (!check_object(outcome, work, manifest))
                return false;
        }
    }
    return true;
}

/* The status of a work. */

static bool says(const json_t *status, const char *type)
{
    return cor_is(cor_find(cor_get(status, "conditions"), "type", type), "True", "status");
}

static bool is_current(const json_t *work, const char *type)
{
    return cor_get_int(cor_condition_of(work, type), 0, "observedGeneration") ==
           cor_generation(work);
}

/* The works of the stories ask for `data.v` alone. A Deployable's feedback shows in its Ready. */
static bool has_right_feedback(const json_t *work, const json_t *status, const json_t *object)
{
    if (!object || hyb_host_of(work) || !cor_has(manifest_config(work, object), "feedbackRules"))
        return true;
    const json_t *value = cor_find(cor_get(status, "statusFeedback", "values"), "name", "v");
    return cor_equal(cor_get(value, "fieldValue", "string"), cor_get(object, "data", "v"));
}

static bool check_status(const struct outcome *outcome, const json_t *work)
{
    const json_t *statuses = cor_get(work, "status", "resourceStatus", "manifests");
    if (!is_current(work, "Applied") || cor_len(statuses) != cor_len(work_manifests(work)))
        return fail(outcome, work, "has a status that is out of date");

    bool is_all_applied = true;
    cor_each (manifest, work_manifests(work)) {
        const json_t *status = cor_at(statuses, cor_index_of(manifest));
        if (!cor_is(status, cor_name(manifest), "resourceMeta", "name") ||
            says(status, "Available") != (in_cluster(outcome, manifest) != NULL))
            return fail(outcome, manifest, "has the wrong condition Available");
        if (says(status, "Applied") != is_as_asked(outcome, work, manifest))
            return fail(outcome, manifest, "has the wrong condition Applied");
        if (!has_right_feedback(work, status, in_cluster(outcome, manifest)))
            return fail(outcome, manifest, "has the wrong feedback");
        is_all_applied &= says(status, "Applied");
    }
    return says(cor_get(work, "status"), "Applied") == is_all_applied ||
           fail(outcome, work, "has the wrong condition Applied");
}

/* Discovery. */

static bool is_report(const json_t *work)
{
    return cor_annotation(work, HYB_SOURCE_OBJECT) && !hyb_application_in(work) &&
           !hyb_host_of(work);
}

static bool is_found_by(const json_t *app, const json_t *object)
{
    return cor_is_kind(object, &cor_kind_config_map) && hyb_selects(app, object) &&
           cor_str_equal(cor_namespace(app), cor_namespace(object));
}

static size_t count_reports(const json_t *works, const json_t *object)
{
    size_t count = 0;
    cor_each (work, works)
        count += is_report(work) && hyb_same_identity(hyb_payload_at(work, 0), object);
    return count;
}

static bool check_search(const struct outcome *outcome, const json_t *works, const json_t *search)
{
    if (!is_current(search, AGENT_DISCOVERED) || !says(cor_get(search, "status"), AGENT_DISCOVERED))
        return fail(outcome, search, "is never Discovered");
    cor_each (object, site_objects(&outcome->servers->cluster_site)) {
        if (is_found_by(hyb_application_in(search), object) && !hyb_is_from_agent(object) &&
            count_reports(works, object) != 1)
            return fail(outcome, object, "is not reported exactly once");
    }
    return true;
}

static bool check_report(const struct outcome *outcome, const json_t *report)
{
    const json_t *payload = hyb_payload_at(report, 0);
    const json_t *object = in_cluster(outcome, payload);
    return (object && cor_equal(cor_get(object, "data"), cor_get(payload, "data")) &&
            cor_equal(cor_labels(object), cor_labels(report))) ||
           fail(outcome, report, "is a report that is out of date");
}

static bool check_stub(const struct outcome *outcome, const json_t *stub)
{
    if (in_cluster(outcome, hyb_payload_at(stub, 0)))
        return fail(outcome, stub, "is a stub that is never answered");
    return meta_condition_is(stub, "Available", "False") ||
           fail(outcome, stub, "is a stub that is never told that its object is missing");
}

static bool check_work(const struct outcome *outcome, const json_t *works, const json_t *work)
{
    if (cor_is_deleting(work))
        return fail(outcome, work, "is never let go");
    if (hyb_application_in(work))
        return check_search(outcome, works, work);
    if (is_report(work))
        return check_report(outcome, work);
    if (cor_str_equal(cor_annotation(work, HYB_DISCOVERY), HYB_ENABLED))
        return check_stub(outcome, work);
    return work_is_for_discovery(work) || check_status(outcome, work);
}

/* Deployables. */

static bool is_placed_in_cluster(const struct outcome *outcome, const json_t *hdpl)
{
    struct cor_key key = {cor_namespace(hdpl),
                          cor_get_str_or(hdpl, "", "spec", "placement", "placementRef", "name")};
    const json_t *rule =
        cor_storage_get(outcome->servers->hub_site.ledger, &kind_hybrid_placement_rule, key);
    return cor_find(cor_get(rule, "spec", "targets"), "name", CLUSTER) != NULL;
}

static json_t *manifest_of_new(const json_t *hdpl)
{
    json_t *manifest = cor_copy(template_of(hdpl));
    cor_set_str(manifest, cor_namespace(hdpl), "metadata", "namespace");
    return manifest;
}

static bool meets_foreign_object(const struct outcome *outcome, const json_t *hdpl)
{
    json_auto_t *manifest = manifest_of_new(hdpl);
    return audit_is_foreign(outcome->audit, in_cluster(outcome, manifest));
}

/* A story has one Application at most, whose move ends only when all of it has arrived. */
static bool may_wait_for_another(const struct outcome *outcome, const json_t *hdpl)
{
    json_auto_t *hdpls = on_hub_new(outcome, &kind_hybrid_deployable);
    cor_each (other, hdpls) {
        if (cor_annotation(hdpl, HYB_PLACEMENT) && meets_foreign_object(outcome, other))
            return true;
    }
    return false;
}

static bool check_deployable(const struct outcome *outcome, const json_t *hdpl)
{
    if (cor_is_deleting(hdpl))
        return fail(outcome, hdpl, "is never let go");
    if (!is_placed_in_cluster(outcome, hdpl))
        return true;

    json_auto_t *manifest = manifest_of_new(hdpl);
    const json_t *object = in_cluster(outcome, manifest);
    bool has_arrived = object && cor_is_converged(object, manifest);
    if (!has_arrived && !meets_foreign_object(outcome, hdpl))
        return fail(outcome, hdpl, "never arrives");
    bool is_well = has_arrived && is_healthy(&outcome->servers->cluster_site, object);
    if (meta_condition_is(hdpl, "Ready", "True"))
        return is_well || fail(outcome, hdpl, "is Ready, and its object is not healthy");
    if (!is_well || may_wait_for_another(outcome, hdpl))
        return true;
    fail(outcome, hdpl, "never gets Ready: ");
    cor_json_write(outcome->why, cor_get(hdpl, "status") ?: json_null());
    return false;
}

bool is_reported(const struct outcome *outcome)
{
    json_auto_t *works = on_hub_new(outcome, &kind_manifest_work);
    cor_each (work, works) {
        if (!check_work(outcome, works, work))
            return false;
    }
    json_auto_t *hdpls = on_hub_new(outcome, &kind_hybrid_deployable);
    cor_each (hdpl, hdpls) {
        if (!check_deployable(outcome, hdpl))
            return false;
    }
    return true;
}

/* Leaks. */

/* The agent keeps an object while a manifest that may have been meant to replace it has failed. */
static bool awaits_replacement(const struct outcome *outcome, const json_t *work,
                               const json_t *object)
{
    cor_each (manifest, work_manifests(work)) {
        if (kind_of(manifest) == kind_of(object) && !is_as_asked(outcome, work, manifest))
            return true;
    }
    return false;
}

static bool is_wanted(const struct outcome *outcome, const json_t *object)
{
    if (is_agents_own(object) || audit_came_late(outcome->audit, object))
        return true;

    json_auto_t *owners = owning_works_new(object);
    cor_each_member (name, unused, owners) {
        const json_t *work = work_named(outcome, name);
        if (!work_lists(work, object) && !awaits_replacement(outcome, work, object))
            return false;
    }
    return cor_len(owners) > 0 || audit_is_foreign(outcome->audit, object) ||
           audit_was_orphaned(outcome->audit, object);
}

bool is_tidy(const struct outcome *outcome)
{
    cor_each (object, site_objects(&outcome->servers->cluster_site)) {
        if (!cor_is_kind(object, &cor_kind_event) && !is_wanted(outcome, object))
            return fail(outcome, object, "is left behind");
    }
    return true;
}

bool are_records_tidy(const struct outcome *outcome)
{
    json_auto_t *works = on_hub_new(outcome, &kind_manifest_work);
    cor_each (report, works) {
        bool is_wanted = !is_report(report);
        cor_each (search, works)
            is_wanted |= is_found_by(hyb_application_in(search), hyb_payload_at(report, 0));
        if (!is_wanted)
            return fail(outcome, report, "is a report that nobody searches for");
    }
    cor_each (object, site_objects(&outcome->servers->cluster_site)) {
        if (cor_is_kind(object, &kind_applied_manifest_work) &&
            !work_named(outcome, cor_get_str(object, "spec", "manifestWorkName")))
            return fail(outcome, object, "is left behind");
    }
    return true;
}
