# As coracle 0.1.0 stores input.yaml. Never edit it.
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: ledger-of-every-order-that-the-shop-has-ever-shipped
  namespace: shop
  uid: 6eaa0976-218d-b844-41fe-1d07e8cfbc07
spec:
  dependencies:
  - envPrefix: DB
    name: old-db
  dependencyMode: Mesh
  env:
  - name: NOTE
    value: "Größe <&> 日本語 \P \b\f\x01"
  - name: EMPTY
    value: ''
  extensions:
    cpurequest: '300'
    hostnetwork: 'true'
    startup_sequence: 'true'
  image: store@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
  ports:
  - port: 6379
  resources:
    requests:
      cpu: '0.25'
      memory: 1024Mi
  storage:
  - mountPath: /data
    name: data
    size: 1.5Gi
    storageClassName: fast
  type: StatefulSet
  upgradeMethod: OnDelete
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
  selector: coracle.dev/appservice=ledger-of-every-order-that-the-shop-has-ever-shipped
  version: 9fd45d39908c
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: old-db
  namespace: shop
  uid: aefba8ed-5906-5ec5-2d82-211186d8fb00
spec:
  endpoints:
  - ip: 192.0.2.10
  - ip: 192.0.2.9
    ready: false
  exports:
  - name: DB_NAME
    value: Läden <&>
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
    message: 1 of 2 endpoints are ready
    observedGeneration: 1
    reason: Running
    status: 'True'
    type: Ready
  observedGeneration: 1
  phase: running
  readyReplicas: 1
  replicas: 2
  selector: coracle.dev/appservice=old-db
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: queue
  namespace: shop
  uid: aa7da95b-9990-9095-7e53-283f62b00de0
spec:
  image: queue:1
  type: StatefulSet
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
  observedGeneration: 1
  phase: starting
  readyReplicas: 0
  replicas: 0
  selector: coracle.dev/appservice=queue
  version: '1'
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: stopped
  namespace: shop
  uid: 5309c651-8c66-16a6-12ef-cf5e25661ef7
spec:
  image: web:1
  ports:
  - port: 80
  state: Stopped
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
    message: '''spec.state'' is Stopped'
    observedGeneration: 1
    reason: Stopped
    status: 'False'
    type: Ready
  observedGeneration: 1
  phase: closed
  readyReplicas: 0
  replicas: 0
  selector: coracle.dev/appservice=stopped
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  annotations:
    coracle.dev/suspend: 'true'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: suspended
  namespace: shop
  uid: 1a67cf7c-1604-a719-1c2a-4c55dfb2229c
spec:
  image: web:1
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: till
  namespace: shop
  uid: 44328d8a-8ccc-d44f-2ec3-0457d8f19121
spec:
  configFiles:
  - content: "a=1\r\n"
    mountPath: /app/till.ini
    name: till.ini
  image: till
  os: Windows
  readinessProbe:
    exec:
      command:
      - check
  upgradeMethod: OnDelete
  version: spring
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
  observedGeneration: 1
  phase: starting
  readyReplicas: 0
  replicas: 0
  selector: coracle.dev/appservice=till
  version: spring
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: web
  namespace: shop
  uid: 3f377467-029b-3df4-0271-f6685d10530d
spec:
  alias: storefront
  args:
  - --verbose
  command:
  - serve
  configFiles:
  - content: "title = Größe <&> \L\n\t\"\\"
    mountPath: /etc/site.conf
    name: site.conf
  - content: ''
    mountPath: /etc/empty
    name: Empty
  dependencies:
  - name: old-db
  env:
  - name: GREETING
    value: Größe <&> 日本語 🛶
  - name: PASSWORD
    valueFrom:
      secretKeyRef:
        key: db
        name: keys
  extensions:
    cpulimit: '1500'
    hostname: front
    schedulername: batch
    selectnode: node-1
  image: registry.example:5000/web:1.2
  imagePullSecrets:
  - name: registry
  livenessProbe:
    httpGet:
      path: /alive
      port: 8080
    periodSeconds: 7
  nodeSelector:
    disk: fast
  ports:
  - exposure: Both
    port: 80
    targetPort: 8080
  - port: 53
    protocol: UDP
  replicas: 2
  resources:
    limits:
      cpu: 2
    requests:
      cpu: '0.5'
      memory: 1.5Gi
  restartedAt: '2019-03-04T05:06:07Z'
  routes:
  - annotations:
      note: Größe <&>
    host: shop.example
    ingressClassName: public
    name: main
    port: 80
    tlsSecretName: shop-tls
  serviceAccountName: web
  tenantName: corner-shop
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
    message: 1 of 2 pods are ready
    observedGeneration: 1
    reason: Starting
    status: 'False'
    type: Ready
  observedGeneration: 1
  phase: starting
  readyReplicas: 1
  replicas: 1
  selector: coracle.dev/appservice=web
  version: '1.2'
---
apiVersion: v1
data:
  plugin-config: '{"base_services":[{"depend_service_alias":"old-db","depend_service_id":"old-db","port":5432,"protocol":"tcp","service_alias":"ledger-of-every-order-that-the-shop-has-ever-shi","service_id":"ledger-of-every-order-that-the-shop-has-ever-shipped"}]}'
  plugin-model: net-plugin:down
kind: ConfigMap
metadata:
  annotations:
    coracle.dev/content-hash: e75431fcae18a9f0814e4ff866c8daf79ba16bdf0e72c8d7ebb4965ae314bfa7
    coracle.dev/rendered-fields: '{"data":{"plugin-config":0,"plugin-model":0},"metadata":{"annotations":{"coracle.dev/content-hash":0},"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"plugin_id":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0}}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: ledger-of-every-order-that-the-shop-has-ever-shipped
    creater: Rainbond
    creator: Rainbond
    plugin_id: tcpmeshledger-of-every-order-that-the-shop-has-ever-shipped
    service_alias: ledger-of-every-order-that-the-shop-has-ever-shi
    service_id: ledger-of-every-order-that-the-shop-has-ever-shipped
    tenant_id: shop
    tenant_name: shop
  name: config-ledger-of-every-order-that-the-shop-has-ever-shipped-tcpmeshledger-of-every-order-that-the-shop-has-ever-shipped
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: ledger-of-every-order-that-the-shop-has-ever-shipped
    uid: 6eaa0976-218d-b844-41fe-1d07e8cfbc07
  uid: 0ea6b87b-2a1c-897b-8d1c-1cc0c0bd3d41
---
apiVersion: v1
data:
  till.ini: "a=1\r\n"
immutable: true
kind: ConfigMap
metadata:
  annotations:
    coracle.dev/content-hash: 6541f904f087955e3a61fcce3becac1a44a7b9869ddff8ad88861ee882f7ba7e
    coracle.dev/rendered-fields: '{"data":{"till.ini":0},"immutable":0,"metadata":{"annotations":{"coracle.dev/content-hash":0},"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0}}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: till
    creater: Rainbond
    creator: Rainbond
    service_alias: till
    service_id: till
    tenant_id: shop
    tenant_name: shop
  name: till-files-8a90e25597
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: till
    uid: 44328d8a-8ccc-d44f-2ec3-0457d8f19121
  uid: 01581bfd-16c8-9234-274c-2f5cfaa3d4bb
---
apiVersion: v1
data:
  Empty: ''
  site.conf: "title = Größe <&> \L\n\t\"\\"
immutable: true
kind: ConfigMap
metadata:
  annotations:
    coracle.dev/content-hash: c6e1c04b2eb2156af82937f90d26391645d3a225b1bb95a4a4ba67d78489104f
    coracle.dev/rendered-fields: '{"data":{"Empty":0,"site.conf":0},"immutable":0,"metadata":{"annotations":{"coracle.dev/content-hash":0},"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0}}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: web
    creater: Rainbond
    creator: Rainbond
    service_alias: storefront
    service_id: web
    tenant_id: shop
    tenant_name: corner-shop
  name: web-files-bdc07f1382
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: web
    uid: 3f377467-029b-3df4-0271-f6685d10530d
  uid: 0c13b7e8-c3f0-d2fb-b595-5b08e54c4171
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0,"version":0}},"spec":{"replicas":0,"selector":{"matchLabels":{"coracle.dev/appservice":0}},"strategy":{"type":0},"template":{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0,"version":0}},"spec":{"containers":{"till":{"env":{"HOST_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"POD_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"SERVICE_ID":{"value":0},"SERVICE_NAME":{"value":0},"TENANT_ID":{"value":0}},"image":0,"readinessProbe":{"exec":{"command":0}},"volumeMounts":{"coracle-files":{"mountPath":0,"readOnly":0,"subPath":0}}}},"enableServiceLinks":0,"nodeSelector":{"kubernetes.io/os":0},"os":{"name":0},"volumes":{"coracle-files":{"configMap":{"defaultMode":0,"name":0}}}}}}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: till
    creater: Rainbond
    creator: Rainbond
    name: till
    service_alias: till
    service_id: till
    tenant_id: shop
    tenant_name: shop
    version: spring
  name: till
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: till
    uid: 44328d8a-8ccc-d44f-2ec3-0457d8f19121
  uid: d557921c-ae16-9ee2-697b-504d31d4a6d0
spec:
  replicas: 1
  selector:
    matchLabels:
      coracle.dev/appservice: till
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app.kubernetes.io/managed-by: coracle
        coracle.dev/appservice: till
        creater: Rainbond
        creator: Rainbond
        name: till
        service_alias: till
        service_id: till
        tenant_id: shop
        tenant_name: shop
        version: spring
    spec:
      containers:
      - env:
        - name: TENANT_ID
          value: shop
        - name: SERVICE_ID
          value: till
        - name: SERVICE_NAME
          value: till
        - name: HOST_IP
          valueFrom:
            fieldRef:
              fieldPath: status.hostIP
        - name: POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        image: till
        name: till
        readinessProbe:
          exec:
            command:
            - check
        volumeMounts:
        - mountPath: c:\app\till.ini
          name: coracle-files
          readOnly: true
          subPath: till.ini
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: windows
      os:
        name: windows
      volumes:
      - configMap:
          defaultMode: 420
          name: till-files-8a90e25597
        name: coracle-files
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    coracle.dev/own-template-hash: 7814442eff212590c951b2c5b0c9847f4c52f0af8d36c2e168ebc017202eeb5a
    coracle.dev/rendered-fields: '{"metadata":{"annotations":{"coracle.dev/own-template-hash":0},"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0,"version":0}},"spec":{"replicas":0,"selector":{"matchLabels":{"coracle.dev/appservice":0}},"strategy":{"rollingUpdate":{"maxSurge":0,"maxUnavailable":0},"type":0},"template":{"metadata":{"annotations":{"coracle.dev/restarted-at":0},"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0,"version":0}},"spec":{"affinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchFields":[{"key":0,"operator":0,"values":0}]}]}}},"containers":{"web":{"args":0,"command":0,"env":{"DB_NAME":{"value":0},"DEPEND_SERVICE":{"value":0},"DEPEND_SERVICE_COUNT":{"value":0},"GREETING":{"value":0},"HOST_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"OLD_DB_HOST":{"value":0},"OLD_DB_PORT":{"value":0},"PASSWORD":{"valueFrom":{"secretKeyRef":{"key":0,"name":0}}},"POD_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"PORT":{"value":0},"SERVICE_ID":{"value":0},"SERVICE_NAME":{"value":0},"TENANT_ID":{"value":0}},"image":0,"livenessProbe":{"httpGet":{"path":0,"port":0},"periodSeconds":0},"ports":[{"containerPort":0,"protocol":0},{"containerPort":0,"protocol":0}],"readinessProbe":{"periodSeconds":0,"tcpSocket":{"port":0}},"resources":{"limits":{"cpu":0},"requests":{"cpu":0,"memory":0}},"volumeMounts":[{"mountPath":0,"name":0,"readOnly":0,"subPath":0},{"mountPath":0,"name":0,"readOnly":0,"subPath":0}]}},"enableServiceLinks":0,"hostname":0,"imagePullSecrets":{"registry":{}},"nodeSelector":{"disk":0,"kubernetes.io/os":0},"os":{"name":0},"schedulerName":0,"serviceAccount":0,"serviceAccountName":0,"volumes":{"coracle-files":{"configMap":{"defaultMode":0,"name":0}}}}}}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: web
    creater: Rainbond
    creator: Rainbond
    name: storefront
    service_alias: storefront
    service_id: web
    tenant_id: shop
    tenant_name: corner-shop
    version: '1.2'
  name: web
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: web
    uid: 3f377467-029b-3df4-0271-f6685d10530d
  uid: 28e33c5d-f4af-af02-cdc3-abfe9588e637
spec:
  replicas: 2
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
      annotations:
        coracle.dev/restarted-at: '2019-03-04T05:06:07Z'
      labels:
        app.kubernetes.io/managed-by: coracle
        coracle.dev/appservice: web
        creater: Rainbond
        creator: Rainbond
        name: storefront
        service_alias: storefront
        service_id: web
        tenant_id: shop
        tenant_name: corner-shop
        version: '1.2'
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchFields:
              - key: metadata.name
                operator: In
                values:
                - node-1
      containers:
      - args:
        - --verbose
        command:
        - serve
        env:
        - name: TENANT_ID
          value: shop
        - name: SERVICE_ID
          value: web
        - name: SERVICE_NAME
          value: storefront
        - name: HOST_IP
          valueFrom:
            fieldRef:
              fieldPath: status.hostIP
        - name: POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        - name: PORT
          value: '8080'
        - name: DEPEND_SERVICE
          value: old-db:old-db
        - name: DEPEND_SERVICE_COUNT
          value: '1'
        - name: OLD_DB_HOST
          value: old-db.shop.svc
        - name: OLD_DB_PORT
          value: '5432'
        - name: DB_NAME
          value: Läden <&>
        - name: GREETING
          value: Größe <&> 日本語 🛶
        - name: PASSWORD
          valueFrom:
            secretKeyRef:
              key: db
              name: keys
        image: registry.example:5000/web:1.2
        livenessProbe:
          httpGet:
            path: /alive
            port: 8080
          periodSeconds: 7
        name: web
        ports:
        - containerPort: 8080
          protocol: TCP
        - containerPort: 53
          protocol: UDP
        readinessProbe:
          periodSeconds: 5
          tcpSocket:
            port: 8080
        resources:
          limits:
            cpu: 1500m
          requests:
            cpu: '0.5'
            memory: 1.5Gi
        volumeMounts:
        - mountPath: /etc/site.conf
          name: coracle-files
          readOnly: true
          subPath: site.conf
        - mountPath: /etc/empty
          name: coracle-files
          readOnly: true
          subPath: Empty
      enableServiceLinks: false
      hostname: front
      imagePullSecrets:
      - name: registry
      nodeSelector:
        disk: fast
        kubernetes.io/os: linux
      os:
        name: linux
      schedulerName: batch
      serviceAccount: web
      serviceAccountName: web
      volumes:
      - configMap:
          defaultMode: 420
          name: web-files-bdc07f1382
        name: coracle-files
---
apiVersion: v1
kind: Endpoints
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service-kind":0,"service_alias":0,"service_id":0,"service_type":0,"tenant_id":0,"tenant_name":0}},"subsets":[{"addresses":[{"ip":0}],"notReadyAddresses":[{"ip":0}],"ports":{"tcp-5432":{"port":0,"protocol":0}}}]}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: old-db
    creater: Rainbond
    creator: Rainbond
    name: old-dbService
    service-kind: third_party
    service_alias: old-db
    service_id: old-db
    service_type: inner
    tenant_id: shop
    tenant_name: shop
  name: old-db
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: old-db
    uid: aefba8ed-5906-5ec5-2d82-211186d8fb00
  uid: b48270d5-c9ef-decd-a5dc-ecacddce2e57
subsets:
- addresses:
  - ip: 192.0.2.10
  notReadyAddresses:
  - ip: 192.0.2.9
  ports:
  - name: tcp-5432
    port: 5432
    protocol: TCP
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"annotations":{"note":0},"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0}},"spec":{"ingressClassName":0,"rules":[{"host":0,"http":{"paths":[{"backend":{"service":{"name":0,"port":{"number":0}}},"path":0,"pathType":0}]}}],"tls":[{"hosts":0,"secretName":0}]}}'
    note: Größe <&>
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: web
    creater: Rainbond
    creator: Rainbond
    service_alias: storefront
    service_id: web
    tenant_id: shop
    tenant_name: corner-shop
  name: web.main
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: web
    uid: 3f377467-029b-3df4-0271-f6685d10530d
  uid: a2234910-138f-0a18-4292-ae847a47f45b
spec:
  ingressClassName: public
  rules:
  - host: shop.example
    http:
      paths:
      - backend:
          service:
            name: web-out
            port:
              number: 80
        path: /
        pathType: Prefix
  tls:
  - hosts:
    - shop.example
    secretName: shop-tls
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    creator: Rainbond
    service_id: web
    version: '1.2'
  name: web-1
  namespace: shop
  uid: 089cdf17-4604-359e-556b-d71a965c3fa5
spec:
  containers:
  - image: web:1.2
    name: web
    resources:
      requests:
        cpu: 500m
        memory: 1Gi
  nodeName: node-1
status:
  conditions:
  - status: 'True'
    type: Ready
  phase: Running
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"service_type":0,"tenant_id":0,"tenant_name":0}},"spec":{"ports":{"tcp-6379":{"port":0,"protocol":0,"targetPort":0}},"selector":{"coracle.dev/appservice":0},"type":0}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: ledger-of-every-order-that-the-shop-has-ever-shipped
    creater: Rainbond
    creator: Rainbond
    name: ledger-of-every-order-that-the-shop-has-ever-shiService
    service_alias: ledger-of-every-order-that-the-shop-has-ever-shi
    service_id: ledger-of-every-order-that-the-shop-has-ever-shipped
    service_type: inner
    tenant_id: shop
    tenant_name: shop
  name: ledger-of-every-order-that-the-shop-has-ever-shipped
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: ledger-of-every-order-that-the-shop-has-ever-shipped
    uid: 6eaa0976-218d-b844-41fe-1d07e8cfbc07
  uid: 209b5d91-a689-c0c4-e916-992260c79106
spec:
  ports:
  - name: tcp-6379
    port: 6379
    protocol: TCP
    targetPort: 6379
  selector:
    coracle.dev/appservice: ledger-of-every-order-that-the-shop-has-ever-shipped
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"service_type":0,"tenant_id":0,"tenant_name":0}},"spec":{"clusterIP":0,"ports":{"tcp-6379":{"port":0,"protocol":0,"targetPort":0}},"publishNotReadyAddresses":0,"selector":{"coracle.dev/appservice":0},"type":0}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: ledger-of-every-order-that-the-shop-has-ever-shipped
    creater: Rainbond
    creator: Rainbond
    name: ledger-of-every-order-that-the-shop-has-ever-shiServiceStateful
    service_alias: ledger-of-every-order-that-the-shop-has-ever-shi
    service_id: ledger-of-every-order-that-the-shop-has-ever-shipped
    service_type: stateful
    tenant_id: shop
    tenant_name: shop
  name: ledger-of-every-order-that-the-shop-has-ever-shipped-headless
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: ledger-of-every-order-that-the-shop-has-ever-shipped
    uid: 6eaa0976-218d-b844-41fe-1d07e8cfbc07
  uid: 04c1dd62-cb2a-b9e7-c88e-8160fa8d525b
spec:
  clusterIP: None
  ports:
  - name: tcp-6379
    port: 6379
    protocol: TCP
    targetPort: 6379
  publishNotReadyAddresses: true
  selector:
    coracle.dev/appservice: ledger-of-every-order-that-the-shop-has-ever-shipped
  type: ClusterIP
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
    coracle.dev/appservice: old-db
    creater: Rainbond
    creator: Rainbond
    name: old-dbService
    service_alias: old-db
    service_id: old-db
    service_type: inner
    tenant_id: shop
    tenant_name: shop
  name: old-db
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: old-db
    uid: aefba8ed-5906-5ec5-2d82-211186d8fb00
  uid: f8b34414-1010-9ee4-4786-8656280f256b
spec:
  ports:
  - name: tcp-5432
    port: 5432
    protocol: TCP
    targetPort: 5432
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"service_type":0,"tenant_id":0,"tenant_name":0}},"spec":{"clusterIP":0,"publishNotReadyAddresses":0,"selector":{"coracle.dev/appservice":0},"type":0}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: queue
    creater: Rainbond
    creator: Rainbond
    name: queueServiceStateful
    service_alias: queue
    service_id: queue
    service_type: stateful
    tenant_id: shop
    tenant_name: shop
  name: queue-headless
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: queue
    uid: aa7da95b-9990-9095-7e53-283f62b00de0
  uid: 74832976-7409-4df1-355c-0c690a12157e
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    coracle.dev/appservice: queue
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"service_type":0,"tenant_id":0,"tenant_name":0}},"spec":{"ports":{"tcp-80":{"port":0,"protocol":0,"targetPort":0}},"selector":{"coracle.dev/appservice":0},"type":0}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: stopped
    creater: Rainbond
    creator: Rainbond
    name: stoppedService
    service_alias: stopped
    service_id: stopped
    service_type: inner
    tenant_id: shop
    tenant_name: shop
  name: stopped
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: stopped
    uid: 5309c651-8c66-16a6-12ef-cf5e25661ef7
  uid: c52fabd7-7b32-cd3f-1e43-7b35b625791c
spec:
  ports:
  - name: tcp-80
    port: 80
    protocol: TCP
    targetPort: 80
  selector:
    coracle.dev/appservice: stopped
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"service_type":0,"tenant_id":0,"tenant_name":0}},"spec":{"ports":{"tcp-80":{"port":0,"protocol":0,"targetPort":0},"udp-53":{"port":0,"protocol":0,"targetPort":0}},"selector":{"coracle.dev/appservice":0},"type":0}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: web
    creater: Rainbond
    creator: Rainbond
    name: storefrontService
    service_alias: storefront
    service_id: web
    service_type: inner
    tenant_id: shop
    tenant_name: corner-shop
  name: web
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: web
    uid: 3f377467-029b-3df4-0271-f6685d10530d
  uid: 32ab8a61-732f-3741-b12e-79e22f46b8fa
spec:
  ports:
  - name: tcp-80
    port: 80
    protocol: TCP
    targetPort: 8080
  - name: udp-53
    port: 53
    protocol: UDP
    targetPort: 53
  selector:
    coracle.dev/appservice: web
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"service_type":0,"tenant_id":0,"tenant_name":0}},"spec":{"ports":{"tcp-80":{"port":0,"protocol":0,"targetPort":0}},"selector":{"coracle.dev/appservice":0},"type":0}}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: web
    creater: Rainbond
    creator: Rainbond
    name: storefrontServiceOUT
    service_alias: storefront
    service_id: web
    service_type: outer
    tenant_id: shop
    tenant_name: corner-shop
  name: web-out
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: web
    uid: 3f377467-029b-3df4-0271-f6685d10530d
  uid: e3cdc8b9-e428-8cf8-6d4b-d920be8e4d9a
spec:
  ports:
  - name: tcp-80
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    coracle.dev/appservice: web
  type: ClusterIP
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    coracle.dev/own-template-hash: a064188b2a09468410fee52856419f085b6880e5aace325181a7b791d333e426
    coracle.dev/rendered-fields: '{"metadata":{"annotations":{"coracle.dev/own-template-hash":0,"coracle.dev/template-hash":0},"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0,"version":0}},"spec":{"replicas":0,"selector":{"matchLabels":{"coracle.dev/appservice":0}},"serviceName":0,"template":{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0,"version":0}},"spec":{"containers":{"default-tcpmesh-hop-has-ever-shipped":{"env":{"DEPEND_SERVICE":{"value":0},"DEPEND_SERVICE_COUNT":{"value":0},"PLUGIN_ID":{"value":0},"SERVICE_ID":{"value":0},"SERVICE_NAME":{"value":0},"TENANT_ID":{"value":0},"XDS_HOST_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"XDS_HOST_PORT":{"value":0}},"image":0},"ledger-of-every-order-that-the-shop-has-ever-shipped":{"env":{"DB_HOST":{"value":0},"DB_NAME":{"value":0},"DB_PORT":{"value":0},"DEPEND_SERVICE":{"value":0},"DEPEND_SERVICE_COUNT":{"value":0},"EMPTY":{"value":0},"HOST_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"NOTE":{"value":0},"POD_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"PORT":{"value":0},"SERVICE_ID":{"value":0},"SERVICE_NAME":{"value":0},"TENANT_ID":{"value":0}},"image":0,"ports":[{"containerPort":0,"protocol":0}],"readinessProbe":{"periodSeconds":0,"tcpSocket":{"port":0}},"resources":{"requests":{"cpu":0,"memory":0}},"volumeMounts":{"data":{"mountPath":0}}}},"dnsPolicy":0,"enableServiceLinks":0,"hostNetwork":0,"initContainers":{"probe-mesh-hop-has-ever-shipped":{"env":{"DEPEND_SERVICE":{"value":0},"DEPEND_SERVICE_COUNT":{"value":0},"PLUGIN_ID":{"value":0},"SERVICE_ID":{"value":0},"SERVICE_NAME":{"value":0},"TENANT_ID":{"value":0},"XDS_HOST_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"XDS_HOST_PORT":{"value":0}},"image":0}},"nodeSelector":{"kubernetes.io/os":0},"os":{"name":0}}},"updateStrategy":{"type":0},"volumeClaimTemplates":[{"metadata":{"name":0},"spec":{"accessModes":0,"resources":{"requests":{"storage":0}},"storageClassName":0}}]}}'
    coracle.dev/template-hash: 9e023a59b7ca39a67911695c3a4afec32d22f2d77da4253d08dbed3e8ca8e648
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: ledger-of-every-order-that-the-shop-has-ever-shipped
    creater: Rainbond
    creator: Rainbond
    name: ledger-of-every-order-that-the-shop-has-ever-shi
    service_alias: ledger-of-every-order-that-the-shop-has-ever-shi
    service_id: ledger-of-every-order-that-the-shop-has-ever-shipped
    tenant_id: shop
    tenant_name: shop
    version: 9fd45d39908c
  name: ledger-of-every-order-that-the-shop-has-ever-shipped
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: ledger-of-every-order-that-the-shop-has-ever-shipped
    uid: 6eaa0976-218d-b844-41fe-1d07e8cfbc07
  uid: 0210c0eb-9c0c-0438-5ca7-f164ac01f930
spec:
  replicas: 1
  selector:
    matchLabels:
      coracle.dev/appservice: ledger-of-every-order-that-the-shop-has-ever-shipped
  serviceName: ledger-of-every-order-that-the-shop-has-ever-shipped-headless
  template:
    metadata:
      labels:
        app.kubernetes.io/managed-by: coracle
        coracle.dev/appservice: ledger-of-every-order-that-the-shop-has-ever-shipped
        creater: Rainbond
        creator: Rainbond
        name: ledger-of-every-order-that-the-shop-has-ever-shi
        service_alias: ledger-of-every-order-that-the-shop-has-ever-shi
        service_id: ledger-of-every-order-that-the-shop-has-ever-shipped
        tenant_id: shop
        tenant_name: shop
        version: 9fd45d39908c
    spec:
      containers:
      - env:
        - name: TENANT_ID
          value: shop
        - name: SERVICE_ID
          value: ledger-of-every-order-that-the-shop-has-ever-shipped
        - name: SERVICE_NAME
          value: ledger-of-every-order-that-the-shop-has-ever-shi
        - name: HOST_IP
          valueFrom:
            fieldRef:
              fieldPath: status.hostIP
        - name: POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        - name: PORT
          value: '6379'
        - name: DEPEND_SERVICE
          value: old-db:old-db
        - name: DEPEND_SERVICE_COUNT
          value: '1'
        - name: DB_HOST
          value: 127.0.0.1
        - name: DB_PORT
          value: '5432'
        - name: DB_NAME
          value: Läden <&>
        - name: NOTE
          value: "Größe <&> 日本語 \P \b\f\x01"
        - name: EMPTY
          value: ''
        image: store@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
        name: ledger-of-every-order-that-the-shop-has-ever-shipped
        ports:
        - containerPort: 6379
          protocol: TCP
        readinessProbe:
          periodSeconds: 5
          tcpSocket:
            port: 6379
        resources:
          requests:
            cpu: 300m
            memory: 1024Mi
        volumeMounts:
        - mountPath: /data
          name: data
      - env:
        - name: TENANT_ID
          value: shop
        - name: SERVICE_ID
          value: ledger-of-every-order-that-the-shop-has-ever-shipped
        - name: SERVICE_NAME
          value: ledger-of-every-order-that-the-shop-has-ever-shi
        - name: DEPEND_SERVICE
          value: old-db:old-db
        - name: DEPEND_SERVICE_COUNT
          value: '1'
        - name: PLUGIN_ID
          value: tcpmeshledger-of-every-order-that-the-shop-has-ever-shipped
        - name: XDS_HOST_IP
          valueFrom:
            fieldRef:
              fieldPath: status.hostIP
        - name: XDS_HOST_PORT
          value: '6101'
        image: registry.example/mesh_plugin
        name: default-tcpmesh-hop-has-ever-shipped
      dnsPolicy: ClusterFirstWithHostNet
      enableServiceLinks: false
      hostNetwork: true
      initContainers:
      - env:
        - name: TENANT_ID
          value: shop
        - name: SERVICE_ID
          value: ledger-of-every-order-that-the-shop-has-ever-shipped
        - name: SERVICE_NAME
          value: ledger-of-every-order-that-the-shop-has-ever-shi
        - name: DEPEND_SERVICE
          value: old-db:old-db
        - name: DEPEND_SERVICE_COUNT
          value: '1'
        - name: PLUGIN_ID
          value: tcpmeshledger-of-every-order-that-the-shop-has-ever-shipped
        - name: XDS_HOST_IP
          valueFrom:
            fieldRef:
              fieldPath: status.hostIP
        - name: XDS_HOST_PORT
          value: '6101'
        image: registry.example/rbd-init-probe
        name: probe-mesh-hop-has-ever-shipped
      nodeSelector:
        kubernetes.io/os: linux
      os:
        name: linux
  updateStrategy:
    type: OnDelete
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1.5Gi
      storageClassName: fast
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{"annotations":{"coracle.dev/template-hash":0},"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0,"version":0}},"spec":{"replicas":0,"selector":{"matchLabels":{"coracle.dev/appservice":0}},"serviceName":0,"template":{"metadata":{"labels":{"app.kubernetes.io/managed-by":0,"coracle.dev/appservice":0,"creater":0,"creator":0,"name":0,"service_alias":0,"service_id":0,"tenant_id":0,"tenant_name":0,"version":0}},"spec":{"containers":{"queue":{"env":{"HOST_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"POD_IP":{"valueFrom":{"fieldRef":{"fieldPath":0}}},"SERVICE_ID":{"value":0},"SERVICE_NAME":{"value":0},"TENANT_ID":{"value":0}},"image":0}},"enableServiceLinks":0,"nodeSelector":{"kubernetes.io/os":0},"os":{"name":0}}},"updateStrategy":{"type":0}}}'
    coracle.dev/template-hash: 3b435dcaedb58411ccfa6b3f0ed1b4a2c1fb5eb08d17df7dbdb4ef22424c88ff
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: coracle
    coracle.dev/appservice: queue
    creater: Rainbond
    creator: Rainbond
    name: queue
    service_alias: queue
    service_id: queue
    tenant_id: shop
    tenant_name: shop
    version: '1'
  name: queue
  namespace: shop
  ownerReferences:
  - apiVersion: coracle.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: AppService
    name: queue
    uid: aa7da95b-9990-9095-7e53-283f62b00de0
  uid: 35deded6-1e7f-faf4-6c69-c9777ee25403
spec:
  replicas: 1
  selector:
    matchLabels:
      coracle.dev/appservice: queue
  serviceName: queue-headless
  template:
    metadata:
      labels:
        app.kubernetes.io/managed-by: coracle
        coracle.dev/appservice: queue
        creater: Rainbond
        creator: Rainbond
        name: queue
        service_alias: queue
        service_id: queue
        tenant_id: shop
        tenant_name: shop
        version: '1'
    spec:
      containers:
      - env:
        - name: TENANT_ID
          value: shop
        - name: SERVICE_ID
          value: queue
        - name: SERVICE_NAME
          value: queue
        - name: HOST_IP
          valueFrom:
            fieldRef:
              fieldPath: status.hostIP
        - name: POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        image: queue:1
        name: queue
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      os:
        name: linux
  updateStrategy:
    type: RollingUpdate
