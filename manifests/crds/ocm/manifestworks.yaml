# It describes the fields that Coracle uses, and keeps any others.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: manifestworks.work.open-cluster-management.io
spec:
  group: work.open-cluster-management.io
  scope: Namespaced
  names: {kind: ManifestWork, plural: manifestworks}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Applied, type: string, jsonPath: '.status.conditions[?(@.type=="Applied")].status'}
    - {name: Available, type: string, jsonPath: '.status.conditions[?(@.type=="Available")].status'}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: >-
          Objects for the managed cluster that has the name of this namespace. That cluster's agent
          applies them, and deletes them when the work is deleted.
        type: object
        x-kubernetes-preserve-unknown-fields: true
        properties:
          spec:
            description: The objects, and how the agent treats them.
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              workload:
                description: Its list `manifests` has the objects, each of them whole.
                x-kubernetes-preserve-unknown-fields: true
              manifestConfigs:
                description: >-
                  Each names one of the objects in `resourceIdentifier`. Its `updateStrategy` says
                  how the agent writes that object, and its `feedbackRules` which fields it reports.
                x-kubernetes-preserve-unknown-fields: true
              deleteOption:
                description: >-
                  With the `propagationPolicy` Orphan, the objects outlive the work. With
                  SelectivelyOrphan, those under `selectivelyOrphans` do. By default none does.
                x-kubernetes-preserve-unknown-fields: true
          status:
            description: >-
              What the agent reports: `conditions` for the whole work, and under `resourceStatus`
              the conditions and the feedback of each object.
            type: object
            x-kubernetes-preserve-unknown-fields: true
