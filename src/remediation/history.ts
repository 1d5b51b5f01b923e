// What was done, read from the evidence: in a local folder, or in that of an exporter's pod.
import type { V1Pod } from "@kubernetes/client-node";
import type { Cluster } from "../cluster/cluster.js";
import { getFromPod } from "../cluster/port-forward.js";
import { listObjects } from "../cluster/reads.js";
import { UserError } from "../model/errors.js";
import type { HistoryEntry } from "../model/evidence.js";
import type { ActionReport } from "../model/remediation.js";
import { formatTimestamp, parseTimestamp, type Timestamp } from "../model/time.js";
import { readEvidence } from "./evidence-folder.js";

const PAGE_PORT = 8081;

/** Newest first. It leaves out the manifest and the logs, so it tells no more than the findings page does. */
export async function readHistory(
  directory: string,
  since: Timestamp,
  warn: (message: string) => void,
  limit = Number.POSITIVE_INFINITY,
): Promise<HistoryEntry[]> {
  const entries: HistoryEntry[] = [];
  for await (const {
    manifest: _manifest,
    logs: _logs,
    events: _events,
    gaps: _gaps,
    version: _version,
    ...entry
  } of readEvidence(directory, since, warn)) {
    if (entries.push(entry) >= limit) break;
  }
  return entries;
}

/** An action whose outcome was never recorded has no report. */
export function reportsIn(entries: readonly HistoryEntry[]): ActionReport[] {
  return entries.flatMap(({ at, namespace, name, owner, condition, action, outcome, message = "" }) =>
    outcome ? { at: parseTimestamp(at) ?? 0, namespace, name, owner, condition, action, outcome, message } : [],
  );
}

/** Asks every running replica, since each has a folder of its own unless they share a volume. */
export async function fetchHistory(cluster: Cluster, namespace: string, since: Timestamp): Promise<HistoryEntry[]> {
  const selection = {
    namespace,
    labelSelector: "app.kubernetes.io/name=kube-limbo",
    fieldSelector: "status.phase=Running",
  };
  const pods: V1Pod[] = await listObjects(cluster, "pods", selection, (pod: V1Pod) => !pod.metadata?.deletionTimestamp);
  if (pods.length === 0)
    throw new UserError(`no exporter is running in namespace ${namespace}, so its evidence is out of reach`);
  const answers = pods.map(async ({ metadata, spec }) => {
    const secure = spec?.containers.some(({ ports }) => ports?.some(({ name }) => name === "https")) ?? false;
    const path = `/api/history?since=${formatTimestamp(since)}`;
    const body = await getFromPod(
      cluster,
      { namespace, name: metadata?.name ?? "" },
      { port: PAGE_PORT, path, secure },
    );
    return (JSON.parse(body) as { actions: HistoryEntry[] }).actions;
  });
  return (await Promise.all(answers)).flat();
}

/** Newest first, with each action once. */
export function mergeHistories(entries: readonly HistoryEntry[]): HistoryEntry[] {
  const unique = new Map(entries.map((entry) => [`${entry.at} ${entry.uid} ${entry.action}`, entry]));
  return [...unique.values()].sort((a, b) => b.at.localeCompare(a.at));
}
