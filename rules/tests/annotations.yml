# Not generated: what a person reads, and where the links lead.
rule_files:
  - ../kube-limbo.rules.yml
evaluation_interval: 1m
tests:
  - name: a warning links to its own pods, whatever the owner is called
    interval: 1m
    input_series:
      - series: limbo_pending_timeout_pods{cluster="eu 1", namespace="airflow", owner_kind="AirflowDag", owner_name="a&b=<c>#", reason="ImagePull"}
        values: 2+0x20
      - series: limbo_pending_timeout_pods{cluster="eu 1", namespace="airflow", owner_kind="AirflowDag", owner_name="a&b=<c>#", reason="Creating"}
        values: 1+0x20
    alert_rule_test:
      - alertname: LimboPendingTimeout
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, cluster: eu 1, namespace: airflow, owner_kind: AirflowDag, owner_name: "a&b=<c>#"}
            exp_annotations:
              summary: Pods have been Pending for too long.
              description: "AirflowDag a&b=<c># in airflow: 1 pod is waiting for containers to be created; 2 pods are unable to pull an image."
              runbook_url: http://localhost:3000/d/kube-limbo-runbooks?viewPanel=2169302
              dashboard_url: http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now&var-cluster=eu+1&var-namespace=airflow&var-owner_kind=AirflowDag&var-owner_name=a%26b%3D%3Cc%3E%23
              findings_url: http://localhost:8081/?namespace=airflow&owner_kind=AirflowDag&owner_name=a%26b%3D%3Cc%3E%23&condition=pending-timeout

  - name: the paging alert names a namespace and the reasons that count, or the cluster
    interval: 1m
    input_series:
      - {series: 'limbo_namespace_info{namespace="awx", team="automation"}', values: 1+0x40}
      - {series: 'limbo_namespace_info{namespace="a"}', values: 1+0x40}
      - {series: 'limbo_namespace_info{namespace="b"}', values: 1+0x40}
      - {series: 'limbo_namespace_info{namespace="c"}', values: 1+0x40}
      - {series: 'limbo_namespace_info{namespace="d"}', values: 1+0x40}
      - {series: 'limbo_finalizer_orphan_pods{namespace="awx", reason="JobGone"}', values: _x5 50+0x35}
      - {series: 'limbo_pending_timeout_pods{namespace="awx", owner_kind="Job", owner_name="x", reason="ImagePull"}', values: 1+0x40}
      - {series: 'limbo_pending_timeout_pods{namespace="awx", owner_kind="Job", owner_name="y", reason="ImagePull"}', values: 2+0x40}
      - {series: 'limbo_pending_timeout_pods{instance="b", namespace="awx", owner_kind="Job", owner_name="y", reason="ImagePull"}', values: 2+0x40}
      - {series: 'limbo_pending_timeout_pods{namespace="awx", owner_kind="Deployment", owner_name="web", reason="ImagePull"}', values: 7+0x40}
      - {series: 'limbo_pending_timeout_pods{namespace="awx", owner_kind="Job", owner_name="z", reason="Queued"}', values: 7+0x40}
      - {series: 'limbo_stuck_pods{namespace="awx", owner_kind="Job", owner_name="z", reason="CrashLoop"}', values: 7+0x40}
      - {series: 'limbo_finalizer_orphan_pods{namespace="a", reason="JobGone"}', values: _x5 8+0x35}
      - {series: 'limbo_finalizer_orphan_pods{namespace="b", reason="JobGone"}', values: _x5 8+0x35}
      - {series: 'limbo_finalizer_orphan_pods{namespace="c", reason="JobGone"}', values: _x5 8+0x35}
      - {series: 'limbo_finalizer_orphan_pods{namespace="d", reason="JobGone"}', values: _x5 8+0x35}
    alert_rule_test:
      - alertname: LimboOrphansClimbing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: awx, team: automation}
            exp_annotations:
              summary: Abandoned pods are piling up.
              description: "Namespace awx has 50 more abandoned pods than at its lowest in the last 24h. Now 3 pods are unable to pull an image; 50 pods are held by the finalizer of a Job that is gone. Kubernetes will not remove them."
              runbook_url: http://localhost:3000/d/kube-limbo-runbooks?viewPanel=1780568
              dashboard_url: http://localhost:3000/d/kube-limbo-overview?from=now-24h&to=now&var-namespace=awx
              findings_url: http://localhost:8081/?namespace=awx
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Abandoned pods are piling up.
              description: The cluster, over several namespaces, has 32 more abandoned pods than at its lowest in the last 24h. Kubernetes will not remove them.
              runbook_url: http://localhost:3000/d/kube-limbo-runbooks?viewPanel=1780568
              dashboard_url: http://localhost:3000/d/kube-limbo-overview?from=now-24h&to=now
              findings_url: http://localhost:8081/?

  - name: LimboRemediate carries what the webhook needs, and nothing of the replica
    interval: 1m
    input_series:
      - series: limbo_remediable_pods{job="x", instance="a", pod="kube-limbo-0", condition="main-terminated", namespace="awx", owner_kind="AWX", owner_name="automation-job"}
        values: 4+0x2
    alert_rule_test:
      - alertname: LimboRemediate
        eval_time: 0m
        exp_alerts:
          - exp_labels: {severity: none, condition: main-terminated, namespace: awx, owner_kind: AWX, owner_name: automation-job}
            exp_annotations:
              summary: Pods are due for remediation. This alert is for kube-limbo's webhook, not for people.
              description: "AWX automation-job in awx: 4 pods are due for remediation (main-terminated)."
              runbook_url: http://localhost:3000/d/kube-limbo-runbooks?viewPanel=536240
              dashboard_url: http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now&var-namespace=awx&var-owner_kind=AWX&var-owner_name=automation-job
              findings_url: http://localhost:8081/?namespace=awx&owner_kind=AWX&owner_name=automation-job&condition=main-terminated

  - name: a warning gives its own owner's reason once for two replicas, and a count while the exporter is away
    interval: 1m
    input_series:
      - {series: 'limbo_stuck_pods{instance="a", namespace="ci", owner_kind="None", owner_name="x\"}%s\\", reason="CrashLoop"}', values: 1+0x20 stale}
      - {series: 'limbo_stuck_pods{instance="b", namespace="ci", owner_kind="None", owner_name="x\"}%s\\", reason="CrashLoop"}', values: 1+0x20 stale}
      - {series: 'limbo_stuck_pods{instance="a", namespace="ci", owner_kind="None", owner_name="young", reason="NotReady"}', values: _x19 1+0x1 stale}
    alert_rule_test:
      - alertname: LimboPodsStuck
        eval_time: 20m
        exp_alerts:
          - exp_labels: &crash {severity: warning, namespace: ci, owner_kind: None, owner_name: 'x"}%s\'}
            exp_annotations:
              summary: Pods are stuck.
              description: 'Pod group x"}%s\ in ci: 1 pod is crash-looping.'
              runbook_url: http://localhost:3000/d/kube-limbo-runbooks?viewPanel=11037560
              dashboard_url: http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now&var-namespace=ci&var-owner_kind=None&var-owner_name=x%22%7D%25s%5C
              findings_url: http://localhost:8081/?namespace=ci&owner_kind=None&owner_name=x%22%7D%25s%5C&condition=stuck
      - alertname: LimboPodsStuck
        eval_time: 23m
        exp_alerts:
          - exp_labels: *crash
            exp_annotations:
              summary: Pods are stuck.
              description: 'Pod group x"}%s\ in ci: 1 pod is in limbo.'
              runbook_url: http://localhost:3000/d/kube-limbo-runbooks?viewPanel=11037560
              dashboard_url: http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now&var-namespace=ci&var-owner_kind=None&var-owner_name=x%22%7D%25s%5C
              findings_url: http://localhost:8081/?namespace=ci&owner_kind=None&owner_name=x%22%7D%25s%5C&condition=stuck

  - name: LimboNodeHeld names the node
    interval: 1m
    input_series:
      - {series: 'limbo_node_hold_expiry_timestamp_seconds{node="node-1"}', values: 60+0x10}
    alert_rule_test:
      - alertname: LimboNodeHeld
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, node: node-1}
            exp_annotations:
              summary: A reservation still takes room on a node after its expiry.
              description: Node node-1 still has a reservation that expired 9m 0s ago.
              runbook_url: http://localhost:3000/d/kube-limbo-runbooks?viewPanel=3587349
              dashboard_url: http://localhost:3000/d/kube-limbo-remediation?from=now-24h&to=now

  - name: LimboNamespaceBlocked says whether pods hold the namespace
    interval: 1m
    input_series:
      - {series: 'limbo_blocked_namespace_pods{namespace="a"}', values: 1+0x15}
      - {series: 'limbo_stuck_namespaces{namespace="b"}', values: 1+0x15}
    alert_rule_test:
      - alertname: LimboNamespaceBlocked
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a}
            exp_annotations:
              summary: A namespace cannot finish deleting.
              description: Namespace a is stuck Terminating, and 1 pod is blocking it.
              runbook_url: http://localhost:3000/d/kube-limbo-runbooks?viewPanel=8946539
              dashboard_url: http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now&var-namespace=a
              findings_url: http://localhost:8081/?namespace=a
          - exp_labels: {severity: warning, namespace: b}
            exp_annotations:
              summary: A namespace cannot finish deleting.
              description: Namespace b is stuck Terminating, and no pod or Job explains it. Its conditions say what remains.
              runbook_url: http://localhost:3000/d/kube-limbo-runbooks?viewPanel=8946539
              dashboard_url: http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now&var-namespace=b
              findings_url: http://localhost:8081/?namespace=b
