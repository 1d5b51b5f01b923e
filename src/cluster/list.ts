import { type Feed, type Resource, type Scope, type Source, sourcesOf } from "../model/feed.js";
import { type Fields, fieldsAt, MalformedObject } from "../model/fields.js";
import { SECOND } from "../model/time.js";
import { withRetries } from "./backoff.js";
import type { Cluster, Query } from "./cluster.js";
import { type Collection, listItems, PAGE_SIZE } from "./collection.js";
import { GarbledAnswer, hasStatus } from "./errors.js";
import { getIfPresent } from "./requests.js";
import { API_RESOURCES, collectionPath, objectPath, type SlimOf, type WatchedResource } from "./resources.js";

export type FeedOf<R extends WatchedResource> = Feed<SlimOf<R>, R>;
export type Progress = (resource: Resource, count: number) => void;

/** From the server's cache, which is quick and may be a little behind. Only a server without one heeds the limit. */
export const FROM_CACHE: Query = { resourceVersion: "0", limit: PAGE_SIZE };
export const CONSISTENT: Query = { limit: PAGE_SIZE };

/** Also from the cache. With a limit, older servers would go to etcd. */
export function notOlderThan(resourceVersion: string): Query {
  return { resourceVersion, resourceVersionMatch: "NotOlderThan" };
}

/** A Role cannot list or watch Namespaces, but can get its own. */
export function isOneNamespace({ resource, namespace }: Source<WatchedResource>): boolean {
  return resource === "namespaces" && namespace !== undefined;
}

export function collectionOf(
  cluster: Cluster,
  { resource, namespace }: Source<WatchedResource>,
  signal?: AbortSignal,
): Collection {
  return { cluster, path: collectionPath(resource, namespace), schema: API_RESOURCES[resource].schema, signal };
}

/** A bad object cannot be skipped: a Job that is left out would make orphans of its pods. */
export function slimOf<R extends WatchedResource>({ resource }: Source<R>, object: Fields): SlimOf<R> {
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
  feed: FeedOf<R>,
  source: Source<R>,
  collection: Collection,
  start: Query,
  onItem?: () => void,
): Promise<string> {
  const listing = feed.beginList(source);
  const version = await listItems(collection, start, (item) => {
    listing.add(slimOf(source, item));
    onItem?.();
  });
  listing.commit();
  return version;
}

export async function getNamespaceInto<R extends WatchedResource>(
  feed: FeedOf<R>,
  source: Source<R>,
  cluster: Cluster,
  signal?: AbortSignal,
): Promise<void> {
  const path = objectPath("namespaces", { name: source.namespace ?? "" });
  const object = await getIfPresent(cluster, { path, timeout: 15 * SECOND, signal });
  const listing = feed.beginList(source);
  if (object) listing.add(slimOf(source, object));
  listing.commit();
}

/** Lists everything once. Jobs come after pods, and by a consistent read, so that none is missing through order. */
export async function listCluster(cluster: Cluster, scope: Scope, feed: Feed, onProgress?: Progress): Promise<void> {
  const listed: Record<Resource, number> = { pods: 0, jobs: 0, namespaces: 0 };

  async function list(source: Source): Promise<void> {
    if (isOneNamespace(source)) return getNamespaceInto(feed, source, cluster);
    const { resource } = source;
    let count = listed[resource];
    await listInto(feed, source, collectionOf(cluster, source), resource === "pods" ? FROM_CACHE : CONSISTENT, () => {
      if (++count % PAGE_SIZE === 0) onProgress?.(resource, count);
    });
    listed[resource] = count;
    onProgress?.(resource, count);
  }

  for (const source of sourcesOf(scope)) {
    try {
      await withRetries(() => list(source));
      feed.synced(source);
    } catch (error) {
      if (source.resource !== "namespaces" || !hasStatus(error, 403)) throw error;
      feed.failed(source, error.message);
    }
  }
}
