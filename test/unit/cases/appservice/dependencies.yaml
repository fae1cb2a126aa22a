case: a service starts after its dependency, and outlives it
steps:
- put: [{from: web, spec.dependencies: [{name: db}]}]
  writes: [create Service web]
  expect: {AppService web: {status.phase: waiting, NEEDS.reason: DependencyNotFound, READY.reason: WaitingForDependencies}}
- put: [{from: db, spec.alias: pg, spec.exports: [{name: PW, valueFrom: {secretKeyRef: {name: s, key: k}}}]}]
  writes: [create Service db, create Service db-headless, create StatefulSet db]
  expect: {AppService web: {NEEDS.reason: DependencyNotReady, NEEDS.message: "*'db'*"}}
- put: [db-pod, web-pod]
  writes: [create Deployment web]
  expect:
    AppService web: {NEEDS.reason: DependenciesReady}
    Deployment web:
      ENV[6]: {name: DEPEND_SERVICE, value: "pg:db"}
      ENV[7]: {name: DEPEND_SERVICE_COUNT, value: "1"}
      ENV[8]: {name: DB_HOST, value: db.default.svc}
      ENV[9]: {name: DB_PORT, value: "5432"}
      ENV[10]: {name: PW, valueFrom: {secretKeyRef: {name: s, key: k}}}
- edit: {Deployment web: {status.observedGeneration: 1}}
  delete: [Pod db-0]
  expect: {AppService web: {NEEDS.reason: DependencyNotReady, READY.status: "True"}}
- edit: {AppService db: {"spec.ports[0]": {port: 1, targetPort: 5432}}}
  writes: [update Service db, update Deployment web]
  expect: {Deployment web: {"ENV[name=DB_PORT].value": "1"}}
---
case: without its dependency a workload keeps its template, and scales and stops
given: [pay, web-pod, {from: web, spec.dependencies: [{name: pay, envPrefix: P}]}]
steps:
- edit: {Deployment web: {status.observedGeneration: 1}}
  delete: [AppService pay]
  expect: {AppService web: {NEEDS.reason: DependencyNotFound, READY.status: "True"}}
- edit: {AppService web: {spec.image: "web:2"}}
  expect: {AppService web: {READY.reason: WaitingForDependencies}}
- edit: {AppService web: {spec.replicas: 2}}
  writes: [update Deployment web]
  expect: {Deployment web: {spec.replicas: 2, MAIN.image: "web:1", "ENV[name=P_PORT].value": "443"}}
- edit: {AppService web: {spec.state: Stopped}}
  writes: [delete Deployment web]
---
case: an OnDelete upgrade waits for a dependency that is down
given: [web, web-pod, {from: db, spec.dependencies: [{name: web}]}]
steps:
- delete: [Pod web-1]
- edit: {AppService db: {spec.image: "db:2"}}
  expect: {AppService db: {READY.reason: WaitingForDependencies}}
- put: [web-pod]
  writes: [dry-run StatefulSet db, delete StatefulSet db, create StatefulSet db]
---
case: a cycle starts together, and every member hears when it forms or breaks
steps:
- put: [a, b, c, {from: a, metadata.name: outside}]
  writes: [create Deployment c]
- edit: {AppService c: {spec.dependencies: [{name: a}]}}
  writes: [create Deployment a, create Deployment b, update Deployment c]
  expect:
    AppService a: {NEEDS.reason: CycleIgnored, NEEDS.message: "a, b, c depend *"}
    AppService outside: {NEEDS.reason: DependencyNotReady}
- edit: {AppService c: {spec.dependencies: [{name: b}]}}
  writes: [update Deployment c]
  expect:
    AppService a: {NEEDS.reason: DependencyNotReady}
    AppService b: {NEEDS.message: "b, c depend *"}
- edit: {AppService b: {spec.dependencies: [{name: c}, {name: a}]}}
  writes: [update Deployment b]
  expect: {AppService c: {NEEDS.message: "a, b, c depend *"}}
- delete: [AppService c]
  expect: {AppService a: {NEEDS.message: "a, b depend *"}}
---
case: namesakes in another namespace form no cycle
steps:
- put: [a, {from: b, metadata.namespace: other, spec.dependencies: [{name: a}]}]
  expect: {AppService a: {NEEDS.reason: DependencyNotFound}}
