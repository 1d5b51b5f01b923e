// The chart's values, read as Helm and the chart's templates would. test/programs/chart.test.ts compares the two.
import { boolYaml11Tag, CORE_SCHEMA, load, loadAll, mergeTag, YAMLException } from "js-yaml";
import * as z from "zod";
import type { Config } from "../config/config.js";
import { parseConfig } from "../config/load.js";
import type { RemediationSettings } from "../config/remediation-schema.js";
import { validate } from "../config/validate.js";
import { readText } from "../files/decode.js";
import { LARGEST_SETTINGS_FILE } from "../files/limits.js";
import { readShipped } from "../files/shipped.js";
import { messageOf, UserError } from "../model/errors.js";
import { inScope, type Scope } from "../model/feed.js";
import { type Fields, isFields } from "../model/fields.js";
import { BUILT_IN_NAMESPACES } from "../model/names.js";
import { TO_ACT } from "../policy/permissions.js";
import { CheckError } from "./check.js";
import { namedToEnforce, selectsNamespaces } from "./needs.js";

const CHART = "deploy/helm/kube-limbo";
/** Helm reads `off` and `no` as false. */
const HELM_YAML = CORE_SCHEMA.withTags(boolYaml11Tag, mergeTag);

/** The templates read into these, so a null may not remove them. */
const SECTIONS =
  "image webhook evidence admissionPolicy rbac page tls serviceMonitor prometheusRule alertmanagerConfig rulesConfigMap dashboards".split(
    " ",
  );

/** The values that matter here. A null in the user's file may have removed any default. */
interface Values {
  replicas?: number;
  namespaces?: string[];
  namespacesDenylist?: string[];
  config?: { remediation?: RemediationSettings };
  webhook?: { existingSecret?: string };
  evidence?: {
    enabled?: boolean;
    maxSize?: string;
    logLines?: number;
    existingClaim?: string;
    claim?: { create?: boolean; accessMode?: string };
  };
  admissionPolicy?: { enabled?: boolean; phaseLock?: boolean };
  rbac?: { acceptUnconfinedPatch?: boolean; readAllLogs?: boolean };
  alertmanagerConfig?: { enabled?: boolean };
}

/** What the chart would install. */
export interface Release {
  config: Config;
  scope: Scope;
  opensWebhook: boolean;
  /** It has its own copy of the phase lock and the reservations' policies. */
  bringsPolicies: boolean;
}

/** Maps are merged, anything else is replaced, and a null removes a default. */
function overDefaults(given: Fields, defaults: Fields): Fields {
  const merged = Object.entries({ ...defaults, ...given }).flatMap(([key, value]) => {
    const standard = defaults[key];
    if (value === null && standard !== undefined) return [];
    return [[key, isFields(value) && isFields(standard) ? overDefaults(value, standard) : value]];
  });
  return Object.fromEntries(merged);
}

function refuseUmbrella(given: Fields, defaults: Fields): void {
  const [key] =
    Object.entries(given).find(
      ([key, value]) => !(key in defaults) && isFields(value) && (key === "kube-limbo" || isFields(value.config)),
    ) ?? [];
  if (key === undefined) return;
  throw new CheckError(
    `these seem to be an umbrella chart's values, with kube-limbo's under "${key}"`,
    "Put what is under that key in a file of its own, and pass that one.",
  );
}

function valuesIn(text: string): Values {
  const documents = loadAll(text, { schema: HELM_YAML }).filter((document) => document !== null);
  const [given = {}] = documents;
  if (!isFields(given) || documents.length > 1) throw new UserError("the values must be one YAML map");
  const defaults = load(readShipped(`${CHART}/values.yaml`)) as Fields;
  refuseUmbrella(given, defaults);
  const empty = SECTIONS.find((key) => given[key] === null);
  if (empty) throw new UserError(`${empty} is empty, which removes its defaults: leave it out`);
  const schema = z.fromJSONSchema(JSON.parse(readShipped(`${CHART}/values.schema.json`)));
  return validate(schema, overDefaults(given, defaults)) as Values;
}

function configOf({ config, evidence, rbac }: Values): Config {
  const { enforceNamespaces, enforceNamespaceSelector } = config?.remediation ?? {};
  const withholdsLogs = (enforceNamespaceSelector || String(enforceNamespaces).includes("*")) && !rbac?.readAllLogs;
  const logLines = withholdsLogs ? 0 : evidence?.logLines;
  const folder = { directory: "/var/lib/kube-limbo/evidence", maxSize: evidence?.maxSize, logLines };
  const remediation = { ...config?.remediation, ...(evidence?.enabled && { evidence: folder }) };
  return parseConfig(JSON.stringify({ ...config, remediation }), "config");
}

/** Why the chart's templates would stop, as far as that does not depend on the cluster. */
function refusalOf(values: Values, { config: { remediation }, scope, opensWebhook }: Release): string | undefined {
  const { evidence, replicas = 1 } = values;
  const enforces = remediation.mode === "enforce";
  const isConfined = values.admissionPolicy?.enabled && !scope.only;
  const named = enforces ? namedToEnforce(remediation) : [];
  const outside = named.find((name) => remediation.isExcluded(name) || !inScope(scope, name));
  const patching = remediation.actions.find((action) =>
    TO_ACT[action]?.some(({ verbs, optional }) => verbs.includes("patch") && !optional),
  );
  const makesClaim = evidence?.enabled && !evidence.existingClaim && (evidence.claim?.create ?? enforces);
  const refusals: [applies: unknown, why: string][] = [
    [
      enforces && !values.config?.remediation?.actions?.length,
      "the mode is enforce, so list the actions to allow in config.remediation.actions",
    ],
    [
      enforces && remediation.trigger === "alert" && !opensWebhook,
      "the mode is enforce, and nothing can trigger it: set webhook.existingSecret, or config.remediation.trigger to watch",
    ],
    [values.alertmanagerConfig?.enabled && !opensWebhook, "alertmanagerConfig.enabled needs webhook.existingSecret"],
    [scope.only?.every((name) => !inScope(scope, name)), "namespacesDenylist leaves none of namespaces to watch"],
    [
      enforces && selectsNamespaces(remediation) && !isConfined,
      "a pattern in enforceNamespaces or an enforceNamespaceSelector needs the admission policy",
    ],
    [outside, `config.remediation.enforceNamespaces has ${outside}, which is excluded or not watched`],
    [
      enforces && patching && !isConfined && !values.rbac?.acceptUnconfinedPatch,
      `${patching} needs a patch that no admission policy confines here: drop it, or set rbac.acceptUnconfinedPatch`,
    ],
    [
      [...BUILT_IN_NAMESPACES, ...(scope.only ?? []), ...named].includes(remediation.nodeHold.namespace),
      "config.remediation.nodeHold.namespace has other uses, and reservations need one of their own",
    ],
    [
      evidence?.existingClaim && evidence.claim?.create,
      "set evidence.existingClaim or evidence.claim.create, not both",
    ],
    [
      makesClaim && replicas > 1 && evidence?.claim?.accessMode !== "ReadWriteMany",
      "several replicas share the evidence claim, so evidence.claim.accessMode must be ReadWriteMany",
    ],
  ];
  return refusals.find(([applies]) => applies)?.[1];
}

export async function readValues(path: string): Promise<Release> {
  const text = await readText(path, path, LARGEST_SETTINGS_FILE);
  try {
    const values = valuesIn(text);
    const { namespaces, namespacesDenylist = [], admissionPolicy, webhook } = values;
    const scope = { only: namespaces?.length ? namespaces : undefined, except: namespacesDenylist };
    const release = {
      config: configOf(values),
      scope,
      opensWebhook: Boolean(webhook?.existingSecret),
      bringsPolicies: Boolean(admissionPolicy?.enabled && admissionPolicy.phaseLock && !scope.only),
    };
    const refusal = refusalOf(values, release);
    if (refusal) throw new UserError(`the chart refuses these values: ${refusal}`);
    return release;
  } catch (error) {
    if (!(error instanceof UserError || error instanceof YAMLException)) throw error;
    const fix =
      error instanceof CheckError ? error.fix : "Correct the file. The chart's values.yaml explains every key.";
    throw new CheckError(`${path}: ${messageOf(error).split("\n")[0]}`, fix);
  }
}
