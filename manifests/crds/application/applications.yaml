# It describes the fields that Coracle uses, and keeps any others.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applications.app.k8s.io
  annotations:
    api-approved.kubernetes.io: unapproved, Coracle's own definition of this kind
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
    additionalPrinterColumns:
    - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Components, type: string, jsonPath: .status.componentsReady}
    - {name: Placement, type: string, jsonPath: '.metadata.annotations.coracle\.dev/placement'}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: Objects that belong together, and that Coracle watches and moves as one.
        type: object
        x-kubernetes-preserve-unknown-fields: true
        properties:
          spec:
            description: Which objects are its components.
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              componentKinds:
                description: The kinds to look among, each as a `group` and a `kind`.
                x-kubernetes-preserve-unknown-fields: true
              selector:
                description: The labels that a component has, as in a Deployment's selector.
                x-kubernetes-preserve-unknown-fields: true
          status:
            description: The components that were found, and their health.
            type: object
            x-kubernetes-preserve-unknown-fields: true
