# An ordinary app, to apply in a managed cluster. search.yaml finds it from the hub.
apiVersion: v1
kind: ConfigMap
metadata:
  name: ledger
  labels: {app: ledger}
data:
  index.html: The books balance.
---
apiVersion: v1
kind: Service
metadata:
  name: ledger
  labels: {app: ledger}
spec:
  selector: {app: ledger}
  ports:
  - port: 80
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ledger
  labels: {app: ledger}
spec:
  replicas: 2
  selector:
    matchLabels: {app: ledger}
  template:
    metadata:
      labels: {app: ledger}
    spec:
      containers:
      - name: web
        image: httpd:2.4
        volumeMounts:
        - {name: pages, mountPath: /usr/local/apache2/htdocs}
      volumes:
      - name: pages
        configMap: {name: ledger}
