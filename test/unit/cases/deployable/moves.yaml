case: the hub keeps a workload until it is healthy in the cluster, and the reverse
given: [east, rule, web]
steps:
- edit: {Deployable web: {PLACEMENT: {placementRef: {name: where}}}}
  writes: [create ManifestWork *]
  expect:
    Deployable web: {MOVING.message: "the old copy stays in the hub's namespace 'shop' until the new one is healthy"}
- agent: {ManifestWork *: {error: forbidden by policy}}
  expect: {Deployable web: {STALLED.message: "*forbidden by policy*"}}
- agent: {ManifestWork *: {}}
- agent: {ManifestWork *: {feedback: {status.updatedReplicas: 1, status.availableReplicas: 1}}}
  writes: [delete Deployment web]
  expect: {Deployable web: {MOVING: null, READY.status: "True"}}
- edit: {Deployable web: {PLACEMENT: {deployers: [{name: kubernetes}]}}}
  writes: [create Deployment web]
- edit: {Deployment web: {status: {observedGeneration: 1, updatedReplicas: 1, availableReplicas: 1}}}
  writes: [delete ManifestWork *]
---
case: a target that is offline takes nothing away, whatever its agent last said
given: [east, rule, local]
steps:
- edit: {Deployable cart: {PLACEMENT: {placementRef: {name: where}}}}
  writes: [create ManifestWork *]
- edit: {ManagedCluster east: {status.conditions: [{type: ManagedClusterConditionAvailable, status: "False"}]}}
  agent: {ManifestWork *: {}}
- edit: {ManagedCluster east: {status.conditions: [{type: ManagedClusterConditionAvailable, status: "True"}]}}
  writes: [delete ConfigMap prices]
---
case: every new target is waited for, but not one that has been healthy and is now in trouble
given: [east, west, {from: west, metadata.name: north}, {from: rule, spec.targets: [{name: east}, {name: west}]}, local]
steps:
- edit: {Deployable cart: {PLACEMENT: {placementRef: {name: where}}}}
  writes: [create ManifestWork *, create ManifestWork *]
- agent: {ManifestWork east/*: {}}
- agent: {ManifestWork west/*: {}}
  writes: [delete ConfigMap prices]
- agent: {ManifestWork west/*: {error: broken}}
- edit: {PlacementRule where: {spec.targets: [{name: west}]}}
- edit: {PlacementRule where: {spec.targets: [{name: west}, {name: north}]}}
  writes: [create ManifestWork *]
- agent: {ManifestWork north/*: {}}
  writes: [delete ManifestWork *]
  expect: {ManifestWork west/*: {HOST: shop/cart}}
---
case: nothing of an Application leaves until all of it has arrived
given:
- east
- rule
- app
- web
- {from: local, metadata.labels.app: shop}
steps:
- edit:
    Deployable cart: {PLACEMENT: {placementRef: {name: where}}}
    Deployable web: {PLACEMENT: {placementRef: {name: where}}}
  writes: [create ManifestWork configmap-*, create ManifestWork deployment-*]
- agent: {ManifestWork *: {}}
  expect:
    Deployable cart:
      EAST.phase: Deployed
      RECONCILING.reason: Moving
      READY.message: "the old copy stays in * until Deployable 'web' of Application 'shop' has arrived too"
- advance: 60
- agent: {ManifestWork deployment-*: {feedback: {status.updatedReplicas: 1, status.availableReplicas: 1}}}
  writes: [delete ConfigMap prices, delete Deployment web]
---
case: one component can move by itself, unless the Application places all
given: [east, rule, web, {from: app, "metadata.annotations[coracle.dev/placement]": where}, {from: local, metadata.labels.app: shop}]
steps:
- edit: {Deployable cart: {PLACEMENT: {placementRef: {name: where}}}}
  writes: [create ManifestWork *]
- agent: {ManifestWork *: {}}
- advance: 60
- edit: {Application shop: {metadata.annotations: null}}
  writes: [delete ConfigMap prices]
---
case: a bound claim stays on the hub, even with no placement, until its hdpl is deleted
given: [east, rule, disk]
steps:
- edit: {PersistentVolumeClaim disk: {status.phase: Bound}}
- edit: {Deployable disk: {PLACEMENT: {placementRef: {name: where}}}}
  writes: [create ManifestWork *]
  events: ["Warning ClaimLeftBehind Coracle moves no data, and leaves behind claim 'disk' in the hub's namespace 'shop'"]
- agent: {ManifestWork *: {feedback: {status.phase: Bound}}}
  expect: {Deployable disk: {READY.status: "True", LEFT.status: "True", MOVING: null}}
- edit: {Deployable disk: {PLACEMENT: {deployers: [{name: kubernetes}]}}}
  expect: {Deployable disk: {HUB.phase: Deployed, LEFT.message: "*claim 'disk' in cluster 'east'"}}
- edit: {Deployable disk: {PLACEMENT: {}}}
- edit: {Deployable disk: {DIED: "2026-01-01T00:00:00Z"}}
  writes: [delete PersistentVolumeClaim disk, delete ManifestWork *, update Deployable disk]
---
case: a claim that was never bound is not kept
given: [disk]
steps:
- edit: {Deployable disk: {PLACEMENT: {}}}
  writes: [delete PersistentVolumeClaim disk]
  expect: {Deployable disk: {LEFT: null}}
---
case: a claim in a cluster survives a change of its name
given: [east, rule, {from: disk, PLACEMENT: {placementRef: {name: where}}}]
steps:
- edit: {Deployable disk: {TEMPLATE.metadata.name: dsik}}
  writes: [create ManifestWork persistentvolumeclaim-shop-dsik-*]
- agent: {ManifestWork *: {feedback: {status.phase: Bound}}}
  expect: {Deployable disk: {LEFT.message: "*claim 'disk' in cluster 'east'"}}
---
case: a StatefulSet's claims are left behind, and so is the set if they would go with it
given:
- {from: web, TEMPLATE.kind: StatefulSet, TEMPLATE.spec.volumeClaimTemplates: [{metadata: {name: data}}]}
- from: web
  metadata.name: tied
  TEMPLATE.kind: StatefulSet
  TEMPLATE.spec.volumeClaimTemplates: [{metadata: {name: data}}]
  TEMPLATE.spec.persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
steps:
- edit: {Deployable web: {PLACEMENT: {}}, Deployable tied: {PLACEMENT: {}}}
- advance: 1
  writes: [delete StatefulSet web]
  expect:
    Deployable web: {LEFT.message: "*the claims of StatefulSet 'web' in *"}
    Deployable tied: {LEFT.message: "*the claims and the pods of StatefulSet 'tied' in *"}
---
case: an AppService's claims are left behind
given: [east, rule, {from: ruled, TEMPLATE: {apiVersion: coracle.dev/v1alpha1, kind: AppService, spec: {storage: [{name: data}]}}}]
steps:
- edit: {Deployable cart: {PLACEMENT: {}}}
  events: ["Warning ClaimLeftBehind *the claims of AppService 'cart' in cluster 'east'"]
- advance: 1
  writes: [delete ManifestWork *]
  expect: {Deployable cart: {LEFT.status: "True"}}
---
case: a virtual machine or a namespace stays, since its claims would go with it
settings: {--hybrid-trusted-namespaces: shop}
given:
- east
- rule
- {from: ruled, TEMPLATE: {apiVersion: kubevirt.io/v1, kind: VirtualMachine, spec: {dataVolumeTemplates: [{metadata: {name: root}}]}}}
- {from: ruled, metadata.name: home, TEMPLATE: {apiVersion: v1, kind: Namespace}}
steps:
- edit: {Deployable cart: {PLACEMENT: {}}, Deployable home: {PLACEMENT: {}}}
- advance: 60
  expect:
    Deployable cart: {LEFT.message: "*the claims and the pods of VirtualMachine 'cart' in *"}
    Deployable home: {LEFT.message: "*the claims and the pods of Namespace 'home' in *"}
---
case: a workload that is renamed stays in its cluster until the new one is healthy
given: [east, rule, {from: web, PLACEMENT: {placementRef: {name: where}}}]
steps:
- agent: {ManifestWork *: {feedback: {status.updatedReplicas: 1, status.availableReplicas: 1}}}
- edit: {Deployable web: {TEMPLATE.metadata.name: wbe}}
  writes: [create ManifestWork deployment-shop-wbe-*]
- agent: {ManifestWork deployment-shop-wbe-*: {}}
- agent: {ManifestWork deployment-shop-wbe-*: {feedback: {status.updatedReplicas: 1, status.availableReplicas: 1}}}
  writes: [delete ManifestWork deployment-shop-web-*]
---
case: an object on the hub is not moved onto itself through the hub's own agent
given: [{from: west, metadata.name: local-cluster}, {from: rule, spec.targets: [{name: local-cluster}]}, local]
steps:
- edit: {Deployable cart: {PLACEMENT: {placementRef: {name: where}}}}
  expect: {Deployable cart: {STALLED.reason: NameConflict, STALLED.message: "*is the hub itself*"}}
---
case: nothing is pruned while an unanswered write may yet land
given: [east, rule, ruled]
steps:
- agent: {ManifestWork *: {}}
- refuse: {delete ManifestWork *: 504}
  edit: {Deployable cart: {PLACEMENT: {deployers: [{name: kubernetes}]}}}
  writes: [create ConfigMap prices, refused delete ManifestWork *]
- edit: {Deployable cart: {PLACEMENT: {placementRef: {name: where}}}}
  advance: 5
- advance: 60
  writes: [delete ConfigMap prices]
---
case: an hdpl that an Application has placed does not move while Applications cannot be seen
serve: {Application.app.k8s.io: false}
given: [east, rule, local]
steps:
- edit: {Deployable cart: {PLACEMENT: {placementRef: {name: where}}, "metadata.annotations[coracle.dev/placement]": where}}
  writes: [create ManifestWork *]
- agent: {ManifestWork *: {}}
  expect: {Deployable cart: {READY.message: "*until Coracle can list Applications"}}
- serve: {Application.app.k8s.io: true}
  advance: 31
  writes: [delete ConfigMap prices]
---
case: an hdpl removes nothing while its Application has yet to place it
given: [east, rule, {from: app, "metadata.annotations[coracle.dev/placement]": home}, {from: local, metadata.labels.app: shop}]
steps:
- edit: {Deployable cart: {PLACEMENT: {placementRef: {name: where}}}}
  writes: [create ManifestWork *]
- agent: {ManifestWork *: {}}
  expect: {Deployable cart: {READY.message: "*until Application 'shop' has placed it by rule 'home'"}}
# Of two Applications, only the older one places it.
- put: [{from: app, metadata.name: older, BORN: "2025-01-01T00:00:00Z", "metadata.annotations[coracle.dev/placement]": where}]
  writes: [delete ConfigMap prices]
---
case: a wrapper whose delete may yet land is not reported as deployed, for siblings to count on
given: [east, rule, ruled]
steps:
- agent: {ManifestWork *: {}}
- refuse: {delete ManifestWork *: 504}
  edit: {Deployable cart: {PLACEMENT: {}}}
  writes: [refused delete ManifestWork *]
- edit: {Deployable cart: {PLACEMENT: {placementRef: {name: where}}}}
  advance: 5
  expect: {Deployable cart: {EAST: null}}
- advance: 60
  expect: {Deployable cart: {EAST.phase: Deployed}}
---
case: a mistyped rule in mid-move does not make Moving forget an old copy of an earlier template
given: [east, west, rule, ruled]
steps:
- agent: {ManifestWork *: {}}
- edit: {PlacementRule where: {spec.targets: [{name: west}]}}
  writes: [create ManifestWork *]
- edit: {Deployable cart: {TEMPLATE.data.tea: "4"}}
  writes: [update ManifestWork *]
- edit: {Deployable cart: {PLACEMENT.placementRef.name: wher}}
- edit: {Deployable cart: {PLACEMENT.placementRef.name: where}}
  expect: {Deployable cart: {MOVING.message: "the old copy stays in cluster 'east' until *"}}
