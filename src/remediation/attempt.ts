import type { Cluster } from "../cluster/cluster.js";
import { messageOf } from "../model/errors.js";
import type { Trigger } from "../model/evidence.js";
import type { Log } from "../model/log.js";
import type { Pod } from "../model/objects.js";
import type { ActionReport, Outcome, Refusal } from "../model/remediation.js";
import { changedNothing, type Ending, endingOf, type FollowUp, isOutdated, type Stopping } from "./actions/action.js";
import { BEGIN } from "./actions/index.js";
import { streakKeyOf, withRound } from "./brake.js";
import type { Candidate } from "./candidate.js";
import { type Limits, reconsider, refund, refusalOf, spend, unreadableState } from "./clearance.js";
import { recordEvent } from "./event.js";
import { evidenceOf, keepEvidence } from "./evidence.js";
import type { SavedEvidence } from "./evidence-folder.js";
import type { Proposal } from "./guards.js";
import type { Spend } from "./ledger.js";
import type { Reading } from "./read.js";

/** A pod in a back-off loop changes its status every few seconds. */
const MOST_READINGS = 3;

export interface Actor extends Limits, Stopping {
  read: (pod: Pod) => Promise<Reading | undefined>;
  /** Undefined in a dry run, which thus has nothing to write with. */
  cluster: Cluster | undefined;
  log: Log;
}

export type Attempt =
  | { is: "refused"; refusal: Refusal }
  /** Left to another replica, or to the next start. */
  | { is: "taken" }
  /** `ending` gives undefined if the process stops before the effect is seen. */
  | { is: "tried"; spent: boolean; ending: Promise<ActionReport | undefined> };

interface Cleared {
  proposal: Proposal;
  reading: Reading;
  saved: SavedEvidence | undefined;
  spent: Spend;
}

export function reportOf(
  { finding, action }: Candidate,
  { outcome, message }: { outcome: Outcome; message: string },
  at: number,
): ActionReport {
  const { object, owner, condition } = finding;
  return { at, namespace: object.namespace, name: object.name, owner, condition, action, outcome, message };
}

/** For what must not decide an action's outcome. */
function noteFailure({ log }: Actor, what: string): (error: unknown) => void {
  return (error) => log.warn({ error: messageOf(error) }, `could not ${what}`);
}

/** Takes back what was prepared for an action that changed nothing. */
async function undo({ saved, spent }: Partial<Cleared>, actor: Actor): Promise<void> {
  if (spent) await refund(spent, actor.keeper).catch(noteFailure(actor, "return an unused action to the budget"));
  await saved?.discard().catch(noteFailure(actor, "remove unused evidence"));
}

async function clear(
  candidate: Candidate,
  reading: Reading,
  trigger: Trigger,
  actor: Actor,
): Promise<Cleared | Attempt> {
  const proposal = reconsider(candidate, reading, actor);
  if ("guard" in proposal) return { is: "refused", refusal: proposal };
  const refusal = await actor.keeper
    .read()
    .then((ledger) => refusalOf(proposal, reading, ledger, actor), unreadableState);
  if (refusal) return { is: "refused", refusal };

  const evidence = evidenceOf(proposal, reading, trigger, actor.clock());
  const saved = await keepEvidence(evidence, proposal.finding.object, actor.config, actor.cluster);
  if (saved && "guard" in saved) return { is: "refused", refusal: saved };

  const spent = await spend(proposal, reading, actor);
  if (spent === "taken" || "guard" in spent) {
    await undo({ saved }, actor);
    return spent === "taken" ? { is: "taken" } : { is: "refused", refusal: spent };
  }
  if (actor.signal.aborted) {
    await undo({ saved, spent }, actor);
    return { is: "taken" };
  }
  actor.log.info({ audit: true, dryRun: !actor.cluster, evidence }, `evidence before ${evidence.action}`);
  return { proposal, reading, saved, spent };
}

async function seeThrough(
  followUp: FollowUp,
  cleared: Cleared,
  cluster: Cluster,
  actor: Actor,
): Promise<Ending | undefined> {
  const { proposal, reading, saved, spent } = cleared;
  const streakKey = streakKeyOf(proposal.finding, proposal.remedy.action, reading.nextTemplate);
  const [ending] = await Promise.all([
    followUp().catch((error) => (actor.signal.aborted ? undefined : endingOf(error))),
    recordEvent(cluster, proposal).catch(noteFailure(actor, "record an Event")),
    streakKey &&
      actor.keeper
        .update((ledger) => withRound(ledger, streakKey, proposal.finding.object, spent.at))
        .catch(noteFailure(actor, "note the action for the brake")),
  ]);
  if (ending) await saved?.conclude(ending).catch(noteFailure(actor, "add the outcome to the evidence"));
  return ending;
}

/** One finding's whole path: read again, detect, plan, ask the guards, keep the evidence, spend, act. */
export async function attempt(candidate: Candidate, trigger: Trigger, actor: Actor): Promise<Attempt> {
  const { cluster, config, log, signal, lastCall } = actor;
  const ended = (ending: { outcome: Outcome; message: string }, spent: boolean): Attempt => ({
    is: "tried",
    spent,
    ending: Promise.resolve(reportOf(candidate, ending, actor.clock())),
  });

  for (let readings = 0; readings < MOST_READINGS; readings++) {
    let reading: Reading | undefined;
    try {
      reading = await actor.read(candidate.finding.object);
    } catch (error) {
      return { is: "refused", refusal: { guard: "stale-data", why: `the pod could not be read: ${messageOf(error)}` } };
    }
    if (!reading) return ended({ outcome: "gone", message: "it was gone already" }, false);
    const cleared = await clear(candidate, reading, trigger, actor);
    if ("is" in cleared) return cleared;
    if (!cluster) return ended({ outcome: "dry-run", message: "nothing was changed" }, true);

    try {
      const followUp = await BEGIN[candidate.action]({ ...cleared.proposal, cluster, config, log, signal, lastCall });
      const ending = seeThrough(followUp, cleared, cluster, actor);
      return { is: "tried", spent: true, ending: ending.then((end) => end && reportOf(candidate, end, actor.clock())) };
    } catch (error) {
      const harmless = changedNothing(error);
      if (harmless) await undo(cleared, actor);
      if (!isOutdated(error)) return ended(endingOf(error), !harmless);
    }
  }
  return { is: "refused", refusal: { guard: "changed", why: "it kept changing between the reading and the action" } };
}
