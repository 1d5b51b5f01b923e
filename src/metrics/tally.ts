import { extendedHoldingsOf, type Finding, OTHER_OWNER, type Owner } from "../model/finding.js";
import { kindNameOf, occupiesNode } from "../model/objects.js";
import type { PlannedFinding, Remedy } from "../model/remediation.js";
import { SECOND, type Timestamp } from "../model/time.js";
import { entryIn } from "../state/maps.js";
import type { OwnerTable } from "../state/owners.js";
import type { Store } from "../state/store.js";

/** How much of a resource is held, and for how many unit-seconds it had been held when that was added up. */
export interface Held {
  amount: number;
  seconds: number;
}

/** The pods of one namespace in one condition. */
export interface PodTotal extends Pick<Finding, "condition"> {
  namespace: string;
  count: number;
  oldestSince: Timestamp;
  /** These three are the requests of the pods that occupy a node. */
  cpu: Held;
  memory: Held;
  extended: Map<string, Held>;
}

/** Findings that no metric tells apart. A large cluster has far fewer of these than it has findings. */
export interface Tally extends Pick<Finding, "condition" | "reason"> {
  kind: Finding["object"]["kind"];
  /** As the API names it. */
  kindName: string;
  namespace: string;
  /** As the gauges name it. */
  owner: Owner;
  remedy: Pick<Remedy, "action" | "dryRun"> | undefined;
  due: boolean;
  count: number;
  /** Undefined for any other kind than pods. */
  total: PodTotal | undefined;
  /** The names of those that its pods hold. */
  extendedResources: Set<string> | undefined;
  /** The real owners, if the action is due. */
  dueOwners: Set<Owner> | undefined;
}

/** All that the metrics need of the findings, from one walk over them. */
export interface Census {
  at: Timestamp;
  tallies: Tally[];
  totals: PodTotal[];
}

function remedyOf({ plan }: PlannedFinding): Remedy | undefined {
  return plan.is === "remedy" ? plan.remedy : undefined;
}

function fits(tally: Tally, planned: PlannedFinding): boolean {
  const { finding, due } = planned;
  const remedy = remedyOf(planned);
  return (
    tally.reason === finding.reason &&
    tally.condition === finding.condition &&
    tally.kind === finding.object.kind &&
    tally.kindName === kindNameOf(finding.object) &&
    tally.due === due &&
    tally.remedy?.action === remedy?.action &&
    tally.remedy?.dryRun === remedy?.dryRun
  );
}

function nothingHeld(): Held {
  return { amount: 0, seconds: 0 };
}

function emptyTotalFor({ object: { namespace }, condition, since }: Finding): PodTotal {
  const [cpu, memory] = [nothingHeld(), nothingHeld()];
  return { namespace, condition, count: 0, oldestSince: since, cpu, memory, extended: new Map() };
}

function emptyTallyFor(planned: PlannedFinding, owner: Owner, total: PodTotal | undefined): Tally {
  const { condition, reason, object } = planned.finding;
  return {
    kind: object.kind,
    kindName: kindNameOf(object),
    namespace: object.namespace,
    condition,
    reason,
    owner,
    remedy: remedyOf(planned),
    due: planned.due,
    count: 0,
    total,
    extendedResources: undefined,
    dueOwners: planned.due ? new Set() : undefined,
  };
}

function hold(held: Held, amount: number, seconds: number): void {
  held.amount += amount;
  held.seconds += amount * seconds;
}

function addTo(tally: Tally, finding: Finding, now: Timestamp): void {
  const { object, since, owner } = finding;
  const { total } = tally;
  tally.count++;
  tally.dueOwners?.add(owner);
  if (!total || object.kind !== "Pod") return;
  total.count++;
  total.oldestSince = Math.min(total.oldestSince, since);
  if (!occupiesNode(object)) return;
  const seconds = Math.max(now - since, 0) / SECOND;
  hold(total.cpu, object.cpuCores, seconds);
  hold(total.memory, object.memoryBytes, seconds);
  for (const [resource, amount] of extendedHoldingsOf(object, finding.lent)) {
    hold(entryIn(total.extended, resource, nothingHeld), amount, seconds);
    tally.extendedResources = (tally.extendedResources ?? new Set<string>()).add(resource);
  }
}

export function takeCensus(store: Store, owners: OwnerTable): Census {
  const at = store.clock();
  // The store has one object for each owner in a namespace. The folded owners go by their namespace's name.
  const byOwner = new Map<Owner | string, Tally[]>();
  const totals = new Map<string, PodTotal>();
  const tallies: Tally[] = [];
  const totalOf = (finding: Finding): PodTotal =>
    entryIn(totals, `${finding.condition}/${finding.object.namespace}`, () => emptyTotalFor(finding));
  for (const planned of store.findings()) {
    const { finding } = planned;
    const owner = owners.labelOf(finding);
    const owned = entryIn(byOwner, owner === OTHER_OWNER ? finding.object.namespace : owner, (): Tally[] => []);
    let tally = owned.find((each) => fits(each, planned));
    if (!tally) {
      tally = emptyTallyFor(planned, owner, finding.object.kind === "Pod" ? totalOf(finding) : undefined);
      owned.push(tally);
      tallies.push(tally);
    }
    addTo(tally, finding, at);
  }
  return { at, tallies, totals: [...totals.values()] };
}
