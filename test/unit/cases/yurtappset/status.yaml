case: an invalid set is reported once, and what runs is left alone
given: [revision, web]
steps:
- edit: {YurtAppSet web: {"POOLS[1].name": north, IMAGE: "app:2"}}
  events: ["Warning InvalidSpec 'spec.topology.pools[1].name' repeats 'north'"]
  failures: ["*web*repeats*"]
  expect:
    YurtAppSet web: {PROVISIONED.reason: InvalidSpec, status.currentRevision: first, status.replicas: 3}
- delete: [Deployment web-north-*]
  events: []
- edit: {YurtAppSet web: {spec.workloadTemplate: null}}
  expect: {YurtAppSet web: {status.templateType: "", PROVISIONED.message: "*exactly one*"}}
---
case: an edited selector orphans nothing
given: [web]
steps:
- edit:
    YurtAppSet web:
      {spec.selector.matchLabels.app: new, TEMPLATE.metadata.labels.app: new,
       TEMPLATE.spec.template.metadata.labels.app: new}
  events: [Warning SelectorChanged *web-north-*]
  expect: {YurtAppSet web: {PROVISIONED.reason: SelectorChanged}}
---
case: a set with an overrider waits until that is cleared
steps:
- put: [{from: web, status.overriderRef: sites}]
  events: [Warning OverriderUnsupported *'sites'*]
- edit: {YurtAppSet web: {status.overriderRef: null}}
  writes: [create ControllerRevision *, create Deployment *, create Deployment *]
---
case: a refused pool fails alone, is announced once and is retried
steps:
- refuse: {create Deployment web-north-*: 422}
  put: [web]
  writes: [create ControllerRevision *, refused create Deployment web-north-*,
           create Deployment web-south-*]
  events: ["Warning FailedUpdatePool pool 'north': *says no*", Normal * Create 1 *]
  expect: {YurtAppSet web: {PROVISIONED.reason: Error, UPDATED.status: "True"}}
- advance: 60
  writes: [refused create Deployment web-north-*]
  requests: 0
- refuse: {}
  advance: 600
  writes: [create Deployment web-north-*]
  expect: {YurtAppSet web: {PROVISIONED.status: "True", PROVISIONED.message: null}}
---
case: a pool that cannot be rendered fails alone, and a new message keeps the transition time
given: [web]
steps:
- edit:
    YurtAppSet web:
      {"POOLS[1].patch.spec.template.spec.containers": [{image: x}], "POOLS[0].replicas": 5}
  writes: [update Deployment web-north-*]
  expect: {YurtAppSet web: {UPDATED.message: "pool 'south': cannot apply the patch: *"}}
- advance: 60
- edit: {YurtAppSet web: {"POOLS[0].patch.metadata.labels.app": other}}
  expect:
    YurtAppSet web:
      UPDATED.message: "pool 'north': *would not match*; pool 'south': *"
      UPDATED.lastTransitionTime: "2026-01-01T00:00:00Z"
---
case: status follows the Deployments
given: [web]
steps:
- edit:
    Deployment web-north-*:
      status: {readyReplicas: 2, conditions: [{type: Available, status: "True"}]}
    Deployment web-south-*:
      status: {conditions: [{type: Progressing, status: "False", message: too slow}]}
  expect:
    YurtAppSet web:
      status.readyReplicas: 2
      FAILURE.message: "pool 'south': too slow"
      status.workloadSummary:
      - {workloadName: web-north-*, replicas: 2, readyReplicas: 2, availableCondition: "True"}
      - {workloadName: web-south-*, replicas: 1, readyReplicas: 0, availableCondition: Unknown}
- edit: {Deployment web-south-*: {status: {readyReplicas: 1}}}
  expect: {YurtAppSet web: {status.readyReplicas: 3, FAILURE: null}}
---
case: a StatefulSet is available when all its replicas are
given: [stateful-web]
steps:
- edit:
    StatefulSet web-north-*: {status.availableReplicas: 1}
    StatefulSet web-south-*: {status.availableReplicas: 1}
  expect:
    YurtAppSet web:
      status.workloadSummary[0].availableCondition: "False"
      status.workloadSummary[1].availableCondition: "True"
