case: a set that is made again adopts its children and restarts nothing
given: [revision, {from: web, "POOLS[1]": null}]
steps:
- delete: [YurtAppSet web]
- edit:
    Deployment web-north-*: {metadata.ownerReferences: null, RUNS: untouched}
    ControllerRevision first: {metadata.ownerReferences: null}
- put: [{from: web, "POOLS[1]": null, metadata.uid: heir}]
  writes: [update ControllerRevision first, update Deployment web-north-*]
  expect:
    Deployment web-north-*: {OWNER: heir, RUNS: untouched}
    ControllerRevision first: {OWNER: heir}
---
case: only the oldest fitting orphan is adopted
given:
- revision
- {from: revision, metadata.name: foreign, metadata.ownerReferences: null, data: {spec: {template: {}}}}
- {from: orphan, metadata.name: abroad, metadata.namespace: other}
- {from: orphan, metadata.name: handmade, REVISION: null}
- {from: orphan, metadata.name: unmatched, metadata.labels.app: other}
- {from: orphan, metadata.name: unwanted, POOL: west}
- {from: orphan, metadata.name: stateful, kind: StatefulSet}
- {from: orphan, metadata.name: dying, metadata.deletionTimestamp: "2026-01-01T00:00:00Z"}
- {from: orphan, metadata.name: taken, metadata.ownerReferences: [{uid: x, controller: true}]}
- {from: orphan, metadata.name: younger, metadata.creationTimestamp: "2026-03-01T00:00:00Z"}
- {from: orphan, metadata.name: zolder, metadata.creationTimestamp: "2026-02-01T00:00:00Z"}
steps:
- put: [web]
  writes: [update Deployment zolder, update Deployment zolder, update Deployment zolder,
           create Deployment web-south-*]
---
case: an orphan wakes the set that can adopt it
given: [revision, web]
steps:
- put: [{from: revision, metadata.name: stray, revision: 0, metadata.ownerReferences: null}]
  writes: [update ControllerRevision stray]
---
case: a relabelled workload is released and replaced
given: [web]
steps:
- edit: {Deployment web-north-*: {POOL: null}}
  writes: [update Deployment web-north-*, create Deployment web-north-*]
  events: [Warning ReleasedWorkload Released Deployment 'web-north-*, Normal * Create 1 *]
- refuse: {update Deployment *: 403}
  edit: {Deployment web-south-*: {metadata.labels.app: other}}
  writes: [refused update Deployment web-south-*]
  events: [Warning FailedFindPools *]
- refuse: {}
  advance: 60
  writes: [update Deployment web-south-*, create Deployment web-south-*]
---
case: the younger of two workloads in a pool is deleted
given: [web]
steps:
- advance: 5
- refuse: {delete *: 403}
  put: [{from: Deployment web-north-*, metadata.name: a-twin, spec.replicas: 9}]
  writes: [refused delete Deployment a-twin]
  events: ["Warning FailedDeleteDuplicatedPools pool 'north': *"]
  expect: {YurtAppSet web: {status.replicas: 3}}
- refuse: {}
  advance: 60
  writes: [delete Deployment a-twin]
---
case: a pool that cannot get a new workload takes an orphan as soon as there is one
given: [revision]
steps:
- refuse: {create Deployment web-north-*: 403}
  put: [web]
  writes: [refused create Deployment web-north-*, create Deployment web-south-*]
- put: [orphan]
  writes: [update Deployment orphan, update Deployment orphan, update Deployment orphan]
