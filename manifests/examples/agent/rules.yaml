# For the hub. To move an Application, name one of these in its annotation coracle.dev/placement.
apiVersion: core.hybridapp.io/v1alpha1
kind: PlacementRule
metadata:
  name: hub
spec:
  deployerType: kubernetes
---
apiVersion: core.hybridapp.io/v1alpha1
kind: PlacementRule
metadata:
  name: west
spec:
  targets:
  - name: west
