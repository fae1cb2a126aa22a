# A point of sale in every shop. The annotation makes its changes follow the policy.
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: pos
  annotations:
    coracle.dev/rollout-policy: careful
spec:
  nodepoolSelector:
    matchLabels: {tier: shop}
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector:
            matchLabels: {app: pos}
          template:
            metadata:
              labels: {app: pos}
            spec:
              containers:
              - name: web
                image: nginx:1.27
                readinessProbe:
                  httpGet: {port: 80}
