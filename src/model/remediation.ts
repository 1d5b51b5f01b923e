import type { Finding, Owner } from "./finding.js";
import type { Timestamp } from "./time.js";

export const ACTIONS = [
  "complete-pod",
  "delete-pod",
  "evict-pod",
  "remove-finalizer",
  "fail-job",
  "stop-sidecars",
] as const;
export type Action = (typeof ACTIONS)[number];

export const MODES = ["disabled", "dry-run", "enforce"] as const;
export type Mode = (typeof MODES)[number];

export const OUTCOMES = ["done", "dry-run", "gone", "blocked", "failed"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const GUARD_NAMES = [
  "changed",
  "unconfirmed",
  "protected-pod",
  "opted-out",
  "excluded-namespace",
  "not-allowed",
  "not-applicable",
  "not-due",
  "job-unknown",
  "uncounted",
  "rerun",
  "failure-policy",
  "kubelet-starting",
  "paused",
  "stale-data",
  "no-effect",
  "budget",
  "evidence",
] as const;
export type GuardName = (typeof GUARD_NAMES)[number];

export interface Refusal {
  guard: GuardName;
  why: string;
}

/** What policy asks for. Guards may still refuse it. */
export interface Remedy {
  action: Action;
  dueAt: Timestamp;
  /** `default`, or the place of the rule in the configuration. */
  rule: string;
  finalizers: readonly string[];
  acceptRerun: boolean;
}

export type Plan =
  | { is: "remedy"; remedy: Remedy }
  | { is: "forbidden"; remedy: Remedy; refusal: Refusal }
  | { is: "none"; why: string };

export interface PlannedFinding {
  finding: Finding;
  plan: Plan;
  /** It has an action, and that action's time has come. */
  due: boolean;
}

export function actionOf(plan: Plan): Action | null {
  return plan.is === "remedy" ? plan.remedy.action : null;
}

/** An alert's request to look at one owner's findings. */
export interface Hint {
  condition: string;
  namespace: string;
  owner: Owner;
  alert: { name: string | undefined; startsAt: string | undefined; fingerprint: string | undefined };
}

export interface ActionReport {
  at: Timestamp;
  namespace: string;
  name: string;
  owner: Owner;
  condition: string;
  action: Action;
  outcome: Outcome;
  message: string;
}

export interface Pause {
  since: Timestamp;
  until: Timestamp | undefined;
  by: string;
}

export interface HeldNode {
  name: string;
  expiresAt: Timestamp;
}

/** What remediation shows of itself, in metrics and on the page. */
export interface RemediationStatus {
  mode: Mode;
  enforceNamespaces: readonly string[] | undefined;
  pause: Pause | undefined;
  /** Undefined while the shared budget cannot be read. */
  budgetRemaining: number | undefined;
  /** The nodes that carry our taint. Undefined while nodes cannot be watched. */
  heldNodes?: readonly HeldNode[];
  /** Whether the cluster has the phase lock. Undefined where that cannot be known. */
  phaseLock?: boolean;
  /** Newest first. */
  recent: readonly ActionReport[];
}
