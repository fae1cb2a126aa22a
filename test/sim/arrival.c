#include "arrival.h"

#include "census.h"
#include "nodes.h"

#include "builtin/kinds.h"
#include "hybrid/kinds.h"
#include "meta/values.h"

/* An Application's rule comes before its Deployable's. */
static struct cor_key rule_of(const struct cor_storage *hub, const json_t *hdpl)
{
    const char *name = cor_get_str_or(hdpl, "", "spec", "placement", "placementRef", "name");
    json_auto_t *applications = cor_storage_list_new(hub, &kind_application);
    cor_each (application, applications) {
        if (is_member(application, hdpl))
            name = cor_annotation(application, "coracle.dev/placement") ?: name;
    }
    return (struct cor_key){cor_namespace(hdpl), name};
}

/*
 * The names of sites, as keys; none if the rule leaves Coracle a choice. In the stories a Placement
 * has one decision, of the same name.
 */
static json_t *targets_new(const struct cor_storage *hub, const json_t *hdpl)
{
    struct cor_key key = rule_of(hub, hdpl);
    const json_t *rule = cor_get(cor_storage_get(hub, &kind_hybrid_placement_rule, key), "spec");
    const json_t *decided = cor_storage_get(hub, &kind_placement_decision, key);

    json_t *targets = cor_object_new();
    if (cor_has(rule, "deployerType"))
        meta_add_key(targets, HUB);
    cor_each (target, cor_has(rule, "replicas") ? NULL : cor_get(rule, "targets"))
        meta_add_key(targets, cor_get_str(target, "name"));
    cor_each (decision, cor_get(decided, "status", "decisions"))
        meta_add_key(targets, cor_get_str(decision, "clusterName"));
    return targets;
}

static bool are_well(struct fleet *fleet, const json_t *targets)
{
    cor_each_member (name, unused, targets) {
        const struct site *site = fleet_site(fleet, name);
        if (!site || site->trouble != NO_TROUBLE)
            return false;
    }
    return cor_len(targets) > 0;
}

static bool has_arrived_in(const json_t *entry, const char *site)
{
    const json_t *template = template_of(cor_get(entry, "hdpl"));

    /* A Job may have finished and gone. The Deployable is not Ready before it has finished. */
    if (!cor_has(entry, "all", site))
        return cor_is_kind(template, &cor_kind_job);
    return is_healthy_in(entry, site, template) && cor_len(cor_get(entry, "all", site)) == 1;
}

static bool has_arrived(const char *key, const json_t *entry, const json_t *targets,
                        struct cor_buf *why)
{
    cor_each_member (site, unused, targets) {
        if (!has_arrived_in(entry, site)) {
            cor_buf_printf(why, "Deployable %s never arrives in %s", key, site);
            return false;
        }
    }
    cor_each_member (site, copy, cor_get(entry, "copies")) {
        if (!cor_has(targets, site) && !cor_is_kind(copy, &cor_kind_persistent_volume_claim)) {
            cor_buf_printf(why, "Deployable %s never leaves %s", key, site);
            return false;
        }
    }
    if (meta_condition_is(cor_get(entry, "hdpl"), "Ready", "True"))
        return true;
    cor_buf_printf(why, "Deployable %s never gets Ready: ", key);
    cor_json_write(why, cor_get(entry, "hdpl", "status") ?: json_null());
    return false;
}

bool have_all_arrived(struct fleet *fleet, struct cor_buf *why)
{
    json_auto_t *census = census_new(fleet);
    cor_each_member (key, entry, census) {
        if (has_broken_image(template_of(cor_get(entry, "hdpl"))))
            return true;
    }
    cor_each_member (key, entry, census) {
        json_auto_t *targets = targets_new(fleet_site(fleet, HUB)->ledger, cor_get(entry, "hdpl"));
        if (are_well(fleet, targets) && !has_arrived(key, entry, targets, why))
            return false;
    }
    return true;
}
