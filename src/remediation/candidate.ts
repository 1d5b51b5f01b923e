import { createHash } from "node:crypto";
import { type Finding, ownerKeyOf } from "../model/finding.js";
import { keyOf, type Pod } from "../model/objects.js";
import type { PlannedFinding } from "../model/remediation.js";
import type { Timestamp } from "../model/time.js";
import type { ActionDefinition } from "./actions/action.js";
import { actionNamed } from "./actions/index.js";

/** A finding and the action that policy asks for, as they were last known. */
export interface Candidate {
  finding: Finding<Pod>;
  action: ActionDefinition;
  dueAt?: Timestamp;
  dryRun?: boolean;
  /** Set for a completion that was begun earlier. Without `record`, whoever began it keeps its evidence. */
  resuming?: { record: boolean };
}

/** A forbidden action makes a candidate too, so that its refusal is told. */
export function candidateOf({ finding, plan }: PlannedFinding): Candidate | undefined {
  if (plan.is === "none" || finding.object.kind !== "Pod") return undefined;
  return {
    finding: finding as Finding<Pod>,
    action: actionNamed(plan.remedy.action),
    dueAt: plan.remedy.dueAt,
    dryRun: plan.remedy.dryRun,
  };
}

export function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, 12);
}

export function ownerDigestOf(finding: Finding): string {
  return digestOf(ownerKeyOf(finding));
}

/** A dump trimmed by hand may have no UIDs. */
export function podIdOf(pod: Pod): string {
  return pod.uid || keyOf(pod);
}

/** Names what an action changes, so that several pods of one Job make one action on that Job. */
export function targetOf({ finding: { object: pod }, action }: Candidate): string {
  return `${action.name}/${action.target === "job" ? pod.controller?.uid : podIdOf(pod)}`;
}
