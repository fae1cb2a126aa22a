# Stand-ins for a hub with registry Clusters and Open Cluster Management's Deployables.
# For demos and tests. Never apply them over the real CRDs, whose schemas they would replace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../application
- clusters.yaml
- deployables.yaml
- placementrules.yaml
