# An ordinary app, to apply in a managed cluster. search.yaml finds it from the hub.
apiVersion: v1
kind: ConfigMap
metadata:
  name: journal
  labels: {app: journal}
data:
  index.html: The books balance.
---
apiVersion: v1
kind: Service
metadata:
  name: journal
  labels: {app: journal}
spec:
  selector: {app: journal}
  ports:
  - port: 80
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: journal
  labels: {app: journal}
spec:
  replicas: 2
  selector:
    matchLabels: {app: journal}
  template:
    metadata:
      labels: {app: journal}
    spec:
      containers:
      - name: web
        image: httpd:2.4
        volumeMounts:
        - {name: pages, mountPath: /usr/local/apache2/htdocs}
      volumes:
      - name: pages
        configMap: {name: journal}
