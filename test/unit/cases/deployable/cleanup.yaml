case: an empty placement undeploys, and a missing one does not
given: [local]
steps:
- edit: {Deployable cart: {PLACEMENT: null}}
  expect: {Deployable cart: {READY.status: "False", READY.reason: NotPlaced}}
- edit: {Deployable cart: {PLACEMENT: {}}}
  writes: [delete ConfigMap prices]
  expect: {Deployable cart: {HUB: null, READY.status: "True", READY.reason: Undeployed}}
---
case: an empty list of deployers undeploys
given: [local]
steps:
- edit: {Deployable cart: {PLACEMENT.deployers: []}}
  writes: [delete ConfigMap prices]
---
case: a move creates before it deletes
given: [local]
steps:
- refuse: {create *Map *: 403}
  edit: {Deployable cart: {TEMPLATE.metadata.name: costs}}
  writes: [refused create ConfigMap costs]
- refuse: {}
  advance: 60
  writes: [create ConfigMap costs, delete ConfigMap prices]
---
case: nothing is deleted while no target has a template
given: [local]
steps:
- edit: {Deployable cart: {"spec.hybridtemplates[0].deployerType": edge}}
  events: []
  expect: {Deployable cart: {HUB.phase: "", HUB.reason: NoTemplate}}
- put: [{from: deployer, spec.type: edge}]
  edit: {Deployable cart: {"PLACEMENT.deployers[1]": {name: main}, TEMPLATE.metadata.name: costs}}
  writes: [create ConfigMap costs, delete ConfigMap prices]
---
case: nothing is deleted while an agent reports a failure
given: [east, rule, work, ruled]
steps:
- agent: {ManifestWork parcel: {error: no room}}
- put: [child]
- agent: {ManifestWork parcel: {}}
  writes: [delete ConfigMap prices]
---
case: a decision for a missing cluster fails and deletes nothing
serve: {PlacementRule.apps.open-cluster-management.io: true}
given: [east, old-rule, ruled]
steps:
- edit: {PlacementRule where: {status.decisions: [{clusterName: west, clusterNamespace: west}]}}
  events: ["Warning ClusterNotFound west/west: *"]
  expect: {Deployable cart: {WEST.phase: Failed, EAST: null}}
- put: [west]
  writes: [create ManifestWork *]
- agent: {ManifestWork west/*: {}}
  writes: [delete ManifestWork *]
---
case: the finalizer stays until every child is gone or terminating
given:
- east
- work
- {from: child, metadata.name: slow, metadata.finalizers: [example.com/hold]}
- child
- {from: local, PLACEMENT: null, "metadata.finalizers[1]": example.com/other}
steps:
- refuse: {delete ManifestWork *: 403}
  edit: {Deployable cart: {DIED: "2026-01-01T00:00:00Z"}}
  writes: [refused delete ManifestWork parcel, delete ConfigMap prices, delete ConfigMap slow]
  failures: ["*the server says no*"]
  events: ["Warning ApplyFailed *the server says no*"]
- advance: 60
  writes: [refused delete ManifestWork parcel]
  events: []
- refuse: {}
  advance: 60
  writes: [delete ManifestWork parcel, update Deployable cart]
  expect:
    Deployable cart: {metadata.finalizers: [example.com/other]}
    ConfigMap slow: {DIED: "*"}
---
case: marked objects without an hdpl are reported and left alone
given: [east]
steps:
- put: [child, work]
  failures: ["*are left alone"]
  requests: 0
---
case: removing a mark releases an object
given: [local]
steps:
- edit: {ConfigMap prices: {CONTROLLED: null}}
  expect: {Deployable cart: {HUB.reason: NameConflict}}
- edit: {Deployable cart: {DIED: "2026-01-01T00:00:00Z"}}
  writes: [update Deployable cart]
---
case: only children are deleted
given:
- east
- {from: child, metadata.name: uncontrolled, CONTROLLED: null}
- {from: child, metadata.name: unlabelled, HOST_NAME: null}
- {from: child, metadata.name: namesake, HOST: rival/cart}
- {from: child, metadata.name: abroad, metadata.namespace: rival}
- {from: child, metadata.name: owned, metadata.ownerReferences: [{kind: Pod, uid: x, controller: true}]}
- {from: child, metadata.name: applied, metadata.ownerReferences: [{kind: AppliedManifestWork, uid: x}]}
- {from: child, metadata.name: sent, "metadata.annotations[apps.open-cluster-management.io/hosting-deployable]": a/b}
- {from: child, metadata.name: worked, "metadata.annotations[apps.open-cluster-management.io/hosting-manifestwork]": a/b}
- {from: work, metadata.name: clusterless, metadata.namespace: nowhere}
- child
- work
steps:
- put: [{from: local, PLACEMENT: {}}]
  writes: [delete ConfigMap prices, delete ManifestWork parcel]
- put: [{from: west, metadata.name: nowhere}]
  writes: [delete ManifestWork clusterless]
---
case: the finalizer stays while an unanswered create could bring a terminating child back
given: [{from: local, PLACEMENT: {}}]
steps:
- refuse: {create ConfigMap *: 504}
  edit: {Deployable cart: {PLACEMENT: {deployers: [{name: kubernetes}]}}}
  writes: [refused create ConfigMap prices]
- refuse: {}
  advance: 1
  writes: [create ConfigMap prices]
- edit: {ConfigMap prices: {metadata.finalizers: [example.com/hold]}}
- edit: {Deployable cart: {DIED: "2026-01-01T00:00:00Z"}}
  writes: [delete ConfigMap prices]
- advance: 60
  writes: [update Deployable cart]
