paths:
  TEMPLATE: spec.workloadTemplate.deploymentTemplate
  POD: spec.workloadTemplate.deploymentTemplate.spec.template.spec
  IMAGE: spec.workloadTemplate.deploymentTemplate.spec.template.spec.containers[0].image
  POOLS: spec.topology.pools
  POOL: metadata.labels[apps.openyurt.io/pool-name]
  REVISION: metadata.labels[apps.openyurt.io/controller-revision-hash]
  POD_REVISION: spec.template.metadata.labels[apps.openyurt.io/controller-revision-hash]
  RUNS: spec.template.spec.containers[0].image
  OWNER: metadata.ownerReferences[0].uid
  PROVISIONED: status.conditions[type=PoolProvisioned]
  UPDATED: status.conditions[type=PoolUpdated]
  FAILURE: status.conditions[type=PoolFailure]
  SHOP: spec.workload.workloadTemplate.deploymentTemplate
  SHOP_IMAGE: spec.workload.workloadTemplate.deploymentTemplate.spec.template.spec.containers[0].image
  STORE: spec.workload.workloadTemplate.statefulSetTemplate
  STORE_IMAGE: spec.workload.workloadTemplate.statefulSetTemplate.spec.template.spec.containers[0].image
  TWEAKS: spec.workload.workloadTweaks
  SET: metadata.labels[apps.openyurt.io/ref-yurtappset]
  STAMP: metadata.annotations[coracle.dev/template-hash]
  SPEC_STAMP: metadata.annotations[coracle.dev/spec-hash]
  PATCH: metadata.annotations[apps.openyurt.io/patch]
  FOUND: status.conditions[type=PoolFound]
  DISPATCHED: status.conditions[type=AppDispatched]
  APP_UPDATED: status.conditions[type=AppUpdated]
  DELETED: status.conditions[type=AppDeleted]
  READY: status.conditions[type=AppReady]
  IS_READY: status.conditions[type=Ready]
  STALLED: status.conditions[type=Stalled]
  RECONCILING: status.conditions[type=Reconciling]
  DRIFTED: status.conditions[type=Drifted]
  VALIDATED: status.conditions[type=Validated]
  CONTAINER: spec.template.spec.containers[0]
  RESTARTED: spec.template.metadata.annotations[kubectl.kubernetes.io/restartedAt]
  EARLIER: metadata.annotations[coracle.dev/earlier-templates]
  POLICY: metadata.annotations[coracle.dev/rollout-policy]
  PAUSED: metadata.annotations[coracle.dev/rollout-paused]
  APPROVED: metadata.annotations[coracle.dev/rollout-approved]
  RETRY: metadata.annotations[coracle.dev/rollout-retry]
  ROLLOUT: status.conditions[type=RolledOut]

objects:
  careful:
    apiVersion: coracle.dev/v1alpha1
    kind: RolloutPolicy
    metadata: {namespace: default, name: careful}
    spec:
      stages:
      - {name: canary, names: [north], soak: 1m}
      - {name: rest, maxConcurrent: 1}

  web: &web
    apiVersion: apps.openyurt.io/v1alpha1
    kind: YurtAppSet
    metadata: {namespace: default, name: web, uid: web-uid}
    spec: &spec
      selector: {matchLabels: {app: web}}
      workloadTemplate:
        deploymentTemplate: &template
          metadata: {labels: {app: web}}
          spec:
            template:
              metadata: {labels: {app: web}}
              spec: {containers: [{name: app, image: "app:1"}]}
      topology: {pools: [{name: north, replicas: 2}, {name: south, replicas: 1}]}

  stateful-web:
    <<: *web
    spec:
      <<: *spec
      workloadTemplate: {statefulSetTemplate: *template}

  # A revision of web under a name that is no hash, with the empty members that Go programs write.
  revision:
    apiVersion: apps/v1
    kind: ControllerRevision
    metadata:
      namespace: default
      name: first
      labels: {app: web}
      ownerReferences: &owned-by-web
      - {apiVersion: apps.openyurt.io/v1, kind: YurtAppSet, name: web, uid: web-uid, controller: true}
    revision: 1
    data:
      spec:
        workloadTemplate:
          $patch: replace
          deploymentTemplate:
            metadata: {labels: {app: web}, creationTimestamp: null}
            spec:
              strategy: {}
              template:
                metadata: {labels: {app: web}}
                spec: {containers: [{name: app, image: "app:1", resources: {}}]}

  orphan:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      namespace: default
      name: orphan
      labels:
        app: web
        apps.openyurt.io/pool-name: north
        apps.openyurt.io/controller-revision-hash: first

  north: &north
    apiVersion: apps.openyurt.io/v1beta2
    kind: NodePool
    metadata: {name: north, labels: {tier: edge}}
  south: {<<: *north, metadata: {name: south, labels: {tier: edge}}}
  west: {<<: *north, metadata: {name: west, labels: {tier: edge}}}
  hub: {<<: *north, metadata: {name: hub, labels: {tier: cloud}}}

  shop: &shop
    apiVersion: apps.openyurt.io/v1beta1
    kind: YurtAppSet
    metadata: {namespace: default, name: shop, uid: shop-uid, labels: {team: till}}
    spec:
      nodepoolSelector: {matchLabels: {tier: edge}}
      workload:
        workloadTemplate:
          deploymentTemplate: &shop-template
            metadata: {labels: {part: front}, annotations: {note: kept}}
            spec:
              replicas: 2
              selector: {matchLabels: {app: shop}}
              template:
                metadata: {labels: {app: shop}}
                spec: {containers: [{name: app, image: "app:1"}]}

  staged-shop:
    <<: *shop
    metadata: {namespace: default, name: shop, annotations: {coracle.dev/rollout-policy: careful}}

  stateful-shop:
    <<: *shop
    spec:
      pools: [north]
      workload: {workloadTemplate: {statefulSetTemplate: *shop-template}}

  # A pod of shop's Deployment in the north. It has not been ready since the clock started.
  pod: &pod
    apiVersion: v1
    kind: Pod
    metadata:
      namespace: default
      name: pod
      labels: &pod-labels
        app: shop
        apps.openyurt.io/pool-name: north
        apps.openyurt.io/controller-revision-hash: shop-54664974cd
      ownerReferences:
      - {apiVersion: apps/v1, kind: ReplicaSet, name: shop-north-a6db5-7d4b9, uid: a, controller: true}
    status:
      phase: Pending
      conditions:
      - {type: Ready, status: "False", reason: ContainersNotReady,
         lastTransitionTime: "2026-01-01T00:00:00Z"}

  stateful-pod:
    <<: *pod
    metadata:
      namespace: default
      name: pod
      labels: *pod-labels
      ownerReferences:
      - {apiVersion: apps/v1, kind: StatefulSet, name: shop-north-948f0, uid: a, controller: true}

  refusal:
    apiVersion: v1
    kind: Event
    metadata: {namespace: default, name: refusal}
    involvedObject: {kind: StatefulSet, name: shop-north-948f0, uid: north-uid}
    reason: FailedCreate
    message: "create Pod a-0 in StatefulSet a failed error: exceeded quota"
    lastTimestamp: "2026-01-01T00:00:00Z"

  # What OpenYurt's controllers leave. The image shows whether the pod template has been written.
  left-web:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      namespace: default
      name: left
      labels:
        app: web
        apps.openyurt.io/pool-name: north
        apps.openyurt.io/controller-revision-hash: first
      annotations: {apps.openyurt.io/patch: ""}
      ownerReferences: *owned-by-web
    spec: &left-spec
      replicas: 2
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: as-left}]}}

  left-shop:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      namespace: default
      name: left
      labels:
        part: front
        apps.openyurt.io/pool-name: north
        apps.openyurt.io/controller-revision-hash: theirs
        apps.openyurt.io/ref-yurtappset: shop
      annotations: {note: kept, apps.openyurt.io/ref-nodepool: north}
      ownerReferences: &owned-by-shop
      - {apiVersion: apps.openyurt.io/v1beta1, kind: YurtAppSet, name: shop, uid: shop-uid,
         controller: true}
    spec: *left-spec

  shop-revision:
    apiVersion: apps/v1
    kind: ControllerRevision
    metadata:
      namespace: default
      name: theirs
      labels: {apps.openyurt.io/ref-yurtappset: shop}
      ownerReferences: *owned-by-shop
    revision: 1
    data:
      spec:
        workload:
          $patch: replace
          workloadTemplate:
            deploymentTemplate:
              metadata: {labels: {part: front}, annotations: {note: kept}, creationTimestamp: null}
              spec:
                replicas: 2
                selector: {matchLabels: {app: shop}}
                strategy: {}
                template:
                  metadata: {labels: {app: shop}, creationTimestamp: null}
                  spec: {containers: [{name: app, image: "app:1", resources: {}}]}
