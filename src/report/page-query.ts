import { type Finding, OTHER_OWNER, type Owner } from "../model/finding.js";
import { keyOf } from "../model/objects.js";
import type { PlannedFinding, RecentAction } from "../model/remediation.js";
import { NO_TEAM, teamOf } from "../model/team.js";
import type { OwnerTable } from "../state/owners.js";
import type { Store } from "../state/store.js";
import { ownerText, referenceTo } from "./view.js";

/** All but the search, `q`, have the names of an alert's labels, so that an alert can link to its own pods. */
export const FILTER_NAMES = ["q", "team", "namespace", "owner_kind", "owner_name", "condition", "reason"] as const;
export type FilterName = (typeof FILTER_NAMES)[number];
export type Filters = Partial<Record<FilterName, string>>;

export interface Query {
  filters: Filters;
  /** From 1; it may be past the end. */
  page: number;
  /** The unknown parameters. The page names them, or a mistyped filter would seem to match everything. */
  unknown: string[];
}

interface Source {
  store: Store;
  owners: OwnerTable;
}

/** Of a repeated parameter, the first that has a value counts. */
export function queryOf(url: string): Query {
  const parameters = new URLSearchParams(url.replace(/^[^?]*/, ""));
  const given = (name: string): string | undefined =>
    parameters
      .getAll(name)
      .map((value) => value.trim())
      .find(Boolean);
  const filters: Filters = {};
  for (const name of FILTER_NAMES) {
    const value = given(name);
    if (value) filters[name] = value;
  }
  const page = Number(given("page"));
  const known: readonly string[] = [...FILTER_NAMES, "page"];
  const unknown = [...new Set(parameters.keys())].filter((name) => !known.includes(name));
  return { filters, page: Number.isInteger(page) && page > 0 ? page : 1, unknown };
}

/** The link is only a query string, so that it works through a port-forward and under any path prefix. */
export function linkTo(filters: Filters, page = 1): string {
  const parameters = new URLSearchParams();
  for (const name of FILTER_NAMES) if (filters[name]) parameters.set(name, filters[name]);
  if (page > 1) parameters.set("page", String(page));
  return `?${parameters}`;
}

export function isFiltered(filters: Filters): boolean {
  return Object.keys(filters).length > 0;
}

function admits(wanted: string | undefined, value: string): boolean {
  return wanted === undefined || wanted === value;
}

export function teamIn(store: Store, namespace: string): string {
  return teamOf(store.namespaces.get(namespace), store.config) ?? NO_TEAM;
}

/** With a slash, the search takes `namespace/name` and `kind/name`, as tables, alerts and kubectl write them. */
function isFound(
  q: string | undefined,
  object: { kind: string; namespace: string; name: string },
  owner: Owner,
  node = "",
  reference = "",
): boolean {
  if (q === undefined) return true;
  const { kind, namespace, name } = object;
  const names = q.includes("/")
    ? [
        keyOf(object),
        `${namespace}/${kind}/${name}`,
        `${kind}s/${name}`,
        ownerText(owner),
        node && `node/${node}`,
        reference,
      ]
    : [name, namespace, owner.name, node];
  return names.some((each) => each.toLowerCase().includes(q.toLowerCase()));
}

/** An owner past `maxOwners` matches both its own name and `(other)`, which metrics call it. */
export function matches(finding: Finding, filters: Filters, { store, owners }: Source): boolean {
  const admitsOwner = (wanted: string | undefined, part: "kind" | "name"): boolean =>
    admits(wanted, finding.owner[part]) || (wanted === OTHER_OWNER[part] && owners.labelOf(finding) === OTHER_OWNER);
  const { object } = finding;
  const node = object.kind === "Pod" ? object.nodeName : undefined;
  return (
    isFound(filters.q, object, finding.owner, node, filters.q && referenceTo(object)) &&
    admits(filters.team, teamIn(store, object.namespace)) &&
    admits(filters.namespace, object.namespace) &&
    admits(filters.condition, finding.condition) &&
    admits(filters.reason, finding.reason) &&
    admitsOwner(filters.owner_kind, "kind") &&
    admitsOwner(filters.owner_name, "name")
  );
}

export function findingsMatching(source: Source, filters: Filters): PlannedFinding[] {
  return [...source.store.findings()].filter(({ finding }) => matches(finding, filters, source));
}

/** An action does not say whether its owner was `(other)`, so that filter matches them all. */
export function actionsMatching(recent: readonly RecentAction[], filters: Filters, store: Store): RecentAction[] {
  return recent.filter(
    ({ namespace, name, team, condition, reason, owner }) =>
      isFound(filters.q, { kind: "Pod", namespace, name }, owner) &&
      admits(filters.team, team ?? teamIn(store, namespace)) &&
      admits(filters.namespace, namespace) &&
      admits(filters.condition, condition) &&
      admits(filters.reason, reason) &&
      (filters.owner_kind === OTHER_OWNER.kind || admits(filters.owner_kind, owner.kind)) &&
      (filters.owner_name === OTHER_OWNER.name || admits(filters.owner_name, owner.name)),
  );
}
