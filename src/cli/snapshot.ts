import type { Cluster } from "../cluster/cluster.js";
import { discoverAll } from "../cluster/discovery.js";
import { listCluster } from "../cluster/list.js";
import { mayI, readObject } from "../cluster/reads.js";
import type { Config } from "../config/config.js";
import { KINDS, kindOf, readableOf } from "../detect/kinds/index.js";
import { type DumpSink, readDumps } from "../dump/read.js";
import { messageOf, UserError } from "../model/errors.js";
import { type Feed, inScope, type Scope, type Source, sourcesOf } from "../model/feed.js";
import { cronJobRefOf, keyOf, qualifiedResourceOf, type Slim } from "../model/objects.js";
import { slimCronJob } from "../model/slim.js";
import { printable, someOf } from "../model/text.js";
import type { Clock } from "../model/time.js";
import { Store } from "../state/store.js";
import { PodSpool } from "./pod-spool.js";
import { progressLine, warn } from "./terminal.js";

const PROGRESS_STEP = 1000;
/** `--all-kinds` skips these: they are numerous, and never have finalizers. */
const NEVER_HELD = ["events", "events.events.k8s.io", "componentstatuses"];

export interface Setting {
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
  const spool = new PodSpool();
  const progress = progressLine();
  let count = 0;
  try {
    await readDumps(paths, {
      kinds: KINDS,
      object: (object, replaces) => {
        store.feed.apply(replaces ? "MODIFIED" : "ADDED", object);
        if (object.kind === "Pod" && object.nodeName !== undefined) spool.add(object);
        also.object?.(object);
        if (++count % PROGRESS_STEP === 0) progress.show(`Reading: ${count} objects`);
      },
      event: (event) => {
        if (inScope(setting.scope, event.about.namespace)) store.addEvent(event);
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
  if (store.feed.beginReread(Number.POSITIVE_INFINITY)) for (const pod of spool) store.feed.apply("MODIFIED", pod);
  store.sweep();
  return store;
}

export interface ListOptions {
  /** Reads the metadata of every kind. */
  allKinds?: boolean | undefined;
  /** More resources to read, such as `kafkatopics.kafka.strimzi.io`. */
  resources?: readonly string[];
  /** Treat a namespace that does not exist as empty, not as an error. */
  mayBeGone?: boolean;
  /** Called with every object that is read, including the healthy ones that the store drops. */
  object?: ((object: Slim) => void) | undefined;
  warn?(message: string): void;
}

/** What the objects that have been read point to, such as the resources that remain in a Terminating namespace. */
function sourcesPointedTo(store: Store): Source[] {
  const objects = KINDS.flatMap(({ resource, pointsTo }) => (pointsTo ? [...store.objectsOf(resource)] : []));
  return objects.flatMap((object) => {
    const readables = kindOf(object).pointsTo?.(object).map(readableOf) ?? [];
    return sourcesOf({ only: [object.namespace], except: [] }, readables);
  });
}

async function sourcesOfEveryKind(cluster: Cluster, scope: Scope, say: (message: string) => void): Promise<Source[]> {
  const served = await discoverAll(cluster, (group, error) =>
    say(printable(`the API group ${group} was not read: ${messageOf(error)}`)),
  );
  const readables = served
    .filter((each) => (each.namespaced || !scope.only) && !NEVER_HELD.includes(qualifiedResourceOf(each)))
    // An API that only reports figures, such as metrics.k8s.io, has nothing to delete.
    .filter(({ deletable }) => deletable)
    .map((each) => {
      const { version, kind, namespaced } = each;
      const readable = readableOf(qualifiedResourceOf(each));
      return readable.kind === "" ? { ...readable, version, kind, namespaced } : readable;
    });
  return sourcesOf(scope, readables);
}

/** For an account that may get CronJobs but not list them: those of the pods in trouble, whose plans depend on them. */
async function getCronJobs(cluster: Cluster, store: Store): Promise<void> {
  const names = new Map<string, { namespace: string; name: string }>();
  for (const { finding } of [...store.findings(), ...store.inGrace()]) {
    const situation = finding.object.kind === "Pod" ? store.situationOf(finding.object) : undefined;
    const reference = situation?.job.is === "found" && !situation.cronJob && cronJobRefOf(situation.job.job);
    const name = reference && { namespace: finding.object.namespace, name: reference.name };
    if (name) names.set(keyOf(name), name);
  }
  for (const name of names.values()) {
    const cronJob = await readObject(cluster, "cronjobs", name).catch(() => undefined);
    if (cronJob) store.feed.apply("ADDED", slimCronJob(cronJob));
  }
}

/** Says once which resources were not read for the same cause, since a team's account is often denied many. */
function describeFailures(failures: readonly Failure[]): string[] {
  const distinct = [...new Map(failures.map((failure) => [failure.source.resource, failure])).values()];
  const many = distinct.filter(({ source, forbidden }) => forbidden && !KINDS.some((kind) => kind === source.readable));
  const folded = many.length > 3 ? many : [];
  const lines = distinct
    .filter((failure) => !folded.includes(failure))
    .map(({ source: { resource, readable }, why }) =>
      resource === "namespaces"
        ? `${why}; a namespace's own opt-out is not seen`
        : `${resource} were not read, so ${readable.withoutIt}: ${why}`,
    );
  const names = someOf(folded.map(({ source }) => source.resource));
  return folded.length > 0 ? [...lines, `you may not list ${names}, so they were not read`] : lines;
}

interface Failure {
  source: Source;
  why: string;
  forbidden: boolean;
}

/** Fails for a namespace that does not exist, or a typo would report no findings. */
async function checkNamespaces(cluster: Cluster, store: Store, scope: Scope, failures: readonly Failure[]) {
  for (const name of scope.only?.filter((each) => inScope(scope, each) && !store.hasSeen(each)) ?? []) {
    const denial = failures.find(({ source }) => source.resource === "namespaces" && source.namespace === name);
    if (!denial) {
      const gate = `to wait until one has gone, use: kubectl wait --for=delete namespace/${name}`;
      throw new UserError(`the namespace ${name} does not exist; ${gate}`);
    }
    // A right that holds only in this namespace comes from a RoleBinding in it, so it exists.
    if (await mayI(cluster, { verb: "list", group: "", resource: "pods" }))
      throw new UserError(`the namespace ${name} is empty or does not exist, and nothing shows which: ${denial.why}`);
  }
}

/** The findings of one list of the cluster. */
export async function storeFromCluster(cluster: Cluster, setting: Setting, options: ListOptions = {}): Promise<Store> {
  const { scope } = setting;
  const store = new Store({ ...setting, origin: "list" });
  const progress = progressLine();
  const say = (message: string): void => {
    progress.clear();
    (options.warn ?? warn)(message);
  };
  const failures: Failure[] = [];
  const feed: Feed = {
    beginList(source) {
      const { add, commit } = store.feed.beginList(source);
      return {
        commit,
        add(object) {
          add(object);
          options.object?.(object);
        },
      };
    },
    apply: () => undefined,
    synced: () => undefined,
    failed(source, why, unavailable) {
      if (unavailable !== "not-served" || !source.readable.mayBeAbsent)
        failures.push({ source, why, forbidden: unavailable === "forbidden" });
    },
  };
  const tried: Source[] = [];
  async function read(sources: readonly Source[]): Promise<void> {
    const start = tried.length;
    for (const source of sources) {
      const covers = ({ resource, namespace = source.namespace }: Source): boolean =>
        resource === source.resource && namespace === source.namespace;
      // A team may be denied the whole cluster, and allowed its own namespace.
      const isDone = (each: Source): boolean =>
        covers(each) && (each.namespace === source.namespace || !failures.some((failure) => failure.source === each));
      if (!tried.some(isDone)) tried.push(source);
    }
    const onProgress = (resource: string, count: number): void => progress.show(`Listing: ${count} ${resource}`);
    await listCluster(cluster, tried.slice(start), feed, onProgress);
  }
  try {
    await read(store.sources);
    await read(sourcesOf(scope, options.resources?.map(readableOf) ?? []));
    if (options.allKinds) await read(await sourcesOfEveryKind(cluster, scope, say));
    await read(sourcesPointedTo(store));
  } finally {
    progress.clear();
  }
  if (!options.mayBeGone) await checkNamespaces(cluster, store, scope, failures);
  for (const line of describeFailures(failures)) say(line);
  store.sweep();
  if (failures.some(({ source }) => source.resource === "cronjobs")) {
    await getCronJobs(cluster, store);
    store.sweep();
  }
  return store;
}
