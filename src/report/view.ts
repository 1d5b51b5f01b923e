import type { Scope } from "../model/feed.js";
import { type Condition, type Owner, ownerKeyOf, type Reason } from "../model/finding.js";
import { occupiesNode } from "../model/objects.js";
import { type Action, actionOf, type PlannedFinding } from "../model/remediation.js";
import { counted } from "../model/text.js";
import { formatTimestamp, type Timestamp } from "../model/time.js";
import type { Store } from "../state/store.js";
import { adviceFor } from "./advice.js";

const MAX_NAMES = 3;

/** A finding in `scan -o json` and `/api/findings`. Fields are only ever added. */
export interface FindingView {
  kind: "Pod" | "Job" | "Namespace";
  namespace: string;
  name: string;
  uid: string;
  condition: Condition;
  reason: Reason;
  since: string;
  owner: Owner;
  action: Action | null;
  detail: string;
  advice: string;
}

export function viewOf({ finding, plan }: PlannedFinding): FindingView {
  const { object, condition, reason, since, owner, detail } = finding;
  return {
    kind: object.kind,
    namespace: object.namespace,
    name: object.name,
    uid: object.uid,
    condition,
    reason,
    since: formatTimestamp(since),
    owner,
    action: actionOf(plan),
    detail,
    advice: adviceFor(finding),
  };
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** By namespace and name, as kubectl lists; pods before Jobs. */
export function sorted(findings: Iterable<PlannedFinding>): PlannedFinding[] {
  return [...findings].sort(
    ({ finding: { object: a } }, { finding: { object: b } }) =>
      compare(a.namespace, b.namespace) || compare(b.kind, a.kind) || compare(a.name, b.name),
  );
}

export function ownerText({ kind, name }: Owner): string {
  return `${kind}/${name}`;
}

export interface OwnerSummary {
  namespace: string;
  owner: Owner;
  findings: PlannedFinding[];
  pods: number;
  jobs: number;
  oldestSince: Timestamp;
  /** Requests of the pods that occupy a node. */
  cpuCores: number;
  memoryBytes: number;
}

/** The owner with the most pods comes first. */
export function summarizeByOwner(findings: Iterable<PlannedFinding>): OwnerSummary[] {
  const summaries = new Map<string, OwnerSummary>();
  for (const planned of findings) {
    const { object, owner, since } = planned.finding;
    const key = ownerKeyOf(planned.finding);
    const { namespace } = object;
    let summary = summaries.get(key);
    if (!summary) {
      summary = { namespace, owner, findings: [], pods: 0, jobs: 0, oldestSince: since, cpuCores: 0, memoryBytes: 0 };
      summaries.set(key, summary);
    }
    summary.findings.push(planned);
    summary.oldestSince = Math.min(summary.oldestSince, since);
    summary[object.kind === "Pod" ? "pods" : "jobs"]++;
    if (object.kind !== "Pod" || !occupiesNode(object)) continue;
    summary.cpuCores += object.cpuCores;
    summary.memoryBytes += object.memoryBytes;
  }
  return [...summaries.values()].sort((a, b) => b.pods - a.pods || a.oldestSince - b.oldestSince);
}

/** For example "3 pods and 1 Job". */
export function totalsText(summaries: readonly OwnerSummary[]): string {
  const pods = summaries.reduce((sum, summary) => sum + summary.pods, 0);
  const jobs = summaries.reduce((sum, summary) => sum + summary.jobs, 0);
  return [pods > 0 && counted(pods, "pod"), jobs > 0 && counted(jobs, "Job")].filter(Boolean).join(" and ");
}

/** Names the first few, as in "a, b, c and 12 more". */
export function someOf(names: readonly string[]): string {
  const rest = names.length - MAX_NAMES;
  return rest > 1 ? `${names.slice(0, MAX_NAMES).join(", ")} and ${rest} more` : names.join(", ");
}

/** Undefined for the whole cluster. */
export function scopeText({ only, except }: Scope): string | undefined {
  const named = (names: readonly string[]): string => `the namespace${names.length > 1 ? "s" : ""} ${someOf(names)}`;
  if (only) return `in ${named(only.filter((name) => !except.includes(name)))}`;
  return except.length > 0 ? `outside ${named(except)}` : undefined;
}

/** For example "12 pods and 1 Job in the namespace ci". */
export function seenText(store: Store, scope: Scope | undefined): string {
  const seen = `${counted(store.count("pods"), "pod")} and ${counted(store.count("jobs"), "Job")}`;
  return [seen, scope && scopeText(scope)].filter(Boolean).join(" ");
}
