case: the status follows the Applied condition of a ManifestWork
given: [east, rule, work, ruled]
steps:
- advance: 10
- edit: {ManifestWork parcel: {status.conditions: [{type: Available, status: "True"}]}}
  requests: 0
- edit: {ManifestWork parcel: {status.conditions: [{type: Applied, status: "False", reason: Denied, message: no room}]}}
  expect:
    Deployable cart:
      EAST: {phase: Failed, reason: Denied, message: no room, lastUpdateTime: "2026-01-01T00:00:10Z"}
- edit: {ManifestWork parcel: {status.conditions: [{type: Applied, status: "True", reason: Done}]}}
  expect: {Deployable cart: {EAST.phase: Deployed, EAST.reason: null, EAST.message: null}}
---
case: the time of an entry moves only with that entry
given: [east, west, rule, ruled]
steps:
- advance: 60
- edit: {PlacementRule where: {spec: {}}}
  writes: [create ManifestWork *]
  expect:
    Deployable cart:
      EAST.lastUpdateTime: "2026-01-01T00:00:00Z"
      WEST.lastUpdateTime: "2026-01-01T00:01:00Z"
---
case: a child that is written beside a failure is reported too
serve: {PlacementRule.apps.open-cluster-management.io: true}
given: [east, {from: old-rule, status.decisions: [{clusterName: east}, {clusterName: west}]}]
steps:
- put: [ruled]
  writes: [create ManifestWork *]
  events: [Warning ClusterNotFound *]
  expect: {Deployable cart: {EAST.phase: Propagated, WEST.phase: Failed}}
---
case: the outputs of a local target are its labelled ConfigMaps and Secrets
given: [local]
steps:
- put:
  - {from: secret, OUTPUT_NAME: cart}
  - {from: map, metadata.name: address, OUTPUT_NAME: cart}
  - {from: map, metadata.name: others, OUTPUT_NAME: till}
  - {from: map, metadata.name: abroad, metadata.namespace: rival, OUTPUT_NAME: cart, OUTPUT_KEY: shop/cart}
  - {from: map, metadata.name: account, kind: ServiceAccount, OUTPUT_NAME: cart}
  - {from: map, metadata.name: unlisted, kind: Endpoints, OUTPUT_NAME: cart}
  expect:
    Deployable cart:
      HUB.outputs:
      - {apiVersion: v1, kind: ConfigMap, namespace: shop, name: address}
      - {apiVersion: v1, kind: Secret, namespace: shop, name: login}
- delete: [Secret login]
  edit: {ConfigMap address: {OUTPUT_NAME: null}}
  expect: {Deployable cart: {HUB.outputs: null}}
---
case: Endpoints are outputs once they are listed
settings: {--hybrid-kinds: Endpoints}
given: [local]
steps:
- put: [{from: map, kind: Endpoints, OUTPUT_NAME: cart}]
  expect: {Deployable cart: {"HUB.outputs[0].kind": Endpoints}}
---
case: an output in another namespace must name the hdpl's key
given: [east, rule, ruled]
steps:
- put:
  - {from: work, HOST: null, metadata.name: bare, OUTPUT_NAME: cart}
  - {from: work, HOST: null, metadata.name: slashless, OUTPUT_NAME: cart, OUTPUT_KEY: cart}
  - {from: work, HOST: null, metadata.name: theirs, OUTPUT_NAME: cart, OUTPUT_KEY: rival/cart}
  - {from: work, HOST: null, metadata.name: ours, OUTPUT_NAME: cart, OUTPUT_KEY: shop/cart}
  expect:
    Deployable cart:
      EAST.outputs: [{apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork, namespace: east, name: ours}]
