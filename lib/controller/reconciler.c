#include "controller/reconciler.h"

bool cor_call_reconciler(const struct cor_controller *controller, struct cor_key key,
                         struct cor_plan *plan, struct cor_error *err)
{
    if (controller->reconcile)
        return controller->reconcile(plan->view, key, plan, err);
    return !plan->primary || cor_is_deleting(plan->primary) ||
           controller->reconcile_object(plan->view, plan->primary, plan, err);
}
