case: a v1beta1 set runs in the NodePools that it names or selects
given: [north, south, hub, {from: hub, metadata.name: depot}]
steps:
- put: [{from: shop, spec.pools: [hub, north, nowhere]}]
  writes: [create ControllerRevision shop-*, create Deployment shop-hub-*,
           create Deployment shop-north-*, create Deployment shop-south-*]
  events: [Normal Successful CreateWorkload Create 3 Deployment,
           "Warning UnknownPool 'spec.pools[2]' names no NodePool: 'nowhere'"]
  expect:
    YurtAppSet shop:
      FOUND.reason: FindPools
      FOUND.message: "found 3 NodePools: hub, north, south; named but missing: nowhere"
      status.totalWorkloads: 3
      status.currentRevision: shop-*
    ControllerRevision shop-*:
      metadata.labels:
        {team: till, apps.openyurt.io/ref-yurtappset: shop, controller.kubernetes.io/hash: "*"}
      data.spec.workload.$patch: replace
      data.spec.pools: null
    Deployment shop-north-*:
      metadata.ownerReferences[0].apiVersion: apps.openyurt.io/v1beta1
      metadata.labels:
        part: front
        apps.openyurt.io/pool-name: north
        apps.openyurt.io/controller-revision-hash: shop-*
        apps.openyurt.io/ref-yurtappset: shop
      metadata.annotations:
        note: kept
        apps.openyurt.io/ref-nodepool: north
        coracle.dev/spec-hash: "*"
        coracle.dev/template-hash: "*"
      spec:
        replicas: 2
        selector: {matchLabels: {app: shop, apps.openyurt.io/pool-name: north}}
        template:
          metadata:
            labels:
              app: shop
              apps.openyurt.io/pool-name: north
              apps.openyurt.io/controller-revision-hash: shop-*
          spec:
            containers: [{name: app, image: "app:1"}]
            nodeSelector: {apps.openyurt.io/nodepool: north}
---
# A release that changes the first of these restarts every pod.
case: the stamps of a v1beta1 workload never change
steps:
- put: [north, shop]
  writes: [create ControllerRevision shop-54664974cd, create Deployment *]
  expect:
    Deployment shop-north-*:
      STAMP: b2acf3fd372e3f2023f58ac04a4e0aa4c163bc818fdd0d8580439940e1bc471b
      SPEC_STAMP: 484e00592bb893296b1790766e429d224d46a76a3834fad02887dec8f779fc3f
---
case: a StatefulSet's pods get the template's own labels too
steps:
- put: [north, stateful-shop]
  writes: [create ControllerRevision *, create StatefulSet shop-north-*]
  expect: {StatefulSet shop-north-*: {spec.template.metadata.labels.part: front}}
---
case: workloads follow NodePools as they come, change their labels and go
given: [north, hub, shop]
steps:
- put: [south]
  writes: [create Deployment shop-south-*]
- edit: {NodePool hub: {metadata.labels.tier: edge}, NodePool north: {metadata.labels.tier: x}}
  writes: [create Deployment shop-hub-*, delete Deployment shop-north-*]
- edit: {NodePool hub: {metadata.labels.other: x, status.readyNodeNum: 3}}
  requests: 0
- delete: [NodePool hub]
  writes: [delete Deployment shop-hub-*]
- edit: {YurtAppSet shop: {spec.nodepoolSelector: null}}
  writes: [delete Deployment shop-south-*]
  events: [Normal Successful DeleteWorkload Delete 1 Deployment, Warning NoFindPools *]
  expect: {YurtAppSet shop: {FOUND.status: "False", READY.reason: NoWorkloadFound}}
- edit: {YurtAppSet shop: {spec.pools: [nowhere]}}
  events: [Warning NoTargets 'spec.pools' names no NodePool that exists]
---
case: an empty selector takes every NodePool, and an absent one none
given: [north, hub]
steps:
- put: [{from: shop, spec.nodepoolSelector: null}]
  writes: [create ControllerRevision *]
- edit: {YurtAppSet shop: {spec.nodepoolSelector: {}}}
  writes: [create Deployment shop-hub-*, create Deployment shop-north-*]
- edit:
    YurtAppSet shop:
      spec.nodepoolSelector.matchExpressions: [{key: tier, operator: NotIn, values: [edge]}]
  writes: [delete Deployment shop-north-*]
---
case: NodePools that cannot be listed are not taken for none
given: [north, shop]
steps:
- serve: {NodePool.apps.openyurt.io: false}
  advance: 60
  events: ["Warning NodePoolsUnavailable cannot list NodePools: the CRD 'nodepools.apps.openyurt.io' is not installed"]
  expect:
    YurtAppSet shop: {FOUND.status: Unknown, FOUND.reason: NodePoolsUnavailable, status.totalWorkloads: 1}
- put: [web]
  edit: {YurtAppSet shop: {SHOP_IMAGE: "app:2"}}
  writes: [create ControllerRevision web-*, create Deployment web-*, create Deployment web-*]
- serve: {NodePool.apps.openyurt.io: true}
  advance: 60
  writes: [create ControllerRevision shop-*, update Deployment shop-north-*]
  expect: {YurtAppSet shop: {FOUND.status: "True", DISPATCHED.status: "True"}}
---
case: a NodePool whose name fits no label fails alone
given: [north, shop]
steps:
- put: [{from: north, metadata.name: a123456789b123456789c123456789d123456789e123456789f123456789g123}]
  events: ["Warning Failed CreateWorkload pool 'a12*': *63 bytes"]
  expect: {YurtAppSet shop: {DISPATCHED.reason: CreateWorkloadError}}
---
case: a v1beta1 set leaves replicas to an autoscaler until its own spec changes
given: [north, shop]
steps:
- edit: {Deployment shop-north-*: {spec.replicas: 9}}
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:2"}}
  writes: [create ControllerRevision *, update Deployment shop-north-*]
  events: [Normal Successful UpdateWorkload Update 1 Deployment]
  expect: {Deployment shop-north-*: {spec.replicas: 9, RUNS: "app:2"}}
- edit: {YurtAppSet shop: {SHOP.spec.replicas: 3}}
  writes: [create ControllerRevision *, update Deployment shop-north-*]
  expect: {Deployment shop-north-*: {spec.replicas: 3}}
---
case: a v1beta1 status counts the workloads that have settled
given: [north, south, shop]
steps:
- edit:
    Deployment shop-north-*:
      status: {observedGeneration: 1, replicas: 2, readyReplicas: 2, updatedReplicas: 2}
    Deployment shop-south-*:
      status: {observedGeneration: 1, replicas: 3, readyReplicas: 2, updatedReplicas: 2}
  expect:
    YurtAppSet shop:
      {status.readyWorkloads: 1, status.updatedWorkloads: 1, status.readyReplicas: 4,
       READY.reason: NotAllWorkloadsReady}
- edit: {Deployment shop-south-*: {spec.replicas: 0, status: {observedGeneration: 1}}}
  expect: {YurtAppSet shop: {status.readyWorkloads: 1}}
- edit: {Deployment shop-south-*: {status.observedGeneration: 2}}
  expect: {YurtAppSet shop: {status.readyWorkloads: 2, READY.reason: AllWorkloadsReady}}
- refuse: {update Deployment *: 422}
  edit: {Deployment shop-north-*: {STAMP: again}}
  writes: [refused update Deployment shop-north-*]
  expect: {YurtAppSet shop: {status.updatedWorkloads: 1, APP_UPDATED.reason: UpdateWorkloadError}}
- refuse: {create Deployment *: 403, delete Deployment *: 403}
  edit: {NodePool north: {metadata.labels: null}}
  put: [{from: north, metadata.name: west}]
  writes: [refused create Deployment shop-west-*, refused delete Deployment shop-north-*]
  events: ["Warning Failed CreateWorkload pool 'west': *", "Warning Failed DeleteWorkload pool 'north': *"]
  expect:
    YurtAppSet shop:
      {READY.reason: NotAllWorkloadsReady, DELETED.reason: DeleteWorkloadError, APP_UPDATED.status: "True"}
- refuse: {}
  advance: 60
  writes: [create Deployment shop-west-*, delete Deployment shop-north-*]
---
case: an invalid v1beta1 set is reported, and what runs is left alone
given: [north, shop]
steps:
- edit: {YurtAppSet shop: {SHOP.spec.selector: null, spec.nodepoolSelector: null}}
  events: ["Warning InvalidSpec '*.deploymentTemplate.spec.selector' is required"]
  expect: {YurtAppSet shop: {DISPATCHED.reason: InvalidSpec, status.observedGeneration: 2}}
---
case: a set that changes its shape keeps its workloads
given: [north, web]
steps:
- put: [{from: shop, metadata: {namespace: default, name: web}}]
  writes: [create ControllerRevision *, update Deployment web-north-*, delete Deployment web-south-*]
  expect:
    Deployment web-north-*: {SET: web}
    YurtAppSet web: {PROVISIONED: null, status.poolReplicas: null, status.totalWorkloads: 1}
- edit: {Deployment web-north-*: {SET: null}}
  writes: [update Deployment web-north-*, create Deployment web-north-*]
  events: [Warning ReleasedWorkload *, Normal * Create 1 *]
---
case: a v1beta1 set adopts the orphans that carry its name
given: [north, shop-revision]
steps:
- refuse: {create Deployment *: 403}
  put: [shop]
  writes: [refused create Deployment *]
- put: [{from: left-shop, metadata.ownerReferences: null}]
  writes: [update Deployment left, update Deployment left]
  expect: {Deployment left: {OWNER: shop-uid, RUNS: as-left}}
---
case: a label with an empty value selects its NodePools
given: [{from: north, metadata.labels.tier: ""}, south]
steps:
- put: [{from: shop, spec.nodepoolSelector.matchLabels.tier: ""}]
  writes: [create ControllerRevision *, create Deployment shop-north-*]
