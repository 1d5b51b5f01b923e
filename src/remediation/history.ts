// What was done, read from the evidence: in a local folder, or in that of an exporter's pod.
import { existsSync } from "node:fs";
import type { V1Pod } from "@kubernetes/client-node";
import type { Cluster } from "../cluster/cluster.js";
import { getFromPod } from "../cluster/port-forward.js";
import { listObjects } from "../cluster/reads.js";
import type { ObjectName } from "../cluster/resources.js";
import { messageOf, UserError } from "../model/errors.js";
import { EVIDENCE_VERSION, type Evidence, type HistoryEntry } from "../model/evidence.js";
import { keyOf } from "../model/objects.js";
import type { RecentAction } from "../model/remediation.js";
import { formatTimestamp, parseTimestamp, type Timestamp } from "../model/time.js";
import { findEvidence, readEvidence } from "./evidence-folder.js";
import { type ChosenConfig, userEvidenceFolder } from "./installed.js";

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

export function reportsIn(entries: readonly HistoryEntry[]): RecentAction[] {
  return entries.map(({ at, namespace, name, team, owner, condition, reason, action, outcome, message }) => ({
    ...{ at: parseTimestamp(at) ?? 0, namespace, name, team, owner, condition, reason, action, outcome },
    message: message ?? "it was begun before a restart, and its effect was not seen",
  }));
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

/** What the installed exporter has on record of a pod, unless the evidence is at hand on this machine. */
export async function fetchEvidence(
  cluster: Cluster,
  { config, installedIn }: ChosenConfig,
  pod: ObjectName,
): Promise<Evidence | undefined> {
  const folder = config.remediation.evidence?.directory;
  if (installedIn === undefined || folder === undefined) return undefined;
  for (const directory of [userEvidenceFolder(), folder])
    if (existsSync(directory) && (await findEvidence(directory, pod))) return undefined;
  const entries = await fetchHistory(cluster, installedIn, 0).catch((error) => {
    throw new UserError(
      `there is no pod ${keyOf(pod)}, and the exporter's evidence is out of reach: ${messageOf(error)}`,
    );
  });
  const entry = mergeHistories(entries).find((each) => keyOf(each) === keyOf(pod));
  const inPod = `kubectl -n ${installedIn} exec deployment/kube-limbo -- kube-limbo explain ${keyOf(pod)} --config /etc/kube-limbo/config/config.yaml`;
  const gaps = [`Its manifest, Events and logs stay in the exporter's pod. To see them: ${inPod}`];
  return entry && { ...entry, version: EVIDENCE_VERSION, events: [], gaps };
}

/** Newest first, with each action once. */
export function mergeHistories<Entry extends Pick<HistoryEntry, "at" | "uid" | "action">>(
  entries: readonly Entry[],
): Entry[] {
  const unique = new Map(entries.map((entry) => [`${entry.at} ${entry.uid} ${entry.action}`, entry]));
  return [...unique.values()].sort((a, b) => b.at.localeCompare(a.at));
}
