#include "shared/health.h"

#include "shared/workload_health.h"

#include "builtin/kinds.h"
#include "coracle/appservice.h"
#include "meta/values.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *health_state_name(enum health_state state)
{
    static const char *const names[] = {
        [HEALTH_HEALTHY] = "Healthy",
        [HEALTH_PROGRESSING] = "Progressing",
        [HEALTH_UNKNOWN] = "Unknown",
        [HEALTH_FAILED] = "Failed",
    };
    return names[state];
}

static void end_with_dots(char cause[HEALTH_CAUSE_SIZE])
{
    char *end = cause + HEALTH_CAUSE_SIZE - sizeof "...";
    while (end > cause && ((unsigned char)*end & 0xc0) == 0x80)
        end--; /* back to the start of a UTF-8 character */
    memcpy(end, "...", sizeof "...");
}

struct health health_make(enum health_state state, const char *format, ...)
{
    struct health health = {.state = state};
    va_list args;
    va_start(args, format);
    if (vsnprintf(health.cause, sizeof health.cause, format, args) >= HEALTH_CAUSE_SIZE)
        end_with_dots(health.cause);
    va_end(args);
    return health;
}

static struct health from_condition(enum health_state state, const json_t *object, const char *type)
{
    const json_t *condition = cor_condition_of(object, type);
    return health_make(state, "%s",
                       cor_get_str(condition, "message")
                           ?: cor_get_str_or(condition, "it gives no reason", "reason"));
}

static struct health job_health(const json_t *job, struct health_evidence evidence)
{
    if (meta_condition_is(job, "Complete", "True"))
        return (struct health){.state = HEALTH_HEALTHY};
    if (meta_condition_is(job, "Failed", "True"))
        return from_condition(HEALTH_FAILED, job, "Failed");
    if (meta_condition_is(job, "Suspended", "True"))
        return health_make(HEALTH_PROGRESSING, "it is suspended");

    /* A Job retries what crashes, and gives up by itself. It waits for ever for an image. */
    cor_each (pod, evidence.pods) {
        const json_t *container = pod_failing_container(pod);
        if (container && pod_is_active(pod) && !container_exit_code(container))
            return health_of_container(container);
    }
    return health_make(HEALTH_PROGRESSING, "it has not finished");
}

/* A pending claim may only be waiting for its first consumer, so no time makes it a failure. */
static struct health claim_health(const json_t *claim)
{
    if (cor_is(claim, "Bound", "status", "phase"))
        return (struct health){.state = HEALTH_HEALTHY};
    if (cor_is(claim, "Lost", "status", "phase"))
        return health_make(HEALTH_FAILED, "its volume is lost");
    return health_make(HEALTH_PROGRESSING, "it is not bound yet");
}

static struct health service_health(const json_t *service)
{
    if (cor_is(service, "LoadBalancer", "spec", "type") &&
        cor_len(cor_get(service, "status", "loadBalancer", "ingress")) == 0)
        return health_make(HEALTH_PROGRESSING, "its load balancer has no address yet");
    return (struct health){.state = HEALTH_HEALTHY};
}

bool health_is_observed(const json_t *object)
{
    int64_t generation = cor_generation(object);
    return cor_get_int(object, generation, "status", "observedGeneration") >= generation;
}

static struct health health_by_conditions(const json_t *object)
{
    if (!health_is_observed(object))
        return health_make(HEALTH_PROGRESSING, HEALTH_UNOBSERVED);
    if (meta_condition_is(object, "Stalled", "True"))
        return from_condition(HEALTH_FAILED, object, "Stalled");
    if (meta_condition_is(object, "Reconciling", "True"))
        return from_condition(HEALTH_PROGRESSING, object, "Reconciling");
    if (cor_condition_of(object, "Ready") && !meta_condition_is(object, "Ready", "True"))
        return from_condition(HEALTH_PROGRESSING, object, "Ready");
    return (struct health){.state = HEALTH_HEALTHY};
}

/* One that is stopped is not Ready, yet it is just as its spec asks. */
static struct health app_service_health(const json_t *service)
{
    const json_t *ready = cor_condition_of(service, "Ready");
    struct health health = health_by_conditions(service);
    if (!ready)
        return health_make(HEALTH_PROGRESSING, HEALTH_UNOBSERVED);
    if (cor_is_among(cor_get_str(ready, "reason"),
                     COR_STRINGS(APP_SERVICE_STOPPED, APP_SERVICE_SCALED_TO_ZERO)) &&
        health_is_observed(service) && health.state != HEALTH_FAILED &&
        !cor_condition_of(service, "Reconciling"))
        return (struct health){.state = HEALTH_HEALTHY};
    return health;
}

struct health health_of(const json_t *object, struct health_evidence evidence)
{
    if (cor_is_deleting(object))
        return health_make(HEALTH_PROGRESSING, "it is being deleted");
    if (cor_is_unreadable(object))
        return health_make(HEALTH_FAILED, "it holds JSON that cannot be read");
    if (cor_is_kind(object, &kind_deployment) || cor_is_kind(object, &kind_stateful_set) ||
        cor_is_kind(object, &kind_daemon_set))
        return health_of_workload(object, evidence);
    if (cor_is_kind(object, &kind_job))
        return job_health(object, evidence);
    if (cor_is_kind(object, &kind_persistent_volume_claim))
        return claim_health(object);
    if (cor_is_kind(object, &kind_service))
        return service_health(object);
    if (cor_is_kind(object, &kind_app_service))
        return app_service_health(object);
    return health_by_conditions(object);
}

bool health_needs_status(const json_t *object)
{
    static const struct cor_kind *const without_conditions[] = {
        &kind_config_map,
        &kind_secret,
        &kind_service_account,
        &kind_cron_job,
        &kind_ingress,
        &kind_horizontal_pod_autoscaler,
        &kind_pod_disruption_budget,
    };
    for (size_t i = 0; i < COR_COUNT(without_conditions); i++) {
        if (cor_is_kind(object, without_conditions[i]))
            return false;
    }
    return !cor_is_kind(object, &kind_service) || cor_is(object, "LoadBalancer", "spec", "type");
}

bool health_needs_help(enum cor_code failure)
{
    return failure != COR_OK && failure != COR_E_UNAVAILABLE && failure != COR_E_THROTTLED;
}
