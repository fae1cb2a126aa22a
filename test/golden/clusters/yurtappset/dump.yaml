# As coracle 0.1.0 stores input.yaml. Never edit it.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    tier: edge
  name: north
  uid: 5e8bf335-4b76-74fe-52b7-3841a5c5337a
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    tier: edge
  name: south
  uid: d222af5d-fe5b-ee5f-8986-7744ffebedfc
---
apiVersion: apps/v1
data:
  spec:
    workloadTemplate:
      $patch: replace
      deploymentTemplate:
        metadata:
          labels:
            app: long
        spec:
          selector:
            matchLabels:
              app: long
          template:
            metadata:
              labels:
                app: long
            spec:
              containers:
              - image: web:1
                imagePullPolicy: Always
                name: web
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
kind: ControllerRevision
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app: long
    controller.kubernetes.io/hash: 5c7bb5d5cf
  name: a-name-that-goes-on-and-on-and-on-and-on-and-on-and-5c7bb5d5cf
  namespace: edge
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: a-name-that-goes-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-ends
    uid: 16295446-7982-983a-a316-defe89c2dcaf
  uid: 1eb2c0eb-fe6c-2303-244b-eda72dc197fd
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    workloadTemplate:
      $patch: replace
      deploymentTemplate:
        metadata:
          labels:
            app: defaults
        spec:
          selector:
            matchLabels:
              app: defaults
          template:
            metadata:
              labels:
                app: defaults
            spec:
              containers:
              - env:
                - name: NODE
                  valueFrom:
                    fieldRef:
                      apiVersion: v1
                      fieldPath: spec.nodeName
                image: web:1
                imagePullPolicy: Always
                lifecycle:
                  preStop:
                    httpGet:
                      path: /
                      port: 80
                      scheme: HTTP
                livenessProbe:
                  failureThreshold: 3
                  httpGet:
                    path: /
                    port: 80
                    scheme: HTTP
                  periodSeconds: 10
                  successThreshold: 1
                  timeoutSeconds: 1
                name: web
                ports:
                - containerPort: 80
                  hostPort: 80
                  protocol: TCP
                readinessProbe:
                  failureThreshold: 3
                  periodSeconds: 10
                  successThreshold: 1
                  tcpSocket:
                    port: 80
                  timeoutSeconds: 1
                startupProbe:
                  exec:
                    command:
                    - check
                  failureThreshold: 3
                  periodSeconds: 10
                  successThreshold: 1
                  timeoutSeconds: 1
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              hostNetwork: true
              initContainers:
              - image: registry.example:5000/tool
                imagePullPolicy: Always
                name: untagged
                ports:
                - containerPort: 81
                  hostPort: 81
                  protocol: TCP
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              - image: tool:latest
                imagePullPolicy: Always
                name: latest
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              - image: tool:1
                imagePullPolicy: IfNotPresent
                name: tagged
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              - image: tool@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
                imagePullPolicy: IfNotPresent
                name: digest
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
              volumes:
              - emptyDir: {}
                name: bare
              - name: secret
                secret:
                  defaultMode: 420
                  secretName: keys
              - configMap:
                  defaultMode: 420
                  name: settings
                name: config
              - downwardAPI:
                  defaultMode: 420
                  items:
                  - fieldRef:
                      apiVersion: v1
                      fieldPath: metadata.name
                    path: name
                name: downward
              - name: projected
                projected:
                  defaultMode: 420
                  sources:
                  - downwardAPI:
                      items:
                      - fieldRef:
                          apiVersion: v1
                          fieldPath: metadata.name
                        path: name
                  - serviceAccountToken:
                      expirationSeconds: 3600
                      path: token
              - iscsi:
                  iqn: iqn.2001-04.example.san:a
                  iscsiInterface: default
                  lun: 0
                  targetPortal: san.example
                name: iscsi
              - name: rbd
                rbd:
                  image: disk
                  keyring: /etc/ceph/keyring
                  monitors:
                  - ceph.example
                  pool: rbd
                  user: admin
              - azureDisk:
                  cachingMode: ReadWrite
                  diskName: disk
                  diskURI: https://blob.example/disk.vhd
                  fsType: ext4
                  kind: Shared
                name: azure
              - name: scaleio
                scaleIO:
                  fsType: xfs
                  gateway: gateway.example
                  secretRef:
                    name: keys
                  storageMode: ThinProvisioned
                  system: main
                  volumeName: disk
              - ephemeral:
                  volumeClaimTemplate:
                    spec:
                      accessModes:
                      - ReadWriteOnce
                      resources:
                        requests:
                          storage: 1Gi
                      volumeMode: Filesystem
                name: ephemeral
kind: ControllerRevision
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app: defaults
    controller.kubernetes.io/hash: 55dc7cf496
  name: defaults-55dc7cf496
  namespace: edge
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: defaults
    uid: 603d31b1-dc1f-2d94-3f38-1169d1038994
  uid: e227ef6e-19bd-dd2c-7aee-367ca71d44fd
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    workloadTemplate:
      $patch: replace
      statefulSetTemplate:
        metadata:
          labels:
            app: ledger
        spec:
          selector:
            matchLabels:
              app: ledger
          serviceName: ledger
          template:
            metadata:
              labels:
                app: ledger
            spec:
              containers:
              - image: store:1
                imagePullPolicy: Always
                name: store
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Always
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
          volumeClaimTemplates:
          - apiVersion: v1
            kind: PersistentVolumeClaim
            metadata:
              name: data
            spec:
              accessModes:
              - ReadWriteOnce
              resources:
                requests:
                  storage: 1.5Gi
              storageClassName: ''
              volumeMode: Filesystem
            status:
              phase: Pending
kind: ControllerRevision
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app: ledger
    controller.kubernetes.io/hash: 94f4d7ccd
  name: ledger.of.every.harbour-along-the-northern-coast-of-94f4d7ccd
  namespace: edge
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: ledger.of.every.harbour-along-the-northern-coast-of-the-island
    uid: 6aab1d7d-d647-0b03-3f95-cb55d033be9f
  uid: 40efce5b-e807-871b-32dd-51fa183e0e25
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    workload:
      $patch: replace
      workloadTemplate:
        deploymentTemplate:
          metadata:
            annotations:
              deployment.kubernetes.io/revision: '7'
              empty: ''
          spec:
            minReadySeconds: 0
            paused: false
            replicas: 1
            selector:
              matchLabels:
                app: normal-form
            strategy: {}
            template:
              metadata:
                annotations:
                  Upper: sorts first
                  divisor: '0'
                  text: "Größe <&> 日本語 \U0001F6F6 \L\P \" \\ / \t\n\r\b\f\x01\x7F"
                labels:
                  app: normal-form
                  empty: ''
              spec:
                affinity:
                  podAffinity:
                    requiredDuringSchedulingIgnoredDuringExecution:
                    - labelSelector:
                        matchLabels: {}
                      topologyKey: zone
                automountServiceAccountToken: false
                containers:
                - args:
                  - ''
                  - <&>
                  env:
                  - name: CPU
                    valueFrom:
                      resourceFieldRef:
                        divisor: '0'
                        resource: limits.cpu
                  - name: MIB
                    valueFrom:
                      resourceFieldRef:
                        divisor: 1Mi
                        resource: limits.memory
                  image: web:1
                  name: web
                  ports:
                  - containerPort: 80
                    hostPort: 0
                  readinessProbe:
                    initialDelaySeconds: 0
                    tcpSocket:
                      port: 80
                  resources:
                    limits:
                      cpu: 2
                      ephemeral-storage: 1Ei
                      memory: 1G
                    requests:
                      cpu: 0.1
                      ephemeral-storage: 1.5Gi
                      memory: 129e6
                  stdin: false
                  stdinOnce: false
                  tty: false
                  volumeMounts:
                  - mountPath: /scratch
                    name: scratch
                    readOnly: false
                - image: tool:1
                  name: tiny
                  resources:
                    requests:
                      cpu: 100u
                hostIPC: false
                hostNetwork: false
                hostPID: false
                hostname: ''
                initContainers:
                - image: tool:1
                  name: first
                  resources:
                    limits: {}
                    requests: {}
                overhead:
                  cpu: 0.01
                securityContext:
                  runAsUser: 0
                tolerations: []
                volumes:
                - emptyDir: {}
                  name: scratch
                - emptyDir:
                    sizeLimit: 64Ki
                  name: capped
                - csi:
                    driver: disk.example
                    volumeAttributes:
                      empty: ''
                  name: csi
                - flexVolume:
                    driver: example/disk
                    options:
                      empty: ''
                  name: flex
      workloadTweaks:
      - pools:
        - south
        tweaks:
          containerImages:
          - name: web
            targetImage: web:2
          patches:
          - operation: add
            path: /spec/template/metadata/labels/site
            value: '{{nodepool-name}}'
          replicas: 3
kind: ControllerRevision
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    apps.openyurt.io/ref-yurtappset: normal-form
    controller.kubernetes.io/hash: bc787c77b
    team: coast
  name: normal-form-bc787c77b
  namespace: edge
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: normal-form
    uid: c64a2195-98d3-01ad-e877-400072ee2f4c
  uid: 4ea50a3f-62e4-7417-84b0-091d6c084266
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    workload:
      $patch: replace
      workloadTemplate:
        statefulSetTemplate:
          metadata:
            labels:
              app: queue
          spec:
            selector:
              matchLabels:
                app: queue
            serviceName: queue
            template:
              metadata:
                annotations: {}
                labels:
                  app: queue
              spec:
                containers:
                - image: queue:1
                  name: queue
            updateStrategy: {}
kind: ControllerRevision
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    apps.openyurt.io/ref-yurtappset: queue
    controller.kubernetes.io/hash: ff5497f7c
  name: queue-ff5497f7c
  namespace: edge
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: queue
    uid: e81dbda7-643d-79df-43e2-c2b2447e39cf
  uid: 8c8ff20a-552a-b470-c5e6-a4843f7fe7f3
revision: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    apps.openyurt.io/patch: ''
    coracle.dev/spec-hash: bf5ef204c31d22611d11527a814be83d55dbf439eb7bdb434907b4f3b2871b8b
    coracle.dev/template-hash: f685629722c56394f547cb2bdbdb74babf63e079a66db1d55853d52d9ef3bbc9
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: a-name-that-goes-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-ends-
  generation: 1
  labels:
    app: long
    apps.openyurt.io/controller-revision-hash: a-name-that-goes-on-and-on-and-on-and-on-and-on-and-5c7bb5d5cf
    apps.openyurt.io/pool-name: north
  name: a-name-that-goes-on-and-on-and-on-and-on-and-on-and-on-andst9cb
  namespace: edge
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: a-name-that-goes-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-ends
    uid: 16295446-7982-983a-a316-defe89c2dcaf
  uid: ffbfb57e-9f6c-7f4f-45ff-19591aca1168
spec:
  replicas: 0
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: long
      apps.openyurt.io/pool-name: north
  template:
    metadata:
      labels:
        app: long
        apps.openyurt.io/controller-revision-hash: a-name-that-goes-on-and-on-and-on-and-on-and-on-and-5c7bb5d5cf
        apps.openyurt.io/pool-name: north
    spec:
      containers:
      - image: web:1
        imagePullPolicy: Always
        name: web
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    apps.openyurt.io/patch: '{"metadata":{"annotations":{"note":"Größe \u003c\u0026\u003e 日本語 🛶 \u2028\u2029"}},"spec":{"template":{"spec":{"containers":[{"name":"web","resources":{"limits":{"cpu":1.5}}}]}}}}'
    coracle.dev/spec-hash: e9186b4bee852aa52b18b54bff66a3b09627b3e226826749abeb357cf2c61625
    coracle.dev/template-hash: 33a889e7bdc948c31f4fb82c1414738e678c6ab54e639ac94b8f94bc7fadad27
    note: "Größe <&> 日本語 \U0001F6F6 \L\P"
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: defaults-north-
  generation: 1
  labels:
    app: defaults
    apps.openyurt.io/controller-revision-hash: defaults-55dc7cf496
    apps.openyurt.io/pool-name: north
  name: defaults-north-l8xlk
  namespace: edge
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: defaults
    uid: 603d31b1-dc1f-2d94-3f38-1169d1038994
  uid: 37c0325a-0a76-0037-cf1c-546ad48f9ab9
spec:
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: defaults
      apps.openyurt.io/pool-name: north
  template:
    metadata:
      labels:
        app: defaults
        apps.openyurt.io/controller-revision-hash: defaults-55dc7cf496
        apps.openyurt.io/pool-name: north
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: apps.openyurt.io/nodepool
                operator: In
                values:
                - north
      containers:
      - env:
        - name: NODE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: spec.nodeName
        image: web:1
        imagePullPolicy: Always
        lifecycle:
          preStop:
            httpGet:
              path: /
              port: 80
              scheme: HTTP
        livenessProbe:
          failureThreshold: 3
          httpGet:
            path: /
            port: 80
            scheme: HTTP
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 1
        name: web
        ports:
        - containerPort: 80
          hostPort: 80
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          periodSeconds: 10
          successThreshold: 1
          tcpSocket:
            port: 80
          timeoutSeconds: 1
        resources:
          limits:
            cpu: 1.5
        startupProbe:
          exec:
            command:
            - check
          failureThreshold: 3
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      hostNetwork: true
      initContainers:
      - image: registry.example:5000/tool
        imagePullPolicy: Always
        name: untagged
        ports:
        - containerPort: 81
          hostPort: 81
          protocol: TCP
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      - image: tool:latest
        imagePullPolicy: Always
        name: latest
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      - image: tool:1
        imagePullPolicy: IfNotPresent
        name: tagged
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      - image: tool@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
        imagePullPolicy: IfNotPresent
        name: digest
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: far
        operator: Exists
      volumes:
      - emptyDir: {}
        name: bare
      - name: secret
        secret:
          defaultMode: 420
          secretName: keys
      - configMap:
          defaultMode: 420
          name: settings
        name: config
      - downwardAPI:
          defaultMode: 420
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
            path: name
        name: downward
      - name: projected
        projected:
          defaultMode: 420
          sources:
          - downwardAPI:
              items:
              - fieldRef:
                  apiVersion: v1
                  fieldPath: metadata.name
                path: name
          - serviceAccountToken:
              expirationSeconds: 3600
              path: token
      - iscsi:
          iqn: iqn.2001-04.example.san:a
          iscsiInterface: default
          lun: 0
          targetPortal: san.example
        name: iscsi
      - name: rbd
        rbd:
          image: disk
          keyring: /etc/ceph/keyring
          monitors:
          - ceph.example
          pool: rbd
          user: admin
      - azureDisk:
          cachingMode: ReadWrite
          diskName: disk
          diskURI: https://blob.example/disk.vhd
          fsType: ext4
          kind: Shared
        name: azure
      - name: scaleio
        scaleIO:
          fsType: xfs
          gateway: gateway.example
          secretRef:
            name: keys
          storageMode: ThinProvisioned
          system: main
          volumeName: disk
      - ephemeral:
          volumeClaimTemplate:
            spec:
              accessModes:
              - ReadWriteOnce
              resources:
                requests:
                  storage: 1Gi
              volumeMode: Filesystem
        name: ephemeral
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    apps.openyurt.io/ref-nodepool: north
    coracle.dev/spec-hash: e162472cbcc8fa64636ca6a02500f935f019ffbde21a5267c3f073755560c124
    coracle.dev/template-hash: f897d748b050d7434dc08d164003de762de3e705f552c4da6da4207c0614369e
    empty: ''
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: normal-form-north-
  generation: 1
  labels:
    apps.openyurt.io/controller-revision-hash: normal-form-bc787c77b
    apps.openyurt.io/pool-name: north
    apps.openyurt.io/ref-yurtappset: normal-form
  name: normal-form-north-78jdr
  namespace: edge
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: normal-form
    uid: c64a2195-98d3-01ad-e877-400072ee2f4c
  uid: 5dd4648b-768b-02b3-f41f-83bb7037dc6f
spec:
  minReadySeconds: 0
  paused: false
  replicas: 1
  selector:
    matchLabels:
      app: normal-form
      apps.openyurt.io/pool-name: north
  strategy: {}
  template:
    metadata:
      annotations:
        Upper: sorts first
        divisor: '0'
        text: "Größe <&> 日本語 \U0001F6F6 \L\P \" \\ / \t\n\r\b\f\x01\x7F"
      labels:
        app: normal-form
        apps.openyurt.io/controller-revision-hash: normal-form-bc787c77b
        apps.openyurt.io/pool-name: north
        empty: ''
    spec:
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {}
            topologyKey: zone
      automountServiceAccountToken: false
      containers:
      - args:
        - ''
        - <&>
        env:
        - name: CPU
          valueFrom:
            resourceFieldRef:
              divisor: '0'
              resource: limits.cpu
        - name: MIB
          valueFrom:
            resourceFieldRef:
              divisor: 1Mi
              resource: limits.memory
        image: web:1
        name: web
        ports:
        - containerPort: 80
          hostPort: 0
        readinessProbe:
          initialDelaySeconds: 0
          tcpSocket:
            port: 80
        resources:
          limits:
            cpu: 2
            ephemeral-storage: 1Ei
            memory: 1G
          requests:
            cpu: 0.1
            ephemeral-storage: 1.5Gi
            memory: 129e6
        stdin: false
        stdinOnce: false
        tty: false
        volumeMounts:
        - mountPath: /scratch
          name: scratch
          readOnly: false
      - image: tool:1
        name: tiny
        resources:
          requests:
            cpu: 100u
      hostIPC: false
      hostNetwork: false
      hostPID: false
      hostname: ''
      initContainers:
      - image: tool:1
        name: first
        resources:
          limits: {}
          requests: {}
      nodeSelector:
        apps.openyurt.io/nodepool: north
      overhead:
        cpu: 0.01
      securityContext:
        runAsUser: 0
      tolerations: []
      volumes:
      - emptyDir: {}
        name: scratch
      - emptyDir:
          sizeLimit: 64Ki
        name: capped
      - csi:
          driver: disk.example
          volumeAttributes:
            empty: ''
        name: csi
      - flexVolume:
          driver: example/disk
          options:
            empty: ''
        name: flex
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    apps.openyurt.io/ref-nodepool: south
    coracle.dev/spec-hash: 26da36daa8082d6c9c0f5c63d2e336fc175cdee2515b97a8e97f6ef4eac855b3
    coracle.dev/template-hash: 1623a8700cd8e9df3dfe6045beece6960f8ebef250201d8c155def74139fedf5
    empty: ''
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: normal-form-south-
  generation: 1
  labels:
    apps.openyurt.io/controller-revision-hash: normal-form-bc787c77b
    apps.openyurt.io/pool-name: south
    apps.openyurt.io/ref-yurtappset: normal-form
  name: normal-form-south-phmz7
  namespace: edge
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: normal-form
    uid: c64a2195-98d3-01ad-e877-400072ee2f4c
  uid: cb15f4c8-1562-5e6e-04ee-c2d7dd9ca8d6
spec:
  minReadySeconds: 0
  paused: false
  replicas: 3
  selector:
    matchLabels:
      app: normal-form
      apps.openyurt.io/pool-name: south
  strategy: {}
  template:
    metadata:
      annotations:
        Upper: sorts first
        divisor: '0'
        text: "Größe <&> 日本語 \U0001F6F6 \L\P \" \\ / \t\n\r\b\f\x01\x7F"
      labels:
        app: normal-form
        apps.openyurt.io/controller-revision-hash: normal-form-bc787c77b
        apps.openyurt.io/pool-name: south
        empty: ''
        site: south
    spec:
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {}
            topologyKey: zone
      automountServiceAccountToken: false
      containers:
      - args:
        - ''
        - <&>
        env:
        - name: CPU
          valueFrom:
            resourceFieldRef:
              divisor: '0'
              resource: limits.cpu
        - name: MIB
          valueFrom:
            resourceFieldRef:
              divisor: 1Mi
              resource: limits.memory
        image: web:2
        name: web
        ports:
        - containerPort: 80
          hostPort: 0
        readinessProbe:
          initialDelaySeconds: 0
          tcpSocket:
            port: 80
        resources:
          limits:
            cpu: 2
            ephemeral-storage: 1Ei
            memory: 1G
          requests:
            cpu: 0.1
            ephemeral-storage: 1.5Gi
            memory: 129e6
        stdin: false
        stdinOnce: false
        tty: false
        volumeMounts:
        - mountPath: /scratch
          name: scratch
          readOnly: false
      - image: tool:1
        name: tiny
        resources:
          requests:
            cpu: 100u
      hostIPC: false
      hostNetwork: false
      hostPID: false
      hostname: ''
      initContainers:
      - image: tool:1
        name: first
        resources:
          limits: {}
          requests: {}
      nodeSelector:
        apps.openyurt.io/nodepool: south
      overhead:
        cpu: 0.01
      securityContext:
        runAsUser: 0
      tolerations: []
      volumes:
      - emptyDir: {}
        name: scratch
      - emptyDir:
          sizeLimit: 64Ki
        name: capped
      - csi:
          driver: disk.example
          volumeAttributes:
            empty: ''
        name: csi
      - flexVolume:
          driver: example/disk
          options:
            empty: ''
        name: flex
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    apps.openyurt.io/patch: ''
    coracle.dev/spec-hash: 455ad99c6906af16669d671de45fbf5797fd01710064e7101bb11e5fb6115adc
    coracle.dev/template-hash: 03b482b3963cfffd26881f870bd033346020bc121d3a98ef8bf579a51e15390b
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: ledger-of-every-harbour-along-the-northern-coas
  generation: 1
  labels:
    app: ledger
    apps.openyurt.io/controller-revision-hash: ledger.of.every.harbour-along-the-northern-coast-of-94f4d7ccd
    apps.openyurt.io/pool-name: north
  name: ledger-of-every-harbour-along-the-northern-coassmpdw
  namespace: edge
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: ledger.of.every.harbour-along-the-northern-coast-of-the-island
    uid: 6aab1d7d-d647-0b03-3f95-cb55d033be9f
  uid: 6dc4191c-bfd1-bd5b-9209-5e6fab440608
spec:
  replicas: 1
  revisionHistoryLimit: 3
  selector:
    matchLabels:
      app: ledger
      apps.openyurt.io/pool-name: north
  serviceName: ledger
  template:
    metadata:
      labels:
        app: ledger
        apps.openyurt.io/controller-revision-hash: ledger.of.every.harbour-along-the-northern-coast-of-94f4d7ccd
        apps.openyurt.io/pool-name: north
    spec:
      containers:
      - image: store:1
        imagePullPolicy: Always
        name: store
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1.5Gi
      storageClassName: ''
      volumeMode: Filesystem
    status:
      phase: Pending
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    apps.openyurt.io/ref-nodepool: north
    coracle.dev/spec-hash: 1ee3bde28c2e57a4e59c6525f305dbef0cf9e90bcef2b5f4d396e103639ecb3d
    coracle.dev/template-hash: f94ced98443ee97e70bf271f748a0a5ebbefdf6fbbfc08d23625e5164c6dee38
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: queue-north-
  generation: 1
  labels:
    app: queue
    apps.openyurt.io/controller-revision-hash: queue-ff5497f7c
    apps.openyurt.io/pool-name: north
    apps.openyurt.io/ref-yurtappset: queue
  name: queue-north-wgs55
  namespace: edge
  ownerReferences:
  - apiVersion: apps.openyurt.io/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: YurtAppSet
    name: queue
    uid: e81dbda7-643d-79df-43e2-c2b2447e39cf
  uid: 04bd5b86-7e3a-8d3a-3c11-20bd4e3ec0be
spec:
  selector:
    matchLabels:
      app: queue
      apps.openyurt.io/pool-name: north
  serviceName: queue
  template:
    metadata:
      annotations: {}
      labels:
        app: queue
        apps.openyurt.io/controller-revision-hash: queue-ff5497f7c
        apps.openyurt.io/pool-name: north
    spec:
      containers:
      - image: queue:1
        name: queue
      nodeSelector:
        apps.openyurt.io/nodepool: north
  updateStrategy: {}
---
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: a-name-that-goes-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-ends
  namespace: edge
  uid: 16295446-7982-983a-a316-defe89c2dcaf
spec:
  selector:
    matchLabels:
      app: long
  topology:
    pools:
    - name: north
  workloadTemplate:
    deploymentTemplate:
      metadata:
        labels:
          app: long
      spec:
        template:
          metadata:
            labels:
              app: long
          spec:
            containers:
            - image: web:1
              name: web
status:
  collisionCount: 0
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: PoolProvisioned
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: PoolUpdated
  currentRevision: a-name-that-goes-on-and-on-and-on-and-on-and-on-and-5c7bb5d5cf
  observedGeneration: 1
  poolReplicas:
    north: 0
  readyReplicas: 0
  replicas: 0
  templateType: Deployment
  workloadSummary:
  - availableCondition: Unknown
    readyReplicas: 0
    replicas: 0
    workloadName: a-name-that-goes-on-and-on-and-on-and-on-and-on-and-on-andst9cb
---
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: defaults
  namespace: edge
  uid: 603d31b1-dc1f-2d94-3f38-1169d1038994
spec:
  selector:
    matchLabels:
      app: defaults
  topology:
    pools:
    - name: north
      nodeSelectorTerm:
        matchExpressions:
        - key: apps.openyurt.io/nodepool
          operator: In
          values:
          - north
      patch:
        metadata:
          annotations:
            note: "Größe <&> 日本語 \U0001F6F6 \L\P"
        spec:
          template:
            spec:
              containers:
              - name: web
                resources:
                  limits:
                    cpu: 1.5
      replicas: 2
      tolerations:
      - key: far
        operator: Exists
  workloadTemplate:
    deploymentTemplate:
      metadata:
        labels:
          app: defaults
      spec:
        template:
          metadata:
            labels:
              app: defaults
          spec:
            containers:
            - env:
              - name: NODE
                valueFrom:
                  fieldRef:
                    fieldPath: spec.nodeName
              image: web:1
              lifecycle:
                preStop:
                  httpGet:
                    port: 80
              livenessProbe:
                httpGet:
                  port: 80
                periodSeconds: 0
              name: web
              ports:
              - containerPort: 80
              readinessProbe:
                tcpSocket:
                  port: 80
              startupProbe:
                exec:
                  command:
                  - check
            hostNetwork: true
            initContainers:
            - image: registry.example:5000/tool
              name: untagged
              ports:
              - containerPort: 81
            - image: tool:latest
              name: latest
            - image: tool:1
              name: tagged
            - image: tool@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
              name: digest
            volumes:
            - name: bare
            - name: secret
              secret:
                secretName: keys
            - configMap:
                name: settings
              name: config
            - downwardAPI:
                items:
                - fieldRef:
                    fieldPath: metadata.name
                  path: name
              name: downward
            - name: projected
              projected:
                sources:
                - downwardAPI:
                    items:
                    - fieldRef:
                        fieldPath: metadata.name
                      path: name
                - serviceAccountToken:
                    path: token
            - iscsi:
                iqn: iqn.2001-04.example.san:a
                lun: 0
                targetPortal: san.example
              name: iscsi
            - name: rbd
              rbd:
                image: disk
                monitors:
                - ceph.example
            - azureDisk:
                diskName: disk
                diskURI: https://blob.example/disk.vhd
              name: azure
            - name: scaleio
              scaleIO:
                gateway: gateway.example
                secretRef:
                  name: keys
                system: main
                volumeName: disk
            - ephemeral:
                volumeClaimTemplate:
                  spec:
                    accessModes:
                    - ReadWriteOnce
                    resources:
                      requests:
                        storage: 1Gi
              name: ephemeral
status:
  collisionCount: 0
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: PoolProvisioned
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: PoolUpdated
  currentRevision: defaults-55dc7cf496
  observedGeneration: 1
  poolReplicas:
    north: 2
  readyReplicas: 0
  replicas: 2
  templateType: Deployment
  workloadSummary:
  - availableCondition: Unknown
    readyReplicas: 0
    replicas: 2
    workloadName: defaults-north-l8xlk
---
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: ledger.of.every.harbour-along-the-northern-coast-of-the-island
  namespace: edge
  uid: 6aab1d7d-d647-0b03-3f95-cb55d033be9f
spec:
  revisionHistoryLimit: 3
  selector:
    matchLabels:
      app: ledger
  topology:
    pools:
    - name: north
      replicas: 1
  workloadTemplate:
    statefulSetTemplate:
      metadata:
        labels:
          app: ledger
      spec:
        serviceName: ledger
        template:
          metadata:
            labels:
              app: ledger
          spec:
            containers:
            - image: store:1
              name: store
        volumeClaimTemplates:
        - apiVersion: v1
          kind: PersistentVolumeClaim
          metadata:
            name: data
          spec:
            accessModes:
            - ReadWriteOnce
            resources:
              requests:
                storage: 1.5Gi
            storageClassName: ''
          status:
            phase: Pending
status:
  collisionCount: 2
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: PoolProvisioned
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: PoolUpdated
  currentRevision: ledger.of.every.harbour-along-the-northern-coast-of-94f4d7ccd
  observedGeneration: 1
  poolReplicas:
    north: 1
  readyReplicas: 0
  replicas: 1
  templateType: StatefulSet
  workloadSummary:
  - availableCondition: 'False'
    readyReplicas: 0
    replicas: 1
    workloadName: ledger-of-every-harbour-along-the-northern-coassmpdw
---
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    team: coast
  name: normal-form
  namespace: edge
  uid: c64a2195-98d3-01ad-e877-400072ee2f4c
spec:
  nodepoolSelector:
    matchLabels:
      tier: edge
  workload:
    workloadTemplate:
      deploymentTemplate:
        metadata:
          annotations:
            deployment.kubernetes.io/revision: '7'
            empty: ''
        spec:
          minReadySeconds: 0
          paused: false
          replicas: 1
          selector:
            matchLabels:
              app: normal-form
          strategy: {}
          template:
            metadata:
              annotations:
                Upper: sorts first
                divisor: '0'
                text: "Größe <&> 日本語 \U0001F6F6 \L\P \" \\ / \t\n\r\b\f\x01\x7F"
              labels:
                app: normal-form
                empty: ''
            spec:
              affinity:
                podAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                  - labelSelector:
                      matchLabels: {}
                    topologyKey: zone
              automountServiceAccountToken: false
              containers:
              - args:
                - ''
                - <&>
                env:
                - name: CPU
                  valueFrom:
                    resourceFieldRef:
                      divisor: '0'
                      resource: limits.cpu
                - name: MIB
                  valueFrom:
                    resourceFieldRef:
                      divisor: 1Mi
                      resource: limits.memory
                image: web:1
                name: web
                ports:
                - containerPort: 80
                  hostPort: 0
                readinessProbe:
                  initialDelaySeconds: 0
                  tcpSocket:
                    port: 80
                resources:
                  limits:
                    cpu: 2
                    ephemeral-storage: 1Ei
                    memory: 1G
                  requests:
                    cpu: 0.1
                    ephemeral-storage: 1.5Gi
                    memory: 129e6
                stdin: false
                stdinOnce: false
                tty: false
                volumeMounts:
                - mountPath: /scratch
                  name: scratch
                  readOnly: false
              - image: tool:1
                name: tiny
                resources:
                  requests:
                    cpu: 100u
              hostIPC: false
              hostNetwork: false
              hostPID: false
              hostname: ''
              initContainers:
              - image: tool:1
                name: first
                resources:
                  limits: {}
                  requests: {}
              overhead:
                cpu: 0.01
              securityContext:
                runAsUser: 0
              tolerations: []
              volumes:
              - emptyDir: {}
                name: scratch
              - emptyDir:
                  sizeLimit: 64Ki
                name: capped
              - csi:
                  driver: disk.example
                  volumeAttributes:
                    empty: ''
                name: csi
              - flexVolume:
                  driver: example/disk
                  options:
                    empty: ''
                name: flex
    workloadTweaks:
    - pools:
      - south
      tweaks:
        containerImages:
        - name: web
          targetImage: web:2
        patches:
        - operation: add
          path: /spec/template/metadata/labels/site
          value: '{{nodepool-name}}'
        replicas: 3
status:
  collisionCount: 0
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: 'found 2 NodePools: north, south'
    reason: FindPools
    status: 'True'
    type: PoolFound
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: AppDispatched
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: AppUpdated
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: AppDeleted
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    reason: NotAllWorkloadsReady
    status: 'False'
    type: AppReady
  currentRevision: normal-form-bc787c77b
  observedGeneration: 1
  readyReplicas: 0
  readyWorkloads: 0
  replicas: 4
  totalWorkloads: 2
  updatedWorkloads: 0
---
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: queue
  namespace: edge
  uid: e81dbda7-643d-79df-43e2-c2b2447e39cf
spec:
  pools:
  - north
  workload:
    workloadTemplate:
      statefulSetTemplate:
        metadata:
          labels:
            app: queue
        spec:
          selector:
            matchLabels:
              app: queue
          serviceName: queue
          template:
            metadata:
              annotations: {}
              labels:
                app: queue
            spec:
              containers:
              - image: queue:1
                name: queue
          updateStrategy: {}
status:
  collisionCount: 0
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: 'found 1 NodePool: north'
    reason: FindPools
    status: 'True'
    type: PoolFound
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: AppDispatched
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: AppUpdated
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    status: 'True'
    type: AppDeleted
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    reason: NotAllWorkloadsReady
    status: 'False'
    type: AppReady
  currentRevision: queue-ff5497f7c
  observedGeneration: 1
  readyReplicas: 0
  readyWorkloads: 0
  replicas: 1
  totalWorkloads: 1
  updatedWorkloads: 0
