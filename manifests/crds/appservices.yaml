apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: appservices.coracle.dev
spec:
  group: coracle.dev
  scope: Namespaced
  names:
    kind: AppService
    plural: appservices
    singular: appservice
    shortNames: [asvc]
    categories: [coracle]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
      scale:
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
        labelSelectorPath: .status.selector
    additionalPrinterColumns:
    - {name: Type, type: string, jsonPath: .spec.type}
    - {name: Status, type: string, jsonPath: .status.phase}
    - {name: Ready, type: integer, jsonPath: .status.readyReplicas}
    - {name: Desired, type: integer, jsonPath: .spec.replicas}
    - {name: Version, type: string, jsonPath: .status.version}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    - {name: Image, type: string, jsonPath: .spec.image, priority: 1}
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
      priority: 1
    schema:
      openAPIV3Schema:
        description: >-
          An AppService runs one container image, with the Services, Ingresses and config files
          that belong to it, or gives addresses outside the cluster a Service.
        type: object
        required: [spec]
        x-kubernetes-validations:
        - rule: >-
            !has(self.spec.dependencies) ||
            self.spec.dependencies.all(each, each.name != self.metadata.name)
          fieldPath: .spec.dependencies
          message: must not name the service itself
        # Without the exception, a size that the storage class refuses could never be taken back.
        # Kubernetes 1.29 finds it too costly to pair the entries by name.
        - rule: >-
            !has(self.spec.storage) || !has(oldSelf.spec.storage) ||
            [0, 1, 2, 3, 4, 5, 6, 7].all(i,
            i >= size(self.spec.storage) || i >= size(oldSelf.spec.storage) ||
            !quantity(string(self.spec.storage[i].size)).isLessThan(
            quantity(string(oldSelf.spec.storage[i].size)))) ||
            has(oldSelf.status) && has(oldSelf.status.conditions) &&
            oldSelf.status.conditions.exists(each, has(each.reason) &&
            each.reason == 'ResizeRejected')
          fieldPath: .spec.storage
          message: a size can grow, but not shrink
        properties:
          metadata:
            type: object
            properties:
              name: &service-name
                type: string
                maxLength: 52
                pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
          spec:
            description: What to run, and how to reach it.
            type: object
            x-kubernetes-validations:
            - rule: self.type == 'ThirdParty' || has(self.image)
              fieldPath: .image
              reason: FieldValueRequired
              message: every type but ThirdParty needs an image
            - rule: >-
                self.type != 'ThirdParty' || !(has(self.image) || has(self.command) ||
                has(self.args) || has(self.imagePullSecrets) || has(self.serviceAccountName) ||
                has(self.nodeSelector) || has(self.env) || has(self.resources) ||
                has(self.readinessProbe) || has(self.livenessProbe) || has(self.configFiles) ||
                has(self.dependencies) || has(self.extensions) || has(self.envFrom) ||
                has(self.volumes) || has(self.podSecurity) || has(self.runAsUser) ||
                has(self.podTemplate))
              message: >-
                type ThirdParty has no pods, so it must not have image, command, args,
                imagePullSecrets, serviceAccountName, nodeSelector, env, resources, readinessProbe,
                livenessProbe, configFiles, dependencies, extensions, envFrom, volumes, podSecurity,
                runAsUser or podTemplate
            - rule: self.type != 'ThirdParty' || (has(self.ports) && size(self.ports) > 0)
              fieldPath: .ports
              reason: FieldValueRequired
              message: type ThirdParty needs a port
            - rule: self.type == 'ThirdParty' || !has(self.endpoints)
              fieldPath: .endpoints
              reason: FieldValueForbidden
              message: is only for type ThirdParty
            - rule: self.type == 'StatefulSet' || !has(self.storage)
              fieldPath: .storage
              reason: FieldValueForbidden
              message: is only for type StatefulSet
            - rule: has(self.storage) == has(oldSelf.storage)
              fieldPath: .storage
              message: cannot be added or removed
            - rule: >-
                !has(self.routes) || self.routes.all(route, has(self.ports) &&
                self.ports.exists(each, each.port == route.port && each.protocol == 'TCP'))
              fieldPath: .routes
              message: the port of each route must be a TCP port of spec.ports
            - rule: self.dependencyMode != 'Mesh' || self.os != 'Windows'
              fieldPath: .dependencyMode
              message: must not be Mesh on Windows
            - rule: "!has(self.runAsUser) || self.os != 'Windows'"
              fieldPath: .runAsUser
              reason: FieldValueForbidden
              message: is not for Windows
            - rule: "!has(self.runAsUser) || self.runAsUser != 0 || !has(self.podSecurity)"
              fieldPath: .runAsUser
              message: must not be 0 with podSecurity, which forbids root
            - rule: >-
                !has(self.volumes) || !has(self.storage) ||
                self.volumes.all(volume, self.storage.all(each, each.name != volume.name))
              fieldPath: .volumes
              message: must not have a name that is in spec.storage
            properties:
              type:
                description: >-
                  The kind of workload. ThirdParty has none: its Services lead to endpoints. It
                  cannot be changed.
                type: string
                enum: [Deployment, StatefulSet, ThirdParty]
                default: Deployment
                x-kubernetes-validations:
                - {rule: self == oldSelf, message: cannot be changed}
              state:
                description: >-
                  Stopped deletes the workload, or a third party's Endpoints. Services, Ingresses
                  and claims stay.
                type: string
                enum: [Running, Stopped]
                default: Running
              replicas:
                description: The number of pods. ThirdParty ignores it.
                type: integer
                format: int32
                minimum: 0
                maximum: 2147483647
                default: 1
              alias:
                description: The display name. The default is the name, cut to 48 characters.
                type: string
                maxLength: 48
                pattern: &label-value ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
              tenantName:
                description: The display name of the tenant. The default is the namespace.
                type: string
                maxLength: 63
                pattern: *label-value
              version:
                description: >-
                  The version label of the workload and its pods. The default is the image's tag
                  or, if that is no label value, a hash of the image's name.
                type: string
                maxLength: 63
                pattern: *label-value
              upgradeMethod:
                description: >-
                  Rolling replaces pods a few at a time. With OnDelete, every old pod is gone before
                  a new one starts.
                type: string
                enum: [Rolling, OnDelete]
                default: Rolling
              restartedAt:
                description: Change this time to replace every pod, by the upgrade method.
                type: string
                format: date-time
                pattern: ^[-0-9]+T[0-9:]+(\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$
              os:
                description: >-
                  The operating system of the pods and their nodes. On Windows, the mount path /a/b
                  means c:\a\b.
                type: string
                enum: [Linux, Windows]
                default: Linux
              ports:
                description: >-
                  The ports of the Services. Without a readinessProbe, a pod is ready once the first
                  TCP port accepts connections.
                type: array
                maxItems: 32
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port, protocol]
                items:
                  type: object
                  required: [port]
                  properties:
                    port:
                      <<: &port {type: integer, format: int32, minimum: 1, maximum: 65535}
                      description: The port that clients connect to.
                    targetPort:
                      <<: *port
                      description: The port of the container or endpoint. The default is port.
                    protocol:
                      description: The transport protocol of this port.
                      type: string
                      enum: [TCP, UDP, SCTP]
                      default: TCP
                    exposure:
                      description: >-
                        Inner puts the port in the Service NAME, Outer in the Service NAME-out, and
                        Both in each.
                      type: string
                      enum: [Inner, Outer, Both]
                      default: Inner
              outerServiceType:
                description: The type of the Service NAME-out.
                type: string
                enum: [ClusterIP, NodePort, LoadBalancer]
                default: ClusterIP
              routes:
                description: HTTP routes. Each becomes the Ingress NAME.ROUTE.
                type: array
                maxItems: 32
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name, host, port]
                  properties:
                    name:
                      <<: &dns-label
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      description: The end of the Ingress's name.
                    host:
                      description: The host name to serve. It may start with "*.".
                      type: string
                      maxLength: 253
                      pattern: ^(\*\.)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    port:
                      <<: *port
                      description: Where requests go. It must be a TCP port of spec.ports.
                    path:
                      <<: &path {type: string, maxLength: 4096, pattern: ^/}
                      description: The prefix of the URL paths to serve.
                      default: /
                    tlsSecretName:
                      <<: &dns-name
                        type: string
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                      description: Your Secret with the host's certificate. Coracle never reads it.
                    ingressClassName:
                      <<: *dns-name
                      description: The class of the Ingress. The default is the cluster's.
                    annotations:
                      description: Annotations to put on the Ingress.
                      type: object
                      additionalProperties: {type: string}
              endpoints:
                description: The addresses of a ThirdParty service. Coracle never connects to them.
                type: array
                maxItems: 100
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [ip]
                items:
                  type: object
                  required: [ip]
                  properties:
                    ip:
                      description: An IPv4 or IPv6 address in canonical form.
                      type: string
                      maxLength: 45
                      # Before Kubernetes 1.31, a CRD cannot use CEL's isIP() and ip.isCanonical().
                      anyOf: [{format: ipv4}, {format: ipv6}]
                      x-kubernetes-validations:
                      - rule: self.matches('^([0-9.]+|[0-9a-f:]+)$') && !self.matches('(^|[.:])0[^.:]')
                        message: >-
                          must be an IP address in canonical form, in lower case, with no leading
                          zero and not with both dots and colons
                      - rule: "!self.matches('^::ffff:[^:]+:[^:]+$')"
                        message: must not be an IPv4 address mapped to IPv6
                      # With 7, 6 or 5 groups written out, "::" stands for 1, 2 or 3. With fewer,
                      # there is no room for another run of zeros that is as long.
                      - rule: >-
                          !self.contains('::') ? !self.matches('(^|:)0:0(:|$)') :
                          !self.matches('(^|:)0::|::0(:|$)') &&
                          [size(self.findAll('[^:]+'))].all(groups, groups < 5 ||
                          groups == 5 && !self.matches('(^|:)0:0:0:.*::|::.*:0:0:0:0(:|$)') ||
                          groups == 6 && !self.matches('(^|:)0:0:.*::|::.*:0:0:0(:|$)'))
                        message: >-
                          must be an IP address in canonical form, with "::" for the first of its
                          longest runs of two or more zero groups
                    ready:
                      description: Whether the address gets traffic.
                      type: boolean
                      default: true
              env:
                <<: &variables
                  type: array
                  maxItems: 128
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    x-kubernetes-validations:
                    - rule: '!has(self.value) || !has(self.valueFrom)'
                      message: must not have both value and valueFrom
                    properties:
                      name:
                        description: The name of the variable.
                        type: string
                        maxLength: 253
                        pattern: ^[ -<>-~]+$
                      value:
                        description: The value of the variable.
                        type: string
                      valueFrom:
                        description: Where the kubelet finds the value.
                        type: object
                        x-kubernetes-validations:
                        - rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                          message: must have exactly one of secretKeyRef and configMapKeyRef
                        properties:
                          secretKeyRef:
                            <<: &key-ref
                              type: object
                              required: [name, key]
                              properties:
                                name:
                                  <<: *dns-name
                                  description: The name of the object.
                                key:
                                  <<: &data-key
                                    type: string
                                    maxLength: 253
                                    pattern: ^\.?[-_A-Za-z0-9][-_.A-Za-z0-9]*$
                                  description: The key in the object's data.
                                optional:
                                  description: Whether pods start without the object or the key.
                                  type: boolean
                            description: A key of a Secret in this namespace.
                          configMapKeyRef:
                            <<: *key-ref
                            description: A key of a ConfigMap in this namespace.
                description: Environment variables of this service. They win over all others.
              envFrom:
                description: >-
                  Secrets and ConfigMaps of which every key becomes an environment variable. Any
                  other variable of the same name wins.
                type: array
                maxItems: 32
                items:
                  type: object
                  x-kubernetes-validations:
                  - rule: has(self.secretRef) != has(self.configMapRef)
                    message: must have exactly one of secretRef and configMapRef
                  properties:
                    prefix:
                      description: Text to put before the name of each variable.
                      type: string
                      maxLength: 253
                      pattern: ^[ -<>-~]+$
                    secretRef:
                      <<: &object-ref
                        type: object
                        required: [name]
                        properties:
                          name:
                            <<: *dns-name
                            description: The name of the object.
                          optional:
                            description: Whether pods start without the object.
                            type: boolean
                      description: A Secret in this namespace.
                    configMapRef:
                      <<: *object-ref
                      description: A ConfigMap in this namespace.
              exports:
                <<: *variables
                description: Environment variables of this service and of those that depend on it.
              dependencies:
                description: >-
                  The services that this one needs. It is first started once each has a ready pod or
                  address, and gets their addresses and exports as environment variables.
                type: array
                maxItems: 32
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties:
                    name:
                      <<: *service-name
                      description: Another AppService in this namespace.
                    envPrefix:
                      description: >-
                        The start of the variables PREFIX_HOST and PREFIX_PORT. The default is the
                        name in upper case, with _ for -.
                      type: string
                      maxLength: 63
                      pattern: ^[A-Za-z_][A-Za-z0-9_]*$
              dependencyMode:
                description: >-
                  Direct reaches dependencies through their Services. Mesh reaches them on 127.0.0.1,
                  through Rainbond's sidecar.
                type: string
                enum: [Direct, Mesh]
                default: Direct
              image:
                description: The container image. Every type but ThirdParty needs one.
                type: string
                minLength: 1
              command:
                description: What to run in place of the image's entry point.
                type: array
                items: {type: string}
              args:
                description: The arguments, in place of the image's own.
                type: array
                items: {type: string}
              imagePullSecrets:
                description: Secrets with the credentials to pull the image.
                type: array
                items:
                  type: object
                  required: [name]
                  properties:
                    name:
                      <<: *dns-name
                      description: A Secret in this namespace.
              serviceAccountName:
                <<: *dns-name
                description: The ServiceAccount that the pods run as.
              nodeSelector:
                description: Labels that a node must have to run the pods.
                type: object
                additionalProperties: {type: string}
              resources:
                description: The CPU and memory of the container.
                type: object
                properties:
                  requests:
                    <<: &amounts
                      type: object
                      properties:
                        cpu:
                          <<: &quantity
                            x-kubernetes-int-or-string: true
                            anyOf: [{type: integer}, {type: string}]
                            minimum: 0
                            maxLength: 64
                            pattern: ^\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                          description: Cores, such as 2 or 500m. A fraction needs quotes.
                        memory:
                          <<: *quantity
                          description: Bytes, such as 256Mi or 2G.
                    description: What the scheduler reserves for it.
                  limits:
                    <<: *amounts
                    description: The most that it may use.
              readinessProbe:
                <<: &probe
                  type: object
                  x-kubernetes-validations:
                  - rule: '[has(self.httpGet), has(self.tcpSocket), has(self.exec)].exists_one(is, is)'
                    message: must have exactly one of httpGet, tcpSocket and exec
                  properties:
                    httpGet:
                      description: Passes if a GET gives a status from 200 to 399.
                      type: object
                      required: [port]
                      properties:
                        port: &probed-port
                          <<: *port
                          description: A port of the container, by number.
                        path:
                          description: The URL path. The default is /.
                          type: string
                          minLength: 1
                        scheme:
                          description: Whether to use TLS. The default is HTTP.
                          type: string
                          enum: [HTTP, HTTPS]
                    tcpSocket:
                      description: Passes if the port accepts a connection.
                      type: object
                      required: [port]
                      properties:
                        port: *probed-port
                    exec:
                      description: Passes if a command in the container exits with 0.
                      type: object
                      required: [command]
                      properties:
                        command:
                          description: The program and its arguments, without a shell.
                          type: array
                          minItems: 1
                          items: {type: string}
                    initialDelaySeconds:
                      description: The wait before the first probe. The default is 0.
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                    periodSeconds:
                      <<: &positive {type: integer, format: int32, minimum: 1, maximum: 2147483647}
                      description: The time between probes. The default is 10.
                    timeoutSeconds:
                      <<: *positive
                      description: How long a probe may take. The default is 1.
                    failureThreshold:
                      <<: *positive
                      description: How many probes in a row must fail. The default is 3.
                description: Decides whether a pod gets traffic.
              livenessProbe:
                <<: *probe
                description: Decides whether the container must be restarted.
              configFiles:
                description: Read-only files in the container. A change to one replaces the pods.
                type: array
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name, mountPath, content]
                  properties:
                    name:
                      <<: *data-key
                      description: The file's key in the ConfigMap.
                    mountPath:
                      <<: *path
                      description: The path of the file in the container.
                    content:
                      description: The text of the file.
                      type: string
                      maxLength: 65536
              storage:
                description: >-
                  Volumes of a StatefulSet, with one claim for each pod. A size can grow. Nothing
                  else in the list can be changed, added or removed. Coracle never deletes a claim.
                type: array
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                x-kubernetes-validations:
                # By position, because a StatefulSet's claims cannot be reordered.
                - rule: >-
                    size(self) == size(oldSelf) && [0, 1, 2, 3, 4, 5, 6, 7].all(i, i >= size(self) ||
                    self[i].name == oldSelf[i].name && self[i].mountPath == oldSelf[i].mountPath &&
                    (has(self[i].storageClassName) ? has(oldSelf[i].storageClassName) &&
                    self[i].storageClassName == oldSelf[i].storageClassName :
                    !has(oldSelf[i].storageClassName)))
                  message: cannot be changed, except for a size
                items:
                  type: object
                  required: [name, mountPath, size]
                  properties:
                    name:
                      <<: *dns-label
                      description: The start of each claim's name.
                      x-kubernetes-validations: &free-volume-name
                      - rule: self != 'coracle-files'
                        message: is taken by the volume of the config files
                    mountPath:
                      <<: *path
                      description: The path of the folder in the container.
                    size:
                      <<: *quantity
                      description: The size to claim, such as 10Gi.
                    storageClassName:
                      description: The class of the claims. The default is the cluster's.
                      type: string
                      maxLength: 253
              volumes:
                description: >-
                  Claims, Secrets and ConfigMaps that exist already, each mounted in the container.
                  All the pods share them.
                type: array
                maxItems: 32
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name, mountPath]
                  x-kubernetes-validations:
                  - rule: >-
                      [has(self.claimName), has(self.secretName),
                      has(self.configMapName)].exists_one(is, is)
                    message: must have exactly one of claimName, secretName and configMapName
                  properties:
                    name:
                      <<: *dns-label
                      description: The volume's name in the pod, by which a sidecar can mount it too.
                      x-kubernetes-validations: *free-volume-name
                    mountPath:
                      <<: *path
                      description: Where it appears in the container.
                    subPath:
                      description: A folder or file of the volume, to mount in place of all of it.
                      type: string
                      maxLength: 4096
                      pattern: ^[^/]
                    readOnly:
                      description: Whether a claim is read-only. A Secret or ConfigMap always is.
                      type: boolean
                    claimName:
                      <<: *dns-name
                      description: A PersistentVolumeClaim in this namespace.
                    secretName:
                      <<: *dns-name
                      description: A Secret in this namespace. Each key becomes a file.
                    configMapName:
                      <<: *dns-name
                      description: A ConfigMap in this namespace. Each key becomes a file.
              podSecurity:
                description: >-
                  Restricted gives the pod and each of its containers the security context that the
                  Pod Security level of that name asks for, as far as podTemplate does not set it.
                type: string
                enum: [Restricted]
              runAsUser:
                description: >-
                  The number of the user and group that the containers run as, and of the group that
                  owns the volumes. Restricted needs it unless the image names a user by number.
                type: integer
                format: int32
                minimum: 0
                maximum: 2147483647
              podTemplate:
                description: >-
                  Part of a pod template. It is merged over the one that Coracle renders, as kubectl
                  merges a strategic patch. The main container has the service's name. An init
                  container with no image gets that container's image, environment and mounts.
                type: object
                properties:
                  metadata:
                    description: The labels and annotations of the pods.
                    type: object
                    properties:
                      labels:
                        description: Labels to add to the pods.
                        type: object
                        additionalProperties: {type: string}
                        x-kubernetes-validations:
                        - rule: >-
                            !['coracle.dev/appservice', 'service_id', 'creator',
                            'creater'].exists(key, key in self)
                          message: >-
                            must not have coracle.dev/appservice, service_id, creator or creater,
                            which select the pods
                      annotations:
                        description: Annotations to add to the pods.
                        type: object
                        additionalProperties: {type: string}
                  spec:
                    description: Any fields of a pod's spec.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
              extensions:
                description: >-
                  Rainbond's extensions. hostname is the pods' host name, selectnode the name of
                  their node and schedulername their scheduler. hostnetwork "true" uses the node's
                  network. cpurequest and cpulimit, in millicores, override resources. In Mesh mode,
                  startup_sequence "true" makes each pod wait for the dependencies.
                type: object
                maxProperties: 8
                additionalProperties: {type: string}
                x-kubernetes-validations:
                - rule: >-
                    self.all(key, key in ['cpulimit', 'cpurequest', 'hostname', 'hostnetwork',
                    'schedulername', 'selectnode', 'shcedulername', 'startup_sequence'])
                  message: >-
                    the known extensions are cpulimit, cpurequest, hostname, hostnetwork,
                    schedulername, selectnode and startup_sequence
          status:
            description: What Coracle last saw of the service.
            type: object
            # With no status at all, Flux and others would take a new object for ready.
            default: {observedGeneration: -1}
            properties:
              observedGeneration:
                description: The generation of the spec that this status is about.
                type: integer
                format: int64
              phase:
                description: >-
                  The state in one word, as in `coracle get appservices`: running, starting, waiting,
                  upgrade, stopping, closed, undeploy, abnormal, some_abnormal or unknow.
                type: string
              version:
                description: The version that the workload deploys.
                type: string
              replicas:
                description: The number of active pods, or of a third party's addresses.
                type: integer
                format: int32
              readyReplicas:
                description: The number of pods or addresses that are ready.
                type: integer
                format: int32
              selector:
                description: The label selector of the pods, for autoscalers.
                type: string
              conditions:
                description: >-
                  The conditions Reconciled, DependenciesReady and Ready. Reconciling is present
                  while the service is on its way, Stalled while it needs help, and Resizing while
                  its storage grows. Validated is present, and False, while podTemplate has an
                  unknown field.
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  type: object
                  required: [type, status]
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                    status:
                      description: Whether the condition holds now.
                      type: string
                      enum: ["True", "False", Unknown]
                    reason:
                      description: The cause in one word, for programs.
                      type: string
                    message:
                      description: The cause in full, for people.
                      type: string
                    observedGeneration:
                      description: The generation of the spec that this condition is about.
                      type: integer
                      format: int64
                    lastTransitionTime:
                      description: When the condition's status last changed.
                      type: string
                      format: date-time
