/**
 * Everything that a user may change in the rules and the route.
 * A value is only ever interpolated, never computed with, so a chart may pass a placeholder for any of them.
 */
export const DEFAULT_SETTINGS = {
  selector: "",
  namespaces: ".+",
  interval: "1m",
  scrapeGap: "10m",

  warningPods: 1,
  leftoverPods: 10,
  warningFor: "15m",

  climbingPods: 10,
  climbingClusterPods: 30,
  climbingWindow: "24h",
  climbingSettle: "10m",
  climbingFor: "15m",
  climbingKeepFiringFor: "15m",
  climbingIgnoredReasons: "CrashLoop|NotReady|NodeNotReady|Unschedulable",
  climbingReplicaKinds: "Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Rollout",
  climbingBacklogSeconds: 25200,
  climbingRemediationSeconds: 5400,

  remediateFor: "0s",
  remediationWindow: "15m",
  remediationFailures: 3,
  remediationFailingFor: "5m",
  remediationIdleFor: "15m",
  budgetExhaustedFor: "30m",
  pausedSeconds: 86400,
  nodeHeldFor: "5m",

  exporterDownFor: "5m",
  exporterMemory: "24h",
  dataStaleFor: "10m",

  grafanaUrl: "http://localhost:3000",
  findingsUrl: "http://localhost:8081",
  runbookUrl: "",

  webhookUrl: "http://kube-limbo.kube-limbo.svc:8080/webhook",
  webhookTokenFile: "/etc/alertmanager/secrets/kube-limbo-webhook/token",
  webhookSecret: "kube-limbo-webhook",
  release: "kube-prometheus-stack",
};

type Defaults = typeof DEFAULT_SETTINGS;

export type Settings = { [Key in keyof Defaults]: Defaults[Key] | string };

/** For the table in docs/alerts.md. */
export const SETTING_MEANINGS: Record<keyof Defaults, string> = {
  selector: 'matchers for the exporter\'s target, such as `job="kube-limbo"`. Not for `namespace`',
  namespaces: "limits alerts about pods and other objects in a namespace, but not remediation",
  interval: "between evaluations",
  scrapeGap: "how long an alert on a gauge outlasts the exporter's absence",
  warningPods: "one owner's pods, or Jobs, that make a warning",
  leftoverPods: "the same for leftover pods",
  warningFor: "how long they must last, after their grace",
  climbingPods: "the gain in one namespace that pages",
  climbingClusterPods: "the sum of smaller gains that pages",
  climbingWindow: "how long a gain counts. Longer finds slower leaks, and reads more samples",
  climbingSettle: "spikes and dips shorter than this are ignored",
  climbingFor: "how long the gain must last. Keep it above `climbingSettle`",
  climbingKeepFiringFor: "how long the alert outlasts the gain. Keep it above `climbingSettle`",
  climbingIgnoredReasons: "reasons that never page, besides `Queued`, `LeaderEnded` and leftover pods",
  climbingReplicaKinds: "owners whose Pending pods never page",
  climbingBacklogSeconds: "the age of an old finding. Keep it above your longest grace",
  climbingRemediationSeconds: "how long Pending pods are left to remediation. Keep it above their action's `after`",
  remediateFor: "the wait of `LimboRemediate`",
  remediationWindow: "the lookback for webhooks, failures and an empty budget",
  remediationFailures: "the failures that make `LimboRemediationFailing`",
  remediationFailingFor: "its wait",
  remediationIdleFor: "the wait of `LimboRemediationIdle`",
  budgetExhaustedFor: "the wait of `LimboBudgetExhausted`",
  pausedSeconds: "the age of a pause that raises an alert",
  nodeHeldFor: "the wait of `LimboNodeHeld`",
  exporterDownFor: "the wait of `LimboExporterDown`",
  exporterMemory: "how long a cluster with no exporter is remembered",
  dataStaleFor: "the wait of `LimboDataStale`",
  grafanaUrl: "the base of `dashboard_url`",
  findingsUrl: "the base of `findings_url`",
  runbookUrl: "your own copy of the runbooks. Without it, links open the runbooks dashboard",
  webhookUrl: "where Alertmanager reaches the exporter",
  webhookTokenFile: "the token, for the plain route",
  webhookSecret: "the token's Secret, for the AlertmanagerConfig",
  release: "the label by which the operator selects both objects",
};
