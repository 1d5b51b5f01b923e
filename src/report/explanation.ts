import type { Config } from "../config/config.js";
import { modeIn } from "../config/remediation.js";
import type { Verdict } from "../model/finding.js";
import type { Slim } from "../model/objects.js";
import type { GuardName, Mode, Plan } from "../model/remediation.js";
import type { Timestamp } from "../model/time.js";
import type { Proposal } from "../policy/actions.js";
import { askGuards, type GuardAnswer, type GuardInputs } from "../policy/guards.js";
import { PLAN_FOR_JOBS, proposalOf, suggestRule } from "../policy/plan.js";
import { assess, type Situation } from "../state/assess.js";
import { commandsToAct, commandsToLook } from "./commands.js";
import { type LastingFix, lastingFixFor } from "./lasting-fix.js";

/** A person may override these by hand. What any other guard refuses would do harm, so no command is offered. */
const OVERRIDABLE: readonly GuardName[] = [
  "not-due",
  "paused",
  "stale-data",
  // The command for complete-pod is `fix`, which asks again and says how to install it.
  "phase-lock",
  "no-effect",
  "budget",
  "not-allowed",
  "excluded-namespace",
];

export interface Explanation {
  object: Slim;
  verdict: Verdict;
  plan: Plan | undefined;
  guards: GuardAnswer[];
  look: string[];
  act: string[];
  lasting?: LastingFix;
  /** A line for `remediation.rules`, where no default acts and a rule safely could. */
  rule?: string;
  /** The mode of this one action. */
  mode?: Mode;
}

export interface Viewpoint {
  config: Config;
  now: Timestamp;
  /** The flags by which printed commands reach the same cluster. */
  connection?: readonly string[];
  /** Without it, the guards that need a cluster are left out. */
  inputsFor?: (proposal: Proposal) => GuardInputs;
}

export function explainPod(situation: Situation, viewpoint: Viewpoint): Explanation {
  const { config, now } = viewpoint;
  const { verdict, finding, context, plan } = assess(situation, config, now);
  const look = finding ? commandsToLook(finding, viewpoint.connection) : [];
  const lasting = finding && lastingFixFor(finding, context, viewpoint.connection);
  const explanation = { object: situation.pod, verdict, plan, guards: [], look, act: [], lasting };
  if (!finding) return explanation;
  if (plan.is === "none") return { ...explanation, rule: suggestRule(finding, context, config.remediation) };
  const mode = modeIn(config.remediation, situation.pod.namespace, situation.namespace?.labels, plan.remedy);
  const proposal = proposalOf(finding, context, plan.remedy, config.remediation);
  const guards = askGuards(proposal, now, viewpoint.inputsFor?.(proposal));
  const harmless = guards.every(({ guard, why }) => why === undefined || OVERRIDABLE.includes(guard));
  const offered = harmless && verdict.is === "finding";
  return { ...explanation, mode, guards, act: offered ? commandsToAct(proposal, viewpoint.connection) : [] };
}

export function explainJob(job: Slim, verdict: Verdict, connection?: readonly string[]): Explanation {
  const look = verdict.is === "none" ? [] : commandsToLook(verdict.finding, connection);
  return { object: job, verdict, plan: verdict.is === "none" ? undefined : PLAN_FOR_JOBS, guards: [], look, act: [] };
}
