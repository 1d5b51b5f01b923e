import type { Config } from "../config/config.js";
import { KINDS, kindOf, kindOfType } from "../detect/kinds/index.js";
import type { Kept, Kind, Known, Link } from "../detect/kinds/kind.js";
import { groupVersionOf } from "../model/feed.js";
import type { Finding } from "../model/finding.js";
import { keyOf, type Namespace, type ObjectType, type Slim } from "../model/objects.js";
import type { PlannedFinding } from "../model/remediation.js";
import { type Clock, latest, type Timestamp } from "../model/time.js";
import { entryIn } from "./maps.js";

type Place = Pick<Link, "to" | "key">;

const NO_ENTRIES: readonly Entry[] = [];

function keyIn(
  kind: Kind,
  object: { namespace: string; name: string },
  type?: Pick<ObjectType, "group" | "kind">,
): string {
  // The kinds with no definition of their own share one table.
  if (kind.kind === "") return [type?.kind, type?.group, object.namespace, object.name].join("/");
  return kind.namespaced ? keyOf(object) : object.name;
}

export function keyOfObject(kind: Kind, object: Slim): string {
  return keyIn(kind, object, object.kind === "Other" ? object.type : undefined);
}

export function placeOf(object: Slim): Place {
  const kind = kindOf(object);
  return { to: kind.resource, key: keyOfObject(kind, object) };
}

/** One object in the inventory, with its verdict. */
export class Entry implements Known {
  readonly namespace: string;
  readonly uid: string;
  resourceVersion: string;
  readonly object: Slim | undefined;
  readonly summary: unknown;
  planned: PlannedFinding | undefined = undefined;
  lookAgainAt: Timestamp | undefined = undefined;
  lastLeftAt: Timestamp | undefined = undefined;
  /** Until then, the target of an awaited link may just be late on its own watch. */
  waitsUntil: Timestamp | undefined = undefined;

  constructor(
    readonly kind: Kind,
    readonly key: string,
    { namespace, uid, resourceVersion }: Slim,
    { object, summary }: Kept,
  ) {
    this.namespace = namespace;
    this.uid = uid;
    this.resourceVersion = resourceVersion;
    this.object = object;
    this.summary = summary;
  }

  get resource(): string {
    return this.kind.resource;
  }

  get finding(): Finding | undefined {
    return this.planned?.finding;
  }
}

/** The objects that are kept, the links between them, and which must be judged again. */
export class Inventory {
  readonly namespaces = new Map<string, Namespace>();
  /** By kind, in the order of judging. */
  readonly changed = new Map(KINDS.map((kind) => [kind, new Set<Entry>()]));
  readonly changedNamespaces = new Set<string>();
  readonly dropped = new Set<Entry>();
  /** Moves with each change. */
  revision = 0;
  private readonly tables = new Map(KINDS.map(({ resource }) => [resource, new Map<string, Entry>()]));
  /** The entries that have a link, by its `to` and its `key`. */
  private readonly linked = new Map<string, Map<string, Entry[]>>();
  /** Lists from `linked`, all of whose entries must be judged again. */
  private readonly touched = new Set<readonly Entry[]>();

  constructor(
    private readonly config: Config,
    private readonly clock: Clock,
  ) {}

  tableOf(resource: string): ReadonlyMap<string, Entry> | undefined {
    return this.tables.get(resource);
  }

  at({ to, key }: Place): Entry | undefined {
    return this.tables.get(to)?.get(key);
  }

  linkedTo({ to, key }: Place): readonly Entry[] {
    return this.linked.get(to)?.get(key) ?? NO_ENTRIES;
  }

  anyLinksTo(resource: string): boolean {
    return (this.linked.get(resource)?.size ?? 0) > 0;
  }

  /** They are worked out each time, to save keeping them. */
  linksOf(entry: Entry): Link[] {
    const links = entry.kind.links?.(entry, this.config) ?? [];
    const { object } = entry;
    if (object?.deletedAt === undefined || !object.controller) return links;
    const { apiVersion, kind, name } = object.controller;
    const type = { group: groupVersionOf(apiVersion).group, kind };
    const owner = kindOfType(type);
    const link = { to: owner.resource, key: keyIn(owner, { namespace: object.namespace, name }, type) };
    return links.some(({ to, key }) => to === link.to && key === link.key) ? links : [...links, link];
  }

  mark(entry: Entry | undefined): void {
    if (entry) this.changed.get(entry.kind)?.add(entry);
  }

  /** Marks what the entry links to, and its namespace if that is waiting to go. */
  markTargets(entry: Entry, links: readonly Link[] = this.linksOf(entry)): void {
    for (const link of links) this.mark(this.at(link));
    if (entry.resource !== "namespaces" && this.namespaces.get(entry.namespace)?.terminating)
      this.mark(this.at({ to: "namespaces", key: entry.namespace }));
  }

  /** Marks an entry and both ends of its links. */
  markAround(entry: Entry): void {
    this.mark(entry);
    this.markTargets(entry);
    this.touch({ to: entry.resource, key: entry.key });
  }

  /** Marks all that links to what has changed, and so on down: a CronJob's Jobs, and then their pods. */
  spread(): void {
    for (const entries of this.touched) {
      for (const entry of entries) {
        this.mark(entry);
        this.touch({ to: entry.resource, key: entry.key });
      }
    }
    this.touched.clear();
  }

  /** Undefined removes the object. */
  set(kind: Kind, key: string, entry: Entry | undefined): void {
    const table = this.tables.get(kind.resource);
    const previous = table?.get(key);
    if (previous === entry) return;
    this.revision++;
    if (entry) table?.set(key, entry);
    else table?.delete(key);
    if (kind.resource === "namespaces") this.setNamespace(key, entry?.object);
    const links = entry ? this.linksOf(entry) : [];
    if (previous) this.drop(previous, previous.uid === entry?.uid ? links : []);
    this.touch({ to: kind.resource, key });
    if (!entry) return;
    if (previous?.uid === entry.uid) {
      const wasBusy = previous.object && kind.wasBusy?.(previous.object);
      entry.lastLeftAt = wasBusy ? this.clock() : previous.lastLeftAt;
    }
    for (const link of links) {
      const byKey = entryIn(this.linked, link.to, () => new Map<string, Entry[]>());
      // An array that is made with its first item takes no spare room.
      if (!byKey.get(link.key)?.push(entry)) byKey.set(link.key, [entry]);
      if (link.shared) this.touch(link);
    }
    this.mark(entry);
    this.markTargets(entry, links);
  }

  private touch(place: Place): void {
    const entries = this.linkedTo(place);
    if (entries.length > 0) this.touched.add(entries);
  }

  private setNamespace(name: string, object: Slim | undefined): void {
    if (object?.kind === "Namespace") this.namespaces.set(name, object);
    else this.namespaces.delete(name);
    this.changedNamespaces.add(name);
  }

  /** `lasting` are the links of the same object's next state. */
  private drop(entry: Entry, lasting: readonly Link[]): void {
    this.dropped.add(entry);
    this.changed.get(entry.kind)?.delete(entry);
    const links = this.linksOf(entry);
    for (const link of links) {
      const byKey = this.linked.get(link.to);
      const siblings = byKey?.get(link.key) ?? [];
      siblings.splice(siblings.indexOf(entry), 1);
      if (siblings.length === 0) byKey?.delete(link.key);
      if (link.shared) this.touch(link);
      const lasts = lasting.some(({ to, key, shared }) => to === link.to && key === link.key && shared === link.shared);
      if (link.leftAt === undefined || lasts) continue;
      const leftAt = link.leftAt === "now" ? this.clock() : link.leftAt;
      const target = this.at(link);
      // A group has no entry of its own, so its members remember.
      const remembering = this.tables.has(link.to) ? (target && target.uid === link.uid ? [target] : []) : siblings;
      for (const each of remembering) each.lastLeftAt = latest(each.lastLeftAt, leftAt);
    }
    this.markTargets(entry, links);
  }
}
