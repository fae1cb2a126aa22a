# `kubectl delete -k` on this folder deletes the CRDs, and with them every YurtAppSet and AppService
# and all their workloads. To remove Coracle alone, add `-l app.kubernetes.io/name=coracle`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../crds
- namespace.yaml
- rbac.yaml
- operator.yaml
