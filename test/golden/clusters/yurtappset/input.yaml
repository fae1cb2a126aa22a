# The v1alpha1 shape, whose hashes are taken after defaults. This pod leaves out every one of them.
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata: {namespace: edge, name: defaults}
spec:
  selector:
    matchLabels: {app: defaults}
  workloadTemplate:
    deploymentTemplate:
      metadata:
        labels: {app: defaults}
      spec:
        template:
          metadata:
            labels: {app: defaults}
          spec:
            hostNetwork: true
            initContainers:
            - {name: untagged, image: "registry.example:5000/tool", ports: [{containerPort: 81}]}
            - {name: latest, image: "tool:latest"}
            - {name: tagged, image: "tool:1"}
            - name: digest
              image: tool@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
            containers:
            - name: web
              image: web:1
              ports: [{containerPort: 80}]
              env:
              - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
              lifecycle: {preStop: {httpGet: {port: 80}}}
              livenessProbe: {httpGet: {port: 80}, periodSeconds: 0}
              readinessProbe: {tcpSocket: {port: 80}}
              startupProbe: {exec: {command: [check]}}
            volumes:
            - {name: bare}
            - {name: secret, secret: {secretName: keys}}
            - {name: config, configMap: {name: settings}}
            - name: downward
              downwardAPI: &own-name {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
            - name: projected
              projected:
                sources: [{downwardAPI: *own-name}, {serviceAccountToken: {path: token}}]
            - {name: iscsi, iscsi: {targetPortal: san.example, iqn: "iqn.2001-04.example.san:a", lun: 0}}
            - {name: rbd, rbd: {monitors: [ceph.example], image: disk}}
            - {name: azure, azureDisk: {diskName: disk, diskURI: "https://blob.example/disk.vhd"}}
            - name: scaleio
              scaleIO: {gateway: gateway.example, system: main, volumeName: disk, secretRef: {name: keys}}
            - name: ephemeral
              ephemeral:
                volumeClaimTemplate:
                  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  topology:
    pools:
    - name: north
      replicas: 2
      nodeSelectorTerm:
        matchExpressions: [{key: apps.openyurt.io/nodepool, operator: In, values: [north]}]
      tolerations: [{key: far, operator: Exists}]
      patch:
        metadata:
          annotations: {note: "Größe <&> 日本語 \U0001F6F6 \u2028\u2029"}
        spec:
          template:
            spec:
              containers: [{name: web, resources: {limits: {cpu: 1.5}}}]
---
# Names that are cut: the revision's at a dash, and the StatefulSet's, which also loses its dots.
# An earlier collision goes into the revision's hash.
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata: {namespace: edge, name: ledger.of.every.harbour-along-the-northern-coast-of-the-island}
spec:
  revisionHistoryLimit: 3
  selector:
    matchLabels: {app: ledger}
  workloadTemplate:
    statefulSetTemplate:
      metadata:
        labels: {app: ledger}
      spec:
        serviceName: ledger
        template:
          metadata:
            labels: {app: ledger}
          spec:
            containers: [{name: store, image: "store:1"}]
        volumeClaimTemplates:
        - apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: data}
          spec:
            storageClassName: ""
            accessModes: [ReadWriteOnce]
            resources: {requests: {storage: 1.5Gi}}
          status: {phase: Pending}
  topology:
    pools: [{name: north, replicas: 1}]
status: {collisionCount: 2}
---
# The name and the pool's together exceed 253 bytes.
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata:
  namespace: edge
  name: "a-name-that-goes-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-\
    and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-\
    on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-on-and-ends"
spec:
  selector:
    matchLabels: {app: long}
  workloadTemplate:
    deploymentTemplate:
      metadata:
        labels: {app: long}
      spec:
        template:
          metadata:
            labels: {app: long}
          spec:
            containers: [{name: web, image: "web:1"}]
  topology:
    pools: [{name: north}]
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata: {name: north, labels: {tier: edge}}
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata: {name: south, labels: {tier: edge}}
---
# The v1beta1 shape, with each thing that the normal form drops, keeps or respells.
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {namespace: edge, name: normal-form, labels: {team: coast}}
spec:
  nodepoolSelector:
    matchLabels: {tier: edge}
  workload:
    workloadTemplate:
      deploymentTemplate:
        metadata:
          annotations: {deployment.kubernetes.io/revision: "7", empty: ""}
        spec:
          replicas: 1
          paused: false
          minReadySeconds: 0
          strategy: {}
          selector:
            matchLabels: {app: normal-form}
          template:
            metadata:
              labels: {app: normal-form, empty: ""}
              annotations:
                text: "Größe <&> 日本語 \U0001F6F6 \u2028\u2029 \" \\ / \t\n\r\b\f\x01\x7f"
                Upper: sorts first
                divisor: "0"
            spec:
              automountServiceAccountToken: false
              hostNetwork: false
              hostPID: false
              hostIPC: false
              hostname: ""
              tolerations: []
              overhead: {cpu: 0.01}
              securityContext: {runAsUser: 0}
              affinity:
                podAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                  - {topologyKey: zone, labelSelector: {matchLabels: {}}}
              initContainers:
              - {name: first, image: "tool:1", resources: {limits: {}, requests: {}}}
              containers:
              - name: web
                image: web:1
                args: ["", "<&>"]
                stdin: false
                stdinOnce: false
                tty: false
                ports: [{containerPort: 80, hostPort: 0}]
                readinessProbe: {tcpSocket: {port: 80}, initialDelaySeconds: 0}
                env:
                - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: "0"}}}
                - {name: MIB, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
                resources:
                  requests: {cpu: 0.1, memory: "129e6", ephemeral-storage: 1.5Gi}
                  limits: {cpu: 2, memory: 1G, ephemeral-storage: 1Ei}
                volumeMounts: [{name: scratch, mountPath: /scratch, readOnly: false}]
              - {name: tiny, image: "tool:1", resources: {requests: {cpu: 100u}}}
              volumes:
              - {name: scratch, emptyDir: {}}
              - {name: capped, emptyDir: {sizeLimit: 64Ki}}
              - {name: csi, csi: {driver: disk.example, volumeAttributes: {empty: ""}}}
              - {name: flex, flexVolume: {driver: example/disk, options: {empty: ""}}}
    workloadTweaks:
    - pools: [south]
      tweaks:
        replicas: 3
        containerImages: [{name: web, targetImage: "web:2"}]
        patches:
        - {operation: add, path: /spec/template/metadata/labels/site, value: "{{nodepool-name}}"}
---
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {namespace: edge, name: queue}
spec:
  pools: [north]
  workload:
    workloadTemplate:
      statefulSetTemplate:
        metadata:
          labels: {app: queue}
        spec:
          serviceName: queue
          updateStrategy: {}
          selector:
            matchLabels: {app: queue}
          template:
            metadata:
              labels: {app: queue}
              annotations: {}
            spec:
              containers: [{name: queue, image: "queue:1"}]
