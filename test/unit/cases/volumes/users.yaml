case: an edited template releases its claim with its last pod
given: [disk, data, web, web-rs, web-pod]
steps:
- edit: {Deployment web: {POD.volumes: [], spec.replicas: 5}}
  expect: {PersistentVolumeClaimRuntime data: {"USERS[0].kind": Deployment, "USERS[0].replicas": 1, "USERS[1]": null}}
- edit:
    Pod web-1-a:
      metadata.deletionTimestamp: "2026-01-01T00:00:00Z"
      status.containerStatuses: [{state: {running: {startedAt: "2026-01-01T00:00:00Z"}}}]
- edit: {Pod web-1-a: {status.containerStatuses: [{state: {terminated: {}}}]}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {USERS: [], Spec.mountedNodes: [], Spec.status: [Available]}}
---
case: what an owner leaves behind stands for itself while its pods live
given: [disk, data, {from: web, POD.volumes: []}, {from: web-rs, POD.volumes: []}, web-pod]
steps:
- expect: {PersistentVolumeClaimRuntime data: {"USERS[0].name": web}}
- delete: [Deployment web]
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[0].name": web-1}}
- put: [{from: web-rs, metadata.uid: another, spec.replicas: 9}]
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[0].name": web-1-a, "USERS[1]": null}}
---
case: a ReplicaSet or pod of any other controller is a root
given: [disk, data]
steps:
- put: [{from: web-rs, "metadata.ownerReferences[0].apiVersion": other.io/v1, spec.replicas: 4}, web-pod]
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[0].name": web-1, "USERS[0].replicas": 4, "USERS[1]": null}}
---
case: a Job holds its claim until it finishes
given: [disk, data, {from: job, spec.parallelism: 5, spec.completions: 2}]
steps:
- expect: {PersistentVolumeClaimRuntime data: {"USERS[0].replicas": 2}}
- edit: {Job backup: {spec.suspend: true}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[0].replicas": 0}}
- edit: {Job backup: {status.conditions: [{type: Complete, status: "True"}]}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {USERS: []}}
---
case: a pod is read-only if each of its volumes is, and is on a node once it has them
given: [disk, data]
steps:
- put: [{from: pod, "spec.volumes[0].persistentVolumeClaim.readOnly": true, spec.nodeName: n}, agent]
  writes: [update PersistentVolumeClaimRuntime data]
  expect:
    PersistentVolumeClaimRuntime data:
      {"USERS[0].kind": DaemonSet, "USERS[0].replicas": null, "USERS[1].readOnly": true, Spec.mountedNodes: []}
- edit:
    Pod shell:
      spec.volumes:
      - {name: a, persistentVolumeClaim: {claimName: data}}
      - {name: b, persistentVolumeClaim: {claimName: data, readOnly: true}}
      spec.nodeName: node-a
      status.conditions: [{type: PodReadyToStartContainers, status: "True"}]
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[1].readOnly": false, "USERS[1].replicas": 1, Spec.mountedNodes: [node-a]}}
- edit: {Pod shell: {status.phase: Succeeded}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[1]": null, Spec.mountedNodes: []}}
---
case: an ephemeral volume's claim is its pod's, by UID
given:
- disk
- {from: data, metadata.name: shell-scratch,
   metadata.ownerReferences: [{apiVersion: v1, kind: Pod, name: shell, uid: shell-uid, controller: true}]}
steps:
- put: [{from: pod, spec.volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {}}}]}]
  writes: [update PersistentVolumeClaimRuntime shell-scratch]
  expect: {PersistentVolumeClaimRuntime shell-scratch: {"USERS[0].name": shell, "USERS[0].readOnly": false}}
- edit: {Pod shell: {metadata.uid: another}}
  writes: [update PersistentVolumeClaimRuntime shell-scratch]
  expect: {PersistentVolumeClaimRuntime shell-scratch: {USERS: []}}
---
case: a claim template declares a claim for each ordinal, and hides a volume
given:
- disk
- data
- {from: data, metadata.name: files-db-0, metadata.uid: a}
- {from: data, metadata.name: files-db-01, metadata.uid: b}
- {from: data, metadata.name: files-db-2, metadata.uid: c}
steps:
- put: [db]
  writes: [update PersistentVolumeClaimRuntime files-db-0]
  expect: {PersistentVolumeClaimRuntime files-db-0: {"USERS[0].name": db, "USERS[0].replicas": 1}}
- edit: {StatefulSet db: {spec.ordinals.start: 1, spec.replicas: 2000000000}}
  writes: [update PersistentVolumeClaimRuntime files-db-0, update PersistentVolumeClaimRuntime files-db-2]
  expect: {PersistentVolumeClaimRuntime files-db-0: {USERS: []}, PersistentVolumeClaimRuntime files-db-2: {"USERS[0].name": db}}
---
case: a TApp counts the instances whose template names the claim
given: [disk, data, tapp]
steps:
- expect: {PersistentVolumeClaimRuntime data: {"USERS[0].replicas": 3, "USERS[0].apiVersion": apps.tkestack.io/v1}}
- edit:
    TApp train:
      spec.replicas: 6
      spec.statuses: {"0": Killed, "9": Killed}
      spec.templates: {"0": reader, "1": reader, "2": missing, "3": default, "7": reader, x: reader}
      spec.templatePool:
        reader: {spec: {volumes: [{persistentVolumeClaim: {claimName: data, readOnly: true}}]}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[0].replicas": 4, "USERS[0].readOnly": false}}
- edit: {TApp train: {spec.defaultTemplateName: reader, "spec.templates[3]": null}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[0].replicas": 4, "USERS[0].readOnly": true}}
- edit: {TApp train: {spec.replicas: 0}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[0].replicas": 0}}
- edit: {TApp train: {spec.defaultTemplateName: missing}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {USERS: []}}
---
case: a completed TApp releases its claims, until an edit starts it again
given:
- disk
- data
- {from: data, metadata.name: own-train-1, metadata.uid: a}
- {from: tapp, apiVersion: tkestack.io/v1, spec.volumeClaimTemplates: [{metadata: {name: own}}]}
steps:
- edit: {TApp train: {status: {appStatus: Succ, observedGeneration: 1}}}
  writes: [update PersistentVolumeClaimRuntime data, update PersistentVolumeClaimRuntime own-train-1]
  expect: {PersistentVolumeClaimRuntime data: {USERS: []}, PersistentVolumeClaimRuntime own-train-1: {USERS: []}}
- edit: {TApp train: {spec.statuses: {"1": Killed}}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[0].replicas": 2, "USERS[0].apiVersion": tkestack.io/v1}}
---
case: a TApp's fields of the wrong type count as absent
given: [disk, data]
steps:
- put:
  - {from: tapp, spec.templates: {"0": 7}, spec.statuses: [Killed], spec.templatePool: x,
     spec.defaultTemplateName: 1, spec.volumeClaimTemplates: {a: b}, status: Succ}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[0].replicas": 3}}
- edit: {TApp train: {spec.replicas: "3"}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[0].replicas": 0}}
- edit: {TApp train: {POD.volumes: {persistentVolumeClaim: {claimName: data}}}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {USERS: []}}
---
case: a TApp's pod is a root while TApps are not served
serve: {TApp.apps.tkestack.io: false, TApp.tkestack.io: false}
given:
- disk
- data
- tapp
- {from: pod,
   metadata.ownerReferences: [{apiVersion: apps.tkestack.io/v1, kind: TApp, name: train, uid: train-uid, controller: true}]}
steps:
- expect: {PersistentVolumeClaimRuntime data: {"USERS[0].kind": Pod, "USERS[1]": null}}
- serve: {TApp.apps.tkestack.io: true}
  advance: 60
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[0].kind": TApp, "USERS[1]": null}}
---
case: a StatefulSet needs no volumes for its claim templates to count
given: [disk, {from: data, metadata.name: files-db-1}, {from: db, POD: {containers: [{name: db}]}}]
steps:
- expect: {PersistentVolumeClaimRuntime files-db-1: {"USERS[0].name": db}}
---
case: a CronJob uses its claim between runs, and while it is suspended
given: [disk, data]
steps:
- put: [{from: nightly, JOB.parallelism: 3, JOB.completions: 2}]
  writes: [update PersistentVolumeClaimRuntime data]
  expect:
    PersistentVolumeClaimRuntime data:
      {Spec.status: [InUse], "USERS[0].kind": CronJob, "USERS[0].replicas": 2, "USERS[0].readOnly": false}
- put: [nightly-job]
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[0].name": nightly, "USERS[1].name": nightly-1}}
- edit: {CronJob nightly: {spec.suspend: true}, Job nightly-1: {status.conditions: [{type: Complete, status: "True"}]}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {Spec.status: [InUse], "USERS[0].replicas": 0, "USERS[1]": null}}
- edit: {CronJob nightly: {JOB.template.spec.volumes: []}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {Spec.status: [Available], USERS: []}}
---
case: a set that is scaled to zero keeps the claims of its claim templates
given:
- disk
- {from: data, metadata.name: files-db-1, metadata.uid: a}
- {from: data, metadata.name: files-train-2, metadata.uid: b}
- db
- {from: tapp, spec.volumeClaimTemplates: [{metadata: {name: files}}]}
steps:
- edit: {StatefulSet db: {spec.replicas: 0}, TApp train: {spec.replicas: 0}}
  writes: [update PersistentVolumeClaimRuntime files-db-1, update PersistentVolumeClaimRuntime files-train-2]
  expect:
    PersistentVolumeClaimRuntime files-db-1: {"USERS[0].name": db, "USERS[0].replicas": 0, "USERS[0].readOnly": false}
    PersistentVolumeClaimRuntime files-train-2: {"USERS[0].name": train, "USERS[0].replicas": 0}
- edit: {StatefulSet db: {spec.replicas: 1}}
  writes: [update PersistentVolumeClaimRuntime files-db-1]
  expect: {PersistentVolumeClaimRuntime files-db-1: {USERS: []}}
---
case: an AppService keeps its claims while it has no workload
given:
- disk
- data
- {from: data, metadata.name: extra, metadata.uid: a}
- {from: data, metadata.name: files-db-1, metadata.uid: b}
- {from: data, metadata.name: files-other-1, metadata.uid: c}
steps:
- put:
  - apiVersion: coracle.dev/v1alpha1
    kind: AppService
    metadata: {namespace: shop, name: db, uid: service-uid}
    spec:
      state: Stopped
      type: StatefulSet
      image: db:1
      storage: [{name: files, mountPath: /files, size: 1Gi}]
      volumes: [{name: data, mountPath: /data, claimName: data}]
      podTemplate: {spec: {volumes: [{name: extra, persistentVolumeClaim: {claimName: extra}}]}}
  writes: [update * data, update * extra, update * files-db-1]
  expect:
    PersistentVolumeClaimRuntime files-db-1: {Spec.status: [InUse], "USERS[0].kind": AppService, "USERS[0].replicas": 0}
- edit: {AppService db: {spec.state: Running}} # It may wait for a dependency.
  writes: []
- put:
  - from: db
    metadata.ownerReferences:
    - {apiVersion: coracle.dev/v1alpha1, kind: AppService, name: db, uid: service-uid, controller: true}
  writes: [update * data, update * extra, update * files-db-1]
  expect: {PersistentVolumeClaimRuntime files-db-1: {"USERS[0].kind": StatefulSet, "USERS[1]": null}}
- edit: {StatefulSet db: {metadata.deletionTimestamp: "2026-01-01T00:00:00Z", metadata.finalizers: [foregroundDeletion]}}
  writes: [update * data, update * extra, update * files-db-1]
  expect: {PersistentVolumeClaimRuntime files-db-1: {"USERS[0].kind": AppService, "USERS[1]": null}}
