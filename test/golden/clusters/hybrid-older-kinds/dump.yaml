# As coracle 0.1.0 stores input.yaml. Never edit it.
apiVersion: clusterregistry.k8s.io/v1alpha1
kind: Cluster
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: east
  namespace: east-ns
  uid: 8457be0e-7f4a-f3dc-8e3d-9850be1c9ef0
---
apiVersion: apps.open-cluster-management.io/v1
kind: Deployable
metadata:
  annotations:
    core.hybridapp.io/source-object: hub/payroll
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: payroll-
  generation: 1
  name: payroll-8d6de
  namespace: east-ns
  uid: 451cff3c-84b5-0afa-b83a-40d7bdb09f04
spec:
  template:
    apiVersion: app.k8s.io/v1beta1
    kind: Application
    metadata:
      annotations:
        core.hybridapp.io/hybrid-discovery: enabled
      name: payroll
      namespace: hub
    spec:
      componentKinds:
      - group: core
        kind: Service
      selector:
        matchLabels:
          app: payroll
---
apiVersion: apps.open-cluster-management.io/v1
kind: Deployable
metadata:
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: hub/east-configmap-hub-gr----e-44d48c53
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: east-configmap-hub-gr----e-44d48c53
  name: reported
  namespace: east-ns
  uid: 6f5a09a1-cacd-9a35-964a-d0d507c938ee
spec:
  template:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: Größe
      namespace: hub
---
apiVersion: apps.open-cluster-management.io/v1
kind: Deployable
metadata:
  annotations:
    core.hybridapp.io/hosting-hybriddeployable: hub/east-service-hub-wiki
    core.hybridapp.io/hybrid-discovery: enabled
  creationTimestamp: '2020-01-01T00:00:00Z'
  generateName: service-hub-wiki-
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: east-service-hub-wiki
  name: service-hub-wiki-175bf
  namespace: east-ns
  uid: a5b24610-6ff3-2e6f-51c4-5a0a1b9694cf
spec:
  template:
    apiVersion: v1
    kind: Service
    metadata:
      name: wiki
      namespace: hub
---
apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  annotations:
    core.hybridapp.io/hybrid-discovery: enabled
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: payroll
  namespace: hub
  uid: 4e22ba34-9ab5-370f-983e-a93db4eb97e4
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
    name: east-configmap-hub-gr----e-44d48c53
  - group: core.hybridapp.io
    kind: Deployable
    name: east-service-hub-wiki
  observedGeneration: 2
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
  managedClustersComponents:
  - cluster: east-ns/east
    components:
    - name: reported
    - apiVersion: v1
      kind: Service
      name: wiki
status:
  hybridDeployables:
  - apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    name: east-configmap-hub-gr----e-44d48c53
    namespace: hub
  - apiVersion: core.hybridapp.io/v1alpha1
    kind: Deployable
    name: east-service-hub-wiki
    namespace: hub
  lastUpdateTime: '2020-01-01T00:00:00Z'
  phase: Completed
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  annotations:
    coracle.dev/assembled-from: east///east-ns/reported
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 2
  labels:
    tools.hybridapp.io/application-df85e064-7ffb-4449-f9f5-3d5f78705d9a: df85e064-7ffb-4449-f9f5-3d5f78705d9a
  name: east-configmap-hub-gr----e-44d48c53
  namespace: hub
  uid: cb6af9b2-ff05-d4ce-164d-6045f16f8d76
spec:
  hybridtemplates:
  - deployerType: kubernetes
    template:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: Größe
        namespace: hub
  placement:
    placementRef:
      name: east-service-hub-wiki
status:
  perDeployerStatus:
    east-ns/east:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      phase: Propagated
---
apiVersion: core.hybridapp.io/v1alpha1
kind: Deployable
metadata:
  annotations:
    coracle.dev/assembled-from: east//Service/hub/wiki
    core.hybridapp.io/hybrid-discovery: enabled
  creationTimestamp: '2020-01-01T00:00:00Z'
  finalizers:
  - coracle.dev/hybrid-children
  generation: 2
  labels:
    tools.hybridapp.io/application-df85e064-7ffb-4449-f9f5-3d5f78705d9a: df85e064-7ffb-4449-f9f5-3d5f78705d9a
  name: east-service-hub-wiki
  namespace: hub
  uid: 05884688-fcdf-fd74-6751-f030324362f3
spec:
  hybridtemplates:
  - deployerType: kubernetes
    template:
      apiVersion: v1
      kind: Service
      metadata:
        name: wiki
  placement:
    placementRef:
      name: east-service-hub-wiki
status:
  perDeployerStatus:
    east-ns/east:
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
  name: numbers
  namespace: hub
  uid: d85ba97c-8a13-d3f6-5a48-09643945526a
spec:
  hybridtemplates:
  - template:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      spec:
        integers:
        - 0
        - -1
        - 9007199254740993
        - 9223372036854775807
        keys:
          <: 6
          B: 5
          a: 4
          é: 3
          Ａ: 2
          🛶: 1
        others:
        - null
        - true
        - false
        - ''
        - []
        - {}
        reals:
        - 0.1
        - -2.5
        - 3
        - 0.30000000000000004
        - 1.0e-06
        - 1.0e-07
        - 1000000000000000000
        - 1.5e+21
        - 5.0e-324
  placement:
    deployers:
    - name: kubernetes
status:
  perDeployerStatus:
    hub/kubernetes:
      lastUpdateTime: '2020-01-01T00:00:00Z'
      phase: Deployed
---
apiVersion: apps.open-cluster-management.io/v1
kind: PlacementRule
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: east-service-hub-wiki
  namespace: hub
  uid: d5fc7224-b4fc-c31a-8ae5-a71b363261e6
spec:
  clusters:
  - name: east
---
apiVersion: apps.open-cluster-management.io/v1
kind: PlacementRule
metadata:
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  name: elsewhere
  namespace: hub
  uid: cd4c9c6e-7c86-22b1-c062-c7b9a1aff104
spec:
  clusters:
  - name: west
---
apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata:
  annotations:
    coracle.dev/template-hash: fe8b99f9160f9a1f6f1f2e0a543633eca720a66841d22cddb48ef36ed21e1606
    core.hybridapp.io/hosting-hybriddeployable: hub/numbers
  creationTimestamp: '2020-01-01T00:00:00Z'
  generation: 1
  labels:
    core.hybridapp.io/controlled-by: hybriddeployable
    core.hybridapp.io/hosting-hybriddeployable: numbers
  name: numbers
  namespace: hub
  uid: cb1b9470-68e1-fbd2-9a35-903d46908fb9
spec:
  integers:
  - 0
  - -1
  - 9007199254740993
  - 9223372036854775807
  keys:
    <: 6
    B: 5
    a: 4
    é: 3
    Ａ: 2
    🛶: 1
  others:
  - null
  - true
  - false
  - ''
  - []
  - {}
  reals:
  - 0.1
  - -2.5
  - 3
  - 0.30000000000000004
  - 1.0e-06
  - 1.0e-07
  - 1000000000000000000
  - 1.5e+21
  - 5.0e-324
