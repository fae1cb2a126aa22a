# A set and a Deployable whose canaries have just got a new version, and a set that is paused.
apiVersion: coracle.dev/v1alpha1
kind: RolloutPolicy
metadata: {namespace: market, name: careful}
spec:
  stages:
  - {name: canary, names: [quay, east], soak: 10m, approval: Manual}
  - {name: rest, maxConcurrent: 20%}
---
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata:
  namespace: market
  name: till
  uid: 00000000-0000-4000-8000-00000000b001
  annotations:
    coracle.dev/rollout-policy: careful
    coracle.dev/rollout-approved: canary@24bb17cdf4
    coracle.dev/rollout-retry: "1"
    kubernetes.io/change-cause: a faster till
spec:
  selector:
    matchLabels: {app: till}
  workloadTemplate:
    deploymentTemplate:
      metadata: {labels: {app: till}}
      spec:
        template:
          metadata: {labels: {app: till}}
          spec:
            containers: [{name: till, image: "till:2"}]
  topology:
    pools:
    - {name: pier, replicas: 1}
    - {name: quay, replicas: 1, tolerations: [{key: salt, operator: Exists}]}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata:
  namespace: market
  name: till-rollout-1
  labels: {app: till}
  annotations: {coracle.dev/rollout-state: "{}"}
  ownerReferences:
  - {apiVersion: apps.openyurt.io/v1alpha1, kind: YurtAppSet, name: till, controller: true,
     uid: 00000000-0000-4000-8000-00000000b001}
revision: 1
data:
  revision: till-first
  spec:
    workloadTemplate:
      deploymentTemplate:
        metadata: {labels: {app: till}}
        spec:
          template:
            metadata: {labels: {app: till}}
            spec:
              containers: [{name: till, image: "till:1"}]
    topology:
      pools: [{name: pier}, {name: quay}]
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata: {name: quay}
---
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  namespace: market
  name: scales
  annotations: {coracle.dev/rollout-paused: "true"}
spec:
  pools: [quay]
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector:
            matchLabels: {app: scales}
          template:
            metadata: {labels: {app: scales}}
            spec:
              containers: [{name: scales, image: "scales:1"}]
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: east}
spec: {hubAcceptsClient: true}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: west}
spec: {hubAcceptsClient: true}
---
apiVersion: core.hybridapp.io/v1alpha1
kind: PlacementRule
metadata: {namespace: market, name: everywhere}
spec: {}
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  namespace: market
  name: prices
  annotations:
    coracle.dev/rollout-policy: careful
    coracle.dev/rollout-approved: canary@81d706d01b
spec:
  hybridtemplates:
  - template: {apiVersion: v1, kind: ConfigMap, data: {tea: "4"}}
  placement: {placementRef: {name: everywhere}}
status:
  observedGeneration: -1
  history:
  - revision: 1
    lastGood: true
    spec:
      hybridtemplates:
      - template: {apiVersion: v1, kind: ConfigMap, data: {tea: "3"}}
