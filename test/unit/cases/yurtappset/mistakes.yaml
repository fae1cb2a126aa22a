case: a selector that matches nothing deletes nothing
given: [north, south, shop]
steps:
- edit: {YurtAppSet shop: {spec.nodepoolSelector.matchLabels.tier: edges}}
  events: [Warning NoFindPools *, "Warning NoTargets 'spec.nodepoolSelector' matches no NodePool; *"]
  expect: {YurtAppSet shop: {STALLED.reason: NoTargets, IS_READY.reason: NoTargets, status.totalWorkloads: 2}}
- edit: {YurtAppSet shop: {spec.nodepoolSelector.matchLabels.tier: edge}}
  expect: {YurtAppSet shop: {STALLED: null}}
---
case: NodePools that all vanish take no workload along
given: [north, south, shop]
steps:
- delete: [NodePool north, NodePool south]
  expect: {YurtAppSet shop: {STALLED.reason: NoTargets}}
---
case: named pools can be retired one by one, the last included
given: [north, south, {from: shop, spec.nodepoolSelector: null, spec.pools: [north, south]}]
steps:
- edit: {YurtAppSet shop: {spec.pools: [south]}}
  writes: [delete Deployment shop-north-*]
- edit: {YurtAppSet shop: {spec.pools: [suoth]}}
  expect: {YurtAppSet shop: {STALLED.message: "'spec.pools' names no NodePool that exists; *"}}
- edit: {YurtAppSet shop: {spec.pools: []}}
  writes: [delete Deployment shop-south-*]
  expect: {YurtAppSet shop: {STALLED: null, IS_READY.status: "True"}}
---
case: a spec with fields of both shapes is invalid, whichever shape it had
given: [north, web, shop]
steps:
- edit: {YurtAppSet web: {spec.topology: null, spec.pools: [north]}}
  events: ["Warning InvalidSpec 'spec.pools' belongs to the v1beta1 shape, *"]
  expect: {YurtAppSet web: {STALLED.reason: InvalidSpec, IS_READY.status: "False"}}
- edit: {YurtAppSet web: {spec.pools: null, spec.nodepoolSelector: {}}}
  expect: {YurtAppSet web: {STALLED.message: "'spec.nodepoolSelector' belongs *"}}
- edit: {YurtAppSet shop: {spec.nodepoolSelector: null, POOLS: [{name: north}]}}
  events: ["Warning InvalidSpec 'spec.topology' belongs to the v1alpha1 shape, *"]
---
case: the empty fields that a Go program writes for the other shape are no mixture
given: [north]
steps:
- put: [{from: shop, spec.topology: {}, spec.workloadTemplate: {}}]
  writes: [create ControllerRevision *, create Deployment *]
---
case: a tweak that names a pool or a container that does not exist is warned about
given: [north, shop]
steps:
- edit:
    YurtAppSet shop:
      TWEAKS: [{pools: [north, nort], tweaks: {containerImages: [{name: ap, targetImage: x}]}}]
  writes: [create ControllerRevision *, update Deployment *]
  events:
  - Normal *
  - "Warning UnknownPool '*Tweaks[0].pools[1]' names no NodePool: 'nort';
     '*Tweaks[0].tweaks.containerImages[0]' names no container of the template: 'ap'"
  expect: {YurtAppSet shop: {VALIDATED.status: "False", STALLED: null}}
- edit: {YurtAppSet shop: {TWEAKS: null}}
  writes: [update ControllerRevision *, update Deployment *]
  expect: {YurtAppSet shop: {VALIDATED: null}}
---
case: a patch that lets a pool's pods run anywhere is warned about, in both shapes
given: [north, south, shop]
steps:
- edit:
    YurtAppSet shop:
      TWEAKS:
      - {pools: [north], tweaks: {patches: [{operation: remove, path: /spec/template/spec/nodeSelector}]}}
      - {pools: [south], tweaks: {patches: [{operation: add, path: /spec/template/spec/nodeSelector/a, value: b}]}}
  writes: [create ControllerRevision *, update Deployment *, update Deployment *]
  events: [Normal *, Warning PoolNotConfined the pods of pool north may run anywhere*]
- put:
  - from: web
    POOLS:
    - name: north
      nodeSelectorTerm: &term {matchExpressions: [{key: site, operator: Exists}]}
      patch: {spec: {template: {spec: {affinity: null}}}}
    - {name: south, nodeSelectorTerm: *term, patch: {spec: {minReadySeconds: 1}}}
    - {name: west, patch: {spec: {template: {spec: {affinity: null}}}}}
  writes: [create ControllerRevision *, create Deployment *, create Deployment *, create Deployment *]
  events: [Normal *, Warning PoolNotConfined the pods of pool north may run anywhere*]
---
case: a misspelt field is warned about, and neither it nor its removal relabels the pods
given: [north, south, shop]
steps:
- edit:
    YurtAppSet shop:
      TWEAKS:
      - pools: [north]
        tweaks: {patches: [{operation: replace, path: /spec/template/spec/containers/0/imagee, value: x}]}
  writes: [create ControllerRevision *, update Deployment *, update Deployment *]
  events:
  - Normal *
  - Warning UnknownField unknown field "spec.template.spec.containers[0].imagee" has no effect in pool north
  expect:
    Deployment shop-north-*: {POD_REVISION: shop-54664974cd}
    YurtAppSet shop: {VALIDATED.reason: UnknownField, DRIFTED: null}
- edit: {YurtAppSet shop: {TWEAKS: null, SHOP.spec.template.spec.hostname_: x, SHOP.metadata.label: {a: b}}}
  writes: [create ControllerRevision *, update Deployment *, update Deployment *]
  expect:
    Deployment shop-north-*: {POD_REVISION: shop-54664974cd}
    YurtAppSet shop:
      VALIDATED.message: '*"metadata.label" * in pools north, south; *"spec.template.spec.hostname_" *'
