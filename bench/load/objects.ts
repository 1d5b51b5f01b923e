import { createHash } from "node:crypto";
import { JOB_FINALIZER } from "../../src/model/names.js";

/** An object in the shape of stored.proto. */
export interface Stored {
  kind: "Pod" | "Job" | "Namespace" | "Node" | "CronJob" | "PersistentVolumeClaim";
  metadata: { name: string; namespace?: string; [field: string]: unknown };
  spec?: object;
  status?: object;
}

export type Fate =
  | "healthy"
  | "working"
  | "finished"
  | "stuck"
  | "main-terminated"
  | "pending-timeout"
  | "finalizer-orphan"
  | "leftover";

export interface Workload {
  fate: Fate;
  namespace: string;
  owner: string;
  /** Tells the pods of one owner apart. */
  serial: number;
  /** Which node its pod is on. By default, the first. */
  node?: number;
}

const TEMPLATE_HASH = "7d9c6b5f4d";
export const LONG_AGO = { seconds: Math.floor(Date.now() / 1000) - 6 * 3600 };

type State = { running?: object; waiting?: object; terminated?: object };
type Life = { phase: string; states: Record<string, State>; restarts?: number; reason?: string; message?: string };

const RUNNING: State = { running: { startedAt: LONG_AGO } };

function exited(exitCode: number): State {
  const reason = exitCode ? "Error" : "Completed";
  return { terminated: { exitCode, reason, startedAt: LONG_AGO, finishedAt: LONG_AGO } };
}

function lifeOf({ fate, owner }: Workload, podName: string): Life {
  if (fate === "healthy") return { phase: "Running", states: { app: RUNNING, proxy: RUNNING } };
  if (fate === "working") return { phase: "Running", states: { main: RUNNING, "istio-proxy": RUNNING } };
  if (fate === "main-terminated") return { phase: "Running", states: { main: exited(0), "istio-proxy": RUNNING } };
  if (fate === "leftover") {
    const message = `The node was low on resource: memory. Container app of ${podName} was using more than its request.`;
    return { phase: "Failed", reason: "Evicted", message, states: { app: exited(137), proxy: exited(137) } };
  }
  if (fate === "stuck") {
    const message = `back-off 5m0s restarting failed container=app pod=${podName}(${uidOf(podName)})`;
    const app = { waiting: { reason: "CrashLoopBackOff", message } };
    return { phase: "Running", states: { app, proxy: RUNNING }, restarts: 70 };
  }
  if (fate === "pending-timeout") {
    const message = `Back-off pulling image "${imageOf(owner, "main")}"`;
    return { phase: "Pending", states: { main: { waiting: { reason: "ImagePullBackOff", message } } } };
  }
  return { phase: "Succeeded", states: { main: exited(0) } };
}

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

export function uidOf(name: string): string {
  return digestOf(name).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
}

function imageOf(owner: string, container: string): string {
  return `registry.example/${container.endsWith("proxy") ? "mesh" : owner}/${container}:1.42.0`;
}

function controlledBy(apiVersion: string, kind: string, name: string): object[] {
  return [{ apiVersion, kind, name, uid: uidOf(name), controller: true, blockOwnerDeletion: true }];
}

const ENVIRONMENT = Array.from({ length: 12 }, (_, n) => ({ name: `SETTING_${n}`, value: `value-of-setting-${n}` }));

function specOf(owner: string, { states }: Life, restartPolicy: string): object {
  return {
    restartPolicy,
    volumes: [{ name: "config", source: { configMap: { reference: { name: "settings" } } } }],
    containers: Object.keys(states).map((name) => ({
      name,
      image: imageOf(owner, name),
      env: ENVIRONMENT,
      ports: [{ name, containerPort: 8080, protocol: "TCP" }],
      resources: {
        requests: { cpu: { string: "100m" }, memory: { string: "128Mi" } },
        limits: { memory: { string: "256Mi" } },
      },
      volumeMounts: [{ name: "config", mountPath: "/etc/config", readOnly: true }],
    })),
  };
}

function statusOf(owner: string, podName: string, { states, restarts = 0, ...summary }: Life): object {
  const ready = Object.values(states).every(({ running }) => running);
  return {
    ...summary,
    startTime: LONG_AGO,
    qosClass: "Burstable",
    conditions: ["PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"].map(
      (type) => ({ type, status: ready || !type.endsWith("Ready") ? "True" : "False", lastTransitionTime: LONG_AGO }),
    ),
    containerStatuses: Object.entries(states).map(([name, state]) => ({
      name,
      state,
      lastState: restarts && state.waiting ? exited(1) : {},
      ready: state.running !== undefined,
      restartCount: state.waiting ? restarts : 0,
      image: imageOf(owner, name),
      imageID: `${imageOf(owner, name)}@sha256:${"0123456789abcdef".repeat(4)}`,
      containerID: `containerd://${digestOf(podName + name)}`,
    })),
  };
}

/** The tree that the API server records of the fields that a manager has set. It is half of a pod's size. */
function fieldTreeOf(value: unknown): object {
  if (typeof value !== "object" || value === null || "seconds" in value || "string" in value) return {};
  const branches = Array.isArray(value)
    ? value.map((item) => [`k:${JSON.stringify({ name: item.name ?? item.type })}`, { ".": {}, ...fieldTreeOf(item) }])
    : Object.entries(value).map(([key, inner]) => [`f:${key}`, fieldTreeOf(inner)]);
  return Object.fromEntries(branches);
}

const managedFieldsByFate = new Map<Fate, object[]>();

function podOf(workload: Workload, name: string, restartPolicy: string, metadata: object): Stored {
  const { fate, namespace, owner, node = 0 } = workload;
  const life = lifeOf(workload, name);
  const spec = { ...specOf(owner, life, restartPolicy), nodeName: `node-${node}` };
  const status = statusOf(owner, name, life);
  const managedFields =
    managedFieldsByFate.get(fate) ??
    Object.entries({ "kube-controller-manager": { spec }, kubelet: { status } }).map(([manager, fields]) => ({
      manager,
      operation: "Update",
      apiVersion: "v1",
      time: LONG_AGO,
      fieldsType: "FieldsV1",
      fieldsV1: { raw: Buffer.from(JSON.stringify(fieldTreeOf(fields))) },
    }));
  managedFieldsByFate.set(fate, managedFields);
  const identity = { name, namespace, uid: uidOf(name), creationTimestamp: LONG_AGO };
  return { kind: "Pod", metadata: { ...identity, ...metadata, managedFields }, spec, status };
}

function ofDeployment(workload: Workload): { pod: Stored } {
  const { namespace, owner, serial } = workload;
  const replicaSet = `${owner}-${TEMPLATE_HASH}`;
  const pod = podOf(workload, `${replicaSet}-${serial.toString(36).padStart(5, "0")}`, "Always", {
    labels: { app: owner, "pod-template-hash": TEMPLATE_HASH, "app.kubernetes.io/part-of": namespace },
    ownerReferences: controlledBy("apps/v1", "ReplicaSet", replicaSet),
  });
  return { pod };
}

function ofCronJob(workload: Workload): { pod: Stored; job?: Stored } {
  const { fate, namespace, owner, serial } = workload;
  const name = `${owner}-${29_000_000 + serial}`;
  const uid = uidOf(name);
  const matchLabels = { "batch.kubernetes.io/controller-uid": uid };
  const labels = { ...matchLabels, "batch.kubernetes.io/job-name": name, "controller-uid": uid, "job-name": name };
  const pod = podOf(workload, `${name}-x7k2p`, "Never", {
    labels,
    ownerReferences: controlledBy("batch/v1", "Job", name),
    finalizers: fate === "finished" ? [] : [JOB_FINALIZER],
    ...(fate === "finalizer-orphan" && { deletionTimestamp: LONG_AGO, deletionGracePeriodSeconds: 0 }),
  });
  if (fate === "finalizer-orphan") return { pod };
  const ownerReferences = controlledBy("batch/v1", "CronJob", owner);
  const complete = { type: "Complete", status: "True", lastTransitionTime: LONG_AGO };
  const progress =
    fate === "finished" ? { completionTime: LONG_AGO, succeeded: 1, conditions: [complete] } : { active: 1 };
  const job: Stored = {
    kind: "Job",
    metadata: { name, namespace, uid, labels, creationTimestamp: LONG_AGO, ownerReferences },
    spec: {
      selector: { matchLabels },
      template: { metadata: { labels }, spec: specOf(owner, lifeOf(workload, name), "Never") },
    },
    status: { startTime: LONG_AGO, ...progress },
  };
  return { pod, job };
}

/** The same workload always gives the same names and UIDs. */
export function objectsOf(workload: Workload): { pod: Stored; job?: Stored } {
  return ["healthy", "stuck", "leftover"].includes(workload.fate) ? ofDeployment(workload) : ofCronJob(workload);
}

export function namespaceOf(name: string): Stored {
  return { kind: "Namespace", metadata: { name, uid: uidOf(name), creationTimestamp: LONG_AGO } };
}
