# Two managed clusters, for a hub with the stand-in CRDs. A real hub registers its own.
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
