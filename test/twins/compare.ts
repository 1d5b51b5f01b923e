// What became of a twin, and whether a pair agrees.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { COMPLETED_ANNOTATION } from "../../src/model/names.js";
import type { ApiObject } from "../harness/index.js";
import { fateOf, hasEnded, hasStopped } from "../scenes/full-node.js";
import { jobOutcome } from "../scenes/workloads.js";
import { isGrounded, type Refusal } from "./generate.js";
import { bystandersOf, SIGNALS, type Twin } from "./manifests.js";

/** The last that was seen of a twin's objects. */
export interface Observed {
  twin: Twin;
  job: ApiObject | undefined;
  /** In the order of their creation. */
  pods: ApiObject[];
  waiting: ApiObject | undefined;
  bystanders: ApiObject[];
}

export type Verdict =
  | { is: "agreed" }
  | ({ is: "refused" } & Refusal)
  | { is: "differed"; sidecar: object; plain: object; refusal: Refusal | undefined };

export function hasWorkEnded({ twin, job, pods }: Observed): boolean {
  return twin.workload.job ? Boolean(job && jobOutcome(job)) : pods.some(hasEnded);
}

export function areBystandersUp({ twin, bystanders }: Observed): boolean {
  return bystanders.filter(({ status }) => status.phase !== "Pending").length === bystandersOf(twin).length;
}

export function isOver(observed: Observed): boolean {
  const { twin, job, pods, waiting } = observed;
  if (!hasWorkEnded(observed) || !areBystandersUp(observed)) return false;
  // Jobs and pods come from two watches, and either may be ahead.
  if (pods.length < (job?.status.succeeded ?? 0) + (job?.status.failed ?? 0)) return false;
  if (twin.workload.neighbours && !(waiting && (waiting.gone || hasEnded(waiting)))) return false;
  return pods.every((pod) => pod.gone || hasStopped(pod));
}

function indexOf({ metadata }: ApiObject): number {
  return Number(metadata.annotations?.["batch.kubernetes.io/job-completion-index"] ?? 0);
}

/** All that must be the same for both twins. */
function outcomeOf({ twin: { folder }, job, pods, waiting, bystanders }: Observed) {
  const { succeeded = 0, failed = 0, completedIndexes, failedIndexes } = job?.status ?? {};
  const ending = job && jobOutcome(job);
  const files = readdirSync(folder).filter((file) => !Object.values(SIGNALS).includes(file));
  return {
    phases: pods.toSorted((a, b) => indexOf(a) - indexOf(b)).map((pod) => `${indexOf(pod)}: ${fateOf(pod)}`),
    job: job && { type: ending?.type, reason: ending?.reason, succeeded, failed, completedIndexes, failedIndexes },
    // Each run adds one byte to its container's file.
    runs: Object.fromEntries(files.map((file) => [file, statSync(join(folder, file)).size])),
    waiting: waiting && fateOf(waiting),
    bystanders: bystanders.map(fateOf),
  };
}

/** Twins share their nodes, so harm to a whole node could make both end alike, and wrongly. */
function areNeighboursWell({ waiting, bystanders }: Observed): boolean {
  const isWell = !waiting || ["Pending", "Running", "Succeeded"].includes(fateOf(waiting));
  return isWell && bystanders.every((pod) => fateOf(pod) === "Running");
}

/** With no sidecar the kubelet stops a debug container when the work ends. kube-limbo must not be the one to. */
function stoppedDebugContainers({ pods }: Observed): string[] {
  const wasStopped = ({ state }: ApiObject): boolean => Boolean(state.terminated?.exitCode);
  return pods
    .filter(({ status }) => status.ephemeralContainerStatuses?.some(wasStopped))
    .map((pod) => pod.metadata.name);
}

/** A refusal must leave the pod as it was, and what came before it must have harmed nothing. */
function isUntouched(held: Observed, plain: Observed): boolean {
  const [ours, theirs] = [outcomeOf(held), outcomeOf(plain)];
  const isLeftAlone = (pod: ApiObject): boolean =>
    fateOf(pod) === "Running" && !pod.metadata.annotations?.[COMPLETED_ANNOTATION];
  const endedAlike = (pod: ApiObject): boolean => theirs.phases.includes(`${indexOf(pod)}: ${fateOf(pod)}`);
  return (
    held.pods.every((pod) => isLeftAlone(pod) || endedAlike(pod)) &&
    Object.entries(ours.runs).every(([file, runs]) => runs <= theirs.runs[file])
  );
}

/** `refusal` is the reason that kube-limbo gave for leaving a pod of the first twin. */
export function compare(held: Observed, plain: Observed, refusal: Refusal | undefined): Verdict {
  const [ours, theirs] = [outcomeOf(held), outcomeOf(plain)];
  const debugStopped = stoppedDebugContainers(held);
  if (isOver(plain) && [held, plain].every(areNeighboursWell) && debugStopped.length === 0) {
    if (isOver(held) && isDeepStrictEqual(ours, theirs)) return { is: "agreed" };
    if (refusal && isGrounded(refusal, held.twin.workload) && isUntouched(held, plain)) {
      return { is: "refused", ...refusal };
    }
  }
  return { is: "differed", sidecar: { ...ours, debugStopped }, plain: theirs, refusal };
}
