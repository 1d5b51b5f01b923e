import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Cluster } from "../cluster/cluster.js";
import type { Decision } from "../config/remediation.js";
import { messageOf, UserError } from "../model/errors.js";
import { inScope, type Scope } from "../model/feed.js";
import type { Log } from "../model/log.js";
import type { Slim } from "../model/objects.js";
import type { Action, PlannedFinding } from "../model/remediation.js";
import { counted } from "../model/text.js";
import { formatDuration } from "../model/time.js";
import type { WayOut } from "../model/way-out.js";
import { plannedOf } from "../policy/plan.js";
import { Fix, isPlanned, leavesWorkUndone, type Step, withOwnEvidence } from "../remediation/fix.js";
import { type ChosenConfig, findState, userOf } from "../remediation/installed.js";
import type { ConfigMapStore } from "../remediation/state-store.js";
import { type Filter, referenceTo, soonText } from "../report/view.js";
import { type Viewpoint, viewpointOf, wayOutOf } from "../report/way-out.js";
import { assess } from "../state/assess.js";
import type { Store } from "../state/store.js";
import { compileFilters, type FilterFlags, listIn } from "./filters.js";
import { FixOutput } from "./fix-output.js";
import { type CommonFlags, configFor, connectionOf, scopeOf, withCluster, withDecision } from "./flags.js";
import { createLog } from "./log.js";
import { describeMissing, lookUpInCluster, type Subject } from "./look-up.js";
import { flagsToPassOn, programName } from "./pass-on.js";
import { checkReference } from "./reference.js";
import { storeFromCluster } from "./snapshot.js";
import { confirmed, warn } from "./terminal.js";

export interface FixFlags extends CommonFlags, FilterFlags {
  action?: Action;
  acceptRerun?: boolean;
  output: "table" | "json";
  dryRun?: boolean;
  yes?: boolean;
  logLevel: string;
}

/** With `--yes` nobody reads the plan, so the flags must say what it is about. */
function checkUnattended(flags: FixFlags, isNamed: boolean, { only }: Scope): void {
  if (!flags.yes || flags.dryRun || isNamed) return;
  if (!only && !flags.team) throw new UserError("--yes needs -n NAMESPACE, --team or a named object");
  const flag = [flags.grace && "--grace", flags.action && "--action", flags.acceptRerun && "--accept-rerun"].find(
    Boolean,
  );
  if (flag && flags.selector === undefined)
    throw new UserError(`with --yes, ${flag} needs a named object or a selector (-l)`);
}

function decisionOf({ action, acceptRerun, reason }: FixFlags, text: string | undefined): Decision {
  const reasons = listIn(reason, "--reason") ?? [];
  const name = text?.split("/").at(-1);
  return { action, acceptRerun, names: (pod, each) => reasons.includes(each) || pod.name === name };
}

async function showState(
  cluster: Cluster,
  flags: FixFlags,
  chosen: ChosenConfig,
  out: FixOutput,
): Promise<ConfigMapStore[]> {
  try {
    const stores = await findState(cluster, flags, chosen);
    out.say(
      `Cluster: ${cluster.server}`,
      `Exporter state: ${stores.map(({ where }) => where).join(", ") || "none found"}`,
    );
    if (stores.length > 0 && chosen.note && !chosen.installedIn) {
      warn("this plan may differ from that exporter's; to use its configuration, give --state-namespace");
    }
    return stores;
  } catch (error) {
    const complaint = `cannot see whether remediation is paused: ${messageOf(error)}`;
    if (!flags.dryRun) throw new UserError(complaint);
    warn(complaint);
    return [];
  }
}

/** The findings that hold an object up. For a Job, a CronJob or a namespace, those are all of its own. */
function findingsUnder({ object, store, inspection }: Subject): PlannedFinding[] {
  if (inspection) {
    const { verdict, finding, plan } = assess(inspection.situation, store.config, store.clock());
    return finding && verdict.is === "finding" ? [{ finding, plan, due: true }] : [];
  }
  const chain = new Set<Slim>([object]);
  for (const each of chain)
    for (const holder of store.holdersOf(each)) if (holder.is === "object") chain.add(holder.object);
  const belongs = (each: Slim): boolean =>
    object.kind === "Namespace" ||
    chain.has(each) ||
    (each.kind === "Pod" && store.situationOf(each).cronJob?.uid === object.uid);
  return [...store.findings()].filter(({ finding }) => finding.object.kind === "Pod" && belongs(finding.object));
}

/** Why an object that was asked for by name has nothing to be done. */
function whyNothingFor({ object, store, inspection }: Subject): string | undefined {
  const { verdict, plan } = inspection
    ? assess(inspection.situation, store.config, store.clock())
    : { verdict: store.verdictOn(object), plan: undefined };
  const name = referenceTo(object);
  if (verdict.is === "none") return `${name} is no finding: ${verdict.why}.`;
  const what = `${name} is ${verdict.finding.condition}/${verdict.finding.reason}`;
  if (verdict.is === "in-grace")
    return `${what}, and still within its grace, which ends in ${formatDuration(verdict.graceEndsAt - store.clock() + 999)}. If you have decided, add --grace 0s.`;
  return plan?.is === "none" ? `${what}, and has no action: ${plan.why}.` : `${what}: ${verdict.finding.detail}.`;
}

function wayOutOfRest({ object }: Subject, steps: readonly Step[], viewpoint: Viewpoint): WayOut[] {
  const covered = steps.filter(isPlanned).flatMap(({ planned }) => wayOutOf(planned.finding.object, viewpoint));
  const isRest = ({ command }: WayOut): boolean =>
    !covered.some((way) => way.command === command) && !command.includes("kube-limbo fix");
  return wayOutOf(object, viewpoint).filter(isRest);
}

/** Evidence would bury the outcomes on a terminal, so there it goes to a file. */
function openAuditLog(level: string, out: FixOutput): Log {
  if (!process.stderr.isTTY) return createLog(level);
  const file = join(mkdtempSync(join(tmpdir(), "kube-limbo-")), "audit.log");
  out.say(`Audit log: ${file}`);
  return createLog(level, file);
}

function interruption(): AbortSignal {
  const controller = new AbortController();
  const interrupt = (): void => {
    controller.abort();
    warn("finishing the actions that have begun; interrupt again to leave them");
  };
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  return controller.signal;
}

async function carryOut(
  run: Fix,
  steps: readonly Step[],
  { config }: Store,
  flags: FixFlags,
  out: FixOutput,
): Promise<number> {
  const planned = steps.filter(isPlanned).map((step) => step.planned);
  const refused = steps.filter(leavesWorkUndone).length;
  const actions = counted(planned.length, "action");
  out.say(refused > 0 ? `${counted(refused, "due action")} refused.` : planned.length === 0 && "Nothing to do.");
  if (flags.dryRun) {
    out.say(planned.length > 0 && `Dry run: ${actions} planned, and nothing was changed.`);
    return 0;
  }
  if (planned.length === 0) return Number(refused > 0);
  if (!flags.yes && !(await confirmed(`Carry out ${actions}?`, out.stream))) {
    out.say("Nothing was changed.");
    return Number(refused > 0);
  }
  out.say(`Evidence: ${config.remediation.evidence?.directory}`);
  const allDone = await run.carryOut(planned, openAuditLog(flags.logLevel, out), interruption(), out.result);
  return Number(!allDone || refused > 0);
}

export async function fix(text: string | undefined, flags: FixFlags): Promise<number> {
  const scope = scopeOf(flags);
  if (text !== undefined) checkReference(text, scope);
  checkUnattended(flags, text !== undefined, scope);
  const filterFor = compileFilters(flags);
  const out = new FixOutput(flags.output === "json");

  return withCluster(flags, async (cluster) => {
    const chosen = await configFor(cluster, flags);
    if (chosen.unusable) throw new UserError("give --config, or --no-installed-config to act by the defaults");
    const config = withDecision(await withOwnEvidence(chosen), flags, decisionOf(flags, text));
    const found =
      text === undefined
        ? undefined
        : await lookUpInCluster(text, scope, { cluster, config, clock: cluster.now, findState: async () => [] });
    const subject = found?.subject;
    if (found && !subject) throw new UserError(describeMissing(found, "the cluster"));
    // Naming a namespace that is not Terminating selects all its findings, so --yes is checked as for -n.
    if (subject?.object.kind === "Namespace")
      checkUnattended(flags, subject.object.terminating, { ...scope, only: [] });
    const store = subject?.store ?? (await storeFromCluster(cluster, { config, scope, clock: cluster.now }));
    const wanted: Filter = filterFor(store);
    const findings = (subject ? findingsUnder(subject) : [...store.findings()])
      .filter(({ finding }) => wanted(finding) && inScope({ ...scope, only: undefined }, finding.object.namespace))
      .sort((a, b) => a.finding.since - b.finding.since);

    const run = new Fix(cluster, config, await showState(cluster, flags, chosen, out), {
      by: "fix",
      user: await userOf(cluster),
    });
    const candidates = findings.flatMap((each) => plannedOf(each) ?? []);
    const steps = await run.plan(candidates, createLog("silent"), !flags.dryRun);
    const viewpoint = { ...viewpointOf(store, flagsToPassOn(flags), programName()), survey: subject?.survey };
    const rest = subject ? wayOutOfRest(subject, steps, viewpoint) : [];
    // A Job that only waits for its pods goes when they do.
    const left = findings.filter(({ finding }) => finding.reason !== "PodsInLimbo").length - candidates.length;
    out.plan(steps);
    out.cures(steps, config.remediation.nodeHold.namespace, connectionOf(flags));
    out.say(
      subject && candidates.length === 0 && whyNothingFor(subject),
      !subject?.inspection && soonText(store, wanted),
      left > 0 &&
        !subject?.inspection &&
        `${counted(left, "finding")} with no action; kube-limbo scan lists them, and explain says why.`,
    );
    out.wayOut(rest);
    const code = await carryOut(run, steps, store, flags, out);
    if (subject?.object.kind === "Namespace" && subject.object.terminating && steps.some(isPlanned))
      out.say("Kubernetes deletes the rest of a namespace after its pods. If the namespace stays, run this again.");
    out.finish(steps, viewpoint, rest);
    return code;
  });
}
