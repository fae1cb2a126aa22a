# For a hub. These turn on the hybrid controllers: read docs/reference/security.md first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- applicationassemblers.yaml
- deployables.yaml
- deployers.yaml
- deployersets.yaml
- placementrules.yaml
