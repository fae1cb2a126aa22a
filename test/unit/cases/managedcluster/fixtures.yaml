paths:
  AVAILABLE: status.conditions[type=ManagedClusterConditionAvailable]
  CONNECTED: status.conditions[type=coracle.dev/AgentConnected]
  RENEWED: spec.renewTime
  HOLDER: spec.holderIdentity
objects:
  east:
    apiVersion: cluster.open-cluster-management.io/v1
    kind: ManagedCluster
    metadata: {name: east}
  # Renewed when a case starts.
  lease:
    apiVersion: coordination.k8s.io/v1
    kind: Lease
    metadata: {namespace: east, name: managed-cluster-lease}
    spec: {holderIdentity: coracle-agent, renewTime: "2026-01-01T00:00:00.000000Z"}
