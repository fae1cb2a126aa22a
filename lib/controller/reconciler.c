#include "controller/reconciler.h"

#include "controller/owner_labels.h"

static bool is_own_child(const struct cor_view *view, const struct cor_source *source,
                         struct cor_key key)
{
    return source->watch->is_owned_by_label &&
           cor_has_owner_labels(source, cor_view_get(view, source->watch->kind, key));
}

const json_t *cor_primary_get(const struct cor_view *view, const struct cor_source *source,
                              struct cor_key key)
{
    return is_own_child(view, source, key) ? NULL : cor_view_get(view, source->watch->kind, key);
}

bool cor_call_reconciler(const struct cor_controller *controller, struct cor_key key,
                         struct cor_plan *plan, struct cor_error *err)
{
    if (controller->reconcile)
        return is_own_child(plan->view, plan->primary_source, key) ||
               controller->reconcile(plan->view, key, plan, err);
    return !plan->primary || cor_is_deleting(plan->primary) ||
           controller->reconcile_object(plan->view, plan->primary, plan, err);
}
