case: the finalizer comes before any child
steps:
- refuse: {update Deployable cart: 403}
  put: [{from: local, metadata.finalizers: [example.com/other]}]
  writes: [refused update Deployable cart]
  events: [Warning ApplyFailed *]
- refuse: {}
  advance: 60
  writes: [update Deployable cart, create ConfigMap prices]
  events: []
  expect:
    Deployable cart:
      metadata.finalizers: [example.com/other, coracle.dev/hybrid-children]
      HUB.phase: Deployed
    ConfigMap prices:
      metadata.namespace: shop
      CONTROLLED: hybriddeployable
      HOST_NAME: cart
      HOST: shop/cart
      data.tea: "3"
---
case: a template is normalised and then hashed
steps:
- put:
  - from: local
    TEMPLATE.status: {ready: true}
    TEMPLATE.metadata:
      name: prices
      finalizers: [example.com/hold]
      ownerReferences: [{kind: Pod, name: x, uid: x}]
      labels: {core.hybridapp.io/hosting-hybriddeployable: other}
      annotations: {coracle.dev/template-hash: forged}
  writes: [create ConfigMap prices]
  expect:
    ConfigMap prices:
      status: null
      metadata.finalizers: null
      metadata.ownerReferences: null
      HOST_NAME: cart
      HASH: 4060eda05711e111f26121826aa841cee9d6e4f17bfec97db5e7ef62cd71d4c6
---
case: the last template of the target's type is used
given: [{from: deployer, spec.type: edge}]
steps:
- put:
  - from: local
    PLACEMENT.deployers: [{name: main}, {name: kubernetes}]
    spec.hybridtemplates:
    - {deployerType: edge, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: early}}}
    - {deployerType: edge, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: late}}}
    - {deployerType: "", template: {apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}}
    - {deployerType: idle, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: idle}}}
  writes: [create ConfigMap late, create ConfigMap plain]
---
case: a malformed template fails its target and keeps the child
given: [local]
steps:
- edit: {Deployable cart: {TEMPLATE.kind: null}}
  events: ["Warning InvalidTemplate shop/kubernetes: *'kind'"]
  expect: {Deployable cart: {HUB.phase: Failed, HUB.reason: InvalidTemplate}}
- edit: {Deployable cart: {TEMPLATE.kind: ConfigMap, TEMPLATE.metadata.labels: text}}
  events: ["Warning InvalidTemplate *'metadata.labels'*"]
- edit:
    Deployable cart:
      TEMPLATE.metadata: {annotations: {apps.open-cluster-management.io/hosting-deployable: a/b}}
  events: ["Warning InvalidTemplate *agent's annotations"]
---
case: the hub must serve the template's version
steps:
- put: [{from: local, TEMPLATE.apiVersion: v9}]
  expect: {Deployable cart: {HUB.phase: Failed, HUB.reason: UnknownKind}}
---
case: only a Deployer of cluster scope leaves the namespace to the template
settings: {--hybrid-trusted-namespaces: shop}
given: [{from: deployer, metadata.namespace: ops}]
steps:
- put: [{from: local, PLACEMENT.deployers: [{namespace: ops, name: main}], TEMPLATE.metadata.namespace: far}]
  writes: [create ConfigMap prices]
  expect: {ConfigMap prices: {metadata.namespace: ops}}
- edit: {Deployer main: {spec.scope: Cluster}}
  writes: [create ConfigMap prices, delete ConfigMap prices]
  expect: {ConfigMap prices: {metadata.namespace: far}}
- edit: {Deployable cart: {TEMPLATE.metadata.namespace: null}}
  writes: [create ConfigMap prices, delete ConfigMap prices]
  expect: {ConfigMap prices: {metadata.namespace: ops}}
---
case: targets that give the same object count once
given: [deployer]
steps:
- put: [{from: local, PLACEMENT.deployers: [{name: main}, {name: kubernetes}, {name: main}]}]
  writes: [create ConfigMap prices]
  expect: {Deployable cart: {HUB.phase: Deployed, "TARGETS[shop/main].phase": Deployed}}
---
case: a nameless template is named after the hdpl
steps:
- put: [{from: local, TEMPLATE.metadata: null}]
  writes: [create ConfigMap cart]
---
case: a nameless template takes the name of the oldest child of its kind
given:
- {from: child, metadata.name: another-kind, kind: Secret, BORN: "2025-01-01T00:00:00Z"}
- {from: child, metadata.name: copied, ORIGINAL: ops/copied, BORN: "2025-01-01T00:00:00Z"}
- {from: child, metadata.name: older, BORN: "2025-02-01T00:00:00Z"}
- {from: child, metadata.name: newer, BORN: "2025-03-01T00:00:00Z"}
steps:
- put: [{from: local, TEMPLATE.metadata: null}]
  writes: [update ConfigMap older, delete ConfigMap newer, delete ConfigMap copied, delete Secret another-kind]
---
case: a deleted child comes back
given: [local]
steps:
- delete: [ConfigMap prices]
  writes: [create ConfigMap prices]
---
case: a terminating child is waited for
given: [local]
steps:
- edit: {ConfigMap prices: {DIED: "2026-01-01T00:00:00Z", HASH: stale}}
  expect: {Deployable cart: {HUB.phase: Propagated}}
- delete: [ConfigMap prices]
  writes: [create ConfigMap prices]
---
case: a foreign object is left alone until it goes
given: [map]
steps:
- put: [local]
  events: ["Warning NameConflict shop/kubernetes: the name of ConfigMap 'shop/prices' is taken"]
  expect: {Deployable cart: {HUB.phase: Failed, HUB.reason: NameConflict}}
- advance: 600
  requests: 0
- delete: [ConfigMap prices]
  writes: [create ConfigMap prices]
  expect: {Deployable cart: {HUB.phase: Deployed, HUB.reason: null, HUB.message: null}}
---
case: a hand edit lasts until the template changes
given: [local]
steps:
- edit: {ConfigMap prices: {data: {rum: "7"}, binaryData: {a: YQ==}, metadata.labels.by: hand}}
  requests: 0
- edit: {Deployable cart: {TEMPLATE.data.tea: "4", TEMPLATE.metadata.labels: {new: label}}}
  writes: [update ConfigMap prices]
  expect:
    ConfigMap prices:
      data: {tea: "4"}
      binaryData: null
      spec: null
      metadata.labels.by: hand
      metadata.labels.new: label
---
case: an adopted child is updated once
given: [child]
steps:
- put: [local]
  writes: [update ConfigMap prices]
  expect: {ConfigMap prices: {data.tea: "3", HASH: 4060eda05711e111f26121826aa841cee9d6e4f17bfec97db5e7ef62cd71d4c6}}
---
case: an update keeps the replicas unless the template states them
given:
- {from: local, TEMPLATE: {apiVersion: apps/v1, kind: Deployment, spec: {minReadySeconds: 1}}}
steps:
- edit: {Deployment cart: {spec.replicas: 7, spec.paused: true, status.replicas: 7}}
- edit: {Deployable cart: {TEMPLATE.spec.minReadySeconds: 2}}
  writes: [update Deployment cart]
  expect: {Deployment cart: {spec: {replicas: 7, minReadySeconds: 2}, status.replicas: 7}}
- edit: {Deployable cart: {TEMPLATE.spec.replicas: 0}}
  writes: [update Deployment cart]
  expect: {Deployment cart: {spec.replicas: 0}}
---
case: an update keeps the binding of a claim
given:
- {from: local, TEMPLATE: {apiVersion: v1, kind: PersistentVolumeClaim, spec: {resources: {requests: {storage: 1Gi}}}}}
steps:
- edit: {PersistentVolumeClaim cart: {spec.volumeName: disk, spec.storageClassName: fast}}
- edit: {Deployable cart: {TEMPLATE.spec.resources.requests.storage: 2Gi}}
  writes: [update PersistentVolumeClaim cart]
  expect:
    PersistentVolumeClaim cart:
      spec: {volumeName: disk, storageClassName: fast, resources: {requests: {storage: 2Gi}}}
---
case: an update keeps the generated selector of a Job
given:
- {from: local, TEMPLATE: {apiVersion: batch/v1, kind: Job, spec: {template: {metadata: {labels: {app: a}}}}}}
steps:
- edit:
    Job cart:
      spec.selector: {matchLabels: {controller-uid: u}}
      spec.template.metadata.labels.controller-uid: u
- edit: {Deployable cart: {TEMPLATE.spec.parallelism: 2}}
  writes: [update Job cart]
  expect:
    Job cart:
      spec:
        parallelism: 2
        selector: {matchLabels: {controller-uid: u}}
        template: {metadata: {labels: {app: a, controller-uid: u}}}
---
case: a refused update is retried and never becomes a delete
given: [local]
steps:
- refuse: {update ConfigMap *: 403}
  edit: {Deployable cart: {TEMPLATE.data.tea: "4"}}
  writes: [refused update ConfigMap prices]
  events: ["Warning ApplyFailed shop/kubernetes: *the server says no*"]
  expect: {Deployable cart: {HUB.phase: Failed, HUB.reason: ApplyFailed}}
- advance: 60
  writes: [refused update ConfigMap prices]
  requests: 0
- refuse: {}
  advance: 600
  writes: [update ConfigMap prices]
  expect: {Deployable cart: {HUB.phase: Deployed}}
