# Two volumes, for a cluster that has no default StorageClass to make them.
apiVersion: v1
kind: PersistentVolume
metadata:
  name: disk-1
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOncePod]
  hostPath: {path: /tmp/coracle-example/disk-1}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: disk-2
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /tmp/coracle-example/disk-2}
