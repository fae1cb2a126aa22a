case: a placed Deployable is the truth, whatever becomes of its source
given: [app, web, blog]
steps:
- edit:
    Service web: {"spec.ports[0].port": 90}
    Deployable service-press-web: {PLACE: {}, TEMPLATE.metadata.name: renamed}
  requests: 0
- delete: [Service web]
  requests: 0
- edit: {Deployable service-press-web: {MEMBER: null}}
  writes: [update Deployable service-press-web]
  expect:
    Deployable service-press-web: {MEMBER: app-uid, PLACE: {}, "TEMPLATE.spec.ports[0].port": 80}
    ApplicationAssembler blog: {status.phase: Completed}
---
case: two assemblers share a Deployable, and each takes only its own label off
given: [app, web, blog, {from: app, metadata.name: news, metadata.uid: news-app}]
steps:
- put: [{from: blog, metadata.name: news, metadata.uid: news-uid}]
  writes: [update Application news, update Deployable service-press-web]
  expect: {Deployable service-press-web: {MEMBER: app-uid}}
- edit: {ApplicationAssembler blog: {HUB: null}}
  writes: [update Deployable service-press-web]
  expect:
    Deployable service-press-web: {metadata.labels: {tools.hybridapp.io/application-news-app: news-app}}
    ApplicationAssembler blog: {status.phase: Completed, LISTED: null}
---
case: nothing leaves the application while a component fails
given: [app, web, blog]
steps:
- edit: {ApplicationAssembler blog: {"HUB[0].name": typo}}
  expect: {ApplicationAssembler blog: {status.phase: Failed, "LISTED[0].name": service-press-web}}
- edit: {ApplicationAssembler blog: {HUB: null}}
  writes: [update Deployable service-press-web]
---
case: a former component stays listed until its label is gone
given: [app, web, blog]
steps:
- refuse: {update Deployable *: 403}
  edit: {ApplicationAssembler blog: {HUB: null}}
  writes: [refused update Deployable service-press-web]
  expect: {ApplicationAssembler blog: {status.phase: Failed, "LISTED[0].name": service-press-web}}
- refuse: {}
  advance: 60
  writes: [update Deployable service-press-web]
  expect: {ApplicationAssembler blog: {status.phase: Completed, LISTED: null}}
---
case: a Deployable that somebody else has labelled keeps the label
given: [app, web, blog]
steps:
- put: [{from: handmade, MEMBER: app-uid}]
- edit: {ApplicationAssembler blog: {HUB: null}}
  writes: [update Deployable service-press-web]
---
case: a Deployable that is being deleted is waited for
given: [app, empty, web, {from: handmade, FROM: //Service/press/web, metadata.deletionTimestamp: "2026-01-01T00:00:00Z", metadata.finalizers: [a.io/b]}]
steps:
- put: [blog]
  expect: {ApplicationAssembler blog: {status.phase: ""}}
- delete: [Deployable handmade]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect: {ApplicationAssembler blog: {status.phase: Completed}}
