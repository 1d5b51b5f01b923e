import { type Condition, type Finding, jobIn, type Owner, type PodContext } from "./finding.js";
import type { Job, Pod } from "./objects.js";
import type { Timestamp } from "./time.js";

/** Each action, with the one condition that a rule may give it for. */
export const ACTION_CONDITIONS = {
  "complete-pod": "main-terminated",
  "delete-pod": "any",
  "evict-pod": "any",
  "remove-finalizer": "any",
  "fail-job": "any",
  "stop-sidecars": "main-terminated",
  "fail-pod": "any",
} as const satisfies Record<string, Condition | "any">;
export type Action = keyof typeof ACTION_CONDITIONS;
export const ACTION_NAMES = Object.keys(ACTION_CONDITIONS) as readonly Action[];

export const TRIGGERS = ["alert", "watch"] as const;

export const MODES = ["disabled", "dry-run", "enforce"] as const;
export type Mode = (typeof MODES)[number];

export const OUTCOMES = ["done", "dry-run", "gone", "blocked", "failed"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const GUARD_NAMES = [
  "changed",
  "unconfirmed",
  "protected-pod",
  "opted-out",
  "debugging",
  "excluded-namespace",
  "not-allowed",
  "not-applicable",
  "not-due",
  "job-unknown",
  "uncounted",
  "unread",
  "rerun",
  "failure-policy",
  "next-run",
  "phase-lock",
  "node-room",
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

export interface Ending {
  outcome: Outcome;
  message: string;
  /** The requests of the pods that the action cleared, with `cpu` in cores and `memory` in bytes. */
  freed?: Record<string, number>;
}

/** How one try at an action ended. */
export type Result = ({ is: "refused" } & Refusal) | ({ is: "ended" } & Ending);

/** A permission. */
export interface Need {
  group: string;
  /** With its subresource, as in `pods/status`. */
  resource: string;
  verbs: readonly string[];
  /** What is lost without it, if the work goes on all the same. */
  optional?: string;
}

export function need(resource: string, verbs: readonly string[], optional?: string): Need {
  return { group: resource === "jobs" || resource === "cronjobs" ? "batch" : "", resource, verbs, optional };
}

export function unfinishedJobOf(context: PodContext): Job | undefined {
  const job = jobIn(context.job);
  return job?.outcome ? undefined : job;
}

/** What policy asks for. Guards may still refuse it. */
export interface Remedy {
  action: Action;
  dueAt: Timestamp;
  /** `default`, or the place of the rule in the configuration. */
  rule: string;
  finalizers: readonly string[];
  acceptRerun: boolean;
  /** Its rule is being tried out, so the action stays a dry run even where the namespace is enforced. */
  dryRun: boolean;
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

/** What an alert says: which owner to arm. */
export interface Hint {
  condition: string;
  namespace: string;
  owner: Owner;
  alert: { name: string | undefined; startsAt: string | undefined; fingerprint: string | undefined };
}

export interface ActionReport {
  at: Timestamp;
  /** When the pod's trouble began. */
  since?: Timestamp;
  namespace: string;
  name: string;
  owner: Owner;
  condition: string;
  action: Action;
  outcome: Outcome;
  message: string;
  freed?: Record<string, number>;
}

/** An action on the findings page. It has no outcome if the process that began it ended first. */
export interface RecentAction extends Omit<ActionReport, "outcome" | "freed"> {
  reason: string;
  team?: string | undefined;
  outcome?: Outcome | undefined;
}

export interface Pause {
  since: Timestamp;
  until: Timestamp | undefined;
  by: string;
  reason?: string | undefined;
}

export interface LastTry {
  at: Timestamp;
  outcome: Outcome | "refused";
  message: string;
}

export interface HeldNode {
  name: string;
  expiresAt: Timestamp;
}

/** What remediation shows of itself, in metrics and on the page. */
export interface RemediationStatus {
  mode: Mode;
  trigger: (typeof TRIGGERS)[number];
  enforceNamespaces: readonly string[] | undefined;
  /** The pause of all namespaces. */
  pause: Pause | undefined;
  /** The namespaces that are paused singly. */
  pausedNamespaces?: ReadonlyMap<string, Pause>;
  /** False if no alert can arrive. */
  webhookOpen?: boolean;
  /** How the last try at a pod that is still a finding ended. */
  lastTry?: (pod: Pod) => LastTry | undefined;
  /** Undefined while the shared budget cannot be read. */
  budgetRemaining: number | undefined;
  /** The nodes with a reservation, each with its earliest expiry. Undefined while reservations cannot be watched. */
  heldNodes?: readonly HeldNode[];
  /** Whether the cluster has the phase lock. Undefined where that cannot be known. */
  phaseLock?: boolean;
  /** Newest first. */
  recent: readonly RecentAction[];
}
