# Five shops, of which the first is the canary.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: shop-1
  labels: {tier: shop, ring: canary}
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: shop-2
  labels: {tier: shop}
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: shop-3
  labels: {tier: shop}
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: shop-4
  labels: {tier: shop}
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: shop-5
  labels: {tier: shop}
