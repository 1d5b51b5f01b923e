import type { RemediationConfig } from "../config/remediation.js";
import type { Finding, PodContext } from "../model/finding.js";
import { COMPLETED_ANNOTATION, JOB_FINALIZER, MIRROR_ANNOTATION, REMEDIATE_ANNOTATION } from "../model/names.js";
import { annotationSays, holdsJobFinalizer, type Job, type Pod } from "../model/objects.js";
import type { Action, GuardName, Pause, Refusal, Remedy } from "../model/remediation.js";
import { type Duration, formatDuration, formatTimestamp, SECOND, type Timestamp } from "../model/time.js";
import { failureByStopping } from "./failure-policy.js";
import { MISFITS } from "./fit.js";

/** A kubelet that is still busy with a main's end, or with its own start, is apt to revert the phase. */
export const SETTLING_TIME: Duration = 30 * SECOND;

export interface Proposal {
  finding: Finding<Pod>;
  context: PodContext;
  remedy: Remedy;
  config: RemediationConfig;
}

/** What holds at the time of acting, whatever the pod. */
export interface Moment {
  now: Timestamp;
  pause: Pause | undefined;
  /** When the kubelet of the pod's node last started, if that is known. */
  kubeletStartedAt?: Timestamp;
  /** Each of these is the reason why not, or undefined. */
  stale: string | undefined;
  braked: string | undefined;
  overBudget: string | undefined;
}

/** A guard returns its reason to refuse, or nothing. */
type Guards<Arguments extends unknown[]> = Partial<Record<GuardName, (...facts: Arguments) => string | undefined>>;

function unfinishedJobOf({ job }: PodContext): Job | undefined {
  return job.is === "found" && !job.job.outcome ? job.job : undefined;
}

function removes(action: Action): boolean {
  return action === "delete-pod" || action === "evict-pod";
}

function wouldRerun({ finding, context, remedy }: Proposal): string | undefined {
  if (removes(remedy.action) && context.workEnded && finding.platform?.remakesDeleted) {
    return `${finding.platform.name} makes a deleted pod again, and would run the finished work again`;
  }
  const job = unfinishedJobOf(context);
  if (!job) return undefined;
  switch (remedy.action) {
    case "complete-pod":
      return undefined;
    case "fail-job":
      if (job.succeeded === 0 && !context.workStarted) return undefined;
      return `Job ${job.name} has done work, which its next run would repeat`;
    case "remove-finalizer":
      if (!remedy.finalizers.includes(JOB_FINALIZER) || !holdsJobFinalizer(finding.object)) return undefined;
      return `Job ${job.name} has not counted this pod, and would run its work again`;
    case "stop-sidecars":
      return `if a sidecar exits with an error, Job ${job.name} runs the finished work again`;
    case "delete-pod":
    case "evict-pod":
      return context.workEnded ? `Job ${job.name} would run the finished work again` : undefined;
  }
}

/** These follow from the objects and the configuration alone. A finding that one refuses has no action. */
const STANDING_GUARDS: Guards<[Proposal]> = {
  unconfirmed: ({ finding }) =>
    finding.reason === "Unconfirmed" ? "a container that is not known to be a sidecar may be at work" : undefined,
  "protected-pod": ({ finding: { object: pod } }) => {
    if (MIRROR_ANNOTATION in pod.annotations || pod.controller?.kind === "Node") return "it mirrors a static pod";
    return /^system-.*-critical$/.test(pod.priorityClassName ?? "") ? `it is ${pod.priorityClassName}` : undefined;
  },
  "opted-out": ({ finding, context: { job, namespace } }) => {
    const holders = [finding.object, job.is === "found" ? job.job : undefined, namespace];
    const holder = holders.find((each) => each && annotationSays(each, REMEDIATE_ANNOTATION, "false"));
    return holder && `${holder.kind} ${holder.name} is annotated ${REMEDIATE_ANNOTATION}: "false"`;
  },
  "excluded-namespace": ({ finding, config }) =>
    config.isExcluded(finding.object.namespace) ? "its namespace is in remediation.excludeNamespaces" : undefined,
  "not-allowed": ({ remedy, config }) =>
    config.actions.includes(remedy.action) ? undefined : `${remedy.action} is not in remediation.actions`,
  "job-unknown": ({ context: { job } }) => (job.is === "unknown" ? job.why : undefined),
  "not-applicable": ({ finding, context, remedy }) => MISFITS[remedy.action](finding, context, remedy),
};

const ACTING_GUARDS: Guards<[Proposal, Moment]> = {
  "not-due": ({ remedy }, { now }) =>
    now < remedy.dueAt ? `it is due in ${formatDuration(remedy.dueAt - now + 999)}` : undefined,
  uncounted: ({ finding: { object: pod }, context, remedy }) => {
    const job = unfinishedJobOf(context);
    const tracked = holdsJobFinalizer(pod) || COMPLETED_ANNOTATION in pod.annotations;
    if (remedy.action !== "complete-pod" || !job || tracked) return undefined;
    return `it lacks the finalizer ${JOB_FINALIZER}, so Job ${job.name} would never count it`;
  },
  rerun: (proposal) => {
    const why = proposal.remedy.acceptRerun ? undefined : wouldRerun(proposal);
    return why && `${why}; the rule would have to say acceptRerun: true`;
  },
  "failure-policy": ({ finding, context, remedy: { action } }) => {
    const job = unfinishedJobOf(context);
    const endsFailed = action === "complete-pod" ? finding.reason === "Failed" : removes(action);
    return job && endsFailed ? failureByStopping(finding.object, job) : undefined;
  },
  "kubelet-starting": ({ finding, remedy }, { now, kubeletStartedAt }) => {
    const starting = kubeletStartedAt !== undefined && now - kubeletStartedAt < SETTLING_TIME;
    if (remedy.action !== "complete-pod" || !starting) return undefined;
    return `the kubelet of node ${finding.object.nodeName} has just started, and would revert the phase`;
  },
  paused: (_, { pause }) =>
    pause && `${pause.by} paused remediation until ${pause.until ? formatTimestamp(pause.until) : "it is resumed"}`,
  "stale-data": (_, { stale }) => stale,
  "no-effect": (_, { braked }) => braked,
  budget: (_, { overBudget }) => overBudget,
};

export interface GuardAnswer {
  guard: GuardName;
  /** Undefined if the guard lets the action pass. */
  why: string | undefined;
}

function ask<Arguments extends unknown[]>(guards: Guards<Arguments>, ...facts: Arguments): GuardAnswer[] {
  return Object.entries(guards).map(([guard, check]) => ({ guard: guard as GuardName, why: check(...facts) }));
}

export function firstRefusal(answers: readonly GuardAnswer[]): Refusal | undefined {
  return answers.find((answer): answer is Refusal => answer.why !== undefined);
}

export function standingRefusal(proposal: Proposal): Refusal | undefined {
  return firstRefusal(ask(STANDING_GUARDS, proposal));
}

export function askEveryGuard(proposal: Proposal, moment: Moment): GuardAnswer[] {
  return [...ask(STANDING_GUARDS, proposal), ...ask(ACTING_GUARDS, proposal, moment)];
}
