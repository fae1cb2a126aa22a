case: a ManifestWork's payload is captured, and placed on its cluster by a new rule
given: [app, empty, oslo, found]
steps:
- put: [remote]
  writes:
  - create Deployable oslo-service-press-feed
  - update ManifestWork found
  - create PlacementRule oslo-service-press-feed
  - update Deployable oslo-service-press-feed
  expect:
    Deployable oslo-service-press-feed:
      FROM: oslo///oslo/found
      DISCOVERY: null
      TYPE: kubernetes
      TEMPLATE: {apiVersion: v1, kind: Service, metadata: {namespace: press, name: feed}, spec: {ports: [{port: 82}]}}
      PLACE: {placementRef: {name: oslo-service-press-feed}}
    PlacementRule *:
      apiVersion: core.hybridapp.io/v1alpha1
      metadata.namespace: press
      spec: {targets: [{name: oslo, apiVersion: cluster.open-cluster-management.io/v1}]}
      status: null
    ManifestWork found: {HOST: press/oslo-service-press-feed, PAYLOAD.metadata.uid: far-away}
    ApplicationAssembler blog: {status.phase: Completed}
- delete: [ManifestWork found, ManagedCluster oslo, PlacementRule *]
  requests: 0
---
case: a wrapper's deployer type becomes the template's
given: [app, empty, oslo, rule, {from: found, WANTS: metal}]
steps:
- put: [remote]
  writes:
  - create Deployable oslo-service-press-feed
  - update ManifestWork found
  - update Deployable oslo-service-press-feed
  expect: {Deployable oslo-*: {TYPE: metal, PLACE.placementRef.name: north}}
---
case: a wrapper named with and without its kind counts once
given: [app, empty, oslo, rule, found]
steps:
- put:
  - from: remote
    REMOTE[0].components[1]: {apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork, name: found}
  writes:
  - create Deployable oslo-service-press-feed
  - update ManifestWork found
  - update Deployable oslo-service-press-feed
  expect: {ApplicationAssembler blog: {status.phase: Completed}}
---
case: any other reference becomes a stub for the agent to fill in
given: [app, empty, oslo]
steps:
- put: [stub]
  writes:
  - create Deployable oslo-service-press-feed
  - create PlacementRule oslo-service-press-feed
  - update Deployable oslo-service-press-feed
  expect:
    Deployable oslo-service-press-feed:
      FROM: oslo//Service/press/feed
      DISCOVERY: enabled
      TYPE: kubernetes
      TEMPLATE: {apiVersion: v1, kind: Service, metadata: {name: feed}}
---
case: each cluster gets one rule, however many components it has
given: [app, empty, oslo, {from: oslo, metadata.name: rome}]
steps:
- put:
  - from: stub
    REMOTE[0].components[1]: {apiVersion: v1, kind: Service, name: mail}
    REMOTE[1]: {cluster: any/rome, components: [{apiVersion: v1, kind: Service, name: feed}]}
  writes:
  - create Deployable oslo-service-press-feed
  - create Deployable oslo-service-press-mail
  - create Deployable rome-service-press-feed
  - create PlacementRule oslo-service-press-feed
  - create PlacementRule rome-service-press-feed
  - update Deployable oslo-service-press-feed
  - update Deployable oslo-service-press-mail
  - update Deployable rome-service-press-feed
  expect:
    Deployable oslo-service-press-mail: {PLACE.placementRef.name: oslo-service-press-feed}
    Deployable rome-service-press-feed: {PLACE.placementRef.name: rome-service-press-feed}
---
case: a rule that says more, or lives elsewhere, is neither reused nor changed
given:
- app
- empty
- oslo
- {from: rule, metadata.name: oslo-service-press-feed, spec.replicas: 1}
- {from: rule, "spec.targets[1]": {name: rome}}
- {from: rule, metadata.namespace: other}
steps:
- put: [stub]
  writes:
  - create Deployable oslo-service-press-feed
  - create PlacementRule oslo-service-press-feed-4a5a5bad
  - update Deployable oslo-service-press-feed
  expect: {Deployable oslo-*: {PLACE.placementRef.name: oslo-service-press-feed-4a5a5bad}}
---
case: with both names for a rule taken the Deployable stays unplaced, until a rule fits
given:
- app
- empty
- oslo
- {from: rule, metadata.name: oslo-service-press-feed, spec.replicas: 1}
- {from: rule, metadata.name: oslo-service-press-feed-4a5a5bad, spec.replicas: 1}
steps:
- put: [stub]
  writes: [create Deployable oslo-service-press-feed]
  expect: {ApplicationAssembler blog: {status.reason: NameConflict}}
- put: [rule]
  writes: [update Deployable oslo-service-press-feed]
---
case: a component waits for its cluster, and then for a wrapper that it can take
given: [app, empty, rule, {from: oslo, metadata.deletionTimestamp: "2026-01-01T00:00:00Z", metadata.finalizers: [a.io/b]}]
steps:
- put: [remote]
  expect: {ApplicationAssembler blog: {status.reason: ClusterNotFound}}
- delete: [ManagedCluster oslo]
- put: [oslo]
  expect: {ApplicationAssembler blog: {status.reason: ComponentNotFound}}
- put: [{from: found, spec.workload.manifests: []}]
  expect: {ApplicationAssembler blog: {status.reason: NotAdoptable}}
- put: [{from: found, PAYLOAD.kind: null}]
  expect: {ApplicationAssembler blog: {status.reason: InvalidTemplate}}
- put: [{from: found, "spec.workload.manifests[1]": {apiVersion: v1, kind: Service}}]
  expect: {ApplicationAssembler blog: {status.reason: NotAdoptable, status.message: "*exactly one*"}}
- put: [{from: found, PAYLOAD.metadata.name: null}]
  expect: {ApplicationAssembler blog: {status.reason: NotAdoptable, status.message: "*no name"}}
- put: [{from: found, metadata.ownerReferences: [{apiVersion: v1, kind: Pod, name: p, uid: p, controller: true}]}]
  expect: {ApplicationAssembler blog: {status.reason: NotAdoptable, status.message: "*another controller*"}}
- put: [found]
  writes:
  - create Deployable oslo-service-press-feed
  - update ManifestWork found
  - update Deployable oslo-service-press-feed
---
case: without a kind of rule nothing is adopted from a cluster
serve: {PlacementRule.core.hybridapp.io: false}
given: [app, empty, oslo]
steps:
- put: [stub]
  expect: {ApplicationAssembler blog: {status.reason: MissingAPI}}
---
case: without the chosen kind of wrapper nothing is adopted from a cluster
settings: {--hybrid-wrapper: deployable}
given: [app, empty, oslo]
steps:
- put: [stub]
  expect: {ApplicationAssembler blog: {status.reason: MissingAPI}}
---
case: a hub without any cluster API still assembles its own objects
serve:
  ManagedCluster.cluster.open-cluster-management.io: false
  ManifestWork.work.open-cluster-management.io: false
  PlacementRule.core.hybridapp.io: false
  Deployer.core.hybridapp.io: false
given: [app, empty, web]
steps:
- put: [{from: blog, REMOTE: [{cluster: oslo, components: [{name: found}]}]}]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect: {ApplicationAssembler blog: {status.reason: MissingAPI, status.message: "*CRD 'managedclusters.*"}}
---
case: a wrapper that was once the copy of a dependency is adopted as the object itself
given: [app, empty, oslo, rule, {from: found, ORIGINAL: press/feed}]
steps:
- put: [remote]
  writes:
  - create Deployable oslo-service-press-feed
  - update ManifestWork found
  - update Deployable oslo-service-press-feed
  expect: {ManifestWork found: {HOST: press/oslo-service-press-feed, ORIGINAL: null}}
---
case: a wrapper's deployer type must be a name, and supplies one template
given: [app, empty, oslo, rule, {from: found, WANTS: "metal,kubernetes"}]
steps:
- put: [remote]
  expect: {ApplicationAssembler blog: {status.reason: NotAdoptable, status.message: "*is no name"}}
- refuse: {update ManifestWork found: 403}
  edit: {ManifestWork found: {WANTS: metal}}
  writes: [create Deployable oslo-*, refused update ManifestWork found]
- refuse: {}
  edit: {ManifestWork found: {WANTS: wood}}
  writes: [update ManifestWork found, update Deployable oslo-*]
  expect: {Deployable oslo-*: {TYPE: metal, "spec.hybridtemplates[1]": null}}
---
case: a report that has come to hold what the Application did not search for is refused
given:
- from: app
  metadata.annotations[tools.hybridapp.io/hybrid-discovery-create-assembler]: completed
  spec.componentKinds: [{group: "", kind: ConfigMap}]
- empty
- oslo
- found
steps:
- put: [remote]
  expect: {ApplicationAssembler blog: {status.reason: NotAdoptable, status.message: "*has not searched*"}}
