family: the update strategies
objects:
  site: &work
    apiVersion: work.open-cluster-management.io/v1
    kind: ManifestWork
    metadata: {namespace: east, name: site}
    spec:
      workload:
        manifests:
        - &pages {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: pages}, data: {v: one, w: one}}
        - &prices {<<: *pages, metadata: {namespace: shop, name: prices}}
      manifestConfigs:
      - resourceIdentifier: {resource: configmaps, namespace: shop, name: pages}
        updateStrategy: &apply {type: ServerSideApply}
        feedbackRules: &feedback [{type: JSONPaths, jsonPaths: [{name: v, path: .data.v}]}]
      - resourceIdentifier: {resource: configmaps, namespace: shop, name: prices}
        updateStrategy: &update {type: Update}
        feedbackRules: *feedback
strangers:
  own-pages: {<<: *pages, metadata: {namespace: shop, name: pages, annotations: &own {test.coracle.dev/stranger: ""}}}
  own-prices: {<<: *pages, metadata: {namespace: shop, name: prices, annotations: *own}, data: {v: mine}}
moves:
- {set: site, path: "spec.workload.manifests[0].data", to: &data [{v: one, w: one}, {v: two, w: one}, {v: three}]}
- {set: site, path: "spec.workload.manifests[1].data", to: *data}
- set: site
  path: spec.manifestConfigs[0].updateStrategy
  to: [*apply, *update, &once {type: CreateOnly}, &look {type: ReadOnly}]
- set: site
  path: spec.manifestConfigs[1].updateStrategy
  to: [*update, *apply, *once, *look, {type: ServerSideApply, serverSideApply: {force: true}}]
- {set: site, path: metadata.annotations, to: [{coracle.dev/adopt: "true"}, null, null]}
- {recreate: site}
- {toggle: site}
- {toggle: own-pages}
- {toggle: own-prices}
---
family: pruning and orphans
objects:
  site:
    apiVersion: work.open-cluster-management.io/v1
    kind: ManifestWork
    metadata: {namespace: east, name: site}
    spec:
      workload:
        manifests:
        - &pages {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: pages}, data: {v: one, w: one}}
        - &prices {<<: *pages, metadata: {namespace: shop, name: prices}}
        - &token {apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: token}, data: {v: b25l}}
      manifestConfigs:
      - resourceIdentifier: {resource: configmaps, namespace: shop, name: pages}
        updateStrategy: {type: ServerSideApply}
strangers:
  own-prices:
    <<: *pages
    metadata: {namespace: shop, name: prices, annotations: {test.coracle.dev/stranger: ""}}
moves:
- set: site
  path: spec.workload.manifests
  to: [[*pages, *prices, *token], [*token, *pages], [*prices], []]
- {set: site, path: spec.workload.manifests, to: [[*pages, *prices, *token], [*prices, *pages]]}
- set: site
  path: spec.deleteOption
  to:
  - null
  - {propagationPolicy: Orphan}
  - propagationPolicy: SelectivelyOrphan
    selectivelyOrphans: {orphaningRules: [{resource: configmaps, namespace: shop, name: pages}]}
- {recreate: site}
- {toggle: site}
- {toggle: own-prices}
---
family: works that share objects
objects:
  shop: &work
    apiVersion: work.open-cluster-management.io/v1
    kind: ManifestWork
    metadata: {namespace: east, name: shop}
    spec:
      workload:
        manifests: &both
        - &logo {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: logo}, data: {v: one}}
        - &terms {<<: *logo, metadata: {namespace: shop, name: terms}}
      manifestConfigs:
      - resourceIdentifier: {resource: configmaps, namespace: shop, name: logo}
        updateStrategy: {type: ServerSideApply, serverSideApply: {force: true}}
        feedbackRules: [{type: JSONPaths, jsonPaths: [{name: v, path: .data.v}]}]
  blog: {<<: *work, metadata: {namespace: east, name: blog}}
later:
  wiki: {<<: *work, metadata: {namespace: east, name: wiki}, spec: {workload: {manifests: *both}}}
moves:
- {set: shop, path: spec.workload.manifests, to: &choices [*both, [*logo], [*terms], []]}
- {set: blog, path: spec.workload.manifests, to: *choices}
- {recreate: shop}
- {toggle: shop}
- {toggle: blog}
- {toggle: wiki}
---
family: a kind and a namespace that come late
objects:
  parts: &work
    apiVersion: work.open-cluster-management.io/v1
    kind: ManifestWork
    metadata: {namespace: east, name: parts}
    spec:
      workload:
        manifests:
        - &gear {apiVersion: example.com/v1, kind: Widget, metadata: {namespace: shop, name: gear}, spec: {v: one}}
        - &stock {apiVersion: v1, kind: ConfigMap, metadata: {namespace: depot, name: stock}, data: {v: one}}
later:
  base:
    <<: *work
    metadata: {namespace: east, name: base}
    spec:
      workload:
        manifests:
        - &crd {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com, labels: {v: one}}}
        - &depot {apiVersion: v1, kind: Namespace, metadata: {name: depot, labels: {v: one}}}
strangers:
  own-crd: {<<: *crd, metadata: {name: widgets.example.com, annotations: {test.coracle.dev/stranger: ""}}}
moves:
- set: parts
  path: spec.workload.manifests
  to: [[*gear, *stock], [*stock], [{<<: *gear, spec: {v: two}}], [*gear, *stock, *crd, *depot]]
- {set: base, path: spec.workload.manifests, to: [[*crd, *depot], [*crd], [*depot]]}
- {toggle: base}
- {toggle: parts}
- {recreate: base}
- {toggle: own-crd}
---
family: a confined agent
confined: true
objects:
  site:
    apiVersion: work.open-cluster-management.io/v1
    kind: ManifestWork
    metadata: {namespace: east, name: site}
    spec:
      workload:
        manifests:
        - &pages {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: pages}, data: {v: one}}
        - &stock {<<: *pages, metadata: {namespace: depot, name: stock}}
        - &depot {apiVersion: v1, kind: Namespace, metadata: {name: depot}}
        - &token {apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: token}, data: {v: b25l}}
strangers:
  own-depot: {<<: *depot, metadata: {name: depot, annotations: {test.coracle.dev/stranger: ""}}}
moves:
- set: site
  path: spec.workload.manifests
  to: [[*pages, *stock, *depot, *token], [*pages], [*stock, *token], []]
- {set: site, path: metadata.annotations, to: [{coracle.dev/adopt: "true"}, null]}
- {recreate: site}
- {toggle: site}
- {toggle: own-depot}
