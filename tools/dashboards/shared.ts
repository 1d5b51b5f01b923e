import { ALL_CLEAR, type Link, type PanelBuilder, table, tile } from "./panels.js";
import { CLUSTER, orZero, POD_METRICS, podsInLimbo, total } from "./queries.js";
import { DASHBOARD_UIDS } from "./uids.js";

const OWNER_LABELS = ["namespace", "owner_kind", "owner_name"];

/** Grafana's own `${…}` syntax. */
function grafana(variable: string): string {
  return `\${${variable}}`;
}

function fromRow(prefix: string, labels: string[]): string {
  return labels.map((label) => `${prefix}${label}=${grafana(`__data.fields.${label}:percentencode`)}`).join("&");
}

export function drillDown(labels: string[]): Link {
  const kept = ["datasource", "cluster", "findings"].map((name) => grafana(`${name}:queryparam`));
  const parameters = [grafana("__url_time_range"), ...kept, fromRow("var-", labels)];
  return { title: "Drill down", url: `/d/${DASHBOARD_UIDS.owners}?${parameters.join("&")}` };
}

export function toFindings(labels: string[]): Link {
  return { title: "Show the pods", url: `${grafana("findings:raw")}/?${fromRow("", labels)}`, targetBlank: true };
}

/** A cluster whose exporter went away within the hour counts too: others may still be reporting all clear. */
export function dataTile(): PanelBuilder {
  const alive = `limbo_build_info{${CLUSTER}}`;
  const gone = `group by (cluster) (last_over_time(${alive}[1h])) unless on (cluster) ${alive}`;
  return tile({
    title: "Data",
    description:
      "Whether to trust the rest. Stale: a replica has lost the API server, and its counts are frozen. Down: a cluster's exporter stopped answering within the last hour.",
    expr: `max(limbo_watch_stale{${CLUSTER}} or 2 * (${gone}))`,
    words: { 0: ["Fresh", "green"], 1: ["Stale", "red"], 2: ["Down", "red"] },
  });
}

export function countTile(title: string, description: string, gauge: string): PanelBuilder {
  return tile({ title, description, expr: orZero(total(gauge)), words: ALL_CLEAR, color: "orange" });
}

export function conditionTiles(scope: string): PanelBuilder[] {
  const pods = (condition: keyof typeof POD_METRICS): string => `${POD_METRICS[condition]}{${scope}}`;
  return [
    countTile("Main terminated", "Pods whose work has ended while a sidecar runs on.", pods("main-terminated")),
    countTile("Pending too long", "Pods that have not started within their grace.", pods("pending-timeout")),
    countTile(
      "Finalizer orphans",
      "Pods that hold a Job finalizer that nothing will remove.",
      pods("finalizer-orphan"),
    ),
    countTile(
      "Stuck pods",
      "Pods that crash-loop, stay unready, run on when they should have ended, or cannot finish deleting.",
      pods("stuck"),
    ),
    countTile("Leftover pods", "Evicted, rejected or finished pods that nothing will delete.", pods("leftover")),
    countTile(
      "Stuck Jobs",
      "Jobs that cannot create pods, cannot finish deleting, or wait only for pods in limbo.",
      `limbo_stuck_jobs{${scope}}`,
    ),
  ];
}

export function dueTile(scope: string): PanelBuilder {
  return countTile(
    "Due for remediation",
    "Pods whose action is due. They stay due in dry run, and while a guard refuses them.",
    `limbo_remediable_pods{${scope}}`,
  );
}

export function ownersTable(scope: string): PanelBuilder {
  const labels = ["cluster", ...OWNER_LABELS, "condition", "reason"];
  return table({
    title: "Owners",
    description:
      "Whose pods they are, and why they are in limbo. Click an owner to drill down, or a reason for the pods.",
    width: 24,
    labels,
    columns: [{ title: "Pods", expr: total(podsInLimbo(scope), ...labels) }],
    links: { owner_name: [drillDown(OWNER_LABELS)], reason: [toFindings([...OWNER_LABELS, "condition", "reason"])] },
  });
}
