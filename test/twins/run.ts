// Runs each workload twice on a real cluster: with a sidecar under kube-limbo, and with no sidecar.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type ApiObject,
  apiOf,
  createNamespace,
  type OwnCluster,
  RESERVATIONS,
  scratchDir,
  waitFor,
  watchObjects,
} from "../harness/index.js";
import { addResources, hasEnded, hasStopped, recordReservations } from "../scenes/full-node.js";
import { areBystandersUp, compare, hasWorkEnded, isOver, type Observed, type Verdict } from "./compare.js";
import { isGrounded, MAIN, type Workload } from "./generate.js";
import {
  bystanderOf,
  bystandersOf,
  capacityOn,
  debugContainerOf,
  manifestOf,
  roomOf,
  SIGNALS,
  type Twin,
  waitingPodOf,
} from "./manifests.js";
import { type ReplicaOptions, startReplicas } from "./replicas.js";

export interface PairResult {
  name: string;
  workload: Workload;
  verdict: Verdict;
  /** What the replicas logged about a pair that differed. */
  log?: ApiObject[];
}

export interface TwinsOptions extends Omit<ReplicaOptions, "reservations"> {
  /** It has two nodes, the phase lock and the priority classes, and no pod. */
  cluster: OwnCluster;
  workloads: Record<string, Workload>;
  /** The most pairs that run at one time. */
  atOnce?: number;
  /** A pair in which nothing has changed for this long has differed. */
  timeoutMs: number;
  onResult?: (result: PairResult) => void;
}

export interface TwinsResult {
  pairs: PairResult[];
  /** What no pair's verdict covers: a phase taken back, a pod of no twin, a reservation that ran or was left. */
  faults: string[];
  pods: number;
  reservations: { made: number; preempted: number };
  kills: { all: number; busy: number };
  /** What the replicas logged as a warning or an error. */
  warnings: ApiObject[];
}

/** A twin on its way: its objects by UID, and the steps that have been taken for it. */
interface Progress {
  twin: Twin;
  objects: Map<string, ApiObject>;
  taken: Set<string>;
  changedAt: number;
}

interface Pair {
  held: Progress;
  plain: Progress;
}

const POLL_INTERVAL = 1000;
/** A burst of new pods would keep the kubelets from stopping any. */
const MAX_STARTS_A_POLL = 4;

function observe({ twin, objects }: Progress): Observed {
  const all = [...objects.values()];
  const inRole = (role?: string): ApiObject[] =>
    all.filter(({ kind, metadata }) => kind === "Pod" && metadata.labels.role === role);
  const job = all.find(({ kind }) => kind === "Job");
  return { twin, job, pods: inRole(), waiting: inRole("waiting")[0], bystanders: inRole("bystander") };
}

function debugStatesOf(pods: ApiObject[]): ApiObject[] {
  return pods.flatMap(({ status }) => status.ephemeralContainerStatuses ?? []).map(({ state }) => state);
}

function isAtWork({ status }: ApiObject): boolean {
  return status.containerStatuses?.some(({ name, state }: ApiObject) => name === MAIN && state.running);
}

export async function runTwins(options: TwinsOptions): Promise<TwinsResult> {
  const { cluster, workloads, atOnce = Number.POSITIVE_INFINITY, timeoutMs, onResult } = options;
  const api = apiOf(cluster);
  const [sidecar, plain] = await Promise.all(["sidecar", "plain"].map((side) => createNamespace(cluster, side)));
  const byLabels = new Map<string, Progress>();
  const progressOf = (name: string, side: Twin["side"], index: number): Progress => {
    const nodes = { same: cluster.nodes[index % 2], other: cluster.nodes[(index + 1) % 2] };
    const [namespace, port] = [{ sidecar, plain }[side], 20_000 + byLabels.size];
    const twin = { name, side, namespace, nodes, port, folder: scratchDir("runs"), workload: workloads[name] };
    const progress = { twin, objects: new Map(), taken: new Set<string>(), changedAt: 0 };
    byLabels.set(`${name} ${side}`, progress);
    return progress;
  };
  const pending: Pair[] = Object.keys(workloads).map((name, index) => ({
    held: progressOf(name, "sidecar", index),
    plain: progressOf(name, "plain", index),
  }));
  for (const node of cluster.nodes) {
    await addResources(
      cluster,
      Object.assign({}, ...[...byLabels.values()].map(({ twin }) => capacityOn(node, twin))),
      node,
    );
  }

  const faults: string[] = [];
  const podsOf = ({ namespace }: Twin): string => `/api/v1/namespaces/${namespace}/pods`;
  const jobsOf = ({ namespace }: Twin): string => `/apis/batch/v1/namespaces/${namespace}/jobs`;

  /** Brings in the neighbours and the debug container, and holds the work back until those that must see it end are there. */
  function advance(progress: Progress): void {
    const { twin, taken } = progress;
    const { neighbours, debug, job } = twin.workload;
    const observed = observe(progress);
    const { pods, waiting } = observed;
    const once = (step: string, isDue: unknown, take: () => Promise<unknown> | undefined): void => {
      if (!isDue || taken.has(step) || taken.has("judged")) return;
      taken.add(step);
      take()?.catch((error) => faults.push(error.message));
    };
    once("work", areBystandersUp(observed), () => api("POST", job ? jobsOf(twin) : podsOf(twin), manifestOf(twin)));

    const isFull = pods.filter(({ spec }) => spec.nodeName).length >= roomOf(twin);
    const isWanted = neighbours && (neighbours.waiting === "queued" ? isFull : hasWorkEnded(observed));
    once("waiting", isWanted, () => api("POST", podsOf(twin), waitingPodOf(twin)));

    const debugged = debug && pods.find(isAtWork);
    once("debug", debugged, () => {
      const spec = { ephemeralContainers: [debugContainerOf(twin)] };
      return api("PATCH", `${podsOf(twin)}/${debugged.metadata.name}/ephemeralcontainers`, { spec });
    });

    const isQueueSet = neighbours?.waiting !== "queued" || waiting?.status.conditions;
    const isDebugSet =
      !debug || debugStatesOf(pods).some((state) => state[debug === "ended" ? "terminated" : "running"]);
    once("end", isQueueSet && isDebugSet, () => void writeFileSync(join(twin.folder, SIGNALS.main), ""));
  }

  function record(object: ApiObject): void {
    const { uid, name, namespace, labels } = object.metadata;
    const progress = byLabels.get(`${labels?.pair} ${labels?.side}`);
    if (!progress) return;
    const before = progress.objects.get(uid);
    if (before && hasEnded(before) && before.status.phase !== object.status.phase && !progress.taken.has("judged")) {
      faults.push(`${namespace}/${name} went from ${before.status.phase} to ${object.status.phase}`);
    }
    progress.objects.set(uid, object);
    progress.changedAt = Date.now();
    advance(progress);
  }

  const [pods, jobs] = ["/api/v1/pods", "/apis/batch/v1/jobs"].map((path) => watchObjects(cluster, path, record));
  const reservations = recordReservations(cluster);
  const replicas = await startReplicas(cluster, { ...options, reservations });

  function judge(pair: Pair): Verdict | undefined {
    const [held, control] = [observe(pair.held), observe(pair.plain)];
    const { workload, folder } = held.twin;
    const left = held.pods.filter((pod) => !pod.gone && !hasStopped(pod)).map(replicas.refusalsOf);
    const grounded = left.map((refusals) => refusals.findLast((refusal) => isGrounded(refusal, workload)));
    if (workload.debug === "leaves" && left.flat().some(({ guard }) => guard === "debugging")) {
      writeFileSync(join(folder, SIGNALS.debug), "");
    }
    const isRefused = grounded.length > 0 && grounded.every(Boolean);
    if (isOver(control) && (isOver(held) || isRefused)) return compare(held, control, grounded[0]);
    const isStalled = Date.now() > Math.max(pair.held.changedAt, pair.plain.changedAt) + timeoutMs;
    return isStalled ? compare(held, control, left.flat().at(-1)) : undefined;
  }

  async function begin(progress: Progress): Promise<void> {
    const { twin } = progress;
    progress.changedAt = Date.now();
    for (const node of bystandersOf(twin)) await api("POST", podsOf(twin), bystanderOf(twin, node));
    advance(progress);
  }

  /** The kubelet slows down with every dead container that it keeps. */
  async function remove({ twin, taken }: Progress): Promise<void> {
    taken.add("judged");
    for (const path of [jobsOf(twin), podsOf(twin)]) {
      await api("DELETE", `${path}?labelSelector=pair%3D${twin.name}`, { propagationPolicy: "Background" });
    }
  }

  const running = new Set<Pair>();
  const pairs: PairResult[] = [];
  try {
    while (pending.length + running.size > 0) {
      for (const pair of pending.splice(0, Math.min(MAX_STARTS_A_POLL, atOnce - running.size))) {
        running.add(pair);
        await Promise.all([pair.held, pair.plain].map(begin));
      }
      await sleep(POLL_INTERVAL);
      await replicas.refresh();
      for (const pair of running) {
        const verdict = judge(pair);
        if (!verdict) continue;
        const { name, workload } = pair.held.twin;
        const log = verdict.is === "differed" ? replicas.linesAbout(observe(pair.held).pods) : undefined;
        running.delete(pair);
        pairs.push({ name, workload, verdict, log });
        onResult?.({ name, workload, verdict, log });
        await Promise.all([pair.held, pair.plain].map(remove));
      }
    }
    await waitFor("every pod and reservation to go", () => pods.all().every(({ gone }) => gone)).catch(() => {});

    for (const { metadata, status, gone } of pods.all()) {
      const name = `${metadata.namespace}/${metadata.name}`;
      if (!gone) faults.push(`${name} was left`);
      if (metadata.namespace !== RESERVATIONS && !metadata.labels?.pair) faults.push(`${name} belongs to no twin`);
      // One that was preempted and has expired shows a container's status too, but never had a sandbox.
      if (metadata.namespace === RESERVATIONS && status.podIP) faults.push(`${name} was admitted by the kubelet`);
    }
    const [made, preempted] = [reservations.all().length, reservations.preempted().length];
    return {
      pairs,
      faults,
      pods: pods.all().length - made,
      reservations: { made, preempted },
      kills: replicas.kills,
      warnings: replicas.warnings(),
    };
  } finally {
    await Promise.all([pods, jobs, reservations, replicas].map((each) => each.stop()));
  }
}

/** Each name is an owner of its own, which it would not be with a hyphen before the number. */
export function numbered(workloads: Workload[]): Record<string, Workload> {
  return Object.fromEntries(workloads.map((workload, index) => [`pair${index}`, workload]));
}
