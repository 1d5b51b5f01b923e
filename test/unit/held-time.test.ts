import { expect, test } from "vitest";
import { createMetrics } from "../../src/metrics/exposition.js";
import { OwnerTable } from "../../src/state/owners.js";
import { Store } from "../../src/state/store.js";
import { aPod, configWith, container, EVERYWHERE, exited, MINUTE, NOW, running, slim } from "../builders.js";
import { parseMetrics } from "../harness/index.js";

const held = (name, minutes, cpu) =>
  slim(
    aPod(
      [
        container("main", exited(0, minutes), { resources: { requests: { cpu, "nvidia.com/gpu": cpu } } }),
        container("istio-proxy", running()),
      ],
      { name },
    ),
  );

test("the seconds that pods have held grow with the clock, and leave with the pod", async () => {
  let now = NOW;
  const store = new Store({ config: configWith(), scope: EVERYWHERE, origin: "list", clock: () => now });
  const status = () => ({ mode: "dry-run", recent: [] });
  const metrics = createMetrics({ store, owners: new OwnerTable(store), status, version: "1" });
  const series = async () => {
    store.sweep();
    const { samples } = parseMetrics(String(await metrics.render()));
    return samples.filter(({ name }) => name === "limbo_held_resource_seconds");
  };
  const cpu = (value) =>
    ["cpu", "nvidia.com/gpu"].map((resource) => ({ labels: { namespace: "ci", resource }, value }));
  for (const pod of [held("a", 60, "2"), held("b", 10, "1")]) store.feed.apply("ADDED", pod);
  for (const source of store.sources) store.feed.synced(source);

  expect(await series()).toMatchObject(cpu(2 * 3600 + 600));
  now += MINUTE;
  expect(await series()).toMatchObject(cpu(2 * 3660 + 660));
  store.feed.apply("DELETED", held("a", 60, "2"));
  expect(await series()).toMatchObject(cpu(660));
});
