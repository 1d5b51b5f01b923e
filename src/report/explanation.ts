import type { Config } from "../config/config.js";
import type { Verdict } from "../model/finding.js";
import type { Job, Namespace, Pod } from "../model/objects.js";
import type { GuardName, Plan } from "../model/remediation.js";
import type { Timestamp } from "../model/time.js";
import { askEveryGuard, type GuardAnswer, type Moment, type Proposal } from "../remediation/guards.js";
import { PLAN_FOR_JOBS } from "../remediation/policy.js";
import { assess, type Situation } from "../state/assess.js";
import { commandsToAct, commandsToLook } from "./commands.js";
import { type LastingFix, lastingFixFor } from "./lasting-fix.js";

/** A person may override these by hand. What any other guard refuses would do harm, so no command is offered. */
const ONLY_HOLDS_US_BACK: readonly GuardName[] = [
  "not-due",
  "paused",
  "stale-data",
  "no-effect",
  "budget",
  "not-allowed",
  "excluded-namespace",
];

export interface Explanation {
  object: Pod | Job | Namespace;
  verdict: Verdict;
  plan: Plan | undefined;
  guards: GuardAnswer[];
  look: string[];
  act: string[];
  lasting?: LastingFix;
}

export interface Viewpoint {
  config: Config;
  now: Timestamp;
  /** The flags by which printed commands reach the same cluster. */
  connection?: readonly string[];
  /** Without it, nothing is known of a pause, the budget or the brake, and those guards are left out. */
  momentOf?: (proposal: Proposal) => Moment;
}

const NEED_A_MOMENT: readonly GuardName[] = ["kubelet-starting", "paused", "stale-data", "no-effect", "budget"];

function guardsOf(proposal: Proposal, { now, momentOf }: Viewpoint): GuardAnswer[] {
  if (momentOf) return askEveryGuard(proposal, momentOf(proposal));
  const calm = { now, pause: undefined, stale: undefined, braked: undefined, overBudget: undefined };
  return askEveryGuard(proposal, calm).filter(({ guard }) => !NEED_A_MOMENT.includes(guard));
}

export function explainPod(situation: Situation, viewpoint: Viewpoint): Explanation {
  const { config, now } = viewpoint;
  const { verdict, finding, context, plan } = assess(situation, config, now);
  const look = finding ? commandsToLook(finding, viewpoint.connection) : [];
  const lasting = finding && lastingFixFor(finding, context, viewpoint.connection);
  const explanation = { object: situation.pod, verdict, plan, guards: [], look, act: [], lasting };
  if (!finding || plan.is === "none") return explanation;
  const proposal = { finding, context, remedy: plan.remedy, config: config.remediation };
  const guards = guardsOf(proposal, viewpoint);
  const harmless = guards.every(({ guard, why }) => why === undefined || ONLY_HOLDS_US_BACK.includes(guard));
  const offered = harmless && verdict.is === "finding";
  return { ...explanation, guards, act: offered ? commandsToAct(proposal, now, viewpoint.connection) : [] };
}

export function explainJob(job: Job | Namespace, verdict: Verdict, connection?: readonly string[]): Explanation {
  const look = verdict.is === "none" ? [] : commandsToLook(verdict.finding, connection);
  return { object: job, verdict, plan: verdict.is === "none" ? undefined : PLAN_FOR_JOBS, guards: [], look, act: [] };
}
