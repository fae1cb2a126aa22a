# Turns the workload webhook on. List it under `components`, with ../install under `resources`:
# see docs/guides/volumes.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- rbac.yaml
- webhook.yaml
patches:
- path: pod-patch.yaml
  target: {kind: Deployment, name: coracle}
