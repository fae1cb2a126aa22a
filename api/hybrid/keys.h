/* Labels, annotations and their values. */
#ifndef API_HYBRID_KEYS_H
#define API_HYBRID_KEYS_H

/*
 * A label on an hdpl. Its key is this prefix and the UID of an Application, and its value that UID.
 */
#define HYB_APPLICATION_PREFIX "tools.hybridapp.io/application-"

/* How a child names its hdpl: both are labels, and HYB_HOSTING is also an annotation. */
#define HYB_CONTROLLED_BY "core.hybridapp.io/controlled-by"
#define HYB_CONTROLLER "hybriddeployable" /* its value */
#define HYB_HOSTING "core.hybridapp.io/hosting-hybriddeployable"

#define HYB_DISCOVERY "core.hybridapp.io/hybrid-discovery"
#define HYB_DISCOVERY_CLUSTER_SCOPED "core.hybridapp.io/hybrid-discovery-clusterscoped"
#define HYB_DISCOVERY_TARGET "tools.hybridapp.io/hybrid-discovery-target"
#define HYB_CREATE_ASSEMBLER "tools.hybridapp.io/hybrid-discovery-create-assembler"
#define HYB_ENABLED "enabled"
#define HYB_COMPLETED "completed"

#define HYB_SOURCE_OBJECT "core.hybridapp.io/source-object"
#define HYB_DEPLOYER_TYPE "core.hybridapp.io/deployer-type"
#define HYB_DEPLOYER_IN_CLUSTER "core.hybridapp.io/deployer-in-cluster"
#define HYB_OUTPUT_OF "core.hybridapp.io/output-of"
#define HYB_DEPENDENCY_FROM "core.hybridapp.io/dependency-from"

/* What a cluster's agent puts on the objects that it has made from a wrapper. */
#define HYB_HOSTING_DEPLOYABLE "apps.open-cluster-management.io/hosting-deployable"
#define HYB_HOSTING_MANIFEST_WORK "apps.open-cluster-management.io/hosting-manifestwork"

/* A label on a PlacementDecision: the name of its Placement. */
#define HYB_DECISION_OF "cluster.open-cluster-management.io/placement"

#define HYB_ASKED_CLUSTERS "coracle.dev/asked-clusters"
#define HYB_ASSEMBLED_FROM "coracle.dev/assembled-from"
#define HYB_DISCOVERED_TYPES "coracle.dev/discovered-types"
#define HYB_FINISHED_JOBS "coracle.dev/finished-jobs"
#define HYB_PLACEMENT "coracle.dev/placement"
#define HYB_TEMPLATE_HASH "coracle.dev/template-hash"
#define HYB_FINALIZER "coracle.dev/hybrid-children"

/* The member of an hdpl's status that has an entry for each target, and the phases of an entry. */
#define HYB_TARGETS "perDeployerStatus"
#define HYB_DEPLOYED "Deployed"     /* healthy */
#define HYB_PROPAGATED "Propagated" /* progressing, or its cluster is unreachable */
#define HYB_FAILED "Failed"

/* Other members of that status: the hdpl's revisions, oldest first, and its rollout's state. */
#define HYB_HISTORY "history"
#define HYB_ROLLOUT "rollout"

/* Members of a revision. */
#define HYB_LAST_GOOD "lastGood"
#define HYB_CHANGE_CAUSE "changeCause"

/* A member of an entry, true once the target has been healthy. */
#define HYB_WAS_DEPLOYED "wasDeployed"

/* The condition that says whether a ManagedCluster is available. */
#define HYB_CLUSTER_AVAILABLE "ManagedClusterConditionAvailable"

/*
 * A condition of a ManagedCluster about its Lease, and its reasons. A cluster whose Lease is
 * renewed on time has it only if Coracle's agent does that.
 */
#define HYB_AGENT_CONNECTED "coracle.dev/AgentConnected"
#define HYB_LEASE_RENEWED "LeaseRenewed"     /* True */
#define HYB_LEASE_OVERDUE "LeaseOverdue"     /* Unknown */
#define HYB_LEASE_LAPSED "LeaseLapsed"       /* False */
#define HYB_NEVER_CONNECTED "NeverConnected" /* False */

/* The default deployer type, and the name of the implicit deployer. */
#define HYB_KUBERNETES "kubernetes"

#endif
