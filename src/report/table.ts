import { type Finding, ownerKeyOf } from "../model/finding.js";
import { jobRefOf, keyOf } from "../model/objects.js";
import { formatBytes, formatCores } from "../model/quantity.js";
import { actionOf, type PlannedFinding } from "../model/remediation.js";
import { formatCount, printable } from "../model/text.js";
import { formatDuration, type Timestamp } from "../model/time.js";
import { alignColumns, type Cell, type Screen } from "./columns.js";
import { ownerText, summarizeByOwner, totalsText } from "./view.js";

const MAX_ROWS_PER_GROUP = 10;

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

/** Leaves out each Job that only repeats the finding of a pod which is shown. */
function withoutEchoes(findings: readonly PlannedFinding[]): PlannedFinding[] {
  const jobsOfPods = new Set(
    findings.flatMap(({ finding: { object } }) => {
      const job = object.kind === "Pod" && jobRefOf(object);
      return job ? keyOf({ namespace: object.namespace, name: job.name }) : [];
    }),
  );
  return findings.filter(({ finding }) => finding.reason !== "PodsInLimbo" || !jobsOfPods.has(keyOf(finding.object)));
}

/** Shows a few findings for each owner and reason, and says how many it leaves out. */
function limited(findings: readonly PlannedFinding[]): { shown: PlannedFinding[]; notes: string[] } {
  const groups = new Map<string, { finding: Finding; count: number }>();
  const shown = findings.filter(({ finding }) => {
    const key = `${ownerKeyOf(finding)}\0${finding.reason}`;
    const group = groups.get(key) ?? { finding, count: 0 };
    groups.set(key, group);
    return ++group.count <= MAX_ROWS_PER_GROUP;
  });
  const notes = [...groups.values()]
    .filter(({ count }) => count > MAX_ROWS_PER_GROUP)
    .map(({ finding: { object, owner, condition, reason }, count }) => {
      const where = `${condition}/${reason} of ${ownerText(owner)} in ${object.namespace}`;
      return printable(`... and ${formatCount(count - MAX_ROWS_PER_GROUP)} more ${where}; -o wide lists them all`);
    });
  return { shown, notes };
}

export function findingsTable(
  findings: readonly PlannedFinding[],
  now: Timestamp,
  wide: boolean,
  screen: Screen,
): string[] {
  const extra = wide ? ["OWNER", "NODE"] : [];
  const header = ["NAMESPACE", "NAME", "CONDITION", "REASON", "AGE", "ACTION", ...extra, "DETAIL"];
  const distinct = withoutEchoes(findings);
  const { shown, notes } = wide ? { shown: distinct, notes: [] } : limited(distinct);
  const rows = shown.map((planned) => findingRow(planned, now, wide));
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
    ...notes,
    "",
    ...alignColumns(["NAMESPACE", "OWNER", "PODS", "JOBS", "OLDEST", "CPU HELD", "MEMORY HELD"], ownerRows, screen),
    "",
    `${totalsText(summaries)} in limbo. To see why, and what to do: kube-limbo explain NAMESPACE/NAME`,
  ];
}
