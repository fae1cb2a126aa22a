# The name that `coracle join` was given.
clusterName: ""

# How the agent reaches its hub. Set one of the two.
hub:
  kubeconfig: ""      # what `coracle join NAME -o kubeconfig` prints; pass it with --set-file
  existingSecret: ""  # in the release's namespace, with that under the key `kubeconfig`

# The only namespaces in which the hub may run things. They must exist. With none, the hub
# administers the whole cluster.
namespaces: []

log:
  level: info
  format: text

# No image is published: build one with hack/image, and load it or push it to your own registry.
image:
  repository: coracle  # without a tag
  tag: ""     # the chart's appVersion if empty
  digest: ""  # takes the place of the tag
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Memory grows with the works, so measure before you set a limit.
resources:
  requests:
    cpu: 10m
    memory: 32Mi

env: []        # such as HTTPS_PROXY
extraArgs: []  # flags that no value above stands for

podAnnotations: {}
podLabels: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile:
    type: RuntimeDefault

nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""

rbac:
  create: true
