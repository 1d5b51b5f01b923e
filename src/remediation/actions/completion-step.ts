import { holdsJobFinalizer, isFinished, jobRefOf, type Pod } from "../../model/objects.js";

export type Step = "patch" | "delete" | "wait" | "settled";

/** Only the kubelet gives these reasons, so they show that it has adopted the phase. */
function hasStopped({ containers, ready }: Pod): boolean {
  const adopted = ready?.reason === "PodCompleted" || ready?.reason === "PodFailed";
  return adopted && containers.every(({ state }) => state.is !== "running");
}

export function isReleased(pod: Pod): boolean {
  return jobRefOf(pod) !== undefined && !holdsJobFinalizer(pod);
}

/** What a completion needs next, for a pod that should end in the phase `result`. */
export function nextStep(pod: Pod, result: string): Step {
  if (pod.phase === result) return hasStopped(pod) ? "settled" : "wait";
  // Even after its release: a `podFailurePolicy` judges every Failed pod of the Job, by its sidecar's exit code too.
  if (isFinished(pod) || !isReleased(pod)) return "patch";
  // Running again after its Job counted it: the Job would take it for a pod too many and delete a working sibling.
  return pod.deletedAt === undefined ? "delete" : "wait";
}

/** What has been done and seen, by which the end is judged. */
export interface Progress {
  /** The pod has been seen in the right phase. */
  phaseTaken: boolean;
  /** Its phase when it was first seen released, which is just after its Job counted it. */
  releasedAs: string | undefined;
  deleted: boolean;
}

export function noteVersion(progress: Progress, pod: Pod, result: string): void {
  progress.phaseTaken ||= pod.phase === result;
  if (isReleased(pod) && isFinished(pod)) progress.releasedAs ??= pod.phase;
}

/** For a pod that has settled, or is gone. */
export function judgeEnd(
  { phaseTaken, releasedAs, deleted }: Progress,
  gone: boolean,
  result: string,
): { outcome: "done" | "gone" | "failed"; message: string } {
  if (deleted) return { outcome: "done", message: "it ran on after its Job had released it, so it was deleted" };
  if (gone && !phaseTaken) return { outcome: "gone", message: `it went before it was seen ${result}` };
  if ((releasedAs ?? result) !== result) {
    return { outcome: "failed", message: `the kubelet marked it ${releasedAs}, and its Job may have counted it so` };
  }
  return { outcome: "done", message: `the pod ended ${result}${gone ? ", and is gone" : ""}` };
}
