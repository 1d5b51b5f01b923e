import { setTimeout as sleep } from "node:timers/promises";
import { type Duration, SECOND } from "../../src/model/time.js";
import { underChurn } from "../load/churn.js";
import { truthOf } from "../load/population.js";
import { coresDuring, median, peakMemoryOf } from "../measure/figures.js";
import { type Delay, delayOf, type Pace, type ScrapeCost, scrapeCostOf } from "../measure/markers.js";
import { type Running, whileRunning } from "../measure/running.js";
import { KUBE_LIMBO, kubeStateMetrics, type Subject } from "../measure/subjects.js";
import type { Stage } from "./stage.js";

export interface Costs {
  ready: { took: Duration; cpu: Duration };
  scrape: ScrapeCost;
  atRest: { cores: number; peakMemory: number; delay: Delay };
  underChurn: { cores: number; peakMemory: number; delay: Delay; rate: number };
}

export interface Comparison {
  ours: Costs;
  peer?: Costs;
}

const RUNS = 3;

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

/** The median of each figure by itself. */
function mediansOf<Figures>(runs: readonly Figures[]): Figures {
  if (typeof runs[0] === "number") return median(runs as number[]) as Figures;
  const names = Object.keys(runs[0] as object) as (keyof Figures)[];
  return Object.fromEntries(names.map((name) => [name, mediansOf(runs.map((run) => run[name]))])) as Figures;
}

/** The two take turns, so that a slow spell of the machine does not fall on one alone. */
export async function compare(stage: Stage, peerBinary: string | undefined): Promise<Comparison> {
  const measure = (subject: Subject): Promise<Costs> =>
    whileRunning(subject, stage.kubeconfig, async (running) => {
      const costs = await costsOf(running, await running.untilReady(), stage, "back-to-back");
      console.error(`  ${subject.name}: ${JSON.stringify(costs)}`);
      return costs;
    });
  // The API server's first list is its slowest, and must count against nobody.
  await whileRunning(KUBE_LIMBO, stage.kubeconfig, (running) => running.untilReady());
  const [ours, peer]: [Costs[], Costs[]] = [[], []];
  while (ours.length < RUNS) {
    ours.push(await measure(KUBE_LIMBO));
    if (peerBinary) peer.push(await measure(kubeStateMetrics(peerBinary)));
  }
  return { ours: mediansOf(ours), ...(peerBinary && { peer: mediansOf(peer) }) };
}
