{{- /* What `coracle rbac` prints for these values, put together from files/rules.yaml. */}}
{{- if .Values.rbac.create }}
{{- $table := .Files.Get "files/rules.yaml" | fromYaml }}
{{- $controllers := empty .Values.hybrid.trustedNamespaces | ternary $table.confined $table.trusting }}

{{- range $controller := .Values.controllers }}
  {{- $needs := get $controllers $controller }}
  {{- $rules := dict "cluster" $needs.cluster "namespace" $needs.namespace }}

  {{- range $added := $.Values.hybrid.kinds }}
    {{- with $needs.addedKind }}
      {{- $reach := $added.clusterScoped | default false | ternary "cluster" .reach }}
      {{- $rule := dict "apiGroups" (list ($added.group | default "")) "resources" (list $added.resource) "verbs" .verbs }}
      {{- $_ := set $rules $reach (append (get $rules $reach) $rule) }}
    {{- end }}
  {{- end }}

  {{- $wide := empty $.Values.namespaces | ternary (concat $rules.cluster $rules.namespace) $rules.cluster }}
  {{- include "coracle.grant" (dict "root" $ "purpose" $controller "rules" $wide "namespace" "") }}
  {{- range $.Values.namespaces }}
    {{- include "coracle.grant" (dict "root" $ "purpose" $controller "rules" $rules.namespace "namespace" .) }}
  {{- end }}
{{- end }}

{{- if .Values.volumeUsage }}
  {{- range $table.volumeUsage }}
    {{- include "coracle.grant" (merge (dict "root" $ "namespace" "") .) }}
  {{- end }}
{{- end }}

{{- if and .Values.webhook.enabled (not (include "coracle.mountedSecret" .)) }}
  {{- range $role := $table.webhook }}
    {{- $namespace := $role.namespaced | ternary $.Release.Namespace "" }}
    {{- range $role.rules }}
      {{- if and .resourceNames (has "secrets" .resources) }}
        {{- $_ := set . "resourceNames" (list (print (include "coracle.webhookService" $) "-tls")) }}
      {{- end }}
    {{- end }}
    {{- include "coracle.grant" (merge (dict "root" $ "namespace" $namespace) $role) }}
  {{- end }}
{{- end }}

{{- range $table.lease }}
  {{- if .resourceNames }}{{ $_ := set . "resourceNames" (list (include "coracle.name" $)) }}{{ end }}
{{- end }}
{{- include "coracle.grant" (dict "root" $ "purpose" "leader-election" "rules" $table.lease "namespace" .Release.Namespace) }}
{{- end }}
