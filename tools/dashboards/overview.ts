import type { Page } from "./frame.js";
import { ALL_CLEAR, graph, type PanelBuilder, table, tile } from "./panels.js";
import { NAMESPACE, oldestAge, orZero, podsInLimbo, total } from "./queries.js";
import { conditionTiles, countTile, dataTile, drillDown, dueTile, ownersTable, toFindings } from "./shared.js";

const GROWTH = `namespace:limbo_orphans:growth{${NAMESPACE}}`;
const CPU = `limbo_held_cpu_cores{${NAMESPACE}}`;
const MEMORY = `limbo_held_memory_bytes{${NAMESPACE}}`;

function namespacesTable(): PanelBuilder {
  const by = ["cluster", "namespace"];
  const teams = `topk by (cluster, namespace) (1, group by (cluster, namespace, team) (limbo_namespace_info{${NAMESPACE}}))`;
  return table({
    title: "Namespaces",
    description: "Each namespace with pods in limbo: its team, its growth, its oldest finding and what its pods hold.",
    width: 24,
    labels: [...by, "team"],
    columns: [
      {
        title: "Pods",
        expr: `${total(podsInLimbo(NAMESPACE), ...by)} * on (cluster, namespace) group_left (team) ${teams}`,
      },
      { title: "Growth", expr: `max by (cluster, namespace) (${GROWTH}) and ${total(podsInLimbo(NAMESPACE), ...by)}` },
      { title: "Oldest", expr: oldestAge(...by), unit: "s" },
      { title: "CPU held", expr: total(CPU, ...by), unit: "suffix: cores" },
      { title: "Memory held", expr: total(MEMORY, ...by), unit: "bytes" },
    ],
    links: { namespace: [drillDown(["namespace"]), toFindings(["namespace"])] },
  });
}

export function overview(): Page {
  return {
    name: "overview",
    title: "Overview",
    description: "Are abandoned pods piling up, where, whose are they, and what do they hold?",
    panels: [
      dataTile(),
      tile({
        title: "Climbing",
        description:
          "Abandoned pods gained since each namespace's lowest point in the alert's window. LimboOrphansClimbing pages on this. No data unless the rules are loaded.",
        expr: `sum(max by (cluster, namespace) (${GROWTH}))`,
        words: { 0: ["Not climbing", "green"] },
        color: "red",
      }),
      tile({
        title: "Oldest",
        description: "How long the oldest finding has been in limbo.",
        expr: orZero(oldestAge()),
        unit: "s",
        words: ALL_CLEAR,
      }),
      tile({
        title: "CPU held",
        description: "CPU requested by pods in limbo that occupy a node.",
        expr: orZero(total(CPU)),
        unit: "suffix: cores",
      }),
      tile({
        title: "Memory held",
        description: "Memory requested by pods in limbo that occupy a node.",
        expr: orZero(total(MEMORY)),
        unit: "bytes",
      }),
      countTile(
        "Blocking a namespace",
        "Pods in limbo that keep a Terminating namespace from going.",
        `limbo_blocked_namespace_pods{${NAMESPACE}}`,
      ),
      ...conditionTiles(NAMESPACE),
      dueTile(NAMESPACE),
      graph({
        title: "Pods by condition",
        description: "All pods in limbo. A line at zero is all clear; a gap is no data.",
        width: 12,
        expr: orZero(total(podsInLimbo(NAMESPACE), "condition")),
        legend: "{{condition}}",
        stacked: true,
      }),
      graph({
        title: "Abandoned pods by namespace",
        description:
          "The pods that the paging alert counts: not crash loops, not services that are down, not pods that queue for a node. No data unless the rules are loaded.",
        width: 12,
        expr: `sum by (namespace) (namespace:limbo_orphans{${NAMESPACE}}) > 0 or on () sum(namespace:limbo_orphans{${NAMESPACE}})`,
        legend: "{{namespace}}",
      }),
      namespacesTable(),
      ownersTable(NAMESPACE),
    ],
  };
}
