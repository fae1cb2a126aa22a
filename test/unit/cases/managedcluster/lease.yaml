case: a cluster without the Lease is left alone
steps:
- put: [east, {from: lease, metadata.name: another}]
  advance: 600
  requests: 0
---
case: a cluster is not available until its agent has connected
given: [east, {from: lease, spec: {}}]
steps:
- expect: {ManagedCluster east: {AVAILABLE.status: Unknown, CONNECTED.reason: NeverConnected}}
- put: [lease]
  expect: {ManagedCluster east: {AVAILABLE.status: "True", CONNECTED.status: "True"}}
- advance: 60
- edit: {Lease *: {RENEWED: "2026-01-01T00:01:00Z"}}
  requests: 0
- delete: [Lease *]
  expect: {ManagedCluster east: {AVAILABLE.status: "True", CONNECTED: null}}
---
case: a Lease lapses after five periods, and a renewal brings the cluster back
given: [{from: east, spec.leaseDurationSeconds: 10}, lease]
steps:
- advance: 30
  expect: {ManagedCluster east: {AVAILABLE.status: "True", CONNECTED.reason: LeaseOverdue}}
- advance: 19
  requests: 0
- advance: 1
  expect:
    ManagedCluster east:
      AVAILABLE.status: Unknown
      AVAILABLE.reason: ManagedClusterLeaseUpdateStopped
      AVAILABLE.message: its agent last renewed its Lease at 2026-01-01T00:00:00Z
      CONNECTED.reason: LeaseLapsed
- edit: {Lease *: {RENEWED: "2026-01-01T00:00:50Z"}}
  expect: {ManagedCluster east: {AVAILABLE.status: "True", CONNECTED.reason: LeaseRenewed}}
---
case: after an outage of the hub an agent has two periods in which to renew
given: [{from: lease, RENEWED: "2025-12-31T00:00:00Z"}]
steps:
- put: [{from: east, status.conditions: [{type: ManagedClusterConditionAvailable, status: "True"}]}]
- advance: 119
  expect: {ManagedCluster east: {AVAILABLE.status: "True"}}
- advance: 1
  expect: {ManagedCluster east: {AVAILABLE.status: Unknown}}
---
case: the server's time of the renewal counts, and not that of another write
given:
- east
- from: lease
  RENEWED: "1970-01-02T00:00:00Z"
  metadata.managedFields:
  - {manager: coracle-agent, time: "2026-01-01T00:00:00Z", fieldsV1: {"f:spec": {"f:renewTime": {}}}}
  - {time: "2026-01-01T00:02:00Z", fieldsV1: {"f:metadata": {"f:labels": {}}}}
steps:
- expect: {ManagedCluster east: {AVAILABLE.status: "True"}}
- advance: 300
  expect: {ManagedCluster east: {AVAILABLE.status: Unknown}}
---
case: a renewal in the far future keeps no cluster available
given: [east, {from: lease, RENEWED: "2030-01-01T00:00:00Z"}]
steps:
- advance: 120
  expect: {ManagedCluster east: {AVAILABLE.status: Unknown}}
---
case: with another agent, only our own Unknown is taken back
given: [{from: lease, HOLDER: managed-cluster-lease}]
steps:
- put: [east]
  requests: 0
- advance: 300
  expect: {ManagedCluster east: {AVAILABLE.status: Unknown}}
- edit: {Lease *: {RENEWED: "2026-01-01T00:05:00Z"}}
  expect: {ManagedCluster east: {AVAILABLE.status: "True", CONNECTED: null}}
- edit: {ManagedCluster east: {AVAILABLE.status: Unknown, AVAILABLE.message: from OCM}}
  requests: 0
- advance: 300
  expect: {ManagedCluster east: {AVAILABLE.message: from OCM}}
- edit: {Lease *: {RENEWED: "2026-01-01T00:10:00Z"}}
  expect: {ManagedCluster east: {AVAILABLE.status: Unknown}}
---
case: a Lease that another agent renews is not ours, though it still has our name
given:
- from: lease
  metadata.managedFields: [{manager: registration, time: "2026-01-01T00:00:00Z", fieldsV1: {"f:spec": {"f:renewTime": {}}}}]
steps:
- put: [east]
  requests: 0
---
case: there is no fight with OCM's hub over an agent whose clock is behind
given:
- from: lease
  RENEWED: "2025-01-01T00:00:00Z"
  metadata.managedFields: [{manager: coracle-agent, time: "2026-01-01T00:00:00Z", fieldsV1: {"f:spec": {"f:renewTime": {}}}}]
steps:
- put:
  - from: east
    status.conditions:
    - {type: HubAcceptedManagedCluster, status: "True"}
    - {type: ManagedClusterConditionAvailable, status: Unknown}
  expect: {ManagedCluster east: {AVAILABLE.status: Unknown, CONNECTED.status: "True"}}
