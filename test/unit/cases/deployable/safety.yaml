case: a kind that is not listed is refused on the hub, even to a trusted namespace
settings: {--hybrid-trusted-namespaces: "*"}
steps:
- put: [{from: local, TEMPLATE: {apiVersion: v1, kind: Pod}}]
  events: [Warning KindNotAllowed *--hybrid-kinds]
---
case: a tenant cannot send a kind that is not listed
given: [east, rule]
steps:
- put: [{from: ruled, TEMPLATE: {apiVersion: v1, kind: Pod}}]
  expect: {Deployable cart: {EAST.reason: KindNotAllowed}}
---
case: a kind can be added to the list
settings: {--hybrid-kinds: Pod}
steps:
- put: [{from: local, TEMPLATE: {apiVersion: v1, kind: Pod}}]
  writes: [create Pod cart]
---
case: listing RBAC or hybrid kinds does not open them to a tenant
settings: {--hybrid-kinds: "RoleBinding.rbac.authorization.k8s.io,ManifestWork.work.open-cluster-management.io"}
given: [east, rule]
steps:
- put:
  - {from: local, metadata.name: a, TEMPLATE: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding}}
  - {from: ruled, metadata.name: b, TEMPLATE: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding}}
  - {from: local, metadata.name: c, TEMPLATE: {apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork}}
  events: [Warning KindNotAllowed *, Warning KindNotAllowed *, Warning KindNotAllowed *]
---
case: a tenant cannot write to another namespace
given: [east, rule, {from: deployer, spec.scope: Cluster}]
steps:
- put:
  - {from: local, metadata.name: a, PLACEMENT.deployers: [{namespace: rival}]}
  - {from: local, metadata.name: b, PLACEMENT.deployers: [{name: main}], TEMPLATE.metadata.namespace: rival}
  - {from: ruled, metadata.name: c, TEMPLATE.metadata.namespace: rival}
  events: [Warning CrossNamespace *, Warning CrossNamespace *, Warning CrossNamespace *]
---
case: a trusted namespace may send any kind to any namespace
settings: {--hybrid-trusted-namespaces: "ops,shop"}
given: [east, rule]
steps:
- put: [{from: ruled, TEMPLATE: {apiVersion: example.com/v1, kind: Widget, metadata: {namespace: far}}}]
  writes: [create ManifestWork widget-far-cart-*]
---
case: a Secret that is written by hand is a template like any other
steps:
- put: [{from: local, TEMPLATE: {apiVersion: v1, kind: Secret, data: {word: b25l}}}]
  writes: [create Secret cart]
---
case: a tenant cannot ask an agent for a Secret
given: [east, rule]
steps:
- put: [{from: ruled, DISCOVERY: enabled, TEMPLATE: {apiVersion: v1, kind: Secret}}]
  writes: [update Deployable cart]
  events: [Warning SecretNotCaptured *]
---
case: what an agent reports is checked before it becomes the template
given: [east, rule, {from: work, DISCOVERY: enabled}, {from: ruled, DISCOVERY: enabled, TEMPLATE.data: null}]
steps:
- edit: {ManifestWork parcel: {DISCOVERY: completed, PAYLOAD.kind: Secret}}
  events: [Warning SecretNotCaptured *]
- edit: {ManifestWork parcel: {PAYLOAD.kind: Pod}}
  events: [Warning KindNotAllowed *]
- edit: {ManifestWork parcel: {PAYLOAD.kind: ConfigMap, PAYLOAD.metadata.namespace: rival}}
  events: [Warning CrossNamespace *]
- edit: {ManifestWork parcel: {spec.workload.manifests: []}}
  events: [Warning InvalidTemplate *]
  expect: {Deployable cart: {DISCOVERY: enabled, TEMPLATE.data: null}}
---
case: a refused dependency does not tell whether it exists
given: [east, rule, ruled]
steps:
- edit: {Deployable cart: {NEEDS: [{apiVersion: v1, kind: Secret, namespace: rival, name: login}]}}
  events: ["Warning DependencyFailed *only a trusted namespace may reach outside 'shop'"]
- put: [{from: secret, metadata.namespace: rival}]
  requests: 0
- edit: {Deployable cart: {NEEDS: [{apiVersion: core.hybridapp.io/v1alpha1, kind: Deployable, namespace: rival, name: till}]}}
  events: ["Warning DependencyFailed *may not use namespace 'rival'"]
- put: [{from: local, metadata: {namespace: rival, name: till}, PLACEMENT: null}]
  requests: 1 # its own status
  events: []
---
case: a wrapper with another tenant's payload is as good as missing
given: [east, local]
steps:
- edit: {Deployable cart: {NEEDS: [{apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork, namespace: east, name: parcel}]}}
  events: [Warning DependencyFailed *]
- put: [{from: work, HOST: null, PAYLOAD.metadata: {namespace: rival, name: theirs}}]
  requests: 0
- edit: {ManifestWork parcel: {PAYLOAD.metadata.namespace: null}}
  requests: 0
---
case: the outputs in another hdpl's status are checked like any reference
given:
- {from: secret, metadata.namespace: rival}
- from: local
  metadata.name: till
  PLACEMENT: null
  HUB.outputs: [{apiVersion: v1, kind: Secret, namespace: rival, name: login}]
steps:
- put: [{from: local, NEEDS: [{apiVersion: core.hybridapp.io/v1alpha1, kind: Deployable, name: till}]}]
  writes: [create ConfigMap prices]
  events: ["Warning DependencyFailed *only a trusted namespace*"]
---
case: a tenant cannot use a listed kind that is cluster-scoped
settings: {--hybrid-kinds: PriorityClass.scheduling.k8s.io}
steps:
- put: [{from: local, TEMPLATE: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1}}]
  expect: {Deployable cart: {HUB.reason: KindNotAllowed}}
---
case: a trusted namespace can use a listed kind that is cluster-scoped
settings: {--hybrid-kinds: PriorityClass.scheduling.k8s.io, --hybrid-trusted-namespaces: shop}
steps:
- put: [{from: local, TEMPLATE: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1}}]
  writes: [create PriorityClass cart]
  expect: {PriorityClass cart: {metadata.namespace: null}}
---
case: an AppService can be deployed, but only a trusted namespace's may have Endpoints written
given: [east, rule]
steps:
- put: [{from: ruled, TEMPLATE: {apiVersion: coracle.dev/v1alpha1, kind: AppService, spec: {type: ThirdParty}}}]
  expect: {Deployable cart: {EAST.reason: KindNotAllowed}}
- edit: {Deployable cart: {TEMPLATE.spec: {image: "a:1"}}}
  writes: [create ManifestWork appservice-*]
- agent: {ManifestWork *: {}}
  expect: {Deployable cart: {EAST.phase: Propagated}}
- agent: {ManifestWork *: {feedback: {Ready.status: "True"}}}
  expect: {Deployable cart: {EAST.phase: Deployed}}
- agent: {ManifestWork *: {feedback: {Ready.status: "False", Ready.reason: Stopped}}}
  expect: {Deployable cart: {EAST.phase: Deployed}}
- agent: {ManifestWork *: {feedback: {Ready.status: "False", Stalled.status: "True", Stalled.message: no image}}}
  expect: {Deployable cart: {EAST.phase: Failed, EAST.message: no image}}
