apiVersion: v1
kind: Namespace
metadata:
  name: coracle-system
  labels:
    app.kubernetes.io/name: coracle
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/audit: restricted
    pod-security.kubernetes.io/warn: restricted
