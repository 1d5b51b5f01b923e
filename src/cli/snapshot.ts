import type { Cluster } from "../cluster/cluster.js";
import { listCluster } from "../cluster/list.js";
import type { Config } from "../config/config.js";
import { type DumpSink, readDumps } from "../dump/read.js";
import { inScope, type Scope } from "../model/feed.js";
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
      object: (object, replaces) => {
        store.feed.apply(replaces ? "MODIFIED" : "ADDED", object);
        also.object?.(object);
        if (++count % PROGRESS_STEP === 0) progress.show(`Reading: ${count} objects`);
      },
      event: (event) => {
        if (inScope(setting.scope, event.about.namespace)) store.causes.add(event);
        also.event?.(event);
      },
      warn: (message) => {
        progress.clear();
        (also.warn ?? warn)(message);
      },
      // A lost Event can hide a cause, but not a finding.
      lost: (kind) => void (kind !== "Event" && store.lostKinds.add(kind)),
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
  const failures = new Map<string | undefined, string>();
  const { feed } = store;
  try {
    await listCluster(
      cluster,
      setting.scope,
      {
        beginList: (source) => feed.beginList(source),
        apply: (change, object) => feed.apply(change, object),
        synced: (source) => feed.synced(source),
        failed: ({ namespace }, why) => void failures.set(namespace, why),
      },
      (resource, count) => progress.show(`Listing: ${count} ${resource}`),
    );
  } finally {
    progress.clear();
  }
  const [failure] = failures.values();
  if (failure) warn(`${failure}; a namespace's own opt-out is not seen`);
  for (const name of setting.scope.only ?? []) {
    const absent = inScope(setting.scope, name) && !store.namespaces.has(name) && !failures.has(name);
    if (absent) warn(`the namespace ${name} does not exist`);
  }
  store.sweep();
  return store;
}
