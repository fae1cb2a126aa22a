# Claims and autoscalers depend on these names, so no release may change them.
case: a workload's name depends on the set, the pool and the kind alone
given: [north, south]
steps:
- put: [shop]
  writes: [create ControllerRevision *, create Deployment *, create Deployment *]
  expect: {Deployment shop-north-a6db5: {POOL: north}}
- edit: {NodePool north: {metadata.labels.tier: x}}
  writes: [delete Deployment shop-north-a6db5]
- edit: {NodePool north: {metadata.labels.tier: edge}, YurtAppSet shop: {SHOP_IMAGE: "app:2"}}
  writes: [create ControllerRevision *, create Deployment *, update Deployment *]
  expect: {Deployment shop-north-a6db5: {POOL: north}}
- put: [stateful-shop]
  writes: [create ControllerRevision *, create StatefulSet *, delete Deployment *, delete Deployment *]
  expect: {StatefulSet shop-north-948f0: {POOL: north}}
---
case: sets and pools whose names join to the same text get different workloads
steps:
- put:
  - {from: web, metadata: {namespace: default, name: a-b}, POOLS: [{name: c}]}
  - {from: web, metadata: {namespace: default, name: a}, POOLS: [{name: b-c}]}
  writes: [create ControllerRevision *, create ControllerRevision *, create Deployment *, create Deployment *]
  expect: {Deployment a-b-c-cb92b: {POOL: c}, Deployment a-b-c-661d0: {POOL: b-c}}
---
case: a name that a stranger has for good is stepped around
given: [north, {from: orphan, metadata: {namespace: default, name: shop-north-a6db5}}]
steps:
- put: [shop]
  writes: [create ControllerRevision *, create Deployment *, create Deployment *] # one is refused
  expect: {Deployment shop-north-99135: {POOL: north}}
---
case: a set that is made anew waits for the garbage collector to free its names
given: [north, stateful-shop]
steps:
- delete: [YurtAppSet shop, ControllerRevision *]
- put: [{from: stateful-shop, metadata.uid: second-uid}]
  writes: [create ControllerRevision shop-*]
  expect: {YurtAppSet shop: {RECONCILING.message: "*north (it has no workload yet)"}}
- delete: [StatefulSet shop-north-*]
  writes: [create StatefulSet *]
  expect: {StatefulSet shop-north-948f0: {OWNER: second-uid}}
