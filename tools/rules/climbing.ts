import { REASONS } from "../../src/detect/reasons.js";
import { POD_REASONS } from "../../src/model/finding.js";
import { annotations } from "./annotations.js";
import { type AlertingRule, namespaced, promql, type RecordingRule, type Rule, range, series, teams } from "./rule.js";
import type { Settings } from "./settings.js";
import { countAndReason, queried } from "./wording.js";

// The paging alert, in steps. Each reads the ones before it, so all are in one group.
const ORPHANS = "namespace:limbo_orphans";
const STARTED = "cluster:limbo_start_time_seconds:max";
const REVEALED = "namespace:limbo_orphans:revealed";
const NET = "namespace:limbo_orphans:net";
const CEILING = "namespace:limbo_orphans:ceiling";
const GROWTH = "namespace:limbo_orphans:growth";

/** Leftover pods have a gauge of their own, which the alert does not read. */
const { leftover: _leftover, ...COUNTED_CONDITIONS } = POD_REASONS;
const COUNTED_REASONS = Object.values(COUNTED_CONDITIONS).flat();
const MAY_PAGE = `reason!~"${COUNTED_REASONS.filter((reason) => REASONS[reason].neverPages).join("|")}"`;

/** How long an outage may last and still have a "before" to compare with. */
const BEFORE = "3h";
/** A scrape can land between two rules of one evaluation, so a cause stays "just now" for two evaluations. */
const JUST_NOW = "2m";

/**
 * Abandoned pods, 0 for a watched namespace with none. Left out: leftover pods, which hold no room; pods that wait in
 * a queue, for a node, or for a person to fix a service; and, under `enforce`, pods that cannot start during the hour
 * before their action is due. The counter exists once a namespace has had a finding with such an action.
 */
function orphans(settings: Settings): RecordingRule {
  const counted = `reason!~"${settings.climbingIgnoredReasons}"`;
  const pending = 'condition="pending-timeout"';
  return {
    record: ORPHANS,
    expr: promql(`
      max by (cluster, namespace) (
        sum without (owner_kind, owner_name, reason) (
          ${namespaced(settings, "limbo_notready_main_terminated_pods", counted)}
          or ${namespaced(settings, "limbo_finalizer_orphan_pods", counted)}
          or ${namespaced(settings, "limbo_stuck_pods", counted, MAY_PAGE)}
          or ${namespaced(settings, "limbo_pending_timeout_pods", counted, MAY_PAGE, `owner_kind!~"${settings.climbingReplicaKinds}"`)}
          unless (
            ${series(settings, "limbo_pending_timeout_pods", 'reason=~"ImagePull|ConfigError"')}
            and on (cluster, job) ${series(settings, "limbo_remediation_mode", 'mode="enforce"')} == 1
            and on (cluster, namespace) ${series(settings, "limbo_remediations_total", pending, 'outcome="done"')}
            and on (cluster, namespace)
              time() - ${series(settings, "limbo_oldest_since_timestamp_seconds", pending)} < ${settings.climbingRemediationSeconds}
          )
        )
      )
      or 0 * group by (cluster, namespace) (${namespaced(settings, "limbo_namespace_info")})`),
  };
}

/** Changes when a new process first has data: the only moment at which a version or a configuration takes effect. */
function started(settings: Settings): RecordingRule {
  return {
    record: STARTED,
    expr: promql(`
      max by (cluster) (
        ${series(settings, "process_start_time_seconds")}
        and on (cluster, job, instance) ${series(settings, "limbo_pods")}
      )`),
  };
}

/**
 * The running total of rises that were old pods coming into view. A rise is one if the namespace has an old finding
 * and either the exporter has just restarted, or that finding was not there just before.
 */
function revealed(settings: Settings): RecordingRule {
  const oldest = series(settings, "limbo_oldest_since_timestamp_seconds", 'condition!="leftover"');
  const old = `min by (cluster, namespace, condition) (${oldest} < time() - ${settings.climbingBacklogSeconds})`;
  return {
    record: REVEALED,
    expr: promql(`
      sum by (cluster, namespace) (
        label_replace(last_over_time(${REVEALED}[${settings.climbingWindow}] offset 1ms), "part", "so far", "", "")
        or (
          ${ORPHANS} - last_over_time(${ORPHANS}[${BEFORE}] offset 1ms) > 0
          and on (cluster, namespace) (
            ${old}
            unless (
              ${old}
              >= min by (cluster, namespace, condition) (last_over_time(${oldest}[${BEFORE}] offset ${JUST_NOW}))
              unless on (cluster) ${STARTED} != last_over_time(${STARTED}[${BEFORE}] offset ${JUST_NOW})
            )
          )
        )
      )
      and on (cluster, namespace) ${ORPHANS}`),
  };
}

/** The namespaces that exist, or that did when the exporter last had data. */
function watched(settings: Settings): string {
  const info = series(settings, "limbo_namespace_info");
  const remembered = `last_over_time(${info}${range(settings.climbingSettle)})`;
  return `${info} or (${remembered} unless on (cluster, job) ${series(settings, "limbo_pods")})`;
}

/**
 * The lowest recent count less the lowest ceiling in the window: a short spike does not raise the first, and a short
 * dip does not lower the second. A backlog that is falling fast has no growth.
 */
function growth(settings: Settings): RecordingRule {
  const recent = `${NET}${range(settings.climbingSettle)}`;
  return {
    record: GROWTH,
    expr: promql(`
      (
        clamp_min(min_over_time(${recent}) - min_over_time(${CEILING}${range(settings.climbingWindow)}), 0)
        unless min_over_time(${recent} offset ${settings.climbingSettle}) - min_over_time(${recent}) >= ${settings.climbingPods}
        or 0 * min_over_time(${recent})
      )
      and on (cluster, namespace) (${watched(settings)})`),
  };
}

/** As ". Now 50 pods are unable to pull an image". It is empty for the cluster's alert, and while the exporter is away. */
function reasonsNow(settings: Settings): string {
  const matchers = [
    '__name__=~"limbo_(notready_main_terminated|finalizer_orphan|stuck|pending_timeout)_pods"',
    `reason!~"${settings.climbingIgnoredReasons}"`,
    MAY_PAGE,
  ];
  const replicas = `limbo_pending_timeout_pods{owner_kind=~"${settings.climbingReplicaKinds}"}`;
  const ofAllOwners = (samples: string) => `sum without (owner_kind, owner_name) (${samples} unless ${replicas})`;
  const found = queried(settings, "", ["cluster", "namespace"], "reason", matchers, ofAllOwners);
  const one = countAndReason("pod", COUNTED_REASONS);
  return `{{ range $i, $_ := ${found} | sortByLabel "reason" }}{{ if $i }}; {{ else }}. Now {{ end }}${one}{{ end }}`;
}

function pagingAlert(settings: Settings): AlertingRule {
  const alert = "LimboOrphansClimbing";
  // Once firing it holds down to half the threshold, or a leak that hovers around the threshold would page every time.
  const alreadyFiring = `and on (cluster, namespace) ALERTS{alertname="${alert}", alertstate="firing"}`;
  const spread = `sum by (cluster) (${GROWTH} < ${settings.climbingPods})`;
  const where = "{{ with $labels.namespace }}Namespace {{ . }}{{ else }}The cluster, over several namespaces,{{ end }}";
  return {
    alert,
    expr: promql(`
      (
        ${GROWTH} >= ${settings.climbingPods}
        or ${GROWTH} >= ${settings.climbingPods} / 2 ${alreadyFiring}
      )
      * on (cluster, namespace) group_left (team)
        ${teams(alert, watched(settings)).replaceAll("\n", "\n        ")}
      or ${spread} >= ${settings.climbingClusterPods}
      or ${spread} >= ${settings.climbingClusterPods} / 2 ${alreadyFiring}`),
    for: settings.climbingFor,
    keep_firing_for: settings.climbingKeepFiringFor,
    labels: { severity: "critical" },
    annotations: annotations(settings, alert, {
      summary: "Abandoned pods are piling up.",
      description: `${where} has {{ $value }} more abandoned pods than at its lowest in the last ${settings.climbingWindow}${reasonsNow(settings)}. Kubernetes will not remove them.`,
      dashboard: "overview",
      filters: ["namespace"],
    }),
  };
}

export function climbingRules(settings: Settings): Rule[] {
  return [
    orphans(settings),
    started(settings),
    revealed(settings),
    { record: NET, expr: `${ORPHANS} - ${REVEALED} or ${ORPHANS}\n` },
    { record: CEILING, expr: `max_over_time(${NET}${range(settings.climbingSettle)}) and ${NET}\n` },
    growth(settings),
    pagingAlert(settings),
  ];
}
