import type { Config } from "../config/config.js";
import { type Finding, OTHER_OWNER, type Owner, ownerKeyOf } from "../model/finding.js";
import { entryIn } from "./maps.js";

/**
 * prom-client tells series apart by their labels joined with commas, so a kind with a comma could pass for another
 * owner. No real kind has one, but anyone can write an ownerReference.
 */
function canHaveSeries({ kind }: Owner): boolean {
  return !kind.includes(",");
}

export function seriesKeyOf(namespace: string, owner: Owner): string | undefined {
  return canHaveSeries(owner) ? `${namespace},${owner.kind},${owner.name}` : undefined;
}

function hasOwnerSeries({ object }: Finding): boolean {
  return object.kind === "Pod" || object.kind === "Job";
}

/** The owners of the pods and Jobs that are findings, by `ownerKeyOf`, in the order that they came. */
export class Owners {
  readonly counts = new Map<string, { owner: Owner; findings: number }>();
  private readonly emptied = new Set<string>();

  /** Gives the finding the one object that stands for its owner. */
  add(finding: Finding): void {
    if (!hasOwnerSeries(finding)) return;
    const count = entryIn(this.counts, ownerKeyOf(finding), () => ({ owner: finding.owner, findings: 0 }));
    count.findings++;
    finding.owner = count.owner;
  }

  remove(finding: Finding): void {
    const key = ownerKeyOf(finding);
    const count = hasOwnerSeries(finding) && this.counts.get(key);
    if (count && --count.findings === 0) this.emptied.add(key);
  }

  /** It is a step of its own, so that an owner keeps its place while its only finding is judged again. */
  forgetEmptied(): void {
    for (const key of this.emptied) if (this.counts.get(key)?.findings === 0) this.counts.delete(key);
    this.emptied.clear();
  }
}

/** Which owners have series of their own. One keeps its series while it has findings. */
export class OwnerTable {
  /** With their keys. */
  private named = new Map<Owner, string>();
  private revision: number | undefined;

  constructor(private readonly store: { config: Config; owners: Owners; revision: number }) {}

  /** The owner of one of the store's findings, as metrics and alerts name it. */
  labelOf(finding: Finding): Owner {
    if (!hasOwnerSeries(finding)) return finding.owner;
    if (this.revision !== this.store.revision) this.refresh();
    return this.named.has(finding.owner) ? finding.owner : OTHER_OWNER;
  }

  private refresh(): void {
    const { config, owners } = this.store;
    const named = new Map<Owner, string>();
    for (const keys of [this.named.values(), owners.counts.keys()]) {
      for (const key of keys) {
        if (named.size >= config.maxOwners) break;
        const count = owners.counts.get(key);
        if (count?.findings && canHaveSeries(count.owner)) named.set(count.owner, key);
      }
    }
    this.named = named;
    this.revision = this.store.revision;
  }
}
