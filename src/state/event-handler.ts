import { isDeepStrictEqual } from "node:util";
import { KINDS, kindOf } from "../detect/kinds/index.js";
import type { Kind, View } from "../detect/kinds/kind.js";
import {
  type Change,
  type Feed,
  inScope,
  type Listing,
  type PodSelection,
  type Scope,
  type Source,
  type Unavailable,
} from "../model/feed.js";
import { qualifiedResourceOf, type Slim } from "../model/objects.js";
import { type Clock, type Duration, SECOND, type Timestamp } from "../model/time.js";
import type { Freshness } from "./freshness.js";
import { Entry, type Inventory, keyOfObject } from "./inventory.js";
import { entryIn } from "./maps.js";

/** Pods and Jobs come on separate watches, so a pod can be seen before its Job. */
const WATCH_LAG: Duration = 5 * SECOND;
const COUNT_CHANGE: Record<Change, number> = { ADDED: 1, MODIFIED: 0, DELETED: -1 };
/** Past this many selections, one list of all pods costs the API server less. */
const MAX_SELECTIONS = 10;

/** How many objects of one resource each namespace holds, kept or not. */
type NamespaceCounts = Map<string, number>;

function addTo(counts: NamespaceCounts, namespace: string, change: number): void {
  const count = (counts.get(namespace) ?? 0) + change;
  if (count > 0) counts.set(namespace, count);
  else counts.delete(namespace);
}

/** The name of the source that an object comes from. */
function resourceOf(kind: Kind, object: Slim | undefined): string {
  return kind.kind === "" && object?.kind === "Other" ? qualifiedResourceOf(object.type) : kind.resource;
}

/** Pods that were not kept, and matter now. `add` takes a list that is no older than the call that gave this. */
export interface Reread extends Listing {
  selections: PodSelection[];
}

/** Turns lists and watch events into changes of the inventory. */
export class EventHandler implements Feed {
  readonly counts = new Map<string, NamespaceCounts>();
  /** The time of the last sweep, which detection goes by. It stands still while the data is stale. */
  sweptAt: Timestamp | undefined;
  /** The entries whose pods have yet to be read again. */
  private readonly needingPods = new Set<Entry>();
  /** While pods are read again: the keys of those of which the watch has newer word. */
  private rereading: Set<string> | undefined;

  constructor(
    private readonly inventory: Inventory,
    private readonly freshness: Freshness,
    private readonly view: View,
    private readonly options: { scope: Scope; clock: Clock; origin: string },
  ) {}

  synced(source: Source): void {
    this.freshness.report(source);
  }

  failed(source: Source, why: string, unavailable?: Unavailable): void {
    this.freshness.report(source, why, unavailable);
  }

  apply(change: Change, object: Slim): void {
    if (!this.admits(object)) return;
    const kind = kindOf(object);
    const key = keyOfObject(kind, object);
    addTo(this.countsOf(resourceOf(kind, object)), object.namespace, COUNT_CHANGE[change]);
    if (object.kind === "Pod") this.rereading?.add(key);
    this.set(kind, key, change === "DELETED" ? undefined : this.entryFor(kind, key, object));
  }

  beginList({ resource, namespace }: Source): Listing {
    const kind = KINDS.find((each) => each.resource === resource) ?? KINDS.find((each) => each.kind === "");
    const listed: NamespaceCounts = new Map();
    const entries = new Map<string, Entry>();
    const covers = (name: string): boolean => (namespace ?? name) === name;
    return {
      add: (object) => {
        if (!kind || !this.admits(object)) return;
        addTo(listed, object.namespace, 1);
        const entry = this.entryFor(kind, keyOfObject(kind, object), object);
        if (entry) entries.set(entry.key, entry);
      },
      commit: () => {
        if (!kind) return;
        const counts = this.countsOf(resource);
        for (const name of counts.keys()) if (covers(name)) counts.delete(name);
        for (const [name, count] of listed) counts.set(name, count);
        for (const [key, entry] of this.inventory.tableOf(kind.resource) ?? []) {
          const covered = covers(entry.namespace) && resourceOf(kind, entry.object) === resource;
          if (covered && !entries.has(key)) this.set(kind, key, undefined);
        }
        for (const [key, entry] of entries) this.set(kind, key, entry);
        entries.clear();
        // The list may have passed over a pod just before it came to matter. A scan reads what needs pods first.
        if (resource === "pods" && this.options.origin === "watch") this.rereadAll();
      },
    };
  }

  rereadAll(): void {
    this.rereading = undefined;
    for (const kind of KINDS.filter(({ needsPods }) => needsPods)) {
      for (const entry of this.inventory.tableOf(kind.resource)?.values() ?? []) this.noteNeed(entry);
    }
  }

  /** Undefined if no pod needs to be read again by that time. */
  beginReread(now: Timestamp): Reread | undefined {
    const due = [...this.needingPods].flatMap((entry) => {
      const need = this.needOf(entry);
      return need && need.at <= now && !this.freshness.isOff(entry.resource, entry.namespace) ? { entry, need } : [];
    });
    if (due.length === 0) return undefined;
    const distinct = new Map(
      due.map(({ need: { namespace, nodeName } }) => [`${namespace}/${nodeName}`, { namespace, nodeName }]),
    );
    const newer = new Set<string>();
    this.rereading = newer;
    return {
      selections: distinct.size > MAX_SELECTIONS ? [{}] : [...distinct.values()],
      add: (pod) => {
        const kind = kindOf(pod);
        const key = keyOfObject(kind, pod);
        const isKept = this.inventory.at({ to: kind.resource, key })?.object !== undefined;
        if (this.rereading !== newer || newer.has(key) || isKept || !this.admits(pod)) return;
        const entry = this.entryFor(kind, key, pod);
        if (entry?.object) this.set(kind, key, entry);
      },
      commit: () => {
        if (this.rereading !== newer) return;
        this.rereading = undefined;
        for (const { entry } of due) this.needingPods.delete(entry);
      },
    };
  }

  private needOf({ kind, object }: Entry): ReturnType<NonNullable<Kind["needsPods"]>> {
    return object && kind.needsPods?.(object, this.view.config);
  }

  private noteNeed(entry: Entry): void {
    if (this.needOf(entry)) this.needingPods.add(entry);
  }

  private set(kind: Kind, key: string, entry: Entry | undefined): void {
    const previous = kind.needsPods && this.inventory.at({ to: kind.resource, key });
    this.inventory.set(kind, key, entry);
    if (!kind.needsPods || previous === entry) return;
    // Since it first needed its pods, the watch has kept them.
    const hasThem = previous && this.needOf(previous) && !this.needingPods.delete(previous);
    if (entry && !hasThem) this.noteNeed(entry);
  }

  private countsOf(resource: string): NamespaceCounts {
    return entryIn(this.counts, resource, () => new Map());
  }

  private admits({ namespace }: Slim): boolean {
    return namespace === "" || inScope(this.options.scope, namespace);
  }

  /** Keeps the entry of an unchanged object, so that a relist does not hold everything twice. */
  private entryFor(kind: Kind, key: string, object: Slim): Entry | undefined {
    const previous = this.inventory.at({ to: kind.resource, key });
    const isSame = previous?.uid === object.uid;
    const isSameVersion =
      isSame && previous.resourceVersion === object.resourceVersion && object.resourceVersion !== "";
    if (isSameVersion && previous.object) return previous;
    const kept = kind.keep ? kind.keep(object, this.view) : { object, summary: undefined };
    if (!kept) return undefined;
    if (isSameVersion && !kept.object) return previous;
    // A node's heartbeat changes nothing that is kept of it, and must not have its pods judged again.
    if (
      isSame &&
      !kind.keep &&
      isDeepStrictEqual({ ...previous.object, resourceVersion: object.resourceVersion }, object)
    )
      return previous;
    const entry = new Entry(kind, key, object, kept);
    if (isSame) entry.waitsUntil = previous.waitsUntil;
    else if (this.options.origin === "watch" && this.sweptAt !== undefined)
      entry.waitsUntil = this.options.clock() + WATCH_LAG;
    return entry;
  }
}
