case: the smallest service gets a Deployment and a Service
steps:
- put: [web]
  writes: [create Service web, create Deployment web]
  events: []
  expect:
    Deployment web:
      metadata.labels: &labels
        {creater: Rainbond, creator: Rainbond, service_id: web, service_alias: web, name: web,
         tenant_id: default, tenant_name: default, version: "1", coracle.dev/appservice: web,
         app.kubernetes.io/managed-by: coracle}
      metadata.ownerReferences:
      - {apiVersion: coracle.dev/v1alpha1, kind: AppService, name: web, uid: web-uid,
         controller: true, blockOwnerDeletion: true}
      spec:
        replicas: 1
        selector: {matchLabels: {coracle.dev/appservice: web}}
        strategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}}
        template:
          metadata: {labels: *labels}
          spec:
            enableServiceLinks: false
            os: {name: linux}
            nodeSelector: {kubernetes.io/os: linux}
            containers:
            - name: web
              image: "web:1"
              ports: [{containerPort: 80, protocol: TCP}]
              readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 5}
              env:
              - {name: TENANT_ID, value: default}
              - {name: SERVICE_ID, value: web}
              - {name: SERVICE_NAME, value: web}
              - {name: HOST_IP, valueFrom: {fieldRef: {fieldPath: status.hostIP}}}
              - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
              - {name: PORT, value: "80"}
---
case: ports are listed once, and only a TCP port is probed
given: [{from: web, spec.ports: [{port: 53, protocol: UDP}]}]
steps:
- expect: {Deployment web: {MAIN.readinessProbe: null}}
- edit: {AppService web: {"spec.ports[1]": {port: 80, targetPort: 8}, "spec.ports[2]": {port: 8}}}
  writes: [update Service web, update Deployment web]
  expect:
    Deployment web:
      MAIN.ports: [{containerPort: 53, protocol: UDP}, {containerPort: 8, protocol: TCP}]
      MAIN.readinessProbe.tcpSocket.port: 8
- edit: {AppService web: {spec.readinessProbe: {exec: {command: [ok]}}}}
  writes: [update Deployment web]
  expect: {Deployment web: {MAIN.readinessProbe: {exec: {command: [ok]}}}}
---
case: of equal variables the last is kept, in the last place
given:
- from: web
  spec.exports: [{name: A, value: exported}, {name: B, value: $(A)}]
  spec.env: [{name: A, value: own}, {name: PORT, value: "1"}]
steps:
- expect:
    Deployment web:
      ENV[5]: {name: B, value: $(A)}
      ENV[6]: {name: A, value: own}
      ENV[7]: {name: PORT, value: "1"}
      ENV[8]: null
---
case: extensions shape the pod, and leave with no trace
given:
- from: web
  spec.serviceAccountName: robot
  spec.resources: {requests: {cpu: 1, memory: 1Mi}}
  spec.extensions: {hostname: h, selectnode: n1, hostnetwork: "TRUE", shcedulername: s,
                    cpurequest: "250", cpulimit: "500"}
steps:
- expect:
    Deployment web:
      POD.hostname: h
      POD.hostNetwork: true
      POD.dnsPolicy: ClusterFirstWithHostNet
      POD.schedulerName: s
      POD.serviceAccountName: robot
      POD.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
      - matchFields: [{key: metadata.name, operator: In, values: [n1]}]
      MAIN.resources: {requests: {cpu: 250m, memory: 1Mi}, limits: {cpu: 500m}}
- edit: {Deployment web: {POD.serviceAccount: robot}}
- edit: {AppService web: {spec.extensions: {hostnetwork: "false"}, spec.serviceAccountName: null}}
  writes: [update Deployment web]
  expect:
    Deployment web:
      {POD.hostname: null, POD.hostNetwork: null, POD.affinity: null, POD.serviceAccount: null,
       POD.serviceAccountName: null, MAIN.resources: {requests: {cpu: 1, memory: 1Mi}}}
---
case: Windows gets its own nodes and paths
given:
- from: web
  spec.os: Windows
  spec.nodeSelector: {kubernetes.io/os: linux, disk: ssd}
  spec.configFiles: [{name: f, mountPath: /etc/app/f.ini, content: x}]
steps:
- expect:
    Deployment web:
      POD.os.name: windows
      POD.nodeSelector: {kubernetes.io/os: windows, disk: ssd}
      MAIN.volumeMounts: [{name: coracle-files, mountPath: 'c:\etc\app\f.ini', subPath: f, readOnly: true}]
---
case: old config files stay while a live pod mounts them
given:
- from: web
  spec.configFiles: [{name: z, mountPath: /z, content: "1"}, {name: a, mountPath: /a, content: "2"}]
- {from: web-pod, spec.volumes: [{name: coracle-files, configMap: {name: web-files-32a45610aa}}]}
steps:
- expect:
    ConfigMap web-files-32a45610aa: {immutable: true, data: {a: "2", z: "1"}}
    Deployment web:
      POD.volumes: [{name: coracle-files, configMap: {name: web-files-32a45610aa, defaultMode: 420}}]
- edit: {AppService web: {"spec.configFiles[0].content": "3"}}
  writes: [create ConfigMap web-files-ba3d2ec1fb, update Deployment web]
- edit: {Pod web-1: {status.phase: Failed}}
  writes: [delete ConfigMap web-files-32a45610aa]
- refuse: {update Deployment web: 403}
  edit: {AppService web: {spec.configFiles: null}}
  writes: [refused update Deployment web]
- refuse: {}
  advance: 1000
  writes: [update Deployment web, delete ConfigMap web-files-ba3d2ec1fb]
---
case: a stranger's ConfigMap keeps the workload from being made
given: [{from: stranger, kind: ConfigMap, metadata.name: web-files-32a45610aa, metadata.labels.service_id: web}]
steps:
- put:
  - from: web
    spec.configFiles: [{name: a, mountPath: /a, content: "2"}, {name: z, mountPath: /z, content: "1"}]
  writes: [create Service web]
  expect: {AppService web: {RECONCILED.reason: NameConflict, status.phase: undeploy}}
