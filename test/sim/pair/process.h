/* The agent, or the hub's daemon: a manager behind its links, restarted when it crashes. */
#ifndef SIM_PAIR_PROCESS_H
#define SIM_PAIR_PROCESS_H

#include "link.h"
#include "pair/servers.h"

#include "controller/manager.h"

struct process {
    struct servers *servers;
    struct link to_hub;
    struct link to_cluster; /* which only the agent uses */
    struct cor_timer restart;

    json_t *settings;                             /* NULL for the daemon */
    struct cor_controller_set *agent_controllers; /* likewise */

    /* These are NULL while it is down. */
    struct cor_client *hub_client;
    struct cor_client *cluster_client;
    struct cor_manager *manager;
};

/* The daemon stays down until it is restarted. `process` must stay where it is. */
void process_init_daemon(struct process *process, struct servers *servers);
void process_init_agent(struct process *process, struct servers *servers);
void process_release(struct process *process);

/* Kills it if it runs, and starts it after a moment. */
void process_restart(struct process *process);

/* Call it after each step of the loop. */
void process_restart_if_crashed(struct process *process);

/* Whether it is about to start, or a write that it has given up is still under way. */
bool process_is_unsettled(const struct process *process);

#endif
