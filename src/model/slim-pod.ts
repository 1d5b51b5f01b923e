import {
  type Fields,
  fieldsAt,
  flagAt,
  listAt,
  MalformedObject,
  NO_ITEMS,
  numberAt,
  objectsAt,
  textAt,
  textsAt,
  timeAt,
} from "./fields.js";
import { JOB_FINALIZER, ONLY_THE_JOB_FINALIZER } from "./names.js";
import type { Pod, PodCondition } from "./objects.js";
import { parseQuantity } from "./quantity.js";
import { messageAt, slimContainer } from "./slim-container.js";
import { slimMetadata } from "./slim-metadata.js";

function quantityAt(parent: Fields, resource: string): number | undefined {
  const text = textAt(parent, resource);
  return text === undefined ? undefined : parseQuantity(text);
}

function ownRequest(spec: Fields, resource: string): number | undefined {
  return quantityAt(fieldsAt(fieldsAt(spec, "resources"), "requests"), resource);
}

/** What the scheduler reserves: the larger of the init phase's peak and the steady state, plus overhead. */
function requestOf(spec: Fields, resource: string): number {
  let steady = 0;
  let initPeak = 0;
  for (const container of objectsAt(spec, "initContainers")) {
    const request = ownRequest(container, resource) ?? 0;
    if (container.restartPolicy === "Always") steady += request;
    else initPeak = Math.max(initPeak, steady + request);
  }
  for (const container of objectsAt(spec, "containers")) steady += ownRequest(container, resource) ?? 0;
  const overhead = quantityAt(fieldsAt(spec, "overhead"), resource) ?? 0;
  return (ownRequest(spec, resource) ?? Math.max(steady, initPeak)) + overhead;
}

function slimCondition(conditions: readonly Fields[], type: string): PodCondition | undefined {
  const condition = conditions.find((candidate) => candidate.type === type);
  if (!condition) return undefined;
  const reason = textAt(condition, "reason");
  return {
    holds: flagAt(condition, "status"),
    reason,
    // This one only repeats the containers' statuses.
    message: reason === "ContainersNotReady" ? undefined : messageAt(condition),
    since: timeAt(condition, "lastTransitionTime"),
  };
}

/** Nearly all pods share one of two lists. */
function finalizersOf(object: Fields): readonly string[] {
  const finalizers = textsAt(fieldsAt(object, "metadata"), "finalizers");
  if (finalizers.length === 0) return NO_ITEMS;
  return finalizers.length === 1 && finalizers[0] === JOB_FINALIZER ? ONLY_THE_JOB_FINALIZER : finalizers;
}

export function slimPod(object: Fields): Pod {
  const metadata = slimMetadata(object);
  const spec = fieldsAt(object, "spec");
  const status = fieldsAt(object, "status");
  const apps = objectsAt(spec, "containers");
  if (apps.length === 0) throw new MalformedObject("spec.containers is missing");
  const restartPolicy = textAt(spec, "restartPolicy") ?? "Always";
  const initStatuses = objectsAt(status, "initContainerStatuses");
  const appStatuses = objectsAt(status, "containerStatuses");
  const conditions = objectsAt(status, "conditions");
  const phase = textAt(status, "phase") ?? "Pending";
  const scheduled = slimCondition(conditions, "PodScheduled");
  // Spelled out, not spread: V8 then stores every field inside the object, which matters at 150,000 pods.
  return {
    kind: "Pod",
    namespace: metadata.namespace,
    name: metadata.name,
    uid: metadata.uid,
    resourceVersion: metadata.resourceVersion,
    createdAt: metadata.createdAt,
    deletedAt: metadata.deletedAt,
    labels: metadata.labels,
    annotations: metadata.annotations,
    controller: metadata.controller,
    finalizers: finalizersOf(object),
    nodeName: textAt(spec, "nodeName"),
    hostNetwork: flagAt(spec, "hostNetwork"),
    restartPolicy,
    priorityClassName: textAt(spec, "priorityClassName"),
    schedulerName: textAt(spec, "schedulerName"),
    gated: listAt(spec, "schedulingGates").length > 0,
    terminationGraceSeconds: numberAt(spec, "terminationGracePeriodSeconds") ?? 30,
    cpuCores: requestOf(spec, "cpu"),
    memoryBytes: requestOf(spec, "memory"),
    phase,
    statusReason: textAt(status, "reason"),
    startedAt: timeAt(status, "startTime"),
    scheduled: phase !== "Pending" && scheduled?.holds ? undefined : scheduled,
    ready: slimCondition(conditions, "Ready"),
    containersReady: conditions.some((each) => each.type === "ContainersReady" && flagAt(each, "status")),
    containers: objectsAt(spec, "initContainers")
      .map((container) => slimContainer(container, initStatuses, "init", restartPolicy))
      .concat(apps.map((container) => slimContainer(container, appStatuses, "app", restartPolicy))),
  };
}
