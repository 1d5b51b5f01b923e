// Runs each workload twice on a real cluster: with a sidecar under kube-limbo, and with no sidecar.
import { setTimeout as sleep } from "node:timers/promises";
import {
  type ApiObject,
  type Cluster,
  createNamespace,
  type Exporter,
  scratchDir,
  watchObjects,
} from "../harness/index.js";
import { addResources, hasStopped } from "../scenes/full-node.js";
import { compare, isOver, type Observed, type Refusal, type Verdict } from "./compare.js";
import type { Workload } from "./generate.js";
import { manifestOf, resourceOf, type Twin, waitingPodOf } from "./manifests.js";

export interface PairResult {
  name: string;
  workload: Workload;
  verdict: Verdict;
}

export interface TwinsOptions {
  cluster: Cluster;
  /** They must enforce in every namespace, and the caller sends them their alerts. */
  exporters: Exporter[];
  workloads: Record<string, Workload>;
  /** The most pairs that run at one time. */
  atOnce?: number;
  /** A pair that is still running after this long has differed. */
  timeoutMs: number;
  onResult?: (result: PairResult) => void;
}

interface Pair {
  held: Twin;
  plain: Twin;
  deadline: number;
}

const POLL_INTERVAL = 2000;
/** A burst of new pods would keep the kubelet from stopping any. */
const MAX_STARTS_A_POLL = 8;

/** The refusals that have left a pod with no action, by the pod's name. */
function refusalsBy(exporters: Exporter[]) {
  const refusals = new Map<string, Refusal>();
  async function learnFrom(exporter: Exporter): Promise<void> {
    const left = (await exporter.findings()).filter(
      ({ condition, reason, action, name }) =>
        condition === "main-terminated" && reason !== "Unconfirmed" && !action && !refusals.has(name),
    );
    if (left.length === 0) return;
    for (const { pod, guard, why } of exporter.logs()) {
      if (guard && left.some(({ name }) => name === pod)) refusals.set(pod, { guard, why });
    }
    // Such a pod sets off no alert, and its refusal is logged only when one comes.
    await exporter.sendAlert(
      ...left.map(({ condition, namespace, owner }) => ({
        condition,
        namespace,
        owner_kind: owner.kind,
        owner_name: owner.name,
      })),
    );
  }
  // An exporter may be down.
  return { refusals, refresh: () => Promise.allSettled(exporters.map(learnFrom)) };
}

export async function runTwins(options: TwinsOptions): Promise<PairResult[]> {
  const { cluster, exporters, workloads, atOnce = Number.POSITIVE_INFINITY, timeoutMs, onResult } = options;
  const [sidecar, plain, queue] = await Promise.all(
    ["sidecar", "plain", "queue"].map((name) => createNamespace(cluster, name)),
  );
  const twinOf = (name: string, side: Twin["side"]): Twin => ({
    name,
    side,
    namespace: { sidecar, plain }[side],
    folder: scratchDir("runs"),
    workload: workloads[name],
  });
  const pending = Object.keys(workloads).map((name) => ({
    held: twinOf(name, "sidecar"),
    plain: twinOf(name, "plain"),
  }));
  const roomOf = ({ workload }: Twin): number => workload.job?.parallelism ?? 1;
  const unqueued = new Set(pending.flatMap(({ held, plain }) => (held.workload.queue ? [held, plain] : [])));
  await addResources(cluster, Object.fromEntries([...unqueued].map((twin) => [resourceOf(twin), roomOf(twin)])));

  const [pods, jobs] = ["/api/v1/pods", "/apis/batch/v1/jobs"].map((path) => watchObjects(cluster, path));
  const { refusals, refresh } = refusalsBy(exporters);
  const running = new Set<Pair>();
  const results: PairResult[] = [];

  function observe(twin: Twin): Observed {
    const isOwn = ({ metadata: { labels } }: ApiObject): boolean =>
      labels?.pair === twin.name && labels.side === twin.side;
    const own = pods.all().filter(isOwn);
    return {
      twin,
      job: jobs.all().find(isOwn),
      pods: own.filter(({ metadata }) => metadata.namespace !== queue),
      waiting: own.find(({ metadata }) => metadata.namespace === queue),
    };
  }

  function judge(pair: Pair): Verdict | undefined {
    const [held, plain] = [observe(pair.held), observe(pair.plain)];
    const left = held.pods.filter((pod) => !pod.gone && !hasStopped(pod)).map(({ metadata }) => metadata.name);
    const refusal = left.every((name) => refusals.has(name)) ? refusals.get(left[0]) : undefined;
    const settled = isOver(plain) && (isOver(held) || refusal);
    return settled || Date.now() > pair.deadline ? compare(held, plain, refusal) : undefined;
  }

  /** A pod begins to wait once the twin's first pods have taken all the room. */
  function newWaitingPods(): object[] {
    const full = [...running]
      .flatMap(({ held, plain }) => [held, plain])
      .filter((twin) => unqueued.has(twin))
      .filter((twin) => observe(twin).pods.filter(({ spec }) => spec.nodeName).length >= roomOf(twin));
    for (const twin of full) unqueued.delete(twin);
    return full.map((twin) => waitingPodOf(twin, queue));
  }

  function newPairs(): object[] {
    const begun = pending.splice(0, Math.min(MAX_STARTS_A_POLL, atOnce - running.size));
    for (const pair of begun) running.add({ ...pair, deadline: Date.now() + timeoutMs });
    return begun.flatMap(({ held, plain }) => [manifestOf(held), manifestOf(plain)]);
  }

  try {
    while (pending.length + running.size > 0) {
      const items = [...newWaitingPods(), ...newPairs()];
      const input = JSON.stringify({ apiVersion: "v1", kind: "List", items });
      if (items.length > 0) await cluster.kubectl(["create", "--validate=false", "--filename=-"], { input });
      await sleep(POLL_INTERVAL);
      await refresh();

      const ended: string[] = [];
      for (const pair of running) {
        const verdict = judge(pair);
        if (!verdict) continue;
        const result = { name: pair.held.name, workload: pair.held.workload, verdict };
        running.delete(pair);
        ended.push(result.name);
        results.push(result);
        onResult?.(result);
      }
      // The kubelet slows down with every dead container that it keeps.
      const remove = ["delete", "jobs,pods", "--all-namespaces", `--selector=pair in (${ended})`, "--wait=false"];
      if (ended.length > 0) await cluster.kubectl([...remove, "--ignore-not-found"]);
    }
    return results;
  } finally {
    await Promise.all([pods.stop(), jobs.stop()]);
  }
}

export function numbered(workloads: Workload[]): Record<string, Workload> {
  return Object.fromEntries(workloads.map((workload, index) => [`pair-${index}`, workload]));
}
