# As coracle 0.1.0 stores input.yaml. Never edit it.
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: disk
  uid: 12e1e3f1-726c-b588-a0c5-c9aa12d12708
spec:
  accessModes:
  - ReadWriteOncePod
  capacity:
    storage: 1Gi
  csi:
    driver: disk.example
    volumeHandle: disk
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: disk
  uid: 6968fb10-8e4e-02f9-b2f3-44685918ff7c
spec:
  attacher: disk.example
  nodeName: node-1
  source:
    persistentVolumeName: disk
status:
  attached: true
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: reader
  namespace: depot
  uid: 91b0f0df-6cf8-9bf3-45b7-13a1d969b771
spec:
  selector:
    matchLabels:
      app: reader
  template:
    metadata:
      labels:
        app: reader
    spec:
      containers:
      - image: tool:1
        name: reader
        volumeMounts:
        - mountPath: /logs
          name: logs
      volumes:
      - name: logs
        persistentVolumeClaim:
          claimName: logs
          readOnly: true
---
apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: orders
  namespace: depot
  uid: 8bcd5806-9b47-5db4-b5c7-5ce60d67ce53
spec:
  replicas: 2
  selector:
    matchLabels:
      app: orders
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app: orders
    spec:
      containers:
      - image: store:1
        name: store
        volumeMounts:
        - mountPath: /data
          name: data
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: orders
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: logs
  namespace: depot
  uid: 45734e36-ec72-3c82-6a73-a084a66f9442
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: orders
  namespace: depot
  uid: 10ebedab-344b-c0bb-7b4f-f4f9abd7b40a
spec:
  accessModes:
  - ReadWriteOncePod
  resources:
    requests:
      storage: 1Gi
  storageClassName: fast
  volumeName: disk
status:
  capacity:
    storage: 1Gi
  phase: Bound
---
Spec:
  mountedNodes: []
  status:
  - Creating
  usageBytes: 0
  workloads:
  - apiVersion: apps/v1
    kind: DaemonSet
    name: reader
    namespace: depot
    readOnly: true
    timestamp: '2020-01-01T00:00:00Z'
    uid: 91b0f0df-6cf8-9bf3-45b7-13a1d969b771
apiVersion: storage.tkestack.io/v1
kind: PersistentVolumeClaimRuntime
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: logs
  namespace: depot
  ownerReferences:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    name: logs
    uid: 45734e36-ec72-3c82-6a73-a084a66f9442
  uid: dd8db3d2-0647-599f-0e5a-0f348e0e6897
---
Spec:
  conflicts:
  - apiVersion: apps/v1
    kind: Deployment
    message: 'TooManyPods: claim "orders" allows one pod, but Deployment/orders runs 2 pods'
    name: orders
    reason: TooManyPods
  mountedNodes:
  - node-1
  status:
  - InUse
  usageBytes: 0
  workloads:
  - apiVersion: apps/v1
    kind: Deployment
    name: orders
    namespace: depot
    readOnly: false
    replicas: 2
    timestamp: '2020-01-01T00:00:00Z'
    uid: 8bcd5806-9b47-5db4-b5c7-5ce60d67ce53
apiVersion: storage.tkestack.io/v1
kind: PersistentVolumeClaimRuntime
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: orders
  namespace: depot
  ownerReferences:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    name: orders
    uid: 10ebedab-344b-c0bb-7b4f-f4f9abd7b40a
  uid: 9f84d932-2cf9-4d04-70b8-22d8e6315d06
