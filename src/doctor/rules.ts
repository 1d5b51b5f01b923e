import { load } from "js-yaml";
import { readShipped } from "../files/shipped.js";
import { POD_REASONS } from "../model/finding.js";
import type { StringMap } from "../model/objects.js";
import { counted } from "../model/text.js";
import { type Check, failure, listed, ok, skipped, warning } from "./check.js";

export const REMEDIATE = "LimboRemediate";
/** Stands for the watched namespaces when their names are not known. */
export const ANY_NAMESPACE = "any-namespace";
const RULES_FILE = "rules/kube-limbo.rules.yml";

interface ShippedRule {
  alert?: string;
  record?: string;
  labels?: StringMap;
  annotations?: StringMap;
}

interface LoadedRule {
  name: string;
  health: string;
  lastError?: string;
  labels?: StringMap | null;
}

/** What is known of the labels that our alerts will carry. */
export interface AlertSources {
  /** Prometheus's external labels, and the `cluster`. */
  common: StringMap;
  namespaces: readonly { namespace: string; team?: string | undefined }[];
  /** Their labels outrank the shipped ones: a user may have changed a severity. */
  rules: readonly LoadedRule[];
}

function shippedRules(): ShippedRule[] {
  return (load(readShipped(RULES_FILE)) as { groups: { rules: ShippedRule[] }[] }).groups.flatMap(({ rules }) => rules);
}

/** Each alert as Alertmanager would receive it, in each namespace. None is ever sent. */
export function expectedAlerts({ common, namespaces, rules }: AlertSources): StringMap[] {
  return shippedRules().flatMap(({ alert, labels, annotations }): StringMap[] => {
    if (!alert) return [];
    const own = { ...common, ...(rules.find(({ name }) => name === alert)?.labels ?? labels), alertname: alert };
    if (!annotations?.description?.includes("$labels.namespace")) return [own];
    return namespaces.flatMap(({ namespace, team }): StringMap[] => {
      const placed = { ...own, namespace, ...(team && { team }) };
      return alert === REMEDIATE ? Object.keys(POD_REASONS).map((condition) => ({ ...placed, condition })) : [placed];
    });
  });
}

export function checkRules(loaded: readonly LoadedRule[] | undefined, areNeeded: boolean): Check[] {
  if (!loaded) return [skipped("rules", "this server does not list rules; ask the one that evaluates them")];
  const names = shippedRules().map(({ alert, record }) => alert ?? record ?? "");
  const ours = loaded.filter(({ name }) => names.includes(name));
  if (ours.length === 0 && !areNeeded) return [skipped("rules", "none is loaded, and the trigger watch needs none")];
  const copiesOf = (name: string): number => ours.filter((rule) => rule.name === name).length;
  const missing = names.filter((name) => copiesOf(name) === 0);
  const doubled = names.filter((name) => copiesOf(name) > 1);
  const checks: Check[] = [];

  if (missing.length > 0) {
    const found = ours.length === 0 ? `none of our ${names.length} rules is loaded` : `missing: ${missing.join(", ")}`;
    const fix = `Load ${RULES_FILE}. A PrometheusRule needs the labels that your Prometheus selects, often \`release\`.`;
    checks.push(failure("rules", found, fix));
  }
  for (const { name, lastError } of ours.filter(({ health }) => health === "err")) {
    const fix = `Compare it with ${RULES_FILE}, and see that no exporter is scraped twice.`;
    checks.push(failure("rules", `${name} fails: ${lastError?.slice(0, 300)}`, fix));
  }
  if (doubled.length > 0) {
    checks.push(warning("rules", `loaded more than once: ${listed(doubled)}`, "Load the rules once in a Prometheus."));
  }
  if (checks.length > 0) return checks;
  const waiting = ours.filter(({ health }) => health !== "ok").length;
  const health = waiting > 0 ? `${waiting} not evaluated yet` : "all healthy";
  return [ok("rules", `${counted(names.length, "rule")} loaded, ${health}`)];
}
