import { modeIn } from "../config/remediation.js";
import type { Verdict } from "../model/finding.js";
import type { Slim } from "../model/objects.js";
import type { Mode, Plan } from "../model/remediation.js";
import type { WayOut } from "../model/way-out.js";
import { askGuards, type GuardAnswer } from "../policy/guards.js";
import { PLAN_FOR_JOBS, proposalOf, suggestRule } from "../policy/plan.js";
import { assess, type Situation } from "../state/assess.js";
import type { Store } from "../state/store.js";
import type { ChainNode } from "./chain.js";
import { commandsToLook, connectionIn } from "./commands.js";
import { type LastingFix, lastingFixFor } from "./lasting-fix.js";
import { siblingsText } from "./siblings.js";
import { type Viewpoint, wayOutOf, wayOutOfPod } from "./way-out.js";

export interface Explanation {
  object: Slim;
  verdict: Verdict;
  plan: Plan | undefined;
  guards: GuardAnswer[];
  look: string[];
  wayOut: WayOut[];
  /** Down to what holds it, and up to what it holds up. */
  chain?: ChainNode;
  holdsUp?: ChainNode;
  /** For a member of a gang, what the others hold. */
  siblings?: string | undefined;
  lasting?: LastingFix;
  /** A line for `remediation.rules`, where no default acts and a rule safely could. */
  rule?: string;
  /** The mode of this one action. */
  mode?: Mode;
}

export function explainPod(situation: Situation, viewpoint: Viewpoint): Explanation {
  const { config, now, flags, store } = viewpoint;
  const { verdict, finding, context, plan } = assess(situation, config, now);
  const look = finding ? commandsToLook(finding, flags) : [];
  const lasting = finding && lastingFixFor(finding, context, connectionIn(flags));
  const wayOut = wayOutOfPod(situation, viewpoint);
  const siblings =
    finding && store && finding.condition !== "leftover" ? siblingsText(situation.pod, store) : undefined;
  const explanation = { object: situation.pod, verdict, plan, guards: [], look, wayOut, lasting, siblings };
  if (!finding) return explanation;
  if (plan.is === "none") return { ...explanation, rule: suggestRule(finding, context, config.remediation) };
  const mode = modeIn(config.remediation, situation.pod.namespace, situation.namespace?.labels, plan.remedy);
  const proposal = proposalOf(finding, context, plan.remedy, config.remediation);
  return { ...explanation, mode, guards: askGuards(proposal, now, viewpoint.inputsFor?.(proposal)) };
}

export function explainObject(object: Slim, store: Store, viewpoint: Viewpoint): Explanation {
  if (object.kind === "Pod") return explainPod(store.situationOf(object), viewpoint);
  const verdict = store.verdictOn(object);
  const look = verdict.is === "none" ? [] : commandsToLook(verdict.finding, viewpoint.flags);
  const plan = verdict.is === "none" ? undefined : PLAN_FOR_JOBS;
  return { object, verdict, plan, guards: [], look, wayOut: wayOutOf(object, viewpoint) };
}
