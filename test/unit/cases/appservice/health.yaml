case: a service is Reconciling while it starts, and Stalled while its pods fail
given: [web]
steps:
- expect: {AppService web: {RECONCILING.reason: Starting, RECONCILING.observedGeneration: 1, STALLED: null}}
- edit: {Deployment web: {status.observedGeneration: 1}}
  put:
  - from: web-pod
    metadata.labels: &labels
      {app.kubernetes.io/managed-by: coracle, coracle.dev/appservice: web, creater: Rainbond,
       creator: Rainbond, name: web, service_alias: web, service_id: web, tenant_id: default,
       tenant_name: default, version: "1"}
    status.conditions: null
    status.containerStatuses:
    - {name: web, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 3}}}
  expect:
    AppService web:
      {STALLED.reason: PodsFailing, STALLED.message: '*"web" keeps crashing with exit code 3',
       RECONCILING: null}
- put: [{from: web-pod, metadata.labels: *labels}]
  expect: {AppService web: {READY.status: "True", STALLED: null, RECONCILING: null}}
---
case: a StatefulSet whose pods are refused is failing, not starting
given: [db]
steps:
- put: [{from: StatefulSet db, metadata.uid: its-uid, status.observedGeneration: 9}]
  expect: {AppService db: {status.phase: starting}}
- put:
  - apiVersion: v1
    kind: Event
    metadata: {namespace: default, name: refusal}
    involvedObject: {kind: StatefulSet, name: db, uid: its-uid}
    reason: FailedCreate
    message: "create Pod db-0 in StatefulSet db failed error: violates PodSecurity"
  events: ["Warning PodsFailing StatefulSet 'db': violates PodSecurity"]
  expect: {AppService db: {status.phase: abnormal, STALLED.message: violates PodSecurity}}
---
case: a refusal stalls a service, and an outage does not
steps:
- refuse: {create Deployment web: 503}
  put: [web]
  writes: [create Service web, refused create Deployment web]
  expect: {AppService web: {STALLED: null, RECONCILING.reason: NotReconciled}}
- refuse: {create Deployment web: 403}
  advance: 60
  writes: [refused create Deployment web]
  expect: {AppService web: {STALLED.reason: WriteRejected, RECONCILING: null}}
- edit: {AppService web: {spec.image: null}}
  expect: {AppService web: {STALLED.reason: InvalidSpec}}
---
case: a service that is stopped or scaled to zero waits for nothing
given: [web]
steps:
- edit: {AppService web: {spec.replicas: 0}}
  writes: [update Deployment web]
  expect: {AppService web: &at-rest {READY.status: "False", STALLED: null, RECONCILING: null}}
- edit: {AppService web: {spec.state: Stopped}}
  writes: [delete Deployment web]
  expect: {AppService web: *at-rest}
