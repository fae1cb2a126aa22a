case: a template that was edited by hand has drifted, and is not counted as updated
given: [north, south, shop]
steps:
- edit:
    Deployment shop-north-*:
      status: &up {observedGeneration: 9, replicas: 2, updatedReplicas: 2, readyReplicas: 2,
                   availableReplicas: 2}
    Deployment shop-south-*: {status: *up, RESTARTED: "2026-01-01T00:00:00Z"}
  expect: {YurtAppSet shop: {status.updatedWorkloads: 2, DRIFTED: null}}
- edit: {Deployment shop-north-*: {RUNS: mine}}
  events: ["Warning TemplateEdited * 1 of 2 pools: north (spec.template.spec.containers[0].image)"]
  expect:
    YurtAppSet shop:
      {status.updatedWorkloads: 1, DRIFTED.status: "True", IS_READY.message: "*healthy; 1 drifted"}
- edit: {Deployment shop-north-*: {RUNS: "app:1", CONTAINER.env: [{name: A, value: b}]}}
  expect: {YurtAppSet shop: {DRIFTED.message: "*north (spec.template.spec.containers[0].env)"}}
- edit: {Deployment shop-north-*: {CONTAINER.env: null, CONTAINER.imagePullPolicy: IfNotPresent}}
  expect: {YurtAppSet shop: {status.updatedWorkloads: 2, DRIFTED: null}}
---
case: what a webhook did to our own write is no drift, but a field that was removed is
given: [north, {from: shop, SHOP.spec.template.spec.hostname: till}]
steps:
- edit:
    Deployment shop-north-*:
      spec.template.spec.containers: [{name: proxy, image: "proxy:1"}, {name: app, image: "mirror/app:1"}]
      metadata.managedFields:
      - {manager: coracle, fieldsV1: {"f:spec": {"f:template": {"f:spec": {"f:hostname": {}}}}}}
      - {manager: creator, fieldsV1: {"f:spec": {"f:selector": {}, "f:template": {"f:spec": {}}}}}
      - {manager: autoscaler, fieldsV1: {"f:spec": {"f:replicas": {}}}}
      - manager: kubectl-rollout
        fieldsV1:
          "f:spec":
            "f:template": {"f:metadata": {"f:annotations": {.: {}, "f:kubectl.kubernetes.io/restartedAt": {}}}}
  requests: 0
- edit: {Deployment shop-north-*: {spec.template.spec.hostname: null}}
  expect: {YurtAppSet shop: {DRIFTED.message: "*north (spec.template.spec.hostname)"}}
---
case: a rollback by hand stays until the pool's template next changes
given: [north, shop]
steps:
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:2"}}
  writes: [create ControllerRevision *, update Deployment *]
- edit:
    Deployment shop-north-*:
      RUNS: "app:1"
      POD_REVISION: shop-54664974cd
      STAMP: b2acf3fd372e3f2023f58ac04a4e0aa4c163bc818fdd0d8580439940e1bc471b
      EARLIER: null
      metadata.managedFields:
      - manager: kubectl
        fieldsV1:
          "f:metadata": {"f:annotations": {"f:coracle.dev/template-hash": {}}}
          "f:spec": {"f:template": {"f:spec": {"f:containers": {}}}}
  writes: [update Deployment *]
  expect: {Deployment shop-north-*: {RUNS: "app:1"}, YurtAppSet shop: {DRIFTED.status: "True"}}
- edit: {YurtAppSet shop: {SHOP.spec.replicas: 3}}
  writes: [create ControllerRevision *, update Deployment *]
  expect: {Deployment shop-north-*: {RUNS: "app:1", spec.replicas: 3}}
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:3"}}
  writes: [create ControllerRevision *, update Deployment *]
  expect: {Deployment shop-north-*: {RUNS: "app:3"}, YurtAppSet shop: {DRIFTED: null}}
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:1"}}
  writes: [create ControllerRevision *, update Deployment *]
  expect: {Deployment shop-north-*: {RUNS: "app:1", POD_REVISION: shop-54664974cd}}
---
case: the template that a StatefulSet was rolled back to is remembered through a second failure
given: [north, stateful-shop]
steps:
- edit: {YurtAppSet shop: {STORE.spec.replicas: 3}}
  writes: [create ControllerRevision *, update StatefulSet *]
- edit: {YurtAppSet shop: {STORE_IMAGE: "bad:1"}}
  writes: [create ControllerRevision *, update StatefulSet *]
- edit:
    StatefulSet shop-north-*:
      RUNS: "app:1"
      POD_REVISION: shop-574d898887
      RESTARTED: later
      status: {observedGeneration: 9, replicas: 3, updatedReplicas: 3, readyReplicas: 3}
      metadata.managedFields:
      - {manager: kubectl, fieldsV1: {"f:spec": {"f:template": {"f:spec": {"f:containers": {}}}}}}
  expect: {YurtAppSet shop: {DRIFTED.status: "True"}}
- edit: {YurtAppSet shop: {STORE_IMAGE: "bad:2"}}
  writes: [create ControllerRevision *, update StatefulSet *]
- edit: {StatefulSet shop-north-*: {status.updatedReplicas: 1}, YurtAppSet shop: {STORE_IMAGE: "app:1"}}
  writes: [update ControllerRevision *, update StatefulSet *]
  expect: {StatefulSet shop-north-*: {RUNS: "app:1", POD_REVISION: shop-574d898887, RESTARTED: later}}
---
case: going back restores the very template that the pods run, after any number of failures
given: [north, shop]
steps:
- edit: {Deployment shop-north-*: {RESTARTED: earlier}, YurtAppSet shop: {SHOP.spec.replicas: 3}}
  writes: [create ControllerRevision *, update Deployment *]
- edit: {YurtAppSet shop: {SHOP_IMAGE: "bad:1"}}
  writes: [create ControllerRevision *, update Deployment *]
  expect:
    Deployment shop-north-*:
      RESTARTED: null
      EARLIER: '{"b2acf3fd372e3f20":{"restartedAt":"earlier","revision":"shop-54664974cd"}}'
- edit: {YurtAppSet shop: {SHOP_IMAGE: "bad:2"}}
  writes: [create ControllerRevision *, update Deployment *]
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:1"}}
  writes: [update ControllerRevision *, update Deployment *]
  expect: {Deployment shop-north-*: {RUNS: "app:1", POD_REVISION: shop-54664974cd, RESTARTED: earlier}}
---
case: templates that no pod runs are forgotten, and a spoilt note harms nothing
given: [north, shop]
steps:
- edit: {YurtAppSet shop: {SHOP_IMAGE: "app:2"}, Deployment shop-north-*: {EARLIER: "["}}
  writes: [create ControllerRevision *, update Deployment *]
  expect: {Deployment shop-north-*: {EARLIER: '{"b2acf3fd372e3f20":*'}}
- edit:
    Deployment shop-north-*:
      status: {observedGeneration: 9, replicas: 2, updatedReplicas: 2, readyReplicas: 2}
    YurtAppSet shop: {SHOP_IMAGE: "app:3"}
  writes: [create ControllerRevision *, update Deployment *]
  expect: {Deployment shop-north-*: {EARLIER: '{"78050f76e8fac23f":{"revision":"shop-695c85459"}}'}}
