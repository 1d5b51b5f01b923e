import type { Reason } from "../model/finding.js";

const NAMED: readonly Reason[] = [
  "StillRunning",
  "ContainerDied",
  "Overdue",
  "Queued",
  "Rejected",
  "Evicted",
  "Completed",
  "Errored",
];
/** These pods may still be working, or waiting on purpose, so a rule must name their reason. */
export function mustBeNamed(reason: Reason): boolean {
  return NAMED.includes(reason);
}
