#include "shared/rollout/rollout.h"

#include <coracle/names.h>

#include <stdlib.h>

const struct cor_watch rollout_policies = {
    .kind = &kind_rollout_policy,
    .fields = COR_STRINGS("spec"),
    .is_optional = true,
    .is_dispensable = true,
};

/* Any value but "false" pauses, so that somebody who types "yes" or "True" gets a pause too. */
bool rollout_is_paused(const json_t *object)
{
    return !cor_str_equal(cor_annotation(object, ROLLOUT_PAUSED) ?: "false", "false");
}

bool rollout_is_staged(const json_t *object)
{
    return cor_annotation(object, ROLLOUT_POLICY) || rollout_is_paused(object);
}

static bool check_policies_are_seen(const struct cor_view *view, struct cor_error *err)
{
    switch (cor_view_state(view, &kind_rollout_policy)) {
    case COR_KIND_SYNCED:
        return true;
    case COR_KIND_UNSERVED:
        return cor_fail(err, COR_E_NOT_FOUND, "the CRD '%s.%s' is not installed",
                        kind_rollout_policy.plural, kind_rollout_policy.group);
    default:
        return cor_fail(err, COR_E_UNAVAILABLE,
                        "the server refuses or fails to list RolloutPolicies");
    }
}

static struct rollout_policy *named_policy_new(const struct cor_view *view, struct cor_key key,
                                               struct cor_error *err)
{
    if (!cor_is_dns_subdomain(key.name)) {
        cor_fail(err, COR_E_INVALID, "the annotation '" ROLLOUT_POLICY "' is not a policy's name");
        return NULL;
    }
    if (!check_policies_are_seen(view, err)) {
        cor_wrap(err, "cannot read RolloutPolicy '%s'", key.name);
        return NULL;
    }
    const json_t *object = cor_view_get(view, &kind_rollout_policy, key);
    if (!object) {
        cor_fail(err, COR_E_NOT_FOUND, "there is no RolloutPolicy '%s' in namespace '%s'", key.name,
                 key.ns);
        return NULL;
    }
    if (cor_is_unreadable(object)) {
        cor_fail(err, COR_E_INVALID, "RolloutPolicy '%s' holds JSON that cannot be read", key.name);
        return NULL;
    }
    struct rollout_policy *policy = rollout_policy_new(object, err);
    if (!policy)
        cor_wrap(err, "RolloutPolicy '%s' is invalid", key.name);
    return policy;
}

struct rollout *rollout_new(const struct cor_view *view, const json_t *object, const char *noun)
{
    struct rollout *rollout = cor_alloc(sizeof *rollout);
    struct cor_key key = {cor_namespace(object), cor_annotation(object, ROLLOUT_POLICY)};
    rollout->object = object;
    rollout->noun = noun;
    rollout->policy = key.name ? named_policy_new(view, key, &rollout->problem) : NULL;
    rollout->in = (struct rollout_input){
        .policy = rollout->policy,
        .is_paused = rollout_is_paused(object),
        .approved = cor_annotation(object, ROLLOUT_APPROVED),
        .retry = meta_nonempty(cor_annotation(object, ROLLOUT_RETRY)),
        .now = cor_view_now(view),
    };
    return rollout;
}

void rollout_free(struct rollout *rollout)
{
    if (!rollout)
        return;
    rollout_policy_free(rollout->policy);
    rollout_output_release(&rollout->out);
    free(rollout->targets);
    free(rollout);
}

void rollout_hold(struct rollout *rollout, const char *why)
{
    rollout->in.policy = NULL;
    cor_fail(&rollout->problem, COR_E_INVALID, "%s", why);
}

void rollout_add_target(struct rollout *rollout, const struct rollout_target *target)
{
    if (rollout->len == rollout->capacity) {
        rollout->capacity = rollout->capacity ? 2 * rollout->capacity : 8;
        rollout->targets = cor_resize(rollout->targets, rollout->capacity, sizeof *target);
    }
    rollout->targets[rollout->len++] = *target;
}

void rollout_finish(struct rollout *rollout, int64_t generation, struct cor_plan *plan)
{
    rollout_advance(&rollout->in, rollout->targets, rollout->len, &rollout->out);
    rollout_report(rollout, generation, plan);
    rollout_plan_holds(rollout, plan);
    if (rollout->out.wake_at)
        cor_plan_recheck(plan, (uint64_t)(rollout->out.wake_at - rollout->in.now) * 1000);
}

bool rollout_has_new_work(const struct rollout *rollout)
{
    struct rollout_input next = rollout->in;
    next.state = rollout->out.state;
    for (size_t i = 0; i < rollout->len; i++) {
        const struct rollout_target *target = &rollout->targets[i];
        enum rollout_action action = rollout_action_for(&next, target->key, target->standing);
        if (action != ROLLOUT_KEEP &&
            action != rollout_action_for(&rollout->in, target->key, target->standing))
            return true;
    }
    return false;
}
