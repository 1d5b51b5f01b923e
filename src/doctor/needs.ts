import type { RemediationConfig } from "../config/remediation.js";
import { inScope, type Scope } from "../model/feed.js";
import type { Action } from "../model/remediation.js";
import {
  type Need,
  TO_ACT,
  TO_KEEP_LOGS,
  TO_KEEP_STATE,
  TO_RECORD,
  TO_RECORD_WHILE_TERMINATING,
  TO_WATCH,
  TO_WATCH_EVERY_NAMESPACE,
  TO_WATCH_OWN_NAMESPACE,
} from "../remediation/permissions.js";

/** Undefined means the whole cluster. */
export type Namespaces = readonly string[] | undefined;

export interface PlacedNeed extends Need {
  namespaces: Namespaces;
  purposes: string[];
  /** The one object that the permission may be limited to. */
  objectIn?: (namespace: string) => string;
}

export interface StatePlace {
  namespace: string;
  name: string;
}

/** No default chooses these, so allowing them needs nothing until a rule does. */
const ONLY_BY_RULE: readonly Action[] = ["evict-pod", "stop-sidecars"];

export function watchedIn(scope: Scope): Namespaces {
  return scope.only?.filter((name) => inScope(scope, name));
}

export function enforcedIn({ mode, enforceNamespaces, isExcluded }: RemediationConfig, scope: Scope): Namespaces {
  if (mode !== "enforce") return [];
  return (enforceNamespaces ?? scope.only)?.filter((name) => inScope(scope, name) && !isExcluded(name));
}

function placed(need: Need, namespaces: Namespaces, purpose: string): PlacedNeed {
  return { ...need, namespaces, purposes: [purpose] };
}

export function needsToWatch(scope: Scope): PlacedNeed[] {
  const watched = watchedIn(scope);
  const namespaces: PlacedNeed = watched
    ? { ...placed(TO_WATCH_OWN_NAMESPACE, watched, "watching"), objectIn: (namespace) => namespace }
    : placed(TO_WATCH_EVERY_NAMESPACE, undefined, "watching");
  return [...TO_WATCH.map((need) => placed(need, watched, "watching")), namespaces];
}

function needsOfActions(actions: readonly Action[], enforced: Namespaces): PlacedNeed[] {
  const merged = new Map<string, PlacedNeed>();
  for (const action of actions) {
    for (const need of TO_ACT[action]) {
      const key = `${need.verbs} ${need.resource}`;
      const { purposes = [], optional } = merged.get(key) ?? { optional: need.optional };
      // What one action can do without, another may require.
      merged.set(key, { ...need, optional: optional && need.optional, namespaces: enforced, purposes });
      purposes.push(action);
    }
  }
  return [...merged.values()];
}

export function needsToRemediate(remediation: RemediationConfig, scope: Scope, state: StatePlace): PlacedNeed[] {
  const { mode, actions, rules, evidence } = remediation;
  if (mode !== "enforce") return [];
  const keeping = (verbs: readonly string[]): PlacedNeed =>
    placed({ ...TO_KEEP_STATE, verbs }, [state.namespace], "the budget and the pause");
  const toKeepState = [
    { ...keeping(TO_KEEP_STATE.verbs.filter((verb) => verb !== "create")), objectIn: () => state.name },
    keeping(["create"]),
  ];
  const enforced = enforcedIn(remediation, scope);
  const used = actions.filter((action) => !ONLY_BY_RULE.includes(action) || rules.some((r) => r.action === action));
  if (enforced?.length === 0 || used.length === 0) return toKeepState;
  return [
    ...needsOfActions(used, enforced),
    ...(evidence?.logLines ? [placed(TO_KEEP_LOGS, enforced, "the evidence")] : []),
    placed(TO_RECORD, enforced, "recording actions"),
    placed(TO_RECORD_WHILE_TERMINATING, ["default"], "recording actions"),
    ...toKeepState,
  ];
}
