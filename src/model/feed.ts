import type { Slim } from "./objects.js";

export const RESOURCES = ["pods", "jobs", "namespaces"] as const;
export type Resource = (typeof RESOURCES)[number];

/** Which namespaces to look at. */
export interface Scope {
  /** Undefined means all. */
  only: readonly string[] | undefined;
  except: readonly string[];
}

/** One stream of objects: a resource in one namespace, or in the whole cluster. */
export interface Source<R = Resource> {
  resource: R;
  namespace: string | undefined;
}

/** A list under way. Nothing of it shows before `commit`, and one that is never committed leaves no trace. */
export interface Listing<T = Slim> {
  add(object: T): void;
  commit(): void;
}

export type Change = "ADDED" | "MODIFIED" | "DELETED";

/** What a reader of the cluster tells the store. Objects outside the scope are the store's to drop. */
export interface Feed<T = Slim, R = Resource> {
  beginList(source: Source<R>): Listing<T>;
  apply(change: Change, object: T): void;
  /** The source has just proved to be up to date. */
  synced(source: Source<R>): void;
  /** The source may be missing changes, until its next `synced`. */
  failed(source: Source<R>, why: string): void;
}

export function inScope({ only, except }: Scope, namespace: string): boolean {
  return (only === undefined || only.includes(namespace)) && !except.includes(namespace);
}

export function sourcesOf(scope: Scope): Source[] {
  const namespaces = scope.only?.filter((name) => inScope(scope, name)) ?? [undefined];
  return RESOURCES.flatMap((resource) => namespaces.map((namespace) => ({ resource, namespace })));
}
