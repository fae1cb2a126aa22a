# Has Coracle ask the kubelets how full each claim is. The role for that also allows running
# commands in any container: see docs/reference/security.md.
# List it under `components`, with ../install under `resources`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- rbac.yaml
patches:
- path: pod-patch.yaml
  target: {kind: Deployment, name: coracle}
