#include "application/placement.h"

#include "hybrid/keys.h"
#include "hybrid/reasons.h"
#include "shared/hybrid/applications.h"

static void place(const struct cor_view *view, const json_t *app, const json_t *hdpl,
                  struct cor_plan *plan)
{
    /* No namespace can have such a name, so the group is apart from those of the clusters. */
    cor_auto_free char *group = cor_format("Deployable '%s'", cor_name(hdpl));
    cor_plan_group(plan, group, 0);

    json_auto_t *apps = hyb_applications_of_new(view, hdpl);
    const json_t *first = hyb_deciding_application(apps);
    if (!cor_str_equal(hyb_rule_of(first), hyb_rule_of(app))) {
        struct cor_error err;
        hyb_fail(&err, HYB_APPLICATION_CONFLICT, "Application '%s' places %s by another rule",
                 cor_name(first), group);
        cor_plan_fail(plan, &err);
    } else if (cor_str_equal(cor_name(first), cor_name(app))) {
        json_auto_t *want = cor_copy(hdpl);
        cor_set_annotation(want, HYB_PLACEMENT, hyb_rule_of(app));
        if (!hyb_is_placed_by(hdpl, hyb_rule_of(app))) {
            cor_unset(want, "spec", "placement");
            cor_set_str(want, hyb_rule_of(app), "spec", "placement", "placementRef", "name");
        }
        cor_plan_update(plan, hdpl, want, "its Application names a rule");
    }
}

void appl_plan_placement(const struct cor_view *view, const json_t *app, struct cor_plan *plan)
{
    const char *rule = hyb_rule_of(app);
    json_auto_t *members = rule ? hyb_members_new(view, app) : NULL;
    cor_each (hdpl, members) {
        bool is_done = hyb_is_placed_by(hdpl, rule) && cor_str_equal(hyb_rule_of(hdpl), rule);
        if (!is_done && !hyb_is_being_assembled(hdpl))
            place(view, app, hdpl, plan);
    }
}
