import { OTHER_OWNER } from "../../src/model/finding.js";
import { parseMetrics } from "../../test/harness/index.js";
import { objectsOf } from "../load/objects.js";
import { MARKER_NAMESPACE, truthOf } from "../load/population.js";
import { peakMemoryOf } from "../measure/figures.js";
import { type Answers, answersDuring, type Running, whileRunning } from "../measure/running.js";
import { KUBE_LIMBO } from "../measure/subjects.js";
import { type Costs, costsOf } from "./compare.js";
import type { Stage } from "./stage.js";

export interface Alone extends Costs {
  namedOwners: number;
  duringList: Answers;
  duringRelist: Answers & { peakMemory: number };
}

/** The gauges and the counter each name owners up to `maxOwners`. This is the larger number. */
async function namedOwnersOf(running: Running): Promise<number> {
  const { samples } = parseMetrics((await running.get("/metrics")).body.toString());
  const named = samples.filter(({ labels }) => labels.owner_name && labels.owner_name !== OTHER_OWNER.name);
  const [ofGauges, ofCounter] = [new Set<string>(), new Set<string>()];
  for (const { name, labels } of named) {
    (name.endsWith("_total") ? ofCounter : ofGauges).add(
      `${labels.namespace}/${labels.owner_kind}/${labels.owner_name}`,
    );
  }
  return Math.max(ofGauges.size, ofCounter.size);
}

/** A restarted API server has no history, so only a new list can show a pod that was added while it was down. */
async function relist(running: Running, { apiServer, etcd, population }: Stage): Promise<Alone["duringRelist"]> {
  const truth = truthOf(population);
  await apiServer("stop");
  const added = { namespace: MARKER_NAMESPACE, owner: "late", serial: 0 };
  const { job, pod } = objectsOf({ ...added, fate: "main-terminated" });
  for (const object of [job, pod]) if (object) await etcd.put(object);
  truth["main-terminated"]++;
  await apiServer("start");
  const { slowestProbe, slowestScrape } = await answersDuring(running, () => running.untilTruthful(truth));
  return { slowestProbe, slowestScrape, peakMemory: peakMemoryOf(running.pid) };
}

export function alone(stage: Stage): Promise<Alone> {
  return whileRunning(KUBE_LIMBO, stage.kubeconfig, async (running) => {
    const { result: ready, ...duringList } = await answersDuring(running, running.untilReady);
    const costs = await costsOf(running, ready, stage, "half-time");
    const namedOwners = await namedOwnersOf(running);
    return { ...costs, namedOwners, duringList, duringRelist: await relist(running, stage) };
  });
}
