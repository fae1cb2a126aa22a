# For `promtool test rules`. Job "c" is Coracle, and job "other" another operator with the same
# troubles. Each case also looks at a time or a series for which its alert must stay silent.
rule_files: [../../manifests/monitoring/alerts.yaml]
evaluation_interval: 1m
tests:
- name: down only when the last replica goes
  interval: 1m
  input_series:
  - {series: 'coracle_build_info{job="c",instance="a"}', values: 1x5 stale}
  - {series: 'coracle_build_info{job="c",instance="b"}', values: 1x20 stale}
  alert_rule_test:
  - {alertname: CoracleDown, eval_time: 20m}
  - alertname: CoracleDown
    eval_time: 27m
    exp_alerts:
    - exp_labels: {job: c, severity: critical}
      exp_annotations: {summary: No replica of c can be scraped.}

- name: a standby is no trouble until nobody leads
  interval: 1m
  input_series:
  - &a {series: 'coracle_build_info{job="c",instance="a"}', values: 1x90}
  - {series: 'coracle_build_info{job="c",instance="b"}', values: 1x90}
  - {series: 'leader_election_master_status{job="c",instance="a",name="l"}', values: 1x10 0x10}
  - {series: 'leader_election_master_status{job="c",instance="b",name="l"}', values: 0x20}
  - {series: 'leader_election_master_status{job="other",instance="a",name="m"}', values: 0x20}
  alert_rule_test:
  - {alertname: CoracleNoLeader, eval_time: 10m}
  - alertname: CoracleNoLeader
    eval_time: 14m
    exp_alerts:
    - exp_labels: {job: c, name: l, severity: critical}
      exp_annotations: {summary: "No replica holds the Lease l, so nothing is reconciled."}

- name: the third restart
  interval: 1m
  input_series:
  - *a
  - {series: 'process_start_time_seconds{job="c",instance="a"}', values: 1 2 3x8 4x10}
  - {series: 'process_start_time_seconds{job="other",instance="a"}', values: 1+1x20}
  alert_rule_test:
  - {alertname: CoracleRestarting, eval_time: 10m}
  - alertname: CoracleRestarting
    eval_time: 15m
    exp_alerts:
    - exp_labels: {job: c, instance: a, severity: warning}
      exp_annotations: {summary: a has restarted 3 times in 30 minutes.}

- name: each kind in trouble raises one alert
  interval: 1m
  input_series:
  - series: 'coracle_controller_blocked{job="c",controller="x",kind="Pod",reason="forbidden"}'
    values: 1x20
  - series: 'coracle_controller_blocked{job="c",controller="z",kind="Note",reason="unserved"}'
    values: 1x20
  - {series: 'coracle_watch_failing{job="c",kind="Pod"}', values: 1x20}
  - {series: 'coracle_watch_failing{job="c",kind="Service"}', values: 1x20}
  - {series: 'coracle_watch_failing{job="c",kind="Ingress"}', values: 1x5 0x15}
  alert_rule_test:
  - {alertname: CoracleControllerBlocked, eval_time: 4m}
  - alertname: CoracleControllerBlocked
    eval_time: 20m
    exp_alerts:
    - exp_labels: {job: c, controller: x, kind: Pod, reason: forbidden, severity: critical}
      exp_annotations: {summary: "The x controller cannot run, because Pod is forbidden."}
  - alertname: CoracleKindNotServed
    eval_time: 20m
    exp_alerts:
    - exp_labels: {job: c, controller: z, kind: Note, severity: info}
      exp_annotations: {summary: The z controller waits for the CRD of Note.}
  - alertname: CoracleWatchFailing
    eval_time: 20m
    exp_alerts:
    - exp_labels: {job: c, kind: Service, severity: warning}
      exp_annotations: {summary: Changes to Service objects go unseen.}

- name: retries at the longest pause, but neither a burst nor invalid specs
  interval: 1m
  input_series:
  - *a
  - series: 'controller_runtime_reconcile_errors_total{job="c",instance="a",controller="x"}'
    values: 0x2 1x16 2x16 3x16
  - series: 'controller_runtime_terminal_reconcile_errors_total{job="c",instance="a",controller="x"}'
    values: 0x50
  - series: 'controller_runtime_reconcile_errors_total{job="c",instance="a",controller="burst"}'
    values: 0x2 20x50
  - series: 'controller_runtime_terminal_reconcile_errors_total{job="c",instance="a",controller="burst"}'
    values: 0x50
  - series: 'controller_runtime_reconcile_errors_total{job="c",instance="a",controller="invalid"}'
    values: 0+1x50
  - series: 'controller_runtime_terminal_reconcile_errors_total{job="c",instance="a",controller="invalid"}'
    values: 0+1x50
  - series: 'controller_runtime_reconcile_errors_total{job="other",instance="a",controller="x"}'
    values: 0+1x50
  - series: 'controller_runtime_terminal_reconcile_errors_total{job="other",instance="a",controller="x"}'
    values: 0x50
  alert_rule_test:
  - alertname: CoracleReconcileFailing
    eval_time: 40m
    exp_alerts:
    - exp_labels: {job: c, controller: x, severity: warning}
      exp_annotations: {summary: The x controller keeps retrying work that fails.}

- name: a backlog that does not drain
  interval: 1m
  input_series:
  - *a
  - {series: 'workqueue_depth{job="c",instance="a",controller="x"}', values: 500x20}
  - {series: 'workqueue_depth{job="c",instance="a",controller="z"}', values: 5000x10 0x10}
  - {series: 'workqueue_depth{job="other",instance="a",controller="x"}', values: 500x20}
  alert_rule_test:
  - alertname: CoracleQueueBacklog
    eval_time: 20m
    exp_alerts:
    - exp_labels: {job: c, controller: x, severity: warning}
      exp_annotations: {summary: 500 objects wait for the x controller.}

- name: conflicts are not failed requests
  interval: 1m
  input_series:
  - *a
  - {series: 'rest_client_requests_total{job="c",instance="a",code="200"}', values: 0+10x60}
  - {series: 'rest_client_requests_total{job="c",instance="a",code="409"}', values: 0+10x60}
  - {series: 'rest_client_requests_total{job="c",instance="a",code="503"}', values: 0x20 0+10x40}
  - {series: 'rest_client_requests_total{job="c",instance="a",code="<error>"}', values: 0x20 0+10x40}
  - {series: 'rest_client_requests_total{job="other",instance="a",code="503"}', values: 0+10x60}
  alert_rule_test:
  - {alertname: CoracleRequestsFailing, eval_time: 20m}
  - alertname: CoracleRequestsFailing
    eval_time: 45m
    exp_alerts:
    - exp_labels: {job: c, severity: warning}
      exp_annotations: {summary: 50% of requests to the API server fail.}

- name: a suspension that was forgotten
  interval: 4m
  input_series:
  - {series: 'coracle_suspended_objects{job="c",controller="x"}', values: 2x400}
  - {series: 'coracle_suspended_objects{job="c",controller="z"}', values: 0x400}
  alert_rule_test:
  - {alertname: CoracleLeftSuspended, eval_time: 23h}
  - alertname: CoracleLeftSuspended
    eval_time: 25h
    exp_alerts:
    - exp_labels: {job: c, controller: x, severity: info}
      exp_annotations: {summary: The x controller has had suspended objects for a day.}

- name: a service that goes from bad to worse
  interval: 1m
  input_series:
  - series: 'coracle_appservice_status{namespace="shop",service_id="web",status="some_abnormal"}'
    values: 1x5 stale
  - series: 'coracle_appservice_status{namespace="shop",service_id="web",status="abnormal"}'
    values: _x6 1x10
  - series: 'coracle_appservice_status{namespace="shop",service_id="db",status="running"}'
    values: 1x20
  alert_rule_test:
  - alertname: CoracleAppServiceAbnormal
    eval_time: 11m
    exp_alerts:
    - exp_labels: {namespace: shop, service_id: web, severity: warning}
      exp_annotations: {summary: The app service shop/web is failing.}

- name: a set that fails for one reason and then another, beside one that is only slow
  interval: 1m
  input_series:
  - series: 'coracle_yurtappset_health{namespace="shop",yurtappset="pos",health="Failed",reason="NoTargets"}'
    values: 1x2 stale
  - series: 'coracle_yurtappset_health{namespace="shop",yurtappset="pos",health="Failed",reason="PoolsFailing"}'
    values: _x3 1x10
  - series: 'coracle_yurtappset_health{namespace="shop",yurtappset="db",health="Progressing",reason="PoolsProgressing"}'
    values: 1x20
  alert_rule_test:
  - {alertname: CoracleYurtAppSetStalled, eval_time: 4m}
  - alertname: CoracleYurtAppSetStalled
    eval_time: 6m
    exp_alerts:
    - exp_labels: {namespace: shop, yurtappset: pos, severity: warning}
      exp_annotations: {summary: The YurtAppSet shop/pos needs help.}

- name: a halt and a rollback fire at once, and a wait for approval never
  interval: 1m
  input_series:
  - series: 'coracle_rollout_phase{namespace="shop",kind="YurtAppSet",name="pos",phase="Halted"}'
    values: _x3 1x10
  - series: 'coracle_rollout_phase{namespace="shop",kind="Deployable",name="pos",phase="RolledBack"}'
    values: _x3 1x10
  - series: 'coracle_rollout_phase{namespace="shop",kind="Deployable",name="db",phase="AwaitingApproval"}'
    values: 1x20
  alert_rule_test:
  - {alertname: CoracleRolloutHalted, eval_time: 2m}
  - alertname: CoracleRolloutHalted
    eval_time: 4m
    exp_alerts:
    - exp_labels: {namespace: shop, kind: YurtAppSet, name: pos, severity: warning}
      exp_annotations: {summary: The rollout of the YurtAppSet shop/pos has halted.}
    - exp_labels: {namespace: shop, kind: Deployable, name: pos, severity: warning}
      exp_annotations: {summary: The rollout of the Deployable shop/pos has halted.}

- name: a hold that lasts, beside one that ends
  interval: 1m
  input_series:
  - series: 'coracle_rollout_phase{namespace="shop",kind="YurtAppSet",name="pos",phase="Held"}'
    values: 1x20
  - series: 'coracle_rollout_phase{namespace="shop",kind="YurtAppSet",name="db",phase="Held"}'
    values: 1x5 stale
  alert_rule_test:
  - {alertname: CoracleRolloutHeld, eval_time: 9m}
  - alertname: CoracleRolloutHeld
    eval_time: 11m
    exp_alerts:
    - exp_labels: {namespace: shop, kind: YurtAppSet, name: pos, severity: warning}
      exp_annotations: {summary: The rollout of the YurtAppSet shop/pos is held.}
