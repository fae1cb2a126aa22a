apiVersion: v1
data:
  index.html: <h1>Hello</h1>
kind: ConfigMap
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"data":{"index.html":0},"metadata":{}}'
  name: home
  namespace: default
  ownerReferences:
  - apiVersion: example.com/v1
    blockOwnerDeletion: true
    controller: true
    kind: Site
    name: home
    uid: 4e5ba2fa-210f-b85e-562e-7e08fb3572d7
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    coracle.dev/rendered-fields: '{"metadata":{},"spec":{"replicas":0,"selector":{"matchLabels":{"example.com/site":0}},"template":{"metadata":{"labels":{"example.com/site":0}},"spec":{"containers":{"nginx":{"image":0,"volumeMounts":{"page":{"mountPath":0}}}},"volumes":{"page":{"configMap":{"name":0}}}}}}}'
  name: home
  namespace: default
  ownerReferences:
  - apiVersion: example.com/v1
    blockOwnerDeletion: true
    controller: true
    kind: Site
    name: home
    uid: 4e5ba2fa-210f-b85e-562e-7e08fb3572d7
spec:
  replicas: 2
  selector:
    matchLabels:
      example.com/site: 4e5ba2fa-210f-b85e-562e-7e08fb3572d7
  template:
    metadata:
      labels:
        example.com/site: 4e5ba2fa-210f-b85e-562e-7e08fb3572d7
    spec:
      containers:
      - image: nginx:stable
        name: nginx
        volumeMounts:
        - mountPath: /usr/share/nginx/html
          name: page
      volumes:
      - configMap:
          name: home
        name: page
