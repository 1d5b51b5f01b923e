import type { RemediationConfig, Rule } from "../config/remediation.js";
import type { Finding, PodContext } from "../model/finding.js";
import { ONLY_THE_JOB_FINALIZER } from "../model/names.js";
import type { Pod } from "../model/objects.js";
import type { Action, Plan, Remedy } from "../model/remediation.js";
import type { Duration } from "../model/time.js";
import { defaultChoice } from "./defaults.js";
import { SETTLING_TIME, standingRefusal } from "./guards.js";

export const PLAN_FOR_JOBS: Plan = { is: "none", why: "actions are planned for pods" };

function ruleMatches(rule: Rule, { object, condition, reason, owner }: Finding): boolean {
  return (
    (rule.condition === undefined || rule.condition === condition) &&
    (rule.reasons === undefined || rule.reasons.includes(reason)) &&
    rule.namespace(object.namespace) &&
    rule.ownerKind(owner.kind) &&
    rule.ownerName(owner.name) &&
    rule.selects(object.labels)
  );
}

export function remedyFor(finding: Finding, action: Action, after: Duration, rule?: Rule): Remedy {
  return {
    action,
    dueAt: finding.since + Math.max(after, action === "complete-pod" ? SETTLING_TIME : 0),
    rule: rule?.name ?? "default",
    finalizers: rule?.finalizers ?? ONLY_THE_JOB_FINALIZER,
    acceptRerun: rule?.acceptRerun ?? false,
  };
}

export function planFor(finding: Finding<Pod>, context: PodContext, config: RemediationConfig): Plan {
  const rule = config.rules.find((candidate) => ruleMatches(candidate, finding));
  const choice = rule ?? defaultChoice(finding, context);
  if (typeof choice === "string") return { is: "none", why: choice };
  if (choice.action === "none") return { is: "none", why: `${rule?.name} says so` };
  const remedy = remedyFor(finding, choice.action, choice.after, rule);
  const refusal = standingRefusal({ finding, context, remedy, config });
  return refusal ? { is: "forbidden", remedy, refusal } : { is: "remedy", remedy };
}
