import { type Fields, isFields } from "../model/fields.js";
import { type Kind, Kinds, nameOf, type Reading, readAs } from "./kinds.js";
import type { Problems } from "./problems.js";
import type { DumpSink } from "./sink.js";

export interface List {
  item(value: unknown, line: number): void;
  /** `tail` is what follows the items, and undefined if the list broke off. */
  end(tail: Fields | undefined, line: number): void;
}

/**
 * An item with no `kind`, whose list names the kind only later. It is slimmed as each possible kind, since keeping it
 * whole costs too much memory.
 */
interface Undecided {
  line: number;
  name: string | undefined;
  shape: Kind | undefined;
  readings: Map<string, Reading | undefined>;
  /** Enough to read it as a kind with no definition. */
  metadata: unknown;
}

type Sound = Exclude<Reading, { is: "malformed" }>;

const WATCH_EVENTS: readonly unknown[] = ["ADDED", "MODIFIED", "DELETED", "BOOKMARK", "ERROR"];

/** `Pod` for a PodList. Undefined for a plain List, whose items name their own kind. */
function itemKindOf({ kind }: Fields): string | undefined {
  return typeof kind === "string" ? /^(.+)List$/i.exec(kind)?.[1] : undefined;
}

/** Turns one file's parsed values into objects for the sink. */
export class Collector {
  /** The last state of each object in a watch. */
  private readonly watched = new Map<string, Sound>();
  private readonly kinds: Kinds;

  constructor(
    private readonly sink: DumpSink,
    readonly problems: Problems,
  ) {
    this.kinds = new Kinds(sink.kinds);
  }

  document(value: unknown, line: number): void {
    if (Array.isArray(value)) this.wholeList({}, value, line);
    else if (!isFields(value)) this.notAnObject(line);
    else if (Array.isArray(value.items)) this.wholeList(value, value.items, line);
    else if (value.items === null && value.kind) this.wholeList(value, [], line);
    else if (WATCH_EVENTS.includes(value.type) && isFields(value.object))
      this.watchEvent(value.type, value.object, line);
    else if (value.kind === "Status") this.problems.requestFailed(line, JSON.stringify(value.message ?? value));
    else if (value.kind === "Table" && "rows" in value)
      this.problems.otherFormat(line, "this is the API's table output");
    else if (value.kind === "List") this.problems.lost(line, "skipped a List: its items are not a list", undefined);
    else if (typeof value.kind === "string" && value.kind !== "")
      this.object(value.kind, value.apiVersion, value, line);
    else if (isFields(value.metadata)) this.decide(this.undecided(value, line), {});
    else this.notAnObject(line);
  }

  beginList(head: Fields): List {
    const itemKind = itemKindOf(head);
    const undecided: Undecided[] = [];
    return {
      item: (value, line) => {
        if (!isFields(value) || value.kind || !(itemKind || isFields(value.metadata))) this.document(value, line);
        else if (itemKind && head.apiVersion) this.object(itemKind, head.apiVersion, value, line);
        else undecided.push(this.undecided(value, line));
      },
      end: (tail, line) => {
        const list = { ...head, ...tail };
        for (const item of undecided) this.decide(item, list);
        if (tail) this.problems.sawWholeList();
        if (isFields(list.metadata) && list.metadata.continue) {
          this.problems.lost(line, "this is one page of a longer list, so objects may be missing", itemKindOf(list));
        }
      },
    };
  }

  finish(): void {
    for (const reading of this.watched.values()) this.pass(reading);
    this.problems.finish();
  }

  private wholeList(head: Fields, items: readonly unknown[], line: number): void {
    const list = this.beginList(head);
    for (const item of items) list.item(item, line);
    list.end({}, line);
  }

  private notAnObject(line: number): void {
    this.problems.lost(line, "not a Kubernetes object: it has no kind and no metadata", undefined);
  }

  private wanted(kind: Kind | undefined): kind is Kind {
    return kind !== undefined && (kind.readable !== undefined || this.sink.event !== undefined);
  }

  private object(written: string, apiVersion: unknown, object: Fields, line: number): void {
    const kind = this.kinds.find(written, apiVersion);
    if ((!kind || kind.readable?.kind === "") && !apiVersion && !object.metadata) {
      this.notAnObject(line);
      return;
    }
    this.problems.sawObject();
    if (this.wanted(kind)) this.deliver(kind, readAs(kind, object), nameOf(object), line);
  }

  private watchEvent(type: unknown, object: Fields, line: number): void {
    const kind = typeof object.kind === "string" ? this.kinds.find(object.kind, object.apiVersion) : undefined;
    if (!this.wanted(kind)) {
      this.document(object, line);
      return;
    }
    this.problems.sawObject();
    if (type === "BOOKMARK") return;
    const name = nameOf(object);
    const reading = readAs(kind, object);
    this.watched.delete(`${kind.name} ${name}`);
    if (!reading || reading.is === "malformed") this.deliver(kind, reading, name, line);
    else if (type !== "DELETED") this.watched.set(`${kind.name} ${name}`, reading);
  }

  private undecided(object: Fields, line: number): Undecided {
    const shape = this.kinds.byShape(object);
    const kinds = shape ? [shape] : this.kinds.defined.filter(({ name }) => name !== "Pod");
    const readings = new Map(
      kinds.filter((kind) => this.wanted(kind)).map((kind) => [kind.name, readAs(kind, object)]),
    );
    const metadata = shape || !isFields(object.metadata) ? undefined : { ...object.metadata, managedFields: undefined };
    return { line, name: nameOf(object), shape, readings, metadata };
  }

  private decide({ line, name, shape, readings, metadata }: Undecided, list: Fields): void {
    const written = itemKindOf(list) ?? shape?.name;
    if (written === undefined) {
      this.problems.lost(line, `skipped ${name ?? "an object"}: it has no kind`, undefined);
      return;
    }
    this.problems.sawObject();
    const kind = itemKindOf(list) ? this.kinds.find(written, list.apiVersion) : shape;
    if (!this.wanted(kind)) return;
    const lacking: Reading = { is: "malformed", why: `it lacks the fields of a ${kind.name}` };
    const reading = kind.readable?.kind === "" ? readAs(kind, { metadata }) : (readings.get(kind.name) ?? lacking);
    this.deliver(kind, reading, name, line);
  }

  private deliver(kind: Kind, reading: Reading | undefined, name: string | undefined, line: number): void {
    if (!reading) return;
    if (reading.is !== "malformed") this.pass(reading);
    else this.problems.lost(line, `skipped ${kind.name} ${name ?? "with no name"}: ${reading.why}`, kind.name);
  }

  private pass(reading: Sound): void {
    if (reading.is === "object") this.sink.object(reading.object);
    else this.sink.event?.(reading.event);
  }
}
