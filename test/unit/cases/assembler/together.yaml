case: with all three controllers, what is adopted is neither deleted nor made twice
also: [application, deployable]
given: [app, empty, web, oslo, {from: found, PAYLOAD.metadata.uid: null}, rule]
steps:
- put: [{from: remote, HUB: [{apiVersion: v1, kind: Service, name: web}]}]
  writes:
  - create Deployable service-press-web
  - update Service web # the marks
  - update Deployable service-press-web # the placement
  - update Deployable service-press-web # the finalizer
  - update Service web # the hash of its template
  - create Deployable oslo-service-press-feed
  - update ManifestWork found
  - update Deployable oslo-service-press-feed
  - update Deployable oslo-service-press-feed
  - update ManifestWork found # the payload without its address
  failures: []
  expect:
    ApplicationAssembler blog: {status.phase: Completed}
    Application blog:
      status.components[0].name: oslo-service-press-feed
      status.components[1].name: service-press-web
    Service web: {spec.clusterIP: 192.0.2.7}
    Deployable service-press-web: {"status.perDeployerStatus[press/kubernetes].phase": Deployed}
    Deployable oslo-*: {"status.perDeployerStatus[oslo/oslo].phase": Propagated}
- edit: {ApplicationAssembler blog: {HUB: null, REMOTE: null}}
  writes: [update Deployable service-press-web, update Deployable oslo-service-press-feed]
  expect: {Application blog: {status.components: null}}
