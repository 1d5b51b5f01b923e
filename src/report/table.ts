import { formatBytes, formatCores } from "../model/quantity.js";
import { actionOf, type PlannedFinding } from "../model/remediation.js";
import { formatDuration, type Timestamp } from "../model/time.js";
import { alignColumns, type Cell, type Screen } from "./columns.js";
import { ownerText, summarizeByOwner, totalsText } from "./view.js";

function findingRow({ finding, plan }: PlannedFinding, now: Timestamp, wide: boolean): Cell[] {
  const { object, condition, reason, since, owner, detail } = finding;
  const action = actionOf(plan);
  return [
    object.namespace,
    object.kind === "Job" ? `job/${object.name}` : object.name,
    { text: condition, style: condition === "stuck" ? "red" : "yellow" },
    reason,
    formatDuration(now - since),
    action ? { text: action, style: "green" } : { text: "<none>", style: "dim" },
    ...(wide ? [ownerText(owner), (object.kind === "Pod" && object.nodeName) || "<none>"] : []),
    detail,
  ];
}

export function findingsTable(
  findings: readonly PlannedFinding[],
  now: Timestamp,
  wide: boolean,
  screen: Screen,
): string[] {
  const extra = wide ? ["OWNER", "NODE"] : [];
  const header = ["NAMESPACE", "NAME", "CONDITION", "REASON", "AGE", "ACTION", ...extra, "DETAIL"];
  const rows = findings.map((planned) => findingRow(planned, now, wide));
  const summaries = summarizeByOwner(findings);
  const ownerRows = summaries.map(({ namespace, owner, pods, jobs, oldestSince, cpuCores, memoryBytes }) => [
    namespace,
    ownerText(owner),
    String(pods),
    String(jobs),
    formatDuration(now - oldestSince),
    formatCores(cpuCores),
    formatBytes(memoryBytes),
  ]);
  return [
    ...alignColumns(header, rows, wide ? { ...screen, width: undefined } : screen),
    "",
    ...alignColumns(["NAMESPACE", "OWNER", "PODS", "JOBS", "OLDEST", "CPU HELD", "MEMORY HELD"], ownerRows, screen),
    "",
    `${totalsText(summaries)} in limbo. To see why, and what to do: kube-limbo explain NAMESPACE/NAME`,
  ];
}
