family: claims and their users
pods: true
restores: [PersistentVolumeClaimRuntime]
objects:
  data: &claim
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {namespace: store, name: data}
    spec: {accessModes: [ReadWriteOnce]}
    status: {phase: Bound}
  logs: {<<: *claim, metadata: {namespace: store, name: logs}}
  writer: &workload
    apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: store, name: writer}
    spec:
      replicas: 1
      template:
        spec:
          containers: [{name: c, volumeMounts: [{name: v, mountPath: /v}]}]
          volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]
later:
  reader: {<<: *workload, kind: StatefulSet, metadata: {namespace: store, name: reader}}
moves:
- set: writer
  path: spec.template.spec.volumes[0].persistentVolumeClaim.claimName
  to: [data, logs, absent]
- {set: writer, path: spec.replicas, to: [0, 1, 2]}
- {set: data, path: status.phase, to: [Bound, Lost, Pending]}
- {set: logs, path: spec.accessModes, to: [[ReadWriteOncePod], [ReadWriteMany]]}
- {toggle: reader}
- {toggle: logs}
- {recreate: data}
- {recreate: writer}
