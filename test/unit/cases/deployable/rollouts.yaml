case: a change goes to the canary cluster, soaks, and then goes to the rest
given: [east, west, careful, {from: rule, spec: {}}, {from: ruled, POLICY: careful}]
steps:
- agent: {ManifestWork *: {}}
  expect: {Deployable cart: {READY.status: "True", ROLLOUT.status: "True"}}
- edit: {Deployable cart: {TEMPLATE.data.tea: "4"}}
  writes: [update ManifestWork *]
  expect:
    ManifestWork east/*: {PAYLOAD.data.tea: "4"}
    ManifestWork west/*: {PAYLOAD.data.tea: "3"}
    Deployable cart: {WEST.phase: Propagated, WEST.reason: AwaitingRollout, RECONCILING.reason: RolloutProgressing}
- agent: {ManifestWork east/*: {}}
  expect: {Deployable cart: {READY.message: "stage 'canary': soaking until 2026-01-01T00:01:01Z"}}
- advance: 61
  writes: [update ManifestWork *]
  expect: {ManifestWork west/*: {PAYLOAD.data.tea: "4"}}
- agent: {ManifestWork west/*: {}}
  expect:
    Deployable cart:
      READY.status: "True"
      status.rollout: null
      status.history[0].lastGood: null
      status.history[1].lastGood: true
- {advance: 3600, requests: 0}
---
case: a canary that fails is rolled back, and a cluster that joins gets the last good version
given: [east, {from: careful, spec.onFailure: Rollback}, {from: rule, spec: {}}, {from: ruled, POLICY: careful}]
steps:
- edit: {Deployable cart: {TEMPLATE.data.tea: "4"}}
  writes: [update ManifestWork *]
- agent: {ManifestWork east/*: {error: forbidden by policy}}
  writes: [update ManifestWork *]
  expect:
    ManifestWork east/*: {PAYLOAD.data.tea: "3"}
    Deployable cart:
      STALLED.reason: RolloutRolledBack
      STALLED.message: "stage 'canary': rolled back because of east (forbidden by policy)"
- put: [west]
  writes: [create ManifestWork *]
  expect: {ManifestWork west/*: {PAYLOAD.data.tea: "3"}}
- agent: {ManifestWork *: {}}
  expect: {Deployable cart: {RECONCILING: null, READY.status: "False"}}
- edit: {Deployable cart: {TEMPLATE.data.tea: "3"}}
  expect: {Deployable cart: {READY.status: "True", "status.history[1].revision": 3}}
---
case: a stage with no reachable cluster waits
given:
- {from: east, status.conditions: [{type: ManagedClusterConditionAvailable, status: "False"}]}
- west
- careful
- {from: rule, spec: {}}
- {from: ruled, POLICY: careful}
steps:
- edit: {Deployable cart: {TEMPLATE.data.tea: "4"}}
  expect: {Deployable cart: {ROLLOUT.reason: RolloutWaiting}}
- {advance: 3600, requests: 0}
- edit: {ManagedCluster east: {"status.conditions[0].status": "True"}}
  writes: [update ManifestWork *]
---
case: with its status lost, a Deployable still changes only the canary
given: [east, west, careful, {from: rule, spec: {}}, ruled]
steps:
- edit: {Deployable cart: {POLICY: careful, TEMPLATE.data.tea: "4", status: null}}
  writes: [update ManifestWork *]
  expect:
    ManifestWork west/*: {PAYLOAD.data.tea: "3"}
    Deployable cart: {WEST.message: it waits for its turn in the rollout}
---
case: an object on the hub waits for approval, and a refused write halts its rollout
given: [{from: careful, spec.stages: [{name: all, approval: Manual}]}, {from: local, POLICY: careful}]
steps:
- edit: {Deployable cart: {TEMPLATE.data.tea: "4"}}
  expect: {Deployable cart: {ROLLOUT.message: "stage 'all': waiting for the approval 'all@c23ebdcf5b'"}}
- edit: {Deployable cart: {APPROVED: all@0123456789}}
- refuse: {update ConfigMap prices: 422}
  edit: {Deployable cart: {APPROVED: "all@0123456789, all@c23ebdcf5b"}}
  writes: [refused update ConfigMap prices]
- advance: 1
  writes: [refused update ConfigMap prices]
  expect: {Deployable cart: {STALLED.message: "stage 'all': halted because of kubernetes (*says no*"}}
---
case: a canary's Job that has finished and gone is not replaced by the last good one
given:
- {from: careful, spec.stages: [{name: all, soak: 1h}]}
- {from: task, POLICY: careful, TEMPLATE.spec.ttlSecondsAfterFinished: 5}
steps:
- edit: {Deployable task: {"TEMPLATE.spec.template.spec.containers[0].image": "a:2"}}
  writes: [delete Job task, create Job task]
- edit: {Job task: {status.conditions: [{type: Complete, status: "True"}]}}
  writes: [update Deployable task]
- advance: 5
  writes: [delete Job task]
  expect: {Deployable task: {ROLLOUT.reason: RolloutSoaking}}
---
case: the history needs no policy, and gives an earlier revision a new number
given: [local]
steps:
- edit: {Deployable cart: {TEMPLATE.data.tea: "4", "metadata.annotations[kubernetes.io/change-cause]": dearer}}
  writes: [update ConfigMap prices]
- edit: {Deployable cart: {TEMPLATE.data.tea: "3"}}
  writes: [update ConfigMap prices]
  expect:
    Deployable cart:
      ROLLOUT: null
      status.history[0].revision: 2
      status.history[0].changeCause: dearer
      status.history[1].revision: 3
      status.history[1].spec.hybridtemplates[0].template.data.tea: "3"
      status.history[2]: null
---
case: a Secret's version is named by no hash, and leaves the history with the last Secret
given:
- {from: careful, spec.stages: [{name: all, approval: Manual}]}
- {from: local, POLICY: careful, TEMPLATE.kind: Secret, TEMPLATE.data.tea: b25l}
steps:
- edit: {Deployable cart: {TEMPLATE.data.tea: dHdv}}
  events: ["Normal RolloutAwaitingApproval stage 'all': waiting for the approval 'all@r2-*'"]
- edit: {Deployable cart: {POLICY: null, TEMPLATE.kind: ConfigMap, TEMPLATE.data.tea: "3"}}
  writes: [create ConfigMap prices, delete Secret prices]
  expect: {Deployable cart: {"status.history[0].revision": 3, "status.history[1]": null}}
---
case: a canary soaks although it still has the object of the old name beside the new one
given: [east, west, careful, {from: rule, spec: {}}, {from: ruled, POLICY: careful}]
steps:
- edit: {Deployable cart: {TEMPLATE.metadata.name: tariff}}
  writes: [create ManifestWork *]
- agent: {ManifestWork east/*: {}}
  expect: {Deployable cart: {ROLLOUT.reason: RolloutSoaking}}
- agent: {ManifestWork west/*: {}}
  writes: [delete ManifestWork *]
  expect: {ManifestWork east/*: {PAYLOAD.metadata.name: tariff}}
---
case: each revision has its dependencies, and the old copies stay until the rollout is complete
given:
- east
- west
- careful
- secret
- {from: rule, spec: {}}
- {from: ruled, POLICY: careful, NEEDS: [{apiVersion: v1, kind: Secret, name: login}]}
steps:
- put: [{from: secret, metadata.name: login-2}]
  edit: {Deployable cart: {TEMPLATE.data.tea: "4", "NEEDS[0].name": login-2}}
  writes: [update ManifestWork *, create ManifestWork *login-2*]
- delete: [Secret login]
  agent: {ManifestWork *: {}}
  expect: {Deployable cart: {ROLLOUT.reason: RolloutSoaking, STALLED: null}}
- advance: 61
  writes: [update ManifestWork *, create ManifestWork *login-2*]
- agent: {ManifestWork *: {}}
  writes: [delete ManifestWork *, delete ManifestWork *]
  expect: {Deployable cart: {"status.history[0].spec.dependencies[0].name": login}}
---
case: a target keeps a revision that the history has lost
given: [east, west, careful, {from: rule, spec: {}}, {from: ruled, POLICY: careful}]
steps:
- edit: {Deployable cart: {TEMPLATE.data.tea: "4"}}
  writes: [update ManifestWork *]
- edit:
    Deployable cart:
      TEMPLATE.data.tea: "5"
      metadata.annotations[coracle.dev/rollout-paused]: "true"
      status.history[1].spec: {}
  expect: {ManifestWork east/*: {PAYLOAD.data.tea: "4"}}
---
case: an empty state costs no reconcile
given: [careful, {from: local, POLICY: careful}]
steps:
- {edit: {Deployable cart: {status.rollout: {}}}, requests: 0}
---
case: a Secret leaves the history also while the Deployable has no placement
given: [{from: local, TEMPLATE.kind: Secret, TEMPLATE.data.tea: b25l}]
steps:
- edit: {Deployable cart: {PLACEMENT: null, TEMPLATE.kind: ConfigMap, TEMPLATE.data.tea: "3"}}
  expect: {Deployable cart: {"status.history[0]": null}}
