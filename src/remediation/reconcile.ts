// The one path to a write, for the exporter and for `fix`: read, assess, guard, take the next step, and say when to
// look again. A completion that was left half done is just a pod in another state.
import { changedNothing, hasStatus } from "../cluster/errors.js";
import { serverDryRun } from "../cluster/writes.js";
import { messageOf } from "../model/errors.js";
import type { Trigger } from "../model/evidence.js";
import { isFinished, type Pod } from "../model/objects.js";
import type { Ending, Refusal, Result } from "../model/remediation.js";
import { EMPTY_STATE } from "../model/shared-state.js";
import { type Duration, formatTimestamp, MINUTE, SECOND, type Timestamp } from "../model/time.js";
import { completePod, type Planned, type Proposal, podIdOf } from "../policy/actions.js";
import { nextStep, showsCompletion } from "../policy/completion.js";
import { Attempt, type Services, TAKEOVER_DELAY, type Writer } from "./attempt.js";
import { Backoff, MAX_FAILURES } from "./backoff.js";
import { completionOf, reassess, refusalOf } from "./check.js";
import { EFFECTS, endingOf, isOutdated } from "./effects.js";
import { evidenceOf, keepEvidence } from "./evidence.js";
import type { WorkItem } from "./queue.js";
import type { Reader, Reading } from "./read.js";
import { outlastsGrace } from "./reservations.js";

export interface Environment extends Services {
  reader: Pick<Reader, "read" | "withEvents">;
  /** Undefined in a dry run, which thus has nothing to write with. */
  writer: Writer | undefined;
  /** Set where the exporter enforces, since a namespace can lose its label at any time. */
  isEnforced?: (reading: Reading) => boolean;
  /** Whether to try again after a refusal or a failure. */
  retries: boolean;
  report(planned: Planned, result: Result): void;
  /** Aborts when the process is told to stop. No action begins after that. */
  signal: AbortSignal;
}

/** When to look again, if at all. */
type Again = Duration | undefined;

export class Reconciler {
  readonly backoff: Backoff;
  private readonly attempts = new Map<string, Attempt>();
  private readonly startedAt: Timestamp;

  constructor(readonly environment: Environment) {
    this.backoff = new Backoff(environment.clock);
    this.startedAt = environment.clock();
  }

  hasBegun(pod: Pick<Pod, "namespace" | "name" | "uid">): boolean {
    return this.attempts.has(podIdOf(pod));
  }

  isUnderWay(item: WorkItem): boolean {
    return this.hasBegun(item) || this.environment.writer?.reservations.of(item.uid) !== undefined;
  }

  async reconcile(item: WorkItem): Promise<Again> {
    const { writer } = this.environment;
    const attempt = this.attempts.get(podIdOf(item));
    try {
      if (!writer || !attempt?.written) return await this.advance(item, attempt);
      const seen = await attempt.follow(writer);
      if (seen === "write-again") return await this.advance(item, attempt);
      if (seen === "ended-by-another") return (await this.abandon(attempt)) ?? this.leave(item);
      return typeof seen === "number" ? seen : await this.conclude(attempt, seen);
    } catch (error) {
      // Retry transient errors: a reservation that is left behind keeps its room taken until it expires.
      if (this.environment.clock() < (writer?.reservations.of(item.uid)?.expiresAt ?? 0)) return SECOND;
      if (attempt) return this.conclude(attempt, endingOf(error));
      const why = `the pod could not be read: ${messageOf(error)}`;
      return item.planned ? this.refuse(item.planned, { guard: "stale-data", why }) : MINUTE;
    }
  }

  /** Reads the pod afresh, and makes the write that it needs, if any. */
  private async advance(item: WorkItem, attempt: Attempt | undefined): Promise<Again> {
    const { reader, writer, config, clock, isEnforced, report } = this.environment;
    const { planned } = item;
    const { failures, notBefore } = this.backoff.of(podIdOf(item));
    if ((planned || failures > 0) && clock() < notBefore) {
      const why = `it has failed ${failures} times; the next try is after ${formatTimestamp(notBefore)}`;
      if (planned && failures >= MAX_FAILURES) report(planned, { is: "refused", guard: "no-effect", why });
      return notBefore - clock();
    }

    const reading = await reader.read(item, planned?.action ?? completePod);
    const isThere = reading?.situation.pod.uid === item.uid;
    if (
      isThere &&
      writer &&
      (reading.reservation || showsCompletion(reading.situation.pod)) &&
      planned?.action.setsPhase !== false
    )
      return this.carryOn(item, reading, attempt, writer);
    if (!isThere && attempt?.written) return 0;
    if (!isThere) await writer?.reservations.release(writer.reservations.of(item.uid));
    if (!isThere && attempt?.lostAnswer)
      return this.conclude(attempt, { outcome: "gone", message: "it went before the write's effect could be seen" });
    await this.abandon(attempt);
    if (!planned) return undefined;
    if (!reading) return this.end(planned, { outcome: "gone", message: "it was gone already" });
    const proposal = reassess(planned, reading, config, clock());
    if ("guard" in proposal) return this.refuse(planned, proposal);
    if (isEnforced?.(reading) === false)
      return this.refuse(planned, { guard: "changed", why: "its namespace is no longer enforced" });
    return this.begin(proposal, reading, item.trigger);
  }

  /** Takes up a completion that this process or another has begun. */
  private async carryOn(item: WorkItem, reading: Reading, known: Attempt | undefined, writer: Writer): Promise<Again> {
    const { config, clock, isEnforced } = this.environment;
    const { situation, reservation } = reading;
    const { pod } = situation;
    const proposal = completionOf(situation, config);
    if (!proposal || isEnforced?.(reading) === false) return this.abandon(known);
    if (reservation && !isFinished(pod) && !outlastsGrace(reservation, pod, clock())) {
      await writer.reservations.release(reservation);
      if (known?.lastError) return this.conclude(known, endingOf(known.lastError));
      await this.abandon(known);
      return item.planned && 0;
    }
    const origin = clock() - this.startedAt < TAKEOVER_DELAY ? "predecessor" : "peer";
    const attempt = known ?? (reservation && new Attempt(proposal, reading, origin, this.environment));
    const step = nextStep(pod, proposal.finding.reason);
    if (step === "wait" || step === "settled") {
      if (attempt) this.attempts.set(podIdOf(item), Object.assign(attempt, { written: true }));
      return attempt ? 0 : this.leave(item);
    }
    if (!proposal.wanted) return this.abandon(known);
    // Half a completion harms its Job, so a reservation or a terminal phase lets it past the pause and the budget.
    if (!attempt) return this.begin(proposal, reading, { by: "resume" }, isFinished(pod));
    const refusal = this.refusalOf(proposal, reading, true);
    return refusal ? this.refuse(proposal, refusal) : this.write(Object.assign(attempt, { proposal }), writer);
  }

  /** Asks the guards, keeps the evidence, takes from the budget, reserves the room, and writes. */
  private async begin(proposal: Proposal, reading: Reading, trigger: Trigger, isExempt = false): Promise<Again> {
    const { reader, writer, config, log, signal } = this.environment;
    const attempt = new Attempt(proposal, reading, "self", this.environment);
    const refusal = this.refusalOf(proposal, reading, isExempt);
    // Someone else's policy can deny the phase lock's probe along with the write. The dry run below reports that.
    if (refusal && refusal.guard !== "phase-lock") return this.refuse(proposal, refusal);
    // A write that admission will deny must have no side effects, so the server checks it first.
    if (writer && (proposal.action.setsPhase || this.backoff.of(podIdOf(attempt.pod)).failures > 0)) {
      try {
        await EFFECTS[proposal.action.name].write({ ...proposal, cluster: serverDryRun(writer.cluster) });
      } catch (error) {
        return this.fail(proposal, error);
      }
    }
    let obstacle = refusal ?? (writer && (await attempt.reserve(writer, true)));
    if (obstacle) return this.giveWay(attempt, obstacle);

    const evidence = evidenceOf(
      proposal,
      proposal.action.setsPhase ? await reader.withEvents(reading) : reading,
      trigger,
      this.environment,
    );
    // A repair removes nothing and needs no budget, so forged ones could push every other record out of the folder.
    const saved = isExempt ? undefined : await keepEvidence(evidence, attempt.pod, config, writer?.cluster);
    if (saved && "guard" in saved) return this.refuse(proposal, saved);
    attempt.saved = saved;
    obstacle = isExempt ? undefined : await attempt.takeFromBudget();
    obstacle ??= signal.aborted ? "claimed" : writer && (await attempt.reserve(writer));
    if (obstacle) return this.giveWay(attempt, obstacle);
    log.info({ audit: true, dryRun: !writer, evidence }, `evidence before ${evidence.action}`);
    return writer
      ? this.write(attempt, writer)
      : this.end(proposal, { outcome: "dry-run", message: "nothing was changed" });
  }

  private async write(attempt: Attempt, writer: Writer): Promise<Again> {
    this.attempts.set(podIdOf(attempt.pod), attempt);
    try {
      const ending = await attempt.write(writer);
      return ending ? await this.conclude(attempt, ending) : 0;
    } catch (error) {
      const reservation = writer.reservations.of(attempt.pod.uid);
      attempt.lastError = error;
      const mayHaveHappened = !changedNothing(error);
      // With its room reserved or its phase set, the pod is in a state that the next look carries on from.
      if ((reservation || attempt.written) && (mayHaveHappened || isOutdated(error) || hasStatus(error, 429)))
        return isOutdated(error) ? 0 : SECOND / 4;
      if (mayHaveHappened || attempt.written) return this.conclude(attempt, endingOf(error));
      await this.abandon(attempt);
      // If this fails too, the reservation expires.
      if (attempt.origin === "self") await writer.reservations.release(reservation).catch(() => false);
      return this.fail(attempt.proposal, error);
    }
  }

  private refusalOf(proposal: Proposal, reading: Reading, isExempt: boolean): Refusal | undefined {
    const { environment } = this;
    if (!isExempt) return refusalOf(proposal, reading, environment.state.known, environment);
    // A completion that is under way depends only on the fresh read, so stale watches do not hold it up either.
    return refusalOf(proposal, reading, EMPTY_STATE, { ...environment, budgeted: false, whyStale: () => undefined });
  }

  /** The exporter leaves the report to whoever completed the pod, but a person is waiting for an answer. */
  private leave({ planned }: WorkItem): Again {
    if (!planned || this.environment.retries) return undefined;
    return this.end(planned, { outcome: "gone", message: "someone else has completed it" });
  }

  private async giveWay(attempt: Attempt, obstacle: Refusal | "claimed"): Promise<Again> {
    await attempt.undo();
    return obstacle === "claimed" ? TAKEOVER_DELAY : this.refuse(attempt.proposal, obstacle);
  }

  private async abandon(attempt: Attempt | undefined): Promise<undefined> {
    if (attempt) this.attempts.delete(podIdOf(attempt.pod));
    await attempt?.undo();
  }

  private async conclude(attempt: Attempt, ending: Ending): Promise<Again> {
    this.attempts.delete(podIdOf(attempt.pod));
    return this.end(attempt.proposal, await attempt.conclude(ending), true);
  }

  private fail(planned: Planned, error: unknown): Again {
    if (!isOutdated(error)) return this.end(planned, endingOf(error));
    if (this.backoff.conflicted(podIdOf(planned.finding.object))) return 0;
    return this.refuse(planned, { guard: "changed", why: "it kept changing between the reading and the action" });
  }

  private refuse(planned: Planned, refusal: Refusal): Again {
    this.environment.report(planned, { is: "refused", ...refusal });
    return this.environment.retries ? this.backoff.refused(podIdOf(planned.finding.object)) : undefined;
  }

  private end(planned: Planned, ending: Ending, spent = false): Again {
    const podId = podIdOf(planned.finding.object);
    this.environment.report(planned, { is: "ended", ...ending });
    const wentWrong = ending.outcome === "failed" || ending.outcome === "blocked";
    return wentWrong && this.environment.retries
      ? this.backoff.failed(podId, spent)
      : void this.backoff.succeeded(podId);
  }
}
