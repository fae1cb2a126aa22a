# A set whose image has changed since its workload was written, with a tweak that names no pool.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata: {name: quay}
---
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {namespace: market, name: till, uid: 00000000-0000-4000-8000-00000000a001}
spec:
  pools: [quay]
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector:
            matchLabels: {app: till}
          template:
            metadata:
              labels: {app: till}
            spec:
              containers: [{name: till, image: "till:2"}]
    workloadTweaks:
    - {pools: [qay], tweaks: {replicas: 2}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  namespace: market
  name: till-quay-bcdfg
  labels:
    apps.openyurt.io/controller-revision-hash: till-first
    apps.openyurt.io/pool-name: quay
    apps.openyurt.io/ref-yurtappset: till
  annotations:
    coracle.dev/template-hash: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
  ownerReferences:
  - {apiVersion: apps.openyurt.io/v1beta1, kind: YurtAppSet, name: till, controller: true,
     uid: 00000000-0000-4000-8000-00000000a001}
spec:
  selector:
    matchLabels: {app: till, apps.openyurt.io/pool-name: quay}
  template:
    metadata:
      labels:
        app: till
        apps.openyurt.io/controller-revision-hash: till-first
        apps.openyurt.io/pool-name: quay
      annotations: {kubectl.kubernetes.io/restartedAt: "2026-01-02T03:04:05Z"}
    spec:
      containers: [{name: till, image: "till:1"}]
