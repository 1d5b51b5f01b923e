import { dump } from "js-yaml";
import type { Decision, RemediationConfig, Rule } from "../config/remediation.js";
import { REASONS } from "../detect/reasons.js";
import { type Finding, jobIn, type Owner, type PodContext } from "../model/finding.js";
import { COMPLETED_ANNOTATION, ONLY_THE_JOB_FINALIZER } from "../model/names.js";
import { cronJobRefOf, isHelmHook, type Pod } from "../model/objects.js";
import type { Action, Plan, PlannedFinding, Remedy } from "../model/remediation.js";
import { type Duration, HOUR, MINUTE, type Timestamp } from "../model/time.js";
import {
  ACTIONS,
  type ActionDefinition,
  completePod,
  deletePod,
  failJob,
  failPod,
  type Planned,
  type Proposal,
  removeFinalizer,
} from "./actions.js";
import { nextRunOutlook, standingRefusal } from "./guards.js";

export const PLAN_FOR_JOBS: Plan = { is: "none", why: "actions apply only to pods" };
/** The actions that the defaults can give. Any other needs a rule. */
export const DEFAULT_ACTIONS: readonly string[] = [completePod, deletePod, removeFinalizer, failJob, failPod].map(
  ({ name }) => name,
);

/** Wait this long before removing a pod that cannot start: a registry outage or a late Secret may still heal. */
const TIME_TO_HEAL: Duration = HOUR;

/** An action and how long after `since` it is due, or why there is none. */
type Choice = { action: ActionDefinition; after: Duration } | string;

function forEndedMain({ object: pod, platform }: Finding<Pod>, { job }: PodContext): Choice {
  if (!pod.controller) return { action: platform?.deleteFinished ? deletePod : completePod, after: 0 };
  if (job.is === "none") {
    const { kind } = pod.controller;
    if (!platform?.completeUnder.some((each) => each.kind === kind))
      return `it is not known what its ${kind} does with a completed pod`;
  }
  const manager = jobIn(job)?.managedBy;
  return manager === undefined ? { action: completePod, after: 0 } : `its Job is managed by ${manager}`;
}

function forPodThatCannotStart({ object: pod }: Finding<Pod>, { job, rateLimited }: PodContext): Choice {
  if (rateLimited) return "its pull is rate-limited, so it will start by itself once the limit resets";
  if (!pod.controller) return { action: isHelmHook(pod) ? failPod : deletePod, after: TIME_TO_HEAL };
  if (job.is === "unknown") return job.why;
  if (job.is !== "found" || !cronJobRefOf(job.job)) return "a replacement would fail the same way";
  return { action: failJob, after: TIME_TO_HEAL };
}

/** The defaults say only what is useful. What is safe is for the guards to say, since a rule replaces the defaults. */
function defaultChoice(finding: Finding<Pod>, context: PodContext): Choice {
  switch (REASONS[finding.reason]?.remedy) {
    case "release":
      return { action: removeFinalizer, after: 0 };
    case "complete":
      return forEndedMain(finding, context);
    case "clear":
      return forPodThatCannotStart(finding, context);
    default:
      return finding.reason === "Unconfirmed"
        ? "a container that is not known to be a sidecar has not ended"
        : "this takes a person's decision, or a rule";
  }
}

function decidedChoice({ object, condition, reason }: Finding<Pod>, decision: Decision, action: Action): Choice {
  const isCovered = condition === "leftover" || !REASONS[reason]?.mustBeNamed || decision.names?.(object, reason);
  return isCovered
    ? { action: ACTIONS[action], after: 0 }
    : `it may still be at work or waiting on purpose, so name it, or give --reason ${reason}`;
}

export function ruleMatches(
  rule: Rule,
  { object, condition, reason, owner }: Finding<Pod>,
  context: PodContext,
): boolean {
  // An `action: none` rule covers every reason. A rule that acts covers a `mustBeNamed` reason only if it names it.
  const protects = rule.action === "none";
  const covered =
    rule.reasons?.includes(reason) ?? (protects || rule.condition === "leftover" || !REASONS[reason]?.mustBeNamed);
  const names = ({ kind, name }: Owner): boolean => rule.ownerKind(kind) && rule.ownerName(name);
  return (
    covered &&
    (rule.condition === undefined || rule.condition === condition) &&
    rule.namespace(object.namespace) &&
    (names(owner) || (protects && context.aliases.some(names))) &&
    rule.selects(object.labels)
  );
}

export function proposalOf(
  finding: Finding<Pod>,
  context: PodContext,
  remedy: Remedy,
  config: RemediationConfig,
): Proposal {
  return { finding, context, remedy, action: ACTIONS[remedy.action], config };
}

/** Includes an action that a guard forbids, so that the refusal is reported. */
export function plannedOf({ finding, plan }: PlannedFinding): Planned | undefined {
  if (plan.is === "none" || finding.object.kind !== "Pod") return undefined;
  return { finding: finding as Finding<Pod>, remedy: plan.remedy, action: ACTIONS[plan.remedy.action] };
}

/** A platform such as AWX may still be reading a pod's log in the minute after its main has exited. */
export function removableAt(
  { condition, platform, object }: Finding<Pod>,
  { mains }: PodContext,
  action: ActionDefinition,
): Timestamp {
  const mayBeRead = condition === "main-terminated" || platform || COMPLETED_ANNOTATION in object.annotations;
  if (!action.removesPod || !mayBeRead) return 0;
  return Math.max(0, ...mains.map(({ state }) => (state.is === "terminated" ? (state.finishedAt ?? 0) + MINUTE : 0)));
}

/** No action is due before the pod is a finding, which it is from `graceEndsAt`. */
export function planFor(
  finding: Finding<Pod>,
  context: PodContext,
  config: RemediationConfig,
  graceEndsAt = finding.since,
): Plan {
  const rule = config.rules.find((candidate) => ruleMatches(candidate, finding, context));
  if (rule?.action === "none") return { is: "none", why: `${rule.name} says so` };
  const { decision } = config;
  const configured = rule ? { action: ACTIONS[rule.action], after: rule.after } : defaultChoice(finding, context);
  const choice = decision?.action ? decidedChoice(finding, decision, decision.action) : configured;
  if (typeof choice === "string") return { is: "none", why: choice };
  const isOwnAction = rule !== undefined && rule.action === choice.action.name;
  const remedy = {
    action: choice.action.name,
    dueAt: Math.max(
      graceEndsAt,
      finding.since + (decision?.grace ?? choice.after),
      removableAt(finding, context, choice.action),
    ),
    rule: decision?.action ? "--action" : (rule?.name ?? "default"),
    finalizers: rule?.finalizers ?? ONLY_THE_JOB_FINALIZER,
    // A rule accepts a rerun, or is being tried out, only for its own action.
    acceptRerun: decision?.acceptRerun || (isOwnAction && rule.acceptRerun),
    dryRun: isOwnAction && rule.dryRun && !decision?.action,
  };
  const refusal = standingRefusal(proposalOf(finding, context, remedy, config));
  return refusal ? { is: "forbidden", remedy, refusal } : { is: "remedy", remedy };
}

/** A plan to fail a Job holds only while a later run would take its place. `changesAt` is when to ask again. */
export function planAt(
  plan: Plan,
  finding: Finding<Pod>,
  context: PodContext,
  config: RemediationConfig,
  now: Timestamp,
): { plan: Plan; changesAt?: Timestamp | undefined } {
  if (plan.is !== "remedy") return { plan };
  const { remedy } = plan;
  const { why, changesAt } =
    nextRunOutlook(proposalOf(finding, context, remedy, config), Math.max(now, remedy.dueAt)) ?? {};
  return { plan: why ? { is: "forbidden", remedy, refusal: { guard: "next-run", why } } : plan, changesAt };
}

/** The action that a rule could give a finding that has no default, where one is of any use. */
function actionToSuggest({ condition, reason }: Finding<Pod>): ActionDefinition | undefined {
  if (condition === "leftover") return deletePod;
  // Beside a dead container the main may still be doing useful work, so no rule is offered for that.
  if (reason === "Overdue") return failPod;
  return reason === "Succeeded" || reason === "Failed" ? completePod : undefined;
}

/** A rule to paste for a finding that nothing acts on. It is offered only if the guards would let it through. */
export function suggestRule(finding: Finding<Pod>, context: PodContext, config: RemediationConfig): string | undefined {
  const action = config.rules.some((rule) => ruleMatches(rule, finding, context))
    ? undefined
    : actionToSuggest(finding);
  if (!action || typeof defaultChoice(finding, context) !== "string") return undefined;
  // Failing a pod that is still at work is what such a rule is for, so it has to accept that.
  const acceptRerun = action === failPod;
  const remedy = { action: action.name, dueAt: 0, rule: "", finalizers: [], acceptRerun, dryRun: false };
  const { object, owner, reason } = finding;
  if (standingRefusal(proposalOf(finding, context, remedy, { ...config, actions: [action.name] }))) return undefined;
  // In a rule, * is a pattern, and would cover other owners too.
  if (`${object.namespace}${owner.kind}${owner.name}`.includes("*")) return undefined;
  const rule = { reasons: [reason], namespaces: [object.namespace], owner, action: action.name };
  return `- ${dump({ ...rule, ...(acceptRerun && { acceptRerun }) }, { flowLevel: 0, lineWidth: -1 }).trim()}`;
}
