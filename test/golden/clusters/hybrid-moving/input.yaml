# An Application on its way from the hub to the cluster "north", whose agent has not answered.
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: north}
spec:
  hubAcceptsClient: true
  taints: [{key: maintenance, effect: NoSelect}]
status:
  conditions: [{type: ManagedClusterConditionAvailable, status: "True"}]
---
apiVersion: core.hybridapp.io/v1alpha1
kind: PlacementRule
metadata: {namespace: desk, name: to-north}
spec: {targets: [{name: north}]}
---
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  namespace: desk
  name: diary
  annotations: {coracle.dev/placement: to-north}
spec:
  selector: {matchLabels: {app: diary}}
  componentKinds: [{group: core.hybridapp.io, kind: Deployable}]
---
# A Job that has finished on the hub.
apiVersion: batch/v1
kind: Job
metadata:
  namespace: desk
  name: diary-setup
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: diary-setup
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: desk/diary-setup
    coracle.dev/template-hash: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: setup, image: "diary:1"}]}
status:
  startTime: "2019-12-31T00:00:00Z"
  completionTime: "2019-12-31T00:01:00Z"
  succeeded: 1
  conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata: {namespace: desk, name: diary-setup, labels: {app: diary}}
spec:
  placement: {placementRef: {name: to-north}}
  hybridtemplates:
  - template:
      apiVersion: batch/v1
      kind: Job
      spec:
        ttlSecondsAfterFinished: 60
        template:
          spec: {restartPolicy: Never, containers: [{name: setup, image: "diary:1"}]}
---
# A claim that is bound on the hub.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  namespace: desk
  name: diary-disk
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: diary-disk
  annotations: {core.hybridapp.io/hosting-hybriddeployable: desk/diary-disk}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: diary}
status: {phase: Bound}
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata: {namespace: desk, name: diary-disk, labels: {app: diary}}
spec:
  placement: {placementRef: {name: to-north}}
  hybridtemplates:
  - template:
      apiVersion: v1
      kind: PersistentVolumeClaim
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  dependencies:
  - {apiVersion: v1, kind: ConfigMap, name: diary}
  - {apiVersion: v1, kind: Secret, name: diary}
---
# Two dependencies of one name, so that a wrapper gets its reserved name.
apiVersion: v1
kind: ConfigMap
metadata: {namespace: desk, name: diary}
data: {ink: blue}
---
apiVersion: v1
kind: Secret
metadata: {namespace: desk, name: diary}
type: Opaque
data: {lock: b3Blbg==}
---
apiVersion: tools.hybridapp.io/v1alpha1
kind: ApplicationAssembler
metadata: {namespace: desk, name: notes}
spec:
  hubComponents:
  - {apiVersion: core.hybridapp.io/v1alpha1, kind: Deployable, name: diary-disk}
  - {apiVersion: core.hybridapp.io/v1alpha1, kind: Deployable, name: diary-setup}
