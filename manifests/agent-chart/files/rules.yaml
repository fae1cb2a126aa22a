# The agent's rights in its cluster. `coracle join` prints the same.

# In the whole cluster, or in each namespace that the agent is confined to.
everything:
- {apiGroups: ["*"], resources: ["*"], verbs: ["*"]}

# The rest is for a confined agent.
cluster:
- apiGroups: [work.open-cluster-management.io]
  resources: [appliedmanifestworks]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [work.open-cluster-management.io]
  resources: [appliedmanifestworks/status]
  verbs: [update, patch]
- apiGroups: [work.open-cluster-management.io]
  resources: [appliedmanifestworks/finalizers]
  verbs: [update]
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get, list, watch]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames: [appliedmanifestworks.work.open-cluster-management.io]
  verbs: [list, watch]
ownNamespace:
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch, create, update, patch, delete]
events:
- {apiGroups: [""], resources: [events], verbs: [create, patch]}
