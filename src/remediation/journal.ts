import type { Log } from "../model/log.js";
import type { ActionReport, GuardName, Refusal } from "../model/remediation.js";
import type { Store } from "../state/store.js";
import { type Candidate, candidateOf, podIdOf, targetOf } from "./candidate.js";

const MOST_RECENT = 50;

export interface Observer {
  countOutcome(report: ActionReport): void;
  countRefusal(guard: GuardName): void;
}

/** Tells the log, the metrics and the page what remediation did and refused, without repeating itself on every pass. */
export class Journal {
  readonly recent: ActionReport[] = [];
  /** By pod, for as long as it is a finding. */
  private readonly refusals = new Map<string, Set<GuardName>>();
  /** A dry run changes nothing, so every pass would report the same targets again. */
  private rehearsals = new Set<string>();

  constructor(
    private readonly log: Log,
    private readonly observer: Observer,
  ) {}

  hasRehearsed(candidate: Candidate): boolean {
    return this.rehearsals.has(targetOf(candidate));
  }

  rehearsed(candidate: Candidate): void {
    this.rehearsals.add(targetOf(candidate));
  }

  hasRefused({ finding }: Candidate, guard: GuardName): boolean {
    return this.refusals.get(podIdOf(finding.object))?.has(guard) ?? false;
  }

  /** Tells of the standing refusals, which raise no alert and so get no pass, and forgets the pods that have healed. */
  review(store: Store): void {
    const pods = new Set([...store.markedPods()].map(podIdOf));
    const rehearsals = new Set<string>();
    for (const planned of store.findings()) {
      const candidate = candidateOf(planned);
      if (!candidate) continue;
      if (planned.plan.is === "forbidden") this.refused(candidate, planned.plan.refusal);
      const podId = podIdOf(candidate.finding.object);
      if (this.refusals.has(podId)) pods.add(podId);
      if (this.rehearsals.size > 0 && this.hasRehearsed(candidate)) rehearsals.add(targetOf(candidate));
    }
    for (const podId of this.refusals.keys()) if (!pods.has(podId)) this.refusals.delete(podId);
    this.rehearsals = rehearsals;
  }

  refused({ finding, action }: Candidate, { guard, why }: Refusal): void {
    const { namespace, name } = finding.object;
    const podId = podIdOf(finding.object);
    const guards = this.refusals.get(podId) ?? new Set<GuardName>();
    if (guards.has(guard)) return;
    this.refusals.set(podId, guards.add(guard));
    this.observer.countRefusal(guard);
    this.log.info({ audit: true, namespace, pod: name, owner: finding.owner, action, guard, why }, `${action} refused`);
  }

  ended(report: ActionReport): void {
    const { namespace, name, owner, condition, action, outcome, message } = report;
    this.observer.countOutcome(report);
    this.recent.unshift(report);
    this.recent.splice(MOST_RECENT);
    const level = outcome === "failed" || outcome === "blocked" ? "warn" : "info";
    this.log[level](
      { audit: true, namespace, pod: name, owner, condition, action, outcome, message },
      `${action}: ${outcome}`,
    );
  }
}
