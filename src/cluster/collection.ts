import { performance } from "node:perf_hooks";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { type Fields, fieldsAt, textAt } from "../model/fields.js";
import { type Duration, SECOND } from "../model/time.js";
import type { Answer, Cluster, Query } from "./cluster.js";
import { GarbledAnswer } from "./errors.js";
import { JSON_TYPE, jsonListParser, jsonWatchParser } from "./wire/json.js";
import type { Message } from "./wire/message.js";
import type { WatchEvent } from "./wire/parser.js";
import { isProtobuf, PROTOBUF_TYPE, protobufListParser, protobufWatchParser } from "./wire/protobuf.js";
import { errorOf } from "./wire/status.js";

export const PAGE_SIZE = 500;

// The server gives a list a minute, and an older one says nothing until it has encoded it all.
const LIST_TIMEOUT: Duration = 65 * SECOND;
const PROBE_TIMEOUT: Duration = 15 * SECOND;
const EVENT_TYPES = new Set(["ADDED", "MODIFIED", "DELETED", "BOOKMARK"]);

export interface Collection {
  cluster: Cluster;
  path: string;
  selectors?: Query;
  /** With one, asks for protobuf and gets only its fields. Without, gets whole objects as JSON. */
  schema?: Message | undefined;
  metadataOnly?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

export function versionOf(object: Fields): string {
  const version = textAt(fieldsAt(object, "metadata"), "resourceVersion");
  if (version === undefined) throw new GarbledAnswer("it has no resourceVersion");
  return version;
}

function get(collection: Collection, query: Query, timeout: Duration): Promise<Answer> {
  const { cluster, path, selectors, schema, metadataOnly, signal } = collection;
  const types = schema ? [PROTOBUF_TYPE, JSON_TYPE] : [JSON_TYPE];
  const partial = `;as=PartialObjectMetadata${query.watch ? "" : "List"};g=meta.k8s.io;v=v1`;
  // An aggregated API may only be able to send whole objects.
  const accept = (metadataOnly ? [...types.map((type) => type + partial), JSON_TYPE] : types).join(", ");
  return cluster.send({ path, query: { ...selectors, ...query }, accept, timeout, signal });
}

/** Lets probes and scrapes in, however fast the chunks come. Those that arrive meanwhile are then handled as one. */
async function* inTurns(chunks: AsyncIterable<Buffer>, gatherFor: Duration = 0): AsyncGenerator<Buffer> {
  let idleBefore = performance.nodeTiming.idleTime;
  for await (const chunk of chunks) {
    // If the process had to wait for this chunk, there is no backlog behind it.
    const caughtUp = performance.nodeTiming.idleTime > idleBefore;
    yield chunk;
    await (gatherFor > 0 && caughtUp ? sleep(gatherFor) : nextTurn());
    idleBefore = performance.nodeTiming.idleTime;
  }
}

async function readPage(
  collection: Collection,
  query: Query,
  onItem: (item: Fields) => void,
  timeout: Duration,
): Promise<Fields> {
  const { schema } = collection;
  const answer = await get(collection, query, timeout);
  const parser = schema && isProtobuf(answer) ? protobufListParser(schema, onItem) : jsonListParser(onItem);
  for await (const chunk of inTurns(answer.chunks)) parser.push(chunk);
  return parser.end();
}

/** Hands over every item of every page, and returns the list's resourceVersion. `start` shapes the first request. */
export async function listItems(
  collection: Collection,
  start: Query,
  onItem: (item: Fields) => void,
  timeout: Duration = LIST_TIMEOUT,
): Promise<string> {
  for (let query = start; ; ) {
    const page = await readPage(collection, query, onItem, timeout);
    const token = textAt(fieldsAt(page, "metadata"), "continue");
    if (token === undefined) return versionOf(page);
    query = { limit: PAGE_SIZE, continue: token };
  }
}

/** The newest resourceVersion, by a consistent read of one item. */
export async function currentVersion(collection: Collection): Promise<string> {
  return versionOf(await readPage(collection, { limit: 1 }, () => undefined, PROBE_TIMEOUT));
}

/**
 * One watch: yields the events that each chunk completes, and returns if the server ends it cleanly. A connection
 * that outlasts the timeout by `slack` in silence is given up. Once caught up, it lets events gather for `gatherFor`.
 */
export async function* watchEvents(
  collection: Collection,
  resourceVersion: string,
  timeoutSeconds: number,
  slack: Duration,
  gatherFor: Duration = 0,
): AsyncGenerator<WatchEvent[]> {
  const { schema } = collection;
  const query = { watch: true, resourceVersion, timeoutSeconds, allowWatchBookmarks: true };
  const answer = await get(collection, query, timeoutSeconds * SECOND + slack);
  const events: WatchEvent[] = [];
  const onEvent = (event: WatchEvent): void => {
    if (event.type === "ERROR") throw errorOf(event.object);
    if (!EVENT_TYPES.has(event.type)) throw new GarbledAnswer("it is not a watch event");
    events.push(event);
  };
  const parser = schema && isProtobuf(answer) ? protobufWatchParser(schema, onEvent) : jsonWatchParser(onEvent);
  for await (const chunk of inTurns(answer.chunks, gatherFor)) {
    parser.push(chunk);
    if (events.length > 0) yield events.splice(0);
  }
  parser.end();
}
