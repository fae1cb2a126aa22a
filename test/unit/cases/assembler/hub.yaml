case: a hub object is captured, marked and placed where it is
given: [app, empty, web]
steps:
- put: [blog]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  events: []
  expect:
    Deployable service-press-web:
      metadata.ownerReferences: null
      MEMBER: app-uid
      FROM: //Service/press/web
      spec:
        hybridtemplates:
        - deployerType: kubernetes
          template:
            apiVersion: v1
            kind: Service
            metadata: {namespace: press, name: web, labels: {tier: front}}
            spec: {ports: [{port: 80}]}
        placement: {deployers: [{namespace: press, name: kubernetes}]}
    Service web:
      spec.clusterIP: 192.0.2.7
      HOST: press/service-press-web
      metadata.labels:
        tier: front
        core.hybridapp.io/controlled-by: hybriddeployable
        core.hybridapp.io/hosting-hybriddeployable: service-press-web
    ApplicationAssembler blog:
      status.phase: Completed
      status.lastUpdateTime: "2026-01-01T00:00:00Z"
      LISTED:
      - {apiVersion: core.hybridapp.io/v1alpha1, kind: Deployable, namespace: press, name: service-press-web}
---
case: each step of an adoption waits for the one before, and resumes
given: [app, empty, web]
steps:
- refuse: {create Deployable *: 403}
  put: [blog]
  writes: [refused create Deployable service-press-web]
  expect:
    ApplicationAssembler blog:
      status.phase: Failed
      status.reason: ApplyFailed
      status.message: "hubComponents[0] (Service 'web'): *the server says no*"
      LISTED: null
- refuse: {update Service *: 403}
  advance: 60
  writes: [create Deployable service-press-web, refused update Service web]
  expect: {Deployable service-press-web: {PLACE: null}}
- refuse: {update Deployable *: 403}
  advance: 600
  writes: [update Service web, refused update Deployable service-press-web]
- refuse: {}
  advance: 1200
  writes: [update Deployable service-press-web]
  expect: {ApplicationAssembler blog: {status.phase: Completed, status.reason: null}}
---
case: a missing component fails alone, warns once, and is adopted when it appears
given: [app, empty, theme]
steps:
- put: [{from: blog, "HUB[1]": {apiVersion: v1, kind: ConfigMap, name: theme}}]
  writes: [create Deployable configmap-press-theme, update ConfigMap theme, update Deployable configmap-press-theme]
  events: ["Warning ComponentNotFound hubComponents[0] (Service 'web'): it does not exist"]
  expect: {ApplicationAssembler blog: {status.phase: Failed, "LISTED[0].name": configmap-press-theme}}
- advance: 3600
  requests: 0
- put: [web]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  events: []
  expect:
    ApplicationAssembler blog:
      status.phase: Completed
      status.lastUpdateTime: "2026-01-01T01:00:00Z"
      LISTED[0].name: configmap-press-theme
      LISTED[1].name: service-press-web
---
case: the status reports the first failure, and the hub comes first
given: [app, empty]
steps:
- put: [{from: remote, HUB: [{name: a}, {apiVersion: v1, kind: Service, name: b}]}]
  failures: ["*hubComponents[0]*", "*hubComponents[1]*", "*managedClustersComponents[0].components[0]*"]
  expect: {ApplicationAssembler blog: {status.reason: InvalidComponent, status.message: "hubComponents[0]*"}}
---
case: a reference must be complete
given: [app, empty, web, oslo]
steps:
- put:
  - from: blog
    HUB: [{apiVersion: v1, kind: Service}, {kind: Service, name: web}, {apiVersion: v1, name: web}]
    REMOTE: [{components: [{name: found}]}, {cluster: oslo, components: [{kind: Service, name: feed}]}]
  failures:
  - "*hubComponents[0]*needs a 'name'"
  - "*hubComponents[1]*needs an 'apiVersion' and a 'kind'"
  - "*hubComponents[2]*needs an 'apiVersion' and a 'kind'"
  - "*Components[0].components[0]*needs a 'cluster'"
  - "*Components[1].components[0]*needs an 'apiVersion' and a 'kind'"
---
case: a repeated component counts once, however it is spelt
given: [app, empty, web]
steps:
- put: [{from: blog, "HUB[1]": {apiVersion: v1, kind: Service, namespace: press, name: web}}]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect: {ApplicationAssembler blog: {status.phase: Completed, "LISTED[1]": null}}
---
case: a listed kind or a version that is not served is unknown
serve: {VirtualMachine.kubevirt.io: false}
given: [app, empty, web]
steps:
- put: [{from: blog, HUB: [{apiVersion: kubevirt.io/v1, kind: VirtualMachine, name: vm}]}]
  expect: {ApplicationAssembler blog: {status.reason: UnknownKind, status.message: "*'vm'*"}}
- put: [{from: blog, "HUB[0].apiVersion": v9}]
  expect: {ApplicationAssembler blog: {status.reason: UnknownKind, status.message: "*'web'*"}}
---
case: an object with a controller, from an agent, or on its way out is not adopted
given: [app, empty, {from: web, metadata.ownerReferences: [{apiVersion: v1, kind: Pod, name: p, uid: p, controller: true}]}]
steps:
- put: [blog]
  expect: {ApplicationAssembler blog: {status.reason: NotAdoptable}}
- put: [{from: web, metadata.deletionTimestamp: "2026-01-01T00:00:00Z", metadata.finalizers: [a.io/b]}]
  expect: {ApplicationAssembler blog: {status.reason: ComponentNotFound}}
- delete: [Service web]
- put: [{from: web, metadata.annotations: {apps.open-cluster-management.io/hosting-deployable: a/b}}]
  expect: {ApplicationAssembler blog: {status.reason: NotAdoptable}}
---
case: an object stays with its host for as long as that exists
given:
- app
- empty
- handmade
- from: web
  metadata.labels: {core.hybridapp.io/controlled-by: hybriddeployable, core.hybridapp.io/hosting-hybriddeployable: handmade}
  HOST: press/handmade
steps:
- put: [blog]
  expect: {ApplicationAssembler blog: {status.reason: AlreadyHosted}}
- delete: [Deployable handmade]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect: {Service web: {HOST: press/service-press-web}}
---
case: a Deployable as a component only gets the label
given: [app, empty]
steps:
- put: [{from: blog, HUB: [{apiVersion: core.hybridapp.io/v1alpha1, kind: Deployable, name: handmade}]}]
  expect: {ApplicationAssembler blog: {status.reason: ComponentNotFound}}
- put: [handmade]
  writes: [update Deployable handmade]
  expect:
    Deployable handmade: {MEMBER: app-uid, FROM: null, PLACE: null}
    ApplicationAssembler blog: {status.phase: Completed, "LISTED[0].name": handmade}
