case: an assembler is Ready only while all its Deployables are healthy
also: [deployable]
given: [app, oslo, rule, found, remote]
steps:
- expect: {ApplicationAssembler blog: {status.phase: Completed, READY.status: "False"}}
- agent: {ManifestWork found: {error: no room}}
  expect: {ApplicationAssembler blog: {STALLED.message: "1 of 1 component is failing: oslo-service-press-feed (oslo/oslo: no room)"}}
- agent: {ManifestWork found: {}}
  expect: {ApplicationAssembler blog: {READY.status: "True", STALLED: null, status.observedGeneration: 1}}
---
case: an object in a cluster is not assembled until its agent has reported it
also: [deployable]
given: [app, oslo, rule, stub]
steps:
- agent: {ManifestWork *: {}}
  expect: {ApplicationAssembler blog: {status.phase: "", READY.status: "False"}}
- agent: {ManifestWork *: {missing: true}}
  expect: {ApplicationAssembler blog: {status.phase: Failed, STALLED.reason: ComponentNotFound}}
- edit: {ManifestWork *: {DISCOVERY: completed, PAYLOAD.spec: {ports: [{port: 82}]}}}
  writes: [update Deployable oslo-*, update ManifestWork *]
  expect: {ApplicationAssembler blog: {status.phase: Completed}}
---
case: an assembler that waits for a CRD names it, and goes on when it comes
serve: {Application.app.k8s.io: false, Deployable.core.hybridapp.io: false}
steps:
- put: [empty]
  events: [Warning MissingAPI the hub lacks the CRD 'applications.app.k8s.io']
  expect: {ApplicationAssembler blog: {STALLED.reason: MissingAPI}}
- serve: {Application.app.k8s.io: true}
  advance: 31
  expect: {ApplicationAssembler blog: {status.message: the hub lacks the CRD 'deployables.core.hybridapp.io'}}
- serve: {Deployable.core.hybridapp.io: true}
  advance: 31
  writes: [create Application blog, update Application blog]
  expect: {ApplicationAssembler blog: {status.phase: Completed}}
---
case: a wrapper that carries its payload's namespace can be adopted
given: [app, empty, oslo, rule, {from: found, "spec.workload.manifests[1]": {apiVersion: v1, kind: Namespace, metadata: {name: press}}}]
steps:
- put: [remote]
  writes: [create Deployable oslo-*, update ManifestWork found, update Deployable oslo-*]
---
case: an assembler remembers its members while Deployables are not served
given: [app, oslo, rule, found, remote]
steps:
- serve: {Deployable.core.hybridapp.io: false}
  advance: 31
  expect: {ApplicationAssembler blog: {STALLED.reason: MissingAPI, "LISTED[0].name": oslo-service-press-feed}}
---
case: an assembler is not Stalled by a write that met an outage
given: [app, empty, oslo, rule, found]
steps:
- refuse: {create Deployable *: 503}
  put: [remote]
  writes: [refused create Deployable oslo-*]
  expect: {ApplicationAssembler blog: {READY.status: "False", STALLED: null}}
---
case: a component can be removed while another waits in vain for its agent's report
also: [deployable]
given:
- app
- oslo
- rule
- handmade
- {from: stub, HUB: [{apiVersion: core.hybridapp.io/v1alpha1, kind: Deployable, name: handmade}]}
steps:
- agent: {ManifestWork *: {missing: true}}
  expect: {Deployable handmade: {MEMBER: app-uid}}
- edit: {ApplicationAssembler blog: {HUB: []}}
  writes: [update Deployable handmade]
  expect:
    ApplicationAssembler blog: {STALLED.reason: ComponentNotFound}
    Deployable handmade: {MEMBER: null}
