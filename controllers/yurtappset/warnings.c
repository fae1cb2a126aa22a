/* Warnings: mistakes that stop nothing, but keep a set from doing what its author meant. */
#include "yurtappset/internal.h"

#include "builtin/schema.h"

#include <stdarg.h>
#include <stdio.h>

#define UNKNOWN_FIELD "UnknownField"

enum {
    MAX_WARNINGS_SHOWN = 5
};

void yas_warn(json_t *warnings, const char *reason, const char *format, ...)
{
    char message[COR_ERROR_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);

    json_t *warning = cor_object_new();
    cor_set_str(warning, reason, "reason");
    cor_set_str(warning, message, "message");
    cor_push(warnings, warning);
}

/* "pool a", or "pools a, b, c and 5 more". */
static char *pools_phrase_new(const struct shortlist *pools)
{
    struct cor_buf phrase = {0};
    cor_buf_add_str(&phrase, pools->count == 1 ? "pool " : "pools ");
    shortlist_write(&phrase, pools);
    return cor_buf_take(&phrase);
}

/* `pools_by_field` is {"<path>": {"<pool>": true}}. */
static void note_fields(json_t *pools_by_field, const json_t *fields, const char *pool)
{
    cor_each (field, fields)
        meta_add_key(cor_edit_object(pools_by_field, cor_as_str(field)), pool);
}

static json_t *pools_by_unknown_field_new(const struct yas_set *set, const struct yas_state *state)
{
    json_auto_t *in_template = workload_unknown_fields_new(yurt_template(set->object), set->kind);
    json_t *pools_by_field = cor_object_new();
    yas_each_pool (pool, state) {
        note_fields(pools_by_field, in_template, pool->name);
        note_fields(pools_by_field, pool->unknown_fields, pool->name);
    }
    return pools_by_field;
}

static void warn_of_fields(json_t *warnings, const json_t *pools_by_field)
{
    json_auto_t *fields = cor_sorted_keys_new(pools_by_field);
    cor_each (field, fields) {
        auto_shortlist list = {0};
        cor_each_member (pool, unused, cor_get(pools_by_field, cor_as_str(field)))
            shortlist_add(&list, pool, NULL);
        cor_auto_free char *pools = pools_phrase_new(&list);
        yas_warn(warnings, UNKNOWN_FIELD, "unknown field \"%s\" has no effect in %s",
                 cor_as_str(field), pools);
    }
}

json_t *yas_warnings_new(const struct cor_view *view, const struct yas_set *set,
                         const struct yas_state *state)
{
    json_t *warnings = cor_array_new();
    json_auto_t *pools_by_field = pools_by_unknown_field_new(set, state);
    warn_of_fields(warnings, pools_by_field);
    if (state->unconfined.count > 0) {
        cor_auto_free char *pools = pools_phrase_new(&state->unconfined);
        yas_warn(
            warnings, "PoolNotConfined",
            "the pods of %s may run anywhere: a patch takes away the nodeSelector or nodeAffinity "
            "that keeps them on the pool's nodes",
            pools);
    }
    if (set->shape->check_names)
        set->shape->check_names(view, set, warnings);
    return warnings;
}

static char *message_new(const json_t *warnings)
{
    struct cor_buf message = {0};
    for (size_t i = 0; i < cor_len(warnings) && i < MAX_WARNINGS_SHOWN; i++) {
        cor_buf_separate(&message, "; ");
        cor_buf_add_str(&message, cor_get_str(cor_at(warnings, i), "message"));
    }
    if (cor_len(warnings) > MAX_WARNINGS_SHOWN)
        cor_buf_printf(&message, "; and %zu more", cor_len(warnings) - MAX_WARNINGS_SHOWN);
    return cor_buf_take(&message);
}

/*
 * An older server drops some fields that we know, and says so in its reply to a write. A reconcile
 * that writes nothing cannot see that, so these get an Event but no condition.
 */
static void report_dropped_fields(const struct cor_view *view, const struct yas_set *set,
                                  const struct yas_state *state, struct cor_plan *plan)
{
    json_auto_t *dropped = cor_object_new();
    cor_each_outcome (outcome, view)
        note_fields(dropped, outcome->unknown_fields, outcome->group);
    if (cor_len(dropped) == 0)
        return;

    json_auto_t *already_warned_of = pools_by_unknown_field_new(set, state);
    cor_each_member (field, unused, already_warned_of)
        cor_unset(dropped, field);
    json_auto_t *warnings = cor_array_new();
    warn_of_fields(warnings, dropped);
    cor_auto_free char *message = message_new(warnings);
    if (*message)
        cor_plan_event(plan, set->object, COR_WARNING, UNKNOWN_FIELD, "%s", message);
}

/* The condition Validated is either False or absent. */
void yas_report_warnings(const struct cor_view *view, const struct yas_set *set,
                         const struct yas_state *state, struct cor_plan *plan)
{
    report_dropped_fields(view, set, state, plan);

    json_auto_t *warnings = yas_warnings_new(view, set, state);
    if (cor_len(warnings) == 0) {
        cor_plan_remove_condition(plan, "Validated");
        return;
    }
    const char *reason = cor_get_str(cor_at(warnings, 0), "reason");
    cor_auto_free char *message = message_new(warnings);
    cor_plan_set_condition(
        plan, (struct cor_condition){"Validated", "False", reason, .message = message});
    cor_plan_warn(plan, reason, "%s", message);
}
