import type { Config } from "../config/config.js";
import { loadConfig } from "../config/load.js";
import { UserError } from "../model/errors.js";
import type { Evidence } from "../model/evidence.js";
import { isNamespaceName } from "../model/names.js";
import { type ClusterEvent, type Job, keyOf, type Pod } from "../model/objects.js";
import type { Timestamp } from "../model/time.js";
import { findEvidence } from "../remediation/evidence-folder.js";
import { fetchEvidence } from "../remediation/history.js";
import { type Inspection, inspectJob, inspectPod } from "../remediation/inspect.js";
import { findState, userEvidenceFolder } from "../remediation/installed.js";
import { explainJob, explainPod } from "../report/explanation.js";
import { evidenceText, explanationText } from "../report/explanation-text.js";
import type { Store } from "../state/store.js";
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
import { storeFromCluster, storeFromDumps } from "./snapshot.js";
import { print } from "./terminal.js";

export interface ExplainFlags extends CommonFlags {
  filename?: string[];
  now?: string;
}

interface Found {
  config: Config;
  now: Timestamp;
  inspection: Inspection | undefined;
  /** For a pod that is gone, what the installed exporter holds. */
  recorded?: Evidence | undefined;
}

/** `namespace/NAME` means a Namespace, unless there is such a pod in a namespace that is called "namespace". */
function mayBeNamespace({ kind, namespace, name }: Reference): boolean {
  return kind === undefined && namespace === "namespace" && isNamespaceName(name);
}

function namespaceIn(store: Store, wanted: Reference): Inspection | undefined {
  const object = mayBeNamespace(wanted) ? store.namespaces.get(wanted.name) : undefined;
  if (!object) return undefined;
  const verdict = store.verdictOn(object);
  return { object, verdict, events: [], notes: [] };
}

async function findInDumps(wanted: Reference, flags: ExplainFlags): Promise<Found> {
  const config = await loadConfig(flags.config);
  const now = nowOf(flags.now) ?? Date.now();
  const objects: { Pod?: Pod; Job?: Job } = {};
  const named: ClusterEvent[] = [];
  const setting = { config, scope: { only: [wanted.namespace, wanted.name], except: [] }, clock: () => now };
  const store = await storeFromDumps(flags.filename ?? [], setting, {
    object: (object) => {
      if ((object.kind !== "Pod" && object.kind !== "Job") || keyOf(object) !== keyOf(wanted)) return;
      if ((wanted.kind ?? object.kind) === object.kind) Object.assign(objects, { [object.kind]: object });
    },
    event: (event) => void (keyOf(event.about) === keyOf(wanted) && named.push(event)),
  });
  const { kind, uid } = objects.Pod ?? objects.Job ?? {};
  const events = named.filter(({ about }) => about.kind === kind && (about.uid === uid || !about.uid || !uid));
  const verdict = objects.Job && store.verdictOn(objects.Job);
  const subject = objects.Pod
    ? { situation: store.situationOf(objects.Pod) }
    : objects.Job && verdict && { object: objects.Job, verdict };
  return { config, now, inspection: subject ? { ...subject, events, notes: [] } : namespaceIn(store, wanted) };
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
    if (inspection) return { config, now: clock(), inspection };
    if (!mayBeNamespace(wanted))
      return { config, now: clock(), inspection, recorded: await fetchEvidence(cluster, chosen, wanted) };
    const store = await storeFromCluster(
      cluster,
      { config, scope: { only: [wanted.name], except: [] }, clock },
      { mayBeGone: true },
    );
    return { config, now: clock(), inspection: namespaceIn(store, wanted) };
  });
}

async function explainGone(wanted: Reference, flags: ExplainFlags, { config, recorded }: Found): Promise<string[]> {
  const folder = config.remediation.evidence?.directory;
  // The user's own folder comes first, since the exporter's may be out of reach from here.
  const evidence =
    (await findEvidence(userEvidenceFolder(), wanted)) ?? recorded ?? (folder && (await findEvidence(folder, wanted)));
  if (evidence) return evidenceText(evidence);
  const where = `${flags.filename ? "the dump" : "the cluster"}${folder ? `, and no evidence of it in ${folder}` : ""}`;
  throw new UserError(`there is no ${wanted.kind ?? "pod or Job"} ${keyOf(wanted)} in ${where}`);
}

export async function explain(text: string, flags: ExplainFlags): Promise<number> {
  const wanted = referenceOf(text, scopeOf(flags));
  const found = await (flags.filename ? findInDumps : findInCluster)(wanted, flags);
  const { config, now, inspection } = found;
  if (!inspection) {
    print(await explainGone(wanted, flags, found));
    return 0;
  }
  const connection = connectionOf(flags);
  const explanation =
    "verdict" in inspection
      ? explainJob(inspection.object, inspection.verdict, connection)
      : explainPod(inspection.situation, { config, now, connection, inputsFor: inspection.inputsFor });
  const blind = flags.filename && explanation.guards.length > 0;
  const notes = blind ? ["A dump shows nothing of a pause, the budget, the brake or the node."] : inspection.notes;
  print(explanationText(explanation, { events: inspection.events, notes, now }));
  return 0;
}
