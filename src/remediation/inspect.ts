// What `explain` reads of a cluster: the same as a reconcile would, with nothing written.
import type { Cluster } from "../cluster/cluster.js";
import type { ObjectName } from "../cluster/resources.js";
import type { Config } from "../config/config.js";
import { messageOf } from "../model/errors.js";
import type { ClusterEvent } from "../model/objects.js";
import { EMPTY_STATE } from "../model/shared-state.js";
import type { Clock } from "../model/time.js";
import { ACTIONS, type Proposal } from "../policy/actions.js";
import type { GuardInputs } from "../policy/guards.js";
import { assess, type Situation } from "../state/assess.js";
import { guardInputsOf } from "./check.js";
import { Reader } from "./read.js";
import { type ConfigMapStore, readTogether } from "./state-store.js";

export interface Inspection {
  situation: Situation;
  events: readonly ClusterEvent[];
  notes: string[];
  inputsFor?: (proposal: Proposal) => GuardInputs;
}

export interface InspectOptions {
  cluster: Cluster;
  config: Config;
  clock: Clock;
  findState: () => Promise<ConfigMapStore[]>;
}

export async function inspectPod(name: ObjectName, options: InspectOptions): Promise<Inspection | undefined> {
  const { cluster, config, clock } = options;
  const reader = new Reader(cluster, config, "look");
  const first = await reader.read(name);
  if (!first) return undefined;
  const { events = [] } = first.situation;
  const { plan } = assess(first.situation, config, clock());
  if (!plan || plan.is === "none") return { ...first, events, notes: first.gaps };
  // What else is read depends on the action.
  const reading = (await reader.read(name, ACTIONS[plan.remedy.action])) ?? first;
  const notes = [...first.gaps];
  const state = await options
    .findState()
    .then((stores) => readTogether(stores, clock()))
    .catch((error) => {
      notes.push(`Nothing is known of a pause, the budget or the brake: ${messageOf(error)}`);
      return EMPTY_STATE;
    });
  const sources = { config, clock, whyStale: () => undefined, budgeted: true };
  return {
    ...reading,
    events,
    notes,
    inputsFor: (proposal) => guardInputsOf(proposal, reading, state, sources),
  };
}
