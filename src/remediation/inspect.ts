// What `explain` reads of a cluster: the same as the pipeline would, with nothing written.
import type { Cluster } from "../cluster/cluster.js";
import { listEvents, readObject } from "../cluster/reads.js";
import type { ObjectName } from "../cluster/resources.js";
import type { Config } from "../config/config.js";
import { messageOf } from "../model/errors.js";
import type { Verdict } from "../model/finding.js";
import { type ClusterEvent, type Job, keyOf, type Namespace } from "../model/objects.js";
import { slimJob } from "../model/slim.js";
import type { Clock } from "../model/time.js";
import { assess, type Situation } from "../state/assess.js";
import { Store } from "../state/store.js";
import type { Proposal } from "./actions/action.js";
import { actionNamed } from "./actions/index.js";
import { Fairness } from "./budget.js";
import type { GuardInputs } from "./guards.js";
import { guardInputsOf } from "./preflight.js";
import { podsOfJob, Reader } from "./read.js";
import { EMPTY_STATE, readTogether, type StateStore } from "./state-store.js";

export type Inspection = { events: readonly ClusterEvent[]; notes: string[] } & (
  | { situation: Situation; inputsFor?: (proposal: Proposal) => GuardInputs }
  | { object: Job | Namespace; verdict: Verdict }
);

export interface InspectOptions {
  cluster: Cluster;
  config: Config;
  clock: Clock;
  findState: () => Promise<StateStore[]>;
}

export async function inspectPod(name: ObjectName, options: InspectOptions): Promise<Inspection | undefined> {
  const { cluster, config, clock } = options;
  const reader = new Reader(cluster, config, "assume");
  const first = await reader.read(name);
  const plan = first && assess(first.situation, config, clock()).plan;
  if (!plan || plan.is === "none") return first && { ...first, notes: first.gaps };
  // What else is read depends on the action.
  const reading = (await reader.read(name, actionNamed(plan.remedy.action))) ?? first;
  const notes = [...first.gaps];
  const state = await options
    .findState()
    .then((stores) => readTogether(stores, clock()))
    .catch((error) => {
      notes.push(`Nothing is known of a pause, the budget or the brake: ${messageOf(error)}`);
      return EMPTY_STATE;
    });
  const fairness = new Fairness(config.remediation.budget);
  const sources = { config, clock, whyStale: () => undefined, whyOverBudget: fairness.whyNot.bind(fairness) };
  return {
    ...reading,
    events: first.events,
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
  const verdict = store.verdictOnJob(keyOf(job));
  return verdict && { object: job, verdict, events, notes };
}
