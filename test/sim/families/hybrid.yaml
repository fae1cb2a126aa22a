family: a Deployable that moves
conditions: true
finalizers: true
restores: [ManifestWork]
objects:
  east: &cluster
    apiVersion: cluster.open-cluster-management.io/v1
    kind: ManagedCluster
    metadata: {name: east}
  west: {<<: *cluster, metadata: {name: west}}
  rule:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: PlacementRule
    metadata: {namespace: shop, name: where}
    spec: {targets: [{name: east}]}
  pages:
    apiVersion: v1
    kind: ConfigMap
    metadata: {namespace: shop, name: pages}
    data: {index: one}
  cart:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    metadata: {namespace: shop, name: cart}
    spec:
      hybridtemplates:
      - template: {apiVersion: v1, kind: ConfigMap, metadata: {name: prices}, data: {tea: "3"}}
      placement: &ruled {placementRef: {name: where}}
strangers:
  prices:
    apiVersion: v1
    kind: ConfigMap
    metadata: {namespace: shop, name: prices}
  parcel:
    apiVersion: work.open-cluster-management.io/v1
    kind: ManifestWork
    metadata: {namespace: west, name: pages}
moves:
- {set: rule, path: spec.targets, to: [[{name: east}], [{name: west}], [{name: east}, {name: west}]], alone: true}
- {set: cart, path: "spec.hybridtemplates[0].template.data.tea", to: ["3", "4"]}
- {set: cart, path: spec.dependencies, to: [[{apiVersion: v1, kind: ConfigMap, name: pages}], null]}
- {set: pages, path: data.index, to: [one, two]}
- {set: cart, path: spec.placement, to: [*ruled, {}]}
- {set: cart, path: spec.placement, to: [{deployers: [{name: kubernetes}]}], alone: true}
- {recreate: cart}
- {toggle: cart}
- {toggle: rule, alone: true}
- {toggle: prices, alone: true}
- {toggle: parcel, alone: true}
- {crd: cart, alone: true}
- {crd: rule, alone: true}
---
family: a Deployable on a hub of the older dialect
finalizers: true
restores: [ConfigMap]
objects:
  east: &cluster
    apiVersion: clusterregistry.k8s.io/v1alpha1
    kind: Cluster
    metadata: {namespace: east, name: east}
  west: {<<: *cluster, metadata: {namespace: west, name: west}}
  rule:
    apiVersion: apps.open-cluster-management.io/v1
    kind: PlacementRule
    metadata: {namespace: shop, name: where}
    spec: {clusters: [{name: east}]}
  # It is here to have the hub serve this kind of wrapper.
  parcel:
    apiVersion: apps.open-cluster-management.io/v1
    kind: Deployable
    metadata: {namespace: west, name: parcel}
  cart:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    metadata: {namespace: shop, name: cart}
    spec:
      hybridtemplates:
      - template: {apiVersion: v1, kind: ConfigMap, metadata: {name: prices}, data: {tea: "3"}}
      placement: &ruled {placementRef: {name: where}}
moves:
- {set: rule, path: spec.clusters, to: [[], [{name: west}], [{name: east}, {name: west}]]}
- {set: cart, path: "spec.hybridtemplates[0].template.data.tea", to: ["3", "4"]}
- {set: cart, path: "spec.hybridtemplates[0].template.metadata.name", to: [prices, offers], alone: true}
- {set: cart, path: spec.placement, to: [*ruled, {}, {deployers: [{name: kubernetes}]}]}
- {recreate: cart}
- {toggle: cart}
---
family: an Application in discovery
conditions: true
restores: [ManifestWork]
objects:
  east: &cluster
    apiVersion: cluster.open-cluster-management.io/v1
    kind: ManagedCluster
    metadata: {name: east}
  payroll:
    apiVersion: app.k8s.io/v1beta1
    kind: Application
    metadata:
      namespace: office
      name: payroll
      annotations: {core.hybridapp.io/hybrid-discovery: enabled}
    spec:
      selector: {matchLabels: {app: payroll}}
      componentKinds: [{group: core, kind: ConfigMap}, {group: core.hybridapp.io, kind: Deployable}]
later:
  west: {<<: *cluster, metadata: {name: west}}
  rates:
    apiVersion: v1
    kind: ConfigMap
    metadata: {namespace: office, name: rates, labels: {app: payroll}}
moves:
- {toggle: west}
- {toggle: rates}
- {set: payroll, path: "metadata.annotations[core.hybridapp.io/hybrid-discovery]", to: [enabled, null]}
- set: payroll
  path: metadata.annotations[tools.hybridapp.io/hybrid-discovery-target]
  to: ['{"name":"east"}', null]
- {set: payroll, path: spec.selector.matchLabels.app, to: [payroll, pensions]}
- {recreate: payroll}
- {toggle: payroll}
# Without its CRD the controller does not run, and so withdraws nothing.
- {crd: payroll, onceEmpty: true, alone: true}
---
# What an assembler has once taken in stays, so all its moves are alone.
family: an assembler
conditions: true
finalizers: true
objects:
  east:
    apiVersion: cluster.open-cluster-management.io/v1
    kind: ManagedCluster
    metadata: {name: east}
  found:
    apiVersion: work.open-cluster-management.io/v1
    kind: ManifestWork
    metadata: {namespace: east, name: found}
    spec:
      workload:
        manifests: [{apiVersion: v1, kind: ConfigMap, metadata: {namespace: press, name: far}}]
  near:
    apiVersion: v1
    kind: ConfigMap
    metadata: {namespace: press, name: near}
    data: {page: one}
  blog:
    apiVersion: tools.hybridapp.io/v1alpha1
    kind: ApplicationAssembler
    metadata: {namespace: press, name: blog}
    spec: {hubComponents: [&near {apiVersion: v1, kind: ConfigMap, name: near}]}
later:
  web:
    apiVersion: v1
    kind: Service
    metadata: {namespace: press, name: web}
    spec: {ports: [{port: 80}]}
strangers:
  namesake:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    metadata: {namespace: other, name: configmap-press-near, annotations: {coracle.dev/suspend: "true"}}
moves:
- set: blog
  path: spec.hubComponents
  to: [[], [*near], [*near, {apiVersion: v1, kind: Service, name: web}]]
  alone: true
- set: blog
  path: spec.managedClustersComponents
  to:
  - [{cluster: east, components: [{name: found}]}]
  - [{cluster: east, components: [{apiVersion: v1, kind: Service, namespace: press, name: remote}]}]
  - null
  alone: true
- {toggle: web, alone: true}
- {recreate: blog, alone: true}
- {toggle: blog, alone: true}
