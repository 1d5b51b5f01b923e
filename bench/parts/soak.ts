import { setTimeout as sleep } from "node:timers/promises";
import { KEEP_UNUSED } from "../../src/metrics/counters.js";
import { type Duration, MINUTE, SECOND } from "../../src/model/time.js";
import { underChurn } from "../load/churn.js";
import { truthOf } from "../load/population.js";
import { median, memoryOf } from "../measure/figures.js";
import { type Running, whileRunning } from "../measure/running.js";
import { KUBE_LIMBO } from "../measure/subjects.js";
import type { Stage } from "./stage.js";

export interface Soak {
  duration: Duration;
  rate: number;
  /** The median resident memory in each quarter of the time. */
  quarters: number[];
  leftoverSeries: number;
}

/** Only our own, since Node.js adds a series at the first garbage collection of each kind. */
async function seriesOf(running: Running): Promise<string[]> {
  const lines = (await running.get("/metrics")).body.toString().split("\n");
  return lines.filter((line) => line.startsWith("limbo_")).map((line) => line.slice(0, line.lastIndexOf(" ")));
}

async function usualMemoryOf(running: Running, duration: Duration): Promise<number> {
  const readings: number[] = [];
  for (const endAt = performance.now() + duration; performance.now() < endAt; await sleep(SECOND)) {
    await running.get("/metrics");
    readings.push(memoryOf(running.pid));
  }
  return median(readings);
}

/** An owner's counters outlive its findings on purpose, so this waits for them to be dropped. */
async function seriesLeftOver(running: Running, before: Set<string>): Promise<number> {
  for (const endAt = performance.now() + KEEP_UNUSED + MINUTE; ; await sleep(10 * SECOND)) {
    const left = (await seriesOf(running)).filter((series) => !before.has(series));
    if (left.length === 0) return 0;
    if (performance.now() < endAt) continue;
    console.error(`Left over, among others: ${left.slice(0, 5).join(", ")}`);
    return left.length;
  }
}

export function soak({ kubeconfig, etcd, population }: Stage, duration: Duration): Promise<Soak> {
  return whileRunning(KUBE_LIMBO, kubeconfig, async (running) => {
    await running.untilTruthful(truthOf(population));
    const before = new Set(await seriesOf(running));
    const quarters: number[] = [];
    const { rate } = await underChurn(etcd, population, async () => {
      while (quarters.length < 4) quarters.push(await usualMemoryOf(running, duration / 4));
    });
    await running.untilTruthful(truthOf(population));
    return { duration, rate, quarters, leftoverSeries: await seriesLeftOver(running, before) };
  });
}
