case: correcting the image replaces the stuck pods, in order and one at a time
given: [rolling-db]
steps:
- put:
  - {from: StatefulSet db, metadata.uid: set, status: {observedGeneration: 1, currentRevision: one, updateRevision: one}}
  - crashing-pod
  - {from: crashing-pod, metadata.name: db-1}
  expect: {StatefulSet db: {spec.updateStrategy: {type: RollingUpdate}}}
- edit: {AppService db: {spec.image: "db:2"}}
  writes: [update StatefulSet db]
  expect: {StatefulSet db: {spec.updateStrategy.rollingUpdate: {partition: 0}}}
- edit:
    StatefulSet db: {status.observedGeneration: 9, status.updateRevision: two}
  writes: [delete Pod db-0]
- put: [{from: crashing-pod, metadata.labels.controller-revision-hash: two, metadata.uid: new}]
- edit: {Pod db-0: {status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}}
  writes: [delete Pod db-1]
---
case: a healthy StatefulSet gets no partition
given: [rolling-db]
steps:
- put:
  - {from: StatefulSet db, metadata.uid: set, status: {observedGeneration: 1, currentRevision: one, updateRevision: one}}
  - {from: crashing-pod, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
- edit: {AppService db: {spec.image: "db:2"}}
  writes: [update StatefulSet db]
  expect: {StatefulSet db: {spec.updateStrategy: {type: RollingUpdate}}}
---
case: a pod that was stuck before Coracle came stays until the next change
given: [rolling-db]
steps:
- put:
  - {from: StatefulSet db, metadata.uid: set, status: {observedGeneration: 9, currentRevision: one, updateRevision: two}}
  - crashing-pod
- edit: {AppService db: {spec.restartedAt: "2026-01-02T00:00:00Z"}}
  writes: [update StatefulSet db, delete Pod db-0]
---
case: a pod that runs has a minute to get ready, even if it has crashed before
given: [rolling-db]
steps:
- put:
  - from: StatefulSet db
    metadata.uid: set
    spec.updateStrategy.rollingUpdate.partition: 0
    status: {observedGeneration: 9, currentRevision: one, updateRevision: three}
  - from: crashing-pod
    status.containerStatuses: [{name: db, state: {running: {startedAt: x}}, lastState: {terminated: {exitCode: 1}}}]
  writes: [update StatefulSet db]
- advance: 59
- advance: 1
  writes: [delete Pod db-0]
---
case: a pod below somebody's partition stays, and so does a stranger's
given: [rolling-db]
steps:
- put:
  - from: StatefulSet db
    metadata.uid: set
    spec.updateStrategy.rollingUpdate.partition: 1
    status: {observedGeneration: 9, currentRevision: one, updateRevision: two}
  - crashing-pod
  writes: [update StatefulSet db]
  expect: {StatefulSet db: {spec.updateStrategy.rollingUpdate.partition: 1}}
- put: [{from: crashing-pod, metadata.name: db-1, metadata.ownerReferences: null}]
  edit: {Pod db-0: {status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}}
