# The two kinds of Open Cluster Management (OCM) that Coracle's agent needs on its hub.
# Never apply them over OCM's own CRDs, whose schemas they would replace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- managedclusters.yaml
- manifestworks.yaml
