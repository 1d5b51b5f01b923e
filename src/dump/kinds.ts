import { groupVersionOf, type Readable } from "../model/feed.js";
import { type Fields, isFields, MalformedObject } from "../model/fields.js";
import type { ClusterEvent, ObjectType, Slim } from "../model/objects.js";
import { slimEvent } from "../model/slim.js";

export const EVENT = "Event";

/** How one object of a dump is to be read. An Event has no `readable`. */
export interface Kind {
  name: string;
  readable: Readable | undefined;
  type: ObjectType;
}

export type Reading =
  { is: "object"; object: Slim } | { is: "event"; event: ClusterEvent } | { is: "malformed"; why: string };

function kindFor(readable: Readable, version = readable.version ?? ""): Kind {
  const { kind, group, resource } = readable;
  return { name: kind, readable, type: { group, version, kind, plural: resource.split(".")[0] } };
}

/** Tells what an object is from what it says of itself. */
export class Kinds {
  /** Those with a definition of their own. */
  readonly defined: readonly Kind[];
  private readonly any: Readable | undefined;
  /** A dump repeats a few spellings many times, and its objects share their type. */
  private readonly seen = new Map<string, Kind | undefined>();

  constructor(readables: readonly Readable[]) {
    this.defined = readables.filter(({ kind }) => kind !== "").map((readable) => kindFor(readable));
    this.any = readables.find(({ kind }) => kind === "");
  }

  /** Undefined for a kind that is not read. */
  find(written: string, apiVersion: unknown): Kind | undefined {
    const given = typeof apiVersion === "string" ? apiVersion.trim() : "";
    const key = `${given} ${written}`;
    if (this.seen.size > 1000) this.seen.clear();
    if (!this.seen.has(key)) this.seen.set(key, this.lookUp(written, given));
    return this.seen.get(key);
  }

  /** Recognizes a Pod or an Event by its fields. No other kind is distinctive enough. */
  byShape({ spec, involvedObject, regarding }: Fields): Kind | undefined {
    if (isFields(spec) && "containers" in spec) return this.find("Pod", undefined);
    return involvedObject || regarding ? this.find(EVENT, undefined) : undefined;
  }

  private lookUp(written: string, apiVersion: string): Kind | undefined {
    // A pod must not vanish without a word because somebody typed `pod`.
    const name = written.normalize("NFKC").replace(/\W/g, "").toLowerCase();
    const { group, version } = groupVersionOf(apiVersion.toLowerCase());
    const type = { group: group.trim(), version, kind: written, plural: undefined };
    if (name === "event" && ["", "events.k8s.io"].includes(type.group))
      return { name: EVENT, readable: undefined, type };
    const readable = this.defined.find((each) => each.name.toLowerCase() === name)?.readable;
    if (readable && (apiVersion === "" || readable.group === type.group))
      return kindFor(readable, version || undefined);
    // The name includes the group, so that a skipped Job of another API is not taken for a missing batch Job.
    return this.any && { name: [written, type.group].filter(Boolean).join("."), readable: this.any, type };
  }
}

export function nameOf({ metadata }: Fields): string | undefined {
  if (!isFields(metadata) || typeof metadata.name !== "string") return undefined;
  return typeof metadata.namespace === "string" ? `${metadata.namespace}/${metadata.name}` : metadata.name;
}

/** Undefined for something of an unknown kind that is no API object, such as a kubeconfig or a kustomization. */
export function readAs({ readable, type }: Kind, object: Fields): Reading | undefined {
  const { metadata } = object;
  const mayPassOver = readable?.kind === "" && !(isFields(metadata) && metadata.deletionTimestamp);
  if (isFields(metadata) && "creation_timestamp" in metadata) {
    return { is: "malformed", why: "its fields are in snake_case, as the Python client's to_dict() writes them" };
  }
  try {
    return readable ? { is: "object", object: readable.slim(object, type) } : { is: "event", event: slimEvent(object) };
  } catch (error) {
    if (!(error instanceof MalformedObject)) throw error;
    return mayPassOver ? undefined : { is: "malformed", why: error.message };
  }
}
