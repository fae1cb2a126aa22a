/* The `agent` command. It runs the controllers of controllers/agent, on two clusters at once. */
#include "commands.h"

#include "agent/agent.h"
#include "base/log.h"
#include "cli/daemon.h"
#include "cli/monitor.h"
#include "cli/options.h"
#include "controller/setup.h"
#include "hybrid/agent.h"

#include <coracle/names.h>

static const struct cor_flag cluster_name_flag = {
    .name = AGENT_SETTING_CLUSTER,
    .value_name = "NAME",
    .is_required = true,
    .help = "The name under which the cluster has joined the hub",
};

static const struct cor_flag hub_kubeconfig_flag = {
    .name = "--hub-kubeconfig",
    .value_name = "FILE",
    .is_required = true,
    .help = "How to reach the hub, as `join -o kubeconfig` prints it",
};

static const struct cor_flag own_namespace_flag = {
    .name = AGENT_SETTING_NAMESPACE,
    .value_name = "NAME",
    .fallback = AGENT_NAMESPACE,
    .help = "Where to keep a copy of each work, as a Secret",
};

static bool check_name(const struct cor_args *args, const struct cor_flag *flag,
                       struct cor_error *err)
{
    const char *name = cor_args_value(args, flag);
    return cor_is_dns_label(name) || cor_fail_value(err, flag, name, "a DNS label");
}

/*
 * The agent applies the copies of works that it keeps in its own namespace. Whoever can write there
 * has all the agent's rights, so the hub must not be able to.
 */
static bool check_confinement(const struct cor_scope *scope, const struct cor_args *args,
                              struct cor_error *err)
{
    const char *own = cor_args_value(args, &own_namespace_flag);
    return !scope->namespaces || !cor_is_among(own, scope->namespaces) ||
           cor_fail(err, COR_E_INVALID, "%s must not include the agent's own namespace '%s'",
                    cor_flag_namespaces.name, own);
}

static json_t *settings_new(const struct cor_args *args, const struct cor_scope *scope,
                            const struct cor_connection *hub)
{
    cor_auto_free char *confined = cor_scope_namespaces_new(scope);
    json_t *settings = cor_object_new();
    cor_set_str(settings, cor_args_value(args, &cluster_name_flag), AGENT_SETTING_CLUSTER);
    cor_set_str(settings, cor_args_value(args, &own_namespace_flag), AGENT_SETTING_NAMESPACE);
    cor_set_str(settings, confined, AGENT_SETTING_CONFINED);
    cor_set_str(settings, cor_connection_server(hub), AGENT_SETTING_HUB_SERVER);
    return settings;
}

static void on_stopped(void *arg)
{
    const struct cor_operator *parts = arg;
    cor_loop_stop(parts->loop);
}

static void on_signal(void *arg, int number)
{
    struct cor_operator *parts = arg;
    (void)number;
    cor_manager_stop(parts->manager, on_stopped, parts);
}

/* `parts->client` is for our own cluster, and `parts->other_client` for the hub. */
static enum cor_exit run_controllers(struct cor_operator *parts, const struct cor_args *args,
                                     const struct cor_scope *scope, const json_t *settings)
{
    struct cor_error err;
    cor_auto(cor_controller_set) set = cor_controller_set_new(agent_controllers, settings, &err);
    if (!set)
        return cor_daemon_fail(&err);

    /* The hub has no controllers of its own. Those of our cluster read and write it by its name. */
    struct cor_manager_options hub = {
        .controllers = COR_CONTROLLERS(NULL),
        .namespaces = COR_STRINGS(cor_args_value(args, &cluster_name_flag)),
        .cluster_name = AGENT_HUB,
        .discovers_on_demand = true,
    };
    struct cor_manager_options own = {
        .controllers = cor_controller_set_controllers(set),
        .namespaces = scope->namespaces,
        .settings = settings,
        .discovers_on_demand = true,
    };
    cor_auto(cor_manager) manager = cor_manager_new(parts->loop, parts->other_client, &hub);
    cor_manager_add_cluster(manager, parts->client, &own);
    parts->manager = manager;

    cor_auto(cor_monitor) monitor = cor_monitor_new(args, parts, &err);
    if (!monitor)
        return cor_daemon_fail(&err);
    cor_daemon_run(parts->loop, on_signal, parts);
    return COR_EXIT_OK;
}

static struct cor_connection *hub_connection_new(struct cor_loop *loop, const struct cor_args *args,
                                                 struct cor_error *err)
{
    struct cor_kubeconfig_options where = {.path = cor_args_value(args, &hub_kubeconfig_flag)};
    struct cor_connection *hub = cor_connection_new(loop, &where, err);
    if (!hub)
        cor_wrap(err, "%s", hub_kubeconfig_flag.name);
    return hub;
}

static enum cor_exit serve(void *scope, struct cor_loop *loop,
                           const struct cor_invocation *invocation)
{
    const struct cor_args *args = invocation->args;
    struct cor_error err;
    cor_auto(cor_connection) hub = hub_connection_new(loop, args, &err);
    cor_auto(cor_connection) own = hub ? cor_cluster_connection_new(loop, args, &err) : NULL;
    if (!own)
        return cor_daemon_fail(&err);
    cor_connection_trust_quiet(own);

    cor_auto(cor_client) hub_client = cor_client_new(loop, cor_connection_transport(hub));
    cor_auto(cor_client) own_client = cor_client_new(loop, cor_connection_transport(own));
    struct cor_operator parts = {
        .version = invocation->program->version,
        .loop = loop,
        .server = cor_connection_server(own),
        .client = own_client,
        .other_server = cor_connection_server(hub),
        .other_client = hub_client,
    };
    cor_log_info("starting", "version", parts.version, "server", parts.server, "hub",
                 parts.other_server);
    json_auto_t *settings = settings_new(args, scope, hub);
    return run_controllers(&parts, args, scope, settings);
}

static enum cor_exit agent(const struct cor_invocation *invocation)
{
    const struct cor_args *args = invocation->args;
    struct cor_error err;
    cor_auto(cor_scope) scope = cor_scope_new(args, &err);
    if (!scope || !check_name(args, &cluster_name_flag, &err) ||
        !check_name(args, &own_namespace_flag, &err) || !check_confinement(scope, args, &err) ||
        !cor_monitor_check(args, &err))
        return cor_usage_error(invocation, &err);
    return cor_daemon_main(invocation, serve, scope);
}

const struct cor_command command_agent = {
    .name = "agent",
    .summary = "Bring a managed cluster what its hub asks for",
    .details =
        "Applies the cluster's ManifestWorks, reports on them, and answers discovery. It only\n"
        "dials out, and goes on repairing the cluster while the hub is out of reach. With\n"
        "--namespace it refuses whatever lies outside those namespaces. On SIGTERM or SIGINT\n"
        "it waits up to 20 seconds for writes in flight and exits 0.",
    .flags =
        COR_FLAGS(&cluster_name_flag, &hub_kubeconfig_flag, &cor_flag_kubeconfig, &cor_flag_context,
                  &cor_flag_namespaces, &own_namespace_flag, &cor_flag_probe_address,
                  &cor_flag_metrics_address, &cor_flag_log_format, &cor_flag_log_level),
    .examples = COR_EXAMPLES(
        {"Serve the cluster that kubectl uses", "--cluster-name east --hub-kubeconfig hub.yaml"},
        {"Let the hub reach two namespaces and no more",
         "--cluster-name east --hub-kubeconfig hub.yaml -n shop,blog"}),
    .perform = agent,
};
