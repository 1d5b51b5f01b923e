# Generated from tools/rules. To change a setting, see docs/alerts.md.
# Each test asks for the first and the last minute at which an alert fired, and for how many times.
rule_files:
  - ../kube-limbo.rules.yml
evaluation_interval: 1m
tests:
  - name: LimboPodsStuck is silent for a healthy cluster
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPodsStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboPodsStuck fires once with two replicas, and resolves with the trouble
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="CrashLoop", job="any-name", instance="a"}
        values: _x5 10+0x24 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="CrashLoop", job="any-name", instance="b"}
        values: _x5 10+0x24 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 29
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPodsStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 10
  - name: LimboPodsStuck stays firing through a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="CrashLoop", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x31 1+0x14
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="CrashLoop", job="any-name", instance="b"}
        values: _x31 10+0x14
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPodsStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboPodsStuck is neither delayed nor broken by missed scrapes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="CrashLoop", job="any-name", instance="a"}
        values: _x5 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPodsStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboPodsStuck does not come back during a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="CrashLoop", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x32 1920+0x13
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x32 1 0+0x12
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x33 0+0x12
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x33 1+0x12
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="CrashLoop", job="any-name", instance="b"}
        values: _x1
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 24
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPodsStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 5
  - name: LimboPodsStuck keeps clusters apart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="CrashLoop", job="any-name", instance="a", cluster="eu"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b", cluster="eu"}
        values: _x31 1+0x14
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="CrashLoop", job="any-name", instance="b", cluster="eu"}
        values: _x31 10+0x14
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPodsStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 26
  - name: LimboPodsStuck fires with no team where the namespace has no info
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="CrashLoop", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="shop", job="any-name", instance="a"}
        values: 1+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPodsStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 26
  - name: LimboPodsStuck keeps its team when the info goes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="CrashLoop", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x11 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPodsStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboPodsStuck moves to a new team once both replicas agree
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="CrashLoop", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="a"}
        values: _x10 1+0x35
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="CrashLoop", job="any-name", instance="b"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="b"}
        values: _x25 1+0x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 40
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPodsStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 24
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPodsStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 5
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 6
  - name: LimboPodsStuck is silent for trouble that passes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="CrashLoop", job="any-name", instance="a"}
        values: _x5 10+0x14 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPodsStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboMainTerminated is silent for a healthy cluster
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboMainTerminated", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboMainTerminated fires once with two replicas, and resolves with the trouble
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x5 10+0x24 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x5 10+0x24 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 29
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboMainTerminated", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 10
  - name: LimboMainTerminated stays firing through a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x31 1+0x14
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x31 10+0x14
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboMainTerminated", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboMainTerminated is neither delayed nor broken by missed scrapes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x5 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboMainTerminated", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboMainTerminated does not come back during a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x32 1920+0x13
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x32 1 0+0x12
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x33 0+0x12
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x33 1+0x12
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x1
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 24
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboMainTerminated", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 5
  - name: LimboMainTerminated keeps clusters apart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a", cluster="eu"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b", cluster="eu"}
        values: _x31 1+0x14
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b", cluster="eu"}
        values: _x31 10+0x14
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboMainTerminated", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 26
  - name: LimboMainTerminated fires with no team where the namespace has no info
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="shop", job="any-name", instance="a"}
        values: 1+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboMainTerminated", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 26
  - name: LimboMainTerminated keeps its team when the info goes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x11 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboMainTerminated", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboMainTerminated moves to a new team once both replicas agree
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="a"}
        values: _x10 1+0x35
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="b"}
        values: _x25 1+0x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 40
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboMainTerminated", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 24
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboMainTerminated", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 5
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 6
  - name: LimboMainTerminated is silent for trouble that passes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x5 10+0x14 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboMainTerminated", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboPendingTimeout is silent for a healthy cluster
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboPendingTimeout fires once with two replicas, and resolves with the trouble
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="a"}
        values: _x5 10+0x24 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="b"}
        values: _x5 10+0x24 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 29
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 10
  - name: LimboPendingTimeout stays firing through a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x31 1+0x14
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="b"}
        values: _x31 10+0x14
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboPendingTimeout is neither delayed nor broken by missed scrapes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="a"}
        values: _x5 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboPendingTimeout does not come back during a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x32 1920+0x13
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x32 1 0+0x12
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x33 0+0x12
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x33 1+0x12
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="b"}
        values: _x1
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 24
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 5
  - name: LimboPendingTimeout keeps clusters apart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="a", cluster="eu"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b", cluster="eu"}
        values: _x31 1+0x14
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="b", cluster="eu"}
        values: _x31 10+0x14
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 26
  - name: LimboPendingTimeout fires with no team where the namespace has no info
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="shop", job="any-name", instance="a"}
        values: 1+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 26
  - name: LimboPendingTimeout keeps its team when the info goes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x11 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboPendingTimeout moves to a new team once both replicas agree
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="a"}
        values: _x10 1+0x35
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="b"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="b"}
        values: _x25 1+0x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 40
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 24
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 5
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 6
  - name: LimboPendingTimeout is silent for trouble that passes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="a"}
        values: _x5 10+0x14 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboFinalizerOrphans is silent for a healthy cluster
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboFinalizerOrphans fires once with two replicas, and resolves with the trouble
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="a"}
        values: _x5 10+0x24 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="b"}
        values: _x5 10+0x24 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 29
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 10
  - name: LimboFinalizerOrphans stays firing through a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x31 1+0x14
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="b"}
        values: _x31 10+0x14
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboFinalizerOrphans is neither delayed nor broken by missed scrapes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="a"}
        values: _x5 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboFinalizerOrphans does not come back during a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x32 1920+0x13
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x32 1 0+0x12
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x33 0+0x12
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x33 1+0x12
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="b"}
        values: _x1
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 24
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 5
  - name: LimboFinalizerOrphans keeps clusters apart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="a", cluster="eu"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b", cluster="eu"}
        values: _x31 1+0x14
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="b", cluster="eu"}
        values: _x31 10+0x14
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 26
  - name: LimboFinalizerOrphans fires with no team where the namespace has no info
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="shop", job="any-name", instance="a"}
        values: 1+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 26
  - name: LimboFinalizerOrphans keeps its team when the info goes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x11 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboFinalizerOrphans moves to a new team once both replicas agree
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="a"}
        values: _x10 1+0x35
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="b"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="b"}
        values: _x25 1+0x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 40
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 24
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 5
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 6
  - name: LimboFinalizerOrphans is silent for trouble that passes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="a"}
        values: _x5 10+0x14 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboFinalizerOrphans", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboLeftoverPods is silent for a healthy cluster
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboLeftoverPods fires once with two replicas, and resolves with the trouble
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="a"}
        values: _x5 10+0x24 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="b"}
        values: _x5 10+0x24 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 29
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 10
  - name: LimboLeftoverPods stays firing through a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x31 1+0x14
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="b"}
        values: _x31 10+0x14
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboLeftoverPods is neither delayed nor broken by missed scrapes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="a"}
        values: _x5 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboLeftoverPods does not come back during a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x32 1920+0x13
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x32 1 0+0x12
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x33 0+0x12
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x33 1+0x12
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="b"}
        values: _x1
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 24
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 5
  - name: LimboLeftoverPods keeps clusters apart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="a", cluster="eu"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b", cluster="eu"}
        values: _x31 1+0x14
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="b", cluster="eu"}
        values: _x31 10+0x14
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 26
  - name: LimboLeftoverPods fires with no team where the namespace has no info
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="shop", job="any-name", instance="a"}
        values: 1+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 26
  - name: LimboLeftoverPods keeps its team when the info goes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x11 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboLeftoverPods moves to a new team once both replicas agree
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="a"}
        values: _x10 1+0x35
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="b"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="b"}
        values: _x25 1+0x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 40
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 24
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 5
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 6
  - name: LimboLeftoverPods is silent for trouble that passes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="a"}
        values: _x5 10+0x14 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboJobStuck is silent for a healthy cluster
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboJobStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboJobStuck fires once with two replicas, and resolves with the trouble
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="NoPods", job="any-name", instance="a"}
        values: _x5 10+0x24 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="NoPods", job="any-name", instance="b"}
        values: _x5 10+0x24 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 29
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboJobStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 10
  - name: LimboJobStuck stays firing through a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="NoPods", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x31 1+0x14
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="NoPods", job="any-name", instance="b"}
        values: _x31 10+0x14
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboJobStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboJobStuck is neither delayed nor broken by missed scrapes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="NoPods", job="any-name", instance="a"}
        values: _x5 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboJobStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboJobStuck does not come back during a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="NoPods", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x32 1920+0x13
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x32 1 0+0x12
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x33 0+0x12
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x33 1+0x12
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="NoPods", job="any-name", instance="b"}
        values: _x1
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 24
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboJobStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 5
  - name: LimboJobStuck keeps clusters apart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="NoPods", job="any-name", instance="a", cluster="eu"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b", cluster="eu"}
        values: _x31 1+0x14
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="NoPods", job="any-name", instance="b", cluster="eu"}
        values: _x31 10+0x14
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboJobStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation", cluster="eu"}'
            value: 26
  - name: LimboJobStuck fires with no team where the namespace has no info
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="NoPods", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="shop", job="any-name", instance="a"}
        values: 1+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboJobStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job"}'
            value: 26
  - name: LimboJobStuck keeps its team when the info goes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="NoPods", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x11 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboJobStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboJobStuck moves to a new team once both replicas agree
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="NoPods", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="a"}
        values: _x10 1+0x35
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="NoPods", job="any-name", instance="b"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="b"}
        values: _x25 1+0x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 40
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 24
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboJobStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 5
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="apps"}'
            value: 6
  - name: LimboJobStuck is silent for trouble that passes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="NoPods", job="any-name", instance="a"}
        values: _x5 10+0x14 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboJobStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboObjectStuck is silent for a healthy cluster
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboObjectStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboObjectStuck fires once with two replicas, and resolves with the trouble
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="a"}
        values: _x5 10+0x24 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="b"}
        values: _x5 10+0x24 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 29
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboObjectStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 10
  - name: LimboObjectStuck stays firing through a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x31 1+0x14
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="b"}
        values: _x31 10+0x14
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboObjectStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 26
  - name: LimboObjectStuck is neither delayed nor broken by missed scrapes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="a"}
        values: _x5 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboObjectStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 26
  - name: LimboObjectStuck does not come back during a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x32 1920+0x13
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x32 1 0+0x12
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x33 0+0x12
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x33 1+0x12
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="b"}
        values: _x1
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 24
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboObjectStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 5
  - name: LimboObjectStuck keeps clusters apart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="a", cluster="eu"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b", cluster="eu"}
        values: _x31 1+0x14
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="b", cluster="eu"}
        values: _x31 10+0x14
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation", cluster="eu"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation", cluster="eu"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboObjectStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation", cluster="eu"}'
            value: 26
  - name: LimboObjectStuck fires with no team where the namespace has no info
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="shop", job="any-name", instance="a"}
        values: 1+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboObjectStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob"}'
            value: 26
  - name: LimboObjectStuck keeps its team when the info goes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x11 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboObjectStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 26
  - name: LimboObjectStuck moves to a new team once both replicas agree
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="a"}
        values: _x10 1+0x35
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="b"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="b"}
        values: _x25 1+0x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 20
          - labels: '{namespace="awx", kind="CronJob", team="apps"}'
            value: 40
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 24
          - labels: '{namespace="awx", kind="CronJob", team="apps"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboObjectStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 5
          - labels: '{namespace="awx", kind="CronJob", team="apps"}'
            value: 6
  - name: LimboObjectStuck is silent for trouble that passes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="a"}
        values: _x5 10+0x14 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboObjectStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboNamespaceBlocked is silent for a healthy cluster
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboNamespaceBlocked fires once with two replicas, and resolves with the trouble
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="a"}
        values: _x5 10+0x24 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="b"}
        values: _x5 10+0x24 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 29
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 10
  - name: LimboNamespaceBlocked stays firing through a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x31 1+0x14
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="b"}
        values: _x31 10+0x14
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 26
  - name: LimboNamespaceBlocked is neither delayed nor broken by missed scrapes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="a"}
        values: _x5 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 26
  - name: LimboNamespaceBlocked does not come back during a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x32 1920+0x13
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x32 1 0+0x12
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x33 0+0x12
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x33 1+0x12
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="b"}
        values: _x1
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 24
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 5
  - name: LimboNamespaceBlocked keeps clusters apart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="a", cluster="eu"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b", cluster="eu"}
        values: _x31 1+0x14
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="b", cluster="eu"}
        values: _x31 10+0x14
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation", cluster="eu"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation", cluster="eu"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation", cluster="eu"}'
            value: 26
  - name: LimboNamespaceBlocked fires with no team where the namespace has no info
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="shop", job="any-name", instance="a"}
        values: 1+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx"}'
            value: 26
  - name: LimboNamespaceBlocked keeps its team when the info goes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x11 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 26
  - name: LimboNamespaceBlocked moves to a new team once both replicas agree
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="a"}
        values: _x10 1+0x35
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="b"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="b"}
        values: _x25 1+0x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 20
          - labels: '{namespace="awx", team="apps"}'
            value: 40
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 24
          - labels: '{namespace="awx", team="apps"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 5
          - labels: '{namespace="awx", team="apps"}'
            value: 6
  - name: LimboNamespaceBlocked is silent for trouble that passes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="a"}
        values: _x5 10+0x14 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboRemediate is silent for a healthy cluster
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediate", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboRemediate fires once with two replicas, and resolves with the trouble
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x5 10+0x24 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="b"}
        values: _x5 10+0x24 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 5
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 29
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediate", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 25
  - name: LimboRemediate stays firing through a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x24 stale
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x31 1+0x14
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="b"}
        values: _x31 10+0x14
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 5
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediate", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 41
  - name: LimboRemediate is neither delayed nor broken by missed scrapes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: _x1 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0+0x2 stale 0
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: _x1 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1+0x2 stale 1
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x5 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10+0x2 stale 10
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 5
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediate", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 41
  - name: LimboRemediate does not come back during a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x26 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x26 stale
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x32 1920+0x13
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x32 1+0x13
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x32 0+0x13
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x32 1 0+0x12
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x33 0+0x12
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x33 1+0x12
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="b"}
        values: _x1
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 5
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 24
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediate", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 20
  - name: LimboRemediate keeps clusters apart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a", cluster="eu"}
        values: 1+0x24 stale
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a", cluster="eu"}
        values: _x5 10+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: _x30 1800+0x15
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: _x30 1+0x15
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: _x30 0+0x15
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: _x30 1 0+0x14
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: _x31 0+0x14
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b", cluster="eu"}
        values: _x31 1+0x14
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="b", cluster="eu"}
        values: _x31 10+0x14
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="us"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="us"}
        values: 0+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation", cluster="eu"}'
            value: 5
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation", cluster="eu"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediate", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation", cluster="eu"}'
            value: 41
  - name: LimboRemediate fires with no team where the namespace has no info
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="shop", job="any-name", instance="a"}
        values: 1+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated"}'
            value: 5
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediate", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated"}'
            value: 41
  - name: LimboRemediate keeps its team when the info goes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x11 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 5
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediate", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 41
  - name: LimboRemediate moves to a new team once both replicas agree
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="a"}
        values: _x10 1+0x35
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="b"}
        values: _x5 10+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x24 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="b"}
        values: _x25 1+0x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 5
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="apps"}'
            value: 25
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediate", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 24
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="apps"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediate", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="automation"}'
            value: 20
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", team="apps"}'
            value: 21
  - name: LimboPendingTimeout stays one alert when the reason changes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="a"}
        values: _x5 1+0x24 stale
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ConfigError", job="any-name", instance="a"}
        values: _x30 1+0x15
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPendingTimeout", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 26
  - name: LimboJobStuck is silent for a Job whose pods have their own alert
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="PodsInLimbo", job="any-name", instance="a"}
        values: 1+0x45
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboJobStuck", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples: []
  - name: LimboJobStuck fires for a deleted Job that a finalizer holds
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x20
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x20
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x20
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="FinalizerHeld", job="any-name", instance="a"}
        values: 1+0x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[21m:1m]) / 60)
        eval_time: 20m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 15
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[21m:1m]) / 60)
        eval_time: 20m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboJobStuck", alertstate="firing"}[21m]))
        eval_time: 20m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 6
  - name: LimboJobStuck fires for a Job that is short of pods
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x20
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x20
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x20
      - series: limbo_stuck_jobs{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ShortOfPods", job="any-name", instance="a"}
        values: 1+0x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[21m:1m]) / 60)
        eval_time: 20m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 15
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboJobStuck", alertstate="firing"})[21m:1m]) / 60)
        eval_time: 20m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboJobStuck", alertstate="firing"}[21m]))
        eval_time: 20m
        exp_samples:
          - labels: '{namespace="awx", owner_kind="AWX", owner_name="automation-job", team="automation"}'
            value: 6
  - name: LimboObjectStuck fires for each kind, and for an object in no namespace
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x20
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x20
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x20
      - series: limbo_stuck_objects{namespace="awx", kind="KafkaTopic", reason="FinalizerHeld", job="any-name", instance="a"}
        values: 3+0x20
      - series: limbo_stuck_objects{namespace="awx", kind="CronJob", reason="NotScheduling", job="any-name", instance="a"}
        values: 1+0x20
      - series: limbo_stuck_objects{kind="Node", reason="FinalizerHeld", job="any-name", instance="a"}
        values: 1+0x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[21m:1m]) / 60)
        eval_time: 20m
        exp_samples:
          - labels: '{namespace="awx", kind="KafkaTopic", team="automation"}'
            value: 15
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 15
          - labels: '{kind="Node"}'
            value: 15
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboObjectStuck", alertstate="firing"})[21m:1m]) / 60)
        eval_time: 20m
        exp_samples:
          - labels: '{namespace="awx", kind="KafkaTopic", team="automation"}'
            value: 20
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 20
          - labels: '{kind="Node"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboObjectStuck", alertstate="firing"}[21m]))
        eval_time: 20m
        exp_samples:
          - labels: '{namespace="awx", kind="KafkaTopic", team="automation"}'
            value: 6
          - labels: '{namespace="awx", kind="CronJob", team="automation"}'
            value: 6
          - labels: '{kind="Node"}'
            value: 6
  - name: LimboLeftoverPods is silent for a few
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x20
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x20
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x20
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x20
      - series: limbo_leftover_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Evicted", job="any-name", instance="a"}
        values: 9+0x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboLeftoverPods", alertstate="firing"}[21m]))
        eval_time: 20m
        exp_samples: []
  - name: LimboNamespaceBlocked stays one alert when the pods go and something else holds the namespace
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x45
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="a"}
        values: _x5 2+0x24 stale
      - series: limbo_stuck_namespaces{namespace="awx", job="any-name", instance="a"}
        values: _x30 1+0x15
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x45
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x45
      - series: limbo_blocked_namespace_pods{namespace="awx", job="any-name", instance="b"}
        values: _x5 2+0x24 stale
      - series: limbo_stuck_namespaces{namespace="awx", job="any-name", instance="b"}
        values: _x30 1+0x15
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"})[46m:1m]) / 60)
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 45
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNamespaceBlocked", alertstate="firing"}[46m]))
        eval_time: 45m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 26
