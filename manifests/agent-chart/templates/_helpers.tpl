{{/* The name of the release's objects. */}}
{{- define "agent.name" -}}
{{- if hasPrefix "coracle-agent" .Release.Name -}}
{{ .Release.Name }}
{{- else -}}
coracle-agent-{{ .Release.Name }}
{{- end -}}
{{- end }}

{{- define "agent.labels" -}}
app.kubernetes.io/name: coracle-agent
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "agent.metadata" -}}
name: {{ include "agent.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "agent.labels" . | nindent 2 }}
{{- end }}

{{- define "agent.image" -}}
{{- with .Values.image -}}
{{- if .digest -}}
{{ .repository }}@{{ .digest }}
{{- else -}}
{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}
{{- end -}}
{{- end -}}
{{- end }}

{{/* The name of the Secret that has the hub's kubeconfig. */}}
{{- define "agent.hubSecret" -}}
{{- if eq (empty .Values.hub.kubeconfig) (empty .Values.hub.existingSecret) -}}
{{ fail "set either hub.kubeconfig, to what `coracle join NAME -o kubeconfig` prints, or hub.existingSecret" }}
{{- end -}}
{{ .Values.hub.existingSecret | default (print (include "agent.name" .) "-hub") }}
{{- end }}

{{/* The container's arguments, as a list. */}}
{{- define "agent.args" -}}
- agent
- --hub-kubeconfig=/etc/coracle/hub/kubeconfig
- --agent-namespace={{ .Release.Namespace }}
- --health-probe-bind-address=:8081
- --metrics-bind-address=:8080
- --log-level={{ .Values.log.level }}
- --log-format={{ .Values.log.format }}
- --cluster-name={{ required "set clusterName to the name that `coracle join` was given" .Values.clusterName }}
{{- if has .Release.Namespace .Values.namespaces }}
{{- fail (printf "namespaces: %q is the agent's own, and would not confine it" .Release.Namespace) }}
{{- end }}
{{- range .Values.namespaces }}
- --namespace={{ . }}
{{- end }}
{{- range .Values.extraArgs }}
- {{ quote . }}
{{- end }}
{{- end }}

{{/*
A role and its binding. Takes `root`, `rules`, `namespace`, which is empty for the whole
cluster, and perhaps a `suffix` for their name.
*/}}
{{- define "agent.grant" -}}
{{- $account := include "agent.name" .root }}
{{- $kind := empty .namespace | ternary "ClusterRole" "Role" }}
{{- $metadata := dict "name" (print $account (.suffix | default "")) }}
{{- $_ := set $metadata "labels" (include "agent.labels" .root | fromYaml) }}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
{{ toYaml .rules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $metadata.name }}
subjects:
- kind: ServiceAccount
  name: {{ $account }}
  namespace: {{ .root.Release.Namespace | quote }}
{{- end }}
