import { setMaxListeners } from "node:events";
import { messageOf } from "../model/errors.js";
import { type Change, type Feed, type Scope, type Source, sourcesOf } from "../model/feed.js";
import type { Log } from "../model/log.js";
import type { Node } from "../model/node.js";
import { type Duration, MINUTE, SECOND } from "../model/time.js";
import { delayAfter, pause } from "./backoff.js";
import type { Cluster } from "./cluster.js";
import { hasStatus } from "./errors.js";
import { type FeedOf, getNamespaceInto, isOneNamespace } from "./list.js";
import { listWatch } from "./list-watch.js";
import type { WatchedResource } from "./resources.js";

const NAMESPACE_INTERVAL: Duration = 15 * SECOND;
const FORBIDDEN_NODES_DELAY: Duration = MINUTE;

async function follow<R extends WatchedResource>(
  cluster: Cluster,
  source: Source<R>,
  feed: FeedOf<R>,
  log: Log,
  signal: AbortSignal,
  forbiddenDelay: Duration = 0,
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
    : listWatch(cluster, source, feed, synced, signal);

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
      await pause(Math.max(delayAfter(++failures, error), hasStatus(error, 403) ? forbiddenDelay : 0), signal);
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
): Promise<void> {
  // Every source listens to it.
  setMaxListeners(0, signal);
  await Promise.all(sourcesOf(scope).map((source) => follow(cluster, source, feed, log, signal)));
}

export interface NodeSink {
  /** All nodes, up to date. Called after each list, and when a failure is over. */
  replace(nodes: Node[]): void;
  apply(change: Change, node: Node): void;
  /** The nodes may be out of date until the next `replace`. */
  failed(why: string): void;
}

/** Nodes are optional, so they stay outside the store, and an account that may not see them asks only now and then. */
export async function followNodes(cluster: Cluster, sink: NodeSink, log: Log, signal: AbortSignal): Promise<void> {
  let nodes = new Map<string, Node>();
  let announced = false;
  const feed: FeedOf<"nodes"> = {
    beginList() {
      const listed = new Map<string, Node>();
      return {
        add: (node) => listed.set(node.name, node),
        commit() {
          nodes = listed;
          announced = false;
        },
      };
    },
    apply(change, node) {
      if (change === "DELETED") nodes.delete(node.name);
      else nodes.set(node.name, node);
      sink.apply(change, node);
    },
    synced() {
      if (!announced) sink.replace([...nodes.values()]);
      announced = true;
    },
    failed(_, why) {
      announced = false;
      sink.failed(why);
    },
  };
  await follow(cluster, { resource: "nodes", namespace: undefined }, feed, log, signal, FORBIDDEN_NODES_DELAY);
}
