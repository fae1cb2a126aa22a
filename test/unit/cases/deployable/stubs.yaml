case: a stub is never deployed, and fails if its object is missing or nobody answers
given: [east, rule, {from: ruled, DISCOVERY: enabled, TEMPLATE.data: null}]
steps:
- agent: {ManifestWork *: {}}
  expect: {Deployable cart: {EAST.phase: Propagated, EAST.message: the cluster's agent has not reported the object}}
- agent: {ManifestWork *: {missing: true}}
  expect: {Deployable cart: {STALLED.reason: ComponentNotFound, EAST.message: the cluster has no ConfigMap 'prices'}}
- agent: {ManifestWork *: {}}
- advance: 601
  expect: {Deployable cart: {STALLED.reason: NotDiscovered}}
---
case: a stub that is moved to the hub makes no empty object, with or without its annotation
given: [east, rule, {from: ruled, DISCOVERY: enabled, TEMPLATE.data: null}]
steps:
- edit: {Deployable cart: {PLACEMENT: {deployers: [{name: kubernetes}]}}}
  expect: {Deployable cart: {HUB.reason: NotDiscovered}}
- edit: {Deployable cart: {DISCOVERY: null}}
- edit: {ManifestWork *: {DISCOVERY: completed, PAYLOAD.data.tea: "8"}}
  writes: [update Deployable cart, create ConfigMap prices, delete ManifestWork *]
  expect: {ConfigMap prices: {data.tea: "8"}}
---
case: a stub that the user fills in takes the object over
given: [east, rule, {from: ruled, DISCOVERY: enabled, TEMPLATE.data: null}]
steps:
- edit: {Deployable cart: {DISCOVERY: null, TEMPLATE.data.tea: "5"}}
  writes: [update ManifestWork *]
  expect: {ManifestWork *: {DISCOVERY: null, PAYLOAD.data.tea: "5", STRATEGY.serverSideApply.force: true}}
---
case: a stub is not written over what has been delivered
given: [east, rule, ruled]
steps:
- edit: {Deployable cart: {DISCOVERY: enabled, TEMPLATE.data: null}}
  expect: {Deployable cart: {EAST.reason: NotDiscovered}}
---
case: a stub whose name is corrected asks for the right object
given: [east, rule, {from: ruled, DISCOVERY: enabled, TEMPLATE.data: null, TEMPLATE.metadata.name: pirces}]
steps:
- edit: {Deployable cart: {TEMPLATE.metadata.name: prices}}
  writes: [create ManifestWork configmap-shop-prices-*]
  expect: {ManifestWork configmap-shop-prices-*: {DISCOVERY: enabled, STRATEGY: {type: ReadOnly}}}
