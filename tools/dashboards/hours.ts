import { GPU_RESOURCES } from "../../src/model/quantity.js";
import { type PanelBuilder, table } from "./panels.js";
import { counted, NAMESPACE, total, withTeam } from "./queries.js";

const COLUMNS = [
  { title: "CPU-hours", matcher: 'resource="cpu"', divisor: "3600" },
  { title: "Memory GiB-hours", matcher: 'resource="memory"', divisor: "(3600 * 2 ^ 30)" },
  { title: "GPU-hours", matcher: `resource=~"${GPU_RESOURCES}"`, divisor: "3600" },
];

function hoursTable(title: string, description: string, seconds: (selector: string) => string): PanelBuilder {
  const columns = COLUMNS.map(({ title, matcher, divisor }) => ({
    title,
    expr: `sum by (team) (${seconds(`{${NAMESPACE}, ${matcher}}`)}) / ${divisor} > 0`,
  }));
  return table({ title, description, width: 12, labels: ["team"], columns });
}

/** The hours of `history --by team`, beside those that are still adding up. */
export function hoursTables(): PanelBuilder[] {
  return [
    hoursTable(
      "Hours held by pods still in limbo",
      "What the pods in limbo request, times how long each has been there, whatever the chosen time range.",
      (selector) => withTeam(total(`limbo_held_resource_seconds${selector}`, "cluster", "namespace")),
    ),
    hoursTable(
      "Hours held by cleared pods",
      "The same, for the pods that the exporter cleared in the chosen time range. Prometheus estimates these; kube-limbo history --by team is exact.",
      (selector) =>
        withTeam(
          counted(`limbo_freed_resource_seconds_total${selector}`, "$__range", "cluster", "namespace"),
          "$__range",
        ),
    ),
  ];
}
