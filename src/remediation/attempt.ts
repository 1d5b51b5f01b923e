// One action from its entry in the budget to its outcome: what it has taken, and how that is given back or concluded.
import type { Cluster } from "../cluster/cluster.js";
import { changedNothing } from "../cluster/errors.js";
import { messageOf } from "../model/errors.js";
import type { Log } from "../model/log.js";
import { anythingRuns, endOf, isFinished, occupiesNode, type Pod } from "../model/objects.js";
import type { Ending, Refusal } from "../model/remediation.js";
import type { BudgetEntry } from "../model/shared-state.js";
import { type Duration, formatDuration, MINUTE, SECOND, type Timestamp } from "../model/time.js";
import { digestOf, ownerDigestOf, type Proposal, targetOf } from "../policy/actions.js";
import { brakeKeyOf, withRound } from "../policy/brake.js";
import { entriesInWindow } from "../policy/budget.js";
import { takesReservation } from "../policy/node-room.js";
import { type GuardSources, hasPaid, refusalOf } from "./check.js";
import { EFFECTS } from "./effects.js";
import { recordEvent } from "./events.js";
import { reopenEvidence, type SavedEvidence } from "./evidence-folder.js";
import type { Reading } from "./read.js";
import type { Reservations } from "./reservations.js";
import type { StateStore } from "./state-store.js";

/** For this long after one replica took from the budget for a target, the others leave that target to it. */
const CLAIM_TIME: Duration = 5 * SECOND;
/** The kubelet gets this long to free the room after the containers have stopped. */
const KUBELET_DELAY: Duration = SECOND;
/** Another process's work is left to it for this long at each step. */
export const TAKEOVER_DELAY: Duration = 3 * SECOND;

export interface Writer {
  cluster: Cluster;
  reservations: Reservations;
}

export interface Services extends GuardSources {
  state: StateStore;
  log: Log;
}

/** Who began it: this process, one that ran before this one started, or one that may still be at it. */
export type Origin = "self" | "predecessor" | "peer";

function requestsOf(pods: readonly Pod[]): Record<string, number> {
  const totals = new Map<string, number>();
  for (const pod of pods) {
    const requests = { cpu: pod.cpuCores, memory: pod.memoryBytes, ...pod.extendedResources };
    for (const [resource, amount] of Object.entries(requests))
      totals.set(resource, (totals.get(resource) ?? 0) + amount);
  }
  return Object.fromEntries(totals);
}

export class Attempt {
  /** The cluster is known to have taken the write. */
  written = false;
  /** The last error of a request that may have taken effect all the same. Nothing is given back after one. */
  lostAnswer: unknown;
  /** Why the write has not gone through so far. */
  lastError: unknown;
  saved: SavedEvidence | undefined;
  private entry: BudgetEntry | undefined;
  private releaseAt: Timestamp | undefined;
  private readonly beganAt: Timestamp;

  constructor(
    public proposal: Proposal,
    private readonly reading: Reading,
    readonly origin: Origin,
    private readonly services: Services,
  ) {
    this.beganAt = services.clock();
  }

  get pod(): Pod {
    return this.proposal.finding.object;
  }

  /** A completion that was taken up late has its phase already, but holds its room until its containers stop. */
  private get held(): Record<string, number> {
    const holds = (pod: Pod): boolean => this.proposal.action.setsPhase || occupiesNode(pod) || anythingRuns(pod);
    return { ...requestsOf((this.reading.jobPods ?? [this.pod]).filter(holds)), ...this.proposal.finding.lent };
  }

  get reserves(): boolean {
    return this.reading.completion !== undefined && takesReservation(this.proposal, this.reading.completion);
  }

  /** Asks every guard once more and takes from the budget in one atomic step, so that no pause or replica slips between. */
  async takeFromBudget(): Promise<Refusal | "claimed" | undefined> {
    const { proposal, reading, services } = this;
    const target = digestOf(targetOf(proposal));
    let obstacle: Refusal | "claimed" | undefined;
    try {
      await services.state.update((state) => {
        const at = services.clock();
        // Where there is a reservation, that is the claim.
        const claimed =
          !this.reserves && state.budget.some((each) => each.target === target && at - each.at < CLAIM_TIME);
        obstacle = claimed ? "claimed" : refusalOf(proposal, reading, state, services);
        this.entry =
          obstacle || hasPaid(proposal, state, at) ? undefined : { at, target, owner: ownerDigestOf(proposal.finding) };
        return this.entry
          ? { ...state, budget: [...entriesInWindow(state, proposal.config.budget, at), this.entry] }
          : state;
      });
      return obstacle;
    } catch (error) {
      return { guard: "stale-data", why: `the budget and the pause could not be read: ${messageOf(error)}` };
    }
  }

  async reserve({ reservations }: Writer, dryRun = false): Promise<Refusal | "claimed" | undefined> {
    try {
      if (!this.reserves || (await reservations.create(this.pod, this.reading.manifest ?? {}, dryRun)))
        return undefined;
      // The replica that made the reservation relies on this entry of the budget, so it is not given back.
      this.entry = undefined;
      return "claimed";
    } catch (error) {
      if (!dryRun && !changedNothing(error)) {
        if (await reservations.read(this.pod).catch(() => undefined)) return undefined;
        this.lostAnswer = error;
      }
      return { guard: "node-room", why: `its room could not be reserved: ${messageOf(error)}` };
    }
  }

  /** Throws unless the cluster has taken the write. It gives an ending only if that is known at once. */
  async write({ cluster }: Writer): Promise<Ending | undefined> {
    const context = { ...this.proposal, cluster };
    const effect = EFFECTS[context.action.name];
    await effect.write(context).catch(async (error) => {
      if (changedNothing(error)) throw error;
      this.lostAnswer = error;
      if (!(await effect.happened(context).catch(() => false))) throw error;
    });
    if (this.written) return undefined;
    this.written = true;
    const brakeKey = brakeKeyOf(context, this.reading.nextTemplate);
    const at = this.entry?.at ?? this.beganAt;
    const [ending] = await Promise.all([
      effect.afterWrite?.(context),
      recordEvent(cluster, context, this.held).catch(this.warn("record an Event")),
      brakeKey &&
        this.services.state
          .update((state) => withRound(state, brakeKey, this.pod, at))
          .catch(this.warn("note the action for the brake")),
    ]);
    return ending;
  }

  /** Looks for the effect, and then releases the reservation. Gives the ending, or when to look again. */
  async follow({ cluster, reservations }: Writer): Promise<Ending | Duration | "write-again" | "ended-by-another"> {
    const { pod, proposal, origin } = this;
    const seen = await EFFECTS[proposal.action.name].outcome({ ...proposal, cluster }).catch(() => undefined);
    const now = this.services.clock();
    if (typeof seen !== "object") {
      const patience = Math.min(pod.terminationGraceSeconds, 86_400) * SECOND + 2 * MINUTE;
      const waited = now - this.beganAt;
      if (waited <= patience) return seen ?? Math.min(Math.max(waited / 4, SECOND / 4), 10 * SECOND);
      return {
        outcome: "failed",
        message: `the cluster accepted it, but no effect showed in ${formatDuration(patience)}`,
      };
    }
    const reservation = reservations.of(pod.uid);
    this.releaseAt ??= now + this.releaseDelay();
    if (reservation && now < this.releaseAt) return this.releaseAt - now;
    // Several replicas may follow one completion. Only its maker, or the one that deletes the reservation, reports it.
    return (await reservations.release(reservation)) || origin === "self" ? seen : "ended-by-another";
  }

  /** Adds what was freed, and puts the outcome into the evidence, which another process may have saved. */
  async conclude(ending: Ending): Promise<Ending> {
    const { pod, proposal } = this;
    const whole = ending.outcome === "done" ? { ...ending, freed: this.held } : ending;
    const folder = proposal.config.evidence;
    const record = async (): Promise<void> =>
      (this.saved ?? (folder && (await reopenEvidence(folder, pod))))?.conclude(whole);
    await record().catch(this.warn("add the outcome to the evidence"));
    return whole;
  }

  /** An action that changed nothing must not use up the budget, or crowd out the evidence of pods that are gone. */
  async undo(): Promise<void> {
    const { entry } = this;
    if (this.written || this.lostAnswer) return;
    const isOther = ({ at, target }: BudgetEntry): boolean => at !== entry?.at || target !== entry.target;
    const refund = entry && this.services.state.update((state) => ({ ...state, budget: state.budget.filter(isOther) }));
    await refund?.catch(this.warn("return an unused action to the budget"));
    await this.saved?.discard().catch(this.warn("remove unused evidence"));
  }

  private releaseDelay(): Duration {
    const { pod, origin } = this;
    if (origin === "peer") return TAKEOVER_DELAY;
    // An exporter that is restarted every second could never wait out the delay, so it counts from the containers' end.
    const stoppedAt = origin === "predecessor" && isFinished(pod) && !anythingRuns(pod) ? endOf(pod) : undefined;
    return stoppedAt !== undefined && this.beganAt - stoppedAt > 3 * KUBELET_DELAY ? 0 : KUBELET_DELAY;
  }

  private warn(what: string): (error: unknown) => void {
    return (error) => this.services.log.warn({ error: messageOf(error) }, `could not ${what}`);
  }
}
