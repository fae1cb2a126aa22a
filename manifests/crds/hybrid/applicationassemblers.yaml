apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applicationassemblers.tools.hybridapp.io
spec:
  group: tools.hybridapp.io
  scope: Namespaced
  names:
    kind: ApplicationAssembler
    plural: applicationassemblers
    singular: applicationassembler
    shortNames: [appasm]
    categories: [hybrid]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Phase, type: string, jsonPath: .status.phase}
    - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Reason, type: string, jsonPath: .status.reason}
    - {name: Message, type: string, jsonPath: .status.message, priority: 1}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: >-
          An ApplicationAssembler takes existing objects into an Application of the same name, with
          one hybrid Deployable for each.
        type: object
        properties:
          spec:
            description: The components of the application.
            type: object
            properties:
              hubComponents:
                description: Objects in this cluster. The namespace defaults to the assembler's.
                type: array
                items: &reference
                  type: object
                  properties:
                    apiVersion: {type: string, description: The group and version of the object.}
                    kind: {type: string, description: The kind of the object.}
                    namespace: {type: string, description: The namespace of the object.}
                    name: {type: string, description: The name of the object.}
                    uid: &unread {type: string, description: Kept but not read.}
                    resourceVersion: *unread
                    fieldPath: *unread
              managedClustersComponents:
                description: Objects in managed clusters.
                type: array
                items:
                  type: object
                  required: [cluster]
                  properties:
                    cluster:
                      description: The cluster, as NAME or NAMESPACE/NAME.
                      type: string
                    components:
                      description: >-
                        Wrappers in the cluster's namespace on the hub, or objects in the cluster
                        for its agent to report.
                      type: array
                      items: *reference
          status:
            description: How far the assembly has come.
            type: object
            required: [phase]
            # With no status at all, Flux and others would take a new object for ready.
            default: {phase: "", observedGeneration: -1}
            properties:
              observedGeneration:
                description: The generation of the spec that this status is about.
                type: integer
                format: int64
                # By this default Coracle knows that the CRD keeps the conditions.
                default: -1
              conditions:
                description: "Ready and, while they apply, Reconciling and Stalled."
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  type: object
                  required: [type, status]
                  properties:
                    type: {type: string, description: What the condition is about.}
                    status: {type: string, description: "True, False or Unknown."}
                    reason: {type: string, description: The cause in one word.}
                    message: {type: string, description: "The cause in full, for people."}
                    observedGeneration:
                      description: The generation of the spec that this condition is about.
                      type: integer
                      format: int64
                    lastTransitionTime:
                      description: When the condition's status last changed.
                      type: string
                      format: date-time
              phase: {type: string, description: "Completed, Failed, or empty while steps remain."}
              reason: {type: string, description: The cause of the first failure in one word.}
              message: {type: string, description: Which component failed and why.}
              lastUpdateTime:
                description: When another field of the status last changed.
                type: string
                format: date-time
              hybridDeployables:
                description: The Deployables of the application, sorted by name.
                type: array
                items: *reference
