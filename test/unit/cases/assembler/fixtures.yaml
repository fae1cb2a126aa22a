paths:
  HUB: spec.hubComponents
  REMOTE: spec.managedClustersComponents
  TYPE: spec.hybridtemplates[0].deployerType
  TEMPLATE: spec.hybridtemplates[0].template
  PLACE: spec.placement
  PAYLOAD: spec.workload.manifests[0]
  MEMBER: metadata.labels[tools.hybridapp.io/application-app-uid]
  FROM: metadata.annotations[coracle.dev/assembled-from]
  HOST: metadata.annotations[core.hybridapp.io/hosting-hybriddeployable]
  DISCOVERY: metadata.annotations[core.hybridapp.io/hybrid-discovery]
  WANTS: metadata.annotations[core.hybridapp.io/deployer-type]
  ORIGINAL: metadata.annotations[core.hybridapp.io/dependency-from]
  READY: status.conditions[type=Ready]
  STALLED: status.conditions[type=Stalled]
  LISTED: status.hybridDeployables

objects:
  blog: &assembler
    apiVersion: tools.hybridapp.io/v1alpha1
    kind: ApplicationAssembler
    metadata: {namespace: press, name: blog, uid: blog-uid}
    spec: {hubComponents: [{apiVersion: v1, kind: Service, name: web}]}
  empty: {<<: *assembler, spec: {}}
  remote:
    <<: *assembler
    spec: {managedClustersComponents: [{cluster: oslo, components: [{name: found}]}]}
  stub:
    <<: *assembler
    spec:
      managedClustersComponents:
      - {cluster: oslo, components: [{apiVersion: v1, kind: Service, name: feed}]}
  app:
    apiVersion: app.k8s.io/v1beta1
    kind: Application
    metadata: {namespace: press, name: blog, uid: app-uid}

  web:
    apiVersion: v1
    kind: Service
    metadata: {namespace: press, name: web, labels: {tier: front}}
    spec: {clusterIP: 192.0.2.7, ports: [{port: 80}]}
    status: {loadBalancer: {}}
  theme: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: press, name: theme}, data: {ink: red}}
  login: {apiVersion: v1, kind: Secret, metadata: {namespace: press, name: login}, data: {pin: MTIzNA==}}

  handmade:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    metadata: {namespace: press, name: handmade}
    spec:
      hybridtemplates:
      - deployerType: kubernetes
        template: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 81}]}}
  metal:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployer
    metadata: {namespace: press, name: metal}
    spec: {type: metal, capabilities: [{apiGroups: [""], resources: [services]}]}

  oslo: {apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster, metadata: {name: oslo}}
  found:
    apiVersion: work.open-cluster-management.io/v1
    kind: ManifestWork
    metadata: {namespace: oslo, name: found}
    spec:
      workload:
        manifests:
        - &feed
          apiVersion: v1
          kind: Service
          metadata: {namespace: press, name: feed, uid: far-away}
          spec: {clusterIP: 192.0.2.8, ports: [{port: 82}]}
  rule:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: PlacementRule
    metadata: {namespace: press, name: north}
    spec: {targets: [{name: oslo}]}

  old-oslo: {apiVersion: clusterregistry.k8s.io/v1alpha1, kind: Cluster, metadata: {namespace: oslo, name: oslo}}
  old-found:
    apiVersion: apps.open-cluster-management.io/v1
    kind: Deployable
    metadata: {namespace: oslo, name: found}
    spec: {template: *feed}
  old-rule:
    apiVersion: apps.open-cluster-management.io/v1
    kind: PlacementRule
    metadata: {namespace: press, name: north}
    spec: {clusters: [{name: oslo}]}
