case: a set is Reconciling until every pool is healthy, and then rests
given: [north, south, shop]
steps:
- edit:
    Deployment shop-north-*:
      status: &up {observedGeneration: 9, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
    Deployment shop-south-*: {status: {<<: *up, readyReplicas: 1, availableReplicas: 1}}
  expect:
    YurtAppSet shop:
      IS_READY.status: "False"
      RECONCILING.message: "1 of 2 pools is progressing: south (1 of 2 pods available)"
      STALLED: null
- edit: {Deployment shop-south-*: {status: *up}}
  events: []
  expect:
    YurtAppSet shop:
      {IS_READY.status: "True", IS_READY.message: 2 of 2 pools are healthy, RECONCILING: null}
- advance: 3600
  requests: 0
---
case: a pod gives its pool's cause, and Stalled comes before Reconciling
given: [north, south, shop]
steps:
- edit: {Deployment shop-north-*: {status: {observedGeneration: 1, replicas: 2}}}
- put:
  - from: pod
    status.containerStatuses: [{name: app, image: "app:1", state: {waiting: {reason: ErrImagePull}}}]
  events: ['Warning PoolsFailing 1 of 2 pools is failing: north (cannot pull image "app:1")']
  expect:
    YurtAppSet shop:
      status.conditions[6].type: Stalled
      status.conditions[7].type: Reconciling
      STALLED.reason: PoolsFailing
      IS_READY.message: "1 of 2 pools is failing: north (*); 1 of 2 pools is progressing: south (*)"
      READY.message: "1 of 2 pools is failing: north (*"
- edit: {Pod pod: {"status.containerStatuses[0].state.waiting.reason": ImagePullBackOff}}
  requests: 0
- delete: [Pod pod]
  expect: {YurtAppSet shop: {STALLED: null}}
---
case: a pod with the present labels is not blamed while another ReplicaSet replaces it
given: [north, shop]
steps:
- edit:
    Deployment shop-north-*:
      status:
        observedGeneration: 1
        replicas: 2
        updatedReplicas: 1
        conditions:
        - {type: Progressing, status: "True", message: ReplicaSet "shop-north-a6db5-7d4b9" is progressing.}
  put:
  - from: pod
    status.containerStatuses: [{name: app, image: bad, state: {waiting: {reason: ErrImagePull}}}]
  expect: {YurtAppSet shop: {STALLED.message: '*(cannot pull image "bad")'}}
- edit:
    Deployment shop-north-*:
      status.conditions[0].message: ReplicaSet "shop-north-a6db5-5f6c8" is progressing.
  expect: {YurtAppSet shop: {STALLED: null}}
- edit: {Deployment shop-north-*: {"status.conditions[0].status": "False"}}
  expect: {YurtAppSet shop: {STALLED.message: '*(ReplicaSet "shop-north-a6db5-5f6c8" *'}}
- edit: {Deployment shop-north-*: {status.updatedReplicas: 2}}
  expect: {YurtAppSet shop: {STALLED.message: '*(cannot pull image "bad")'}}
---
case: a container that starts again after its node's reboot is no crash loop
given: [north, shop]
steps:
- edit: {Deployment shop-north-*: {status: {observedGeneration: 1, replicas: 2}}}
  put:
  - from: pod
    status.containerStatuses:
    - name: app
      restartCount: 30
      lastState:
        terminated: {exitCode: 255, startedAt: "2025-12-31T08:00:00Z", finishedAt: "2025-12-31T20:00:00Z"}
  expect: {YurtAppSet shop: {STALLED: null, RECONCILING.status: "True"}}
---
case: crashes before a pod was last ready are not blamed when its probe fails
given: [north, shop]
steps:
- edit: {Deployment shop-north-*: {status: {observedGeneration: 1, replicas: 2}}}
  put:
  - from: pod
    status.containerStatuses:
    - name: app
      restartCount: 2
      state: {running: {startedAt: "2025-12-31T08:00:00Z"}}
      lastState: {terminated: {exitCode: 1}}
  expect: {YurtAppSet shop: {STALLED: null, RECONCILING.message: "*north (0 of 2 pods available)"}}
- edit: {Pod pod: {"status.containerStatuses[0].state.running.startedAt": "2026-01-01T00:00:00Z"}}
  expect: {YurtAppSet shop: {STALLED.message: "*keeps crashing with exit code 1)"}}
---
case: pods that are all down fail their pool at the deadline, though the rollout was complete
given: [north, shop]
steps:
- edit: {Deployment shop-north-*: {status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2}}}
  put: [pod]
- advance: 599
  requests: 0
- advance: 1
  expect: {YurtAppSet shop: {STALLED.message: '*north (pod "pod" does not get ready)', RECONCILING: null}}
---
case: a pod whose node has gone silent fails its pool at the deadline, though it gives no reason
given: [north, shop]
steps:
- edit: {Deployment shop-north-*: {status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2}}}
  put: [{from: pod, status.phase: Running, "status.conditions[0].reason": null}]
- advance: 600
  expect: {YurtAppSet shop: {STALLED.message: '*north (pod "pod" does not get ready)'}}
---
case: a StatefulSet's pod that no kubelet takes up fails its pool at the deadline
given: [north, stateful-shop]
steps:
- edit: {StatefulSet shop-north-*: {status: {observedGeneration: 1, replicas: 1}}}
  put:
  - from: stateful-pod
    metadata.creationTimestamp: "2026-01-01T00:00:00Z"
    metadata.labels:
      {app: shop, part: front, apps.openyurt.io/pool-name: north,
       apps.openyurt.io/controller-revision-hash: shop-574d898887}
    status.conditions: [{type: PodScheduled, status: "True"}]
- advance: 600
  expect: {YurtAppSet shop: {STALLED.message: '*north (pod "pod" does not get ready)'}}
---
case: a StatefulSet whose pods are refused is failing, until one is created
given: [north, stateful-shop]
steps:
- put: [{from: StatefulSet shop-north-*, metadata.uid: north-uid, status.observedGeneration: 9}]
- put: [refusal]
  expect: {YurtAppSet shop: {STALLED.message: "1 of 1 pool is failing: north (exceeded quota)"}}
- put:
  - {from: refusal, metadata.name: later, reason: SuccessfulCreate,
     lastTimestamp: "2026-01-01T00:00:01Z"}
  expect: {YurtAppSet shop: {STALLED: null, RECONCILING.status: "True"}}
---
case: a StatefulSet that a broken pod of an earlier version blocks says what to do
given: [north, stateful-shop]
steps:
- edit: {StatefulSet shop-north-*: {status: {observedGeneration: 1, replicas: 1}}}
  put:
  - from: stateful-pod
    status.containerStatuses: [{name: app, image: bad, state: {waiting: {reason: ErrImagePull}}}]
  expect: {YurtAppSet shop: {STALLED.message: '*(pod "pod" of an earlier version * delete it: *"bad")'}}
---
case: with neither pods nor Events to see, a StatefulSet fails after ten minutes, and an edit starts anew
serve: {Pod: false}
given: [north, stateful-shop]
steps:
- edit: {StatefulSet shop-north-*: {status.observedGeneration: 9}}
- advance: 599
  requests: 0
- advance: 1
  expect: {YurtAppSet shop: {STALLED.message: "*north (0 of 2 pods available)", RECONCILING: null}}
- advance: 600
  requests: 0
- edit: {YurtAppSet shop: {spec.revisionHistoryLimit: 3}}
  expect: {YurtAppSet shop: {STALLED: null}}
- advance: 599
  requests: 0
---
case: a pool whose nodes are all down is unknown, in both shapes
given: [north, south, shop, web]
steps:
- edit:
    Deployment shop-north-*:
      status: &up {observedGeneration: 9, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
    Deployment shop-south-*: {status: *up}
    NodePool north: {status: {readyNodeNum: 0, unreadyNodeNum: 2}}
  expect:
    YurtAppSet shop:
      IS_READY.status: Unknown
      RECONCILING.reason: PoolsUnreachable
      RECONCILING.message: "1 of 2 pools is unreachable: north (none of its nodes is ready)"
    YurtAppSet web: {RECONCILING.message: "*; 1 of 2 pools is unreachable: north *"}
- edit: {NodePool north: {status: {readyNodeNum: 1, unreadyNodeNum: 1}}}
  expect:
    YurtAppSet shop: {IS_READY.status: "True"}
    YurtAppSet web: {RECONCILING.message: 2 of 2 pools are progressing*}
---
case: a refused write stalls the set, and one that meets an outage does not
steps:
- refuse: {create Deployment web-north-*: 503}
  put: [web]
  writes: [create ControllerRevision *, refused create Deployment web-north-*, create Deployment *]
  expect: {YurtAppSet web: {STALLED: null, RECONCILING.message: "*north (it has no workload yet)*"}}
- refuse: {create Deployment web-north-*: 403}
  advance: 60
  writes: [refused create Deployment web-north-*]
  expect: {YurtAppSet web: {STALLED.message: "1 of 2 pools is failing: north (*the server says no*)"}}
- refuse: {create ControllerRevision *: 403}
  edit: {YurtAppSet web: {IMAGE: "app:2"}}
  writes: [refused create ControllerRevision *]
  expect: {YurtAppSet web: {STALLED.reason: WriteRejected}}
---
case: a message names the first few pools and counts the rest
steps:
- refuse: {create Deployment *: 403}
  put: [{from: web, POOLS: [{name: a}, {name: b}, {name: c}, {name: d}, {name: e}]}]
  writes: [create ControllerRevision *, refused *, refused *, refused *, refused *, refused *]
  expect: {YurtAppSet web: {STALLED.message: "5 of 5 pools are failing: a (*), b (*), c (*) and 2 more"}}
---
case: a set that asks for no pool is ready
steps:
- put: [{from: web, spec.topology: null}]
  writes: [create ControllerRevision *]
  expect: {YurtAppSet web: {IS_READY.status: "True", STALLED: null, RECONCILING: null}}
