import { NEIGHBOURS, neighbours } from "../load/neighbours.js";
import { truthOf } from "../load/population.js";
import { sumOf } from "../measure/scrape.js";
import { type AddedMemory, peakMemoryWith } from "./leftovers.js";
import type { Stage } from "./stage.js";

const AT_ONCE = 50;

export async function otherKinds(stage: Stage): Promise<AddedMemory> {
  const truth = truthOf(stage.population);
  const before = await peakMemoryWith(truth, stage);
  const objects = [...neighbours()];
  while (objects.length > 0) await Promise.all(objects.splice(0, AT_ONCE).map(stage.etcd.put));
  const after = await peakMemoryWith(truth, stage, (body) => [
    ["other stuck objects", sumOf(body, "limbo_stuck_objects{"), 0],
    ...Object.entries(NEIGHBOURS).map(([resource, count]): [string, number, number] => [
      resource,
      sumOf(body, `limbo_watched_objects{resource="${resource}"`),
      count,
    ]),
  ]);
  return { before, after };
}
