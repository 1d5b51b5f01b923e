import type { Page } from "./frame.js";
import { graph, type PanelBuilder, table, tile } from "./panels.js";
import { CLUSTER, counted, NAMESPACE, ofTeam, orZero, perMinute, withTeam } from "./queries.js";
import { dataTile, drillDown, dueTile } from "./shared.js";

const ACTIONS = `limbo_remediations_total{${NAMESPACE}}`;
const REPLICA = "{{cluster}} {{instance}}";

/** Every Prometheus client has the process metrics: keep the exporter's. */
function ours(expr: string): string {
  return `${expr} and on (cluster, job, instance) limbo_build_info{${CLUSTER}}`;
}

function remediationPanels(): PanelBuilder[] {
  const actionLabels = ["cluster", "namespace", "condition", "action", "outcome"];
  return [
    dataTile(),
    tile({
      title: "Mode",
      description: "remediation.mode. Under enforce, namespaces outside enforceNamespaces are still in dry run.",
      expr: `group by (mode) (limbo_remediation_mode{${CLUSTER}} == 1)`,
      label: "mode",
    }),
    tile({
      title: "Pause",
      description: "Whether someone has run `kube-limbo pause`.",
      expr: `max(limbo_remediation_paused{${CLUSTER}})`,
      words: { 0: ["Not paused", "green"], 1: ["Paused", "orange"] },
    }),
    tile({
      title: "Budget left",
      description: "Actions that the budget still allows; with several clusters, the least of them.",
      expr: `min(limbo_remediation_budget_remaining{${CLUSTER}})`,
      words: { 0: ["Exhausted", "red"] },
    }),
    dueTile(NAMESPACE),
    tile({
      title: "Failed",
      description: "Actions that failed in the chosen time range. The exporter's log has each error.",
      expr: orZero(`round(${counted(`limbo_remediations_total{${NAMESPACE}, outcome="failed"}`, "$__range")})`),
      words: { 0: ["None", "green"] },
      color: "red",
    }),
    graph({
      title: "Actions",
      description:
        "done: acted. dry-run: would have. gone: the pod had left. blocked: not allowed now. failed: an error.",
      width: 8,
      expr: orZero(perMinute(ACTIONS, "outcome", (rate) => ofTeam(rate, "$__range"))),
      legend: "{{outcome}}",
      unit: "opm",
      stacked: true,
    }),
    graph({
      title: "Refusals",
      description: "The guards that stopped an action, in all namespaces.",
      width: 8,
      expr: `${perMinute(`limbo_remediation_refusals_total{${CLUSTER}}`, "guard")} > 0 or on () 0 * group(limbo_build_info{${CLUSTER}})`,
      legend: "{{guard}}",
      unit: "opm",
      stacked: true,
    }),
    graph({
      title: "Webhook requests",
      description:
        "202 is accepted: about one a minute for each namespace with pods due. 401 is a wrong token. The trigger watch needs none.",
      width: 8,
      expr: perMinute(`limbo_webhook_requests_total{${CLUSTER}}`, "code"),
      legend: "{{code}}",
      unit: "reqpm",
      stacked: true,
    }),
    graph({
      title: "Held nodes",
      description: "Nodes where complete-pod has reserved a pod's room until its containers have stopped.",
      width: 12,
      expr: `max by (cluster) (limbo_held_nodes{${CLUSTER}})`,
      legend: "held {{cluster}}",
    }),
    table({
      title: "Reservations past their expiry",
      description: "The room on these nodes should be free again. See the runbook of LimboNodeHeld.",
      width: 12,
      labels: ["cluster", "node"],
      columns: [
        {
          title: "Overdue",
          expr: `time() - max by (cluster, node) (limbo_node_hold_expiry_timestamp_seconds{${CLUSTER}}) > 0`,
          unit: "s",
        },
      ],
    }),
    table({
      title: "Actions by namespace",
      description: "What remediation did in the chosen time range. Prometheus estimates the counts.",
      width: 24,
      labels: actionLabels,
      columns: [{ title: "Actions", expr: `round(${counted(ACTIONS, "$__range", ...actionLabels)}) > 0` }],
      links: { namespace: [drillDown(["namespace"])] },
    }),
  ];
}

function teamPanels(): PanelBuilder[] {
  const owner = ["cluster", "namespace", "owner_kind", "owner_name", "action"];
  const pods = (outcome: string): string => {
    const counter = `limbo_remediated_pods_total{${NAMESPACE}, outcome="${outcome}"}`;
    return withTeam(`(round(${counted(counter, "$__range", ...owner)}) > 0)`, "$__range");
  };
  const freed = (matcher: string, ...by: string[]): string => {
    const counter = `limbo_freed_resources_total{${NAMESPACE}, ${matcher}}`;
    return withTeam(`(${counted(counter, "$__range", "cluster", "namespace", ...by)} > 0)`, "$__range");
  };
  return [
    table({
      title: "Pods by team and owner",
      description:
        "Pods that were cleared in the chosen time range, and those that a dry run would have cleared. Prometheus estimates the counts. Each replica, and each restart, reports a dry run's pods again.",
      width: 24,
      labels: ["cluster", "team", ...owner.slice(1)],
      columns: [
        { title: "Cleared", expr: pods("done") },
        { title: "Dry run", expr: pods("dry-run") },
      ],
      links: { owner_name: [drillDown(["namespace", "owner_kind", "owner_name"])] },
    }),
    table({
      title: "CPU and memory freed",
      description: "Requests of the pods that were cleared in the chosen time range. In a dry run, see what is held.",
      width: 12,
      labels: ["cluster", "team", "namespace"],
      columns: [
        { title: "CPU", expr: freed('resource="cpu"'), unit: "suffix: cores" },
        { title: "Memory", expr: freed('resource="memory"'), unit: "bytes" },
      ],
    }),
    table({
      title: "Extended resources freed",
      description: "GPUs and other extended resources of the same pods.",
      width: 12,
      labels: ["cluster", "team", "namespace", "resource"],
      columns: [{ title: "Freed", expr: freed('resource!~"cpu|memory"', "resource") }],
    }),
  ];
}

function healthPanels(): PanelBuilder[] {
  const started = `process_start_time_seconds{${CLUSTER}}`;
  return [
    graph({
      title: "Time since the last sync",
      description: "Stays under a minute or two on a healthy cluster, however quiet.",
      width: 8,
      expr: `time() - min by (resource) (limbo_watch_last_sync_timestamp_seconds{${CLUSTER}})`,
      legend: "{{resource}}",
      unit: "s",
    }),
    graph({
      title: "Watch errors",
      description: "Lists and watches that failed. The exporter retries for ever.",
      width: 8,
      expr: perMinute(`limbo_watch_errors_total{${CLUSTER}}`, "resource"),
      legend: "{{resource}}",
      unit: "opm",
    }),
    graph({
      title: "Watched objects",
      description: "What the exporter holds in memory.",
      width: 8,
      expr: `sum by (resource) (max by (cluster, resource) (limbo_watched_objects{${CLUSTER}}))`,
      legend: "{{resource}}",
    }),
    graph({
      title: "Exporter memory",
      description: "Resident memory of each replica.",
      width: 8,
      expr: `max by (cluster, instance) (${ours(`process_resident_memory_bytes{${CLUSTER}}`)})`,
      legend: REPLICA,
      unit: "bytes",
    }),
    graph({
      title: "Exporter CPU",
      description: "CPU used by each replica.",
      width: 8,
      expr: `max by (cluster, instance) (${ours(`rate(process_cpu_seconds_total{${CLUSTER}}[$__rate_interval])`)})`,
      legend: REPLICA,
      unit: "suffix: cores",
    }),
    graph({
      title: "Sweep time",
      description: "The share of its time that each replica spends assessing pods. Near 100% it falls behind.",
      width: 8,
      expr: `max by (cluster, instance) (rate(limbo_sweep_duration_seconds_sum{${CLUSTER}}[$__rate_interval]))`,
      legend: REPLICA,
      unit: "percentunit",
    }),
    table({
      title: "Replicas",
      description: "Each running exporter, its version, and how long ago it started.",
      width: 24,
      labels: ["cluster", "instance", "version"],
      columns: [
        {
          title: "Uptime",
          expr: `max by (cluster, instance, version) (limbo_build_info{${CLUSTER}} * on (cluster, job, instance) group_left () (time() - ${ours(started)}))`,
          unit: "s",
        },
      ],
    }),
  ];
}

export function remediation(): Page {
  return {
    name: "remediation",
    title: "Remediation and health",
    description: "What remediation did and refused, whether alerts reach it, and whether the exporter is well.",
    panels: [...remediationPanels(), "By team and owner", ...teamPanels(), "Exporter", ...healthPanels()],
  };
}
