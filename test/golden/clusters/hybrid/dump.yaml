# As coracle 0.1.0 stores input.yaml. Never edit it.
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: east
  uid: bf27dbb0-3410-0a53-921e-c56550f25223
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: west
  uid: d46f1590-d025-ac6d-a980-3be3100944e9
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: hub/found
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: found
  name: answer
  namespace: east
  uid: 5683f7dc-4056-8827-b01f-3fa8d1e26b51
spec:
  workload:
    manifests:
    - apiVersion: v1
      data:
        tea: '3'
      kind: ConfigMap
      metadata:
        name: found
        namespace: hub
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: hub/kiosk
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: deployment-hub-kiosk-
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: kiosk
  name: deployment-hub-kiosk-7858c
  namespace: east
  uid: b73a4ccc-d25d-a059-82ca-0c2fea877c2f
spec:
  workload:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: kiosk
        namespace: hub
      spec:
        selector:
          matchLabels:
            app: kiosk
        template:
          metadata:
            labels:
              app: kiosk
          spec:
            containers:
            - image: web:1
              name: web
              resources:
                requests:
                  cpu: 0.25
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/source-object: hub/greedy
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: greedy-
  generation: 1
  name: greedy-e924d
  namespace: east
  uid: ced629cc-4bfd-7a25-7775-362b9e091618
spec:
  workload:
    manifests:
    - apiVersion: app.k8s.io/v1beta1
      kind: Application
      metadata:
        annotations:
          core.hybridapp.io/hybrid-discovery: enabled
        name: greedy
        namespace: hub
      spec:
        componentKinds:
        - group: core
          kind: Service
        selector:
          matchLabels:
            app: greedy
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/dependency-from: hub/pages
    core.hybridapp.io/hosting-hybriddeployable: hub/kiosk
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: kiosk
  name: pages
  namespace: east
  uid: 9230a3b0-8418-9e39-2429-6f5accd5b681
spec:
  workload:
    manifests:
    - apiVersion: v1
      data:
        index.html: <p>Größe &amp; more</p>
      kind: ConfigMap
      metadata:
        name: pages
        namespace: hub
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: hub/east-configmap-hub-stock
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app: stock
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: east-configmap-hub-stock
  name: reported
  namespace: east
  uid: 28775e91-badc-be36-f02e-76e307939bfd
spec:
  workload:
    manifests:
    - apiVersion: v1
      data:
        tea: '9'
      kind: ConfigMap
      metadata:
        name: stock
        namespace: hub
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: ops/viewer
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: role-ops-system-viewer-
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: viewer
  name: role-ops-system-viewer-c6e76
  namespace: east
  uid: dab6b8b0-105f-20c1-4c34-cccdfe819380
spec:
  workload:
    manifests:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata:
        name: system:Viewer
        namespace: ops
---
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  annotations:
    core.hybridapp.io/hybrid-discovery: enabled
    core.hybridapp.io/hybrid-discovery-clusterscoped: 'true'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: greedy
  namespace: hub
  uid: a472a81f-0425-3abf-2888-266233b48cb6
spec:
  componentKinds:
  - group: core
    kind: Service
  selector:
    matchLabels:
      app: greedy
status:
  conditions:
  - lastTransitionTime: '2020-01-01T00:00:00Z'
    message: annotation 'core.hybridapp.io/hybrid-discovery-clusterscoped' counts only in a trusted namespace
    reason: ClusterScopeIgnored
    status: 'True'
    type: coracle.dev/ClusterScopeIgnored
  observedGeneration: 1
---
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  annotations:
    core.hybridapp.io/hybrid-discovery: completed
    tools.hybridapp.io/hybrid-discovery-create-assembler: completed
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 2
  name: stock
  namespace: hub
  uid: ef3b4bb1-8f75-7089-84f4-0acacf6e3f1c
spec:
  componentKinds:
  - group: core
    kind: ConfigMap
  - group: core.hybridapp.io
    kind: Deployable
  selector:
    matchLabels:
      tools.hybridapp.io/application-ef3b4bb1-8f75-7089-84f4-0acacf6e3f1c: ef3b4bb1-8f75-7089-84f4-0acacf6e3f1c
status:
  components:
  - group: core.hybridapp.io
    kind: Deployable
    name: east-configmap-hub-stock
  observedGeneration: 2
---
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 2
  name: wiki
  namespace: hub
  ownerReferences:
  - apiVersion: tools.hybridapp.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: ApplicationAssembler
    name: wiki
    uid: b222674a-b3f8-6a34-e569-d7fc625dc55c
  uid: df85e064-7ffb-4449-f9f5-3d5f78705d9a
spec:
  componentKinds:
  - group: core.hybridapp.io
    kind: Deployable
  selector:
    matchLabels:
      tools.hybridapp.io/application-df85e064-7ffb-4449-f9f5-3d5f78705d9a: df85e064-7ffb-4449-f9f5-3d5f78705d9a
status:
  components:
  - group: core.hybridapp.io
    kind: Deployable
    name: configmap-hub-settings-of-the-wiki-that-differ-only-at-1daaca8f
  - group: core.hybridapp.io
    kind: Deployable
    name: configmap-hub-settings-of-the-wiki-that-differ-only-at-the-very
  - group: core.hybridapp.io
    kind: Deployable
    name: west-configmap-hub-pages-of-the-wiki-under-a-name-that-a-wrappe
  - group: core.hybridapp.io
    kind: Deployable
    name: west-deployment-hub-wiki
  observedGeneration: 2
---
apiVersion: tools.hybridapp.io/v1alpha1
kind: ApplicationAssembler
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: stock
  namespace: hub
  uid: 6144c7ad-afd8-6b46-f3ab-0272fefd938f
spec:
  managedClustersComponents:
  - cluster: east
    components:
    - apiVersion: work.open-cluster-management.io/v1
      kind: ManifestWork
      name: reported
      namespace: east
status:
  hybridDeployables:
  - apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    name: east-configmap-hub-stock
    namespace: hub
  lastUpdateTime: '2020-01-01T00:00:00Z'
  phase: Completed
---
apiVersion: tools.hybridapp.io/v1alpha1
kind: ApplicationAssembler
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: wiki
  namespace: hub
  uid: b222674a-b3f8-6a34-e569-d7fc625dc55c
spec:
  hubComponents:
  - apiVersion: v1
    kind: ConfigMap
    name: settings-of-the-wiki-that-differ-only-at-the-very-end.1
  - apiVersion: v1
    kind: ConfigMap
    name: settings-of-the-wiki-that-differ-only-at-the-very-end.2
  managedClustersComponents:
  - cluster: west
    components:
    - apiVersion: apps/v1
      kind: Deployment
      name: wiki
    - apiVersion: v1
      kind: ConfigMap
      name: pages-of-the-wiki-under-a-name-that-a-wrapper-has-to-cut
status:
  hybridDeployables:
  - apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    name: configmap-hub-settings-of-the-wiki-that-differ-only-at-1daaca8f
    namespace: hub
  - apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    name: configmap-hub-settings-of-the-wiki-that-differ-only-at-the-very
    namespace: hub
  - apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    name: west-configmap-hub-pages-of-the-wiki-under-a-name-that-a-wrappe
    namespace: hub
  - apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    name: west-deployment-hub-wiki
    namespace: hub
  lastUpdateTime: '2020-01-01T00:00:00Z'
  phase: Completed
---
apiVersion: v1
data:
  Z: ''
  text: "Größe <&> 日本語 \U0001F6F6 \L\P \" \\ / \t\n\r\b\f\x01\x7F"
kind: ConfigMap
metadata:
  annotations:
    coracle.dev/template-hash: c34bc3cea4a89f620c88cad789c57763b6285645cc0e693b09a77126b928077c
    core.hybridapp.io/hosting-hybriddeployable: hub/a.deployable-whose-name-is-longer-than-the-value-of-a-label-may-be
    kept: ''
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: a-deployable-whose-name-is-longer-than-the-value-of-a-aa77ce38
    core.hybridapp.io/output-of: kiosk
  name: awkward
  namespace: hub
  uid: 280e4b83-05c1-bd87-3012-9fe64682bc04
---
apiVersion: v1
data:
  index.html: <p>Größe &amp; more</p>
kind: ConfigMap
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: pages
  namespace: hub
  uid: cfded791-a44e-863d-b48a-46022e9d493a
---
apiVersion: v1
data:
  part: '1'
kind: ConfigMap
metadata:
  annotations:
    coracle.dev/template-hash: 0dd7107df6a1c9d7276bc544cd8afa5c55601f1e136f94497f9974a7e5a02371
    core.hybridapp.io/hosting-hybriddeployable: hub/configmap-hub-settings-of-the-wiki-that-differ-only-at-the-very
    kept: Größe <&>
    tools.hybridapp.io/hosting-subscription: hub/wiki
    tools.hybridapp.io/sync-source: subscription
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: configmap-hub-settings-of-the-wiki-that-differ-only-at-the-very
  name: settings-of-the-wiki-that-differ-only-at-the-very-end.1
  namespace: hub
  uid: c7991cf3-83f8-b2ca-ef31-3f5e5511b186
---
apiVersion: v1
data:
  part: '2'
kind: ConfigMap
metadata:
  annotations:
    coracle.dev/template-hash: b3c97504bbb34c2db5e237534cc1ab9d54c80e123dd9eafc5283de8c2fea2731
    core.hybridapp.io/deployer-type: files
    core.hybridapp.io/hosting-hybriddeployable: hub/configmap-hub-settings-of-the-wiki-that-differ-only-at-1daaca8f
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: configmap-hub-settings-of-the-wiki-that-differ-only-at-1daaca8f
  name: settings-of-the-wiki-that-differ-only-at-the-very-end.2
  namespace: hub
  uid: 65c64ac7-54fe-81ab-81ff-e97a5eaa7d9b
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 1
  name: a.deployable-whose-name-is-longer-than-the-value-of-a-label-may-be
  namespace: hub
  uid: c7515333-2e4b-b590-34f4-5e16b8e6f570
spec:
  hybridtemplates:
  - template:
      apiVersion: v1
      data:
        Z: ''
        text: "Größe <&> 日本語 \U0001F6F6 \L\P \" \\ / \t\n\r\b\f\x01\x7F"
      kind: ConfigMap
      metadata:
        annotations:
          coracle.dev/template-hash: left out of the hash
          kept: ''
        labels:
          core.hybridapp.io/output-of: kiosk
        name: awkward
  placement:
    deployers:
    - name: kubernetes
status:
  perDeployerStatus:
    hub/kubernetes:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      phase: Deployed
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  annotations:
    coracle.dev/assembled-from: //ConfigMap/hub/settings-of-the-wiki-that-differ-only-at-the-very-end.2
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 2
  labels:
    tools.hybridapp.io/application-df85e064-7ffb-4449-f9f5-3d5f78705d9a: df85e064-7ffb-4449-f9f5-3d5f78705d9a
  name: configmap-hub-settings-of-the-wiki-that-differ-only-at-1daaca8f
  namespace: hub
  uid: d156452f-c6d2-3cad-395a-571cf30d4266
spec:
  hybridtemplates:
  - deployerType: files
    template:
      apiVersion: v1
      data:
        part: '2'
      kind: ConfigMap
      metadata:
        name: settings-of-the-wiki-that-differ-only-at-the-very-end.2
        namespace: hub
  placement:
    deployers:
    - name: files
      namespace: hub
status:
  perDeployerStatus:
    hub/files:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      phase: Deployed
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  annotations:
    coracle.dev/assembled-from: //ConfigMap/hub/settings-of-the-wiki-that-differ-only-at-the-very-end.1
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 2
  labels:
    tools.hybridapp.io/application-df85e064-7ffb-4449-f9f5-3d5f78705d9a: df85e064-7ffb-4449-f9f5-3d5f78705d9a
  name: configmap-hub-settings-of-the-wiki-that-differ-only-at-the-very
  namespace: hub
  uid: 6e11d448-6632-73e6-c528-5603b3137fd9
spec:
  hybridtemplates:
  - deployerType: files
    template:
      apiVersion: v1
      data:
        part: '1'
      kind: ConfigMap
      metadata:
        annotations:
          kept: Größe <&>
        name: settings-of-the-wiki-that-differ-only-at-the-very-end.1
        namespace: hub
  placement:
    deployers:
    - name: files
      namespace: hub
status:
  perDeployerStatus:
    hub/files:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      phase: Deployed
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  annotations:
    coracle.dev/assembled-from: east/work.open-cluster-management.io/ManifestWork/east/reported
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 2
  labels:
    tools.hybridapp.io/application-ef3b4bb1-8f75-7089-84f4-0acacf6e3f1c: ef3b4bb1-8f75-7089-84f4-0acacf6e3f1c
  name: east-configmap-hub-stock
  namespace: hub
  uid: 6c554e75-ee5f-4e1d-ef12-b0b1f247da6d
spec:
  hybridtemplates:
  - deployerType: kubernetes
    template:
      apiVersion: v1
      data:
        tea: '9'
      kind: ConfigMap
      metadata:
        name: stock
        namespace: hub
  placement:
    placementRef:
      name: to-east
status:
  perDeployerStatus:
    east/east:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      phase: Propagated
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  annotations:
    coracle.dev/discovered-types: kubernetes
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 2
  name: found
  namespace: hub
  uid: 219679c3-3eed-2f1e-4005-f2d5704e7787
spec:
  hybridtemplates:
  - template:
      apiVersion: v1
      data:
        tea: '3'
      kind: ConfigMap
      metadata:
        name: found
        namespace: hub
  placement:
    placementRef:
      name: to-east
status:
  perDeployerStatus:
    east/east:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      phase: Propagated
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 1
  labels:
    app: kiosk
  name: kiosk
  namespace: hub
  uid: c7822aa2-6b56-d6ad-2c35-e412d43da67a
spec:
  dependencies:
  - apiVersion: v1
    kind: ConfigMap
    name: pages
  hybridtemplates:
  - deployerType: kubernetes
    template:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: kiosk
      spec:
        selector:
          matchLabels:
            app: kiosk
        template:
          metadata:
            labels:
              app: kiosk
          spec:
            containers:
            - image: web:1
              name: web
              resources:
                requests:
                  cpu: 0.25
  placement:
    placementRef:
      name: to-east
status:
  perDeployerStatus:
    east/east:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      phase: Propagated
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  annotations:
    coracle.dev/assembled-from: west//ConfigMap/hub/pages-of-the-wiki-under-a-name-that-a-wrapper-has-to-cut
    core.hybridapp.io/hybrid-discovery: enabled
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 2
  labels:
    tools.hybridapp.io/application-df85e064-7ffb-4449-f9f5-3d5f78705d9a: df85e064-7ffb-4449-f9f5-3d5f78705d9a
  name: west-configmap-hub-pages-of-the-wiki-under-a-name-that-a-wrappe
  namespace: hub
  uid: 1e50a4eb-b310-6611-6d8e-f0a16f16c4d7
spec:
  hybridtemplates:
  - deployerType: kubernetes
    template:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: pages-of-the-wiki-under-a-name-that-a-wrapper-has-to-cut
  placement:
    placementRef:
      name: west-deployment-hub-wiki-9cab82f7
status:
  perDeployerStatus:
    west/west:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      phase: Propagated
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  annotations:
    coracle.dev/assembled-from: west/apps/Deployment/hub/wiki
    core.hybridapp.io/hybrid-discovery: enabled
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 2
  labels:
    tools.hybridapp.io/application-df85e064-7ffb-4449-f9f5-3d5f78705d9a: df85e064-7ffb-4449-f9f5-3d5f78705d9a
  name: west-deployment-hub-wiki
  namespace: hub
  uid: 6b559409-e7e2-ec4d-86ac-054191857da5
spec:
  hybridtemplates:
  - deployerType: kubernetes
    template:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: wiki
  placement:
    placementRef:
      name: west-deployment-hub-wiki-9cab82f7
status:
  perDeployerStatus:
    west/west:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      phase: Propagated
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployer
metadata:
  annotations:
    core.hybridapp.io/deployer-in-cluster: 'true'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: files
  namespace: hub
  uid: e97004d2-3d7a-defa-83fd-09f67ced8098
spec:
  capabilities:
  - apiGroups:
    - ''
    resources:
    - configmaps
    verbs:
    - '*'
  type: files
---
apiVersion: core.hybridapp.io/v1alpha1
kind: PlacementRule
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: to-east
  namespace: hub
  uid: f4de7311-4c7f-bec0-191a-d13cb7c66413
spec:
  targets:
  - name: east
---
apiVersion: core.hybridapp.io/v1alpha1
kind: PlacementRule
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: west-deployment-hub-wiki
  namespace: hub
  uid: cea0611f-1016-ec12-8005-70ff03677745
spec:
  targets:
  - name: east
  - name: west
---
apiVersion: core.hybridapp.io/v1alpha1
kind: PlacementRule
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: west-deployment-hub-wiki-9cab82f7
  namespace: hub
  uid: ad51b465-f52e-a56e-41f8-47ff3b3dcfb1
spec:
  targets:
  - apiVersion: cluster.open-cluster-management.io/v1
    name: west
---
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  annotations:
    core.hybridapp.io/hybrid-discovery: enabled
    core.hybridapp.io/hybrid-discovery-clusterscoped: 'true'
    tools.hybridapp.io/hybrid-discovery-target: '{"name":"west"}'
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    app: payroll
  name: payroll-of-everybody-who-works-in-any-of-the-branches-now.or-did
  namespace: ops
  uid: 067ebbc6-7a89-b345-c7fe-87ee87dec724
spec:
  componentKinds:
  - group: core
    kind: Service
  selector:
    matchLabels:
      app: payroll
status:
  observedGeneration: 1
---
apiVersion: v1
data:
  index.html: <p>Größe &amp; more</p>
kind: ConfigMap
metadata:
  annotations:
    coracle.dev/template-hash: cfc8870aa54b2ac06a8678d6506f28244d40aacc4a6820d9db751b9350cdaf40
    core.hybridapp.io/dependency-from: hub/pages
    core.hybridapp.io/hosting-hybriddeployable: ops/account
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: account
  name: pages
  namespace: ops
  uid: efd440bb-48a2-0685-c6d8-418ef0880171
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 1
  name: account
  namespace: ops
  uid: c3456f5c-b1b0-1553-b600-cc8d06c6c820
spec:
  dependencies:
  - apiVersion: v1
    kind: ConfigMap
    name: pages
    namespace: hub
  hybridtemplates:
  - template:
      apiVersion: v1
      kind: ServiceAccount
  placement:
    deployers:
    - name: kubernetes
status:
  perDeployerStatus:
    ops/kubernetes:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      phase: Deployed
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 1
  name: viewer
  namespace: ops
  uid: b1f113f8-6ecc-06b2-0f5a-bd68bac731a5
spec:
  hybridtemplates:
  - template:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata:
        name: system:Viewer
  placement:
    placementRef:
      name: to-east
      namespace: hub
status:
  perDeployerStatus:
    east/east:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      phase: Propagated
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    coracle.dev/template-hash: a1480a6b314e44a707844bd1d9cc4274a998a712eb6a704333f302b3ec1b5bb1
    core.hybridapp.io/hosting-hybriddeployable: ops/account
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: account
  name: account
  namespace: ops
  uid: f3486225-769b-22ef-4b65-042397105c65
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: hub/west-configmap-hub-pages-of-the-wiki-under-a-name-that-a-wrappe
    core.hybridapp.io/hybrid-discovery: enabled
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: configmap-hub-pages-of-the-wiki-under-a-name-that-a-wrappe-
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: west-configmap-hub-pages-of-the-wiki-under-a-name-that-a-wrappe
  name: configmap-hub-pages-of-the-wiki-under-a-name-that-a-wrappe27c66
  namespace: west
  uid: c5187b01-4b99-b276-2eda-36048233436d
spec:
  deleteOption:
    propagationPolicy: Orphan
  manifestConfigs:
  - resourceIdentifier:
      group: ''
      name: pages-of-the-wiki-under-a-name-that-a-wrapper-has-to-cut
      namespace: hub
      resource: configmaps
    updateStrategy:
      type: ReadOnly
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: pages-of-the-wiki-under-a-name-that-a-wrapper-has-to-cut
        namespace: hub
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: hub/west-deployment-hub-wiki
    core.hybridapp.io/hybrid-discovery: enabled
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: deployment-hub-wiki-
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: west-deployment-hub-wiki
  name: deployment-hub-wiki-8e44b
  namespace: west
  uid: 1b09f083-e6c1-6d6f-6fdd-096205ee7436
spec:
  deleteOption:
    propagationPolicy: Orphan
  manifestConfigs:
  - resourceIdentifier:
      group: apps
      name: wiki
      namespace: hub
      resource: deployments
    updateStrategy:
      type: ReadOnly
  workload:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: wiki
        namespace: hub
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/source-object: hub/greedy
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: greedy-
  generation: 1
  name: greedy-e924d
  namespace: west
  uid: 77630eb7-094d-7ebf-f961-e9c0777755c1
spec:
  workload:
    manifests:
    - apiVersion: app.k8s.io/v1beta1
      kind: Application
      metadata:
        annotations:
          core.hybridapp.io/hybrid-discovery: enabled
        name: greedy
        namespace: hub
      spec:
        componentKinds:
        - group: core
          kind: Service
        selector:
          matchLabels:
            app: greedy
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations:
    core.hybridapp.io/source-object: ops/payroll-of-everybody-who-works-in-any-of-the-branches-now.or-did
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: payroll-of-everybody-who-works-in-any-of-the-branches-now.or-did-
  generation: 1
  labels:
    app: payroll
  name: payroll-of-everybody-who-works-in-any-of-the-branches-now0dcc9
  namespace: west
  uid: 8027860d-f302-3b6d-3da3-777ae7ddd94f
spec:
  workload:
    manifests:
    - apiVersion: app.k8s.io/v1beta1
      kind: Application
      metadata:
        annotations:
          core.hybridapp.io/hybrid-discovery: enabled
          core.hybridapp.io/hybrid-discovery-clusterscoped: 'true'
          tools.hybridapp.io/hybrid-discovery-target: '{"name":"west"}'
        labels:
          app: payroll
        name: payroll-of-everybody-who-works-in-any-of-the-branches-now.or-did
        namespace: ops
      spec:
        componentKinds:
        - group: core
          kind: Service
        selector:
          matchLabels:
            app: payroll
