import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Cluster } from "../cluster/cluster.js";
import { TO_INSTALL_PHASE_LOCK } from "../cluster/phase-lock.js";
import type { ObjectName } from "../cluster/resources.js";
import { compileSelector } from "../config/selector.js";
import { messageOf, UserError } from "../model/errors.js";
import { ownerKeyOf } from "../model/finding.js";
import type { Log } from "../model/log.js";
import { RESERVATION_NAMESPACE } from "../model/names.js";
import { keyOf } from "../model/objects.js";
import type { Result } from "../model/remediation.js";
import { counted, shellWord } from "../model/text.js";
import { formatDuration } from "../model/time.js";
import type { Planned } from "../policy/actions.js";
import { plannedOf } from "../policy/plan.js";
import { Fix, isPlanned, leavesWorkUndone, type Step, withOwnEvidence } from "../remediation/fix.js";
import { type ChosenConfig, findState, userOf } from "../remediation/installed.js";
import { Reader } from "../remediation/read.js";
import type { ConfigMapStore } from "../remediation/state-store.js";
import { alignColumns, type Cell } from "../report/columns.js";
import { soonText } from "../report/view.js";
import { assess } from "../state/assess.js";
import type { Store } from "../state/store.js";
import { type CommonFlags, configFor, connectionOf, referenceOf, scopeOf, withCluster } from "./flags.js";
import { createLog } from "./log.js";
import { storeFromCluster } from "./snapshot.js";
import { confirmed, print, printLine, screen, warn } from "./terminal.js";

const MAX_LEFTOVER_ROWS = 10;

export interface FixFlags extends CommonFlags {
  selector?: string;
  dryRun?: boolean;
  yes?: boolean;
  logLevel: string;
}

async function showState(cluster: Cluster, flags: FixFlags, chosen: ChosenConfig): Promise<ConfigMapStore[]> {
  try {
    const stores = await findState(cluster, flags, chosen);
    printLine(`Cluster: ${cluster.server}`);
    printLine(`Exporter state: ${stores.map(({ where }) => where).join(", ") || "none found"}`);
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

function showPlan(steps: readonly Step[]): void {
  const leftovers = new Map<string, number>();
  const isShown = ({ planned: { finding }, result }: Step): boolean => {
    if (finding.condition !== "leftover") return true;
    const key = `${ownerKeyOf(finding)} ${result.is}`;
    leftovers.set(key, (leftovers.get(key) ?? 0) + 1);
    return (leftovers.get(key) ?? 0) <= MAX_LEFTOVER_ROWS;
  };
  const shown = steps.filter(isShown);
  const rows = shown.flatMap((step): Cell[][] => {
    const { finding, action } = step.planned;
    const row = [finding.object.namespace, finding.object.name, `${finding.condition}/${finding.reason}`];
    if (isPlanned(step)) return [[...row, { text: action.name, style: "green" }, finding.detail]];
    if (step.result.is !== "refused") return [];
    const { guard, why } = step.result;
    return [[...row, { text: "<none>", style: "dim" }, `${action.name} is refused (${guard}): ${why}`]];
  });
  const header = ["NAMESPACE", "NAME", "FINDING", "ACTION", "DETAIL"];
  print(rows.length > 0 ? ["", ...alignColumns(header, rows, { ...screen(), width: undefined }), ""] : [""]);
  if (shown.length < steps.length)
    printLine(`Not shown: ${counted(steps.length - shown.length, "more leftover pod")} of the same owners.`);
}

function showResult({ finding, action }: Planned, result?: Result): void {
  const about = `${keyOf(finding.object)}: ${action.name}`;
  if (!result) printLine(`${about} was left to someone else, or not begun`);
  else
    printLine(
      result.is === "ended" ? `${about} ${result.outcome}: ${result.message}` : `${about} refused: ${result.why}`,
    );
}

/** As this program was started, so that it works with no checkout and nothing on the PATH. */
function installCommand(flags: FixFlags, namespace: string): string {
  const self = /^kube(ctl)?-limbo$/.test(basename(process.argv[1] ?? ""))
    ? process.argv.slice(1, 2)
    : process.argv.slice(0, 2);
  const where = namespace === RESERVATION_NAMESPACE ? [] : ["--reservation-namespace", namespace];
  const words = [
    [...self, "manifest", ...where],
    ["kubectl", ...connectionOf(flags), "apply", "-f", "-"],
  ];
  return words.map((command) => command.map(shellWord).join(" ")).join(" | ");
}

/** Why a pod that was asked for by name has nothing to be done. It throws if there is no such pod. */
async function whyNothingFor(name: ObjectName, cluster: Cluster, { config }: Store): Promise<string | undefined> {
  const reading = await new Reader(cluster, config, "assume").read(name);
  if (!reading) throw new UserError(`there is no pod ${keyOf(name)}`);
  const { verdict, plan } = assess(reading.situation, config, cluster.now());
  if (verdict.is === "none") return `${keyOf(name)} is no finding: ${verdict.why}.`;
  const what = `${keyOf(name)} is ${verdict.finding.condition}/${verdict.finding.reason}`;
  if (verdict.is === "in-grace")
    return `${what}, and still within its grace, which ends in ${formatDuration(verdict.graceEndsAt - cluster.now() + 999)}.`;
  return plan?.is === "none" ? `${what}, and has no action: ${plan.why}.` : undefined;
}

/** Evidence would bury the outcomes on a terminal, so there it goes to a file. */
function openAuditLog(level: string): Log {
  if (!process.stderr.isTTY) return createLog(level);
  const file = join(mkdtempSync(join(tmpdir(), "kube-limbo-")), "audit.log");
  printLine(`Audit log: ${file}`);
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

export async function fix(text: string | undefined, flags: FixFlags): Promise<number> {
  const flagged = scopeOf(flags);
  const named = text === undefined ? undefined : referenceOf(text, flagged);
  if (named?.kind === "Job") throw new UserError("fix acts on pods: name one of the Job's, or use -l job-name=NAME");
  if (flags.yes && !flags.dryRun && !named && !flagged.only)
    throw new UserError("--yes needs -n NAMESPACE or a named pod");
  const scope = named ? { ...flagged, only: [named.namespace] } : flagged;
  const selects = compileSelector(flags.selector ?? "");

  return withCluster(flags, async (cluster) => {
    const chosen = await configFor(cluster, flags);
    if (chosen.unusable) throw new UserError("give --config, or --no-installed-config to act by the defaults");
    const config = await withOwnEvidence(chosen);
    const store = await storeFromCluster(cluster, { config, scope, clock: cluster.now });
    const whyNothing = named ? await whyNothingFor(named, cluster, store) : soonText(store, selects);
    const run = new Fix(cluster, config, await showState(cluster, flags, chosen), {
      by: "fix",
      user: await userOf(cluster),
    });
    const findings = [...store.findings()]
      .filter(({ finding: { object } }) => selects(object.labels) && (!named || object.name === named.name))
      .sort((a, b) => a.finding.since - b.finding.since);
    const candidates = findings.flatMap((found) => plannedOf(found) ?? []);
    const steps = await run.plan(candidates, createLog("silent"), !flags.dryRun);
    const planned = steps.filter(isPlanned).map((step) => step.planned);
    const refused = steps.filter(leavesWorkUndone).length;
    showPlan(steps);
    if (steps.some(({ result }) => result.is === "refused" && result.why.includes(TO_INSTALL_PHASE_LOCK))) {
      printLine("To install what complete-pod needs, have an administrator run:");
      printLine(`  ${installCommand(flags, config.remediation.nodeHold.namespace)}`);
    }
    if (whyNothing) printLine(whyNothing);

    const left = findings.length - candidates.length;
    if (left > 0)
      printLine(`${counted(left, "finding")} with no action; kube-limbo scan lists them, and explain says why.`);
    if (refused > 0) printLine(`${counted(refused, "due action")} refused.`);
    else if (planned.length === 0) printLine("Nothing to do.");
    if (flags.dryRun) {
      if (planned.length > 0)
        printLine(`Dry run: ${counted(planned.length, "action")} planned, and nothing was changed.`);
      return 0;
    }
    if (planned.length > 0 && !flags.yes && !(await confirmed(`Carry out ${counted(planned.length, "action")}?`))) {
      printLine("Nothing was changed.");
      return refused > 0 ? 1 : 0;
    }
    const folder = config.remediation.evidence?.directory;
    if (folder && planned.length > 0) printLine(`Evidence: ${folder}`);
    const log = planned.length > 0 ? openAuditLog(flags.logLevel) : createLog(flags.logLevel);
    const allDone = await run.carryOut(planned, log, interruption(), showResult);
    return allDone && refused === 0 ? 0 : 1;
  });
}
