case: a claim gets its object in one write
given: [disk, web, web-rs, web-pod, attachment]
steps:
- put: [data]
  writes: [create PersistentVolumeClaimRuntime data]
  requests: 1
  expect:
    PersistentVolumeClaimRuntime data:
      metadata.ownerReferences:
      - {apiVersion: v1, kind: PersistentVolumeClaim, name: data, uid: data-uid}
      Spec:
        status: [InUse]
        mountedNodes: [node-a, node-b]
        usageBytes: 0
        workloads:
        - {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web, uid: web-uid,
           readOnly: false, replicas: 1, timestamp: "2026-01-01T00:00:00Z"}
- advance: 3600
  edit: {Deployment web: {spec.replicas: 0}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"USERS[0].replicas": 0, "USERS[0].timestamp": "2026-01-01T00:00:00Z"}}
---
case: the status follows the claim and its volume
given: [{from: data, status: null}]
steps:
- expect: {PersistentVolumeClaimRuntime data: {Spec: {status: [Creating], workloads: [], mountedNodes: [], usageBytes: 0}}}
- edit: {PersistentVolumeClaim data: {status.phase: Bound}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {Spec.status: [Lost]}}
- put: [disk]
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {Spec.status: [Available]}}
- put: [{from: attachment, status.attached: false}]
- edit:
    VolumeAttachment attached: {status.attached: true}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {Spec.status: [InUse], Spec.mountedNodes: [node-b]}}
- edit:
    PersistentVolumeClaim data:
      status.conditions: [{type: Resizing, status: "True"}, {type: FileSystemResizePending, status: "True"}]
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {Spec.status: [InUse, Expanding]}}
- edit: {PersistentVolumeClaim data: {status.phase: Odd}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {Spec.status: [Unknown]}}
- edit: {PersistentVolumeClaim data: {metadata.deletionTimestamp: "2026-01-01T00:00:00Z"}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {Spec.status: [Deleting]}}
- delete: [PersistentVolumeClaimRuntime data]
---
case: edits are undone, but labels and usage stay
given: [disk, data]
steps:
- edit: {PersistentVolumeClaimRuntime data: {metadata.labels.own: x, Spec.usageBytes: 7, Spec.workloads: null}}
- edit: {PersistentVolumeClaimRuntime data: {Spec.status: [Lost]}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {Spec.status: [Available], Spec.usageBytes: 7, metadata.labels.own: x}}
- delete: [PersistentVolumeClaimRuntime data]
  writes: [create PersistentVolumeClaimRuntime data]
---
case: an earlier operator's object is taken over with its timestamps
given: [disk, web]
steps:
- put:
  - apiVersion: storage.tkestack.io/v1
    kind: PersistentVolumeClaimRuntime
    metadata:
      namespace: shop
      name: data
      ownerReferences: [{apiVersion: v1, kind: PersistentVolumeClaim, name: data, uid: data-uid}]
    Spec:
      usageBytes: 9
      workloads:
      - {kind: Deployment, name: web, uid: "", timestamp: "2020-01-01T00:00:00Z"}
      - {kind: Job, name: gone, uid: x, timestamp: "2020-01-01T00:00:00Z"}
  - data
  writes: [update PersistentVolumeClaimRuntime data]
  expect:
    PersistentVolumeClaimRuntime data:
      {"USERS[0].timestamp": "2020-01-01T00:00:00Z", "USERS[0].uid": web-uid, "USERS[1]": null, Spec.usageBytes: 9}
- put: [{from: data, metadata.uid: another}]
  writes: [update PersistentVolumeClaimRuntime data]
  expect:
    PersistentVolumeClaimRuntime data:
      {"metadata.ownerReferences[0].uid": another, "USERS[0].timestamp": "2026-01-01T00:00:00Z", Spec.usageBytes: 0}
---
case: a stranger's object is left alone
given: [{apiVersion: storage.tkestack.io/v1, kind: PersistentVolumeClaimRuntime, metadata: {namespace: shop, name: data}}]
steps:
- put: [data]
  events: ["Warning RuntimeNotOwned PersistentVolumeClaimRuntime 'data' is not this claim's, and is left alone"]
- delete: [PersistentVolumeClaimRuntime data]
  writes: [create PersistentVolumeClaimRuntime data]
---
case: a conflict is the younger workload's, and is announced once
given: [disk, one-pod, web]
steps:
- put: [pod]
  writes: [update PersistentVolumeClaimRuntime data]
  events: ['Warning VolumeConflict ClaimTaken: claim "data" allows one pod and is used by Deployment/web']
  expect:
    PersistentVolumeClaimRuntime data:
      Spec.conflicts:
      - {apiVersion: v1, kind: Pod, name: shell, reason: ClaimTaken, message: "ClaimTaken: *"}
- put: [attachment]
  writes: [update PersistentVolumeClaimRuntime data]
  events: []
- edit: {PersistentVolumeClaim data: {"metadata.labels[storage.tkestack.io/admission]": disabled}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {Spec.conflicts: null}}
---
case: a class or a driver that arrives late brings its conflicts
settings: {--exclusive-drivers: "other, csi-rbd"}
given:
- {from: data, spec.volumeName: null, status: null}
- {from: web, spec.replicas: 2, POD.nodeName: node-a}
- {from: pod, spec.nodeName: node-b}
steps:
- put: [class]
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {"Spec.conflicts[0].reason": DifferentNodes}}
- edit: {StorageClass fast: {provisioner: block.example.com}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {Spec.conflicts: null}}
- put: [driver]
  writes: [update PersistentVolumeClaimRuntime data]
- put: [disk, data]
  writes: [update PersistentVolumeClaimRuntime data]
- edit: {CSIDriver block.example.com: {spec.attachRequired: false}}
  writes: [update PersistentVolumeClaimRuntime data]
  expect: {PersistentVolumeClaimRuntime data: {Spec.conflicts: null}}
---
case: a holder that will be adopted does not hide one like it
given:
- disk
- one-pod
- {from: pod, metadata.labels.app: web, metadata.creationTimestamp: "2024-01-01T00:00:00Z"}
- web
steps:
- expect: {PersistentVolumeClaimRuntime data: {Spec.conflicts: null}}
- put: [{from: pod, metadata.name: stranger, metadata.uid: s, metadata.creationTimestamp: "2024-02-01T00:00:00Z"}]
  writes: [update PersistentVolumeClaimRuntime data]
  expect:
    PersistentVolumeClaimRuntime data:
      {"Spec.conflicts[1].name": web, "Spec.conflicts[1].message": "ClaimTaken: * Pod/stranger"}
