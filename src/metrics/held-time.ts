import type { Registry } from "prom-client";
import { extendedHoldingsOf } from "../model/finding.js";
import { occupiesNode } from "../model/objects.js";
import { SECOND, type Timestamp } from "../model/time.js";
import type { Store } from "../state/store.js";
import { gaugesIn } from "./gauge.js";

/** What a namespace's pods hold of one resource, and for how many unit-seconds they had held it when it was added up. */
type Held = Map<string, { amount: number; seconds: number }>;

function heldByNamespace(store: Store, now: Timestamp): Map<string, Held> {
  const byNamespace = new Map<string, Held>();
  const add = (namespace: string, resource: string, amount: number, since: Timestamp): void => {
    if (amount <= 0) return;
    const held: Held = byNamespace.get(namespace) ?? new Map();
    const sum = held.get(resource) ?? { amount: 0, seconds: 0 };
    sum.amount += amount;
    sum.seconds += (amount * Math.max(now - since, 0)) / SECOND;
    byNamespace.set(namespace, held.set(resource, sum));
  };
  for (const { finding } of store.findings()) {
    const { object, since } = finding;
    if (object.kind !== "Pod" || !occupiesNode(object)) continue;
    add(object.namespace, "cpu", object.cpuCores, since);
    add(object.namespace, "memory", object.memoryBytes, since);
    for (const [name, amount] of extendedHoldingsOf(object, finding)) add(object.namespace, name, amount, since);
  }
  return byNamespace;
}

/** It grows with the clock, so it is rendered for each scrape. The findings are walked only after a change. */
export function registerHeldTime(registry: Registry, store: Store): void {
  let last: { revision: number; at: Timestamp; held: Map<string, Held> } | undefined;
  gaugesIn(registry)(
    "limbo_held_resource_seconds",
    ["namespace", "resource"],
    "Requests of the pods in limbo that occupy a node, times their seconds in limbo so far.",
    (add) => {
      if (!store.ready) return;
      const now = store.clock();
      if (last?.revision !== store.revision)
        last = { revision: store.revision, at: now, held: heldByNamespace(store, now) };
      for (const [namespace, held] of last.held) {
        for (const [resource, { amount, seconds }] of held)
          add({ namespace, resource }, seconds + (amount * (now - last.at)) / SECOND);
      }
    },
  );
}
