import type { Config } from "../config/config.js";
import { loadConfig } from "../config/load.js";
import { UserError } from "../model/errors.js";
import { type ClusterEvent, type Job, keyOf, type Pod } from "../model/objects.js";
import type { Timestamp } from "../model/time.js";
import { findEvidence } from "../remediation/evidence-folder.js";
import { type Inspection, inspectJob, inspectPod } from "../remediation/inspect.js";
import { findState, userEvidenceFolder } from "../remediation/installed.js";
import { explainJob, explainPod } from "../report/explanation.js";
import { evidenceText, explanationText } from "../report/explanation-text.js";
import {
  type CommonFlags,
  configFor,
  connectionOf,
  nowOf,
  type Reference,
  referenceOf,
  scopeOf,
  withCluster,
} from "./flags.js";
import { storeFromDumps } from "./snapshot.js";
import { print } from "./terminal.js";

export interface ExplainFlags extends CommonFlags {
  filename?: string[];
  now?: string;
}

interface Found {
  config: Config;
  now: Timestamp;
  inspection: Inspection | undefined;
}

async function findInDumps(wanted: Reference, flags: ExplainFlags): Promise<Found> {
  const config = await loadConfig(flags.config);
  const now = nowOf(flags.now) ?? Date.now();
  const objects: { Pod?: Pod; Job?: Job } = {};
  const named: ClusterEvent[] = [];
  const setting = { config, scope: { only: [wanted.namespace], except: [] }, clock: () => now };
  const store = await storeFromDumps(flags.filename ?? [], setting, {
    object: (object) => {
      if (object.kind === "Namespace" || keyOf(object) !== keyOf(wanted)) return;
      if ((wanted.kind ?? object.kind) === object.kind) Object.assign(objects, { [object.kind]: object });
    },
    event: (event) => void (keyOf(event.about) === keyOf(wanted) && named.push(event)),
  });
  const { kind, uid } = objects.Pod ?? objects.Job ?? {};
  const events = named.filter(({ about }) => about.kind === kind && (about.uid === uid || !about.uid || !uid));
  const verdict = store.verdictOnJob(keyOf(wanted));
  const subject = objects.Pod
    ? { situation: store.situationOf(objects.Pod) }
    : objects.Job && verdict && { job: objects.Job, verdict };
  return { config, now, inspection: subject && { ...subject, events, notes: [] } };
}

function findInCluster(wanted: Reference, flags: ExplainFlags): Promise<Found> {
  const now = nowOf(flags.now);
  return withCluster(flags, async (cluster) => {
    const chosen = await configFor(cluster, flags);
    const { config } = chosen;
    const clock = (): Timestamp => now ?? cluster.now();
    const options = { cluster, config, clock, findState: () => findState(cluster, flags, chosen) };
    const pod = wanted.kind === "Job" ? undefined : await inspectPod(wanted, options);
    const inspection = pod ?? (wanted.kind === "Pod" ? undefined : await inspectJob(wanted, options));
    return { config, now: clock(), inspection };
  });
}

async function explainGone(wanted: Reference, flags: ExplainFlags, config: Config): Promise<string[]> {
  const folder = config.remediation.evidence?.directory;
  // The user's own folder comes first, since the exporter's may be out of reach from here.
  const evidence =
    (await findEvidence(userEvidenceFolder(), wanted)) ?? (folder && (await findEvidence(folder, wanted)));
  if (evidence) return evidenceText(evidence);
  const where = `${flags.filename ? "the dump" : "the cluster"}${folder ? `, and no evidence of it in ${folder}` : ""}`;
  throw new UserError(`there is no ${wanted.kind ?? "pod or Job"} ${keyOf(wanted)} in ${where}`);
}

export async function explain(text: string, flags: ExplainFlags): Promise<number> {
  const wanted = referenceOf(text, scopeOf(flags));
  const { config, now, inspection } = await (flags.filename ? findInDumps : findInCluster)(wanted, flags);
  if (!inspection) {
    print(await explainGone(wanted, flags, config));
    return 0;
  }
  const connection = connectionOf(flags);
  const explanation =
    "job" in inspection
      ? explainJob(inspection.job, inspection.verdict, connection)
      : explainPod(inspection.situation, { config, now, connection, inputsFor: inspection.inputsFor });
  const blind = flags.filename && explanation.guards.length > 0;
  const notes = blind ? ["A dump shows nothing of a pause, the budget, the brake or the node."] : inspection.notes;
  print(explanationText(explanation, { events: inspection.events, notes, config, now }));
  return 0;
}
