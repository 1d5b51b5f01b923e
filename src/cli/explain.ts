import type { Config } from "../config/config.js";
import { loadConfig } from "../config/load.js";
import { UserError } from "../model/errors.js";
import { type ClusterEvent, type Job, keyOf, type Pod } from "../model/objects.js";
import type { Timestamp } from "../model/time.js";
import { type Explanation, explainJob, explainPod } from "../report/explanation.js";
import { evidenceText, explanationText } from "../report/explanation-text.js";
import { type CommonFlags, connectionOf, nowOf, type Reference, referenceOf, scopeOf, withCluster } from "./flags.js";
import { storeFromDumps } from "./snapshot.js";
import { print } from "./terminal.js";

export interface ExplainFlags extends CommonFlags {
  filename?: string[];
  now?: string;
  stateNamespace?: string;
}

export interface Explained {
  explanation: Explanation;
  events: readonly ClusterEvent[];
  notes: string[];
  now: Timestamp;
}

async function explainFromDumps(
  wanted: Reference,
  flags: ExplainFlags,
  config: Config,
): Promise<Explained | undefined> {
  const now = nowOf(flags.now) ?? Date.now();
  const scope = { only: [wanted.namespace], except: [] };
  const found: { Pod?: Pod; Job?: Job } = {};
  const events: ClusterEvent[] = [];
  const store = await storeFromDumps(
    flags.filename ?? [],
    { config, scope, clock: () => now },
    {
      object: (object) => {
        if (object.kind === "Namespace" || keyOf(object) !== keyOf(wanted)) return;
        if ((wanted.kind ?? object.kind) === object.kind) Object.assign(found, { [object.kind]: object });
      },
      event: (event) => {
        if (keyOf(event.about) === keyOf(wanted)) events.push(event);
      },
    },
  );
  const jobVerdict = store.verdictOnJob(keyOf(wanted));
  const explanation = found.Pod
    ? explainPod(store.situationOf(found.Pod), { config, now, connection: connectionOf(flags) })
    : found.Job && jobVerdict && explainJob(found.Job, jobVerdict, connectionOf(flags));
  if (!explanation) return undefined;
  const { kind, uid } = explanation.object;
  return {
    explanation,
    events: events.filter(({ about }) => about.kind === kind && (about.uid === uid || !about.uid || !uid)),
    notes: explanation.guards.length > 0 ? ["A dump shows nothing of a pause, the budget or the brake."] : [],
    now,
  };
}

export async function explain(text: string, flags: ExplainFlags): Promise<number> {
  const wanted = referenceOf(text, scopeOf(flags));
  const config = await loadConfig(flags.config);
  const explained = flags.filename
    ? await explainFromDumps(wanted, flags, config)
    : await withCluster(flags, async (cluster) =>
        (await import("./explain-live.js")).explainLive(cluster, wanted, flags, config),
      );
  if (explained) {
    print(explanationText(explained.explanation, { ...explained, config }));
    return 0;
  }
  const folder = config.remediation.evidence?.directory;
  const evidence = folder && (await (await import("../remediation/evidence-folder.js")).findEvidence(folder, wanted));
  if (!evidence) {
    const where = `${flags.filename ? "the dump" : "the cluster"}${folder ? `, and no evidence of it in ${folder}` : ""}`;
    throw new UserError(`there is no ${wanted.kind ?? "pod or Job"} ${keyOf(wanted)} in ${where}`);
  }
  print(evidenceText(evidence));
  return 0;
}
