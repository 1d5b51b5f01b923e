import * as writes from "../../cluster/writes.js";
import { fieldsAt, numberAt } from "../../model/fields.js";
import { anythingRuns, isFinished } from "../../model/objects.js";
import { type Ending, need } from "../../model/remediation.js";
import { slimPod } from "../../model/slim.js";
import { shellWord } from "../../model/text.js";
import type { ActionDefinition, Task } from "./action.js";
import { confirm, rereadPod, stamp, timeToStop, watchUntil } from "./effects.js";

const TO_ANNOTATE = need("pods", ["patch"], "the pod is removed without an annotation");

async function isDeleted(task: Task): Promise<boolean> {
  const pod = await rereadPod(task);
  return !pod || pod.deletedAt !== undefined;
}

async function waitForRemoval(task: Task, annotation: string): Promise<Ending> {
  const { cluster, finding } = task;
  const { namespace, name, uid } = finding.object;
  // The annotation comes afterwards, so that a refused removal leaves the pod untouched. It fails harmlessly if the pod
  // is gone by now, or if the account may not patch.
  await writes.annotatePod(cluster, { namespace, name, uid }, stamp(cluster, annotation)).catch(() => undefined);
  return watchUntil(task, finding.object, timeToStop(finding.object), (current) => {
    if (!current) return { outcome: "done", message: "the pod is gone" };
    const pod = slimPod(current);
    const kubeletIsDone = numberAt(fieldsAt(current, "metadata"), "deletionGracePeriodSeconds") === 0;
    if (!kubeletIsDone || anythingRuns(pod) || pod.finalizers.length === 0) return undefined;
    return { outcome: "done", message: `the pod has stopped, and is left to ${pod.finalizers.join(", ")}` };
  });
}

export const deletePod: ActionDefinition<void> = {
  name: "delete-pod",
  permissions: [need("pods", ["delete"]), TO_ANNOTATE],
  condition: "any",
  takesFinalizers: false,
  minimumAge: 0,
  whyUnfit: ({ finding }) =>
    finding.object.deletedAt === undefined ? undefined : "the pod is deleted already, and a delete is never forced",
  target: "pod",
  interruptsPod: true,
  removesPod: true,
  setsPhase: false,
  failsPod: ({ finding }) => !isFinished(finding.object),
  whyRepeatsWork: () => undefined,
  write: (task) => confirm(writes.deletePod(task.cluster, task.finding.object), () => isDeleted(task)),
  wait: (task) => waitForRemoval(task, "kube-limbo/deleted-at"),
  byHand: ({ finding: { object: pod } }, kubectl) => [kubectl("-n", pod.namespace, "delete", "pod", pod.name)],
};

/** An eviction is a delete that honours disruption budgets. */
export const evictPod: ActionDefinition<void> = {
  ...deletePod,
  name: "evict-pod",
  permissions: [need("pods/eviction", ["create"]), TO_ANNOTATE],
  write: (task) => confirm(writes.evictPod(task.cluster, task.finding.object), () => isDeleted(task)),
  wait: (task) => waitForRemoval(task, "kube-limbo/evicted-at"),
  byHand({ finding }, kubectl) {
    const { namespace, name, uid } = finding.object;
    const deleteOptions = { preconditions: { uid } };
    const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name, namespace }, deleteOptions };
    const path = `/api/v1/namespaces/${namespace}/pods/${name}/eviction`;
    const create = kubectl("-n", namespace, "create", "--raw", path, "-f", "-");
    return [`printf %s ${shellWord(JSON.stringify(eviction))} | ${create}`];
  },
};
