import { type JobLookup, jobIn, type Reason } from "../model/finding.js";
import { COMPLETED_ANNOTATION, JOB_FINALIZER } from "../model/names.js";
import {
  anythingRuns,
  type Container,
  endOf,
  hasStarted,
  holdsJobFinalizer,
  isFinished,
  lastChangeOf,
  type Metadata,
  type Pod,
} from "../model/objects.js";
import { type Duration, MINUTE, NEVER, parseTimestamp, SECOND, type Timestamp } from "../model/time.js";
import {
  appsOf,
  describeEnds,
  describeLoop,
  endedAtOf,
  endedForGood,
  failedForGood,
  isPlannedRestart,
  isRunning,
  lastRunOf,
  lengthOf,
  namesAre,
  wasKilled,
} from "./containers.js";
import { type Detector, graceOf, type Symptom, soonest } from "./detector.js";
import { platformOf, runsToCompletion } from "./platform.js";
import { rolesOf, sidecarEntriesFor } from "./roles.js";

function stuck(reason: Reason, since: Timestamp | undefined, detail: string): Symptom {
  return { condition: "stuck", reason, since, grace: "stuck", detail };
}

function nodeOf({ nodeName }: Pod): string {
  return nodeName === undefined ? "its node" : `node ${nodeName}`;
}

export const nodeNotReady: Detector = ({ pod }) => {
  // The node controller turns Ready off and gives no reason; the kubelet always gives one.
  const markedByControlPlane = pod.ready?.holds === false && pod.ready.reason === undefined && pod.containersReady;
  const lost = pod.phase === "Unknown" || pod.statusReason === "NodeLost" || markedByControlPlane;
  if (!lost || isFinished(pod)) return undefined;
  const detail = `${nodeOf(pod)} has stopped reporting, so its containers may or may not be running`;
  return stuck("NodeNotReady", pod.ready?.since ?? lastChangeOf(pod), detail);
};

export function describeFinalizer(
  finalizer: string,
  { controller }: Metadata,
  job: JobLookup = { is: "none" },
): string {
  if (finalizer === "foregroundDeletion" || finalizer === "orphan") {
    return `${finalizer}, which the garbage collector should remove`;
  }
  if (finalizer === JOB_FINALIZER && job.is === "unknown") return finalizer;
  if (finalizer === JOB_FINALIZER && job.is === "found") {
    return `${finalizer}, which ${job.job.managedBy ?? "the Job controller"} should remove for Job ${job.job.name}`;
  }
  const remover =
    finalizer === JOB_FINALIZER && controller
      ? `${controller.kind} controller`
      : `controller of ${finalizer.split("/")[0]}`;
  return `${finalizer}, which the ${remover} should remove`;
}

export const finalizerHeld: Detector = ({ pod, job }) => {
  const heldAfterDeletion = pod.deletedAt !== undefined && pod.finalizers.length > 0 && !anythingRuns(pod);
  const jobShouldRelease = job.is === "unknown" || (job.is === "found" && job.job.managedBy === undefined);
  const unreleased = isFinished(pod) && holdsJobFinalizer(pod) && jobShouldRelease;
  if (!heldAfterDeletion && !unreleased) return undefined;
  const holders = pod.finalizers.map((finalizer) => describeFinalizer(finalizer, pod, job)).join("; and by ");
  const detail = `${pod.deletedAt === undefined ? "finished" : "deleted"}, but held by the finalizer ${holders}`;
  return stuck("FinalizerHeld", pod.deletedAt ?? endOf(pod), detail);
};

export const terminating: Detector = ({ pod }) => {
  if (pod.deletedAt === undefined) return undefined;
  const running = pod.containers.filter(isRunning);
  const cause =
    running.length > 0
      ? `${namesAre(running)} still running on ${nodeOf(pod)}`
      : `the kubelet of ${nodeOf(pod)} has not finished cleaning up`;
  return stuck("Terminating", pod.deletedAt, `deleted, but ${cause}`);
};

function describeUnready(container: Container): string {
  const { name, state, restarts } = container;
  const now =
    state.is === "waiting" && state.reason
      ? `${name} is waiting (${[state.reason, state.message].filter(Boolean).join(": ")})`
      : `${name} is ${state.is === "running" ? "running but not ready" : "not running"}`;
  if (state.is === "terminated" && restarts === 0) return describeEnds([container]);
  return restarts > 0 && !isPlannedRestart(lastRunOf(container)) ? `${now}; ${describeLoop(container)}` : now;
}

export const notReady: Detector = ({ pod, config }) => {
  if (pod.phase !== "Running" || pod.ready?.holds || runsToCompletion(pod, config)) return undefined;
  const causes = pod.containers.filter(({ type, ready }) => type !== "init" && !ready).map(describeUnready);
  const detail = causes.join("; ") || (pod.ready?.message ?? "it is not Ready, though its containers are");
  return stuck("NotReady", pod.ready?.since ?? lastChangeOf(pod), detail);
};

export const containerDied: Detector = (input) => {
  const { pod, job, config } = input;
  const ended = appsOf(pod).filter(endedForGood);
  if (ended.length === 0) return undefined;
  // A main between two tries counts as running, so that the finding does not flap.
  const working = rolesOf(pod, config, jobIn(job)).mains.filter((main) => hasStarted(main) && !endedForGood(main));
  if (working.length === 0) return undefined;
  const platform = platformOf(pod, config);
  const symptomOf = (container: Container): Symptom | undefined => {
    const proxy = sidecarEntriesFor(container, platform, config).some((entry) => entry.proxy);
    if (!proxy && !failedForGood(container)) return undefined;
    const awaited = platform?.isWaitingHelper !== undefined && wasKilled(container);
    const detail = `${describeEnds([container])} and will not restart; ${namesAre(working)} still running without it`;
    return {
      ...stuck("ContainerDied", endedAtOf(container, pod), detail),
      grace: proxy || awaited ? "stuck" : "unconfirmed",
    };
  };
  return soonest(ended.map(symptomOf), input);
};

export const stillRunning: Detector = (input) => {
  const { pod } = input;
  const completedAt = pod.annotations[COMPLETED_ANNOTATION];
  if (completedAt === undefined || !isFinished(pod)) return undefined;
  const running = appsOf(pod).filter(isRunning);
  if (running.length === 0) return undefined;
  const detail = `its phase was set to ${pod.phase}, but ${namesAre(running)} still running on ${nodeOf(pod)}`;
  const symptom = stuck("StillRunning", parseTimestamp(completedAt) ?? endOf(pod), detail);
  return { ...symptom, grace: Math.max(graceOf(symptom, input), pod.terminationGraceSeconds * SECOND) };
};

/** After a run this long the kubelet forgets its back-off too. */
const HEALTHY_RUN: Duration = 10 * MINUTE;
const PROOF_OF_RECOVERY: Duration = 2 * MINUTE;

/** Until when the container counts as looping if nothing changes. */
function loopsUntil(container: Container): Timestamp {
  const { state } = container;
  const lastRun = lastRunOf(container);
  // Garbage collection can take the last run's record away.
  if (!lastRun) return state.is === "waiting" && state.reason === "CrashLoopBackOff" ? NEVER : 0;
  if (lengthOf(lastRun) >= HEALTHY_RUN || isPlannedRestart(lastRun)) return 0;
  if (state.is !== "running") return NEVER;
  return (state.startedAt ?? lastRun.finishedAt ?? 0) + lengthOf(lastRun) + PROOF_OF_RECOVERY;
}

export const crashLoop: Detector = ({ pod, config, now }) => {
  const looping = pod.containers.filter(
    (container) =>
      container.restarts >= config.crashLoopRestarts && !endedForGood(container) && loopsUntil(container) > now,
  );
  if (looping.length === 0) return undefined;
  const lapsesAt = Math.min(...looping.map(loopsUntil));
  // No timestamp marks the start of a loop.
  const symptom = stuck("CrashLoop", pod.startedAt ?? pod.createdAt, looping.map(describeLoop).join("; "));
  return lapsesAt === NEVER ? symptom : { ...symptom, lapsesAt };
};
