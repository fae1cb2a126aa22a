# As coracle 0.1.0 stores input.yaml. Never edit it.
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: web
  namespace: mirrored
  uid: 6f1d2c3b-4a59-4687-9a0b-1c2d3e4f5a6b
spec:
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
    reason: NoDependencies
    status: 'True'
    type: DependenciesReady
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: 0 of 1 pods are ready
    observedGeneration: 1
    reason: Starting
    status: 'False'
    type: Ready
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: 0 of 1 pods are ready
    observedGeneration: 1
    reason: Starting
    status: 'True'
    type: Reconciling
  observedGeneration: 1
  phase: starting
  readyReplicas: 0
  replicas: 0
  selector: coracle.dev/appservice=web
  version: '1'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    coracle.dev/admitted: '{"spec.template.spec.containers[0].image":"530f969e426aaed0 025e38a2b861817a"}'
    coracle.dev/rendered-fields: '{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0,"version":0}},"spec":{"replicas":0,"selector":{"matchLabels":{"coracle.dev/appservice":0}},"strategy":{"rollingUpdate":{"maxSurge":0,"maxUnavailable":0},"type":0},"template":{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0,"version":0}},"spec":{"containers":{"web":{"env":{"HOST_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"POD_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"SERVICE_ID":{"value":0},"SERVICE_NAME":{"value":0},"TENANT_ID":{"value":0}},"image":0}},"enableServiceLinks":0,"nodeSelector":{"kubernetes.io/os":0},"os":{"name":0}}}}}'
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
    tenant_id: mirrored
    tenant_name: mirrored
    version: '1'
  name: web
  namespace: mirrored
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: web
    uid: 6f1d2c3b-4a59-4687-9a0b-1c2d3e4f5a6b
  uid: 481280ad-f537-f9be-216b-eee9eed60eba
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
        tenant_id: mirrored
        tenant_name: mirrored
        version: '1'
    spec:
      containers:
      - env:
        - name: TENANT_ID
          value: mirrored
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
        image: mirror.example/web:1
        name: web
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      os:
        name: linux
