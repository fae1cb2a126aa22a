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
---
case: what Coracle's agent reports is listed, assembled, adopted and moved
also: [application, deployable]
given:
- {from: oslo, status.conditions: [{type: coracle.dev/AgentConnected, status: "True"}]}
- {from: oslo, metadata.name: rome}
- {from: rule, metadata.name: south, spec.targets: [{name: rome}]}
- from: app
  DISCOVERY: enabled
  metadata.annotations[tools.hybridapp.io/hybrid-discovery-target]: '{"name":"oslo"}'
  metadata.annotations[tools.hybridapp.io/hybrid-discovery-create-assembler]: "true"
  spec: {selector: {matchLabels: {app: blog}}, componentKinds: [{group: "", kind: ConfigMap}]}
steps:
- put:
  - from: found
    metadata.labels: {app: blog}
    DISCOVERY: completed
    metadata.annotations[core.hybridapp.io/source-object]: v1/ConfigMap/press/theme
    PAYLOAD: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: press, name: theme, labels: {app: blog}}, data: {ink: red}}
    spec.deleteOption: {propagationPolicy: Orphan}
    spec.manifestConfigs:
    - resourceIdentifier: {group: "", resource: configmaps, namespace: press, name: theme}
      updateStrategy: {type: ReadOnly}
  expect: {Application blog: {"status.components[0].name": found}}
- edit: {ManifestWork blog-*: {status.conditions: [{type: Discovered, status: "True", observedGeneration: 1}]}}
  writes:
  - create ApplicationAssembler blog
  - update Application blog # discovery ends
  - update Application blog # the selector
  - update Application blog # whichever of those two met a conflict
  - delete ManifestWork blog-*
  - create Deployable oslo-configmap-press-theme
  - update ManifestWork found # the marks
  - create PlacementRule oslo-configmap-press-theme
  - update Deployable oslo-configmap-press-theme # the placement
  - update Deployable oslo-configmap-press-theme # the finalizer
  - update ManifestWork found # it is no longer read-only
  failures: []
  expect:
    ApplicationAssembler blog: {status.phase: Completed}
    Deployable oslo-*: {TEMPLATE.data: {ink: red}}
    ManifestWork found:
      DISCOVERY: null
      metadata.annotations[coracle.dev/adopt]: "true"
      spec.manifestConfigs[0].updateStrategy: {type: ServerSideApply, serverSideApply: {force: true}}
      spec.deleteOption.selectivelyOrphans.orphaningRules: [{group: "", resource: namespaces, namespace: "", name: press}]
- agent: {ManifestWork found: {}}
  expect: {Application blog: {READY.status: "True"}}
- edit: {Application blog: {"metadata.annotations[coracle.dev/placement]": south}}
  writes: [update Deployable oslo-*, create ManifestWork configmap-press-theme-*]
  expect: {ManifestWork rome/*: {PAYLOAD.data: {ink: red}, "metadata.annotations[coracle.dev/adopt]": null}}
- agent: {ManifestWork rome/*: {}}
  writes: [delete ManifestWork found]
  expect: {Application blog: {READY.status: "True"}}
