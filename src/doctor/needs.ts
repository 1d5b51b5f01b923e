import type { RemediationConfig } from "../config/remediation.js";
import { inScope, type Scope } from "../model/feed.js";
import { STATE_NAME } from "../model/names.js";
import type { Action } from "../model/remediation.js";
import * as table from "../policy/permissions.js";
import { DEFAULT_ACTIONS } from "../policy/plan.js";
import { toWatchOther } from "../policy/watches.js";

/** The installation that is checked. */
export interface Install {
  /** Undefined if the configuration cannot be read. */
  remediation: RemediationConfig | undefined;
  otherResources?: readonly string[] | undefined;
  scope: Scope;
  stateNamespace: string;
  serviceAccount?: { namespace: string; name: string } | undefined;
  /** The chart is yet to install the phase lock and the reservations' policies. */
  bringsPolicies?: boolean | undefined;
}

export const RESERVING = "reservations";

/** Undefined means the whole cluster. */
export type Namespaces = readonly string[] | undefined;

export interface PlacedNeed extends table.Need {
  namespaces: Namespaces;
  purpose: string;
  /** The resource has no namespace. */
  clusterScoped?: boolean;
  /** No Role can grant it, so an install that has only Roles is right to lack it. */
  beyondRoles?: boolean;
  /** The one object that the permission may be limited to. */
  objectIn?: (namespace: string) => string;
}

export function watchedIn(scope: Scope): Namespaces {
  return scope.only?.filter((name) => inScope(scope, name));
}

/** The plain names in `enforceNamespaces`, without the patterns. */
export function namedToEnforce(remediation: RemediationConfig | undefined): string[] {
  return remediation?.enforceNamespaces?.filter((name) => !name.includes("*")) ?? [];
}

/** A pattern or a selector may come to match any namespace, so the rights are needed in all that are watched. */
export function selectsNamespaces({ enforceNamespaces, enforceNamespaceSelector }: RemediationConfig): boolean {
  return enforceNamespaceSelector !== undefined || (enforceNamespaces ?? []).some((name) => name.includes("*"));
}

export function enforcedIn({ remediation, scope }: Install): Namespaces {
  if (remediation?.mode !== "enforce") return [];
  const names = selectsNamespaces(remediation) ? undefined : remediation.enforceNamespaces;
  return (names ?? scope.only)?.filter((name) => inScope(scope, name) && !remediation.isExcluded(name));
}

export function holdsNodes(install: Install): boolean {
  const actions = enforcedIn(install)?.length === 0 ? [] : (install.remediation?.actions ?? []);
  return actions.some((action) => table.HOLD_NODES.includes(action));
}

function placed(need: table.Need, namespaces: Namespaces, purpose: string): PlacedNeed {
  return { ...need, namespaces, purpose };
}

function inCluster(need: table.Need, purpose: string): PlacedNeed {
  return { ...placed(need, undefined, purpose), clusterScoped: true };
}

export function needsToWatch(scope: Scope, otherResources: readonly string[] = []): PlacedNeed[] {
  const watched = watchedIn(scope);
  const others = otherResources.map(toWatchOther);
  const needs = [...table.TO_WATCH, ...others].map((need) => placed(need, watched, "watching"));
  if (watched) {
    return [
      ...needs,
      { ...placed(table.TO_WATCH_OWN_NAMESPACE, watched, "watching"), objectIn: String },
      ...table.TO_WATCH_CLUSTER.map((need) => ({ ...inCluster(need, "watching"), beyondRoles: true })),
    ];
  }
  return [
    ...needs,
    placed(table.TO_WATCH_EVERY_NAMESPACE, undefined, "watching"),
    ...[table.TO_SEE_NODES, ...table.TO_WATCH_CLUSTER].map((need) => inCluster(need, "watching")),
    ...table.TO_SEE_PHASE_LOCK.map((need) => inCluster(need, "finding the phase lock")),
  ];
}

function needsOfActions(actions: readonly Action[], enforced: Namespaces): PlacedNeed[] {
  const merged = new Map<string, PlacedNeed>();
  for (const action of actions) {
    for (const need of table.TO_ACT[action] ?? []) {
      const key = `${need.verbs} ${need.resource}`;
      const earlier = merged.get(key);
      // A right stays optional only if it is optional for every action that uses it.
      const optional = (earlier ?? need).optional && need.optional;
      merged.set(key, placed({ ...need, optional }, enforced, earlier ? `${earlier.purpose}, ${action}` : action));
    }
  }
  return [...merged.values()];
}

export function needsToRemediate(install: Install): PlacedNeed[] {
  if (install.remediation?.mode !== "enforce") return [];
  const { actions, rules, evidence, acceptUnheldNode, nodeHold } = install.remediation;
  const state = placed(table.TO_KEEP_STATE, [install.stateNamespace], "the budget and the pause");
  const toKeepState = [
    { ...state, verbs: state.verbs.filter((verb) => verb !== "create"), objectIn: () => STATE_NAME },
    { ...state, verbs: ["create"] },
  ];
  const enforced = enforcedIn(install);
  const used = actions.filter((action) => DEFAULT_ACTIONS.includes(action) || rules.some((r) => r.action === action));
  if (enforced?.length === 0 || used.length === 0) return toKeepState;
  const optional = acceptUnheldNode ? "a full node may reject the pods that wait for it" : undefined;
  const toReserve = [table.TO_RESERVE, ...table.TO_SEE_RESERVATIONS].map((need) => ({
    ...placed({ ...need, optional }, [nodeHold.namespace], RESERVING),
    ...(need.resource === "namespaces" && { objectIn: String }),
  }));
  return [
    ...needsOfActions(used, enforced),
    ...(holdsNodes(install) ? toReserve : []),
    ...(evidence?.logLines ? [placed(table.TO_KEEP_LOGS, enforced, "the evidence")] : []),
    placed(table.TO_RECORD, enforced, "recording actions"),
    // A Terminating namespace loses its Roles, so only cluster-wide rights can act in one.
    ...(enforced ? [] : [placed(table.TO_RECORD_WHILE_TERMINATING, ["default"], "recording actions")]),
    ...toKeepState,
  ];
}
