paths:
  DISCOVERY: metadata.annotations[core.hybridapp.io/hybrid-discovery]
  SCOPE: metadata.annotations[core.hybridapp.io/hybrid-discovery-clusterscoped]
  TARGET: metadata.annotations[tools.hybridapp.io/hybrid-discovery-target]
  ASSEMBLE: metadata.annotations[tools.hybridapp.io/hybrid-discovery-create-assembler]
  SOURCE: metadata.annotations[core.hybridapp.io/source-object]
  PAYLOADS: spec.workload.manifests
  PAYLOAD: spec.workload.manifests[0]
  RULE: metadata.annotations[coracle.dev/placement]
  READY: status.conditions[type=Ready]
  STALLED: status.conditions[type=Stalled]
  EAST: status.perDeployerStatus[east/east]
  PARTS: status.components

objects:
  cart:
    apiVersion: app.k8s.io/v1beta1
    kind: Application
    metadata:
      namespace: shop
      name: cart
      labels: {app: cart}
      annotations: {core.hybridapp.io/hybrid-discovery: enabled}
    spec:
      selector: {matchLabels: {app: cart}}
      componentKinds: [{group: "", kind: Service}, {group: apps, kind: Deployment}]
  assembled:
    apiVersion: app.k8s.io/v1beta1
    kind: Application
    metadata: {namespace: shop, name: cart}
    spec:
      selector: {matchLabels: {app: cart}}
      componentKinds: [{group: core.hybridapp.io, kind: Deployable}]

  east: &cluster
    apiVersion: cluster.open-cluster-management.io/v1
    kind: ManagedCluster
    metadata: {name: east}
  west: {<<: *cluster, metadata: {name: west}}
  joined: # by Coracle's agent
    <<: *cluster
    status: {conditions: [{type: coracle.dev/AgentConnected, status: "True"}]}
  local: {<<: *cluster, metadata: {name: local-cluster}}

  old-east: &registered
    apiVersion: clusterregistry.k8s.io/v1alpha1
    kind: Cluster
    metadata: {namespace: east-ns, name: east}
  old-west: {<<: *registered, metadata: {namespace: west-ns, name: west}}

  # A wrapper of the Application under another name than Coracle would choose.
  sent:
    apiVersion: work.open-cluster-management.io/v1
    kind: ManifestWork
    metadata:
      namespace: east
      name: sent
      labels: {app: cart}
      annotations: {core.hybridapp.io/source-object: shop/cart}
    spec:
      workload:
        manifests:
        - &copy
          apiVersion: app.k8s.io/v1beta1
          kind: Application
          metadata:
            namespace: shop
            name: cart
            labels: {app: cart}
            annotations: {core.hybridapp.io/hybrid-discovery: enabled}
          spec:
            selector: {matchLabels: {app: cart}}
            componentKinds: [{group: "", kind: Service}, {group: apps, kind: Deployment}]
  old-sent:
    apiVersion: apps.open-cluster-management.io/v1
    kind: Deployable
    metadata:
      namespace: east-ns
      name: sent
      labels: {app: cart}
      annotations: {core.hybridapp.io/source-object: shop/cart}
    spec: {template: *copy}

  db: &db
    apiVersion: v1
    kind: Service
    metadata: {namespace: shop, name: db, labels: {app: cart}}
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: shop, name: web, labels: {app: cart}}
  hdpl:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    metadata: {namespace: shop, name: part, labels: {app: cart}}

  # What an agent reports.
  found:
    apiVersion: work.open-cluster-management.io/v1
    kind: ManifestWork
    metadata: {namespace: east, name: found, labels: {app: cart}}
    spec: {workload: {manifests: [*db]}}
  old-found:
    apiVersion: apps.open-cluster-management.io/v1
    kind: Deployable
    metadata: {namespace: east-ns, name: found, labels: {app: cart}}
    spec: {template: *db}

  assembler:
    apiVersion: tools.hybridapp.io/v1alpha1
    kind: ApplicationAssembler
    metadata: {namespace: shop, name: cart}
