import type { V1PodSpec, V1Taint } from "@kubernetes/client-node";
import { UserError } from "../model/errors.js";
import { type Fields, fieldsAt, textAt } from "../model/fields.js";
import type { ApiRequest, Cluster } from "./cluster.js";
import { sendForObject } from "./requests.js";
import { checkedName, collectionPath, type ObjectName, objectPath } from "./resources.js";
import { CLIENT_NAME } from "./transport.js";

// Every write is sent once. A refusal, 404 included, throws ApiError; after a ConnectionError its fate is unknown.

export interface Target extends ObjectName {
  uid: string;
  resourceVersion: string;
}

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

function write(cluster: Cluster, request: ApiRequest): Promise<Fields> {
  return sendForObject(cluster, { ...request, query: { fieldManager: CLIENT_NAME } });
}

function mergePatch(cluster: Cluster, path: string, body: object): Promise<Fields> {
  return write(cluster, { method: "PATCH", path, body, contentType: "application/merge-patch+json" });
}

export async function deletePod(cluster: Cluster, target: Target): Promise<void> {
  const body = { apiVersion: "v1", kind: "DeleteOptions", preconditions: preconditionsOf(target) };
  await sendForObject(cluster, { method: "DELETE", path: objectPath("pods", target), body });
}

export async function evictPod(cluster: Cluster, target: Target): Promise<void> {
  const body = {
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
  return mergePatch(cluster, objectPath("pods", pod), { metadata: { ...preconditions, annotations } });
}

export async function patchPodStatus(
  cluster: Cluster,
  target: Target,
  { annotations, status }: { annotations?: Annotations; status: object },
): Promise<Fields> {
  const metadata = { ...preconditionsOf(target), annotations };
  return mergePatch(cluster, `${objectPath("pods", target)}/status`, { metadata, status });
}

export async function patchPodSpec(
  cluster: Cluster,
  target: Target,
  { annotations, spec }: { annotations?: Annotations; spec: Partial<V1PodSpec> },
): Promise<Fields> {
  const metadata = { ...preconditionsOf(target), annotations };
  return mergePatch(cluster, objectPath("pods", target), { metadata, spec });
}

/** The taints are one atomic list, so `taints` must hold all that are to stay. */
export async function setNodeTaints(
  cluster: Cluster,
  node: Omit<Target, "namespace">,
  taints: readonly V1Taint[],
): Promise<Fields> {
  return mergePatch(cluster, objectPath("nodes", node), { metadata: preconditionsOf(node), spec: { taints } });
}

export async function patchJob(
  cluster: Cluster,
  target: Target,
  { annotations, spec }: { annotations?: Annotations; spec?: object },
): Promise<Fields> {
  const metadata = { ...preconditionsOf(target), annotations };
  return mergePatch(cluster, objectPath("jobs", target), { metadata, spec });
}

export async function createConfigMap(cluster: Cluster, namespace: string, object: Fields): Promise<Fields> {
  return write(cluster, { method: "POST", path: collectionPath("configmaps", namespace), body: object });
}

/** The object must carry the resourceVersion that was read, so that another writer's change is never lost. */
export async function replaceConfigMap(cluster: Cluster, object: Fields): Promise<Fields> {
  const metadata = fieldsAt(object, "metadata");
  const name = textAt(metadata, "name") ?? "";
  const path = objectPath("configmaps", { namespace: textAt(metadata, "namespace") ?? "", name });
  required(textAt(metadata, "resourceVersion"), "resourceVersion", name);
  return write(cluster, { method: "PUT", path, body: object });
}

/** Needs no earlier read, so it cannot lose to a busy writer. A null removes the key. */
export async function patchConfigMap(cluster: Cluster, name: ObjectName, data: Annotations): Promise<Fields> {
  return mergePatch(cluster, objectPath("configmaps", name), { data });
}

export async function createEvent(
  cluster: Cluster,
  group: "core" | "events.k8s.io",
  namespace: string,
  object: Fields,
): Promise<Fields> {
  const path = collectionPath(group === "core" ? "events" : "events.events.k8s.io", namespace);
  return write(cluster, { method: "POST", path, body: object });
}

/**
 * POSTs to a port of the pod through a port-forward. Returns the HTTP status, or undefined if the other end closed
 * the connection without an answer, as a sidecar that quits at once does. Throws if nothing listens.
 */
export async function postToPod(
  cluster: Cluster,
  pod: ObjectName,
  endpoint: { port: number; path: string },
): Promise<number | undefined> {
  return (await import("./port-forward.js")).postThroughPortForward(cluster, pod, endpoint);
}
