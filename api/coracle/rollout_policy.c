#include "coracle/rollout_policy.h"

#include "meta/crd.h"
#include "meta/values.h"

#include <coracle/timestamp.h>

#include <stdlib.h>

/* Values. */

/* Rounded up, so that no wait is cut short. 0 for NULL. */
static int64_t seconds_of(const char *duration)
{
    uint64_t ms = 0;
    cor_duration_parse(duration, &ms);
    return (int64_t)(ms + 999) / 1000;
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

/* The kind. */

static void fill_defaults(json_t *policy)
{
    schema_default(crd_schema(&kind_rollout_policy), policy);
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

/* The CRD does not know what a label may look like. */
static bool check_selectors(const json_t *stages, struct cor_error *err)
{
    cor_each (stage, stages) {
        cor_auto(cor_selector) selector = cor_selector_new(cor_get(stage, "selector"), err);
        if (!selector)
            return cor_wrap(err, "'spec.stages[%zu].selector' is malformed", cor_index_of(stage));
    }
    return true;
}

struct rollout_policy *rollout_policy_new(const json_t *object, struct cor_error *err)
{
    cor_auto(rollout_policy) policy = cor_alloc(sizeof *policy);
    policy->defaulted = crd_validated_new(&kind_rollout_policy, object, err);
    const json_t *spec = cor_get(policy->defaulted, "spec");
    if (!spec || !check_selectors(cor_get(spec, "stages"), err))
        return NULL;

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
