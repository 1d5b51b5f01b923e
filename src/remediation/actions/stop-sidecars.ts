import { annotatePod, postToPod } from "../../cluster/writes.js";
import { messageOf } from "../../model/errors.js";
import { isFinished } from "../../model/objects.js";
import { need, unfinishedJobOf } from "../../model/remediation.js";
import { slimPod } from "../../model/slim.js";
import { shellWord } from "../../model/text.js";
import type { ActionDefinition } from "./action.js";
import { stamp, timeToStop, watchUntil } from "./effects.js";

export const stopSidecars: ActionDefinition = {
  name: "stop-sidecars",
  permissions: [need("pods", ["patch"]), need("pods/portforward", ["get", "create"])],
  condition: "main-terminated",
  takesFinalizers: false,
  minimumAge: 0,
  whyUnfit({ finding, context }) {
    if (finding.object.hostNetwork) return "the pod shares its node's loopback, where another process may answer";
    const deaf = context.lingeringSidecars.find(({ quit }) => !quit);
    return deaf && `${deaf.name} has no quit endpoint`;
  },
  target: "pod",
  interruptsPod: false,
  removesPod: false,
  setsPhase: false,
  // A sidecar that quits with an error fails the pod, whatever the mains did.
  failsPod: () => true,
  whyRepeatsWork({ context }) {
    const job = unfinishedJobOf(context);
    return job && `if a sidecar exits with an error, Job ${job.name} runs the finished work again`;
  },
  // A port-forward takes no preconditions, so this write proves that the pod is still the one that was read.
  write: ({ cluster, finding }) =>
    annotatePod(cluster, finding.object, stamp(cluster, "kube-limbo/sidecars-stopped-at")),
  async wait(task) {
    const pod = task.finding.object;
    for (const { name, quit } of task.context.lingeringSidecars) {
      if (!quit) continue;
      const failure = await postToPod(task.cluster, pod, quit).then(
        // A sidecar may exit before it answers.
        (status) => (status === undefined || status < 300 ? undefined : `it answered ${status}`),
        messageOf,
      );
      if (failure) {
        return { outcome: "failed", message: `${name} did not quit on :${quit.port}${quit.path}: ${failure}` };
      }
    }
    return watchUntil(task, pod, timeToStop(pod), (manifest) => {
      if (!manifest) return { outcome: "done", message: "the sidecars have quit, and the pod is gone" };
      const current = slimPod(manifest);
      return isFinished(current) ? { outcome: "done", message: `the pod ended ${current.phase}` } : undefined;
    });
  },
  byHand: ({ finding: { object: pod }, context }, kubectl) =>
    context.lingeringSidecars
      .flatMap(({ quit }) => quit ?? [])
      .flatMap(({ port, path }) => [
        `${kubectl("-n", pod.namespace, "port-forward", `pod/${pod.name}`, String(port))} &`,
        `curl --retry 5 --retry-connrefused -X POST ${shellWord(`http://127.0.0.1:${port}${path}`)}`,
      ]),
};
