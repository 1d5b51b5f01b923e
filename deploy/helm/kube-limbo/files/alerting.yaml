# Generated from tools/rules by `npm run generate`.
defaults:
  selector: ''
  namespaces: .+
  interval: 1m
  scrapeGap: 10m
  warningPods: 1
  leftoverPods: 10
  warningFor: 15m
  climbingPods: 10
  climbingClusterPods: 30
  climbingWindow: 24h
  climbingSettle: 10m
  climbingFor: 15m
  climbingKeepFiringFor: 15m
  climbingIgnoredReasons: CrashLoop|NotReady|NodeNotReady|Unschedulable
  climbingReplicaKinds: Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Rollout
  climbingBacklogSeconds: 25200
  climbingRemediationSeconds: 5400
  remediateFor: 0s
  remediationWindow: 15m
  remediationFailures: 3
  remediationFailingFor: 5m
  remediationIdleFor: 15m
  budgetExhaustedFor: 30m
  pausedSeconds: 86400
  nodeHeldFor: 5m
  exporterDownFor: 5m
  exporterMemory: 24h
  dataStaleFor: 10m
  grafanaUrl: http://localhost:3000
  findingsUrl: http://localhost:8081
  runbookUrl: ''
  webhookTokenFile: /etc/alertmanager/secrets/kube-limbo-webhook/token
patterns:
  groups:
    - name: kube-limbo.climbing
      interval: __interval__
      rules:
        - record: namespace:limbo_orphans
          expr: |
            max by (cluster, namespace) (
              sum without (owner_kind, owner_name, reason) (
                limbo_notready_main_terminated_pods{reason!~"__climbingIgnoredReasons__", namespace=~"__namespaces__", __selector__}
                or limbo_finalizer_orphan_pods{reason!~"__climbingIgnoredReasons__", namespace=~"__namespaces__", __selector__}
                or limbo_stuck_pods{reason!~"__climbingIgnoredReasons__", reason!~"LeaderEnded|Queued", namespace=~"__namespaces__", __selector__}
                or limbo_pending_timeout_pods{reason!~"__climbingIgnoredReasons__", reason!~"LeaderEnded|Queued", owner_kind!~"__climbingReplicaKinds__", namespace=~"__namespaces__", __selector__}
                unless (
                  limbo_pending_timeout_pods{reason=~"ImagePull|ConfigError", __selector__}
                  and on (cluster, job) limbo_remediation_mode{mode="enforce", __selector__} == 1
                  and on (cluster, namespace) limbo_remediations_total{condition="pending-timeout", outcome="done", __selector__}
                  and on (cluster, namespace)
                    time() - limbo_oldest_since_timestamp_seconds{condition="pending-timeout", __selector__} < __climbingRemediationSeconds__
                )
              )
            )
            or 0 * group by (cluster, namespace) (limbo_namespace_info{namespace=~"__namespaces__", __selector__})
        - record: cluster:limbo_start_time_seconds:max
          expr: |
            max by (cluster) (
              process_start_time_seconds{__selector__}
              and on (cluster, job, instance) limbo_pods{__selector__}
            )
        - record: namespace:limbo_orphans:revealed
          expr: |
            sum by (cluster, namespace) (
              label_replace(last_over_time(namespace:limbo_orphans:revealed[__climbingWindow__] offset 1ms), "part", "so far", "", "")
              or (
                namespace:limbo_orphans - last_over_time(namespace:limbo_orphans[3h] offset 1ms) > 0
                and on (cluster, namespace) (
                  min by (cluster, namespace, condition) (limbo_oldest_since_timestamp_seconds{condition!="leftover", __selector__} < time() - __climbingBacklogSeconds__)
                  unless (
                    min by (cluster, namespace, condition) (limbo_oldest_since_timestamp_seconds{condition!="leftover", __selector__} < time() - __climbingBacklogSeconds__)
                    >= min by (cluster, namespace, condition) (last_over_time(limbo_oldest_since_timestamp_seconds{condition!="leftover", __selector__}[3h] offset 2m))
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
            max_over_time(namespace:limbo_orphans:net[__climbingSettle__1ms]) and namespace:limbo_orphans:net
        - record: namespace:limbo_orphans:growth
          expr: |
            (
              clamp_min(min_over_time(namespace:limbo_orphans:net[__climbingSettle__1ms]) - min_over_time(namespace:limbo_orphans:ceiling[__climbingWindow__1ms]), 0)
              unless min_over_time(namespace:limbo_orphans:net[__climbingSettle__1ms] offset __climbingSettle__) - min_over_time(namespace:limbo_orphans:net[__climbingSettle__1ms]) >= __climbingPods__
              or 0 * min_over_time(namespace:limbo_orphans:net[__climbingSettle__1ms])
            )
            and on (cluster, namespace) (limbo_namespace_info{__selector__} or (last_over_time(limbo_namespace_info{__selector__}[__climbingSettle__1ms]) unless on (cluster, job) limbo_pods{__selector__}))
        - alert: LimboOrphansClimbing
          expr: |
            (
              namespace:limbo_orphans:growth >= __climbingPods__
              or namespace:limbo_orphans:growth >= __climbingPods__ / 2 and on (cluster, namespace) ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}
            )
            * on (cluster, namespace) group_left (team)
              group by (cluster, namespace, team) (
                topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                  2 * group by (cluster, namespace, team) (limbo_namespace_info{__selector__} or (last_over_time(limbo_namespace_info{__selector__}[__climbingSettle__1ms]) unless on (cluster, job) limbo_pods{__selector__}))
                  or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboOrphansClimbing"})
                ))
              )
            or sum by (cluster) (namespace:limbo_orphans:growth < __climbingPods__) >= __climbingClusterPods__
            or sum by (cluster) (namespace:limbo_orphans:growth < __climbingPods__) >= __climbingClusterPods__ / 2 and on (cluster, namespace) ALERTS{alertname="LimboOrphansClimbing", alertstate="firing"}
          for: __climbingFor__
          keep_firing_for: __climbingKeepFiringFor__
          labels:
            severity: critical
          annotations:
            summary: Abandoned pods are piling up.
            description: '{{ with $labels.namespace }}Namespace {{ . }}{{ else }}The cluster, over several namespaces,{{ end }} has {{ $value }} more abandoned pods than at its lowest in the last __climbingWindow__{{ range $i, $_ := printf `max by (reason) (sum without (owner_kind, owner_name) ({cluster=%q, namespace=%q, __name__=~"limbo_(notready_main_terminated|finalizer_orphan|stuck|pending_timeout)_pods", reason!~"__climbingIgnoredReasons__", reason!~"LeaderEnded|Queued", %s} unless limbo_pending_timeout_pods{owner_kind=~"__climbingReplicaKinds__"}))` $labels.cluster $labels.namespace `__selector__` | query | sortByLabel "reason" }}{{ if $i }}; {{ else }}. Now {{ end }}{{ printf "%.0f" .Value }} pod{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "NodeNotReady" }}on a node that has stopped reporting{{ else if eq .Labels.reason "FinalizerHeld" }}deleted but held by a finalizer{{ else if eq .Labels.reason "Terminating" }}still Terminating after the grace period{{ else if eq .Labels.reason "CrashLoop" }}crash-looping{{ else if eq .Labels.reason "NotReady" }}not ready{{ else if eq .Labels.reason "StillRunning" }}still running after the work has ended{{ else if eq .Labels.reason "ContainerDied" }}running beside a container that has died{{ else if eq .Labels.reason "Overdue" }}running past the time limit{{ else if eq .Labels.reason "LeaderEnded" }}running on after the leader has ended{{ else if eq .Labels.reason "Succeeded" }}kept running by a sidecar after the work succeeded{{ else if eq .Labels.reason "Failed" }}kept running by a sidecar after the work failed{{ else if eq .Labels.reason "Unconfirmed" }}still running after what may be the main container ended{{ else if eq .Labels.reason "InitRunning" }}waiting for an init container to end{{ else if eq .Labels.reason "Unschedulable" }}unschedulable{{ else if eq .Labels.reason "ImagePull" }}unable to pull an image{{ else if eq .Labels.reason "ConfigError" }}unable to start because of a configuration error{{ else if eq .Labels.reason "InitFailing" }}held up by a failing init container{{ else if eq .Labels.reason "Creating" }}waiting for containers to be created{{ else if eq .Labels.reason "Queued" }}still waiting in a queue{{ else if eq .Labels.reason "NoJob" }}held by a Job finalizer, with no Job{{ else if eq .Labels.reason "JobGone" }}held by the finalizer of a Job that is gone{{ else if eq .Labels.reason "JobFinished" }}held by the finalizer of a Job that has finished{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ end }}. Kubernetes will not remove them.'
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limboorphansclimbing{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=1780568{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-overview?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            findings_url: __findingsUrl__/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}
    - name: kube-limbo.findings
      interval: __interval__
      rules:
        - alert: LimboPodsStuck
          expr: |
            (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_stuck_pods{namespace=~"__namespaces__", __selector__}
                or (
                  last_over_time(limbo_stuck_pods{namespace=~"__namespaces__", __selector__}[__scrapeGap__])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboPodsStuck"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __warningPods__)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info{__selector__})
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboPodsStuck"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_stuck_pods{namespace=~"__namespaces__", __selector__}
                or (
                  last_over_time(limbo_stuck_pods{namespace=~"__namespaces__", __selector__}[__scrapeGap__])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboPodsStuck"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __warningPods__)
          for: __warningFor__
          labels:
            severity: warning
          annotations:
            summary: Pods are stuck.
            description: '{{ if eq $labels.owner_kind "(other)" }}Other owners{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}: {{ range $i, $_ := printf `max by (reason) (limbo_stuck_pods{cluster=%q, namespace=%q, owner_kind=%q, owner_name=%q, %s})` $labels.cluster $labels.namespace $labels.owner_kind $labels.owner_name `__selector__` | query | sortByLabel "reason" }}{{ if $i }}; {{ end }}{{ printf "%.0f" .Value }} pod{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "NodeNotReady" }}on a node that has stopped reporting{{ else if eq .Labels.reason "FinalizerHeld" }}deleted but held by a finalizer{{ else if eq .Labels.reason "Terminating" }}still Terminating after the grace period{{ else if eq .Labels.reason "CrashLoop" }}crash-looping{{ else if eq .Labels.reason "NotReady" }}not ready{{ else if eq .Labels.reason "StillRunning" }}still running after the work has ended{{ else if eq .Labels.reason "ContainerDied" }}running beside a container that has died{{ else if eq .Labels.reason "Overdue" }}running past the time limit{{ else if eq .Labels.reason "LeaderEnded" }}running on after the leader has ended{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ else }}{{ printf "%.0f" $value }} pod{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} in limbo{{ end }}.'
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limbopodsstuck{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=11037560{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&var-owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&var-owner_name={{ urlquery . }}{{ end }}
            findings_url: __findingsUrl__/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&owner_name={{ urlquery . }}{{ end }}&condition=stuck
        - alert: LimboMainTerminated
          expr: |
            (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_notready_main_terminated_pods{namespace=~"__namespaces__", __selector__}
                or (
                  last_over_time(limbo_notready_main_terminated_pods{namespace=~"__namespaces__", __selector__}[__scrapeGap__])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboMainTerminated"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __warningPods__)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info{__selector__})
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboMainTerminated"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_notready_main_terminated_pods{namespace=~"__namespaces__", __selector__}
                or (
                  last_over_time(limbo_notready_main_terminated_pods{namespace=~"__namespaces__", __selector__}[__scrapeGap__])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboMainTerminated"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __warningPods__)
          for: __warningFor__
          labels:
            severity: warning
          annotations:
            summary: Pods have done their work, but a sidecar keeps them running.
            description: '{{ if eq $labels.owner_kind "(other)" }}Other owners{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}: {{ range $i, $_ := printf `max by (reason) (limbo_notready_main_terminated_pods{cluster=%q, namespace=%q, owner_kind=%q, owner_name=%q, %s})` $labels.cluster $labels.namespace $labels.owner_kind $labels.owner_name `__selector__` | query | sortByLabel "reason" }}{{ if $i }}; {{ end }}{{ printf "%.0f" .Value }} pod{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "Succeeded" }}kept running by a sidecar after the work succeeded{{ else if eq .Labels.reason "Failed" }}kept running by a sidecar after the work failed{{ else if eq .Labels.reason "Unconfirmed" }}still running after what may be the main container ended{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ else }}{{ printf "%.0f" $value }} pod{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} in limbo{{ end }}.'
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limbomainterminated{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=328741{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&var-owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&var-owner_name={{ urlquery . }}{{ end }}
            findings_url: __findingsUrl__/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&owner_name={{ urlquery . }}{{ end }}&condition=main-terminated
        - alert: LimboPendingTimeout
          expr: |
            (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_pending_timeout_pods{namespace=~"__namespaces__", __selector__}
                or (
                  last_over_time(limbo_pending_timeout_pods{namespace=~"__namespaces__", __selector__}[__scrapeGap__])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboPendingTimeout"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __warningPods__)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info{__selector__})
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboPendingTimeout"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_pending_timeout_pods{namespace=~"__namespaces__", __selector__}
                or (
                  last_over_time(limbo_pending_timeout_pods{namespace=~"__namespaces__", __selector__}[__scrapeGap__])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboPendingTimeout"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __warningPods__)
          for: __warningFor__
          labels:
            severity: warning
          annotations:
            summary: Pods have been Pending for too long.
            description: '{{ if eq $labels.owner_kind "(other)" }}Other owners{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}: {{ range $i, $_ := printf `max by (reason) (limbo_pending_timeout_pods{cluster=%q, namespace=%q, owner_kind=%q, owner_name=%q, %s})` $labels.cluster $labels.namespace $labels.owner_kind $labels.owner_name `__selector__` | query | sortByLabel "reason" }}{{ if $i }}; {{ end }}{{ printf "%.0f" .Value }} pod{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "InitRunning" }}waiting for an init container to end{{ else if eq .Labels.reason "Unschedulable" }}unschedulable{{ else if eq .Labels.reason "ImagePull" }}unable to pull an image{{ else if eq .Labels.reason "ConfigError" }}unable to start because of a configuration error{{ else if eq .Labels.reason "InitFailing" }}held up by a failing init container{{ else if eq .Labels.reason "Creating" }}waiting for containers to be created{{ else if eq .Labels.reason "Queued" }}still waiting in a queue{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ else }}{{ printf "%.0f" $value }} pod{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} in limbo{{ end }}.'
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limbopendingtimeout{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=2169302{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&var-owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&var-owner_name={{ urlquery . }}{{ end }}
            findings_url: __findingsUrl__/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&owner_name={{ urlquery . }}{{ end }}&condition=pending-timeout
        - alert: LimboFinalizerOrphans
          expr: |
            (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_finalizer_orphan_pods{namespace=~"__namespaces__", __selector__}
                or (
                  last_over_time(limbo_finalizer_orphan_pods{namespace=~"__namespaces__", __selector__}[__scrapeGap__])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboFinalizerOrphans"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __warningPods__)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info{__selector__})
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboFinalizerOrphans"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_finalizer_orphan_pods{namespace=~"__namespaces__", __selector__}
                or (
                  last_over_time(limbo_finalizer_orphan_pods{namespace=~"__namespaces__", __selector__}[__scrapeGap__])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboFinalizerOrphans"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __warningPods__)
          for: __warningFor__
          labels:
            severity: warning
          annotations:
            summary: Pods hold a Job finalizer that nothing will remove.
            description: '{{ if eq $labels.owner_kind "(other)" }}Other owners{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}: {{ range $i, $_ := printf `max by (reason) (limbo_finalizer_orphan_pods{cluster=%q, namespace=%q, owner_kind=%q, owner_name=%q, %s})` $labels.cluster $labels.namespace $labels.owner_kind $labels.owner_name `__selector__` | query | sortByLabel "reason" }}{{ if $i }}; {{ end }}{{ printf "%.0f" .Value }} pod{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "NoJob" }}held by a Job finalizer, with no Job{{ else if eq .Labels.reason "JobGone" }}held by the finalizer of a Job that is gone{{ else if eq .Labels.reason "JobFinished" }}held by the finalizer of a Job that has finished{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ else }}{{ printf "%.0f" $value }} pod{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} in limbo{{ end }}.'
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limbofinalizerorphans{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=7445251{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&var-owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&var-owner_name={{ urlquery . }}{{ end }}
            findings_url: __findingsUrl__/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&owner_name={{ urlquery . }}{{ end }}&condition=finalizer-orphan
        - alert: LimboLeftoverPods
          expr: |
            (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_leftover_pods{namespace=~"__namespaces__", __selector__}
                or (
                  last_over_time(limbo_leftover_pods{namespace=~"__namespaces__", __selector__}[__scrapeGap__])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboLeftoverPods"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __leftoverPods__)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info{__selector__})
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboLeftoverPods"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_leftover_pods{namespace=~"__namespaces__", __selector__}
                or (
                  last_over_time(limbo_leftover_pods{namespace=~"__namespaces__", __selector__}[__scrapeGap__])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboLeftoverPods"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __leftoverPods__)
          for: __warningFor__
          labels:
            severity: warning
          annotations:
            summary: Pods that have ended are piling up.
            description: '{{ if eq $labels.owner_kind "(other)" }}Other owners{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}: {{ range $i, $_ := printf `max by (reason) (limbo_leftover_pods{cluster=%q, namespace=%q, owner_kind=%q, owner_name=%q, %s})` $labels.cluster $labels.namespace $labels.owner_kind $labels.owner_name `__selector__` | query | sortByLabel "reason" }}{{ if $i }}; {{ end }}{{ printf "%.0f" .Value }} pod{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "Rejected" }}left over after being rejected by a node{{ else if eq .Labels.reason "Evicted" }}left over after being evicted{{ else if eq .Labels.reason "Completed" }}left over after succeeding{{ else if eq .Labels.reason "Errored" }}left over after failing{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ else }}{{ printf "%.0f" $value }} pod{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} in limbo{{ end }}.'
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limboleftoverpods{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=7949673{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&var-owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&var-owner_name={{ urlquery . }}{{ end }}
            findings_url: __findingsUrl__/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&owner_name={{ urlquery . }}{{ end }}&condition=leftover
        - alert: LimboJobStuck
          expr: |
            (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_stuck_jobs{reason!="PodsInLimbo", namespace=~"__namespaces__", __selector__}
                or (
                  last_over_time(limbo_stuck_jobs{reason!="PodsInLimbo", namespace=~"__namespaces__", __selector__}[__scrapeGap__])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboJobStuck"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __warningPods__)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info{__selector__})
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboJobStuck"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_stuck_jobs{reason!="PodsInLimbo", namespace=~"__namespaces__", __selector__}
                or (
                  last_over_time(limbo_stuck_jobs{reason!="PodsInLimbo", namespace=~"__namespaces__", __selector__}[__scrapeGap__])
                  and on (cluster, namespace, owner_kind, owner_name) ALERTS{alertname="LimboJobStuck"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __warningPods__)
          for: __warningFor__
          labels:
            severity: warning
          annotations:
            summary: Jobs are stuck.
            description: '{{ if eq $labels.owner_kind "(other)" }}Other owners{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}: {{ range $i, $_ := printf `max by (reason) (limbo_stuck_jobs{cluster=%q, namespace=%q, owner_kind=%q, owner_name=%q, reason!="PodsInLimbo", %s})` $labels.cluster $labels.namespace $labels.owner_kind $labels.owner_name `__selector__` | query | sortByLabel "reason" }}{{ if $i }}; {{ end }}{{ printf "%.0f" .Value }} Job{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "NoPods" }}unable to create pods{{ else if eq .Labels.reason "ShortOfPods" }}unable to create some of the pods{{ else if eq .Labels.reason "FinalizerHeld" }}deleted but held by a finalizer{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ else }}{{ printf "%.0f" $value }} Job{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} in limbo{{ end }}.'
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limbojobstuck{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=15124943{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&var-owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&var-owner_name={{ urlquery . }}{{ end }}
            findings_url: __findingsUrl__/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&owner_name={{ urlquery . }}{{ end }}&condition=stuck
        - alert: LimboObjectStuck
          expr: |
            (max by (cluster, namespace, kind) (
              sum without (reason) (
                limbo_stuck_objects{namespace=~"__namespaces__|", __selector__}
                or (
                  last_over_time(limbo_stuck_objects{namespace=~"__namespaces__|", __selector__}[__scrapeGap__])
                  and on (cluster, namespace, kind) ALERTS{alertname="LimboObjectStuck"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) > 0)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info{__selector__})
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboObjectStuck"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace, kind) (
              sum without (reason) (
                limbo_stuck_objects{namespace=~"__namespaces__|", __selector__}
                or (
                  last_over_time(limbo_stuck_objects{namespace=~"__namespaces__|", __selector__}[__scrapeGap__])
                  and on (cluster, namespace, kind) ALERTS{alertname="LimboObjectStuck"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) > 0)
          for: __warningFor__
          labels:
            severity: warning
          annotations:
            summary: Objects other than pods and Jobs are stuck.
            description: '{{ $labels.kind }}{{ with $labels.namespace }} in {{ . }}{{ end }}: {{ range $i, $_ := printf `max by (reason) (limbo_stuck_objects{cluster=%q, namespace=%q, kind=%q, %s})` $labels.cluster $labels.namespace $labels.kind `__selector__` | query | sortByLabel "reason" }}{{ if $i }}; {{ end }}{{ printf "%.0f" .Value }} object{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} {{ if eq .Labels.reason "FinalizerHeld" }}deleted but held by a finalizer{{ else if eq .Labels.reason "NotScheduling" }}overdue for a run{{ else }}in limbo ({{ .Labels.reason }}){{ end }}{{ else }}{{ printf "%.0f" $value }} object{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} stuck{{ end }}.'
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limboobjectstuck{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=14681840{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-overview?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            findings_url: __findingsUrl__/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}&condition=stuck
        - alert: LimboNamespaceBlocked
          expr: |
            (max by (cluster, namespace) (
              sum without (reason) (
                {__name__=~"limbo_blocked_namespace_pods|limbo_stuck_namespaces", namespace=~"__namespaces__", __selector__}
                or (
                  last_over_time({__name__=~"limbo_blocked_namespace_pods|limbo_stuck_namespaces", namespace=~"__namespaces__", __selector__}[__scrapeGap__])
                  and on (cluster, namespace) ALERTS{alertname="LimboNamespaceBlocked"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) > 0)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info{__selector__})
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboNamespaceBlocked"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, namespace) (
              sum without (reason) (
                {__name__=~"limbo_blocked_namespace_pods|limbo_stuck_namespaces", namespace=~"__namespaces__", __selector__}
                or (
                  last_over_time({__name__=~"limbo_blocked_namespace_pods|limbo_stuck_namespaces", namespace=~"__namespaces__", __selector__}[__scrapeGap__])
                  and on (cluster, namespace) ALERTS{alertname="LimboNamespaceBlocked"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) > 0)
          for: __warningFor__
          labels:
            severity: warning
          annotations:
            summary: A namespace cannot finish deleting.
            description: Namespace {{ $labels.namespace }} is stuck Terminating{{ range printf `max by (namespace) (limbo_blocked_namespace_pods{cluster=%q, namespace=%q, %s})` $labels.cluster $labels.namespace `__selector__` | query }}, and {{ printf "%.0f" .Value }} pod{{ if eq .Value 1.0 }} is{{ else }}s are{{ end }} blocking it{{ else }}{{ if printf `max by (namespace) (limbo_stuck_namespaces{cluster=%q, namespace=%q, %s})` $labels.cluster $labels.namespace `__selector__` | query }}, and no pod or Job explains it. Its conditions say what remains{{ end }}{{ end }}.
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limbonamespaceblocked{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=8946539{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            findings_url: __findingsUrl__/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}
    - name: kube-limbo.remediation
      interval: __interval__
      rules:
        - alert: LimboRemediate
          expr: |
            (max by (cluster, condition, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_remediable_pods{__selector__}
                or (
                  last_over_time(limbo_remediable_pods{__selector__}[__scrapeGap__])
                  and on (cluster, condition, namespace, owner_kind, owner_name) ALERTS{alertname="LimboRemediate"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) > 0
            unless on (cluster) min by (cluster) (limbo_remediation_trigger{trigger="watch", __selector__}) == 1)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info{__selector__})
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboRemediate"})
              ))
            )
            or on (cluster, namespace) (max by (cluster, condition, namespace, owner_kind, owner_name) (
              sum without (reason) (
                limbo_remediable_pods{__selector__}
                or (
                  last_over_time(limbo_remediable_pods{__selector__}[__scrapeGap__])
                  and on (cluster, condition, namespace, owner_kind, owner_name) ALERTS{alertname="LimboRemediate"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) > 0
            unless on (cluster) min by (cluster) (limbo_remediation_trigger{trigger="watch", __selector__}) == 1)
          for: __remediateFor__
          labels:
            severity: none
          annotations:
            summary: Pods are due for remediation. This alert is for kube-limbo's webhook, not for people.
            description: '{{ if eq $labels.owner_kind "(other)" }}Other owners{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}: {{ printf "%.0f" $value }} pod{{ if eq $value 1.0 }} is{{ else }}s are{{ end }} due for remediation ({{ $labels.condition }}).'
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limboremediate{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=536240{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-owners?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&var-owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&var-owner_name={{ urlquery . }}{{ end }}
            findings_url: __findingsUrl__/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}{{ with $labels.owner_kind }}&owner_kind={{ urlquery . }}{{ end }}{{ with $labels.owner_name }}&owner_name={{ urlquery . }}{{ end }}&condition={{ urlquery $labels.condition }}
        - alert: LimboRemediationIdle
          expr: |
            max by (cluster) (
              sum without (reason) (
                limbo_remediable_pods{__selector__}
                or (
                  last_over_time(limbo_remediable_pods{__selector__}[__scrapeGap__])
                  and on (cluster) ALERTS{alertname="LimboRemediationIdle"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) > 0
            unless on (cluster) sum by (cluster) (increase(limbo_webhook_requests_total{code="202", __selector__}[__remediationWindow__1ms])) > 0
            unless on (cluster) min by (cluster) (limbo_remediation_trigger{trigger="watch", __selector__}) == 1
            unless on (cluster) limbo_remediation_mode{mode="disabled", __selector__} == 1
          for: __remediationIdleFor__
          labels:
            severity: warning
          annotations:
            summary: Actions are due, but no alert reaches kube-limbo.
            description: Pods are due for remediation, and the webhook has accepted nothing for __remediationWindow__. Check the route of LimboRemediate, its silences and the token.
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limboremediationidle{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=10339299{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
        - alert: LimboRemediationFailing
          expr: |
            (round(sum by (cluster, namespace, action) (increase(limbo_remediations_total{outcome="failed", __selector__}[__remediationWindow__1ms]))) >= __remediationFailures__)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info{__selector__})
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboRemediationFailing"})
              ))
            )
            or on (cluster, namespace) (round(sum by (cluster, namespace, action) (increase(limbo_remediations_total{outcome="failed", __selector__}[__remediationWindow__1ms]))) >= __remediationFailures__)
          for: __remediationFailingFor__
          labels:
            severity: warning
          annotations:
            summary: Remediation keeps failing.
            description: '{{ $labels.action }} failed about {{ $value }} times in namespace {{ $labels.namespace }} in the last __remediationWindow__. The exporter''s log has each error.'
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limboremediationfailing{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=4318371{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            findings_url: __findingsUrl__/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}
        - alert: LimboBudgetExhausted
          expr: |
            max by (cluster) (
              sum without (reason) (
                limbo_remediable_pods{__selector__}
                or (
                  last_over_time(limbo_remediable_pods{__selector__}[__scrapeGap__])
                  and on (cluster) ALERTS{alertname="LimboBudgetExhausted"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) > 0
            and on (cluster) min_over_time(limbo_remediation_budget_remaining{__selector__}[__remediationWindow__1ms]) == 0
            and on (cluster) last_over_time(limbo_remediation_mode{mode="enforce", __selector__}[__scrapeGap__]) == 1
          for: __budgetExhaustedFor__
          labels:
            severity: warning
          annotations:
            summary: Remediation keeps running out of budget.
            description: For __budgetExhaustedFor__, remediation.budget has kept running out while pods were due.
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limbobudgetexhausted{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=14429233{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
        - alert: LimboRemediationPaused
          expr: |
            time() - max by (cluster) (
              sum without (reason) (
                limbo_remediation_paused_since_timestamp_seconds{__selector__}
                or (
                  last_over_time(limbo_remediation_paused_since_timestamp_seconds{__selector__}[__scrapeGap__])
                  and on (cluster) ALERTS{alertname="LimboRemediationPaused"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __pausedSeconds__
          for: 0s
          labels:
            severity: warning
          annotations:
            summary: Remediation is still paused.
            description: Remediation has been paused for {{ humanizeDuration $value }}. No pod is cleared until it is resumed.
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limboremediationpaused{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=13302462{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
        - alert: LimboNamespacePaused
          expr: |
            (time() - max by (cluster, namespace) (
              sum without (reason) (
                limbo_namespace_paused_since_timestamp_seconds{__selector__}
                or (
                  last_over_time(limbo_namespace_paused_since_timestamp_seconds{__selector__}[__scrapeGap__])
                  and on (cluster, namespace) ALERTS{alertname="LimboNamespacePaused"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __pausedSeconds__)
            * on (cluster, namespace) group_left (team) group by (cluster, namespace, team) (
              topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
                2 * group by (cluster, namespace, team) (limbo_namespace_info{__selector__})
                or group by (cluster, namespace, team, alertname) (ALERTS{alertname="LimboNamespacePaused"})
              ))
            )
            or on (cluster, namespace) (time() - max by (cluster, namespace) (
              sum without (reason) (
                limbo_namespace_paused_since_timestamp_seconds{__selector__}
                or (
                  last_over_time(limbo_namespace_paused_since_timestamp_seconds{__selector__}[__scrapeGap__])
                  and on (cluster, namespace) ALERTS{alertname="LimboNamespacePaused"}
                  unless on (cluster, job) limbo_pods{__selector__}
                )
              )
            ) >= __pausedSeconds__)
          for: 0s
          labels:
            severity: warning
          annotations:
            summary: Remediation is still paused in a namespace.
            description: Remediation has been paused in {{ $labels.namespace }} for {{ humanizeDuration $value }}.
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limbonamespacepaused{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=9988905{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}{{ with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            findings_url: __findingsUrl__/?{{ with $labels.namespace }}namespace={{ urlquery . }}{{ end }}
        - alert: LimboNodeHeld
          expr: |
            time() - max by (cluster, node) (
              sum without (reason) (
                limbo_node_hold_expiry_timestamp_seconds{__selector__}
                or (
                  last_over_time(limbo_node_hold_expiry_timestamp_seconds{__selector__}[__scrapeGap__])
                  and on (cluster, node) ALERTS{alertname="LimboNodeHeld"}
                  unless on (cluster, job) limbo_held_nodes{__selector__}
                )
              )
            ) > 0
          for: __nodeHeldFor__
          labels:
            severity: warning
          annotations:
            summary: A reservation still takes room on a node after its expiry.
            description: Node {{ $labels.node }} still has a reservation that expired {{ humanizeDuration $value }} ago.
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limbonodeheld{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=3587349{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
        - alert: LimboPhaseLockMissing
          expr: |
            sum by (cluster) (limbo_remediation_refusals_total{guard="phase-lock", __selector__}) > 0
            unless on (cluster) limbo_phase_lock{__selector__} == 1
            unless on (cluster) min by (cluster) (limbo_remediation_mode{mode="dry-run", __selector__}) == 1
          for: __warningFor__
          labels:
            severity: warning
          annotations:
            summary: Pods cannot be completed without the phase lock.
            description: kube-limbo has refused complete-pod, since the phase lock is missing or does not cover the pod.
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limbophaselockmissing{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=11308351{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
    - name: kube-limbo.exporter
      interval: __interval__
      rules:
        - alert: LimboExporterDown
          expr: |
            group by (cluster) (
              last_over_time(limbo_build_info{__selector__}[__exporterMemory__])
              or absent_over_time(limbo_build_info{__selector__}[__exporterMemory__])
            )
            unless on (cluster) limbo_build_info{__selector__}
          for: __exporterDownFor__
          labels:
            severity: warning
          annotations:
            summary: Prometheus cannot scrape kube-limbo.
            description: No replica has answered for __exporterDownFor__. Pods in limbo go unseen, and nothing is remediated.
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limboexporterdown{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=14606995{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
        - alert: LimboDataStale
          expr: |
            max by (cluster) (
              limbo_watch_stale{__selector__}
              or (
                last_over_time(limbo_watch_stale{__selector__}[__scrapeGap__])
                and on (cluster) ALERTS{alertname="LimboDataStale"}
                unless on (cluster, job) limbo_watch_stale{__selector__}
              )
            ) == 1
          for: __dataStaleFor__
          labels:
            severity: warning
          annotations:
            summary: kube-limbo has lost touch with the API server.
            description: A replica has had no current view of the cluster for __dataStaleFor__. Its counts are frozen or missing, and it refuses to remediate.
            runbook_url: '{{ with `__runbookUrl__` }}{{ . }}#limbodatastale{{ else }}__grafanaUrl__/d/kube-limbo-runbooks?viewPanel=4397235{{ end }}'
            dashboard_url: __grafanaUrl__/d/kube-limbo-remediation?from=now-24h&to=now{{ with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
  alertmanager:
    route:
      receiver: on-call
      group_by:
        - alertname
        - cluster
        - namespace
      routes:
        - matchers:
            - alertname="LimboRemediate"
          receiver: kube-limbo
          group_by:
            - cluster
            - namespace
          group_wait: 10s
          group_interval: 30s
          repeat_interval: 50s
    receivers:
      - name: on-call
      - name: kube-limbo
        webhook_configs:
          - url: __webhookUrl__
            send_resolved: false
            http_config:
              authorization:
                type: Bearer
                credentials_file: __webhookTokenFile__
  alertmanagerConfig:
    route:
      matchers:
        - name: alertname
          matchType: '='
          value: LimboRemediate
      receiver: kube-limbo
      groupBy:
        - cluster
        - namespace
      groupWait: 10s
      groupInterval: 30s
      repeatInterval: 50s
    receivers:
      - name: kube-limbo
        webhookConfigs:
          - url: __webhookUrl__
            sendResolved: false
            httpConfig:
              authorization:
                type: Bearer
                credentials:
                  name: __webhookSecret__
                  key: token
