import { neighboursOf, truthOf } from "../load/population.js";
import { type AddedMemory, peakMemoryWith } from "./leftovers.js";
import type { Stage } from "./stage.js";

const AT_ONCE = 50;

export async function otherKinds(stage: Stage): Promise<AddedMemory> {
  const before = await peakMemoryWith(truthOf(stage.population), stage);
  const objects = [...neighboursOf(stage.population)];
  while (objects.length > 0) await Promise.all(objects.splice(0, AT_ONCE).map(stage.etcd.put));
  const population = { ...stage.population, podsAndJobsOnly: false };
  return { before, after: await peakMemoryWith(truthOf(population), stage) };
}
