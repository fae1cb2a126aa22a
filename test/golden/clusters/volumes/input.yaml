apiVersion: v1
kind: PersistentVolume
metadata: {name: disk}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOncePod]
  csi: {driver: disk.example, volumeHandle: disk}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {namespace: depot, name: orders}
spec:
  accessModes: [ReadWriteOncePod]
  storageClassName: fast
  volumeName: disk
  resources: {requests: {storage: 1Gi}}
status:
  phase: Bound
  capacity: {storage: 1Gi}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: disk}
spec:
  attacher: disk.example
  nodeName: node-1
  source: {persistentVolumeName: disk}
status: {attached: true}
---
# Two pods on a claim that allows one are a conflict.
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: depot, name: orders}
spec:
  replicas: 2
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: orders}
  template:
    metadata:
      labels: {app: orders}
    spec:
      containers: [{name: store, image: "store:1", volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: orders}}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {namespace: depot, name: logs}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 1Gi}}
---
# A DaemonSet has no number of pods.
apiVersion: apps/v1
kind: DaemonSet
metadata: {namespace: depot, name: reader}
spec:
  selector:
    matchLabels: {app: reader}
  template:
    metadata:
      labels: {app: reader}
    spec:
      containers: [{name: reader, image: "tool:1", volumeMounts: [{name: logs, mountPath: /logs}]}]
      volumes: [{name: logs, persistentVolumeClaim: {claimName: logs, readOnly: true}}]
