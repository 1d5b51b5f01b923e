import { setMaxListeners } from "node:events";
import { messageOf } from "../model/errors.js";
import type { Feed, Source } from "../model/feed.js";
import type { Log } from "../model/log.js";
import { type Duration, SECOND } from "../model/time.js";
import { delayAfter, pause } from "./backoff.js";
import type { Cluster } from "./cluster.js";
import { getNamespaceInto, isOneNamespace, unavailableBy } from "./list.js";
import { listWatch } from "./list-watch.js";

const NAMESPACE_INTERVAL: Duration = 15 * SECOND;
/** For a resource that we can do without, and may be denied for good. */
const LONGEST_RETRY: Duration = 60 * SECOND;
/** Waking up costs more CPU than an event does, so events are taken in batches. */
const GATHER_FOR: Duration = 200;

async function follow(
  cluster: Cluster,
  source: Source,
  feed: Feed,
  log: Log,
  signal: AbortSignal,
  gatherFor: Duration,
): Promise<void> {
  const { resource, namespace, readable } = source;
  const what = namespace === undefined ? resource : `${resource} (${namespace})`;
  let problem: string | undefined;
  let failures = 0;

  function synced(): void {
    feed.synced(source);
    if (problem !== undefined) log.warn({ resource, namespace }, `following ${what} again`);
    problem = undefined;
  }

  const round = isOneNamespace(source)
    ? async (): Promise<void> => {
        await getNamespaceInto(feed, source, cluster, signal);
        synced();
        await pause(NAMESPACE_INTERVAL, signal);
      }
    : listWatch(cluster, source, feed, synced, signal, gatherFor);

  while (!signal.aborted) {
    try {
      await round();
      // Only a whole round resets the backoff, or a server that fails every watch would get list after list.
      failures = 0;
    } catch (error) {
      if (signal.aborted) return;
      const why = messageOf(error);
      const unavailable = unavailableBy(error);
      feed.failed(source, why, unavailable);
      const loss = readable.withoutIt === undefined ? "" : `, so ${readable.withoutIt}`;
      const expected = unavailable === "not-served" && readable.mayBeAbsent;
      if (why !== problem && !expected) log.warn({ resource, namespace }, `cannot follow ${what}${loss}: ${why}`);
      problem = why;
      await pause(delayAfter(++failures, error, unavailable && loss ? LONGEST_RETRY : undefined), signal);
    }
  }
}

/** Keeps the feed up to date through any fault, until the signal aborts. */
export async function followCluster(
  cluster: Cluster,
  sources: readonly Source[],
  feed: Feed,
  log: Log,
  signal: AbortSignal,
  gatherFor: Duration = GATHER_FOR,
): Promise<void> {
  // Every source listens to it.
  setMaxListeners(0, signal);
  await Promise.all(sources.map((source) => follow(cluster, source, feed, log, signal, gatherFor)));
}
