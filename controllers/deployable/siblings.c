#include "deployable/siblings.h"

#include "deployable/children.h"
#include "deployable/placement.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/applications.h"
#include "shared/hybrid/lookup.h"

enum {
    RECHECK_MS = 30000
};

bool dpl_has_arrived(const json_t *entries, const json_t *keys)
{
    bool is_healthy_somewhere = false;
    cor_each_member (key, unused, keys) {
        const json_t *entry = cor_get(entries, key);
        if (cor_is(entry, HYB_DEPLOYED, "phase"))
            is_healthy_somewhere = true;
        else if (!cor_get_bool(entry, false, HYB_WAS_DEPLOYED) &&
                 !cor_is(entry, HYB_NO_TEMPLATE, "reason"))
            return false;
    }
    return is_healthy_somewhere;
}

/*
 * The sibling's status may not yet show a change of its rule, so its targets are worked out afresh.
 * Unless the Application places all of them, only the `targets` that both have count.
 */
static bool is_lagging(const struct cor_view *view, const json_t *sibling, const char *rule,
                       const struct dpl_targets *targets)
{
    if (rule && !hyb_is_placed_by(sibling, rule))
        return true;
    if (!cor_has(sibling, "spec", "placement"))
        return false;

    struct cor_error err;
    json_auto_t *children = dpl_children_new(view, sibling);
    cor_auto(dpl_targets) its_own = dpl_placement_new(view, sibling, children, &err);
    if (!its_own)
        return true;

    json_auto_t *keys = cor_object_new();
    cor_each_member (key, unused, its_own->keys) {
        if (rule || cor_has(targets->keys, key))
            meta_add_key(keys, key);
    }
    return cor_len(keys) > 0 && (!health_is_observed(sibling) ||
                                 !dpl_has_arrived(cor_get(sibling, "status", HYB_TARGETS), keys));
}

/*
 * The role of release 0.1 forbids a look at Applications, and an hdpl must still move under it. One
 * that an Application has placed bears its annotation, and knows better than to move alone.
 */
static bool check_without_applications(const struct dpl_pass *pass, struct cor_error *err)
{
    const char *rule = hyb_rule_of(pass->hdpl);
    bool is_lasting = !hyb_is_served(pass->view, &kind_application) ||
                      cor_view_is_forbidden(pass->view, &kind_application);
    if (is_lasting && !(rule && hyb_is_placed_by(pass->hdpl, rule)))
        return true;
    if (!is_lasting)
        cor_plan_recheck(pass->plan, RECHECK_MS);
    return cor_fail(err, COR_E_UNAVAILABLE, "Coracle can list Applications");
}

/* An Application places its hdpls one by one, and its new rule may name our old copy's place. */
static bool check_placed(const json_t *hdpl, const json_t *app, struct cor_error *err)
{
    return !app || hyb_is_placed_by(hdpl, hyb_rule_of(app)) ||
           cor_fail(err, COR_E_UNAVAILABLE, "Application '%s' has placed it by rule '%s'",
                    cor_name(app), hyb_rule_of(app));
}

bool dpl_check_siblings(const struct dpl_pass *pass, const struct dpl_targets *targets,
                        struct cor_error *err)
{
    if (!cor_view_shows(pass->view, &kind_application))
        return check_without_applications(pass, err);

    json_auto_t *apps = hyb_applications_of_new(pass->view, pass->hdpl);
    if (!check_placed(pass->hdpl, hyb_deciding_application(apps), err))
        return false;
    cor_each (app, apps) {
        json_auto_t *members = hyb_members_new(pass->view, app);
        cor_each (member, members) {
            if (!cor_str_equal(cor_name(member), cor_name(pass->hdpl)) &&
                is_lagging(pass->view, member, hyb_rule_of(app), targets))
                return cor_fail(err, COR_E_UNAVAILABLE,
                                "Deployable '%s' of Application '%s' has arrived too",
                                cor_name(member), cor_name(app));
        }
    }
    return true;
}

json_t *dpl_sibling_targets_new(const struct cor_view *view, const json_t *hdpl)
{
    json_t *keys = cor_object_new();
    if (!cor_view_shows(view, &kind_application))
        return keys;

    json_auto_t *apps = hyb_applications_of_new(view, hdpl);
    json_auto_t *members = hyb_members_new(view, cor_at(apps, 0));
    cor_each (member, members) {
        if (!cor_equal(cor_get(member, "spec", "placement"), cor_get(hdpl, "spec", "placement")))
            continue;
        cor_each_member (key, entry, cor_get(member, "status", HYB_TARGETS))
            meta_add_key(keys, key);
    }
    return keys;
}
