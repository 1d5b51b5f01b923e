import { Counter, type Registry } from "prom-client";
import { type ActionReport, actionOf, OUTCOMES } from "../model/remediation.js";
import { type Duration, MINUTE, type Timestamp } from "../model/time.js";
import type { Store } from "../state/store.js";
import type { Group } from "./findings.js";

/** Long enough for the last action in a namespace, which may be what let it go, to be scraped. */
const KEEP_AFTER_ACTION: Duration = 15 * MINUTE;

/** Counts actions. A series is born at 0 where possible, because `increase()` cannot see one that is born at 1. */
export class ActionCounters {
  /** Moves whenever the series may have changed, and never returns to an earlier value. */
  revision = 0;
  private readonly lastActionAt = new Map<string, Timestamp>();
  private readonly remediations;

  constructor(
    registry: Registry,
    private readonly store: Store,
  ) {
    this.remediations = new Counter({
      name: "limbo_remediations_total",
      help: "Actions, by how they ended.",
      labelNames: ["namespace", "condition", "action", "outcome"],
      registers: [registry],
    });
  }

  count({ namespace, condition, action, outcome, at }: ActionReport): void {
    for (const each of OUTCOMES) {
      this.remediations.inc({ namespace, condition, action, outcome: each }, each === outcome ? 1 : 0);
    }
    this.lastActionAt.set(namespace, at);
    this.revision++;
  }

  forgetOldActions(): void {
    for (const [namespace, at] of this.lastActionAt) {
      if (this.store.clock() - at <= KEEP_AFTER_ACTION) continue;
      this.lastActionAt.delete(namespace);
      this.revision++;
    }
  }

  /** Adds the series that the findings are heading for, and drops those of deleted namespaces. */
  async update(groups: readonly Group[]): Promise<void> {
    const inUse = new Set(groups.map(({ labels }) => labels.namespace));
    for (const { labels } of (await this.remediations.get()).values) {
      const namespace = String(labels.namespace);
      const kept = [this.store.namespaces, inUse, this.lastActionAt].some((known) => known.has(namespace));
      if (!kept) this.remediations.remove(labels);
    }
    for (const {
      labels: { namespace, condition },
      members,
    } of groups) {
      for (const action of new Set(members.flatMap(({ plan }) => actionOf(plan) ?? []))) {
        for (const outcome of OUTCOMES) this.remediations.inc({ namespace, condition, action, outcome }, 0);
      }
    }
  }
}
