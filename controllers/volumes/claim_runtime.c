#include "volumes/claim_runtime.h"

#include "shared/claims/summary.h"
#include "tkestack/kinds.h"

static void plan_creation(struct cor_plan *plan, const json_t *claim, const json_t *summary)
{
    json_auto_t *runtime = cor_child_new(claim, &kind_claim_runtime, cor_name(claim));
    cor_each_edit (reference, cor_edit(runtime, "metadata", "ownerReferences")) {
        cor_unset(reference, "controller");
        cor_unset(reference, "blockOwnerDeletion");
    }
    cor_set(runtime, summary, "Spec");
    cor_plan_create(plan, runtime, "the claim has none");
}

/* Without the members that say nothing: null, [] and 0. */
static json_t *essence_new(const json_t *summary)
{
    json_t *essence = cor_object_new();
    cor_each_member (key, value, summary) {
        if (cor_len(value) > 0 || cor_as_int(value, 0) != 0)
            cor_set(essence, value, key);
    }
    return essence;
}

static bool says_the_same(const json_t *a, const json_t *b)
{
    json_auto_t *essence_a = essence_new(a);
    json_auto_t *essence_b = essence_new(b);
    return cor_equal(essence_a, essence_b);
}

/* One that was left by an earlier claim of the name passes to this one. */
static void plan_refresh(struct cor_plan *plan, const json_t *runtime, const json_t *claim,
                         const json_t *summary)
{
    if (says_the_same(vol_stored_summary(runtime, claim), summary))
        return;
    json_auto_t *want = cor_copy(runtime);
    cor_each_edit (reference, cor_edit(want, "metadata", "ownerReferences")) {
        if (reference == vol_claim_reference(want))
            cor_set_str(reference, cor_uid(claim), "uid");
    }
    cor_set(want, summary, "Spec");
    cor_plan_update(plan, runtime, want, "the claim's state or users changed");
}

void vol_plan_runtime(struct cor_plan *plan, const json_t *runtime, const json_t *claim,
                      const json_t *summary)
{
    if (runtime)
        plan_refresh(plan, runtime, claim, summary);
    else
        plan_creation(plan, claim, summary);
}
