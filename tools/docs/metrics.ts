import { resolveConfig } from "../../src/config/resolve.js";
import { createMetrics } from "../../src/metrics/exposition.js";
import { OwnerTable } from "../../src/state/owners.js";
import { Store } from "../../src/state/store.js";
import { code, codes, table } from "./markdown.js";

export function metricTable(): string {
  const scope = { only: undefined, except: [] };
  const store = new Store({ config: resolveConfig(), scope, origin: "watch", clock: Date.now });
  const status = (): never => {
    throw new Error("the metrics are only listed, never collected");
  };
  const metrics = createMetrics({ store, owners: new OwnerTable(store), status, version: "" })
    .registries.flatMap((registry) => registry.getMetricsAsArray())
    .filter(({ name }) => name.startsWith("limbo_"))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  return table(
    ["metric", "labels", "meaning"],
    // prom-client's types leave out the label names.
    metrics.map((metric) => [code(metric.name), codes((metric as { labelNames?: string[] }).labelNames), metric.help]),
  );
}
