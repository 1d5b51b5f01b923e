// A node whose scarce resource is all taken by pods that a sidecar holds, while pods in another namespace wait for it.
import { HOLD_TAINT } from "../../src/model/names.js";
import { type ApiObject, type Cluster, createNamespace, NODE_NAME, waitFor, watchObjects } from "../harness/index.js";
import { enforcing } from "./remediation.js";
import { job, jobOutcome, podSpec, SIDECARS, type SidecarKind, shell } from "./workloads.js";

/** Enforces the default policy, with short graces and a budget that never runs out. */
export function holdingNodes(stateNamespace: string): object {
  return enforcing(stateNamespace, { acceptUnheldNode: undefined, budget: { actions: 5000, per: "1m" } });
}

/** Gives the node extended resources, as a device plugin does for GPUs. */
export async function addResources(cluster: Cluster, capacity: Record<string, number>): Promise<void> {
  const patch = JSON.stringify({ status: { capacity, allocatable: capacity } });
  await cluster.kubectl(["patch", "node", NODE_NAME, "--subresource=status", "--type=merge", `--patch=${patch}`]);
}

export function takingOne(resource: string): object {
  return { resources: { limits: { [resource]: 1 } } };
}

export function hasHold({ spec }: ApiObject): boolean {
  return spec.taints?.some(({ key }: ApiObject) => key === HOLD_TAINT) ?? false;
}

export function hasEnded({ status }: ApiObject): boolean {
  return ["Succeeded", "Failed"].includes(status.phase);
}

export function hasStopped(pod: ApiObject): boolean {
  return hasEnded(pod) && !pod.status.containerStatuses?.some(({ state }: ApiObject) => state.running);
}

/** The phase, with the kubelet's reason if it rejected the pod. */
export function fateOf({ status, gone }: ApiObject): string {
  return gone ? "deleted" : [status.phase, status.reason].filter(Boolean).join(" ");
}

/** Records when the node is closed by a hold, and when it opens again. */
export function recordHolds(cluster: Cluster) {
  const holds: { from: number; until?: number }[] = [];
  const isHeld = (): boolean => holds.some(({ until }) => until === undefined);
  const watch = watchObjects(cluster, "/api/v1/nodes", (node) => {
    const last = holds.at(-1);
    if (hasHold(node) && !isHeld()) holds.push({ from: Date.now() });
    if (!hasHold(node) && last) last.until ??= Date.now();
  });
  return { holds, isHeld, stop: watch.stop };
}

export interface FullNodeOptions {
  /** How many pods are held, and how many wait. */
  pods?: number;
  /** Taken in turn. */
  sidecars?: SidecarKind[];
  graceSeconds?: number;
}

export type FullNode = Awaited<ReturnType<typeof fillNode>>;

/** Each scene has a resource of its own, so that several can share a node. Every Job has one try. */
export async function fillNode(cluster: Cluster, name: string, options: FullNodeOptions = {}) {
  const { pods = 2, sidecars = ["ignores SIGTERM"], graceSeconds = 3 } = options;
  const [namespace, neighbour] = await Promise.all([createNamespace(cluster, name), createNamespace(cluster, "queue")]);
  const resource = `example.com/${namespace}`;
  await addResources(cluster, { [resource]: pods });
  const work = shell("work", "true", takingOne(resource));
  const jobs = (where: string, containers: (index: number) => object[]): object[] =>
    Array.from({ length: pods }, (_, index) => {
      const template = podSpec(containers(index), { terminationGracePeriodSeconds: graceSeconds });
      return job(where, `work-${index}`, template, { backoffLimit: 0 });
    });
  const until = (where: string, what: string, holds: (pod: ApiObject) => unknown): Promise<unknown> =>
    waitFor(what, async () => (await cluster.list("pods", where)).filter(holds).length === pods, 200_000);

  await cluster.apply(...jobs(namespace, (index) => [work, SIDECARS[sidecars[index % sidecars.length]]]));
  await until(namespace, "the work to end under its sidecars", ({ status }) => {
    const states = status.containerStatuses?.map(({ state }: ApiObject) => Object.keys(state)).sort();
    return states?.join() === "running,terminated";
  });
  await cluster.apply(...jobs(neighbour, () => [work]));
  await until(neighbour, "the other pods to wait", ({ status }) => status.conditions?.[0].reason === "Unschedulable");

  /** Waits for a namespace's Jobs to end, and gives the fate of each pod. */
  const fatesIn = (where: string): Promise<string[]> =>
    waitFor(
      `the Jobs in ${where} to end`,
      async () => {
        if (!(await cluster.list("jobs", where)).every(jobOutcome)) return undefined;
        const found = await cluster.list("pods", where);
        return found.every(hasStopped) && found.map(fateOf);
      },
      120_000 + pods * 5000,
    );
  return {
    namespace,
    neighbour,
    resource,
    pods,
    fates: async () => ({ held: await fatesIn(namespace), waiting: await fatesIn(neighbour) }),
  };
}
