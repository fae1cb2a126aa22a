paths:
  PLACEMENT: spec.placement
  TEMPLATE: spec.hybridtemplates[0].template
  NEEDS: spec.dependencies
  TARGETS: status.perDeployerStatus
  HUB: status.perDeployerStatus[shop/kubernetes]
  EAST: status.perDeployerStatus[east/east]
  WEST: status.perDeployerStatus[west/west]
  PAYLOAD: spec.workload.manifests[0]
  CONTROLLED: metadata.labels[core.hybridapp.io/controlled-by]
  HOST_NAME: metadata.labels[core.hybridapp.io/hosting-hybriddeployable]
  HOST: metadata.annotations[core.hybridapp.io/hosting-hybriddeployable]
  HASH: metadata.annotations[coracle.dev/template-hash]
  DISCOVERY: metadata.annotations[core.hybridapp.io/hybrid-discovery]
  ASKED: metadata.annotations[coracle.dev/asked-clusters]
  ADOPT: metadata.annotations[coracle.dev/adopt]
  APPLIED: status.resourceStatus.manifests[0].conditions[0]
  ORIGINAL: metadata.annotations[core.hybridapp.io/dependency-from]
  OUTPUT_NAME: metadata.labels[core.hybridapp.io/output-of]
  OUTPUT_KEY: metadata.annotations[core.hybridapp.io/output-of]
  IN_CLUSTER: metadata.annotations[core.hybridapp.io/deployer-in-cluster]
  READY: status.conditions[type=Ready]
  STALLED: status.conditions[type=Stalled]
  RECONCILING: status.conditions[type=Reconciling]
  MOVING: status.conditions[type=Moving]
  LEFT: status.conditions[type=ClaimLeftBehind]
  STRATEGY: spec.manifestConfigs[0].updateStrategy
  JOBS: metadata.annotations[coracle.dev/finished-jobs]
  BORN: metadata.creationTimestamp
  DIED: metadata.deletionTimestamp
  POLICY: metadata.annotations[coracle.dev/rollout-policy]
  APPROVED: metadata.annotations[coracle.dev/rollout-approved]
  ROLLOUT: status.conditions[type=RolledOut]
objects:
  careful:
    apiVersion: coracle.dev/v1alpha1
    kind: RolloutPolicy
    metadata: {namespace: shop, name: careful}
    spec:
      stages: [{name: canary, selector: {matchLabels: {tier: gold}}, soak: 1m}]
  # On the hub, through the implicit deployer.
  local:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    metadata: {namespace: shop, name: cart, finalizers: [coracle.dev/hybrid-children]}
    spec:
      hybridtemplates:
      - template: {apiVersion: v1, kind: ConfigMap, metadata: {name: prices}, data: {tea: "3"}}
      placement: {deployers: [{name: kubernetes}]}
  # Wherever the rule "where" says.
  ruled:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    metadata: {namespace: shop, name: cart, finalizers: [coracle.dev/hybrid-children]}
    spec:
      hybridtemplates:
      - template: {apiVersion: v1, kind: ConfigMap, metadata: {name: prices}, data: {tea: "3"}}
      placement: {placementRef: {name: where}}
  # Three more on the hub, and the Application that holds all with their label.
  web:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    metadata: {namespace: shop, name: web, labels: {app: shop}, finalizers: [coracle.dev/hybrid-children]}
    spec:
      hybridtemplates:
      - template: {apiVersion: apps/v1, kind: Deployment, spec: {replicas: 1}}
      placement: {deployers: [{name: kubernetes}]}
  disk:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    metadata: {namespace: shop, name: disk, finalizers: [coracle.dev/hybrid-children]}
    spec:
      hybridtemplates:
      - template: {apiVersion: v1, kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteOnce]}}
      placement: {deployers: [{name: kubernetes}]}
  task:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    metadata: {namespace: shop, name: task, finalizers: [coracle.dev/hybrid-children]}
    spec:
      hybridtemplates:
      - template: {apiVersion: batch/v1, kind: Job, spec: {template: {spec: {containers: [{name: a, image: "a:1"}]}}}}
      placement: {deployers: [{name: kubernetes}]}
  app:
    apiVersion: app.k8s.io/v1beta1
    kind: Application
    metadata: {namespace: shop, name: shop}
    spec:
      selector: {matchLabels: {app: shop}}
      componentKinds: [{group: core.hybridapp.io, kind: Deployable}]
  placement:
    apiVersion: cluster.open-cluster-management.io/v1beta1
    kind: Placement
    metadata: {namespace: shop, name: where}
    status: {numberOfSelectedClusters: 1}
  decision:
    apiVersion: cluster.open-cluster-management.io/v1beta1
    kind: PlacementDecision
    metadata: {namespace: shop, name: first, labels: {cluster.open-cluster-management.io/placement: where}}
    status: {decisions: [{clusterName: east}]}
  rule:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: PlacementRule
    metadata: {namespace: shop, name: where}
    spec: {targets: [{name: east}]}
  old-rule:
    apiVersion: apps.open-cluster-management.io/v1
    kind: PlacementRule
    metadata: {namespace: shop, name: where}
    spec: {clusters: [{name: east}]}
  east:
    apiVersion: cluster.open-cluster-management.io/v1
    kind: ManagedCluster
    metadata: {name: east, labels: {tier: gold}}
  west:
    apiVersion: cluster.open-cluster-management.io/v1
    kind: ManagedCluster
    metadata: {name: west}
  old-east:
    apiVersion: clusterregistry.k8s.io/v1alpha1
    kind: Cluster
    metadata: {namespace: east-ns, name: east, labels: {tier: gold}}
  old-west:
    apiVersion: clusterregistry.k8s.io/v1alpha1
    kind: Cluster
    metadata: {namespace: west-ns, name: west}
  deployer:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployer
    metadata: {namespace: shop, name: main, labels: {role: main}}
    spec: {type: kubernetes}
  set:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: DeployerSet
    metadata: {namespace: east, name: east}
    spec:
      deployers:
      - {key: ops/vms, spec: {type: kubevirt, scope: Cluster}}
      - {key: ops/pods, spec: {type: kubernetes}}
  map:
    apiVersion: v1
    kind: ConfigMap
    metadata: {namespace: shop, name: prices}
    data: {tea: "9"}
  secret:
    apiVersion: v1
    kind: Secret
    metadata: {namespace: shop, name: login}
    data: {word: b25l}
  child:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      namespace: shop
      name: prices
      labels:
        core.hybridapp.io/controlled-by: hybriddeployable
        core.hybridapp.io/hosting-hybriddeployable: cart
      annotations: {core.hybridapp.io/hosting-hybriddeployable: shop/cart}
    data: {tea: "9"}
  # A child, until its HOST is taken away.
  work:
    apiVersion: work.open-cluster-management.io/v1
    kind: ManifestWork
    metadata:
      namespace: east
      name: parcel
      labels:
        core.hybridapp.io/controlled-by: hybriddeployable
        core.hybridapp.io/hosting-hybriddeployable: cart
      annotations: {core.hybridapp.io/hosting-hybriddeployable: shop/cart}
    spec:
      workload:
        manifests:
        - {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: prices}, data: {tea: "3"}}
  old-work:
    apiVersion: apps.open-cluster-management.io/v1
    kind: Deployable
    metadata:
      namespace: east-ns
      name: parcel
      labels:
        core.hybridapp.io/controlled-by: hybriddeployable
        core.hybridapp.io/hosting-hybriddeployable: cart
      annotations: {core.hybridapp.io/hosting-hybriddeployable: shop/cart}
    spec:
      template: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: prices}, data: {tea: "3"}}
