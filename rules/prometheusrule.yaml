# Generated from tools/rules. To change a setting, see docs/alerts.md.
# The release label must match your Prometheus's ruleSelector.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: kube-limbo
  labels:
    app.kubernetes.io/name: kube-limbo
    release: kube-prometheus-stack
spec:
  groups:
    - name: kube-limbo.climbing
      interval: 1m
      rules:
        - record: namespace:limbo_orphans
          expr: |
            max by (cluster, namespace) (
              sum without (owner_kind, owner_name, reason) (
                limbo_notready_main_terminated_pods{reason!~"CrashLoop|NotReady|NodeNotReady|Unschedulable", namespace=~".+"}
                or limbo_finalizer_orphan_pods{reason!~"CrashLoop|NotReady|NodeNotReady|Unschedulable", namespace=~".+"}
                or limbo_stuck_pods{reason!~"CrashLoop|NotReady|NodeNotReady|Unschedulable", reason!~"LeaderEnded|Queued", namespace=~".+"}
                or limbo_pending_timeout_pods{reason!~"CrashLoop|NotReady|NodeNotReady|Unschedulable", reason!~"LeaderEnded|Queued", owner_kind!~"Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Rollout", namespace=~".+"}
                unless (
                  limbo_pending_timeout_pods{reason=~"ImagePull|ConfigError"}
                  and on (cluster, job) limbo_remediation_mode{mode="enforce"} == 1
                  and on (cluster, namespace) limbo_remediations_total{condition="pending-timeout", outcome="done"}
                  and on (cluster, namespace)
                    time() - limbo_oldest_since_timestamp_seconds{condition="pending-timeout"} < 5400
                )
              )
            )
            or 0 * group by (cluster, namespace) (limbo_namespace_info{namespace=~".+"})
        - record: cluster:limbo_start_time_seconds:max
          expr: |
            max by (cluster) (
              process_start_time_seconds
              and on (cluster, job, instance) limbo_pods
            )
        - record: namespace:limbo_orphans:revealed
          expr: |
            sum by (cluster, namespace) (
              label_replace(last_over_time(namespace:limbo_orphans:revealed[24h] offset 1ms), "part", "so far", "", "")
              or (
                namespace:limbo_orphans - last_over_time(namespace:limbo_orphans[3h] offset 1ms) > 0
                and on (cluster, namespace) (
                  min by (cluster, namespace, condition) (limbo_oldest_since_timestamp_seconds{condition!="leftover"} < time() - 25200)
                  unless (
                    min by (cluster, namespace, condition) (limbo_oldest_since_timestamp_seconds{condition!="leftover"} < time() - 25200)
                    >= min by (cluster, namespace, condition) (last_over_time(limbo_oldest_since_timestamp_seconds{condition!="leftover"}[3h] offset 2m))
                    unless on (cluster) cluster:limbo_start_time_seconds:max != last_over_time(cluster:limbo_start_time_seconds:max[3h] offset 2m)
                  )
                )
              )
            )
            and on (cluster, namespace) namespace:limbo_orphans
        - record: namespace:limbo_orphans:net
          expr: |
            namespace:limbo_orphans - namespace:limbo_orphans:revealed or namespace:limbo_orphans
        - record: namespace:limbo_orphans:ceiling
          expr: |
            max_over_time(namespace:limbo_orphans:net[10m1ms]) and namespace:limbo_orphans:net
        - record: namespace:limbo_orphans:growth
          expr: |
            (
              clamp_min(min_over_time(namespace:limbo_orphans:net[10m1ms]) - min_over_time(namespace:limbo_orphans:ceiling[24h1ms]), 0)
              unless min_over_time(namespace:limbo_orphans:net[10m1ms] offset 10m) - min_over_time(namespace:limbo_orphans:net[10m1ms]) >= 10
              or 0 * min_over_time(namespace:limbo_orphans:net[10m1ms])
            )
            and on (cluster, namespace) (limbo_namespace_info or (last_over_time(limbo_namespace_info[10m1ms]) unless on (cluster, job) limbo_pods))
        - alert: LimboOrphansClimbing
          expr: |
            (
              namespace:limbo_orphans:growth >= 10
              or namespace:limbo_orphans:growth >= 10 / 2 and on (cluster, namespace) ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}
            )
            * on (cluster, namespace) group_left (team)
              group by (cluster, namespace, team) (
                topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                  2 * group by (cluster, namespace, team) (limbo_namespace_info or (last_over_time(limbo_namespace_info[10m1ms]) unless on (cluster, job) limbo_pods))
                  or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboOrphansClimbing"})
                ))
              )
            or sum by (cluster) (namespace:limbo_orphans:growth < 10) >= 30
            or sum by (cluster) (namespace:limbo_orphans:growth < 10) >= 30 / 2 and on (cluster, namespace) ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}
          for: 15m
          keep_firing_for: 15m
          labels:
            severity: critical
          annotations:
            summary: Abandoned pods are piling up.
            description: '{{ with $labels.namespace }}Namespace {{ . }}{{ else }}The cluster, over several namespaces,{{ end }} has {{ $value }} more abandoned pods than at its lowest in the last 24h{{ range $i, $_ := printf `max by (reason) (sum without (owner_kind, owner_name) ({cluster=%q, namespace=%q, __name__=~"limbo_(notready_main_terminated|finalizer_orphan|stuck|pending_timeout)_pods", reason!~"CrashLoop|NotReady|NodeNotReady|Unschedulable", reason!~"LeaderEnded|Queued", %s} unless limbo_pending_timeout_pods{owner_kind=~"Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Rollout"}))` $labels.cluster $labels.namespace `` | query | sortByLabel "reason" }}{{ if $i }}; {{ else }}. Now {{ end }}{{ printf "%.0f" .Value }} pod{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "NodeNotReady" }}on a node that has stopped reporting{{ else if eq .Labels.reason "FinalizerHeld" }}deleted but held by a finalizer{{ else if eq .Labels.reason "Terminating" }}still Terminating after the grace period{{ else if eq .Labels.reason "CrashLoop" }}crash-looping{{ else if eq .Labels.reason "NotReady" }}not ready{{ else if eq .Labels.reason "StillRunning" }}still running after the work has ended{{ else if eq .Labels.reason "ContainerDied" }}running beside a container that has died{{ else if eq .Labels.reason "Overdue" }}running past the time limit{{ else if eq .Labels.reason "LeaderEnded" }}running on after the leader has ended{{ else if eq .Labels.reason "Succeeded" }}kept running by a sidecar after the work succeeded{{ else if eq .Labels.reason "Failed" }}kept running by a sidecar after the work failed{{ else if eq .Labels.reason "Unconfirmed" }}still running after what may be the main container ended{{ else if eq .Labels.reason "InitRunning" }}waiting for an init container to end{{ else if eq .Labels.reason "Unschedulable" }}unschedulable{{ else if eq .Labels.reason "ImagePull" }}unable to pull an image{{ else if eq .Labels.reason "ConfigError" }}unable to start because of a configuration error{{ else if eq .Labels.reason "InitFailing" }}held up by a failing init container{{ else if eq .Labels.reason "Creating" }}waiting for containers to be created{{ else if eq .Labels.reason "Queued" }}still waiting in a queue{{ else if eq .Labels.reason "NoJob" }}held by a Job finalizer, with no Job{{ else if eq .Labels.reason "JobGone" }}held by the finalizer of a Job that is gone{{ else if eq .Labels.reason "JobFinished" }}held by the finalizer of a Job that has finished{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ end }}. Kubernetes will not remove them.'
            runbook_url: '{{ with `` }}{{ . }}#limboorphansclimbing{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=1780568{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-overview?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            findings_url: http://localhost:8081/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}
    - name: kube-limbo.findings
      interval: 1m
      rules:
        - alert: LimboPodsStuck
          expr: |
            (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_stuck_pods{namespace=~".+"}
                or (
                  last_over_time(limbo_stuck_pods{namespace=~".+"}[10m])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboPodsStuck"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 1)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info)
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboPodsStuck"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_stuck_pods{namespace=~".+"}
                or (
                  last_over_time(limbo_stuck_pods{namespace=~".+"}[10m])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboPodsStuck"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 1)
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Pods are stuck.
            description: '{{ if eq $labels.owner_kind "(other)" }}Other owners{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}: {{ range $i, $_ := printf `max by (reason) (limbo_stuck_pods{cluster=%q, namespace=%q, owner_kind=%q, owner_name=%q, %s})` $labels.cluster $labels.namespace $labels.owner_kind $labels.owner_name `` | query | sortByLabel "reason" }}{{ if $i }}; {{ end }}{{ printf "%.0f" .Value }} pod{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "NodeNotReady" }}on a node that has stopped reporting{{ else if eq .Labels.reason "FinalizerHeld" }}deleted but held by a finalizer{{ else if eq .Labels.reason "Terminating" }}still Terminating after the grace period{{ else if eq .Labels.reason "CrashLoop" }}crash-looping{{ else if eq .Labels.reason "NotReady" }}not ready{{ else if eq .Labels.reason "StillRunning" }}still running after the work has ended{{ else if eq .Labels.reason "ContainerDied" }}running beside a container that has died{{ else if eq .Labels.reason "Overdue" }}running past the time limit{{ else if eq .Labels.reason "LeaderEnded" }}running on after the leader has ended{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ else }}{{ printf "%.0f" $value }} pod{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} in limbo{{ end }}.'
            runbook_url: '{{ with `` }}{{ . }}#limbopodsstuck{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=11037560{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&var-owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&var-owner_name={{ urlquery . }}{{ end }}
            findings_url: http://localhost:8081/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&owner_name={{ urlquery . }}{{ end }}&condition=stuck
        - alert: LimboMainTerminated
          expr: |
            (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_notready_main_terminated_pods{namespace=~".+"}
                or (
                  last_over_time(limbo_notready_main_terminated_pods{namespace=~".+"}[10m])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboMainTerminated"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 1)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info)
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboMainTerminated"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_notready_main_terminated_pods{namespace=~".+"}
                or (
                  last_over_time(limbo_notready_main_terminated_pods{namespace=~".+"}[10m])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboMainTerminated"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 1)
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Pods have done their work, but a sidecar keeps them running.
            description: '{{ if eq $labels.owner_kind "(other)" }}Other owners{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}: {{ range $i, $_ := printf `max by (reason) (limbo_notready_main_terminated_pods{cluster=%q, namespace=%q, owner_kind=%q, owner_name=%q, %s})` $labels.cluster $labels.namespace $labels.owner_kind $labels.owner_name `` | query | sortByLabel "reason" }}{{ if $i }}; {{ end }}{{ printf "%.0f" .Value }} pod{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "Succeeded" }}kept running by a sidecar after the work succeeded{{ else if eq .Labels.reason "Failed" }}kept running by a sidecar after the work failed{{ else if eq .Labels.reason "Unconfirmed" }}still running after what may be the main container ended{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ else }}{{ printf "%.0f" $value }} pod{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} in limbo{{ end }}.'
            runbook_url: '{{ with `` }}{{ . }}#limbomainterminated{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=328741{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&var-owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&var-owner_name={{ urlquery . }}{{ end }}
            findings_url: http://localhost:8081/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&owner_name={{ urlquery . }}{{ end }}&condition=main-terminated
        - alert: LimboPendingTimeout
          expr: |
            (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_pending_timeout_pods{namespace=~".+"}
                or (
                  last_over_time(limbo_pending_timeout_pods{namespace=~".+"}[10m])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboPendingTimeout"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 1)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info)
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboPendingTimeout"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_pending_timeout_pods{namespace=~".+"}
                or (
                  last_over_time(limbo_pending_timeout_pods{namespace=~".+"}[10m])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboPendingTimeout"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 1)
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Pods have been Pending for too long.
            description: '{{ if eq $labels.owner_kind "(other)" }}Other owners{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}: {{ range $i, $_ := printf `max by (reason) (limbo_pending_timeout_pods{cluster=%q, namespace=%q, owner_kind=%q, owner_name=%q, %s})` $labels.cluster $labels.namespace $labels.owner_kind $labels.owner_name `` | query | sortByLabel "reason" }}{{ if $i }}; {{ end }}{{ printf "%.0f" .Value }} pod{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "InitRunning" }}waiting for an init container to end{{ else if eq .Labels.reason "Unschedulable" }}unschedulable{{ else if eq .Labels.reason "ImagePull" }}unable to pull an image{{ else if eq .Labels.reason "ConfigError" }}unable to start because of a configuration error{{ else if eq .Labels.reason "InitFailing" }}held up by a failing init container{{ else if eq .Labels.reason "Creating" }}waiting for containers to be created{{ else if eq .Labels.reason "Queued" }}still waiting in a queue{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ else }}{{ printf "%.0f" $value }} pod{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} in limbo{{ end }}.'
            runbook_url: '{{ with `` }}{{ . }}#limbopendingtimeout{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=2169302{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&var-owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&var-owner_name={{ urlquery . }}{{ end }}
            findings_url: http://localhost:8081/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&owner_name={{ urlquery . }}{{ end }}&condition=pending-timeout
        - alert: LimboFinalizerOrphans
          expr: |
            (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_finalizer_orphan_pods{namespace=~".+"}
                or (
                  last_over_time(limbo_finalizer_orphan_pods{namespace=~".+"}[10m])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboFinalizerOrphans"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 1)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info)
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboFinalizerOrphans"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_finalizer_orphan_pods{namespace=~".+"}
                or (
                  last_over_time(limbo_finalizer_orphan_pods{namespace=~".+"}[10m])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboFinalizerOrphans"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 1)
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Pods hold a Job finalizer that nothing will remove.
            description: '{{ if eq $labels.owner_kind "(other)" }}Other owners{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}: {{ range $i, $_ := printf `max by (reason) (limbo_finalizer_orphan_pods{cluster=%q, namespace=%q, owner_kind=%q, owner_name=%q, %s})` $labels.cluster $labels.namespace $labels.owner_kind $labels.owner_name `` | query | sortByLabel "reason" }}{{ if $i }}; {{ end }}{{ printf "%.0f" .Value }} pod{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "NoJob" }}held by a Job finalizer, with no Job{{ else if eq .Labels.reason "JobGone" }}held by the finalizer of a Job that is gone{{ else if eq .Labels.reason "JobFinished" }}held by the finalizer of a Job that has finished{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ else }}{{ printf "%.0f" $value }} pod{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} in limbo{{ end }}.'
            runbook_url: '{{ with `` }}{{ . }}#limbofinalizerorphans{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=7445251{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&var-owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&var-owner_name={{ urlquery . }}{{ end }}
            findings_url: http://localhost:8081/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&owner_name={{ urlquery . }}{{ end }}&condition=finalizer-orphan
        - alert: LimboLeftoverPods
          expr: |
            (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_leftover_pods{namespace=~".+"}
                or (
                  last_over_time(limbo_leftover_pods{namespace=~".+"}[10m])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboLeftoverPods"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 10)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info)
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboLeftoverPods"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_leftover_pods{namespace=~".+"}
                or (
                  last_over_time(limbo_leftover_pods{namespace=~".+"}[10m])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboLeftoverPods"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 10)
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Pods that have ended are piling up.
            description: '{{ if eq $labels.owner_kind "(other)" }}Other owners{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}: {{ range $i, $_ := printf `max by (reason) (limbo_leftover_pods{cluster=%q, namespace=%q, owner_kind=%q, owner_name=%q, %s})` $labels.cluster $labels.namespace $labels.owner_kind $labels.owner_name `` | query | sortByLabel "reason" }}{{ if $i }}; {{ end }}{{ printf "%.0f" .Value }} pod{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "Rejected" }}left over after being rejected by a node{{ else if eq .Labels.reason "Evicted" }}left over after being evicted{{ else if eq .Labels.reason "Completed" }}left over after succeeding{{ else if eq .Labels.reason "Errored" }}left over after failing{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ else }}{{ printf "%.0f" $value }} pod{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} in limbo{{ end }}.'
            runbook_url: '{{ with `` }}{{ . }}#limboleftoverpods{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=7949673{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&var-owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&var-owner_name={{ urlquery . }}{{ end }}
            findings_url: http://localhost:8081/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&owner_name={{ urlquery . }}{{ end }}&condition=leftover
        - alert: LimboJobStuck
          expr: |
            (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_stuck_jobs{reason!="PodsInLimbo", namespace=~".+"}
                or (
                  last_over_time(limbo_stuck_jobs{reason!="PodsInLimbo", namespace=~".+"}[10m])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboJobStuck"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 1)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info)
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboJobStuck"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_stuck_jobs{reason!="PodsInLimbo", namespace=~".+"}
                or (
                  last_over_time(limbo_stuck_jobs{reason!="PodsInLimbo", namespace=~".+"}[10m])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboJobStuck"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 1)
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Jobs are stuck.
            description: '{{ if eq $labels.owner_kind "(other)" }}Other owners{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}: {{ range $i, $_ := printf `max by (reason) (limbo_stuck_jobs{cluster=%q, namespace=%q, owner_kind=%q, owner_name=%q, reason!="PodsInLimbo", %s})` $labels.cluster $labels.namespace $labels.owner_kind $labels.owner_name `` | query | sortByLabel "reason" }}{{ if $i }}; {{ end }}{{ printf "%.0f" .Value }} Job{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "NoPods" }}unable to create pods{{ else if eq .Labels.reason "ShortOfPods" }}unable to create some of the pods{{ else if eq .Labels.reason "FinalizerHeld" }}deleted but held by a finalizer{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ else }}{{ printf "%.0f" $value }} Job{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} in limbo{{ end }}.'
            runbook_url: '{{ with `` }}{{ . }}#limbojobstuck{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=15124943{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&var-owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&var-owner_name={{ urlquery . }}{{ end }}
            findings_url: http://localhost:8081/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&owner_name={{ urlquery . }}{{ end }}&condition=stuck
        - alert: LimboObjectStuck
          expr: |
            (max by (cluster, namespace, kind) (
              sum without (reason) (
                limbo_stuck_objects{namespace=~".+|"}
                or (
                  last_over_time(limbo_stuck_objects{namespace=~".+|"}[10m])
                  and on (cluster, namespace, kind) ALERTS{alertname="LimboObjectStuck"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) > 0)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info)
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboObjectStuck"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace, kind) (
              sum without (reason) (
                limbo_stuck_objects{namespace=~".+|"}
                or (
                  last_over_time(limbo_stuck_objects{namespace=~".+|"}[10m])
                  and on (cluster, namespace, kind) ALERTS{alertname="LimboObjectStuck"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) > 0)
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Objects other than pods and Jobs are stuck.
            description: '{{ $labels.kind }}{{ with $labels.namespace }} in {{ . }}{{ end }}: {{ range $i, $_ := printf `max by (reason) (limbo_stuck_objects{cluster=%q, namespace=%q, kind=%q, %s})` $labels.cluster $labels.namespace $labels.kind `` | query | sortByLabel "reason" }}{{ if $i }}; {{ end }}{{ printf "%.0f" .Value }} object{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "FinalizerHeld" }}deleted but held by a finalizer{{ else if eq .Labels.reason "NotScheduling" }}overdue for a run{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ else }}{{ printf "%.0f" $value }} object{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} stuck{{ end }}.'
            runbook_url: '{{ with `` }}{{ . }}#limboobjectstuck{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=14681840{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-overview?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            findings_url: http://localhost:8081/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}&condition=stuck
        - alert: LimboNamespaceBlocked
          expr: |
            (max by (cluster, namespace) (
              sum without (reason) (
                {__name__=~"limbo_blocked_namespace_pods|limbo_stuck_namespaces", namespace=~".+"}
                or (
                  last_over_time({__name__=~"limbo_blocked_namespace_pods|limbo_stuck_namespaces", namespace=~".+"}[10m])
                  and on (cluster, namespace) ALERTS{alertname="LimboNamespaceBlocked"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) > 0)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info)
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboNamespaceBlocked"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace) (
              sum without (reason) (
                {__name__=~"limbo_blocked_namespace_pods|limbo_stuck_namespaces", namespace=~".+"}
                or (
                  last_over_time({__name__=~"limbo_blocked_namespace_pods|limbo_stuck_namespaces", namespace=~".+"}[10m])
                  and on (cluster, namespace) ALERTS{alertname="LimboNamespaceBlocked"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) > 0)
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: A namespace cannot finish deleting.
            description: Namespace {{ $labels.namespace }} is stuck Terminating{{ range printf `max by (namespace) (limbo_blocked_namespace_pods{cluster=%q, namespace=%q, %s})` $labels.cluster $labels.namespace `` | query }}, and {{ printf "%.0f" .Value }} pod{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} blocking it{{ else }}{{ if printf `max by (namespace) (limbo_stuck_namespaces{cluster=%q, namespace=%q, %s})` $labels.cluster $labels.namespace `` | query }}, and no pod or Job explains it. Its conditions say what remains{{ end }}{{ end }}.
            runbook_url: '{{ with `` }}{{ . }}#limbonamespaceblocked{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=8946539{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            findings_url: http://localhost:8081/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}
    - name: kube-limbo.remediation
      interval: 1m
      rules:
        - alert: LimboRemediate
          expr: |
            (max by (cluster, condition, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_remediable_pods
                or (
                  last_over_time(limbo_remediable_pods[10m])
                  and on (cluster, condition, namespace, owner_kind, owner_name) ALERTS{alertname="LimboRemediate"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) > 0
            unless on (cluster) min by (cluster) (limbo_remediation_trigger{trigger="watch"}) == 1)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info)
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboRemediate"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, condition, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_remediable_pods
                or (
                  last_over_time(limbo_remediable_pods[10m])
                  and on (cluster, condition, namespace, owner_kind, owner_name) ALERTS{alertname="LimboRemediate"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) > 0
            unless on (cluster) min by (cluster) (limbo_remediation_trigger{trigger="watch"}) == 1)
          for: 0s
          labels:
            severity: none
          annotations:
            summary: Pods are due for remediation. This alert is for kube-limbo's webhook, not for people.
            description: '{{ if eq $labels.owner_kind "(other)" }}Other owners{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}: {{ printf "%.0f" $value }} pod{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} due for remediation ({{ $labels.condition }}).'
            runbook_url: '{{ with `` }}{{ . }}#limboremediate{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=536240{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&var-owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&var-owner_name={{ urlquery . }}{{ end }}
            findings_url: http://localhost:8081/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&owner_name={{ urlquery . }}{{ end }}&condition={{ urlquery $labels.condition }}
        - alert: LimboRemediationIdle
          expr: |
            max by (cluster) (
              sum without (reason) (
                limbo_remediable_pods
                or (
                  last_over_time(limbo_remediable_pods[10m])
                  and on (cluster) ALERTS{alertname="LimboRemediationIdle"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) > 0
            unless on (cluster) sum by (cluster) (increase(limbo_webhook_requests_total{code="202"}[15m1ms])) > 0
            unless on (cluster) min by (cluster) (limbo_remediation_trigger{trigger="watch"}) == 1
            unless on (cluster) limbo_remediation_mode{mode="disabled"} == 1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Actions are due, but no alert reaches kube-limbo.
            description: Pods are due for remediation, and the webhook has accepted nothing for 15m. Check the route of LimboRemediate, its silences and the token.
            runbook_url: '{{ with `` }}{{ . }}#limboremediationidle{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=10339299{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
        - alert: LimboRemediationFailing
          expr: |
            (round(sum by (cluster, namespace, action) (increase(limbo_remediations_total{outcome="failed"}[15m1ms]))) >= 3)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info)
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboRemediationFailing"})
              ))
            )
            or on (cluster, namespace) (round(sum by (cluster, namespace, action) (increase(limbo_remediations_total{outcome="failed"}[15m1ms]))) >= 3)
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: Remediation keeps failing.
            description: '{{ $labels.action }} failed about {{ $value }} times in namespace {{ $labels.namespace }} in the last 15m. The exporter''s log has each error.'
            runbook_url: '{{ with `` }}{{ . }}#limboremediationfailing{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=4318371{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            findings_url: http://localhost:8081/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}
        - alert: LimboBudgetExhausted
          expr: |
            max by (cluster) (
              sum without (reason) (
                limbo_remediable_pods
                or (
                  last_over_time(limbo_remediable_pods[10m])
                  and on (cluster) ALERTS{alertname="LimboBudgetExhausted"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) > 0
            and on (cluster) min_over_time(limbo_remediation_budget_remaining[15m1ms]) == 0
            and on (cluster) last_over_time(limbo_remediation_mode{mode="enforce"}[10m]) == 1
          for: 30m
          labels:
            severity: warning
          annotations:
            summary: Remediation keeps running out of budget.
            description: For 30m, remediation.budget has kept running out while pods were due.
            runbook_url: '{{ with `` }}{{ . }}#limbobudgetexhausted{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=14429233{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
        - alert: LimboRemediationPaused
          expr: |
            time() - max by (cluster) (
              sum without (reason) (
                limbo_remediation_paused_since_timestamp_seconds
                or (
                  last_over_time(limbo_remediation_paused_since_timestamp_seconds[10m])
                  and on (cluster) ALERTS{alertname="LimboRemediationPaused"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 86400
          for: 0s
          labels:
            severity: warning
          annotations:
            summary: Remediation is still paused.
            description: Remediation has been paused for {{ humanizeDuration $value }}. No pod is cleared until it is resumed.
            runbook_url: '{{ with `` }}{{ . }}#limboremediationpaused{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=13302462{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
        - alert: LimboNamespacePaused
          expr: |
            (time() - max by (cluster, namespace) (
              sum without (reason) (
                limbo_namespace_paused_since_timestamp_seconds
                or (
                  last_over_time(limbo_namespace_paused_since_timestamp_seconds[10m])
                  and on (cluster, namespace) ALERTS{alertname="LimboNamespacePaused"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 86400)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info)
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboNamespacePaused"})
              ))
            )
            or on (cluster, namespace) (time() - max by (cluster, namespace) (
              sum without (reason) (
                limbo_namespace_paused_since_timestamp_seconds
                or (
                  last_over_time(limbo_namespace_paused_since_timestamp_seconds[10m])
                  and on (cluster, namespace) ALERTS{alertname="LimboNamespacePaused"}
                  unless on (cluster, job) limbo_pods
                )
              )
            ) >= 86400)
          for: 0s
          labels:
            severity: warning
          annotations:
            summary: Remediation is still paused in a namespace.
            description: Remediation has been paused in {{ $labels.namespace }} for {{ humanizeDuration $value }}.
            runbook_url: '{{ with `` }}{{ . }}#limbonamespacepaused{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=9988905{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            findings_url: http://localhost:8081/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}
        - alert: LimboNodeHeld
          expr: |
            time() - max by (cluster, node) (
              sum without (reason) (
                limbo_node_hold_expiry_timestamp_seconds
                or (
                  last_over_time(limbo_node_hold_expiry_timestamp_seconds[10m])
                  and on (cluster, node) ALERTS{alertname="LimboNodeHeld"}
                  unless on (cluster, job) limbo_held_nodes
                )
              )
            ) > 0
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A reservation still takes room on a node after its expiry.
            description: Node {{ $labels.node }} still has a reservation that expired {{ humanizeDuration $value }} ago.
            runbook_url: '{{ with `` }}{{ . }}#limbonodeheld{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=3587349{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
        - alert: LimboPhaseLockMissing
          expr: |
            sum by (cluster) (limbo_remediation_refusals_total{guard="phase-lock"}) > 0
            unless on (cluster) limbo_phase_lock == 1
            unless on (cluster) min by (cluster) (limbo_remediation_mode{mode="dry-run"}) == 1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Pods cannot be completed without the phase lock.
            description: kube-limbo has refused complete-pod, since the phase lock is missing or does not cover the pod.
            runbook_url: '{{ with `` }}{{ . }}#limbophaselockmissing{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=11308351{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
    - name: kube-limbo.exporter
      interval: 1m
      rules:
        - alert: LimboExporterDown
          expr: |
            group by (cluster) (
              last_over_time(limbo_build_info[24h])
              or absent_over_time(limbo_build_info[24h])
            )
            unless on (cluster) limbo_build_info
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: Prometheus cannot scrape kube-limbo.
            description: No replica has answered for 5m. Pods in limbo go unseen, and nothing is remediated.
            runbook_url: '{{ with `` }}{{ . }}#limboexporterdown{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=14606995{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
        - alert: LimboDataStale
          expr: |
            max by (cluster) (
              limbo_watch_stale
              or (
                last_over_time(limbo_watch_stale[10m])
                and on (cluster) ALERTS{alertname="LimboDataStale"}
                unless on (cluster, job) limbo_watch_stale
              )
            ) == 1
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: kube-limbo has lost touch with the API server.
            description: A replica has had no current view of the cluster for 10m. Its counts are frozen or missing, and it refuses to remediate.
            runbook_url: '{{ with `` }}{{ . }}#limbodatastale{{ else }}http://localhost:3000/d/kube-limbo-runbooks?viewPanel=4397235{{ end }}'
            dashboard_url: http://localhost:3000/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
