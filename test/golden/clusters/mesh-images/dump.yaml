# As coracle 0.1.0 stores input.yaml. Never edit it.
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: db
  namespace: mesh
  uid: 68ca5617-0034-a1d0-d353-49166aa89ed0
spec:
  endpoints:
  - ip: 192.0.2.10
  ports:
  - port: 5432
  type: ThirdParty
status:
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    observedGeneration: 1
    reason: Reconciled
    status: 'True'
    type: Reconciled
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    observedGeneration: 1
    reason: NoDependencies
    status: 'True'
    type: DependenciesReady
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: 1 of 1 endpoints are ready
    observedGeneration: 1
    reason: Running
    status: 'True'
    type: Ready
  observedGeneration: 1
  phase: running
  readyReplicas: 1
  replicas: 1
  selector: coracle.dev/appservice=db
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: web
  namespace: mesh
  uid: 09519892-7938-c4cf-e103-c1e45a9d7cce
spec:
  dependencies:
  - name: db
  dependencyMode: Mesh
  extensions:
    startup_sequence: 'true'
  image: web:1
status:
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    observedGeneration: 1
    reason: Reconciled
    status: 'True'
    type: Reconciled
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    observedGeneration: 1
    reason: DependenciesReady
    status: 'True'
    type: DependenciesReady
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: 0 of 1 pods are ready
    observedGeneration: 1
    reason: Starting
    status: 'False'
    type: Ready
  observedGeneration: 1
  phase: starting
  readyReplicas: 0
  replicas: 0
  selector: coracle.dev/appservice=web
  version: '1'
---
apiVersion: v1
data:
  plugin-config: '{"base_services":[{"depend_service_alias":"db","depend_service_id":"db","port":5432,"protocol":"tcp","service_alias":"web","service_id":"web"}]}'
  plugin-model: net-plugin:down
kind: ConfigMap
metadata:
  annotations:
    coracle.dev/content-hash: fa2625f68af98e5e1298f646477e714345a47064848d6b6a69b945aef5457518
    coracle.dev/rendered-fields: '{"data":{"plugin-config":0,"plugin-model":0},"metadata":{"annotations":{"coracle.dev/content-hash":0},"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"plugin_id":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0}}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: web
    creater: Rainbond
    creator: Rainbond
    plugin_id: tcpmeshweb
    service_alias: web
    service_id: web
    tenant_id: mesh
    tenant_name: mesh
  name: config-web-tcpmeshweb
  namespace: mesh
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: web
    uid: 09519892-7938-c4cf-e103-c1e45a9d7cce
  uid: bf0e1268-91cf-5b89-10bf-745ba4a40e35
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    coracle.dev/own-template-hash: 05d88b0cb2c9afe7690232e3aa480aeeb6f63a47ddfc9cf2ddff3ae5348612ca
    coracle.dev/rendered-fields: '{"metadata":{"annotations":{"coracle.dev/own-template-hash":0},"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0,"version":0}},"spec":{"replicas":0,"selector":{"matchLabels":{"coracle.dev/appservice":0}},"strategy":{"rollingUpdate":{"maxSurge":0,"maxUnavailable":0},"type":0},"template":{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0,"version":0}},"spec":{"containers":{"default-tcpmesh-web":{"env":{"DEPEND_SERVICE":{"value":0},"DEPEND_SERVICE_COUNT":{"value":0},"PLUGIN_ID":{"value":0},"SERVICE_ID":{"value":0},"SERVICE_NAME":{"value":0},"TENANT_ID":{"value":0},"XDS_HOST_IP":{"value":0},"XDS_HOST_PORT":{"value":0}},"image":0},"web":{"env":{"DB_HOST":{"value":0},"DB_PORT":{"value":0},"DEPEND_SERVICE":{"value":0},"DEPEND_SERVICE_COUNT":{"value":0},"HOST_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"POD_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"SERVICE_ID":{"value":0},"SERVICE_NAME":{"value":0},"TENANT_ID":{"value":0}},"image":0}},"enableServiceLinks":0,"initContainers":{"probe-mesh-web":{"env":{"DEPEND_SERVICE":{"value":0},"DEPEND_SERVICE_COUNT":{"value":0},"PLUGIN_ID":{"value":0},"SERVICE_ID":{"value":0},"SERVICE_NAME":{"value":0},"TENANT_ID":{"value":0},"XDS_HOST_IP":{"value":0},"XDS_HOST_PORT":{"value":0}},"image":0}},"nodeSelector":{"kubernetes.io/os":0},"os":{"name":0}}}}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: web
    creater: Rainbond
    creator: Rainbond
    name: web
    service_alias: web
    service_id: web
    tenant_id: mesh
    tenant_name: mesh
    version: '1'
  name: web
  namespace: mesh
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: web
    uid: 09519892-7938-c4cf-e103-c1e45a9d7cce
  uid: f63a3ec8-6788-da15-b4bc-fabb3a88f2ca
spec:
  replicas: 1
  selector:
    matchLabels:
      coracle.dev/appservice: web
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      labels:
        app.kubernetes.io/managed-by: coracle
        coracle.dev/appservice: web
        creater: Rainbond
        creator: Rainbond
        name: web
        service_alias: web
        service_id: web
        tenant_id: mesh
        tenant_name: mesh
        version: '1'
    spec:
      containers:
      - env:
        - name: TENANT_ID
          value: mesh
        - name: SERVICE_ID
          value: web
        - name: SERVICE_NAME
          value: web
        - name: HOST_IP
          valueFrom:
            fieldRef:
              fieldPath: status.hostIP
        - name: POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        - name: DEPEND_SERVICE
          value: db:db
        - name: DEPEND_SERVICE_COUNT
          value: '1'
        - name: DB_HOST
          value: 127.0.0.1
        - name: DB_PORT
          value: '5432'
        image: web:1
        name: web
      - env:
        - name: TENANT_ID
          value: mesh
        - name: SERVICE_ID
          value: web
        - name: SERVICE_NAME
          value: web
        - name: DEPEND_SERVICE
          value: db:db
        - name: DEPEND_SERVICE_COUNT
          value: '1'
        - name: PLUGIN_ID
          value: tcpmeshweb
        - name: XDS_HOST_IP
          value: 192.0.2.1
        - name: XDS_HOST_PORT
          value: '7000'
        image: mesh:1
        name: default-tcpmesh-web
      enableServiceLinks: false
      initContainers:
      - env:
        - name: TENANT_ID
          value: mesh
        - name: SERVICE_ID
          value: web
        - name: SERVICE_NAME
          value: web
        - name: DEPEND_SERVICE
          value: db:db
        - name: DEPEND_SERVICE_COUNT
          value: '1'
        - name: PLUGIN_ID
          value: tcpmeshweb
        - name: XDS_HOST_IP
          value: 192.0.2.1
        - name: XDS_HOST_PORT
          value: '7000'
        image: probe:1
        name: probe-mesh-web
      nodeSelector:
        kubernetes.io/os: linux
      os:
        name: linux
---
apiVersion: v1
kind: Endpoints
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service-kind":0,"service_alias":0,"service_id":0,"service_type":0,"tenant_id":0,"tenant_name":0}},"subsets":[{"addresses":[{"ip":0}],"ports":{"tcp-5432":{"port":0,"protocol":0}}}]}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: db
    creater: Rainbond
    creator: Rainbond
    name: dbService
    service-kind: third_party
    service_alias: db
    service_id: db
    service_type: inner
    tenant_id: mesh
    tenant_name: mesh
  name: db
  namespace: mesh
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: db
    uid: 68ca5617-0034-a1d0-d353-49166aa89ed0
  uid: ca9ceca9-c946-16c0-c42b-4ad3c313f985
subsets:
- addresses:
  - ip: 192.0.2.10
  ports:
  - name: tcp-5432
    port: 5432
    protocol: TCP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"service_type":0,"tenant_id":0,"tenant_name":0}},"spec":{"ports":{"tcp-5432":{"port":0,"protocol":0,"targetPort":0}},"type":0}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: db
    creater: Rainbond
    creator: Rainbond
    name: dbService
    service_alias: db
    service_id: db
    service_type: inner
    tenant_id: mesh
    tenant_name: mesh
  name: db
  namespace: mesh
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: db
    uid: 68ca5617-0034-a1d0-d353-49166aa89ed0
  uid: 1ef901d1-1119-e511-2e00-5bd9417003e8
spec:
  ports:
  - name: tcp-5432
    port: 5432
    protocol: TCP
    targetPort: 5432
  type: ClusterIP
