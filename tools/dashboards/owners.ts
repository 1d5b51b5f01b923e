import { ownerVariables, type Page } from "./frame.js";
import { graph, table } from "./panels.js";
import { NAMESPACE, OWNER, oldestAge, orZero, podsInLimbo, total } from "./queries.js";
import { conditionTiles, dataTile, ownersTable, toFindings } from "./shared.js";

const OWNER_LABELS = ["namespace", "owner_kind", "owner_name"];

export function owners(): Page {
  const jobLabels = ["cluster", ...OWNER_LABELS, "reason"];
  return {
    name: "owners",
    title: "Namespaces and owners",
    description: "One namespace or one owner: since when, for what reason, and whether remediation will act.",
    variables: ownerVariables(),
    panels: [
      dataTile().span(24),
      ...conditionTiles(OWNER),
      graph({
        title: "Pods by owner",
        description: "Pods in limbo for each owner. A line at zero is all clear; a gap is no data.",
        width: 12,
        expr: orZero(total(podsInLimbo(OWNER), ...OWNER_LABELS)),
        legend: "{{namespace}} {{owner_kind}} {{owner_name}}",
        stacked: true,
      }),
      graph({
        title: "Pods by reason",
        description: "The same pods, by why they are in limbo.",
        width: 12,
        expr: orZero(total(podsInLimbo(OWNER), "condition", "reason")),
        legend: "{{condition}} {{reason}}",
        stacked: true,
      }),
      ownersTable(OWNER),
      graph({
        title: "Due for remediation",
        description:
          "Pods whose action is due. Under enforce this falls within minutes, unless a guard refuses them. In dry run it stays.",
        width: 12,
        expr: orZero(total(`limbo_remediable_pods{${OWNER}}`, ...OWNER_LABELS)),
        legend: "{{namespace}} {{owner_kind}} {{owner_name}}",
        stacked: true,
      }),
      table({
        title: "Jobs",
        description:
          "Stuck Jobs. NoPods: a quota or an admission policy refuses their pods. FinalizerHeld: deleted, but held. PodsInLimbo: see the pods.",
        width: 12,
        labels: jobLabels,
        columns: [{ title: "Jobs", expr: total(`limbo_stuck_jobs{${OWNER}}`, ...jobLabels) }],
        links: { reason: [toFindings([...OWNER_LABELS, "reason"])] },
      }),
      "The whole namespace, whichever owner is chosen",
      graph({
        title: "Oldest finding",
        description: "A line that only rises is a pod that nothing clears.",
        width: 6,
        expr: orZero(oldestAge("condition")),
        legend: "{{condition}}",
        unit: "s",
      }),
      graph({
        title: "CPU held",
        description: "CPU requested by pods in limbo that occupy a node.",
        width: 6,
        expr: orZero(total(`limbo_held_cpu_cores{${NAMESPACE}}`, "condition")),
        legend: "{{condition}}",
        unit: "suffix: cores",
        stacked: true,
      }),
      graph({
        title: "Memory held",
        description: "Memory requested by pods in limbo that occupy a node.",
        width: 6,
        expr: orZero(total(`limbo_held_memory_bytes{${NAMESPACE}}`, "condition")),
        legend: "{{condition}}",
        unit: "bytes",
        stacked: true,
      }),
      graph({
        title: "Extended resources held",
        description: "GPUs and other extended resources of the pods in limbo that occupy a node.",
        width: 6,
        expr: orZero(total(`limbo_held_resources{${NAMESPACE}}`, "resource")),
        legend: "{{resource}}",
      }),
    ],
  };
}
