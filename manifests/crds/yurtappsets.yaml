# Both versions have the same schema, with the fields of both shapes. A set therefore reads back
# unchanged through either version, and no conversion webhook is needed.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtappsets.apps.openyurt.io
spec:
  group: apps.openyurt.io
  scope: Namespaced
  names:
    kind: YurtAppSet
    plural: yurtappsets
    singular: yurtappset
    shortNames: [yas]
    categories: [yurt]
  conversion:
    strategy: None
  versions:
  - name: v1alpha1
    served: true
    storage: false
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Ready, type: integer, jsonPath: .status.readyReplicas}
    - {name: WorkloadTemplate, type: string, jsonPath: .status.templateType}
    - &status {name: Status, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema: &schema
      openAPIV3Schema:
        description: >-
          A YurtAppSet runs one Deployment or StatefulSet, a workload, in each pool of nodes. All
          of them come from one template.
        type: object
        properties:
          spec:
            description: >-
              The set, in one of two shapes. The v1alpha1 shape has selector, workloadTemplate and
              topology. The v1beta1 shape has workload, pools and nodepoolSelector, and takes its
              pools from NodePools.
            type: object
            x-kubernetes-validations:
            - rule: has(self.workload) != has(self.selector)
              message: must have exactly one of selector (v1alpha1) and workload (v1beta1)
            properties:
              selector:
                description: >-
                  Selects the set's workloads and their pods. It must match the labels of the
                  template and of its pod template, and cannot be changed to miss a running
                  workload. v1alpha1 shape.
                type: object
                x-kubernetes-map-type: atomic
                properties: &label-selector
                  matchLabels:
                    description: Labels that must all be present, with these values.
                    type: object
                    additionalProperties: {type: string}
                  matchExpressions:
                    description: Requirements on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key:
                          description: The key of the label to test.
                          type: string
                        operator:
                          description: One of In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: The values for In and NotIn. The other operators take none.
                          type: array
                          items: {type: string}
              workloadTemplate:
                description: >-
                  What runs in every pool: exactly one of deploymentTemplate and
                  statefulSetTemplate. Each edit makes a ControllerRevision. v1alpha1 shape.
                type: object
                properties: &templates
                  deploymentTemplate:
                    description: Makes a Deployment in each pool.
                    type: object
                    properties:
                      metadata: &template-metadata
                        description: The labels and annotations of each workload.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      spec:
                        description: >-
                          As in `kubectl explain deployment.spec`. In the v1alpha1 shape, leave out
                          replicas, selector and revisionHistoryLimit: the set supplies them.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                  statefulSetTemplate:
                    description: Makes a StatefulSet in each pool.
                    type: object
                    properties:
                      metadata: *template-metadata
                      spec:
                        description: >-
                          As in `kubectl explain statefulset.spec`. In the v1alpha1 shape, leave out
                          replicas, selector and revisionHistoryLimit: the set supplies them.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
              topology:
                description: Where the set runs. v1alpha1 shape.
                type: object
                properties:
                  pools:
                    description: >-
                      Each pool gets one workload. Editing a pool touches no other; removing one
                      deletes its workload.
                    type: array
                    items:
                      type: object
                      required: [name]
                      properties:
                        name:
                          description: >-
                            A DNS label, unique within the set. The workload and its pods carry it
                            in the label apps.openyurt.io/pool-name.
                          type: string
                        replicas:
                          description: The number of pods in this pool. Absent means 0.
                          type: integer
                          format: int32
                        nodeSelectorTerm:
                          description: >-
                            The nodes of this pool. Its requirements are added to every term of the
                            pods' required node affinity. Absent means any node.
                          type: object
                          x-kubernetes-map-type: atomic
                          properties:
                            matchExpressions:
                              description: Requirements on a node's labels that must all hold.
                              type: array
                              items: &node-requirement
                                type: object
                                required: [key, operator]
                                properties:
                                  key:
                                    description: The label or field to test.
                                    type: string
                                  operator:
                                    description: One of In, NotIn, Exists, DoesNotExist, Gt and Lt.
                                    type: string
                                  values:
                                    description: >-
                                      The values for In and NotIn, or one integer for Gt and Lt.
                                    type: array
                                    items: {type: string}
                            matchFields:
                              description: Requirements on a node's fields, such as metadata.name.
                              type: array
                              items: *node-requirement
                        tolerations:
                          description: Added after the tolerations of the template.
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                description: The key of the taint. Empty, with Exists, means all.
                                type: string
                              operator:
                                description: Equal, the default, or Exists for any value.
                                type: string
                              value:
                                description: The value that the taint must have, for Equal.
                                type: string
                              effect:
                                description: >-
                                  NoSchedule, PreferNoSchedule or NoExecute. Empty means all three.
                                type: string
                              tolerationSeconds:
                                description: >-
                                  How long a pod stays on a node with a NoExecute taint. Absent
                                  means for ever.
                                type: integer
                                format: int64
                        patch:
                          description: >-
                            A strategic merge patch for this pool's workload, as `kubectl patch`
                            takes it. It is applied last, so it wins over the template and the
                            pool's other fields. Only labels, annotations and spec can be changed.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              revisionHistoryLimit:
                description: >-
                  How many ControllerRevisions to keep; those in use always stay. In the v1alpha1
                  shape it is each workload's revisionHistoryLimit too. Absent means 10.
                type: integer
                format: int32
              pools:
                description: The names of NodePools to run in. v1beta1 shape.
                type: array
                items: {type: string}
              nodepoolSelector:
                description: Selects further NodePools to run in, by label. v1beta1 shape.
                type: object
                x-kubernetes-map-type: atomic
                properties: *label-selector
              workload:
                description: The template, and how it varies between NodePools. v1beta1 shape.
                type: object
                properties:
                  workloadTemplate:
                    description: Exactly one of deploymentTemplate and statefulSetTemplate.
                    type: object
                    properties: *templates
                  workloadTweaks:
                    description: Changes for some of the NodePools. Later entries win.
                    type: array
                    items:
                      type: object
                      properties:
                        pools:
                          description: The names of NodePools that this entry applies to.
                          type: array
                          items: {type: string}
                        nodepoolSelector:
                          description: Selects further NodePools that this entry applies to.
                          type: object
                          x-kubernetes-map-type: atomic
                          properties: *label-selector
                        tweaks:
                          description: What to change in the workloads of those NodePools.
                          type: object
                          properties:
                            replicas:
                              description: The number of pods in each of them.
                              type: integer
                              format: int32
                            containerImages:
                              description: Other images for containers and init containers.
                              type: array
                              items:
                                type: object
                                required: [name, targetImage]
                                properties:
                                  name:
                                    description: The name of the container.
                                    type: string
                                  targetImage:
                                    description: The image that it runs instead.
                                    type: string
                            patches:
                              description: JSON patch operations, applied after all other tweaks.
                              type: array
                              items:
                                type: object
                                required: [operation, path]
                                properties:
                                  operation:
                                    description: One of add, remove and replace.
                                    type: string
                                  path:
                                    description: A JSON pointer into the workload.
                                    type: string
                                  value:
                                    description: >-
                                      Any JSON value. {{nodepool-name}} in it stands for the name of
                                      the NodePool.
                                    x-kubernetes-preserve-unknown-fields: true
          status:
            description: What the controller last did and saw.
            type: object
            # With no status at all, Flux and others would take a new object for ready.
            default: {observedGeneration: -1}
            properties:
              observedGeneration:
                description: The metadata.generation that this status is about.
                type: integer
                format: int64
              currentRevision:
                description: The name of the ControllerRevision that records the present template.
                type: string
              collisionCount:
                description: How often the name for a new revision was taken. It goes into the hash.
                type: integer
                format: int32
              conditions:
                description: >-
                  Ready says whether every pool is healthy. Reconciling is present while one is on
                  its way or unreachable, Stalled while one has failed or the spec is invalid,
                  Drifted while a pod template is edited by hand, and Validated while there are
                  warnings about the spec.
                  In the v1alpha1 shape, PoolProvisioned says whether the set is valid and every
                  create and delete succeeded, PoolUpdated the same of updates, and PoolFailure is
                  present while a Deployment cannot make pods or has stalled. In the v1beta1 shape,
                  PoolFound names the NodePools, AppDispatched, AppUpdated and AppDeleted say whether
                  the writes succeeded, and AppReady whether every pool's pods are ready.
                type: array
                items:
                  type: object
                  properties:
                    type:
                      description: The name of the condition.
                      type: string
                    status:
                      description: One of True, False and Unknown.
                      type: string
                    reason:
                      description: The cause in one word, for programs.
                      type: string
                    message:
                      description: The cause for people, with the pool or field concerned.
                      type: string
                    lastTransitionTime:
                      description: When the condition's status last changed.
                      type: string
                      format: date-time
              templateType:
                description: The kind of the workloads, Deployment or StatefulSet. v1alpha1 shape.
                type: string
              poolReplicas:
                description: The pods that each pool's workload asks for, by pool. v1alpha1 shape.
                type: object
                additionalProperties: {type: integer, format: int32}
              replicas:
                description: The pods that all the workloads together ask for.
                type: integer
                format: int32
              readyReplicas:
                description: The ready pods of all the workloads together.
                type: integer
                format: int32
              workloadSummary:
                description: >-
                  One entry for each workload, in order of pool name. In a large set it follows a
                  rollout in steps. v1alpha1 shape.
                type: array
                items:
                  type: object
                  properties:
                    workloadName:
                      description: The name of the Deployment or StatefulSet.
                      type: string
                    replicas:
                      description: The pods that it asks for.
                      type: integer
                      format: int32
                    readyReplicas:
                      description: Those of its pods that are ready.
                      type: integer
                      format: int32
                    availableCondition:
                      description: Whether it is available, as True, False or Unknown.
                      type: string
              overriderRef:
                description: >-
                  The YurtAppOverrider that OpenYurt 1.4 applied to this set. Coracle leaves the
                  set's workloads alone until this is cleared.
                type: string
              totalWorkloads:
                description: The number of workloads. v1beta1 shape.
                type: integer
                format: int32
              readyWorkloads:
                description: The workloads whose pods are all ready. v1beta1 shape.
                type: integer
                format: int32
              updatedWorkloads:
                description: The workloads whose pods are all up to date. v1beta1 shape.
                type: integer
                format: int32
  - name: v1beta1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Total, type: integer, jsonPath: .status.totalWorkloads}
    - {name: Ready, type: integer, jsonPath: .status.readyWorkloads}
    - {name: Updated, type: integer, jsonPath: .status.updatedWorkloads}
    - {name: Ready-Pods, type: integer, jsonPath: .status.readyReplicas}
    - *status
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema: *schema
