import { setTimeout as sleep } from "node:timers/promises";
import { type Duration, MINUTE, SECOND } from "../../src/model/time.js";
import type { Etcd } from "../load/etcd.js";
import { objectsOf, type Stored } from "../load/objects.js";
import { MARKER_NAMESPACE } from "../load/population.js";
import { median, percentile } from "./figures.js";
import type { Running } from "./running.js";
import { countSeries } from "./scrape.js";

// A marker is a new crash-looping pod. A watch keeps their order, so a count of N shows the first N.

const MARKER_INTERVAL: Duration = 40;
const SCRAPE_PAUSE: Duration = 50;
const TIME_TO_NOTICE: Duration = SECOND / 2;
const MOST_SCRAPES = 15;
const FEWEST_SCRAPES = 3;
const TIME_FOR_SCRAPES: Duration = 8 * SECOND;

export interface Delay {
  p50: Duration;
  p99: Duration;
}

/** `half-time` pauses for as long as each scrape took, which leaves a subject with slow scrapes time for its watch. */
export type Pace = "back-to-back" | "half-time";

export interface ScrapeCost {
  unchanged: Duration;
  changed: Duration;
  series: number;
}

function marker(serial: number): Stored {
  return objectsOf({ fate: "stuck", namespace: MARKER_NAMESPACE, owner: "marker", serial }).pod;
}

async function withMarkers<Result>(
  etcd: Etcd,
  running: Running,
  work: (add: () => Promise<number>) => Promise<Result>,
): Promise<Result> {
  const deadline = performance.now() + MINUTE;
  while (running.subject.markersIn((await running.get("/metrics")).body) > 0) {
    if (performance.now() > deadline) throw new Error(`${running.subject.name} still shows deleted pods`);
    await sleep(SCRAPE_PAUSE);
  }
  let count = 0;
  try {
    return await work(() => etcd.put(marker(count++)).then(() => count));
  } finally {
    await Promise.all(Array.from({ length: count }, (_, serial) => etcd.remove(marker(serial))));
  }
}

/** The medians of the first scrape after a change, and of the one after that. */
export async function scrapeCostOf(running: Running, etcd: Etcd): Promise<ScrapeCost> {
  const series = countSeries((await running.get("/metrics")).body);
  const [changed, unchanged]: [Duration[], Duration[]] = [[], []];
  await withMarkers(etcd, running, async (add) => {
    const enoughAt = performance.now() + TIME_FOR_SCRAPES;
    for (let round = 0; round < MOST_SCRAPES && (changed.length < FEWEST_SCRAPES || performance.now() < enoughAt); ) {
      round = await add();
      await sleep(TIME_TO_NOTICE);
      const { took, body } = await running.get("/metrics");
      if (running.subject.markersIn(body) !== round) continue;
      changed.push(took);
      unchanged.push((await running.get("/metrics")).took);
    }
  });
  return { changed: median(changed), unchanged: median(unchanged), series };
}

/** From before a marker's write to the end of the first scrape that shows it. */
export function delayOf(running: Running, etcd: Etcd, duration: Duration, pace: Pace): Promise<Delay> {
  return withMarkers(etcd, running, async (add) => {
    const endAt = performance.now() + duration;
    const writtenAt: number[] = [];
    const delays: Duration[] = [];
    async function write(): Promise<void> {
      while (performance.now() < endAt) {
        writtenAt.push(performance.now());
        await Promise.all([add(), sleep(MARKER_INTERVAL)]);
      }
    }
    async function read(): Promise<void> {
      while (performance.now() < endAt || delays.length < writtenAt.length) {
        if (performance.now() > endAt + MINUTE) throw new Error(`${running.subject.name} fell a minute behind`);
        const { body, endedAt, took } = await running.get("/metrics");
        delays.push(...writtenAt.slice(delays.length, running.subject.markersIn(body)).map((at) => endedAt - at));
        await sleep(Math.max(SCRAPE_PAUSE, pace === "half-time" ? took : 0));
      }
    }
    await Promise.all([write(), read()]);
    return { p50: median(delays), p99: percentile(delays, 99) };
  });
}
