// What a configuration would do to the cluster as it is now, before that configuration is installed.
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { listCluster } from "../cluster/list.js";
import type { Config } from "../config/config.js";
import { modeIn } from "../config/remediation.js";
import { type Scope, sourcesOf } from "../model/feed.js";
import type { Finding } from "../model/finding.js";
import type { Pod } from "../model/objects.js";
import { counted } from "../model/text.js";
import { ruleMatches } from "../policy/plan.js";
import { contextOf } from "../state/assess.js";
import { Store } from "../state/store.js";
import { type Check, listed, ok, skipped } from "./check.js";

interface Setting {
  config: Config;
  scope: Scope;
}

/** One list feeds every store, so that only the settings can make their findings differ. */
async function fill(cluster: Cluster, scopes: readonly Scope[], stores: readonly Store[]): Promise<void> {
  const only = scopes.every(({ only }) => only) ? [...new Set(scopes.flatMap(({ only = [] }) => only))] : undefined;
  const feeds = stores.map(({ feed }) => feed);
  await listCluster(
    cluster,
    sourcesOf(
      { only, except: [] },
      [...new Set(stores.flatMap(({ sources }) => sources.map(({ readable }) => readable)))].filter(({ kind }) => kind),
    ),
    {
      beginList(source) {
        const listings = feeds.map((feed) => feed.beginList(source));
        return {
          add: (object) => listings.forEach((listing) => void listing.add(object)),
          commit: () => listings.forEach((listing) => void listing.commit()),
        };
      },
      apply: () => undefined,
      synced: () => undefined,
      failed: () => undefined,
    },
  );
  for (const store of stores) store.sweep();
}

export function checkRuleMatches(store: Store, config: Config): Check[] {
  const { rules } = config.remediation;
  const matchingRules = [...store.findings()]
    .map(({ finding }) => finding)
    .filter((finding): finding is Finding<Pod> => finding.object.kind === "Pod")
    .map((finding) => {
      const context = contextOf(store.situationOf(finding.object), config);
      return rules.filter((rule) => ruleMatches(rule, finding, context));
    });
  return rules.map((rule) => {
    const matched = matchingRules.filter((matching) => matching.includes(rule));
    const taken = matched.filter(([first]) => first !== rule).length;
    const rest = taken > 0 ? `, but an earlier rule takes ${taken}` : "";
    return ok("rule", `${rule.name} (${rule.action}) matches ${counted(matched.length, "finding")} now${rest}`);
  });
}

/** Each finding's plan in a few words, by the name of its object. */
function plansIn(store: Store, { remediation }: Config): Map<string, string> {
  return new Map(
    [...store.findings()].map(({ finding: { object }, plan, due }) => {
      const name = `${object.namespace}/${object.name}${object.kind === "Pod" ? "" : ` (${object.kind})`}`;
      if (plan.is !== "remedy") return [name, "no action"];
      const mode = modeIn(remediation, object.namespace, store.namespaces.get(object.namespace)?.labels, plan.remedy);
      return [name, `${plan.remedy.action} ${due ? "now" : "later"} (${mode})`];
    }),
  );
}

export function summarizePlans(store: Store, config: Config): Check[] {
  const plans = [...plansIn(store, config)];
  if (plans.length === 0) return [ok("plans", "there are no findings")];
  return [...new Set(plans.map(([, plan]) => plan))].sort().map((plan) => {
    const names = plans.flatMap(([name, each]) => (each === plan ? name : []));
    return ok("plans", `${plan} for ${counted(names.length, "finding")}: ${listed(names)}`);
  });
}

function checkDifferences(installed: Map<string, string>, proposed: Map<string, string>): Check[] {
  const changes = new Map<string, string[]>();
  for (const name of new Set([...installed.keys(), ...proposed.keys()])) {
    const [before, after] = [installed, proposed].map((plans) => plans.get(name) ?? "no finding");
    if (before === after) continue;
    const change = `from ${before} to ${after}`;
    const names = changes.get(change) ?? [];
    changes.set(change, names);
    names.push(name);
  }
  if (changes.size === 0) return [ok("plans", "none differs from the installed configuration's")];
  return [...changes].map(([change, names]) => ok("plans", `${names.length} would change ${change}: ${listed(names)}`));
}

export async function checkPlans(
  cluster: Cluster,
  proposed: Setting,
  installed: Setting | undefined,
): Promise<Check[]> {
  if (!installed && proposed.config.remediation.rules.length === 0) return [];
  const now = cluster.now();
  const storeFor = (setting: Setting) => new Store({ ...setting, origin: "list", clock: () => now });
  const [after, before] = [storeFor(proposed), installed && storeFor(installed)];
  try {
    await fill(cluster, [proposed.scope, (installed ?? proposed).scope], before ? [after, before] : [after]);
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return [skipped("plans", error.message)];
  }
  const matches = checkRuleMatches(after, proposed.config);
  if (!installed || !before) return matches;
  return [...matches, ...checkDifferences(plansIn(before, installed.config), plansIn(after, proposed.config))];
}
