import { AWX, exporter, restarted, twoReplicas, watching } from "./exporter.js";
import type { Firing, Scenario } from "./scenario.js";
import { between, type Curve, from, type Labels, labelled, onlyWhile, type Series, series } from "./timeline.js";

interface GaugeAlert {
  alert: string;
  metric: string;
  /** The alert's labels, and those that only the metric has. */
  labels: Labels;
  extra?: Labels;
  wait: number;
}

const TEAM = { team: "automation" };

const GAUGE_ALERTS: GaugeAlert[] = [
  { alert: "LimboPodsStuck", metric: "limbo_stuck_pods", labels: AWX, extra: { reason: "CrashLoop" }, wait: 15 },
  {
    alert: "LimboMainTerminated",
    metric: "limbo_notready_main_terminated_pods",
    labels: AWX,
    extra: { reason: "Succeeded" },
    wait: 15,
  },
  {
    alert: "LimboPendingTimeout",
    metric: "limbo_pending_timeout_pods",
    labels: AWX,
    extra: { reason: "ImagePull" },
    wait: 15,
  },
  {
    alert: "LimboFinalizerOrphans",
    metric: "limbo_finalizer_orphan_pods",
    labels: AWX,
    extra: { reason: "JobGone" },
    wait: 15,
  },
  { alert: "LimboLeftoverPods", metric: "limbo_leftover_pods", labels: AWX, extra: { reason: "Evicted" }, wait: 15 },
  { alert: "LimboJobStuck", metric: "limbo_stuck_jobs", labels: AWX, extra: { reason: "NoPods" }, wait: 15 },
  {
    alert: "LimboObjectStuck",
    metric: "limbo_stuck_objects",
    labels: { namespace: "awx", kind: "CronJob" },
    extra: { reason: "NotScheduling" },
    wait: 15,
  },
  { alert: "LimboNamespaceBlocked", metric: "limbo_blocked_namespace_pods", labels: { namespace: "awx" }, wait: 15 },
  {
    alert: "LimboRemediate",
    metric: "limbo_remediable_pods",
    labels: { ...AWX, condition: "main-terminated" },
    wait: 0,
  },
];

/** What every alert on a gauge promises. */
function promises({ alert, metric, labels, extra, wait }: GaugeAlert): Scenario[] {
  const found = (curve: Curve): Series[] => [series(metric, { ...labels, ...extra }, curve)];
  const story = (name: string, all: Series[], ...fires: Firing[]): Scenario => ({
    name,
    alert,
    minutes: 45,
    series: all,
    fires,
  });
  const lasting = found(from(5, 10));
  const fired = { labels: { ...labels, ...TEAM }, at: 5 + wait };
  const ofTeam = (team: string, curve: Curve | number): Series =>
    series("limbo_namespace_info", { namespace: "awx", team }, curve);
  return [
    story("is silent for a healthy cluster", exporter([])),
    story("fires once with two replicas, and resolves with the trouble", twoReplicas(found(between(5, 30, 10))), {
      ...fired,
      until: 29,
    }),
    story("stays firing through a restart", restarted(lasting, 25, 5), fired),
    story(
      "is neither delayed nor broken by missed scrapes",
      onlyWhile((minute) => minute % 4 !== 0, exporter(lasting)),
      fired,
    ),
    story("does not come back during a restart", restarted(found(between(5, 25, 10)), 27, 5), { ...fired, until: 24 }),
    story(
      "keeps clusters apart",
      [...labelled({ cluster: "eu" }, restarted(lasting, 25, 5)), ...labelled({ cluster: "us" }, exporter([]))],
      { ...fired, labels: { ...fired.labels, cluster: "eu" } },
    ),
    story("fires with no team where the namespace has no info", exporter([...lasting, watching("shop")]), {
      ...fired,
      labels,
    }),
    story("keeps its team when the info goes", exporter([...lasting, watching("awx", between(0, 12, 1))]), fired),
    story(
      "moves to a new team once both replicas agree",
      [
        ...exporter([...lasting, ofTeam("automation", between(0, 10, 1)), ofTeam("apps", from(10, 1))]),
        ...exporter([...lasting, ofTeam("automation", between(0, 25, 1)), ofTeam("apps", from(25, 1))], {
          instance: "b",
        }),
      ],
      { ...fired, until: 24 },
      { labels: { ...labels, team: "apps" }, at: 25 + wait },
    ),
    ...(wait > 0 ? [story("is silent for trouble that passes", exporter(found(between(5, 5 + wait, 10))))] : []),
  ];
}

export const FINDINGS: Scenario[] = [
  ...GAUGE_ALERTS.flatMap(promises),
  {
    name: "stays one alert when the reason changes",
    alert: "LimboPendingTimeout",
    minutes: 45,
    series: exporter([
      series("limbo_pending_timeout_pods", { ...AWX, reason: "ImagePull" }, between(5, 30, 1)),
      series("limbo_pending_timeout_pods", { ...AWX, reason: "ConfigError" }, from(30, 1)),
    ]),
    fires: [{ labels: { ...AWX, ...TEAM }, at: 20 }],
  },
  {
    name: "is silent for a Job whose pods have their own alert",
    alert: "LimboJobStuck",
    minutes: 45,
    series: exporter([series("limbo_stuck_jobs", { ...AWX, reason: "PodsInLimbo" }, 1)]),
    fires: [],
  },
  {
    name: "fires for a deleted Job that a finalizer holds",
    alert: "LimboJobStuck",
    minutes: 20,
    series: exporter([series("limbo_stuck_jobs", { ...AWX, reason: "FinalizerHeld" }, 1)]),
    fires: [{ labels: { ...AWX, ...TEAM }, at: 15 }],
  },
  {
    name: "fires for a Job that is short of pods",
    alert: "LimboJobStuck",
    minutes: 20,
    series: exporter([series("limbo_stuck_jobs", { ...AWX, reason: "ShortOfPods" }, 1)]),
    fires: [{ labels: { ...AWX, ...TEAM }, at: 15 }],
  },
  {
    name: "fires for each kind, and for an object in no namespace",
    alert: "LimboObjectStuck",
    minutes: 20,
    series: exporter([
      series("limbo_stuck_objects", { namespace: "awx", kind: "KafkaTopic", reason: "FinalizerHeld" }, 3),
      series("limbo_stuck_objects", { namespace: "awx", kind: "CronJob", reason: "NotScheduling" }, 1),
      series("limbo_stuck_objects", { kind: "Node", reason: "FinalizerHeld" }, 1),
    ]),
    fires: [
      { labels: { namespace: "awx", kind: "KafkaTopic", ...TEAM }, at: 15 },
      { labels: { namespace: "awx", kind: "CronJob", ...TEAM }, at: 15 },
      { labels: { kind: "Node" }, at: 15 },
    ],
  },
  {
    name: "is silent for a few",
    alert: "LimboLeftoverPods",
    minutes: 20,
    series: exporter([series("limbo_leftover_pods", { ...AWX, reason: "Evicted" }, 9)]),
    fires: [],
  },
  {
    name: "stays one alert when the pods go and something else holds the namespace",
    alert: "LimboNamespaceBlocked",
    minutes: 45,
    series: twoReplicas([
      series("limbo_blocked_namespace_pods", { namespace: "awx" }, between(5, 30, 2)),
      series("limbo_stuck_namespaces", { namespace: "awx" }, from(30, 1)),
    ]),
    fires: [{ labels: { namespace: "awx", ...TEAM }, at: 20 }],
  },
];
