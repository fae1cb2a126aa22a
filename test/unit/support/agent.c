#include "support/agent.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "shared/hybrid/hybrid.h"

static json_t *condition_new(const char *type, bool is_true, const char *message)
{
    json_t *condition = cor_object_new();
    cor_set_str(condition, type, "type");
    cor_set_str(condition, is_true ? "True" : "False", "status");
    cor_set_str(condition, message, "message");
    cor_set_str(condition, "2026-01-01T00:00:00Z", "lastTransitionTime"); /* when a case starts */
    return condition;
}

static json_t *manifest_status_new(const json_t *payload, const json_t *script)
{
    const char *error = cor_get_str(script, "error");
    bool is_missing = cor_has(script, "missing");
    json_t *status = cor_object_new();
    cor_set_str(status, cor_kind_name(payload), "resourceMeta", "kind");
    cor_set_str(status, cor_name(payload), "resourceMeta", "name");
    cor_push(status, condition_new("Applied", !error, error), "conditions");
    cor_push(status, condition_new("Available", !is_missing, NULL), "conditions");

    json_auto_t *feedback = cor_object_new();
    if (!error && !is_missing)
        cor_set_str(feedback, cor_annotation(payload, HYB_TEMPLATE_HASH), "templateHash");
    cor_set_all(feedback, cor_get(script, "feedback"));
    cor_each_member (name, value, feedback) {
        json_t *entry = cor_object_new();
        cor_set_str(entry, name, "name");
        cor_set(entry, value, "fieldValue", cor_as_str(value) ? "string" : "integer");
        cor_push(status, entry, "statusFeedback", "values");
    }
    return status;
}

void agent_report(json_t *wrapper, const json_t *script)
{
    bool is_applied = !cor_has(script, "error");
    cor_unset(wrapper, "status");
    if (!cor_is_kind(wrapper, &kind_manifest_work)) {
        cor_set_str(wrapper, is_applied ? HYB_DEPLOYED : HYB_FAILED, "status", "phase");
        return;
    }

    json_t *applied = condition_new("Applied", is_applied, "about the whole work");
    cor_set_int(applied, cor_generation(wrapper), "observedGeneration");
    cor_push(wrapper, applied, "status", "conditions");
    cor_push(wrapper, manifest_status_new(hyb_payload_at(wrapper, 0), script), "status",
             "resourceStatus", "manifests");
}
