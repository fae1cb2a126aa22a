# As coracle 0.1.0 stores input.yaml. Never edit it.
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: db
  namespace: pods
  uid: a6d25ec4-db48-8dd3-afcb-09eeba9c39ba
spec:
  envFrom:
  - secretRef:
      name: db
  image: db:1
  podSecurity: Restricted
  podTemplate:
    metadata:
      labels:
        team: data
    spec:
      containers:
      - image: exporter:1
        name: exporter
      initContainers:
      - args:
        - migrate
        env:
        - name: STEP
          value: all
        name: migrate
      volumes:
      - emptyDir:
          sizeLimit: 1024Mi
        name: tmp
  ports:
  - port: 5432
  runAsUser: 999
  type: StatefulSet
  upgradeMethod: OnDelete
  volumes:
  - claimName: backups
    mountPath: /backups
    name: backups
    subPath: db
  - mountPath: /keys
    name: keys
    secretName: keys
  - configMapName: tuning
    mountPath: /tuning
    name: tuning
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
  selector: coracle.dev/appservice=db
  version: '1'
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"service_type":0,"tenant_id":0,"tenant_name":0}},"spec":{"ports":{"tcp-5432":{"port":0,"protocol":0,"targetPort":0}},"selector":{"coracle.dev/appservice":0},"type":0}}'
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
    tenant_id: pods
    tenant_name: pods
  name: db
  namespace: pods
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: db
    uid: a6d25ec4-db48-8dd3-afcb-09eeba9c39ba
  uid: d23f0165-d892-0a99-bb42-c3b0657bda28
spec:
  ports:
  - name: tcp-5432
    port: 5432
    protocol: TCP
    targetPort: 5432
  selector:
    coracle.dev/appservice: db
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"service_type":0,"tenant_id":0,"tenant_name":0}},"spec":{"clusterIP":0,"ports":{"tcp-5432":{"port":0,"protocol":0,"targetPort":0}},"publishNotReadyAddresses":0,"selector":{"coracle.dev/appservice":0},"type":0}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: db
    creater: Rainbond
    creator: Rainbond
    name: dbServiceStateful
    service_alias: db
    service_id: db
    service_type: stateful
    tenant_id: pods
    tenant_name: pods
  name: db-headless
  namespace: pods
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: db
    uid: a6d25ec4-db48-8dd3-afcb-09eeba9c39ba
  uid: a8304e49-06e3-9134-8069-2131af7ff4e0
spec:
  clusterIP: None
  ports:
  - name: tcp-5432
    port: 5432
    protocol: TCP
    targetPort: 5432
  publishNotReadyAddresses: true
  selector:
    coracle.dev/appservice: db
  type: ClusterIP
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"annotations":{"coracle.dev/template-hash":0},"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0,"version":0}},"spec":{"replicas":0,"selector":{"matchLabels":{"coracle.dev/appservice":0}},"serviceName":0,"template":{"metadata":{"annotations":{"kubectl.kubernetes.io/default-container":0},"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"team":0,"tenant_id":0,"tenant_name":0,"version":0}},"spec":{"containers":{"db":{"env":{"HOST_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"POD_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"PORT":{"value":0},"SERVICE_ID":{"value":0},"SERVICE_NAME":{"value":0},"TENANT_ID":{"value":0}},"envFrom":[{"secretRef":{"name":0}}],"image":0,"ports":[{"containerPort":0,"protocol":0}],"readinessProbe":{"periodSeconds":0,"tcpSocket":{"port":0}},"securityContext":{"allowPrivilegeEscalation":0,"capabilities":{"drop":0}},"volumeMounts":{"backups":{"mountPath":0,"subPath":0},"keys":{"mountPath":0,"readOnly":0},"tuning":{"mountPath":0,"readOnly":0}}},"exporter":{"image":0,"securityContext":{"allowPrivilegeEscalation":0,"capabilities":{"drop":0}}}},"enableServiceLinks":0,"initContainers":{"migrate":{"args":0,"env":{"HOST_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"POD_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"PORT":{"value":0},"SERVICE_ID":{"value":0},"SERVICE_NAME":{"value":0},"STEP":{"value":0},"TENANT_ID":{"value":0}},"envFrom":[{"secretRef":{"name":0}}],"image":0,"securityContext":{"allowPrivilegeEscalation":0,"capabilities":{"drop":0}},"volumeMounts":{"backups":{"mountPath":0,"subPath":0},"keys":{"mountPath":0,"readOnly":0},"tuning":{"mountPath":0,"readOnly":0}}}},"nodeSelector":{"kubernetes.io/os":0},"os":{"name":0},"securityContext":{"fsGroup":0,"fsGroupChangePolicy":0,"runAsGroup":0,"runAsNonRoot":0,"runAsUser":0,"seccompProfile":{"type":0}},"volumes":{"backups":{"persistentVolumeClaim":{"claimName":0}},"keys":{"secret":{"secretName":0}},"tmp":{"emptyDir":{"sizeLimit":0}},"tuning":{"configMap":{"name":0}}}}},"updateStrategy":{"type":0}}}'
    coracle.dev/template-hash: e343169cf15316fdf8de7da8c018e3c9cf3dcf8bbd633e675be1888c7c8e6de0
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: db
    creater: Rainbond
    creator: Rainbond
    name: db
    service_alias: db
    service_id: db
    tenant_id: pods
    tenant_name: pods
    version: '1'
  name: db
  namespace: pods
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: db
    uid: a6d25ec4-db48-8dd3-afcb-09eeba9c39ba
  uid: f522283e-a531-e500-4218-80fa1068f7cc
spec:
  replicas: 1
  selector:
    matchLabels:
      coracle.dev/appservice: db
  serviceName: db-headless
  template:
    metadata:
      annotations:
        kubectl.kubernetes.io/default-container: db
      labels:
        app.kubernetes.io/managed-by: coracle
        coracle.dev/appservice: db
        creater: Rainbond
        creator: Rainbond
        name: db
        service_alias: db
        service_id: db
        team: data
        tenant_id: pods
        tenant_name: pods
        version: '1'
    spec:
      containers:
      - image: exporter:1
        name: exporter
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
      - env:
        - name: TENANT_ID
          value: pods
        - name: SERVICE_ID
          value: db
        - name: SERVICE_NAME
          value: db
        - name: HOST_IP
          valueFrom:
            fieldRef:
              fieldPath: status.hostIP
        - name: POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        - name: PORT
          value: '5432'
        envFrom:
        - secretRef:
            name: db
        image: db:1
        name: db
        ports:
        - containerPort: 5432
          protocol: TCP
        readinessProbe:
          periodSeconds: 5
          tcpSocket:
            port: 5432
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        volumeMounts:
        - mountPath: /backups
          name: backups
          subPath: db
        - mountPath: /keys
          name: keys
          readOnly: true
        - mountPath: /tuning
          name: tuning
          readOnly: true
      enableServiceLinks: false
      initContainers:
      - args:
        - migrate
        env:
        - name: TENANT_ID
          value: pods
        - name: SERVICE_ID
          value: db
        - name: SERVICE_NAME
          value: db
        - name: HOST_IP
          valueFrom:
            fieldRef:
              fieldPath: status.hostIP
        - name: POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        - name: PORT
          value: '5432'
        - name: STEP
          value: all
        envFrom:
        - secretRef:
            name: db
        image: db:1
        name: migrate
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        volumeMounts:
        - mountPath: /backups
          name: backups
          subPath: db
        - mountPath: /keys
          name: keys
          readOnly: true
        - mountPath: /tuning
          name: tuning
          readOnly: true
      nodeSelector:
        kubernetes.io/os: linux
      os:
        name: linux
      securityContext:
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 999
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile:
          type: RuntimeDefault
      volumes:
      - emptyDir:
          sizeLimit: 1024Mi
        name: tmp
      - name: backups
        persistentVolumeClaim:
          claimName: backups
      - name: keys
        secret:
          secretName: keys
      - configMap:
          name: tuning
        name: tuning
  updateStrategy:
    type: OnDelete
