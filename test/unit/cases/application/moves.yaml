case: the annotation places every Deployable, but for one that is being assembled
given:
- assembled
- {from: hdpl, spec.placement: {deployers: [{name: kubernetes}]}}
- {from: hdpl, metadata.name: fresh, "metadata.annotations[coracle.dev/assembled-from]": //Service/shop/db}
- {from: hdpl, metadata.name: other, metadata.labels.app: till}
- {from: hdpl, metadata.name: abroad, metadata.namespace: rival}
steps:
- edit: {Application cart: {RULE: edge}}
  writes: [update Deployable part]
  expect: {Deployable part: {spec.placement: {placementRef: {name: edge}}}}
- edit: {Deployable fresh: {spec.placement: {deployers: [{name: kubernetes}]}}}
  writes: [update Deployable fresh]
- edit: {Application cart: {RULE: null}, Deployable part: {spec.placement: {}}}
---
case: of two Applications with different rules the older places a Deployable
given: [hdpl, {from: assembled, RULE: edge, metadata.creationTimestamp: "2025-01-01T00:00:00Z"}]
steps:
- put: [{from: assembled, metadata.name: both, RULE: home}]
  expect: {Application both: {STALLED.reason: ApplicationConflict}}
- delete: [Application cart]
  writes: [update Deployable part]
  expect: {Deployable part: {spec.placement.placementRef.name: home}, Application both: {STALLED: null}}
---
case: Ready sums up the Deployables, also from a status without conditions
given: [assembled, {from: hdpl, EAST.phase: Deployed}]
steps:
- put: [{from: hdpl, metadata.name: second, EAST: {phase: Failed, message: no room}}]
  expect:
    Application cart:
      status.componentsReady: 1/2
      READY.status: "False"
      STALLED.message: "1 of 2 components is failing: second (east/east: no room)"
- edit: {Deployable second: {EAST: {phase: Propagated, reason: ClusterUnreachable}}}
  expect: {Application cart: {READY.status: Unknown, STALLED: null}}
- edit: {Deployable second: {EAST: {phase: Deployed}, status.observedGeneration: 1}}
  expect: {Application cart: {READY.status: "True", status.componentsReady: 2/2}}
- edit: {Deployable second: {spec.placement: {}}}
  expect: {Application cart: {READY.status: "False"}}
---
case: a plain object on the hub counts with its own health
given: [cart, db]
steps:
- put: [web]
  expect: {Application cart: {status.componentsReady: 1/2}}
- edit: {Deployment web: {status: {observedGeneration: 1, updatedReplicas: 1, availableReplicas: 1}}}
  expect: {Application cart: {READY.status: "True"}}
- put: [east, found]
  writes: [create ManifestWork cart-*]
  expect: {Application cart: {READY.message: "*found (it is found in 'east', but not assembled)"}}
---
case: an Application that waits for the CRD of Deployables names it
serve: {Deployable.core.hybridapp.io: false}
steps:
- put: [assembled]
  expect: {Application cart: {STALLED.message: the hub lacks the CRD 'deployables.core.hybridapp.io'}}
- serve: {Deployable.core.hybridapp.io: true}
  advance: 31
  expect: {Application cart: {STALLED: null, READY.reason: NoComponents}}
---
case: a rule on an Application of plain objects is said to place nothing
given: [{from: cart, DISCOVERY: null}, db]
steps:
- edit: {Application cart: {RULE: edge}}
  events: [Warning PlacementIgnored *]
- edit: {Application cart: {RULE: null}}
  expect: {Application cart: {"status.conditions[type=coracle.dev/PlacementIgnored]": null}}
