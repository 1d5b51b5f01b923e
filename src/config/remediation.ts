import { messageOf, UserError } from "../model/errors.js";
import { type Condition, POD_REASONS } from "../model/finding.js";
import { RESERVATION_NAMESPACE } from "../model/names.js";
import type { StringMap } from "../model/objects.js";
import type { Pattern, Platform } from "../model/platform.js";
import { parseQuantity } from "../model/quantity.js";
import { ACTION_CONDITIONS, ACTION_NAMES, type Action, type Mode, type TRIGGERS } from "../model/remediation.js";
import { NAMED_BY_PEOPLE, stemOf } from "../model/stem.js";
import type { Duration } from "../model/time.js";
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
  /** This is the fallback folder of `fix`. The user did not ask for it, so unreadable logs do not block an action. */
  unasked?: boolean;
}

/** What a person has decided for one run of a command. */
export interface Decision {
  /** Stands in for the graces, and for each `after`. */
  grace?: Duration | undefined;
  action?: Action | undefined;
  acceptRerun?: boolean | undefined;
  /** Whether the person has named this pod or its reason, as a rule would have to. */
  names?(pod: { namespace: string; name: string }, reason: string): boolean;
}

export interface RemediationConfig {
  decision?: Decision;
  mode: Mode;
  trigger: (typeof TRIGGERS)[number];
  /** Names or patterns. With neither these nor a selector, every namespace is enforced. */
  enforceNamespaces: readonly string[] | undefined;
  enforceNamespaceSelector: string | undefined;
  isEnforced: (namespace: string, labels: StringMap | undefined) => boolean;
  isExcluded: Pattern;
  actions: readonly Action[];
  budget: Budget;
  nodeHold: { namespace: string; image: string | undefined; maxPercent: number; maxGrace: Duration };
  acceptUnheldNode: boolean;
  stateNamespace: string | undefined;
  evidence: EvidenceFolder | undefined;
  rules: readonly Rule[];
}

/** Rejects at startup a rule that can never do what it says. */
function mistakeIn({ condition, reasons, action, finalizers }: RuleSettings): string | undefined {
  if (action !== "none" && !condition && !reasons)
    return `needs a "condition" or "reasons", to say what ${action} is for`;
  const possible: readonly string[] | undefined = condition && POD_REASONS[condition];
  const foreign = possible && reasons?.find((reason) => !possible.includes(reason));
  if (foreign) return `${foreign} is not a reason of ${condition}, which has ${possible.join(", ")}`;
  if (finalizers && action !== "remove-finalizer") return `"finalizers" goes only with remove-finalizer`;
  const only = action === "none" ? "any" : ACTION_CONDITIONS[action];
  if (only === "any") return undefined;
  const fitting: readonly string[] = POD_REASONS[only];
  const fits = (reasons ?? possible ?? []).every((reason) => fitting.includes(reason));
  return fits ? undefined : `${action} is only for the condition ${only}`;
}

const KUBERNETES_KINDS = [...NAMED_BY_PEOPLE, "Job", "ReplicaSet", "Pod", "None"];

/** Rejects an owner that cannot exist: an `action: none` rule for it would protect nothing, and nobody would notice. */
function mistakeInOwner({ owner }: RuleSettings, platforms: readonly Platform[]): string | undefined {
  const { kind = "*", name = "*" } = owner ?? {};
  if (kind.includes("*")) return undefined;
  const ofKind = platforms.flatMap((platform) => (platform.owner?.kind === kind ? platform.owner : []));
  const known = KUBERNETES_KINDS.find((each) => each.toLowerCase() === kind.toLowerCase());
  if (known && known !== kind && ofKind.length === 0) return `no owner has the kind "${kind}": write "${known}"`;
  const isVerbatim = NAMED_BY_PEOPLE.includes(kind) || ofKind.some(({ from }) => from.some(({ stem }) => !stem));
  if (name.includes("*") || isVerbatim || stemOf(name) === name) return undefined;
  return `no ${kind} owner can have the name "${name}", since numbers and IDs are dropped from it: write "${stemOf(name)}"`;
}

function compileRule(settings: RuleSettings, index: number, platforms: readonly Platform[]): Rule {
  const name = `remediation.rules[${index}]`;
  try {
    const mistake = mistakeIn(settings) ?? mistakeInOwner(settings, platforms);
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

export function evidenceFolderOf({
  directory,
  maxSize = "100Mi",
  logLines = 100,
}: NonNullable<RemediationSettings["evidence"]>): EvidenceFolder {
  return { directory, maxBytes: parseQuantity(maxSize) ?? 0, logLines };
}

export function resolveRemediation(
  settings: RemediationSettings = {},
  platforms: readonly Platform[] = [],
): RemediationConfig {
  const { budget, nodeHold, evidence } = settings;
  return {
    mode: settings.mode ?? "dry-run",
    trigger: settings.trigger ?? "alert",
    enforceNamespaces: settings.enforceNamespaces,
    enforceNamespaceSelector: settings.enforceNamespaceSelector,
    isEnforced: compileEnforced(settings),
    isExcluded: anyPattern(settings.excludeNamespaces ?? ["kube-system"]),
    actions: settings.actions ?? ACTION_NAMES,
    budget: { actions: budget?.actions ?? 100, per: durationOf(budget?.per ?? "10m") },
    nodeHold: {
      namespace: nodeHold?.namespace ?? RESERVATION_NAMESPACE,
      image: nodeHold?.image,
      maxPercent: nodeHold?.maxPercent ?? 100,
      maxGrace: durationOf(nodeHold?.maxGrace ?? "5m"),
    },
    acceptUnheldNode: settings.acceptUnheldNode ?? false,
    stateNamespace: settings.stateNamespace,
    evidence: evidence && evidenceFolderOf(evidence),
    rules: (settings.rules ?? []).map((rule, index) => compileRule(rule, index, platforms)),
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
