import type { Fields } from "./fields.js";
import type { ObjectType, Slim } from "./objects.js";

/** How the objects of one resource are read, from a cluster or a dump. */
export interface Readable<T extends Slim = Slim> {
  /** As kubectl knows it: `jobs`, or `kafkatopics.kafka.strimzi.io`. */
  resource: string;
  group: string;
  /** If it is left out, the API server is asked for the one that it prefers. */
  version?: string;
  /** Empty for the one that stands for every kind with no definition of its own. */
  kind: string;
  namespaced: boolean;
  metadataOnly?: boolean;
  /** What is lost if it may not be read. Undefined for a required resource, without which nothing is reported. */
  withoutIt?: string;
  /** Some clusters do not serve it, and lose nothing by that. */
  mayBeAbsent?: boolean;
  /** Throws MalformedObject for what the API would not have served. */
  slim(object: Fields, type: ObjectType): T;
}

/** Which namespaces to look at. */
export interface Scope {
  /** Undefined means all. */
  only: readonly string[] | undefined;
  except: readonly string[];
}

/** One stream of objects: a resource in one namespace, or in the whole cluster. */
export interface Source {
  resource: string;
  namespace: string | undefined;
  readable: Readable;
}

/** A list under way. Nothing of it shows before `commit`, and one that is never committed leaves no trace. */
export interface Listing {
  add(object: Slim): void;
  commit(): void;
}

export type Change = "ADDED" | "MODIFIED" | "DELETED";

/** A definite refusal by the API server, unlike a transient error. */
export type Unavailable = "forbidden" | "not-served";

/** What a reader of the cluster tells the store. Objects outside the scope are the store's to drop. */
export interface Feed {
  beginList(source: Source): Listing;
  apply(change: Change, object: Slim): void;
  /** The source has just proved to be up to date. */
  synced(source: Source): void;
  /** The source may be missing changes, until its next `synced`. */
  failed(source: Source, why: string, unavailable?: Unavailable): void;
}

/** The pods of one namespace, of one node, or with neither, all. */
export interface PodSelection {
  namespace?: string | undefined;
  nodeName?: string | undefined;
}

export function inScope({ only, except }: Scope, namespace: string): boolean {
  return (only === undefined || only.includes(namespace)) && !except.includes(namespace);
}

export function sourcesOf(scope: Scope, readables: readonly Readable[]): Source[] {
  const namespaces = scope.only?.filter((name) => inScope(scope, name)) ?? [undefined];
  return readables.flatMap((readable) => {
    const { resource, namespaced } = readable;
    // A Role cannot list Namespaces, but can get its own.
    const places = namespaced || resource === "namespaces" ? namespaces : [undefined];
    return places.map((namespace) => ({ resource, namespace, readable }));
  });
}

/** Splits a name such as `kafkatopics.kafka.strimzi.io`. */
export function splitResource(resource: string): { plural: string; group: string } {
  const [plural = "", ...group] = resource.split(".");
  return { plural, group: group.join(".") };
}

export function groupVersionOf(apiVersion: string): { group: string; version: string } {
  const slash = apiVersion.indexOf("/");
  return { group: apiVersion.slice(0, Math.max(0, slash)), version: apiVersion.slice(slash + 1) };
}
