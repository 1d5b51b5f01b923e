// Every query counts a cluster once however many replicas report it, and then adds up the clusters.
export const CLUSTER = 'cluster=~"$cluster"';
export const NAMESPACE = `${CLUSTER}, namespace=~"$namespace"`;
export const OWNER = `${NAMESPACE}, owner_kind=~"$owner_kind", owner_name=~"$owner_name"`;
const INFO = `limbo_namespace_info{${NAMESPACE}, team=~"$team"}`;

/** Keeps the chosen teams' namespaces. With a range, that includes those deleted within it. */
export function ofTeam(expr: string, range?: string): string {
  return `(${expr}) and on (cluster, namespace) ${range ? `last_over_time(${INFO}[${range}])` : INFO}`;
}

/** Adds `team`. A namespace that had two within the range counts for its current one, if it has one. */
export function withTeam(expr: string, range?: string): string {
  const by = "by (cluster, namespace, team)";
  const now = `2 * group ${by} (${INFO})`;
  const known = range ? `${now} or group ${by} (last_over_time(${INFO}[${range}]))` : now;
  return `${expr} * on (cluster, namespace) group_left (team) group ${by} (topk by (cluster, namespace) (1, ${known}))`;
}

export const POD_METRICS = {
  "main-terminated": "limbo_notready_main_terminated_pods",
  "pending-timeout": "limbo_pending_timeout_pods",
  "finalizer-orphan": "limbo_finalizer_orphan_pods",
  stuck: "limbo_stuck_pods",
  leftover: "limbo_leftover_pods",
};

/** The gauges of all conditions as one, with a `condition` label. */
export function podsInLimbo(scope: string): string {
  return Object.entries(POD_METRICS)
    .map(([condition, metric]) => `label_replace(${metric}{${scope}}, "condition", "${condition}", "", "")`)
    .join(" or ");
}

export function total(gauge: string, ...by: string[]): string {
  const perCluster = [...new Set(["cluster", ...by])].join(", ");
  const once = `max by (${perCluster}) (sum by (job, instance, ${perCluster}) (${ofTeam(gauge)}))`;
  return by.includes("cluster") ? once : `sum by (${by.join(", ")}) (${once})`;
}

/** Zero where the chosen namespaces are watched and healthy. Where they are not watched there stays no data. */
export function orZero(expr: string): string {
  return `${expr} or on () 0 * group(${INFO})`;
}

/** Counters are added over replicas, since each webhook reaches only one. */
export function counted(counter: string, range: string, ...by: string[]): string {
  return `sum by (${by.join(", ")}) (${ofTeam(`increase(${counter}[${range}])`, "$__range")})`;
}

export function perMinute(counter: string, by: string, narrow = (rate: string): string => rate): string {
  return `60 * sum by (${by}) (${narrow(`rate(${counter}[$__rate_interval])`)})`;
}

export function oldestAge(...by: string[]): string {
  return `time() - min by (${by.join(", ")}) (${ofTeam(`limbo_oldest_since_timestamp_seconds{${NAMESPACE}}`)})`;
}
