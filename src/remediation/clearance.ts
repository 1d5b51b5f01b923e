import type { Config } from "../config/config.js";
import { messageOf } from "../model/errors.js";
import { ownerKeyOf } from "../model/finding.js";
import type { Refusal } from "../model/remediation.js";
import type { Clock, Timestamp } from "../model/time.js";
import { assess } from "../state/assess.js";
import { streakKeyOf, whyBraked } from "./brake.js";
import { type Candidate, ownerDigestOf, targetOf } from "./candidate.js";
import { askEveryGuard, firstRefusal, type Moment, type Proposal } from "./guards.js";
import type { Keeper } from "./keeper.js";
import { digestOf, type Ledger, pauseInForce, type Spend, spendsInWindow } from "./ledger.js";
import type { Reading } from "./read.js";

/** For this long after a replica spent on a target, the others leave that target to it. */
const CLAIM_MS = 5000;

/** What the guards consult besides the pod. */
export interface Limits {
  config: Config;
  clock: Clock;
  keeper: Keeper;
  whyStale: () => string | undefined;
  whyOverBudget: (owner: string, ledger: Ledger, now: Timestamp) => string | undefined;
}

export function momentOf(proposal: Proposal, reading: Reading, ledger: Ledger, limits: Omit<Limits, "keeper">): Moment {
  const now = limits.clock();
  const { finding, remedy } = proposal;
  return {
    now,
    pause: pauseInForce(ledger, now),
    kubeletStartedAt: reading.kubeletStartedAt,
    stale: limits.whyStale() ?? reading.doubt,
    braked: whyBraked(ledger, streakKeyOf(finding, remedy.action, reading.nextTemplate), finding.object, now),
    overBudget: limits.whyOverBudget(ownerDigestOf(finding), ledger, now),
  };
}

/** Detects and plans again. Only the same trouble, in the same pod, with the same action, goes on. */
export function reconsider(candidate: Candidate, reading: Reading, { config, clock }: Limits): Proposal | Refusal {
  const changed = (why: string): Refusal => ({ guard: "changed", why });
  const { situation } = reading;
  if (situation.pod.uid !== candidate.finding.object.uid) return changed("another pod has taken its name");
  if (situation.job.is === "unknown" && reading.manifest) return { guard: "job-unknown", why: situation.job.why };
  const { verdict, finding, context, plan } = assess(situation, config, clock());
  if (!finding) return changed(`it is no longer a finding: ${verdict.why}`);
  if (verdict.is !== "finding" || finding.condition !== candidate.finding.condition) {
    return changed(`it has moved on: ${finding.detail}`);
  }
  if (ownerKeyOf(finding) !== ownerKeyOf(candidate.finding)) return changed("it has another owner now");
  if (plan.is === "none") return changed(`it no longer has an action: ${plan.why}`);
  if (plan.remedy.action !== candidate.action) return changed(`its action is ${plan.remedy.action} now`);
  return { finding, context, remedy: plan.remedy, config: config.remediation };
}

export function refusalOf(proposal: Proposal, reading: Reading, ledger: Ledger, limits: Limits): Refusal | undefined {
  return firstRefusal(askEveryGuard(proposal, momentOf(proposal, reading, ledger, limits)));
}

export function unreadableState(error: unknown): Refusal {
  return { guard: "stale-data", why: `the budget and the pause are out of reach: ${messageOf(error)}` };
}

/** Asks every guard once more and takes from the budget, in one atomic step: no pause or replica slips between. */
export async function spend(proposal: Proposal, reading: Reading, limits: Limits): Promise<Spend | Refusal | "taken"> {
  const target = digestOf(targetOf({ finding: proposal.finding, action: proposal.remedy.action }));
  let result: Spend | Refusal | "taken" = "taken";
  try {
    await limits.keeper.update((ledger) => {
      const at = limits.clock();
      const claimed = ledger.spends.some((each) => each.target === target && at - each.at < CLAIM_MS);
      const obstacle = claimed ? "taken" : refusalOf(proposal, reading, ledger, limits);
      const entry = { at, target, owner: ownerDigestOf(proposal.finding) };
      result = obstacle ?? entry;
      if (obstacle) return ledger;
      return { ...ledger, spends: [...spendsInWindow(ledger, limits.config.remediation.budget, at), entry] };
    });
    return result;
  } catch (error) {
    return unreadableState(error);
  }
}

/** For an action that changed nothing, so that pods that stay blocked do not use the budget up. */
export async function refund({ at, target }: Spend, keeper: Keeper): Promise<void> {
  await keeper.update((ledger) => ({
    ...ledger,
    spends: ledger.spends.filter((each) => each.at !== at || each.target !== target),
  }));
}
