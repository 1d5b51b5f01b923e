// The pure half of a reconcile: from what was read to a proposal, or to a refusal.
import type { Config } from "../config/config.js";
import { endedWorkOf } from "../detect/main-terminated.js";
import { ownerOfPod } from "../detect/owner.js";
import { platformOf } from "../detect/platform.js";
import { isIgnored } from "../detect/roles.js";
import { type Finding, jobIn, ownerKeyOf } from "../model/finding.js";
import { ONLY_THE_JOB_FINALIZER } from "../model/names.js";
import type { Pod } from "../model/objects.js";
import type { Refusal } from "../model/remediation.js";
import { pauseIn, type SharedState } from "../model/shared-state.js";
import type { Clock, Timestamp } from "../model/time.js";
import { completePod, digestOf, type Planned, type Proposal, targetOf } from "../policy/actions.js";
import { brakeKeyOf, whyBraked } from "../policy/brake.js";
import { remainingIn, whyOverBudget } from "../policy/budget.js";
import { askGuards, firstRefusal, type GuardInputs } from "../policy/guards.js";
import { endsRunningPod, whyNoRoom } from "../policy/node-room.js";
import { planFor, proposalOf } from "../policy/plan.js";
import { assess, contextOf, type Situation } from "../state/assess.js";
import { withCause } from "../state/causes.js";
import type { Reading } from "./read.js";

/** What the guards consult besides the pod and the shared state. */
export interface GuardSources {
  config: Config;
  clock: Clock;
  /** False for `fix`, which is a person's own decision. */
  budgeted: boolean;
  whyStale(): string | undefined;
}

/** The completion of a pod whose work has ended. Unless `wanted`, policy does not ask for it, so it may only be watched. */
export function completionOf(situation: Situation, config: Config): (Proposal & { wanted: boolean }) | undefined {
  const { pod } = situation;
  const job = jobIn(situation.job);
  const work = endedWorkOf(pod, config, job);
  if (work?.endedAt === undefined) return undefined;
  const platform = platformOf(pod, config);
  // A container that we stopped may have exited with an error, and that must not turn a success into a failure.
  const result = pod.phase === "Succeeded" ? "Succeeded" : work.result;
  const finding: Finding<Pod> = {
    object: pod,
    condition: "main-terminated",
    reason: work.helpers.length + work.unknown.length > 0 ? "Unconfirmed" : result,
    since: work.endedAt,
    owner: ownerOfPod(pod, job, platform),
    platform,
    detail: `${work.exits}; its completion was begun and not finished`,
  };
  const context = contextOf(situation, config);
  const plan = planFor(finding, context, config.remediation);
  const planned = plan.is === "none" ? undefined : plan.remedy;
  const wanted = planned?.action === completePod.name && !planned.dryRun && !isIgnored(pod, job);
  const remedy = { action: completePod.name, dueAt: 0, rule: planned?.rule ?? "default" };
  const rest = { finalizers: ONLY_THE_JOB_FINALIZER, acceptRerun: false, dryRun: false };
  return { ...proposalOf(finding, context, { ...remedy, ...rest }, config.remediation), wanted };
}

/** Detects and plans again. Only the same finding, in the same pod and with the same action, goes on. */
export function reassess(before: Planned, reading: Reading, config: Config, now: Timestamp): Proposal | Refusal {
  const changed = (why: string): Refusal => ({ guard: "changed", why });
  const { situation } = reading;
  if (situation.pod.uid !== before.finding.object.uid) return changed("another pod has taken its name");
  if (situation.job.is === "unknown" && reading.manifest) return { guard: "job-unknown", why: situation.job.why };
  const { verdict, finding, context, plan } = assess(situation, config, now);
  if (!finding) return changed(`it is no longer a finding: ${verdict.why}`);
  if (verdict.is !== "finding" || finding.condition !== before.finding.condition) {
    return changed(`it has moved on: ${finding.detail}`);
  }
  if (ownerKeyOf(finding) !== ownerKeyOf(before.finding)) return changed("it has another owner now");
  if (plan.is === "none") return changed(`it no longer has an action: ${plan.why}`);
  if (plan.remedy.action !== before.action.name) return changed(`its action is ${plan.remedy.action} now`);
  if (plan.remedy.dryRun && !before.remedy.dryRun) return changed(`${plan.remedy.rule} is a dry run`);
  return proposalOf(
    { ...withCause(finding, situation.events ?? []), lent: before.finding.lent },
    context,
    plan.remedy,
    config.remediation,
  );
}

/** A completion that was cut short before its reservation has its entry in the budget already. */
export function hasPaid(proposal: Proposal, state: SharedState, now: Timestamp): boolean {
  const target = digestOf(targetOf(proposal));
  const since = now - proposal.config.budget.per;
  return proposal.action.setsPhase && state.budget.some((entry) => entry.target === target && entry.at > since);
}

export function guardInputsOf(
  proposal: Proposal,
  reading: Reading,
  state: SharedState,
  sources: GuardSources,
): GuardInputs {
  const now = sources.clock();
  const { object: pod, condition } = proposal.finding;
  const { budget } = proposal.config;
  const pays = sources.budgeted && !hasPaid(proposal, state, now);
  return {
    pause: pauseIn(state, pod.namespace, now),
    stale: sources.whyStale() ?? reading.doubt,
    noLock: endsRunningPod(proposal) ? reading.completion?.noLock : undefined,
    noRoom: reading.completion && whyNoRoom(proposal, reading.completion),
    braked: whyBraked(state, brakeKeyOf(proposal, reading.nextTemplate), pod, now),
    overBudget: pays ? whyOverBudget(remainingIn(state, budget, now), budget, condition) : undefined,
  };
}

export function refusalOf(
  proposal: Proposal,
  reading: Reading,
  state: SharedState,
  sources: GuardSources,
): Refusal | undefined {
  return firstRefusal(askGuards(proposal, sources.clock(), guardInputsOf(proposal, reading, state, sources)));
}
