case: a new set of three pools takes six writes
steps:
- put: [{from: web, "POOLS[2]": {name: west}}]
  writes: [create ControllerRevision web-*, create Deployment web-north-*,
           create Deployment web-south-*, create Deployment web-west-*]
  events: [Normal SuccessfulUpdatePool Create 3 Pool (Deployment)]
  requests: 6
  expect:
    Deployment web-west-*: {spec.replicas: 0, spec.template.spec.affinity: null}
    YurtAppSet web:
      status.poolReplicas: {north: 2, south: 1, west: 0}
      status.replicas: 3
      status.readyReplicas: 0
      status.collisionCount: 0
      status.observedGeneration: 1
      status.templateType: Deployment
      status.conditions:
      - {type: PoolProvisioned, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: PoolUpdated, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Ready, status: "False", reason: PoolsProgressing, message: 3 of 3 pools are *,
         lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Reconciling, status: "True", reason: PoolsProgressing, message: 3 of 3 pools are *,
         lastTransitionTime: "2026-01-01T00:00:00Z"}
---
# These hashes are stored in clusters. A release that changes the template's restarts every pod.
case: stamps and revision names never change
given: [web]
steps:
- expect:
    ControllerRevision web-6b66454bd5:
      revision: 1
      metadata.labels: {app: web, controller.kubernetes.io/hash: "6b66454bd5"}
      data.spec.workloadTemplate.$patch: replace
    Deployment web-north-*:
      metadata.annotations:
        apps.openyurt.io/patch: ""
        coracle.dev/template-hash: d7a3746d6e197c81e04fc2ccb5103a3c437b279dbc0a5cc2297c1b3b2674a594
        coracle.dev/spec-hash: 899c5ca6233f201abb4071603db3f95080c9ceff334f274b3df2c7cb05c277a1
---
case: a workload carries its pool, revision and owner
given:
- revision
- {from: web, apiVersion: apps.openyurt.io/v1beta1, TEMPLATE.spec.future: 1,
   TEMPLATE.spec.revisionHistoryLimit: 3,
   TEMPLATE.metadata.annotations: {a: b, deployment.kubernetes.io/revision: "7"},
   spec.selector: {matchExpressions: [{key: app, operator: Exists}]}}
steps:
- expect:
    Deployment web-north-*:
      metadata.labels: &labels
        {app: web, apps.openyurt.io/pool-name: north, apps.openyurt.io/controller-revision-hash: web-*}
      spec.template.metadata.labels: *labels
      metadata.annotations.a: b
      metadata.annotations[deployment.kubernetes.io/revision]: null
      metadata.ownerReferences:
      - {apiVersion: apps.openyurt.io/v1alpha1, kind: YurtAppSet, name: web, uid: web-uid,
         controller: true, blockOwnerDeletion: true}
      spec.selector:
        matchLabels: {apps.openyurt.io/pool-name: north}
        matchExpressions: [{key: app, operator: Exists}]
      spec.future: 1
      spec.revisionHistoryLimit: 10
---
case: a pool's requirements join every term, and its tolerations come last
given:
- from: web
  POD.tolerations: [{key: a}]
  POD.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
    [{matchExpressions: [{key: one}]}, {matchExpressions: [{key: two}]}]
  POOLS[0].tolerations: [{key: a}, {key: b}]
  POOLS[0].nodeSelectorTerm: {matchExpressions: [{key: site}], matchFields: [{key: name}]}
steps:
- expect:
    Deployment web-north-*:
      spec.template.spec.tolerations: [{key: a}, {key: a}, {key: b}]
      spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - {matchExpressions: [{key: one}, {key: site}], matchFields: [{key: name}]}
        - {matchExpressions: [{key: two}, {key: site}], matchFields: [{key: name}]}
---
case: a patch wins over the pool, but not over identity
given:
- from: web
  POOLS[0].patch:
    metadata: {namespace: other, name: chosen, ownerReferences: [{uid: x}], finalizers: [a/b],
               labels: {apps.openyurt.io/pool-name: null, site: here}}
    spec: {replicas: 7, selector: null, template: {spec: {containers: [{name: side}]}}}
steps:
- expect:
    Deployment web-north-*:
      metadata.namespace: default
      metadata.finalizers: null
      metadata.labels.site: here
      metadata.annotations[apps.openyurt.io/patch]: '{"metadata":{"finalizers":*"replicas":7,*'
      OWNER: web-uid
      POOL: north
      spec.replicas: 7
      spec.selector.matchLabels[apps.openyurt.io/pool-name]: north
      spec.template.spec.containers[0]: {name: side}
      spec.template.spec.containers[1].name: app
---
case: long and dotted names are cut to fit
steps:
- put: [{from: stateful-web, "POOLS[1]": null,
         metadata.name: a.cdefghi-123456789-123456789-123456789-123456789-1.3456789}]
  writes:
  - create ControllerRevision a.cdefghi-123456789-123456789-123456789-123456789-1-*
  - create StatefulSet a-cdefghi-123456789-123456789-123456789-1234567?????
---
case: a pool's name is left out of a prefix that would be too long
steps:
- put:
  - from: web
    POOLS[1]: null
    metadata.name: "wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww.\
      wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww.\
      wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww.\
      wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww"
  writes: ["create ControllerRevision *", "create Deployment *ww-?????"]
---
case: claim templates get a volume mode
given:
- from: stateful-web
  spec.workloadTemplate.statefulSetTemplate.spec.volumeClaimTemplates: [{spec: {}}]
steps:
- expect: {StatefulSet web-north-*: {"spec.volumeClaimTemplates[0].spec.volumeMode": Filesystem}}
---
case: a patch that cannot be meant fails its pool
steps:
- put: [{from: web, "POOLS[0].patch": {replicas: 4}, "POOLS[1].patch": {spec: {replicas: "3"}}}]
  writes: [create ControllerRevision web-*]
  failures:
  - "*pool 'north': cannot apply the patch: 'patch.replicas' is not a known field"
  - "*pool 'south': cannot apply the patch: 'patch.spec.replicas' must be *"
---
case: a misspelt key of a pool is refused
steps:
- put: [{from: web, "POOLS[0].nodeSelectorTerm": {matchExpression: []}}]
  failures: ["*.nodeSelectorTerm.matchExpression' is not a known field"]
---
case: annotations that other controllers act on are not rendered
given:
- {from: web, "TEMPLATE.metadata.annotations": {deprecated.deployment.rollback.to: "1"}}
steps:
- expect: {Deployment web-north-*: {"metadata.annotations[deprecated.deployment.rollback.to]": null}}
