apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: sites
  name: sites-site
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - example.com
  resources:
  - sites
  verbs:
  - list
  - watch
- apiGroups:
  - example.com
  resources:
  - sites/finalizers
  verbs:
  - update
- apiGroups:
  - example.com
  resources:
  - sites/status
  verbs:
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: sites
  name: sites-site
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: sites-site
subjects:
- kind: ServiceAccount
  name: sites
  namespace: sites-system
