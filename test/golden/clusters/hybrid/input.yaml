# Namespace "ops" is trusted, and "hub" is not.
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: east}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: west}
---
apiVersion: core.hybridapp.io/v1alpha1
kind: PlacementRule
metadata: {namespace: hub, name: to-east}
spec: {targets: [{name: east}]}
---
# On the hub, with a name too long for a label.
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata: {namespace: hub, name: a.deployable-whose-name-is-longer-than-the-value-of-a-label-may-be}
spec:
  placement: {deployers: [{name: kubernetes}]}
  hybridtemplates:
  - template:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: awkward
        labels: {core.hybridapp.io/output-of: kiosk}
        annotations: {kept: "", coracle.dev/template-hash: left out of the hash}
      data: {text: "Größe <&> 日本語 \U0001F6F6 \u2028\u2029 \" \\ / \t\n\r\b\f\x01\x7f", Z: ""}
---
# In a cluster, with a dependency.
apiVersion: v1
kind: ConfigMap
metadata: {namespace: hub, name: pages}
data: {index.html: <p>Größe &amp; more</p>}
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata: {namespace: hub, name: kiosk, labels: {app: kiosk}}
spec:
  placement: {placementRef: {name: to-east}}
  dependencies: [{apiVersion: v1, kind: ConfigMap, name: pages}]
  hybridtemplates:
  - deployerType: kubernetes
    template:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: kiosk}
      spec:
        selector:
          matchLabels: {app: kiosk}
        template:
          metadata:
            labels: {app: kiosk}
          spec:
            containers: [{name: web, image: "web:1", resources: {requests: {cpu: 0.25}}}]
---
# A dependency that is copied on the hub.
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata: {namespace: ops, name: account}
spec:
  placement: {deployers: [{name: kubernetes}]}
  dependencies: [{apiVersion: v1, kind: ConfigMap, namespace: hub, name: pages}]
  hybridtemplates: [{template: {apiVersion: v1, kind: ServiceAccount}}]
---
# A payload whose name would not do for a wrapper.
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata: {namespace: ops, name: viewer}
spec:
  placement: {placementRef: {namespace: hub, name: to-east}}
  hybridtemplates:
  - template: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: "system:Viewer"}}
---
# An agent has answered a stub.
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  namespace: hub
  name: found
  annotations: {core.hybridapp.io/hybrid-discovery: enabled}
spec:
  placement: {placementRef: {name: to-east}}
  hybridtemplates: [{template: {apiVersion: v1, kind: ConfigMap, metadata: {name: found}}}]
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  namespace: east
  name: answer
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: found
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: hub/found
    core.hybridapp.io/hybrid-discovery: completed
spec:
  workload:
    manifests:
    - {apiVersion: v1, kind: ConfigMap, metadata: {namespace: hub, name: found}, data: {tea: "3"}}
---
# An assembler. Its two long names are one when cut, so the second Deployable's is hashed. So is the
# name of the rule for "west", since another rule has the plain one.
apiVersion: tools.hybridapp.io/v1alpha1
kind: ApplicationAssembler
metadata: {namespace: hub, name: wiki}
spec:
  hubComponents:
  - {apiVersion: v1, kind: ConfigMap, name: settings-of-the-wiki-that-differ-only-at-the-very-end.1}
  - {apiVersion: v1, kind: ConfigMap, name: settings-of-the-wiki-that-differ-only-at-the-very-end.2}
  managedClustersComponents:
  - cluster: west
    components:
    - {apiVersion: apps/v1, kind: Deployment, name: wiki}
    - {apiVersion: v1, kind: ConfigMap, name: pages-of-the-wiki-under-a-name-that-a-wrapper-has-to-cut}
---
apiVersion: core.hybridapp.io/v1alpha1
kind: PlacementRule
metadata: {namespace: hub, name: west-deployment-hub-wiki}
spec: {targets: [{name: east}, {name: west}]}
---
apiVersion: v1
kind: ConfigMap
metadata:
  namespace: hub
  name: settings-of-the-wiki-that-differ-only-at-the-very-end.1
  annotations:
    kept: "Größe <&>"
    tools.hybridapp.io/hosting-subscription: hub/wiki
    tools.hybridapp.io/sync-source: subscription
data: {part: "1"}
---
apiVersion: v1
kind: ConfigMap
metadata:
  namespace: hub
  name: settings-of-the-wiki-that-differ-only-at-the-very-end.2
  annotations: {core.hybridapp.io/deployer-type: files}
data: {part: "2"}
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployer
metadata:
  namespace: hub
  name: files
  annotations: {core.hybridapp.io/deployer-in-cluster: "true"}
spec:
  type: files
  capabilities: [{apiGroups: [""], resources: [configmaps], verbs: ["*"]}]
---
# Discovery in one cluster. The wrapper's name is cut at a dot.
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  namespace: ops
  name: payroll-of-everybody-who-works-in-any-of-the-branches-now.or-did
  labels: {app: payroll}
  annotations:
    core.hybridapp.io/hybrid-discovery: enabled
    core.hybridapp.io/hybrid-discovery-clusterscoped: "true"
    tools.hybridapp.io/hybrid-discovery-target: '{"name":"west"}'
spec:
  selector: {matchLabels: {app: payroll}}
  componentKinds: [{group: core, kind: Service}]
---
# Discovery everywhere. It asks for more than its namespace may, which leaves a condition.
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  namespace: hub
  name: greedy
  annotations:
    core.hybridapp.io/hybrid-discovery: enabled
    core.hybridapp.io/hybrid-discovery-clusterscoped: "true"
spec:
  selector: {matchLabels: {app: greedy}}
  componentKinds: [{group: core, kind: Service}]
---
# Discovery that ends in an assembler, which adopts the wrapper that an agent has reported.
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  namespace: hub
  name: stock
  annotations:
    core.hybridapp.io/hybrid-discovery: enabled
    tools.hybridapp.io/hybrid-discovery-create-assembler: "true"
spec:
  selector: {matchLabels: {app: stock}}
  componentKinds: [{group: core, kind: ConfigMap}]
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata: {namespace: east, name: reported, labels: {app: stock}}
spec:
  workload:
    manifests:
    - {apiVersion: v1, kind: ConfigMap, metadata: {namespace: hub, name: stock}, data: {tea: "9"}}
