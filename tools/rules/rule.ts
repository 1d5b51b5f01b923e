import type { Settings } from "./settings.js";

export interface RecordingRule {
  record: string;
  expr: string;
}

export interface AlertingRule {
  alert: string;
  expr: string;
  for: string;
  keep_firing_for?: string;
  labels: { severity: "critical" | "warning" | "none" };
  annotations: Record<string, string>;
}

export type Rule = RecordingRule | AlertingRule;

export interface RuleGroup {
  name: string;
  interval: string;
  rules: Rule[];
}

/** A metric of the exporter. The user's matchers go last: PromQL allows a trailing comma, should they be empty. */
export function series(settings: Settings, metric: string, ...matchers: string[]): string {
  const all = [...matchers, settings.selector].filter((matcher) => matcher !== "");
  return all.length === 0 ? metric : `${metric}{${all.join(", ")}}`;
}

/** A range with both its ends. Prometheus 2 includes the left one and Prometheus 3 does not, which would fire sooner. */
export function range(duration: string): string {
  return `[${duration}1ms]`;
}

/** A metric about one namespace, in the namespaces that people want to hear of. */
export function namespaced(settings: Settings, metric: string, ...matchers: string[]): string {
  return series(settings, metric, ...matchers, `namespace=~"${settings.namespaces}"`);
}

/**
 * A gauge, once for all replicas. While no replica has data, an alert that is already active keeps its last value, so
 * it outlasts a restart or a missed scrape. Unlike `keep_firing_for`, that also spares a pending alert's clock, and
 * lets the alert resolve as soon as the trouble ends.
 */
export function steady(
  settings: Settings,
  alert: string,
  gauge: string,
  by: string,
  hasData: string = "limbo_pods",
): string {
  return promql(`
    max by (${by}) (
      sum without (reason) (
        ${gauge}
        or (
          last_over_time(${gauge}[${settings.scrapeGap}])
          and on (${by}) ALERTS{alertname="${alert}"}
          unless on (cluster, job) ${series(settings, hasData)}
        )
      )
    )`).trimEnd();
}

/**
 * Exactly one team for each namespace, so that a join neither fails nor doubles an alert. The exporter's word counts
 * most. The team that the alert already has settles a dispute between replicas, and stands in while there is no data.
 */
export function teams(alert: string, info: string): string {
  return promql(`
    group by (cluster, namespace, team) (
      topk by (cluster, namespace) (1, sum by (cluster, namespace, team) (
        2 * group by (cluster, namespace, team) (${info})
        or group by (cluster, namespace, team, alertname) (ALERTS{alertname="${alert}"})
      ))
    )`).trimEnd();
}

/** The expression with its namespace's `team`, or as it is where no team is known. */
export function withTeam(settings: Settings, alert: string, expr: string): string {
  const team = teams(alert, series(settings, "limbo_namespace_info"));
  return `(${expr})\n* on (cluster, namespace) group_left (team) ${team}\nor on (cluster, namespace) (${expr})\n`;
}

/** Strips the indentation that an expression has in the source. */
export function promql(text: string): string {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const margin = Math.min(...lines.map((line) => line.length - line.trimStart().length));
  return `${lines.map((line) => line.slice(margin)).join("\n")}\n`;
}
