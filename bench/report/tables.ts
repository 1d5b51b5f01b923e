import { formatDuration } from "../../src/model/time.js";
import { BAD_DAY_OWNERS } from "../load/population.js";
import type { Delay } from "../measure/markers.js";
import type { Answers } from "../measure/running.js";
import type { Alone } from "../parts/alone.js";
import type { Comparison, Costs } from "../parts/compare.js";
import type { Soak } from "../parts/soak.js";
import { cores, count, memory, section, time } from "./format.js";

type Rows<Figures> = readonly [string, (figures: Figures) => string][];

function delay({ p50, p99 }: Delay): string {
  return `${time(p50)} / ${time(p99)}`;
}

function answers({ slowestProbe, slowestScrape }: Answers): string {
  return `${time(slowestProbe)} / ${time(slowestScrape)}`;
}

const COST_ROWS: Rows<Costs> = [
  ["time to ready", ({ ready }) => time(ready.took)],
  ["CPU time to ready", ({ ready }) => time(ready.cpu)],
  ["series", ({ scrape }) => count(scrape.series)],
  ["scrape, nothing changed", ({ scrape }) => time(scrape.unchanged)],
  ["scrape, after a change", ({ scrape }) => time(scrape.changed)],
  ["at rest: peak memory", ({ atRest }) => memory(atRest.peakMemory)],
  ["at rest: CPU", ({ atRest }) => cores(atRest.cores)],
  ["at rest: change to metric, p50 / p99", ({ atRest }) => delay(atRest.delay)],
  ["churn: pod changes a second", ({ underChurn }) => count(underChurn.rate)],
  ["churn: peak memory", ({ underChurn }) => memory(underChurn.peakMemory)],
  ["churn: CPU", ({ underChurn }) => cores(underChurn.cores)],
  ["churn: change to metric, p50 / p99", ({ underChurn }) => delay(underChurn.delay)],
];

const ALONE_ROWS: Rows<Alone> = [
  ...COST_ROWS,
  ["owners with series of their own", ({ namedOwners }) => count(namedOwners)],
  ["first list: slowest probe / scrape", ({ duringList }) => answers(duringList)],
  ["relist: slowest probe / scrape", ({ duringRelist }) => answers(duringRelist)],
  ["relist: peak memory", ({ duringRelist }) => memory(duringRelist.peakMemory)],
];

export function comparisonTable(pods: number, { ours, peer }: Comparison): string {
  const rows = COST_ROWS.map(([name, show]) => [name, show(ours), peer ? show(peer) : "not measured"]);
  return section(`${count(pods)} pods, side by side`, ["", "kube-limbo", "kube-state-metrics, allowlisted"], rows);
}

export function aloneTable(pods: number, ordinary: Alone | undefined, bad: Alone | undefined): string {
  const badDay = `a bad day: ${count(pods / 2)} findings, ${count(Math.min(pods / 2, BAD_DAY_OWNERS))} owners`;
  const head = ["", ...(ordinary ? ["an ordinary day"] : []), ...(bad ? [badDay] : [])];
  const days = [ordinary, bad].filter((day) => day !== undefined);
  const rows = ALONE_ROWS.map(([name, show]) => [name, ...days.map(show)]);
  return section(`${count(pods)} pods, kube-limbo alone`, head, rows);
}

export function soakTable(pods: number, { duration, rate, quarters, leftoverSeries }: Soak): string {
  const head = ["pod changes a second", "memory in each quarter", "series left over"];
  const row = [count(rate), quarters.map(memory).join(", "), count(leftoverSeries)];
  return section(`Soak: ${count(pods)} pods for ${formatDuration(duration)}`, head, [row]);
}
