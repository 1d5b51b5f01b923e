import { setTimeout as sleep } from "node:timers/promises";
import { hasStatus } from "../../cluster/errors.js";
import { deletePod, patchPodStatus } from "../../cluster/writes.js";
import { COMPLETED_ANNOTATION } from "../../model/names.js";
import { anythingRuns, holdsJobFinalizer, isFinished, jobRefOf, type Pod } from "../../model/objects.js";
import { type Ending, need } from "../../model/remediation.js";
import { slimPod } from "../../model/slim.js";
import { shellWord } from "../../model/text.js";
import { type Duration, SECOND } from "../../model/time.js";
import { underHoldByHand } from "../node-room.js";
import type { ActionDefinition, Task } from "./action.js";
import {
  changedNothing,
  endingOf,
  isOutdated,
  lookUpJob,
  rereadPod,
  stamp,
  timeToStop,
  watchUntil,
} from "./effects.js";

/** A kubelet that is still busy with a main's end, or with its own start, is apt to revert the phase. */
export const SETTLING_TIME: Duration = 30 * SECOND;
const RETRY_DELAY: Duration = 200;

/** Only the kubelet gives these reasons, so they show that it has adopted the phase. */
export function hasStopped(pod: Pod): boolean {
  return (pod.ready?.reason === "PodCompleted" || pod.ready?.reason === "PodFailed") && !anythingRuns(pod);
}

export function isReleased(pod: Pod): boolean {
  return jobRefOf(pod) !== undefined && !holdsJobFinalizer(pod);
}

/** What a completion needs next, for a pod that should end in the phase `result`. */
export function nextStep(pod: Pod, result: string): "patch" | "delete" | "wait" | "settled" {
  if (pod.phase === result) return hasStopped(pod) ? "settled" : "wait";
  // A wrong Failed is put right even after the release, since a `podFailurePolicy` judges every Failed pod of the Job.
  if (isFinished(pod) || !isReleased(pod)) return "patch";
  // It is Running again after its Job counted it. The Job would take it for a pod too many, and delete a sibling.
  return pod.deletedAt === undefined ? "delete" : "wait";
}

/** What has been done and seen so far. */
export interface Progress {
  /** The pod has been seen in the right phase. */
  phaseTaken: boolean;
  /** Its phase when it was first seen released, which is just after its Job counted it. */
  releasedAs: string | undefined;
  deleted: boolean;
  /** The error of a first write that may or may not have happened. */
  lostAnswer?: unknown;
}

export function noteVersion(progress: Progress, pod: Pod, result: string): void {
  progress.phaseTaken ||= pod.phase === result;
  if (isReleased(pod) && isFinished(pod)) progress.releasedAs ??= pod.phase;
}

/** Gives the outcome for a pod that has settled, or is gone. */
export function judgeEnd({ phaseTaken, releasedAs, deleted }: Progress, gone: boolean, result: string): Ending {
  if (deleted) return { outcome: "done", message: "it ran on after its Job had released it, so it was deleted" };
  if (gone && !phaseTaken) return { outcome: "gone", message: `it went before it was seen ${result}` };
  if ((releasedAs ?? result) !== result) {
    return { outcome: "failed", message: `the kubelet marked it ${releasedAs}, and its Job may have counted it so` };
  }
  return { outcome: "done", message: `the pod ended ${result}${gone ? ", and is gone" : ""}` };
}

async function takeStep({ cluster, finding, log, action }: Task, pod: Pod, progress: Progress): Promise<void> {
  let step = nextStep(pod, finding.reason);
  if (step === "delete") {
    const { lookup } = await lookUpJob(cluster, pod);
    // A finished Job deletes no more pods, so this one can stay.
    if (lookup.is === "gone" || (lookup.is === "found" && lookup.job.outcome)) step = "patch";
  }
  if (step === "delete") {
    const about = { audit: true, namespace: pod.namespace, pod: pod.name, action: action.name };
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
async function retryStep(task: Task, seen: Pod, progress: Progress): Promise<Ending | undefined> {
  const deadline = task.cluster.now() + timeToStop(seen);
  for (let pod: Pod | undefined = seen; pod; ) {
    try {
      await takeStep(task, pod, progress);
      return undefined;
    } catch (error) {
      const ending = endingOf(error);
      // In both cases the watch has a newer version to show.
      if (isOutdated(error) || ending.outcome === "gone") return undefined;
      const isFinal = changedNothing(error) && !hasStatus(error, 429) && !hasStatus(error, 404);
      if (isFinal || task.cluster.now() > deadline) return ending;
    }
    await sleep(RETRY_DELAY, undefined, { signal: task.signal });
    const last: Pod = pod;
    pod = await rereadPod(task).catch(() => last);
  }
  return undefined;
}

export const completePod: ActionDefinition<Progress> = {
  name: "complete-pod",
  permissions: [need("pods/status", ["patch"]), need("pods", ["delete"])],
  condition: "main-terminated",
  takesFinalizers: false,
  minimumAge: SETTLING_TIME,
  whyUnfit: () => undefined,
  target: "pod",
  interruptsPod: false,
  removesPod: false,
  setsPhase: true,
  failsPod: ({ finding }) => finding.reason === "Failed",
  whyRepeatsWork: () => undefined,
  async write(task) {
    const progress: Progress = { phaseTaken: false, releasedAs: undefined, deleted: false };
    noteVersion(progress, task.finding.object, task.finding.reason);
    await takeStep(task, task.finding.object, progress).catch((error) => {
      if (changedNothing(error)) throw error;
      progress.lostAnswer = error;
    });
    return progress;
  },
  // It watches until the containers have stopped, and never deletes on a timeout.
  wait(begun, progress) {
    const task = { ...begun, signal: begun.hardStopSignal };
    const { object: before, reason: result } = task.finding;
    return watchUntil(task, before, timeToStop(before), (manifest) => {
      if (!manifest) return judgeEnd(progress, true, result);
      const pod = slimPod(manifest);
      if (progress.lostAnswer && !(COMPLETED_ANNOTATION in pod.annotations)) return endingOf(progress.lostAnswer);
      noteVersion(progress, pod, result);
      return nextStep(pod, result) === "settled" ? judgeEnd(progress, false, result) : retryStep(task, pod, progress);
    });
  },
  byHand({ finding: { object: pod, reason } }, kubectl) {
    const annotations = { [COMPLETED_ANNOTATION]: "%s" };
    const body = JSON.stringify({ metadata: { uid: pod.uid, annotations }, status: { phase: reason } });
    const patch = kubectl("-n", pod.namespace, "patch", "pod", pod.name, "--subresource=status", "--type=merge", "-p");
    // The time is that of running the command: an exporter tells by it that the hold is still in use.
    return underHoldByHand(pod, `${patch} "$(printf ${shellWord(body)} "$(date -u +%FT%TZ)")"`, kubectl);
  },
};
