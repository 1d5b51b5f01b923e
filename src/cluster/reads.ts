import type { V1SelfSubjectAccessReview, V1SelfSubjectReview } from "@kubernetes/client-node";
import { type Fields, fieldsAt, flagAt, textAt } from "../model/fields.js";
import type { ClusterEvent } from "../model/objects.js";
import { slimEvent } from "../model/slim.js";
import { SECOND } from "../model/time.js";
import { delayAfter, pause, withRetries } from "./backoff.js";
import type { Cluster } from "./cluster.js";
import { listItems, PAGE_SIZE, versionOf, watchEvents } from "./collection.js";
import { GarbledAnswer, hasStatus } from "./errors.js";
import { getIfPresent, sendForObject } from "./requests.js";
import { type ApiResource, collectionPath, type ObjectKey, type ObjectName, objectPath } from "./resources.js";
import { JSON_TYPE } from "./wire/json.js";

// Every read here is consistent: none is answered from a cache that may be behind.

const READ_TIMEOUT = 15 * SECOND;
const WATCH_SECONDS = 30;

export interface LogOptions {
  tailLines?: number;
  /** Keeps the end of the log. The API's own `limitBytes` would cut that off. */
  keepBytes?: number;
  previous?: boolean;
}

export interface Permission {
  verb: string;
  group: string;
  resource: string;
  subresource?: string | undefined;
  namespace?: string | undefined;
  name?: string | undefined;
}

export interface Selection {
  /** Undefined means the whole cluster. */
  namespace?: string | undefined;
  labelSelector?: string | undefined;
  fieldSelector?: string | undefined;
}

/** Undefined only if the API server says that the object is gone. */
export async function readObject(cluster: Cluster, resource: ApiResource, key: ObjectKey): Promise<Fields | undefined> {
  const path = objectPath(resource, key);
  return withRetries(() => getIfPresent(cluster, { path, timeout: READ_TIMEOUT }));
}

/** Reads page by page, and holds only the objects that `keep` accepts. */
export async function listObjects(
  cluster: Cluster,
  resource: ApiResource,
  { namespace, labelSelector, fieldSelector }: Selection,
  keep: (item: Fields) => boolean = () => true,
): Promise<Fields[]> {
  const collection = {
    cluster,
    path: collectionPath(resource, namespace),
    selectors: { labelSelector, fieldSelector },
  };
  return withRetries(async () => {
    const items: Fields[] = [];
    await listItems(collection, { limit: PAGE_SIZE }, (item) => keep(item) && items.push(item), 2 * READ_TIMEOUT);
    return items;
  });
}

export async function listEvents(cluster: Cluster, about: { namespace: string; uid: string }): Promise<ClusterEvent[]> {
  const fieldSelector = `involvedObject.uid=${about.uid.replace(/[\\,=]/g, "\\$&")}`;
  return (await listObjects(cluster, "events", { namespace: about.namespace, fieldSelector })).map(slimEvent);
}

export async function readLog(
  cluster: Cluster,
  pod: ObjectName,
  container: string,
  { tailLines, keepBytes = Number.POSITIVE_INFINITY, previous }: LogOptions = {},
): Promise<{ text: string; droppedBytes: number }> {
  const path = `${objectPath("pods", pod)}/log`;
  const request = {
    path,
    query: { container, tailLines, previous },
    accept: `${JSON_TYPE}, */*`,
    timeout: READ_TIMEOUT,
  };
  return withRetries(async () => {
    const kept: Buffer[] = [];
    let [size, droppedBytes] = [0, 0];
    for await (const chunk of (await cluster.send(request)).chunks) {
      kept.push(chunk);
      size += chunk.length;
      while (kept[0] && size - droppedBytes - kept[0].length >= keepBytes) droppedBytes += kept.shift()?.length ?? 0;
    }
    const end = Buffer.concat(kept).subarray(-keepBytes);
    return { text: end.toString(), droppedBytes: size - end.length };
  });
}

export async function readVersion(cluster: Cluster): Promise<{ gitVersion: string }> {
  const version = await withRetries(() => sendForObject(cluster, { path: "/version", timeout: READ_TIMEOUT }));
  const gitVersion = textAt(version, "gitVersion");
  if (gitVersion === undefined) throw new GarbledAnswer("/version names no version");
  return { gitVersion };
}

/** A POST, but one that stores nothing. */
export async function mayI(cluster: Cluster, permission: Permission): Promise<boolean> {
  const path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
  const { verb, group, resource, subresource, namespace, name } = permission;
  const body: V1SelfSubjectAccessReview = {
    apiVersion: "authorization.k8s.io/v1",
    kind: "SelfSubjectAccessReview",
    spec: { resourceAttributes: { verb, group, resource, subresource, namespace, name } },
  };
  const review = await withRetries(() => sendForObject(cluster, { method: "POST", path, body, timeout: READ_TIMEOUT }));
  return flagAt(fieldsAt(review, "status"), "allowed");
}

/** A POST that stores nothing. */
export async function whoAmI(cluster: Cluster): Promise<string | undefined> {
  const path = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
  const body: V1SelfSubjectReview = { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" };
  const review: V1SelfSubjectReview = await sendForObject(cluster, {
    method: "POST",
    path,
    body,
    timeout: READ_TIMEOUT,
  });
  return review.status?.userInfo?.username;
}

export interface ObjectWatcher {
  /** All that the selection holds: at first, and after each fault. */
  listed(objects: Fields[]): void;
  /** A deleted object comes as it last was. */
  changed(object: Fields, deleted: boolean): void;
  failed(error: unknown): void;
}

/** Follows a few whole objects through any fault, until the signal aborts. Needs `list` and `watch`. */
export async function watchObjects(
  cluster: Cluster,
  resource: ApiResource,
  { namespace, ...selectors }: Selection,
  watcher: ObjectWatcher,
  signal: AbortSignal,
): Promise<void> {
  const collection = { cluster, path: collectionPath(resource, namespace), selectors, signal };
  let version: string | undefined;
  for (let failures = 0; !signal.aborted; ) {
    const atLeastASecond = pause(SECOND, signal);
    try {
      if (version === undefined) {
        const objects: Fields[] = [];
        version = await listItems(collection, {}, (item) => objects.push(item), READ_TIMEOUT);
        watcher.listed(objects);
      }
      for await (const events of watchEvents(collection, version, WATCH_SECONDS, READ_TIMEOUT)) {
        for (const { type, object } of events) {
          version = versionOf(object);
          if (type !== "BOOKMARK") watcher.changed(object, type === "DELETED");
        }
      }
      failures = 0;
    } catch (error) {
      version = undefined;
      if (!signal.aborted && !hasStatus(error, 410)) watcher.failed(error);
      await pause(delayAfter(++failures, error), signal);
    }
    await atLeastASecond;
  }
}
