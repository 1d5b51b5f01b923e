// Whether the admission policies that complete-pod relies on are installed, as far as reading them can show. Just
// before a completion, only a request that they deny counts as proof: see src/remediation/reservations.ts.
import { UserError } from "../model/errors.js";
import { fieldsAt, textAt, textsAt } from "../model/fields.js";
import { PHASE_LOCK_LABEL, RESERVATION_LABEL } from "../model/names.js";
import type { Cluster } from "./cluster.js";
import { hasStatus } from "./errors.js";
import { listObjects } from "./reads.js";

export type PolicyState = { is: "installed"; name: string } | { is: "absent" } | { is: "unknown"; why: string };

export const WITHOUT_PHASE_LOCK = "a busy kubelet can take back the phase, and a Job would run work twice";
export const TO_INSTALL_PHASE_LOCK = "kube-limbo manifest | kubectl apply -f -";

/** A policy holds nothing without a binding that denies. */
async function readPolicies(cluster: Cluster, label: string, wanted: number): Promise<PolicyState> {
  const labelSelector = `${label}=true`;
  try {
    const policies = await listObjects(cluster, "validatingadmissionpolicies", { labelSelector });
    const bindings = await listObjects(cluster, "validatingadmissionpolicybindings", { labelSelector });
    const denying = bindings
      .map((binding) => fieldsAt(binding, "spec"))
      .filter((spec) => textsAt(spec, "validationActions").includes("Deny"));
    const names = policies
      .map((policy) => textAt(fieldsAt(policy, "metadata"), "name"))
      .filter((policy) => denying.some((spec) => textAt(spec, "policyName") === policy));
    return names.length < wanted ? { is: "absent" } : { is: "installed", name: names.slice(0, wanted).join(" and ") };
  } catch (error) {
    // Before Kubernetes 1.30 there are no such policies. A gateway's 404 is no Status, and proves nothing.
    if (hasStatus(error, 404) && error.reason === "NotFound") return { is: "absent" };
    if (error instanceof UserError) return { is: "unknown", why: error.message };
    throw error;
  }
}

export function readPhaseLock(cluster: Cluster): Promise<PolicyState> {
  return readPolicies(cluster, PHASE_LOCK_LABEL, 1);
}

/** One admits only reservations to their namespace, and the other keeps them Pending. */
export function readReservationPolicies(cluster: Cluster): Promise<PolicyState> {
  return readPolicies(cluster, RESERVATION_LABEL, 2);
}
