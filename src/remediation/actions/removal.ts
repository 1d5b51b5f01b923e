import { annotatePod } from "../../cluster/writes.js";
import { fieldsAt, numberAt } from "../../model/fields.js";
import { anythingRuns } from "../../model/objects.js";
import { slimPod } from "../../model/slim.js";
import { confirm, type FollowUp, rereadPod, stamp, type Task, timeToStop, watchUntil } from "./action.js";

/** What a delete and an eviction share. */
export async function beginRemoval(task: Task, write: Promise<void>, annotation: string): Promise<FollowUp> {
  await confirm(write, async () => {
    const pod = await rereadPod(task);
    return !pod || pod.deletedAt !== undefined;
  });
  const { cluster, finding } = task;
  const { namespace, name, uid } = finding.object;
  return async () => {
    // Afterwards, so that a refused removal leaves the pod untouched. The pod may be gone by now, and an
    // account that may only delete cannot patch: neither undoes the action.
    await annotatePod(cluster, { namespace, name, uid }, stamp(cluster, annotation)).catch(() => undefined);
    return watchUntil(task, finding.object, timeToStop(finding.object), (current) => {
      if (!current) return { outcome: "done", message: "the pod is gone" };
      const pod = slimPod(current);
      const kubeletIsDone = numberAt(fieldsAt(current, "metadata"), "deletionGracePeriodSeconds") === 0;
      if (!kubeletIsDone || anythingRuns(pod) || pod.finalizers.length === 0) return undefined;
      return { outcome: "done", message: `the pod has stopped, and is left to ${pod.finalizers.join(", ")}` };
    });
  };
}
