import { accessSync, constants, writeFileSync } from "node:fs";
import { cpus, loadavg, totalmem } from "node:os";
import { resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { messageOf } from "../src/model/errors.js";
import { type Duration, formatDuration, MINUTE, parseDuration } from "../src/model/time.js";
import { inCluster } from "./in-cluster.js";
import { freeMemory } from "./measure/figures.js";
import type { Alone } from "./parts/alone.js";
import type { Comparison } from "./parts/compare.js";
import { type AddedMemory, LEFTOVER_PODS } from "./parts/leftovers.js";
import type { Soak } from "./parts/soak.js";
import { count, memory } from "./report/format.js";
import { aloneTable, comparisonTable, soakTable } from "./report/tables.js";
import { type Results, SIZES, targetsTable } from "./report/targets.js";

const PARTS = ["compare", "leftovers", "other-kinds", "soak", "largest", "bad-day"] as const;
/** An API server that is answering a large list takes a GiB within seconds, and a machine that runs out is lost. */
const LEAST_FREE_MEMORY = 4096;
const GUARD_INTERVAL: Duration = 100;

interface Flags {
  only: (typeof PARTS)[number][];
  pods?: number[];
  largestPods: number;
  soakFor: Duration;
  kubeStateMetrics?: string;
}

function podCount(text: string): number {
  if (/^[1-9]\d*00$/.test(text) && Number(text) <= SIZES.largest) return Number(text);
  throw new InvalidArgumentError(`Give a multiple of 100, up to ${SIZES.largest}.`);
}

function duration(text: string): Duration {
  const value = parseDuration(text);
  if (value) return value;
  throw new InvalidArgumentError("Give a duration such as 10m.");
}

function executable(path: string): string {
  try {
    accessSync(path, constants.X_OK);
    return resolve(path);
  } catch {
    throw new InvalidArgumentError("There is no program at that path.");
  }
}

const flags = new Command("npm run bench --")
  .description("Measures kube-limbo against a real API server, and prints Markdown. See docs/performance.md.")
  .addOption(new Option("--only <parts...>", "the parts to run").choices(PARTS).default(PARTS, "all"))
  .option("--kube-state-metrics <path>", "compare with this binary too", executable)
  .option(
    "--pods <a,b>",
    "the sizes for compare; leftovers and other-kinds take the last (default: 5000,50000)",
    (text) => text.split(",").map(podCount),
  )
  .option("--largest-pods <count>", "the size for largest and bad-day", podCount, SIZES.largest)
  .addOption(new Option("--soak-for <duration>", "the soak's length").argParser(duration).default(2 * MINUTE, "2m"))
  .parse()
  .opts<Flags>();

const results: Results = { comparisons: new Map(), largestPods: flags.largestPods };
const gibibytes = Math.round(totalmem() / 2 ** 30);
const machine = `${cpus().length} cores (${cpus()[0]?.model}), ${gibibytes} GiB, Node.js ${process.versions.node}`;
const loadAtStart = loadavg()[0]?.toFixed(1);

function report(): string {
  const { comparisons, largestPods, largest, badDay, soak } = results;
  return [
    `Measured on ${machine}, with a load average of ${loadAtStart} at the start.\n`,
    targetsTable(results),
    ...[...comparisons].map(([pods, comparison]) => comparisonTable(pods, comparison)),
    (largest || badDay) && aloneTable(largestPods, largest, badDay),
    soak && soakTable(SIZES.small, soak),
  ]
    .filter(Boolean)
    .join("\n");
}

function guardMemory(): void {
  if (freeMemory() >= LEAST_FREE_MEMORY) return;
  console.error(`Stopped, because less than ${memory(LEAST_FREE_MEMORY)} is free.`);
  console.log(report());
  // Everything that the run has started ends with this process.
  process.exit(1);
}

/** A part that fails does not cost the others their figures. */
async function run<Result>(
  part: Flags["only"][number],
  what: string,
  measure: () => Promise<Result>,
): Promise<Result | undefined> {
  if (!flags.only.includes(part)) return undefined;
  console.error(`[${formatDuration(performance.now())}] ${part}: ${what}`);
  try {
    return await measure();
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 1;
    return undefined;
  }
}

// Inherited by all that the run starts: should the guard be too slow, the kernel ends those and nothing else.
writeFileSync("/proc/self/oom_score_adj", "1000");
setInterval(guardMemory, GUARD_INTERVAL).unref();
const { kubeStateMetrics, largestPods, soakFor } = flags;
for (const pods of flags.pods ?? [SIZES.small, SIZES.large]) {
  const comparison = await run("compare", `${count(pods)} pods`, () =>
    inCluster<Comparison>({ pods, day: "ordinary" }, { is: "compare", kubeStateMetrics }),
  );
  if (comparison) results.comparisons.set(pods, comparison);
}
const leftoverBase = flags.pods?.at(-1) ?? SIZES.large;
results.leftovers = await run("leftovers", `${count(LEFTOVER_PODS)} beside ${count(leftoverBase)} pods`, () =>
  inCluster<AddedMemory>({ pods: leftoverBase, day: "ordinary" }, { is: "leftovers" }),
);
results.otherKinds = await run("other-kinds", `Nodes, CronJobs and claims beside ${count(leftoverBase)} pods`, () =>
  inCluster<AddedMemory>({ pods: leftoverBase, day: "ordinary", podsAndJobsOnly: true }, { is: "other-kinds" }),
);
results.soak = await run("soak", formatDuration(soakFor), () =>
  inCluster<Soak>({ pods: SIZES.small, day: "ordinary" }, { is: "soak", duration: soakFor }),
);
results.largest = await run("largest", `${count(largestPods)} pods`, () =>
  inCluster<Alone>({ pods: largestPods, day: "ordinary" }, { is: "alone" }),
);
results.badDay = await run("bad-day", `${count(largestPods)} pods`, () =>
  inCluster<Alone>({ pods: largestPods, day: "bad" }, { is: "alone" }),
);
console.error(`[${formatDuration(performance.now())}] done`);
console.log(report());
