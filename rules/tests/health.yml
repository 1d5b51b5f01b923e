# Generated from tools/rules. To change a setting, see docs/alerts.md.
# Each test asks for the first and the last minute at which an alert fired, and for how many times.
rule_files:
  - ../kube-limbo.rules.yml
evaluation_interval: 1m
tests:
  - name: LimboExporterDown fires when the exporter is gone, until it is back
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x40 1+0x20
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x40 2400+0x20
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x40 1+0x20
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x40 0+0x20
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x40 0+0x20
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x40 1 0+0x19
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x41 0+0x19
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboExporterDown", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 15
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboExporterDown", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 39
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboExporterDown", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 25
  - name: LimboExporterDown fires when the exporter was never scraped
    interval: 1m
    input_series: []
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboExporterDown", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 5
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboExporterDown", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboExporterDown", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 56
  - name: LimboExporterDown fires for one cluster of two
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x9 stale
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x9 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x9 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x9 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x9 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x9 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x9 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="us"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="us"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="us"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="us"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="us"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="us"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="us"}
        values: 0+0x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboExporterDown", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 15
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboExporterDown", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboExporterDown", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 46
  - name: LimboExporterDown is silent for a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x13 1+0x47
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x13 780+0x47
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x13 1+0x47
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x13 0+0x47
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x13 0+0x47
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x13 1 0+0x46
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x14 0+0x46
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboExporterDown", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboExporterDown is silent while one replica answers
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x9 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x9 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboExporterDown", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboDataStale fires once for two replicas
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="jobs", job="any-name", instance="a", cluster="eu"}
        values: 0+0x9 1+0x50
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="jobs", job="any-name", instance="b", cluster="eu"}
        values: 0+0x9 1+0x50
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboDataStale", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboDataStale", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboDataStale", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 41
  - name: LimboDataStale fires for one stale replica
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
      - series: limbo_watch_stale{resource="jobs", job="any-name", instance="a"}
        values: 0+0x9 1+0x50
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboDataStale", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboDataStale", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboDataStale", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 41
  - name: LimboDataStale fires until a first sync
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
        values: 1+0x29 0+0x30
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: _x30 0+0x30
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboDataStale", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 10
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboDataStale", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 29
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboDataStale", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 20
  - name: LimboDataStale stays firing through a restart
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
      - series: limbo_watch_stale{resource="jobs", job="any-name", instance="a"}
        values: 0+0x9 1+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x34 1+0x26
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x34 2040+0x26
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x34 1+0x26
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x34 0+0x26
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x34 0+0x26
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x34 1 0+0x25
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x35 0+0x25
      - series: limbo_watch_stale{resource="jobs", job="any-name", instance="b"}
        values: _x35 1+0x25
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboDataStale", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 20
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboDataStale", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboDataStale", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 41
  - name: LimboDataStale is silent for a start that takes minutes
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
        values: 1+0x7 0+0x52
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: _x8 0+0x52
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboDataStale", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboRemediationIdle fires once when no alert arrives
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a", cluster="eu"}
        values: _x10 3+0x50
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="b", cluster="eu"}
        values: _x10 3+0x50
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 25
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 36
  - name: LimboRemediationIdle fires when every alert is refused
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
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x10 3+0x50
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_webhook_requests_total{code="401", job="any-name", instance="a"}
        values: 0+0x10 1+1x49
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 25
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 36
  - name: LimboRemediationIdle fires when alerts stop arriving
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
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x10 3+0x50
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="a"}
        values: 0+0x10 1+1x9 10+0x39
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 50
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 11
  - name: LimboRemediationIdle stays firing through a restart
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
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x10 3+0x19 stale
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="a"}
        values: 0+0x29 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x34 1+0x26
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x34 2040+0x26
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x34 1+0x26
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x34 0+0x26
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x34 0+0x26
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x34 1 0+0x25
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x35 0+0x25
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x35 1+0x25
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="b"}
        values: _x35 3+0x25
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="b"}
        values: _x35 0+0x25
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 25
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 36
  - name: LimboRemediationIdle is silent when alerts reach either replica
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
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x10 3+0x50
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x60
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="b"}
        values: _x10 3+0x50
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="b"}
        values: 0+0x11 1+1x48
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboRemediationIdle is silent while alerts arrive for pods that a guard keeps refusing
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x10 3+0x50
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="a"}
        values: 0+0x10 1+1x49
      - series: limbo_remediations_total{namespace="awx", condition="main-terminated", action="delete-pod", outcome="done", job="any-name", instance="a"}
        values: 0+0x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboRemediationIdle is silent when the trigger is watch
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x10 3+0x50
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_trigger{trigger="alert", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_trigger{trigger="watch", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: 1+0x60
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="b"}
        values: _x10 3+0x50
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_remediation_trigger{trigger="alert", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_remediation_trigger{trigger="watch", job="any-name", instance="b"}
        values: 1+0x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboRemediationIdle fires for an exporter that waits for alerts, beside one that does not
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
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x10 3+0x50
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_trigger{trigger="alert", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediation_trigger{trigger="watch", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_remediation_trigger{trigger="alert", job="any-name", instance="b"}
        values: 0+0x60
      - series: limbo_remediation_trigger{trigger="watch", job="any-name", instance="b"}
        values: 1+0x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 25
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 36
  - name: LimboRemediate is silent when the trigger is watch
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x10 3+0x50
      - series: limbo_remediation_trigger{trigger="alert", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_trigger{trigger="watch", job="any-name", instance="a"}
        values: 1+0x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediate", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboRemediationIdle is silent when nothing is due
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
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="a"}
        values: 0+0x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboRemediationIdle is silent when remediation is disabled
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x10 3+0x50
      - series: limbo_webhook_requests_total{code="202", job="any-name", instance="a"}
        values: 0+0x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationIdle", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboRemediationFailing fires for repeated failures
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediations_total{namespace="awx", condition="main-terminated", action="delete-pod", outcome="failed", job="any-name", instance="a", cluster="eu"}
        values: 0+0x20 1+1x39
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediationFailing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu", namespace="awx", team="automation", action="delete-pod"}'
            value: 28
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediationFailing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu", namespace="awx", team="automation", action="delete-pod"}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationFailing", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu", namespace="awx", team="automation", action="delete-pod"}'
            value: 33
  - name: LimboRemediationFailing stays firing through a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x34 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x34 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x34 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x34 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x34 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x34 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x34 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x34 stale
      - series: limbo_remediations_total{namespace="awx", condition="main-terminated", action="delete-pod", outcome="failed", job="any-name", instance="a"}
        values: 0+0x20 1+1x13 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x38 1+0x22
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x38 2280+0x22
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x38 1+0x22
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x38 0+0x22
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x38 0+0x22
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x38 0+0x22
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x38 0+0x22
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x38 1+0x22
      - series: limbo_remediations_total{namespace="awx", condition="main-terminated", action="delete-pod", outcome="failed", job="any-name", instance="b"}
        values: _x38 0+0x1 1+1x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediationFailing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation", action="delete-pod"}'
            value: 28
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediationFailing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation", action="delete-pod"}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationFailing", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation", action="delete-pod"}'
            value: 33
  - name: LimboRemediationFailing is silent for a single failure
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
      - series: limbo_remediations_total{namespace="awx", condition="main-terminated", action="delete-pod", outcome="failed", job="any-name", instance="a"}
        values: 0+0x20 1+0x39
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationFailing", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboRemediationFailing is silent for actions that work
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
      - series: limbo_remediations_total{namespace="awx", condition="main-terminated", action="delete-pod", outcome="done", job="any-name", instance="a"}
        values: 0+1x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationFailing", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboBudgetExhausted fires once when every refill is spent at once
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a", cluster="eu"}
        values: _x10 3+0x50
      - series: limbo_remediation_budget_remaining{job="any-name", instance="a", cluster="eu"}
        values: 100+0x9 0+0x8 100 0+0x8 100 0+0x8 100 0+0x8 100 0+0x8 100 0
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="b", cluster="eu"}
        values: _x10 3+0x50
      - series: limbo_remediation_budget_remaining{job="any-name", instance="b", cluster="eu"}
        values: 100+0x9 0+0x8 100 0+0x8 100 0+0x8 100 0+0x8 100 0+0x8 100 0
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboBudgetExhausted", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 40
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboBudgetExhausted", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboBudgetExhausted", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 21
  - name: LimboBudgetExhausted stays firing through a restart
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x44 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x44 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 0+0x44 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 1+0x44 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x44 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x44 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x44 stale
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x44 stale
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x10 3+0x34 stale
      - series: limbo_remediation_budget_remaining{job="any-name", instance="a"}
        values: 100+0x9 0+0x8 100 0+0x8 100 0+0x8 100 0+0x4 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x49 1+0x11
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x49 2940+0x11
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x49 0+0x11
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x49 1+0x11
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x49 0+0x11
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x49 1 0+0x10
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x50 0+0x10
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x50 1+0x10
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="b"}
        values: _x50 3+0x10
      - series: limbo_remediation_budget_remaining{job="any-name", instance="b"}
        values: _x50 0+0x8 100 0
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboBudgetExhausted", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 40
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboBudgetExhausted", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboBudgetExhausted", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 21
  - name: LimboBudgetExhausted is silent for a burst that three budgets cover
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x10 200+0x20 stale
      - series: limbo_remediation_budget_remaining{job="any-name", instance="a"}
        values: 100+0x9 0+0x8 100 0+0x8 100 0+0x8 100 0+0x8 100 0+0x8 100 0
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboBudgetExhausted", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboBudgetExhausted is silent when something else holds pods back
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x10 3+0x50
      - series: limbo_remediation_budget_remaining{job="any-name", instance="a"}
        values: 100+0x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboBudgetExhausted", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboBudgetExhausted is silent in dry run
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
      - series: limbo_remediable_pods{namespace="awx", owner_kind="AWX", owner_name="automation-job", condition="main-terminated", job="any-name", instance="a"}
        values: _x10 3+0x50
      - series: limbo_remediation_budget_remaining{job="any-name", instance="a"}
        values: 100+0x9 0+0x8 100 0+0x8 100 0+0x8 100 0+0x8 100 0+0x8 100 0
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboBudgetExhausted", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboRemediationPaused fires once after a day, until the pause ends
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_paused_since_timestamp_seconds{job="any-name", instance="a", cluster="eu"}
        values: -85800+0x39 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_paused_since_timestamp_seconds{job="any-name", instance="b", cluster="eu"}
        values: -85800+0x39 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediationPaused", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 10
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediationPaused", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 39
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationPaused", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 30
  - name: LimboRemediationPaused stays firing through a restart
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
      - series: limbo_remediation_paused_since_timestamp_seconds{job="any-name", instance="a"}
        values: -85800+0x29 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x34 1+0x26
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x34 2040+0x26
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x34 1+0x26
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x34 0+0x26
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x34 0+0x26
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x34 1 0+0x25
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x35 0+0x25
      - series: limbo_remediation_paused_since_timestamp_seconds{job="any-name", instance="b"}
        values: _x35 -85800+0x25
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboRemediationPaused", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 10
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboRemediationPaused", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationPaused", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 51
  - name: LimboRemediationPaused is silent for a shorter pause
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
      - series: limbo_remediation_paused_since_timestamp_seconds{job="any-name", instance="a"}
        values: -85800+0x9 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboRemediationPaused", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboNamespacePaused fires after a day, through a restart, until the pause ends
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
      - series: limbo_namespace_paused_since_timestamp_seconds{namespace="awx", job="any-name", instance="a"}
        values: -85800+0x29 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x34 1+0x26
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x34 2040+0x26
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x34 1+0x26
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x34 0+0x26
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x34 0+0x26
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x34 1 0+0x25
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x35 0+0x25
      - series: limbo_namespace_info{namespace="awx", team="automation", job="any-name", instance="b"}
        values: _x35 1+0x25
      - series: limbo_namespace_paused_since_timestamp_seconds{namespace="awx", job="any-name", instance="b"}
        values: _x35 -85800+0x14 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboNamespacePaused", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 10
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboNamespacePaused", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 49
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNamespacePaused", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{namespace="awx", team="automation"}'
            value: 40
  - name: LimboNamespacePaused is silent for a shorter pause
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
      - series: limbo_namespace_paused_since_timestamp_seconds{namespace="awx", job="any-name", instance="a"}
        values: -85800+0x9 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNamespacePaused", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboNodeHeld fires once past the expiry, until the reservation goes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_held_nodes{job="any-name", instance="a", cluster="eu"}
        values: 0+0x9 1+0x19 0+0x30
      - series: limbo_node_hold_expiry_timestamp_seconds{node="node-1", job="any-name", instance="a", cluster="eu"}
        values: _x10 720+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_held_nodes{job="any-name", instance="b", cluster="eu"}
        values: 0+0x9 1+0x19 0+0x30
      - series: limbo_node_hold_expiry_timestamp_seconds{node="node-1", job="any-name", instance="b", cluster="eu"}
        values: _x10 720+0x19 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboNodeHeld", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu", node="node-1"}'
            value: 18
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboNodeHeld", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu", node="node-1"}'
            value: 29
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNodeHeld", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu", node="node-1"}'
            value: 12
  - name: LimboNodeHeld stays firing through a restart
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
      - series: limbo_held_nodes{job="any-name", instance="a"}
        values: 0+0x9 1+0x19 stale
      - series: limbo_node_hold_expiry_timestamp_seconds{node="node-1", job="any-name", instance="a"}
        values: _x10 720+0x19 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x34 1+0x26
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x34 2040+0x26
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x34 1+0x26
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x34 0+0x26
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x34 0+0x26
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x34 1 0+0x25
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x35 0+0x25
      - series: limbo_held_nodes{job="any-name", instance="b"}
        values: _x35 1+0x25
      - series: limbo_node_hold_expiry_timestamp_seconds{node="node-1", job="any-name", instance="b"}
        values: _x35 720+0x25
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboNodeHeld", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{node="node-1"}'
            value: 18
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboNodeHeld", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{node="node-1"}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNodeHeld", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{node="node-1"}'
            value: 43
  - name: LimboNodeHeld is silent for a long hold that ends in time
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
      - series: limbo_held_nodes{job="any-name", instance="a"}
        values: 0+0x9 1+0x29 0+0x20
      - series: limbo_node_hold_expiry_timestamp_seconds{node="node-1", job="any-name", instance="a"}
        values: _x10 2400+0x29 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNodeHeld", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboNodeHeld is silent for one hold after another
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
      - series: limbo_held_nodes{job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_node_hold_expiry_timestamp_seconds{node="node-1", job="any-name", instance="a"}
        values: 60+60x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNodeHeld", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboNodeHeld is silent for a hold that the next start removes
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x10 stale
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x10 stale
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 1+0x10 stale
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 0+0x10 stale
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x10 stale
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x10 stale
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x10 stale
      - series: limbo_held_nodes{job="any-name", instance="a"}
        values: 0+0x9 1 stale
      - series: limbo_node_hold_expiry_timestamp_seconds{node="node-1", job="any-name", instance="a"}
        values: _x10 720 stale
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b"}
        values: _x15 1+0x45
      - series: process_start_time_seconds{job="any-name", instance="b"}
        values: _x15 900+0x45
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b"}
        values: _x15 1+0x45
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b"}
        values: _x15 0+0x45
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b"}
        values: _x15 0+0x45
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b"}
        values: _x15 0+0x45
      - series: limbo_pods{condition="stuck", job="any-name", instance="b"}
        values: _x15 0+0x45
      - series: limbo_held_nodes{job="any-name", instance="b"}
        values: _x15 1 0+0x44
      - series: limbo_node_hold_expiry_timestamp_seconds{node="node-1", job="any-name", instance="b"}
        values: _x15 720 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboNodeHeld", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboPhaseLockMissing fires from the first refusal until the lock is there
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a", cluster="eu"}
        values: 0+0x60
      - series: limbo_phase_lock{job="any-name", instance="a", cluster="eu"}
        values: 0+0x39 1+0x20
      - series: limbo_remediation_refusals_total{guard="phase-lock", job="any-name", instance="a", cluster="eu"}
        values: 0+0x9 1+0x50
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="b", cluster="eu"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="b", cluster="eu"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="b", cluster="eu"}
        values: 0+0x60
      - series: limbo_phase_lock{job="any-name", instance="b", cluster="eu"}
        values: 0+0x39 1+0x20
      - series: limbo_remediation_refusals_total{guard="phase-lock", job="any-name", instance="b", cluster="eu"}
        values: 0+0x9 1+0x50
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPhaseLockMissing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 25
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPhaseLockMissing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 39
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPhaseLockMissing", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{cluster="eu"}'
            value: 15
  - name: LimboPhaseLockMissing fires where the lock cannot be listed
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_refusals_total{guard="phase-lock", job="any-name", instance="a"}
        values: 0+0x9 1+0x50
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (min_over_time(timestamp(ALERTS{alertname="LimboPhaseLockMissing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 25
      - expr: sum without (alertname, alertstate, severity) (max_over_time(timestamp(ALERTS{alertname="LimboPhaseLockMissing", alertstate="firing"})[61m:1m]) / 60)
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 60
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPhaseLockMissing", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples:
          - labels: '{}'
            value: 36
  - name: LimboPhaseLockMissing is silent for other guards
    interval: 1m
    input_series:
      - series: limbo_build_info{version="1.0.0", job="any-name", instance="a"}
        values: 1+0x60
      - series: process_start_time_seconds{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="dry-run", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_mode{mode="enforce", job="any-name", instance="a"}
        values: 1+0x60
      - series: limbo_remediation_mode{mode="disabled", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_watch_stale{resource="pods", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_pods{condition="stuck", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_phase_lock{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_refusals_total{guard="phase-lock", job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_refusals_total{guard="rerun", job="any-name", instance="a"}
        values: 0+0x9 1+0x50
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPhaseLockMissing", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
  - name: LimboPhaseLockMissing is silent in dry run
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
      - series: limbo_phase_lock{job="any-name", instance="a"}
        values: 0+0x60
      - series: limbo_remediation_refusals_total{guard="phase-lock", job="any-name", instance="a"}
        values: 0+0x9 1+0x50
    promql_expr_test:
      - expr: sum without (alertname, alertstate, severity) (count_over_time(ALERTS{alertname="LimboPhaseLockMissing", alertstate="firing"}[61m]))
        eval_time: 60m
        exp_samples: []
