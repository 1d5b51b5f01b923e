import { createMetrics, type Metrics } from "../src/metrics/exposition.js";
import type { RemediationStatus } from "../src/model/remediation.js";
import { OwnerTable } from "../src/state/owners.js";
import { Store } from "../src/state/store.js";
import { configWith, EVERYWHERE, NOW } from "./builders.js";

/** The metrics of an exporter that has not synced, and whose remediation is in this state. */
export function metricsWith(state: Partial<RemediationStatus>): Metrics {
  const store = new Store({ config: configWith(), scope: EVERYWHERE, origin: "watch", clock: () => NOW });
  const status = () => ({ mode: "dry-run", recent: [], ...state }) as RemediationStatus;
  return createMetrics({ store, owners: new OwnerTable(store), status, version: "1" });
}

/** Every metric that the exporter defines. */
export const METRICS: { name: string; type: string; labels: string[] }[] = metricsWith({})
  .registries.flatMap((registry) => registry.getMetricsAsArray())
  .map(({ name, type, labelNames }) => ({ name, type, labels: labelNames }));
