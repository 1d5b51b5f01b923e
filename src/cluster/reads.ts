import type { V1SelfSubjectAccessReview, V1SelfSubjectReview } from "@kubernetes/client-node";
import { type Fields, fieldsAt, flagAt, textAt } from "../model/fields.js";
import type { ClusterEvent } from "../model/objects.js";
import { slimEvent } from "../model/slim.js";
import { SECOND } from "../model/time.js";
import { delayAfter, pause, withRetries } from "./backoff.js";
import type { Cluster } from "./cluster.js";
import { type Collection, listItems, PAGE_SIZE, versionOf, watchEvents } from "./collection.js";
import { GarbledAnswer } from "./errors.js";
import { getIfPresent, sendForObject } from "./requests.js";
import {
  type ApiResource,
  checkedName,
  collectionPath,
  type ObjectKey,
  type ObjectName,
  objectPath,
} from "./resources.js";
import { JSON_TYPE } from "./wire/json.js";

// Every read here is consistent: none is answered from a cache that may be behind.

const READ_TIMEOUT = 15 * SECOND;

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

async function eventsWhere(
  cluster: Cluster,
  namespace: string,
  fields: Record<string, string>,
): Promise<ClusterEvent[]> {
  const terms = Object.entries(fields).map(([field, value]) => `${field}=${value.replace(/[\\,=]/g, "\\$&")}`);
  return (await listObjects(cluster, "events", { namespace, fieldSelector: terms.join() })).map(slimEvent);
}

export async function listEvents(cluster: Cluster, about: { namespace: string; uid: string }): Promise<ClusterEvent[]> {
  return eventsWhere(cluster, about.namespace, { "involvedObject.uid": about.uid });
}

/** A Node has no namespace, so its Events are in `default`. */
export async function listNodeEvents(cluster: Cluster, node: string, reason: string): Promise<ClusterEvent[]> {
  return eventsWhere(cluster, "default", { "involvedObject.kind": "Node", "involvedObject.name": node, reason });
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

/** The object now, and then its versions for one watch. The timeouts are short, as an action waits on them. */
async function* versionsOf(collection: Collection): AsyncGenerator<Fields | undefined> {
  const found: Fields[] = [];
  const version = await listItems(collection, {}, (item) => found.push(item), 10 * SECOND);
  yield found[0];
  for await (const events of watchEvents(collection, version, 5, 3 * SECOND)) {
    for (const { type, object } of events) if (type !== "BOOKMARK") yield type === "DELETED" ? undefined : object;
  }
}

/**
 * Yields the object, then each new version, and undefined when it is gone. Goes on through any fault until aborted;
 * of the versions that a fault hides, only the last is yielded. Needs `list` and `watch`.
 */
export async function* watchObject(
  cluster: Cluster,
  resource: "pods" | "jobs",
  { namespace, name }: ObjectName,
  signal: AbortSignal,
): AsyncGenerator<Fields | undefined> {
  const selectors = { fieldSelector: `metadata.name=${checkedName(name)}` };
  const collection = { cluster, path: collectionPath(resource, namespace), selectors, signal };
  let yielded: string | undefined;
  let failures = 0;
  while (!signal.aborted) {
    const startedAt = performance.now();
    let fault: unknown;
    try {
      for await (const object of versionsOf(collection)) {
        if (signal.aborted) return;
        const version = object ? versionOf(object) : "gone";
        if (version !== yielded) yield object;
        yielded = version;
      }
    } catch (error) {
      fault = error;
    }
    if (fault === undefined && performance.now() - startedAt > SECOND) failures = 0;
    else await pause(delayAfter(++failures, fault, SECOND), signal);
  }
}
