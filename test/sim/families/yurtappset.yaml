family: pools written in the set
restores: [Deployment, StatefulSet, ControllerRevision]
objects:
  web:
    apiVersion: apps.openyurt.io/v1alpha1
    kind: YurtAppSet
    metadata: {namespace: edge, name: web}
    spec:
      revisionHistoryLimit: 1
      selector: {matchLabels: {app: web}}
      workloadTemplate:
        deploymentTemplate: &one
          metadata: {labels: {app: web}}
          spec:
            template:
              metadata: {labels: {app: web}}
              spec: {containers: [{name: c, image: "web:1"}]}
      topology:
        pools: [&north {name: north, replicas: 2}, &south {name: south, replicas: 1}]
strangers:
  # It matches the selector, but no set made it.
  lookalike:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: edge, name: web, labels: {app: web}}
  # A pool's workload in all but its namespace.
  neighbour:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      namespace: other
      name: web-north-bcdfg
      labels:
        app: web
        apps.openyurt.io/pool-name: north
        apps.openyurt.io/controller-revision-hash: web-1
moves:
- set: web
  path: spec.topology.pools
  to:
  - []
  - [*north]
  - [*north, *south]
  - [{name: north, replicas: 0}, *south, {name: west, replicas: 1}]
  - [*north, {name: south, patch: {spec: {template: {spec: {containers: [{name: c, image: "web:9"}]}}}}}]
- set: web
  path: spec.workloadTemplate
  to:
  - deploymentTemplate: *one
  - statefulSetTemplate: *one
  - deploymentTemplate: &two
      metadata: {labels: {app: web}}
      spec:
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: c, image: "web:2"}]}
  - statefulSetTemplate: *two
- {set: web, path: spec.revisionHistoryLimit, to: [0, 3]}
- {set: web, path: spec.revisionHistoryLimit, to: [-1], alone: true}
- {recreate: web}
- {toggle: web}
- {toggle: lookalike}
- {crd: web, alone: true}
---
family: pools from NodePools
restores: [Deployment, ControllerRevision]
objects:
  city: &pool
    apiVersion: apps.openyurt.io/v1beta2
    kind: NodePool
    metadata: {name: city, labels: {tier: edge, size: large}}
  harbour: {<<: *pool, metadata: {name: harbour, labels: {tier: edge}}}
  api:
    apiVersion: apps.openyurt.io/v1beta1
    kind: YurtAppSet
    metadata: {namespace: edge, name: api}
    spec:
      nodepoolSelector: {matchLabels: {tier: edge}}
      workload:
        workloadTemplate:
          deploymentTemplate:
            spec:
              replicas: 1
              selector: {matchLabels: {app: api}}
              template:
                metadata: {labels: {app: api}}
                spec: {containers: [{name: c, image: "api:1"}]}
        workloadTweaks:
        - {nodepoolSelector: {matchLabels: {size: large}}, tweaks: {replicas: 3}}
later:
  island: {<<: *pool, metadata: {name: island, labels: {tier: edge}}}
moves:
- {set: city, path: metadata.labels.size, to: [large, small]}
- {set: harbour, path: metadata.labels.tier, to: [edge, cloud]}
- {toggle: island}
- {recreate: city}
- {set: api, path: spec.pools, to: [[harbour], [nowhere], null]}
- set: api
  path: spec.workload.workloadTemplate.deploymentTemplate.spec.template.spec.containers[0].image
  to: ["api:1", "api:2"]
- set: api
  path: spec.workload.workloadTweaks[0].tweaks.patches
  to: [[{operation: remove, path: /spec/absent}], null]
  alone: true
- {recreate: api}
