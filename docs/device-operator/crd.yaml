apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: lamps.example.com
spec:
  group: example.com
  names: {kind: Lamp, plural: lamps, singular: lamp}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Brightness, type: integer, jsonPath: .status.brightness}
    - {name: Alarm, type: string, jsonPath: .status.lastAlarm}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [gateway, id, brightness]
            properties:
              gateway: {type: string, description: The URL under which /lamps/ID is served.}
              id: {type: string}
              brightness: {type: integer, minimum: 0, maximum: 100}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
