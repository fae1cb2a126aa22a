case: an OCM Deployable's payload is captured, and placed by a new OCM rule
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  ManifestWork.work.open-cluster-management.io: false
  PlacementRule.core.hybridapp.io: false
  Cluster.clusterregistry.k8s.io: true
  Deployable.apps.open-cluster-management.io: true
  PlacementRule.apps.open-cluster-management.io: true
given: [app, empty, old-oslo, old-found]
steps:
- put: [remote]
  writes:
  - create Deployable oslo-service-press-feed
  - update Deployable found
  - create PlacementRule oslo-service-press-feed
  - update Deployable oslo-service-press-feed
  expect:
    Deployable oslo-service-press-feed:
      TEMPLATE: {apiVersion: v1, kind: Service, metadata: {namespace: press, name: feed}, spec: {ports: [{port: 82}]}}
      PLACE: {placementRef: {name: oslo-service-press-feed}}
    PlacementRule *: {apiVersion: apps.open-cluster-management.io/v1, spec: {clusters: [{name: oslo}]}}
    Deployable found: {HOST: press/oslo-service-press-feed}
    ApplicationAssembler blog: {status.phase: Completed}
---
case: a stub waits for its registry Cluster, and reuses an OCM rule
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  ManifestWork.work.open-cluster-management.io: false
  PlacementRule.core.hybridapp.io: false
  Cluster.clusterregistry.k8s.io: true
  Deployable.apps.open-cluster-management.io: true
  PlacementRule.apps.open-cluster-management.io: true
given: [app, empty, old-rule]
steps:
- put: [stub]
  expect: {ApplicationAssembler blog: {status.reason: ClusterNotFound}}
- put: [old-oslo]
  writes:
  - create Deployable oslo-service-press-feed
  - update Deployable oslo-service-press-feed
  expect: {Deployable oslo-*: {DISCOVERY: enabled, PLACE.placementRef.name: north}}
---
case: a registry Cluster's namespace defaults to its name, and holds its wrappers
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  ManifestWork.work.open-cluster-management.io: false
  PlacementRule.core.hybridapp.io: false
  Cluster.clusterregistry.k8s.io: true
  Deployable.apps.open-cluster-management.io: true
  PlacementRule.apps.open-cluster-management.io: true
given:
- app
- empty
- old-rule
- {from: old-oslo, metadata.namespace: norway}
- {from: old-found, metadata.namespace: norway}
steps:
- put: [remote]
  expect: {ApplicationAssembler blog: {status.reason: ClusterNotFound}}
- edit: {ApplicationAssembler blog: {"REMOTE[0].cluster": norway/oslo}}
  writes:
  - create Deployable oslo-service-press-feed
  - update Deployable found
  - update Deployable oslo-service-press-feed
---
case: a tenant gets no Secret and no stranger's object out of an OCM Deployable
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  ManifestWork.work.open-cluster-management.io: false
  PlacementRule.core.hybridapp.io: false
  Cluster.clusterregistry.k8s.io: true
  Deployable.apps.open-cluster-management.io: true
  PlacementRule.apps.open-cluster-management.io: true
given: [app, empty, old-oslo, {from: old-found, spec.template.kind: Secret}]
steps:
- put: [remote]
  expect: {ApplicationAssembler blog: {status.reason: SecretNotCaptured}}
- put: [{from: old-found, spec.template.metadata.namespace: bank}]
  expect: {ApplicationAssembler blog: {status.reason: CrossNamespace}}
- edit:
    ApplicationAssembler blog:
      REMOTE[0].components[0]: {apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork, name: found}
  expect: {ApplicationAssembler blog: {status.reason: UnknownKind}}
---
case: where both dialects are served the newer wins
serve:
  Deployable.apps.open-cluster-management.io: true
  PlacementRule.apps.open-cluster-management.io: true
given: [app, empty, oslo, found, old-found, old-rule]
steps:
- put: [remote]
  writes:
  - create Deployable oslo-service-press-feed
  - update ManifestWork found
  - create PlacementRule oslo-service-press-feed
  - update Deployable oslo-service-press-feed
  expect: {PlacementRule oslo-*: {apiVersion: core.hybridapp.io/v1alpha1}}
---
case: where both dialects are served an older wrapper is still recognised
serve: {Deployable.apps.open-cluster-management.io: true}
given: [app, empty, oslo, old-found]
steps:
- put: [remote]
  writes:
  - create Deployable oslo-service-press-feed
  - update Deployable found
  - create PlacementRule oslo-service-press-feed
  - update Deployable oslo-service-press-feed
