# Generated from tools/rules. To change a setting, see docs/alerts.md.
# Each test asks for the first and the last minute at which an alert fired, and for how many times.
rule_files:
  - ../kube-limbo.rules.yml
evaluation_interval: 1m
tests:
  - name: LimboOrphansClimbing fires for a burst, from no series at all
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x70
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 50+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 1500+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 70
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 16
  - name: LimboOrphansClimbing fires for a burst of ContainerDied
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ContainerDied", job="any-name", instance="a"}
        values: _x30 10+0x30
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 6
  - name: LimboOrphansClimbing fires for a burst of Overdue
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Overdue", job="any-name", instance="a"}
        values: _x30 10+0x30
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 6
  - name: LimboOrphansClimbing fires for a burst of StillRunning
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="StillRunning", job="any-name", instance="a"}
        values: _x30 10+0x30
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 6
  - name: LimboOrphansClimbing fires for a burst that comes as an old finished pod turns leftover
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 50+0x30
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 1500+0x30
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="leftover", job="any-name", instance="a"}
        values: _x30 -86400+0x30
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 6
  - name: LimboOrphansClimbing passes to a new team with no gap
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x90
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x90
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x90
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x90
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x90
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x90
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x90
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 50+0x60
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 1500+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x59 stale
      - series: limbo_namespace_info{namespace="awx", team="apps", job="any-name", instance="a"}
        values: _x60 1+0x30
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[91m:1m]) / 60)
        eval_time: 90m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
          - labels: '{namespace="awx", team="apps"}'
            value: 75
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[91m:1m]) / 60)
        eval_time: 90m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 74
          - labels: '{namespace="awx", team="apps"}'
            value: 90
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[91m]))
        eval_time: 90m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 20
          - labels: '{namespace="awx", team="apps"}'
            value: 16
  - name: LimboOrphansClimbing fires for a burst on top of an old backlog
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x70
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: 400+0x29 412+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: -777600+0x70
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 70
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 16
  - name: LimboOrphansClimbing fires for a burst in a namespace made minutes earlier
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x70
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: _x24 1+0x46
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 50+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 1500+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 70
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 16
  - name: LimboOrphansClimbing fires for a pod a minute
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x70
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x21 1+1x49
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 70
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 16
  - name: LimboOrphansClimbing adds up the conditions
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x70
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 3+0x40
      - series: limbo_pending_timeout_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="ImagePull", job="any-name", instance="a"}
        values: _x30 3+0x40
      - series: limbo_stuck_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Terminating", job="any-name", instance="a"}
        values: _x30 2+0x40
      - series: limbo_finalizer_orphan_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="JobGone", job="any-name", instance="a"}
        values: _x30 2+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 70
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 16
  - name: LimboOrphansClimbing fires once for a leak spread over many short-lived owners
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x80
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x80
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x80
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x80
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x80
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x80
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x80
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x80
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-0", reason="Succeeded", job="any-name", instance="a"}
        values: _x12 1+0x68
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-1", reason="Succeeded", job="any-name", instance="a"}
        values: _x14 1+0x66
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-2", reason="Succeeded", job="any-name", instance="a"}
        values: _x16 1+0x64
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-3", reason="Succeeded", job="any-name", instance="a"}
        values: _x18 1+0x62
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-4", reason="Succeeded", job="any-name", instance="a"}
        values: _x20 1+0x60
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-5", reason="Succeeded", job="any-name", instance="a"}
        values: _x22 1+0x58
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-6", reason="Succeeded", job="any-name", instance="a"}
        values: _x24 1+0x56
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-7", reason="Succeeded", job="any-name", instance="a"}
        values: _x26 1+0x54
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-8", reason="Succeeded", job="any-name", instance="a"}
        values: _x28 1+0x52
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-9", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 1+0x50
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-10", reason="Succeeded", job="any-name", instance="a"}
        values: _x32 1+0x48
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-11", reason="Succeeded", job="any-name", instance="a"}
        values: _x34 1+0x46
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-12", reason="Succeeded", job="any-name", instance="a"}
        values: _x36 1+0x44
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-13", reason="Succeeded", job="any-name", instance="a"}
        values: _x38 1+0x42
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-14", reason="Succeeded", job="any-name", instance="a"}
        values: _x40 1+0x40
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-15", reason="Succeeded", job="any-name", instance="a"}
        values: _x42 1+0x38
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-16", reason="Succeeded", job="any-name", instance="a"}
        values: _x44 1+0x36
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-17", reason="Succeeded", job="any-name", instance="a"}
        values: _x46 1+0x34
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-18", reason="Succeeded", job="any-name", instance="a"}
        values: _x48 1+0x32
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="run-19", reason="Succeeded", job="any-name", instance="a"}
        values: _x50 1+0x30
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[81m:1m]) / 60)
        eval_time: 80m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[81m:1m]) / 60)
        eval_time: 80m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 80
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[81m]))
        eval_time: 80m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 26
  - name: LimboOrphansClimbing fires once for the cluster when a leak is spread thinly over namespaces
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x70
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_namespace_info{namespace="ci-0", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_namespace_info{namespace="ci-1", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_namespace_info{namespace="ci-2", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_namespace_info{namespace="ci-3", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_namespace_info{namespace="ci-4", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_namespace_info{namespace="ci-5", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_namespace_info{namespace="ci-6", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_namespace_info{namespace="ci-7", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_namespace_info{namespace="ci-8", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_namespace_info{namespace="ci-9", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_notready_main_terminated_pods{namespace="ci-0", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 3+0x40
      - series: limbo_notready_main_terminated_pods{namespace="ci-1", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 3+0x40
      - series: limbo_notready_main_terminated_pods{namespace="ci-2", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 3+0x40
      - series: limbo_notready_main_terminated_pods{namespace="ci-3", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 3+0x40
      - series: limbo_notready_main_terminated_pods{namespace="ci-4", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 3+0x40
      - series: limbo_notready_main_terminated_pods{namespace="ci-5", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 3+0x40
      - series: limbo_notready_main_terminated_pods{namespace="ci-6", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 3+0x40
      - series: limbo_notready_main_terminated_pods{namespace="ci-7", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 3+0x40
      - series: limbo_notready_main_terminated_pods{namespace="ci-8", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 3+0x40
      - series: limbo_notready_main_terminated_pods{namespace="ci-9", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 3+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{}'
            value: 70
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples:
          - labels: '{}'
            value: 16
  - name: LimboOrphansClimbing fires for a namespace with no team
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x70
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_namespace_info{namespace="shop", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_stuck_pods{namespace="shop", owner_kind="Deployment", owner_name="web", reason="FinalizerHeld", job="any-name", instance="a"}
        values: _x30 20+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="shop"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="shop"}'
            value: 70
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="shop"}'
            value: 16
  - name: LimboOrphansClimbing fires only for the cluster that leaks
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x70
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x70
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x70
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x70
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x70
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a", cluster="eu"}
        values: 1+0x70
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a", cluster="eu"}
        values: _x30 50+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a", cluster="eu"}
        values: _x30 1500+0x40
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="us"}
        values: 1+0x70
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="us"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="us"}
        values: 1+0x70
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="us"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="us"}
        values: 0+0x70
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="us"}
        values: 0+0x70
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="us"}
        values: 0+0x70
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a", cluster="us"}
        values: 1+0x70
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a", cluster="us"}
        values: 200+0x70
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a", cluster="us"}
        values: -777600+0x70
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation", cluster="eu"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation", cluster="eu"}'
            value: 70
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation", cluster="eu"}'
            value: 16
  - name: LimboOrphansClimbing fires once with two replicas
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x70
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 50+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 1500+0x40
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x70
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x70
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x70
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x70
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x70
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x70
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x30 50+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="b"}
        values: _x30 1500+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 70
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 16
  - name: LimboOrphansClimbing stays firing through a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x59 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x59 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x59 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x59 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x59 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x59 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x59 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x59 stale
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 50+0x29 stale
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 1500+0x29 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x63 1+0x47
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x63 3780+0x47
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x63 1+0x47
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x63 0+0x47
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x63 0+0x47
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x63 1 0+0x46
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x64 0+0x46
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x64 1+0x46
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x64 50+0x46
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="b"}
        values: _x64 1500+0x46
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[111m:1m]) / 60)
        eval_time: 110m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[111m:1m]) / 60)
        eval_time: 110m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 110
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[111m]))
        eval_time: 110m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 56
  - name: LimboOrphansClimbing stays firing through an outage of twenty minutes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x59 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x59 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x59 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x59 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x59 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x59 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x59 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x59 stale
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 50+0x29 stale
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 1500+0x29 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x79 1+0x41
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x79 4740+0x41
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x79 1+0x41
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x79 0+0x41
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x79 0+0x41
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x79 1 0+0x40
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x80 0+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x80 1+0x40
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x80 50+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="b"}
        values: _x80 1500+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[121m:1m]) / 60)
        eval_time: 120m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[121m:1m]) / 60)
        eval_time: 120m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 120
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[121m]))
        eval_time: 120m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 66
  - name: LimboOrphansClimbing is not delayed by a restart while pending
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x44 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x44 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x44 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x44 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x44 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x44 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x44 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x44 stale
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 50+0x14 stale
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 1500+0x14 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x48 1+0x22
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x48 2880+0x22
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x48 1+0x22
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x48 0+0x22
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x48 0+0x22
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x48 1 0+0x21
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x49 0+0x21
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x49 1+0x21
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x49 50+0x21
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="b"}
        values: _x49 1500+0x21
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 70
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 16
  - name: LimboOrphansClimbing is neither delayed nor broken by missed scrapes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: _x1 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x1
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: _x1 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x1
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: _x1 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x1
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: _x1 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x1
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: _x1 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x1
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: _x1 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x1
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: _x1 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x5 stale 0+0x1
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: _x1 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x5 stale 1+0x1
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 50+0x4 stale 50+0x5 stale 50+0x5 stale 50+0x5 stale 50+0x5 stale 50+0x5 stale 50+0x5 stale 50+0x5 stale 50+0x5 stale 50+0x5 stale 50+0x1
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 1500+0x4 stale 1500+0x5 stale 1500+0x5 stale 1500+0x5 stale 1500+0x5 stale 1500+0x5 stale 1500+0x5 stale 1500+0x5 stale 1500+0x5 stale 1500+0x5 stale 1500+0x1
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[101m:1m]) / 60)
        eval_time: 100m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[101m:1m]) / 60)
        eval_time: 100m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 100
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[101m]))
        eval_time: 100m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 46
  - name: LimboOrphansClimbing fires for a burst of young pods that came while the exporter was down
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x21 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x21 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x21 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x21 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x21 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x21 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x21 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x21 stale
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x1
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x1
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x29 1+0x41
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x29 1740+0x41
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x29 1+0x41
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x29 0+0x41
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x29 0+0x41
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x29 1 0+0x40
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x30 0+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x30 1+0x40
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x30 50+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="b"}
        values: _x30 1500+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 47
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 70
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 24
  - name: LimboOrphansClimbing fires for a leak that goes on after a first install
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: 300+1x60
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: -777600+0x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 36
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 25
  - name: LimboOrphansClimbing fires for a burst after a revealed backlog has been cleared
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x120
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x120
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x120
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x20 500+0x19 stale _x39 15+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x20 -777600+0x19 stale _x39 4500+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[121m:1m]) / 60)
        eval_time: 120m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 105
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[121m:1m]) / 60)
        eval_time: 120m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 120
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[121m]))
        eval_time: 120m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 16
  - name: LimboOrphansClimbing fires for a leak that outruns remediation
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x100
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 1+0x100
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x100
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x1 3+3x8 10+3x9 20+3x9 30+3x9 40+3x9 50+3x9 60+3x9 70+3x9 80+3x9 90+3x9 100
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[101m:1m]) / 60)
        eval_time: 100m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 29
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[101m:1m]) / 60)
        eval_time: 100m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 100
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[101m]))
        eval_time: 100m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 72
  - name: LimboOrphansClimbing fires for a bad image as for any burst in dry run
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x70
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x70
      - series: limbo_namespace_info{namespace="airflow", team="data", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_pending_timeout_pods{namespace="airflow", owner_kind="AirflowDag", owner_name="etl", reason="ImagePull", job="any-name", instance="a"}
        values: _x30 40+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="airflow", condition="pending-timeout", job="any-name", instance="a"}
        values: _x30 900+0x40
      - series: limbo_remediations_total{namespace="airflow", condition="pending-timeout", action="delete-pod", outcome="done", job="any-name", instance="a"}
        values: _x30 0+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="airflow", team="data"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[71m:1m]) / 60)
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="airflow", team="data"}'
            value: 70
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples:
          - labels: '{namespace="airflow", team="data"}'
            value: 16
  - name: LimboOrphansClimbing fires for a bad image under enforce once remediation is overdue
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x140
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x140
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 0+0x140
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 1+0x140
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x140
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x140
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x140
      - series: limbo_namespace_info{namespace="airflow", team="data", job="any-name", instance="a"}
        values: 1+0x140
      - series: limbo_pending_timeout_pods{namespace="airflow", owner_kind="AirflowDag", owner_name="etl", reason="ImagePull", job="any-name", instance="a"}
        values: _x30 40+0x110
      - series: limbo_oldest_since_timestamp_seconds{namespace="airflow", condition="pending-timeout", job="any-name", instance="a"}
        values: _x30 900+0x110
      - series: limbo_remediations_total{namespace="airflow", condition="pending-timeout", action="delete-pod", outcome="done", job="any-name", instance="a"}
        values: _x30 0+0x110
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[141m:1m]) / 60)
        eval_time: 140m
        exp_samples:
          - labels: '{namespace="airflow", team="data"}'
            value: 130
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[141m:1m]) / 60)
        eval_time: 140m
        exp_samples:
          - labels: '{namespace="airflow", team="data"}'
            value: 140
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[141m]))
        eval_time: 140m
        exp_samples:
          - labels: '{namespace="airflow", team="data"}'
            value: 11
  - name: LimboOrphansClimbing stays one page when a part is deleted by hand
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x120
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x120
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x120
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 80+0x39 50+0x50
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[121m:1m]) / 60)
        eval_time: 120m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[121m:1m]) / 60)
        eval_time: 120m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 120
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[121m]))
        eval_time: 120m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 66
  - name: LimboOrphansClimbing stays one page for a count that hovers around the threshold
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x130
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x130
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x130
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x130
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x130
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x130
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x130
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x130
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 11+0x29 8+0x29 11+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[131m:1m]) / 60)
        eval_time: 130m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[131m:1m]) / 60)
        eval_time: 130m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 130
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[131m]))
        eval_time: 130m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 76
  - name: LimboOrphansClimbing stays one page for a cluster whose count hovers around the threshold
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x100
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x100
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_namespace_info{namespace="ci-0", job="any-name", instance="a"}
        values: 1+0x100
      - series: limbo_namespace_info{namespace="ci-1", job="any-name", instance="a"}
        values: 1+0x100
      - series: limbo_namespace_info{namespace="ci-2", job="any-name", instance="a"}
        values: 1+0x100
      - series: limbo_namespace_info{namespace="ci-3", job="any-name", instance="a"}
        values: 1+0x100
      - series: limbo_namespace_info{namespace="ci-4", job="any-name", instance="a"}
        values: 1+0x100
      - series: limbo_notready_main_terminated_pods{namespace="ci-0", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 6+0x29 5+0x40
      - series: limbo_notready_main_terminated_pods{namespace="ci-1", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 6+0x29 5+0x40
      - series: limbo_notready_main_terminated_pods{namespace="ci-2", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 6+0x29 5+0x40
      - series: limbo_notready_main_terminated_pods{namespace="ci-3", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 6+0x29 5+0x40
      - series: limbo_notready_main_terminated_pods{namespace="ci-4", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 6+0x29 5+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[101m:1m]) / 60)
        eval_time: 100m
        exp_samples:
          - labels: '{}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[101m:1m]) / 60)
        eval_time: 100m
        exp_samples:
          - labels: '{}'
            value: 100
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[101m]))
        eval_time: 100m
        exp_samples:
          - labels: '{}'
            value: 46
  - name: LimboOrphansClimbing resolves a quarter of an hour after a clean-up
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x100
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x100
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x100
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x100
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 50+0x39 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[101m:1m]) / 60)
        eval_time: 100m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 55
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"})[101m:1m]) / 60)
        eval_time: 100m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 84
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[101m]))
        eval_time: 100m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 30
