#include "agent/internal.h"

static const json_t *completion_rule(const struct agent_manifest *manifest)
{
    return cor_find(manifest->condition_rules, "condition", "Complete");
}

bool agent_can_complete(const struct agent_manifest *manifest)
{
    return completion_rule(manifest) && (cor_kind_equal(manifest->kind, &cor_kind_job) ||
                                         cor_kind_equal(manifest->kind, &cor_kind_pod));
}

bool agent_is_complete(const json_t *live)
{
    return cor_is_kind(live, &cor_kind_pod) ? pod_has_ended(live) : job_has_ended(live);
}

char *agent_completion_message_new(const struct agent_manifest *manifest, const json_t *live)
{
    const char *given = meta_get_nonempty(completion_rule(manifest), "message");
    if (given)
        return cor_format("%.100s", given);
    return cor_format("The %s has %s", manifest->kind->name,
                      agent_is_complete(live) ? "finished" : "not finished");
}

/* The condition Complete in the status that is planned, if it is True; else NULL. */
static const json_t *completion_of(struct cor_plan *plan)
{
    const json_t *complete = condition_in(cor_plan_status(plan), "Complete");
    return cor_is(complete, "True", "status") ? complete : NULL;
}

/* A credential that OCM has issued may not delete works. But OCM's hub then deletes this itself. */
void agent_plan_expiry(const struct cor_view *view, const json_t *work, struct cor_plan *plan)
{
    int64_t ttl_s = cor_get_int(work, -1, "spec", "deleteOption", "ttlSecondsAfterFinished");
    const json_t *complete = completion_of(plan);
    if (ttl_s >= 0 && cor_get_int(complete, 0, "observedGeneration") == cor_generation(work) &&
        !agent_plan_wait(view, plan, cor_get_str(complete, "lastTransitionTime"), ttl_s))
        cor_plan_delete(plan, work, COR_BACKGROUND, "its time to live is over");
}
