apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: deployersets.core.hybridapp.io
spec:
  group: core.hybridapp.io
  scope: Namespaced
  names:
    kind: DeployerSet
    plural: deployersets
    singular: deployerset
    categories: [hybrid]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Default, type: string, jsonPath: .spec.defaultDeployer}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: >-
          A DeployerSet lists the Deployers of a managed cluster. It has the cluster's name and
          lives in the cluster's namespace.
        type: object
        properties:
          spec:
            description: The cluster's Deployers.
            type: object
            properties:
              defaultDeployer:
                description: The key of the entry that gives the cluster its type, else the first.
                type: string
              deployers:
                description: One entry for each Deployer.
                type: array
                items:
                  type: object
                  required: [key, spec]
                  properties:
                    key: &key {type: string, description: The Deployer's NAMESPACE/NAME.}
                    spec:
                      description: The Deployer's spec. Coracle reads only its type.
                      type: object
                      required: [type]
                      properties:
                        type:
                          description: Selects the template of a Deployable that has this deployerType.
                          type: string
                        scope:
                          description: >-
                            Cluster lets the Deployer serve every namespace that may see it. Any other value
                            confines it to its own.
                          type: string
                        capabilities:
                          description: The objects that an assembler may give to this Deployer.
                          type: array
                          items:
                            type: object
                            required: [verbs]
                            properties:
                              apiGroups:
                                description: API groups. The core group is "", and * is any.
                                type: array
                                items: {type: string}
                              resources:
                                description: Plural names of kinds. * is any.
                                type: array
                                items: {type: string}
                              verbs: &unread-list
                                description: Kept but not read.
                                type: array
                                items: {type: string}
                              resourceNames: *unread-list
                              nonResourceURLs: *unread-list
                        placementTarget:
                          description: >-
                            What a PlacementRule of this deployerType chooses among, either Deployers or clusters.
                          type: object
                          required: [group, version, resource]
                          properties:
                            group: {type: string, description: The API group of the targets.}
                            version: {type: string, description: The API version of the targets.}
                            resource: {type: string, description: The plural name of their kind.}
                        operatorRef:
                          description: The operator behind the Deployer. Kept but not read.
                          type: object
                          properties:
                            apiVersion: {type: string, description: The group and version of the object.}
                            kind: {type: string, description: The kind of the object.}
                            namespace: {type: string, description: The namespace of the object.}
                            name: {type: string, description: The name of the object.}
                            uid: &unread {type: string, description: Kept but not read.}
                            resourceVersion: *unread
                            fieldPath: *unread
          status:
            description: Belongs to the cluster's agent. Coracle does not read it.
            type: object
            properties:
              deployers:
                description: One entry for each Deployer.
                type: array
                items:
                  type: object
                  required: [key, status]
                  properties:
                    key: *key
                    status: {type: object, description: Has no fields.}
