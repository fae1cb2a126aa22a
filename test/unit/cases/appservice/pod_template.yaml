case: podTemplate is merged by name, and what it stops setting is removed
given: [web]
steps:
- edit:
    AppService web:
      spec.podTemplate:
        metadata: {labels: {team: a}, annotations: {scrape: "true"}}
        spec:
          tolerations: [{key: gpu, operator: Exists}]
          containers:
          - {name: web, resources: {limits: {example.com/gpu: 1}}, env: [{name: PORT, value: "81"}]}
          - {name: proxy, image: "proxy:1"}
  writes: [update Deployment web]
  expect:
    Deployment web:
      metadata.labels.team: null
      spec.template.metadata.labels.team: a
      spec.template.metadata.annotations: {scrape: "true"}
      POD.tolerations: [{key: gpu, operator: Exists}]
      POD.containers[1]: {name: proxy, image: "proxy:1"}
      MAIN.image: "web:1"
      MAIN.resources.limits: {example.com/gpu: 1}
      ENV[name=PORT].value: "81"
      ENV[name=SERVICE_ID].value: web
- edit: {AppService web: {spec.podTemplate: null}}
  writes: [update Deployment web]
  expect:
    Deployment web:
      {POD.tolerations: null, "POD.containers[1]": null, MAIN.resources: null, "ENV[name=PORT].value": "80",
       spec.template.metadata.labels.team: null, spec.template.metadata.annotations: null}
---
case: kubectl still finds the main container when a sidecar comes first
given: [{from: web, spec.podTemplate.spec.containers: [{name: proxy, image: "proxy:1"}]}]
steps:
- expect:
    Deployment web:
      POD.containers[1].name: web
      spec.template.metadata.annotations: {kubectl.kubernetes.io/default-container: web}
---
case: a directive removes what Coracle renders, but never the labels that select the pods
given:
- from: web
  spec.podTemplate:
    metadata: {labels: {$patch: replace, team: a}}
    spec:
      containers: [{name: web, readinessProbe: {$patch: delete}, env: [{name: PORT, $patch: delete}]}]
steps:
- expect:
    Deployment web:
      MAIN.readinessProbe: null
      ENV[name=PORT]: null
      spec.template.metadata.labels:
        {team: a, coracle.dev/appservice: web, service_id: web, creator: Rainbond, creater: Rainbond}
---
case: what the patch means does not depend on what Coracle has rendered
given:
- from: web
  spec.livenessProbe: {exec: {command: [check]}}
  spec.podTemplate.spec:
    os: {$patch: delete}
    containers:
    - name: web
      livenessProbe: {$patch: delete}
      resources: {$patch: replace, limits: {cpu: 1}}
      env: [{name: POD_IP, value: 127.0.0.1}]
steps:
- expect:
    Deployment web:
      POD.os: null
      MAIN.livenessProbe: null
      MAIN.resources: {limits: {cpu: 1}}
      ENV[name=POD_IP]: {name: POD_IP, value: 127.0.0.1}
---
case: a readiness probe of podTemplate takes the place of the default one, or tunes it
given: [{from: web, spec.podTemplate.spec.containers: [{name: web, readinessProbe: {periodSeconds: 1}}]}]
steps:
- expect: {Deployment web: {MAIN.readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 1}}}
- edit: {AppService web: {"spec.podTemplate.spec.containers[0].readinessProbe": {grpc: {port: 80}}}}
  writes: [update Deployment web]
  expect: {Deployment web: {MAIN.readinessProbe: {grpc: {port: 80}, periodSeconds: 5}}}
- edit: {AppService web: {"spec.podTemplate.spec.containers[0].readinessProbe.$patch": replace}}
  writes: [update Deployment web]
  expect: {Deployment web: {MAIN.readinessProbe: {grpc: {port: 80}}}}
---
case: an init container with no image runs the service's, with its environment and mounts
given:
- from: web
  spec.envFrom: [{secretRef: {name: keys}}]
  spec.resources: {limits: {cpu: 1}}
  spec.volumes: [{name: media, mountPath: /media, claimName: media}]
  spec.podTemplate.spec.initContainers:
  - {name: migrate, args: [migrate], env: [{name: URL, value: $(PORT)}, {name: TENANT_ID, value: a}]}
  - {name: other, image: "other:1"}
steps:
- edit: {AppService web: {spec.image: "web:2"}}
  writes: [update Deployment web]
  expect:
    Deployment web:
      POD.initContainers[0].image: "web:2"
      POD.initContainers[0].envFrom: [{secretRef: {name: keys}}]
      POD.initContainers[0].env[0]: {name: TENANT_ID, value: a}
      POD.initContainers[0].env[6]: {name: URL, value: $(PORT)}
      POD.initContainers[0].resources: {limits: {cpu: 1}}
      POD.initContainers[0].volumeMounts: [{name: media, mountPath: /media}]
      POD.initContainers[0].readinessProbe: null
      POD.initContainers[1]: {name: other, image: "other:1"}
---
case: a podTemplate that gives no usable pod changes nothing
given: [db]
steps:
- edit: {AppService db: {spec.podTemplate.spec: {containers: [{name: bd, tty: true}]}}}
  expect:
    AppService db:
      RECONCILED.reason: InvalidSpec
      RECONCILED.message: "'spec.podTemplate': container 'bd' has no image; the main container is called 'db'"
- edit: {AppService db: {spec.podTemplate.spec: {containers: [{tty: true}]}}}
  expect: {AppService db: {RECONCILED.message: "'spec.podTemplate': 'spec.containers[0]': lacks 'name', by which this list is merged"}}
- edit: {AppService db: {spec.podTemplate.spec: {containers: [{name: db, $patch: delete}]}}}
  expect: {AppService db: {RECONCILED.message: "'spec.podTemplate': it must keep the main container 'db'"}}
- edit: {AppService db: {spec.podTemplate.spec: {containers: [{name: db, image: "db:2"}]}}}
  expect: {AppService db: {RECONCILED.message: "'spec.podTemplate': the main container's image belongs in 'spec.image'"}}
- edit: {AppService db: {spec.podTemplate.spec: {initContainers: [{name: a}]}}}
  expect: {AppService db: {RECONCILED.message: "'spec.podTemplate': init container 'a' needs an image, a command or args"}}
- edit: {AppService db: {spec.podTemplate.spec: {initContainers: [&a {name: a, args: [a]}, *a, *a, *a, *a, *a, *a, *a, *a]}}}
  expect: {AppService db: {RECONCILED.message: "'spec.podTemplate': at most 8 init containers may lack an image"}}
- edit: {AppService db: {spec.podTemplate.spec: {initContainers: [{image: a}]}}}
  expect: {AppService db: {RECONCILED.message: "'spec.podTemplate': a container has no name"}}
- edit: {AppService db: {spec.podTemplate.spec: {containers: [{name: db, volumeMounts: [{name: tmp, mountPath: /tmp}]}]}}}
  expect: {AppService db: {RECONCILED.message: "'spec.podTemplate': container 'db' mounts 'tmp', which is no volume"}}
---
case: a misspelt field gets a warning, and replaces no pod
given: [db]
steps:
- edit: {AppService db: {spec.podTemplate.spec.containers: [{name: db, resource: {limits: {cpu: 1}}}]}}
  writes: [update StatefulSet db]
  events: ['Warning UnknownField unknown field "spec.podTemplate.spec.containers[0].resource"']
  expect: {AppService db: {"status.conditions[type=Validated].status": "False"}}
- edit: {AppService db: {spec.podTemplate: null}}
  writes: [update StatefulSet db]
  expect: {AppService db: {"status.conditions[type=Validated]": null}}
---
case: a zero that means something is written
given:
- from: web
  spec.podTemplate.spec:
    securityContext: {supplementalGroups: [1]}
    tolerations: [{key: a}]
    volumes: [{name: tmp, configMap: {name: a}}]
steps:
- edit:
    AppService web:
      spec.podTemplate.spec:
        hostUsers: false
        securityContext: {supplementalGroups: [1], runAsUser: 0, runAsNonRoot: false}
        tolerations: [{key: a, tolerationSeconds: 0}]
        volumes: [{name: tmp, emptyDir: {}}]
  writes: [update Deployment web]
  expect:
    Deployment web:
      POD.hostUsers: false
      POD.securityContext: {supplementalGroups: [1], runAsUser: 0, runAsNonRoot: false}
      POD.tolerations: [{key: a, tolerationSeconds: 0}]
      POD.volumes: [{name: tmp, emptyDir: {}}]
---
case: volumes and envFrom
given:
- from: web
  spec.envFrom: [{prefix: A_, configMapRef: {name: a}}]
  spec.volumes:
  - {name: media, mountPath: /media, claimName: shared, subPath: web}
  - {name: archive, mountPath: /archive, claimName: old, readOnly: true}
  - {name: more, mountPath: /more, claimName: shared, subPath: more}
  - {name: keys, mountPath: /keys, secretName: web-keys}
  - {name: themes, mountPath: /themes, configMapName: web-themes}
steps:
- expect:
    Deployment web:
      MAIN.envFrom: [{prefix: A_, configMapRef: {name: a}}]
      MAIN.volumeMounts:
      - {name: media, mountPath: /media, subPath: web}
      - {name: archive, mountPath: /archive, readOnly: true}
      - {name: media, mountPath: /more, subPath: more}
      - {name: keys, mountPath: /keys, readOnly: true}
      - {name: themes, mountPath: /themes, readOnly: true}
      POD.volumes:
      - {name: media, persistentVolumeClaim: {claimName: shared}}
      - {name: archive, persistentVolumeClaim: {claimName: old}}
      - {name: keys, secret: {secretName: web-keys}}
      - {name: themes, configMap: {name: web-themes}}
- edit: {AppService web: {"spec.volumes[1].mountPath": /media}}
  expect: {AppService web: {RECONCILED.message: "'spec.volumes[1].mountPath' is already in use"}}
---
case: Restricted covers every container, and keeps what the user has set
given:
- from: web
  spec.podSecurity: Restricted
  spec.runAsUser: 999
  spec.podTemplate.spec:
    securityContext: {fsGroup: 5}
    initContainers: [{name: first, image: "first:1"}]
    containers: [{name: web, securityContext: {capabilities: {add: [NET_BIND_SERVICE]}}}]
steps:
- expect:
    Deployment web:
      POD.securityContext:
        {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}, runAsUser: 999, runAsGroup: 999,
         fsGroup: 5, fsGroupChangePolicy: OnRootMismatch}
      POD.initContainers[0].securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      MAIN.securityContext:
        {allowPrivilegeEscalation: false, capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}}
- edit: {AppService web: {spec.os: Windows, spec.runAsUser: null, spec.podTemplate: null}}
  writes: [update Deployment web]
  expect: {Deployment web: {POD.securityContext: {runAsNonRoot: true}, MAIN.securityContext: null}}
---
case: a mesh without an image is not blamed on podTemplate
given: [c, {from: b, spec.dependencyMode: Mesh, spec.podTemplate.spec.priorityClassName: high}]
steps:
- expect: {AppService b: {RECONCILED.reason: MeshImageUnset}}
