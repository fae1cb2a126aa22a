paths:
  POD: spec.template.spec
  JOB: spec.jobTemplate.spec
  USERS: Spec.workloads
objects:
  data: &claim
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {namespace: shop, name: data, uid: data-uid}
    spec: {accessModes: [ReadWriteOnce], storageClassName: fast, volumeName: disk}
    status: {phase: Bound}
  disk:
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: disk}
    spec: {accessModes: [ReadWriteOnce], csi: {driver: block.example.com}}
  rbd-disk:
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: disk}
    spec: {accessModes: [ReadWriteOnce], csi: {driver: csi-rbd}}
  one-pod: {<<: *claim, spec: {accessModes: [ReadWriteOncePod], volumeName: disk}}
  unbound: {<<: *claim, spec: {accessModes: [ReadWriteOnce], storageClassName: fast}, status: {}}
  driver: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: block.example.com}}
  class:
    {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: csi-rbd}
  attachment:
    apiVersion: storage.k8s.io/v1
    kind: VolumeAttachment
    metadata: {name: attached}
    spec: {nodeName: node-b, source: {persistentVolumeName: disk}}
    status: {attached: true}

  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: shop, name: web, uid: web-uid, creationTimestamp: "2025-06-01T00:00:00Z"}
    spec:
      replicas: 1
      strategy: {type: Recreate}
      selector: {matchLabels: {app: web}}
      template: &template
        spec: &spec
          volumes: [{name: files, persistentVolumeClaim: {claimName: data}}]
  rolling:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: shop, name: rolling}
    spec: {replicas: 1, template: *template}
  web-rs:
    apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      namespace: shop
      name: web-1
      uid: rs-uid
      ownerReferences:
      - {apiVersion: apps/v1, kind: Deployment, name: web, uid: web-uid, controller: true}
    spec: {replicas: 1, template: *template}
  web-pod:
    apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: web-1-a
      ownerReferences:
      - {apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: rs-uid, controller: true}
    spec: {<<: *spec, nodeName: node-a}
    status: {phase: Running}
  pod:
    apiVersion: v1
    kind: Pod
    metadata: {namespace: shop, name: shell, uid: shell-uid}
    spec: *spec
  job:
    apiVersion: batch/v1
    kind: Job
    metadata: {namespace: shop, name: backup}
    spec: {template: *template}
  nightly:
    apiVersion: batch/v1
    kind: CronJob
    metadata: {namespace: shop, name: nightly, uid: nightly-uid}
    spec: {schedule: "0 2 * * *", jobTemplate: {spec: {template: *template}}}
  nightly-job:
    apiVersion: batch/v1
    kind: Job
    metadata:
      namespace: shop
      name: nightly-1
      ownerReferences:
      - {apiVersion: batch/v1, kind: CronJob, name: nightly, uid: nightly-uid, controller: true}
    spec: {template: *template}
  agent:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {namespace: shop, name: agent}
    spec: {template: *template}
  db:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {namespace: shop, name: db}
    spec: {replicas: 2, template: *template, volumeClaimTemplates: [{metadata: {name: files}}]}
  tapp:
    apiVersion: apps.tkestack.io/v1
    kind: TApp
    metadata: {namespace: shop, name: train, uid: train-uid}
    spec: {replicas: 3, template: *template}
  scale:
    apiVersion: autoscaling/v1
    kind: Scale
    metadata: {namespace: shop, name: web, uid: web-uid}
    spec: {replicas: 1}
