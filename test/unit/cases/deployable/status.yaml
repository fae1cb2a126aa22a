case: the status gives the agent's own error, and announces it once
given: [east, rule, work, ruled]
steps:
- advance: 10
- edit: {ManifestWork parcel: {status.conditions: [{type: Available, status: "True"}]}}
  requests: 0
- agent: {ManifestWork parcel: {error: no room}}
  events: ["Warning ApplyFailed east/east: no room"]
  expect:
    Deployable cart:
      EAST: {phase: Failed, reason: ApplyFailed, message: no room, lastUpdateTime: "2026-01-01T00:00:10Z"}
      STALLED.message: "1 of 1 target is failing: east/east (no room)"
      RECONCILING: null
- agent: {ManifestWork parcel: {}}
  expect:
    Deployable cart: {EAST.phase: Deployed, EAST.reason: null, EAST.message: null, READY.status: "True", STALLED: null}
---
case: an edit is not deployed until the agent has applied that generation
given: [east, rule, ruled]
steps:
- agent: {ManifestWork *: {}}
- edit: {Deployable cart: {TEMPLATE.data.tea: "4"}}
  writes: [update ManifestWork *]
  advance: 3600
  expect: {Deployable cart: {EAST.phase: Propagated, READY.status: "False", RECONCILING.reason: Progressing, status.observedGeneration: 2}}
- agent: {ManifestWork *: {}}
  expect: {Deployable cart: {EAST.phase: Deployed, RECONCILING: null}}
- agent: {ManifestWork *: {missing: true}}
  expect: {Deployable cart: {EAST.message: it is missing from the cluster}}
---
case: nothing is known of a cluster that is not available
given: [east, rule, ruled]
steps:
- agent: {ManifestWork *: {}}
- edit: {ManagedCluster east: {status.conditions: [{type: ManagedClusterConditionAvailable, status: Unknown}]}}
  expect:
    Deployable cart: {EAST.phase: Propagated, READY.status: Unknown, RECONCILING.reason: ClusterUnreachable, STALLED: null}
---
case: a Deployment in a cluster is judged by feedback about the present template
given: [east, rule, {from: web, PLACEMENT: {placementRef: {name: where}}}]
steps:
- agent: {ManifestWork *: {feedback: {status.replicas: 1, status.updatedReplicas: 1}}}
  expect: {Deployable web: {EAST.message: 0 of 1 pods available}}
- agent: {ManifestWork *: {feedback: {status.updatedReplicas: 1, status.availableReplicas: 1, templateHash: earlier}}}
  expect: {Deployable web: {EAST.message: the cluster's agent has not reported its status}}
- agent: {ManifestWork *: {feedback: {status.updatedReplicas: 1, status.availableReplicas: 1, metadata.generation: 2, status.observedGeneration: 1}}}
  expect: {Deployable web: {EAST.phase: Propagated}}
- agent: {ManifestWork *: {feedback: {Progressing.status: "False", Progressing.message: timed out}}}
  expect: {Deployable web: {EAST.phase: Failed, STALLED.reason: Unhealthy, EAST.message: timed out}}
- agent: {ManifestWork *: {feedback: {status.updatedReplicas: 1, status.availableReplicas: 1}}}
  expect: {Deployable web: {EAST.phase: Deployed}}
---
case: feedback from before two edits that undo each other does not count
given: [east, rule, {from: web, PLACEMENT: {placementRef: {name: where}}}]
steps:
- agent: {ManifestWork *: {feedback: {status.updatedReplicas: 1, status.availableReplicas: 1}}}
- edit: {Deployable web: {TEMPLATE.spec.replicas: 2}}
  writes: [update ManifestWork *]
- edit: {Deployable web: {TEMPLATE.spec.replicas: 1}}
  writes: [update ManifestWork *]
- edit:
    ManifestWork *:
      status.conditions:
      - {type: Applied, status: "True", observedGeneration: 3}
      - {type: Available, status: "True", observedGeneration: 1}
  expect: {Deployable web: {EAST.message: the cluster's agent has not reported its status}}
- edit:
    ManifestWork *:
      status.conditions[1].observedGeneration: 3
      status.resourceStatus.manifests[0].conditions[type=Available].status: Unknown
  expect: {Deployable web: {EAST.message: the cluster's agent has not reported its status}}
- edit: {ManifestWork *: {"status.resourceStatus.manifests[0].conditions[type=Available].status": "True"}}
  expect: {Deployable web: {EAST.phase: Deployed}}
---
case: a load balancer in a cluster needs its address
given: [east, rule, {from: ruled, TEMPLATE: {apiVersion: v1, kind: Service, spec: {type: LoadBalancer}}}]
steps:
- agent: {ManifestWork *: {}}
  expect: {Deployable cart: {EAST.phase: Propagated}}
- agent: {ManifestWork *: {feedback: {hostname: lb.example}}}
  expect: {Deployable cart: {EAST.phase: Deployed}}
---
case: a StatefulSet on the hub that makes no progress fails in the end
given: [{from: web, TEMPLATE.kind: StatefulSet}]
steps:
- edit: {StatefulSet web: {status: {observedGeneration: 1}}}
- advance: 599
  expect: {Deployable web: {HUB.phase: Propagated}}
- advance: 2
  expect: {Deployable web: {HUB.phase: Failed, HUB.reason: Unhealthy}}
- edit: {StatefulSet web: {status: {observedGeneration: 1, updatedReplicas: 1, availableReplicas: 1}}}
  expect: {Deployable web: {HUB.phase: Deployed}}
---
case: the time of an entry moves only with that entry
given: [east, west, rule, ruled]
steps:
- advance: 60
- edit: {PlacementRule where: {spec: {}}}
  writes: [create ManifestWork *]
  expect:
    Deployable cart:
      EAST.lastUpdateTime: "2026-01-01T00:00:00Z"
      WEST.lastUpdateTime: "2026-01-01T00:01:00Z"
---
case: a child that is written beside a failure is reported too
serve: {PlacementRule.apps.open-cluster-management.io: true}
given: [east, {from: old-rule, status.decisions: [{clusterName: east}, {clusterName: west}]}]
steps:
- put: [ruled]
  writes: [create ManifestWork *]
  events: [Warning ClusterNotFound *]
  expect: {Deployable cart: {EAST.phase: Propagated, WEST.phase: Failed}}
---
case: the outputs of a local target are its labelled ConfigMaps and Secrets
given: [local]
steps:
- put:
  - {from: secret, OUTPUT_NAME: cart}
  - {from: map, metadata.name: address, OUTPUT_NAME: cart}
  - {from: map, metadata.name: others, OUTPUT_NAME: till}
  - {from: map, metadata.name: abroad, metadata.namespace: rival, OUTPUT_NAME: cart, OUTPUT_KEY: shop/cart}
  - {from: map, metadata.name: account, kind: ServiceAccount, OUTPUT_NAME: cart}
  - {from: map, metadata.name: unlisted, kind: Endpoints, OUTPUT_NAME: cart}
  expect:
    Deployable cart:
      HUB.outputs:
      - {apiVersion: v1, kind: ConfigMap, namespace: shop, name: address}
      - {apiVersion: v1, kind: Secret, namespace: shop, name: login}
- delete: [Secret login]
  edit: {ConfigMap address: {OUTPUT_NAME: null}}
  expect: {Deployable cart: {HUB.outputs: null}}
---
case: Endpoints are outputs once they are listed
settings: {--hybrid-kinds: Endpoints}
given: [local]
steps:
- put: [{from: map, kind: Endpoints, OUTPUT_NAME: cart}]
  expect: {Deployable cart: {"HUB.outputs[0].kind": Endpoints}}
---
case: an output in another namespace must name the hdpl's key
given: [east, rule, ruled]
steps:
- put:
  - {from: work, HOST: null, metadata.name: bare, OUTPUT_NAME: cart}
  - {from: work, HOST: null, metadata.name: slashless, OUTPUT_NAME: cart, OUTPUT_KEY: cart}
  - {from: work, HOST: null, metadata.name: theirs, OUTPUT_NAME: cart, OUTPUT_KEY: rival/cart}
  - {from: work, HOST: null, metadata.name: ours, OUTPUT_NAME: cart, OUTPUT_KEY: shop/cart}
  expect:
    Deployable cart:
      EAST.outputs: [{apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork, namespace: east, name: ours}]
---
case: an object without health is not deployed until the agent has also looked at it
given: [east, rule, ruled]
steps:
- agent: {ManifestWork *: {}}
- edit: {ManifestWork *: {"status.resourceStatus.manifests[0].conditions": [{type: Applied, status: "True"}]}}
  expect: {Deployable cart: {EAST.phase: Propagated}}
