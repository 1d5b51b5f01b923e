// The one path to a write, for the exporter and for `fix`: read, assess, guard, take the next step, and say when to
// look again. A completion that was left half done is just a pod in another state.
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { serverDryRun } from "../cluster/writes.js";
import { messageOf } from "../model/errors.js";
import type { Trigger } from "../model/evidence.js";
import type { Log } from "../model/log.js";
import { anythingRuns, endOf, isFinished, occupiesNode, type Pod } from "../model/objects.js";
import type { Ending, Refusal, Result } from "../model/remediation.js";
import { type BudgetEntry, EMPTY_STATE } from "../model/shared-state.js";
import { type Duration, formatDuration, formatTimestamp, HOUR, MINUTE, SECOND, type Timestamp } from "../model/time.js";
import {
  completePod,
  digestOf,
  ownerDigestOf,
  type Planned,
  type Proposal,
  podIdOf,
  targetOf,
} from "../policy/actions.js";
import { brakeKeyOf, withRound } from "../policy/brake.js";
import { entriesInWindow } from "../policy/budget.js";
import { nextStep, showsCompletion } from "../policy/completion.js";
import { endsRunningPod, takesReservation } from "../policy/node-room.js";
import { recordEvent } from "./audit.js";
import { completionOf, type GuardSources, hasPaid, reassess, refusalOf } from "./check.js";
import { type ActionContext, changedNothing, EFFECTS, endingOf, isOutdated } from "./effects.js";
import { evidenceOf, keepEvidence } from "./evidence.js";
import { reopenEvidence, type SavedEvidence } from "./evidence-folder.js";
import type { WorkItem } from "./queue.js";
import type { Reader, Reading } from "./read.js";
import { outlastsGrace, type Reservations } from "./reservations.js";
import type { StateStore } from "./state-store.js";

/** For this long after one replica took from the budget for a target, the others leave that target to it. */
const CLAIM_TIME: Duration = 5 * SECOND;
/** The kubelet gets this long to free the room after the containers have stopped. */
const KUBELET_DELAY: Duration = SECOND;
/** Another process's reservation is left to it for this long at each step. */
export const TAKEOVER_DELAY: Duration = 3 * SECOND;
/** A pod in a back-off loop changes its status every few seconds. */
const MAX_CONFLICTS = 3;
const MAX_FAILURES = 3;

export interface Environment extends GuardSources {
  reader: Pick<Reader, "read" | "withEvents">;
  state: StateStore;
  /** Undefined in a dry run, which thus has nothing to write with. */
  writer: { cluster: Cluster; reservations: Reservations } | undefined;
  /** Set where the exporter enforces, since a namespace can lose its label at any time. */
  isEnforced?: (reading: Reading) => boolean;
  /** Whether to try again after a refusal or a failure. */
  retries: boolean;
  report(planned: Planned, result: Result): void;
  log: Log;
  /** Aborts when the process is told to stop. No action begins after that. */
  signal: AbortSignal;
}

/** An action that has begun, and whose effect is awaited. */
interface Attempt {
  context: ActionContext;
  reading: Reading;
  beganAt: Timestamp;
  /** False for a completion that another process began. */
  own: boolean;
  written?: boolean;
  saved?: SavedEvidence | undefined;
  entry?: BudgetEntry | undefined;
  releaseAt?: Timestamp;
}

/** What has gone wrong with one pod so far. */
interface Setbacks {
  refusals: number;
  conflicts: number;
  failures: number;
  notBefore: Timestamp;
}

const NO_SETBACKS: Setbacks = { refusals: 0, conflicts: 0, failures: 0, notBefore: 0 };

/** When to look again, if at all. */
type Again = Duration | undefined;

function requestsOf(pods: readonly Pod[]): Record<string, number> {
  const totals = new Map<string, number>();
  for (const pod of pods.filter((each) => occupiesNode(each) || anythingRuns(each))) {
    const requests = { cpu: pod.cpuCores, memory: pod.memoryBytes, ...pod.extendedResources };
    for (const [resource, amount] of Object.entries(requests))
      totals.set(resource, (totals.get(resource) ?? 0) + amount);
  }
  return Object.fromEntries(totals);
}

export class Reconciler {
  private readonly attempts = new Map<string, Attempt>();
  private readonly setbacks = new Map<string, Setbacks>();
  private readonly startedAt: Timestamp;

  constructor(readonly environment: Environment) {
    this.startedAt = environment.clock();
  }

  isUnderWay(item: WorkItem): boolean {
    return this.attempts.has(podIdOf(item)) || this.environment.writer?.reservations.of(item.uid) !== undefined;
  }

  hasBegun(item: Pick<Pod, "namespace" | "name" | "uid">): boolean {
    return this.attempts.has(podIdOf(item));
  }

  forgetSetbacks(isQueued: (podId: string) => boolean): void {
    const now = this.environment.clock();
    for (const [podId, { notBefore, failures }] of this.setbacks)
      if (now > notBefore + (failures > 0 ? HOUR : 0) && !isQueued(podId)) this.setbacks.delete(podId);
  }

  async reconcile(item: WorkItem): Promise<Again> {
    try {
      const attempt = this.attempts.get(podIdOf(item));
      const again = attempt ? await this.follow(attempt) : "write-again";
      return again === "write-again" ? await this.advance(item, attempt) : again;
    } catch (error) {
      // Retry transient errors: a reservation that is left behind keeps its room taken until it expires.
      if (this.isUnderWay(item)) return SECOND;
      const why = `the pod could not be read: ${messageOf(error)}`;
      return item.planned ? this.refuse(item.planned, { guard: "stale-data", why }) : MINUTE;
    }
  }

  /** Reads the pod afresh, and makes the write that it needs, if any. */
  private async advance(item: WorkItem, attempt: Attempt | undefined): Promise<Again> {
    const { reader, writer, config, clock, isEnforced } = this.environment;
    const { planned } = item;
    const { failures = 0, notBefore = 0 } = this.setbacks.get(podIdOf(item)) ?? {};
    if ((planned || failures > 0) && clock() < notBefore) {
      const why = `it has failed ${failures} times; the next try is after ${formatTimestamp(notBefore)}`;
      if (planned && failures >= MAX_FAILURES)
        this.environment.report(planned, { is: "refused", guard: "no-effect", why });
      return notBefore - clock();
    }

    const reading = await reader.read(item, planned?.action ?? completePod);
    if (!reading || reading.situation.pod.uid !== item.uid) {
      if (attempt) return 0;
      await writer?.reservations.release(writer.reservations.of(item.uid));
      if (planned && reading) return this.refuse(planned, { guard: "changed", why: "another pod has taken its name" });
      return planned && this.end(planned, { outcome: "gone", message: "it was gone already" });
    }
    const { pod } = reading.situation;
    if (writer && (reading.reservation || showsCompletion(pod)) && (planned?.action.setsPhase ?? true))
      return this.carryOn(item, reading, attempt, writer);
    if (!planned) return this.abandon(attempt);
    const proposal = reassess(planned, reading, config, clock());
    if ("guard" in proposal) return this.refuse(planned, proposal);
    if (isEnforced?.(reading) === false)
      return this.refuse(planned, { guard: "changed", why: "its namespace is no longer enforced" });
    // An unreserved pod that is still Running gets no credit for an earlier try.
    await this.abandon(attempt);
    return this.begin(proposal, reading, item.trigger);
  }

  /** Takes up a completion that this process or another has begun. */
  private async carryOn(
    item: WorkItem,
    reading: Reading,
    known: Attempt | undefined,
    writer: NonNullable<Environment["writer"]>,
  ): Promise<Again> {
    const { config, clock, isEnforced } = this.environment;
    const { situation, reservation } = reading;
    const { pod } = situation;
    const proposal = completionOf(situation, config);
    if (!proposal || isEnforced?.(reading) === false) return this.abandon(known);
    const step = nextStep(pod, proposal.finding.reason);
    if (reservation && !isFinished(pod) && !outlastsGrace(reservation, pod, clock())) {
      await writer.reservations.release(reservation);
      await this.abandon(known);
      return item.planned && 0;
    }
    const attempt = known ?? {
      context: { ...proposal, cluster: writer.cluster },
      reading,
      beganAt: clock(),
      own: false,
    };
    if (step === "wait" || step === "settled") {
      if (!known && !reservation) return undefined;
      this.attempts.set(podIdOf(item), attempt);
      return 0;
    }
    if (!proposal.wanted) return this.abandon(known);
    // Half a completion harms its Job, so a reservation or a terminal phase lets it past the pause and the budget.
    const isExempt = reservation !== undefined || isFinished(pod);
    if (!known && !reservation) return this.begin(proposal, reading, { by: "resume" }, isExempt);
    const refusal = refusalOf(proposal, reading, EMPTY_STATE, { ...this.environment, budgeted: false });
    if (refusal) return this.refuse(proposal, refusal);
    return this.write(Object.assign(attempt, { context: { ...proposal, cluster: writer.cluster } }));
  }

  /** Asks the guards, keeps the evidence, takes from the budget, reserves the room, and writes. */
  private async begin(proposal: Proposal, reading: Reading, trigger: Trigger, isExempt = false): Promise<Again> {
    const { reader, writer, state, config, clock, log, signal } = this.environment;
    const { object: pod } = proposal.finding;
    const sources = isExempt ? { ...this.environment, budgeted: false } : this.environment;
    const refusal = refusalOf(proposal, reading, isExempt ? EMPTY_STATE : state.known, sources);
    // A policy that denies the write denies the phase lock's probe too, and is then the better answer.
    if (refusal && refusal.guard !== "phase-lock") return this.refuse(proposal, refusal);
    // A write that admission will deny must have no side effects, so the server checks it first.
    if (writer && (proposal.action.setsPhase || this.setbacksOf(proposal).failures > 0)) {
      const check = EFFECTS[proposal.action.name].write({ ...proposal, cluster: serverDryRun(writer.cluster) });
      const error = await check.then(
        () => undefined,
        (failure: unknown) => failure,
      );
      if (error) return this.failed(proposal, error);
    }
    const reserves = reading.completion !== undefined && takesReservation(proposal, reading.completion);
    const reserve = (dryRun: boolean): Promise<Refusal | boolean> | true =>
      !reserves ||
      !writer ||
      writer.reservations
        .create(pod, reading.manifest ?? {}, dryRun)
        .catch(
          (error): Refusal => ({ guard: "node-room", why: `its room could not be reserved: ${messageOf(error)}` }),
        );
    const possible = refusal ?? (await reserve(true));
    if (possible !== true) return possible ? this.refuse(proposal, possible) : TAKEOVER_DELAY;

    const whole = proposal.action.setsPhase ? await reader.withEvents(reading) : reading;
    const evidence = evidenceOf(proposal, whole, trigger, clock());
    const saved = await keepEvidence(evidence, pod, config, writer?.cluster);
    if (saved && "guard" in saved) return this.refuse(proposal, saved);
    const paid = isExempt ? {} : await this.takeFromBudget(proposal, reading);
    const obstacle = paid.obstacle ?? (signal.aborted ? false : await reserve(false));
    if (obstacle !== true) {
      // Whoever was first to reserve goes on with the same entry of the budget.
      await this.undo({ saved, entry: obstacle || signal.aborted ? paid.entry : undefined });
      return obstacle ? this.refuse(proposal, obstacle) : reserves ? TAKEOVER_DELAY : CLAIM_TIME;
    }
    log.info({ audit: true, dryRun: !writer, evidence }, `evidence before ${evidence.action}`);
    if (!writer) return this.end(proposal, { outcome: "dry-run", message: "nothing was changed" });
    const context = { ...proposal, cluster: writer.cluster };
    return this.write({ context, reading, beganAt: clock(), own: true, saved, entry: paid.entry });
  }

  /**
   * Asks every guard once more and takes from the budget in one atomic step, so that no pause or replica slips between.
   * The obstacle is false if someone else is at work on the same target.
   */
  private async takeFromBudget(
    proposal: Proposal,
    reading: Reading,
  ): Promise<{ entry?: BudgetEntry; obstacle?: Refusal | false }> {
    const { state, clock } = this.environment;
    const target = digestOf(targetOf(proposal));
    const isClaimable = !(reading.completion && takesReservation(proposal, reading.completion));
    let result: { entry?: BudgetEntry; obstacle?: Refusal | false } = {};
    try {
      await state.update((current) => {
        const at = clock();
        const claimed =
          isClaimable && current.budget.some((each) => each.target === target && at - each.at < CLAIM_TIME);
        result = { obstacle: claimed ? false : refusalOf(proposal, reading, current, this.environment) };
        if (result.obstacle !== undefined || hasPaid(proposal, current, at)) return current;
        result.entry = { at, target, owner: ownerDigestOf(proposal.finding) };
        return { ...current, budget: [...entriesInWindow(current, proposal.config.budget, at), result.entry] };
      });
      return result;
    } catch (error) {
      return {
        obstacle: { guard: "stale-data", why: `the budget and the pause could not be read: ${messageOf(error)}` },
      };
    }
  }

  private async write(attempt: Attempt): Promise<Again> {
    const { context, reading } = attempt;
    const { object: pod } = context.finding;
    const { state, writer } = this.environment;
    const effect = EFFECTS[context.action.name];
    this.attempts.set(podIdOf(pod), attempt);
    try {
      await effect.write(context);
    } catch (error) {
      const reservation = writer?.reservations.of(pod.uid);
      const unchanged = changedNothing(error);
      const passes = isOutdated(error) || !unchanged || hasStatus(error, 429);
      // With its room reserved or its phase set, the pod is in a state that the next look carries on from.
      if (passes && (reservation || attempt.written)) return isOutdated(error) ? 0 : SECOND / 4;
      if (unchanged || !(await effect.happened(context).catch(() => false))) {
        this.attempts.delete(podIdOf(pod));
        if (unchanged && !attempt.written) await this.undo(attempt);
        else await attempt.saved?.conclude(endingOf(error)).catch(this.warn("add the outcome to the evidence"));
        if (attempt.own && !attempt.written) await writer?.reservations.release(reservation);
        return this.failed(context, error, !unchanged);
      }
    }
    if (attempt.written) return 0;
    attempt.written = true;
    const brakeKey = brakeKeyOf(context, reading.nextTemplate);
    const at = attempt.entry?.at ?? attempt.beganAt;
    const [ending] = await Promise.all([
      effect.afterWrite?.(context),
      (attempt.own || endsRunningPod(context)) &&
        recordEvent(context.cluster, context).catch(this.warn("record an Event")),
      brakeKey &&
        state
          .update((current) => withRound(current, brakeKey, pod, at))
          .catch(this.warn("note the action for the brake")),
    ]);
    return ending ? this.conclude(attempt, ending) : 0;
  }

  /** Looks for the action's effect. It never deletes on a timeout. */
  private async follow(attempt: Attempt): Promise<Again | "write-again"> {
    const { clock, writer } = this.environment;
    const { context, beganAt, own } = attempt;
    const { object: pod } = context.finding;
    const patience = Math.min(pod.terminationGraceSeconds, 86_400) * SECOND + 2 * MINUTE;
    const isLate = clock() - beganAt > patience;
    const seen = await EFFECTS[context.action.name].outcome(context).catch(() => undefined);
    if (typeof seen !== "object") {
      if (!isLate) return seen ?? Math.min(Math.max((clock() - beganAt) / 4, SECOND / 4), 10 * SECOND);
      const message = `the cluster accepted it, but no effect showed in ${formatDuration(patience)}`;
      return this.conclude(attempt, { outcome: "failed", message });
    }
    const reservation = writer?.reservations.of(pod.uid);
    // A process that keeps being restarted must get there too, so it counts from the containers' own end.
    const stoppedEarlier =
      isFinished(pod) && !anythingRuns(pod) && (endOf(pod) ?? beganAt) < this.startedAt - 2 * KUBELET_DELAY;
    attempt.releaseAt ??=
      clock() +
      (stoppedEarlier ? 0 : own || beganAt - this.startedAt < TAKEOVER_DELAY ? KUBELET_DELAY : TAKEOVER_DELAY);
    if (reservation && clock() < attempt.releaseAt) return attempt.releaseAt - clock();
    const released = await writer?.reservations.release(reservation);
    // Of the processes that watched a completion, the one that ended it tells of it.
    return own || released ? this.conclude(attempt, seen) : this.abandon(attempt);
  }

  private async conclude(attempt: Attempt, ending: Ending): Promise<Again> {
    const { context, reading } = attempt;
    const { object: pod } = context.finding;
    this.attempts.delete(podIdOf(pod));
    // A completion that was taken up late has its phase already, but held its room until now.
    const held = reading.jobPods ?? [context.action.setsPhase ? { ...pod, phase: "Running" } : reading.situation.pod];
    const whole = ending.outcome === "done" ? { ...ending, freed: requestsOf(held) } : ending;
    const folder = context.config.evidence;
    const record = async (): Promise<void> =>
      (attempt.saved ?? (folder && (await reopenEvidence(folder, pod))))?.conclude(whole);
    await record().catch(this.warn("add the outcome to the evidence"));
    return this.end(context, whole, true);
  }

  private async abandon(attempt: Attempt | undefined): Promise<undefined> {
    if (!attempt) return;
    this.attempts.delete(podIdOf(attempt.context.finding.object));
    if (!attempt.written) await this.undo(attempt);
  }

  /** An action that changed nothing must not use up the budget, or crowd out the evidence of pods that are gone. */
  private async undo({ entry, saved }: Pick<Attempt, "entry" | "saved">): Promise<void> {
    const isOther = ({ at, target }: BudgetEntry): boolean => at !== entry?.at || target !== entry.target;
    const refund =
      entry && this.environment.state.update((state) => ({ ...state, budget: state.budget.filter(isOther) }));
    await refund?.catch(this.warn("return an unused action to the budget"));
    await saved?.discard().catch(this.warn("remove unused evidence"));
  }

  private failed(planned: Planned, error: unknown, spent = false): Again {
    if (!isOutdated(error)) return this.end(planned, endingOf(error), spent);
    if (++this.setbacksOf(planned).conflicts % MAX_CONFLICTS > 0) return 0;
    return this.refuse(planned, { guard: "changed", why: "it kept changing between the reading and the action" });
  }

  private refuse(planned: Planned, refusal: Refusal): Again {
    const { report, retries } = this.environment;
    report(planned, { is: "refused", ...refusal });
    return retries ? Math.min(2 ** this.setbacksOf(planned).refusals++ * SECOND, MINUTE) : undefined;
  }

  /** An action that keeps failing backs off, and most of all one that takes from the budget each time. */
  private end(planned: Planned, ending: Ending, spent = false): Again {
    const { report, retries, clock } = this.environment;
    report(planned, { is: "ended", ...ending });
    if (!retries || (ending.outcome !== "failed" && ending.outcome !== "blocked")) {
      // The watch may not have shown the effect yet, and the pod would be tried again for nothing.
      this.setbacks.set(podIdOf(planned.finding.object), { ...NO_SETBACKS, notBefore: clock() + CLAIM_TIME });
      return undefined;
    }
    const setbacks = this.setbacksOf(planned);
    const delay =
      ++setbacks.failures >= MAX_FAILURES && spent ? HOUR : Math.min(4 ** setbacks.failures * (SECOND / 2), HOUR);
    setbacks.notBefore = clock() + delay;
    return delay;
  }

  private setbacksOf({ finding }: Planned): Setbacks {
    const podId = podIdOf(finding.object);
    const setbacks = this.setbacks.get(podId) ?? { ...NO_SETBACKS };
    this.setbacks.set(podId, setbacks);
    return setbacks;
  }

  private warn(what: string): (error: unknown) => void {
    return (error) => this.environment.log.warn({ error: messageOf(error) }, `could not ${what}`);
  }
}
