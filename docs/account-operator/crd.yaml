apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: accounts.example.com
spec:
  group: example.com
  names: {kind: Account, plural: accounts, singular: account}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Id, type: string, jsonPath: .status.id}
    - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
    - {name: Message, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [secretName]
            properties:
              secretName: {type: string, description: A Secret with `token` and perhaps `ca.crt`.}
              motto: {type: string}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
