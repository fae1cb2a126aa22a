#include "shared/finalizers.h"

#include "meta/values.h"

static bool has(const json_t *object, const char *finalizer)
{
    return meta_contains(cor_get(object, "metadata", "finalizers"), finalizer);
}

void finalizer_add(json_t *object, const char *finalizer)
{
    if (!has(object, finalizer))
        cor_push(object, cor_str_new(finalizer), "metadata", "finalizers");
}

bool finalizer_plan_addition(struct cor_plan *plan, const json_t *object, const char *finalizer)
{
    if (has(object, finalizer))
        return false;
    json_auto_t *want = cor_copy(object);
    finalizer_add(want, finalizer);
    return cor_plan_update(plan, object, want, "it needs the finalizer");
}

void finalizer_plan_removal(struct cor_plan *plan, const json_t *object, const char *finalizer,
                            const char *why)
{
    json_auto_t *want = cor_copy(object);
    cor_unset(want, "metadata", "finalizers");
    cor_each (each, cor_get(object, "metadata", "finalizers")) {
        if (!cor_is(each, finalizer))
            cor_append(want, each, "metadata", "finalizers");
    }
    cor_plan_update(plan, object, want, why);
}
