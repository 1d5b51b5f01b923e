import type { Cluster } from "../cluster/cluster.js";
import { ApiError, hasStatus } from "../cluster/errors.js";
import { listObjects, readObject, readVersion, whoAmI } from "../cluster/reads.js";
import { UserError } from "../model/errors.js";
import { inScope, type Scope } from "../model/feed.js";
import { fieldsAt, textAt } from "../model/fields.js";
import { pausesInForce } from "../model/shared-state.js";
import { formatDuration, formatTimestamp, SECOND } from "../model/time.js";
import { ConfigMapStore } from "../remediation/state-store.js";
import { attempt, type Check, failure, listed, ok, skipped, warning } from "./check.js";
import { checkHeldNodes, checkPhaseLock, checkReservations } from "./completion.js";
import { holdsNodes, type Install, namedToEnforce, selectsNamespaces, watchedIn } from "./needs.js";
import { checkPermissions } from "./permissions.js";

const OLDEST_MINOR = 30;
const NEWEST_MINOR = 34;
const TESTED = `1.${OLDEST_MINOR} to 1.${NEWEST_MINOR}`;

export async function identify(cluster: Cluster): Promise<{ user: string | undefined; version: string }> {
  const { gitVersion } = await readVersion(cluster);
  // Kubernetes before 1.28 does not name the user.
  const user = await whoAmI(cluster).catch((error) => {
    if (error instanceof ApiError && error.status !== 401) return undefined;
    throw error;
  });
  return { version: gitVersion, user };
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

async function checkNamespacesExist(cluster: Cluster, names: readonly string[]): Promise<Check> {
  const absent: string[] = [];
  const hidden: string[] = [];
  for (const name of names) {
    try {
      if (!(await readObject(cluster, "namespaces", { name }))) absent.push(name);
    } catch (error) {
      if (!hasStatus(error, 403)) throw error;
      hidden.push(name);
    }
  }
  if (absent.length > 0) {
    const fix = "Correct the name in --namespaces, remediation.enforceNamespaces or remediation.stateNamespace.";
    return failure("namespaces", `no such namespace: ${listed(absent)}`, fix);
  }
  if (hidden.length > 0) return skipped("namespaces", `you may not look up ${listed(hidden)}`);
  return ok("namespaces", `found ${listed(names)}`);
}

/** The namespaces that the exporter would watch, or none if they cannot be listed. */
async function listWatched(cluster: Cluster, scope: Scope): Promise<string[]> {
  const namespaces = await listObjects(cluster, "namespaces", {}).catch((error) => {
    if (error instanceof UserError) return [];
    throw error;
  });
  return namespaces
    .map((item) => textAt(fieldsAt(item, "metadata"), "name") ?? "")
    .filter((name) => inScope(scope, name));
}

export async function checkPause(cluster: Cluster, stateNamespace: string): Promise<Check[]> {
  const store = new ConfigMapStore(cluster, stateNamespace);
  try {
    const checks = pausesInForce(await store.readPauses(), cluster.now()).map(
      ([namespace, { since, until, by, reason }]) => {
        const end = until === undefined ? "it is resumed" : formatTimestamp(until);
        const found = `${namespace || "every namespace"} is paused by ${by}, from ${formatTimestamp(since)} until ${end}`;
        const resume = `kube-limbo resume${namespace && ` -n ${namespace}`} --state-namespace ${stateNamespace}`;
        return warning("pause", reason ? `${found}: ${reason}` : found, `Once its cause is gone, run: ${resume}`);
      },
    );
    return checks.length > 0 ? checks : [ok("pause", `none in ${store.where}`)];
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return [skipped("pause", `you may not read ${store.where}`)];
  }
}

/** Returns the watched namespaces, as far as they are known. */
export async function* checkCluster(
  cluster: Cluster,
  user: string | undefined,
  install: Install,
): AsyncGenerator<Check, readonly string[]> {
  const { remediation, scope } = install;
  const watched = watchedIn(scope);
  yield checkClock(cluster);
  // Only a namespace that needs a Role of its own has to exist.
  const withRoles = remediation && selectsNamespaces(remediation) ? [] : namedToEnforce(remediation);
  const named = [watched ?? [], withRoles, remediation?.stateNamespace ?? []].flat();
  if (named.length > 0) yield* await attempt("namespaces", () => checkNamespacesExist(cluster, [...new Set(named)]));
  yield* checkPermissions(cluster, user, install);
  if (remediation && holdsNodes(install) && !install.bringsPolicies) {
    yield await checkPhaseLock(cluster, remediation);
    yield* await attempt("reservations", () => checkReservations(cluster, remediation));
  } else if (holdsNodes(install)) yield ok("phase lock", "the chart installs it, and the reservations' namespace");
  if (remediation && (holdsNodes(install) || !watched)) {
    yield* await attempt("held nodes", () => checkHeldNodes(cluster, remediation.nodeHold.namespace));
  }
  return watched ?? (await listWatched(cluster, scope));
}
