import type { Cluster } from "../cluster/cluster.js";
import { ApiError, hasStatus, isGone } from "../cluster/errors.js";
import { readLog } from "../cluster/reads.js";
import type { Config } from "../config/config.js";
import type { EvidenceFolder } from "../config/remediation.js";
import { valueFrom } from "../detect/platform.js";
import { messageOf, UserError } from "../model/errors.js";
import { EVIDENCE_VERSION, type Evidence, type Trigger } from "../model/evidence.js";
import { type Container, hasStarted, type Pod } from "../model/objects.js";
import type { Refusal } from "../model/remediation.js";
import { teamOf } from "../model/team.js";
import { type Clock, formatTimestamp } from "../model/time.js";
import type { Proposal } from "../policy/actions.js";
import { checkWritable, type SavedEvidence, saveEvidence } from "./evidence-folder.js";
import type { Reading } from "./read.js";
import { redact } from "./redact.js";

const LOG_BYTES_A_LINE = 2048;
const MAX_EVENTS = 50;
/** The kubelet answers 200 with this for a container whose logs are gone. */
const NO_LOGS = /^unable to retrieve container logs for /;

export function evidenceOf(
  { finding, remedy }: Proposal,
  reading: Reading,
  trigger: Trigger,
  { config, clock }: { config: Config; clock: Clock },
): Evidence {
  const { object: pod, platform } = finding;
  return {
    version: EVIDENCE_VERSION,
    at: formatTimestamp(clock()),
    namespace: pod.namespace,
    name: pod.name,
    uid: pod.uid,
    owner: finding.owner,
    team: teamOf(reading.situation.namespace, config),
    condition: finding.condition,
    reason: finding.reason,
    since: formatTimestamp(finding.since),
    detail: finding.detail,
    action: remedy.action,
    rule: remedy.rule,
    trigger,
    platform: platform?.name,
    runId: platform && valueFrom(pod, platform.runId),
    manifest: reading.manifest && redact(reading.manifest),
    events: (reading.situation.events ?? [])
      .toSorted((a, b) => (a.lastSeenAt ?? 0) - (b.lastSeenAt ?? 0))
      .slice(-MAX_EVENTS)
      .map(({ type, reason, message, count, lastSeenAt }) => ({
        type,
        reason,
        message,
        count,
        lastSeen: lastSeenAt === undefined ? undefined : formatTimestamp(lastSeenAt),
      })),
    gaps: reading.gaps,
  };
}

/** Logs that no longer exist are a gap. Logs that exist and are out of reach must hold the action back. */
function logsAreGone(error: unknown, pod: Pod): boolean {
  if (!(error instanceof ApiError) || error.status === 403) return false;
  return error.reason === "BadRequest" || isGone(error) || pod.deletedAt !== undefined;
}

async function withLogs(evidence: Evidence, cluster: Cluster, pod: Pod, folder: EvidenceFolder): Promise<Evidence> {
  const lines = folder.logLines;
  const logs: Record<string, string> = {};
  const gaps = [...evidence.gaps];
  const tail = async ({ name }: Container, previous: boolean): Promise<void> => {
    const title = previous ? `${name} (previous run)` : name;
    try {
      const keepBytes = lines * LOG_BYTES_A_LINE;
      const { text, droppedBytes } = await readLog(cluster, pod, name, { tailLines: lines, keepBytes, previous });
      if (NO_LOGS.test(text)) gaps.push(`the log of ${title} is gone`);
      else logs[title] = text;
      if (droppedBytes > 0)
        gaps.push(`the log of ${title} has long lines, so only its last ${keepBytes} bytes are kept`);
    } catch (error) {
      if (folder.unasked && hasStatus(error, 403)) return void gaps.push(`the log of ${title}: ${error.message}`);
      if (!logsAreGone(error, pod)) throw new UserError(`the log of ${title} could not be read: ${messageOf(error)}`);
      gaps.push(`the log of ${title} is gone: ${messageOf(error)}`);
    }
  };
  for (const container of lines > 0 ? pod.containers.filter(hasStarted) : []) {
    if (container.state.is === "running" && container.previousRun) await tail(container, true);
    await tail(container, false);
  }
  return { ...evidence, logs, gaps };
}

/** Saves to the folder, if one is configured. A dry run, which has no cluster to change, only checks that it could. */
export async function keepEvidence(
  evidence: Evidence,
  pod: Pod,
  config: Config,
  cluster: Cluster | undefined,
): Promise<SavedEvidence | Refusal | undefined> {
  const folder = config.remediation.evidence;
  if (!folder) return undefined;
  try {
    if (cluster) return await saveEvidence(folder, await withLogs(evidence, cluster, pod, folder));
    await checkWritable(folder.directory);
    return undefined;
  } catch (error) {
    return { guard: "evidence", why: `the evidence cannot be saved: ${messageOf(error)}` };
  }
}
