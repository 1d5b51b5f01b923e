import type { Page } from "./frame.js";
import { hoursTables } from "./hours.js";
import { ALL_CLEAR, graph, type PanelBuilder, table, tile } from "./panels.js";
import { CLUSTER, NAMESPACE, ofTeam, oldestAge, orZero, podsInLimbo, total, withTeam } from "./queries.js";
import { conditionTiles, countTile, dataTile, drillDown, dueTile, ownersTable, toFindings } from "./shared.js";

const GROWTH = ofTeam(`namespace:limbo_orphans:growth{${NAMESPACE}}`);
const ABANDONED = ofTeam(`namespace:limbo_orphans{${NAMESPACE}}`);
const CPU = `limbo_held_cpu_cores{${NAMESPACE}}`;
const MEMORY = `limbo_held_memory_bytes{${NAMESPACE}}`;

/** An object in no namespace belongs to no team, so it shows whichever is chosen. */
function stuckObjects(): string {
  const by = ["cluster", "namespace", "kind", "reason"];
  const ofCluster = `max by (cluster, kind, reason) (limbo_stuck_objects{${CLUSTER}, namespace=""})`;
  return `${total(`limbo_stuck_objects{${NAMESPACE}}`, ...by)} or ${ofCluster}`;
}

function namespacesTable(): PanelBuilder {
  const by = ["cluster", "namespace"];
  return table({
    title: "Namespaces",
    description: "Each namespace with pods in limbo: its team, its growth, its oldest finding and what its pods hold.",
    width: 24,
    labels: [...by, "team"],
    columns: [
      {
        title: "Pods",
        expr: withTeam(total(podsInLimbo(NAMESPACE), ...by)),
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
      dataTile().span(3),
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
      }).span(3),
      tile({
        title: "CPU held",
        description: "CPU requested by pods in limbo that occupy a node.",
        expr: orZero(total(CPU)),
        unit: "suffix: cores",
      }).span(3),
      tile({
        title: "Memory held",
        description: "Memory requested by pods in limbo that occupy a node.",
        expr: orZero(total(MEMORY)),
        unit: "bytes",
      }).span(3),
      countTile(
        "Blocking a namespace",
        "Pods in limbo that keep a Terminating namespace from going.",
        `limbo_blocked_namespace_pods{${NAMESPACE}}`,
      ),
      dueTile(NAMESPACE),
      ...conditionTiles(NAMESPACE),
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
          "The pods that the paging alert counts: not crash loops, not services that are down, not pods that queue, and not leftover pods. No data unless the rules are loaded.",
        width: 12,
        expr: `sum by (namespace) (${ABANDONED}) > 0 or on () sum(${ABANDONED})`,
        legend: "{{namespace}}",
      }),
      namespacesTable(),
      ownersTable(NAMESPACE),
      ...hoursTables(),
      table({
        title: "Extended resources held",
        description: "GPUs and other extended resources of the pods in limbo that occupy a node.",
        width: 12,
        labels: ["cluster", "team", "namespace", "resource"],
        columns: [
          {
            title: "Held",
            expr: withTeam(total(`limbo_held_resources{${NAMESPACE}}`, "cluster", "namespace", "resource")),
          },
        ],
        links: { namespace: [drillDown(["namespace"]), toFindings(["namespace"])] },
      }),
      table({
        title: "Stuck namespaces",
        description:
          "Namespaces that stay Terminating though no pod or Job explains it. Their conditions say what remains.",
        width: 12,
        labels: ["cluster", "team", "namespace"],
        columns: [
          { title: "Stuck", expr: withTeam(total(`limbo_stuck_namespaces{${NAMESPACE}}`, "cluster", "namespace")) },
        ],
        links: { namespace: [toFindings(["namespace"])] },
      }),
      table({
        title: "Other stuck objects",
        description:
          "CronJobs that start nothing, and deleted claims, nodes and custom resources that a finalizer holds.",
        width: 24,
        labels: ["cluster", "namespace", "kind", "reason"],
        columns: [{ title: "Objects", expr: stuckObjects() }],
        links: { reason: [toFindings(["namespace", "reason"])] },
      }),
    ],
  };
}
