#include "coracle/rollout_policy.h"

#include "meta/schema.h"
#include "meta/values.h"

#include <coracle/names.h>
#include <coracle/timestamp.h>

#include <stdlib.h>
#include <string.h>

enum {
    MAX_STAGES = 32,
    MAX_NAMES = 10000, /* in one stage */
};

/* Values. */

static bool is_duration(const char *text)
{
    uint64_t ms;
    return cor_duration_parse(text, &ms);
}

/* Rounded up, so that no wait is cut short. 0 for NULL. */
static int64_t seconds_of(const char *duration)
{
    uint64_t ms = 0;
    cor_duration_parse(duration, &ms);
    return (int64_t)(ms + 999) / 1000;
}

static bool is_percentage(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && cor_str_equal(text + digits, "%") && strtol(text, NULL, 10) <= 100;
}

static struct int_or_percent amount_of(const json_t *value)
{
    if (cor_as_str(value))
        return (struct int_or_percent){strtol(cor_as_str(value), NULL, 10), .is_percent = true};
    return (struct int_or_percent){.value = cor_as_int(value, 0)};
}

size_t int_or_percent_of(struct int_or_percent amount, size_t total)
{
    return amount.is_percent ? total * (size_t)amount.value / 100 : (size_t)amount.value;
}

/* The schema. */

static const struct syntax duration = {is_duration, "a duration such as '10m', of at most a year"};
static const struct syntax percentage = {is_percentage, "a number, or a percentage such as '20%'"};
static const struct syntax dns_label = {
    cor_is_dns_label, "at most 63 lower-case letters, digits and dashes between them"};

static bool fail_field(struct cor_error *err, const char *path, const char *complaint)
{
    return cor_fail(err, COR_E_INVALID, "'%s' %s", path, complaint);
}

/* A server drops a misspelt `matchLabels`. What is left must not select the whole fleet. */
static bool check_selector(const json_t *value, const char *path, struct cor_error *err)
{
    cor_auto(cor_selector) selector = cor_selector_new(value, err);
    if (!selector)
        return cor_wrap(err, "'%s' is malformed", path);
    return !cor_selector_is_empty(selector) ||
           fail_field(err, path, "is empty: leave it out to select all the rest");
}

static bool check_concurrency(const json_t *stage, const char *path, struct cor_error *err)
{
    const json_t *limit = cor_get(stage, "maxConcurrent");
    return !limit || amount_of(limit).value > 0 ||
           cor_fail(err, COR_E_INVALID, "'%s.maxConcurrent' must be more than 0", path);
}

static bool check_order(const json_t *stages, const char *path, struct cor_error *err)
{
    for (size_t i = 0; i + 1 < cor_len(stages); i++) {
        if (!cor_has(cor_at(stages, i), "selector") && !cor_has(cor_at(stages, i), "names"))
            return cor_fail(err, COR_E_INVALID,
                            "'%s[%zu]' needs a 'selector' or 'names', since it is not the last",
                            path, i);
    }
    return true;
}

static bool check_deadline(const json_t *value, const char *path, struct cor_error *err)
{
    return seconds_of(cor_as_str(value)) > 0 || fail_field(err, path, "must be more than 0");
}

static const struct schema selector_fields[] = {
    {"matchLabels", COR_OBJECT, .is_open = true},
    {"matchExpressions", COR_ARRAY, .each = SCHEMA(COR_OBJECT, .is_open = true)},
    {0},
};

static const struct schema stage_fields[] = {
    {"name", COR_STRING, .is_required = true, .syntax = &dns_label},
    {"selector", COR_OBJECT, .fields = selector_fields, .rule = check_selector},
    {"names", COR_ARRAY, .min = 1, .max = MAX_NAMES, .each = SCHEMA(COR_STRING, .min = 1)},
    {"soak", COR_STRING, .syntax = &duration},
    {"maxConcurrent", COR_STRING, .may_be_int = true, .syntax = &percentage},
    {"approval", COR_STRING, .fallback = "Automatic",
     .choices = COR_STRINGS("Automatic", "Manual")},
    {0},
};

static const struct schema spec_fields[] = {
    {"stages", COR_ARRAY, .is_required = true, .min = 1, .max = MAX_STAGES,
     .each = SCHEMA(COR_OBJECT, .fields = stage_fields, .rule = check_concurrency),
     .keys = COR_STRINGS("name"), .rule = check_order},
    {"progressDeadline", COR_STRING, .fallback = "10m", .syntax = &duration,
     .rule = check_deadline},
    {"maxFailures", COR_STRING, .may_be_int = true, .syntax = &percentage},
    {"onFailure", COR_STRING, .fallback = "Halt", .choices = COR_STRINGS("Halt", "Rollback")},
    {0},
};

static const struct schema policy_fields[] = {
    {"spec", COR_OBJECT, .is_required = true, .fields = spec_fields},
    {0},
};

static const struct schema policy_schema = {
    .type = COR_OBJECT,
    .is_open = true,
    .fields = policy_fields,
};

static void fill_defaults(json_t *policy)
{
    schema_default(&policy_schema, policy);
}

const struct cor_kind kind_rollout_policy = {
    .group = "coracle.dev",
    .name = "RolloutPolicy",
    .plural = "rolloutpolicies",
    .versions = COR_STRINGS("v1alpha1"),
    .fill_defaults = fill_defaults,
};

/* Stages. */

bool rollout_stage_takes_rest(const struct rollout_stage *stage)
{
    return !stage->selector && !stage->names;
}

bool rollout_stage_selects(const struct rollout_stage *stage, const char *name,
                           const json_t *labels)
{
    return rollout_stage_takes_rest(stage) || cor_has(stage->names, name) ||
           cor_selector_matches(stage->selector, labels);
}

static struct rollout_stage read_stage(const json_t *json)
{
    struct cor_error ignored;
    const json_t *selector = cor_get(json, "selector");
    struct rollout_stage stage = {
        .name = cor_get_str(json, "name"),
        .selector = selector ? cor_selector_new(selector, &ignored) : NULL,
        .names = cor_has(json, "names") ? cor_object_new() : NULL,
        .soak_s = seconds_of(cor_get_str(json, "soak")),
        .max_concurrent = amount_of(cor_get(json, "maxConcurrent")),
        .needs_approval = cor_is(json, "Manual", "approval"),
    };
    cor_each (name, cor_get(json, "names"))
        meta_add_key(stage.names, cor_as_str(name));
    return stage;
}

static void read_stages(struct rollout_policy *policy, const json_t *stages)
{
    policy->stages_hash = cor_json_sha256(stages);
    policy->stages = cor_alloc((cor_len(stages) + 1) * sizeof *policy->stages);
    cor_each (stage, stages)
        policy->stages[policy->len++] = read_stage(stage);
    if (!rollout_stage_takes_rest(&policy->stages[policy->len - 1]))
        policy->stages[policy->len++].name = ROLLOUT_LAST_STAGE;
}

struct rollout_policy *rollout_policy_new(const json_t *object, struct cor_error *err)
{
    cor_auto(rollout_policy) policy = cor_alloc(sizeof *policy);
    policy->defaulted = cor_copy(object);
    fill_defaults(policy->defaulted);
    if (!schema_check(&policy_schema, policy->defaulted, err))
        return NULL;

    const json_t *spec = cor_get(policy->defaulted, "spec");
    read_stages(policy, cor_get(spec, "stages"));
    policy->progress_deadline_s = seconds_of(cor_get_str(spec, "progressDeadline"));
    policy->max_failures = amount_of(cor_get(spec, "maxFailures"));
    policy->rolls_back = cor_is(spec, "Rollback", "onFailure");
    return cor_take(&policy);
}

void rollout_policy_free(struct rollout_policy *policy)
{
    if (!policy)
        return;
    for (size_t i = 0; i < policy->len; i++) {
        cor_selector_free(policy->stages[i].selector);
        json_decref(policy->stages[i].names);
    }
    free(policy->stages);
    json_decref(policy->defaulted);
    free(policy);
}
