/*
 * The agent: the controllers that run in a managed cluster, and bring it what its hub asks for.
 *
 *         the hub                               the agent's own cluster
 *
 *                    manifestwork                            appliedwork
 *     ManifestWork -----------------> AppliedManifestWork -----------------> objects
 *                  <----- status ---- and a copy of the work <--- results ---
 *
 * `manifestwork` keeps a copy of each work in the cluster, and reports to the hub. `appliedwork`
 * applies the copies. It never talks to the hub, and so goes on repairing drift while that is out
 * of reach. `discovery` tells the hub of objects that it asks about, `lease` says that the cluster
 * is alive, and `setup` creates the CRD and the namespace that the copies need.
 */
#ifndef CONTROLLERS_AGENT_AGENT_H
#define CONTROLLERS_AGENT_AGENT_H

#include <coracle/controller.h>

/*
 * The hub's name among the program's clusters. Only the cluster's own namespace is watched there.
 */
#define AGENT_HUB "hub"

/* The settings. */
#define AGENT_SETTING_CLUSTER "--cluster-name"
#define AGENT_SETTING_NAMESPACE "--agent-namespace"
#define AGENT_SETTING_CONFINED "--namespace"  /* as a list with commas; unset for all */
#define AGENT_SETTING_HUB_SERVER "hub-server" /* its URL */

/* Ends in NULL. */
extern const struct cor_controller *const agent_controllers[];

#endif
