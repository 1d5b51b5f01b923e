import type { Cluster } from "../cluster/cluster.js";
import { ApiError } from "../cluster/errors.js";
import { sendForObject } from "../cluster/requests.js";
import { fieldsAt, textAt } from "../model/fields.js";
import { formatDuration, SECOND } from "../model/time.js";
import { type Check, ok, warning } from "./check.js";

const OLDEST_MINOR = 30;
const NEWEST_MINOR = 34;
const TESTED = `1.${OLDEST_MINOR} to 1.${NEWEST_MINOR}`;

/** Undefined where the server will not say, as before 1.28. A POST, but one that stores nothing. */
export async function whoAmI(cluster: Cluster): Promise<string | undefined> {
  const path = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
  const body = { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" };
  try {
    const review = await sendForObject(cluster, { method: "POST", path, body, timeout: 15 * SECOND });
    return textAt(fieldsAt(fieldsAt(review, "status"), "userInfo"), "username");
  } catch (error) {
    if (error instanceof ApiError && error.status !== 401) return undefined;
    throw error;
  }
}

export function checkVersion(gitVersion: string): Check {
  const minor = Number(/^v?1\.(\d+)/.exec(gitVersion)?.[1]);
  if (minor >= OLDEST_MINOR && minor <= NEWEST_MINOR)
    return ok("version", `${gitVersion}, within the tested ${TESTED}`);
  const fix = "Try each action in one namespace before you enforce it widely: complete-pod depends on the kubelet.";
  return warning("version", `${gitVersion} is outside the tested ${TESTED}`, fix);
}

/** The cluster's clock is known once it has answered a request. */
export function checkClock(cluster: Pick<Cluster, "now">): Check {
  const ahead = Date.now() - cluster.now();
  if (Math.abs(ahead) < SECOND) return ok("clock", "this machine agrees with the API server");
  return warning(
    "clock",
    `this machine is ${formatDuration(Math.abs(ahead))} ${ahead > 0 ? "ahead of" : "behind"} the API server`,
    "Synchronize the clocks. kube-limbo follows the API server's, but the alert rules use Prometheus's own.",
  );
}
