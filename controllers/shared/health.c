#include "shared/health.h"

#include "coracle/appservice.h"

/* An AppService that is stopped is not Ready. But that is what its spec asks, so it is healthy. */
static struct cor_health app_service_health(const json_t *service, struct cor_health by_conditions)
{
    const json_t *ready = cor_condition_of(service, "Ready");
    if (!ready)
        return cor_health(COR_HEALTH_PROGRESSING,
                          "its controller has not seen the latest change yet");
    if (cor_is_among(cor_get_str(ready, "reason"),
                     COR_STRINGS(APP_SERVICE_STOPPED, APP_SERVICE_SCALED_TO_ZERO)) &&
        cor_is_observed(service) && by_conditions.state != COR_HEALTH_FAILED &&
        !cor_condition_of(service, "Reconciling"))
        return (struct cor_health){.state = COR_HEALTH_HEALTHY};
    return by_conditions;
}

struct cor_health health_of(const json_t *object, struct cor_health_evidence evidence)
{
    struct cor_health health = cor_health_of(object, evidence);
    if (!cor_is_kind(object, &kind_app_service) || cor_is_deleting(object) ||
        cor_is_unreadable(object))
        return health;
    return app_service_health(object, health);
}

bool health_needs_status(const json_t *object)
{
    static const struct cor_kind *const without_conditions[] = {
        &cor_kind_config_map,
        &cor_kind_secret,
        &cor_kind_service_account,
        &cor_kind_cron_job,
        &cor_kind_ingress,
        &cor_kind_horizontal_pod_autoscaler,
        &cor_kind_pod_disruption_budget,
    };
    for (size_t i = 0; i < COR_COUNT(without_conditions); i++) {
        if (cor_is_kind(object, without_conditions[i]))
            return false;
    }
    return !cor_is_kind(object, &cor_kind_service) ||
           cor_is(object, "LoadBalancer", "spec", "type");
}
