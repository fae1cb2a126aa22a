# An ordinary Service and Deployment, and an assembler that takes them into an Application.
# To move it, give the Application the annotation coracle.dev/placement: wiki, the rule below.
apiVersion: v1
kind: Service
metadata:
  name: wiki
spec:
  selector: {app: wiki}
  ports:
  - port: 80
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: wiki
spec:
  replicas: 2
  selector:
    matchLabels: {app: wiki}
  template:
    metadata:
      labels: {app: wiki}
    spec:
      containers:
      - name: web
        image: httpd:2.4
---
apiVersion: tools.hybridapp.io/v1alpha1
kind: ApplicationAssembler
metadata:
  name: wiki
spec:
  hubComponents:
  - {apiVersion: v1, kind: Service, name: wiki}
  - {apiVersion: apps/v1, kind: Deployment, name: wiki}
---
apiVersion: core.hybridapp.io/v1alpha1
kind: PlacementRule
metadata:
  name: wiki
spec:
  targets:
  - name: east
