apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applications.app.k8s.io
  annotations:
    api-approved.kubernetes.io: unapproved, a stand-in for tests
spec:
  group: app.k8s.io
  scope: Namespaced
  names: {kind: Application, plural: applications, shortNames: [app]}
  versions:
  - name: v1beta1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        description: A stand-in that stores whatever it is given.
        type: object
        x-kubernetes-preserve-unknown-fields: true
