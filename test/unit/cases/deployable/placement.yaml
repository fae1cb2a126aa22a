case: without a placement nothing is done
given: [child]
steps:
- put: [{from: local, PLACEMENT: null, metadata.finalizers: null}]
  expect: {Deployable cart: {READY.reason: NotPlaced}}
---
case: the first key of a placement wins
given: [east, rule, deployer]
steps:
- put: [{from: ruled, PLACEMENT.deployers: [{name: kubernetes}], PLACEMENT.deployerLabels: {}}]
  writes: [create ManifestWork *]
- edit: {Deployable cart: {PLACEMENT.placementRef: null}}
  writes: [create ConfigMap prices, delete ManifestWork *]
  expect: {Deployable cart: {EAST: null, HUB.phase: Deployed, "TARGETS[shop/main]": null}}
- edit: {Deployable cart: {PLACEMENT.deployers: null}}
  expect: {Deployable cart: {HUB: null, "TARGETS[shop/main].phase": Deployed}}
---
case: a reference without a name is the implicit deployer
steps:
- put: [{from: local, PLACEMENT.deployers: [{}]}]
  writes: [create ConfigMap prices]
  expect: {Deployable cart: {HUB.phase: Deployed}}
---
case: an unresolved placement warns once and changes nothing
given: [local]
steps:
- edit: {Deployable cart: {"PLACEMENT.deployers[1]": {name: main}, TEMPLATE.data.tea: "4"}}
  events: [Warning PlacementUnresolved there is no Deployer 'shop/main']
  expect:
    Deployable cart:
      HUB.reason: PlacementUnresolved
      STALLED.reason: PlacementUnresolved
      STALLED.message: there is no Deployer 'shop/main'
      READY.status: "False"
- edit: {Deployable cart: {TEMPLATE.data.tea: "5"}}
  events: []
- put: [deployer]
  writes: [update ConfigMap prices]
---
case: deployerLabels sees its own and trusted namespaces
settings: {--hybrid-trusted-namespaces: ops}
given:
- {from: deployer, metadata.namespace: rival, spec.scope: Cluster}
- {from: deployer, metadata.name: spare, metadata.labels.role: spare}
steps:
- put:
  - from: local
    TEMPLATE.metadata.namespace: shop
    PLACEMENT: {deployerLabels: {matchExpressions: [{key: role, operator: In, values: [main]}]}}
  events: [Warning PlacementUnresolved no Deployer matches 'deployerLabels']
- put: [{from: deployer, metadata.namespace: ops, spec.scope: Cluster}]
  writes: [create ConfigMap prices]
  expect: {Deployable cart: {"TARGETS[ops/main].phase": Deployed, "TARGETS[rival/main]": null}}
- edit: {Deployer spare: {metadata.labels.role: main}}
  expect: {Deployable cart: {"TARGETS[shop/spare].phase": Deployed}}
---
case: a malformed selector or count is unresolved
given: [east, rule, ruled]
steps:
- edit: {PlacementRule where: {spec.targetLabels: {matchExpressions: [{key: a, operator: Near}]}}}
  events: ["Warning PlacementUnresolved PlacementRule 'shop/where': 'targetLabels' is invalid: *Near*"]
- edit: {PlacementRule where: {spec: {replicas: -1}}}
  events: ["Warning PlacementUnresolved *'replicas' is negative"]
- edit: {Deployable cart: {PLACEMENT: {deployerLabels: {matchExpressions: [{key: a, operator: Near}]}}}}
  events: ["Warning PlacementUnresolved 'deployerLabels' is invalid: *Near*"]
- edit: {Deployable cart: {PLACEMENT: null}}
---
case: a missing rule deletes nothing
given: [east, west, rule, ruled]
steps:
- delete: [PlacementRule where]
  events: [Warning PlacementUnresolved there is no PlacementRule 'shop/where']
  expect: {Deployable cart: {EAST.reason: PlacementUnresolved}}
- put: [{from: rule, spec.targets: [{name: west}]}]
  writes: [create ManifestWork *]
- agent: {ManifestWork west/*: {}}
  writes: [delete ManifestWork *]
  expect: {ManifestWork *: {metadata.namespace: west}}
---
case: the hybrid rule comes first unless the reference names a group
serve: {PlacementRule.apps.open-cluster-management.io: true}
given: [east, west, rule, {from: old-rule, spec.clusters: [{name: west}]}]
steps:
- put: [ruled]
  writes: [create ManifestWork *]
  expect: {ManifestWork *: {metadata.namespace: east}}
- edit: {Deployable cart: {PLACEMENT.placementRef.apiVersion: apps.open-cluster-management.io/v1}}
  writes: [create ManifestWork *]
- agent: {ManifestWork west/*: {}}
  writes: [delete ManifestWork *]
  expect: {ManifestWork *: {metadata.namespace: west}}
---
case: a reference to a hybrid rule never means an OCM rule
serve: {PlacementRule.apps.open-cluster-management.io: true}
given: [east, old-rule]
steps:
- put: [{from: ruled, PLACEMENT.placementRef.apiVersion: core.hybridapp.io/v1alpha1}]
  events: [Warning PlacementUnresolved *]
- edit: {Deployable cart: {PLACEMENT.placementRef.apiVersion: null}}
  writes: [create ManifestWork *]
---
case: a rule follows the labels of clusters
given: [west, {from: rule, spec: {targetLabels: {matchLabels: {tier: gold}}}}, ruled]
steps:
- put: [east]
  writes: [create ManifestWork *]
  expect: {ManifestWork *: {metadata.namespace: east}}
- edit: {ManagedCluster east: {metadata.labels: null}}
  events: ["Warning PlacementUnresolved PlacementRule 'shop/where': no cluster matches"]
- edit: {ManagedCluster west: {metadata.labels.tier: gold}}
  writes: [create ManifestWork *]
- agent: {ManifestWork west/*: {}}
  writes: [delete ManifestWork *]
---
case: targets and labels must both match, and a ManagedCluster has no namespace
given:
- west
- {from: east, metadata.name: north}
- {from: rule, spec: {targetLabels: {matchLabels: {tier: gold}}, targets: [{name: east, namespace: any}, {name: west}]}}
- ruled
steps:
- put: [east]
  writes: [create ManifestWork *]
  expect: {ManifestWork *: {metadata.namespace: east}}
- edit: {PlacementRule where: {spec.targets: [{}]}}
  writes: [create ManifestWork *]
  expect: {Deployable cart: {"TARGETS[north/north].phase": Propagated, WEST: null}}
---
case: a cluster that is being deleted is left out
given: [{from: east, DIED: "2026-01-01T00:00:00Z"}, west, {from: rule, spec: {}}]
steps:
- put: [ruled]
  writes: [create ManifestWork *]
  expect: {Deployable cart: {EAST: null, WEST.phase: Propagated}}
---
case: replicas prefers decisions, then children, then names
given: [west, {from: west, metadata.name: north}, {from: rule, spec: {replicas: 1}}]
steps:
- put: [ruled]
  writes: [create ManifestWork *]
  expect: {ManifestWork *: {metadata.namespace: north}}
- put: [east]
  requests: 0
- edit: {PlacementRule where: {status.decisions: [{name: west}]}}
  writes: [create ManifestWork *]
- agent: {ManifestWork west/*: {}}
  writes: [delete ManifestWork *]
  expect: {ManifestWork *: {metadata.namespace: west}}
- edit: {PlacementRule where: {spec.replicas: 2}}
  writes: [create ManifestWork *]
  expect: {Deployable cart: {EAST.phase: Propagated, WEST.phase: Deployed}}
- edit: {PlacementRule where: {spec.replicas: 0}}
  writes: [delete ManifestWork *, delete ManifestWork *]
---
case: a rule with advisors is decided by somebody else
given: [east, west, deployer, {from: rule, spec.advisors: [{name: cost}]}]
steps:
- put: [ruled]
  events: ["Warning PlacementUnresolved PlacementRule 'shop/where': it has no decisions"]
- edit: {PlacementRule where: {status.decisions: [{kind: Pod, name: west}]}}
  events: [Warning PlacementUnresolved *neither a cluster nor a Deployer]
- edit: {PlacementRule where: {status.decisions: [{kind: ManagedCluster, name: west}, {kind: Deployer, name: main}]}}
  writes: [create ManifestWork *, create ConfigMap prices]
  expect: {ManifestWork *: {metadata.namespace: west}}
---
case: a deployerType takes the visible Deployers of that type
given:
- {from: deployer, metadata.namespace: rival, metadata.name: theirs, spec.type: edge}
- {from: deployer, metadata.name: plain}
- {from: rule, spec: {deployerType: edge, targetLabels: {matchLabels: {role: main}}}}
steps:
- put: [{from: ruled, "spec.hybridtemplates[0].deployerType": edge}]
  events: [Warning PlacementUnresolved *no Deployer matches]
- put: [{from: deployer, spec.type: edge, metadata.labels: null}]
- edit: {Deployer main: {metadata.labels.role: main}}
  writes: [create ConfigMap prices]
  expect: {Deployable cart: {TARGETS: {shop/main: {phase: Deployed, wasDeployed: true, lastUpdateTime: "*"}}}}
---
case: with no Deployer the type kubernetes is the implicit one, in the template's namespace
settings: {--hybrid-trusted-namespaces: shop}
given: [{from: rule, spec: {deployerType: kubernetes}}]
steps:
- put: [ruled]
  writes: [create ConfigMap prices]
  expect: {Deployable cart: {HUB.phase: Deployed}}
- edit: {Deployable cart: {TEMPLATE.metadata.namespace: far}}
  writes: [create ConfigMap prices, delete ConfigMap prices]
  expect: {Deployable cart: {"TARGETS[far/kubernetes].phase": Deployed}}
---
case: the placementTarget of a Deployer says what a rule chooses from
given:
- east
- {from: deployer, spec.placementTarget: {group: "", version: v1, resource: nodes}}
- {from: rule, spec: {deployerType: kubernetes}}
steps:
- put: [ruled]
  events: [Warning PlacementUnresolved *neither clusters nor Deployers]
- edit: {Deployer main: {spec.placementTarget: {group: cluster.open-cluster-management.io, resource: managedclusters}}}
  writes: [create ManifestWork *]
- edit: {Deployer main: {spec.placementTarget: {group: core.hybridapp.io, resource: deployers}}}
  writes: [create ConfigMap prices, delete ManifestWork *]
---
case: a remote Deployer gets a wrapper once its cluster exists
settings: {--hybrid-trusted-namespaces: east}
given:
- {from: deployer, metadata.namespace: east, IN_CLUSTER: "false"}
- {from: rule, spec: {deployerType: kubernetes}}
steps:
- put: [ruled]
  expect: {Deployable cart: {"TARGETS[east/main].reason": ClusterNotFound}}
- put: [east]
  writes: [create ManifestWork *]
  expect: {ManifestWork *: {metadata.namespace: east}}
---
case: the DeployerSet of a cluster gives its type
given:
- east
- rule
- from: ruled
  spec.hybridtemplates[1]: {deployerType: kubevirt, template: {apiVersion: kubevirt.io/v1, kind: VirtualMachine}}
steps:
- put: [set]
  writes: [create ManifestWork virtualmachine-*]
- agent: {ManifestWork *: {}}
  writes: [delete ManifestWork configmap-*]
  expect: {ManifestWork *: {metadata.namespace: east, PAYLOAD.kind: VirtualMachine}}
- edit: {DeployerSet east: {spec.defaultDeployer: ops/pods}}
  writes: [create ManifestWork configmap-*]
- agent: {ManifestWork *: {}}
  writes: [delete ManifestWork virtualmachine-*]
  expect: {ManifestWork *: {PAYLOAD.kind: ConfigMap}}
---
case: an OCM rule is evaluated only if it does nothing but name clusters
serve: {PlacementRule.apps.open-cluster-management.io: true}
given: [east, west, {from: old-rule, spec.clusterReplicas: 1}]
steps:
- put: [ruled]
  events: [Warning PlacementUnresolved *it has no decisions]
- edit: {PlacementRule where: {spec.clusterReplicas: null}}
  writes: [create ManifestWork *]
  expect: {ManifestWork *: {metadata.namespace: east}}
- edit: {PlacementRule where: {status.decisions: [{clusterName: west, clusterNamespace: west}]}}
  writes: [create ManifestWork *]
- agent: {ManifestWork west/*: {}}
  writes: [delete ManifestWork *]
  expect: {ManifestWork *: {metadata.namespace: west}}
---
case: a rule of either kind that names no existing cluster deletes nothing
serve: {PlacementRule.apps.open-cluster-management.io: true}
given: [east, local, {from: rule, spec.targets: [{name: eats}]}]
steps:
- edit: {Deployable cart: {PLACEMENT: {placementRef: {name: where}}}}
  events: [Warning PlacementUnresolved *no cluster matches]
- delete: [PlacementRule where]
  put: [{from: old-rule, metadata.name: older, spec.clusters: [{name: eats}]}]
  edit: {Deployable cart: {PLACEMENT.placementRef.name: older}}
  events: [Warning PlacementUnresolved *it names no cluster that exists]
- edit: {PlacementRule older: {spec.clusters: []}}
  writes: [delete ConfigMap prices]
---
case: replicas does not choose a cluster that is unaccepted, unavailable or tainted
given:
- {from: west, metadata.name: a, spec.hubAcceptsClient: false}
- {from: west, metadata.name: b, status.conditions: [{type: ManagedClusterConditionAvailable, status: Unknown}]}
- {from: west, metadata.name: c, spec.taints: [{key: maintenance, effect: NoSelect}]}
- {from: rule, spec: {replicas: 1}}
steps:
- put: [ruled]
  events: ["Warning PlacementUnresolved *unaccepted, unavailable or tainted"]
- edit: {ManagedCluster c: {spec.taints: []}}
  writes: [create ManifestWork *]
  expect: {ManifestWork *: {metadata.namespace: c}}
---
case: replicas does not leave a cluster because of an outage, and a new component joins the rest
given: [west, app, {from: rule, spec: {replicas: 1}}, {from: ruled, metadata.labels.app: shop}]
steps:
- put: [east]
  edit: {ManagedCluster west: {spec.taints: [{key: unreachable}], status.conditions: [{type: ManagedClusterConditionAvailable, status: Unknown}]}}
  expect: {Deployable cart: {WEST.reason: ClusterUnreachable, EAST: null}}
- put: [{from: web, PLACEMENT: {placementRef: {name: where}}}]
  writes: [create ManifestWork deployment-*]
  expect: {ManifestWork deployment-*: {metadata.namespace: west}}
---
case: a Placement is followed through all its decisions, once they are complete
given: [east, west]
steps:
- put: [{from: ruled, PLACEMENT.placementRef.kind: Placement}]
  events: [Warning PlacementUnresolved there is no Placement 'shop/where']
- put: [placement]
  events: ["Warning PlacementUnresolved Placement 'shop/where': it has chosen no cluster"]
- put: [decision]
  writes: [create ManifestWork *]
- put: [{from: decision, metadata.name: second, status.decisions: [{clusterName: west}]}]
  events: [Warning PlacementUnresolved *its decisions are incomplete]
- edit: {Placement where: {status.numberOfSelectedClusters: 2}}
  writes: [create ManifestWork *]
- edit: {ManagedCluster west: {spec.hubAcceptsClient: false}}
  expect: {Deployable cart: {WEST.reason: ClusterUnreachable}}
- delete: [PlacementDecision first, PlacementDecision second]
  edit: {Placement where: {status.numberOfSelectedClusters: 0}}
  expect: {Deployable cart: {STALLED.reason: PlacementUnresolved}}
- edit: {Placement where: {spec.numberOfClusters: 0}}
  writes: [delete ManifestWork *, delete ManifestWork *]
---
case: a name alone finds a Placement if no PlacementRule has it
given: [east, placement, decision]
steps:
- put: [ruled]
  writes: [create ManifestWork *]
---
case: a tenant cannot use another namespace's Placement
given: [east, {from: placement, metadata.namespace: rival}, {from: decision, metadata.namespace: rival}]
steps:
- put: [{from: ruled, PLACEMENT.placementRef: {kind: Placement, namespace: rival, name: where}}]
  events: [Warning PlacementUnresolved only a trusted namespace may use a Placement outside 'shop']
- edit: {Deployable cart: {PLACEMENT.placementRef.kind: null}}
  events: [Warning PlacementUnresolved there is no PlacementRule 'rival/where']
---
case: a reference to a kind that is not served names the CRD
serve: {Placement.cluster.open-cluster-management.io: false, PlacementRule.core.hybridapp.io: false}
steps:
- put: [ruled]
  events: [Warning PlacementUnresolved the hub lacks the CRD 'placementrules.core.hybridapp.io']
- edit: {Deployable cart: {PLACEMENT.placementRef.kind: Placement}}
  events: [Warning PlacementUnresolved the hub lacks the CRD 'placements.cluster.open-cluster-management.io']
