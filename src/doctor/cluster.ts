import type { Cluster } from "../cluster/cluster.js";
import { listItems, PAGE_SIZE } from "../cluster/collection.js";
import { readVersion } from "../cluster/reads.js";
import { collectionPath } from "../cluster/resources.js";
import type { RemediationConfig } from "../config/remediation.js";
import { UserError } from "../model/errors.js";
import { inScope, type Scope } from "../model/feed.js";
import { fieldsAt, textAt } from "../model/fields.js";
import { SECOND } from "../model/time.js";
import { checkAccountExists, otherAccount, ownAccount, type ServiceAccount } from "./account.js";
import { checkClock, checkVersion, whoAmI } from "./api-server.js";
import { attempt, type Check, failureOf, ok, skipped } from "./check.js";
import { needsToRemediate, needsToWatch, watchedIn } from "./needs.js";
import { checkExtras, checkNeed } from "./permissions.js";
import { checkPhaseLock, completesPods } from "./phase-lock.js";
import { checkNamespacesExist } from "./settings.js";

export interface ClusterQuestion {
  /** Undefined if the configuration cannot be read. */
  remediation: RemediationConfig | undefined;
  scope: Scope;
  serviceAccount: ServiceAccount | undefined;
  /** Of the ConfigMap that holds the budget. */
  stateName: string;
}

async function* checkPermissions(
  cluster: Cluster,
  user: string | undefined,
  { remediation, scope, serviceAccount, stateName }: ClusterQuestion,
): AsyncGenerator<Check> {
  if (serviceAccount) {
    const exists = await attempt("account", () => checkAccountExists(cluster, serviceAccount));
    yield exists;
    if (exists.status === "FAIL") return yield skipped("permission", "there is no account to check");
  } else {
    yield ok("account", "your own; check the exporter's with --service-account NAMESPACE/NAME");
  }
  const account = serviceAccount ? otherAccount(cluster, serviceAccount) : ownAccount(cluster, user);
  const namespace = remediation?.stateNamespace ?? serviceAccount?.namespace ?? cluster.ownNamespace ?? "default";
  const toRemediate = remediation ? needsToRemediate(remediation, scope, { namespace, name: stateName }) : [];
  try {
    for (const need of [...needsToWatch(scope), ...toRemediate]) yield await checkNeed(account, need);
    if (!remediation) yield skipped("permission", "what remediation needs depends on the configuration");
    yield* await checkExtras(account, remediation, scope);
  } catch (error) {
    yield failureOf("permission", error);
  }
}

/** The namespaces that the exporter would watch, or none if they cannot be listed. */
async function listWatched(cluster: Cluster, scope: Scope): Promise<string[]> {
  const names: string[] = [];
  const collection = { cluster, path: collectionPath("namespaces", undefined), selectors: {} };
  try {
    await listItems(
      collection,
      { limit: PAGE_SIZE },
      (item) => names.push(textAt(fieldsAt(item, "metadata"), "name") ?? ""),
      15 * SECOND,
    );
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  return names.filter((name) => inScope(scope, name));
}

/** Returns the watched namespaces, as far as they are known. */
export async function* checkCluster(
  connect: () => Promise<Cluster>,
  question: ClusterQuestion,
): AsyncGenerator<Check, readonly string[]> {
  const { remediation, scope } = question;
  const watched = watchedIn(scope);
  let cluster: Cluster | undefined;
  try {
    const open = await connect();
    cluster = open;
    const { gitVersion } = await readVersion(open);
    const user = await whoAmI(open);
    yield ok("connection", `${open.server}, as ${user ?? "a user that it does not name"}`);
    yield checkVersion(gitVersion);
    yield checkClock(open);
    const named = new Set(
      [watched ?? [], remediation?.enforceNamespaces ?? [], remediation?.stateNamespace ?? []].flat(),
    );
    if (named.size > 0) yield await attempt("namespaces", () => checkNamespacesExist(open, [...named]));
    yield* checkPermissions(open, user, question);
    if (remediation && completesPods(remediation, scope)) yield await checkPhaseLock(open);
    return watched ?? (await listWatched(open, scope));
  } catch (error) {
    yield failureOf("connection", error, "Pass the --kubeconfig and --context with which `kubectl version` works.");
    yield skipped("permission", "no connection");
    return watched ?? [];
  } finally {
    cluster?.close();
  }
}
