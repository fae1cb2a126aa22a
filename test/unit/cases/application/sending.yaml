case: every cluster but the hub itself gets a wrapper
given: [east, west, local]
steps:
- put: [cart]
  writes: ["create ManifestWork cart-?????", "create ManifestWork cart-?????"]
  events: []
  requests: 3
- delete: [ManagedCluster west]
  writes: [delete ManifestWork cart-04eb8]
  expect:
    ManifestWork cart-04eb8:
      metadata.namespace: east
      metadata.generateName: cart-
      metadata.labels: {app: cart}
      metadata.ownerReferences: null
      SOURCE: shop/cart
    Application cart: {metadata.finalizers: null}
---
case: a new cluster costs one write, and one that is being deleted loses its wrapper
given: [cart, east]
steps:
- put: [west]
  writes: [create ManifestWork cart-*]
  requests: 1
- edit: {ManagedCluster west: {metadata.labels.zone: b}}
  requests: 0
- edit: {ManagedCluster east: {metadata.deletionTimestamp: "2026-01-01T00:00:00Z", metadata.finalizers: [a.io/b]}}
  writes: [delete ManifestWork cart-04eb8]
  expect: {ManifestWork cart-04eb8: {metadata.namespace: west}}
---
case: the copy holds nothing that belongs to the hub
given: [east]
steps:
- put:
  - from: cart
    metadata.finalizers: [a.io/b]
    metadata.ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: boss, uid: boss}]
    metadata.labels: {app: cart, core.hybridapp.io/controlled-by: hybriddeployable, core.hybridapp.io/output-of: other}
    metadata.annotations[kubectl.kubernetes.io/last-applied-configuration]: "{}"
    metadata.annotations.note: kept
    spec: {addOwnerRef: true, descriptor: {type: shop}}
    status: {componentsReady: 1/1}
  writes: [create ManifestWork cart-*]
  expect:
    ManifestWork cart-04eb8:
      metadata.labels: {app: cart}
      PAYLOADS:
      - apiVersion: app.k8s.io/v1beta1
        kind: Application
        metadata:
          namespace: shop
          name: cart
          labels: {app: cart}
          annotations: {core.hybridapp.io/hybrid-discovery: enabled, note: kept}
        spec: {descriptor: {type: shop}}
---
case: an untrusted namespace cannot have whole clusters searched
given: [cart, east]
steps:
- edit: {Application cart: {SCOPE: "true"}}
  events: [Warning ClusterScopeIgnored *]
  failures: []
- put: [{from: found, PAYLOAD.metadata.namespace: bank}]
  requests: 0
- edit: {Application cart: {SCOPE: null}}
  expect: {Application cart: {"status.conditions[0].type": Ready, "status.conditions[1]": null}}
---
case: a trusted namespace can have whole clusters searched
settings: {--hybrid-trusted-namespaces: shop}
given: [cart, east]
steps:
- edit: {Application cart: {SCOPE: "true"}}
  writes: [update ManifestWork cart-04eb8]
  events: []
  expect:
    ManifestWork cart-04eb8:
      PAYLOAD.metadata.annotations[core.hybridapp.io/hybrid-discovery-clusterscoped]: "true"
- put: [{from: found, PAYLOAD.metadata.namespace: bank}]
  expect: {Application cart: {"PARTS[0].name": found}}
- edit: {Application cart: {SCOPE: null}}
  writes: [update ManifestWork cart-04eb8]
  expect: {Application cart: {PARTS: null}}
---
case: a wrapper is known by its annotation, and what a server adds to a payload is no difference
given: [cart]
steps:
- put: [east, {from: sent, PAYLOAD.status: {}, PAYLOAD.metadata.generation: 3}]
  requests: 0
- edit: {ManifestWork sent: {PAYLOAD.metadata.annotations: null}}
  writes: [update ManifestWork sent]
- edit: {ManifestWork sent: {metadata.labels: null}}
  writes: [update ManifestWork sent]
  expect: {ManifestWork sent: {metadata.labels: {app: cart}}}
---
case: an update changes the copy and its labels, and nothing else
given:
- cart
- east
- from: sent
  metadata.labels: {app: cart, old: label, agent: own}
  metadata.annotations.note: kept
  spec.deleteOption: {propagationPolicy: Orphan}
  PAYLOADS:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
  - {apiVersion: app.k8s.io/v1beta1, kind: Application, metadata: {namespace: shop, name: cart, labels: {old: label}}}
steps:
- edit: {Application cart: {metadata.labels: {tier: front}, spec.descriptor.version: "2"}}
  writes: [update ManifestWork sent]
  expect:
    ManifestWork sent:
      metadata.labels: {tier: front, agent: own}
      metadata.annotations.note: kept
      spec.deleteOption.propagationPolicy: Orphan
      PAYLOAD.kind: Namespace
      PAYLOADS[1].spec.descriptor.version: "2"
---
case: a deleted wrapper comes back, and of two the oldest stays
given: [cart, east]
steps:
- delete: [ManifestWork cart-04eb8]
  writes: [create ManifestWork cart-*]
- advance: 5
- put: [{from: sent, metadata.name: a-younger}]
  writes: [delete ManifestWork a-younger]
---
case: a wrapper that is being deleted is waited for
given: [cart, east]
steps:
- edit: {ManifestWork cart-04eb8: {metadata.deletionTimestamp: "2026-01-01T00:00:00Z", metadata.finalizers: [a.io/b]}}
  requests: 0
  failures: []
- delete: [ManifestWork cart-04eb8]
  writes: [create ManifestWork cart-*]
---
case: wrappers go when discovery ends, or the Application does
given: [cart, east]
steps:
- edit: {Application cart: {DISCOVERY: Enabled}}
  writes: [delete ManifestWork cart-04eb8]
- edit: {Application cart: {DISCOVERY: enabled}}
  writes: [create ManifestWork cart-*]
- edit: {Application cart: {metadata.deletionTimestamp: "2026-01-01T00:00:00Z", metadata.finalizers: [a.io/b]}}
  writes: [delete ManifestWork cart-04eb8]
- delete: [Application cart]
- put: [cart]
  writes: [create ManifestWork cart-*]
- delete: [Application cart]
  writes: [delete ManifestWork cart-04eb8]
---
case: the first list finds a wrapper whose Application has gone
given: [east, sent]
steps:
- put: [cart]
  writes: [create ManifestWork cart-*]
  expect: {ManifestWork *: {metadata.name: cart-04eb8}}
---
case: a wrapper that only looks like one of ours is left alone
steps:
- put:
  - {from: sent, metadata.name: unnamed, metadata.annotations: null}
  - {from: sent, metadata.name: other-key, PAYLOAD.metadata.namespace: bank}
  - {from: sent, metadata.name: other-group, PAYLOAD.apiVersion: argoproj.io/v1alpha1}
  - {from: sent, metadata.name: empty, PAYLOADS: []}
  - {from: sent, metadata.name: malformed, PAYLOADS: [7, null, {kind: Application}]}
  - {from: sent, metadata.name: no-spec, spec: text}
  - from: sent
    metadata.name: marked
    metadata.labels: {core.hybridapp.io/controlled-by: hybriddeployable, core.hybridapp.io/hosting-hybriddeployable: part}
    metadata.annotations[core.hybridapp.io/hosting-hybriddeployable]: shop/part
  requests: 0
- put: [cart, east]
  writes: [create ManifestWork cart-*]
---
case: a stranger with the wrapper's name is left alone, and is no obstacle
given: [east, {from: found, metadata.name: cart-04eb8, metadata.labels: null}]
steps:
- put: [cart]
  writes: [create ManifestWork cart-*]
  expect: {ManifestWork cart-04eb8.*: {SOURCE: shop/cart}}
- delete: [ManifestWork cart-04eb8]
---
case: refused writes are reported together, and tried again
given: [east, west]
steps:
- refuse: {create ManifestWork *: 403}
  put: [cart]
  writes: [refused create ManifestWork cart-*]
  events: ["Warning ApplyFailed namespace 'east': cannot create * (and 1 more)"]
- refuse: {}
  advance: 60
  writes: [create ManifestWork cart-*, create ManifestWork cart-*]
  expect: {Application cart: {"status.conditions[0].type": Ready, "status.conditions[1]": null}}
