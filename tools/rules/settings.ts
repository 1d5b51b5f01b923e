/**
 * Everything that a user may change in the rules and the route. docs/alerts.md describes each key.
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
