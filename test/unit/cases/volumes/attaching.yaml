case: a bound volume is held to one node if its in-tree plugin attaches
given: [disk, data]
steps:
- put: [{from: disk, spec.csi: null, spec.awsElasticBlockStore: {volumeID: v}}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: disk, spec.csi: null, spec.azureDisk: {diskName: d}}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: disk, spec.csi: null, spec.cinder: {volumeID: v}}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: disk, spec.csi: null, spec.fc: {lun: 0}}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: disk, spec.csi: null, spec.gcePersistentDisk: {pdName: d}}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: disk, spec.csi: null, spec.iscsi: {lun: 0}}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: disk, spec.csi: null, spec.rbd: {image: i}}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: disk, spec.csi: null, spec.vsphereVolume: {volumePath: p}}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: disk, spec.csi: null, spec.azureFile: {shareName: s}}]
  review: {object: rolling}
- put: [{from: disk, spec.csi: null, spec.cephfs: {path: /}}]
  review: {object: rolling}
- put: [{from: disk, spec.csi: null, spec.flexVolume: {driver: a/b}}]
  review: {object: rolling}
- put: [{from: disk, spec.csi: null, spec.hostPath: {path: /a}}]
  review: {object: rolling}
- put: [{from: disk, spec.csi: null, spec.local: {path: /a}}]
  review: {object: rolling}
- put: [{from: disk, spec.csi: null, spec.nfs: {path: /a}}]
  review: {object: rolling}
- put: [{from: disk, spec.csi: null, spec.portworxVolume: {volumeID: v}}]
  review: {object: rolling}
- put: [{from: disk, spec.csi: null, spec.iscsi: {lun: 0}, spec.accessModes: [ReadWriteMany]}]
  review: {object: rolling}
---
case: an unbound claim goes by the provisioner of its class
given: [unbound]
steps:
- put: [{from: class, provisioner: kubernetes.io/aws-ebs}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: class, provisioner: kubernetes.io/azure-disk}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: class, provisioner: kubernetes.io/cinder}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: class, provisioner: kubernetes.io/gce-pd}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: class, provisioner: kubernetes.io/rbd}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: class, provisioner: kubernetes.io/vsphere-volume}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: class, provisioner: block.example.com}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: class, provisioner: csi-rbdplugin}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: class, provisioner: kubernetes.io/azure-file}]
  review: {object: rolling}
- put: [{from: class, provisioner: kubernetes.io/portworx-volume}]
  review: {object: rolling}
- put: [{from: class, provisioner: kubernetes.io/no-provisioner}]
  review: {object: rolling}
- put: [{from: class, provisioner: rancher.io/local-path}]
  review: {object: rolling}
- put: [{from: class, provisioner: nfs-client}]
  review: {object: rolling}
- put: [{from: driver, metadata.name: nfs-client}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
---
case: a migrated volume goes by the CSIDriver of the driver that took it over
given: [{from: disk, spec.csi: null, spec.awsElasticBlockStore: {volumeID: v}}, data]
steps:
- put: [{from: driver, metadata.name: ebs.csi.aws.com, spec.attachRequired: true}]
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- edit: {CSIDriver ebs.csi.aws.com: {spec.attachRequired: false}}
  review: {object: rolling}
- put:
  - {from: disk, spec.csi: null, spec.portworxVolume: {volumeID: v}}
  - {from: driver, metadata.name: pxd.portworx.com}
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
---
case: a CSI volume is attached unless its CSIDriver says otherwise
given: [{from: disk, spec.csi.driver: plain}, data]
steps:
- review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: driver, metadata.name: plain, spec.attachRequired: false}]
  review: {object: rolling}
---
case: a claim that names no class gets the newest default one
given:
- {from: unbound, spec.storageClassName: null}
- {from: class, metadata.name: plain, provisioner: kubernetes.io/gce-pd}
steps:
- review: {object: rolling}
- put:
  - from: class
    provisioner: kubernetes.io/gce-pd
    metadata.creationTimestamp: "2024-01-01T00:00:00Z"
    metadata.annotations: {storageclass.kubernetes.io/is-default-class: "true"}
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
- put: [{from: unbound, spec.storageClassName: ""}]
  review: {object: rolling}
- put: [{from: unbound, spec.storageClassName: null, spec.volumeName: unseen}]
  review: {object: rolling}
- put:
  - {from: unbound, spec.storageClassName: null}
  - from: class
    provisioner: rancher.io/local-path
    metadata.name: local
    metadata.creationTimestamp: "2025-01-01T00:00:00Z"
    metadata.annotations: {storageclass.beta.kubernetes.io/is-default-class: "true"}
  review: {object: rolling}
- edit: {PersistentVolumeClaim data: {metadata.annotations: {volume.beta.kubernetes.io/storage-class: plain}}}
  review: {object: rolling, warnings: ["RolloutMayStall: *"]}
---
case: only a CSIDriver of the volume's own driver turns a warning into a denial
settings: {--exclusive-drivers: ebs.csi.aws.com}
given: [disk, data, {from: web, POD.nodeName: node-a}]
steps:
- review: {object: {from: job, POD.nodeName: node-b}, warnings: ["DifferentNodes: *"]}
- put: [driver]
  review: {object: {from: job, POD.nodeName: node-b}, denials: ["DifferentNodes: *"]}
- put:
  - {from: disk, spec.csi: null, spec.awsElasticBlockStore: {volumeID: v}}
  - {from: driver, metadata.name: ebs.csi.aws.com}
  review: {object: {from: job, POD.nodeName: node-b}, warnings: ["DifferentNodes: *"]}
