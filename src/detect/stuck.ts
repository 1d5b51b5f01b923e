import type { JobLookup, Reason } from "../model/finding.js";
import { COMPLETED_ANNOTATION, JOB_FINALIZER } from "../model/names.js";
import {
  anythingRuns,
  type Container,
  endOf,
  holdsJobFinalizer,
  isFinished,
  lastChangeOf,
  type Pod,
  type Terminated,
} from "../model/objects.js";
import { type Duration, formatDuration, MINUTE, NEVER, parseTimestamp, type Timestamp } from "../model/time.js";
import { describeExit, endedForGood, lastRunOf, namesAre } from "./containers.js";
import type { Detector, Symptom } from "./detector.js";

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

function describeFinalizer(finalizer: string, pod: Pod, job: JobLookup): string {
  if (finalizer === "foregroundDeletion" || finalizer === "orphan") {
    return `${finalizer}, which the garbage collector should remove`;
  }
  if (finalizer === JOB_FINALIZER && job.is === "unknown") return finalizer;
  if (finalizer === JOB_FINALIZER && job.is === "found") {
    return `${finalizer}, which ${job.job.managedBy ?? "the Job controller"} should remove for Job ${job.job.name}`;
  }
  const remover =
    finalizer === JOB_FINALIZER && pod.controller
      ? `${pod.controller.kind} controller`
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
  const running = pod.containers.filter(({ state }) => state.is === "running");
  const cause =
    running.length > 0
      ? `${namesAre(running)} still running on ${nodeOf(pod)}`
      : `the kubelet of ${nodeOf(pod)} has not finished cleaning up`;
  return stuck("Terminating", pod.deletedAt, `deleted, but ${cause}`);
};

export const notReady: Detector = ({ pod }) => {
  if (pod.phase !== "Running" || pod.restartPolicy !== "Always" || pod.ready?.holds) return undefined;
  const unready = pod.containers.filter(({ type, ready }) => type !== "init" && !ready);
  const causes = unready.map(({ name, state }) =>
    state.is === "waiting" && state.reason
      ? `${name} is waiting (${[state.reason, state.message].filter(Boolean).join(": ")})`
      : `${name} is ${state.is === "running" ? "running but not ready" : "not running"}`,
  );
  const detail = causes.join("; ") || (pod.ready?.message ?? "it is not Ready, though its containers are");
  return stuck("NotReady", pod.ready?.since ?? lastChangeOf(pod), detail);
};

export const stillRunning: Detector = ({ pod }) => {
  const completedAt = pod.annotations[COMPLETED_ANNOTATION];
  if (completedAt === undefined || !isFinished(pod)) return undefined;
  const running = pod.containers.filter(({ type, state }) => type === "app" && state.is === "running");
  if (running.length === 0) return undefined;
  const detail = `its phase was set to ${pod.phase}, but ${namesAre(running)} still running on ${nodeOf(pod)}`;
  return stuck("StillRunning", parseTimestamp(completedAt) ?? endOf(pod), detail);
};

/** After a run this long the kubelet forgets its back-off too. */
const HEALTHY_RUN: Duration = 10 * MINUTE;
const PROOF_OF_RECOVERY: Duration = 2 * MINUTE;

function lengthOf({ startedAt, finishedAt }: Terminated): Duration {
  return startedAt === undefined || finishedAt === undefined ? 0 : Math.max(0, finishedAt - startedAt);
}

/** Until when the container counts as looping if nothing changes. */
function loopsUntil(container: Container): Timestamp {
  const { state } = container;
  const lastRun = lastRunOf(container);
  // Garbage collection can take the last run's record away.
  if (!lastRun) return state.is === "waiting" && state.reason === "CrashLoopBackOff" ? NEVER : 0;
  if (lengthOf(lastRun) >= HEALTHY_RUN) return 0;
  if (state.is !== "running") return NEVER;
  return (state.startedAt ?? lastRun.finishedAt ?? 0) + lengthOf(lastRun) + PROOF_OF_RECOVERY;
}

function describeLoop(container: Container): string {
  const lastRun = lastRunOf(container);
  const ending = lastRun ? `; its last run ${describeExit(lastRun)} after ${formatDuration(lengthOf(lastRun))}` : "";
  return `${container.name} has restarted ${container.restarts} times${ending}`;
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
