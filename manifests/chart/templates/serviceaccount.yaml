apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "coracle.metadata" . | nindent 2 }}
