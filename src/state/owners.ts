import { type Finding, OTHER_OWNER, type Owner } from "../model/finding.js";
import type { Store } from "./store.js";

/**
 * prom-client tells series apart by their labels joined with commas, so a kind with a comma could pass for another
 * owner. No real kind has one, but anyone can write an ownerReference. Such an owner gets no key, and no series.
 */
export function seriesKeyOf(namespace: string, owner: Owner): string | undefined {
  return owner.kind.includes(",") ? undefined : `${namespace},${owner.kind},${owner.name}`;
}

/** Which owners have series of their own. One keeps its series while it has findings. */
export class OwnerTable {
  private keys = new Set<string | undefined>();
  private revision: number | undefined;

  constructor(private readonly store: Store) {}

  /** The owner as metrics and alerts name it. */
  labelOf(finding: Finding): Owner {
    if (this.revision !== this.store.revision) this.refresh();
    return this.keys.has(seriesKeyOf(finding.object.namespace, finding.owner)) ? finding.owner : OTHER_OWNER;
  }

  private refresh(): void {
    const present = new Set(
      Array.from(this.store.findings(), ({ finding }) => seriesKeyOf(finding.object.namespace, finding.owner)),
    );
    present.delete(undefined);
    this.keys = new Set([...this.keys].filter((key) => present.has(key)));
    for (const key of present) if (this.keys.size < this.store.config.maxOwners) this.keys.add(key);
    this.revision = this.store.revision;
  }
}
