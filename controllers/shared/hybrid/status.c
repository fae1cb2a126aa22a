#include "shared/hybrid/status.h"

#include "hybrid/reasons.h"

bool hybrid_keeps_conditions(const struct cor_view *view, const json_t *primary)
{
    return cor_has(primary, "status", "observedGeneration") ||
           cor_view_keeps_status_field(view, cor_view_kind(view, 0), "conditions");
}

static void report(struct hybrid_status status, enum health_state state, struct kstatus_cause cause,
                   struct kstatus kstatus)
{
    cor_plan_set_condition(status.plan,
                           (struct cor_condition){"Ready", kstatus_readiness(state), cause.reason,
                                                  cause.message,
                                                  .observed_generation = status.generation});
    kstatus.generation = status.generation;
    kstatus_report(status.view, kstatus, status.plan);
}

void hybrid_report_cause(struct hybrid_status status, enum health_state state,
                         struct kstatus_cause cause)
{
    struct kstatus kstatus = {0};
    if (state == HEALTH_FAILED)
        kstatus.stalled = cause;
    else if (state != HEALTH_HEALTHY)
        kstatus.reconciling = cause;
    report(status, state, cause, kstatus);
}

void hybrid_report_failure(struct hybrid_status status, enum cor_code code,
                           struct kstatus_cause cause)
{
    hybrid_report_cause(status, health_needs_help(code) ? HEALTH_FAILED : HEALTH_PROGRESSING,
                        cause);
}

/* The clauses about the parts from the state `worst` to the state `best`. */
static char *message_new(const struct tally *parts, const char *noun, enum health_state worst,
                         enum health_state best)
{
    struct cor_buf message = {0};
    for (int state = (int)worst; state >= (int)best; state--)
        tally_write(&message, parts, (enum health_state)state, noun);
    return cor_buf_take(&message);
}

void hybrid_report_parts(struct hybrid_status status, const struct tally *parts, const char *noun,
                         const char *failure)
{
    enum health_state state = tally_state(parts);
    bool is_unreachable = parts->in_state[HEALTH_UNKNOWN].count > 0;
    cor_auto_free char *failing = message_new(parts, noun, HEALTH_FAILED, HEALTH_FAILED);
    cor_auto_free char *pending = message_new(parts, noun, HEALTH_UNKNOWN, HEALTH_PROGRESSING);
    cor_auto_free char *all =
        message_new(parts, noun, state, state == HEALTH_HEALTHY ? state : HEALTH_PROGRESSING);

    struct kstatus kstatus = {0};
    if (*failing)
        kstatus.stalled = (struct kstatus_cause){failure, failing};
    if (*pending)
        kstatus.reconciling = (struct kstatus_cause){
            is_unreachable ? HYB_CLUSTER_UNREACHABLE : HYB_PROGRESSING, pending};

    const char *reason = kstatus.stalled.reason ?: kstatus.reconciling.reason ?: "Healthy";
    report(status, state, (struct kstatus_cause){reason, all}, kstatus);
}

void hybrid_report_components(struct hybrid_status status, const struct tally *components)
{
    if (components->total > 0)
        hybrid_report_parts(status, components, "component", "ComponentsFailing");
    else
        report(status, HEALTH_PROGRESSING,
               (struct kstatus_cause){"NoComponents", "it has no components"}, (struct kstatus){0});
}
