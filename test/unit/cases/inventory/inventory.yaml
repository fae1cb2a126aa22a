# `given` lists objects, each as a fixture and the paths to change in it. They are members of the
# service "web" and named in order: o0, o1... `app` and `tenant` give paths in the records.
fixtures:
  deployment: {apiVersion: apps/v1, kind: Deployment}
  statefulset: {apiVersion: apps/v1, kind: StatefulSet}
  replicaset: {apiVersion: apps/v1, kind: ReplicaSet}
  cronjob: {apiVersion: batch/v1, kind: CronJob}
  service: {apiVersion: v1, kind: Service}
  endpoints: {apiVersion: v1, kind: Endpoints}
  secret: {apiVersion: v1, kind: Secret}
  asvc: {apiVersion: coracle.dev/v1alpha1, kind: AppService, metadata: {name: web}}
  pending: {apiVersion: v1, kind: Pod, status: {phase: Pending}}
  ready: {apiVersion: v1, kind: Pod, spec: {nodeName: a}, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
parts:
  - &deleting {metadata.deletionTimestamp: "2026-01-01T00:00:00Z"}
  - &job {metadata.ownerReferences: [{kind: Job, controller: true}]}
  - &crashed {status.containerStatuses: [{name: c, restartCount: 3, lastState: {terminated: {exitCode: 2}}}]}
  - &stalled {status.conditions: [{type: Progressing, reason: ProgressDeadlineExceeded, message: late}]}
  - &revised {metadata.annotations: {deployment.kubernetes.io/revision: "2"}}
  - &outside {metadata.labels.service-kind: third_party}
  - &small {spec.containers: [{resources: {requests: {cpu: 0.1, memory: 256Mi}}}]}
cases:
  a new AppService starts: {given: [asvc: {spec.replicas: 3}], app: {status: starting, type: deployment, replicas: 3, managed: true}}
  a held one waits: {given: [asvc: {status.conditions: [{type: DependenciesReady, status: "False"}]}], app: {status: waiting}}
  a refused one is undeployed: {given: [asvc: {status.conditions: [{type: Reconciled, status: "False"}]}], app: {status: undeploy}, tenant: {running_app_num: 0}}
  a stopped one is closed: {given: [asvc: {spec.state: Stopped}], app: {status: closed, replicas: 0}}
  a third party without Endpoints is closed: {given: [service: {}], app: {type: third_party, status: closed}}
  a third party counts distinct addresses:
    given: [endpoints: {<<: *outside, subsets: [{addresses: [ip: a]}, {addresses: [ip: a], notReadyAddresses: [ip: b]}]}]
    app: {status: running, ready_replicas: 1, replicas: 2}
  a third party with no ready address is abnormal: {given: [endpoints: *outside], app: {status: abnormal}}
  Endpoints alone prove nothing: {given: [endpoints: {}, service: {spec.selector: {a: b}}], app: {type: "", status: closed}}
  a job succeeds: {given: [ready: {<<: *job, status.phase: Succeeded}], app: {type: job, status: succeeded}}
  a job fails: {given: [ready: {<<: *job, status.phase: Failed}], app: {status: abnormal}}
  a CronJob runs before its first pod: {given: [cronjob: {metadata.labels.version: a}], app: {type: cronjob, status: running, deploy_version: a, members: {CronJob: [o0]}}, tenant: {running_app_num: 1}}
  and between its runs: {given: [cronjob: {}, ready: {<<: *job, status.phase: Succeeded}], app: {type: cronjob, status: running}}
  and while a run has yet to fail: {given: [cronjob: {}, pending: {<<: [*job, *crashed]}], app: {status: running}}
  a failed run makes it abnormal:
    given: [cronjob: {}, ready: {<<: *job, status.phase: Succeeded}, ready: {<<: *job, status.phase: Failed}]
    app: {status: abnormal, fault: "pod 'o2': Failed"}
  a CronJob beside a workload is only a member: {given: [cronjob: {}, deployment: {}], app: {type: deployment, status: starting}}
  foreign pods need no workload: {given: [ready: *job], app: {status: running, replicas: 1}}
  scaled to zero is closed: {given: [deployment: {spec.replicas: 0}], app: {status: closed}}
  a lost pod is gone: {given: [ready: {<<: *deleting, status.reason: NodeLost}], app: {status: closed}}
  scaling to zero is stopping: {given: [deployment: {spec.replicas: 0}, ready: {}], app: {status: stopping}}
  a deleted workload is stopping: {given: [deployment: *deleting, ready: {}], app: {status: stopping}}
  pods left behind are stopping: {given: [ready: {}], app: {status: stopping}}
  a crash is abnormal: {given: [deployment: {}, pending: *crashed], app: {status: abnormal, fault: "pod 'o1': container 'c' exited with code 2", "pods[0].restarts": 3}}
  a crash beside a ready pod is partly so: {given: [deployment: {}, pending: *crashed, ready: {}], app: {status: some_abnormal}}
  a past crash is forgiven: {given: [deployment: {}, ready: *crashed], app: {status: running}}
  an init container can fail: {given: [deployment: {}, pending: {status.initContainerStatuses: [state: {waiting: {reason: ErrImagePull}}]}], app: {status: abnormal}}
  an unschedulable pod fails: {given: [deployment: {}, pending: {status.conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}], app: {status: abnormal}}
  a stalled rollout is a fault: {given: [deployment: *stalled], app: {status: abnormal, fault: "Deployment 'o0': late"}}
  unless it is complete: {given: [deployment: *stalled, ready: {}], app: {status: running}}
  another version is an upgrade:
    given: [deployment: {metadata.labels.version: a, spec.template.metadata.labels.version: b}, ready: {metadata.labels.version: a}]
    app: {status: upgrade, deploy_version: b, "pods[0].old": true}
  so is another ReplicaSet:
    given:
      - deployment: {<<: *revised, metadata.uid: d}
      - replicaset: *revised
      - replicaset: {<<: *revised, metadata.ownerReferences: [{uid: d, controller: true}]}
      - ready: {metadata.ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, uid: x, controller: true}]}
    app: {status: upgrade, current_replicaset: o2}
  so is another revision: {given: [statefulset: {status.updateRevision: b}, ready: {metadata.labels.controller-revision-hash: a}], app: {status: upgrade}}
  so is the gap between revisions: {given: [statefulset: {status: {currentRevision: a, updateRevision: b}}], app: {status: upgrade}}
  a mesh probe is waiting: {given: [deployment: {}, pending: {status.initContainerStatuses: [{name: probe-mesh-a, state: {running: {}}}]}], app: {status: waiting}}
  a silent node is unknown: {given: [deployment: {}, pending: {status.phase: Unknown}], app: {status: unknow}}
  a terminating pod is not ready: {given: [deployment: {}, ready: *deleting], app: {status: starting, ready_replicas: 0}}
  the newest workload that stays is chosen:
    given: [deployment: {}, statefulset: {metadata.creationTimestamp: "2026-01-01T00:00:00Z"}, deployment: {<<: *deleting, metadata.creationTimestamp: "2027-01-01T00:00:00Z"}]
    app: {type: statefulset}
  either spelling of creator makes a member:
    given: [secret: {metadata.labels.creator: rainbond}, secret: {metadata.labels.creator: null, metadata.labels.creater: Rainbond}]
    app: {members: {Secret: [o1]}}
  other namespaces are apart: {given: [deployment: {}, ready: {metadata.namespace: zoo}], app: {ready_replicas: 0}}
  the workload's labels come first:
    given: [secret: {metadata.labels.service_alias: a, metadata.labels.tenant_name: t}, statefulset: {metadata.labels.service_alias: b}]
    app: {service_alias: b}
    tenant: {tenant_name: t, tenant_id: shop}
  live pods on nodes count:
    given: [ready: {<<: [*small, *deleting]}, pending: *small, ready: {<<: *small, status.phase: Failed}]
    tenant: {cpu_request: 100, memory_request: 268435456, cpu_limit: 0, service_num: 1, running_app_num: 1}
  init containers run beside earlier sidecars:
    given: [ready: {<<: *small, spec.initContainers: [{restartPolicy: Always, resources: {requests: {cpu: 50m, memory: 32Mi}}}, resources: {requests: {cpu: 500m, memory: 16Mi}}]}]
    tenant: {cpu_request: 550, memory_request: 301989888}
  a pod's own resources replace and overhead adds:
    given: [ready: {<<: *small, spec.resources: {requests: {cpu: 2}, limits: {cpu: 3}}, spec.overhead: {cpu: 100u, memory: 1}}]
    tenant: {cpu_request: 2001, cpu_limit: 3001, memory_request: 268435457, memory_limit: 0}
  each pod counts its own resources:
    given:
    - ready: *small
    - ready: *small
    - ready: {<<: *small, spec.overhead: {cpu: 1m}}
    - ready: *small
    - ready: {<<: *small, spec.resources: {requests: {cpu: 120m}}}
    - ready: *small
    - ready: {<<: *small, spec.initContainers: [resources: {requests: {cpu: 400m}}]}
    - ready: *small
    - ready: {spec.containers: [resources: {requests: {cpu: 4}}]}
    tenant: {cpu_request: 5121}
  sums saturate and nonsense is zero:
    given: [ready: {spec.containers: [resources: {requests: {cpu: -1, memory: 9E}}, resources: {requests: {cpu: 1K, memory: 9E}}]}]
    tenant: {cpu_request: 0, memory_request: 9223372036854775807}
