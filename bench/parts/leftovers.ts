import { objectsOf } from "../load/objects.js";
import { type Truth, teamOf, truthOf } from "../load/population.js";
import { median, peakMemoryOf } from "../measure/figures.js";
import { whileRunning } from "../measure/running.js";
import { KUBE_LIMBO } from "../measure/subjects.js";
import type { Stage } from "./stage.js";

/** The most that public reports count under one Deployment. */
export const LEFTOVER_PODS = 12_000;

/** Peak memory before and after some objects are added. */
export interface AddedMemory {
  before: number;
  after: number;
}

/** The peak depends on when garbage is collected, so this is the median of three starts. */
export async function peakMemoryWith(truth: Truth, { kubeconfig }: Stage): Promise<number> {
  const peaks: number[] = [];
  while (peaks.length < 3) {
    await whileRunning(KUBE_LIMBO, kubeconfig, async (running) => {
      await running.untilTruthful(truth);
      peaks.push(peakMemoryOf(running.pid));
    });
  }
  return median(peaks);
}

export async function leftovers(stage: Stage): Promise<AddedMemory> {
  const truth = truthOf(stage.population);
  const before = await peakMemoryWith(truth, stage);
  for (let serial = 0; serial < LEFTOVER_PODS; serial++) {
    await stage.etcd.put(objectsOf({ fate: "leftover", namespace: teamOf(0), owner: "evicted", serial }).pod);
  }
  return { before, after: await peakMemoryWith({ ...truth, leftover: LEFTOVER_PODS }, stage) };
}
