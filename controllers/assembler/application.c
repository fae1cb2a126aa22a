#include "assembler/application.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "hybrid/reasons.h"

static char *label_new(const json_t *application)
{
    return cor_format(HYB_APPLICATION_PREFIX "%s", cor_uid(application));
}

static void include_hdpls(json_t *application)
{
    const struct cor_kind *kind = &kind_hybrid_deployable;
    cor_each (entry, cor_get(application, "spec", "componentKinds")) {
        if (cor_is(entry, kind->group, "group") && cor_is(entry, kind->name, "kind"))
            return;
    }
    json_t *entry = cor_object_new();
    cor_set_str(entry, kind->group, "group");
    cor_set_str(entry, kind->name, "kind");
    cor_push(application, entry, "spec", "componentKinds");
}

void asm_plan_new_application(struct cor_plan *plan, const json_t *assembler)
{
    json_auto_t *application = cor_child_new(assembler, &kind_application, cor_name(assembler));
    include_hdpls(application);
    cor_plan_create(plan, application, "the assembler has none");
}

bool asm_check_application(const json_t *application, const json_t *assembler,
                           struct cor_error *err)
{
    if (cor_is_deleting(application))
        return hyb_fail(err, HYB_APPLICATION_CONFLICT, "Application '%s' is being deleted",
                        cor_name(application));
    if (cor_controller_of(application) && !cor_is_controlled_by(application, assembler))
        return hyb_fail(err, HYB_APPLICATION_CONFLICT, "Application '%s' has another controller",
                        cor_name(application));
    return true;
}

void asm_plan_selector(struct cor_plan *plan, const json_t *application)
{
    cor_auto_free char *label = label_new(application);
    json_auto_t *want = cor_copy(application);
    cor_unset(want, "spec", "selector");
    cor_set_str(want, cor_uid(application), "spec", "selector", "matchLabels", label);
    include_hdpls(want);
    cor_plan_update(plan, application, want, "it must select its Deployables");
}

void asm_set_member(json_t *hdpl, const json_t *application, bool is_member)
{
    cor_auto_free char *label = label_new(application);
    cor_set_label(hdpl, label, is_member ? cor_uid(application) : NULL);
}

bool asm_is_member(const json_t *hdpl, const json_t *application)
{
    cor_auto_free char *label = label_new(application);
    return cor_str_equal(cor_label(hdpl, label), cor_uid(application));
}
