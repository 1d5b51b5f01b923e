import type { HistoryEntry } from "../model/evidence.js";
import { formatBytes, formatCores } from "../model/quantity.js";
import { counted, printable } from "../model/text.js";
import { alignColumns, type Screen } from "./columns.js";
import { ownerText } from "./view.js";

function describeResources(amounts: Readonly<Record<string, number>>): string {
  const describe = ([resource, amount]: [string, number]): string =>
    `${(resource === "memory" ? formatBytes : formatCores)(amount)} ${resource}`;
  return Object.entries(amounts)
    .filter(([, amount]) => amount > 0)
    .map(describe)
    .join(", ");
}

export function historyTable(entries: readonly HistoryEntry[], since: string, screen: Screen): string[] {
  if (entries.length === 0) return [`No action is on record since ${since}.`];
  const totals = new Map<string, number>();
  for (const [resource, amount] of entries.flatMap(({ freed = {} }) => Object.entries(freed))) {
    totals.set(resource, (totals.get(resource) ?? 0) + amount);
  }
  const rows = entries.map(({ at, namespace, name, owner, reason, action, outcome, freed = {} }) => [
    ...[at, namespace, name, ownerText(owner), reason, action],
    outcome ?? "unknown",
    describeResources(freed),
  ]);
  const freed = describeResources(Object.fromEntries(totals));
  return [
    ...alignColumns(["TIME", "NAMESPACE", "NAME", "OWNER", "REASON", "ACTION", "OUTCOME", "FREED"], rows, screen),
    "",
    printable(`${counted(entries.length, "action")} since ${since}${freed && `, which freed ${freed}`}.`),
  ];
}
