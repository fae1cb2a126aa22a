#include "controller/finalizer.h"

bool cor_has_finalizer(const json_t *object, const char *name)
{
    cor_each (each, cor_get(object, "metadata", "finalizers")) {
        if (cor_is(each, name))
            return true;
    }
    return false;
}

void cor_add_finalizer(json_t *object, const char *name)
{
    if (!cor_has_finalizer(object, name))
        cor_push(object, cor_str_new(name), "metadata", "finalizers");
}

bool cor_plan_add_finalizer(struct cor_plan *plan, const json_t *have, const char *name)
{
    if (cor_has_finalizer(have, name))
        return false;
    json_auto_t *want = cor_copy(have);
    cor_add_finalizer(want, name);
    return cor_plan_update(plan, have, want, "it needs the finalizer");
}

void cor_plan_remove_finalizer(struct cor_plan *plan, const json_t *have, const char *name,
                               const char *why)
{
    json_auto_t *want = cor_copy(have);
    cor_unset(want, "metadata", "finalizers");
    cor_each (each, cor_get(have, "metadata", "finalizers")) {
        if (!cor_is(each, name))
            cor_append(want, each, "metadata", "finalizers");
    }
    cor_plan_update(plan, have, want, why);
}

static void finalize(const struct cor_finalizer *finalizer, struct cor_plan *plan)
{
    struct cor_error err = {0};
    if (finalizer->finalize(plan->view, plan->primary, plan, &err))
        plan->removes_finalizer = !plan->is_again && !plan->holds;
    else
        cor_plan_abandon(plan, &err);
}

bool cor_finalizer_plan(const struct cor_finalizer *finalizer, struct cor_plan *plan)
{
    if (!finalizer || !plan->primary)
        return false;
    if (cor_is_deleting(plan->primary)) {
        if (cor_has_finalizer(plan->primary, finalizer->name))
            finalize(finalizer, plan);
        return true;
    }
    if (!cor_plan_add_finalizer(plan, plan->primary, finalizer->name))
        return false;
    cor_plan_again(plan);
    return true;
}
