# It describes the fields that Coracle uses, and keeps any others.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: managedclusters.cluster.open-cluster-management.io
spec:
  group: cluster.open-cluster-management.io
  scope: Cluster
  names: {kind: ManagedCluster, plural: managedclusters, shortNames: [mcl]}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Accepted, type: boolean, jsonPath: .spec.hubAcceptsClient}
    - name: Available
      type: string
      jsonPath: '.status.conditions[?(@.type=="ManagedClusterConditionAvailable")].status'
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: >-
          A cluster that this hub sends workloads to. `coracle join` creates one, and
          `coracle unjoin` removes it. Placement rules choose it by its name or its labels.
        type: object
        x-kubernetes-preserve-unknown-fields: true
        properties:
          spec:
            description: How the hub treats the cluster.
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              hubAcceptsClient:
                description: >-
                  If false, a rule with `replicas` does not newly choose the cluster, and its health
                  counts as unknown. That does not revoke the agent's credential.
                type: boolean
              leaseDurationSeconds:
                description: >-
                  How often the agent renews its Lease, by default every 60 seconds. After five
                  such periods without a renewal, the cluster is not available.
                type: integer
              taints:
                description: >-
                  Each has a `key` and an `effect`. A rule with `replicas` does not newly choose a
                  tainted cluster.
                x-kubernetes-preserve-unknown-fields: true
          status:
            description: Its `conditions` say whether the cluster is available.
            type: object
            x-kubernetes-preserve-unknown-fields: true
