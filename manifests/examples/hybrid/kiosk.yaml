# An application written as hybrid Deployables from the start. It runs in two clusters, and its
# Deployment takes a ConfigMap from the hub along.
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  name: kiosk
spec:
  selector:
    matchLabels: {app: kiosk}
  componentKinds:
  - {group: core.hybridapp.io, kind: Deployable}
---
apiVersion: core.hybridapp.io/v1alpha1
kind: PlacementRule
metadata:
  name: branches
spec:
  targets:
  - name: east
  - name: west
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kiosk-pages
data:
  index.html: Open from nine to five.
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  name: kiosk-service
  labels: {app: kiosk}
spec:
  placement:
    placementRef: {name: branches}
  hybridtemplates:
  - deployerType: kubernetes
    template:
      apiVersion: v1
      kind: Service
      metadata:
        name: kiosk
      spec:
        selector: {app: kiosk}
        ports:
        - port: 80
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  name: kiosk-deployment
  labels: {app: kiosk}
spec:
  placement:
    placementRef: {name: branches}
  dependencies:
  - {apiVersion: v1, kind: ConfigMap, name: kiosk-pages}
  hybridtemplates:
  - deployerType: kubernetes
    template:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: kiosk
      spec:
        selector:
          matchLabels: {app: kiosk}
        template:
          metadata:
            labels: {app: kiosk}
          spec:
            containers:
            - name: web
              image: httpd:2.4
              volumeMounts:
              - {name: pages, mountPath: /usr/local/apache2/htdocs}
            volumes:
            - name: pages
              configMap: {name: kiosk-pages}
