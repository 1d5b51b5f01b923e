import { setImmediate as nextTurn } from "node:timers/promises";
import { modeIn } from "../config/remediation.js";
import { messageOf } from "../model/errors.js";
import type { Hint, Refusal, RemediationStatus } from "../model/remediation.js";
import type { OwnerTable } from "../state/owners.js";
import { attempt } from "./attempt.js";
import { type Candidate, targetOf } from "./candidate.js";
import { Journal, type Observer } from "./journal.js";
import { foreseeRefusal, type Lane, type LaneParts, laneOf } from "./lane.js";
import { pauseInForce, remainingIn } from "./ledger.js";
import { type Pass, Queue } from "./queue.js";
import { Resumer } from "./resume.js";
import { Setbacks } from "./setbacks.js";
import { keepersFor } from "./shared-state.js";
import { Underway } from "./underway.js";

export interface WorkerParts extends LaneParts {
  owners: OwnerTable;
  observer: Observer;
}

/** These hold for all of an owner's pods alike. */
const ENDS_THE_PASS: readonly Refusal["guard"][] = ["paused", "budget"];

/** Works through the passes that alerts ask for, one pod at a time and owner by owner in turn. */
export class Worker {
  private readonly queue = new Queue();
  private readonly underway = new Underway();
  private readonly setbacks = new Setbacks();
  private readonly journal: Journal;
  private readonly resumer: Resumer | undefined;
  private readonly enforcing: Lane | undefined;
  private readonly rehearsing: Lane;
  private running: Promise<void> | undefined;

  constructor(private readonly parts: WorkerParts) {
    const { cluster, store, observer, log } = parts;
    const { enforced, rehearsed } = keepersFor(cluster, store.config.remediation, log);
    this.journal = new Journal(log, observer);
    this.enforcing = enforced && laneOf(parts, enforced, cluster);
    this.rehearsing = laneOf(parts, rehearsed, undefined);
    this.resumer =
      cluster && enforced && new Resumer({ ...parts, cluster, underway: this.underway, journal: this.journal });
  }

  status(): RemediationStatus {
    const { config, clock } = this.parts.store;
    const { mode, enforceNamespaces, budget } = config.remediation;
    const ledger = (this.enforcing ?? this.rehearsing).keeper.last;
    return {
      mode,
      enforceNamespaces,
      pause: ledger && pauseInForce(ledger, clock()),
      budgetRemaining: ledger && remainingIn(ledger, budget, clock()),
      recent: this.journal.recent,
    };
  }

  /** Returns at once; false if the queue is full. */
  offer(hints: readonly Hint[]): boolean {
    if (this.parts.store.config.remediation.mode === "disabled") return true;
    const accepted = this.queue.offer(hints);
    this.running ??= this.run().finally(() => {
      this.running = undefined;
    });
    return accepted;
  }

  afterSweep(): void {
    this.resumer?.lookForWork();
  }

  /** To be called every few seconds. */
  async keepHouse(): Promise<void> {
    const { store } = this.parts;
    if (store.config.remediation.mode === "disabled") return;
    this.journal.review(store);
    await this.refreshState();
  }

  private async refreshState(): Promise<void> {
    const { enforceNamespaces } = this.parts.store.config.remediation;
    await this.enforcing?.keeper.refresh();
    if (!this.enforcing || enforceNamespaces) await this.rehearsing.keeper.refresh();
  }

  /** Resolves, once the signal has aborted, when no write is in flight. */
  async stopped(): Promise<void> {
    await this.running;
    await this.underway.allEnded();
  }

  private laneFor({ namespace }: Pass): Lane {
    const enforced = modeIn(this.parts.store.config.remediation, namespace) === "enforce";
    return (enforced ? this.enforcing : undefined) ?? this.rehearsing;
  }

  private async run(): Promise<void> {
    const { signal, log } = this.parts;
    while (!signal.aborted) {
      await nextTurn();
      try {
        if (this.queue.hasHints) await this.openPasses();
        const pass = this.queue.next((each) => this.laneFor(each).fairness.lastTurnOf(each.owner));
        if (pass) await this.advance(pass);
        else if (!this.queue.hasHints) return;
      } catch (error) {
        log.error({ error: messageOf(error) }, "a remediation pass broke off; the next alert starts another");
        this.queue.clear();
        return;
      }
    }
  }

  private async openPasses(): Promise<void> {
    const { store, owners } = this.parts;
    await this.refreshState();
    this.queue.openPasses(store.findings(), (finding) => owners.labelOf(finding));
  }

  private async advance(pass: Pass): Promise<void> {
    const lane = this.laneFor(pass);
    const candidate = pass.candidates.pop();
    if (!candidate) return this.queue.close(pass);
    const target = targetOf(candidate);
    if (this.underway.has(target) || this.journal.hasRehearsed(candidate)) return;

    await this.underway.room();
    const inVain = this.setbacks.whyResting(target, lane.clock()) ?? this.underway.whyCrowded(pass.namespace);
    const foreseen: Refusal | undefined = inVain
      ? { guard: "no-effect", why: inVain }
      : foreseeRefusal(candidate, lane, this.parts.store);
    const result = foreseen
      ? ({ is: "refused", refusal: foreseen } as const)
      : await attempt(candidate, { by: "alert", alert: pass.alert }, lane);

    if (result.is === "refused") return this.refuse(pass, candidate, result.refusal);
    if (result.is === "taken") return;
    if (result.spent) lane.fairness.served(pass.owner, lane.clock());
    if (result.spent && !lane.cluster) this.journal.rehearsed(candidate);
    const told = result.ending.then((report) => {
      if (report?.outcome === "failed" && result.spent) this.setbacks.note(target, report.at);
      if (report) this.journal.ended(report);
    });
    this.underway.add(target, pass.namespace, told);
  }

  private refuse(pass: Pass, candidate: Candidate, refusal: Refusal): void {
    this.journal.refused(candidate, refusal);
    if (!ENDS_THE_PASS.includes(refusal.guard)) return;
    const lane = this.laneFor(pass);
    if (refusal.guard === "budget") lane.fairness.leftWaiting(pass.owner, pass.candidates.length + 1, lane.clock());
    for (const other of pass.candidates) {
      const known = this.journal.hasRefused(other, refusal.guard) || this.journal.hasRehearsed(other);
      if (known || this.underway.has(targetOf(other))) continue;
      this.journal.refused(other, foreseeRefusal(other, lane, this.parts.store) ?? refusal);
    }
    this.queue.close(pass);
  }
}
