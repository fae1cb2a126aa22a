{{/*
The name of the release's objects and of its Lease, and the start of its roles' names. It is never
cut short, which could give two releases one Lease.
*/}}
{{- define "coracle.name" -}}
{{- if contains "." .Release.Name -}}
{{ fail (printf "the release name %q must hold no dot, since it names a Service" .Release.Name) }}
{{- else if hasPrefix "coracle" .Release.Name -}}
{{ .Release.Name }}
{{- else -}}
coracle-{{ .Release.Name }}
{{- end -}}
{{- end }}

{{- define "coracle.labels" -}}
app.kubernetes.io/name: coracle
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "coracle.metadata" -}}
name: {{ include "coracle.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "coracle.labels" . | nindent 2 }}
{{- end }}

{{- define "coracle.image" -}}
{{- with .Values.image -}}
{{- if .digest -}}
{{ .repository }}@{{ .digest }}
{{- else -}}
{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}
{{- end -}}
{{- end -}}
{{- end }}

{{- define "coracle.webhookService" -}}
{{ include "coracle.name" . }}-webhook
{{- end }}

{{/* The Secret that supplies the webhook's certificate as files; empty if Coracle keeps its own. */}}
{{- define "coracle.mountedSecret" -}}
{{- if and .Values.webhook.enabled .Values.webhook.certManagerIssuer -}}
{{ include "coracle.webhookService" . }}-cert
{{- else if .Values.webhook.enabled -}}
{{ .Values.webhook.secret.name }}
{{- end -}}
{{- end }}

{{/* The container's arguments, as a list. */}}
{{- define "coracle.args" -}}
- run
- --controllers={{ join "," .Values.controllers }}
{{- range .Values.namespaces }}
- --namespace={{ . }}
{{- end }}
{{- with .Values.selector }}
- {{ print "--selector=" . | quote }}
{{- end }}
{{- with .Values.hybrid.kinds }}
{{- $names := list }}
{{- range . }}
{{- $names = append $names (list .kind .group | compact | join ".") }}
{{- end }}
- --hybrid-kinds={{ join "," $names }}
{{- end }}
{{- with .Values.hybrid.trustedNamespaces }}
- --hybrid-trusted-namespaces={{ join "," . }}
{{- end }}
{{- if ne .Values.hybrid.wrapper "auto" }}
- --hybrid-wrapper={{ .Values.hybrid.wrapper }}
{{- end }}
- --leader-elect
- --leader-elect-on-loss=standby
- --leader-election-id={{ include "coracle.name" . }}
- --health-probe-bind-address=:8081
- --metrics-bind-address=:8080
- --log-level={{ .Values.log.level }}
- --log-format={{ .Values.log.format }}
{{- if and (or .Values.webhook.enabled .Values.volumeUsage) (not (has "volumes" .Values.controllers)) }}
{{- fail "webhook.enabled and volumeUsage need 'volumes' among the controllers" }}
{{- end }}
{{- if .Values.webhook.enabled }}
- --workload-admission
- --webhook-bind-address=:9443
- --webhook-service={{ include "coracle.webhookService" . }}
{{- end }}
{{- if include "coracle.mountedSecret" . }}
- --tls-cert-file=/etc/coracle/tls/tls.crt
- --tls-private-key-file=/etc/coracle/tls/tls.key
{{- end }}
{{- if .Values.volumeUsage }}
- --volume-usage
{{- end }}
{{- range .Values.extraArgs }}
- {{ quote . }}
{{- end }}
{{- end }}

{{/*
A role and its binding, unless there are no rules. Takes `root`, `purpose`, `rules`, `namespace`,
which is empty for the whole cluster, and perhaps `annotations`.
*/}}
{{- define "coracle.grant" -}}
{{- if .rules }}
{{- $account := include "coracle.name" .root }}
{{- $kind := empty .namespace | ternary "ClusterRole" "Role" }}
{{- $metadata := dict "name" (print $account "-" .purpose) }}
{{- $_ := set $metadata "labels" (include "coracle.labels" .root | fromYaml) }}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
{{- with .annotations }}{{ $_ := set $metadata "annotations" . }}{{ end }}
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
{{- end }}
