# What is rolled out, with the paths that spec.c edits in it. `place` stands for each target.
family: a v1alpha1 set
controller: yurtappset
subject:
  apiVersion: apps.openyurt.io/v1alpha1
  kind: YurtAppSet
  metadata: {namespace: shop, name: web}
  spec:
    selector: {matchLabels: {app: web}}
    workloadTemplate:
      deploymentTemplate:
        metadata: {labels: {app: web}}
        spec: {template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c}]}}}
image: spec.workloadTemplate.deploymentTemplate.spec.template.spec.containers[0].image
patch: spec.topology.pools[0].patch.spec.template.spec.containers[0].image
pools: spec.topology.pools
place: {apiVersion: apps.openyurt.io/v1beta2, kind: NodePool}
---
family: a v1beta1 set
controller: yurtappset
subject:
  apiVersion: apps.openyurt.io/v1beta1
  kind: YurtAppSet
  metadata: {namespace: shop, name: web}
  spec:
    nodepoolSelector: {matchLabels: {runs: web}}
    workload:
      workloadTemplate:
        deploymentTemplate:
          spec:
            selector: {matchLabels: {app: web}}
            template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c}]}}
image: spec.workload.workloadTemplate.deploymentTemplate.spec.template.spec.containers[0].image
patch: spec.workload.workloadTweaks[0].tweaks.containerImages[0].targetImage
tweaks: spec.workload.workloadTweaks
replicas: spec.workload.workloadTemplate.deploymentTemplate.spec.replicas
place: {apiVersion: apps.openyurt.io/v1beta2, kind: NodePool}
---
family: a Deployable
controller: deployable
subject:
  apiVersion: core.hybridapp.io/v1alpha1
  kind: Deployable
  metadata: {namespace: shop, name: web}
  spec:
    placement: {placementRef: {name: where}}
    hybridtemplates:
    - template:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {replicas: 1, template: {spec: {containers: [{name: c}]}}}
  status: {observedGeneration: -1}
image: spec.hybridtemplates[0].template.spec.template.spec.containers[0].image
objects:
- apiVersion: core.hybridapp.io/v1alpha1
  kind: PlacementRule
  metadata: {namespace: shop, name: where}
  spec: {targetLabels: {matchLabels: {runs: web}}}
place: {apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster}
