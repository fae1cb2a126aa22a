#include "agent/internal.h"

#include <coracle/timestamp.h>

#include <string.h>

#define ID_PREFIX "coracle/"

const struct cor_controller *const agent_controllers[] = {
    &agent_setup_controller,     &agent_applied_work_controller, &agent_manifest_work_controller,
    &agent_discovery_controller, &agent_lease_controller,        NULL,
};

void agent_watch_namespace(struct cor_setup *setup, unsigned access)
{
    struct cor_key key = {"", cor_setup_setting(setup, AGENT_SETTING_NAMESPACE)};
    struct cor_watch watch = {
        .kind = &cor_kind_namespace,
        .access = access,
        .only = &key,
        .is_optional = true,
    };
    cor_setup_watch(setup, &watch);
}

bool agent_is_confined(const struct cor_view *view)
{
    return cor_view_setting(view, AGENT_SETTING_CONFINED) != NULL;
}

bool agent_check_reach(const struct cor_view *view, const struct cor_kind *kind, struct cor_key key,
                       struct cor_error *err)
{
    const char *list = cor_view_setting(view, AGENT_SETTING_CONFINED);
    json_auto_t *namespaces = list ? meta_items_new(list) : NULL;
    const char *ns = cor_kind_equal(kind, &cor_kind_namespace) ? key.name : key.ns;
    return !list || cor_has(namespaces, ns) ||
           cor_fail(err, COR_E_INVALID,
                    "%s '%s' is outside the namespaces that the agent is confined to", kind->name,
                    key.name);
}

/* Agents of two hubs can share a cluster if each has a namespace of its own. */
char *agent_id_new(const struct cor_view *view)
{
    return cor_format(ID_PREFIX "%s/%s", cor_view_setting(view, AGENT_SETTING_NAMESPACE),
                      cor_view_setting(view, AGENT_SETTING_CLUSTER));
}

struct cor_sha256 agent_hub_hash(const struct cor_view *view)
{
    const char *server = cor_view_setting(view, AGENT_SETTING_HUB_SERVER) ?: "";
    return cor_sha256(server, strlen(server));
}

bool agent_is_ours(const struct cor_view *view, const json_t *applied)
{
    cor_auto_free char *id = agent_id_new(view);
    return cor_is(applied, id, "spec", "agentID");
}

bool agent_manages(const struct cor_view *view, const json_t *applied)
{
    const char *its_id = cor_get_str_or(applied, "", "spec", "agentID");
    if (strncmp(its_id, ID_PREFIX, strlen(ID_PREFIX)) != 0)
        return cor_is(applied, agent_hub_hash(view).hex, "spec", "hubHash");
    return agent_is_ours(view, applied);
}

bool agent_plan_wait(const struct cor_view *view, struct cor_plan *plan, const char *since,
                     int64_t delay_s)
{
    int64_t began;
    if (!cor_timestamp_parse(since, &began))
        return false;
    int64_t elapsed_s = cor_view_now(view) - began;
    if (elapsed_s >= delay_s)
        return false;

    /*
     * We sleep for an hour at most, and so notice if the clock is set meanwhile. A work may ask for
     * any delay, so the time that is left could overflow, and is computed only when it is short.
     */
    bool is_near = delay_s - AGENT_GRACE_S < elapsed_s;
    cor_plan_recheck(plan, (uint64_t)(is_near ? delay_s - elapsed_s : AGENT_GRACE_S) * 1000);
    return true;
}

bool agent_plan_write(struct cor_plan *plan, const json_t *have, const json_t *want,
                      const char *why)
{
    if (have)
        return cor_plan_update(plan, have, want, why);
    cor_plan_create(plan, want, why);
    return true;
}
