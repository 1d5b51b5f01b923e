// Nodes whose scarce resource is all taken by pods that a sidecar holds, while pods in another namespace wait for it.

import type { ClusterOptions } from "../harness/index.js";
import {
  type ApiObject,
  type Cluster,
  createNamespace,
  installPhaseLock,
  NODE_NAME,
  type OwnCluster,
  RESERVATIONS,
  startCluster,
  waitFor,
  watchObjects,
} from "../harness/index.js";
import { job, jobOutcome, pod, podSpec, SIDECARS, type SidecarKind, shell } from "./workloads.js";

export const TRIGGERS = ["alert", "watch"] as const;
export type Trigger = (typeof TRIGGERS)[number];

export const PRIORITIES = { high: 1000, normal: 0, low: -5, bystander: -10 };
export type Priority = keyof typeof PRIORITIES;

export const TOLERANT = { tolerations: [{ operator: "Exists" }] };

/** A cluster in which pods can be completed, with a PriorityClass for each of the priorities. */
export async function startCompletingCluster(options: ClusterOptions): Promise<OwnCluster> {
  const cluster = await startCluster(options);
  const classes = Object.entries(PRIORITIES).map(([name, value]) => ({
    apiVersion: "scheduling.k8s.io/v1",
    kind: "PriorityClass",
    metadata: { name },
    value,
  }));
  await Promise.all([installPhaseLock(cluster), cluster.apply(...classes)]);
  return cluster;
}

/** Enforces the default policy, with no grace after a main's exit and a budget that never runs out. */
export function completing(stateNamespace: string, trigger: Trigger): object {
  return {
    grace: { "main-terminated": "0s" },
    remediation: { mode: "enforce", trigger, stateNamespace, budget: { actions: 5000, per: "1m" } },
  };
}

/** Gives a node extended resources, as a device plugin does for GPUs. */
export async function addResources(
  cluster: Cluster,
  capacity: Record<string, number>,
  node = NODE_NAME,
): Promise<void> {
  const patch = JSON.stringify({ status: { capacity, allocatable: capacity } });
  await cluster.kubectl(["patch", "node", node, "--subresource=status", "--type=merge", `--patch=${patch}`]);
}

export function takingOne(resource: string): object {
  return { resources: { limits: { [resource]: 1 } } };
}

export function withPriority(priority: Priority = "normal"): object {
  return { priorityClassName: priority };
}

export function hasEnded({ status }: ApiObject): boolean {
  return ["Succeeded", "Failed"].includes(status.phase);
}

export function hasStopped(pod: ApiObject): boolean {
  return hasEnded(pod) && !pod.status.containerStatuses?.some(({ state }: ApiObject) => state.running);
}

/** The phase, with the kubelet's reason if it rejected the pod. */
export function fateOf({ metadata, status, gone }: ApiObject): string {
  return gone || metadata.deletionTimestamp ? "deleted" : [status.phase, status.reason].filter(Boolean).join(" ");
}

/** Follows the reservations for the pods of one namespace, or of all. `onChange` is called after each change. */
export function recordReservations(cluster: Cluster, onChange?: () => void) {
  const watch = watchObjects(cluster, `/api/v1/namespaces/${RESERVATIONS}/pods`, onChange);
  const all = (namespace?: string): ApiObject[] =>
    watch
      .all()
      .filter(
        ({ metadata }) => !namespace || metadata.annotations["kube-limbo/reserved-for"].startsWith(`${namespace}/`),
      );
  const isPreempted = ({ status }: ApiObject): boolean =>
    status.conditions?.some(({ reason }: ApiObject) => reason === "PreemptionByScheduler");
  return {
    all,
    now: (namespace?: string): ApiObject[] => all(namespace).filter(({ gone }) => !gone),
    preempted: (namespace?: string): ApiObject[] => all(namespace).filter(isPreempted),
    stop: watch.stop,
  };
}

export interface FullNodeOptions {
  nodes?: string[];
  /** How many pods are held on each node. As many wait. */
  pods?: number;
  /** Taken in turn. */
  sidecars?: SidecarKind[];
  graceSeconds?: number;
  /** Of both kinds of pod, since one that waits would preempt a held pod of a lower priority. */
  priority?: Priority;
  /** The pods that wait tolerate every taint. */
  tolerant?: boolean;
}

export type FullNode = Awaited<ReturnType<typeof fillNodes>>;

/** Each scene has a resource of its own, so that several can share a node. Every Job has one try. */
export async function fillNodes(cluster: Cluster, name: string, options: FullNodeOptions = {}) {
  const { nodes = [NODE_NAME], pods: each = 2, sidecars = ["ignores SIGTERM"], graceSeconds = 3 } = options;
  const pods = each * nodes.length;
  const [namespace, neighbour] = await Promise.all([createNamespace(cluster, name), createNamespace(cluster, "queue")]);
  const resource = `example.com/${namespace}`;
  await Promise.all(nodes.map((node) => addResources(cluster, { [resource]: each }, node)));
  const work = shell("work", "true", takingOne(resource));
  const spec = { terminationGracePeriodSeconds: graceSeconds, ...(options.priority && withPriority(options.priority)) };
  const numbers = [...Array(pods).keys()];
  const until = (where: string, what: string, holds: (pod: ApiObject) => unknown): Promise<unknown> =>
    waitFor(what, async () => (await cluster.list("pods", where)).filter(holds).length === pods, 200_000 + pods * 2000);

  const held = (number: number): object => podSpec([work, SIDECARS[sidecars[number % sidecars.length]]], spec);
  await cluster.apply(...numbers.map((number) => job(namespace, `work-${number}`, held(number), { backoffLimit: 0 })));
  await until(namespace, "the work to end under its sidecars", ({ status }) => {
    const states = status.containerStatuses?.map(({ state }: ApiObject) => Object.keys(state)).sort();
    return states?.join() === "running,terminated";
  });
  const waiting = { spec: { ...spec, ...(options.tolerant && TOLERANT) } };
  await cluster.apply(...numbers.map((number) => pod(neighbour, `waiting-${number}`, [work], waiting)));
  await until(neighbour, "the other pods to wait", ({ status }) => status.conditions?.[0].reason === "Unschedulable");

  /** Waits for a namespace's Jobs and pods to end, and gives the fate of each pod. */
  const fatesIn = (where: string): Promise<string[]> =>
    waitFor(
      `the pods in ${where} to end`,
      async () => {
        if (!(await cluster.list("jobs", where)).every(jobOutcome)) return undefined;
        const found = await cluster.list("pods", where);
        return found.every(hasStopped) && found.map(fateOf);
      },
      200_000 + pods * 5000,
    );
  return {
    namespace,
    neighbour,
    resource,
    pods,
    fates: async () => ({ held: await fatesIn(namespace), waiting: await fatesIn(neighbour) }),
  };
}
