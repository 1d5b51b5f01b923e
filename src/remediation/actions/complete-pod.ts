import { setTimeout as sleep } from "node:timers/promises";
import { hasStatus } from "../../cluster/errors.js";
import { readPod } from "../../cluster/reads.js";
import { deletePod, patchPodStatus } from "../../cluster/writes.js";
import { COMPLETED_ANNOTATION } from "../../model/names.js";
import type { Pod } from "../../model/objects.js";
import { slimPod } from "../../model/slim.js";
import { lookUpJob } from "../read.js";
import {
  type BeginAction,
  changedNothing,
  type Ending,
  endingOf,
  type FollowUp,
  isOutdated,
  stamp,
  type Task,
  timeToStop,
  watchUntil,
} from "./action.js";
import { judgeEnd, nextStep, noteVersion, type Progress } from "./completion-step.js";

const RETRY_PAUSE_MS = 200;

async function takeStep({ cluster, finding, log }: Task, pod: Pod, progress: Progress): Promise<void> {
  let step = nextStep(pod, finding.reason);
  if (step === "delete") {
    const { lookup } = await lookUpJob(cluster, pod);
    // A Job that is over has no sibling to lose, so the pod and its logs can stay.
    if (lookup.is === "gone" || (lookup.is === "found" && lookup.job.outcome)) step = "patch";
  }
  if (step === "delete") {
    const about = { audit: true, namespace: pod.namespace, pod: pod.name, action: "complete-pod" };
    log.warn(about, "deleting a pod that is Running after its Job released it");
    await deletePod(cluster, pod);
    progress.deleted = true;
  } else if (step === "patch") {
    // The annotation, new on each try, is what makes the kubelet adopt the phase instead of reverting it.
    const annotations = stamp(cluster, COMPLETED_ANNOTATION);
    const patched = await patchPodStatus(cluster, pod, { annotations, status: { phase: finding.reason } });
    noteVersion(progress, slimPod(patched), finding.reason);
  }
}

/** Half a completion harms its Job, so a passing fault is waited out. */
async function insist(task: Task, seen: Pod, progress: Progress): Promise<Ending | undefined> {
  const deadline = task.cluster.now() + timeToStop(seen);
  for (let pod: Pod | undefined = seen; pod?.uid === seen.uid; ) {
    try {
      await takeStep(task, pod, progress);
      return undefined;
    } catch (error) {
      const ending = endingOf(error);
      // In both cases the watch has a newer version to show.
      if (isOutdated(error) || ending.outcome === "gone") return undefined;
      if ((changedNothing(error) && !hasStatus(error, 429)) || task.cluster.now() > deadline) return ending;
    }
    await sleep(RETRY_PAUSE_MS, undefined, { signal: task.signal });
    const last: Pod = pod;
    pod = await readPod(task.cluster, seen.namespace, seen.name).then(
      (manifest) => manifest && slimPod(manifest),
      () => last,
    );
  }
  return undefined;
}

function progressOf({ finding }: Task): Progress {
  const progress = { phaseTaken: false, releasedAs: undefined, deleted: false };
  noteVersion(progress, finding.object, finding.reason);
  return progress;
}

/** Watches the pod until its containers have stopped. It never deletes on a timeout. */
export function followCompletion(begun: Task, progress = progressOf(begun), unsureWrite?: unknown): FollowUp {
  const task = { ...begun, signal: begun.lastCall };
  const { object: before, reason: result } = task.finding;
  return () =>
    watchUntil(task, before, timeToStop(before), (manifest) => {
      if (!manifest) return judgeEnd(progress, true, result);
      const pod = slimPod(manifest);
      if (unsureWrite !== undefined && !(COMPLETED_ANNOTATION in pod.annotations)) return endingOf(unsureWrite);
      noteVersion(progress, pod, result);
      return nextStep(pod, result) === "settled" ? judgeEnd(progress, false, result) : insist(task, pod, progress);
    });
}

export const beginCompletion: BeginAction = async (task) => {
  const progress = progressOf(task);
  try {
    await takeStep(task, task.finding.object, progress);
    return followCompletion(task, progress);
  } catch (error) {
    if (changedNothing(error)) throw error;
    return followCompletion(task, progress, error);
  }
};
