# For the hub. It has each cluster's agent report the objects of journal.yaml.
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  name: journal
  annotations:
    core.hybridapp.io/hybrid-discovery: enabled
spec:
  selector:
    matchLabels: {app: journal}
  componentKinds:
  - {group: apps, kind: Deployment}
  - {group: core, kind: Service}
  - {group: core, kind: ConfigMap}
