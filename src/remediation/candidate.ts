import { type Finding, ownerKeyOf } from "../model/finding.js";
import { keyOf, type Pod } from "../model/objects.js";
import type { Action, PlannedFinding } from "../model/remediation.js";
import { digestOf } from "./ledger.js";

/** A finding and the action that policy asks for, as they were last known. */
export interface Candidate {
  finding: Finding<Pod>;
  action: Action;
}

/** A forbidden action makes a candidate too, so that its refusal is told. */
export function candidateOf({ finding, plan }: PlannedFinding): Candidate | undefined {
  if (plan.is === "none" || finding.object.kind !== "Pod") return undefined;
  return { finding: finding as Finding<Pod>, action: plan.remedy.action };
}

export function ownerDigestOf(finding: Finding): string {
  return digestOf(ownerKeyOf(finding));
}

/** A dump trimmed by hand may have no UIDs. */
export function podIdOf(pod: Pod): string {
  return pod.uid || keyOf(pod);
}

/** What an action changes: several pods of one Job make one `fail-job`. */
export function targetOf({ finding, action }: { finding: { object: Pod }; action: Action }): string {
  const pod = finding.object;
  return `${action}/${action === "fail-job" ? pod.controller?.uid : podIdOf(pod)}`;
}
