import { ApiError } from "../../cluster/errors.js";
import { readPod } from "../../cluster/reads.js";
import { patchPod } from "../../cluster/writes.js";
import { type Fields, fieldsAt } from "../../model/fields.js";
import { slimPod } from "../../model/slim.js";
import { MINUTE } from "../../model/time.js";
import { finalizerRemovals } from "../finalizers.js";
import { type BeginAction, confirm, Outdated, rereadPod, stamp, watchUntil } from "./action.js";

export const beginFinalizerRemoval: BeginAction = async (task) => {
  const { cluster, finding, remedy } = task;
  const pod = finding.object;
  const isOurs = (finalizer: string): boolean => remedy.finalizers.includes(finalizer);
  const removals = finalizerRemovals(pod, remedy);
  // The slim pod lacks the long annotations, and JSON patch cannot add to a map that may be absent.
  const readMetadata = async (): Promise<Fields> =>
    fieldsAt((await readPod(cluster, pod.namespace, pod.name)) ?? {}, "metadata");
  const annotations = { ...fieldsAt(await readMetadata(), "annotations"), ...stamp(cluster, "kube-limbo/released-at") };
  try {
    const write = patchPod(cluster, pod, [
      ...removals,
      { op: "add", path: "/metadata/annotations", value: annotations },
    ]);
    await confirm(write, async () => !(await rereadPod(task))?.finalizers.some(isOurs));
  } catch (error) {
    // A failed `test` and an admission policy both answer 422.
    const isRejection = error instanceof ApiError && error.status === 422;
    throw isRejection && (await readMetadata()).resourceVersion !== pod.resourceVersion ? new Outdated() : error;
  }
  return () =>
    watchUntil(task, pod, MINUTE, (current) => {
      if (!current) return { outcome: "done", message: "the finalizer is removed, and the pod is gone" };
      return slimPod(current).finalizers.some(isOurs)
        ? undefined
        : { outcome: "done", message: "the finalizer is removed" };
    });
};
