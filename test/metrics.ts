import { createMetrics } from "../src/metrics/exposition.js";
import { OwnerTable } from "../src/state/owners.js";
import { Store } from "../src/state/store.js";
import { configWith, EVERYWHERE, NOW } from "./builders.js";

const store = new Store({ config: configWith(), scope: EVERYWHERE, origin: "watch", clock: () => NOW });
const { registries } = createMetrics({ store, owners: new OwnerTable(store), status: () => ({}), version: "1" });

/** Every metric that the exporter defines. */
export const METRICS: { name: string; type: string; labels: string[] }[] = registries
  .flatMap((registry) => registry.getMetricsAsArray())
  .map(({ name, type, labelNames }) => ({ name, type, labels: labelNames }));
