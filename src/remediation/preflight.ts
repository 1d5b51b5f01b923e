// The pure half of the pipeline: from a reading and the shared state to a proposal, or to a refusal.

import type { Config } from "../config/config.js";
import type { RemediationConfig } from "../config/remediation.js";
import { endedWorkOf } from "../detect/main-terminated.js";
import { ownerOfPod } from "../detect/owner.js";
import { platformOf } from "../detect/platform.js";
import { isIgnored } from "../detect/roles.js";
import { type Finding, jobIn, ownerKeyOf } from "../model/finding.js";
import { COMPLETED_ANNOTATION } from "../model/names.js";
import type { Pod } from "../model/objects.js";
import type { Refusal } from "../model/remediation.js";
import type { Clock, Timestamp } from "../model/time.js";
import { assess, contextOf, type Situation } from "../state/assess.js";
import type { Proposal } from "./actions/action.js";
import { completePod, nextStep } from "./actions/complete-pod.js";
import { type Candidate, ownerDigestOf } from "./candidate.js";
import { askGuards, firstRefusal, type GuardInputs } from "./guards.js";
import { brakeKeyOf, whyBraked } from "./no-effect.js";
import { freesRoom, isShared, whyNoRoom } from "./node-room.js";
import { planFor, proposalOf } from "./policy.js";
import type { Reading } from "./read.js";
import { redactMessages } from "./redact.js";
import { pauseIn, type SharedState } from "./state-store.js";

/** What the guards consult besides the pod and the shared state. */
export interface GuardSources {
  config: Config;
  clock: Clock;
  /** Set where the exporter enforces, since a namespace can lose its label while a pod waits for its wave. */
  isEnforced?: RemediationConfig["isEnforced"];
  whyStale: () => string | undefined;
  whyOverBudget: (owner: string, state: SharedState, now: Timestamp, isCleanUp: boolean) => string | undefined;
}

/** The completion that an annotated pod still needs, if policy would have begun it. Anyone can set an annotation. */
export function unfinishedCompletion(situation: Situation, config: Config): Proposal | undefined {
  const { pod } = situation;
  const job = jobIn(situation.job);
  const work =
    COMPLETED_ANNOTATION in pod.annotations && !isIgnored(pod, job) ? endedWorkOf(pod, config, job) : undefined;
  if (work?.endedAt === undefined || nextStep(pod, work.result) === "settled") return undefined;
  const platform = platformOf(pod, config);
  const finding: Finding<Pod> = {
    object: pod,
    condition: "main-terminated",
    reason: work.helpers.length + work.unknown.length > 0 ? "Unconfirmed" : work.result,
    since: work.endedAt,
    owner: ownerOfPod(pod, job, platform),
    platform,
    detail: `${work.exits}; its completion was begun and not finished`,
  };
  const context = contextOf(situation, config);
  const plan = planFor(finding, context, config.remediation);
  if (plan.is === "none" || plan.remedy.action !== completePod.name || plan.remedy.dryRun) return undefined;
  const remedy = { ...plan.remedy, dueAt: finding.since + completePod.minimumAge };
  return proposalOf(finding, context, remedy, config.remediation);
}

/** Detects and plans again. Only the same finding, in the same pod and with the same action, goes on. */
export function reassess(
  candidate: Candidate,
  reading: Reading,
  { config, clock, isEnforced }: GuardSources,
): Proposal | Refusal {
  const changed = (why: string): Refusal => ({ guard: "changed", why });
  // The detail goes into the audit log and the Event, so it is made without the messages that may quote a secret.
  const situation = { ...reading.situation, pod: redactMessages(reading.situation.pod) };
  if (situation.pod.uid !== candidate.finding.object.uid) return changed("another pod has taken its name");
  if (situation.job.is === "unknown" && reading.manifest) return { guard: "job-unknown", why: situation.job.why };
  if (isEnforced?.(situation.pod.namespace, situation.namespace?.labels) === false)
    return changed("its namespace is no longer enforced");
  if (candidate.resuming) return unfinishedCompletion(situation, config) ?? changed("it has settled");
  const { verdict, finding, context, plan } = assess(reading.situation, config, clock());
  if (!finding) return changed(`it is no longer a finding: ${verdict.why}`);
  const detail = assess(situation, config, clock()).finding?.detail ?? finding.reason;
  if (verdict.is !== "finding" || finding.condition !== candidate.finding.condition) {
    return changed(`it has moved on: ${detail}`);
  }
  if (ownerKeyOf(finding) !== ownerKeyOf(candidate.finding)) return changed("it has another owner now");
  if (plan.is === "none") return changed(`it no longer has an action: ${plan.why}`);
  if (plan.remedy.action !== candidate.action.name) return changed(`its action is ${plan.remedy.action} now`);
  if (plan.remedy.dryRun && !candidate.dryRun) return changed(`${plan.remedy.rule} is a dry run`);
  return proposalOf({ ...finding, detail }, context, plan.remedy, config.remediation);
}

export function canHold({ node }: Pick<Reading, "node">): boolean {
  return node?.mayHold === true && isShared(node);
}

export function needsHold(proposal: Proposal, reading: Reading): boolean {
  return freesRoom(proposal) && canHold(reading);
}

export function guardInputsOf(
  proposal: Proposal,
  reading: Reading,
  state: SharedState,
  sources: GuardSources,
): GuardInputs {
  const now = sources.clock();
  const { object: pod } = proposal.finding;
  return {
    pause: pauseIn(state, pod.namespace, now),
    kubeletStartedAt: reading.node?.kubeletStartedAt,
    noRoom: reading.node && whyNoRoom(proposal, reading.node, reading.manifest ?? {}),
    stale: sources.whyStale() ?? reading.doubt,
    braked: whyBraked(state, brakeKeyOf(proposal, reading.nextTemplate), pod, now),
    overBudget: sources.whyOverBudget(
      ownerDigestOf(proposal.finding),
      state,
      now,
      proposal.finding.condition === "leftover",
    ),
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
