/* The siblings of an hdpl: the other hdpls of its Applications, with which it moves. */
#include "deployable/internal.h"

enum {
    RECHECK_MS = 30000
};

bool dpl_has_arrived(const json_t *entries, const json_t *keys)
{
    bool is_healthy_somewhere = false;
    cor_each_member (key, unused, keys) {
        const json_t *entry = cor_get(entries, key);
        if (health_of_target(entry).state == COR_HEALTH_HEALTHY)
            is_healthy_somewhere = true;
        else if (!cor_get_bool(entry, false, HYB_WAS_DEPLOYED) &&
                 !cor_is(entry, HYB_NO_TEMPLATE, "reason"))
            return false;
    }
    return is_healthy_somewhere;
}

/*
 * Whether `sibling` has yet to arrive. Its status may predate a change of its rule, so we work out
 * its targets afresh. Unless the Application's `rule` places all, only the shared `targets` count.
 */
static bool is_lagging(const struct cor_view *view, const json_t *sibling, const char *rule,
                       const struct dpl_targets *targets)
{
    if (rule && !hyb_is_placed_by(sibling, rule))
        return true;
    if (!cor_has(sibling, "spec", "placement"))
        return false;

    struct cor_error err;
    dpl_auto_targets its_own = {0};
    if (!dpl_find_targets(view, sibling, &its_own, &err))
        return true;

    json_auto_t *keys = cor_object_new();
    cor_each_member (key, unused, its_own.keys) {
        if (rule || cor_has(targets->keys, key))
            meta_add_key(keys, key);
    }
    return cor_len(keys) > 0 && (!cor_is_observed(sibling) ||
                                 !dpl_has_arrived(cor_get(sibling, "status", HYB_TARGETS), keys));
}

/*
 * The RBAC of release 0.1 does not let us list Applications, and hdpls must still move under it, so
 * they move alone. But one that an Application has placed, as its annotation shows, has siblings
 * for certain, and waits. So does any hdpl while the list has merely not arrived yet.
 */
static bool check_without_applications(const struct dpl_context *ctx, struct cor_error *err)
{
    const char *rule = hyb_rule_of(ctx->hdpl);
    bool is_permanent = !hyb_is_served(ctx->view, &kind_application) ||
                        cor_view_is_forbidden(ctx->view, &kind_application);
    if (is_permanent && !(rule && hyb_is_placed_by(ctx->hdpl, rule)))
        return true;
    if (!is_permanent)
        cor_plan_recheck(ctx->plan, RECHECK_MS);
    return cor_fail(err, COR_E_UNAVAILABLE, "Coracle can list Applications");
}

bool dpl_check_siblings(const struct dpl_context *ctx, const struct dpl_targets *targets,
                        struct cor_error *err)
{
    if (!cor_view_shows(ctx->view, &kind_application))
        return check_without_applications(ctx, err);

    json_auto_t *apps = hyb_applications_of_new(ctx->view, ctx->hdpl);

    /*
     * An Application gives its new rule to its hdpls one by one. Until it has reached this one, we
     * cannot tell which copies are old: the new rule may name the very place that we would empty.
     */
    const json_t *deciding = hyb_deciding_application(apps);
    if (deciding && !hyb_is_placed_by(ctx->hdpl, hyb_rule_of(deciding)))
        return cor_fail(err, COR_E_UNAVAILABLE, "Application '%s' has placed it by rule '%s'",
                        cor_name(deciding), hyb_rule_of(deciding));

    cor_each (app, apps) {
        json_auto_t *members = hyb_members_new(ctx->view, app);
        cor_each (member, members) {
            if (!cor_str_equal(cor_name(member), cor_name(ctx->hdpl)) &&
                is_lagging(ctx->view, member, hyb_rule_of(app), targets))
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
