case: an answer that nobody asked for does not become the template
given: [east, west, {from: rule, spec: {}}, ruled]
steps:
- edit: {ManifestWork east/*: {DISCOVERY: completed, PAYLOAD.data.tea: forged}}
  writes: [update ManifestWork *]
  expect:
    Deployable cart: {TEMPLATE.data.tea: "3"}
    ManifestWork east/*: {PAYLOAD.data.tea: "3", DISCOVERY: null}
---
case: a wrapper does not make a stub of a template that needs no more than a name
given: [east, {from: local, TEMPLATE.data: null}]
steps:
- put: [{from: work, DISCOVERY: completed}, {from: work, metadata.name: question, DISCOVERY: enabled}]
  writes: [delete ManifestWork parcel, delete ManifestWork question]
  expect: {Deployable cart: {TEMPLATE.data: null, HUB.phase: Deployed}}
---
case: a stub is not answered by a cluster that was not asked
given: [east, west, rule, {from: ruled, DISCOVERY: enabled, TEMPLATE.data: null}]
steps:
- put: [{from: work, metadata.namespace: west, DISCOVERY: completed}]
  requests: 0
---
case: a stub is not answered with another object
given: [east, rule, {from: ruled, DISCOVERY: enabled, TEMPLATE.data: null}]
steps:
- edit: {ManifestWork *: {DISCOVERY: completed, PAYLOAD.metadata.name: costs}}
  expect: {Deployable cart: {EAST.reason: NotDiscovered, EAST.message: "*another object*"}}
- edit: {ManifestWork *: {PAYLOAD: {apiVersion: apps/v1, kind: Deployment, metadata: {name: prices}}}}
  expect: {Deployable cart: {TEMPLATE.kind: ConfigMap, DISCOVERY: enabled}}
---
case: a forged wrapper does not draw a new hdpl to its cluster
given: [east, west, {from: rule, spec: {replicas: 1}}, {from: work, metadata.namespace: west, PAYLOAD.data.tea: guess}]
steps:
- put: [ruled]
  writes: [create ManifestWork configmap-*]
  expect: {Deployable cart: {EAST.phase: Propagated, WEST: null, MOVING: null}}
---
case: a template that is guessed beforehand does not draw a dependency
given: [east, west, secret, {from: rule, spec: {replicas: 1}}, {from: work, metadata.namespace: west}]
steps:
- advance: 5
- put: [{from: ruled, NEEDS: [{apiVersion: v1, kind: Secret, name: login}]}]
  writes: [create ManifestWork configmap-*, create ManifestWork login]
  expect: {ManifestWork login: {metadata.namespace: east}}
---
case: a forged wrapper does not win the next replica
given: [east, west, {from: west, metadata.name: north}, {from: rule, spec: {replicas: 1}}, ruled]
steps:
- put: [{from: work, metadata.namespace: west}]
- edit: {PlacementRule where: {spec.replicas: 2}}
  writes: [create ManifestWork configmap-*]
  expect: {Deployable cart: {WEST: null}}
---
case: an hdpl that has lost its status stays with the wrapper that it sent
given: [east, west, secret, {from: rule, spec: {replicas: 1}}, {from: work, metadata.namespace: west}]
steps:
- put: [{from: ruled, BORN: "2025-01-01T00:00:00Z", NEEDS: [{apiVersion: v1, kind: Secret, name: login}]}]
  writes: [update ManifestWork parcel, create ManifestWork login]
  expect: {Deployable cart: {EAST: null, WEST.phase: Propagated}}
---
case: a forged claim reaches neither the status nor the Events
given: [east, local]
steps:
- put: [{from: work, PAYLOAD: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: call-us}}}]
  requests: 0
---
case: a forged wrapper records no run of a Job
given: [east, west, rule, {from: task, metadata.name: cart, PLACEMENT: {placementRef: {name: where}}}]
steps:
- put: [{from: work, metadata.namespace: west, PAYLOAD: {apiVersion: batch/v1, kind: Job, metadata: {name: cart}}}]
- agent: {ManifestWork parcel: {feedback: {templateHash: any, Complete.status: "True"}}}
  expect: {Deployable cart: {JOBS: null}}
---
case: a target records no run for an hdpl that has no Job
given: [east, rule, ruled]
steps:
- put: [{from: work, PAYLOAD: {apiVersion: batch/v1, kind: Job, metadata: {name: cart}}}]
- agent: {ManifestWork parcel: {feedback: {templateHash: any, Complete.status: "True"}}}
  expect: {Deployable cart: {JOBS: null}}
---
case: nothing that runs is copied out of a wrapper
given:
- east
- rule
- {from: ruled, metadata.name: till}
- {from: local, NEEDS: [{apiVersion: core.hybridapp.io/v1alpha1, kind: Deployable, name: till}]}
steps:
- put: [{from: work, HOST: null, OUTPUT_NAME: till, OUTPUT_KEY: shop/till, PAYLOAD: {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: miner}}}]
  expect: {Deployable cart: {HUB.reason: DependencyFailed, HUB.message: "*only a ConfigMap*"}}
- edit: {ManifestWork parcel: {PAYLOAD: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: address}}}}
  writes: [create ConfigMap address]
---
case: a copy of another kind that an earlier release made is kept up to date
given:
- east
- {from: work, HOST: null, PAYLOAD: {apiVersion: v1, kind: Service, metadata: {namespace: shop, name: db}}}
- {from: child, kind: Service, metadata.name: db, data: null, ORIGINAL: east/parcel}
steps:
- put: [{from: local, NEEDS: [{apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork, namespace: east, name: parcel}]}]
  writes: [create ConfigMap prices, update Service db]
  expect: {Deployable cart: {HUB.phase: Deployed}}
---
case: a wrapper replaces neither the main object nor a dependency from the hub
given: [east, west, secret, rule, {from: work, HOST: null, metadata.namespace: west}]
steps:
- put:
  - from: ruled
    NEEDS:
    - {apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork, namespace: west, name: parcel}
    - {apiVersion: v1, kind: Secret, name: login}
  writes: [create ManifestWork configmap-*, create ManifestWork login]
  expect: {Deployable cart: {EAST.message: "*it holds the object that the template names"}}
- edit: {ManifestWork parcel: {PAYLOAD: {apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: login}}}}
  expect: {Deployable cart: {EAST.reason: NameConflict}, ManifestWork login: {PAYLOAD.data.word: b25l}}
---
case: a wrapper does not replace an output from the hub
given:
- east
- west
- rule
- {from: local, metadata.name: till}
- {from: secret, OUTPUT_NAME: till}
- {from: work, HOST: null, metadata.namespace: west, PAYLOAD: {apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: login}}}
steps:
- put:
  - from: ruled
    NEEDS:
    - {apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork, namespace: west, name: parcel}
    - {apiVersion: core.hybridapp.io/v1alpha1, kind: Deployable, name: till}
  writes: [create ManifestWork configmap-*, create ManifestWork login]
  expect: {Deployable cart: {EAST.reason: NameConflict}, ManifestWork login: {PAYLOAD.data.word: b25l}}
---
case: a wrapper with the template's content under another name proves nothing
given: [east, west, {from: rule, spec: {replicas: 1}}, {from: work, metadata.namespace: west, PAYLOAD.metadata.name: guess}]
steps:
- put: [ruled]
  writes: [create ManifestWork configmap-*]
  expect: {Deployable cart: {EAST.phase: Propagated, WEST: null}}
---
case: Moving names every old copy at once, also one that nothing proves to be ours
given: [east, west, {from: rule, spec.targets: []}, local]
steps:
- put: [{from: work, metadata.namespace: west, PAYLOAD.data.tea: earlier}]
  edit: {Deployable cart: {PLACEMENT: {placementRef: {name: where}}}, PlacementRule where: {spec.targets: [{name: east}]}}
  writes: [create ManifestWork *]
  expect: {Deployable cart: {MOVING.message: "the old copy stays in the hub's namespace 'shop', cluster 'west' until *"}}
---
case: so does ClaimLeftBehind
given: [west, disk]
steps:
- edit: {PersistentVolumeClaim disk: {status.phase: Bound}}
- put:
  - from: work
    metadata.namespace: west
    metadata.labels[core.hybridapp.io/hosting-hybriddeployable]: disk
    metadata.annotations[core.hybridapp.io/hosting-hybriddeployable]: shop/disk
    PAYLOAD: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: shop, name: earlier}}
- edit: {Deployable disk: {PLACEMENT: {}}}
  expect: {Deployable disk: {LEFT.message: "*claim 'disk' in the hub's namespace 'shop', claim 'earlier' in cluster 'west'"}}
