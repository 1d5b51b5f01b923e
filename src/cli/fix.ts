import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Cluster } from "../cluster/cluster.js";
import { readObject } from "../cluster/reads.js";
import { compileSelector } from "../config/selector.js";
import { messageOf, UserError } from "../model/errors.js";
import { ownerKeyOf } from "../model/finding.js";
import type { Log } from "../model/log.js";
import { keyOf } from "../model/objects.js";
import { counted } from "../model/text.js";
import { candidateOf } from "../remediation/candidate.js";
import { Fix, isPlanned, leavesWorkUndone, type Step, withOwnEvidence } from "../remediation/fix.js";
import { type ChosenConfig, findState, userOf } from "../remediation/installed.js";
import type { ConfigMapStore } from "../remediation/state-store.js";
import { alignColumns, type Cell } from "../report/columns.js";
import { type CommonFlags, configFor, referenceOf, scopeOf, withCluster } from "./flags.js";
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
  const isShown = ({ candidate: { finding }, result }: Step): boolean => {
    if (finding.condition !== "leftover") return true;
    const key = `${ownerKeyOf(finding)} ${result.is}`;
    leftovers.set(key, (leftovers.get(key) ?? 0) + 1);
    return (leftovers.get(key) ?? 0) <= MAX_LEFTOVER_ROWS;
  };
  const shown = steps.filter(isShown);
  const rows = shown.flatMap((step): Cell[][] => {
    const { finding, action } = step.candidate;
    const row = [finding.object.namespace, finding.object.name, `${finding.condition}/${finding.reason}`];
    if (isPlanned(step)) return [[...row, { text: action.name, style: "green" }, finding.detail]];
    if (step.result.is !== "refused") return [];
    const { guard, why } = step.result.refusal;
    return [[...row, { text: "<none>", style: "dim" }, `${action.name} is refused (${guard}): ${why}`]];
  });
  const header = ["NAMESPACE", "NAME", "FINDING", "ACTION", "DETAIL"];
  print(rows.length > 0 ? ["", ...alignColumns(header, rows, { ...screen(), width: undefined }), ""] : [""]);
  if (shown.length < steps.length)
    printLine(`Not shown: ${counted(steps.length - shown.length, "more leftover pod")} of the same owners.`);
}

function showResult({ candidate: { finding, action }, result }: Step): void {
  const about = `${keyOf(finding.object)}: ${action.name}`;
  if (result.is === "ended") printLine(`${about} ${result.outcome}: ${result.message}`);
  else printLine(result.is === "refused" ? `${about} refused: ${result.refusal.why}` : `${about} was not begun`);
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
    if (named && !(await readObject(cluster, "pods", named))) throw new UserError(`there is no pod ${keyOf(named)}`);
    const run = new Fix(cluster, config, await showState(cluster, flags, chosen), {
      by: "fix",
      user: await userOf(cluster),
    });
    const findings = [...store.findings()]
      .filter(({ finding: { object } }) => selects(object.labels) && (!named || object.name === named.name))
      .sort((a, b) => a.finding.since - b.finding.since);
    const candidates = findings.flatMap((planned) => candidateOf(planned) ?? []);
    const steps = await run.plan(candidates, createLog("silent"));
    const planned = steps.filter(isPlanned).map(({ candidate }) => candidate);
    const refused = steps.filter(leavesWorkUndone).length;
    showPlan(steps);
    const lockWarning = await run.phaseLockWarning(planned);
    if (lockWarning) warn(lockWarning);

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
