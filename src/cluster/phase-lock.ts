import { UserError } from "../model/errors.js";
import { fieldsAt, textAt, textsAt } from "../model/fields.js";
import { PHASE_LOCK_LABEL } from "../model/names.js";
import type { Cluster } from "./cluster.js";
import { hasStatus } from "./errors.js";
import { listObjects } from "./reads.js";

export type PhaseLock = { is: "installed"; name: string } | { is: "absent" } | { is: "unknown"; why: string };

export const WITHOUT_PHASE_LOCK = "a busy kubelet can undo complete-pod, and on rare occasions a Job runs work twice";
export const TO_INSTALL_PHASE_LOCK = "kubectl apply -f deploy/manifests/phase-lock.yaml, in kube-limbo's checkout";

const labelSelector = `${PHASE_LOCK_LABEL}=true`;

/** A policy holds nothing without a binding that denies. */
export async function readPhaseLock(cluster: Cluster): Promise<PhaseLock> {
  try {
    const policies = await listObjects(cluster, "validatingadmissionpolicies", { labelSelector });
    const bindings = await listObjects(cluster, "validatingadmissionpolicybindings", { labelSelector });
    const denying = bindings
      .map((binding) => fieldsAt(binding, "spec"))
      .filter((spec) => textsAt(spec, "validationActions").includes("Deny"));
    const name = policies
      .map((policy) => textAt(fieldsAt(policy, "metadata"), "name"))
      .find((policy) => denying.some((spec) => textAt(spec, "policyName") === policy));
    return name === undefined ? { is: "absent" } : { is: "installed", name };
  } catch (error) {
    // Before Kubernetes 1.30 there are no such policies. A gateway's 404 is no Status, and proves nothing.
    if (hasStatus(error, 404) && error.reason === "NotFound") return { is: "absent" };
    if (error instanceof UserError) return { is: "unknown", why: error.message };
    throw error;
  }
}

export function warningAbout(lock: PhaseLock): string | undefined {
  if (lock.is === "installed") return undefined;
  return lock.is === "absent"
    ? `this cluster has no phase lock, so ${WITHOUT_PHASE_LOCK}. To add it, run ${TO_INSTALL_PHASE_LOCK}`
    : `cannot see whether this cluster has the phase lock, without which ${WITHOUT_PHASE_LOCK}: ${lock.why}`;
}
