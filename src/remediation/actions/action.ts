import type { Cluster } from "../../cluster/cluster.js";
import { ApiError } from "../../cluster/errors.js";
import { readPod, watchObject } from "../../cluster/reads.js";
import type { Config } from "../../config/config.js";
import { messageOf } from "../../model/errors.js";
import type { Fields } from "../../model/fields.js";
import type { Log } from "../../model/log.js";
import type { Job, Pod } from "../../model/objects.js";
import type { Outcome } from "../../model/remediation.js";
import { slimPod } from "../../model/slim.js";
import { slimMetadata } from "../../model/slim-metadata.js";
import { type Duration, formatDuration, MINUTE, SECOND } from "../../model/time.js";
import type { Proposal } from "../guards.js";

export interface Ending {
  outcome: Exclude<Outcome, "dry-run">;
  message: string;
}

export interface Stopping {
  /** Aborts when the process is told to stop. No action begins after that. */
  signal: AbortSignal;
  /** Aborts some time later. Until then a completion goes on, since half of one harms its Job. */
  lastCall: AbortSignal;
}

export interface Task extends Omit<Proposal, "config">, Stopping {
  cluster: Cluster;
  config: Config;
  log: Log;
}

/** Sees an action through to its effect. */
export type FollowUp = () => Promise<Ending>;

/** Makes an action's first write, and throws if the cluster refuses it. */
export type BeginAction = (task: Task) => Promise<FollowUp>;

/** The object changed after it was read, and nothing was written. */
export class Outdated extends Error {}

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

/** A write whose answer was lost counts if a read shows that it happened. */
export async function confirm(write: Promise<unknown>, happened: () => Promise<boolean>): Promise<void> {
  try {
    await write;
  } catch (error) {
    if (changedNothing(error) || !(await happened().catch(() => false))) throw error;
  }
}

/** Undefined if it is gone or replaced. */
export async function rereadPod({ cluster, finding: { object } }: Task): Promise<Pod | undefined> {
  const manifest = await readPod(cluster, object.namespace, object.name);
  const pod = manifest && slimPod(manifest);
  return pod?.uid === object.uid ? pod : undefined;
}

export function endingOf(error: unknown): Ending {
  if (error instanceof ApiError && isDenial(error)) return { outcome: "blocked", message: error.serverMessage };
  if (error instanceof ApiError && error.status === 404) return { outcome: "gone", message: "it was gone already" };
  return { outcome: "failed", message: messageOf(error) };
}

/** An annotation that says when kube-limbo did something. New on every call. */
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
  patience: Duration,
  judge: (current: Fields | undefined) => Ending | undefined | Promise<Ending | undefined>,
): Promise<Ending> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, patience);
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
      message: `the cluster accepted it, but no effect showed in ${formatDuration(patience)}`,
    };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
    abort();
  }
}
