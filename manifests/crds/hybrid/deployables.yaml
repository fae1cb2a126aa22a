apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: deployables.core.hybridapp.io
spec:
  group: core.hybridapp.io
  scope: Namespaced
  names:
    kind: Deployable
    plural: deployables
    singular: deployable
    shortNames: [hdpl]
    categories: [hybrid]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Kind, type: string, jsonPath: ".spec.hybridtemplates[0].template.kind"}
    - {name: Rule, type: string, jsonPath: .spec.placement.placementRef.name}
    - {name: Deployer, type: string, jsonPath: ".spec.placement.deployers[0].name"}
    - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
    - name: Message
      type: string
      jsonPath: '.status.conditions[?(@.type=="Ready")].message'
      priority: 1
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: >-
          A hybrid Deployable holds the template of one object, and says whether it runs on the hub
          or in managed clusters. Deleting it deletes the object everywhere.
        type: object
        properties:
          spec:
            description: What to deploy, and where.
            type: object
            properties:
              hybridtemplates:
                description: The object, once for each type of deployer.
                type: array
                items:
                  type: object
                  required: [template]
                  properties:
                    deployerType:
                      description: The type of target that gets this template. Empty is kubernetes.
                      type: string
                    template:
                      description: A whole object. Its name defaults to the Deployable's.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
              placement:
                description: >-
                  The targets. The first of placementRef, deployers and deployerLabels that is
                  present counts. An empty placement undeploys; an absent one changes nothing.
                type: object
                properties:
                  placementRef:
                    description: >-
                      A PlacementRule, of this group or of Open Cluster Management, or that
                      project's Placement.
                    type: object
                    properties: &reference
                      apiVersion: {type: string, description: The group and version of the object.}
                      kind: {type: string, description: The kind of the object.}
                      namespace: {type: string, description: The namespace of the object.}
                      name: {type: string, description: The name of the object.}
                      uid: &unread {type: string, description: Kept but not read.}
                      resourceVersion: *unread
                      fieldPath: *unread
                  deployers:
                    description: Deployers on the hub. The one named kubernetes need not exist.
                    type: array
                    items: {type: object, properties: *reference}
                  deployerLabels:
                    description: Selects Deployers in this namespace and in trusted ones.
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
              dependencies:
                description: >-
                  Objects on the hub that are copied to each target. A hybrid Deployable stands for
                  its outputs.
                type: array
                items: {type: object, properties: *reference}
          status:
            description: What became of the object.
            type: object
            # With no status at all, Flux and others would take a new object for ready.
            default: {observedGeneration: -1}
            properties:
              observedGeneration:
                description: The generation of the spec that this status is about.
                type: integer
                format: int64
                # By this default Coracle knows that the CRD keeps the conditions.
                default: -1
              conditions:
                description: >-
                  Ready and, while they apply, Reconciling, Stalled, RolledOut, Moving and
                  ClaimLeftBehind.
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
              history:
                description: The templates that it has had, oldest first, for rollouts and undo.
                type: array
                items:
                  type: object
                  required: [revision, spec]
                  properties:
                    revision: {type: integer, format: int64, description: Its number.}
                    lastGood: {type: boolean, description: Whether it is the last good version.}
                    changeCause:
                      description: The annotation kubernetes.io/change-cause at the time.
                      type: string
                    spec:
                      description: The hybridtemplates and dependencies of that revision.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
              rollout:
                description: How far a staged rollout has come. Read it with coracle rollout status.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              perDeployerStatus:
                description: One entry for each target, under NAMESPACE/NAME.
                type: object
                additionalProperties:
                  type: object
                  required: [phase]
                  properties:
                    phase:
                      description: >-
                        Deployed if it is healthy there, Propagated if it is on its way or out of
                        sight, Failed, or empty for a target that is skipped.
                      type: string
                    reason: {type: string, description: Why it is not healthy in one word.}
                    message: {type: string, description: Why it is not healthy in a sentence.}
                    wasDeployed: {type: boolean, description: Whether it has ever been healthy there.}
                    lastUpdateTime:
                      description: When another field of this entry last changed.
                      type: string
                      format: date-time
                    resourceStatus:
                      description: The object's status, if the cluster's agent reports it.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    outputs:
                      description: Objects at the target labelled as outputs of this Deployable.
                      type: array
                      items: {type: object, properties: *reference}
