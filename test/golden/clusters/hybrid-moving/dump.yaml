# As coracle 0.1.0 stores input.yaml. Never edit it.
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: north
  uid: 843191f3-b676-1764-e9a7-5e32e7155dfa
spec:
  hubAcceptsClient: true
  taints:
  - effect: NoSelect
    key: maintenance
status:
  conditions:
  - status: 'True'
    type: ManagedClusterConditionAvailable
---
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  annotations:
    coracle.dev/placement: to-north
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: diary
  namespace: desk
  uid: 72abd4e1-f901-32be-dc41-38389b7fe1d1
spec:
  componentKinds:
  - group: core.hybridapp.io
    kind: Deployable
  selector:
    matchLabels:
      app: diary
status:
  components:
  - group: core.hybridapp.io
    kind: Deployable
    name: diary-disk
  - group: core.hybridapp.io
    kind: Deployable
    name: diary-setup
  componentsReady: 0/2
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '2 of 2 components are progressing: diary-disk (north/north: the cluster''s agent has not
      applied this version), diary-setup (north/north: the cluster''s agent has not applied this version)'
    reason: Progressing
    status: 'False'
    type: Ready
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '2 of 2 components are progressing: diary-disk (north/north: the cluster''s agent has not
      applied this version), diary-setup (north/north: the cluster''s agent has not applied this version)'
    reason: Progressing
    status: 'True'
    type: Reconciling
  observedGeneration: 1
---
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 2
  name: notes
  namespace: desk
  ownerReferences:
  - apiVersion: tools.hybridapp.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: ApplicationAssembler
    name: notes
    uid: e5b07c72-6296-fdbf-b6d8-af52a91f4cb1
  uid: 2f14040e-91f5-9402-b5cc-6b0e03a9104e
spec:
  componentKinds:
  - group: core.hybridapp.io
    kind: Deployable
  selector:
    matchLabels:
      tools.hybridapp.io/application-2f14040e-91f5-9402-b5cc-6b0e03a9104e: 2f14040e-91f5-9402-b5cc-6b0e03a9104e
status:
  components:
  - group: core.hybridapp.io
    kind: Deployable
    name: diary-disk
  - group: core.hybridapp.io
    kind: Deployable
    name: diary-setup
  componentsReady: 0/2
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '2 of 2 components are progressing: diary-disk (north/north: the cluster''s agent has not
      applied this version), diary-setup (north/north: the cluster''s agent has not applied this version)'
    reason: Progressing
    status: 'False'
    type: Ready
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '2 of 2 components are progressing: diary-disk (north/north: the cluster''s agent has not
      applied this version), diary-setup (north/north: the cluster''s agent has not applied this version)'
    reason: Progressing
    status: 'True'
    type: Reconciling
  observedGeneration: 2
---
apiVersion: tools.hybridapp.io/v1alpha1
kind: ApplicationAssembler
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: notes
  namespace: desk
  uid: e5b07c72-6296-fdbf-b6d8-af52a91f4cb1
spec:
  hubComponents:
  - apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    name: diary-disk
  - apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    name: diary-setup
status:
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '2 of 2 components are progressing: diary-disk (north/north: the cluster''s agent has not
      applied this version), diary-setup (north/north: the cluster''s agent has not applied this version)'
    observedGeneration: 1
    reason: Progressing
    status: 'False'
    type: Ready
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '2 of 2 components are progressing: diary-disk (north/north: the cluster''s agent has not
      applied this version), diary-setup (north/north: the cluster''s agent has not applied this version)'
    observedGeneration: 1
    reason: Progressing
    status: 'True'
    type: Reconciling
  hybridDeployables:
  - apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    name: diary-disk
    namespace: desk
  - apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    name: diary-setup
    namespace: desk
  lastUpdateTime: '2020-01-01T00:00:00Z'
  observedGeneration: 1
  phase: Completed
---
apiVersion: v1
data:
  ink: blue
kind: ConfigMap
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: diary
  namespace: desk
  uid: 53620154-d3b9-92df-8c1e-34d674b752a9
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  annotations:
    coracle.dev/placement: to-north
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 1
  labels:
    app: diary
    tools.hybridapp.io/application-2f14040e-91f5-9402-b5cc-6b0e03a9104e: 2f14040e-91f5-9402-b5cc-6b0e03a9104e
  name: diary-disk
  namespace: desk
  uid: c12f3ff4-6985-c2af-78dc-db9af9fc389c
spec:
  dependencies:
  - apiVersion: v1
    kind: ConfigMap
    name: diary
  - apiVersion: v1
    kind: Secret
    name: diary
  hybridtemplates:
  - template:
      apiVersion: v1
      kind: PersistentVolumeClaim
      spec:
        accessModes:
        - ReadWriteOnce
        resources:
          requests:
            storage: 1Gi
  placement:
    placementRef:
      name: to-north
status:
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: Coracle moves no data, and leaves behind claim 'diary-disk' in the hub's namespace 'desk'
    observedGeneration: 1
    reason: ClaimLeftBehind
    status: 'True'
    type: ClaimLeftBehind
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '1 of 1 target is progressing: north/north (the cluster''s agent has not applied this version)'
    observedGeneration: 1
    reason: Progressing
    status: 'False'
    type: Ready
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '1 of 1 target is progressing: north/north (the cluster''s agent has not applied this version)'
    observedGeneration: 1
    reason: Progressing
    status: 'True'
    type: Reconciling
  observedGeneration: 1
  perDeployerStatus:
    north/north:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      message: the cluster's agent has not applied this version
      phase: Propagated
      reason: Progressing
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  annotations:
    coracle.dev/finished-jobs: '{"hub":{"desk":{"template":"0123456789abcdef","time":"2020-01-01T00:00:00Z"}}}'
    coracle.dev/placement: to-north
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 1
  labels:
    app: diary
    tools.hybridapp.io/application-2f14040e-91f5-9402-b5cc-6b0e03a9104e: 2f14040e-91f5-9402-b5cc-6b0e03a9104e
  name: diary-setup
  namespace: desk
  uid: 64581686-fcb2-cfa1-5c3e-3b4f3e599955
spec:
  hybridtemplates:
  - template:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            containers:
            - image: diary:1
              name: setup
            restartPolicy: Never
        ttlSecondsAfterFinished: 60
  placement:
    placementRef:
      name: to-north
status:
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: the old copy stays in the hub's namespace 'desk' until the new one is healthy
    observedGeneration: 1
    reason: Moving
    status: 'True'
    type: Moving
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '1 of 1 target is progressing: north/north (the cluster''s agent has not applied this version)'
    observedGeneration: 1
    reason: Progressing
    status: 'False'
    type: Ready
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '1 of 1 target is progressing: north/north (the cluster''s agent has not applied this version)'
    observedGeneration: 1
    reason: Progressing
    status: 'True'
    type: Reconciling
  observedGeneration: 1
  perDeployerStatus:
    north/north:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      message: the cluster's agent has not applied this version
      phase: Propagated
      reason: Progressing
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    coracle.dev/template-hash: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    core.hybridapp.io/hosting-hybriddeployable: desk/diary-setup
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: diary-setup
  name: diary-setup
  namespace: desk
  uid: f84a45da-270b-2b3a-bec2-fbdfa3bd7f81
spec:
  template:
    spec:
      containers:
      - image: diary:1
        name: setup
      restartPolicy: Never
status:
  completionTime: '2019-12-31T00:01:00Z'
  conditions:
  - status: 'True'
    type: SuccessCriteriaMet
  - status: 'True'
    type: Complete
  startTime: '2019-12-31T00:00:00Z'
  succeeded: 1
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: desk/diary-disk
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: diary-disk
  name: diary-disk
  namespace: desk
  uid: 5ddbf02c-e999-ed48-3e20-8fb583a1ed57
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: diary
status:
  phase: Bound
---
Spec:
  mountedNodes: []
  status:
  - Lost
  usageBytes: 0
  workloads: []
apiVersion: storage.tkestack.io/v1
kind: PersistentVolumeClaimRuntime
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: diary-disk
  namespace: desk
  ownerReferences:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    name: diary-disk
    uid: 5ddbf02c-e999-ed48-3e20-8fb583a1ed57
  uid: 3ea680bf-dc3e-f637-f9ef-27702dae9f0b
---
apiVersion: core.hybridapp.io/v1alpha1
kind: PlacementRule
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: to-north
  namespace: desk
  uid: ec61611a-1bce-a143-33a5-c51c1decb035
spec:
  targets:
  - name: north
---
apiVersion: v1
data:
  lock: b3Blbg==
kind: Secret
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: diary
  namespace: desk
  uid: 5c594397-ba05-6707-4202-bca16e58af83
type: Opaque
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/dependency-from: desk/diary
    core.hybridapp.io/hosting-hybriddeployable: desk/diary-disk
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: diary-disk
  name: diary
  namespace: north
  uid: 232f491d-b9f9-aa88-a7b7-46f26b2bef28
spec:
  deleteOption:
    propagationPolicy: SelectivelyOrphan
    selectivelyOrphans:
      orphaningRules:
      - group: ''
        name: desk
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
      name: diary
      namespace: desk
      resource: configmaps
    updateStrategy:
      type: ServerSideApply
  - resourceIdentifier:
      group: ''
      name: desk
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
        ink: blue
      kind: ConfigMap
      metadata:
        annotations:
          coracle.dev/template-hash: 795de12e65f8a1c556a5b5504570b6543ab1a00077d9bd424c9f5fb023f26df0
        name: diary
        namespace: desk
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: desk
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/dependency-from: desk/diary
    core.hybridapp.io/hosting-hybriddeployable: desk/diary-disk
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: diary-disk
  name: diary.59ebf2fbc969c6faaa71a54682c3267e
  namespace: north
  uid: 8d5d921b-7150-17a0-c832-991d0387fff1
spec:
  deleteOption:
    propagationPolicy: SelectivelyOrphan
    selectivelyOrphans:
      orphaningRules:
      - group: ''
        name: desk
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
      name: diary
      namespace: desk
      resource: secrets
    updateStrategy:
      type: ServerSideApply
  - resourceIdentifier:
      group: ''
      name: desk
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
        lock: b3Blbg==
      kind: Secret
      metadata:
        annotations:
          coracle.dev/template-hash: 3a4888c3ea1af0d99efafe447c2e0cf6c008e276afcec08825413bdae244bfcd
        name: diary
        namespace: desk
      type: Opaque
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: desk
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    coracle.dev/template-hash: 34f2119d4cbba91064fc5353d675bc61993106600587a264fbdd51ce74b05403
    core.hybridapp.io/hosting-hybriddeployable: desk/diary-setup
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: job-desk-diary-setup-
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: diary-setup
  name: job-desk-diary-setup-af8a4
  namespace: north
  uid: eeb271f0-bd48-eb03-f5e7-07be35730ce3
spec:
  deleteOption:
    propagationPolicy: SelectivelyOrphan
    selectivelyOrphans:
      orphaningRules:
      - group: ''
        name: desk
        namespace: ''
        resource: namespaces
  manifestConfigs:
  - feedbackRules:
    - jsonPaths:
      - name: templateHash
        path: .metadata.annotations.coracle\.dev/template-hash
      - name: status.ready
        path: .status.ready
      - name: Complete.status
        path: .status.conditions[?(@.type=="Complete")].status
      - name: Suspended.status
        path: .status.conditions[?(@.type=="Suspended")].status
      - name: Failed.status
        path: .status.conditions[?(@.type=="Failed")].status
      - name: Failed.message
        path: .status.conditions[?(@.type=="Failed")].message
      - name: created
        path: .metadata.creationTimestamp
      - name: applied
        path: .metadata.managedFields[?(@.manager=="work-agent")].time
      - name: owner
        path: .metadata.ownerReferences[?(@.kind=="AppliedManifestWork")].name
      type: JSONPaths
    resourceIdentifier:
      group: batch
      name: diary-setup
      namespace: desk
      resource: jobs
    updateStrategy:
      type: ServerSideApply
  - resourceIdentifier:
      group: ''
      name: desk
      namespace: ''
      resource: namespaces
    updateStrategy:
      serverSideApply:
        fieldManager: work-agent-coracle-namespace
      type: ServerSideApply
  workload:
    manifests:
    - apiVersion: batch/v1
      kind: Job
      metadata:
        annotations:
          coracle.dev/template-hash: 34f2119d4cbba91064fc5353d675bc61993106600587a264fbdd51ce74b05403
        name: diary-setup
        namespace: desk
      spec:
        template:
          spec:
            containers:
            - image: diary:1
              name: setup
            restartPolicy: Never
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: desk
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: desk/diary-disk
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: persistentvolumeclaim-desk-diary-disk-
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: diary-disk
  name: persistentvolumeclaim-desk-diary-disk-454da
  namespace: north
  uid: 4b12c775-78db-66a1-fc6f-ba498e256c57
spec:
  deleteOption:
    propagationPolicy: SelectivelyOrphan
    selectivelyOrphans:
      orphaningRules:
      - group: ''
        name: desk
        namespace: ''
        resource: namespaces
  manifestConfigs:
  - feedbackRules:
    - jsonPaths:
      - name: templateHash
        path: .metadata.annotations.coracle\.dev/template-hash
      - name: status.phase
        path: .status.phase
      - name: created
        path: .metadata.creationTimestamp
      - name: applied
        path: .metadata.managedFields[?(@.manager=="work-agent")].time
      - name: owner
        path: .metadata.ownerReferences[?(@.kind=="AppliedManifestWork")].name
      type: JSONPaths
    resourceIdentifier:
      group: ''
      name: diary-disk
      namespace: desk
      resource: persistentvolumeclaims
    updateStrategy:
      type: ServerSideApply
  - resourceIdentifier:
      group: ''
      name: desk
      namespace: ''
      resource: namespaces
    updateStrategy:
      serverSideApply:
        fieldManager: work-agent-coracle-namespace
      type: ServerSideApply
  workload:
    manifests:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        annotations:
          coracle.dev/template-hash: 45d92a66444c1250de768ab865b7b9a3577e99036f97d7521a347351779e2212
        name: diary-disk
        namespace: desk
      spec:
        accessModes:
        - ReadWriteOnce
        resources:
          requests:
            storage: 1Gi
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: desk
