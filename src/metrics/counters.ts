import { Counter } from "prom-client";
import { modeIn } from "../config/remediation.js";
import { OTHER_OWNER, type Owner } from "../model/finding.js";
import { type ActionReport, OUTCOMES } from "../model/remediation.js";
import { type Duration, MINUTE, SECOND, type Timestamp } from "../model/time.js";
import { seriesKeyOf } from "../state/owners.js";
import type { Store } from "../state/store.js";
import type { FamilyTexts } from "./family-texts.js";
import type { Tally } from "./tally.js";

/** Long enough for the last action of an owner or a namespace, which may be what let it go, to be scraped. */
export const KEEP_UNUSED: Duration = 15 * MINUTE;

/** Counts actions. A series is born at 0 where possible, because `increase()` cannot see one that is born at 1. */
export class ActionCounters {
  /** Moves whenever the series may have changed, and never returns to an earlier value. */
  revision = 0;
  private readonly namespaceUsedAt = new Map<string, Timestamp>();
  /** The owners that have series of their own: at most `maxOwners`. */
  private readonly ownerUsedAt = new Map<string | undefined, Timestamp>();
  /** By namespace, for the series that the other owners share. */
  private readonly foldedUsedAt = new Map<string, Timestamp>();
  /** A counter changes only when an action is counted, when a series is removed, or by gaining one. */
  private actions = 0;
  private removals = 0;
  private readonly sizes = new Map<Counter, number>();
  private readonly remediations: Counter;
  private readonly pods: Counter;
  private readonly freed: Counter;
  private readonly freedSeconds: Counter;

  constructor(
    texts: FamilyTexts,
    private readonly store: Store,
  ) {
    const counter = (name: string, labelNames: string[], help: string): Counter => {
      const made = new Counter({ name, help, labelNames, registers: [texts.registry] });
      texts.add(name, () => [this.actions, this.removals, this.sizes.get(made) ?? 0]);
      return made;
    };
    this.remediations = counter(
      "limbo_remediations_total",
      ["namespace", "condition", "action", "outcome"],
      "Actions, by how they ended.",
    );
    this.pods = counter(
      "limbo_remediated_pods_total",
      ["namespace", "owner_kind", "owner_name", "action", "outcome"],
      "Pods that were acted on, by owner and by how it ended.",
    );
    this.freed = counter(
      "limbo_freed_resources_total",
      ["namespace", "resource"],
      "Requests of the pods that actions have cleared: CPU in cores, memory in bytes.",
    );
    this.freedSeconds = counter(
      "limbo_freed_resource_seconds_total",
      ["namespace", "resource"],
      "Requests of the pods that actions have cleared, times their seconds in limbo.",
    );
  }

  count({ at, since = at, namespace, owner, condition, action, outcome, freed = {} }: ActionReport): void {
    const now = this.store.clock();
    for (const each of OUTCOMES) {
      this.remediations.inc({ namespace, condition, action, outcome: each }, each === outcome ? 1 : 0);
    }
    const { kind, name } = this.useOwner(namespace, owner, now);
    this.pods.inc({ namespace, owner_kind: kind, owner_name: name, action, outcome });
    for (const [resource, amount] of Object.entries(outcome === "done" ? freed : {})) {
      // A request can be too large for a number, and prom-client would throw into the action.
      if (Number.isFinite(amount)) this.addFreed(namespace, resource, amount, at - since);
    }
    this.namespaceUsedAt.set(namespace, now);
    this.actions++;
    this.revision++;
  }

  forgetUnused(): void {
    const oldest = this.store.clock() - KEEP_UNUSED;
    for (const usedAt of [this.namespaceUsedAt, this.ownerUsedAt, this.foldedUsedAt] as Map<unknown, Timestamp>[]) {
      for (const [key, at] of usedAt) if (at < oldest && usedAt.delete(key)) this.revision++;
    }
  }

  /** Adds the series that the findings are heading for, and drops those of deleted namespaces and idle owners. */
  async update(tallies: readonly Tally[]): Promise<void> {
    const foreseen = new Set<string>();
    const now = this.store.clock();
    for (const tally of tallies) this.foresee(tally, foreseen, now);
    for (const counter of [this.remediations, this.pods, this.freed, this.freedSeconds]) {
      const { values } = await counter.get();
      const unused = values.filter(({ labels }) => !this.isInUse(labels as Record<string, string>));
      for (const { labels } of unused) counter.remove(labels);
      this.removals += unused.length;
      this.sizes.set(counter, values.length - unused.length);
    }
  }

  private addFreed(namespace: string, resource: string, amount: number, inLimbo: Duration): void {
    const seconds = (amount * Math.max(inLimbo, 0)) / SECOND;
    this.freed.inc({ namespace, resource }, amount);
    if (Number.isFinite(seconds)) this.freedSeconds.inc({ namespace, resource }, seconds);
  }

  private foresee(
    { namespace, condition, remedy, extendedResources, dueOwners }: Tally,
    foreseen: Set<string>,
    now: Timestamp,
  ): void {
    if (!remedy) return;
    const { action } = remedy;
    const { config, namespaces } = this.store;
    this.namespaceUsedAt.set(namespace, now);
    const key = `${namespace}/${condition}/${action}`;
    if (!foreseen.has(key)) {
      for (const outcome of OUTCOMES) this.remediations.inc({ namespace, condition, action, outcome }, 0);
      for (const resource of ["cpu", "memory"]) this.addFreed(namespace, resource, 0, 0);
    }
    foreseen.add(key);
    // Only what is held counts, since a pod that no node has taken can ask for any name.
    for (const resource of extendedResources ?? []) this.addFreed(namespace, resource, 0, 0);
    const mode = modeIn(config.remediation, namespace, namespaces.get(namespace)?.labels, remedy);
    if (mode === "disabled" || !dueOwners) return;
    const outcome = mode === "enforce" ? "done" : "dry-run";
    for (const { kind, name } of new Set([...dueOwners].map((owner) => this.useOwner(namespace, owner, now)))) {
      this.pods.inc({ namespace, owner_kind: kind, owner_name: name, action, outcome }, 0);
    }
  }

  /** The owner as this counter names it. */
  private useOwner(namespace: string, owner: Owner, now: Timestamp): Owner {
    const key = seriesKeyOf(namespace, owner);
    const fits =
      key !== undefined && (this.ownerUsedAt.has(key) || this.ownerUsedAt.size < this.store.config.maxOwners);
    if (fits) this.ownerUsedAt.set(key, now);
    else this.foldedUsedAt.set(namespace, now);
    return fits ? owner : OTHER_OWNER;
  }

  private isInUse({ namespace = "", owner_kind: kind, owner_name: name = "" }: Record<string, string>): boolean {
    if (kind === undefined) return this.store.namespaces.has(namespace) || this.namespaceUsedAt.has(namespace);
    if (kind === OTHER_OWNER.kind && name === OTHER_OWNER.name) return this.foldedUsedAt.has(namespace);
    return this.ownerUsedAt.has(seriesKeyOf(namespace, { kind, name }));
  }
}
