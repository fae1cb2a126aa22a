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
  writes: [update Deployable cart, update ManifestWork *]
  expect: {ManifestWork *: {DISCOVERY: null, ADOPT: "true", PAYLOAD.data.tea: "5", STRATEGY.serverSideApply.force: true}}
---
case: a stub that has lost all its annotations does not empty the object
given: [east, rule, {from: ruled, DISCOVERY: enabled, TEMPLATE.data: null}]
steps:
- edit: {Deployable cart: {DISCOVERY: null, ASKED: null}}
  writes: []
  expect: {Deployable cart: {EAST.reason: NotDiscovered}}
- edit: {ManifestWork *: {DISCOVERY: completed, PAYLOAD.data.tea: "8"}}
  writes: []
---
case: a stub is not written over what has been delivered
given: [east, rule, ruled]
steps:
- edit: {Deployable cart: {DISCOVERY: enabled, TEMPLATE.data: null}}
  writes: [update Deployable cart]
  expect: {Deployable cart: {EAST.reason: NotDiscovered}}
---
case: a stub whose name is corrected asks for the right object
given: [east, rule, {from: ruled, DISCOVERY: enabled, TEMPLATE.data: null, TEMPLATE.metadata.name: pirces}]
steps:
- edit: {Deployable cart: {TEMPLATE.metadata.name: prices}}
  writes: [create ManifestWork configmap-shop-prices-*]
  expect: {ManifestWork configmap-shop-prices-*: {DISCOVERY: enabled, STRATEGY: {type: ReadOnly}}}
---
case: a stub fails at once if the agent will not report its object
given: [east, rule, {from: ruled, DISCOVERY: enabled, TEMPLATE.data: null}]
steps:
- agent: {ManifestWork *: {error: it has a controller}}
  expect: {Deployable cart: {EAST.phase: Propagated}}
- edit: {ManifestWork *: {APPLIED.reason: NotReported}}
  expect: {Deployable cart: {STALLED.reason: NotDiscovered, EAST.message: it has a controller}}
---
case: a work adopts its object for as long as it has that object
given: [east, rule, {from: work, DISCOVERY: completed}, ruled]
steps:
- edit: {Deployable cart: {TEMPLATE.data.tea: "4"}}
  writes: [update ManifestWork parcel]
  expect: {ManifestWork parcel: {ADOPT: "true"}}
- edit: {Deployable cart: {TEMPLATE.metadata.name: costs}}
  writes: [create ManifestWork configmap-shop-costs-*]
  expect: {ManifestWork configmap-shop-costs-*: {ADOPT: null}}
- edit: {Deployable cart: {TEMPLATE.metadata.name: prices}}
- edit: {ManifestWork parcel: {PAYLOAD.apiVersion: example.com/v1}}
  writes: [update ManifestWork parcel]
  expect: {ManifestWork parcel: {ADOPT: null}}
