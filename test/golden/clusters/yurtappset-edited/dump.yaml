# As the first release after 0.1.0 stores input.yaml. Never edit it.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: quay
  uid: 43f189c4-2dff-d10a-3a2f-58452e6dde33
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
                app: till
            template:
              metadata:
                labels:
                  app: till
              spec:
                containers:
                - image: till:2
                  name: till
      workloadTweaks:
      - pools:
        - qay
        tweaks:
          replicas: 2
kind: ControllerRevision
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    apps.openyurt.io/ref-yurtappset: till
    controller.kubernetes.io/hash: 6bdbfc554
  name: till-6bdbfc554
  namespace: market
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: till
    uid: 00000000-0000-4000-8000-00000000a001
  uid: 7d9076ec-e530-a6f9-aaea-efc5434fd7e3
revision: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    apps.openyurt.io/ref-nodepool: quay
    coracle.dev/earlier-templates: '{"0123456789abcdef":{"restartedAt":"2026-01-02T03:04:05Z","revision":"till-first"}}'
    coracle.dev/spec-hash: 4a94f02fd1751d77f195d2e4dd3fd4f24b002b66039b8fc64b4d8838fed7485c
    coracle.dev/template-hash: 5226de06d8534eef97b40adea76687fdce69d0e1a1b1988e6fb9e14a5ef60fdd
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 2
  labels:
    apps.openyurt.io/controller-revision-hash: till-6bdbfc554
    apps.openyurt.io/pool-name: quay
    apps.openyurt.io/ref-yurtappset: till
  name: till-quay-bcdfg
  namespace: market
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1beta1
    controller: true
    kind: YurtAppSet
    name: till
    uid: 00000000-0000-4000-8000-00000000a001
  uid: 8351fa32-bcb2-28de-6ad5-3eb88431dee3
spec:
  selector:
    matchLabels:
      app: till
      apps.openyurt.io/pool-name: quay
  template:
    metadata:
      labels:
        app: till
        apps.openyurt.io/controller-revision-hash: till-6bdbfc554
        apps.openyurt.io/pool-name: quay
    spec:
      containers:
      - image: till:2
        name: till
      nodeSelector:
        apps.openyurt.io/nodepool: quay
---
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: till
  namespace: market
  uid: 00000000-0000-4000-8000-00000000a001
spec:
  pools:
  - quay
  workload:
    workloadTemplate:
      deploymentTemplate:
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
                name: till
    workloadTweaks:
    - pools:
      - qay
      tweaks:
        replicas: 2
status:
  collisionCount: 0
  conditions:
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
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: '''spec.workload.workloadTweaks[0].pools[0]'' names no NodePool: ''qay'''
    reason: UnknownPool
    status: 'False'
    type: Validated
  currentRevision: till-6bdbfc554
  observedGeneration: 1
  readyReplicas: 0
  readyWorkloads: 0
  replicas: 1
  totalWorkloads: 1
  updatedWorkloads: 0
