import { createInterface } from "node:readline";
import type { Cluster } from "../cluster/cluster.js";
import { readPhaseLock, TO_INSTALL_PHASE_LOCK, WITHOUT_PHASE_LOCK } from "../cluster/phase-lock.js";
import type { Trigger } from "../model/evidence.js";
import { jobRefOf } from "../model/objects.js";
import { type Actor, attempt } from "../remediation/attempt.js";
import { type Candidate, targetOf } from "../remediation/candidate.js";
import { alignColumns, type Cell } from "../report/columns.js";
import { print, screen, warn } from "./terminal.js";

/** Rehearses each action, prints the plan, and returns those that no guard refuses. */
export async function showPlan(
  candidates: readonly Candidate[],
  trigger: Trigger,
  actor: Actor,
): Promise<{ cleared: Candidate[]; paused: boolean }> {
  const cleared = new Map<string, Candidate>();
  const rows: Cell[][] = [];
  let paused = false;
  for (const candidate of candidates) {
    if (cleared.has(targetOf(candidate))) continue;
    const result = await attempt(candidate, trigger, actor);
    const { object, reason, condition, detail } = candidate.finding;
    const row = [object.namespace, object.name, `${condition}/${reason}`];
    if (result.is === "refused") {
      paused ||= result.refusal.guard === "paused";
      rows.push([
        ...row,
        { text: "<none>", style: "dim" },
        `${candidate.action} is refused (${result.refusal.guard}): ${result.refusal.why}`,
      ]);
    } else if (result.is === "tried" && result.spent) {
      cleared.set(targetOf(candidate), candidate);
      rows.push([...row, { text: candidate.action, style: "green" }, detail]);
    }
  }
  const header = ["NAMESPACE", "NAME", "FINDING", "ACTION", "DETAIL"];
  if (rows.length > 0) print([...alignColumns(header, rows, { ...screen(), width: undefined }), ""]);
  return { cleared: [...cleared.values()], paused };
}

/** Only a Job can be made to run work twice by a phase that is taken back. */
export async function warnOfMissingLock(cluster: Cluster, cleared: readonly Candidate[]): Promise<void> {
  if (!cleared.some(({ action, finding }) => action === "complete-pod" && jobRefOf(finding.object))) return;
  const lock = await readPhaseLock(cluster);
  if (lock.is === "absent") {
    warn(`this cluster has no phase lock, so ${WITHOUT_PHASE_LOCK}. To add it, run ${TO_INSTALL_PHASE_LOCK}`);
  } else if (lock.is === "unknown") {
    warn(`cannot see whether this cluster has the phase lock, without which ${WITHOUT_PHASE_LOCK}: ${lock.why}`);
  }
}

export async function confirmed(question: string): Promise<boolean> {
  process.stdout.write(`${question} [y/N] `);
  const input = createInterface({ input: process.stdin, terminal: false });
  try {
    for await (const answer of input) return /^y(es)?$/i.test(answer.trim());
    print([""]);
    return false;
  } finally {
    input.close();
    process.stdin.destroy();
  }
}
