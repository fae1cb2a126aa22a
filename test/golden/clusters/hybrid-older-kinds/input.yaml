# A hub with the older kinds of cluster, rule and wrapper.
apiVersion: clusterregistry.k8s.io/v1alpha1
kind: Cluster
metadata: {namespace: east-ns, name: east}
---
apiVersion: apps.open-cluster-management.io/v1
kind: PlacementRule
metadata: {namespace: hub, name: elsewhere}
spec: {clusters: [{name: west}]}
---
apiVersion: apps.open-cluster-management.io/v1
kind: Deployable
metadata: {namespace: east-ns, name: reported}
spec:
  template: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: hub, name: "Größe"}}
---
# The first component's name is not ASCII, so its Deployable's is hashed.
apiVersion: tools.hybridapp.io/v1alpha1
kind: ApplicationAssembler
metadata: {namespace: hub, name: wiki}
spec:
  managedClustersComponents:
  - cluster: east-ns/east
    components: [{name: reported}, {apiVersion: v1, kind: Service, name: wiki}]
---
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  namespace: hub
  name: payroll
  annotations: {core.hybridapp.io/hybrid-discovery: enabled}
spec:
  selector: {matchLabels: {app: payroll}}
  componentKinds: [{group: core, kind: Service}]
---
# Each way in which canonical JSON writes a number, and keys that sort otherwise in UTF-16.
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata: {namespace: hub, name: numbers}
spec:
  placement: {deployers: [{name: kubernetes}]}
  hybridtemplates:
  - template:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      spec:
        reals: [0.1, -2.5, 3.0, 0.30000000000000004, 1.0e-6, 1.0e-7, 1.0e+18, 1.5e+21, 5.0e-324]
        integers: [0, -1, 9007199254740993, 9223372036854775807]
        others: [null, true, false, "", [], {}]
        keys: {"\U0001F6F6": 1, "\uFF21": 2, "é": 3, a: 4, B: 5, "<": 6}
