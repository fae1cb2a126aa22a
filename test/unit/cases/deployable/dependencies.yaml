case: a dependency follows the hdpl to a cluster
given: [east, rule, {from: secret, metadata.annotations: {kubectl.kubernetes.io/last-applied-configuration: x}}]
steps:
- put: [{from: ruled, NEEDS: [{apiVersion: v1, kind: Secret, name: login}, {apiVersion: v1, kind: Secret, name: login}]}]
  writes: [create ManifestWork configmap-*, create ManifestWork login]
  expect:
    ManifestWork login:
      metadata.namespace: east
      HOST: shop/cart
      ORIGINAL: shop/login
      PAYLOAD: {apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: login, annotations: {coracle.dev/template-hash: "*"}}, data: {word: b25l}}
- edit: {Secret login: {data.word: dHdv}}
  writes: [update ManifestWork login]
  expect: {ManifestWork login: {PAYLOAD.data.word: dHdv}}
- edit: {Deployable cart: {NEEDS: null}}
- agent: {ManifestWork *: {}}
  writes: [delete ManifestWork login]
---
case: a dependency is copied to the namespace of a local target
settings: {--hybrid-trusted-namespaces: shop}
given: [secret]
steps:
- put: [{from: local, PLACEMENT.deployers: [{namespace: far}], NEEDS: [{apiVersion: v1, kind: Secret, name: login}]}]
  writes: [create ConfigMap prices, create Secret login]
- put: [{from: secret, data.word: dHdv}]
  writes: [update Secret login]
- edit: {Deployable cart: {DIED: "2026-01-01T00:00:00Z"}}
  writes: [delete ConfigMap prices, delete Secret login, update Deployable cart]
  expect: {Secret login: {metadata.namespace: shop, HOST: null}}
---
case: the payload of a copy goes to the namespace of the main payload
settings: {--hybrid-trusted-namespaces: shop}
given: [east, rule, {from: secret, metadata.namespace: ops}]
steps:
- put: [{from: ruled, TEMPLATE.metadata.namespace: far, NEEDS: [{apiVersion: v1, kind: Secret, namespace: ops, name: login}]}]
  writes: [create ManifestWork configmap-far-prices-*, create ManifestWork login]
  expect: {ManifestWork login: {PAYLOAD.metadata.namespace: far, ORIGINAL: ops/login}}
---
case: a dependency that is already at the target is not copied
given: [secret]
steps:
- put: [{from: local, NEEDS: [{apiVersion: v1, kind: Secret, name: login}]}]
  writes: [create ConfigMap prices]
  expect: {Deployable cart: {HUB.phase: Deployed}, Secret login: {HOST: null}}
---
case: another tenant's wrapper of the dependency's name is no obstacle
given: [east, rule, secret, {from: work, metadata.name: login, HOST: rival/cart}]
steps:
- put: [{from: ruled, NEEDS: [{apiVersion: v1, kind: Secret, name: login}]}]
  writes: [create ManifestWork configmap-*, create ManifestWork login.61b9ac4a15162db063470ee19a016382]
  expect: {ManifestWork login: {HOST: rival/cart, PAYLOAD.kind: ConfigMap}}
- delete: [ManifestWork login]
- edit: {Secret login: {data.word: dHdv}}
  writes: [update ManifestWork login.*]
---
case: a dependency cannot take the name that is reserved for another tenant's wrapper
given: [east, rule, {from: secret, metadata.name: login.0123456789abcdef0123456789abcdef}]
steps:
- put: [{from: ruled, NEEDS: [{apiVersion: v1, kind: Secret, name: login.0123456789abcdef0123456789abcdef}]}]
  writes: [create ManifestWork configmap-*, create ManifestWork login.*]
- put: [{from: work, HOST: null, metadata.name: login.0123456789abcdef0123456789abcdef}]
  requests: 0
---
case: a target is no healthier than the copies of its dependencies
given: [east, rule, secret, {from: ruled, NEEDS: [{apiVersion: v1, kind: Secret, name: login}]}]
steps:
- agent: {ManifestWork configmap-*: {}, ManifestWork login: {error: over quota}}
  expect: {Deployable cart: {EAST.phase: Failed, EAST.message: "dependency Secret 'login': over quota"}}
---
case: two dependencies of one name get a wrapper each, unless they would be one object
settings: {--hybrid-trusted-namespaces: shop}
given: [east, rule, secret, {from: map, metadata.name: login}, {from: secret, metadata.namespace: ops}]
steps:
- put: [{from: ruled, NEEDS: [{apiVersion: v1, kind: Secret, name: login}, {apiVersion: v1, kind: ConfigMap, name: login}]}]
  writes: [create ManifestWork configmap-*, create ManifestWork login, create ManifestWork login.*]
  expect: {ManifestWork login: {PAYLOAD.kind: Secret}, ManifestWork login.*: {PAYLOAD.kind: ConfigMap}}
- edit: {Deployable cart: {"NEEDS[2]": {apiVersion: v1, kind: Secret, namespace: ops, name: login}}}
  expect: {Deployable cart: {EAST.reason: NameConflict}}
---
case: a missing dependency fails the target but holds nothing up
given: [east, rule, map]
steps:
- put: [{from: ruled, NEEDS: [{apiVersion: v1, kind: Secret, name: login}, {apiVersion: v1, kind: ConfigMap, name: prices}]}]
  writes: [create ManifestWork configmap-*, create ManifestWork prices]
  events: ["Warning DependencyFailed east/east: dependency Secret 'login': it is not in namespace 'shop'"]
- put: [secret]
  writes: [create ManifestWork login]
  expect: {Deployable cart: {EAST.phase: Propagated}}
- delete: [Secret login]
  expect: {Deployable cart: {EAST.reason: DependencyFailed}}
---
case: a target without a template gets no dependency
given: [east, set, rule, secret]
steps:
- put: [{from: ruled, NEEDS: [{apiVersion: v1, kind: Secret, name: login}]}]
  expect: {Deployable cart: {EAST.reason: NoTemplate}}
---
case: a wrapper stands for its first payload
given: [east, {from: work, HOST: null, PAYLOAD.metadata.name: address}]
steps:
- put: [{from: local, NEEDS: [{apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork, namespace: east, name: parcel}]}]
  writes: [create ConfigMap prices, create ConfigMap address]
  expect: {ConfigMap address: {metadata.namespace: shop, HOST: shop/cart, ORIGINAL: east/parcel, data.tea: "3"}}
- edit: {ManifestWork parcel: {PAYLOAD.data.tea: "4"}}
  writes: [update ConfigMap address]
---
case: an hdpl stands for its outputs
given: [east, rule]
steps:
- put: [{from: ruled, NEEDS: [{apiVersion: core.hybridapp.io/v1alpha1, kind: Deployable, name: till}]}]
  writes: [create ManifestWork configmap-*]
  expect: {Deployable cart: {EAST.reason: DependencyFailed}}
- put: [{from: local, metadata.name: till}]
  writes: [create ConfigMap prices]
  expect: {Deployable cart: {EAST.phase: Propagated}}
- put: [{from: secret, OUTPUT_NAME: till}]
  writes: [create ManifestWork login]
  expect: {ManifestWork login: {PAYLOAD.metadata.labels: null}}
- edit: {Secret login: {data.word: dHdv}}
  writes: [update ManifestWork login]
- delete: [Secret login]
  agent: {ManifestWork *: {}}
  writes: [delete ManifestWork login]
