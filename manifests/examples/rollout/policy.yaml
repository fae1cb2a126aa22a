# One shop tries each new version. Once somebody approves, the others follow two at a time.
apiVersion: coracle.dev/v1alpha1
kind: RolloutPolicy
metadata:
  name: careful
spec:
  stages:
  - name: canary
    selector:
      matchLabels: {ring: canary}
    soak: 30s
  - name: rest
    approval: Manual
    maxConcurrent: 2
