case: a tenant's Secret is refused in the same words whether or not it exists
given: [app, empty]
steps:
- put: [{from: blog, HUB: [{apiVersion: v1, kind: Secret, name: login}]}]
  expect: {ApplicationAssembler blog: {status.reason: SecretNotCaptured}}
- put: [login]
  requests: 0
---
case: another namespace is refused in the same words whether or not the object exists
given: [app, empty]
steps:
- put: [{from: blog, "HUB[0].namespace": bank}]
  expect: {ApplicationAssembler blog: {status.reason: CrossNamespace}}
- put: [{from: web, metadata.namespace: bank}]
  requests: 0
---
case: a tenant may name no unlisted kind, no RBAC and no kind of ours, even if listed
settings: {--hybrid-kinds: "Role.rbac.authorization.k8s.io,Deployer.core.hybridapp.io"}
given: [app, empty, oslo, metal]
steps:
- put:
  - from: blog
    HUB: &refs
    - {apiVersion: v1, kind: Pod, name: a}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, name: b}
    - {apiVersion: core.hybridapp.io/v1alpha1, kind: Deployer, name: metal}
    REMOTE: [{cluster: oslo, components: *refs}]
  failures:
  - "*hubComponents[0]*not listed*"
  - "*hubComponents[1]*only a trusted namespace may use kind 'Role'"
  - "*hubComponents[2]*not listed*"
  - "*.components[0]*not listed*"
  - "*.components[1]*only a trusted namespace may use kind 'Role'"
  - "*.components[2]*not listed*"
  expect: {ApplicationAssembler blog: {status.reason: KindNotAllowed}}
---
case: a kind that is added to the list can be captured
settings: {--hybrid-kinds: Gadget.example.com}
given: [app, empty, {apiVersion: example.com/v1, kind: Gadget, metadata: {namespace: press, name: g}, size: 3}]
steps:
- put: [{from: blog, HUB: [{apiVersion: example.com/v1, kind: Gadget, name: g}]}]
  writes: [create Deployable gadget-press-g, update Gadget g, update Deployable gadget-press-g]
  expect: {Deployable gadget-press-g: {FROM: /example.com/Gadget/press/g, TEMPLATE.size: 3}}
---
case: a tenant's stub is neither a Secret nor in another namespace
given: [app, empty, oslo]
steps:
- put: [{from: stub, "REMOTE[0].components[0].kind": Secret}]
  expect: {ApplicationAssembler blog: {status.reason: SecretNotCaptured}}
- put: [{from: stub, "REMOTE[0].components[0].namespace": bank}]
  expect: {ApplicationAssembler blog: {status.reason: CrossNamespace}}
---
case: a tenant takes only its own, harmless objects out of a ManifestWork
given: [app, oslo, remote]
steps:
- put: [{from: found, PAYLOAD.kind: Secret}]
  expect: {ApplicationAssembler blog: {status.reason: SecretNotCaptured}}
- put: [{from: found, PAYLOAD.metadata.namespace: bank}]
  expect: {ApplicationAssembler blog: {status.reason: CrossNamespace}}
- put: [{from: found, PAYLOAD.apiVersion: rbac.authorization.k8s.io/v1, PAYLOAD.kind: Role}]
  expect: {ApplicationAssembler blog: {status.reason: KindNotAllowed}}
- put: [{from: found, PAYLOAD.metadata.namespace: null}]
  expect: {ApplicationAssembler blog: {status.reason: CrossNamespace}}
---
case: even with trust, wrappers and Deployables must be in their places and hub kinds listed
settings: {--hybrid-trusted-namespaces: "*"}
given: [app, empty, oslo, {from: found, metadata.namespace: bank}, {from: handmade, metadata.namespace: bank}]
steps:
- put: [{from: remote, "REMOTE[0].components[0].namespace": bank}]
  expect: {ApplicationAssembler blog: {status.reason: CrossNamespace}}
- put: [{from: blog, "HUB[0].kind": Pod}]
  expect: {ApplicationAssembler blog: {status.reason: KindNotAllowed}}
- put:
  - from: blog
    HUB: [{apiVersion: core.hybridapp.io/v1alpha1, kind: Deployable, namespace: bank, name: handmade}]
  expect: {ApplicationAssembler blog: {status.reason: CrossNamespace}}
---
case: a trusted namespace captures a Secret from another, when it appears
settings: {--hybrid-trusted-namespaces: "admin,press"}
given: [app, {from: blog, HUB: [{apiVersion: v1, kind: Secret, namespace: bank, name: login}]}]
steps:
- put: [{from: login, metadata.namespace: bank}]
  writes: [create Deployable secret-bank-login, update Secret login, update Deployable secret-bank-login]
  expect:
    Deployable secret-bank-login:
      metadata.namespace: press
      TEMPLATE.data: {pin: MTIzNA==}
      PLACE: {deployers: [{namespace: bank, name: kubernetes}]}
---
case: a trusted namespace takes any kind from a cluster
settings: {--hybrid-trusted-namespaces: press}
given:
- app
- empty
- oslo
- rule
- {from: found, PAYLOAD: {apiVersion: example.com/v1, kind: Gadget, metadata: {namespace: bank, name: "a:b"}}}
steps:
- put: [remote]
  writes: [create Deployable oslo-gadget-bank-a-b, update ManifestWork found, update Deployable oslo-gadget-bank-a-b]
