import { hasStatus } from "../../cluster/errors.js";
import { readObject } from "../../cluster/reads.js";
import { type JsonPatchOperation, patchPod } from "../../cluster/writes.js";
import { type Fields, fieldsAt } from "../../model/fields.js";
import { JOB_FINALIZER } from "../../model/names.js";
import { holdsJobFinalizer, type Pod } from "../../model/objects.js";
import { need, type Remedy, unfinishedJobOf } from "../../model/remediation.js";
import { slimPod } from "../../model/slim.js";
import { MINUTE } from "../../model/time.js";
import type { ActionDefinition } from "./action.js";
import { confirm, Outdated, rereadPod, stamp, watchUntil } from "./effects.js";

function isHeld(pod: Pod | undefined, { finalizers }: Remedy): boolean {
  return finalizers.some((finalizer) => pod?.finalizers.includes(finalizer));
}

/** Each removal follows a test, so that the patch fails rather than remove another finalizer. */
function removals(pod: Pod, { finalizers }: Remedy): JsonPatchOperation[] {
  // They go from the end, so that one removal does not shift the next.
  return [...pod.finalizers.entries()]
    .filter(([, finalizer]) => finalizers.includes(finalizer))
    .reverse()
    .flatMap(([index, value]) => [
      { op: "test", path: `/metadata/finalizers/${index}`, value },
      { op: "remove", path: `/metadata/finalizers/${index}` },
    ]);
}

export const removeFinalizer: ActionDefinition<void> = {
  name: "remove-finalizer",
  permissions: [need("pods", ["patch"])],
  condition: "any",
  takesFinalizers: true,
  minimumAge: 0,
  whyUnfit({ finding: { object, condition, reason }, remedy }) {
    if (condition !== "finalizer-orphan" && reason !== "FinalizerHeld") return "no finalizer is what holds the pod";
    return isHeld(object, remedy) ? undefined : "the pod holds none of the finalizers that the rule names";
  },
  target: "pod",
  interruptsPod: false,
  removesPod: false,
  setsPhase: false,
  failsPod: () => false,
  whyRepeatsWork({ finding, context, remedy }) {
    const job = unfinishedJobOf(context);
    if (!job || !remedy.finalizers.includes(JOB_FINALIZER) || !holdsJobFinalizer(finding.object)) return undefined;
    return `Job ${job.name} has not counted this pod, and would run its work again`;
  },
  async write(task) {
    const { cluster, finding, remedy } = task;
    const pod = finding.object;
    const readMetadata = async (): Promise<Fields> =>
      fieldsAt((await readObject(cluster, "pods", pod)) ?? {}, "metadata");
    // A JSON patch cannot add to a map that may be absent, and the slim pod lacks the long annotations.
    const value = { ...fieldsAt(await readMetadata(), "annotations"), ...stamp(cluster, "kube-limbo/released-at") };
    const operations = [...removals(pod, remedy), { op: "add", path: "/metadata/annotations", value }];
    try {
      await confirm(patchPod(cluster, pod, operations), async () => !isHeld(await rereadPod(task), remedy));
    } catch (error) {
      // A failed `test` and an admission policy both answer 422.
      const changed = hasStatus(error, 422) && (await readMetadata()).resourceVersion !== pod.resourceVersion;
      throw changed ? new Outdated() : error;
    }
  },
  wait: (task) =>
    watchUntil(task, task.finding.object, MINUTE, (current) => {
      if (!current) return { outcome: "done", message: "the finalizer is removed, and the pod is gone" };
      if (isHeld(slimPod(current), task.remedy)) return undefined;
      return { outcome: "done", message: "the finalizer is removed" };
    }),
  byHand({ finding: { object: pod }, remedy }, kubectl) {
    const operations = [{ op: "test", path: "/metadata/uid", value: pod.uid }, ...removals(pod, remedy)];
    return [kubectl("-n", pod.namespace, "patch", "pod", pod.name, "--type=json", "-p", JSON.stringify(operations))];
  },
};
