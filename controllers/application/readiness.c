#include "application/readiness.h"

#include "shared/hybrid/health.h"
#include "shared/hybrid/status.h"

#include "builtin/kinds.h"
#include "hybrid/kinds.h"
#include "shared/hybrid/applications.h"
#include "shared/hybrid/settings.h"
#include "shared/hybrid/wrappers.h"

enum {
    RETRY_MS = 10000
};

/* Only its metadata is cached. Whether a Service has a load balancer is not in that either. */
static struct health hub_object_health(const struct cor_view *view, const json_t *ref,
                                       struct cor_key key, struct cor_plan *plan)
{
    if (!health_needs_status(ref) && !cor_is_kind(ref, &kind_service))
        return (struct health){.state = HEALTH_HEALTHY};

    struct cor_error err;
    const json_t *whole = cor_view_read(view, hyb_listed_kind_of(view, ref), key, &err);
    if (whole)
        return health_of(whole, (struct health_evidence){.now = cor_view_now(view)});
    cor_plan_recheck(plan, RETRY_MS);
    return health_make(HEALTH_UNKNOWN, "cannot read it: %s", err.message);
}

static struct health component_health(const struct cor_view *view, const json_t *app,
                                      const json_t *ref, struct cor_plan *plan)
{
    struct cor_key key = hyb_ref_key(ref, "");
    if (hyb_wrapper_kind_of(ref))
        return health_make(HEALTH_PROGRESSING, "it is found in '%s', but not assembled", key.ns);
    if (cor_is_kind(ref, &kind_hybrid_deployable))
        return health_of_member(cor_view_get(view, &kind_hybrid_deployable, key), hyb_rule_of(app));
    return hub_object_health(view, ref, key, plan);
}

void appl_record_readiness(const struct cor_view *view, const json_t *app, const json_t *components,
                           struct cor_plan *plan)
{
    auto_tally tally = {0};
    cor_each (ref, components) {
        cor_auto(cor_view) scope = cor_view_scope_new(view);
        struct health health = component_health(scope, app, ref, plan);
        tally_add(&tally, cor_get_str(ref, "name"), &health);
    }

    /* The conditions of an Application have no observedGeneration. */
    hybrid_report_components((struct hybrid_status){view, plan, .generation = 0}, &tally);
    cor_auto_free char *ready =
        cor_format("%zu/%zu", tally.in_state[HEALTH_HEALTHY].count, tally.total);
    cor_set_str(cor_plan_status(plan), ready, "componentsReady");
}
