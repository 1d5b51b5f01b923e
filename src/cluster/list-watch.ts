import type { Change, Feed, Source } from "../model/feed.js";
import { fieldsAt } from "../model/fields.js";
import { type Duration, SECOND } from "../model/time.js";
import type { Cluster, Query } from "./cluster.js";
import { currentVersion, versionOf, watchEvents } from "./collection.js";
import { ApiError, GarbledAnswer, hasStatus } from "./errors.js";
import { CONSISTENT, collectionOf, FROM_CACHE, type Located, listInto, notOlderThan } from "./list.js";
import type { WatchEvent } from "./wire/parser.js";

/** A quiet cluster proves itself each time a watch ends, and a silent connection fails to. */
const WATCH_SECONDS = 30;
const CATCH_UP_SECONDS = 1;
const SLACK: Duration = 10 * SECOND;
const SHORTEST_WATCH: Duration = SECOND / 2;

/** How far we have read. Several events can share a version, and a connection can break between them. */
interface Cursor {
  /** The list holds every change up to this version. */
  listed: string;
  /** Every event up to this version has come, so the next watch starts here. */
  complete: string;
  latest: string;
  /** The objects whose events at `latest` have come. */
  seen: Set<string>;
}

type Position =
  | { next: "list"; start: Query }
  /** Events may have been missed, and nobody knows how many. */
  | { next: "resume"; cursor: Cursor }
  /** While `behind` is set, events are a replay until they reach that version. */
  | { next: "watch"; cursor: Cursor; behind: string | undefined };

/** Versions of one resource are ordered as numbers. */
function isOlder(version: string, other: string): boolean {
  return version.length === other.length ? version < other : version.length < other.length;
}

/** Moves past the event, and says whether it is a change that has not come before. */
function advance(cursor: Cursor, { type, object }: WatchEvent): boolean {
  const version = versionOf(object);
  // A proxy that reconnects by itself may repeat events, and a lagging server's bookmark may be old.
  if (isOlder(version, cursor.latest) || version === cursor.listed) return false;
  if (version !== cursor.latest) {
    cursor.complete = cursor.latest;
    cursor.latest = version;
    cursor.seen.clear();
  }
  if (type === "BOOKMARK") cursor.complete = version;
  const { namespace, name } = fieldsAt(object, "metadata");
  const known = cursor.seen.size;
  return type !== "BOOKMARK" && cursor.seen.add(`${namespace}/${name}`).size > known;
}

/** The server's cache has not reached the version that we asked for, and may never. */
function isAheadOfServer(error: unknown): boolean {
  return error instanceof ApiError && /too large resource version/i.test(error.serverMessage);
}

function afterFailure(position: Position, error: unknown): Position {
  const expired = hasStatus(error, 410);
  if (isAheadOfServer(error)) return { next: "list", start: CONSISTENT };
  if (position.next !== "list") {
    const { cursor } = position;
    return expired ? { next: "list", start: notOlderThan(cursor.latest) } : { next: "resume", cursor };
  }
  // Pages that took too long would do so again: ask for everything in one answer.
  return expired ? { next: "list", start: {} } : position;
}

/** Returns a function that runs one watch, after a list if one is needed. Each call goes on where the last ended. */
export function listWatch(
  cluster: Cluster,
  source: Source,
  feed: Feed,
  synced: () => void,
  signal: AbortSignal,
  gatherFor: Duration,
): () => Promise<void> {
  let collection: Located;
  let position: Position = { next: "list", start: FROM_CACHE };

  async function list(start: Query): Promise<Position> {
    const version = await listInto(feed, source, collection, start);
    synced();
    const cursor = { listed: version, complete: version, latest: version, seen: new Set<string>() };
    return { next: "watch", cursor, behind: undefined };
  }

  async function resume(cursor: Cursor): Promise<Position> {
    const newest = await currentVersion(collection);
    // etcd was restored from a backup. A watch from the future would stay quiet and look healthy.
    if (isOlder(newest, cursor.latest)) return { next: "list", start: CONSISTENT };
    return { next: "watch", cursor, behind: newest };
  }

  async function watch(at: Extract<Position, { next: "watch" }>): Promise<Position> {
    const seconds = at.behind === undefined ? WATCH_SECONDS - Math.floor(Math.random() * 5) : CATCH_UP_SECONDS;
    const startedAt = performance.now();
    const { cursor } = at;
    let changes = 0;
    for await (const events of watchEvents(collection, cursor.complete, seconds, SLACK, gatherFor)) {
      for (const event of events) {
        if (!advance(cursor, event)) continue;
        feed.apply(event.type as Change, collection.slim(event.object));
        changes++;
      }
      if (at.behind !== undefined && !isOlder(cursor.latest, at.behind)) at.behind = undefined;
      if (at.behind === undefined) synced();
    }

    const lasted = performance.now() - startedAt;
    if (changes === 0 && lasted < SHORTEST_WATCH) throw new GarbledAnswer("the watch ended as soon as it began");
    // The timeout can fall in mid-replay.
    if (changes > 0 && at.behind !== undefined) return at;
    // The server also hangs up early, and cleanly, on a watcher that has fallen behind.
    if (changes > 0 && lasted < seconds * SECOND - SHORTEST_WATCH) return { next: "resume", cursor };
    synced();
    return { ...at, behind: undefined };
  }

  return async () => {
    try {
      // A custom resource can come, go or change its version while we run.
      if (position.next !== "watch") collection = await collectionOf(cluster, source, signal);
      if (position.next === "resume") position = await resume(position.cursor);
      if (position.next === "list") position = await list(position.start);
      if (position.next === "watch") position = await watch(position);
    } catch (error) {
      position = afterFailure(position, error);
      throw error;
    }
  };
}
