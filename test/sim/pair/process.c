#include "pair/process.h"

#include "others.h"

#include "base/log.h"
#include "controller/setup.h"

#include "agent/agent.h"
#include "hybrid/agent.h"

enum {
    LONGEST_DOWN_MS = 600
};

static const char *const hub_namespaces[] = {CLUSTER, NULL};
static const char *const confinement[] = {SHOP, NULL};
static const struct cor_controller *const no_controllers[] = {NULL};

/* As cmd/agent.c does. */
static void start_agent(void *arg)
{
    struct process *process = arg;
    struct cor_loop *loop = process->servers->loop;
    struct cor_manager_options hub = {
        .controllers = no_controllers,
        .namespaces = hub_namespaces,
        .cluster_name = AGENT_HUB,
        .discovers_on_demand = true,
    };
    struct cor_manager_options own = {
        .controllers = cor_controller_set_controllers(process->agent_controllers),
        .namespaces = process->servers->is_confined ? confinement : NULL,
        .settings = process->settings,
        .discovers_on_demand = true,
    };
    cor_log_info("the agent starts");
    process->hub_client = cor_client_new(loop, &process->to_hub.transport);
    process->cluster_client = cor_client_new(loop, &process->to_cluster.transport);
    process->manager = cor_manager_new(loop, process->hub_client, &hub);
    cor_manager_add_cluster(process->manager, process->cluster_client, &own);
}

static void start_daemon(void *arg)
{
    struct process *process = arg;
    struct cor_loop *loop = process->servers->loop;

    /* What a dead daemon creates after its successor has let a finalizer go, nobody can undo. */
    if (process->to_hub.strays > 0) {
        cor_timer_start(&process->restart, LONGEST_DOWN_MS);
        return;
    }
    cor_log_info("the daemon starts");
    process->hub_client = cor_client_new(loop, &process->to_hub.transport);
    process->manager = cor_manager_new(
        loop, process->hub_client, &(struct cor_manager_options){.controllers = controller_set});
}

static void stop(struct process *process)
{
    cor_timer_stop(&process->restart);
    cor_manager_free(cor_take(&process->manager));
    cor_client_free(cor_take(&process->hub_client));
    cor_client_free(cor_take(&process->cluster_client));
    process->to_hub.is_down = false;
    process->to_cluster.is_down = false;
}

void process_restart(struct process *process)
{
    stop(process);
    cor_timer_start(&process->restart, dice_roll(&process->servers->faults->dice, LONGEST_DOWN_MS));
}

void process_restart_if_crashed(struct process *process)
{
    if (process->to_hub.is_down || process->to_cluster.is_down)
        process_restart(process);
}

bool process_is_unsettled(const struct process *process)
{
    return cor_timer_is_running(&process->restart) || process->to_hub.strays > 0 ||
           process->to_cluster.strays > 0;
}

static void init(struct process *process, struct servers *servers, void (*start)(void *))
{
    *process = (struct process){.servers = servers};
    link_init(&process->to_hub, servers->loop, cor_fake_server_transport(servers->hub),
              servers->faults);
    link_init(&process->to_cluster, servers->loop, cor_fake_server_transport(servers->cluster),
              servers->faults);
    process->to_hub.storage = servers->hub_site.ledger;
    process->to_cluster.storage = servers->cluster_site.ledger;
    cor_timer_init(&process->restart, servers->loop, start, process);
}

void process_init_daemon(struct process *process, struct servers *servers)
{
    init(process, servers, start_daemon);
}

void process_init_agent(struct process *process, struct servers *servers)
{
    init(process, servers, start_agent);
    process->settings = cor_object_new();
    cor_set_str(process->settings, CLUSTER, AGENT_SETTING_CLUSTER);
    cor_set_str(process->settings, AGENT_NAMESPACE, AGENT_SETTING_NAMESPACE);
    cor_set_str(process->settings, "https://hub.example", AGENT_SETTING_HUB_SERVER);
    cor_set_str(process->settings, servers->is_confined ? SHOP : NULL, AGENT_SETTING_CONFINED);
    process->agent_controllers =
        cor_controller_set_new(agent_controllers, process->settings, &(struct cor_error){0});
    process_restart(process);
}

void process_release(struct process *process)
{
    stop(process);
    link_release(&process->to_hub);
    link_release(&process->to_cluster);
    cor_controller_set_free(process->agent_controllers);
    json_decref(process->settings);
}
