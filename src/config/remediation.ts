import { messageOf, UserError } from "../model/errors.js";
import { type Condition, POD_REASONS } from "../model/finding.js";
import type { StringMap } from "../model/objects.js";
import type { Pattern } from "../model/platform.js";
import { parseQuantity } from "../model/quantity.js";
import type { Action, Mode } from "../model/remediation.js";
import type { Duration } from "../model/time.js";
import { ACTION_NAMES, actionNamed } from "../remediation/actions/index.js";
import { durationOf } from "./durations.js";
import { anyPattern, compilePattern } from "./pattern.js";
import type { RemediationSettings, RuleSettings } from "./remediation-schema.js";
import { compileSelector } from "./selector.js";

export interface Rule {
  name: string;
  condition: Condition | undefined;
  reasons: readonly string[] | undefined;
  namespace: Pattern;
  ownerKind: Pattern;
  ownerName: Pattern;
  selects: (labels: StringMap) => boolean;
  after: Duration;
  action: Action | "none";
  finalizers: readonly string[] | undefined;
  acceptRerun: boolean;
  dryRun: boolean;
}

export interface Budget {
  actions: number;
  per: Duration;
}

export interface EvidenceFolder {
  directory: string;
  maxBytes: number;
  logLines: number;
}

export interface RemediationConfig {
  mode: Mode;
  /** Names or patterns. With neither these nor a selector, every namespace is enforced. */
  enforceNamespaces: readonly string[] | undefined;
  enforceNamespaceSelector: string | undefined;
  isEnforced: (namespace: string, labels: StringMap | undefined) => boolean;
  isExcluded: Pattern;
  actions: readonly Action[];
  budget: Budget;
  nodeHold: { maxPercent: number; maxGrace: Duration };
  acceptUnheldNode: boolean;
  stateNamespace: string | undefined;
  evidence: EvidenceFolder | undefined;
  rules: readonly Rule[];
}

/** A rule that can never do what it says is a mistake, better found now than in an incident. */
function mistakeIn({ condition, reasons, action, finalizers }: RuleSettings): string | undefined {
  if (action !== "none" && !condition && !reasons)
    return `needs a "condition" or "reasons", to say what ${action} is for`;
  const possible: readonly string[] | undefined = condition && POD_REASONS[condition];
  const foreign = possible && reasons?.find((reason) => !possible.includes(reason));
  if (foreign) return `${foreign} is not a reason of ${condition}, which has ${possible.join(", ")}`;
  const definition = action === "none" ? undefined : actionNamed(action);
  if (finalizers && !definition?.takesFinalizers) return `"finalizers" goes only with remove-finalizer`;
  if (!definition || definition.condition === "any") return undefined;
  const fitting: readonly string[] = POD_REASONS[definition.condition];
  const fits = (reasons ?? possible ?? []).every((reason) => fitting.includes(reason));
  return fits ? undefined : `${action} is only for the condition ${definition.condition}`;
}

function compileRule(settings: RuleSettings, index: number): Rule {
  const name = `remediation.rules[${index}]`;
  try {
    const mistake = mistakeIn(settings);
    if (mistake) throw new UserError(mistake);
    return {
      name,
      condition: settings.condition,
      reasons: settings.reasons,
      namespace: anyPattern(settings.namespaces ?? ["*"]),
      ownerKind: compilePattern(settings.owner?.kind ?? "*"),
      ownerName: compilePattern(settings.owner?.name ?? "*"),
      selects: compileSelector(settings.selector ?? ""),
      after: durationOf(settings.after ?? "0s"),
      action: settings.action,
      finalizers: settings.finalizers,
      acceptRerun: settings.acceptRerun ?? false,
      dryRun: settings.mode === "dry-run",
    };
  } catch (error) {
    throw new UserError(`${name}: ${messageOf(error)}`);
  }
}

function compileEnforced({
  enforceNamespaces,
  enforceNamespaceSelector: selector,
}: RemediationSettings): RemediationConfig["isEnforced"] {
  if (!enforceNamespaces && selector === undefined) return () => true;
  const isListed = anyPattern(enforceNamespaces ?? []);
  try {
    const selects = selector === undefined ? undefined : compileSelector(selector);
    // A namespace whose labels are not known matches no selector, not even a negative one.
    return (namespace, labels) => isListed(namespace) || (labels !== undefined && selects?.(labels) === true);
  } catch (error) {
    throw new UserError(`remediation.enforceNamespaceSelector: ${messageOf(error)}`);
  }
}

export function resolveRemediation(settings: RemediationSettings = {}): RemediationConfig {
  const { budget, nodeHold, evidence } = settings;
  return {
    mode: settings.mode ?? "dry-run",
    enforceNamespaces: settings.enforceNamespaces,
    enforceNamespaceSelector: settings.enforceNamespaceSelector,
    isEnforced: compileEnforced(settings),
    isExcluded: anyPattern(settings.excludeNamespaces ?? ["kube-system"]),
    actions: settings.actions ?? ACTION_NAMES,
    budget: { actions: budget?.actions ?? 100, per: durationOf(budget?.per ?? "10m") },
    nodeHold: { maxPercent: nodeHold?.maxPercent ?? 5, maxGrace: durationOf(nodeHold?.maxGrace ?? "5m") },
    acceptUnheldNode: settings.acceptUnheldNode ?? false,
    stateNamespace: settings.stateNamespace,
    evidence: evidence && {
      directory: evidence.directory,
      maxBytes: parseQuantity(evidence.maxSize ?? "100Mi") ?? 0,
      logLines: evidence.logLines ?? 100,
    },
    rules: (settings.rules ?? []).map(compileRule),
  };
}

/** The mode in a namespace with these labels; with `remedy`, the mode of that one action. */
export function modeIn(
  config: RemediationConfig,
  namespace: string,
  labels: StringMap | undefined,
  remedy?: { dryRun: boolean },
): Mode {
  return config.mode === "enforce" && (remedy?.dryRun || !config.isEnforced(namespace, labels))
    ? "dry-run"
    : config.mode;
}
