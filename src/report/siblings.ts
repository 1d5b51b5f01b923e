import { extendedHoldingsOf, jobIn } from "../model/finding.js";
import { type Holding, occupiesNode, type Pod } from "../model/objects.js";
import { formatBytes, formatCores } from "../model/quantity.js";
import { counted, someOf } from "../model/text.js";
import type { Store } from "../state/store.js";

function holdingsOf(pods: readonly Holding[], store: Store): string[] {
  const extended = new Map<string, number>();
  for (const pod of pods) {
    for (const [name, amount] of extendedHoldingsOf(pod, store.lentTo(pod)))
      extended.set(name, (extended.get(name) ?? 0) + amount);
  }
  const cores = pods.reduce((total, pod) => total + pod.cpuCores, 0);
  const bytes = pods.reduce((total, pod) => total + pod.memoryBytes, 0);
  return [
    ...[...extended].map(([name, amount]) => `${Number(amount.toFixed(2))} ${name}`),
    ...(cores > 0 ? [`${formatCores(cores)} CPU`] : []),
    ...(bytes > 0 ? [`${formatBytes(bytes)} of memory`] : []),
  ];
}

/** What the other pods of a stuck pod's gang hold. Those of a plain Job may be working, so they are not said to wait. */
export function siblingsText(pod: Pod, store: Store): string | undefined {
  const gang = store.gangOf(pod);
  const { job, jobPods = [] } = store.situationOf(pod);
  const siblings = (gang ?? jobPods.filter(occupiesNode)).filter((each) => each.name !== pod.name);
  const holdings = holdingsOf(siblings, store).join(", ");
  if (holdings === "") return undefined;
  const [holds, waits] = siblings.length > 1 ? ["hold", "they wait"] : ["holds", "it waits"];
  const names = someOf(siblings.map(({ name }) => name).sort());
  const who = `${counted(siblings.length, "other pod")} of ${gang ? "its gang" : `Job ${jobIn(job)?.name ?? pod.controller?.name}`}`;
  return `${who} ${holds} ${holdings}${gang ? ` while ${waits}` : ""}: ${names}`;
}
