{{- with .Values.hub.kubeconfig }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "agent.hubSecret" $ }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "agent.labels" $ | nindent 4 }}
data:
  kubeconfig: {{ b64enc . | quote }}
{{- end }}
