import { type Finding, ownerKeyOf } from "../model/finding.js";
import { jobRefOf, keyOf } from "../model/objects.js";
import { formatBytes, formatCores } from "../model/quantity.js";
import { actionOf, type PlannedFinding } from "../model/remediation.js";
import { formatCount, printable } from "../model/text.js";
import { formatDuration, type Timestamp } from "../model/time.js";
import { alignColumns, type Cell, type Screen } from "./columns.js";
import {
  extendedTexts,
  nameOf,
  type OwnerSummary,
  ownerText,
  referenceTo,
  summarizeByOwner,
  totalsText,
} from "./view.js";

const MAX_ROWS_PER_GROUP = 10;

function findingRow({ finding, plan }: PlannedFinding, now: Timestamp, wide: boolean): Cell[] {
  const { object, condition, reason, since, owner, detail } = finding;
  const action = actionOf(plan);
  return [
    object.namespace || { text: "<none>", style: "dim" },
    nameOf(object),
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

function ownersTable(summaries: readonly OwnerSummary[], now: Timestamp, screen: Screen): string[] {
  const extra = summaries.some(({ extendedResources }) => extendedResources.size > 0) ? ["ALSO HELD"] : [];
  const header = ["NAMESPACE", "OWNER", "PODS", "JOBS", "OLDEST", "CPU HELD", "MEMORY HELD", ...extra];
  const rows = summaries
    .filter(({ pods, jobs }) => pods + jobs > 0)
    .map((summary) => [
      summary.namespace,
      ownerText(summary.owner),
      String(summary.pods),
      String(summary.jobs),
      formatDuration(now - summary.oldestSince),
      formatCores(summary.cpuCores),
      formatBytes(summary.memoryBytes),
      ...extra.map(() => extendedTexts(summary).join(", ")),
    ]);
  return rows.length > 0 ? [...alignColumns(header, rows, screen), ""] : [];
}

export function findingsTable(
  findings: readonly PlannedFinding[],
  now: Timestamp,
  wide: boolean,
  screen: Screen,
  flags = "",
): string[] {
  const extra = wide ? ["OWNER", "NODE"] : [];
  const header = ["NAMESPACE", "NAME", "CONDITION", "REASON", "AGE", "ACTION", ...extra, "DETAIL"];
  const distinct = withoutEchoes(findings);
  const { shown, notes } = wide ? { shown: distinct, notes: [] } : limited(distinct);
  const rows = shown.map((planned) => findingRow(planned, now, wide));
  const summaries = summarizeByOwner(findings);
  const [first] = findings;
  const hasPods = findings.some(({ finding: { object } }) => object.kind === "Pod" || object.kind === "Job");
  const example =
    hasPods || !first ? "NAMESPACE/NAME" : printable(referenceTo({ ...first.finding.object, name: "NAME" }));
  return [
    ...alignColumns(header, rows, wide ? { ...screen, width: undefined } : screen),
    ...notes,
    "",
    ...ownersTable(summaries, now, screen),
    `${totalsText(summaries)} in limbo. To see why, and what to do: kube-limbo explain ${example}${flags}`,
  ];
}
