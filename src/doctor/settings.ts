import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { readNamespace } from "../cluster/reads.js";
import type { RemediationConfig } from "../config/remediation.js";
import { inScope, type Scope } from "../model/feed.js";
import { type Check, failure, listed, ok, skipped, warning } from "./check.js";

const NAME = "configuration";

/** Settings that are valid, and still cannot do what they say. */
export function checkSettings(remediation: RemediationConfig, scope: Scope): Check[] {
  const { mode, enforceNamespaces = [], isExcluded, actions, rules } = remediation;
  const checks: Check[] = [];
  const refuse = (names: readonly string[], which: string, fix: string): void => {
    if (names.length > 0) checks.push(failure(NAME, `enforceNamespaces names ${listed(names)}, which ${which}`, fix));
  };
  refuse(
    enforceNamespaces.filter((name) => isExcluded(name)),
    "excludeNamespaces keeps untouched",
    "Take it out of remediation.enforceNamespaces or remediation.excludeNamespaces (by default kube-system).",
  );
  refuse(
    enforceNamespaces.filter((name) => !inScope(scope, name)),
    "is not watched",
    "Watch it (--namespaces, --namespaces-denylist), or take it out of remediation.enforceNamespaces.",
  );
  for (const { name, action } of rules) {
    if (action === "none" || actions.includes(action)) continue;
    const fix = `Add ${action} to remediation.actions, or change the rule.`;
    checks.push(failure(NAME, `${name} chooses ${action}, which remediation.actions does not allow`, fix));
  }
  if (mode === "enforce" && (remediation.enforceNamespaces?.length === 0 || actions.length === 0)) {
    const key = actions.length === 0 ? "actions" : "enforceNamespaces";
    const fix = `Fill remediation.${key}, or set the mode to dry-run.`;
    checks.push(warning(NAME, `the mode is enforce, but with an empty ${key} nothing is enforced`, fix));
  }
  return checks;
}

export async function checkNamespacesExist(cluster: Cluster, names: readonly string[]): Promise<Check> {
  const absent: string[] = [];
  const hidden: string[] = [];
  for (const name of names) {
    try {
      if (!(await readNamespace(cluster, name))) absent.push(name);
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
