import { patchPodSpec } from "../../cluster/writes.js";
import { isFinished } from "../../model/objects.js";
import { need } from "../../model/remediation.js";
import { slimPod } from "../../model/slim.js";
import type { ActionDefinition } from "./action.js";
import { confirm, rereadPod, stamp, timeToStop, watchUntil } from "./effects.js";

const ANNOTATION = "kube-limbo/failed-at";
/** The kubelet stops the containers first and sets the phase afterwards, so the node needs no hold. */
const spec = { activeDeadlineSeconds: 1 };

export const failPod: ActionDefinition<void> = {
  name: "fail-pod",
  permissions: [need("pods", ["patch"])],
  condition: "any",
  takesFinalizers: false,
  minimumAge: 0,
  whyUnfit({ finding: { object: pod, reason } }) {
    if (isFinished(pod) || pod.deletedAt !== undefined) return "the pod has finished, or is deleted already";
    return pod.startedAt === undefined || reason === "NodeNotReady"
      ? "no kubelet is there to enforce a deadline"
      : undefined;
  },
  target: "pod",
  interruptsPod: true,
  removesPod: false,
  setsPhase: false,
  failsPod: () => true,
  whyRepeatsWork: () => undefined,
  write: (task) =>
    confirm(
      patchPodSpec(task.cluster, task.finding.object, { annotations: stamp(task.cluster, ANNOTATION), spec }),
      async () => ANNOTATION in ((await rereadPod(task))?.annotations ?? {}),
    ),
  wait: (task) =>
    watchUntil(task, task.finding.object, timeToStop(task.finding.object), (manifest) => {
      if (!manifest) return { outcome: "done", message: "the pod has ended and is gone" };
      const pod = slimPod(manifest);
      if (!isFinished(pod)) return undefined;
      return { outcome: pod.phase === "Failed" ? "done" : "gone", message: `the pod ended ${pod.phase}` };
    }),
  byHand({ finding: { object: pod } }, kubectl) {
    const patch = JSON.stringify({ metadata: { uid: pod.uid }, spec });
    return [kubectl("-n", pod.namespace, "patch", "pod", pod.name, "--type=merge", "-p", patch)];
  },
};
