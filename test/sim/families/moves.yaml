family: Deployables that move between the hub and clusters
conditions: true
finalizers: true
restores: [ManifestWork, Job]
objects:
  east: &cluster
    apiVersion: cluster.open-cluster-management.io/v1
    kind: ManagedCluster
    metadata: {name: east}
  west: {<<: *cluster, metadata: {name: west, annotations: {test.coracle.dev/bare: ""}}}
  rule:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: PlacementRule
    metadata: {namespace: shop, name: where}
    spec: &east {targets: [{name: east}]}
  web: &deployable
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    metadata: {namespace: shop, name: web}
    spec:
      placement: &ruled {placementRef: {name: where}}
      hybridtemplates:
      - template:
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web}
          spec: {replicas: 1, template: {spec: {containers: [{name: c, image: one}]}}}
  disk:
    <<: *deployable
    metadata: {namespace: shop, name: disk}
    spec:
      placement: *ruled
      hybridtemplates:
      - template:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: disk}
          spec: {accessModes: [ReadWriteOnce]}
  setup:
    <<: *deployable
    metadata: {namespace: shop, name: setup}
    spec:
      placement: *ruled
      hybridtemplates:
      - template:
          apiVersion: batch/v1
          kind: Job
          metadata: {name: setup}
          spec: {ttlSecondsAfterFinished: 1, template: {spec: {containers: [{name: c, image: one}]}}}
moves:
- {set: rule, path: spec, to: [&hub {deployerType: kubernetes}, *east]}
- {set: rule, path: spec, to: [*hub, &west {targets: [{name: west}]}]}
- {set: rule, path: spec, to: [*east, *west, {targets: [{name: east}, {name: west}]}]}
- {set: rule, path: spec, to: [*hub, *east, {targets: [{name: wets}]}]}
- set: web
  path: &image "spec.hybridtemplates[0].template.spec.template.spec.containers[0].image"
  to: [one, two, three, four, broken]
- {set: web, path: "spec.hybridtemplates[0].template.metadata.name", to: [web, www]}
- {set: setup, path: *image, to: [one, two, three, four, broken]}
- set: east
  path: &trouble "metadata.annotations[test.coracle.dev/trouble]"
  to: &troubles [offline, silent, refusing, down, diskless, null, null]
- {set: west, path: *trouble, to: *troubles}
- {set: disk, path: spec.placement, to: [*ruled, {}]}
- {recreate: disk}
races:
- {set: rule, path: spec, to: [*hub, *east, *west]}
- {set: rule, path: spec, to: [*hub, *west, {targets: [{name: east}, {name: west}], replicas: 1}]}
---
family: an Application that moves as one
conditions: true
finalizers: true
restores: [ManifestWork, Job]
objects:
  east: &cluster
    apiVersion: cluster.open-cluster-management.io/v1
    kind: ManagedCluster
    metadata: {name: east}
  west: {<<: *cluster, metadata: {name: west, annotations: {test.coracle.dev/bare: ""}}}
  home: &rule
    apiVersion: core.hybridapp.io/v1alpha1
    kind: PlacementRule
    metadata: {namespace: press, name: home}
    spec: {deployerType: kubernetes}
  away: {<<: *rule, metadata: {namespace: press, name: away}, spec: {targets: [{name: west}]}}
  placement:
    apiVersion: cluster.open-cluster-management.io/v1beta1
    kind: Placement
    metadata: {namespace: press, name: chosen}
    status: {numberOfSelectedClusters: 1}
  decision:
    apiVersion: cluster.open-cluster-management.io/v1beta1
    kind: PlacementDecision
    metadata:
      namespace: press
      name: chosen
      labels: {cluster.open-cluster-management.io/placement: chosen}
    status: {decisions: [{clusterName: east}]}
  blog:
    apiVersion: app.k8s.io/v1beta1
    kind: Application
    metadata: {namespace: press, name: blog}
    spec:
      selector: {matchLabels: &labels {app: blog}}
      componentKinds: [{group: core.hybridapp.io, kind: Deployable}]
  web: &deployable
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    metadata: {namespace: press, name: web, labels: *labels}
    spec:
      placement: &home {placementRef: {name: home}}
      hybridtemplates:
      - template:
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web}
          spec:
            replicas: 1
            template:
              spec:
                containers: [{name: c, image: one}]
                volumes: [{name: v, persistentVolumeClaim: {claimName: disk}}]
  disk:
    <<: *deployable
    metadata: {namespace: press, name: disk, labels: *labels}
    spec:
      placement: *home
      hybridtemplates:
      - template:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: disk}
          spec: {accessModes: [ReadWriteOnce], storageClassName: lazy}
  pages:
    <<: *deployable
    metadata: {namespace: press, name: pages, labels: *labels}
    spec:
      placement: *home
      hybridtemplates:
      - template: {apiVersion: v1, kind: ConfigMap, metadata: {name: pages}, data: {index: one}}
  setup:
    <<: *deployable
    metadata: {namespace: press, name: setup, labels: *labels}
    spec:
      placement: *home
      hybridtemplates:
      - template:
          apiVersion: batch/v1
          kind: Job
          metadata: {name: setup}
          spec: {template: {spec: {containers: [{name: c, image: one}]}}}
moves:
- &departure {set: blog, path: &placement "metadata.annotations[coracle.dev/placement]", to: [away, chosen]}
- {set: blog, path: *placement, to: [home, away]}
- {set: blog, path: *placement, to: [home, chosen, awya]}
- {set: decision, path: status.decisions, to: [[{clusterName: east}], [{clusterName: west}], []]}
- set: away
  path: spec.targets
  to: [[{name: east}], [{name: west}], [{name: east}, {name: west}], [{name: wets}]]
- {set: home, path: spec, to: [{deployerType: kubernetes}, {targets: [{name: east}]}]}
- set: web
  path: spec.hybridtemplates[0].template.spec.template.spec.containers[0].image
  to: [one, two, three, four, broken]
- {set: pages, path: "spec.hybridtemplates[0].template.data.index", to: [one, two]}
- set: east
  path: &trouble "metadata.annotations[test.coracle.dev/trouble]"
  to: &troubles [offline, silent, refusing, down, diskless, null, null]
- {set: west, path: *trouble, to: *troubles}
races:
- *departure
- {set: blog, path: *placement, to: [home, away, chosen]}
