apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: persistentvolumeclaimruntimes.storage.tkestack.io
spec:
  group: storage.tkestack.io
  scope: Namespaced
  names:
    kind: PersistentVolumeClaimRuntime
    plural: persistentvolumeclaimruntimes
    singular: persistentvolumeclaimruntime
    shortNames: [pvcr, pvcrs]
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - {name: Status, type: string, jsonPath: .Spec.status}
    - {name: Nodes, type: string, jsonPath: .Spec.mountedNodes}
    - {name: Used, type: integer, format: int64, jsonPath: .Spec.usageBytes}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        type: object
        description: Who uses the PersistentVolumeClaim of the same name. Coracle writes it, and undoes edits.
        properties:
          Spec:
            type: object
            description: What is known about the claim. The capital S is what volume-decorator stored.
            properties:
              status:
                type: array
                description: Creating, Available, InUse, Lost, Deleting or Unknown; then perhaps Expanding.
                items: {type: string}
              workloads:
                type: array
                description: The workloads that declare the claim or have a live pod on it; at most 1000.
                items:
                  type: object
                  properties:
                    apiVersion: {type: string, description: The workload's API version.}
                    kind: {type: string, description: The workload's kind.}
                    namespace: {type: string, description: The workload's namespace.}
                    name: {type: string, description: The workload's name.}
                    uid: {type: string, description: The workload's UID.}
                    readOnly: {type: boolean, description: Whether it and its live pods only read.}
                    replicas:
                      type: integer
                      format: int64
                      description: The pods that it declares on the claim, or else its live ones. A DaemonSet has no number.
                    timestamp: {type: string, description: When it was first seen on the claim.}
              mountedNodes:
                type: array
                description: The nodes that the volume is attached to, or where a pod has it mounted.
                items: {type: string}
              usageBytes:
                type: integer
                format: int64
                description: The bytes in use when last measured; 0 if they never were.
              conflicts:
                type: array
                description: Workloads that cannot start on the claim while things stay as they are; at most 100.
                items:
                  type: object
                  properties:
                    apiVersion: {type: string, description: The workload's API version.}
                    kind: {type: string, description: The workload's kind.}
                    name: {type: string, description: The workload's name.}
                    reason: {type: string, description: The cause as one word.}
                    message: {type: string, description: The cause as a sentence.}
