apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: placementrules.core.hybridapp.io
spec:
  group: core.hybridapp.io
  scope: Namespaced
  names:
    kind: PlacementRule
    plural: placementrules
    singular: placementrule
    shortNames: [hpr]
    categories: [hybrid]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Target, type: string, jsonPath: ".spec.targets[0].name"}
    - {name: Type, type: string, jsonPath: .spec.deployerType}
    - {name: Replicas, type: integer, jsonPath: .spec.replicas}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: A PlacementRule chooses clusters or Deployers for hybrid Deployables.
        type: object
        properties:
          spec:
            description: What to choose. An empty spec chooses every cluster.
            type: object
            properties:
              targets:
                description: Limits the choice to these names.
                type: array
                items:
                  type: object
                  properties: &reference
                    apiVersion: {type: string, description: The group and version of the object.}
                    kind: {type: string, description: The kind of the object.}
                    namespace: {type: string, description: The namespace of the object.}
                    name: {type: string, description: The name of the object.}
                    uid: &unread {type: string, description: Kept but not read.}
                    resourceVersion: *unread
                    fieldPath: *unread
              targetLabels:
                description: Limits the choice to targets with these labels.
                type: object
                properties:
                  matchLabels:
                    description: Labels that must all be present, with these values.
                    type: object
                    additionalProperties: {type: string}
                  matchExpressions:
                    description: Conditions on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: {type: string, description: The label to test.}
                        operator: {type: string, description: "In, NotIn, Exists or DoesNotExist."}
                        values: {type: array, items: {type: string}, description: For In and NotIn.}
              deployerType:
                description: Chooses among Deployers of this type in place of clusters.
                type: string
              replicas:
                description: How many targets to keep. Those already in use come first.
                type: integer
              decisionWeight:
                description: For a placement operator. Coracle does not read it.
                type: integer
              advisors:
                description: >-
                  Leaves the choice to a placement operator. Coracle then follows status.decisions.
                type: array
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string, description: The name of the advisor.}
                    type: {type: string, description: How its advice is counted.}
                    weight: {type: integer, description: How much its advice counts.}
                    rules:
                      description: The advisor's own settings.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
          status:
            description: Belongs to a placement operator. Coracle never writes it.
            type: object
            properties:
              decisions:
                description: The targets that were chosen.
                type: array
                items: {type: object, properties: *reference}
              candidates:
                description: The targets that are being considered.
                type: array
                items: {type: object, properties: *reference}
              eliminators:
                description: The targets that were ruled out.
                type: array
                items: {type: object, properties: *reference}
              recommendations:
                description: The targets that each advisor proposes.
                type: object
                additionalProperties:
                  type: array
                  items:
                    type: object
                    properties:
                      <<: *reference
                      score: {type: integer, minimum: 0, maximum: 100, description: Its merit.}
              observedGeneration:
                description: The generation that the decisions are for.
                type: integer
                format: int64
              lastUpdateTime:
                description: When the status last changed.
                type: string
                format: date-time
