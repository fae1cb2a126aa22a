# One StatefulSet in each of two sites. The city's gets more memory.
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata:
  name: cache
spec:
  selector:
    matchLabels: {app: cache}
  workloadTemplate:
    statefulSetTemplate:
      metadata:
        labels: {app: cache}
      spec:
        serviceName: cache
        template:
          metadata:
            labels: {app: cache}
          spec:
            containers:
            - name: valkey
              image: valkey/valkey:8.1
              resources:
                requests: {memory: 256Mi}
  topology:
    pools:
    - name: city
      replicas: 2
      nodeSelectorTerm:
        matchExpressions:
        - {key: apps.openyurt.io/nodepool, operator: In, values: [city]}
      patch:
        spec:
          template:
            spec:
              containers:
              - name: valkey
                resources:
                  requests: {memory: 1Gi}
    - name: harbour
      replicas: 1
      nodeSelectorTerm:
        matchExpressions:
        - {key: apps.openyurt.io/nodepool, operator: In, values: [harbour]}
