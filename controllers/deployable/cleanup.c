#include "deployable/cleanup.h"

#include "deployable/children.h"

#include "hybrid/keys.h"
#include "meta/values.h"
#include "shared/hybrid/names.h"

bool dpl_plan_finalizer(struct cor_plan *plan, const json_t *hdpl)
{
    if (meta_contains(cor_get(hdpl, "metadata", "finalizers"), HYB_FINALIZER))
        return false;
    json_auto_t *want = cor_copy(hdpl);
    cor_push(want, cor_str_new(HYB_FINALIZER), "metadata", "finalizers");
    return cor_plan_update(plan, hdpl, want, "it needs the finalizer");
}

static void remove_finalizer(struct cor_plan *plan, const json_t *hdpl)
{
    json_auto_t *want = cor_copy(hdpl);
    cor_unset(want, "metadata", "finalizers");
    cor_each (finalizer, cor_get(hdpl, "metadata", "finalizers")) {
        if (!cor_is(finalizer, HYB_FINALIZER))
            cor_append(want, finalizer, "metadata", "finalizers");
    }
    cor_plan_update(plan, hdpl, want, "its children have gone");
}

/* Each in a group of its own, so that one refusal holds up no other. */
void dpl_plan_deletion(const struct dpl_pass *pass, const json_t *child, const char *why)
{
    cor_plan_group(pass->plan, cor_uid(child), DPL_OTHER);
    cor_plan_delete(pass->plan, child, COR_BACKGROUND, why);
}

void dpl_plan_teardown(const struct dpl_pass *pass)
{
    cor_each_member (ns, children, pass->children) {
        cor_each (child, children)
            dpl_plan_deletion(pass, child, "its Deployable is being deleted");
    }
    if (cor_plan_has_steps(pass->plan))
        return;

    struct cor_error err;
    if (dpl_check_children_known(pass->view, pass->hdpl, &err))
        remove_finalizer(pass->plan, pass->hdpl);
    else
        cor_plan_refuse(pass->plan, DPL_OTHER, &err);
}

bool dpl_check_no_orphans(const struct cor_view *view, struct cor_key key, struct cor_error *err)
{
    json_auto_t *marked = dpl_marked_new(view, key);
    cor_each (object, marked) {
        if (cor_is_deleting(object) || cor_controller_of(object))
            continue;
        cor_auto_free char *its_key = hyb_key_new(object);
        return cor_fail(
            err, COR_E_INVALID,
            "it does not exist; objects with its marks, such as %s '%s', are left alone",
            cor_kind_name(object), its_key);
    }
    return true;
}
