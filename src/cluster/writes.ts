import type {
  CoreV1Event,
  EventsV1Event,
  V1ConfigMap,
  V1DeleteOptions,
  V1Eviction,
  V1Job,
  V1JobSpec,
  V1Pod,
  V1PodSpec,
  V1PodStatus,
} from "@kubernetes/client-node";
import { UserError } from "../model/errors.js";
import type { Fields } from "../model/fields.js";
import type { ApiRequest, Cluster } from "./cluster.js";
import { sendForObject } from "./requests.js";
import { checkedName, collectionPath, type ObjectName, objectPath } from "./resources.js";
import { CLIENT_NAME } from "./transport.js";

export { postToPod } from "./port-forward.js";

// Every write is sent once. A refusal, 404 included, throws ApiError; after a ConnectionError its fate is unknown.

export interface Target extends ObjectName {
  uid: string;
  resourceVersion: string;
}

/** One of the library's types as we send it. A time may be RFC 3339 text already. */
export type Body<T> = T extends Date ? Date | string : T extends object ? { readonly [K in keyof T]: Body<T[K]> } : T;

/** A merge patch names only what changes, and a null removes a field. It replaces a list whole. */
export type Patch<T> = T extends Date | unknown[]
  ? Body<T>
  : T extends object
    ? { readonly [K in keyof T]?: Patch<T[K]> | null }
    : T;

/** A null removes the annotation. */
export type Annotations = Readonly<Record<string, string | null>>;

export interface JsonPatchOperation {
  op: string;
  path: string;
  value?: unknown;
}

/** The server takes an empty precondition for none. */
function required(value: string | undefined, field: string, name: string): string {
  if (!value) throw new UserError(`refusing to change ${checkedName(name)} without its ${field}`);
  return value;
}

function preconditionsOf({ name, uid, resourceVersion }: Omit<Target, "namespace">): {
  uid: string;
  resourceVersion: string;
} {
  return { uid: required(uid, "uid", name), resourceVersion: required(resourceVersion, "resourceVersion", name) };
}

/** The same cluster, but the server only checks each write, admission included, and stores nothing. */
export function serverDryRun(cluster: Cluster): Cluster {
  const send: Cluster["send"] = (request) => {
    if ((request.method ?? "GET") === "GET") return cluster.send(request);
    // A DELETE that has a body ignores the query.
    const body = request.method === "DELETE" ? { ...request.body, dryRun: ["All"] } : request.body;
    return cluster.send({ ...request, body, query: { ...request.query, dryRun: "All" } });
  };
  return { ...cluster, send };
}

function write(cluster: Cluster, request: ApiRequest): Promise<Fields> {
  return sendForObject(cluster, { ...request, query: { fieldManager: CLIENT_NAME } });
}

function mergePatch<T>(cluster: Cluster, path: string, body: Patch<T> & object): Promise<Fields> {
  return write(cluster, { method: "PATCH", path, body, contentType: "application/merge-patch+json" });
}

export async function deletePod(cluster: Cluster, target: Target): Promise<void> {
  const body: V1DeleteOptions = { apiVersion: "v1", kind: "DeleteOptions", preconditions: preconditionsOf(target) };
  await sendForObject(cluster, { method: "DELETE", path: objectPath("pods", target), body });
}

export async function evictPod(cluster: Cluster, target: Target): Promise<void> {
  const body: V1Eviction = {
    apiVersion: "policy/v1",
    kind: "Eviction",
    metadata: { namespace: target.namespace, name: target.name },
    deleteOptions: { preconditions: preconditionsOf(target) },
  };
  await write(cluster, { method: "POST", path: `${objectPath("pods", target)}/eviction`, body });
}

export async function patchPod(
  cluster: Cluster,
  target: Target,
  operations: readonly JsonPatchOperation[],
): Promise<Fields> {
  const { uid, resourceVersion } = preconditionsOf(target);
  const body = [
    { op: "test", path: "/metadata/uid", value: uid },
    { op: "test", path: "/metadata/resourceVersion", value: resourceVersion },
    ...operations,
  ];
  const path = objectPath("pods", target);
  return write(cluster, { method: "PATCH", path, body, contentType: "application/json-patch+json" });
}

export async function annotatePod(
  cluster: Cluster,
  pod: ObjectName & { uid: string; resourceVersion?: string | undefined },
  annotations: Annotations,
): Promise<Fields> {
  const { name, uid, resourceVersion } = pod;
  const preconditions =
    resourceVersion === undefined ? { uid: required(uid, "uid", name) } : preconditionsOf({ ...pod, resourceVersion });
  return mergePatch<V1Pod>(cluster, objectPath("pods", pod), { metadata: { ...preconditions, annotations } });
}

export async function patchPodStatus(
  cluster: Cluster,
  target: Target,
  { annotations, status }: { annotations?: Annotations; status: Patch<V1PodStatus> },
): Promise<Fields> {
  const metadata = { ...preconditionsOf(target), annotations };
  return mergePatch<V1Pod>(cluster, `${objectPath("pods", target)}/status`, { metadata, status });
}

/** It has no preconditions, so that admission is asked however often the pod changes. It is always a dry run. */
export async function tryAnnotatingStatus(
  cluster: Cluster,
  pod: ObjectName,
  annotations: Annotations,
): Promise<Fields> {
  return mergePatch<V1Pod>(serverDryRun(cluster), `${objectPath("pods", pod)}/status`, { metadata: { annotations } });
}

export async function patchPodSpec(
  cluster: Cluster,
  target: Target,
  { annotations, spec }: { annotations?: Annotations; spec: Patch<V1PodSpec> },
): Promise<Fields> {
  const metadata = { ...preconditionsOf(target), annotations };
  return mergePatch<V1Pod>(cluster, objectPath("pods", target), { metadata, spec });
}

export async function createPod(cluster: Cluster, namespace: string, object: Body<V1Pod>): Promise<Fields> {
  return write(cluster, { method: "POST", path: collectionPath("pods", namespace), body: object });
}

/** Skips the termination grace, so it is only for a reservation, which has no containers to stop. */
export async function deleteAtOnce(cluster: Cluster, pod: ObjectName & { uid: string }): Promise<void> {
  const preconditions = { uid: required(pod.uid, "uid", pod.name) };
  const body: V1DeleteOptions = { apiVersion: "v1", kind: "DeleteOptions", preconditions, gracePeriodSeconds: 0 };
  await sendForObject(cluster, { method: "DELETE", path: objectPath("pods", pod), body });
}

export async function patchJob(
  cluster: Cluster,
  target: Target,
  { annotations, spec }: { annotations?: Annotations; spec?: Patch<V1JobSpec> },
): Promise<Fields> {
  const metadata = { ...preconditionsOf(target), annotations };
  return mergePatch<V1Job>(cluster, objectPath("jobs", target), { metadata, spec });
}

export async function createConfigMap(cluster: Cluster, namespace: string, object: Body<V1ConfigMap>): Promise<Fields> {
  return write(cluster, { method: "POST", path: collectionPath("configmaps", namespace), body: object });
}

/** The object must carry the resourceVersion that was read, so that another writer's change is never lost. */
export async function replaceConfigMap(cluster: Cluster, object: Body<V1ConfigMap>): Promise<Fields> {
  const { namespace, name = "", resourceVersion } = object.metadata ?? {};
  const path = objectPath("configmaps", { namespace, name });
  required(resourceVersion, "resourceVersion", name);
  return write(cluster, { method: "PUT", path, body: object });
}

/** Needs no earlier read, so it cannot lose to a busy writer. A null removes the key. */
export async function patchConfigMap(cluster: Cluster, name: ObjectName, data: Annotations): Promise<Fields> {
  return mergePatch<V1ConfigMap>(cluster, objectPath("configmaps", name), { data });
}

export async function createEvent<Group extends "core" | "events.k8s.io">(
  cluster: Cluster,
  group: Group,
  namespace: string,
  object: Body<Group extends "core" ? CoreV1Event : EventsV1Event>,
): Promise<Fields> {
  const path = collectionPath(group === "core" ? "events" : "events.events.k8s.io", namespace);
  return write(cluster, { method: "POST", path, body: object });
}
