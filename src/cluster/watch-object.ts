import type { Fields } from "../model/fields.js";
import { type Duration, SECOND } from "../model/time.js";
import { delayAfter, pause } from "./backoff.js";
import type { Cluster } from "./cluster.js";
import { type Collection, listItems, versionOf, watchEvents } from "./collection.js";
import { checkedName, collectionPath, type ObjectName } from "./resources.js";

// All short, since a pod that is being completed cannot wait for a silent connection.
const WATCH_SECONDS = 5;
const SLACK: Duration = 3 * SECOND;
const READ_TIMEOUT: Duration = 10 * SECOND;
const MAX_DELAY: Duration = SECOND;

/** The object now, and then its versions for the length of one watch. */
async function* versionsOf(collection: Collection): AsyncGenerator<Fields | undefined> {
  const found: Fields[] = [];
  const version = await listItems(collection, {}, (item) => found.push(item), READ_TIMEOUT);
  yield found[0];
  for await (const events of watchEvents(collection, version, WATCH_SECONDS, SLACK)) {
    for (const { type, object } of events) if (type !== "BOOKMARK") yield type === "DELETED" ? undefined : object;
  }
}

/**
 * Yields the object, then each new version, and undefined when it is gone. Goes on through any fault until aborted;
 * of the versions that a fault hides, only the last is yielded. Needs `list` and `watch`.
 */
export async function* watchObject(
  cluster: Cluster,
  resource: "pods" | "jobs",
  { namespace, name }: ObjectName,
  signal: AbortSignal,
): AsyncGenerator<Fields | undefined> {
  const selectors = { fieldSelector: `metadata.name=${checkedName(name)}` };
  const collection = { cluster, path: collectionPath(resource, namespace), selectors, signal };
  let yielded: string | undefined;
  let failures = 0;
  while (!signal.aborted) {
    const startedAt = performance.now();
    let fault: unknown;
    try {
      for await (const object of versionsOf(collection)) {
        if (signal.aborted) return;
        const version = object ? versionOf(object) : "gone";
        if (version !== yielded) yield object;
        yielded = version;
      }
    } catch (error) {
      fault = error;
    }
    if (fault === undefined && performance.now() - startedAt > SECOND) failures = 0;
    else await pause(delayAfter(++failures, fault, MAX_DELAY), signal);
  }
}
