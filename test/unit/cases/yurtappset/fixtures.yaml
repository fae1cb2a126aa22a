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

objects:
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
      ownerReferences:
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
