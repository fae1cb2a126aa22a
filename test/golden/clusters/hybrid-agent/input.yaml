# A cluster that has been joined, a stub that waits for its agent, and a report that is adopted.
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: east}
spec: {hubAcceptsClient: true}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {namespace: east, name: managed-cluster-lease}
spec: {}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  namespace: east
  name: report
  annotations:
    core.hybridapp.io/hybrid-discovery: completed
    core.hybridapp.io/source-object: v1/ConfigMap/shop/prices
spec:
  deleteOption: {propagationPolicy: Orphan}
  manifestConfigs:
  - resourceIdentifier: {group: "", resource: configmaps, namespace: shop, name: prices}
    updateStrategy: {type: ReadOnly}
  workload:
    manifests:
    - {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: prices}, data: {tea: "3"}}
---
apiVersion: tools.hybridapp.io/v1alpha1
kind: ApplicationAssembler
metadata: {namespace: shop, name: till}
spec:
  managedClustersComponents:
  - cluster: east
    components:
    - {name: report}
    - {apiVersion: v1, kind: ConfigMap, name: hours}
