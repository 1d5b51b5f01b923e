// How quickly pods are completed under `trigger: watch`, with a sidecar that exits on SIGTERM. See docs/testing.md.
import { loadavg } from "node:os";
import { parseArgs } from "node:util";
import { MINUTE, SECOND } from "../src/model/time.js";
import { type ApiObject, createNamespace, startExporter, waitFor, watchObjects } from "../test/harness/index.js";
import {
  addResources,
  completing,
  fateOf,
  fillNodes,
  hasEnded,
  hasStopped,
  recordReservations,
  startCompletingCluster,
  takingOne,
} from "../test/scenes/full-node.js";
import { job, jobOutcome, podSpec, SIDECARS, shell } from "../test/scenes/workloads.js";
import { section, time } from "./report/format.js";

const SLOTS = 6;
const RESERVATIONS_A_NODE = 10;

const { values } = parseArgs({
  options: {
    completions: { type: "string", default: "60" },
    pods: { type: "string", default: "50" },
    only: { type: "string", multiple: true, default: ["job", "full-nodes"] },
  },
});
const [completions, podsANode] = [Number(values.completions), Number(values.pods)];

const cluster = await startCompletingCluster({ nodes: 3 });
const config = completing(await createNamespace(cluster, "state"), "watch");
const rows: string[][] = [];

function note(what: string, measured: string): void {
  rows.push([what, measured, "", ""]);
}

function check(what: string, measured: string, target: string, isMet: boolean): void {
  rows.push([what, measured, target, isMet ? "met" : "**missed**"]);
  if (!isMet) process.exitCode = 1;
}

function quantile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(share * (samples.length - 1))];
}

/** A Job that fills its slots on one node. Times are as one watch sees them. */
async function runJob(sidecars: object[]) {
  const namespace = await createNamespace(cluster, "tasks");
  const resource = `example.com/${namespace}`;
  await addResources(cluster, { [resource]: SLOTS });
  const seen = new Map<string, { exit?: number; phase?: number; stop?: number }>();
  const pods = watchObjects(cluster, `/api/v1/namespaces/${namespace}/pods`, (pod) => {
    const times = seen.get(pod.metadata.uid) ?? {};
    seen.set(pod.metadata.uid, times);
    const work = pod.status.containerStatuses?.find(({ name }: ApiObject) => name === "work");
    if (work?.state.terminated) times.exit ??= performance.now();
    if (hasEnded(pod)) times.phase ??= performance.now();
    if (hasStopped(pod)) times.stop ??= performance.now();
  });
  const jobs = watchObjects(cluster, `/apis/batch/v1/namespaces/${namespace}/jobs`);
  const containers = [shell("work", "sleep 5", takingOne(resource)), ...sidecars];
  const template = podSpec(containers, { terminationGracePeriodSeconds: 30 });
  await cluster.apply(job(namespace, "tasks", template, { completions, parallelism: SLOTS }));
  const startedAt = performance.now();
  await waitFor("the Job to end", () => jobs.all().some(jobOutcome), completions * 10 * SECOND + MINUTE);
  const took = performance.now() - startedAt;
  await waitFor("its containers to stop", () => pods.all().every(hasStopped));
  const fates = pods.all().map(fateOf);
  await Promise.all([pods.stop(), jobs.stop()]);
  await cluster.kubectl(["delete", "jobs,pods", "--all", `--namespace=${namespace}`]);
  const fromExitTo = (event: "phase" | "stop"): number[] =>
    [...seen.values()].flatMap((times) => (times.exit && times[event] ? times[event] - times.exit : []));
  return { took, fates, toPhase: fromExitTo("phase"), toStop: fromExitTo("stop") };
}

async function measureJob(): Promise<void> {
  const exporter = await startExporter({ kubeconfig: cluster.kubeconfig, config });
  const plain = await runJob([]);
  const { took, fates, toPhase, toStop } = await runJob([SIDECARS["exits 143"]]);
  await exporter.stop();
  const [median, ratio] = [quantile(toPhase, 0.5), took / plain.took];
  const succeeded = fates.filter((fate) => fate === "Succeeded").length;
  check("from seeing a main's exit to the phase, median", time(median), "under 1 s", median < SECOND);
  note("the same, 90th percentile", time(quantile(toPhase, 0.9)));
  note("from seeing it to stopped containers, median", time(quantile(toStop, 0.5)));
  note(
    `a Job of ${completions} tasks of 5 s on ${SLOTS} slots`,
    `${time(took)}, and ${time(plain.took)} with no sidecar`,
  );
  check("their ratio", `${ratio.toFixed(2)}×`, "at most 1.5×", ratio <= 1.5);
  const isExact = succeeded === completions && fates.length === completions;
  check("its pods that succeeded", `${succeeded} of ${fates.length}`, `${completions} of ${completions}`, isExact);
  note("load average", loadavg()[0].toFixed(1));
}

async function measureFullNodes(): Promise<void> {
  const { nodes } = cluster;
  const scene = await fillNodes(cluster, "full", { nodes, pods: podsANode, sidecars: ["exits 143"], graceSeconds: 30 });
  const most = { byNode: nodes.map(() => 0), nodes: 0, all: 0 };
  const changes: number[] = [];
  const reservations = recordReservations(cluster, () => {
    const now = reservations.now();
    const counts = nodes.map((node) => now.filter(({ spec }) => spec.nodeName === node).length);
    most.byNode = counts.map((count, index) => Math.max(count, most.byNode[index]));
    most.nodes = Math.max(most.nodes, counts.filter(Boolean).length);
    most.all = Math.max(most.all, now.length);
    changes.push(performance.now());
  });
  const exporter = await startExporter({ kubeconfig: cluster.kubeconfig, config });
  // Listing the pods again and again would take time from the kubelets while they are being measured.
  const isDone = (): boolean => reservations.all().length >= scene.pods && reservations.now().length === 0;
  await waitFor("every completion to end", isDone, scene.pods * 5 * SECOND + MINUTE);
  const load = loadavg()[0];
  const { held, waiting } = await scene.fates();
  await Promise.all([exporter.stop(), reservations.stop()]);

  const allSucceeded = (what: string, fates: string[]): void => {
    const succeeded = fates.filter((fate) => fate === "Succeeded").length;
    check(what, `${succeeded} of ${fates.length}`, `${scene.pods}`, succeeded === scene.pods);
  };
  const cap = Math.min(RESERVATIONS_A_NODE, podsANode);
  const isAtCap = most.byNode.every((count) => count === cap);
  note(`${podsANode} held pods on each of ${nodes.length} full nodes`, time((changes.at(-1) ?? 0) - changes[0]));
  check("most nodes with a reservation at one time", `${most.nodes}`, `${nodes.length}`, most.nodes === nodes.length);
  check("most reservations on each node", most.byNode.join(", "), `${cap}`, isAtCap);
  note("most reservations in all", `${most.all}`);
  allSucceeded("held pods that succeeded", held);
  allSucceeded("waiting pods that were not rejected", waiting);
  note("load average", load.toFixed(1));
}

if (values.only.includes("job")) await measureJob();
if (values.only.includes("full-nodes")) await measureFullNodes();
console.log(section(`Completion on Kubernetes ${cluster.version}`, ["", "measured", "target", ""], rows));
await cluster.stop();
