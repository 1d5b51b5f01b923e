import { setMaxListeners } from "node:events";
import { messageOf } from "../model/errors.js";
import { type Feed, type Scope, type Source, sourcesOf } from "../model/feed.js";
import type { Log } from "../model/log.js";
import { type Duration, SECOND } from "../model/time.js";
import { delayAfter, pause } from "./backoff.js";
import type { Cluster } from "./cluster.js";
import { type FeedOf, getNamespaceInto, isOneNamespace } from "./list.js";
import { listWatch } from "./list-watch.js";
import type { WatchedResource } from "./resources.js";

const NAMESPACE_INTERVAL: Duration = 15 * SECOND;
/** Waking up costs more CPU than an event does, so events are taken in batches. */
const GATHER_FOR: Duration = 200;

async function follow<R extends WatchedResource>(
  cluster: Cluster,
  source: Source<R>,
  feed: FeedOf<R>,
  log: Log,
  signal: AbortSignal,
  gatherFor: Duration,
): Promise<void> {
  const what = source.namespace === undefined ? source.resource : `${source.resource} (${source.namespace})`;
  let problem: string | undefined;
  let failures = 0;

  function synced(): void {
    feed.synced(source);
    if (problem !== undefined) log.warn({ ...source }, `following ${what} again`);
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
      feed.failed(source, why);
      if (why !== problem) log.warn({ ...source }, `cannot follow ${what}: ${why}`);
      problem = why;
      await pause(delayAfter(++failures, error), signal);
    }
  }
}

/** Keeps the feed up to date through any fault, until the signal aborts. */
export async function followCluster(
  cluster: Cluster,
  scope: Scope,
  feed: Feed,
  log: Log,
  signal: AbortSignal,
  gatherFor: Duration = GATHER_FOR,
): Promise<void> {
  // Every source listens to it.
  setMaxListeners(0, signal);
  await Promise.all(sourcesOf(scope).map((source) => follow(cluster, source, feed, log, signal, gatherFor)));
}
