// The record of what remediation did and refused: in the log, the metrics and the findings page.
import type { Log } from "../model/log.js";
import type { Pod } from "../model/objects.js";
import type { ActionReport, Ending, GuardName, LastTry, RecentAction, Refusal, Result } from "../model/remediation.js";
import type { Clock } from "../model/time.js";
import { type Planned, podIdOf, targetOf } from "../policy/actions.js";
import { plannedOf } from "../policy/plan.js";
import type { Store } from "../state/store.js";

/** Far more than the findings page shows, so that a filter still finds a quiet namespace's actions. */
export const MAX_RECENT = 2000;

export interface Counters {
  countOutcome(report: ActionReport): void;
  countRefusal(guard: GuardName): void;
}

/** Tells of each outcome and refusal without repeating itself on every try. */
export class AuditLog {
  readonly recent: RecentAction[] = [];
  /** By pod, for as long as it is a finding. */
  private readonly refusals = new Map<string, Set<GuardName>>();
  private readonly lastTries = new Map<string, LastTry>();
  /** A dry run changes nothing, so every try would report the same targets again. */
  private dryRuns = new Set<string>();

  constructor(
    private readonly log: Log,
    private readonly clock: Clock,
    private readonly counters?: Counters,
    private readonly teamIn?: (namespace: string) => string | undefined,
  ) {}

  hadDryRun(planned: Planned): boolean {
    return this.dryRuns.has(targetOf(planned));
  }

  lastTry(pod: Pod): LastTry | undefined {
    return this.lastTries.get(podIdOf(pod));
  }

  /** Tells of the standing refusals, which are never due and so never tried, and forgets the pods that have healed. */
  review(store: Store, isQueued: (podId: string) => boolean): void {
    const pods = new Set<string>();
    const dryRuns = new Set<string>();
    for (const found of store.findings()) {
      const planned = plannedOf(found);
      if (!planned) continue;
      if (found.plan.is === "forbidden") this.tellOnce(planned, found.plan.refusal);
      const podId = podIdOf(planned.finding.object);
      if (this.refusals.has(podId) || this.lastTries.has(podId)) pods.add(podId);
      if (this.dryRuns.size > 0 && this.hadDryRun(planned)) dryRuns.add(targetOf(planned));
    }
    for (const byPod of [this.refusals, this.lastTries]) {
      for (const podId of byPod.keys()) if (!pods.has(podId) && !isQueued(podId)) byPod.delete(podId);
    }
    this.dryRuns = dryRuns;
  }

  note(planned: Planned, result: Result): void {
    if (result.is === "ended") return void this.ended(planned, result);
    this.lastTries.set(podIdOf(planned.finding.object), { at: this.clock(), outcome: "refused", message: result.why });
    this.tellOnce(planned, result);
  }

  private tellOnce({ finding, action: { name: action } }: Planned, { guard, why }: Refusal): void {
    const { namespace, name } = finding.object;
    const podId = podIdOf(finding.object);
    const guards = this.refusals.get(podId) ?? new Set<GuardName>();
    if (guards.has(guard)) return;
    this.refusals.set(podId, guards.add(guard));
    this.counters?.countRefusal(guard);
    this.log.info({ audit: true, namespace, pod: name, owner: finding.owner, action, guard, why }, `${action} refused`);
  }

  private ended(planned: Planned, { outcome, message, freed }: Ending): void {
    const { object, owner, condition, reason, since } = planned.finding;
    const { namespace, name } = object;
    const about = { namespace, owner, condition, action: planned.action.name, outcome, message, freed };
    const report = { at: this.clock(), since, name, ...about };
    this.lastTries.set(podIdOf(object), { at: report.at, outcome, message });
    if (outcome === "dry-run") this.dryRuns.add(targetOf(planned));
    this.counters?.countOutcome(report);
    const begun = this.recent.findIndex((each) => !each.outcome && each.namespace === namespace && each.name === name);
    if (begun >= 0) this.recent.splice(begun, 1);
    this.recent.unshift({ ...report, reason, team: this.teamIn?.(namespace) });
    this.recent.splice(MAX_RECENT);
    const level = outcome === "failed" || outcome === "blocked" ? "warn" : "info";
    this.log[level]({ audit: true, pod: name, ...about }, `${about.action}: ${outcome}`);
  }
}
