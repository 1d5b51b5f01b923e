// Completes many Jobs' pods on a full node while its kubelet and two replicas are killed, and counts the runs of the work.
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { createNamespace, NODE_NAME, startExporter, waitFor } from "../test/harness/index.js";
import { actionsBegunBy, keepKilling, runCounter, SHAPES, tally } from "../test/scenes/completions.js";
import { completing, startCompletingCluster } from "../test/scenes/full-node.js";
import { jobOutcome } from "../test/scenes/workloads.js";
import { recordPods } from "./measure/pod-history.js";

const { values } = parseArgs({
  options: {
    completions: { type: "string", default: "1000" },
    "at-once": { type: "string", default: "20" },
    "kubelet-restarts": { type: "string", default: "3" },
    seed: { type: "string", default: "1234567" },
  },
});

const COMPLETIONS_A_JOB = 50;
const jobCount = Math.ceil(Number(values.completions) / COMPLETIONS_A_JOB);
const total = jobCount * COMPLETIONS_A_JOB;
const slots = Number(values["at-once"]);
// More than fit, so that a pod always waits for the room.
const parallelism = Math.ceil(slots / jobCount) + 1;
const shapes = Object.entries(SHAPES);
const TIMEOUT_MS = 120_000 + total * 5000;

const cluster = await startCompletingCluster({ nodes: 1 });
const namespace = await createNamespace(cluster, "once");
// A restarted kubelet withdraws extended resources that no device plugin offers, so the scarce one is CPU.
const { status } = await cluster.get("node", NODE_NAME);
const limits = [
  { type: "Container", defaultRequest: { cpu: `${Math.floor((500 * status.allocatable.cpu) / slots)}m` } },
];
await cluster.apply({ apiVersion: "v1", kind: "LimitRange", metadata: { namespace, name: "slots" }, spec: { limits } });
const config = completing(namespace, "watch");
const replicas = await Promise.all([0, 1].map(() => startExporter({ kubeconfig: cluster.kubeconfig, config })));
const killers = replicas.map((replica, index) => keepKilling(replica, Number(values.seed) + index));
const counter = runCounter();
const stopRecording = recordPods(cluster, namespace);
const startedAt = Date.now();

const jobs = Array.from({ length: jobCount }, (_, index) => {
  const [shape, spec] = shapes[index % shapes.length] ?? [];
  return counter.job(namespace, `${shape}-${index}`, { ...spec, parallelism, completions: COMPLETIONS_A_JOB });
});
await cluster.apply(...jobs);

const runsSoFar = (): number => jobs.reduce((sum, { metadata }) => sum + counter.runsOf(metadata.name).length, 0);
const actionsSoFar = (): number => replicas.reduce((sum, each) => sum + actionsBegunBy(each), 0);
const kubeletRestarts = Number(values["kubelet-restarts"]);
for (let restart = 1; restart <= kubeletRestarts; restart++) {
  await waitFor("progress", () => runsSoFar() >= (total * restart) / (kubeletRestarts + 1), TIMEOUT_MS);
  // In the middle of some completions, where a restart can do harm.
  const before = actionsSoFar();
  await waitFor("completions to begin", () => actionsSoFar() > before + 2, TIMEOUT_MS);
  await cluster.stopKubelet(NODE_NAME, "SIGKILL");
  await cluster.restartKubelet();
  console.error(`restarted the kubelet after ${runsSoFar()} runs`);
}

const ended = async (): Promise<boolean> => {
  await sleep(5000);
  // Listing a thousand pods is dear, so that waits until no Job has another pod to make.
  const all = await cluster.list("jobs", namespace);
  if (!all.every((job) => jobOutcome(job) || job.status.succeeded + job.status.active >= COMPLETIONS_A_JOB))
    return false;
  return (await tally(cluster, namespace, counter)).every(
    ({ outcome, succeeded, stillRunning, held }) =>
      stillRunning === held && (outcome !== undefined || succeeded + held === COMPLETIONS_A_JOB),
  );
};
await waitFor("every Job to end", ended, TIMEOUT_MS).catch((error) => console.error(error.message));
const kills = await Promise.all(killers.map((stop) => stop()));
const history = await stopRecording();
for (const incident of history.incidents) console.error(incident);

const results = await tally(cluster, namespace, counter);
const sum = (count: (job: (typeof results)[number]) => number): number =>
  results.reduce((all, job) => all + count(job), 0);
const rejected = (await cluster.list("pods", namespace)).filter(({ status }) => status.reason);
for (const { metadata, status } of rejected) console.error(`${metadata.name}: ${status.message}`);
const report = {
  Kubernetes: cluster.version,
  completions: total,
  "runs of the work": sum(({ runs }) => runs),
  "Jobs Complete": `${sum(({ outcome }) => Number(outcome === "Complete"))} of ${jobCount}`,
  "mains that failed to start": sum(({ failedMains }) => failedMains),
  "of those, left by a guard": sum(({ held }) => held),
  "pods kept, Succeeded": sum(({ phases }) => phases.filter((phase: string) => phase === "Succeeded").length),
  "phases taken back": history.phasesTakenBack,
  "pods rejected": rejected.length,
  "exporter kills": kills.reduce((all, count) => all + count),
  "kubelet restarts": kubeletRestarts,
  minutes: ((Date.now() - startedAt) / 60_000).toFixed(1),
};
const row = (cells: unknown[]): string => `| ${cells.join(" | ")} |`;
console.log(
  [row(Object.keys(report)), row(Object.keys(report).map(() => "---")), row(Object.values(report))].join("\n"),
);

const wrong = results.filter(
  ({ outcome, runs, held }) => outcome !== (held ? undefined : "Complete") || runs + held !== COMPLETIONS_A_JOB,
);
for (const { name, outcome, why, runs, failed } of wrong) {
  console.error(`${name}: ${outcome} (${why}), ${runs} runs, ${failed} failed`);
}
await Promise.all(replicas.map((replica) => replica.stop()));
await cluster.stop();
process.exitCode = wrong.length + rejected.length + history.phasesTakenBack > 0 ? 1 : 0;
