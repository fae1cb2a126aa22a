# Laid over the clusters, these give a plan with every verb, restarts, stops, problems and holds.
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata: {namespace: shop, name: web}
spec: {image: "web:2", args: [--quiet], nodeSelector: {zone: north}}
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata: {namespace: shop, name: queue}
spec: {state: Stopped}
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata: {namespace: shop, name: waiting}
spec: {image: "web:1", ports: [{port: 80}], dependencies: [{name: stopped}]}
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata: {namespace: shop, name: invalid}
spec: {image: "web:1", extensions: {unknown: "1"}}
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata: {namespace: hub, name: kiosk}
spec:
  hybridtemplates:
  - deployerType: kubernetes
    template:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: kiosk}
      spec:
        selector:
          matchLabels: {app: kiosk}
        template:
          metadata:
            labels: {app: kiosk}
          spec:
            containers: [{name: web, image: "web:2"}]
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata: {namespace: hub, name: west-deployment-hub-wiki}
spec: {placement: {placementRef: {name: to-east}}}
