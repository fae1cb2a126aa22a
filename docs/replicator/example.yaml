apiVersion: v1
kind: Namespace
metadata:
  name: ops
---
# It accepts copies from ops. Without that label, no annotation can put a Secret here.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    team: web
    from.replicator.example.com/ops: "true"
---
apiVersion: v1
kind: Secret
metadata:
  name: registry
  namespace: ops
  annotations:
    # A selector of namespaces. To name them: kubernetes.io/metadata.name in (shop, blog)
    replicator.example.com/to: team=web
type: Opaque
data:
  token: ZXhhbXBsZQ==
