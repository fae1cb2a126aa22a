# Each controller that runs gets its own role. A hub needs application, assembler, deployable and
# managedcluster. The first three can read Secrets: leave them out unless you use hybrid
# applications.
controllers:
- yurtappset
- appservice
- application
- assembler
- deployable
- managedcluster
- volumes

# The share of the fleet that this release looks after. Releases must not overlap.
namespaces: []  # they must exist; none means all
selector: ""    # on primary objects, as `kubectl -l` takes it

hybrid:
  # Further kinds that hybrid applications may hold. The roles grow to match.
  #   - {kind: Route, group: route.openshift.io, resource: routes}
  #   - {kind: PriorityClass, group: scheduling.k8s.io, resource: priorityclasses, clusterScoped: true}
  kinds: []
  # Whoever can write in one of these administers every managed cluster.
  trustedNamespaces: []
  wrapper: auto

# Checks workloads against their claims as they are applied. One release in a cluster can have it.
webhook:
  enabled: false
  failurePolicy: Ignore  # Fail refuses claims' users, TApps and scaling up while Coracle is down
  # Coracle issues and renews the certificate, unless one of these two supplies it.
  certManagerIssuer: {}  # a CA issuer, such as {kind: ClusterIssuer, name: internal}
  secret:
    name: ""      # in the release's namespace, with tls.crt and tls.key
    caBundle: ""  # the authority that signed it, in PEM

# Asks the kubelets how full each claim is. Its role also allows running commands in any container.
volumeUsage: false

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

# One replica leads, and the others stand by.
replicas: 2

# Memory grows with the objects that are watched, so measure before you set a limit.
resources:
  requests:
    cpu: 10m
    memory: 32Mi

env: []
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
topologySpreadConstraints: []  # if empty, replicas prefer different nodes

rbac:
  create: true  # if false, grant what `coracle rbac` prints yourself

metrics:
  service:
    create: true
    annotations: {}
