case: a change goes to the canary, soaks, and then goes to the rest one at a time
given: [north, south, west, careful, staged-shop]
steps:
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:2"}}
  writes: [create ControllerRevision *, update ControllerRevision shop-rollout-1,
           update Deployment shop-north-*, update ControllerRevision shop-rollout-1]
  events: ["Normal RolloutProgressing stage 'canary': 0 of 1 pool updated and healthy"]
  expect:
    Deployment shop-north-*: {RUNS: "app:2"}
    Deployment shop-south-*: {RUNS: "app:1"}
    YurtAppSet shop: {RECONCILING.reason: RolloutProgressing, ROLLOUT.status: "False"}
- edit:
    Deployment shop-north-*:
      status: &up {observedGeneration: 2, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
  writes: [update ControllerRevision shop-rollout-1]
  events: ["Normal RolloutSoaking stage 'canary': soaking until 2026-01-01T00:01:01Z"]
- {advance: 60, requests: 0}
- advance: 1
  writes: [update ControllerRevision shop-rollout-1, update Deployment shop-south-*,
           update ControllerRevision shop-rollout-1]
- edit: {Deployment shop-south-*: {status: *up}}
  writes: [update ControllerRevision shop-rollout-1, update Deployment shop-west-*,
           update ControllerRevision shop-rollout-1]
  expect: {YurtAppSet shop: {ROLLOUT.message: "stage 'rest': 1 of 2 pools updated and healthy"}}
- edit: {Deployment shop-west-*: {status: *up}}
  writes: [create ControllerRevision shop-rollout-2, delete ControllerRevision shop-rollout-1]
  events: [Normal RolloutComplete the rollout is complete]
  expect: {YurtAppSet shop: {ROLLOUT.status: "True", IS_READY.status: "True", RECONCILING: null}}
- {advance: 3600, requests: 0}
---
case: the first version goes everywhere at once, even if its policy is missing
given: [north, south]
steps:
- put: [staged-shop]
  writes: [create ControllerRevision shop-5*, create ControllerRevision shop-rollout-1,
           create Deployment shop-north-*, create Deployment shop-south-*]
  events:
  - Normal Successful CreateWorkload *
  - "Warning RolloutComplete the rollout is complete; the next will be held, because there is no RolloutPolicy 'careful' in namespace 'default'"
  expect: {YurtAppSet shop: {ROLLOUT.status: "True", STALLED: null}}
---
case: a failing canary halts the rollout, and neither healing nor scaling lifts the halt
given: [north, south, careful, staged-shop]
steps:
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:2"}}
  writes: [create ControllerRevision *, update ControllerRevision *,
           update Deployment shop-north-*, update ControllerRevision *]
- {advance: 599, requests: 0}
- advance: 1
  writes: [update ControllerRevision *]
  events: ["Warning RolloutHalted stage 'canary': halted because of north (too slow: *)"]
  expect: {YurtAppSet shop: {STALLED.reason: RolloutHalted}}
- edit:
    Deployment shop-north-*:
      status: {observedGeneration: 9, replicas: 2, updatedReplicas: 2, availableReplicas: 3}
  writes: [update ControllerRevision *]
- edit: {YurtAppSet shop: {SHOP.spec.replicas: 3}}
  writes: [create ControllerRevision *, update Deployment shop-north-*, update Deployment shop-south-*,
           update ControllerRevision *]
  expect:
    Deployment shop-south-*: {RUNS: "app:1", spec.replicas: 3}
    YurtAppSet shop: {STALLED.reason: RolloutHalted}
---
case: a retry lifts a halt
given: [north, south, {from: careful, "spec.stages[0].soak": null}, staged-shop]
steps:
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:2"}}
  writes: [create ControllerRevision *, update ControllerRevision *, update Deployment shop-north-*,
           update ControllerRevision *]
- {advance: 600, writes: [update ControllerRevision *]}
- edit:
    Deployment shop-north-*: {status: {observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2}}
  writes: [update ControllerRevision *]
- edit: {YurtAppSet shop: {RETRY: "1"}}
  writes: [update ControllerRevision *, update Deployment shop-south-*, update ControllerRevision *]
---
case: a rollback gives the canary its old template back, and leaves the spec alone
given: [north, south, {from: careful, spec.onFailure: Rollback}, staged-shop]
steps:
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:2"}}
  writes: [create ControllerRevision *, update ControllerRevision *, update Deployment shop-north-*,
           update ControllerRevision *]
- edit:
    Deployment shop-north-*:
      status: {observedGeneration: 2, conditions: [{type: ReplicaFailure, status: "True", message: no quota}]}
  writes: [update ControllerRevision *, update Deployment shop-north-*, update ControllerRevision *]
  expect:
    Deployment shop-north-*: {RUNS: "app:1", POD_REVISION: shop-54664974cd, REVISION: shop-54664974cd}
    YurtAppSet shop:
      SHOP_IMAGE: "app:2"
      STALLED.message: "stage 'canary': rolled back because of north (no quota)"
      DRIFTED: null
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:1"}}
  writes: [update ControllerRevision shop-54664974cd, update ControllerRevision shop-rollout-1]
  expect: {YurtAppSet shop: {ROLLOUT.status: "True", STALLED: null}}
---
case: going back skips the stages, a pause and a missing policy
given: [north, south, careful, staged-shop]
steps:
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:2"}}
  writes: [create ControllerRevision *, update ControllerRevision *, update Deployment shop-north-*,
           update ControllerRevision *]
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:1", PAUSED: "true"}}
  delete: [RolloutPolicy careful]
  writes: [update ControllerRevision shop-54664974cd, update Deployment shop-north-*,
           update ControllerRevision shop-rollout-1, update ControllerRevision shop-rollout-1]
  expect: {Deployment shop-north-*: {RUNS: "app:1", POD_REVISION: shop-54664974cd}}
---
case: a pool that joins or loses its workload before its turn gets the last good version
given: [north, south, careful, staged-shop]
steps:
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:2", SHOP.spec.replicas: 5}}
  writes: [create ControllerRevision *, update ControllerRevision *, update Deployment shop-south-*,
           update Deployment shop-north-*, update Deployment shop-north-*, update ControllerRevision *]
- put: [west]
  delete: [Deployment shop-south-*]
  writes: [create Deployment shop-south-*, create Deployment shop-west-*, update ControllerRevision *]
  expect:
    Deployment shop-south-*: {RUNS: "app:1", spec.replicas: 5}
    Deployment shop-west-*: {RUNS: "app:1", spec.replicas: 5}
---
case: an unreachable pool is passed over, and catches up when it returns
given: [north, {from: south, status.unreadyNodeNum: 1}, west, {from: careful, spec.stages: [{name: all}]}, staged-shop]
steps:
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:2"}}
  writes: [create ControllerRevision *, update ControllerRevision *, update Deployment shop-north-*,
           update Deployment shop-west-*, update ControllerRevision *]
- edit:
    Deployment shop-north-*: {status: &up {observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2}}
    Deployment shop-west-*: {status: *up}
  writes: [create ControllerRevision shop-rollout-2, delete ControllerRevision shop-rollout-1]
  expect:
    YurtAppSet shop: {ROLLOUT.message: the rollout is complete; 1 pool will catch up once reachable}
- edit: {NodePool south: {status.readyNodeNum: 1}}
  writes: [update ControllerRevision *, update Deployment shop-south-*, update ControllerRevision *]
  expect: {YurtAppSet shop: {ROLLOUT.message: 1 pool catching up}}
- edit: {Deployment shop-south-*: {status: *up}}
  writes: [update ControllerRevision *]
  expect: {YurtAppSet shop: {ROLLOUT.message: the rollout is complete}}
---
case: one edit names a policy and changes a v1alpha1 pool's patch
given:
- {from: careful, spec.onFailure: Rollback}
- {from: web, "POOLS[0].patch": {spec: {template: {spec: {containers: [{name: app, image: "north:1"}]}}}}}
steps:
- edit:
    YurtAppSet web:
      POLICY: careful
      POOLS[0].patch.spec.template.spec.containers[0].image: "north:2"
  writes: [create ControllerRevision web-rollout-1, update ControllerRevision *,
           update Deployment web-north-*, update ControllerRevision *]
  expect:
    Deployment web-north-*: {RUNS: "north:2"}
    YurtAppSet web: {DRIFTED: null}
- advance: 600
  writes: [update ControllerRevision *, update Deployment web-north-*, update ControllerRevision *]
  expect: {Deployment web-north-*: {RUNS: "north:1"}, YurtAppSet web: {DRIFTED: null}}
---
case: a pool that joins a v1alpha1 set does not lift a halt
given: [{from: careful, spec.onFailure: Rollback}, {from: web, POLICY: careful}]
steps:
- edit: {YurtAppSet web: {"POOLS[0].tolerations": [{key: a, operator: Exists}]}}
  writes: [update ControllerRevision *, update Deployment web-north-*, update ControllerRevision *]
- advance: 600
  writes: [update ControllerRevision *, update Deployment web-north-*, update ControllerRevision *]
  expect: {Deployment web-north-*: {spec.template.spec.tolerations: null}}
- edit: {YurtAppSet web: {"POOLS[2]": {name: west, replicas: 1}}}
  writes: [create Deployment web-west-*]
  expect: {YurtAppSet web: {STALLED.reason: RolloutRolledBack}}
---
case: a change of kind is staged too
given: [north, south, careful, staged-shop]
steps:
- edit:
    YurtAppSet shop:
      SHOP: null
      STORE:
        spec:
          selector: {matchLabels: {app: shop}}
          template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: app, image: "app:1"}]}}
          replicas: 2
  writes: [create ControllerRevision *, update ControllerRevision *, create StatefulSet shop-north-*,
           delete Deployment shop-north-*, update ControllerRevision *]
---
case: a stage that the edit does not affect is skipped, whatever its health
given: [north, south, careful, staged-shop]
steps:
- edit:
    Deployment shop-north-*:
      status: {observedGeneration: 9, conditions: [{type: ReplicaFailure, status: "True", message: no quota}]}
- edit:
    YurtAppSet shop:
      TWEAKS: [{pools: [south], tweaks: {containerImages: [{name: app, targetImage: "app:2"}]}}]
  writes: [create ControllerRevision *, update Deployment shop-north-*, update ControllerRevision *,
           update Deployment shop-south-*, update ControllerRevision *]
  expect:
    Deployment shop-north-*: {RUNS: "app:1", POD_REVISION: shop-54664974cd}
    Deployment shop-south-*: {RUNS: "app:2"}
---
case: a write that the server refuses halts the rollout without waiting for the deadline
given: [north, south, careful, staged-shop]
steps:
- refuse: {update Deployment shop-north-*: 422}
  edit: {YurtAppSet shop: {SHOP_IMAGE: " "}}
  writes: [create ControllerRevision *, update ControllerRevision *, refused update Deployment shop-north-*]
- advance: 1
  writes: [refused update Deployment shop-north-*, update ControllerRevision *]
  expect: {YurtAppSet shop: {STALLED.message: "stage 'canary': halted because of north (*the server says no*)"}}
---
case: a pause needs no policy
given: [north, south, shop]
steps:
- edit: {YurtAppSet shop: {PAUSED: "True", SHOP_IMAGE: "app:2"}}
  writes: [create ControllerRevision *, create ControllerRevision shop-rollout-1, update ControllerRevision *]
  expect: {YurtAppSet shop: {RECONCILING.reason: RolloutPaused}}
- edit: {YurtAppSet shop: {PAUSED: "false"}}
  writes: [update Deployment shop-north-*, update Deployment shop-south-*, delete ControllerRevision shop-rollout-1]
  expect: {YurtAppSet shop: {ROLLOUT: null}}
---
case: a policy that is unserved, missing, invalid or selects nothing holds the rollout and says why
serve: {RolloutPolicy.coracle.dev: false}
given: [north, south, staged-shop]
steps:
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:2"}}
  writes: [create ControllerRevision *, update ControllerRevision *]
  expect: {YurtAppSet shop: {STALLED.message: "held, because *the CRD 'rolloutpolicies.coracle.dev' is not installed"}}
- serve: {RolloutPolicy.coracle.dev: true}
  advance: 40
  expect: {YurtAppSet shop: {STALLED.message: "held, because there is no RolloutPolicy 'careful' *"}}
- put: [{from: careful, "spec.stages[0].soak": ten}]
  expect:
    YurtAppSet shop:
      STALLED.reason: RolloutHeld
      STALLED.message: "held, because RolloutPolicy 'careful' is invalid: 'spec.stages[0].soak' must be a duration*"
- put: [{from: careful, "spec.stages[0].names": [nroth]}]
  writes: [update ControllerRevision *]
  expect: {YurtAppSet shop: {STALLED.message: "stage 'canary': held, because the stage selects no pool"}}
- edit: {YurtAppSet shop: {POLICY: ""}}
  writes: [update ControllerRevision *]
  expect: {YurtAppSet shop: {STALLED.message: "*is not a policy's name"}}
---
case: the last good revision outlasts the history limit
given: [north, {from: staged-shop, spec.revisionHistoryLimit: 0}, careful]
steps:
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:2"}}
  writes: [create ControllerRevision *, update ControllerRevision *, update Deployment shop-north-*,
           update ControllerRevision *]
  expect: {ControllerRevision shop-54664974cd: {revision: 1}}
---
case: rolling back from a patch that cannot be applied scales nothing
given: [{from: careful, spec.onFailure: Rollback}, {from: web, POLICY: careful}]
steps:
- edit: {YurtAppSet web: {"POOLS[0].patch": {spec: {template: {spec: {containers: [{image: b}]}}}}}}
  writes: [update ControllerRevision *, update ControllerRevision *]
  expect:
    Deployment web-north-*: {spec.replicas: 2}
    YurtAppSet web: {STALLED.reason: RolloutRolledBack}
---
case: a pool that leaves a v1alpha1 set does not lift a halt
given: [careful, {from: web, POLICY: careful}]
steps:
- edit: {YurtAppSet web: {"POOLS[0].tolerations": &some [{key: a, operator: Exists}], "POOLS[1].tolerations": *some}}
  writes: [update ControllerRevision *, update Deployment web-north-*, update ControllerRevision *]
- {advance: 600, writes: [update ControllerRevision *]}
- edit: {YurtAppSet web: {POOLS: [{name: north, replicas: 2, tolerations: *some}]}}
  writes: [delete Deployment web-south-*]
  expect: {YurtAppSet web: {STALLED.reason: RolloutHalted}}
---
case: one more pool in a tweak does not lift a halt
given: [north, south, careful, staged-shop]
steps:
- edit:
    YurtAppSet shop:
      TWEAKS: [{pools: [north], tweaks: {containerImages: [{name: app, targetImage: "app:2"}]}}]
  writes: [create ControllerRevision *, update Deployment shop-south-*, update ControllerRevision *,
           update Deployment shop-north-*, update ControllerRevision *]
- {advance: 600, writes: [update ControllerRevision *]}
- edit: {YurtAppSet shop: {"TWEAKS[0].pools": [north, south]}}
  writes: [create ControllerRevision *, update Deployment shop-north-*]
  expect: {YurtAppSet shop: {STALLED.reason: RolloutHalted}}
---
case: a last good version that does not explain the running pods is not rolled back to
given: [{from: careful, spec.onFailure: Rollback}, web]
steps:
- edit: {YurtAppSet web: {POLICY: careful, IMAGE: "app:2", "POOLS[1].tolerations": [{key: a, operator: Exists}]}}
  writes: [create ControllerRevision *, create ControllerRevision *, update ControllerRevision *,
           update Deployment web-north-*, update ControllerRevision *]
- advance: 600
  writes: [update ControllerRevision *]
  expect: {YurtAppSet web: {STALLED.message: "*; no good version is on record to roll back to"}}
---
case: an outage in a pool's turn halts nothing, even while the set is stalled
given: [north, south, careful, staged-shop]
steps:
- refuse: {update Deployment shop-north-*: 503}
  edit:
    Deployment shop-south-*:
      status: {observedGeneration: 9, conditions: [{type: ReplicaFailure, status: "True", message: no quota}]}
    YurtAppSet shop: {SHOP_IMAGE: "app:2"}
  writes: [create ControllerRevision *, update ControllerRevision *, refused update Deployment shop-north-*]
- {advance: 30, writes: [refused update Deployment shop-north-*]}
- refuse: {}
  advance: 30
  writes: [update Deployment shop-north-*, update ControllerRevision *]
  expect: {YurtAppSet shop: {ROLLOUT.reason: RolloutProgressing}}
