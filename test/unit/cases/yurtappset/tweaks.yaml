case: later tweaks win, and any patch beats any plain tweak
given: [north, south, hub]
steps:
- put:
  - from: shop
    SHOP.spec.template.spec.initContainers: [{name: init, image: "init:1"}]
    TWEAKS:
    - pools: [south]
      tweaks: {patches: [{operation: replace, path: /spec/replicas, value: 7}]}
    - nodepoolSelector: {}
      tweaks:
        replicas: 5
        containerImages: [{name: app, targetImage: "app:2"}, {name: none, targetImage: x}]
    - pools: [north, south, hub]
      tweaks: {replicas: 0, containerImages: [{name: init, targetImage: "init:2"}]}
    - tweaks: {replicas: 99}
  writes: [create ControllerRevision *, create Deployment shop-n*, create Deployment shop-s*]
  expect:
    Deployment shop-north-*:
      {spec.replicas: 0, RUNS: "app:2", "spec.template.spec.initContainers[0].image": "init:2"}
    Deployment shop-south-*: {spec.replicas: 7}
---
case: patches have the pool's name, and what OpenYurt's could rely on
given: [north]
steps:
- put:
  - from: shop
    TWEAKS:
    - pools: [north]
      nodepoolSelector: {}
      tweaks:
        patches:
        - operation: add
          path: /spec/template/spec/containers/-
          value: {name: "{{nodepool-name}}-{{nodepool-name}}", x: [{"a{{nodepool-name}}": []}]}
        - {operation: add, path: /spec/template/spec/containers/0/resources/limits, value: {cpu: 1}}
        - {operation: replace, path: /spec/strategy/type, value: Recreate}
        - {operation: replace, path: /spec/template/spec/containers/-1/image, value: last}
        - {operation: add, path: "/spec/{{nodepool-name}}", value: 1}
        - {operation: remove, path: /metadata/annotations/note}
        - {operation: replace, path: /spec/replicas}
  writes: [create ControllerRevision *, create Deployment shop-north-*]
  expect:
    Deployment shop-north-*:
      spec.template.spec.containers:
      - {name: app, image: "app:1", resources: {limits: {cpu: 1}}}
      - {name: north-north, image: last, x: [{anorth: []}]}
      spec.strategy.type: Recreate
      spec.{{nodepool-name}}: 1
      spec.replicas: null
      metadata.annotations.note: null
---
case: a patch cannot move a workload or take it out of its set
given: [north]
steps:
- put:
  - from: shop
    TWEAKS:
    - pools: [north]
      tweaks:
        patches:
        - {operation: replace, path: /metadata, value: {namespace: other, name: mine}}
        - {operation: remove, path: /spec/selector/matchLabels/apps.openyurt.io~1pool-name}
  writes: [create ControllerRevision *, create Deployment shop-north-*]
  expect:
    Deployment shop-north-*:
      metadata.namespace: default
      OWNER: shop-uid
      SET: shop
      POOL: north
      spec.selector.matchLabels[apps.openyurt.io/pool-name]: north
---
case: a failing patch fails its pool alone, and is named
given: [north, south, shop]
steps:
- edit:
    YurtAppSet shop:
      TWEAKS:
      - {nodepoolSelector: {}, tweaks: {replicas: 4}}
      - {pools: [north], tweaks: {patches: [{operation: remove, path: /spec/nothing}]}}
  writes: [create ControllerRevision *, update Deployment shop-south-*]
  events: [Normal * Update 1 Deployment, "Warning Failed UpdateWorkload pool 'north': *"]
  expect:
    YurtAppSet shop:
      APP_UPDATED.message: "pool 'north': 'spec.workload.workloadTweaks[1].tweaks.patches[0]':
        cannot remove '/spec/nothing': *"
- edit:
    YurtAppSet shop:
      TWEAKS[1].tweaks.patches:
      - {operation: remove, path: /spec/template}
      - {operation: add, path: /spec/template, value: {}}
      - {operation: add, path: /spec/replicas, value: many}
      - {operation: add, path: /spec/paused, value: true}
  writes: [create ControllerRevision *, update Deployment shop-south-*]
  expect:
    YurtAppSet shop:
      APP_UPDATED.message: "pool 'north': *patches[2]': after add '/spec/replicas', *an integer*"
---
case: a tweak rolls only its own pools, and follows a NodePool's labels
given: [north, south, shop-revision, shop]
steps:
- edit:
    YurtAppSet shop:
      TWEAKS:
      - nodepoolSelector: {matchLabels: {canary: ""}}
        tweaks: {containerImages: [{name: app, targetImage: "app:2"}]}
  writes: [create ControllerRevision *, update Deployment shop-n*, update Deployment shop-s*]
  expect: {Deployment shop-north-*: {REVISION: shop-*, POD_REVISION: theirs}}
- edit: {NodePool south: {metadata.labels.canary: ""}}
  writes: [update Deployment shop-south-*]
  expect: {Deployment shop-south-*: {RUNS: "app:2", POD_REVISION: shop-*}}
---
case: revisions compare the values of patches as they are
given:
- {from: shop, TWEAKS: [{tweaks: {patches: [{operation: add, path: /a}]}}]}
steps:
- put:
  - {from: shop, TWEAKS: [{tweaks: {patches: [{operation: add, path: /a, value: null}]}}]}
- edit: {YurtAppSet shop: {"TWEAKS[0].tweaks.patches[0].value": []}}
  writes: [create ControllerRevision *]
