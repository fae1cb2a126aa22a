# Two managed clusters, to try things with. `coracle join` adds real ones.
apiVersion: v1
kind: Namespace
metadata:
  name: east
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: east
---
apiVersion: v1
kind: Namespace
metadata:
  name: west
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: west
