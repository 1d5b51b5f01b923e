// Runs many pairs of twins on a real cluster while two replicas are killed at random. See docs/testing.md.
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { MINUTE, SECOND } from "../src/model/time.js";
import { phaseLock } from "../test/deploy/chart.js";
import { createNamespace, type Exporter, startCluster, startExporter, waitFor } from "../test/harness/index.js";
import { seeded } from "../test/scenes/completions.js";
import { holdingNodes, recordHolds } from "../test/scenes/full-node.js";
import { keepAlerting } from "../test/scenes/remediation.js";
import { generate } from "../test/twins/generate.js";
import { numbered, type PairResult, runTwins } from "../test/twins/run.js";
import { count, section } from "./report/format.js";

const { values } = parseArgs({
  options: {
    pairs: { type: "string", default: "500" },
    "at-once": { type: "string", default: "80" },
    seed: { type: "string", default: "1" },
  },
});
const [pairs, seed] = [Number(values.pairs), Number(values.seed)];

const cluster = await startCluster();
await cluster.apply(...(await phaseLock()));
const config = holdingNodes(await createNamespace(cluster, "state"));
const exporters = await Promise.all([0, 1].map(() => startExporter({ kubeconfig: cluster.kubeconfig, config })));
const stopAlerting = keepAlerting(...exporters);
const node = recordHolds(cluster);
const kills = { all: 0, duringHolds: 0 };
let running = true;

/** Half of the kills wait for a hold, which is when a kill can do the most harm. */
async function keepKilling(exporter: Exporter, random: () => number): Promise<void> {
  while (running) {
    await sleep((10 + 50 * random()) * SECOND);
    if (random() < 0.5) {
      while (running && !node.isHeld()) await sleep(50);
      await sleep(4 * SECOND * random());
    }
    if (!running) return;
    kills.all++;
    if (node.isHeld()) kills.duringHolds++;
    await exporter.restart("SIGKILL");
  }
}

const startedAt = Date.now();
const minutes = (): string => ((Date.now() - startedAt) / MINUTE).toFixed(1);
let ended = 0;

function showProgress({ name, workload, verdict }: PairResult): void {
  if (++ended % 25 === 0) console.error(`${ended} of ${pairs} pairs after ${minutes()} minutes`);
  if (verdict.is !== "differed") return;
  console.error(`${name} differed: ${JSON.stringify({ workload, ...verdict })}`);
  const isAbout = ({ pod }: { pod?: string }): boolean => `${pod}-`.startsWith(`${name}-`);
  for (const { evidence, ...line } of exporters.flatMap((each) => each.logs().filter(isAbout))) {
    console.error(`  ${JSON.stringify(line)}`);
  }
}

const killers = exporters.map((exporter, index) => keepKilling(exporter, seeded(1_234_567 * (seed + index))));
const results = await runTwins({
  cluster,
  exporters,
  workloads: numbered(generate(seed, pairs)),
  atOnce: Number(values["at-once"]),
  timeoutMs: 15 * MINUTE,
  onResult: showProgress,
});
const took = minutes();
running = false;
await Promise.all(killers);
await waitFor("the last hold to go", () => !node.isHeld()).catch((error) => console.error(error.message));

const verdicts = results.map(({ verdict }) => verdict);
const guards = verdicts.flatMap((verdict) => (verdict.is === "refused" ? verdict.guard : []));
const differed = verdicts.filter(({ is }) => is === "differed").length;
const rows: [string, number | string][] = [
  ["pairs", count(results.length)],
  ["agreed", count(verdicts.filter(({ is }) => is === "agreed").length)],
  ...[...new Set(guards)].map((guard): [string, number] => [
    `refused by \`${guard}\``,
    guards.filter((each) => each === guard).length,
  ]),
  ["differed", differed],
  ["pairs with a failure policy", results.filter(({ workload }) => workload.job?.podFailurePolicy).length],
  ["pairs with a waiting pod", results.filter(({ workload }) => workload.queue).length],
  ["holds of the node", node.holds.length],
  ["replicas killed", `${kills.all}, of which ${kills.duringHolds} during a hold`],
  ["taints left", Number(node.isHeld())],
  ["minutes", took],
];
const cells = rows.map((row) => row.map(String));
console.log(section(`Twins on Kubernetes ${cluster.version}, seed ${seed}`, ["", "count"], cells));
process.exitCode = differed > 0 || node.isHeld() ? 1 : 0;

await Promise.all([stopAlerting(), node.stop()]);
await Promise.all(exporters.map((exporter) => exporter.stop()));
await cluster.stop();
