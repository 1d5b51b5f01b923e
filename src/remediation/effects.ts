// Each action's write, and how its effect shows. What an action needs and risks is in src/policy/actions.ts.
import type { Cluster } from "../cluster/cluster.js";
import { ApiError, hasStatus, isDenial, isGone, Outdated } from "../cluster/errors.js";
import { readObject } from "../cluster/reads.js";
import * as writes from "../cluster/writes.js";
import { messageOf } from "../model/errors.js";
import { type Fields, fieldsAt, numberAt } from "../model/fields.js";
import { jobIn } from "../model/finding.js";
import { COMPLETED_ANNOTATION, FAILED_ANNOTATION } from "../model/names.js";
import { anythingRuns, isFinished, type Pod } from "../model/objects.js";
import { type Action, type Ending, unfinishedJobOf } from "../model/remediation.js";
import { slimPod } from "../model/slim.js";
import { finalizerRemovals, holdsNamedFinalizer, type Proposal } from "../policy/actions.js";
import { isReleased, nextStep } from "../policy/completion.js";
import { lookUpJob } from "./read.js";

/** A proposal that has passed every guard. A dry run never has one. */
export interface ActionContext extends Proposal {
  cluster: Cluster;
}

export interface Effect {
  /** Makes one write, with preconditions. It throws if the cluster refuses. */
  write(context: ActionContext): Promise<unknown>;
  /** Whether a write whose answer was lost has happened. */
  happened(context: ActionContext): Promise<boolean>;
  /** Runs once, after the write. */
  afterWrite?(context: ActionContext): Promise<Ending | undefined>;
  /** Reads how it has ended. Undefined means not yet. */
  outcome(context: ActionContext): Promise<Ending | "write-again" | undefined>;
}

/** A deadline makes the Job controller or the kubelet fail it, in the open. A delete would hide that it never ran. */
const spec = { activeDeadlineSeconds: 1 };

export function isOutdated(error: unknown): boolean {
  return error instanceof Outdated || (hasStatus(error, 409) && !isDenial(error));
}

export function endingOf(error: unknown): Ending {
  if (error instanceof ApiError && isDenial(error)) return { outcome: "blocked", message: error.serverMessage };
  if (isGone(error)) return { outcome: "gone", message: "it was gone already" };
  return { outcome: "failed", message: messageOf(error) };
}

function done(message: string): Ending {
  return { outcome: "done", message };
}

/** An annotation that says when kube-limbo did something. Its value is new on every call. */
function stamp(cluster: Cluster, key: string): Record<string, string> {
  return { [key]: new Date(cluster.now()).toISOString() };
}

/** Gives undefined if the pod is gone, or if another has taken its name. */
async function rereadManifest({ cluster, finding: { object } }: ActionContext): Promise<Fields | undefined> {
  const manifest = await readObject(cluster, "pods", object);
  return manifest && fieldsAt(manifest, "metadata").uid === object.uid ? manifest : undefined;
}

async function reread(context: ActionContext): Promise<Pod | undefined> {
  const manifest = await rereadManifest(context);
  return manifest && slimPod(manifest);
}

/** A finished Job deletes no more pods, so a pod that it has released can stay, and is patched. */
function mustDelete({ finding, context }: ActionContext): boolean {
  return nextStep(finding.object, finding.reason) === "delete" && unfinishedJobOf(context) !== undefined;
}

const completePod: Effect = {
  write(context) {
    const { cluster, finding } = context;
    if (mustDelete(context)) return writes.deletePod(cluster, finding.object);
    // The annotation, new on each try, is what makes the kubelet adopt the phase instead of reverting it.
    const annotations = stamp(cluster, COMPLETED_ANNOTATION);
    return writes.patchPodStatus(cluster, finding.object, { annotations, status: { phase: finding.reason } });
  },
  happened: async (context) => (await reread(context))?.phase === context.finding.reason,
  async outcome(context) {
    const { object: before, reason: result } = context.finding;
    const pod = await reread(context);
    const step = pod ? nextStep(pod, result) : "settled";
    if (step !== "settled") return step === "wait" ? undefined : "write-again";
    const wasDeleted = mustDelete(context) || (before.deletedAt !== undefined && isReleased(before));
    if (wasDeleted) return done("it ran on after its Job had released it, so it was deleted");
    if (isFinished(before) && before.phase !== result && isReleased(before)) {
      return {
        outcome: "failed",
        message: `the kubelet marked it ${before.phase}, and its Job may have counted it so`,
      };
    }
    return done(`the pod ended ${result}${pod ? "" : ", and is gone"}`);
  },
};

function removal(remove: typeof writes.deletePod, annotation: string): Effect {
  return {
    write: ({ cluster, finding }) => remove(cluster, finding.object),
    happened: (context) => reread(context).then((pod) => !pod || pod.deletedAt !== undefined),
    // The annotation comes afterwards, so that a refused removal leaves the pod untouched. It fails harmlessly if the
    // pod is gone by now, or if the account may not patch.
    async afterWrite({ cluster, finding }) {
      const { namespace, name, uid } = finding.object;
      await writes.annotatePod(cluster, { namespace, name, uid }, stamp(cluster, annotation)).catch(() => undefined);
      return undefined;
    },
    async outcome(context) {
      const manifest = await rereadManifest(context);
      if (!manifest) return done("the pod is gone");
      const pod = slimPod(manifest);
      const kubeletIsDone = numberAt(fieldsAt(manifest, "metadata"), "deletionGracePeriodSeconds") === 0;
      if (!kubeletIsDone || anythingRuns(pod) || pod.finalizers.length === 0) return undefined;
      return done(`the pod has stopped, and is left to ${pod.finalizers.join(", ")}`);
    },
  };
}

const removeFinalizer: Effect = {
  async write(context) {
    const { cluster, finding, remedy } = context;
    const pod = finding.object;
    const readMetadata = async (): Promise<Fields> => fieldsAt((await rereadManifest(context)) ?? {}, "metadata");
    // A JSON patch cannot add to a map that may be absent, and the slim pod lacks the long annotations.
    const value = { ...fieldsAt(await readMetadata(), "annotations"), ...stamp(cluster, "kube-limbo/released-at") };
    const operations = [...finalizerRemovals(pod, remedy), { op: "add", path: "/metadata/annotations", value }];
    try {
      await writes.patchPod(cluster, pod, operations);
    } catch (error) {
      // A failed `test` and an admission policy both answer 422.
      const changed = hasStatus(error, 422) && (await readMetadata()).resourceVersion !== pod.resourceVersion;
      throw changed ? new Outdated() : error;
    }
  },
  happened: async (context) => !holdsNamedFinalizer(await reread(context), context.remedy),
  async outcome(context) {
    const pod = await reread(context);
    if (holdsNamedFinalizer(pod, context.remedy)) return undefined;
    return done(`the finalizer is removed${pod ? "" : ", and the pod is gone"}`);
  },
};

const failJob: Effect = {
  async write(context) {
    const { cluster, finding } = context;
    const job = jobIn(context.context.job);
    // The write's preconditions cover only the Job, so this read is what notices a pod that has just healed.
    if (!job || (await reread(context))?.resourceVersion !== finding.object.resourceVersion) throw new Outdated();
    await writes.patchJob(cluster, job, { annotations: stamp(cluster, FAILED_ANNOTATION), spec });
  },
  async happened({ cluster, finding }) {
    return FAILED_ANNOTATION in (jobIn((await lookUpJob(cluster, finding.object)).lookup)?.annotations ?? {});
  },
  async outcome({ cluster, finding: { object: pod } }) {
    const { lookup } = await lookUpJob(cluster, pod);
    const job = `Job ${pod.controller?.name}`;
    if (lookup.is === "gone") return done(`${job} has ended and is gone`);
    const outcome = jobIn(lookup)?.outcome;
    return outcome && { outcome: outcome === "Failed" ? "done" : "gone", message: `${job} is ${outcome}` };
  },
};

const stopSidecars: Effect = {
  // A port-forward takes no preconditions, so this write proves that the pod is still the one that was read.
  write: ({ cluster, finding }) =>
    writes.annotatePod(cluster, finding.object, stamp(cluster, "kube-limbo/sidecars-stopped-at")),
  happened: async () => false,
  async afterWrite({ cluster, finding, context }) {
    for (const { name, quit } of context.lingeringSidecars) {
      if (!quit) continue;
      const failure = await writes.postToPod(cluster, finding.object, quit).then(
        // A sidecar may exit before it answers.
        (status) => (status === undefined || status < 300 ? undefined : `it answered ${status}`),
        messageOf,
      );
      if (failure)
        return { outcome: "failed", message: `${name} did not quit on :${quit.port}${quit.path}: ${failure}` };
    }
    return undefined;
  },
  async outcome(context) {
    const pod = await reread(context);
    if (!pod) return done("the sidecars have quit, and the pod is gone");
    return isFinished(pod) ? done(`the pod ended ${pod.phase}`) : undefined;
  },
};

const failPod: Effect = {
  write: ({ cluster, finding }) =>
    writes.patchPodSpec(cluster, finding.object, { annotations: stamp(cluster, FAILED_ANNOTATION), spec }),
  happened: async (context) => FAILED_ANNOTATION in ((await reread(context))?.annotations ?? {}),
  async outcome(context) {
    const pod = await reread(context);
    if (!pod) return done("the pod has ended and is gone");
    if (!isFinished(pod)) return undefined;
    return { outcome: pod.phase === "Failed" ? "done" : "gone", message: `the pod ended ${pod.phase}` };
  },
};

export const EFFECTS: Readonly<Record<Action, Effect>> = {
  "complete-pod": completePod,
  "delete-pod": removal(writes.deletePod, "kube-limbo/deleted-at"),
  "evict-pod": removal(writes.evictPod, "kube-limbo/evicted-at"),
  "remove-finalizer": removeFinalizer,
  "fail-job": failJob,
  "stop-sidecars": stopSidecars,
  "fail-pod": failPod,
};
