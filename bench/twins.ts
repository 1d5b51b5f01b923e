// Runs many pairs of twins on two real nodes while two replicas are killed at random. See docs/testing.md.
import { loadavg } from "node:os";
import { parseArgs } from "node:util";
import { MINUTE } from "../src/model/time.js";
import { startCompletingCluster, TRIGGERS } from "../test/scenes/full-node.js";
import { generate, type Workload } from "../test/twins/generate.js";
import { numbered, type PairResult, runTwins, type TwinsResult } from "../test/twins/run.js";
import { count, section } from "./report/format.js";

const { values } = parseArgs({
  options: {
    pairs: { type: "string", default: "500" },
    "at-once": { type: "string", default: "24" },
    seed: { type: "string", default: "1" },
  },
});
const [total, seed, atOnce] = [values.pairs, values.seed, values["at-once"]].map(Number);

let ended = 0;
function showProgress(result: PairResult): void {
  if (++ended % 25 === 0) console.error(`${ended} of ${total} pairs, at a load of ${loadavg()[0].toFixed(1)}`);
  if (result.verdict.is === "differed") console.error(`${result.name} differed: ${JSON.stringify(result)}`);
}

const cluster = await startCompletingCluster({ nodes: 2 });
const all = Object.entries(numbered(generate(seed, total)));
const runs: (TwinsResult & { minutes: number; load: number })[] = [];
for (const trigger of TRIGGERS) {
  const workloads = Object.fromEntries(all.splice(0, Math.ceil(total / TRIGGERS.length)));
  const startedAt = Date.now();
  const options = {
    cluster,
    trigger,
    seed,
    killEvery: 30,
    workloads,
    atOnce,
    timeoutMs: 5 * MINUTE,
    onResult: showProgress,
  };
  const result = await runTwins(options);
  for (const fault of result.faults) console.error(fault);
  for (const warning of result.warnings) console.error(JSON.stringify(warning));
  runs.push({ ...result, minutes: (Date.now() - startedAt) / MINUTE, load: loadavg()[1] });
}

const row = (name: string, cell: (run: (typeof runs)[number]) => string): string[] => [name, ...runs.map(cell)];
const pairsRow = (name: string, counts: (pair: PairResult) => unknown): string[] =>
  row(name, ({ pairs }) => count(pairs.filter(counts).length));
const having = (what: string, has: (workload: Workload) => unknown): string[] =>
  pairsRow(`pairs with ${what}`, ({ workload }) => has(workload));
const verdicts = runs.flatMap(({ pairs }) => pairs.map(({ verdict }) => verdict));
const guards = new Set(verdicts.flatMap((verdict) => (verdict.is === "refused" ? verdict.guard : [])));
const rows = [
  pairsRow("pairs", () => true),
  pairsRow("agreed", ({ verdict }) => verdict.is === "agreed"),
  ...[...guards].map((guard) =>
    pairsRow(`refused by \`${guard}\``, ({ verdict }) => verdict.is === "refused" && verdict.guard === guard),
  ),
  pairsRow("differed", ({ verdict }) => verdict.is === "differed"),
  row("other faults", ({ faults }) => count(faults.length)),
  having("a failure policy", ({ job }) => job?.podFailurePolicy),
  having("a host port", ({ hostPort }) => hostPort),
  having("a debug container", ({ debug }) => debug),
  having("an init container", ({ init }) => init),
  having("a waiting pod", ({ neighbours }) => neighbours),
  having("bystanders", ({ neighbours }) => neighbours?.waiting === "late"),
  row("pods", ({ pods }) => count(pods)),
  row("reservations", ({ reservations: { made, preempted } }) => `${count(made)}, of which ${preempted} preempted`),
  row("replicas killed", ({ kills }) => `${kills.all}, of which ${kills.busy} during a completion`),
  row("warnings in their logs", ({ warnings }) => count(warnings.length)),
  row("minutes", ({ minutes }) => minutes.toFixed(1)),
  row("load average over 5 minutes", ({ load }) => load.toFixed(1)),
];
console.log(section(`Twins on Kubernetes ${cluster.version}, seed ${seed}`, ["trigger", ...TRIGGERS], rows));
process.exitCode = verdicts.some(({ is }) => is === "differed") || runs.some(({ faults }) => faults.length) ? 1 : 0;
await cluster.stop();
