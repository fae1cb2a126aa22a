#include "pods.h"

#include "dryrun/journal.h"
#include "shared/hybrid/hybrid.h"
#include "shared/workload.h"

#include <stdlib.h>

static bool is_workload(const json_t *object)
{
    return cor_is_kind(object, &kind_deployment) || cor_is_kind(object, &kind_stateful_set) ||
           cor_is_kind(object, &kind_daemon_set);
}

/* Whether its controller replaces any pod that has an old template. */
static bool rolls(const json_t *workload)
{
    const json_t *strategy = cor_get(workload, "spec", "updateStrategy");
    return !cor_get_bool(workload, false, "spec", "paused") &&
           !cor_is(strategy, "OnDelete", "type") &&
           cor_get_int(strategy, 0, "rollingUpdate", "partition") < workload_replicas(workload);
}

static bool has_old_pods(const json_t *workload)
{
    return cor_get_int(workload, 0, "status", "updatedReplicas") <
           cor_get_int(workload, 0, "status", "replicas");
}

/*
 * What decides whether a workload's pods restart or stop. It is small enough to keep for every
 * workload of a fleet.
 */
static json_t *digest_new(const json_t *workload)
{
    /* A workload inside a wrapper lacks its defaults, which the normal form fills in. */
    json_auto_t *template = pod_template_normal_form_new(cor_get(workload, "spec", "template"));
    json_t *form = cor_object_new();
    cor_set_str(form, cor_json_sha256(template).hex, "template");
    cor_set_bool(form, workload_replicas(workload) > 0, "hasPods");
    cor_set_bool(form, rolls(workload), "rolls");
    cor_set_bool(form, !rolls(workload) && has_old_pods(workload), "holdsRollout");
    return form;
}

/*
 * Finds or adds the workload's record in `effects`. Its "place" says which workload it is. "first"
 * is its digest before the plan and "last" its digest after, each if it exists then. `cluster` is
 * NULL for the cluster that we write to.
 */
static json_t *record_make(json_t *effects, const json_t *workload, const char *cluster,
                           bool exists)
{
    cor_auto_free char *id = cor_format("%s/%s/%s/%s", cluster ?: "", cor_namespace(workload),
                                        cor_kind_name(workload), cor_name(workload));
    if (cor_has(effects, id))
        return cor_edit(effects, id);

    json_t *record = cor_edit_object(effects, id);
    cor_set_str(record, cor_kind_name(workload), "place", "kind");
    cor_set_str(record, cor_namespace(workload), "place", "namespace");
    cor_set_str(record, cor_name(workload), "place", "name");
    cor_set_str(record, cluster, "place", "cluster");
    cor_put(record, exists ? digest_new(workload) : NULL, "first");
    return record;
}

static void note_old(json_t *effects, const json_t *workload, const char *cluster, bool is_deleted)
{
    if (!is_workload(workload))
        return;
    json_t *record = record_make(effects, workload, cluster, true);
    cor_unset(record, "last");
    if (is_deleted)
        cor_set_bool(record, true, "wasDeleted");
}

static void note_new(json_t *effects, const json_t *workload, const char *cluster)
{
    if (is_workload(workload))
        cor_put(record_make(effects, workload, cluster, false), digest_new(workload), "last");
}

void pod_effects_note(json_t *effects, const json_t *before, const json_t *after)
{
    if (!hyb_wrapper_kind_of(before ?: after)) {
        note_old(effects, before, NULL, !after);
        note_new(effects, after, NULL);
        return;
    }
    for (size_t i = 0; before && i < hyb_payload_count(before); i++)
        note_old(effects, hyb_payload_at(before, i), cor_namespace(before), !after);
    for (size_t i = 0; after && i < hyb_payload_count(after); i++)
        note_new(effects, hyb_payload_at(after, i), cor_namespace(after));
}

static enum pod_effect effect_on(const json_t *record)
{
    if (!cor_get_bool(record, false, "first", "hasPods"))
        return PODS_STAY;
    if (!cor_get_bool(record, false, "last", "hasPods"))
        return PODS_STOP;

    bool has_new_template =
        !cor_equal(cor_get(record, "first", "template"), cor_get(record, "last", "template"));
    bool is_behind = has_new_template || cor_get_bool(record, false, "first", "holdsRollout");
    bool is_rolled = is_behind && cor_get_bool(record, false, "last", "rolls");
    return is_rolled || cor_has(record, "wasDeleted") ? PODS_RESTART : PODS_STAY;
}

json_t *pod_effects_list_new(const json_t *effects, enum pod_effect which)
{
    json_auto_t *ids = cor_sorted_keys_new(effects);
    json_t *places = cor_array_new();
    cor_each (id, ids) {
        const json_t *record = cor_get(effects, cor_as_str(id));
        if (effect_on(record) == which)
            cor_append(places, cor_get(record, "place"));
    }
    return places;
}

void summarize_pods(json_t *summary, const struct cor_vec *results)
{
    json_auto_t *effects = cor_object_new();
    cor_vec_each (const struct cor_key_result, result, results) {
        cor_vec_each (const struct cor_planned_write, write, &result->writes) {
            if (write->verb != COR_VERB_STATUS)
                pod_effects_note(effects, write->before,
                                 write->verb == COR_VERB_DELETE ? NULL : write->after);
        }
    }
    cor_put(summary, pod_effects_list_new(effects, PODS_RESTART), "restarts");
    cor_put(summary, pod_effects_list_new(effects, PODS_STOP), "stops");
}
