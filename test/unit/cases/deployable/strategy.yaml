case: a wrapper of release 0.1 is applied by force, with its payload as it was
given: [east, rule, {from: work, status.conditions: [{type: Applied, status: "True"}]}]
steps:
- put: [ruled]
  writes: [update ManifestWork parcel]
  expect: {ManifestWork parcel: {PAYLOAD.data: {tea: "3"}, STRATEGY: {type: ServerSideApply, serverSideApply: {force: true}}}}
---
case: a conflict is forced only on an object that we have applied
given: [east, rule, ruled]
steps:
- agent: {ManifestWork *: {error: Apply failed with 1 conflict}}
  expect: {Deployable cart: {EAST.message: Apply failed with 1 conflict}}
# A Coracle in that cluster puts such a hash on what it makes there.
- agent: {ManifestWork *: {error: Apply failed with 1 conflict, feedback: {templateHash: theirs}}}
- agent: {ManifestWork *: {error: Apply failed with 1 conflict, feedback: {templateHash: ours, applied: "2026-01-01T00:00:00Z"}}}
  writes: [update ManifestWork *]
  expect: {ManifestWork *: {STRATEGY.serverSideApply.force: true}}
- edit: {Deployable cart: {TEMPLATE.metadata.name: costs}}
  writes: [create ManifestWork configmap-shop-costs-*]
  expect:
    ManifestWork configmap-shop-costs-*:
      spec.manifestConfigs[0].resourceIdentifier.name: costs
      spec.manifestConfigs[2]: null
      STRATEGY: {type: ServerSideApply}
---
case: a key that leaves a Secret's stringData is removed by one update
given: [east, rule, {from: ruled, TEMPLATE: {apiVersion: v1, kind: Secret, stringData: {old: a}}}]
steps:
- agent: {ManifestWork *: {feedback: {applied: "2026-01-01T00:00:00Z"}}}
- edit: {Deployable cart: {TEMPLATE.stringData.new: b}}
  writes: [update ManifestWork *]
  expect: {ManifestWork *: {STRATEGY: {type: ServerSideApply}}}
- edit: {Deployable cart: {TEMPLATE.stringData.old: null}}
  writes: [update ManifestWork *]
  expect: {ManifestWork *: {STRATEGY: {type: Update}}}
---
case: a field that others manage is removed by one update
given: [east, rule, {from: work, status.conditions: [{type: Applied, status: "True"}]}, ruled]
steps:
- edit: {Deployable cart: {TEMPLATE.data: {tea: "4", rum: "7"}}}
  writes: [update ManifestWork parcel]
  expect: {ManifestWork parcel: {STRATEGY.type: ServerSideApply}}
- edit: {Deployable cart: {TEMPLATE.data.tea: null}}
  writes: [update ManifestWork parcel]
  expect: {ManifestWork parcel: {STRATEGY: {type: Update}}}
- agent: {ManifestWork parcel: {}}
  writes: [update ManifestWork parcel]
  expect: {ManifestWork parcel: {STRATEGY.serverSideApply.force: true}}
---
case: the server's defaults and other people's settings cause no write
given: [east, rule, ruled]
steps:
- edit:
    ManifestWork *:
      STRATEGY.serverSideApply: {fieldManager: work-agent}
      spec.manifestConfigs[0].feedbackScrapeType: Poll
      spec.manifestConfigs[0].resourceIdentifier.group: null
      spec.manifestConfigs[0].feedbackRules[1]: {type: WellKnownStatus}
- edit: {ManifestWork *: {STRATEGY: {type: CreateOnly}}}
---
case: a work that runs as an account of the cluster is not asked to create the namespace
given: [east, rule, {from: work, spec.executor: {subject: {type: ServiceAccount}}}]
steps:
- put: [ruled]
  writes: [update ManifestWork parcel]
  expect: {ManifestWork parcel: {"spec.workload.manifests[1]": null}}
---
case: an object that the cluster had before is never deleted, nor forced later
given: [east, rule, ruled]
steps:
- agent: {ManifestWork *: {feedback: {created: "2026-01-01T00:00:00Z", applied: "2026-01-01T00:00:00Z"}}}
- agent: {ManifestWork *: {feedback: {created: "2025-01-01T00:00:00Z", applied: "2026-01-01T00:00:00Z"}}}
  writes: [update ManifestWork *]
  expect: {ManifestWork *: {"spec.deleteOption.selectivelyOrphans.orphaningRules[1].name": prices}}
- agent: {ManifestWork *: {error: Apply failed with 1 conflict, feedback: {templateHash: ours, applied: "2026-01-01T00:00:00Z"}}}
---
case: the agent is asked for the age of a claim too, which the cluster may have had before
given: [east, rule, {from: disk, PLACEMENT: {placementRef: {name: where}}}]
steps:
- expect: {ManifestWork *: {"spec.manifestConfigs[0].feedbackRules[0].jsonPaths[name=created].path": .metadata.creationTimestamp}}
---
case: an object is not taken for the cluster's own because the agent has since repaired it
given: [east, rule, ruled]
steps:
- agent: {ManifestWork *: {feedback: {created: "2026-01-01T00:00:00Z", applied: "2026-01-01T00:05:00Z"}}}
---
case: an object is not taken for the cluster's own because another wrapper brought it first
given: [east, rule, ruled]
steps:
- agent: {ManifestWork *: {feedback: {created: "2025-01-01T00:00:00Z", applied: "2025-06-01T00:00:00Z", owner: hub-another}}}
---
case: an object is not taken for the cluster's own because the hub was restored from a backup
given: [east, rule, ruled]
steps:
- agent: {ManifestWork *: {feedback: {created: "2025-01-01T00:00:00Z", applied: "2025-06-01T00:00:00Z"}}}
---
case: a quick repair by Coracle's agent is not taken for a merge into the cluster's own object
given: [east, rule, ruled]
steps:
- agent: {ManifestWork *: {feedback: {created: "2026-01-01T00:00:00Z", applied: "2026-01-01T00:00:00Z"}}}
- edit:
    ManifestWork *:
      APPLIED.message: Applied by Coracle's agent
      status.resourceStatus.manifests[0].statusFeedback.values[name=applied].fieldValue.string: "2026-01-01T00:00:20Z"
- edit: {ManifestWork *: {APPLIED.message: Apply manifest complete}}
  writes: [update ManifestWork *]
---
case: nor is a repair that the agent reports as failed, having lost the reply
given: [east, rule, ruled]
steps:
- agent: {ManifestWork *: {feedback: {created: "2026-01-01T00:00:00Z", applied: "2026-01-01T00:00:00Z"}}}
- edit:
    ManifestWork *:
      APPLIED.status: "False"
      APPLIED.message: "cannot update ConfigMap 'prices': HTTP status 500"
      status.resourceStatus.manifests[0].statusFeedback.values[name=applied].fieldValue.string: "2026-01-01T00:00:20Z"
  writes: []
- edit: {ManifestWork *: {APPLIED.message: "Failed to apply manifest: the server says no"}}
  writes: [update ManifestWork *]
---
case: an object that Coracle's agent has refused as the cluster's own is not forced
given: [east, rule, {from: ruled, TEMPLATE.metadata.name: conflicts}]
steps:
- agent:
    ManifestWork *:
      error: ConfigMap 'conflicts' exists, and no work made it or adopts it
      feedback: {templateHash: left-over, applied: "2026-01-01T00:00:00Z"}
  expect: {Deployable cart: {EAST.reason: ApplyFailed}}
---
case: nor is it forced for a wrapper of release 0.1
given: [east, rule, work]
steps:
- agent: {ManifestWork parcel: {error: "ConfigMap 'prices' exists, and no work made it or adopts it"}}
- put: [ruled]
  writes: [update ManifestWork parcel]
  expect: {ManifestWork parcel: {STRATEGY: {type: ServerSideApply}, ADOPT: null}}
