# One Deployment in each of three sites. The harbour tries out a newer image.
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata:
  name: storefront
spec:
  selector:
    matchLabels: {app: storefront}
  workloadTemplate:
    deploymentTemplate:
      metadata:
        labels: {app: storefront}
      spec:
        template:
          metadata:
            labels: {app: storefront}
          spec:
            containers:
            - name: web
              image: nginx:1.27
              ports:
              - containerPort: 80
  topology:
    pools:
    - name: city
      replicas: 3
      nodeSelectorTerm:
        matchExpressions:
        - {key: apps.openyurt.io/nodepool, operator: In, values: [city]}
    - name: harbour
      replicas: 2
      nodeSelectorTerm:
        matchExpressions:
        - {key: apps.openyurt.io/nodepool, operator: In, values: [harbour]}
      patch:
        spec:
          template:
            spec:
              containers:
              - name: web
                image: nginx:1.28
    - name: island
      replicas: 1
      nodeSelectorTerm:
        matchExpressions:
        - {key: apps.openyurt.io/nodepool, operator: In, values: [island]}
      # The link to the island drops often. Its pods stay while their node is out of reach.
      tolerations:
      - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}
