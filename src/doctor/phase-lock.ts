import type { Cluster } from "../cluster/cluster.js";
import { readPhaseLock, TO_INSTALL_PHASE_LOCK, WITHOUT_PHASE_LOCK } from "../cluster/phase-lock.js";
import type { RemediationConfig } from "../config/remediation.js";
import type { Scope } from "../model/feed.js";
import { type Check, ok, skipped, warning } from "./check.js";
import { enforcedIn } from "./needs.js";

const NAME = "phase lock";

export function completesPods(remediation: RemediationConfig, scope: Scope): boolean {
  return remediation.actions.includes("complete-pod") && enforcedIn(remediation, scope)?.length !== 0;
}

export async function checkPhaseLock(cluster: Cluster): Promise<Check> {
  const lock = await readPhaseLock(cluster);
  if (lock.is === "installed") return ok(NAME, `${lock.name} holds the phase that complete-pod sets`);
  if (lock.is === "unknown") return skipped(NAME, lock.why);
  const fix = `Have an administrator run ${TO_INSTALL_PHASE_LOCK}`;
  return warning(NAME, `none is installed, so ${WITHOUT_PHASE_LOCK}`, fix);
}
