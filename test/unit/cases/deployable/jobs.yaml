case: a finished Job is not run again until its template changes
given: [task]
steps:
- edit: {Job task: {status.conditions: [{type: Complete, status: "True"}]}}
  writes: [update Deployable task]
  expect: {Deployable task: {HUB.phase: Deployed, JOBS: '{"hub":{"shop":{"template":"*","time":"2026-01-01T00:00:00Z"}}}'}}
- delete: [Job task]
  expect: {Deployable task: {HUB.phase: Deployed}}
- edit: {Deployable task: {"TEMPLATE.spec.template.spec.containers[0].image": "a:2"}}
  writes: [create Job task]
- edit: {Job task: {status.conditions: [{type: Failed, status: "True", message: too many tries}]}}
  writes: [update Deployable task]
- delete: [Job task]
  expect: {Deployable task: {HUB.phase: Failed, HUB.message: too many tries}}
---
case: a Job's time to live is kept by us, so that we see it finish
steps:
- put: [{from: task, TEMPLATE.spec.ttlSecondsAfterFinished: 30}]
  writes: [create Job task]
  expect: {Job task: {spec.ttlSecondsAfterFinished: null}}
- edit: {Job task: {status.conditions: [{type: Complete, status: "True"}]}}
  writes: [update Deployable task]
- advance: 29
- advance: 2
  writes: [delete Job task]
---
case: a new template replaces a Job that is stuck or finished, but not one at work
given: [task]
steps:
- edit: {Deployable task: {"TEMPLATE.spec.template.spec.containers[0].image": "a:2"}}
  writes: [delete Job task, create Job task]
- edit: {Job task: {status.ready: 1}}
- refuse: {update Job task: 422}
  edit: {Deployable task: {"TEMPLATE.spec.template.spec.containers[0].image": "a:3"}}
  writes: [refused update Job task]
- edit: {Job task: {status: {conditions: [{type: Complete, status: "True"}]}}}
  writes: [update Deployable task, delete Job task, create Job task]
---
case: a finished Job that is taken over does not run again
given:
- apiVersion: batch/v1
  kind: Job
  metadata: {namespace: shop, name: task}
  CONTROLLED: hybriddeployable
  HOST_NAME: task
  HOST: shop/task
  status: {conditions: [{type: Complete, status: "True"}]}
steps:
- put: [task]
  writes: [update Job task, update Deployable task]
---
case: a Job runs once in each place, however often it moves
given: [east, rule, task]
steps:
- edit: {Job task: {status.conditions: [{type: Complete, status: "True"}]}}
  writes: [update Deployable task]
- edit: {Deployable task: {PLACEMENT: {placementRef: {name: where}}}}
  writes: [create ManifestWork *]
- agent: {ManifestWork *: {feedback: {Complete.status: "True"}}}
  writes: [update Deployable task, update ManifestWork *, delete Job task]
  expect: {ManifestWork *: {STRATEGY: {type: ReadOnly}}}
- agent: {ManifestWork *: {missing: true}}
  expect: {Deployable task: {EAST.phase: Deployed}}
- edit: {Deployable task: {PLACEMENT: {deployers: [{name: kubernetes}]}}}
  writes: [delete ManifestWork *]
- edit: {Deployable task: {PLACEMENT: {placementRef: {name: where}}}}
  expect: {Deployable task: {EAST.phase: Deployed}}
---
case: a Job in a cluster gets a new wrapper once the agent has refused a change and no pod is at work
given: [east, rule, {from: task, PLACEMENT: {placementRef: {name: where}}, TEMPLATE.spec.ttlSecondsAfterFinished: 1}]
steps:
- edit: {Deployable task: {"TEMPLATE.spec.template.spec.containers[0].image": "a:2"}}
  writes: [update ManifestWork *]
  expect: {ManifestWork *: {PAYLOAD.spec.ttlSecondsAfterFinished: null}}
- agent: {ManifestWork *: {error: immutable, feedback: {templateHash: earlier, status.ready: 1}}}
- agent: {ManifestWork *: {error: immutable, feedback: {templateHash: earlier, status.ready: 0}}}
  writes: [delete ManifestWork *, create ManifestWork *]
# Now it is the cluster's own Job that is in the way.
- agent: {ManifestWork *: {error: immutable, feedback: {status.ready: 0}}}
  expect: {Deployable task: {EAST.phase: Failed}}
---
case: a refused record does not leave a new template reported as deployed
given: [task]
steps:
- edit: {Job task: {status.conditions: [{type: Complete, status: "True"}]}}
  writes: [update Deployable task]
- refuse: {update Deployable task: 403}
  edit: {Deployable task: {JOBS: null, TEMPLATE.spec.parallelism: 2}}
  writes: [refused update Deployable task]
  expect: {Deployable task: {HUB.phase: Propagated, STALLED.reason: ApplyFailed}}
- refuse: {}
  advance: 60
  writes: [update Deployable task, delete Job task, create Job task]
---
case: a Job that was made from a template in between is replaced when the first comes back
given: [east, rule, {from: task, PLACEMENT: {placementRef: {name: where}}}]
steps:
# Deleting the wrapper would not delete one that it does not own.
- agent: {ManifestWork *: {error: immutable, feedback: {templateHash: between, status.ready: 0}}}
- agent: {ManifestWork *: {error: immutable, feedback: {templateHash: between, status.ready: 0, owner: hub-job-shop-task-087ff}}}
  writes: [update ManifestWork *, delete ManifestWork *, create ManifestWork *]
