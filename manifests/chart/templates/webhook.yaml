{{- if .Values.webhook.enabled -}}
{{- $webhook := .Values.webhook }}
{{- $service := include "coracle.webhookService" . }}
{{- if gt (len $service) 63 }}
  {{- fail (printf "the release name is too long for the Service %q: the limit is 63" $service) }}
{{- else if and $webhook.certManagerIssuer $webhook.secret.name }}
  {{- fail "webhook.certManagerIssuer and webhook.secret exclude each other" }}
{{- else if ne (empty $webhook.secret.name) (empty $webhook.secret.caBundle) }}
  {{- fail "webhook.secret needs both its name and its caBundle" }}
{{- else if contains "PRIVATE KEY" ($webhook.secret.caBundle | default "") }}
  {{- fail "webhook.secret.caBundle holds a private key, which the configuration would publish" }}
{{- end -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ $service }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "coracle.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "coracle.labels" . | nindent 4 }}
  ports:
  - name: webhook
    port: 443
    targetPort: webhook
{{- with $webhook.certManagerIssuer }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $service }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "coracle.labels" $ | nindent 4 }}
spec:
  secretName: {{ include "coracle.mountedSecret" $ }}
  dnsNames:
  - {{ $service }}.{{ $.Release.Namespace }}.svc
  issuerRef:
    {{- toYaml . | nindent 4 }}
{{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: volume-decorator
  labels:
    {{- include "coracle.labels" . | nindent 4 }}
  {{- if $webhook.certManagerIssuer }}
  annotations:
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/{{ $service }}
  {{- end }}
webhooks:
- name: volume-decorator.storage.tkestack.io
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: {{ $webhook.failurePolicy }}
  timeoutSeconds: 3
  clientConfig:
    {{- with $webhook.secret.caBundle }}
    caBundle: {{ b64enc . }}
    {{- else }}
    # The caBundle is set in the cluster. Left out here, it outlasts every apply.
    {{- end }}
    service:
      namespace: {{ .Release.Namespace | quote }}
      name: {{ $service }}
      port: 443
      path: /tke/storage/workload
  # There is no objectSelector: a Scale has no labels, so scaling would go unchecked.
  namespaceSelector:
    matchExpressions:
    # The last is the one that Coracle runs in, so that it can always be started.
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values: [kube-system, kube-public, kube-node-lease, {{ .Release.Namespace | quote }}]
    - key: storage.tkestack.io/admission
      operator: NotIn
      values: [disabled]
    {{- with .Values.namespaces }}
    - key: kubernetes.io/metadata.name
      operator: In
      values: {{ toJson . }}
    {{- end }}
  rules:
  - operations: [CREATE]
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods]
  - operations: [CREATE, UPDATE]
    apiGroups: [apps]
    apiVersions: [v1]
    resources:
    - daemonsets
    - deployments
    - deployments/scale
    - replicasets
    - replicasets/scale
    - statefulsets
    - statefulsets/scale
  - operations: [CREATE, UPDATE]
    apiGroups: [batch]
    apiVersions: [v1]
    resources: [cronjobs, jobs]
  - operations: [CREATE, UPDATE]
    apiGroups: [tkestack.io, apps.tkestack.io]
    apiVersions: [v1]
    resources: [tapps, tapps/scale]
  # What these leave out goes through whatever the failurePolicy, also while Coracle is down.
  matchConditions:
  - name: live
    expression: "!has(object.metadata.deletionTimestamp)"
  - name: not-controlled
    expression: >-
      request.kind.kind in ["Job", "TApp"] ||
      !has(object.metadata.ownerReferences) ||
      !object.metadata.ownerReferences.exists(o, has(o.controller) && o.controller)
  - name: may-use-claims
    expression: >-
      request.kind.kind == "TApp" ? true :
      request.kind.kind == "Scale" ?
      (has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 0) >
      (has(oldObject.spec) && has(oldObject.spec.replicas) ? oldObject.spec.replicas : 0) :
      [request.kind.kind == "Pod" ? object.spec :
      request.kind.kind == "CronJob" ? object.spec.jobTemplate.spec.template.spec :
      object.spec.template.spec].exists(s,
      has(s.volumes) && s.volumes.exists(v, has(v.persistentVolumeClaim)))
{{- end }}
