import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Trigger } from "../model/evidence.js";
import type { Log } from "../model/log.js";
import { keyOf } from "../model/objects.js";
import { printable } from "../model/text.js";
import { type Actor, attempt } from "../remediation/attempt.js";
import { type Candidate, targetOf } from "../remediation/candidate.js";
import { Underway } from "../remediation/underway.js";
import { createLog } from "./log.js";
import { print, warn } from "./terminal.js";

/** Evidence would bury the outcomes on a terminal, so there it goes to a file. */
export function openAuditLog(): Log {
  if (!process.stderr.isTTY) return createLog();
  const file = join(mkdtempSync(join(tmpdir(), "kube-limbo-")), "audit.log");
  print([`Audit log: ${file}`]);
  return createLog("info", file);
}

/** Returns whether every action took effect. */
export async function carryOut(candidates: readonly Candidate[], trigger: Trigger, actor: Actor): Promise<boolean> {
  const underway = new Underway();
  let allWell = true;
  let interrupted = false;
  const interrupt = (): void => {
    interrupted = true;
    warn("finishing the actions that have begun; interrupt again to leave them");
  };
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  for (const candidate of candidates) {
    await underway.room();
    if (interrupted) break;
    const { namespace, name } = candidate.finding.object;
    const tell = (outcome: string, message: string): void => {
      allWell &&= outcome === "done" || outcome === "gone";
      actor.log.info(
        { audit: true, namespace, pod: name, action: candidate.action, outcome, message },
        `${candidate.action}: ${outcome}`,
      );
      print([printable(`${keyOf({ namespace, name })}: ${candidate.action} ${outcome}: ${message}`)]);
    };
    const result = await attempt(candidate, trigger, actor);
    if (result.is === "refused") tell("refused", result.refusal.why);
    if (result.is !== "tried") continue;
    underway.add(
      targetOf(candidate),
      namespace,
      result.ending.then((report) => report && tell(report.outcome, report.message)),
    );
  }
  await underway.allEnded();
  return allWell && !interrupted;
}
