case: a name that a stranger holds is stepped around
steps:
- put: [{from: revision, metadata: {namespace: default, name: web-6b66454bd5}}, web]
  writes: [create ControllerRevision web-6b66454bd4, create Deployment *, create Deployment *]
  expect:
    YurtAppSet web: {status.collisionCount: 1, status.currentRevision: web-6b66454bd4}
---
case: a revision that no set could own is not cached, and its name is stepped around all the same
steps:
- put:
  - {apiVersion: apps/v1, kind: ControllerRevision, revision: 1, data: {spec: {template: {}}},
     metadata: {namespace: default, name: web-6b66454bd5}}
  - web
  writes: [create ControllerRevision web-6b66454bd5, # refused
           create ControllerRevision web-6b66454bd4, create Deployment *, create Deployment *]
  expect:
    YurtAppSet web: {status.collisionCount: 1, status.currentRevision: web-6b66454bd4}
---
case: the highest matching revision is used, whatever its name
given: [revision, {from: revision, metadata.name: again, revision: 2}]
steps:
- put: [web]
  writes: [create Deployment *, create Deployment *]
  expect:
    Deployment web-north-*: {REVISION: again, POD_REVISION: again}
---
case: a new template rolls every pool, and going back renumbers the old revision
given: [revision, web]
steps:
- edit: {YurtAppSet web: {IMAGE: "app:2"}}
  writes: [create ControllerRevision web-*, update Deployment web-n*, update Deployment web-s*]
  events: []
  expect:
    ControllerRevision web-*: {revision: 2}
    Deployment web-south-*: {RUNS: "app:2", REVISION: web-*, POD_REVISION: web-*}
- edit: {YurtAppSet web: {IMAGE: "app:1"}}
  writes: [update ControllerRevision first, update Deployment web-n*, update Deployment web-s*]
  expect:
    ControllerRevision first: {revision: 3}
    YurtAppSet web: {status.currentRevision: first}
---
case: a revision that leaves the pod template alone rolls no pods
given: [revision, web]
steps:
- edit: {YurtAppSet web: {TEMPLATE.spec.minReadySeconds: 5}}
  writes: [create ControllerRevision web-*, update Deployment web-n*, update Deployment web-s*]
  expect:
    Deployment web-north-*: {spec.minReadySeconds: 5, REVISION: web-*, POD_REVISION: first}
---
case: spelling out defaults and empty values changes nothing
given: [web]
steps:
- edit: {YurtAppSet web: {POD.dnsPolicy: ClusterFirst, POD.volumes: [], POD.hostPID: false}}
  requests: 1
---
case: history loses its lowest numbers, but never the target or a revision in use
given:
- {from: revision, metadata.name: older, revision: -1, data: {}}
- {from: revision, metadata.name: old, revision: 0, data: {}}
- revision
- web
steps:
- edit: {YurtAppSet web: {spec.revisionHistoryLimit: 2}}
  writes: [delete ControllerRevision older, update Deployment *, update Deployment *]
- refuse: {update Deployment web-south-*: 422}
  edit: {YurtAppSet web: {spec.revisionHistoryLimit: 0, IMAGE: "app:2"}}
  writes: [create ControllerRevision web-*, delete ControllerRevision old,
           update Deployment web-north-*, refused update Deployment web-south-*]
- refuse: {}
  advance: 60
  writes: [update Deployment web-south-*, delete ControllerRevision first]
---
case: without its revision no pool is written
steps:
- refuse: {create ControllerRevision *: 403}
  put: [web]
  writes: [refused create ControllerRevision web-*]
  events: [Warning FailedRevisionProvision *the server says no*]
  expect:
    YurtAppSet web: {status.currentRevision: "", PROVISIONED.status: "False"}
---
case: a spec that was pasted from a revision, directive and all, gets one revision
steps:
- put: [north, {from: shop, spec.workload.$patch: replace}]
  writes: [create ControllerRevision shop-*, create Deployment *]
---
case: revisions that are not stored as they were sent do not pile up
given:
- {from: revision, metadata.name: web-6b66454bd4, data: {}}
- {from: revision, metadata.name: web-6b66454bd5, data: {}}
- {from: revision, metadata.name: web-6b66454bd6, data: {}}
- {from: revision, metadata.name: web-6b66454bd7, data: {}}
- {from: revision, metadata.name: web-6b66454bd8, data: {}}
- {from: revision, metadata.name: web-6b66454bd9, data: {}}
- {from: revision, metadata.name: web-6b66454bdb, data: {}}
- {from: revision, metadata.name: web-6b66454bdc, data: {}}
steps:
- put: [web]
  events: [Warning FailedRevisionProvision *8 revisions have the names for this template*]
  expect:
    YurtAppSet web: {PROVISIONED.status: "False"}
