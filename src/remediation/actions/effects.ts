// How actions tell what became of their writes.
import type { Cluster } from "../../cluster/cluster.js";
import { ApiError, isGone } from "../../cluster/errors.js";
import { readObject, watchObject } from "../../cluster/reads.js";
import { messageOf } from "../../model/errors.js";
import type { Fields } from "../../model/fields.js";
import type { JobLookup } from "../../model/finding.js";
import { type Job, jobRefOf, type Pod } from "../../model/objects.js";
import type { Ending } from "../../model/remediation.js";
import { slimJob, slimPod } from "../../model/slim.js";
import { slimMetadata } from "../../model/slim-metadata.js";
import { type Duration, formatDuration, MINUTE, SECOND } from "../../model/time.js";
import type { Task } from "./action.js";

/** The object changed after it was read, and nothing was written. */
export class Outdated extends Error {}

// Admission gives its denials no reason of their own, so only the message tells one from a missing permission.
const ADMISSION_DENIAL = /denied (the )?request|disruption ?budget/i;
const MISSING_PERMISSION = /cannot \w+ resource/;

function isDenial({ status, serverMessage }: ApiError): boolean {
  return ADMISSION_DENIAL.test(serverMessage) || (status === 403 && !MISSING_PERMISSION.test(serverMessage));
}

export function isOutdated(error: unknown): boolean {
  return error instanceof Outdated || (error instanceof ApiError && error.status === 409 && !isDenial(error));
}

/** After a timeout or a 5xx the write may have happened all the same. */
export function changedNothing(error: unknown): boolean {
  return error instanceof Outdated || (error instanceof ApiError && (error.status < 500 || isDenial(error)));
}

export function endingOf(error: unknown): Ending {
  if (error instanceof ApiError && isDenial(error)) return { outcome: "blocked", message: error.serverMessage };
  if (isGone(error)) return { outcome: "gone", message: "it was gone already" };
  return { outcome: "failed", message: messageOf(error) };
}

/** A write whose answer was lost counts if a read shows that it happened. */
export async function confirm(write: Promise<unknown>, happened: () => Promise<boolean>): Promise<void> {
  try {
    await write;
  } catch (error) {
    if (changedNothing(error) || !(await happened().catch(() => false))) throw error;
  }
}

/** Gives undefined if the pod is gone, or if another has taken its name. */
export async function rereadPod({ cluster, finding: { object } }: Task): Promise<Pod | undefined> {
  const manifest = await readObject(cluster, "pods", object);
  const pod = manifest && slimPod(manifest);
  return pod?.uid === object.uid ? pod : undefined;
}

export async function lookUpJob(cluster: Cluster, pod: Pod): Promise<{ lookup: JobLookup; manifest?: Fields }> {
  const reference = jobRefOf(pod);
  if (!reference) return { lookup: { is: "none" } };
  try {
    const manifest = await readObject(cluster, "jobs", { namespace: pod.namespace, name: reference.name });
    const job = manifest && slimJob(manifest);
    return job?.uid === reference.uid ? { lookup: { is: "found", job }, manifest } : { lookup: { is: "gone" } };
  } catch (error) {
    return { lookup: { is: "unknown", why: `Job ${reference.name} could not be read: ${messageOf(error)}` } };
  }
}

/** An annotation that says when kube-limbo did something. Its value is new on every call. */
export function stamp(cluster: Cluster, key: string): Record<string, string> {
  return { [key]: new Date(cluster.now()).toISOString() };
}

export function timeToStop(pod: Pod): Duration {
  return Math.min(pod.terminationGraceSeconds, 86_400) * SECOND + 2 * MINUTE;
}

/** Shows `judge` every version of an object, and undefined once it is gone or replaced, until it gives an ending. */
export async function watchUntil(
  { cluster, signal }: Task,
  object: Pod | Job,
  timeout: Duration,
  judge: (current: Fields | undefined) => Ending | undefined | Promise<Ending | undefined>,
): Promise<Ending> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, timeout);
  signal.addEventListener("abort", abort);
  try {
    signal.throwIfAborted();
    for await (const current of watchObject(cluster, object.kind === "Pod" ? "pods" : "jobs", object, stop.signal)) {
      const ending = await judge(current && slimMetadata(current).uid === object.uid ? current : undefined);
      if (ending) return ending;
    }
    signal.throwIfAborted();
    return {
      outcome: "failed",
      message: `the cluster accepted it, but no effect showed in ${formatDuration(timeout)}`,
    };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
    abort();
  }
}
