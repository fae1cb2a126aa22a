case: a node port that has a manager was chosen, and one without was assigned
given:
- app
- empty
- from: web
  spec.ports: [{port: 80, protocol: TCP, nodePort: 30080}, {port: 81, protocol: TCP, nodePort: 31999}]
  metadata.managedFields:
  - fieldsV1: {"f:spec": {"f:ports": {'k:{"port":80,"protocol":"TCP"}': {"f:nodePort": {}}}}}
steps:
- put: [blog]
  writes: [create Deployable *, update Service web, update Deployable *]
  expect:
    Deployable *: {TEMPLATE.spec: {ports: [{port: 80, protocol: TCP, nodePort: 30080}, {port: 81, protocol: TCP}]}}
---
case: in a dump, what kubectl applied was chosen
given:
- app
- empty
- from: web
  spec.ports: [{port: 80, nodePort: 30080}, {port: 81, nodePort: 31999}]
  metadata.annotations[kubectl.kubernetes.io/last-applied-configuration]: >-
    {"spec": {"clusterIP": "192.0.2.7", "ports": [{"port": 80, "nodePort": 30080}, {"port": 81}]}}
steps:
- put: [blog]
  writes: [create Deployable *, update Service web, update Deployable *]
  expect: {Deployable *: {TEMPLATE.spec: {clusterIP: 192.0.2.7, ports: [{port: 80, nodePort: 30080}, {port: 81}]}}}
---
case: in a manifest that no server has seen, everything was chosen
given: [app, empty, {from: web, spec: {ports: [{port: 80, nodePort: 30080}]}}]
steps:
- put: [blog]
  writes: [create Deployable *, update Service web, update Deployable *]
  expect: {Deployable *: {"TEMPLATE.spec.ports[0].nodePort": 30080}}
---
case: a claim keeps the volume that the user named, but not the cluster's default class
given:
- app
- empty
- &claim
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {namespace: press, name: named, managedFields: [{fieldsV1: {"f:spec": {"f:volumeName": {}}}}]}
  spec: {volumeName: disk-1, storageClassName: standard, volumeMode: Block}
- <<: *claim
  metadata.name: given
  metadata.annotations: {pv.kubernetes.io/bound-by-controller: "yes"}
steps:
- put: [{from: blog, HUB: [{apiVersion: v1, kind: PersistentVolumeClaim, name: named}, {apiVersion: v1, kind: PersistentVolumeClaim, name: given}]}]
  writes: [create Deployable *, create Deployable *, update Pers*, update Pers*, update Deployable *, update Deployable *]
  expect:
    Deployable *-named: {TEMPLATE.spec: {volumeName: disk-1, volumeMode: Block}}
    Deployable *-given: {TEMPLATE.spec: {volumeMode: Block}}
