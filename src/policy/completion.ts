// The states of a pod on its way through complete-pod.
import { COMPLETED_ANNOTATION } from "../model/names.js";
import { anythingRuns, holdsJobFinalizer, isFinished, jobRefOf, type Pod } from "../model/objects.js";

/** Only the kubelet gives these reasons, so they show that it has adopted the phase. */
function hasStopped(pod: Pod): boolean {
  return (pod.ready?.reason === "PodCompleted" || pod.ready?.reason === "PodFailed") && !anythingRuns(pod);
}

export function isReleased(pod: Pod): boolean {
  return jobRefOf(pod) !== undefined && !holdsJobFinalizer(pod);
}

/** Anyone can set the annotation, so it counts only beside a terminal phase or a Job that has let the pod go. */
export function showsCompletion(pod: Pod): boolean {
  return COMPLETED_ANNOTATION in pod.annotations && (isFinished(pod) || isReleased(pod));
}

/** What a completion needs next, for a pod that should end in the phase `result`. */
export function nextStep(pod: Pod, result: string): "patch" | "delete" | "wait" | "settled" {
  if (pod.phase === result) return hasStopped(pod) ? "settled" : "wait";
  // Correct a wrong Failed even after the Job has released the pod: `podFailurePolicy` judges every Failed pod of the
  // Job.
  if (isFinished(pod) || !isReleased(pod)) return "patch";
  // It is Running again after its Job counted it. The Job would take it for a pod too many, and delete a sibling.
  return pod.deletedAt === undefined ? "delete" : "wait";
}
