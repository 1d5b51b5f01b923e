import type { RemediationConfig } from "../config/remediation.js";
import type { Scope } from "../model/feed.js";
import { type Need, TO_ACT } from "../remediation/permissions.js";
import type { Account } from "./account.js";
import { type Check, failure, listed, ok, warning } from "./check.js";
import { enforcedIn, type Namespaces, type PlacedNeed } from "./needs.js";

const EXTRAS = "extra rights";
const WRONG_ACCOUNT = "If this is not the exporter's account, name that one with --service-account.";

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

/** Where, of the places that need it, the verb is denied. One question settles a cluster-wide grant. */
async function deniedIn(account: Account, need: PlacedNeed, verb: string): Promise<Namespaces> {
  if (await may(account, need, verb)) return [];
  const denied: string[] = [];
  for (const namespace of need.namespaces ?? []) {
    if (!(await may(account, need, verb, namespace, need.objectIn?.(namespace)))) denied.push(namespace);
  }
  return need.namespaces && denied;
}

export async function checkNeed(account: Account, need: PlacedNeed): Promise<Check> {
  const answers = await Promise.all(need.verbs.map((verb) => deniedIn(account, need, verb)));
  const verbs = need.verbs.filter((_, index) => answers[index]?.length !== 0).join(", ");
  const purpose = `for ${need.purposes.join(", ")}`;
  if (!verbs) return ok("permission", `${need.verbs.join(", ")} ${nameOf(need)} ${where(need.namespaces)}, ${purpose}`);

  const denied = need.namespaces && answers.flatMap((namespaces) => namespaces ?? []);
  const found = `cannot ${verbs} ${nameOf(need)} ${where(denied)}`;
  const rule = `{apiGroups: ["${need.group}"], resources: [${need.resource}], verbs: [${verbs}]}`;
  const narrower = need.purposes.includes("watching") ? "--namespaces" : "remediation.enforceNamespaces";
  const fix = denied
    ? `Grant ${account.name} ${rule} by a Role there.`
    : `Grant ${account.name} ${rule} by a ClusterRole, or name the namespaces in ${narrower}.`;
  if (need.optional) return warning("permission", `${found}, so ${need.optional}`, fix);
  return failure("permission", `${found}, ${purpose}`, fix);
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

export async function checkExtras(
  account: Account,
  remediation: RemediationConfig | undefined,
  scope: Scope,
): Promise<Check[]> {
  const named = [...new Set([...(scope.only ?? []), ...(remediation?.enforceNamespaces ?? [])])];
  const checks: Check[] = [];
  const [sweeping] = await held(account, [{ group: "", resource: "pods", verbs: ["deletecollection"] }], named);
  if (sweeping) {
    const fix = `Take it away: kube-limbo never uses it, and with it one request deletes every pod. ${WRONG_ACCOUNT}`;
    checks.push(warning(EXTRAS, `may ${sweeping}`, fix));
  }

  const enforced = remediation && enforcedIn(remediation, scope);
  const untouched = named.filter((name) => !enforced?.includes(name));
  const writes = enforced ? await held(account, Object.values(TO_ACT).flat(), untouched) : [];
  if (writes.length > 0) {
    const why =
      remediation?.mode === "enforce" ? "only some namespaces are enforced" : `the mode is ${remediation?.mode}`;
    const fix = `Grant writes only where the mode is enforce, or pass the exporter's --config. ${WRONG_ACCOUNT}`;
    checks.push(warning(EXTRAS, `${why}, yet it may ${writes.join("; ")}`, fix));
  }
  if (checks.length > 0) return checks;
  return [ok(EXTRAS, `no deletecollection on pods${enforced ? ", and no action's writes in a dry run" : ""}`)];
}
