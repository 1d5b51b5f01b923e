import type { Cluster } from "../cluster/cluster.js";
import { listEvents, readJob } from "../cluster/reads.js";
import type { Config } from "../config/config.js";
import { messageOf } from "../model/errors.js";
import { keyOf } from "../model/objects.js";
import { slimJob } from "../model/slim.js";
import type { Clock } from "../model/time.js";
import { momentOf } from "../remediation/clearance.js";
import { whyOverBudget } from "../remediation/fairness.js";
import type { Ledger } from "../remediation/ledger.js";
import { podsOfJob, readAfresh } from "../remediation/read.js";
import { explainJob, explainPod } from "../report/explanation.js";
import { Store } from "../state/store.js";
import type { Explained, ExplainFlags } from "./explain.js";
import { findState, readTogether } from "./find-state.js";
import { connectionOf, nowOf, type Reference } from "./flags.js";

interface Question {
  cluster: Cluster;
  wanted: Reference;
  flags: ExplainFlags;
  config: Config;
  clock: Clock;
}

async function livePod({ cluster, wanted, flags, config, clock }: Question): Promise<Explained | undefined> {
  const reading = await readAfresh(cluster, config, wanted);
  if (!reading) return undefined;
  const notes = [...reading.gaps];
  const viewpoint = { config, now: clock(), connection: connectionOf(flags) };
  let explanation = explainPod(reading.situation, viewpoint);
  if (explanation.guards.length > 0) {
    try {
      const ledger = await readTogether(await findState(cluster, flags, config), clock());
      const { budget } = config.remediation;
      const limits = {
        config,
        clock,
        whyStale: () => undefined,
        whyOverBudget: (_owner: string, current: Ledger, now: number) => whyOverBudget(current, budget, now),
      };
      explanation = explainPod(reading.situation, {
        ...viewpoint,
        momentOf: (proposal) => momentOf(proposal, reading, ledger, limits),
      });
    } catch (error) {
      notes.push(`Nothing is known of a pause, the budget or the brake: ${messageOf(error)}`);
    }
  }
  return { explanation, events: reading.events, notes, now: viewpoint.now };
}

async function liveJob({ cluster, wanted, flags, config, clock }: Question): Promise<Explained | undefined> {
  const manifest = await readJob(cluster, wanted.namespace, wanted.name);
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
  return verdict && { explanation: explainJob(job, verdict, connectionOf(flags)), events, notes, now: clock() };
}

export async function explainLive(
  cluster: Cluster,
  wanted: Reference,
  flags: ExplainFlags,
  config: Config,
): Promise<Explained | undefined> {
  const now = nowOf(flags.now);
  const question = { cluster, wanted, flags, config, clock: () => now ?? cluster.now() };
  const pod = wanted.kind === "Job" ? undefined : await livePod(question);
  return pod ?? (wanted.kind === "Pod" ? undefined : liveJob(question));
}
