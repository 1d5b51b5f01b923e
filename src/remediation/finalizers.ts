import type { Pod } from "../model/objects.js";
import type { Remedy } from "../model/remediation.js";

type Operation = { op: "test"; path: string; value: string } | { op: "remove"; path: string };

/** The JSON patch that removes the remedy's finalizers, and fails rather than remove another. */
export function finalizerRemovals(pod: Pod, remedy: Remedy): Operation[] {
  // From the end, so that one removal does not shift the next.
  return [...pod.finalizers.entries()]
    .filter(([, finalizer]) => remedy.finalizers.includes(finalizer))
    .reverse()
    .flatMap(([index, value]): Operation[] => [
      { op: "test", path: `/metadata/finalizers/${index}`, value },
      { op: "remove", path: `/metadata/finalizers/${index}` },
    ]);
}
