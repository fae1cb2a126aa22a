case: a name that stands for something else gives way to a hashed one
given: [app, empty, web, {from: handmade, metadata.name: service-press-web, TEMPLATE.metadata.name: other}]
steps:
- put: [blog]
  writes:
  - create Deployable service-press-web-2744a4c9
  - update Service web
  - update Deployable service-press-web-2744a4c9
---
case: with both names taken the component fails, until one is freed
given:
- app
- empty
- web
- {from: handmade, metadata.name: service-press-web, TEMPLATE.kind: ConfigMap}
- {from: handmade, metadata.name: service-press-web-2744a4c9, TEMPLATE.metadata.namespace: other}
steps:
- put: [blog]
  expect: {ApplicationAssembler blog: {status.reason: NameConflict}}
- delete: [Deployable service-press-web]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
---
case: two long names that are cut alike get a Deployable each
given:
- app
- empty
- {from: theme, metadata.name: &one a.1xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}
- {from: theme, metadata.name: &two a.2xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}
steps:
- put:
  - from: blog
    HUB: [{apiVersion: v1, kind: ConfigMap, name: *one}, {apiVersion: v1, kind: ConfigMap, name: *two}]
  writes:
  - create Deployable configmap-press-a
  - create Deployable configmap-press-a-2x*
  - update ConfigMap a.1*
  - update ConfigMap a.2*
  - update Deployable configmap-press-a
  - update Deployable configmap-press-a-2x*
  expect:
    Deployable configmap-press-a: {TEMPLATE.metadata.name: *one}
    Deployable configmap-press-a-2x*: {TEMPLATE.metadata.name: *two}
---
case: a Deployable is found by its origin, whatever its name
given: [app, empty, web, {from: handmade, FROM: //Service/press/web}]
steps:
- put: [blog]
  writes: [update Deployable handmade, update Service web, update Deployable handmade]
  expect: {Service web: {HOST: press/handmade}}
---
case: an unplaced Deployable of the usual name is joined, and keeps its template
given: [app, empty, web, {from: handmade, metadata.name: service-press-web}]
steps:
- put: [blog]
  writes: [update Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect:
    Deployable service-press-web:
      MEMBER: app-uid
      TEMPLATE.spec: {ports: [{port: 81}]}
      spec.hybridtemplates[1]: null
      PLACE.deployers[0].name: kubernetes
---
case: an unplaced Deployable without a template of the type gets one in front
given: [app, empty, web, {from: handmade, metadata.name: service-press-web, TYPE: metal}]
steps:
- put: [blog]
  writes: [update Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect:
    Deployable service-press-web:
      TYPE: kubernetes
      TEMPLATE.spec: {ports: [{port: 80}]}
      spec.hybridtemplates[1].deployerType: metal
      spec.hybridtemplates[1].template.spec: {ports: [{port: 81}]}
