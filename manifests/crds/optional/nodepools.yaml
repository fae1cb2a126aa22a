# For clusters without OpenYurt. Never apply it over OpenYurt's own NodePool CRD, whose schema and
# conversion it would replace. Sets that list their pools under spec.topology do not need it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodepools.apps.openyurt.io
spec:
  group: apps.openyurt.io
  scope: Cluster
  names:
    kind: NodePool
    plural: nodepools
    singular: nodepool
    shortNames: [np]
    categories: [yurt]
  conversion:
    strategy: None
  versions:
  - name: v1beta2
    served: true
    storage: true
    schema: &schema
      openAPIV3Schema:
        description: A NodePool gives a name and labels to a group of nodes.
        type: object
        properties:
          spec:
            description: Stored as it is given. Coracle does not read it.
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            description: >-
              Stored as it is given. With readyNodeNum 0 and unreadyNodeNum above 0, Coracle takes
              the pool for unreachable.
            type: object
            x-kubernetes-preserve-unknown-fields: true
  - name: v1beta1
    served: true
    storage: false
    schema: *schema
  - name: v1alpha1
    served: true
    storage: false
    schema: *schema
