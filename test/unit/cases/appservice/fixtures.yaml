paths:
  POD: spec.template.spec
  MAIN: spec.template.spec.containers[0]
  ENV: spec.template.spec.containers[0].env
  HASH: metadata.annotations[coracle.dev/template-hash]
  READY: status.conditions[type=Ready]
  STALLED: status.conditions[type=Stalled]
  RECONCILING: status.conditions[type=Reconciling]
  RECONCILED: status.conditions[type=Reconciled]
  NEEDS: status.conditions[type=DependenciesReady]
  RESIZING: status.conditions[type=Resizing]

objects:
  web: &web
    apiVersion: coracle.dev/v1alpha1
    kind: AppService
    metadata: {namespace: default, name: web, uid: web-uid}
    spec: {image: "web:1", ports: [{port: 80}]}
  db: &db
    <<: *web
    metadata: {namespace: default, name: db, uid: db-uid}
    spec:
      type: StatefulSet
      upgradeMethod: OnDelete
      image: "db:1"
      ports: [{port: 5432}]
      storage: [{name: data, mountPath: /data, size: 1Gi}]
  pay:
    <<: *web
    metadata: {namespace: default, name: pay, uid: pay-uid}
    spec: {type: ThirdParty, ports: [{port: 443, targetPort: 8443}], endpoints: [{ip: 192.0.2.9}]}
  a: {<<: *web, metadata: {namespace: default, name: a}, spec: {image: "a:1", dependencies: [{name: b}]}}
  b: {<<: *web, metadata: {namespace: default, name: b}, spec: {image: "b:1", dependencies: [{name: c}]}}
  c: {<<: *web, metadata: {namespace: default, name: c}, spec: {image: "c:1"}}

  web-pod: &pod
    apiVersion: v1
    kind: Pod
    metadata: {namespace: default, name: web-1, labels: {creator: Rainbond, service_id: web}}
    status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
  db-pod:
    <<: *pod
    metadata:
      namespace: default
      name: db-0
      labels: {creator: Rainbond, service_id: db, controller-revision-hash: one}
  stranger: {apiVersion: v1, kind: Service, metadata: {namespace: default, name: web}}

  rolling-db: {<<: *db, spec: {type: StatefulSet, image: "db:1"}}
  crashing-pod:
    <<: *pod
    metadata:
      namespace: default
      name: db-0
      labels: {creator: Rainbond, service_id: db, controller-revision-hash: one}
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: set, controller: true}]
    status: {phase: Running, containerStatuses: [{name: db, state: {waiting: {reason: CrashLoopBackOff}}}]}
  db-claim:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {namespace: default, name: data-db-0}
    spec: {resources: {requests: {storage: 1Gi}}}
    status: {phase: Bound, capacity: {storage: 1Gi}}
