{{- if .Values.rbac.create }}
{{- $rules := .Files.Get "files/rules.yaml" | fromYaml }}
{{- if .Values.namespaces }}
  {{- include "agent.grant" (dict "root" . "rules" $rules.cluster "namespace" "") }}
  {{- include "agent.grant" (dict "root" . "rules" $rules.ownNamespace "namespace" .Release.Namespace) }}
  {{- include "agent.grant" (dict "root" . "rules" $rules.events "namespace" "default" "suffix" "-events") }}
  {{- range .Values.namespaces }}
    {{- include "agent.grant" (dict "root" $ "rules" $rules.everything "namespace" .) }}
  {{- end }}
{{- else }}
  {{- include "agent.grant" (dict "root" . "rules" $rules.everything "namespace" "") }}
{{- end }}
{{- end }}
