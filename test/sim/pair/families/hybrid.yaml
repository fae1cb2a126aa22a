family: Deployables that the agent delivers
controllers: true
objects:
  rule:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: PlacementRule
    metadata: {namespace: press, name: where}
    spec: &east {targets: [{name: east}]}
  web: &deployable
    apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    metadata: {namespace: press, name: web}
    spec:
      placement: &ruled {placementRef: {name: where}}
      hybridtemplates:
      - template:
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web}
          spec: {replicas: 1, template: {spec: {containers: [{name: c, image: one}]}}}
  pages:
    <<: *deployable
    metadata: {namespace: shop, name: pages}
    spec:
      placement: *ruled
      hybridtemplates:
      - template: {apiVersion: v1, kind: ConfigMap, metadata: {name: pages}, data: {v: one}}
  shop-rule:
    apiVersion: core.hybridapp.io/v1alpha1
    kind: PlacementRule
    metadata: {namespace: shop, name: where}
    spec: *east
strangers:
  own-pages:
    apiVersion: v1
    kind: ConfigMap
    metadata: {namespace: shop, name: pages, annotations: {test.coracle.dev/stranger: ""}}
    data: {v: mine}
moves:
- {set: rule, path: spec, to: [*east, {deployerType: kubernetes}]}
- set: web
  path: spec.hybridtemplates[0].template.spec.template.spec.containers[0].image
  to: [one, two, three, broken]
- {set: web, path: "spec.hybridtemplates[0].template.metadata.name", to: [web, www]}
- {set: pages, path: "spec.hybridtemplates[0].template.data.v", to: [one, two]}
- {set: pages, path: spec.placement, to: [*ruled, {}]}
- {recreate: pages}
- {toggle: web}
- {toggle: own-pages}
---
family: discovery by the agent
controllers: true
objects:
  payroll:
    apiVersion: app.k8s.io/v1beta1
    kind: Application
    metadata:
      namespace: shop
      name: payroll
      annotations: {core.hybridapp.io/hybrid-discovery: enabled}
    spec:
      selector: {matchLabels: {app: payroll}}
      componentKinds: [{group: core, kind: ConfigMap}]
later:
  stub:
    apiVersion: work.open-cluster-management.io/v1
    kind: ManifestWork
    metadata: {namespace: east, name: stub, annotations: {core.hybridapp.io/hybrid-discovery: enabled}}
    spec: {workload: {manifests: [{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: rates}}]}}
strangers:
  rates: &own
    apiVersion: v1
    kind: ConfigMap
    metadata: {namespace: shop, name: rates, labels: {app: payroll}, annotations: &mark {test.coracle.dev/stranger: ""}}
    data: {v: one}
  staff: {<<: *own, metadata: {namespace: shop, name: staff, labels: {app: payroll}, annotations: *mark}}
moves:
- {toggle: rates}
- {toggle: staff}
- {recreate: rates}
- {set: rates, path: data.v, to: [one, two]}
- {set: staff, path: metadata.labels.app, to: [payroll, pensions]}
- {set: payroll, path: spec.selector.matchLabels.app, to: [payroll, pensions]}
- {toggle: payroll}
- {recreate: stub}
---
family: an Application that is discovered, assembled and moved
controllers: true
objects:
  rates: &own
    apiVersion: v1
    kind: ConfigMap
    metadata: {namespace: shop, name: rates, labels: {app: payroll}, annotations: &mark {test.coracle.dev/stranger: ""}}
    data: {v: one}
  staff: {<<: *own, metadata: {namespace: shop, name: staff, labels: {app: payroll}, annotations: *mark}}
  other: {<<: *own, metadata: {namespace: shop, name: other, labels: {app: pensions}, annotations: *mark}}
  home: &rule
    apiVersion: core.hybridapp.io/v1alpha1
    kind: PlacementRule
    metadata: {namespace: shop, name: home}
    spec: {deployerType: kubernetes}
  away: {<<: *rule, metadata: {namespace: shop, name: away}, spec: {targets: [{name: east}]}}
  payroll:
    apiVersion: app.k8s.io/v1beta1
    kind: Application
    metadata:
      namespace: shop
      name: payroll
      annotations:
        core.hybridapp.io/hybrid-discovery: enabled
        tools.hybridapp.io/hybrid-discovery-create-assembler: "true"
    spec:
      selector: {matchLabels: {app: payroll}}
      componentKinds: [{group: core, kind: ConfigMap}]
moves:
- {set: payroll, path: "metadata.annotations[coracle.dev/placement]", to: [home, away]}
- {set: payroll, path: "metadata.annotations[coracle.dev/placement]", to: [home, away, null]}
- {set: rates, path: data.v, to: [one, two]}
- {toggle: staff}
