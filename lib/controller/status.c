/* The status of a plan's primary object, and its conditions. */
#include "controller/plan.h"

#include "base/text.h"
#include "controller/view.h"
#include "object/diff.h"

#include <coracle/patch.h>
#include <coracle/timestamp.h>

enum {
    MESSAGE_LIMIT = 32768
};

json_t *cor_plan_status(struct cor_plan *plan)
{
    if (!plan->status)
        plan->status = cor_copy(cor_get_object(plan->primary, "status")) ?: cor_object_new();
    return plan->status;
}

static json_t *text_or_null_new(const char *text)
{
    return text && *text ? cor_strn_new(text, cor_utf8_prefix(text, MESSAGE_LIMIT)) : NULL;
}

static bool put_changes(json_t *condition, const char *key, const char *text)
{
    json_t *value = text_or_null_new(text);
    bool is_changed = !cor_str_equal(cor_get_str_or(condition, "", key), cor_as_str(value) ?: "");
    cor_put(condition, value, key);
    return is_changed;
}

static json_t *condition_make(json_t *conditions, const char *type)
{
    cor_each_edit (condition, conditions) {
        if (cor_is(condition, type, "type"))
            return condition;
    }
    json_t *condition = cor_object_new();
    cor_set_str(condition, type, "type");
    cor_push(conditions, condition);
    return condition;
}

bool cor_plan_set_condition(struct cor_plan *plan, struct cor_condition condition)
{
    json_t *stored =
        condition_make(cor_edit_array(cor_plan_status(plan), "conditions"), condition.type);

    bool is_changed = put_changes(stored, "status", condition.status);
    if (is_changed || !cor_has(stored, "lastTransitionTime"))
        cor_set_str(stored, cor_timestamp(cor_view_now(plan->view)).text, "lastTransitionTime");
    is_changed |= put_changes(stored, "reason", condition.reason);
    is_changed |= put_changes(stored, "message", condition.message);

    int64_t generation = condition.observed_generation;
    cor_put(stored, generation ? cor_int_new(generation) : NULL, "observedGeneration");
    return is_changed;
}

void cor_plan_remove_condition(struct cor_plan *plan, const char *type)
{
    json_t *conditions = cor_edit(cor_plan_status(plan), "conditions");
    for (size_t i = cor_len(cor_as_array(conditions)); i-- > 0;) {
        if (cor_is(cor_at(conditions, i), type, "type"))
            cor_remove_at(conditions, i);
    }
}

static bool is_empty(const json_t *json)
{
    enum cor_type type = cor_type_of(json);
    return type == COR_NULL || ((type == COR_ARRAY || type == COR_OBJECT) && cor_len(json) == 0);
}

/* Whether `patch` only turns absent values of `stored` into empty ones, or the reverse. */
static bool changes_nothing(const json_t *patch, const json_t *stored)
{
    if (!cor_as_object(patch))
        return is_empty(patch) && is_empty(stored);
    cor_each_member (key, value, patch) {
        if (!changes_nothing(value, cor_get(stored, key)))
            return false;
    }
    return cor_as_object(stored) || is_empty(stored);
}

static char *changed_members_new(const json_t *change)
{
    struct cor_buf members = {0};
    cor_each_member (key, value, change) {
        cor_buf_separate(&members, ", ");
        cor_buf_add_str(&members, key);
    }
    cor_buf_add_str(&members, " changed");
    return cor_buf_take(&members);
}

/* The write that gives `object` this `status` if it is still at `version`; NULL if it has it. */
static struct cor_step *status_step_new(const struct cor_plan *plan, const json_t *object,
                                        const json_t *status, const char *version)
{
    json_auto_t *none = cor_object_new();
    const json_t *stored = cor_get_object(object, "status") ?: none;
    json_auto_t *change = cor_merge_diff_new(stored, status);
    if (!change || changes_nothing(change, stored))
        return NULL;

    const struct cor_source *source = cor_view_source_of(plan->view, object, COR_UPDATE_STATUS);
    if (!source)
        return NULL;
    json_auto_t *patch = cor_object_new();
    cor_put(patch, json_incref(change), "status");
    if (!cor_view_is_whole(plan->view, source, object) &&
        !cor_fields_cover(cor_source_listed_fields(source), patch))
        cor_view_fault(
            plan->view,
            "the status reaches fields that are not kept whole: add \"status\" to 'fields'");

    /* For a custom resource's status the server ignores the UID, so only the version guards it. */
    cor_set_preconditions(patch, object, version);
    cor_auto_free char *why = changed_members_new(change);

    struct cor_step *step = cor_step_new(COR_VERB_STATUS, source, object, patch, why);
    step->intent = cor_intent_of_status(stored, status);
    if (plan->is_in_fight)
        step->fields = cor_diff_names_new(stored, status, "status.");
    return step;
}

bool cor_plan_update_status(struct cor_plan *plan, const json_t *have, const json_t *status)
{
    struct cor_step *step = status_step_new(plan, have, status, cor_resource_version(have));
    return step && cor_plan_add_step(plan, step);
}

void cor_plan_report_in(struct cor_plan *plan, const json_t *have)
{
    json_decref(plan->status);
    json_decref(plan->reported_in);
    plan->status = cor_copy(have);
    plan->reported_in = json_incref((json_t *)have);
    plan->reported_source = cor_view_source_of(plan->view, have, COR_UPDATE);
}

static struct cor_step *report_step_new(const struct cor_plan *plan)
{
    const json_t *have = plan->reported_in;
    json_auto_t *patch = cor_merge_diff_new(have, plan->status);
    if (!patch || !plan->reported_source)
        return NULL;
    if (!cor_fields_cover(cor_source_listed_fields(plan->reported_source), patch))
        cor_view_fault(plan->view, "the report reaches fields that are not kept whole");
    cor_set_preconditions(patch, have, cor_resource_version(have));
    return cor_step_new(COR_VERB_UPDATE, plan->reported_source, have, patch, "the report changed");
}

struct cor_step *cor_plan_status_step_new(const struct cor_plan *plan, const char *version)
{
    if (plan->reported_in)
        return report_step_new(plan);
    return version && plan->status ? status_step_new(plan, plan->primary, plan->status, version)
                                   : NULL;
}
