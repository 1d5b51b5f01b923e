import { type Fields, isFields, MalformedObject } from "../model/fields.js";
import type { ClusterEvent, Slim } from "../model/objects.js";
import { SLIM_BY_KIND, slimEvent } from "../model/slim.js";

export type Kind = Slim["kind"] | "Event";

export type Reading =
  { is: "object"; object: Slim } | { is: "event"; event: ClusterEvent } | { is: "malformed"; why: string };

const GROUPS: Readonly<Record<Kind, readonly string[]>> = {
  Pod: [""],
  Job: ["batch"],
  CronJob: ["batch"],
  Namespace: [""],
  Event: ["", "events.k8s.io"],
};
const KINDS = new Map((Object.keys(GROUPS) as Kind[]).map((kind) => [kind.toLowerCase(), kind]));

/** Undefined for a kind that is not read, or for its namesake in another API group. */
export function knownKind(written: string, apiVersion: unknown): Kind | undefined {
  // A pod must not vanish without a word because somebody typed `pod`.
  const kind = KINDS.get(written.normalize("NFKC").replace(/\W/g, "").toLowerCase());
  if (!kind || typeof apiVersion !== "string" || apiVersion === "") return kind;
  const group = apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
  return GROUPS[kind].includes(group.trim().toLowerCase()) ? kind : undefined;
}

/** Only these two have a shape that no other kind shares. */
export function kindByShape({ spec, involvedObject, regarding }: Fields): Kind | undefined {
  if (isFields(spec) && "containers" in spec) return "Pod";
  return involvedObject || regarding ? "Event" : undefined;
}

export function nameOf({ metadata }: Fields): string | undefined {
  if (!isFields(metadata) || typeof metadata.name !== "string") return undefined;
  return typeof metadata.namespace === "string" ? `${metadata.namespace}/${metadata.name}` : metadata.name;
}

export function readAs(kind: Kind, object: Fields): Reading {
  if (isFields(object.metadata) && "creation_timestamp" in object.metadata) {
    return { is: "malformed", why: "its fields are in snake_case, as the Python client's to_dict() writes them" };
  }
  try {
    return kind === "Event"
      ? { is: "event", event: slimEvent(object) }
      : { is: "object", object: SLIM_BY_KIND[kind](object) };
  } catch (error) {
    if (error instanceof MalformedObject) return { is: "malformed", why: error.message };
    throw error;
  }
}
