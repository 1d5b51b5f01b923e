import { withRetries } from "../cluster/backoff.js";
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { mayI, type Permission } from "../cluster/reads.js";
import { getIfPresent, sendForObject } from "../cluster/requests.js";
import { UserError } from "../model/errors.js";
import { fieldsAt, flagAt } from "../model/fields.js";
import { isNamespaceName, isObjectName } from "../model/names.js";
import { type Need, TO_ACT } from "../policy/permissions.js";
import { type Check, CheckError, failure, failureOf, listed, ok, skipped, warning } from "./check.js";
import { toApplyManifest } from "./completion.js";
import {
  enforcedIn,
  type Install,
  type Namespaces,
  namedToEnforce,
  needsToRemediate,
  needsToWatch,
  type PlacedNeed,
  RESERVING,
} from "./needs.js";

const EXTRAS = "extra rights";
const WRONG_ACCOUNT = "If this is not the exporter's account, name that one with --service-account.";
const LEAVE_PATCH =
  "Leave it, unless an admission policy confines this account: patch would also let it change a pod's image.";

export type ServiceAccount = NonNullable<Install["serviceAccount"]>;

/** Whose permissions are checked. */
interface Account {
  name: string;
  serviceAccount?: ServiceAccount;
  may(permission: Permission): Promise<boolean>;
}

export function serviceAccountOf(text: string): ServiceAccount {
  const [namespace = "", name = "", ...rest] = text.split("/");
  if (rest.length === 0 && isNamespaceName(namespace) && isObjectName(name)) return { namespace, name };
  throw new UserError(`--service-account: "${text}" is not NAMESPACE/NAME`);
}

/** Asks by SubjectAccessReview, which stores nothing and needs no token of the account. */
function otherAccount(cluster: Cluster, { namespace, name }: ServiceAccount): Account {
  const user = `system:serviceaccount:${namespace}:${name}`;
  const groups = ["system:serviceaccounts", `system:serviceaccounts:${namespace}`, "system:authenticated"];
  const path = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
  const may = async (resourceAttributes: Permission): Promise<boolean> => {
    const spec = { user, groups, resourceAttributes };
    const body = { apiVersion: "authorization.k8s.io/v1", kind: "SubjectAccessReview", spec };
    try {
      const review = await withRetries(() => sendForObject(cluster, { method: "POST", path, body }));
      return flagAt(fieldsAt(review, "status"), "allowed");
    } catch (error) {
      if (!hasStatus(error, 403)) throw error;
      const fix = "Ask an administrator to run this, or run doctor in the exporter's pod without --service-account.";
      throw new CheckError(error.message, fix);
    }
  };
  return { name: user, serviceAccount: { namespace, name }, may };
}

/** A review answers for any name, so a misspelt account would only seem to lack everything. */
async function checkAccountExists(cluster: Cluster, { namespace, name }: ServiceAccount): Promise<Check> {
  const shown = `ServiceAccount ${namespace}/${name}`;
  try {
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}`;
    if (await withRetries(() => getIfPresent(cluster, { path }))) return ok("account", shown);
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return ok("account", `${shown}, which you may not look up`);
  }
  return failure("account", `there is no ${shown}`, `Find its name: kubectl get serviceaccounts -n ${namespace}`);
}

function where(namespaces: Namespaces): string {
  return namespaces ? `in ${listed(namespaces)}` : "in all namespaces";
}

function nameOf({ group, resource }: Need): string {
  return group ? `${resource}.${group}` : resource;
}

function may(account: Account, need: Need, verb: string, namespace?: string, name?: string): Promise<boolean> {
  const [resource = "", subresource] = need.resource.split("/");
  return account.may({ verb, group: need.group, resource, subresource, namespace, name });
}

/** The namespaces that need the verb and deny it. It asks cluster-wide first, to save a request for each namespace. */
async function deniedIn(account: Account, need: PlacedNeed, verb: string): Promise<Namespaces> {
  if (await may(account, need, verb)) return [];
  const denied: string[] = [];
  for (const namespace of need.namespaces ?? []) {
    if (!(await may(account, need, verb, namespace, need.objectIn?.(namespace)))) denied.push(namespace);
  }
  return need.namespaces && denied;
}

async function checkNeed(account: Account, need: PlacedNeed): Promise<Check> {
  const { group, resource, purpose, optional, clusterScoped } = need;
  const answers = await Promise.all(need.verbs.map((verb) => deniedIn(account, need, verb)));
  const verbs = need.verbs.filter((_, index) => answers[index]?.length !== 0).join(", ");
  const what = (namespaces: Namespaces): string => nameOf(need) + (clusterScoped ? "" : ` ${where(namespaces)}`);
  if (!verbs) return ok("permission", `${need.verbs.join(", ")} ${what(need.namespaces)}, for ${purpose}`);

  const denied = need.namespaces && answers.flatMap((namespaces) => namespaces ?? []);
  const setting = purpose === "watching" ? "--namespaces" : "remediation.enforceNamespaces";
  const how = denied ? "Role there" : `ClusterRole${clusterScoped ? "" : `, or name the namespaces in ${setting}`}`;
  const grant = `Grant ${account.name} {apiGroups: ["${group}"], resources: [${resource}], verbs: [${verbs}]} by a ${how}.`;
  // The right to create pods is safe only with the manifest's policies.
  const grantee = account.serviceAccount ?? { namespace: "NAMESPACE", name: "NAME" };
  const fix = purpose === RESERVING ? toApplyManifest(denied?.[0] ?? "", grantee) : grant;
  // The chart withholds this right on purpose wherever it has no admission policy.
  const advice = resource === "pods" && verbs === "patch" ? LEAVE_PATCH : fix;
  if (need.beyondRoles) return skipped("permission", `cannot ${verbs} ${what(denied)}, so ${optional}`);
  if (optional) return warning("permission", `cannot ${verbs} ${what(denied)}, so ${optional}`, advice);
  return failure("permission", `cannot ${verbs} ${what(denied)}, for ${purpose}`, fix);
}

/** Those of the rights that the account holds, cluster-wide or in one of these namespaces. */
async function held(account: Account, needs: readonly Need[], namespaces: readonly string[]): Promise<string[]> {
  const rights = new Map(
    needs.flatMap((need) => need.verbs.map((verb) => [`${verb} ${nameOf(need)}`, { need, verb }])),
  );
  const found = [...rights].map(async ([right, { need, verb }]): Promise<string[]> => {
    if (verb === "get") return [];
    if (await may(account, need, verb)) return [`${right} ${where(undefined)}`];
    const allowed: string[] = [];
    for (const namespace of namespaces) if (await may(account, need, verb, namespace)) allowed.push(namespace);
    return allowed.length > 0 ? [`${right} ${where(allowed)}`] : [];
  });
  return (await Promise.all(found)).flat();
}

async function checkExtras(account: Account, install: Install): Promise<Check[]> {
  const { remediation, scope } = install;
  const named = [...new Set([...(scope.only ?? []), ...namedToEnforce(remediation)])];
  const checks: Check[] = [];
  const [sweeping] = await held(account, [{ group: "", resource: "pods", verbs: ["deletecollection"] }], named);
  if (sweeping) {
    const fix = `Take it away: kube-limbo never uses it, and with it one request deletes every pod. ${WRONG_ACCOUNT}`;
    checks.push(warning(EXTRAS, `may ${sweeping}`, fix));
  }

  if (await may(account, { group: "", resource: "nodes", verbs: [] }, "patch")) {
    checks.push(warning(EXTRAS, "may patch nodes", `Take it away: kube-limbo writes to no node. ${WRONG_ACCOUNT}`));
  }

  const enforced = remediation && enforcedIn(install);
  const untouched = named.filter((name) => !enforced?.includes(name));
  const writes = enforced ? await held(account, Object.values(TO_ACT).flat(), untouched) : [];
  if (writes.length > 0) {
    const why =
      remediation?.mode === "enforce" ? "only some namespaces are enforced" : `the mode is ${remediation?.mode}`;
    const fix = `Grant writes only where the mode is enforce, or pass the exporter's --config. ${WRONG_ACCOUNT}`;
    checks.push(warning(EXTRAS, `${why}, yet it may ${writes.join("; ")}`, fix));
  }
  if (checks.length > 0) return checks;
  return [
    ok(
      EXTRAS,
      `no deletecollection on pods, no patch on nodes${enforced ? ", and no action's writes in a dry run" : ""}`,
    ),
  ];
}

export async function* checkPermissions(
  cluster: Cluster,
  user: string | undefined,
  install: Install,
): AsyncGenerator<Check> {
  const { remediation, scope, serviceAccount } = install;
  const account: Account = serviceAccount
    ? otherAccount(cluster, serviceAccount)
    : { name: user ?? "this user", may: (permission) => mayI(cluster, permission) };
  try {
    const exists = serviceAccount
      ? await checkAccountExists(cluster, serviceAccount)
      : ok("account", "your own; check the exporter's with --service-account NAMESPACE/NAME");
    yield exists;
    if (exists.status === "FAIL") return yield skipped("permission", "there is no account to check");
    for (const need of [...needsToWatch(scope, install.otherResources), ...needsToRemediate(install)])
      yield await checkNeed(account, need);
    if (!remediation) yield skipped("permission", "what remediation needs depends on the configuration");
    yield* await checkExtras(account, install);
  } catch (error) {
    yield failureOf("permission", error);
  }
}
