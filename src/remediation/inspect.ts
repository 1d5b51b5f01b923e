// What `explain` reads of a cluster: the same as a reconcile would, with nothing written.
import type { Cluster } from "../cluster/cluster.js";
import { listEvents, readObject } from "../cluster/reads.js";
import type { ObjectName } from "../cluster/resources.js";
import type { Config } from "../config/config.js";
import { messageOf } from "../model/errors.js";
import type { Verdict } from "../model/finding.js";
import type { ClusterEvent, Job, Namespace } from "../model/objects.js";
import { EMPTY_STATE } from "../model/shared-state.js";
import { slimJob } from "../model/slim.js";
import type { Clock } from "../model/time.js";
import { ACTIONS, type Proposal } from "../policy/actions.js";
import type { GuardInputs } from "../policy/guards.js";
import { assess, type Situation } from "../state/assess.js";
import { Store } from "../state/store.js";
import { guardInputsOf } from "./check.js";
import { podsOfJob, Reader } from "./read.js";
import { type ConfigMapStore, readTogether } from "./state-store.js";

export type Inspection = { events: readonly ClusterEvent[]; notes: string[] } & (
  | { situation: Situation; inputsFor?: (proposal: Proposal) => GuardInputs }
  | { object: Job | Namespace; verdict: Verdict }
);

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

export async function inspectJob(
  name: ObjectName,
  { cluster, config, clock }: InspectOptions,
): Promise<Inspection | undefined> {
  const manifest = await readObject(cluster, "jobs", name);
  if (!manifest) return undefined;
  const job = slimJob(manifest);
  const store = new Store({ config, scope: { only: undefined, except: [] }, origin: "list", clock });
  for (const object of [job, ...(await podsOfJob(cluster, job, manifest))]) store.feed.apply("ADDED", object);
  store.sweep();
  const notes: string[] = [];
  const events = await listEvents(cluster, job).catch((error) => {
    notes.push(`its Events could not be read: ${messageOf(error)}`);
    return [];
  });
  return { object: job, verdict: store.verdictOn(job), events, notes };
}
