case: a cluster gets one marked ManifestWork with an unmarked payload
given: [east, west, rule]
steps:
- put: [ruled]
  writes: [create ManifestWork configmap-shop-prices-*]
  expect:
    ManifestWork configmap-shop-prices-04eb8:
      metadata.namespace: east
      metadata.generateName: configmap-shop-prices-
      CONTROLLED: hybriddeployable
      HOST_NAME: cart
      HOST: shop/cart
      PAYLOAD: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: prices, annotations: {coracle.dev/template-hash: "*"}}, data: {tea: "3"}}
      spec.workload.manifests[1]: {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
      spec.deleteOption:
        propagationPolicy: SelectivelyOrphan
        selectivelyOrphans: {orphaningRules: [{group: "", resource: namespaces, namespace: "", name: shop}]}
      spec.manifestConfigs:
      - resourceIdentifier: {group: "", resource: configmaps, namespace: shop, name: prices}
        updateStrategy: {type: ServerSideApply}
        feedbackRules:
        - type: JSONPaths
          jsonPaths:
          - {name: templateHash, path: '.metadata.annotations.coracle\.dev/template-hash'}
          - {name: created, path: .metadata.creationTimestamp}
          - {name: applied, path: '.metadata.managedFields[?(@.manager=="work-agent")].time'}
          - {name: owner, path: '.metadata.ownerReferences[?(@.kind=="AppliedManifestWork")].name'}
      - resourceIdentifier: {group: "", resource: namespaces, namespace: "", name: shop}
        updateStrategy: {type: ServerSideApply, serverSideApply: {fieldManager: work-agent-coracle-namespace}}
    Deployable cart: {EAST.phase: Propagated, WEST: null}
---
case: only the first payload of a wrapper is kept up to date
given:
- east
- rule
- {from: work, "spec.workload.manifests[1]": {kind: Extra}, spec.deleteOption: {propagationPolicy: Orphan}}
steps:
- put: [ruled]
  writes: [update ManifestWork parcel]
- edit: {Deployable cart: {TEMPLATE.data: {rum: "7"}}}
  writes: [update ManifestWork parcel]
  expect:
    ManifestWork parcel:
      PAYLOAD.data: {rum: "7"}
      spec.workload.manifests[1]: {kind: Extra}
      spec.deleteOption: {propagationPolicy: Orphan}
- edit: {ManifestWork parcel: {spec.workload.manifests: []}}
  writes: [update ManifestWork parcel]
  expect: {ManifestWork parcel: {PAYLOAD.data: {rum: "7"}}}
---
case: payloads are compared once normalised
given: [east, rule, work, {from: ruled, TEMPLATE.metadata.labels: {}, TEMPLATE.size: 1}]
steps:
- edit: {ManifestWork parcel: {PAYLOAD.metadata.uid: u, PAYLOAD.status: {a: b}, PAYLOAD.size: 1.0}}
  requests: 0
---
case: the oldest wrapper is the one, and names a nameless template
given:
- east
- rule
- {from: work, metadata.name: copied, ORIGINAL: shop/x, BORN: "2025-01-01T00:00:00Z"}
- {from: work, metadata.name: older, PAYLOAD.metadata.name: kept, BORN: "2025-02-01T00:00:00Z"}
- {from: work, metadata.name: newer, BORN: "2025-03-01T00:00:00Z"}
steps:
- put: [{from: ruled, TEMPLATE.metadata: null}]
  writes: [update ManifestWork older]
- agent: {ManifestWork older: {}}
  writes: [delete ManifestWork newer, delete ManifestWork copied]
- delete: [ManifestWork older]
  writes: [create ManifestWork configmap-shop-cart-*]
---
case: a foreign wrapper of that name is left alone, and is no obstacle
given: [east, rule, {from: work, metadata.name: configmap-shop-prices-04eb8, HOST: null}]
steps:
- put: [ruled]
  writes: [create ManifestWork configmap-shop-prices-*]
  expect: {ManifestWork configmap-shop-prices-04eb8.*: {HOST: shop/cart}}
- delete: [ManifestWork configmap-shop-prices-04eb8]
---
case: a terminating wrapper is waited for
given: [east, rule, ruled]
steps:
- edit: {ManifestWork *: {DIED: "2026-01-01T00:00:00Z"}}
  events: []
  expect: {Deployable cart: {EAST.message: the earlier object is being deleted}}
- delete: [ManifestWork *]
  writes: [create ManifestWork configmap-shop-prices-*]
---
case: one cluster's refusal does not hold up another
given: [east, west, {from: rule, spec: {}}, {from: work, PAYLOAD.data.tea: "9"}]
steps:
- refuse: {update ManifestWork *: 403}
  put: [ruled]
  writes: [refused update ManifestWork parcel, create ManifestWork configmap-shop-prices-*]
  expect: {Deployable cart: {EAST.reason: ApplyFailed}}
- refuse: {}
  advance: 60
  writes: [update ManifestWork parcel]
  expect: {Deployable cart: {EAST.phase: Propagated, WEST.phase: Propagated}}
---
case: a stub is read-only until the agent has filled it in
given: [east, rule]
steps:
- put: [{from: ruled, DISCOVERY: enabled, TEMPLATE: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}}]
  writes: [update Deployable cart, create ManifestWork deployment-shop-web-*]
  expect:
    Deployable cart: {ASKED: east}
    ManifestWork *:
      DISCOVERY: enabled
      spec.deleteOption: {propagationPolicy: Orphan}
      spec.manifestConfigs:
      - resourceIdentifier: {group: apps, resource: deployments, namespace: shop, name: web}
        updateStrategy: {type: ReadOnly}
- edit:
    ManifestWork *:
      PAYLOAD.spec: {replicas: 2}
      PAYLOAD.status: {replicas: 2}
      PAYLOAD.metadata.annotations: {deployment.kubernetes.io/revision: "4"}
  requests: 0
- refuse: {update Deployable cart: 403}
  edit: {ManifestWork *: {DISCOVERY: completed}}
  writes: [refused update Deployable cart]
- refuse: {}
  advance: 60
  writes: [update Deployable cart, update ManifestWork deployment-shop-web-*]
  expect:
    Deployable cart:
      DISCOVERY: null
      ASKED: null
      TEMPLATE: {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: web}, spec: {replicas: 2}}
    ManifestWork *:
      DISCOVERY: null
      ADOPT: "true"
      PAYLOAD.spec.replicas: 2
      spec.deleteOption.propagationPolicy: SelectivelyOrphan
      STRATEGY: {type: ServerSideApply, serverSideApply: {force: true}}
---
case: of several completed wrappers the first supplies the template
given:
- east
- west
- {from: rule, spec: {}}
- {from: work, DISCOVERY: completed, PAYLOAD.data.tea: eastern}
- {from: work, DISCOVERY: completed, PAYLOAD.data.tea: western, metadata.namespace: west, metadata.name: second}
steps:
- put: [{from: ruled, DISCOVERY: enabled, TEMPLATE.data: null}]
  writes: [update Deployable cart, update Deployable cart, update ManifestWork parcel, update ManifestWork second]
  expect:
    Deployable cart: {TEMPLATE.data.tea: eastern}
    ManifestWork second: {PAYLOAD.data.tea: eastern, DISCOVERY: null}
---
case: a refused write to a later wrapper does not let it supply the template
given:
- east
- west
- {from: rule, spec: {}}
- {from: work, DISCOVERY: completed, PAYLOAD.data.tea: eastern}
- {from: work, DISCOVERY: completed, PAYLOAD.data.tea: western, metadata.namespace: west, metadata.name: second}
steps:
- refuse: {update ManifestWork second: 403}
  put: [{from: ruled, DISCOVERY: enabled, TEMPLATE.data: null}]
  writes: [update Deployable cart, update Deployable cart, update ManifestWork parcel, refused update ManifestWork second]
- refuse: {}
  advance: 60
  writes: [update ManifestWork second]
  expect:
    Deployable cart: {TEMPLATE.data.tea: eastern}
    ManifestWork second: {PAYLOAD.data.tea: eastern, DISCOVERY: null}
---
case: a late answer does not replace the template, unless the hdpl asks again
given:
- east
- west
- {from: rule, spec: {}}
- {from: work, DISCOVERY: enabled}
- {from: work, DISCOVERY: completed, PAYLOAD.data.tea: western, metadata.namespace: west, metadata.name: second}
- {from: ruled, DISCOVERY: enabled, TEMPLATE.data: null}
steps:
- edit: {ManifestWork parcel: {DISCOVERY: completed, PAYLOAD.data.tea: eastern}}
  writes: [update ManifestWork parcel]
  expect:
    Deployable cart: {TEMPLATE.data.tea: western}
    ManifestWork parcel: {PAYLOAD.data.tea: western, DISCOVERY: null}
- edit: {Deployable cart: {DISCOVERY: enabled}}
  writes: [update Deployable cart]
- edit: {ManifestWork parcel: {DISCOVERY: completed, PAYLOAD.data.tea: anew}}
  writes: [update Deployable cart, update ManifestWork parcel, update ManifestWork second]
  expect: {Deployable cart: {TEMPLATE.data.tea: anew, DISCOVERY: null}}
---
case: a stub needs the plural of its kind
settings: {--hybrid-trusted-namespaces: shop}
given: [east, rule]
steps:
- put: [{from: ruled, DISCOVERY: enabled, TEMPLATE: {apiVersion: example.com/v1, kind: Widget}}]
  writes: [update Deployable cart]
  expect: {Deployable cart: {EAST.reason: UnknownKind}}
---
case: a null label is not sent, since the server would store it as empty and it would differ for ever
given: [east, rule]
steps:
- put: [{from: ruled, TEMPLATE.metadata.labels: {kept: "", blank: null}}]
  writes: [create ManifestWork configmap-shop-prices-*]
  expect: {ManifestWork *: {PAYLOAD.metadata.labels: {kept: ""}}}
---
case: a payload of a cluster-scoped kind gets no namespace, nor does such a dependency
settings: {--hybrid-kinds: PriorityClass.scheduling.k8s.io, --hybrid-trusted-namespaces: shop}
given:
- east
- rule
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: 1}
steps:
- put:
  - from: ruled
    TEMPLATE: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 2}
    NEEDS: [{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, name: low}]
  writes: [create ManifestWork priorityclass-*, create ManifestWork low]
  expect:
    ManifestWork priorityclass-*: {PAYLOAD.metadata.namespace: null, "spec.workload.manifests[1]": null}
    ManifestWork low: {PAYLOAD.metadata.name: low, PAYLOAD.metadata.namespace: null}
