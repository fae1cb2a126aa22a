family: one app service
pods: true
restores: [Deployment, Service, Ingress]
objects:
  shop:
    apiVersion: coracle.dev/v1alpha1
    kind: AppService
    metadata: {namespace: town, name: shop}
    spec:
      image: shop:1
      ports: [{port: 80, exposure: Both}]
      routes: &routes [{name: www, host: shop.example.com, port: 80}]
strangers:
  ingress:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {namespace: town, name: shop.www}
  outer:
    apiVersion: v1
    kind: Service
    metadata: {namespace: town, name: shop-out}
moves:
- {set: shop, path: spec.image, to: ["shop:1", "shop:2"]}
- {set: shop, path: spec.replicas, to: [0, 1]}
- {set: shop, path: spec.state, to: [Running, Stopped]}
- {set: shop, path: spec.routes, to: [*routes, null, null]}
- set: shop
  path: spec.configFiles
  to:
  - [{name: a, mountPath: /a, content: one}]
  - [{name: a, mountPath: /a, content: two}]
  - null
- {set: shop, path: spec.extensions, to: [{cpulimit: lots}, null], alone: true}
- {toggle: ingress}
- {toggle: ingress}
- {toggle: outer, alone: true}
- {recreate: shop}
- {crd: shop, alone: true}
---
family: app services that depend on each other
pods: true
restores: [Service, Endpoints]
objects:
  front: &service
    apiVersion: coracle.dev/v1alpha1
    kind: AppService
    metadata: {namespace: town, name: front}
    spec: {image: "front:1", dependencies: [{name: db}, {name: mail}]}
  db:
    <<: *service
    metadata: {namespace: town, name: db}
    spec: {type: StatefulSet, image: "db:1", upgradeMethod: OnDelete, ports: [{port: 5432}]}
  mail:
    <<: *service
    metadata: {namespace: town, name: mail}
    spec: {type: ThirdParty, ports: [{port: 25}], endpoints: [{ip: 198.51.100.7}]}
moves:
- {set: db, path: spec.image, to: ["db:1", "db:2", "db:3"]}
- {set: db, path: "spec.ports[0].port", to: [5432, 5433]}
- {set: mail, path: "spec.endpoints[0].ip", to: [198.51.100.7, 198.51.100.8]}
- {set: front, path: spec.image, to: ["front:1", "front:2"]}
- {set: db, path: spec.state, to: [Running, Stopped], alone: true}
- {toggle: mail, alone: true}
- {recreate: db}
- {recreate: front}
