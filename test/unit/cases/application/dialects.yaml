case: registry Clusters get one Deployable for each of their namespaces
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  ManifestWork.work.open-cluster-management.io: false
  Cluster.clusterregistry.k8s.io: true
  Deployable.apps.open-cluster-management.io: true
given: [old-east, {from: old-east, metadata.name: neighbour}, {from: old-west, metadata.name: local-cluster}]
steps:
- put: [cart]
  writes: [create Deployable cart-*]
  expect:
    Deployable cart-04eb8:
      metadata.namespace: east-ns
      metadata.labels: {app: cart}
      SOURCE: shop/cart
      spec.template.metadata.annotations: {core.hybridapp.io/hybrid-discovery: enabled}
- edit: {Application cart: {metadata.labels: {tier: front}}}
  writes: [update Deployable cart-04eb8]
  expect: {Deployable cart-04eb8: {metadata.labels: {tier: front}, spec.template.metadata.labels: {tier: front}}}
- put: [old-west]
  writes: [create Deployable cart-*]
- delete: [Application cart]
  writes: [delete Deployable cart-04eb8, delete Deployable cart-04eb8]
---
case: the namespace of a target counts for a registry Cluster
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  ManifestWork.work.open-cluster-management.io: false
  Cluster.clusterregistry.k8s.io: true
  Deployable.apps.open-cluster-management.io: true
given: [old-east, old-west]
steps:
- put: [{from: cart, TARGET: '{"name":"east","namespace":"west-ns"}'}]
  events: [Warning ClusterNotFound *]
- edit: {Application cart: {TARGET: '{"name":"east","namespace":"east-ns","kind":"Cluster"}'}}
  writes: [create Deployable cart-*]
- edit: {Application cart: {TARGET: '{"name":"west"}'}}
  writes: [create Deployable cart-*, delete Deployable cart-04eb8]
  expect: {Deployable cart-04eb8: {metadata.namespace: west-ns}}
---
case: the first list finds a Deployable whose Application has gone, and skips a malformed one
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  ManifestWork.work.open-cluster-management.io: false
  Cluster.clusterregistry.k8s.io: true
  Deployable.apps.open-cluster-management.io: true
given: [old-east, old-sent, {from: old-sent, metadata.name: malformed, spec.template: 7}]
steps:
- put: [cart]
  writes: [create Deployable cart-*]
  expect: {Deployable malformed: {spec.template: 7}}
---
case: reported Deployables become components, and go to the assembler under the Cluster's key
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  ManifestWork.work.open-cluster-management.io: false
  Cluster.clusterregistry.k8s.io: true
  Deployable.apps.open-cluster-management.io: true
given: [cart, old-east]
steps:
- put: [old-found, {from: old-found, metadata.name: elsewhere, spec.template.metadata.namespace: bank}]
  expect: {Application cart: {PARTS: [{group: apps.open-cluster-management.io, kind: Deployable, name: found}]}}
- edit: {Application cart: {ASSEMBLE: "true"}}
  writes: [update Deployable cart-04eb8, create ApplicationAssembler cart, update Application cart, delete Deployable cart-04eb8]
  expect:
    ApplicationAssembler cart:
      spec:
        managedClustersComponents:
        - cluster: east-ns/east
          components: [{apiVersion: apps.open-cluster-management.io/v1, kind: Deployable, namespace: east-ns, name: found}]
---
case: where both dialects are served, new wrappers are ManifestWorks and old ones stay as they are
serve:
  ManagedCluster.cluster.open-cluster-management.io: true
  ManifestWork.work.open-cluster-management.io: true
  Cluster.clusterregistry.k8s.io: true
  Deployable.apps.open-cluster-management.io: true
given: [east, cart, {from: old-sent, metadata.namespace: east}]
steps:
- put: [west, old-west]
  writes: [create ManifestWork cart-*]
  expect: {ManifestWork cart-04eb8: {metadata.namespace: west}}
- edit: {Application cart: {spec.descriptor.version: "2"}}
  writes: [update ManifestWork cart-04eb8, update Deployable sent]
---
case: a flag chooses the older wrapper
serve:
  ManagedCluster.cluster.open-cluster-management.io: true
  ManifestWork.work.open-cluster-management.io: true
  Cluster.clusterregistry.k8s.io: true
  Deployable.apps.open-cluster-management.io: true
settings: {--hybrid-wrapper: deployable}
given: [east]
steps:
- put: [cart]
  writes: [create Deployable cart-*]
---
case: wrappers stay while no kind of cluster is served
given: [east, cart]
steps:
- serve: {ManagedCluster.cluster.open-cluster-management.io: false}
  advance: 31
  failures: ["*the hub lacks the CRD 'managedclusters.cluster.open-cluster-management.io'"]
  expect: {ManifestWork cart-04eb8: {metadata.namespace: east}}
