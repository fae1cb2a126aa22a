/* The controller `setup`: it lets the agent run as a plain process beside an empty cluster. */
#include "agent/internal.h"

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)err;
    if (!cor_view_get(view, &cor_kind_custom_resource_definition, key)) {
        json_auto_t *crd = agent_crd_new();
        cor_plan_create(plan, crd, "the agent needs it");
    }

    struct cor_key own = {"", cor_view_setting(view, AGENT_SETTING_NAMESPACE)};
    if (cor_view_shows(view, &cor_kind_namespace) &&
        !cor_view_get(view, &cor_kind_namespace, own)) {
        json_auto_t *namespace = hyb_object_new(&cor_kind_namespace, own);
        cor_plan_group(plan, "namespace", 0);
        cor_plan_create(plan, namespace, "the agent needs it");
    }
    return true;
}

static bool configure(struct cor_setup *setup, struct cor_error *err)
{
    (void)err;
    agent_watch_namespace(setup, COR_CREATE);
    return true;
}

static const struct cor_watch definitions = {
    .kind = &cor_kind_custom_resource_definition,
    .only = &(const struct cor_key){"", AGENT_CRD_NAME},
    .access = COR_CREATE,
};

const struct cor_controller agent_setup_controller = {
    .name = "setup",
    .primary = &definitions,
    .configure = configure,
    .reconcile = reconcile,
    .tracks_reads = true,
};
