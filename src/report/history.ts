import type { EventEntry, HistoryEntry } from "../model/evidence.js";
import { formatBytes, formatCores, GPU_RESOURCES } from "../model/quantity.js";
import { NO_TEAM } from "../model/team.js";
import { counted, printable } from "../model/text.js";
import { HOUR, parseTimestamp } from "../model/time.js";
import { alignColumns, type Screen } from "./columns.js";
import { csvLines } from "./csv.js";
import { ownerText } from "./view.js";

export type PastAction = HistoryEntry | EventEntry;

export const GROUPINGS = ["team", "namespace", "owner"] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** What pods requested, times how long they were in limbo before an action cleared them. */
interface Hours {
  cpuHours: number;
  memoryGiBHours: number;
  gpuHours: number;
}

/** A row of `history --by`. Fields are only ever added. */
export interface Group extends Hours {
  name: string;
  /** For an owner, since two namespaces may each have one of a name. */
  namespace?: string;
  actions: number;
}

const IS_GPU = new RegExp(`^(${GPU_RESOURCES})$`);
const HOURS = ["cpuHours", "memoryGiBHours", "gpuHours"] as const;
const HOUR_HEADINGS = ["cpu-hours", "memory-gib-hours", "gpu-hours"];

function hoursOf({ at, since, freed = {} }: PastAction): Hours {
  const hours = Math.max((parseTimestamp(at) ?? 0) - (parseTimestamp(since) ?? Infinity), 0) / HOUR;
  const gpus = Object.entries(freed).reduce((sum, [name, amount]) => sum + (IS_GPU.test(name) ? amount : 0), 0);
  const { cpu = 0, memory = 0 } = freed;
  return { cpuHours: cpu * hours, memoryGiBHours: (memory / 2 ** 30) * hours, gpuHours: gpus * hours };
}

/** A pod can take two actions, as when its completion is repaired. Its hours count with the newest that freed it. */
function withHours(newestFirst: readonly PastAction[]): [PastAction, Hours][] {
  const cleared = new Set<string>();
  return newestFirst.map((entry) => {
    const pod = `${entry.namespace}/${entry.name}/${entry.uid}`;
    const hours = hoursOf(cleared.has(pod) ? { ...entry, freed: {} } : entry);
    if (HOURS.some((each) => hours[each] > 0)) cleared.add(pod);
    return [entry, hours];
  });
}

function rounded(hours: number): number {
  return Number(hours.toFixed(4));
}

function outcomeOf(entry: PastAction): string {
  return entry.outcome ?? ("source" in entry ? "accepted" : "unknown");
}

/** The group that held the most CPU comes first. */
export function groupsOf(entries: readonly PastAction[], by: Grouping): Group[] {
  const groups = new Map<string, Group>();
  for (const [{ team = NO_TEAM, namespace, owner }, hours] of withHours(entries)) {
    const id = { team: { name: team }, namespace: { name: namespace }, owner: { name: ownerText(owner), namespace } }[
      by
    ];
    const key = JSON.stringify(id);
    const group = groups.get(key) ?? { ...id, actions: 0, cpuHours: 0, memoryGiBHours: 0, gpuHours: 0 };
    groups.set(key, group);
    group.actions++;
    for (const each of HOURS) group[each] += hours[each];
  }
  for (const group of groups.values()) for (const each of HOURS) group[each] = rounded(group[each]);
  return [...groups.values()].sort(
    (a, b) => b.cpuHours - a.cpuHours || b.actions - a.actions || (a.name < b.name ? -1 : 1),
  );
}

function groupHeader(by: Grouping): string[] {
  return [by, "actions", ...HOUR_HEADINGS, ...(by === "owner" ? ["namespace"] : [])];
}

function groupRow<Figure>(group: Group, format: (hours: number) => Figure): (string | number | Figure)[] {
  const { name, actions, namespace } = group;
  return [name, actions, ...HOURS.map((each) => format(group[each])), ...(namespace ? [namespace] : [])];
}

export function groupsCsv(groups: readonly Group[], by: Grouping): string[] {
  return csvLines(
    groupHeader(by),
    groups.map((group) => groupRow(group, Number)),
  );
}

export function groupsTable(groups: readonly Group[], by: Grouping, since: string, screen: Screen): string[] {
  if (groups.length === 0) return historyTable([], since, screen);
  const format = (hours: number): string => (hours > 0 && hours < 0.01 ? "<0.01" : String(Number(hours.toFixed(2))));
  const actions = groups.reduce((sum, group) => sum + group.actions, 0);
  const header = groupHeader(by).map((heading) => heading.toUpperCase());
  return [
    ...alignColumns(
      header,
      groups.map((group) => groupRow(group, format).map(String)),
      screen,
    ),
    "",
    `${counted(actions, "action")} since ${since}. The hours are what the pods requested, times their time in limbo.`,
  ];
}

export function historyCsv(entries: readonly PastAction[]): string[] {
  const rows = withHours(entries).map(([entry, hours]) => {
    const { at, team = NO_TEAM, namespace, name, owner, reason, action } = entry;
    return [
      at,
      team,
      namespace,
      name,
      ownerText(owner),
      reason,
      action,
      outcomeOf(entry),
      ...HOURS.map((each) => rounded(hours[each])),
    ];
  });
  return csvLines(
    ["time", "team", "namespace", "name", "owner", "reason", "action", "outcome", ...HOUR_HEADINGS],
    rows,
  );
}

function describeResources(amounts: Readonly<Record<string, number>>): string {
  const describe = ([resource, amount]: [string, number]): string =>
    `${(resource === "memory" ? formatBytes : formatCores)(amount)} ${resource}`;
  return Object.entries(amounts)
    .filter(([, amount]) => amount > 0)
    .map(describe)
    .join(", ");
}

export function historyTable(entries: readonly PastAction[], since: string, screen: Screen): string[] {
  if (entries.length === 0) return [`No action is on record since ${since}.`];
  const totals = new Map<string, number>();
  for (const [resource, amount] of entries.flatMap(({ freed = {} }) => Object.entries(freed))) {
    totals.set(resource, (totals.get(resource) ?? 0) + amount);
  }
  const rows = entries.map((entry) => {
    const { at, namespace, name, owner, reason, action, freed = {} } = entry;
    return [at, namespace, name, ownerText(owner), reason, action, outcomeOf(entry), describeResources(freed)];
  });
  const freed = describeResources(Object.fromEntries(totals));
  return [
    ...alignColumns(["TIME", "NAMESPACE", "NAME", "OWNER", "REASON", "ACTION", "OUTCOME", "FREED"], rows, screen),
    "",
    printable(`${counted(entries.length, "action")} since ${since}${freed && `, which freed ${freed}`}.`),
  ];
}
