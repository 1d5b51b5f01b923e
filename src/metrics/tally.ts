import { extendedHoldingsOf, type Finding, type Owner } from "../model/finding.js";
import { kindNameOf, occupiesNode } from "../model/objects.js";
import type { PlannedFinding, Remedy } from "../model/remediation.js";
import type { Timestamp } from "../model/time.js";
import { entryIn } from "../state/maps.js";
import type { OwnerTable } from "../state/owners.js";
import type { Store } from "../state/store.js";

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
  oldestSince: Timestamp;
  /** The requests of the pods that occupy a node. */
  cpuCores: number;
  memoryBytes: number;
  extendedResources: Map<string, number>;
  /** The real owners, if the action is due. */
  dueOwners: Set<Owner>;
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

function emptyTallyFor(planned: PlannedFinding, owner: Owner): Tally {
  const { condition, reason, since, object } = planned.finding;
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
    oldestSince: since,
    cpuCores: 0,
    memoryBytes: 0,
    extendedResources: new Map(),
    dueOwners: new Set(),
  };
}

function addTo(tally: Tally, finding: Finding): void {
  const { object, since, owner } = finding;
  tally.count++;
  tally.oldestSince = Math.min(tally.oldestSince, since);
  if (tally.due) tally.dueOwners.add(owner);
  if (object.kind !== "Pod" || !occupiesNode(object)) return;
  tally.cpuCores += object.cpuCores;
  tally.memoryBytes += object.memoryBytes;
  for (const [resource, amount] of extendedHoldingsOf(object, finding)) {
    tally.extendedResources.set(resource, (tally.extendedResources.get(resource) ?? 0) + amount);
  }
}

export function tallyFindings(store: Store, owners: OwnerTable): Tally[] {
  // The store shares one object for each owner. Where it does not, two tallies add up to the same series.
  const byNamespace = new Map<string, Map<Owner, Tally[]>>();
  const tallies: Tally[] = [];
  for (const planned of store.findings()) {
    const { namespace } = planned.finding.object;
    const owner = owners.labelOf(planned.finding);
    const byOwner = entryIn(byNamespace, namespace, () => new Map<Owner, Tally[]>());
    const owned = entryIn(byOwner, owner, (): Tally[] => []);
    let tally = owned.find((each) => fits(each, planned));
    if (!tally) {
      tally = emptyTallyFor(planned, owner);
      owned.push(tally);
      tallies.push(tally);
    }
    addTo(tally, planned.finding);
  }
  return tallies;
}
