import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../src/model/errors.js";
import { type Duration, SECOND } from "../../src/model/time.js";
import { underChurn } from "../load/churn.js";
import { truthOf } from "../load/population.js";
import { coresDuring, peakMemoryOf } from "../measure/figures.js";
import { type Delay, delayOf, type Pace, type ScrapeCost, scrapeCostOf } from "../measure/markers.js";
import { type Running, whileRunning } from "../measure/running.js";
import { ALLOWLISTED, KUBE_LIMBO, type Subject, subjectsWith } from "../measure/subjects.js";
import type { Stage } from "./stage.js";

export interface Costs {
  ready: { took: Duration; cpu: Duration };
  scrape: ScrapeCost;
  atRest: { cores: number; peakMemory: number; delay: Delay };
  underChurn: { cores: number; peakMemory: number; delay: Delay; rate: number };
}

/** By subject: its costs, or why it failed. */
export type Comparison = Record<string, Costs | string>;

/** CPU is measured without scrapes, and the delay with nothing but scrapes. */
export async function costsOf(
  running: Running,
  ready: Costs["ready"],
  { etcd, population }: Stage,
  pace: Pace,
): Promise<Costs> {
  const { pid } = running;
  const truth = truthOf(population);
  await running.untilTruthful(truth);
  const scrape = await scrapeCostOf(running, etcd);
  const atRest = {
    cores: await coresDuring(pid, () => sleep(4 * SECOND)),
    peakMemory: peakMemoryOf(pid),
    delay: await delayOf(running, etcd, 4 * SECOND, pace),
  };
  const { result, rate } = await underChurn(etcd, population, async () => ({
    cores: await coresDuring(pid, () => sleep(30 * SECOND)),
    delay: await delayOf(running, etcd, 12 * SECOND, pace),
  }));
  await running.untilTruthful(truth);
  return { ready, scrape, atRest, underChurn: { ...result, rate, peakMemory: peakMemoryOf(pid) } };
}

/** CPU under churn varies the most from run to run, so the run with the median of that stands for all. */
async function medianRun(subject: Subject, stage: Stage, times: number): Promise<Costs> {
  const measure = async (running: Running): Promise<Costs> =>
    costsOf(running, await running.untilReady(), stage, "back-to-back");
  const runs: Costs[] = [];
  while (runs.length < times) runs.push(await whileRunning(subject, stage.kubeconfig, measure));
  return runs.sort((a, b) => a.underChurn.cores - b.underChurn.cores)[Math.floor(times / 2)];
}

export async function compare(stage: Stage, kubeStateMetrics: string | undefined): Promise<Comparison> {
  // The API server's first list is its slowest, and must count against nobody.
  await whileRunning(KUBE_LIMBO, stage.kubeconfig, (running) => running.untilReady());
  const comparison: Comparison = {};
  for (const subject of subjectsWith(kubeStateMetrics)) {
    console.error(`  ${subject.name}`);
    const isInTargets = kubeStateMetrics !== undefined && [KUBE_LIMBO.name, ALLOWLISTED].includes(subject.name);
    comparison[subject.name] = await medianRun(subject, stage, isInTargets ? 3 : 1).catch((error) => {
      if (subject === KUBE_LIMBO) throw error;
      console.error(error);
      return messageOf(error).split("\n")[0] ?? "";
    });
  }
  return comparison;
}
