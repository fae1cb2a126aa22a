# The v1beta1 shape: one Deployment in each NodePool that is labelled as an edge site.
# A cluster without OpenYurt needs manifests/crds/optional/nodepools.yaml first.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: city
  labels: {tier: edge, size: large}
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: harbour
  labels: {tier: edge}
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: island
---
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: telemetry
spec:
  nodepoolSelector:
    matchLabels: {tier: edge}
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          replicas: 1
          selector:
            matchLabels: {app: telemetry}
          template:
            metadata:
              labels: {app: telemetry}
            spec:
              containers:
              - name: broker
                image: eclipse-mosquitto:2.0
    workloadTweaks:
    - nodepoolSelector:
        matchLabels: {size: large}
      tweaks:
        replicas: 2
    # Every pool's pods are told where they run.
    - nodepoolSelector: {}
      tweaks:
        patches:
        - operation: add
          path: /spec/template/spec/containers/0/env
          value: [{name: SITE, value: "{{nodepool-name}}"}]
