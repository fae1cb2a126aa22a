# A third party. It is ready without a pod, so those that depend on it start.
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata: {namespace: shop, name: old-db}
spec:
  type: ThirdParty
  ports: [{port: 5432}]
  endpoints: [{ip: 192.0.2.10}, {ip: 192.0.2.9, ready: false}]
  exports: [{name: DB_NAME, value: "Läden <&>"}]
---
# Every field that reaches a Deployment's pods.
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata: {namespace: shop, name: web}
spec:
  alias: storefront
  tenantName: corner-shop
  image: registry.example:5000/web:1.2
  replicas: 2
  restartedAt: "2019-03-04T05:06:07Z"
  command: [serve]
  args: [--verbose]
  imagePullSecrets: [{name: registry}]
  serviceAccountName: web
  nodeSelector: {disk: fast}
  ports:
  - {port: 80, targetPort: 8080, exposure: Both}
  - {port: 53, protocol: UDP}
  routes:
  - name: main
    host: shop.example
    port: 80
    tlsSecretName: shop-tls
    ingressClassName: public
    annotations: {note: "Größe <&>"}
  env:
  - {name: GREETING, value: "Größe <&> 日本語 \U0001F6F6"}
  - {name: PASSWORD, valueFrom: {secretKeyRef: {name: keys, key: db}}}
  resources:
    requests: {cpu: "0.5", memory: 1.5Gi}
    limits: {cpu: 2}
  livenessProbe: {httpGet: {port: 8080, path: /alive}, periodSeconds: 7}
  configFiles:
  - {name: site.conf, mountPath: /etc/site.conf, content: "title = Größe <&> \u2028\n\t\"\\"}
  - {name: Empty, mountPath: /etc/empty, content: ""}
  dependencies: [{name: old-db}]
  extensions: {hostname: front, selectnode: node-1, schedulername: batch, cpulimit: "1500"}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-1
  labels: {creator: Rainbond, service_id: web, version: "1.2"}
spec:
  nodeName: node-1
  containers: [{name: web, image: "web:1.2", resources: {requests: {cpu: 500m, memory: 1Gi}}}]
status:
  phase: Running
  conditions: [{type: Ready, status: "True"}]
---
# The longest name, which is cut for the alias and the mesh's containers. The image has no tag, so
# the version is a hash. Any change to this template's hash would delete the StatefulSet.
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata: {namespace: shop, name: ledger-of-every-order-that-the-shop-has-ever-shipped}
spec:
  type: StatefulSet
  upgradeMethod: OnDelete
  image: store@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
  ports: [{port: 6379}]
  env: [{name: NOTE, value: "Größe <&> 日本語 \u2029 \b\f\x01"}, {name: EMPTY, value: ""}]
  resources:
    requests: {cpu: "0.25", memory: 1024Mi}
  storage: [{name: data, mountPath: /data, size: 1.5Gi, storageClassName: fast}]
  dependencyMode: Mesh
  dependencies: [{name: old-db, envPrefix: DB}]
  extensions: {startup_sequence: "true", hostnetwork: "true", cpurequest: "300"}
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata: {namespace: shop, name: till}
spec:
  os: Windows
  upgradeMethod: OnDelete
  image: till
  version: spring
  readinessProbe: {exec: {command: [check]}}
  configFiles: [{name: till.ini, mountPath: /app/till.ini, content: "a=1\r\n"}]
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata: {namespace: shop, name: queue}
spec: {type: StatefulSet, image: "queue:1"}
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata: {namespace: shop, name: stopped}
spec: {state: Stopped, image: "web:1", ports: [{port: 80}]}
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  namespace: shop
  name: suspended
  annotations: {coracle.dev/suspend: "true"}
spec: {image: "web:1"}
