import type { Cluster } from "../cluster/cluster.js";
import { listCluster } from "../cluster/list.js";
import type { Config } from "../config/config.js";
import { type DumpSink, readDumps } from "../dump/read.js";
import type { Scope } from "../model/feed.js";
import type { Clock } from "../model/time.js";
import { Store } from "../state/store.js";
import { progressLine, warn } from "./terminal.js";

const PROGRESS_STEP = 1000;

interface Setting {
  config: Config;
  scope: Scope;
  clock: Clock;
}

/** The findings of saved dumps. `also` sees what the store would not keep. */
export async function storeFromDumps(
  paths: readonly string[],
  setting: Setting,
  also: Partial<DumpSink> = {},
): Promise<Store> {
  const store = new Store({ ...setting, origin: "dump" });
  const progress = progressLine();
  let count = 0;
  try {
    await readDumps(paths, {
      object: (object) => {
        store.feed.apply("ADDED", object);
        also.object?.(object);
        if (++count % PROGRESS_STEP === 0) progress.show(`Reading: ${count} objects`);
      },
      event: also.event,
      warn: (message) => {
        progress.clear();
        (also.warn ?? warn)(message);
      },
      lost: (kind) => void store.lostKinds.add(kind),
    });
  } finally {
    progress.clear();
  }
  store.sweep();
  return store;
}

/** The findings of one list of the cluster. */
export async function storeFromCluster(cluster: Cluster, setting: Setting): Promise<Store> {
  const store = new Store({ ...setting, origin: "list" });
  const progress = progressLine();
  const failures: string[] = [];
  const { feed } = store;
  try {
    await listCluster(
      cluster,
      setting.scope,
      {
        beginList: (source) => feed.beginList(source),
        apply: (change, object) => feed.apply(change, object),
        synced: (source) => feed.synced(source),
        failed: (_source, why) => void failures.push(why),
      },
      (resource, count) => progress.show(`Listing: ${count} ${resource}`),
    );
  } finally {
    progress.clear();
  }
  if (failures[0]) warn(`${failures[0]}; a namespace's own opt-out is not seen`);
  store.sweep();
  return store;
}
