# Corner cases of schemas and rules, which the shipped CRDs do not reach. Each rule has its own field.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: samples.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Sample, plural: samples}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          either:
            type: object
            properties: &pair {a: {type: integer}, b: {type: integer}}
            x-kubernetes-validations: [{rule: self.a > 0 || self.b >= 1, message: broken}]
          difference:
            type: object
            properties: *pair
            x-kubernetes-validations: [{rule: self.a - self.b < -2, message: broken}]
          odd:
            type: array
            maxItems: 3
            items: {type: integer}
            x-kubernetes-validations:
            - rule: self.exists_one(n, string(n) in ['1', '3'])
              message: broken
          third:
            type: array
            items: {type: boolean}
            x-kubernetes-validations: [{rule: 'self[2] ? true : !self[0]', message: broken}]
          word:
            type: string
            maxLength: 4
            x-kubernetes-validations:
            - rule: self.contains("éx") && self.contains('\'') && size(self) == 3
              message: broken
          wait:
            type: string
            x-kubernetes-validations: [{rule: duration(self) == duration('1h30m'), message: broken}]
          amount:
            type: string
            maxLength: 9
            x-kubernetes-validations:
            - rule: >-
                quantity(self) == quantity('1Ki') ||
                quantity('1M').isLessThan(quantity(self)) && quantity(self).isLessThan(quantity('1G'))
              message: broken
          tags:
            type: array
            maxItems: 3
            x-kubernetes-list-type: set
            items: {type: integer}
            x-kubernetes-validations: [{rule: self == oldSelf, message: broken}]
          slots:
            type: array
            maxItems: 3
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [a]
            items:
              type: object
              required: [a]
              properties:
                a: {type: integer}
                b:
                  type: integer
                  maximum: 9
                  default: 1
                  x-kubernetes-validations: [{rule: self >= oldSelf, message: broken}]
          names:
            type: object
            minProperties: 1
            maxProperties: 3
            additionalProperties: {type: string, maxLength: 9, pattern: '^(a|b.)*[^-x]?$|z\.'}
            x-kubernetes-validations:
            - {rule: "'k' in self && self['k'] != 'a' && self.all(key, key < 'm')", message: broken}
