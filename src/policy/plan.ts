import { dump } from "js-yaml";
import type { RemediationConfig, Rule } from "../config/remediation.js";
import { type Finding, jobIn, NEWER_REASONS, type Owner, type PodContext } from "../model/finding.js";
import { COMPLETED_ANNOTATION, ONLY_THE_JOB_FINALIZER } from "../model/names.js";
import { cronJobRefOf, type Pod } from "../model/objects.js";
import type { Plan, PlannedFinding, Remedy } from "../model/remediation.js";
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
import { standingRefusal } from "./guards.js";

export const PLAN_FOR_JOBS: Plan = { is: "none", why: "actions apply only to pods" };
/** The others are used only where a rule names them. */
export const DEFAULT_ACTIONS: readonly string[] = [completePod, deletePod, removeFinalizer, failJob].map(
  ({ name }) => name,
);

/** Sooner, a registry outage or a late Secret may still heal. */
const TIME_TO_HEAL: Duration = HOUR;

/** An action and how long after `since` it is due, or why there is none. */
type Choice = { action: ActionDefinition; after: Duration } | string;

function forEndedMain({ object: pod, platform, reason }: Finding<Pod>, { job }: PodContext): Choice {
  if (!pod.controller) return { action: platform?.deleteFinished ? deletePod : completePod, after: 0 };
  if (job.is === "none") {
    const { kind } = pod.controller;
    const known = platform?.completeUnder.find((each) => each.kind === kind);
    if (!known) return `it is not known what its ${kind} does with a completed pod`;
    if (known.onlySucceeded && reason !== "Succeeded")
      return `its ${kind} would judge the failure by a sidecar's exit code`;
  }
  const manager = jobIn(job)?.managedBy;
  return manager === undefined ? { action: completePod, after: 0 } : `its Job is managed by ${manager}`;
}

function forPodThatCannotStart({ object: pod }: Finding<Pod>, { job }: PodContext): Choice {
  if (!pod.controller) return { action: deletePod, after: TIME_TO_HEAL };
  if (job.is === "unknown") return job.why;
  if (job.is !== "found" || !cronJobRefOf(job.job)) return "a replacement would fail the same way";
  return { action: failJob, after: TIME_TO_HEAL };
}

/** The defaults say only what is useful. What is safe is for the guards to say, since a rule replaces the defaults. */
function defaultChoice(finding: Finding<Pod>, context: PodContext): Choice {
  if (finding.condition === "finalizer-orphan") return { action: removeFinalizer, after: 0 };
  switch (finding.reason) {
    case "Succeeded":
    case "Failed":
      return forEndedMain(finding, context);
    case "ImagePull":
    case "ConfigError":
      return forPodThatCannotStart(finding, context);
    case "Unconfirmed":
      return "a container that is not known to be a sidecar has not ended";
    default:
      return "this takes a person's decision, or a rule";
  }
}

export function ruleMatches(
  rule: Rule,
  { object, condition, reason, owner }: Finding<Pod>,
  context: PodContext,
): boolean {
  // An upgrade must not act on a new reason unasked. A rule that forbids acting may still cover it.
  const unnamedIsFine = rule.action === "none" || rule.condition === "leftover" || !NEWER_REASONS.has(reason);
  const covered = rule.reasons?.includes(reason) ?? unnamedIsFine;
  // Nor may an upgrade that renames an owner end its protection.
  const formerOwner = rule.action === "none" ? context.releasedOwner : undefined;
  const names = ({ kind, name }: Owner): boolean => rule.ownerKind(kind) && rule.ownerName(name);
  return (
    covered &&
    (rule.condition === undefined || rule.condition === condition) &&
    rule.namespace(object.namespace) &&
    (names(owner) || (formerOwner !== undefined && names(formerOwner))) &&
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

/** A forbidden action counts too, so that its refusal is told. */
export function plannedOf({ finding, plan }: PlannedFinding): Planned | undefined {
  if (plan.is === "none" || finding.object.kind !== "Pod") return undefined;
  return { finding: finding as Finding<Pod>, remedy: plan.remedy, action: ACTIONS[plan.remedy.action] };
}

/** A platform such as AWX may still be reading a pod's log in the minute after its main has exited. */
function removableAt(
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
  const choice = rule ? { action: ACTIONS[rule.action], after: rule.after } : defaultChoice(finding, context);
  if (typeof choice === "string") return { is: "none", why: choice };
  const remedy = {
    action: choice.action.name,
    dueAt: Math.max(graceEndsAt, finding.since + choice.after, removableAt(finding, context, choice.action)),
    rule: rule?.name ?? "default",
    finalizers: rule?.finalizers ?? ONLY_THE_JOB_FINALIZER,
    acceptRerun: rule?.acceptRerun ?? false,
    dryRun: rule?.dryRun ?? false,
  };
  const refusal = standingRefusal(proposalOf(finding, context, remedy, config));
  return refusal ? { is: "forbidden", remedy, refusal } : { is: "remedy", remedy };
}

/** The action that a rule could give a finding that has no default, where one is of any use. */
function actionToSuggest({ condition, reason, platform, object }: Finding<Pod>): ActionDefinition | undefined {
  if (condition === "leftover") return deletePod;
  // Beside a dead container the main may still be doing useful work, so no rule is offered for that.
  if (reason === "Overdue") return failPod;
  if (reason !== "Succeeded" && reason !== "Failed") return undefined;
  // A controller that is listed and still has no default is known to misread this result.
  return platform?.completeUnder.some(({ kind }) => kind === object.controller?.kind) ? undefined : completePod;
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
