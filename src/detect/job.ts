import type { Config } from "../config/config.js";
import type { Finding, Reason, Verdict } from "../model/finding.js";
import { IGNORE_ANNOTATION } from "../model/names.js";
import { annotationSays, holdsJobFinalizer, isFinished, type Job, type Pod } from "../model/objects.js";
import { counted } from "../model/text.js";
import { type Duration, latest, type Timestamp } from "../model/time.js";
import { afterGrace } from "./detector.js";
import { ownerOfJob } from "./owner.js";
import { graceFor, platformOf } from "./platform.js";
import { describeFinalizer } from "./stuck.js";

const HIDDEN = { is: "none", why: `the annotation ${IGNORE_ANNOTATION} hides it` } as const;

export interface JobPods {
  /** For each pod that is active or unreleased, its finding if it is one. */
  awaited: readonly (Finding | undefined)[];
  /** One of its pods has been deleted, and is still within its time to stop. */
  podsStopping: boolean;
  /** When its last pod ended, or was last seen. */
  lastPodAt: Timestamp | undefined;
}

export function isAwaitedByJob(pod: Pod): boolean {
  return holdsJobFinalizer(pod) || (!isFinished(pod) && pod.deletedAt === undefined);
}

function whyExempt(job: Job): string | undefined {
  if (job.outcome) return `it is ${job.outcome}`;
  if (job.suspended) return "it is suspended";
  if (job.deletedAt !== undefined) return "it is being deleted";
  return job.managedBy === undefined ? undefined : `it is managed by ${job.managedBy}`;
}

function wantsPods({ decided, parallelism, completions, succeeded }: Job): boolean {
  // Without `completions`, a Job creates no more pods after its first success.
  return !decided && parallelism > 0 && succeeded < (completions ?? 1);
}

export function detectJob(
  job: Job,
  { awaited, podsStopping, lastPodAt }: JobPods,
  config: Config,
  now: Timestamp,
): Verdict<Job> {
  if (annotationSays(job, IGNORE_ANNOTATION, "true")) return HIDDEN;
  const held = job.deletedAt !== undefined && job.finalizers.length > 0;
  const exempt = held ? undefined : whyExempt(job);
  if (exempt) return { is: "none", why: exempt };
  const platform = platformOf(job, config);
  const stuck = (reason: Reason, since: Timestamp, grace: Duration, detail: string): Verdict<Job> => {
    const owner = ownerOfJob(job, platform);
    return afterGrace({ object: job, condition: "stuck", reason, since, owner, platform, detail }, grace, now);
  };

  const grace = graceFor("stuck", job.namespace, platform, config);
  if (job.deletedAt !== undefined) {
    const waitsForPods = podsStopping && job.finalizers.every((finalizer) => finalizer === "foregroundDeletion");
    if (waitsForPods) return { is: "none", why: "it is deleted, and waits for its pods to stop" };
    const holders = job.finalizers.map((finalizer) => describeFinalizer(finalizer, job)).join("; and by ");
    return stuck("FinalizerHeld", job.deletedAt, grace, `deleted, but held by the finalizer ${holders}`);
  }

  const inLimbo = awaited.filter((finding) => finding !== undefined);
  if (inLimbo.length < awaited.length) return { is: "none", why: "it has pods that are not in limbo" };
  if (inLimbo.length > 0) {
    const since = inLimbo.reduce((newest, finding) => Math.max(newest, finding.since), 0);
    const reasons = [...new Set(inLimbo.map(({ condition, reason }) => `${condition}/${reason}`))].sort().join(", ");
    return stuck("PodsInLimbo", since, 0, `it waits only for ${counted(inLimbo.length, "pod")} in limbo: ${reasons}`);
  }

  if (job.livePods > 0) return { is: "none", why: "its status counts pods at work" };
  if (!wantsPods(job)) return { is: "none", why: "it wants no more pods" };
  const since = latest(job.startedAt ?? job.createdAt, lastPodAt);
  if (since === undefined) return { is: "none", why: "it has no timestamp to count from" };
  return stuck("NoPods", since, grace, "it wants pods and has none");
}
