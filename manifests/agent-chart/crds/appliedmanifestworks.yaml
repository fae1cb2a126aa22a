# The CRD that the agent would create itself, if it is not confined. Helm never deletes it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: appliedmanifestworks.work.open-cluster-management.io
spec:
  group: work.open-cluster-management.io
  scope: Cluster
  names: {kind: AppliedManifestWork, plural: appliedmanifestworks}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        description: Owns the objects that one ManifestWork of the hub has put in this cluster.
        type: object
        x-kubernetes-preserve-unknown-fields: true
