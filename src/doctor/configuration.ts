import type { Config } from "../config/config.js";
import { loadConfig } from "../config/load.js";
import type { RemediationConfig } from "../config/remediation.js";
import { messageOf, UserError } from "../model/errors.js";
import { inScope, type Scope } from "../model/feed.js";
import { checkWritable } from "../remediation/evidence-folder.js";
import type { ChosenConfig, ConfigChoice } from "../remediation/installed.js";
import { type Check, failure, listed, ok, skipped, warning } from "./check.js";
import { namedToEnforce, selectsNamespaces } from "./needs.js";
import { readValues } from "./values.js";

export interface ConfigSource extends ConfigChoice {
  /** The path of the chart's values. */
  values?: string;
}

/** The configuration that is checked. */
export interface Subject {
  config: Config;
  origin: string;
  /** Undefined where the configuration does not say what is watched. */
  scope?: Scope | undefined;
  /** These two are known only with `--values`. */
  opensWebhook?: boolean;
  bringsPolicies?: boolean;
}

export async function chooseSubject(source: ConfigSource, installed: ChosenConfig | undefined): Promise<Subject> {
  if (source.values !== undefined) return { ...(await readValues(source.values)), origin: source.values };
  if (source.config !== undefined) return { config: await loadConfig(source.config), origin: source.config };
  if (installed?.unusable) throw new UserError(installed.note);
  return { config: await loadConfig(undefined), ...installed, origin: installed?.note ?? "using the defaults" };
}

/** Settings that are valid, and still cannot do what they say. */
function checkSettings(remediation: RemediationConfig, scope: Scope): Check[] {
  const { mode, isExcluded, actions, rules } = remediation;
  const enforceNamespaces = namedToEnforce(remediation);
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
  const nowhere = remediation.enforceNamespaces?.length === 0 && !selectsNamespaces(remediation);
  if (mode === "enforce" && (nowhere || actions.length === 0)) {
    const key = actions.length === 0 ? "actions" : "enforceNamespaces";
    const fix = `Fill remediation.${key}, or set the mode to dry-run.`;
    checks.push(warning("configuration", `the mode is enforce, but with an empty ${key} nothing is enforced`, fix));
  }
  return checks;
}

async function checkEvidence(directory: string): Promise<Check> {
  const fix = "Mount a writable volume there, or change remediation.evidence.directory. Until then no action runs.";
  return checkWritable(directory).then(
    () => ok("evidence", `${directory} is writable`),
    (error) => failure("evidence", `${directory} is not writable: ${messageOf(error)}`, fix),
  );
}

/** `runsHere` is false where the exporter runs in a pod, and doctor outside it. */
export async function checkConfiguration(subject: Subject, scope: Scope, runsHere: boolean): Promise<Check[]> {
  const { remediation } = subject.config;
  const mistakes = checkSettings(remediation, scope);
  const checks =
    mistakes.length > 0 ? mistakes : [ok("configuration", `${subject.origin}: the mode is ${remediation.mode}`)];
  const directory = remediation.evidence?.directory;
  if (directory === undefined) return checks;
  if (runsHere) return [...checks, await checkEvidence(directory)];
  return [
    ...checks,
    skipped("evidence", `${directory} is in the exporter's pod: to check it, run doctor there with --config`),
  ];
}
