# Stand-ins for a hub with ManagedClusters and ManifestWorks.
# For demos and tests. Never apply them over the real CRDs, whose schemas they would replace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../application
- managedclusters.yaml
- manifestworks.yaml
