case: edits are undone, and what others add is kept
given: [{from: web, spec.resources: {limits: {cpu: "0.5"}}}]
steps:
- edit:
    Deployment web: {metadata.labels.team: x, MAIN.imagePullPolicy: Always, MAIN.resources.limits.cpu: 500m}
    Service web: {spec.clusterIP: 10.0.0.1, "spec.ports[0].nodePort": 30000}
- edit:
    Deployment web: {MAIN.image: evil, spec.replicas: 9, MAIN.readinessProbe: {exec: {command: [x]}}}
    Service web: {spec.selector.extra: x}
  writes: [update Deployment web, update Service web]
  expect:
    Deployment web:
      {MAIN.image: "web:1", spec.replicas: 1, metadata.labels.team: x, MAIN.imagePullPolicy: Always,
       MAIN.readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 5}}
    Service web: {spec.selector: {coracle.dev/appservice: web}, spec.clusterIP: 10.0.0.1}
- delete: [Deployment web, Service web]
  writes: [create Deployment web, create Service web]
---
case: a child that loses its labels gets them back
given: [web]
steps:
- edit: {Service web: {metadata.labels: null}}
  writes: [create Service web, update Service web]
  expect: {Service web: {metadata.labels.service_id: web}, AppService web: {RECONCILED.status: "True"}}
---
case: a stranger with a child's name is left alone, and nothing refers to it
given: [{from: stranger, metadata.labels: {service_id: web, creator: Rainbond, coracle.dev/appservice: web}}]
steps:
- put: [{from: web, spec.routes: [{name: www, host: a.test, port: 80}]}]
  writes: [create Deployment web]
  events: ["Warning NameConflict Service 'web' exists and does not belong to this AppService"]
  expect: {AppService web: {RECONCILED.reason: NameConflict, READY.reason: NotReconciled}}
- delete: [Service web]
  writes: [create Service web, create Ingress web.www]
  expect: {AppService web: {RECONCILED.status: "True"}}
---
case: a stranger's Service gets no Endpoints
given: [{from: stranger, metadata.name: pay, metadata.labels.service_id: pay}]
steps:
- put: [pay]
  expect: {AppService pay: {RECONCILED.reason: NameConflict}}
---
case: only our own children are pruned
given: [web]
steps:
- put:
  - {from: Service web, metadata.name: ours}
  - {from: Service web, metadata.name: theirs, "metadata.ownerReferences[0].uid": other}
  writes: [delete Service ours]
---
case: a rejected write stops no other, and is announced once
steps:
- refuse: {create Service web: 422}
  put: [web]
  writes: [refused create Service web, create Deployment web]
  events: ["Warning WriteRejected *Service 'web'*the server says no*"]
- advance: 60
  writes: [refused create Service web]
  events: []
- refuse: {}
  advance: 1000
  writes: [create Service web]
  expect: {AppService web: {RECONCILED.reason: Reconciled}}
---
case: an invalid service can be stopped, and nothing else
given: [web]
steps:
- edit: {AppService web: {spec.extensions.cpulimit: lots, spec.ports: null}}
  events: [Warning InvalidSpec *cpulimit*]
- edit: {AppService web: {spec.state: Stopped}}
  writes: [delete Deployment web]
  events: []
---
case: a renamed port gets its name back, and no twin
given: [web]
steps:
- edit:
    Service web:
      spec.ports:
      - {name: http, port: 80, targetPort: 80, protocol: TCP, nodePort: 30000}
      - {name: quic, port: 80, protocol: UDP}
  writes: [update Service web]
  expect:
    Service web:
      spec.ports:
      - {name: quic, port: 80, protocol: UDP}
      - {name: tcp-80, port: 80, targetPort: 80, protocol: TCP, nodePort: 30000}
