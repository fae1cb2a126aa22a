case: the first capable Deployer is chosen
given:
- app
- empty
- web
- {from: metal, metadata.name: zinc}
- metal
steps:
- put: [blog]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect:
    Deployable service-press-web: {TYPE: metal, PLACE: {deployers: [{namespace: press, name: metal}]}}
---
case: wildcards match any group and resource
given:
- app
- empty
- web
- {from: metal, spec.capabilities: [{apiGroups: ["*"], resources: ["*"], verbs: []}]}
steps:
- put: [blog]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect:
    Deployable service-press-web: {TYPE: metal, PLACE: {deployers: [{namespace: press, name: metal}]}}
---
case: one capability must hold both the group and the resource
given:
- app
- empty
- web
- from: metal
  spec.capabilities: [{apiGroups: [""], resources: [pods]}, {apiGroups: [apps], resources: [services]}]
steps:
- put: [blog]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect:
    Deployable service-press-web: {TYPE: kubernetes, PLACE: {deployers: [{namespace: press, name: kubernetes}]}}
---
case: a remote Deployer is passed over
given:
- app
- empty
- web
- {from: metal, metadata.annotations: {core.hybridapp.io/deployer-in-cluster: "false"}}
steps:
- put: [blog]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect:
    Deployable service-press-web: {TYPE: kubernetes, PLACE: {deployers: [{namespace: press, name: kubernetes}]}}
---
case: another tenant's Deployer is invisible, whatever its scope
given:
- app
- empty
- web
- {from: metal, metadata.namespace: admin, spec.scope: Cluster}
steps:
- put: [blog]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect:
    Deployable service-press-web: {TYPE: kubernetes, PLACE: {deployers: [{namespace: press, name: kubernetes}]}}
---
case: a trusted Deployer of scope Cluster serves every namespace
settings: {--hybrid-trusted-namespaces: admin}
given:
- app
- empty
- web
- {from: metal, metadata.namespace: admin, spec.scope: Cluster}
steps:
- put: [blog]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect:
    Deployable service-press-web: {TYPE: metal, PLACE: {deployers: [{namespace: admin, name: metal}]}}
---
case: a trusted Deployer without that scope serves only its own
settings: {--hybrid-trusted-namespaces: admin}
given:
- app
- empty
- web
- {from: metal, metadata.namespace: admin}
steps:
- put: [blog]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect:
    Deployable service-press-web: {TYPE: kubernetes, PLACE: {deployers: [{namespace: press, name: kubernetes}]}}
---
case: a Deployer beside the object comes before one of scope Cluster
settings: {--hybrid-trusted-namespaces: admin}
given:
- app
- empty
- web
- {from: metal, metadata.namespace: admin, spec.scope: Cluster}
- {from: metal, metadata.name: zinc, spec.type: zinc}
steps:
- put: [blog]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect:
    Deployable service-press-web: {TYPE: zinc, PLACE: {deployers: [{namespace: press, name: zinc}]}}
---
case: an object's deployer type limits the search
given:
- app
- empty
- {from: web, WANTS: zinc}
- metal
- {from: metal, metadata.name: zinc, spec.type: zinc}
steps:
- put: [blog]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect:
    Deployable service-press-web: {TYPE: zinc, PLACE: {deployers: [{namespace: press, name: zinc}]}}
---
case: an object's deployer type holds even if no Deployer has it
given:
- app
- empty
- {from: web, WANTS: zinc}
- metal
steps:
- put: [blog]
  writes: [create Deployable service-press-web, update Service web, update Deployable service-press-web]
  expect:
    Deployable service-press-web: {TYPE: zinc, PLACE: {deployers: [{namespace: press, name: kubernetes}]}}
