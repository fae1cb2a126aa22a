# As coracle 0.1.0 stores input.yaml. Never edit it.
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: east
  uid: bf27dbb0-3410-0a53-921e-c56550f25223
spec:
  hubAcceptsClient: true
status:
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: its agent has never connected
    reason: NeverConnected
    status: 'False'
    type: coracle.dev/AgentConnected
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: its agent has never connected
    reason: ManagedClusterLeaseUpdateStopped
    status: Unknown
    type: ManagedClusterConditionAvailable
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: managed-cluster-lease
  namespace: east
  uid: d92dd4b2-c5a7-3791-0808-b39ddbc58683
spec: {}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: shop/east-configmap-shop-hours
    core.hybridapp.io/hybrid-discovery: enabled
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: configmap-shop-hours-
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: east-configmap-shop-hours
  name: configmap-shop-hours-4f56b
  namespace: east
  uid: bc25bac4-ddad-8de2-46a7-2d7bd562232f
spec:
  deleteOption:
    propagationPolicy: Orphan
  manifestConfigs:
  - resourceIdentifier:
      group: ''
      name: hours
      namespace: shop
      resource: configmaps
    updateStrategy:
      type: ReadOnly
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: hours
        namespace: shop
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    coracle.dev/adopt: 'true'
    core.hybridapp.io/hosting-hybriddeployable: shop/east-configmap-shop-prices
    core.hybridapp.io/source-object: v1/ConfigMap/shop/prices
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 2
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: east-configmap-shop-prices
  name: report
  namespace: east
  uid: d0adf7d4-c9a9-e9de-7679-9a7d9be0d8d5
spec:
  deleteOption:
    propagationPolicy: SelectivelyOrphan
    selectivelyOrphans:
      orphaningRules:
      - group: ''
        name: shop
        namespace: ''
        resource: namespaces
  manifestConfigs:
  - feedbackRules:
    - jsonPaths:
      - name: templateHash
        path: .metadata.annotations.coracle\.dev/template-hash
      - name: created
        path: .metadata.creationTimestamp
      - name: applied
        path: .metadata.managedFields[?(@.manager=="work-agent")].time
      - name: owner
        path: .metadata.ownerReferences[?(@.kind=="AppliedManifestWork")].name
      type: JSONPaths
    resourceIdentifier:
      group: ''
      name: prices
      namespace: shop
      resource: configmaps
    updateStrategy:
      serverSideApply:
        force: true
      type: ServerSideApply
  - resourceIdentifier:
      group: ''
      name: shop
      namespace: ''
      resource: namespaces
    updateStrategy:
      serverSideApply:
        fieldManager: work-agent-coracle-namespace
      type: ServerSideApply
  workload:
    manifests:
    - apiVersion: v1
      data:
        tea: '3'
      kind: ConfigMap
      metadata:
        annotations:
          coracle.dev/template-hash: de0b471a9b3839fc52b04515d5f5a0c13226b15186f44e9ed6aceaca250390f8
        name: prices
        namespace: shop
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: shop
---
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 2
  name: till
  namespace: shop
  ownerReferences:
  - apiVersion: tools.hybridapp.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: ApplicationAssembler
    name: till
    uid: afd4bd09-a9b8-3556-d1ad-381e6d444e96
  uid: 5ac8f987-8d66-f4c3-65c3-be86f1fea126
spec:
  componentKinds:
  - group: core.hybridapp.io
    kind: Deployable
  selector:
    matchLabels:
      tools.hybridapp.io/application-5ac8f987-8d66-f4c3-65c3-be86f1fea126: 5ac8f987-8d66-f4c3-65c3-be86f1fea126
status:
  components:
  - group: core.hybridapp.io
    kind: Deployable
    name: east-configmap-shop-hours
  - group: core.hybridapp.io
    kind: Deployable
    name: east-configmap-shop-prices
  componentsReady: 0/2
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '2 of 2 components are unreachable: east-configmap-shop-hours (east/east: the cluster is
      not available), east-configmap-shop-prices (east/east: the cluster is not available)'
    reason: ClusterUnreachable
    status: Unknown
    type: Ready
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '2 of 2 components are unreachable: east-configmap-shop-hours (east/east: the cluster is
      not available), east-configmap-shop-prices (east/east: the cluster is not available)'
    reason: ClusterUnreachable
    status: 'True'
    type: Reconciling
  observedGeneration: 2
---
apiVersion: tools.hybridapp.io/v1alpha1
kind: ApplicationAssembler
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: till
  namespace: shop
  uid: afd4bd09-a9b8-3556-d1ad-381e6d444e96
spec:
  managedClustersComponents:
  - cluster: east
    components:
    - name: report
    - apiVersion: v1
      kind: ConfigMap
      name: hours
status:
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '2 of 2 components are unreachable: east-configmap-shop-hours (east/east: the cluster is
      not available), east-configmap-shop-prices (east/east: the cluster is not available)'
    observedGeneration: 1
    reason: ClusterUnreachable
    status: Unknown
    type: Ready
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '2 of 2 components are unreachable: east-configmap-shop-hours (east/east: the cluster is
      not available), east-configmap-shop-prices (east/east: the cluster is not available)'
    observedGeneration: 1
    reason: ClusterUnreachable
    status: 'True'
    type: Reconciling
  hybridDeployables:
  - apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    name: east-configmap-shop-hours
    namespace: shop
  - apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    name: east-configmap-shop-prices
    namespace: shop
  lastUpdateTime: '2020-01-01T00:00:00Z'
  observedGeneration: 1
  phase: ''
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  annotations:
    coracle.dev/asked-clusters: east
    coracle.dev/assembled-from: east//ConfigMap/shop/hours
    core.hybridapp.io/hybrid-discovery: enabled
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 2
  labels:
    tools.hybridapp.io/application-5ac8f987-8d66-f4c3-65c3-be86f1fea126: 5ac8f987-8d66-f4c3-65c3-be86f1fea126
  name: east-configmap-shop-hours
  namespace: shop
  uid: 62db1835-1330-78b4-ccd9-f31fc2fab51d
spec:
  hybridtemplates:
  - deployerType: kubernetes
    template:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: hours
  placement:
    placementRef:
      name: east-configmap-shop-hours
status:
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '1 of 1 target is unreachable: east/east (the cluster is not available)'
    observedGeneration: 2
    reason: ClusterUnreachable
    status: Unknown
    type: Ready
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '1 of 1 target is unreachable: east/east (the cluster is not available)'
    observedGeneration: 2
    reason: ClusterUnreachable
    status: 'True'
    type: Reconciling
  observedGeneration: 2
  perDeployerStatus:
    east/east:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      message: the cluster is not available
      phase: Propagated
      reason: ClusterUnreachable
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  annotations:
    coracle.dev/assembled-from: east///east/report
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 2
  labels:
    tools.hybridapp.io/application-5ac8f987-8d66-f4c3-65c3-be86f1fea126: 5ac8f987-8d66-f4c3-65c3-be86f1fea126
  name: east-configmap-shop-prices
  namespace: shop
  uid: 02fe6e85-4329-d9e3-c577-bf953ced418b
spec:
  hybridtemplates:
  - deployerType: kubernetes
    template:
      apiVersion: v1
      data:
        tea: '3'
      kind: ConfigMap
      metadata:
        name: prices
        namespace: shop
  placement:
    placementRef:
      name: east-configmap-shop-hours
status:
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '1 of 1 target is unreachable: east/east (the cluster is not available)'
    observedGeneration: 2
    reason: ClusterUnreachable
    status: Unknown
    type: Ready
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '1 of 1 target is unreachable: east/east (the cluster is not available)'
    observedGeneration: 2
    reason: ClusterUnreachable
    status: 'True'
    type: Reconciling
  observedGeneration: 2
  perDeployerStatus:
    east/east:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      message: the cluster is not available
      phase: Propagated
      reason: ClusterUnreachable
---
apiVersion: core.hybridapp.io/v1alpha1
kind: PlacementRule
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: east-configmap-shop-hours
  namespace: shop
  uid: 9fe98135-191f-5628-3e7a-8191a0a97851
spec:
  targets:
  - apiVersion: cluster.open-cluster-management.io/v1
    name: east
