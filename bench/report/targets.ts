import { resolveConfig } from "../../src/config/resolve.js";
import { SECOND } from "../../src/model/time.js";
import { CHURN_RATE } from "../load/churn.js";
import type { Alone } from "../parts/alone.js";
import type { Comparison, Costs } from "../parts/compare.js";
import type { AddedMemory } from "../parts/leftovers.js";
import type { Soak } from "../parts/soak.js";
import { count, factor, memory, section, time } from "./format.js";

/** Each target holds at one size, so a run at another says nothing about it. */
export const SIZES = { small: 5000, large: 50_000, largest: 150_000 };

export interface Results {
  comparisons: Map<number, Comparison>;
  largestPods: number;
  largest?: Alone;
  badDay?: Alone;
  leftovers?: AddedMemory;
  otherKinds?: AddedMemory;
  soak?: Soak;
}

type Outcome = { figure: string; met: boolean } | undefined;

function advantage(results: Results, least: number, figureOf: (costs: Costs) => number): Outcome {
  const { ours, peer } = results.comparisons.get(SIZES.large) ?? {};
  if (!ours || !peer) return undefined;
  const ratio = figureOf(peer) / figureOf(ours);
  return { figure: factor(ratio), met: ratio >= least };
}

function growth(results: Results): Outcome {
  const [small, large] = [SIZES.small, SIZES.large].map((pods) => results.comparisons.get(pods)?.ours);
  if (!small || !large) return undefined;
  const ratio = large.ready.took / small.ready.took;
  return { figure: factor(ratio), met: ratio <= SIZES.large / SIZES.small };
}

function promptness({ underChurn: { delay, rate } }: Costs): Outcome {
  return { figure: `${time(delay.p99)} at ${count(rate)}`, met: delay.p99 < SECOND && rate >= 0.98 * CHURN_RATE };
}

function leanness({ duringRelist: { peakMemory } }: Alone, limit: number): Outcome {
  return { figure: memory(peakMemory), met: peakMemory < limit };
}

/** A second is what the kubelet gives a probe unless told otherwise. */
function responsiveness({ duringList, duringRelist }: Alone): Outcome {
  const slowest = Math.max(...[duringList, duringRelist].flatMap((each) => [each.slowestProbe, each.slowestScrape]));
  return { figure: time(slowest), met: slowest < SECOND };
}

function capping({ namedOwners }: Alone): Outcome {
  return { figure: `${count(namedOwners)} owners`, met: namedOwners <= resolveConfig().maxOwners };
}

function addedMemory({ before, after }: AddedMemory, limit: number): Outcome {
  return { figure: `${memory(after - before)}, from ${memory(before)}`, met: after - before < limit };
}

/** The first quarter is the warm-up. */
function flatness({ quarters: [, second = 0, , last = 0], leftoverSeries }: Soak): Outcome {
  const percent = 100 * (last / second - 1);
  return { figure: `${percent.toFixed(1)}%, ${leftoverSeries} series`, met: percent < 5 && leftoverSeries === 0 };
}

export function targetsTable(results: Results): string {
  const large = results.comparisons.get(SIZES.large)?.ours;
  const { largest, badDay }: Partial<Results> = results.largestPods === SIZES.largest ? results : {};
  const { leftovers, otherKinds, soak } = results;
  const outcomes: [string, Outcome][] = [
    ["50,000: half the CPU at 500 changes a second", advantage(results, 2, ({ underChurn }) => underChurn.cores)],
    ["50,000: 12× less peak memory", advantage(results, 12, ({ underChurn }) => underChurn.peakMemory)],
    ["50,000: a scrape 30× faster, after a change", advantage(results, 30, ({ scrape }) => scrape.changed)],
    ["50,000: 100× fewer series", advantage(results, 100, ({ scrape }) => scrape.series)],
    ["50,000: ready 2× sooner", advantage(results, 2, ({ ready }) => ready.took)],
    ["50,000: change to metric under 1 s at p99, at 500 changes a second", large && promptness(large)],
    ["5,000 to 50,000: at most 10× the time to ready", growth(results)],
    ["150,000: under 256 MiB, through a relist", largest && leanness(largest, 256)],
    ["150,000: probes and scrapes answer within 1 s during a list", largest && responsiveness(largest)],
    ["bad day: under 300 MiB, through a relist", badDay && leanness(badDay, 300)],
    ["bad day: change to metric under 1 s at p99, at 500 changes a second", badDay && promptness(badDay)],
    ["bad day: series within `maxOwners`", badDay && capping(badDay)],
    ["12,000 leftover pods add under 30 MiB", leftovers && addedMemory(leftovers, 30)],
    ["5,000 Nodes, 5,000 CronJobs and 20,000 claims add under 15 MiB", otherKinds && addedMemory(otherKinds, 15)],
    ["soak: under 5% growth from the second quarter to the last, no series left over", soak && flatness(soak)],
  ];
  const rows = outcomes.map(([target, outcome]) =>
    outcome ? [target, outcome.figure, outcome.met ? "met" : "**missed**"] : [target, "", "not measured"],
  );
  return section("Targets", ["target", "measured", ""], rows);
}
