import type { Change, Feed, Source } from "../model/feed.js";
import { type Fields, fieldsAt, MalformedObject } from "../model/fields.js";
import type { Slim } from "../model/objects.js";
import { SECOND } from "../model/time.js";
import type { Cluster, Query } from "./cluster.js";
import { type Collection, listItems, PAGE_SIZE } from "./collection.js";
import { GarbledAnswer } from "./errors.js";
import { getIfPresent } from "./requests.js";
import { API_RESOURCES, collectionPath, objectPath, type SlimOf, type WatchedResource } from "./resources.js";

/** A watched resource in one namespace, or in the whole cluster. */
export interface Watched<R extends WatchedResource = WatchedResource> {
  resource: R;
  namespace: string | undefined;
}

/** A `Feed` for one source. */
export interface Sink<T> {
  beginList(): { add(object: T): void; commit(): void };
  apply(change: Change, object: T): void;
  synced(): void;
  failed(why: string): void;
}

export function sinkOf(feed: Feed, source: Source): Sink<Slim> {
  return {
    beginList: () => feed.beginList(source),
    apply: (change, object) => feed.apply(change, object),
    synced: () => feed.synced(source),
    failed: (why) => feed.failed(source, why),
  };
}

/** From the server's cache, which is quick and may be a little behind. Only a server without one heeds the limit. */
export const FROM_CACHE: Query = { resourceVersion: "0", limit: PAGE_SIZE };
export const CONSISTENT: Query = { limit: PAGE_SIZE };

/** Also from the cache. With a limit, older servers would go to etcd. */
export function notOlderThan(resourceVersion: string): Query {
  return { resourceVersion, resourceVersionMatch: "NotOlderThan" };
}

/** A Role cannot list or watch Namespaces, but can get its own. */
export function isOneNamespace({ resource, namespace }: Watched): boolean {
  return resource === "namespaces" && namespace !== undefined;
}

export function collectionOf(cluster: Cluster, { resource, namespace }: Watched, signal?: AbortSignal): Collection {
  return { cluster, path: collectionPath(resource, namespace), schema: API_RESOURCES[resource].schema, signal };
}

/** A bad object cannot be skipped: a Job that is left out would make orphans of its pods. */
export function slimOf<R extends WatchedResource>({ resource }: Watched<R>, object: Fields): SlimOf<R> {
  try {
    return API_RESOURCES[resource].slim(object) as SlimOf<R>;
  } catch (error) {
    if (!(error instanceof MalformedObject)) throw error;
    const { namespace = "", name = "" } = fieldsAt(object, "metadata");
    throw new GarbledAnswer(`in ${resource} ${namespace}/${name}, ${error.message}`);
  }
}

/** Commits the whole list or nothing, and returns its resourceVersion. */
export async function listInto<R extends WatchedResource>(
  sink: Sink<SlimOf<R>>,
  source: Watched<R>,
  collection: Collection,
  start: Query,
  onItem?: () => void,
): Promise<string> {
  const listing = sink.beginList();
  const version = await listItems(collection, start, (item) => {
    listing.add(slimOf(source, item));
    onItem?.();
  });
  listing.commit();
  return version;
}

export async function getNamespaceInto<R extends WatchedResource>(
  sink: Sink<SlimOf<R>>,
  source: Watched<R>,
  cluster: Cluster,
  signal?: AbortSignal,
): Promise<void> {
  const path = objectPath("namespaces", { name: source.namespace ?? "" });
  const object = await getIfPresent(cluster, { path, timeout: 15 * SECOND, signal });
  const listing = sink.beginList();
  if (object) listing.add(slimOf(source, object));
  listing.commit();
}
