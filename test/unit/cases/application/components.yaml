case: local components are the matching objects of the named kinds in its namespace
given: [cart]
steps:
- put:
  - web
  - db
  - {from: db, metadata.name: unmatched, metadata.labels.app: other}
  - {from: db, metadata.name: elsewhere, metadata.namespace: bank}
  - {from: db, metadata.name: unnamed-kind, kind: ConfigMap}
  - {from: db, metadata.name: by-agent, "metadata.annotations[apps.open-cluster-management.io/hosting-deployable]": a/b}
  - {from: db, metadata.name: by-work, "metadata.annotations[apps.open-cluster-management.io/hosting-manifestwork]": a/b}
  expect: {Application cart: {PARTS: [{group: "", kind: Service, name: db}, {group: apps, kind: Deployment, name: web}]}}
- edit: {Service db: {metadata.labels.app: other}}
  expect: {Application cart: {PARTS: [{group: apps, kind: Deployment, name: web}]}}
- delete: [Deployment web]
  expect: {Application cart: {PARTS: null}}
---
case: the rarest label leads to the same components, in its namespace alone
given:
- {from: cart, spec.selector.matchLabels.tier: back}
- {from: db, metadata.name: a}
- {from: db, metadata.name: b}
- {from: db, metadata.name: c, metadata.labels: {role: back}}
- {from: db, metadata.name: d}
- {from: db, metadata.name: e, metadata.namespace: bank, metadata.labels.tier: back}
steps:
- edit: {Service b: {metadata.labels.tier: back}}
  expect: {Application cart: {PARTS: [{group: "", kind: Service, name: b}]}}
---
case: a group may be written with a version, and a kind off the list is skipped
given: [db, web, {from: db, kind: ConfigMap}]
steps:
- put:
  - from: cart
    spec.componentKinds:
    - {group: v1, kind: Service}
    - {group: core, kind: Service}
    - {group: core/v1, kind: ConfigMap}
    - {group: apps/v1, kind: Deployment}
    - {group: rbac.authorization.k8s.io, kind: Role}
    - 7
  failures: []
  expect:
    Application cart:
      PARTS: [{group: "", kind: ConfigMap, name: db}, {group: "", kind: Service, name: db}, {group: apps, kind: Deployment, name: web}]
---
case: expressions count, and every Application that matches hears of a change
given:
- east
- {from: cart, spec.selector: {matchExpressions: [{key: app, operator: Exists}]}}
- {from: cart, metadata.name: twin, spec.selector.matchExpressions: [{key: tier, operator: NotIn, values: [test]}]}
steps:
- put: [db, found]
  expect:
    Application cart: {"PARTS[0].name": db, "PARTS[1].name": found}
    Application twin: {"PARTS[0].name": db, "PARTS[1].name": found}
- edit: {Service db: {metadata.labels.tier: test}}
  requests: 1
  expect: {Application twin: {"PARTS[0].name": found}}
---
case: an empty or absent selector has no components, and a malformed one changes none
given: [cart, db]
steps:
- edit: {Application cart: {spec.selector: {matchExpressions: [{key: app, operator: Near}]}}}
  events: ["Warning InvalidSelector 'spec.selector': *"]
  expect: {Application cart: {"PARTS[0].name": db}}
- edit: {Application cart: {spec.selector: {}}}
  expect: {Application cart: {PARTS: null}}
- edit: {Application cart: {spec.selector: null}}
  failures: []
  expect: {Application cart: {PARTS: null}}
---
case: remote components are the wrappers that agents report, while discovery is on
given: [cart, east, west]
steps:
- put:
  - found
  - {from: found, metadata.namespace: west, PAYLOAD.apiVersion: apps/v9, PAYLOAD.kind: Deployment}
  - {from: found, metadata.name: no-cluster, metadata.namespace: shop}
  - {from: found, metadata.name: unmatched, metadata.labels: null}
  - {from: found, metadata.name: elsewhere, PAYLOAD.metadata.namespace: bank}
  - {from: found, metadata.name: other-group, PAYLOAD.apiVersion: serving.knative.dev/v1}
  - {from: found, metadata.name: no-version, PAYLOAD.apiVersion: null}
  - {from: found, metadata.name: second, PAYLOADS: [{}, {apiVersion: v1, kind: Service, metadata: {namespace: shop}}]}
  expect:
    Application cart:
      PARTS:
      - &found {group: work.open-cluster-management.io, kind: ManifestWork, name: found}
      - *found
- delete: [ManagedCluster west]
  writes: [delete ManifestWork cart-04eb8]
  expect: {Application cart: {PARTS: [*found]}}
- edit: {Application cart: {DISCOVERY: completed}}
  writes: [delete ManifestWork cart-04eb8]
  expect: {Application cart: {PARTS: null}}
---
case: an Application is not its own component
given: [east]
steps:
- put: [{from: cart, spec.componentKinds: [{group: app.k8s.io, kind: Application}]}]
  writes: [create ManifestWork cart-*]
  expect: {Application cart: {PARTS: null}}
---
case: the status of another tool's Application is left alone, unless it has hybrid parts
given: [db, hdpl, east]
steps:
- put: [{from: cart, DISCOVERY: null}]
  requests: 0
- edit: {Application cart: {spec.componentKinds: [{group: core.hybridapp.io, kind: Deployable}]}}
  expect: {Application cart: {PARTS: [{group: core.hybridapp.io, kind: Deployable, name: part}]}}
- delete: [Deployable part]
  expect: {Application cart: {PARTS: null}}
---
case: what others put in the list of components stays, and so does their order
given: [db, web]
steps:
- put:
  - from: cart
    metadata.generation: 4
    status:
      observedGeneration: 4
      conditions: [{type: Error, status: "False"}]
      components: [{group: apps, kind: Deployment, name: web}, {kind: Service, name: db, link: /db, status: Ready}]
  expect: {Application cart: {"PARTS[0].name": web}}
- delete: [Deployment web]
  expect:
    Application cart:
      status.observedGeneration: 4
      status.conditions[0]: {type: Error, status: "False"}
      PARTS: [{group: "", kind: Service, name: db, link: /db, status: Ready}]
- edit: {Application cart: {spec.descriptor.version: "2"}}
  expect: {Application cart: {status.observedGeneration: 5}}
---
case: a report counts only from a cluster that the Application was sent to
given: [{from: cart, TARGET: '{"name":"east"}'}, east, west, local]
steps:
- put: [{from: found, metadata.namespace: west}, {from: found, metadata.namespace: local-cluster}]
  requests: 0
- put: [found]
  expect: {Application cart: {"PARTS[0].name": found, "PARTS[1]": null}}
