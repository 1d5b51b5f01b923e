// What became of a twin, and whether a pair agrees.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { COMPLETED_ANNOTATION } from "../../src/model/names.js";
import type { ApiObject } from "../harness/index.js";
import { fateOf, hasEnded, hasStopped } from "../scenes/full-node.js";
import { jobOutcome } from "../scenes/workloads.js";
import { mayBeRefused } from "./generate.js";
import type { Twin } from "./manifests.js";

/** The last that was seen of a twin's objects. */
export interface Observed {
  twin: Twin;
  job: ApiObject | undefined;
  /** In the order of their creation. */
  pods: ApiObject[];
  waiting: ApiObject | undefined;
}

export interface Refusal {
  guard: string;
  why: string;
}

export type Verdict =
  | { is: "agreed" }
  | ({ is: "refused" } & Refusal)
  | { is: "differed"; sidecar: object; plain: object; refusal: Refusal | undefined };

export function isOver({ twin: { workload }, job, pods, waiting }: Observed): boolean {
  if (workload.job ? !(job && jobOutcome(job)) : pods.length === 0) return false;
  // Jobs and pods come from two watches, and either may be ahead.
  if (pods.length < (job?.status.succeeded ?? 0) + (job?.status.failed ?? 0)) return false;
  if (workload.queue && !(waiting && (waiting.gone || hasEnded(waiting)))) return false;
  return pods.every((pod) => pod.gone || hasStopped(pod));
}

function indexOf({ metadata }: ApiObject): number {
  return Number(metadata.annotations?.["batch.kubernetes.io/job-completion-index"] ?? 0);
}

/** All that must be the same for both twins. */
function outcomeOf({ twin: { folder }, job, pods, waiting }: Observed) {
  const { succeeded = 0, failed = 0, completedIndexes, failedIndexes } = job?.status ?? {};
  const ending = job && jobOutcome(job);
  return {
    phases: pods.toSorted((a, b) => indexOf(a) - indexOf(b)).map((pod) => `${indexOf(pod)}: ${fateOf(pod)}`),
    job: job && { type: ending?.type, reason: ending?.reason, succeeded, failed, completedIndexes, failedIndexes },
    // Each run adds one byte to its container's file.
    runs: Object.fromEntries(readdirSync(folder).map((file) => [file, statSync(join(folder, file)).size])),
    waiting: waiting && fateOf(waiting),
  };
}

/** A refusal must leave the pod as it was, and what came before it must have harmed nothing. */
function isUnharmed(held: Observed, plain: Observed): boolean {
  const [ours, theirs] = [outcomeOf(held), outcomeOf(plain)];
  const isLeftAlone = (pod: ApiObject): boolean =>
    fateOf(pod) === "Running" && !pod.metadata.annotations?.[COMPLETED_ANNOTATION];
  const endedAlike = (pod: ApiObject): boolean => theirs.phases.includes(`${indexOf(pod)}: ${fateOf(pod)}`);
  return (
    held.pods.every((pod) => isLeftAlone(pod) || endedAlike(pod)) &&
    Object.entries(ours.runs).every(([file, runs]) => runs <= theirs.runs[file]) &&
    [undefined, "Pending", theirs.waiting].includes(ours.waiting)
  );
}

/** `refusal` is the reason that kube-limbo gave for leaving a pod of the first twin. */
export function compare(held: Observed, plain: Observed, refusal: Refusal | undefined): Verdict {
  const outcomes = { sidecar: outcomeOf(held), plain: outcomeOf(plain) };
  if (isOver(plain)) {
    if (isOver(held) && isDeepStrictEqual(outcomes.sidecar, outcomes.plain)) return { is: "agreed" };
    const isDue = refusal?.guard === "failure-policy" && refusal.why && mayBeRefused(held.twin.workload);
    if (isDue && isUnharmed(held, plain)) return { is: "refused", ...refusal };
  }
  return { is: "differed", ...outcomes, refusal };
}
