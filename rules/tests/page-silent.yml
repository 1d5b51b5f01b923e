# Generated from tools/rules. To change a setting, see docs/alerts.md.
# Each test asks for the first and the last minute at which an alert fired, and for how many times.
rule_files:
  - ../kube-limbo.rules.yml
evaluation_interval: 1m
tests:
  - name: LimboOrphansClimbing is silent for nine pods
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
        values: _x30 9+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for 12,000 leftover pods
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
      - series: limbo_leftover_pods{namespace="shop", owner_kind="Deployment", owner_name="web", reason="Evicted", job="any-name", instance="a"}
        values: _x30 12000+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for workers that outlive their leader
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
      - series: limbo_stuck_pods{namespace="airflow", owner_kind="AirflowDag", owner_name="etl", reason="LeaderEnded", job="any-name", instance="a"}
        values: _x30 500+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a long queue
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
      - series: limbo_pending_timeout_pods{namespace="airflow", owner_kind="AirflowDag", owner_name="etl", reason="Queued", job="any-name", instance="a"}
        values: _x30 500+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for six pods seen by two replicas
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
        values: _x30 6+0x40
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
        values: _x30 6+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a spike that passes in twenty minutes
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
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 200+0x19 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[81m]))
        eval_time: 80m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a draining backlog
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
        values: 300-1x70
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: -777600+0x70
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a first install with an old backlog
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: _x20 1+0x50
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: _x20 1200+0x50
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: _x20 1+0x50
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: _x20 0+0x50
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: _x20 0+0x50
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: _x20 1+0x1 0+0x48
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: _x22 0+0x48
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: _x22 1+0x48
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x22 300+0x48
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x22 -777600+0x48
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a newly watched namespace with an old backlog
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
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: _x30 1+0x40
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 300+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 -777600+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for an exporter restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x29 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x29 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x29 stale
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: 300+0x29 stale
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: -777600+0x29 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x33 1+0x37
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x33 1980+0x37
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x33 1+0x37
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x33 0+0x37
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x33 0+0x37
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x33 1 0+0x36
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x34 0+0x36
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x34 1+0x36
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x34 300+0x36
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="b"}
        values: _x34 -777600+0x36
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for an outage of an hour
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x29 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x29 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x29 stale
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: 300+0x29 stale
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: -777600+0x29 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x90 1+0x40
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x90 5400+0x40
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x90 1+0x40
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x90 0+0x40
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x90 0+0x40
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x90 1 0+0x39
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x91 0+0x39
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x91 1+0x39
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x91 300+0x39
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="b"}
        values: _x91 -777600+0x39
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[131m]))
        eval_time: 130m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for missed scrapes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: _x2 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: _x2 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: _x2 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: _x2 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: _x2 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: _x2 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: _x2 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale _x1 0+0x4 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: _x2 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale _x1 1+0x4 stale
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x2 300+0x4 stale _x1 300+0x4 stale _x1 300+0x4 stale _x1 300+0x4 stale _x1 300+0x4 stale _x1 300+0x4 stale _x1 300+0x4 stale _x1 300+0x4 stale _x1 300+0x4 stale _x1 300+0x4 stale
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x2 -777600+0x4 stale _x1 -777600+0x4 stale _x1 -777600+0x4 stale _x1 -777600+0x4 stale _x1 -777600+0x4 stale _x1 -777600+0x4 stale _x1 -777600+0x4 stale _x1 -777600+0x4 stale _x1 -777600+0x4 stale _x1 -777600+0x4 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a second replica that comes and goes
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
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x90
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: 300+0x90
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: -777600+0x90
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x20 1+0x39 stale
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x20 1200+0x39 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x20 1+0x39 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x20 0+0x39 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x20 0+0x39 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x20 0+0x39 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x20 0+0x39 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x20 1+0x39 stale
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x20 300+0x39 stale
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="b"}
        values: _x20 -777600+0x39 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[91m]))
        eval_time: 90m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a count that dips for five minutes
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
        values: 300+0x24 1+0x4 300+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: -777600+0x70
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for an upgrade that reveals an old backlog
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x29 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x29 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x29 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x31 1+0x39
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x31 1860+0x39
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x31 1+0x39
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x31 0+0x39
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x31 0+0x39
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x31 1 0+0x38
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x32 0+0x38
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x32 1+0x38
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x32 300+0x38
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="b"}
        values: _x32 -777600+0x38
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a rolling change of configuration that reveals more of an old backlog
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x39 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x39 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x39 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x39 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x39 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x39 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x39 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x39 stale
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: 2+0x39 stale
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: -777600+0x39 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x24 1+0x56
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x24 1440+0x56
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x24 1+0x56
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x24 0+0x56
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x24 0+0x56
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x24 1+0x5 0+0x50
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x30 0+0x50
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x30 1+0x50
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x30 300+0x50
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="b"}
        values: _x30 -777600+0x50
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[81m]))
        eval_time: 80m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a restart in place that reveals more of an old backlog
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x70
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x29 1800+0x40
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
        values: 2+0x29 300+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: -777600+0x70
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for an old backlog revealed after an outage of an hour
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x29 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x29 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x29 stale
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: 2+0x29 stale
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: -777600+0x29 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x90 1+0x40
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x90 5400+0x40
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x90 1+0x40
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x90 0+0x40
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x90 0+0x40
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x90 0+0x40
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x90 0+0x40
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x90 1+0x40
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="b"}
        values: _x90 300+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="b"}
        values: _x90 -777600+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[131m]))
        eval_time: 130m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for an old backlog revealed with no restart, as when an annotation is removed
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
        values: _x30 300+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="awx", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 -777600+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for old backlogs revealed thinly over many namespaces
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
      - series: limbo_namespace_info{namespace="a", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_namespace_info{namespace="b", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_namespace_info{namespace="c", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_namespace_info{namespace="d", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_namespace_info{namespace="e", job="any-name", instance="a"}
        values: 1+0x70
      - series: limbo_notready_main_terminated_pods{namespace="a", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 8+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="a", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 -172800+0x40
      - series: limbo_notready_main_terminated_pods{namespace="b", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 8+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="b", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 -172800+0x40
      - series: limbo_notready_main_terminated_pods{namespace="c", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 8+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="c", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 -172800+0x40
      - series: limbo_notready_main_terminated_pods{namespace="d", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 8+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="d", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 -172800+0x40
      - series: limbo_notready_main_terminated_pods{namespace="e", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 8+0x40
      - series: limbo_oldest_since_timestamp_seconds{namespace="e", condition="main-terminated", job="any-name", instance="a"}
        values: _x30 -172800+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a leak that remediation keeps up with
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
        values: _x1 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale 8+8x3 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[101m]))
        eval_time: 100m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a bad image whose pods remediation deletes after their hour
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x180
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x180
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 0+0x180
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 1+0x180
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x180
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x180
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x180
      - series: limbo_namespace_info{namespace="airflow", team="data", job="any-name", instance="a"}
        values: 1+0x180
      - series: limbo_pending_timeout_pods{namespace="airflow", owner_kind="AirflowDag", owner_name="etl", reason="ImagePull", job="any-name", instance="a"}
        values: _x16 1+1x45 46+0x118
      - series: limbo_oldest_since_timestamp_seconds{namespace="airflow", condition="pending-timeout", job="any-name", instance="a"}
        values: _x16 60+0x46 120+60x117
      - series: limbo_remediations_total{namespace="airflow", condition="pending-timeout", action="delete-pod", outcome="done", job="any-name", instance="a"}
        values: _x16 0+0x45 1+1x118
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[181m]))
        eval_time: 180m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a large burst that remediation drains at the pace of its budget
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x120
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 1+0x120
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x120
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x120
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 3000+0x9 2900+0x9 2800+0x9 2700+0x9 2600+0x9 2500+0x9 2400+0x9 2300+0x9 2200+0x9 2100
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[121m]))
        eval_time: 120m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a crash-looping Deployment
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
      - series: limbo_stuck_pods{namespace="shop", owner_kind="Deployment", owner_name="web", reason="CrashLoop", job="any-name", instance="a"}
        values: _x30 80+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a Deployment rolled out with a bad image or a failing init container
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
      - series: limbo_pending_timeout_pods{namespace="shop", owner_kind="Deployment", owner_name="web", reason="ImagePull", job="any-name", instance="a"}
        values: _x30 40+0x40
      - series: limbo_pending_timeout_pods{namespace="shop", owner_kind="Deployment", owner_name="web", reason="InitFailing", job="any-name", instance="a"}
        values: _x30 40+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a service that is not ready, or a lost node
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
      - series: limbo_stuck_pods{namespace="shop", owner_kind="Deployment", owner_name="web", reason="NotReady", job="any-name", instance="a"}
        values: _x30 40+0x40
      - series: limbo_stuck_pods{namespace="shop", owner_kind="Deployment", owner_name="web", reason="NodeNotReady", job="any-name", instance="a"}
        values: _x30 40+0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for pods that queue for capacity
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
      - series: limbo_pending_timeout_pods{namespace="airflow", owner_kind="AirflowDag", owner_name="etl", reason="Unschedulable", job="any-name", instance="a"}
        values: _x1 5+5x69
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[71m]))
        eval_time: 70m
        exp_samples: []
  - name: LimboOrphansClimbing is silent for a namespace that is deleted with its burst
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
        values: 1+0x49 stale
      - series: limbo_notready_main_terminated_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", reason="Succeeded", job="any-name", instance="a"}
        values: _x30 50+0x19 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}[81m]))
        eval_time: 80m
        exp_samples: []
