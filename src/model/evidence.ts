import type { Fields } from "./fields.js";
import type { Owner } from "./finding.js";
import type { Action, Hint, Outcome } from "./remediation.js";

export const EVIDENCE_VERSION = 1;

/** What is known of a pod just before an action. Stored as JSON: later releases must go on reading version 1. */
export interface Evidence {
  version: typeof EVIDENCE_VERSION;
  at: string;
  namespace: string;
  name: string;
  uid: string;
  owner: Owner;
  /** The namespace's team at the time, since the namespace may be gone when the hours are counted. */
  team?: string;
  condition: string;
  reason: string;
  since: string;
  detail: string;
  action: Action;
  rule: string;
  trigger: Trigger;
  platform?: string;
  runId?: string;
  /** Redacted. Its `status` holds the containers' states. */
  manifest?: Fields;
  events: { type: string; reason: string; message: string; count: number; lastSeen?: string }[];
  /** What could not be read, and why. */
  gaps: string[];
  /** By container; only in the evidence folder. */
  logs?: Record<string, string>;
  /** Absent if the process ended before the effect was seen. */
  outcome?: Outcome;
  message?: string;
  freed?: Record<string, number>;
}

/** An action in `history -o json` and `/api/history`. Fields are only ever added. */
export type HistoryEntry = Omit<Evidence, "version" | "manifest" | "events" | "gaps" | "logs">;

/** What an Event still tells of an action that the cluster accepted. */
export interface EventEntry extends Omit<HistoryEntry, "rule" | "trigger" | "outcome"> {
  source: "event";
  outcome?: undefined;
}

export type Trigger = { by: "alert"; alert: Hint["alert"] } | { by: "fix"; user: string } | { by: "watch" | "resume" };
