case: a larger size grows the claims of the wanted pods, and leaves the StatefulSet alone
given:
- {from: db, spec.replicas: 3}
- db-claim
- {from: db-claim, metadata.name: data-db-1, status: {phase: Pending}}
- {from: db-claim, metadata.name: data-db-2, status.capacity.storage: 3Gi}
- {from: db-claim, metadata.name: data-db-3}
- {from: db-claim, metadata.name: data-db-db-0}
steps:
- edit: {AppService db: {"spec.storage[0].size": 1024Mi}}
  expect: {AppService db: {RESIZING: null}}
- edit: {AppService db: {"spec.storage[0].size": 2Gi}}
  writes: [update PersistentVolumeClaim data-db-0]
  expect:
    PersistentVolumeClaim data-db-0: {spec.resources.requests.storage: 2Gi}
    AppService db: {RESIZING.message: "claim 'data-db-0' has yet to grow"}
- edit: {PersistentVolumeClaim data-db-0: {status.conditions: [{type: FileSystemResizePending, status: "True"}]}}
  expect: {AppService db: {RESIZING.message: "claim 'data-db-0' waits for its node*"}}
- edit: {PersistentVolumeClaim data-db-0: {status.capacity.storage: 2Gi}}
  expect: {AppService db: {RESIZING.message: "claim 'data-db-1' grows once it is bound"}}
- edit: {PersistentVolumeClaim data-db-1: {status: {phase: Bound, capacity: {storage: 1Gi}}}}
  writes: [update PersistentVolumeClaim data-db-1]
- edit: {PersistentVolumeClaim data-db-1: {status.capacity.storage: 2Gi}}
  expect: {AppService db: {RESIZING: null}}
- edit: {AppService db: {spec.replicas: 4}}
  writes: [update StatefulSet db, update PersistentVolumeClaim data-db-3]
  expect: {StatefulSet db: {"spec.volumeClaimTemplates[0].spec.resources.requests.storage": 1Gi}}
- edit: {AppService db: {spec.image: "db:2"}}
  writes: [dry-run StatefulSet db, delete StatefulSet db, create StatefulSet db]
  expect: {StatefulSet db: {"spec.volumeClaimTemplates[0].spec.resources.requests.storage": 2Gi}}
---
case: a claim that may not grow stalls the service, and holds up nothing else
given: [db, db-claim]
steps:
- refuse: {update PersistentVolumeClaim data-db-0: 403}
  edit: {AppService db: {"spec.storage[0].size": 2Gi, spec.replicas: 2}}
  writes: [refused update PersistentVolumeClaim data-db-0, update StatefulSet db]
  expect: {AppService db: {RECONCILED.reason: ResizeRejected, STALLED.reason: ResizeRejected}}
- edit: {AppService db: {"spec.storage[0].size": 1Gi}}
  expect: {AppService db: {RECONCILED.status: "True", STALLED: null, RESIZING: null}}
---
case: a size that the driver refuses stalls the service, and can be lowered
given: [db, db-claim]
steps:
- edit: {AppService db: {"spec.storage[0].size": 200Ti}}
  writes: [update PersistentVolumeClaim data-db-0]
- edit:
    PersistentVolumeClaim data-db-0:
      status.conditions: [{type: ControllerResizeError, status: "True", message: too large}]
  expect: {AppService db: {STALLED.reason: ResizeRejected, RECONCILED.message: "cannot grow claim 'data-db-0': too large"}}
- edit: {AppService db: {"spec.storage[0].size": 200Gi}}
  writes: [update PersistentVolumeClaim data-db-0]
- edit: {PersistentVolumeClaim data-db-0: {status.conditions: null}}
  expect: {AppService db: {STALLED: null}, PersistentVolumeClaim data-db-0: {spec.resources.requests.storage: 200Gi}}
---
case: claims that cannot be listed matter only once a size has grown
serve: {PersistentVolumeClaim: false}
given: [db]
steps:
- expect: {AppService db: {RECONCILED.status: "True"}}
- edit: {AppService db: {"spec.storage[0].size": 2Gi}}
  expect: {AppService db: {RECONCILED.message: "cannot grow storage 'data': cannot list persistentvolumeclaims"}}
