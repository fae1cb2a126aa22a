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
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: west
  uid: d46f1590-d025-ac6d-a980-3be3100944e9
spec:
  hubAcceptsClient: true
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: quay
  uid: 43f189c4-2dff-d10a-3a2f-58452e6dde33
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: market/prices
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: configmap-market-prices-
  generation: 2
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: prices
  name: configmap-market-prices-49e98
  namespace: east
  uid: 6094c667-9f27-61b7-fc12-b619876a84f4
spec:
  deleteOption:
    propagationPolicy: SelectivelyOrphan
    selectivelyOrphans:
      orphaningRules:
      - group: ''
        name: market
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
      namespace: market
      resource: configmaps
    updateStrategy:
      type: ServerSideApply
  - resourceIdentifier:
      group: ''
      name: market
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
        tea: '4'
      kind: ConfigMap
      metadata:
        annotations:
          coracle.dev/template-hash: 15a6e7518b0d81ae862d2e1f2b9736af9763f915c5816ce08558110c59891d6f
        name: prices
        namespace: market
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: market
---
apiVersion: apps/v1
data:
  spec:
    workload:
      $patch: replace
      workloadTemplate:
        deploymentTemplate:
          spec:
            selector:
              matchLabels:
                app: scales
            template:
              metadata:
                labels:
                  app: scales
              spec:
                containers:
                - image: scales:1
                  name: scales
kind: ControllerRevision
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    apps.openyurt.io/ref-yurtappset: scales
    controller.kubernetes.io/hash: 85dbd6c559
  name: scales-85dbd6c559
  namespace: market
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: scales
    uid: 56758f3e-3304-4b47-0258-4d85219af8fc
  uid: 1cc09810-a0da-27c7-9800-f545bdfb6788
revision: 1
---
apiVersion: apps/v1
data:
  revision: scales-85dbd6c559
  spec:
    workload:
      workloadTemplate:
        deploymentTemplate:
          spec:
            selector:
              matchLabels:
                app: scales
            template:
              metadata:
                labels:
                  app: scales
              spec:
                containers:
                - image: scales:1
                  name: scales
kind: ControllerRevision
metadata:
  annotations:
    coracle.dev/rollout-state: '{}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    apps.openyurt.io/ref-yurtappset: scales
  name: scales-rollout-1
  namespace: market
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: scales
    uid: 56758f3e-3304-4b47-0258-4d85219af8fc
  uid: a07e1416-baaa-bbc3-230f-8c8a299f5854
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    workloadTemplate:
      $patch: replace
      deploymentTemplate:
        metadata:
          labels:
            app: till
        spec:
          selector:
            matchLabels:
              app: till
          template:
            metadata:
              labels:
                app: till
            spec:
              containers:
              - image: till:2
                imagePullPolicy: Always
                name: till
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
kind: ControllerRevision
metadata:
  annotations:
    kubernetes.io/change-cause: a faster till
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app: till
    controller.kubernetes.io/hash: 845d56596c
  name: till-845d56596c
  namespace: market
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: till
    uid: 00000000-0000-4000-8000-00000000b001
  uid: 609ef58e-7b90-acf2-7795-e8303ec58518
revision: 1
---
apiVersion: apps/v1
data:
  revision: till-first
  spec:
    topology:
      pools:
      - name: pier
      - name: quay
    workloadTemplate:
      deploymentTemplate:
        metadata:
          labels:
            app: till
        spec:
          template:
            metadata:
              labels:
                app: till
            spec:
              containers:
              - image: till:1
                name: till
kind: ControllerRevision
metadata:
  annotations:
    coracle.dev/rollout-state: '{"policy":"f8552e9e9e598dbb93009875e8f68e4d75acedfd0971f08530c40b6e5f28e896","retry":"1","stage":"canary","stages":[{"changing":1,"failed":0,"healthy":0,"name":"canary","targets":1,"unreachable":0},{"changing":0,"failed":0,"healthy":0,"name":"rest","targets":1,"unreachable":0}],"version":"24bb17cdf4"}'
    rollout.coracle.dev/quay: '2020-01-01T00:00:00Z'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app: till
  name: till-rollout-1
  namespace: market
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1alpha1
    controller: true
    kind: YurtAppSet
    name: till
    uid: 00000000-0000-4000-8000-00000000b001
  uid: 62705206-4665-258b-8040-4ab02941a37a
revision: 1
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  annotations:
    coracle.dev/rollout-approved: canary@81d706d01b
    coracle.dev/rollout-policy: careful
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 1
  name: prices
  namespace: market
  uid: 166e32cf-4186-d9cd-ded7-5c3eb3019d78
spec:
  hybridtemplates:
  - template:
      apiVersion: v1
      data:
        tea: '4'
      kind: ConfigMap
  placement:
    placementRef:
      name: everywhere
status:
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: 'stage ''canary'': 0 of 1 target updated and healthy'
    observedGeneration: 1
    reason: RolloutProgressing
    status: 'False'
    type: RolledOut
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: 'stage ''canary'': 0 of 1 target updated and healthy; 2 of 2 targets are progressing: east/east
      (the cluster''s agent has not applied this version), west/west (the cluster''s agent has not applied
      this version)'
    observedGeneration: 1
    reason: RolloutProgressing
    status: 'False'
    type: Ready
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: 'stage ''canary'': 0 of 1 target updated and healthy; 2 of 2 targets are progressing: east/east
      (the cluster''s agent has not applied this version), west/west (the cluster''s agent has not applied
      this version)'
    observedGeneration: 1
    reason: RolloutProgressing
    status: 'True'
    type: Reconciling
  history:
  - lastGood: true
    revision: 1
    spec:
      hybridtemplates:
      - template:
          apiVersion: v1
          data:
            tea: '3'
          kind: ConfigMap
  - revision: 2
    spec:
      hybridtemplates:
      - template:
          apiVersion: v1
          data:
            tea: '4'
          kind: ConfigMap
  observedGeneration: 1
  perDeployerStatus:
    east/east:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      message: the cluster's agent has not applied this version
      phase: Propagated
      reason: Progressing
    west/west:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      message: the cluster's agent has not applied this version
      phase: Propagated
      reason: Progressing
  rollout:
    policy: f8552e9e9e598dbb93009875e8f68e4d75acedfd0971f08530c40b6e5f28e896
    stage: canary
    stages:
    - changing: 1
      failed: 0
      healthy: 0
      name: canary
      targets: 1
      unreachable: 0
    - changing: 0
      failed: 0
      healthy: 0
      name: rest
      targets: 1
      unreachable: 0
    targets:
      east/east: '2020-01-01T00:00:00Z'
    version: 81d706d01b
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    apps.openyurt.io/ref-nodepool: quay
    coracle.dev/spec-hash: 47de68eea59726824abf694b0ec1b71673a93da4555e0b6ef068384511432669
    coracle.dev/template-hash: 6ebe96db025fdc5f5bf548be8dd350354e26b49d34f6d9110086babe994ebd94
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: scales-quay-
  generation: 1
  labels:
    apps.openyurt.io/controller-revision-hash: scales-85dbd6c559
    apps.openyurt.io/pool-name: quay
    apps.openyurt.io/ref-yurtappset: scales
  name: scales-quay-ac6a1
  namespace: market
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: scales
    uid: 56758f3e-3304-4b47-0258-4d85219af8fc
  uid: d1d979e5-8830-8211-effc-ffea7dcbe914
spec:
  selector:
    matchLabels:
      app: scales
      apps.openyurt.io/pool-name: quay
  template:
    metadata:
      labels:
        app: scales
        apps.openyurt.io/controller-revision-hash: scales-85dbd6c559
        apps.openyurt.io/pool-name: quay
    spec:
      containers:
      - image: scales:1
        name: scales
      nodeSelector:
        apps.openyurt.io/nodepool: quay
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    apps.openyurt.io/patch: ''
    coracle.dev/spec-hash: 6e1d81b0bfd014a45497c9a21321e45a77bc7f4316e45ca529f43de5e4f33737
    coracle.dev/template-hash: f0932ef68b6996c891ea5e0934102c04427fb6eb4fde56c144a3f2339c1a633e
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: till-pier-
  generation: 1
  labels:
    app: till
    apps.openyurt.io/controller-revision-hash: till-first
    apps.openyurt.io/pool-name: pier
  name: till-pier-580a1
  namespace: market
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: till
    uid: 00000000-0000-4000-8000-00000000b001
  uid: 459ca9fe-dd64-4515-e887-cde4dd7096a2
spec:
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: till
      apps.openyurt.io/pool-name: pier
  template:
    metadata:
      labels:
        app: till
        apps.openyurt.io/controller-revision-hash: till-first
        apps.openyurt.io/pool-name: pier
    spec:
      containers:
      - image: till:1
        imagePullPolicy: Always
        name: till
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    apps.openyurt.io/patch: ''
    coracle.dev/earlier-templates: '{"7a7ac5d337d30be0":{"revision":"till-first"}}'
    coracle.dev/spec-hash: c10552b1d42e98a2bb49030c91f6dbeb4bfd385dac649579fd2717689164a2a3
    coracle.dev/template-hash: 37d7069761efc04a10c908376edb3a4950433d12a2f7cdcb8151cf45745d7990
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: till-quay-
  generation: 2
  labels:
    app: till
    apps.openyurt.io/controller-revision-hash: till-845d56596c
    apps.openyurt.io/pool-name: quay
  name: till-quay-ab1c1
  namespace: market
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: till
    uid: 00000000-0000-4000-8000-00000000b001
  uid: 68f41de1-d341-26d1-e373-f0154889a3cd
spec:
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: till
      apps.openyurt.io/pool-name: quay
  template:
    metadata:
      labels:
        app: till
        apps.openyurt.io/controller-revision-hash: till-845d56596c
        apps.openyurt.io/pool-name: quay
    spec:
      containers:
      - image: till:2
        imagePullPolicy: Always
        name: till
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: salt
        operator: Exists
---
apiVersion: core.hybridapp.io/v1alpha1
kind: PlacementRule
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: everywhere
  namespace: market
  uid: f0911668-e419-3c1e-2222-918a5e55fea3
spec: {}
---
apiVersion: coracle.dev/v1alpha1
kind: RolloutPolicy
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: careful
  namespace: market
  uid: ca258e66-316b-f367-fa8c-9dd804c5524a
spec:
  stages:
  - approval: Manual
    name: canary
    names:
    - quay
    - east
    soak: 10m
  - maxConcurrent: 20%
    name: rest
---
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  annotations:
    coracle.dev/rollout-paused: 'true'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: scales
  namespace: market
  uid: 56758f3e-3304-4b47-0258-4d85219af8fc
spec:
  pools:
  - quay
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector:
            matchLabels:
              app: scales
          template:
            metadata:
              labels:
                app: scales
            spec:
              containers:
              - image: scales:1
                name: scales
status:
  collisionCount: 0
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: the rollout is complete
    reason: RolloutComplete
    status: 'True'
    type: RolledOut
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: 'found 1 NodePool: quay'
    reason: FindPools
    status: 'True'
    type: PoolFound
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: AppDispatched
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: AppUpdated
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: AppDeleted
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '1 of 1 pool is progressing: quay (its controller has not seen the latest change yet)'
    reason: NotAllWorkloadsReady
    status: 'False'
    type: AppReady
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '1 of 1 pool is progressing: quay (its controller has not seen the latest change yet)'
    reason: PoolsProgressing
    status: 'False'
    type: Ready
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '1 of 1 pool is progressing: quay (its controller has not seen the latest change yet)'
    reason: PoolsProgressing
    status: 'True'
    type: Reconciling
  currentRevision: scales-85dbd6c559
  observedGeneration: 1
  readyReplicas: 0
  readyWorkloads: 0
  replicas: 1
  totalWorkloads: 1
  updatedWorkloads: 0
---
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata:
  annotations:
    coracle.dev/rollout-approved: canary@24bb17cdf4
    coracle.dev/rollout-policy: careful
    coracle.dev/rollout-retry: '1'
    kubernetes.io/change-cause: a faster till
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: till
  namespace: market
  uid: 00000000-0000-4000-8000-00000000b001
spec:
  selector:
    matchLabels:
      app: till
  topology:
    pools:
    - name: pier
      replicas: 1
    - name: quay
      replicas: 1
      tolerations:
      - key: salt
        operator: Exists
  workloadTemplate:
    deploymentTemplate:
      metadata:
        labels:
          app: till
      spec:
        template:
          metadata:
            labels:
              app: till
          spec:
            containers:
            - image: till:2
              name: till
status:
  collisionCount: 0
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: 'stage ''canary'': 0 of 1 pool updated and healthy'
    reason: RolloutProgressing
    status: 'False'
    type: RolledOut
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: PoolProvisioned
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: PoolUpdated
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: 'stage ''canary'': 0 of 1 pool updated and healthy; 2 of 2 pools are progressing: pier (its
      controller has not seen the latest change yet), quay (its controller has not seen the latest change
      yet)'
    reason: RolloutProgressing
    status: 'False'
    type: Ready
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: 'stage ''canary'': 0 of 1 pool updated and healthy; 2 of 2 pools are progressing: pier (its
      controller has not seen the latest change yet), quay (its controller has not seen the latest change
      yet)'
    reason: RolloutProgressing
    status: 'True'
    type: Reconciling
  currentRevision: till-845d56596c
  observedGeneration: 1
  poolReplicas:
    pier: 1
    quay: 1
  readyReplicas: 0
  replicas: 2
  templateType: Deployment
  workloadSummary:
  - availableCondition: Unknown
    readyReplicas: 0
    replicas: 1
    workloadName: till-pier-580a1
  - availableCondition: Unknown
    readyReplicas: 0
    replicas: 1
    workloadName: till-quay-ab1c1
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: market/prices
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: configmap-market-prices-
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: prices
  name: configmap-market-prices-49e98
  namespace: west
  uid: d9cd1263-e655-c50c-af3a-e36dc34b896a
spec:
  deleteOption:
    propagationPolicy: SelectivelyOrphan
    selectivelyOrphans:
      orphaningRules:
      - group: ''
        name: market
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
      namespace: market
      resource: configmaps
    updateStrategy:
      type: ServerSideApply
  - resourceIdentifier:
      group: ''
      name: market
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
          coracle.dev/template-hash: 0aa492c1d6ae33b3b3b0476af7a2328417b6cc65e98e9bfd762419ded52f8a4c
        name: prices
        namespace: market
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: market
