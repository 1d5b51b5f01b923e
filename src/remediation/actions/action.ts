import type { Cluster } from "../../cluster/cluster.js";
import type { RemediationConfig } from "../../config/remediation.js";
import type { Condition, Finding, PodContext } from "../../model/finding.js";
import type { Log } from "../../model/log.js";
import type { Pod } from "../../model/objects.js";
import type { Ending, Need, Remedy } from "../../model/remediation.js";
import type { Duration } from "../../model/time.js";

/** An action that policy asks for, on one pod. */
export interface Proposal {
  finding: Finding<Pod>;
  context: PodContext;
  remedy: Remedy;
  action: ActionDefinition;
  config: RemediationConfig;
}

/** A proposal that has passed every guard. Only the pipeline makes one, and never in a dry run. */
export interface Task extends Proposal {
  cluster: Cluster;
  log: Log;
  /** Aborts when the process is told to stop. */
  signal: AbortSignal;
  /** Aborts some seconds later, for work that must not be left half done. */
  hardStopSignal: AbortSignal;
}

/** Makes a quoted kubectl command for the user's cluster. */
export type Kubectl = (...words: readonly string[]) => string;

/**
 * All that the rest of the program asks about an action. Every field is required, so a new action cannot skip a guard.
 * `Receipt` is what `write` hands to `wait`.
 */
export interface ActionDefinition<Receipt = unknown> {
  name: string;
  /** What the account needs in each namespace where the action is enforced. */
  permissions: readonly Need[];

  /** The one condition that a rule may give it for, or "any". */
  condition: Condition | "any";
  /** A rule may list the `finalizers` that it is about. */
  takesFinalizers: boolean;
  /** It is never due sooner than this after the finding's `since`. */
  minimumAge: Duration;
  /** Why it makes no sense for this pod. */
  whyUnfit(proposal: Proposal): string | undefined;

  /** What it changes. An action on a Job ends all its pods, so the guards then ask about those and its CronJob. */
  target: "pod" | "job";
  /** It stops containers whatever they are doing. A main at work then needs `acceptRerun`, and the brake applies. */
  interruptsPod: boolean;
  /** The pod object goes, and with it the logs and the result. */
  removesPod: boolean;
  /** It sets the phase while containers still run. The node is then read and held, and the phase lock matters. */
  setsPhase: boolean;
  /** Whether the pod ends Failed with containers stopped by us, whose exit codes a `podFailurePolicy` would judge. */
  failsPod(proposal: Proposal): boolean;
  /** Any way, beyond what the answers above imply, in which it can make work run again. */
  whyRepeatsWork(proposal: Proposal): string | undefined;

  /** Makes the first write, with preconditions. It throws if the cluster refuses. */
  write(task: Task): Promise<Receipt>;
  /** Follows the action until its effect shows. */
  wait(task: Task, receipt: Receipt): Promise<Ending>;
  /** The same action as shell commands. */
  byHand(proposal: Proposal, kubectl: Kubectl): string[];
}
