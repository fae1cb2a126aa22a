{{- if .Values.metrics.service.create -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "coracle.metadata" . | nindent 2 }}
  {{- with .Values.metrics.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  # Each replica has figures of its own, so there is no address that stands for any of them.
  clusterIP: None
  # A replica that is in trouble is the one to hear from.
  publishNotReadyAddresses: true
  selector:
    {{- include "coracle.labels" . | nindent 4 }}
  ports:
  - name: metrics
    port: 8080
    targetPort: metrics
{{- end }}
