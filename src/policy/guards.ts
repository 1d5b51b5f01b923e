import { jobIn } from "../model/finding.js";
import {
  COMPLETED_ANNOTATION,
  IGNORE_ANNOTATION,
  JOB_FINALIZER,
  MAIN_CONTAINERS_ANNOTATION,
  MAX_RUNTIME_ANNOTATION,
  MIRROR_ANNOTATION,
  REMEDIATE_ANNOTATION,
} from "../model/names.js";
import { type CronJob, holdsJobFinalizer, isFinished, type Job, type Namespace, type Pod } from "../model/objects.js";
import { ACTION_CONDITIONS, type GuardName, type Pause, type Refusal, unfinishedJobOf } from "../model/remediation.js";
import { formatDuration, formatTimestamp, type Timestamp } from "../model/time.js";
import type { Proposal } from "./actions.js";
import { whyPolicyCouldChange } from "./failure-policy.js";
import { type Outlook, outlookOf, whyNoLaterRun } from "./next-run.js";
import { whyWorkIsAtRisk } from "./rerun.js";

/** What only the cluster can tell, at the time of acting. Each text is a reason to refuse. */
export interface GuardInputs {
  pause: Pause | undefined;
  noLock: string | undefined;
  noRoom: string | undefined;
  stale: string | undefined;
  braked: string | undefined;
  overBudget: string | undefined;
}

export interface GuardAnswer {
  guard: GuardName;
  /** Undefined if the guard lets the action pass. */
  why: string | undefined;
}

/** A guard returns its reason to refuse, or nothing. */
type Guards<Facts extends unknown[]> = Partial<Record<GuardName, (...facts: Facts) => string | undefined>>;

const OUR_SETTINGS = [REMEDIATE_ANNOTATION, IGNORE_ANNOTATION, MAIN_CONTAINERS_ANNOTATION, MAX_RUNTIME_ANNOTATION];
const LIKE_OUR_SETTINGS = /^kube-?limbo(\.\w+)?\/(rem|ign|ma[ix])/i;

/** A misspelt key or an odd value also opts out, since its author probably meant to protect the pod. */
function whyOptedOut(holder: Pod | Job | CronJob | Namespace): string | undefined {
  const { kind, name, labels, annotations } = holder;
  const says = (key: string, harmless: string): string | undefined => {
    const value = [annotations[key], labels[key]].find(
      (each) => each !== undefined && each.trim().toLowerCase() !== harmless,
    );
    return value === undefined ? undefined : `${kind} ${name} has ${key}: ${JSON.stringify(value)}`;
  };
  const misspelt = Object.keys(annotations).find((key) => LIKE_OUR_SETTINGS.test(key) && !OUR_SETTINGS.includes(key));
  return (
    says(REMEDIATE_ANNOTATION, "true") ??
    // On a namespace it hides only that namespace's own finding.
    (kind === "Namespace" ? undefined : says(IGNORE_ANNOTATION, "false")) ??
    (misspelt && `${kind} ${name} has the annotation ${misspelt}, which is none of ${OUR_SETTINGS.join(", ")}`)
  );
}

/** A Job's pods share one list, which is searched once and not for each of them. */
const GUARDED_SIBLINGS = new WeakMap<readonly Pod[], readonly (Pod | undefined)[]>();

/**
 * The pods that the guards must check. For an action on a Job, that adds the first sibling that has opted out or is
 * being debugged.
 */
function podsHit({ action, finding, context: { jobPods } }: Proposal): readonly Pod[] {
  if (action.target !== "job") return [finding.object];
  const guarded = GUARDED_SIBLINGS.get(jobPods) ?? [
    jobPods.find((pod) => !isFinished(pod) && whyOptedOut(pod)),
    jobPods.find((pod) => !isFinished(pod) && pod.debuggers.length > 0),
  ];
  GUARDED_SIBLINGS.set(jobPods, guarded);
  return [finding.object, ...guarded.flatMap((pod) => pod ?? [])];
}

function unlessAccepted({ remedy }: Proposal, why: string | undefined): string | undefined {
  return why && !remedy.acceptRerun ? `${why}; only a rule with acceptRerun: true accepts that` : undefined;
}

function whyRunIsLost(proposal: Proposal): string | undefined {
  const job = proposal.action.target === "job" ? unfinishedJobOf(proposal.context) : undefined;
  return job && unlessAccepted(proposal, whyNoLaterRun(job, proposal.context.cronJob));
}

/** The part of `next-run` that depends on the time. A dump without the CronJob cannot answer it. */
export function nextRunOutlook(proposal: Proposal, now: Timestamp): Outlook | undefined {
  const { action, context, finding, remedy } = proposal;
  const job = action.target === "job" && !remedy.acceptRerun ? unfinishedJobOf(context) : undefined;
  const outlook = job && context.cronJob && outlookOf(context.cronJob, job, finding.object, now);
  return outlook && { ...outlook, why: unlessAccepted(proposal, outlook.why) };
}

/** A finished pod is its owner's only record of the result, until the owner has read it. */
function whyUnread({ finding, context, action }: Proposal): string | undefined {
  const { object: pod, platform } = finding;
  if (!action.removesPod || !isFinished(pod)) return undefined;
  if (holdsJobFinalizer(pod)) return "its Job has not counted it yet";
  if (pod.restartPolicy === "Always") return undefined;
  if (platform && !platform.hasRead(pod)) return `nothing shows that ${platform.name} has read its result`;
  const manager =
    jobIn(context.job)?.managedBy ?? (context.job.is === "none" && !platform ? pod.controller?.kind : undefined);
  return manager && `nothing shows that ${manager} has read its result`;
}

/** These follow from the objects and the configuration alone. A finding that one refuses has no action. */
const STANDING_GUARDS: Guards<[Proposal]> = {
  unconfirmed: ({ finding: { reason, doubt, object }, context: { cronJob, job } }) => {
    if (reason === "Unconfirmed") return "a container that is not known to be a sidecar may be at work";
    const hasLimit = (each: Pod | Job | CronJob | undefined): boolean =>
      !!each && MAX_RUNTIME_ANNOTATION in each.annotations;
    return reason === "Overdue" && hasLimit(cronJob) && ![object, jobIn(job)].some(hasLimit)
      ? `${MAX_RUNTIME_ANNOTATION} is on its CronJob, where it sets no limit: move it to the jobTemplate`
      : doubt;
  },
  "protected-pod": ({ finding: { object: pod } }) => {
    if (MIRROR_ANNOTATION in pod.annotations || pod.controller?.kind === "Node") return "it mirrors a static pod";
    // Fargate gives this class to every pod.
    if (pod.schedulerName === "fargate-scheduler" && pod.priorityClassName === "system-node-critical") return undefined;
    return /^system-.*-critical$/.test(pod.priorityClassName ?? "") ? `it is ${pod.priorityClassName}` : undefined;
  },
  "opted-out": (proposal) => {
    const { job, cronJob, namespace } = proposal.context;
    return [...podsHit(proposal), jobIn(job), cronJob, namespace]
      .map((each) => each && whyOptedOut(each))
      .find(Boolean);
  },
  debugging: (proposal) => {
    const pod = podsHit(proposal).find(({ debuggers }) => debuggers.length > 0);
    return pod && `someone may be working in the debug container ${pod.debuggers.join(", ")} of pod ${pod.name}`;
  },
  "excluded-namespace": ({ finding, config }) =>
    config.isExcluded(finding.object.namespace) ? "the configuration excludes its namespace" : undefined,
  "not-allowed": ({ action, config }) =>
    config.actions.includes(action.name) ? undefined : `${action.name} is not in remediation.actions`,
  "job-unknown": ({ context: { job } }) => (job.is === "unknown" ? job.why : undefined),
  "not-applicable": (proposal) => {
    const { action, finding } = proposal;
    const only = ACTION_CONDITIONS[action.name];
    const fits = only === "any" || only === finding.condition;
    return fits ? action.whyUnfit(proposal) : `it is only for the condition ${only}`;
  },
  unread: (proposal) => (proposal.finding.object.deletedAt === undefined ? whyUnread(proposal) : undefined),
  rerun: (proposal) => unlessAccepted(proposal, whyWorkIsAtRisk(proposal)),
  "failure-policy": (proposal) => {
    const job = unfinishedJobOf(proposal.context);
    return job && proposal.action.failsPod(proposal) ? whyPolicyCouldChange(proposal, job) : undefined;
  },
  "next-run": whyRunIsLost,
};

/** These also depend on the time, or on a state that passes. */
const TIMED_GUARDS: Guards<[Proposal, Timestamp]> = {
  "next-run": (proposal, now) => whyRunIsLost(proposal) ?? nextRunOutlook(proposal, now)?.why,
  "not-due": ({ remedy }, now) =>
    now < remedy.dueAt ? `it is due in ${formatDuration(remedy.dueAt - now + 999)}` : undefined,
  uncounted: ({ finding: { object: pod }, context, action }) => {
    const job = unfinishedJobOf(context);
    if (!action.setsPhase || !job || holdsJobFinalizer(pod) || COMPLETED_ANNOTATION in pod.annotations)
      return undefined;
    return `it lacks the finalizer ${JOB_FINALIZER}, so Job ${job.name} would never count it`;
  },
};

export function whyPaused(pause: Pause | undefined): string | undefined {
  const end = pause?.until ? formatTimestamp(pause.until) : "it is resumed";
  return pause && `${pause.by} paused remediation until ${end}${pause.reason ? `: ${pause.reason}` : ""}`;
}

/** These need a cluster, so a dump cannot answer them. */
const LIVE_GUARDS: Guards<[GuardInputs]> = {
  paused: ({ pause }) => whyPaused(pause),
  "stale-data": ({ stale }) => stale,
  "phase-lock": ({ noLock }) => noLock,
  "node-room": ({ noRoom }) => noRoom,
  "no-effect": ({ braked }) => braked,
  budget: ({ overBudget }) => overBudget,
};

function ask<Facts extends unknown[]>(guards: Guards<Facts>, ...facts: Facts): GuardAnswer[] {
  return Object.entries(guards).map(([guard, check]) => ({ guard: guard as GuardName, why: check(...facts) }));
}

export function firstRefusal(answers: readonly GuardAnswer[]): Refusal | undefined {
  return answers.find((answer): answer is Refusal => answer.why !== undefined);
}

export function standingRefusal(proposal: Proposal): Refusal | undefined {
  return firstRefusal(ask(STANDING_GUARDS, proposal));
}

export function askGuards(proposal: Proposal, now: Timestamp, inputs: GuardInputs | undefined): GuardAnswer[] {
  return [
    ...ask(STANDING_GUARDS, proposal).filter(({ guard }) => !(guard in TIMED_GUARDS)),
    ...ask(TIMED_GUARDS, proposal, now),
    ...(inputs ? ask(LIVE_GUARDS, inputs) : []),
  ];
}
