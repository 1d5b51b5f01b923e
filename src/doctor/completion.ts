// What complete-pod needs of the cluster, and what it may have left there.
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { readPhaseLock, readReservationPolicies } from "../cluster/phase-lock.js";
import { listObjects, readObject } from "../cluster/reads.js";
import type { RemediationConfig } from "../config/remediation.js";
import { type Fields, fieldsAt, textAt } from "../model/fields.js";
import { EXPIRY_ANNOTATION, RESERVATION_LABEL, RESERVATION_NAMESPACE } from "../model/names.js";
import { counted } from "../model/text.js";
import { SECOND } from "../model/time.js";
import { type Check, failure, listed, ok, skipped, warning } from "./check.js";

/** The kubelet repeats its report every 10 seconds, and the first one after the expiry frees the room. */
const EXPIRY_MARGIN = 30 * SECOND;

/** The command that installs what completion needs, and lets the account reserve if one is given. */
export function toApplyManifest(namespace: string, account?: { namespace: string; name: string }): string {
  const flags = [
    account ? ` --service-account ${account.namespace}/${account.name}` : "",
    namespace === RESERVATION_NAMESPACE ? "" : ` --reservation-namespace ${namespace}`,
  ];
  return `Have an administrator run: kube-limbo manifest${flags.join("")} | kubectl apply -f -`;
}

export async function checkPhaseLock(cluster: Cluster, { nodeHold }: RemediationConfig): Promise<Check> {
  const lock = await readPhaseLock(cluster);
  if (lock.is === "installed") return ok("phase lock", `${lock.name} holds the phase that complete-pod sets`);
  if (lock.is === "unknown") return skipped("phase lock", lock.why);
  return failure("phase lock", "none is installed, so complete-pod is refused", toApplyManifest(nodeHold.namespace));
}

export async function checkReservations(cluster: Cluster, remediation: RemediationConfig): Promise<Check> {
  const { namespace } = remediation.nodeHold;
  const lacks = (what: string): Check =>
    remediation.acceptUnheldNode
      ? warning("reservations", `${what}, so a full node may reject waiting pods`, toApplyManifest(namespace))
      : failure("reservations", `${what}, so complete-pod is refused`, toApplyManifest(namespace));
  try {
    if (!(await readObject(cluster, "namespaces", { name: namespace })))
      return lacks(`there is no namespace ${namespace}`);
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return skipped("reservations", `you may not look up the namespace ${namespace}`);
  }
  const policies = await readReservationPolicies(cluster);
  if (policies.is === "installed")
    return ok("reservations", `the namespace ${namespace} and two policies are installed`);
  return policies.is === "unknown"
    ? skipped("reservations", policies.why)
    : lacks("their two policies are not installed");
}

export async function checkHeldNodes(cluster: Cluster, namespace: string): Promise<Check> {
  const nodeOf = (pod: Fields): string => textAt(fieldsAt(pod, "spec"), "nodeName") ?? "";
  const expiryOf = (pod: Fields): number =>
    Date.parse(textAt(fieldsAt(fieldsAt(pod, "metadata"), "annotations"), EXPIRY_ANNOTATION) ?? "");
  const labelSelector = `${RESERVATION_LABEL}=true`;
  try {
    const isPending = (pod: Fields): boolean => textAt(fieldsAt(pod, "status"), "phase") === "Pending";
    const holding = await listObjects(cluster, "pods", { namespace, labelSelector }, isPending);
    const overdue = holding.filter((pod) => !(expiryOf(pod) + EXPIRY_MARGIN > cluster.now())).map(nodeOf);
    const held = counted(new Set(holding.map(nodeOf)).size, "node");
    if (overdue.length === 0) return ok("held nodes", `${held} with a reservation, none past its expiry`);
    return failure(
      "held nodes",
      `a reservation past its expiry still takes room on ${listed(overdue)}`,
      `That node's kubelet is not reporting: bring it back. To see them, run: kubectl get pods -n ${namespace} -o wide`,
    );
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return skipped("held nodes", `you may not list pods in ${namespace}`);
  }
}
