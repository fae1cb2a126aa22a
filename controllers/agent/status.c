/*
 * The status of a work on the hub. The types and reasons of the conditions are those of OCM's API,
 * because OCM's other programs rely on them.
 */
#include "agent/internal.h"

#include <coracle/timestamp.h>

#include <string.h>

#define RULE_REASON "ConditionRuleEvaluated"

enum {
    MOST_FEEDBACK_BYTES = 256 << 10, /* of a whole work, whose status the hub must still take */
    REREAD_MS = 5000,                /* after a read of an object has failed */
};

/* The status of one manifest, as it is being made. */
struct entry {
    const struct cor_view *view;
    const struct agent_manifest *manifest;
    int64_t generation;
    const json_t *stored; /* or NULL */
    json_t *json;
    size_t *feedback_bytes; /* of the work so far */
};

static const char *truth(bool is_true)
{
    return is_true ? "True" : "False";
}

static json_t *resource_meta_new(const struct agent_manifest *manifest)
{
    cor_auto_free char *group = hyb_group_new(manifest->given);
    const char *api_version = cor_get_str_or(manifest->given, "", "apiVersion");
    const char *slash = strchr(api_version, '/');
    json_t *meta = cor_object_new();
    cor_set_int(meta, (int64_t)manifest->ordinal, "ordinal");
    cor_set_str(meta, group, "group");
    cor_set_str(meta, slash ? slash + 1 : api_version, "version");
    cor_set_str(meta, cor_kind_name(manifest->given), "kind");
    cor_set_str(meta, manifest->kind ? manifest->kind->plural : "", "resource");
    cor_set_str(meta, manifest->key.ns, "namespace");
    cor_set_str(meta, manifest->key.name, "name");
    return meta;
}

static bool is_about(const json_t *status, const struct agent_manifest *manifest)
{
    const json_t *meta = cor_get(status, "resourceMeta");
    return cor_is(meta, manifest->key.name, "name") &&
           cor_is(meta, cor_kind_name(manifest->given), "kind") &&
           cor_str_equal(cor_get_str_or(meta, "", "namespace"), manifest->key.ns);
}

const json_t *agent_stored_status(const json_t *work, const struct agent_manifest *manifest)
{
    const json_t *statuses = cor_get(work, "status", "resourceStatus", "manifests");
    if (is_about(cor_at(statuses, manifest->ordinal), manifest))
        return cor_at(statuses, manifest->ordinal);
    cor_each (status, statuses) {
        if (is_about(status, manifest))
            return status;
    }
    return NULL;
}

/* As cor_plan_set_condition(), for one manifest. */
static void add_condition(const struct entry *entry, struct cor_condition condition)
{
    const json_t *before = condition_in(entry->stored, condition.type);
    const char *since = cor_is(before, condition.status, "status")
                            ? cor_get_str(before, "lastTransitionTime")
                            : NULL;

    json_t *json = cor_object_new();
    cor_set_str(json, condition.type, "type");
    cor_set_str(json, condition.status, "status");
    cor_set_str(json, condition.reason, "reason");
    cor_set_str(json, condition.message ?: "", "message");
    cor_set_str(json, since ?: cor_timestamp(cor_view_now(entry->view)).text, "lastTransitionTime");
    if (condition.observed_generation)
        cor_set_int(json, condition.observed_generation, "observedGeneration");
    cor_push(entry->json, json, "conditions");
}

static void add_applied(const struct entry *entry, const json_t *result)
{
    const struct cor_error *refusal = &entry->manifest->refusal;
    const char *failure =
        refusal->code != COR_OK ? refusal->message : cor_get_str(result, "failure");
    add_condition(entry, (struct cor_condition){
                             .type = "Applied",
                             .status = truth(!failure),
                             .reason = failure ? refusal->reason ?: "AppliedManifestFailed"
                                               : "AppliedManifestComplete",
                             .message = failure ?: AGENT_APPLIED_MESSAGE,
                             .observed_generation = entry->generation,
                         });
}

static void add_available(const struct entry *entry, const json_t *object)
{
    const struct agent_manifest *manifest = entry->manifest;
    struct cor_condition condition = {.type = "Available", .status = truth(object)};
    if (manifest->is_watched) {
        condition.reason = object ? "ResourceAvailable" : "ResourceNotAvailable";
        condition.message = object ? "The object exists" : "The object does not exist";
    } else {
        condition.status = "Unknown";
        condition.reason = manifest->kind ? "FetchingResourceFailed" : "IncompleteResourceMeta";
        condition.message = "The agent cannot look for the object";
    }
    add_condition(entry, condition);
}

static bool fits(const struct entry *entry, const json_t *values, struct cor_buf *failures)
{
    *entry->feedback_bytes += encoded_size(values);
    if (*entry->feedback_bytes <= MOST_FEEDBACK_BYTES)
        return true;
    cor_buf_separate(failures, "; ");
    cor_buf_printf(failures, "the work has more than %d KiB of feedback",
                   MOST_FEEDBACK_BYTES >> 10);
    return false;
}

static void add_feedback(const struct entry *entry, const json_t *live, struct cor_buf *failures)
{
    json_auto_t *values = live ? agent_feedback_new(entry->manifest, live, failures) : NULL;
    if (cor_len(values) > 0 && fits(entry, values, failures))
        cor_set(entry->json, values, "statusFeedback", "values");

    const char *reason =
        entry->manifest->feedback_rules ? "StatusFeedbackSynced" : "NoStatusFeedbackSynced";
    add_condition(entry, (struct cor_condition){
                             .type = "StatusFeedbackSynced",
                             .status = truth(failures->len == 0),
                             .reason = failures->len > 0 ? "StatusFeedbackSyncFailed" : reason,
                             .message = cor_buf_str(failures),
                         });
}

/*
 * Once the hub sees True, the Job must never run again. Only the stored result ensures that, so the
 * condition waits for it. A read-only manifest is never applied, and need not wait.
 */
static void add_complete(const struct entry *entry, const json_t *live, const json_t *result)
{
    const char *recorded = cor_get_str(result, "complete");
    if (!agent_can_complete(entry->manifest))
        return;
    bool is_read_only = entry->manifest->strategy == AGENT_READ_ONLY;
    cor_auto_free char *message = agent_completion_message_new(entry->manifest, live);
    add_condition(entry, (struct cor_condition){
                             .type = "Complete",
                             .status = truth(recorded || (is_read_only && agent_is_complete(live))),
                             .reason = RULE_REASON,
                             .message = recorded ?: message,
                             .observed_generation = entry->generation,
                         });
}

/* Fills in the entry. False if the object changed while we read it; that change wakes us again. */
static bool fill(const struct entry *entry, const json_t *result, struct cor_plan *plan)
{
    const struct agent_manifest *manifest = entry->manifest;
    const json_t *object = agent_object_of(entry->view, manifest);
    const json_t *live = NULL;
    cor_auto_buf failures = {0};
    if (object && (manifest->feedback_rules || agent_can_complete(manifest))) {
        struct cor_error err;
        live = cor_view_whole(entry->view, object, &err);
        if (!live && err.code == COR_E_CONFLICT)
            return false;
        if (!live) {
            cor_buf_add_str(&failures, err.message);
            cor_plan_recheck(plan, REREAD_MS); /* The object may never change again. */
        }
    }

    cor_put(entry->json, resource_meta_new(manifest), "resourceMeta");
    add_applied(entry, result);
    add_available(entry, object);
    if (object)
        add_feedback(entry, live, &failures);
    add_complete(entry, live, result);
    return true;
}

/* The conditions of the whole work. */

struct count {
    size_t all;
    size_t is_false;
    size_t is_unknown;
    const char *first_message; /* of one that is False */
};

static struct count count_of(const json_t *statuses, const char *type)
{
    struct count count = {0};
    cor_each (status, statuses) {
        const json_t *condition = condition_in(status, type);
        count.all += condition != NULL;
        count.is_unknown += cor_is(condition, "Unknown", "status");
        if (cor_is(condition, "False", "status") && count.is_false++ == 0)
            count.first_message = cor_get_str(condition, "message");
    }
    return count;
}

static void set_applied(const json_t *work, const char *failure, struct cor_plan *plan)
{
    cor_plan_set_condition(
        plan, (struct cor_condition){
                  .type = "Applied",
                  .status = truth(!failure),
                  .reason = failure ? "AppliedManifestWorkFailed" : "AppliedManifestWorkComplete",
                  .message = failure ?: "Every manifest is applied",
                  .observed_generation = cor_generation(work),
              });
}

static void sum_up_applied(const json_t *work, struct count count, struct cor_plan *plan)
{
    cor_auto_free char *failure = count.is_false
                                      ? cor_format("%zu of %zu manifests are not applied: %s",
                                                   count.is_false, count.all, count.first_message)
                                      : NULL;
    set_applied(work, failure, plan);
}

static void sum_up_available(const json_t *work, struct count count, struct cor_plan *plan)
{
    cor_auto_free char *message = cor_format(
        "%zu of %zu objects exist", count.all - count.is_false - count.is_unknown, count.all);
    struct cor_condition condition = {
        .type = "Available",
        .status = truth(count.is_false == 0),
        .reason = count.is_false ? "ResourcesNotAvailable" : "ResourcesAvailable",
        .message = message,
        .observed_generation = cor_generation(work),
    };
    if (count.is_false == 0 && (count.is_unknown > 0 || count.all == 0)) {
        condition.status = "Unknown";
        condition.reason = "ResourcesStatusUnknown";
    }
    cor_plan_set_condition(plan, condition);
}

/* A manifest that is not applied may be a Job that has yet to run. */
static void sum_up_complete(const json_t *work, const json_t *statuses, struct cor_plan *plan)
{
    struct count count = count_of(statuses, "Complete");
    bool is_complete = count.is_false == 0 && count_of(statuses, "Applied").is_false == 0;
    if (count.all == 0) {
        cor_plan_remove_condition(plan, "Complete");
        return;
    }
    cor_auto_free char *message =
        cor_format("%zu of %zu have finished", count.all - count.is_false, count.all);
    cor_plan_set_condition(plan, (struct cor_condition){
                                     .type = "Complete",
                                     .status = truth(is_complete),
                                     .reason = "ConditionRulesAggregated",
                                     .message = message,
                                     .observed_generation = cor_generation(work),
                                 });
}

static void set_degraded(const json_t *work, const char *message, struct cor_plan *plan)
{
    condition_set_or_remove(plan, (struct cor_condition){
                                      .type = "Degraded",
                                      .status = "True",
                                      .reason = "ObjectLeftOver",
                                      .message = message,
                                      .observed_generation = cor_generation(work),
                                  });
}

void agent_set_status(const struct cor_view *view, const json_t *work,
                      const struct agent_manifests *manifests, const json_t *results,
                      struct cor_plan *plan)
{
    agent_each_manifest (manifest, manifests) {
        if (manifest->refusal.code == COR_OK && !cor_has(results, manifest->hash))
            return;
    }

    json_auto_t *statuses = cor_array_new();
    size_t feedback_bytes = 0;
    agent_each_manifest (manifest, manifests) {
        struct entry entry = {view,
                              manifest,
                              cor_generation(work),
                              agent_stored_status(work, manifest),
                              cor_object_new(),
                              &feedback_bytes};
        cor_push(statuses, entry.json);
        if (!fill(&entry, cor_get(results, manifest->hash), plan))
            return;
    }
    cor_set(cor_plan_status(plan), statuses, "resourceStatus", "manifests");
    sum_up_applied(work, count_of(statuses, "Applied"), plan);
    sum_up_available(work, count_of(statuses, "Available"), plan);
    sum_up_complete(work, statuses, plan);
    set_degraded(work, cor_get_str(results, AGENT_LEFT_OVER), plan);
}

void agent_set_failed_status(const json_t *work, const char *message, struct cor_plan *plan)
{
    set_applied(work, message, plan);
}
