import type { Config } from "../config/config.js";
import { loadConfig } from "../config/load.js";
import { UserError } from "../model/errors.js";
import type { Evidence } from "../model/evidence.js";
import type { Timestamp } from "../model/time.js";
import { findEvidence } from "../remediation/evidence-folder.js";
import { fetchEvidence } from "../remediation/history.js";
import { findState, userEvidenceFolder } from "../remediation/installed.js";
import { chainOf, heldUpBy } from "../report/chain.js";
import { explainObject, explainPod } from "../report/explanation.js";
import { explanationView } from "../report/explanation-json.js";
import { evidenceText, explanationText } from "../report/explanation-text.js";
import type { Viewpoint } from "../report/way-out.js";
import { type CommonFlags, configFor, nowOf, scopeOf, withCluster, withDecision } from "./flags.js";
import { describeMissing, type LookUp, lookUpInCluster, lookUpInDumps, type Subject } from "./look-up.js";
import { flagsToPassOn, programName } from "./pass-on.js";
import { checkReference, type Reference, resourceOf } from "./reference.js";
import { print, printJson } from "./terminal.js";

export interface ExplainFlags extends CommonFlags {
  filename?: string[];
  now?: string;
  output?: "text" | "json";
}

interface Found extends LookUp {
  config: Config;
  now: Timestamp;
  /** For a pod that is gone, what the installed exporter holds. */
  recorded?: Evidence | undefined;
}

function podAmong(tried: readonly Reference[]): Reference | undefined {
  return tried.find(({ type }) => !type || resourceOf(type) === "pods");
}

async function findInDumps(text: string, flags: ExplainFlags): Promise<Found> {
  const config = withDecision(await loadConfig(flags.config), flags);
  const now = nowOf(flags.now) ?? Date.now();
  const setting = { config, clock: () => now };
  return { config, now, ...(await lookUpInDumps(text, scopeOf(flags), flags.filename ?? [], setting)) };
}

function findInCluster(text: string, flags: ExplainFlags): Promise<Found> {
  const now = nowOf(flags.now);
  return withCluster(flags, async (cluster) => {
    const chosen = await configFor(cluster, flags);
    const { config } = chosen;
    const clock = (): Timestamp => now ?? cluster.now();
    const options = { cluster, config, clock, findState: () => findState(cluster, flags, chosen) };
    const found = await lookUpInCluster(text, scopeOf(flags), options);
    const gone = found.subject ? undefined : podAmong(found.tried);
    return { ...found, config, now: clock(), recorded: gone && (await fetchEvidence(cluster, chosen, gone)) };
  });
}

async function evidenceOfGone(flags: ExplainFlags, found: Found): Promise<Evidence> {
  const { config, recorded, tried } = found;
  const pod = podAmong(tried);
  const folder = pod && config.remediation.evidence?.directory;
  // The user's own folder comes first, since the exporter's may be out of reach from here.
  const evidence =
    pod &&
    ((await findEvidence(userEvidenceFolder(), pod)) ?? recorded ?? (folder && (await findEvidence(folder, pod))));
  if (evidence) return evidence;
  const where = `${flags.filename ? "the dump" : "the cluster"}${folder ? `, and no evidence of it in ${folder}` : ""}`;
  throw new UserError(describeMissing(found, where));
}

function printSubject(
  { object, store, inspection, survey, events, notes }: Subject,
  found: Found,
  flags: ExplainFlags,
) {
  const { config, now } = found;
  const inputsFor = inspection?.inputsFor;
  const viewpoint: Viewpoint = {
    config,
    now,
    store,
    survey,
    flags: flagsToPassOn(flags),
    program: programName(),
    inputsFor,
  };
  const listed = inspection && store.situationOf(inspection.situation.pod);
  // The fresh read has siblings only if the plan ends the whole Job. The way out can end it too, so it needs them.
  const siblings = listed && store.ready && { jobPods: listed.jobPods, siblingStarted: listed.siblingStarted };
  const explanation = {
    ...(inspection
      ? explainPod({ ...listed, ...inspection.situation, ...(!inspection.situation.jobPods && siblings) }, viewpoint)
      : explainObject(object, store, viewpoint)),
    chain: chainOf(object, store),
    holdsUp: heldUpBy(object, store),
  };
  const blind = flags.filename && explanation.guards.length > 0;
  const extras = {
    events,
    notes: blind ? ["A dump shows nothing of a pause, the budget, the brake or the node."] : notes,
    now,
  };
  if (flags.output === "json") printJson(explanationView(explanation, extras, viewpoint));
  else print(explanationText(explanation, extras));
}

export async function explain(text: string, flags: ExplainFlags): Promise<number> {
  checkReference(text, scopeOf(flags));
  const found = await (flags.filename ? findInDumps : findInCluster)(text, flags);
  if (found.subject) printSubject(found.subject, found, flags);
  else {
    const evidence = await evidenceOfGone(flags, found);
    const { namespace, name } = evidence;
    if (flags.output === "json") printJson({ kind: "Pod", namespace, name, verdict: "gone", evidence });
    else print(evidenceText(evidence));
  }
  return 0;
}
