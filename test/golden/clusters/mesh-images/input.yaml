# The environment variables that reach a pod's template.
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata: {namespace: mesh, name: db}
spec: {type: ThirdParty, ports: [{port: 5432}], endpoints: [{ip: 192.0.2.10}]}
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata: {namespace: mesh, name: web}
spec:
  image: web:1
  dependencyMode: Mesh
  dependencies: [{name: db}]
  extensions: {startup_sequence: "true"}
