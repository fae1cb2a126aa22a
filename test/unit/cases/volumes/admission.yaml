case: a claim for one pod
given: [disk, one-pod]
steps:
- review: {object: web}
- review:
    object: {from: web, spec.replicas: 3}
    denials: ['TooManyPods: claim "data" allows one pod, but Deployment/web runs 3 pods']
- review:
    object: agent
    warnings: ['TooManyPods: claim "data" allows one pod, but DaemonSet/agent runs one pod per node']
- review: {object: {from: job, spec.parallelism: 2}, warnings: ["TooManyPods: *"]}
- review:
    object: {from: web, spec.strategy: null}
    warnings: ['RolloutMayStall: claim "data" may stall a rolling update of Deployment/web; use strategy Recreate']
- review: {object: {from: web, spec.strategy: {rollingUpdate: {maxUnavailable: 1}}}}
- review: {object: {from: web, spec.strategy: {rollingUpdate: {maxUnavailable: 99%, maxSurge: 0%}}}}
- put: [job]
  writes: [update *]
  review:
    object: pod
    warnings: ['ClaimTaken: claim "data" allows one pod and is used by Job/backup']
- put: [{from: web, metadata.creationTimestamp: "2027-01-01T00:00:00Z"}]
  writes: [update *]
  review: {object: pod, denials: ["ClaimTaken: * Deployment/web"]}
- review: {object: {from: web, metadata.name: idle, spec.replicas: 0}}
---
case: a workload is not held against itself, what it adopts, or what is draining
given:
- disk
- one-pod
- {from: pod, metadata.labels.app: web}
- {from: web, POD.volumes: [], metadata.name: old}
- {from: web-rs, "metadata.ownerReferences[0].name": old}
- web-pod
steps:
- review: {object: {from: web, metadata.uid: new}}
- review: {object: {from: pod, metadata.uid: new}}
- review: {object: {from: web, spec.selector: {}}, denials: ["ClaimTaken: * Pod/shell"]}
---
case: a claim for one node warns, and denies only what cannot start
given: [disk, data, driver]
steps:
- review:
    object: {from: web, spec.replicas: 2}
    warnings: ['MayNotShareNode: claim "data" attaches to one node, but Deployment/web runs 2 pods on any node']
- review: {object: {from: web, spec.replicas: 2, spec.strategy: null, POD.nodeName: node-a}}
- put: [web, web-rs, web-pod]
  writes: [update *]
  review:
    object: job
    warnings: ['SharedWithOther: claim "data" attaches to one node and is also used by Deployment/web']
- review: {object: {from: job, POD.nodeName: node-a}}
- review: {object: {from: job, POD.nodeName: node-b}, warnings: ["SharedWithOther: *"]}
- review:
    object:
      from: job
      POD.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: kubernetes.io/hostname}
- edit: {Deployment web: {"POD.nodeSelector[kubernetes.io/hostname]": node-a}}
  review: {object: {from: job, POD.nodeName: node-b}}
- review:
    object:
      from: job
      POD.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
      - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-b]}]
    denials: ['DifferentNodes: claim "data" attaches to one node, and Deployment/web is bound to another']
- edit: {CSIDriver block.example.com: {spec.attachRequired: false}}
  review: {object: {from: job, "POD.nodeSelector[kubernetes.io/hostname]": node-b}}
---
case: an exclusive driver allows one writer
settings: {--exclusive-drivers: csi-rbd}
given: [rbd-disk, data, web]
steps:
- review: {object: pod, denials: ["SharedWithOther: *"]}
- review:
    object: {from: pod, "spec.volumes[0].persistentVolumeClaim.readOnly": true}
    warnings: ["SharedWithOther: *"]
- review: {object: tapp, denials: ["MayNotShareNode: * runs 3 pods *", "SharedWithOther: *"]}
- edit: {PersistentVolume disk: {spec.accessModes: [ReadWriteOnce, ReadOnlyMany]}}
  review: {object: {from: pod, "spec.volumes[0].persistentVolumeClaim.readOnly": true}}
- edit: {PersistentVolumeClaim data: {"metadata.labels[storage.tkestack.io/admission]": disabled}}
  review: {object: pod, warnings: ["SharedWithOther: *"]}
- edit: {PersistentVolume disk: {spec.accessModes: [ReadWriteMany]}}
  review: {object: tapp}
---
case: a TApp is pinned only if all its templates agree
given: [disk, data, driver]
steps:
- review: {object: {from: tapp, POD.nodeName: node-a}}
- review:
    object:
      from: tapp
      POD.nodeName: node-a
      spec.templates: {"1": other}
      spec.templatePool:
        other: {spec: {nodeName: node-b, volumes: [{persistentVolumeClaim: {claimName: data}}]}}
    warnings: ["MayNotShareNode: * TApp/train runs 3 pods on any node"]
---
case: a read-only claim, and one that is missing
given: [{from: disk, spec.accessModes: [ReadOnlyMany]}, data, driver]
steps:
- review:
    object: {from: web, spec.replicas: 3}
    warnings: ['WritableReadOnly: claim "data" is ReadOnlyMany, but Deployment/web mounts it writable']
- review: {object: {from: web, "POD.volumes[0].persistentVolumeClaim.readOnly": true}}
- review: {object: {from: web, "POD.volumes[0].persistentVolumeClaim.claimName": later}}
---
case: an update is not punished for what was so already
given: [disk, one-pod]
steps:
- review: {object: {from: web, spec.replicas: 3, metadata.labels.a: b}, old: {from: web, spec.replicas: 3}}
- review:
    {object: {from: web, spec.replicas: 2}, old: {from: web, spec.replicas: 3}, warnings: ["TooManyPods: *"]}
- review:
    {object: {from: web, spec.replicas: 4}, old: {from: web, spec.replicas: 3}, denials: ["TooManyPods: *"]}
- put: [pod]
  writes: [update *]
  review: {object: {from: web, POD.nodeName: n1}, old: web, warnings: ["ClaimTaken: *"]}
- review: {object: web, old: {from: web, POD.volumes: []}, denials: ["ClaimTaken: *"]}
---
case: scaling is judged on the cached workload
given: [disk, one-pod, web, {from: tapp, spec.replicas: 0, status: {appStatus: Succ, observedGeneration: 1}}]
steps:
- review:
    {resource: deployments.apps/scale, object: {from: scale, spec.replicas: 2}, old: scale, denials: ["TooManyPods: *"]}
- review: {resource: deployments.apps/scale, object: {from: scale, spec.replicas: 2}, old: {from: scale, spec.replicas: 3}}
- review: {resource: deployments.apps/scale, object: {from: scale, spec.replicas: 2, metadata.uid: x}, old: scale}
- review: {resource: statefulsets.apps/scale, object: {from: scale, spec.replicas: 2}, old: scale}
- review:
    resource: tapps.apps.tkestack.io/scale
    object: {from: scale, metadata.name: train, metadata.uid: train-uid}
    old: {from: scale, spec: {}}
    denials: ["ClaimTaken: * Deployment/web"]
---
case: what the configuration should not have sent is allowed
given: [disk, one-pod, {from: pod, metadata.name: first}]
steps:
- review: {object: web, denials: ["ClaimTaken: *"]}
- review: {old: web}
- review: {resource: deployments.apps/status, object: web, old: {from: web, spec: {}}}
- review: {object: {from: web, kind: Rollout}}
- review: {object: pod, old: {from: pod, spec: {}}}
- review: {object: {from: web, metadata.deletionTimestamp: "2026-01-01T00:00:00Z"}}
- review: {object: web-rs}
- review:
    object: {from: job, metadata.ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: c, controller: true}]}
    denials: ["ClaimTaken: *"]
---
case: a CronJob is warned of what its Jobs will meet, and is in nobody's way
given: [disk, one-pod, nightly]
steps:
- review: {object: web}
- put: [nightly-job]
  writes: [update *]
  review: {object: nightly}
- delete: [Job nightly-1]
  put: [web]
  writes: [update *]
  expect: {PersistentVolumeClaimRuntime data: {Spec.conflicts: null}}
  review:
    object: nightly
    warnings: ['ClaimTaken: claim "data" allows one pod and is used by Deployment/web']
- review: {object: {from: nightly, spec.suspend: true}}
- review: {object: nightly-job, denials: ["ClaimTaken: *"]}
