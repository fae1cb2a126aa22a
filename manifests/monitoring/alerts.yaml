# Prometheus alert rules for Coracle. docs/reference/metrics.md says what to do about each.
#
# Other operators export the same controller-runtime names, so those series are matched with
# coracle_build_info. Alerts are grouped by job: give each Deployment its own.
groups:
- name: coracle
  rules:
  - alert: CoracleDown
    expr: |
      group by (job) (last_over_time(coracle_build_info[1d]))
        unless group by (job) (coracle_build_info)
    for: 5m
    labels: {severity: critical}
    annotations:
      summary: No replica of {{ $labels.job }} can be scraped.

  - alert: CoracleNoLeader
    expr: |
      max by (job, name) (leader_election_master_status and on (job, instance) coracle_build_info)
        == 0
    for: 2m
    labels: {severity: critical}
    annotations:
      summary: No replica holds the Lease {{ $labels.name }}, so nothing is reconciled.

  - alert: CoracleRestarting
    expr: changes(process_start_time_seconds[30m]) > 2 and on (job, instance) coracle_build_info
    labels: {severity: warning}
    annotations:
      summary: '{{ $labels.instance }} has restarted {{ $value }} times in 30 minutes.'

  - alert: CoracleControllerBlocked
    expr: |
      max by (job, controller, group, kind, reason) (coracle_controller_blocked{reason!="unserved"})
    for: 5m
    labels: {severity: critical}
    annotations:
      summary: >-
        The {{ $labels.controller }} controller cannot run, because {{ $labels.kind }} is
        {{ $labels.reason }}.

  - alert: CoracleKindNotServed
    expr: max by (job, controller, group, kind) (coracle_controller_blocked{reason="unserved"})
    for: 15m
    labels: {severity: info}
    annotations:
      summary: The {{ $labels.controller }} controller waits for the CRD of {{ $labels.kind }}.

  - alert: CoracleWatchFailing
    expr: |
      max by (job, group, kind) (coracle_watch_failing) == 1
        unless on (job, group, kind) coracle_controller_blocked
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: Changes to {{ $labels.kind }} objects go unseen.

  # The window is longer than the longest pause between retries, which is 1000 s.
  - alert: CoracleReconcileFailing
    expr: |
      sum by (job, controller) (
        (
          increase(controller_runtime_reconcile_errors_total[20m])
            - increase(controller_runtime_terminal_reconcile_errors_total[20m])
        ) and on (job, instance) coracle_build_info
      ) > 0.5
    for: 30m
    labels: {severity: warning}
    annotations:
      summary: The {{ $labels.controller }} controller keeps retrying work that fails.

  - alert: CoracleQueueBacklog
    expr: max by (job, controller) (workqueue_depth and on (job, instance) coracle_build_info) > 100
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: '{{ $value }} objects wait for the {{ $labels.controller }} controller.'

  - alert: CoracleRequestsFailing
    expr: |
      sum by (job) (
        rate(rest_client_requests_total{code=~"<error>|401|429|5.."}[5m])
          and on (job, instance) coracle_build_info
      ) / sum by (job) (
        rate(rest_client_requests_total[5m]) and on (job, instance) coracle_build_info
      ) > 0.1
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: '{{ $value | humanizePercentage }} of requests to the API server fail.'

  - alert: CoracleLeftSuspended
    expr: max by (job, controller) (coracle_suspended_objects) > 0
    for: 1d
    labels: {severity: info}
    annotations:
      summary: The {{ $labels.controller }} controller has had suspended objects for a day.

  - alert: CoracleAppServiceAbnormal
    expr: |
      max by (namespace, service_id) (coracle_appservice_status{status=~"abnormal|some_abnormal"})
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: The app service {{ $labels.namespace }}/{{ $labels.service_id }} is failing.

  - alert: CoracleYurtAppSetStalled
    expr: max by (namespace, yurtappset) (coracle_yurtappset_health{health="Failed"})
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: The YurtAppSet {{ $labels.namespace }}/{{ $labels.yurtappset }} needs help.

  - alert: CoracleRolloutHalted
    expr: max by (namespace, kind, name) (coracle_rollout_phase{phase=~"Halted|RolledBack"})
    labels: {severity: warning}
    annotations:
      summary: >-
        The rollout of the {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has halted.

  # A policy may be applied a little later than the object that names it.
  - alert: CoracleRolloutHeld
    expr: max by (namespace, kind, name) (coracle_rollout_phase{phase="Held"})
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: >-
        The rollout of the {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is held.
