case: a service is ready when its pods are, and its workload has been observed
given: [web]
steps:
- expect:
    AppService web:
      {status.phase: starting, status.replicas: 0, status.readyReplicas: 0, status.version: "1",
       status.selector: coracle.dev/appservice=web, status.observedGeneration: 1,
       READY.reason: Starting, READY.observedGeneration: 1, NEEDS.reason: NoDependencies}
- put: [web-pod]
  expect: {AppService web: {status.phase: running, status.readyReplicas: 1, READY.reason: Starting}}
- edit: {Deployment web: {status.observedGeneration: 1}}
  expect: {AppService web: {READY.status: "True", READY.reason: Running}}
- edit: {Pod web-1: {metadata.labels.version: "1"}}
  requests: 0
- edit: {AppService web: {spec.image: "web:2"}}
  writes: [update Deployment web]
  expect: {AppService web: {status.phase: upgrade, READY.reason: Upgrading}}
- edit:
    Pod web-1:
      status.conditions: null
      status.containerStatuses: [{name: web, state: {waiting: {reason: ErrImagePull}}}]
  events: [Warning PodsFailing *web-1*ErrImagePull*]
  expect: {AppService web: {status.phase: abnormal, status.replicas: 1}}
---
case: scale, restart, stop and start
given: [web]
steps:
- edit: {AppService web: {spec.replicas: 0}}
  writes: [update Deployment web]
  expect: {Deployment web: {spec.replicas: 0}, AppService web: {READY.reason: ScaledToZero}}
- edit: {AppService web: {spec.restartedAt: "2026-01-02T00:00:00Z", spec.upgradeMethod: OnDelete}}
  writes: [update Deployment web]
  expect:
    Deployment web:
      spec.template.metadata.annotations: {coracle.dev/restarted-at: "2026-01-02T00:00:00Z"}
      spec.strategy: {type: Recreate}
- edit: {Deployment web: {metadata.finalizers: [foregroundDeletion]}, AppService web: {spec.state: Stopped}}
  writes: [delete Deployment web]
  expect: {AppService web: {READY.reason: Stopped}}
- edit: {AppService web: {spec.state: Running, spec.replicas: 2}}
- delete: [Deployment web]
  writes: [create Deployment web]
---
case: a StatefulSet has claims, a headless Service and a template hash that scaling keeps
steps:
- put: [db]
  writes: [create Service db, create Service db-headless, create StatefulSet db]
  expect:
    StatefulSet db:
      HASH: 585d5eff668eb50f6ddb19a6216bbe0f8a6af0be0fe8be1029ca00c259335a1d
      spec.serviceName: db-headless
      spec.updateStrategy: {type: OnDelete}
      spec.volumeClaimTemplates:
      - metadata: {name: data}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    Service db-headless:
      {spec.clusterIP: None, spec.publishNotReadyAddresses: true, metadata.labels.service_type: stateful}
- edit: {AppService db: {spec.replicas: 3}}
  writes: [update StatefulSet db]
  expect: {StatefulSet db: {HASH: 585d5eff668eb50f6ddb19a6216bbe0f8a6af0be0fe8be1029ca00c259335a1d}}
- edit: {AppService db: {spec.upgradeMethod: Rolling, spec.image: "db:2"}}
  writes: [update StatefulSet db]
  expect: {StatefulSet db: {spec.updateStrategy.type: RollingUpdate, MAIN.image: "db:2"}}
---
case: OnDelete replaces a StatefulSet once the old one has gone
given: [db, db-pod]
steps:
- edit: {StatefulSet db: {metadata.finalizers: [foregroundDeletion]}, AppService db: {spec.image: "db:2"}}
  writes: [dry-run StatefulSet db, delete StatefulSet db]
  expect: {StatefulSet db: {MAIN.image: "db:1"}, AppService db: {status.phase: stopping, READY.reason: Upgrading}}
- delete: [Pod db-0, StatefulSet db]
  writes: [create StatefulSet db]
  expect: {StatefulSet db: {MAIN.image: "db:2"}}
---
case: the same amount, spelled another way, replaces nothing
given: [{from: db, spec.resources.requests.memory: 1024Mi}]
steps:
- edit: {AppService db: {spec.resources.requests.memory: 1Gi}}
- edit: {AppService db: {spec.resources.requests.memory: 2Gi}}
  writes: [dry-run StatefulSet db, delete StatefulSet db, create StatefulSet db]
---
case: OnDelete replaces a StatefulSet whose own pod is old, once its status is current
given: [db]
steps:
- put: [{from: StatefulSet db, metadata.uid: set, status.updateRevision: two}]
- put:
  - from: db-pod
    metadata.ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: set, controller: true}]
- edit: {StatefulSet db: {status.observedGeneration: 9}}
  writes: [delete StatefulSet db, create StatefulSet db]
---
case: a restart is not ready while the pods from before it still are
given: [web, web-pod]
steps:
- edit: {AppService web: {spec.restartedAt: "2026-01-02T00:00:00Z", spec.upgradeMethod: OnDelete}}
  writes: [update Deployment web]
- edit: {Deployment web: {status.observedGeneration: 9, status.replicas: 1}}
  expect: {AppService web: {status.phase: running, READY.status: "False"}}
- edit: {Deployment web: {status.updatedReplicas: 1}}
  expect: {AppService web: {READY.status: "True"}}
---
case: OnDelete keeps a StatefulSet whose successor the server would refuse
given: [db, db-pod]
steps:
- edit: {AppService db: {spec.resources: {requests: {memory: 1Gi}, limits: {memory: 1G}}}}
  expect: {AppService db: {RECONCILED.message: "'spec.resources.requests.memory' must not be above the limit"}}
- edit: {AppService db: {spec.resources: {requests: {cpu: 1}}, spec.extensions.cpulimit: "999"}}
  expect: {AppService db: {RECONCILED.message: "'spec.resources.requests.cpu' must not be above the limit"}}
- edit: {AppService db: {spec.resources: {limits: {cpu: 1}}, spec.extensions: {cpurequest: "1001"}}}
  expect: {AppService db: {RECONCILED.message: "'spec.extensions[cpurequest]' must not be above the limit"}}
- edit: {AppService db: {spec.extensions: null, spec.nodeSelector: {disk: very fast}}}
  expect: {AppService db: {RECONCILED.message: "'spec.nodeSelector[disk]' must be a valid label"}}
- edit: {AppService db: {spec.nodeSelector: null, spec.configFiles: [{name: a, mountPath: /data, content: x}]}}
  expect: {AppService db: {RECONCILED.message: "'spec.configFiles[0].mountPath' is already in use"}}
- edit: {AppService db: {spec.configFiles: null, spec.resources.requests.cpu: 1000m}}
  writes: [dry-run StatefulSet db, delete StatefulSet db, create StatefulSet db]
---
case: a malformed status is replaced, and does not make the spec invalid
steps:
- put: [{from: web, status: running}]
  writes: [create Deployment web, create Service web]
  expect: {AppService web: {status.phase: starting}}
---
case: OnDelete keeps a StatefulSet whose successor the server refuses in a dry run
given: [db, db-pod]
steps:
- refuse: {dry-run StatefulSet db: 422}
  edit: {AppService db: {spec.podTemplate.spec.restartPolicy: Never}}
  writes: [refused dry-run StatefulSet db]
  expect: {AppService db: {RECONCILED.reason: WriteRejected}, StatefulSet db: {POD.restartPolicy: null}}
- refuse: {}
  edit: {AppService db: {spec.podTemplate: null}}
  expect: {AppService db: {RECONCILED.status: "True"}}
