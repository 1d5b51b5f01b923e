import { annotatePod, postToPod } from "../../cluster/writes.js";
import { messageOf } from "../../model/errors.js";
import { isFinished } from "../../model/objects.js";
import { slimPod } from "../../model/slim.js";
import { type BeginAction, stamp, timeToStop, watchUntil } from "./action.js";

export const beginSidecarStop: BeginAction = async (task) => {
  const { cluster, finding, context } = task;
  const pod = finding.object;
  // A port-forward takes no preconditions: this write proves that the pod is still the one that was read.
  await annotatePod(cluster, pod, stamp(cluster, "kube-limbo/sidecars-stopped-at"));
  return async () => {
    for (const { name, quit } of context.lingeringSidecars) {
      if (!quit) continue;
      const failure = await postToPod(cluster, pod, quit).then(
        // A sidecar may exit before it answers.
        (status) => (status === undefined || status < 300 ? undefined : `it answered ${status}`),
        messageOf,
      );
      if (failure)
        return { outcome: "failed", message: `${name} did not quit on :${quit.port}${quit.path}: ${failure}` };
    }
    return watchUntil(task, pod, timeToStop(pod), (manifest) => {
      if (!manifest) return { outcome: "done", message: "the sidecars have quit, and the pod is gone" };
      const current = slimPod(manifest);
      return isFinished(current) ? { outcome: "done", message: `the pod ended ${current.phase}` } : undefined;
    });
  };
};
