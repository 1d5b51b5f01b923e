import { messageOf } from "../model/errors.js";
import type { PodSelection } from "../model/feed.js";
import type { Log } from "../model/log.js";
import type { Slim } from "../model/objects.js";
import { type Duration, MINUTE, SECOND } from "../model/time.js";
import type { Store } from "./store.js";

// Healthy pods are not kept. When a node stops being Ready, or a deleted claim stays, their pods are listed again.

export const REREAD_INTERVAL: Duration = SECOND;
/** After a read the API server rests this many times as long, so that a zone that fails does not swamp it. */
const REST = 5;

type ListPods = (selection: PodSelection, onPod: (pod: Slim) => void) => Promise<void>;

/** Returns one step of the exporter's loop. */
export function podRereader(store: Store, list: ListPods, log: Log): () => Promise<void> {
  let restsUntil = 0;
  return async () => {
    const startedAt = performance.now();
    if (!store.ready || startedAt < restsUntil || store.freshness.whyStale(["pods"]) !== undefined) return;
    const reread = store.feed.beginReread(store.clock());
    if (!reread) return;
    try {
      for (const selection of reread.selections) await list(selection, reread.add);
      reread.commit();
      restsUntil = performance.now() + REST * (performance.now() - startedAt);
    } catch (error) {
      restsUntil = performance.now() + MINUTE / 2;
      log.warn(
        { error: messageOf(error) },
        "the pods of a node or a claim could not be read, so findings may be missing",
      );
    }
  };
}
