/* The health of an object, by its kind. Workloads are in workload.c. */
#include <coracle/health.h>

#include "base/text.h"
#include "controller/checked_reads.h"
#include "controller/field_check.h"
#include "health/pod.h"
#include "health/workload.h"

#include <coracle/kinds.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *cor_health_state_name(enum cor_health_state state)
{
    static const char *const names[] = {
        [COR_HEALTH_HEALTHY] = "Healthy",
        [COR_HEALTH_PROGRESSING] = "Progressing",
        [COR_HEALTH_UNKNOWN] = "Unknown",
        [COR_HEALTH_FAILED] = "Failed",
    };
    return names[state];
}

static void end_with_dots(struct cor_health *health)
{
    char *end = health->cause + sizeof health->cause - sizeof "...";
    while (end > health->cause && cor_utf8_is_continuation(*end))
        end--; /* back to the start of a UTF-8 character */
    memcpy(end, "...", sizeof "...");
}

struct cor_health cor_health(enum cor_health_state state, const char *format, ...)
{
    struct cor_health health = {.state = state};
    va_list args;
    va_start(args, format);
    if (vsnprintf(health.cause, sizeof health.cause, format, args) >= (int)sizeof health.cause)
        end_with_dots(&health);
    va_end(args);
    return health;
}

/* Kinds other than workloads. */

static bool is_true(const json_t *object, const char *type)
{
    return cor_is(cor_condition_of(object, type), "True", "status");
}

static struct cor_health from_condition(enum cor_health_state state, const json_t *object,
                                        const char *type)
{
    const json_t *condition = cor_condition_of(object, type);
    return cor_health(state, "%s",
                      cor_get_str(condition, "message")
                          ?: cor_get_str_or(condition, "it gives no reason", "reason"));
}

static struct cor_health job_health(const json_t *job, struct cor_health_evidence evidence)
{
    if (is_true(job, "Complete"))
        return (struct cor_health){.state = COR_HEALTH_HEALTHY};
    if (is_true(job, "Failed"))
        return from_condition(COR_HEALTH_FAILED, job, "Failed");
    if (is_true(job, "Suspended"))
        return cor_health(COR_HEALTH_PROGRESSING, "it is suspended");

    /* A Job retries what crashes, and gives up by itself. It waits for ever for an image. */
    cor_each (pod, evidence.pods) {
        const json_t *container = cor_pod_failing_container(pod);
        if (container && cor_pod_is_live(pod) && !cor_is_deleting(pod) &&
            !cor_container_exit_code(container))
            return cor_container_health(container);
    }
    return cor_health(COR_HEALTH_PROGRESSING, "it has not finished");
}

/* A pending claim may only be waiting for its first consumer, so no time makes it a failure. */
static struct cor_health claim_health(const json_t *claim)
{
    if (cor_is(claim, "Bound", "status", "phase"))
        return (struct cor_health){.state = COR_HEALTH_HEALTHY};
    if (cor_is(claim, "Lost", "status", "phase"))
        return cor_health(COR_HEALTH_FAILED, "its volume is lost");
    return cor_health(COR_HEALTH_PROGRESSING, "it is not bound yet");
}

static struct cor_health service_health(const json_t *service)
{
    if (cor_is(service, "LoadBalancer", "spec", "type") &&
        cor_len(cor_get(service, "status", "loadBalancer", "ingress")) == 0)
        return cor_health(COR_HEALTH_PROGRESSING, "its load balancer has no address yet");
    return (struct cor_health){.state = COR_HEALTH_HEALTHY};
}

bool cor_is_observed(const json_t *object)
{
    int64_t generation = cor_generation(object);
    return cor_get_int(object, generation, "status", "observedGeneration") >= generation;
}

static struct cor_health health_by_conditions(const json_t *object)
{
    if (!cor_is_observed(object))
        return cor_health(COR_HEALTH_PROGRESSING, COR_NOT_OBSERVED);
    if (is_true(object, "Stalled"))
        return from_condition(COR_HEALTH_FAILED, object, "Stalled");
    if (is_true(object, "Reconciling"))
        return from_condition(COR_HEALTH_PROGRESSING, object, "Reconciling");
    if (cor_condition_of(object, "Ready") && !is_true(object, "Ready"))
        return from_condition(COR_HEALTH_PROGRESSING, object, "Ready");
    return (struct cor_health){.state = COR_HEALTH_HEALTHY};
}

static struct cor_health health_by_kind(const json_t *object, struct cor_health_evidence evidence)
{
    if (!object)
        return cor_health(COR_HEALTH_PROGRESSING, "it does not exist yet");
    if (cor_is_deleting(object))
        return cor_health(COR_HEALTH_PROGRESSING, "it is being deleted");
    if (cor_is_unreadable(object))
        return cor_health(COR_HEALTH_FAILED, "it holds JSON that cannot be read");
    if (cor_is_kind(object, &cor_kind_deployment) || cor_is_kind(object, &cor_kind_stateful_set) ||
        cor_is_kind(object, &cor_kind_daemon_set))
        return cor_workload_health(object, evidence);
    if (cor_is_kind(object, &cor_kind_job))
        return job_health(object, evidence);
    if (cor_is_kind(object, &cor_kind_persistent_volume_claim))
        return claim_health(object);
    if (cor_is_kind(object, &cor_kind_service))
        return service_health(object);
    return health_by_conditions(object);
}

struct cor_health cor_health_of(const json_t *object, struct cor_health_evidence evidence)
{
    cor_field_check_set_in_health(true);
    struct cor_health health = health_by_kind(object, evidence);
    cor_field_check_set_in_health(false);
    return health;
}
