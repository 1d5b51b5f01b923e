import type { Registry } from "prom-client";
import { SECOND } from "../model/time.js";
import type { Store } from "../state/store.js";
import { gaugesIn } from "./gauge.js";
import type { Census, Held } from "./tally.js";

/** It grows with the clock, so it is rendered for each scrape. */
export function registerHeldTime(registry: Registry, store: Store, census: () => Census): void {
  gaugesIn(registry)(
    "limbo_held_resource_seconds",
    ["namespace", "resource"],
    "Requests of the pods in limbo that occupy a node, times their seconds in limbo so far.",
    (add) => {
      if (!store.ready) return;
      const { at, totals } = census();
      const secondsSince = (store.clock() - at) / SECOND;
      for (const { namespace, cpu, memory, extended } of totals) {
        const held: [string, Held][] = [["cpu", cpu], ["memory", memory], ...extended];
        for (const [resource, { amount, seconds }] of held)
          if (amount > 0) add({ namespace, resource }, seconds + amount * secondsSince);
      }
    },
  );
}
