import { readFileSync } from "node:fs";
import { dump } from "js-yaml";
import { BUILT_IN_NAMESPACES, JOB_FINALIZER, RESERVATION_NAMESPACE, STATE_NAME } from "../../src/model/names.js";
import * as permissions from "../../src/policy/permissions.js";
import { jsonSchemaFile } from "../config-schema.js";
import { dashboardFiles } from "../dashboards/files.js";
import { ruleGroups } from "../rules/groups.js";
import { alertmanagerConfigSpec, alertmanagerFile } from "../rules/routing.js";
import { DEFAULT_SETTINGS } from "../rules/settings.js";
import { ALERT_DEFAULTS } from "./alert-settings.js";
import { valuesSchema } from "./values.js";

export const CHART = "deploy/helm/kube-limbo";
export const PHASE_LOCK_MANIFEST = "deploy/manifests/phase-lock.yaml";

function generated(source: string, content: object): string {
  return `# Generated from ${source} by \`npm run generate\`.\n${dump(content, { lineWidth: -1, noRefs: true })}`;
}

function textOf(path: string): string {
  return readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
}

function chartMetadata(): object {
  const { name, description, version } = JSON.parse(textOf("package.json"));
  return { apiVersion: "v2", type: "application", name, description, version, appVersion: version };
}

/** The chart fills in each `__setting__` by plain replacement, so Helm never reads Prometheus's `{{ }}`. */
function alerting(): object {
  const placeholders = Object.fromEntries(Object.keys(DEFAULT_SETTINGS).map((key) => [key, `__${key}__`]));
  return {
    defaults: ALERT_DEFAULTS,
    patterns: {
      groups: ruleGroups(placeholders),
      alertmanager: alertmanagerFile(placeholders),
      alertmanagerConfig: alertmanagerConfigSpec(placeholders),
    },
  };
}

/** Sorted, since the order of a module's exports depends on what loads it. */
function permissionTable(): object {
  const entries = Object.entries({
    ...permissions,
    STATE_NAME,
    JOB_FINALIZER,
    RESERVATION_NAMESPACE,
    BUILT_IN_NAMESPACES,
  });
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

function dashboards(): object {
  const compact = Object.entries(dashboardFiles()).map(([name, text]) => [name, JSON.stringify(JSON.parse(text))]);
  return Object.fromEntries(compact);
}

/** What the chart takes from the code, by path in the chart. Helm cannot read a file outside it. */
export function chartFiles(): Record<string, string> {
  return {
    "Chart.yaml": generated("package.json", chartMetadata()),
    "values.schema.json": jsonSchemaFile(valuesSchema, "kube-limbo chart values"),
    "files/permissions.yaml": generated("src/policy/permissions.ts", permissionTable()),
    "files/completion.yaml": `# Copied from ${PHASE_LOCK_MANIFEST} by \`npm run generate\`.\n${textOf(PHASE_LOCK_MANIFEST)}`,
    "files/alerting.yaml": generated("tools/rules", alerting()),
    "files/dashboards.yaml": generated("tools/dashboards", dashboards()),
  };
}
