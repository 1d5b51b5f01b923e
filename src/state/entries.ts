import type { Config } from "../config/config.js";
import { endedForGood } from "../detect/containers.js";
import { isAwaitedByJob } from "../detect/job.js";
import { detectPod } from "../detect/pod.js";
import { workHasStarted } from "../detect/roles.js";
import { mapAt } from "../model/fields.js";
import { COMPLETED_ANNOTATION } from "../model/names.js";
import {
  anythingRuns,
  endOf,
  hasStarted,
  holdsJobFinalizer,
  isFinished,
  type Job,
  jobRefOf,
  keyOf,
  type Pod,
} from "../model/objects.js";
import type { PlannedFinding } from "../model/remediation.js";
import { latest, type Timestamp } from "../model/time.js";

interface Watched {
  namespace: string;
  uid: string;
  resourceVersion: string;
  planned: PlannedFinding | undefined;
  lookAgainAt: Timestamp | undefined;
}

/** What a Job's verdict needs to know of one of its pods. */
export interface JobMember {
  jobKey: string;
  jobUid: string;
  awaited: boolean;
  workStarted: boolean;
  endedAt: Timestamp | undefined;
}

export interface PodEntry extends Watched {
  is: "pod";
  /** Undefined for a pod that matters only to its Job. */
  pod: Pod | undefined;
  member: JobMember | undefined;
  /** Until then an absent Job may just be late on its own watch. */
  jobExpectedUntil: Timestamp | undefined;
}

export interface JobEntry extends Watched {
  is: "job";
  job: Job;
  lastPodSeenAt: Timestamp | undefined;
}

export type Entry = PodEntry | JobEntry;

function mayBeHalfCompleted(pod: Pod): boolean {
  const settled = pod.phase === "Succeeded" && !holdsJobFinalizer(pod) && !anythingRuns(pod);
  return COMPLETED_ANNOTATION in pod.annotations && !settled;
}

/** Which containers are the mains matters only while they are at different stages. */
function dependsOnMains({ containers }: Pod): boolean {
  const apps = containers.filter(({ type }) => type === "app");
  return [hasStarted, endedForGood].some((reached) => apps.some(reached) && !apps.every(reached));
}

/** Neither time nor a change to another object can make this pod a finding. */
function isQuiet(pod: Pod, config: Config, now: Timestamp): boolean {
  const awaitsRelease = holdsJobFinalizer(pod) && (pod.deletedAt !== undefined || isFinished(pod));
  // Its Job may name the mains or set a limit, now or later.
  if (jobRefOf(pod) && (!isFinished(pod) || dependsOnMains(pod))) return false;
  if (awaitsRelease || mayBeHalfCompleted(pod)) return false;
  return detectPod({ pod, job: { is: "none" }, config, now }).is === "none";
}

function memberOf(pod: Pod, config: Config): JobMember | undefined {
  const job = jobRefOf(pod);
  if (!job) return undefined;
  const awaited = isAwaitedByJob(pod);
  return {
    jobKey: keyOf({ namespace: pod.namespace, name: job.name }),
    jobUid: job.uid,
    awaited,
    workStarted: workHasStarted(pod, config),
    endedAt: awaited ? undefined : latest(endOf(pod), pod.deletedAt),
  };
}

/** Nothing is kept of a quiet pod without a Job, so memory grows with findings and batch work, not with the cluster. */
export function podEntryOf(pod: Pod, config: Config, now: Timestamp): PodEntry | undefined {
  const quiet = isQuiet(pod, config, now);
  const member = memberOf(pod, config);
  if (quiet && !member) return undefined;
  return {
    is: "pod",
    namespace: pod.namespace,
    uid: pod.uid,
    resourceVersion: pod.resourceVersion,
    planned: undefined,
    lookAgainAt: undefined,
    pod: quiet ? undefined : pod,
    member,
    jobExpectedUntil: undefined,
  };
}

export function jobEntryOf(job: Job): JobEntry {
  // A finished Job is only ever looked up, for which our own labels are enough.
  if (job.outcome && job.deletedAt === undefined)
    job.labels = mapAt({ labels: job.labels }, "labels", (name) => name.startsWith("kube-limbo/"));
  return {
    is: "job",
    namespace: job.namespace,
    uid: job.uid,
    resourceVersion: job.resourceVersion,
    planned: undefined,
    lookAgainAt: undefined,
    job,
    lastPodSeenAt: undefined,
  };
}
