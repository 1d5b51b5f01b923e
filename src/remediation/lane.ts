import type { Cluster } from "../cluster/cluster.js";
import type { Log } from "../model/log.js";
import type { Pod } from "../model/objects.js";
import type { Refusal } from "../model/remediation.js";
import type { Store } from "../state/store.js";
import type { Stopping } from "./actions/action.js";
import type { Actor } from "./attempt.js";
import type { Candidate } from "./candidate.js";
import { reconsider, refusalOf } from "./clearance.js";
import { Fairness } from "./fairness.js";
import { type Reading, readAfresh } from "./read.js";
import type { RememberingKeeper } from "./shared-state.js";

/** Enforcing and rehearsing walk the same path, each with a budget of its own. */
export interface Lane extends Actor {
  keeper: RememberingKeeper;
  fairness: Fairness;
}

export interface LaneParts extends Stopping {
  /** Undefined when serving a dump, where every run is dry. */
  cluster: Cluster | undefined;
  store: Store;
  log: Log;
}

function recall(store: Store, pod: Pod): Reading {
  const situation = store.situationOf(pod);
  return { situation, manifest: undefined, events: [], nextTemplate: undefined, doubt: undefined, gaps: [] };
}

export function laneOf(parts: LaneParts, keeper: RememberingKeeper, writer: Cluster | undefined): Lane {
  const { cluster, store, log, signal, lastCall } = parts;
  const fairness = new Fairness(store.config.remediation.budget);
  return {
    config: store.config,
    clock: store.clock,
    keeper,
    fairness,
    whyStale: () => store.freshness.whyStale(),
    whyOverBudget: (owner, ledger, now) => fairness.whyNot(owner, ledger, now),
    read: async (pod) => (cluster ? readAfresh(cluster, store.config, pod) : recall(store, pod)),
    cluster: writer,
    log,
    signal,
    lastCall,
  };
}

/** What the guards say from memory. It can only refuse, and spares the API server the reads for a certain no. */
export function foreseeRefusal(candidate: Candidate, lane: Lane, store: Store): Refusal | undefined {
  const ledger = lane.keeper.last;
  const reading = recall(store, candidate.finding.object);
  const proposal = reconsider(candidate, reading, lane);
  if ("guard" in proposal) return proposal;
  if (ledger) return refusalOf(proposal, reading, ledger, lane);
  const stale = lane.whyStale();
  return stale === undefined ? undefined : { guard: "stale-data", why: stale };
}
