#include "resources/hybrid.h"

#include "hybrid/reasons.h"

#include <string.h>

json_t *hybrid_record_new(const json_t *object)
{
    json_t *record = cor_object_new();
    cor_set_str(record, cor_namespace(object), "namespace");
    cor_set_str(record, cor_name(object), "name");
    cor_set_bool(record, cor_is(cor_annotations(object), "true", COR_SUSPEND_ANNOTATION),
                 "suspended");
    cor_edit_array(record, "warnings");
    cor_edit_array(record, "claims_left_behind");
    return record;
}

void hybrid_set_health(json_t *record, const struct cor_health *health, const char *cause_key)
{
    cor_set_str(record, cor_health_state_name(health->state), "health");
    cor_set_str(record, health->cause, cause_key);
}

void hybrid_count(json_t *record, const char *things)
{
    int64_t healthy = 0;
    cor_each (thing, cor_get(record, things))
        healthy += cor_is(thing, cor_health_state_name(COR_HEALTH_HEALTHY), "health");

    cor_auto_free char *healthy_key = cor_format("healthy_%s", things);
    cor_auto_free char *total_key = cor_format("total_%s", things);
    cor_set_int(record, healthy, healthy_key);
    cor_set_int(record, (int64_t)cor_len(cor_get(record, things)), total_key);
}

void hybrid_warn(json_t *record, const char *reason, const char *message)
{
    json_t *warning = cor_object_new();
    cor_set_str(warning, reason, "reason");
    cor_set_str(warning, message, "message");
    cor_push(record, warning, "warnings");
}

/* Targets. */

bool hybrid_is_skipped(const json_t *entry)
{
    return cor_is(entry, HYB_NO_TEMPLATE, "reason");
}

struct cor_health hybrid_target_health(const json_t *hdpl, const json_t *entry)
{
    struct cor_health health = health_of_target(entry);
    if (cor_is(entry, HYB_AWAITING_ROLLOUT, "reason"))
        health = cor_health(health.state, "it has an earlier version");
    bool is_stale = cor_is_deleting(hdpl) || !cor_is_observed(hdpl);
    return is_stale && health.state == COR_HEALTH_HEALTHY ? health_of_deployable(hdpl) : health;
}

static const json_t *main_template(const json_t *hdpl)
{
    const json_t *entry = hyb_template_entry(hdpl, HYB_KUBERNETES)
                              ?: cor_at(cor_get(hdpl, "spec", "hybridtemplates"), 0);
    return cor_get(entry, "template");
}

char *hybrid_object_new(const json_t *hdpl)
{
    const json_t *template = main_template(hdpl);
    if (!*cor_kind_name(template))
        return cor_str_copy("");
    return cor_format("%s/%s", cor_kind_name(template),
                      meta_nonempty(cor_name(template)) ?: cor_name(hdpl));
}

static json_t *target_new(const json_t *hdpl, const char *key, const json_t *entry)
{
    struct cor_health health = hybrid_target_health(hdpl, entry);
    json_t *target = cor_object_new();
    cor_set_str(target, key, "name");
    cor_set_str(target, cor_get_str_or(entry, "", "reason"), "reason");
    hybrid_set_health(target, &health, "cause");
    return target;
}

json_t *hybrid_targets_new(const json_t *hdpl)
{
    json_auto_t *targets = cor_object_new();
    cor_each_member (key, entry, cor_get(hdpl, "status", HYB_TARGETS)) {
        if (!hybrid_is_skipped(entry))
            cor_put(targets, target_new(hdpl, key, entry), key);
    }
    return meta_sorted_values_new(targets);
}

/* Warnings, and claims left behind. */

static void warn_of_skipped_targets(json_t *record, const json_t *hdpl)
{
    const json_t *entries = cor_get(hdpl, "status", HYB_TARGETS);
    json_auto_t *keys = cor_sorted_keys_new(entries);
    cor_each (key, keys) {
        const json_t *entry = cor_get(entries, cor_as_str(key));
        if (!hybrid_is_skipped(entry))
            continue;
        cor_auto_free char *message = cor_format("%s skips %s: %s", cor_name(hdpl), cor_as_str(key),
                                                 health_of_target(entry).cause);
        hybrid_warn(record, HYB_NO_TEMPLATE, message);
    }
}

/* During a move it may still run in a place that is not among its targets, so we warn of that. */
static void warn_of_old_copies(json_t *record, const json_t *hdpl)
{
    const char *held = cor_get_str(cor_condition_of(hdpl, HYB_MOVING), "message");
    if (!held)
        return;
    cor_auto_free char *message = cor_format("%s: %s", cor_name(hdpl), held);
    hybrid_warn(record, HYB_MOVING, message);
}

static void note_claim_left_behind(json_t *record, const json_t *hdpl)
{
    if (!meta_condition_is(hdpl, HYB_CLAIM_LEFT_BEHIND, "True"))
        return;
    json_t *claim = cor_object_new();
    cor_set_str(claim, cor_name(hdpl), "deployable");
    cor_set_str(claim, cor_get_str_or(cor_condition_of(hdpl, HYB_CLAIM_LEFT_BEHIND), "", "message"),
                "message");
    cor_push(record, claim, "claims_left_behind");
}

/*
 * An old CRD drops the condition that reports a claim left behind. Without a warning, an empty
 * "claims_left_behind" would read as a promise that there is none.
 */
static void warn_of_unseen_claims(json_t *record, const json_t *hdpl)
{
    bool has_old_crd = cor_has(hdpl, "status") && !cor_has(hdpl, "status", "observedGeneration");
    if (!has_old_crd || hyb_storage_of(main_template(hdpl)) == HYB_NO_CLAIMS)
        return;
    cor_auto_free char *message = cor_format(
        "%s cannot say whether a claim was left behind; update the hybrid CRDs", cor_name(hdpl));
    hybrid_warn(record, "NoConditions", message);
}

void hybrid_add_notes(json_t *record, const json_t *hdpl)
{
    warn_of_skipped_targets(record, hdpl);
    warn_of_old_copies(record, hdpl);
    note_claim_left_behind(record, hdpl);
    warn_of_unseen_claims(record, hdpl);
}

/* Text. */

void hybrid_write_notes(struct cor_buf *out, const json_t *record)
{
    static const struct column claim_columns[] = {
        {"DEPLOYABLE", .key = "deployable"},
        {"MESSAGE", .key = "message"},
        {0},
    };
    table_write_section(out, "Claims left behind", claim_columns,
                        cor_get(record, "claims_left_behind"));
    table_write_warnings(out, record);
}

const char *hybrid_place_name(const char *target, const char *ns)
{
    const char *slash = strchr(target, '/');
    if (!slash)
        return target;
    cor_auto_free char *target_ns = cor_format("%.*s", (int)(slash - target), target);
    const char *name = slash + 1;
    if (cor_str_equal(target_ns, ns) && cor_str_equal(name, HYB_KUBERNETES))
        return "(hub)";
    return cor_str_equal(target_ns, name) ? name : target;
}

void column_places(struct cor_buf *cell, const json_t *record, const char *key)
{
    json_auto_t *places = cor_array_new();
    cor_each (target, cor_get(record, key)) {
        const char *name = cor_as_str(target) ?: cor_get_str(target, "name");
        cor_push(places, cor_str_new(hybrid_place_name(name, cor_get_str(record, "namespace"))));
    }
    cell_add_first_few(cell, places);
}
