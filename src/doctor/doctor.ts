import type { ConnectOptions } from "../cluster/connect.js";
import type { Config } from "../config/config.js";
import { loadConfig } from "../config/load.js";
import type { RemediationConfig } from "../config/remediation.js";
import { messageOf } from "../model/errors.js";
import { inScope, type Scope } from "../model/feed.js";
import { checkAlertmanager } from "./alertmanager.js";
import { type Check, failure, failureOf, listed, ok, skipped, warning } from "./check.js";
import { checkCluster } from "./cluster.js";
import type { Endpoint } from "./endpoint.js";
import type { ServiceAccount } from "./permissions.js";
import { checkPrometheus } from "./prometheus.js";
import type { AlertSources } from "./rules.js";

export interface DoctorOptions {
  configFile: string | undefined;
  connection: ConnectOptions;
  scope: Scope;
  serviceAccount: ServiceAccount | undefined;
  prometheus: Endpoint | undefined;
  alertmanager: Endpoint | undefined;
  checkWritable(directory: string): Promise<void>;
}

/** Settings that are valid, and still cannot do what they say. */
function checkSettings(remediation: RemediationConfig, scope: Scope): Check[] {
  const { mode, enforceNamespaces = [], isExcluded, actions, rules } = remediation;
  const checks: Check[] = [];
  const refuse = (names: readonly string[], which: string, fix: string): void => {
    if (names.length > 0)
      checks.push(failure("configuration", `enforceNamespaces names ${listed(names)}, which ${which}`, fix));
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
    checks.push(failure("configuration", `${name} chooses ${action}, which remediation.actions does not allow`, fix));
  }
  if (mode === "enforce" && (remediation.enforceNamespaces?.length === 0 || actions.length === 0)) {
    const key = actions.length === 0 ? "actions" : "enforceNamespaces";
    const fix = `Fill remediation.${key}, or set the mode to dry-run.`;
    checks.push(warning("configuration", `the mode is enforce, but with an empty ${key} nothing is enforced`, fix));
  }
  return checks;
}

async function checkEvidence(directory: string, { serviceAccount, checkWritable }: DoctorOptions): Promise<Check> {
  if (serviceAccount) return skipped("evidence", `${directory} is in the exporter's pod: run doctor there to check it`);
  const fix = "Mount a writable volume there, or change remediation.evidence.directory. Until then no action runs.";
  return checkWritable(directory).then(
    () => ok("evidence", `${directory} is writable`),
    (error) => failure("evidence", `${directory} is not writable: ${messageOf(error)}`, fix),
  );
}

/** Every check, in the order of the chain: configuration, cluster, Prometheus, Alertmanager. */
export async function* runChecks(options: DoctorOptions): AsyncGenerator<Check> {
  const { configFile, connection, scope, serviceAccount, prometheus, alertmanager } = options;
  let config: Config | undefined;
  try {
    config = await loadConfig(configFile);
  } catch (error) {
    yield failureOf("configuration", error, "Correct the file. docs/configuration.md lists every key.");
  }
  const remediation = config?.remediation;
  if (remediation) {
    const mistakes = checkSettings(remediation, scope);
    const found = `${configFile ?? "no --config, so the defaults"}: the mode is ${remediation.mode}`;
    yield* mistakes.length > 0 ? mistakes : [ok("configuration", found)];
    if (remediation.evidence) yield await checkEvidence(remediation.evidence.directory, options);
  }

  const watched = yield* checkCluster(connection, { remediation, scope, serviceAccount });
  const sources: AlertSources = {
    common: config?.clusterName ? { cluster: config.clusterName } : {},
    namespaces: (watched.length > 0 ? watched : ["any-namespace"]).map((namespace) => ({ namespace })),
    rules: [],
  };
  if (prometheus) yield* checkPrometheus(prometheus, config, sources);
  else yield skipped("prometheus", "pass --prometheus-url to check the scrape, the rules and the webhooks");
  if (alertmanager) yield* checkAlertmanager(alertmanager, remediation, sources);
  else yield skipped("alertmanager", "pass --alertmanager-url to check the routes and silences");
}
