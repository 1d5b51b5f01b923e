import type { Config } from "../config/config.js";
import { type Change, type Feed, inScope, type Listing, type Scope, type Source } from "../model/feed.js";
import { type Job, keyOf, type Namespace, type Pod, type Slim } from "../model/objects.js";
import { type Clock, type Duration, SECOND, type Timestamp } from "../model/time.js";
import { type Entry, type JobEntry, jobEntryOf, type PodEntry, podEntryOf } from "./entries.js";
import type { Freshness } from "./freshness.js";
import type { Inventory } from "./inventory.js";

/** Pods and Jobs come on separate watches, so a pod can be seen before its Job. */
const JOB_LAG: Duration = 5 * SECOND;
const COUNT_CHANGE: Record<Change, number> = { ADDED: 1, MODIFIED: 0, DELETED: -1 };

/** How many objects of one resource each namespace holds, kept or not. */
type NamespaceCounts = Map<string, number>;

function addTo(counts: NamespaceCounts, namespace: string, change: number): void {
  const count = (counts.get(namespace) ?? 0) + change;
  if (count > 0) counts.set(namespace, count);
  else counts.delete(namespace);
}

function isSameVersion(entry: Entry | undefined, object: Pod | Job): boolean {
  return entry?.uid === object.uid && entry.resourceVersion === object.resourceVersion && entry.resourceVersion !== "";
}

/** What a list will change in one of the inventory's maps. Unchanged entries are held by reference. */
class Replacement<Kept> {
  private readonly unchanged = new Set<Kept>();
  private readonly changed = new Map<string, Kept>();

  constructor(
    private readonly current: ReadonlyMap<string, Kept>,
    private readonly set: (key: string, kept: Kept | undefined) => void,
  ) {}

  /** Undefined stands for an object of which nothing is kept. */
  add(key: string, kept: Kept | undefined): void {
    if (kept === undefined) return;
    if (kept === this.current.get(key)) this.unchanged.add(kept);
    else this.changed.set(key, kept);
  }

  /** Also removes what the list covers and did not show. */
  commit(covers: (kept: Kept) => boolean): void {
    const gone: string[] = [];
    for (const [key, kept] of this.current) {
      if (covers(kept) && !this.unchanged.has(kept) && !this.changed.has(key)) gone.push(key);
    }
    for (const [key, kept] of this.changed) this.set(key, kept);
    for (const key of gone) this.set(key, undefined);
    this.unchanged.clear();
    this.changed.clear();
  }
}

/** Turns lists and watch events into changes of the inventory. */
export class EventHandler implements Feed {
  readonly counts: Record<"pods" | "jobs", NamespaceCounts> = { pods: new Map(), jobs: new Map() };
  /** The time of the last sweep, which detection goes by. It stands still while the data is stale. */
  sweptAt: Timestamp | undefined;

  constructor(
    private readonly inventory: Inventory,
    private readonly freshness: Freshness,
    private readonly options: { config: Config; scope: Scope; clock: Clock; origin: string },
  ) {}

  synced(source: Source): void {
    this.freshness.report(source);
  }

  failed(source: Source, why: string): void {
    this.freshness.report(source, why);
  }

  apply(change: Change, object: Slim): void {
    if (!this.admits(object)) return;
    const deleted = change === "DELETED";
    if (object.kind === "Namespace") {
      this.setNamespace(object.name, deleted ? undefined : object);
      return;
    }
    const key = keyOf(object);
    if (object.kind === "CronJob") {
      this.inventory.cronJobs.set(key, object);
    } else if (object.kind === "Pod") {
      addTo(this.counts.pods, object.namespace, COUNT_CHANGE[change]);
      this.inventory.setPod(key, deleted ? undefined : this.entryForPod(key, object));
    } else {
      addTo(this.counts.jobs, object.namespace, COUNT_CHANGE[change]);
      this.inventory.setJob(key, deleted ? undefined : this.entryForJob(key, object));
    }
  }

  beginList(source: Source): Listing {
    const { inventory } = this;
    const listed: NamespaceCounts = new Map();
    const pods = new Replacement(inventory.pods, (key, entry) => inventory.setPod(key, entry));
    const jobs = new Replacement(inventory.jobs, (key, entry) => inventory.setJob(key, entry));
    const namespaces = new Replacement(inventory.namespaces, (name, kept) => this.setNamespace(name, kept));
    const covers = (namespace: string): boolean => (source.namespace ?? namespace) === namespace;
    return {
      add: (object) => {
        if (!this.admits(object)) return;
        if (object.kind === "Namespace") return namespaces.add(object.name, object);
        addTo(listed, object.namespace, 1);
        const key = keyOf(object);
        if (object.kind === "Job") jobs.add(key, this.entryForJob(key, object));
        if (object.kind === "Pod") pods.add(key, this.entryForPod(key, object));
      },
      commit: () => {
        if (source.resource === "namespaces") return namespaces.commit(({ name }) => covers(name));
        const counts = this.counts[source.resource];
        for (const namespace of counts.keys()) if (covers(namespace)) counts.delete(namespace);
        for (const [namespace, count] of listed) counts.set(namespace, count);
        (source.resource === "pods" ? pods : jobs).commit(({ namespace }) => covers(namespace));
      },
    };
  }

  private admits(object: Slim): boolean {
    return inScope(this.options.scope, object.kind === "Namespace" ? object.name : object.namespace);
  }

  /** Keeps the entry of an unchanged object, so that a relist does not hold everything twice. */
  private entryForPod(key: string, pod: Pod): PodEntry | undefined {
    const { config, clock, origin } = this.options;
    const previous = this.inventory.pods.get(key);
    if (isSameVersion(previous, pod)) return previous;
    const entry = podEntryOf(pod, config, this.sweptAt ?? clock());
    if (!entry?.member) return entry;
    if (previous?.uid === pod.uid) entry.jobExpectedUntil = previous.jobExpectedUntil;
    else if (origin === "watch" && this.sweptAt !== undefined) entry.jobExpectedUntil = clock() + JOB_LAG;
    return entry;
  }

  private entryForJob(key: string, job: Job): JobEntry | undefined {
    const previous = this.inventory.jobs.get(key);
    return isSameVersion(previous, job) ? previous : jobEntryOf(job);
  }

  private setNamespace(name: string, namespace: Namespace | undefined): void {
    const { namespaces, changedNamespaces } = this.inventory;
    if (JSON.stringify(namespaces.get(name)) === JSON.stringify(namespace)) return;
    if (namespace) namespaces.set(name, namespace);
    else namespaces.delete(name);
    changedNamespaces.add(name);
  }
}
