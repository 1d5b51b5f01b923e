import { KINDS, kindOf, REQUIRED_KINDS } from "../detect/kinds/index.js";
import type { Scope } from "../model/feed.js";
import { extendedHoldingsOf, type Finding, type Owner, ownerKeyOf } from "../model/finding.js";
import { kindNameOf, occupiesNode, type Slim } from "../model/objects.js";
import type { PlannedFinding } from "../model/remediation.js";
import { counted, formatCount, printable, someOf } from "../model/text.js";
import { formatDuration, HOUR, type Timestamp } from "../model/time.js";
import { PLAN_FOR_JOBS } from "../policy/plan.js";
import { assess } from "../state/assess.js";
import type { Store } from "../state/store.js";

export { someOf };

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

const RANKS: readonly Slim["kind"][] = ["Pod", "Namespace", "Job", "CronJob", "Node", "Other"];

function rankOf({ kind }: Slim): number {
  return RANKS.indexOf(kind);
}

/** By namespace and name, as kubectl lists. Pods come first, then the Namespace itself, then Jobs and the rest. */
export function sorted(findings: Iterable<PlannedFinding>): PlannedFinding[] {
  return [...findings].sort(
    ({ finding: { object: a } }, { finding: { object: b } }) =>
      compare(a.namespace, b.namespace) ||
      rankOf(a) - rankOf(b) ||
      compare(a.name, b.name) ||
      compare(kindNameOf(a), kindNameOf(b)),
  );
}

/** The word for its kind that kubectl takes: `job`, `pvc`, or `cephcluster.ceph.rook.io`. */
export function kubectlKindOf(object: Slim): string {
  if (object.kind !== "Other") return object.kind.toLowerCase();
  const { shortNames, kind } = kindOf(object);
  return shortNames?.[0] ?? [object.type.kind.toLowerCase(), !kind && object.type.group].filter(Boolean).join(".");
}

/** As kubectl writes it, with the kind left out for a pod. */
export function nameOf(object: Slim): string {
  return object.kind === "Pod" ? object.name : `${kubectlKindOf(object)}/${object.name}`;
}

/** As `explain` takes it. */
export function referenceTo(object: Slim): string {
  return object.kind === "Namespace" || object.namespace === ""
    ? nameOf(object)
    : `${object.namespace}/${nameOf(object)}`;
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
  extendedResources: Map<string, number>;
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
      const held = { cpuCores: 0, memoryBytes: 0, extendedResources: new Map() };
      summary = { namespace, owner, findings: [], pods: 0, jobs: 0, oldestSince: since, ...held };
      summaries.set(key, summary);
    }
    summary.findings.push(planned);
    summary.oldestSince = Math.min(summary.oldestSince, since);
    if (object.kind === "Pod" || object.kind === "Job") summary[object.kind === "Pod" ? "pods" : "jobs"]++;
    if (object.kind !== "Pod" || !occupiesNode(object)) continue;
    summary.cpuCores += object.cpuCores;
    summary.memoryBytes += object.memoryBytes;
    for (const [name, amount] of extendedHoldingsOf(object, planned.finding.lent)) {
      summary.extendedResources.set(name, (summary.extendedResources.get(name) ?? 0) + amount);
    }
  }
  return [...summaries.values()].sort((a, b) => b.pods - a.pods || a.oldestSince - b.oldestSince);
}

/** For example "4 nvidia.com/gpu", for each resource. */
export function extendedTexts({ extendedResources }: OwnerSummary): string[] {
  return [...extendedResources].map(([name, amount]) => `${formatCount(amount)} ${name}`);
}

/** For example "3 pods and 1 Job". */
export function totalsText(summaries: readonly OwnerSummary[]): string {
  const objects = summaries.flatMap(({ findings }) => findings.map(({ finding }) => finding.object));
  return countsText(objects);
}

export function countsText(objects: readonly Slim[]): string {
  const kinds = objects.map(kindOf);
  const parts = [...new Set([...REQUIRED_KINDS, ...KINDS])].flatMap((kind) => {
    const count = kinds.filter((each) => each === kind).length;
    return count > 0 ? counted(count, kind.noun) : [];
  });
  return parts.length > 1 ? `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}` : parts.join("");
}

export type Filter = (finding: Finding) => boolean;

/** What is still within its grace, the soonest first, each with the plan that it will have. */
export function upcomingIn(store: Store, wanted: Filter): (PlannedFinding & { graceEndsAt: Timestamp })[] {
  return [...store.inGrace()]
    .filter(({ finding, graceEndsAt }) => Number.isFinite(graceEndsAt) && wanted(finding))
    .sort((a, b) => a.graceEndsAt - b.graceEndsAt)
    .map(({ finding, graceEndsAt }) => {
      const { object } = finding;
      const assessed =
        object.kind === "Pod" ? assess(store.situationOf(object), store.config, store.clock()) : undefined;
      return { finding, plan: assessed?.plan ?? PLAN_FOR_JOBS, due: false, graceEndsAt };
    });
}

/** Says what will be a finding within the hour, so that "no findings" is not taken for "no trouble". */
export function soonText(store: Store, wanted: Filter = () => true): string | undefined {
  const now = store.clock();
  // An earlier `lookAgainAt` means that the trouble passes unless it happens again.
  const soon = [...store.inGrace()].filter(
    ({ finding, graceEndsAt, lookAgainAt }) =>
      lookAgainAt >= graceEndsAt && graceEndsAt <= now + HOUR && wanted(finding),
  );
  if (soon.length === 0) return undefined;
  const { finding, graceEndsAt } = soon.reduce((first, each) => (each.graceEndsAt < first.graceEndsAt ? each : first));
  const first = `${referenceTo(finding.object)} in ${formatDuration(graceEndsAt - now)}`;
  const count = countsText(soon.map((each) => each.finding.object));
  const outcome =
    soon.length > 1 ? "findings within an hour if nothing changes, first" : "a finding if nothing changes:";
  return printable(`${count} will be ${outcome} ${first} (${finding.condition}/${finding.reason}).`);
}

/** Undefined for the whole cluster. */
export function scopeText({ only, except }: Scope): string | undefined {
  const named = (names: readonly string[]): string => `the namespace${names.length > 1 ? "s" : ""} ${someOf(names)}`;
  if (only) return `in ${named(only.filter((name) => !except.includes(name)))}`;
  return except.length > 0 ? `outside ${named(except)}` : undefined;
}

/** For example "12 pods and 1 Job in the namespace ci". */
export function seenText(store: Store, scope: Scope): string {
  const seen = `${counted(store.count("pods"), "pod")} and ${counted(store.count("jobs"), "Job")}`;
  return [seen, scopeText(scope)].filter(Boolean).join(" ");
}
