case: editing a pool touches that pool alone
given: [web]
steps:
- edit: {YurtAppSet web: {"POOLS[0].replicas": 4}}
  writes: [update Deployment web-north-*]
  expect:
    YurtAppSet web: {status.poolReplicas: {north: 4, south: 1}, status.observedGeneration: 2}
- edit: {YurtAppSet web: {"POOLS[1].patch.spec.template.spec.containers": [{name: app, image: x}]}}
  writes: [update Deployment web-south-*]
  expect: {Deployment web-south-*: {RUNS: x}}
- edit: {YurtAppSet web: {"POOLS[1].patch": null}}
  writes: [update Deployment web-south-*]
  expect: {Deployment web-south-*: {RUNS: "app:1"}}
---
case: pools come and go, and a deleted workload returns
given: [web]
steps:
- delete: [Deployment web-north-*]
  writes: [create Deployment web-north-*]
- edit: {YurtAppSet web: {"POOLS[1].name": west}}
  writes: [create Deployment web-west-*, delete Deployment web-south-*]
  events: [Normal SuccessfulUpdatePool Create 1 Pool (Deployment),
           Normal SuccessfulUpdatePool Delete 1 Pool (Deployment)]
- edit: {YurtAppSet web: {spec.topology: null}}
  writes: [delete Deployment web-north-*, delete Deployment web-west-*]
  expect: {YurtAppSet web: {status.replicas: 0, status.poolReplicas.north: null}}
---
case: hand edits stay, except to replicas, our labels and the stamps
given: [{from: web, TEMPLATE.metadata.labels.tier: a}]
steps:
- edit: {Deployment web-north-*: {RUNS: mine, metadata.labels.own: x}}
  events: [Warning TemplateEdited *north*]
- edit: {Deployment web-north-*: {spec.replicas: 9, metadata.labels.tier: b}}
  writes: [update Deployment web-north-*]
  expect:
    Deployment web-north-*:
      {RUNS: mine, spec.replicas: 2, metadata.labels.tier: a, metadata.labels.own: x}
- edit: {Deployment web-north-*: {"metadata.annotations[coracle.dev/template-hash]": again}}
  writes: [update Deployment web-north-*]
  expect: {Deployment web-north-*: {RUNS: "app:1"}}
---
case: new replicas alone leave the rest of the spec unread, and as it is
given: [web]
steps:
- edit: {Deployment web-north-*: {spec.minReadySeconds: 7}}
  requests: 0
- edit: {YurtAppSet web: {"POOLS[0].replicas": 4}}
  writes: [update Deployment web-north-*]
  expect: {Deployment web-north-*: {spec.replicas: 4, spec.minReadySeconds: 7}}
- edit: {YurtAppSet web: {"POOLS[0].replicas": 5, "POOLS[0].patch.spec.paused": true}}
  writes: [update Deployment web-north-*]
  expect:
    Deployment web-north-*: {spec.replicas: 5, spec.paused: true, spec.minReadySeconds: null}
---
case: an update keeps the live selector, and replicas that nobody asks for
given: [web]
steps:
- edit: {YurtAppSet web: {"POOLS[0].patch.spec": {replicas: null, selector: {matchLabels: {a: b}}}}}
  writes: [update Deployment web-north-*]
  expect: {Deployment web-north-*: {spec.replicas: 2, spec.selector.matchLabels.a: null}}
- edit: {Deployment web-north-*: {spec.replicas: 9}}
  expect: {YurtAppSet web: {status.poolReplicas.north: 9}}
---
case: a terminating workload is not updated, counted or replaced
given: [web]
steps:
- edit:
    Deployment web-north-*:
      {metadata.deletionTimestamp: "2026-01-01T00:00:00Z", metadata.finalizers: [a/b], spec.replicas: 9}
  expect: {YurtAppSet web: {status.poolReplicas: {south: 1}}}
- delete: [Deployment web-north-*]
  writes: [create Deployment web-north-*]
---
case: the old kind goes only once the new one exists
given: [web]
steps:
- refuse: {create StatefulSet web-south-*: 422}
  put: [stateful-web]
  writes: [create ControllerRevision *, create StatefulSet web-north-*,
           delete Deployment web-north-*, refused create StatefulSet web-south-*]
  expect: {YurtAppSet web: {status.templateType: StatefulSet, status.poolReplicas: {north: 2}}}
- refuse: {}
  advance: 60
  writes: [create StatefulSet web-south-*, delete Deployment web-south-*]
---
case: a set that is terminating or gone gets no writes
given: [web]
steps:
- edit: {YurtAppSet web: {metadata.deletionTimestamp: "2026-01-01T00:00:00Z", metadata.finalizers: [a/b]}}
  delete: [Deployment web-north-*]
  requests: 0
- delete: [YurtAppSet web]
  requests: 0
---
case: a refused update does not keep a duplicate alive
given: [web]
steps:
- advance: 5
- refuse: {update Deployment web-north-*: 422}
  put: [{from: Deployment web-north-*, metadata.name: twin, metadata.uid: twin-uid,
         metadata.creationTimestamp: null}]
  edit: {YurtAppSet web: {"POOLS[0].replicas": 4}}
  writes: [refused update Deployment web-north-*, delete Deployment twin]
- refuse: {}
  advance: 1
  writes: [update Deployment web-north-*]
