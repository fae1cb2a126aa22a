case: a missing Application is created, owned, and selects by its own UID
steps:
- put: [empty]
  writes: [create Application blog, update Application blog]
  events: []
  expect:
    Application blog:
      metadata.ownerReferences[0].uid: blog-uid
      metadata.ownerReferences[0].controller: true
      spec.componentKinds: [{group: core.hybridapp.io, kind: Deployable}]
    ApplicationAssembler blog: {status.phase: Completed, LISTED: null}
- delete: [Application blog]
  writes: [create Application blog, update Application blog]
---
case: an existing Application gets the selector and the kind, and no owner
given:
- from: app
  spec:
    descriptor: {version: "3"}
    selector: {matchLabels: {a: b}, matchExpressions: [{key: c, operator: Exists}]}
    componentKinds: [{group: apps, kind: Deployment}]
  status: {observedGeneration: 1}
steps:
- put: [empty]
  writes: [update Application blog]
  expect:
    Application blog:
      metadata.ownerReferences: null
      status: {observedGeneration: 1}
      spec:
        descriptor: {version: "3"}
        selector: {matchLabels: {tools.hybridapp.io/application-app-uid: app-uid}}
        componentKinds: [{group: apps, kind: Deployment}, {group: core.hybridapp.io, kind: Deployable}]
- edit: {Application blog: {spec.selector.matchLabels.a: b}}
  writes: [update Application blog]
  expect: {Application blog: {spec.selector.matchLabels.a: null}}
---
case: an Application with another controller stops everything until it is released
given:
- web
- {from: app, metadata.ownerReferences: [{apiVersion: v1, kind: Pod, name: p, uid: p, controller: true}]}
steps:
- put: [blog]
  events: [Warning ApplicationConflict Application 'blog' has another controller]
  expect: {ApplicationAssembler blog: {status.phase: Failed, status.reason: ApplicationConflict}}
- edit: {Application blog: {metadata.ownerReferences: null}}
  writes:
  - update Application blog
  - create Deployable service-press-web
  - update Service web
  - update Deployable service-press-web
  expect: {ApplicationAssembler blog: {status.phase: Completed, status.reason: null, status.message: null}}
---
case: an Application that is being deleted is left alone
given: [web, {from: app, metadata.deletionTimestamp: "2026-01-01T00:00:00Z", metadata.finalizers: [a.io/b]}]
steps:
- put: [blog]
  expect: {ApplicationAssembler blog: {status.reason: ApplicationConflict}}
---
case: deleting the assembler leaves its Deployables as they are
given: [app, web, blog]
steps:
- delete: [ApplicationAssembler blog]
  requests: 0
  expect: {Deployable service-press-web: {MEMBER: app-uid}}
---
case: an empty list in the status is no reason to look again
given: [empty]
steps:
- edit: {ApplicationAssembler blog: {status.hybridDeployables: []}}
  requests: 0
