case: a workload at a matching revision gets the stamps and nothing else
given: [revision, left-web]
steps:
- put: [{from: web, "POOLS[1]": null}]
  writes: [update Deployment left]
  events: []
  expect: {Deployment left: {RUNS: as-left, STAMP: "*", SPEC_STAMP: "*", metadata.generation: 1}}
- edit: {YurtAppSet web: {"POOLS[0].replicas": 5}}
  writes: [update Deployment left]
  expect: {Deployment left: {RUNS: as-left, spec.replicas: 5}}
- edit: {YurtAppSet web: {IMAGE: "app:2"}}
  writes: [create ControllerRevision *, update Deployment left]
  expect: {Deployment left: {RUNS: "app:2"}}
---
case: a pool's patch is compared as JSON, and one that was pending is rolled out
given:
- revision
- {from: left-web, PATCH: '{ "spec": {"paused": true} }'}
- {from: left-web, metadata.name: behind, POOL: south}
steps:
- put: [{from: web, "POOLS[0].patch.spec.paused": true, "POOLS[1].patch.spec.paused": true}]
  writes: [update Deployment left, update Deployment left, update Deployment behind]
  expect: {Deployment left: {RUNS: as-left}, Deployment behind: {RUNS: "app:1"}}
---
case: a finished status vouches for the newest revision and for the one that it names
given:
- {from: revision, data.spec.workloadTemplate: {}}
- {from: revision, data.spec.workloadTemplate: {}, metadata.name: second, revision: 2}
- {from: revision, data.spec.workloadTemplate: {}, metadata.name: third, revision: 3}
- left-web
- {from: left-web, metadata.name: newest, POOL: south, REVISION: third, spec.replicas: 1}
- {from: left-web, metadata.name: behind, POOL: west, REVISION: second}
steps:
- put: [{from: web, "POOLS[2]": {name: west}, status: {observedGeneration: 1, currentRevision: first}}]
  writes: [create ControllerRevision web-*, update Deployment left, update Deployment left,
           update Deployment newest, update Deployment newest, update Deployment behind]
  expect:
    Deployment left: {RUNS: as-left, REVISION: web-*}
    Deployment newest: {RUNS: as-left}
    Deployment behind: {RUNS: "app:1"}
---
case: a status with a failed update vouches for nothing
given: [north, left-shop, {from: shop-revision, data.spec.workload: {}}]
steps:
- put:
  - {from: shop, status: {observedGeneration: 1, conditions: [{type: AppUpdated, status: "False"}]}}
  writes: [create ControllerRevision *, update Deployment left]
  expect: {Deployment left: {RUNS: "app:1"}}
---
case: a v1beta1 workload is taken over in silence
given: [north, left-shop, shop-revision]
steps:
- put: [shop]
  writes: [update Deployment left]
  events: []
  expect: {Deployment left: {RUNS: as-left}, YurtAppSet shop: {status.currentRevision: theirs}}
---
case: waiting for NodePools does not make a pending rollout look finished
serve: {NodePool.apps.openyurt.io: false}
given: [north, left-shop, shop-revision]
steps:
- put: [{from: shop, SHOP_IMAGE: "app:2", metadata.generation: 2, status.observedGeneration: 1}]
  expect: {YurtAppSet shop: {FOUND.status: Unknown, status.observedGeneration: 1}}
- serve: {NodePool.apps.openyurt.io: true}
  advance: 60
  writes: [create ControllerRevision *, update Deployment left]
  expect: {Deployment left: {RUNS: "app:2"}, YurtAppSet shop: {status.observedGeneration: 2}}
---
case: a refused stamp is reported without losing what vouches for the workload
given: [{from: revision, data.spec.workloadTemplate: {}}, left-web]
steps:
- refuse: {update Deployment left: 403}
  put: [{from: web, "POOLS[1]": null, status.observedGeneration: 1}]
  writes: [refused update Deployment left]
  events: ["Warning FailedUpdatePool pool 'north': *"]
  expect: {YurtAppSet web: {PROVISIONED.status: "False", UPDATED: null}}
- refuse: {}
  advance: 60
  writes: [update Deployment left, create ControllerRevision *, update Deployment left]
  expect: {Deployment left: {RUNS: as-left}}
---
case: the duplicates that OpenYurt left keep running, and are announced once for each generation
given: [north, shop-revision, left-shop, {from: left-shop, metadata.name: twin}]
steps:
- put: [shop]
  writes: [update Deployment left]
  events: ["Warning DuplicateWorkload *: twin"]
  expect: {YurtAppSet shop: {status.totalWorkloads: 1, DELETED.status: "True"}}
- edit: {Deployment left: {status.readyReplicas: 1}}
  events: []
- edit: {YurtAppSet shop: {spec.pools: [north]}}
  events: ["Warning DuplicateWorkload *: twin"]
- put: [{from: Deployment left, metadata.name: our-twin}]
  writes: [delete Deployment our-twin]
---
case: a pending rollout that is refused at first is not mistaken for a finished one
given: [revision, left-web]
steps:
- refuse: {update Deployment left: 403}
  put:
  - {from: web, "POOLS[1]": null, IMAGE: "app:2", metadata.generation: 2,
     status: {observedGeneration: 1, currentRevision: first}}
  writes: [create ControllerRevision *, refused update Deployment left]
  expect: {YurtAppSet web: {status.observedGeneration: 2, UPDATED.status: "False"}}
- refuse: {}
  advance: 60
  writes: [update Deployment left]
  expect: {Deployment left: {RUNS: "app:2"}}
---
case: a refused revision leaves the status saying that a rollout is pending
given: [north, left-shop, shop-revision]
steps:
- refuse: {create ControllerRevision *: 403}
  put: [{from: shop, SHOP_IMAGE: "app:2", metadata.generation: 2, status.observedGeneration: 1}]
  writes: [refused create ControllerRevision *]
  expect: {YurtAppSet shop: {status.observedGeneration: 1}}
- refuse: {}
  advance: 60
  writes: [create ControllerRevision *, update Deployment left]
  expect: {Deployment left: {RUNS: "app:2"}}
