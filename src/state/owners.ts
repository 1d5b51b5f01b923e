import { type Finding, OTHER_OWNER, type Owner } from "../model/finding.js";
import { entryIn } from "./maps.js";
import type { Store } from "./store.js";

/**
 * prom-client tells series apart by their labels joined with commas, so a kind with a comma could pass for another
 * owner. No real kind has one, but anyone can write an ownerReference. Such an owner gets no key, and no series.
 */
export function seriesKeyOf(namespace: string, owner: Owner): string | undefined {
  return owner.kind.includes(",") ? undefined : `${namespace},${owner.kind},${owner.name}`;
}

function hasOwnerSeries({ object }: Finding): boolean {
  return object.kind === "Pod" || object.kind === "Job";
}

/** The owners of findings, by namespace, name and kind. Joining those into a key would be most of a scrape's work. */
class OwnerSet {
  /** One finding of each owner. */
  readonly examples: Finding[] = [];
  private readonly kinds = new Map<string, Map<string, string[]>>();

  has({ object, owner }: Finding): boolean {
    return this.kinds.get(object.namespace)?.get(owner.name)?.includes(owner.kind) ?? false;
  }

  add(finding: Finding): void {
    const { object, owner } = finding;
    if (this.has(finding) || seriesKeyOf(object.namespace, owner) === undefined) return;
    const byName = entryIn(this.kinds, object.namespace, () => new Map<string, string[]>());
    entryIn(byName, owner.name, (): string[] => []).push(owner.kind);
    this.examples.push(finding);
  }
}

/** Which owners have series of their own. One keeps its series while it has findings. */
export class OwnerTable {
  private named = new OwnerSet();
  private revision: number | undefined;

  constructor(private readonly store: Store) {}

  /** The owner as metrics and alerts name it. */
  labelOf(finding: Finding): Owner {
    if (!hasOwnerSeries(finding)) return finding.owner;
    if (this.revision !== this.store.revision) this.refresh();
    return this.named.has(finding) ? finding.owner : OTHER_OWNER;
  }

  private refresh(): void {
    const { maxOwners } = this.store.config;
    const [named, newcomers] = [new OwnerSet(), new OwnerSet()];
    for (const { finding } of this.store.findings()) {
      if (!hasOwnerSeries(finding)) continue;
      if (this.named.has(finding)) named.add(finding);
      else if (newcomers.examples.length < maxOwners) newcomers.add(finding);
    }
    for (const finding of newcomers.examples.slice(0, maxOwners - named.examples.length)) named.add(finding);
    this.named = named;
    this.revision = this.store.revision;
  }
}
