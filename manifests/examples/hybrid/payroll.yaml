# An Application whose parts already run somewhere. Coracle sends it to every cluster, and lists
# what their agents report under status.components.
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  name: payroll
  annotations:
    core.hybridapp.io/hybrid-discovery: enabled
spec:
  selector:
    matchLabels: {app: payroll}
  componentKinds:
  - {group: core, kind: Service}
  - {group: core, kind: ConfigMap}
