import type { Change } from "../model/feed.js";
import { type Duration, SECOND } from "../model/time.js";
import type { Cluster, Query } from "./cluster.js";
import { currentVersion, versionOf, watchEvents } from "./collection.js";
import { ApiError, GarbledAnswer, hasStatus } from "./errors.js";
import type { SlimOf, WatchedResource } from "./resources.js";
import {
  CONSISTENT,
  collectionOf,
  FROM_CACHE,
  listInto,
  notOlderThan,
  type Sink,
  slimOf,
  type Watched,
} from "./source.js";

/** A quiet cluster proves itself each time a watch ends, and a silent connection fails to. */
const WATCH_SECONDS = 30;
const CATCH_UP_SECONDS = 1;
const SLACK: Duration = 10 * SECOND;
const SHORTEST_WATCH: Duration = SECOND / 2;

type Position =
  | { next: "list"; start: Query }
  /** Events after `version` may have been missed, and nobody knows how many. */
  | { next: "resume"; version: string }
  /** While `behind` is set, events are a replay until they reach that version. */
  | { next: "watch"; version: string; behind: string | undefined };

/** Versions of one resource are ordered as numbers. */
function isOlder(version: string, other: string): boolean {
  return version.length === other.length ? version < other : version.length < other.length;
}

/** The server's cache has not reached the version that we asked for, and may never. */
function isAheadOfServer(error: unknown): boolean {
  return error instanceof ApiError && /too large resource version/i.test(error.serverMessage);
}

function afterFailure(position: Position, error: unknown): Position {
  const expired = hasStatus(error, 410);
  if (isAheadOfServer(error)) return { next: "list", start: CONSISTENT };
  if (position.next !== "list") {
    const { version } = position;
    return expired ? { next: "list", start: notOlderThan(version) } : { next: "resume", version };
  }
  // Pages that took too long would do so again: ask for everything in one answer.
  return expired ? { next: "list", start: {} } : position;
}

/** Returns a function that runs one watch, after a list if one is needed. Each call goes on where the last ended. */
export function listWatch<R extends WatchedResource>(
  cluster: Cluster,
  source: Watched<R>,
  sink: Sink<SlimOf<R>>,
  signal: AbortSignal,
): () => Promise<void> {
  const collection = collectionOf(cluster, source, signal);
  let position: Position = { next: "list", start: FROM_CACHE };

  async function list(start: Query): Promise<Position> {
    const version = await listInto(sink, source, collection, start);
    sink.synced();
    return { next: "watch", version, behind: undefined };
  }

  async function resume(version: string): Promise<Position> {
    const newest = await currentVersion(collection);
    // etcd was restored from a backup. A watch from the future would stay quiet and look healthy.
    if (isOlder(newest, version)) return { next: "list", start: CONSISTENT };
    return { next: "watch", version, behind: newest };
  }

  async function watch(at: Extract<Position, { next: "watch" }>): Promise<Position> {
    const seconds = at.behind === undefined ? WATCH_SECONDS - Math.floor(Math.random() * 5) : CATCH_UP_SECONDS;
    const startedAt = performance.now();
    let changes = 0;
    for await (const events of watchEvents(collection, at.version, seconds, SLACK)) {
      for (const { type, object } of events) {
        const version = versionOf(object);
        // A proxy that reconnects by itself may repeat events, and a lagging server's bookmark may be old.
        if (!isOlder(at.version, version)) continue;
        if (type !== "BOOKMARK") {
          sink.apply(type as Change, slimOf(source, object));
          changes++;
        }
        at.version = version;
      }
      if (at.behind !== undefined && !isOlder(at.version, at.behind)) at.behind = undefined;
      if (at.behind === undefined) sink.synced();
    }

    const lasted = performance.now() - startedAt;
    if (changes === 0 && lasted < SHORTEST_WATCH) throw new GarbledAnswer("the watch ended as soon as it began");
    // The timeout can fall in mid-replay.
    if (changes > 0 && at.behind !== undefined) return at;
    // The server also hangs up early, and cleanly, on a watcher that has fallen behind.
    if (changes > 0 && lasted < seconds * SECOND - SHORTEST_WATCH) return { next: "resume", version: at.version };
    sink.synced();
    return { ...at, behind: undefined };
  }

  return async () => {
    try {
      if (position.next === "resume") position = await resume(position.version);
      if (position.next === "list") position = await list(position.start);
      if (position.next === "watch") position = await watch(position);
    } catch (error) {
      position = afterFailure(position, error);
      throw error;
    }
  };
}
