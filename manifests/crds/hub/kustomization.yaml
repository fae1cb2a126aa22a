# Every CRD that a hub needs. It turns on the hybrid controllers:
# read docs/reference/security.md first.
# Never apply it to a hub that has Open Cluster Management's CRDs or another for Applications,
# whose schemas it would replace. There, apply only the folders that are missing.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../application
- ../hybrid
- ../ocm
