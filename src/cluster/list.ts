import { messageOf } from "../model/errors.js";
import { type Feed, inScope, type PodSelection, type Scope, type Source, type Unavailable } from "../model/feed.js";
import { type Fields, fieldsAt, MalformedObject } from "../model/fields.js";
import type { Slim } from "../model/objects.js";
import { slimPod } from "../model/slim.js";
import { SECOND } from "../model/time.js";
import { withRetries } from "./backoff.js";
import type { Cluster, Query } from "./cluster.js";
import { type Collection, listItems, PAGE_SIZE } from "./collection.js";
import { groupPathOf, locate, NotServed } from "./discovery.js";
import { ApiError, GarbledAnswer, hasStatus } from "./errors.js";
import { getIfPresent } from "./requests.js";
import { checkedName, checkedNamespace, collectionPath } from "./resources.js";
import { METADATA_ONLY, SCHEMAS } from "./wire/schema.js";

export type Progress = (resource: string, count: number) => void;

/** From the server's cache, which is quick and may be a little behind. Only a server without one heeds the limit. */
export const FROM_CACHE: Query = { resourceVersion: "0", limit: PAGE_SIZE };
export const CONSISTENT: Query = { limit: PAGE_SIZE };

/** Also from the cache. With a limit, older servers would go to etcd. */
export function notOlderThan(resourceVersion: string): Query {
  return { resourceVersion, resourceVersionMatch: "NotOlderThan" };
}

/** A Role cannot list or watch Namespaces, but can get its own. */
export function isOneNamespace({ resource, namespace }: Source): boolean {
  return resource === "namespaces" && namespace !== undefined;
}

export function unavailableBy(error: unknown): Unavailable | undefined {
  if (hasStatus(error, 403)) return "forbidden";
  return error instanceof NotServed || hasStatus(error, 404) ? "not-served" : undefined;
}

/** Where a source's objects are, and how to slim one. */
export interface Located extends Collection {
  slim(object: Fields): Slim;
}

export async function collectionOf(cluster: Cluster, source: Source, signal?: AbortSignal): Promise<Located> {
  const { resource, namespace, readable } = source;
  const served = await locate(cluster, readable, signal);
  const { group, version, kind, plural } = served;
  const type = { group, version, kind, plural };
  const within = served.namespaced && namespace !== undefined ? `/namespaces/${checkedNamespace(namespace)}` : "";
  const { metadataOnly } = readable;
  return {
    ...{ cluster, signal, metadataOnly },
    path: `${groupPathOf(type)}${within}/${checkedName(plural)}`,
    schema: metadataOnly ? METADATA_ONLY : SCHEMAS[resource],
    // A bad object cannot be skipped: a Job that is left out would make orphans of its pods.
    slim(object) {
      try {
        return readable.slim(object, type);
      } catch (error) {
        if (!(error instanceof MalformedObject)) throw error;
        const { namespace = "", name = "" } = fieldsAt(object, "metadata");
        throw new GarbledAnswer(`in ${resource} ${namespace}/${name}, ${error.message}`);
      }
    },
  };
}

/** Commits the whole list or nothing, and returns its resourceVersion. */
export async function listInto(
  feed: Feed,
  source: Source,
  collection: Located,
  start: Query,
  onItem?: () => void,
): Promise<string> {
  const listing = feed.beginList(source);
  const version = await listItems(collection, start, (item) => {
    listing.add(collection.slim(item));
    onItem?.();
  });
  listing.commit();
  return version;
}

export async function getNamespaceInto(
  feed: Feed,
  source: Source,
  cluster: Cluster,
  signal?: AbortSignal,
): Promise<void> {
  const { path, slim } = await collectionOf(cluster, source, signal);
  const request = { path: `${path}/${checkedName(source.namespace ?? "")}`, timeout: 15 * SECOND, signal };
  const object = await getIfPresent(cluster, request);
  const listing = feed.beginList(source);
  if (object) listing.add(slim(object));
  listing.commit();
}

/** A consistent read. It has no limit, since only then does the server use its cache's index of nodes. */
export async function listPods(
  cluster: Cluster,
  scope: Scope,
  { namespace, nodeName }: PodSelection,
  onPod: (pod: Slim) => void,
  signal?: AbortSignal,
): Promise<void> {
  const selectors = nodeName === undefined ? {} : { fieldSelector: `spec.nodeName=${checkedName(nodeName)}` };
  const places = namespace === undefined ? scope.only?.filter((name) => inScope(scope, name)) : [namespace];
  for (const place of places ?? [undefined]) {
    const collection = { cluster, path: collectionPath("pods", place), selectors, schema: SCHEMAS.pods, signal };
    await listItems(collection, {}, (item) => onPod(slimPod(item)));
  }
}

/**
 * Lists each source once, in turn. All but pods are read consistently, so a Job that is listed after its pods is not
 * missing through order. A source that the findings can do without is reported to the feed if it fails.
 */
export async function listCluster(
  cluster: Cluster,
  sources: readonly Source[],
  feed: Feed,
  onProgress?: Progress,
): Promise<void> {
  const listed = new Map<string, number>();

  async function list(source: Source): Promise<void> {
    if (isOneNamespace(source)) return getNamespaceInto(feed, source, cluster);
    const { resource } = source;
    let count = listed.get(resource) ?? 0;
    const start = resource === "pods" ? FROM_CACHE : CONSISTENT;
    await listInto(feed, source, await collectionOf(cluster, source), start, () => {
      if (++count % PAGE_SIZE === 0) onProgress?.(resource, count);
    });
    listed.set(resource, count);
    onProgress?.(resource, count);
  }

  const needsPods = sources.some(({ resource }) => resource === "pods");
  for (const source of sources) {
    try {
      await withRetries(() => list(source));
      feed.synced(source);
    } catch (error) {
      // A server that cannot be reached is not tried once for each resource.
      const answered = error instanceof ApiError || error instanceof NotServed || listed.has("pods") || !needsPods;
      const optional = source.readable.withoutIt !== undefined && answered;
      if (!optional && !(source.resource === "namespaces" && hasStatus(error, 403))) throw error;
      feed.failed(source, messageOf(error), unavailableBy(error));
    }
  }
}
