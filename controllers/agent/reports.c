/*
 * A report is a work that we create, with one of the cluster's own objects as its manifest and with
 * that object's labels. It is read-only and orphans the object, so that no agent would harm the
 * object by serving it. A search creates it, and from then on it is kept up to date under its own
 * key.
 */
#include "agent/internal.h"

#include <coracle/timestamp.h>

#include <string.h>

const struct cor_index agent_index_manifest_kind = {.field = "spec.workload.manifests.kind"};
const struct cor_index agent_index_source = {.field = ANNOTATION_FIELD(HYB_SOURCE_OBJECT)};

static bool check_reportable(const json_t *object, struct cor_error *err)
{
    const char *kind = cor_kind_name(object);
    if (cor_is_kind(object, &cor_kind_secret))
        return cor_fail(err, COR_E_INVALID, "the agent reports no Secret");
    if (cor_controller_of(object))
        return cor_fail(err, COR_E_INVALID, "%s '%s' has a controller", kind, cor_name(object));
    return !cor_is_deleting(object) ||
           cor_fail(err, COR_E_INVALID, "%s '%s' is being deleted", kind, cor_name(object));
}

json_t *agent_capture_new(const struct cor_view *view, const json_t *object, struct cor_error *err)
{
    const json_t *live = check_reportable(object, err) ? cor_view_whole(view, object, err) : NULL;
    json_t *capture = live ? hyb_template_from_new(live, err) : NULL;
    if (!capture)
        return NULL;

    /*
     * The hub passes our report through hyb_template_from_new() once more. That would drop an
     * address that a user chose, unless the managed fields are there to show who chose it.
     */
    json_auto_t *again = hyb_template_from_new(capture, err);
    if (!cor_equal(again, capture))
        cor_set(capture, cor_get(live, "metadata", "managedFields"), "metadata", "managedFields");
    return capture;
}

static char *source_new(const json_t *object)
{
    return cor_format("%s/%s/%s/%s", cor_get_str_or(object, "", "apiVersion"),
                      cor_kind_name(object), cor_namespace(object), cor_name(object));
}

static char *name_new(const json_t *object)
{
    cor_auto_free char *prefix = hyb_payload_prefix_new(cor_kind_name(object), cor_key_of(object));
    cor_auto_free char *source = source_new(object);
    cor_auto_free char *raw = cor_format("%s%s", prefix, cor_sha256(source, strlen(source)).hex);
    return hyb_hashed_name_new(raw);
}

static void set_content(json_t *report, const json_t *capture)
{
    cor_set(report, cor_labels(capture), "metadata", "labels");
    if (!hyb_same_payload(hyb_payload_at(report, 0), capture))
        hyb_set_payload(report, 0, capture);
}

static json_t *report_new(const char *ns, const struct cor_kind *kind, const json_t *capture)
{
    cor_auto_free char *name = name_new(capture);
    cor_auto_free char *source = source_new(capture);
    json_t *report = hyb_object_new(&kind_manifest_work, (struct cor_key){ns, name});
    cor_set_annotation(report, HYB_SOURCE_OBJECT, source);
    cor_set_annotation(report, HYB_DISCOVERY, HYB_COMPLETED);
    set_content(report, capture);

    json_t *config = cor_object_new();
    cor_put(config, hyb_identifier_new(kind->group, kind->plural, cor_key_of(capture)),
            "resourceIdentifier");
    cor_set_str(config, "ReadOnly", "updateStrategy", "type");
    cor_push(report, config, "spec", "manifestConfigs");
    cor_set_str(report, "Orphan", "spec", "deleteOption", "propagationPolicy");
    return report;
}

/* The cache has an object's owners, but only the whole object has its annotations. */
static bool was_delivered(const struct cor_view *view, const json_t *object)
{
    return cor_find(cor_get(object, "metadata", "ownerReferences"), "kind",
                    "AppliedManifestWork") ||
           hyb_is_from_agent(cor_view_whole(view, object, NULL));
}

void agent_plan_report(const struct cor_view *view, const char *ns, const struct cor_kind *kind,
                       const json_t *object, struct cor_plan *plan)
{
    struct cor_error err;
    cor_auto_free char *source = source_new(object);
    if (!check_reportable(object, &err) ||
        cor_view_count(view, &kind_manifest_work, &agent_index_source, ns, source) > 0 ||
        was_delivered(view, object))
        return;

    cor_plan_group(plan, source, 0);
    json_auto_t *capture = agent_capture_new(view, object, &err);
    json_auto_t *report = capture ? report_new(ns, kind, capture) : NULL;
    if (report)
        cor_plan_create(plan, report, "the hub searches for it");
    else
        cor_plan_fail(plan, &err);
}

bool agent_is_own_report(const json_t *work)
{
    if (!hyb_discovery_is(work, HYB_COMPLETED) || hyb_host_of(work) || hyb_payload_count(work) != 1)
        return false;
    cor_auto_free char *name = name_new(hyb_payload_at(work, 0));
    return cor_str_equal(cor_name(work), name);
}

static bool is_searched_for(const struct cor_view *view, const char *ns, const json_t *object)
{
    cor_each (work, cor_view_find(view, &kind_manifest_work, &agent_index_manifest_kind, ns,
                                  kind_application.name)) {
        if (agent_search_matches(hyb_application_in(work), object))
            return true;
    }
    return false;
}

/*
 * The hub ends the search when it has made an assembler, and the assembler adopts the reports only
 * afterwards. So a report that no search matches is not deleted at once, but after AGENT_GRACE_S.
 */
bool agent_plan_own_report(const struct cor_view *view, const json_t *report, struct cor_plan *plan,
                           struct cor_error *err)
{
    cor_auto_free struct agent_manifests *manifests = agent_manifests_new(view, report);
    const json_t *object = agent_object_of(view, &manifests->items[0]);
    const char *since = cor_annotation(report, AGENT_UNWANTED_SINCE);
    bool is_wanted = is_searched_for(view, cor_namespace(report), object);
    bool is_gone = manifests->items[0].is_watched && (!object || !check_reportable(object, err));
    if (is_gone || (!is_wanted && since && !agent_plan_wait(view, plan, since, AGENT_GRACE_S))) {
        cor_plan_delete(plan, report, COR_BACKGROUND, "there is nothing to report");
        return true;
    }

    json_auto_t *want = cor_copy(report);
    json_auto_t *capture = object ? agent_capture_new(view, object, err) : NULL;
    if (object && !capture)
        return false;
    if (capture)
        set_content(want, capture);
    cor_set_annotation(want, AGENT_UNWANTED_SINCE,
                       is_wanted ? NULL : since ?: cor_timestamp(cor_view_now(view)).text);
    cor_plan_update(plan, report, want, "the object or the search has changed");
    return true;
}
