apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rolloutpolicies.coracle.dev
spec:
  group: coracle.dev
  scope: Namespaced
  names:
    kind: RolloutPolicy
    plural: rolloutpolicies
    singular: rolloutpolicy
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - {name: First stage, type: string, jsonPath: ".spec.stages[0].name"}
    - {name: Deadline, type: string, jsonPath: .spec.progressDeadline}
    - {name: On failure, type: string, jsonPath: .spec.onFailure}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: >-
          A RolloutPolicy says in which order, and how fast, a change reaches the pools of a
          YurtAppSet or the clusters of a hybrid Deployable. Such an object names a policy in its own
          namespace with the annotation coracle.dev/rollout-policy.
        type: object
        required: [spec]
        properties:
          spec:
            description: The stages, and what counts as a failure.
            type: object
            required: [stages]
            properties:
              stages:
                description: >-
                  A target belongs to the first stage that selects it. Targets that no stage selects
                  go last, all at once.
                type: array
                minItems: 1
                maxItems: 32
                x-kubernetes-validations:
                - rule: self.all(a, self.exists_one(b, a.name == b.name))
                  message: must not have two stages of one name
                - rule: >-
                    self.all(each, has(each.selector) || has(each.names) ||
                    each.name == self[size(self) - 1].name)
                  message: every stage but the last needs a selector or names
                items:
                  type: object
                  required: [name]
                  properties:
                    name:
                      description: Its name in the status, in Events and in approvals.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    selector:
                      description: >-
                        Selects by the labels of the NodePool, ManagedCluster or local Deployer. A
                        stage with neither a selector nor names takes all the rest, and must be last.
                      type: object
                      x-kubernetes-validations:
                      - rule: >-
                          has(self.matchLabels) && size(self.matchLabels) > 0 ||
                          has(self.matchExpressions) && size(self.matchExpressions) > 0
                        message: is empty; leave it out to select all the rest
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
                            x-kubernetes-validations:
                            - rule: >-
                                (self.operator in ['In', 'NotIn']) ==
                                (has(self.values) && size(self.values) > 0)
                              message: In and NotIn need values, and the other operators take none
                            properties:
                              key: {type: string, description: The label to test.}
                              operator:
                                description: How to test it.
                                type: string
                                enum: [In, NotIn, Exists, DoesNotExist]
                              values: {type: array, items: {type: string}, description: For In and NotIn.}
                    names:
                      description: Pools or clusters that belong to the stage, beside those selected.
                      type: array
                      minItems: 1
                      maxItems: 10000
                      items: {type: string, minLength: 1}
                    soak:
                      description: How long the stage must stay healthy, such as 10m or 1h30m.
                      type: string
                      pattern: &duration ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                      x-kubernetes-validations:
                      - rule: duration(self) <= duration('8784h')
                        message: must be at most a year
                    maxConcurrent:
                      description: >-
                        How many targets may change at once: a number, or a percentage of the stage's,
                        rounded down to at least one. The default is all.
                      x-kubernetes-int-or-string: true
                      anyOf: [{type: integer}, {type: string}]
                      minimum: 1
                      pattern: ^(100|[1-9][0-9]?)%$
                    approval:
                      description: With Manual, the stage starts only once it is approved.
                      type: string
                      enum: [Automatic, Manual]
                      default: Automatic
              progressDeadline:
                description: A target that takes longer than this to get healthy has failed.
                type: string
                pattern: *duration
                default: 10m
                x-kubernetes-validations:
                - rule: duration(self) >= duration('1ms') && duration(self) <= duration('8784h')
                  message: must be more than 0, and at most a year
              maxFailures:
                description: >-
                  How many targets may fail before the rollout halts: a number, or a percentage of all
                  targets, rounded down. The default is none.
                x-kubernetes-int-or-string: true
                anyOf: [{type: integer}, {type: string}]
                minimum: 0
                pattern: ^(100|[1-9]?[0-9])%$
              onFailure:
                description: Rollback also returns the changed targets to the last good version.
                type: string
                enum: [Halt, Rollback]
                default: Halt
