case: an old hub gets OCM Deployables in the namespaces of registry clusters
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  ManifestWork.work.open-cluster-management.io: false
  PlacementRule.core.hybridapp.io: false
  Cluster.clusterregistry.k8s.io: true
  Deployable.apps.open-cluster-management.io: true
  PlacementRule.apps.open-cluster-management.io: true
given: [old-east, old-west, old-rule]
steps:
- put: [ruled]
  writes: [create Deployable configmap-shop-prices-*]
  expect:
    Deployable configmap-shop-prices-04eb8:
      apiVersion: apps.open-cluster-management.io/v1
      metadata.namespace: east-ns
      HOST: shop/cart
      spec.template: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: prices}, data: {tea: "3"}}
    Deployable cart: {"TARGETS[east-ns/east].phase": Propagated}
- edit: {Deployable cart: {TEMPLATE.data.tea: "4"}}
  writes: [update Deployable configmap-*]
- edit: {PlacementRule where: {spec.clusters: [{name: west-ns}]}}
  writes: [create Deployable configmap-*]
- agent: {Deployable west-ns/*: {}}
  writes: [delete Deployable *]
  expect: {Deployable configmap-*: {metadata.namespace: west-ns}}
- edit: {PlacementRule where: {status.decisions: [{clusterName: east, clusterNamespace: east-ns}]}}
  writes: [create Deployable configmap-*]
- agent: {Deployable east-ns/*: {}}
  writes: [delete Deployable *]
- edit: {Deployable cart: {DIED: "2026-01-01T00:00:00Z"}}
  writes: [delete Deployable configmap-*, update Deployable cart]
---
case: an OCM Deployable's status is passed on
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  ManifestWork.work.open-cluster-management.io: false
  PlacementRule.core.hybridapp.io: false
  Cluster.clusterregistry.k8s.io: true
  Deployable.apps.open-cluster-management.io: true
  PlacementRule.apps.open-cluster-management.io: true
given: [old-east, old-rule, old-work, ruled]
steps:
- edit: {Deployable parcel: {status: {phase: Failed, reason: Denied, message: no room, resourceStatus: {ready: 0}}}}
  expect:
    Deployable cart:
      TARGETS[east-ns/east]: {phase: Failed, reason: ApplyFailed, message: no room, resourceStatus: {ready: 0}, lastUpdateTime: "*"}
- edit: {Deployable parcel: {status: {phase: Deployed}}}
  expect: {Deployable cart: {"TARGETS[east-ns/east]": {phase: Deployed, wasDeployed: true, lastUpdateTime: "*"}}}
- edit: {Deployable cart: {TEMPLATE: {apiVersion: apps/v1, kind: Deployment, spec: {replicas: 1}}}}
  writes: [create Deployable deployment-*]
- edit: {Deployable deployment-*: {status: {phase: Deployed, resourceStatus: {replicas: 1, updatedReplicas: 1}}}}
  expect: {Deployable cart: {"TARGETS[east-ns/east].message": 0 of 1 pods available}}
---
case: discovery works through an OCM Deployable
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  ManifestWork.work.open-cluster-management.io: false
  PlacementRule.core.hybridapp.io: false
  Cluster.clusterregistry.k8s.io: true
  Deployable.apps.open-cluster-management.io: true
  PlacementRule.apps.open-cluster-management.io: true
given: [old-east, old-rule]
steps:
- put: [{from: ruled, DISCOVERY: enabled, TEMPLATE.data: null}]
  writes: [update Deployable cart, create Deployable configmap-*]
  expect: {Deployable configmap-*: {DISCOVERY: enabled, spec.deleteOption: null}}
- edit: {Deployable configmap-*: {DISCOVERY: completed, spec.template.data: {tea: "8"}}}
  writes: [update Deployable cart, update Deployable configmap-*]
  expect:
    Deployable cart: {DISCOVERY: null, TEMPLATE.data.tea: "8"}
    Deployable configmap-*: {DISCOVERY: null}
---
case: dependencies and outputs travel in OCM Deployables
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  ManifestWork.work.open-cluster-management.io: false
  PlacementRule.core.hybridapp.io: false
  Cluster.clusterregistry.k8s.io: true
  Deployable.apps.open-cluster-management.io: true
  PlacementRule.apps.open-cluster-management.io: true
given: [old-east, old-rule, secret, {from: old-work, HOST: null, OUTPUT_NAME: cart, OUTPUT_KEY: shop/cart}]
steps:
- put: [{from: ruled, NEEDS: [{apiVersion: v1, kind: Secret, name: login}]}]
  writes: [create Deployable configmap-*, create Deployable login]
  expect:
    Deployable login: {ORIGINAL: shop/login, spec.template.data.word: b25l}
    Deployable cart: {"TARGETS[east-ns/east].outputs[0].name": parcel}
---
case: a hybrid rule matches the namespace of a registry cluster
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  Cluster.clusterregistry.k8s.io: true
given: [old-east, {from: rule, spec.targets: [{namespace: other-ns, name: east}]}, ruled]
steps:
- put: [{from: old-east, metadata.namespace: other-ns}]
  writes: [create ManifestWork *]
  expect: {ManifestWork *: {metadata.namespace: other-ns}}
---
case: registry clusters are ignored where ManagedClusters are served
serve: {Cluster.clusterregistry.k8s.io: true}
given: [old-east, rule]
steps:
- put: [ruled]
  expect: {Deployable cart: {STALLED.reason: PlacementUnresolved}}
---
case: an existing wrapper of the old kind is updated and not converted
serve: {Deployable.apps.open-cluster-management.io: true}
given: [east, rule, {from: old-work, metadata.namespace: east}]
steps:
- put: [{from: ruled, TEMPLATE.data.tea: "4"}]
  writes: [update Deployable parcel]
---
case: a flag chooses the old kind for new wrappers
settings: {--hybrid-wrapper: deployable}
serve: {Deployable.apps.open-cluster-management.io: true}
given: [east, rule]
steps:
- put: [ruled]
  writes: [create Deployable configmap-*]
---
case: a hub without wrappers says so, and catches up when it gets them
serve:
  ManifestWork.work.open-cluster-management.io: false
given: [east, rule]
steps:
- put: [ruled]
  events: ["Warning MissingAPI east/east: the hub lacks the CRD 'manifestworks.work.open-cluster-management.io'"]
- serve: {ManifestWork.work.open-cluster-management.io: true}
  advance: 60
  writes: [create ManifestWork *]
---
case: a hub with no other hybrid kind deploys locally
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  ManifestWork.work.open-cluster-management.io: false
  PlacementRule.core.hybridapp.io: false
  Deployer.core.hybridapp.io: false
  DeployerSet.core.hybridapp.io: false
steps:
- put: [local]
  writes: [create ConfigMap prices]
---
case: where no kind of cluster is served, a rule is unresolved and nothing is removed
serve: {ManagedCluster.cluster.open-cluster-management.io: false}
given: [rule, local]
steps:
- edit: {Deployable cart: {PLACEMENT: {placementRef: {name: where}}}}
  failures: ["*the hub lacks the CRD 'managedclusters.cluster.open-cluster-management.io'"]
  expect: {ConfigMap prices: {data.tea: "3"}}
- serve: {ManagedCluster.cluster.open-cluster-management.io: true}
  put: [east]
  advance: 31
  writes: [create ManifestWork *]
- agent: {ManifestWork *: {}}
  writes: [delete ConfigMap prices]
---
case: an old copy in a cluster is still named while no kind of cluster is served
given: [east, rule, ruled, {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: prices}}]
steps:
- edit: {Deployable cart: {PLACEMENT: {deployers: [{name: kubernetes}]}}}
  failures: ["*the name of ConfigMap 'shop/prices' is taken"]
  expect: {Deployable cart: {MOVING.message: "the old copy stays in cluster 'east' until *"}}
- serve: {ManagedCluster.cluster.open-cluster-management.io: false}
  advance: 31
  failures: ["*the name of ConfigMap 'shop/prices' is taken"]
  expect: {Deployable cart: {MOVING.message: "the old copy stays in cluster 'east' until *"}}
---
case: so is a claim that is left behind there
given: [east, rule, {from: disk, PLACEMENT: {placementRef: {name: where}}}]
steps:
- edit: {Deployable disk: {PLACEMENT: {}}}
  expect: {Deployable disk: {LEFT.message: "*claim 'disk' in cluster 'east'"}}
- serve: {ManagedCluster.cluster.open-cluster-management.io: false}
  advance: 31
  expect: {Deployable disk: {LEFT.message: "*claim 'disk' in cluster 'east'"}}
---
case: the finalizer stays for a wrapper while no kind of cluster is served
given: [east, rule, ruled]
steps:
- serve: {ManagedCluster.cluster.open-cluster-management.io: false}
  advance: 31
  failures: ["*the hub lacks the CRD 'managedclusters.cluster.open-cluster-management.io'"]
- edit: {Deployable cart: {DIED: "2026-01-01T00:00:00Z"}}
  failures: ["*cannot tell whether to delete ManifestWork 'east/*': the hub lacks the CRD 'managedclusters.cluster.open-cluster-management.io'"]
- serve: {ManagedCluster.cluster.open-cluster-management.io: true}
  advance: 31
  writes: [delete ManifestWork *, update Deployable cart]
