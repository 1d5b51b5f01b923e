import { existsSync } from "node:fs";
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { readObject } from "../cluster/reads.js";
import { loadConfig } from "../config/load.js";
import { messageOf, UserError } from "../model/errors.js";
import type { HistoryEntry } from "../model/evidence.js";
import { inScope } from "../model/feed.js";
import { slimNamespace } from "../model/slim.js";
import { NO_TEAM, teamOf } from "../model/team.js";
import { formatTimestamp, parseDuration, parseTimestamp, type Timestamp } from "../model/time.js";
import { historyInEvents } from "../remediation/events.js";
import { fetchHistory, mergeHistories, readHistory } from "../remediation/history.js";
import { chooseConfig, userEvidenceFolder } from "../remediation/installed.js";
import {
  type Grouping,
  groupsCsv,
  groupsOf,
  groupsTable,
  historyCsv,
  historyTable,
  type PastAction,
} from "../report/history.js";
import { type CommonFlags, configFor, scopeOf, withCluster } from "./flags.js";
import { print, printJson, screen, warn } from "./terminal.js";

export interface HistoryFlags extends CommonFlags {
  since: string;
  output: "table" | "json" | "csv";
  by?: Grouping;
  directory?: string;
}

function sinceOf(text: string): Timestamp {
  const length = parseDuration(text);
  const since = length === undefined ? parseTimestamp(text) : Date.now() - length;
  if (since !== undefined) return since;
  throw new UserError(`--since: "${text}" is neither a duration such as 12h nor an RFC 3339 time`);
}

/** The exporter's evidence, or why it is out of reach. */
async function installedHistory(
  cluster: Cluster,
  flags: HistoryFlags,
  since: Timestamp,
): Promise<HistoryEntry[] | string> {
  const { config, installedIn } = await configFor(cluster, flags);
  const folder = config.remediation.evidence?.directory;
  if (installedIn === undefined) return "no exporter was found (if it is elsewhere, give --state-namespace)";
  if (folder === undefined) return "the exporter keeps no evidence";
  if (existsSync(folder)) return readHistory(folder, since, warn);
  return fetchHistory(cluster, installedIn, since).catch((error) => {
    // Only a denial falls back to Events. They last an hour, so after an outage a month's report would be silently
    // short.
    if (!hasStatus(error, 403)) throw error;
    return `the exporter's evidence is out of your reach (${messageOf(error)})`;
  });
}

/** With no record at all, an empty list would read as if nothing had been done. */
async function fromEvents(flags: HistoryFlags, since: Timestamp, why: string): Promise<PastAction[]> {
  try {
    const entries = await withCluster(flags, (cluster) => historyInEvents(cluster, scopeOf(flags), since));
    warn(`${why}, so only your own runs of fix are listed, and what Events still tell, by default of the last hour`);
    return entries;
  } catch (error) {
    const hint = hasStatus(error, 403) && !scopeOf(flags).only ? "; name your namespaces with -n" : "";
    const both = `${why}, and Events cannot be read (${messageOf(error)}${hint})`;
    if (!existsSync(userEvidenceFolder())) throw new UserError(`${both}, so nothing is on record`);
    warn(`${both}, so only your own runs of fix are listed`);
    return [];
  }
}

async function exportersHistory(flags: HistoryFlags, since: Timestamp): Promise<PastAction[]> {
  if (flags.config === undefined) {
    const found = await withCluster(flags, (cluster) => installedHistory(cluster, flags, since));
    return typeof found === "string" ? fromEvents(flags, since, found) : found;
  }
  const { evidence } = (await loadConfig(flags.config)).remediation;
  if (!evidence) return fromEvents(flags, since, `${flags.config} sets no remediation.evidence.directory`);
  if (!existsSync(evidence.directory))
    warn(`${evidence.directory} is not on this machine; without --config, the exporter is asked`);
  return readHistory(evidence.directory, since, warn);
}

async function actionsSince(since: Timestamp, flags: HistoryFlags): Promise<PastAction[]> {
  const { directory } = flags;
  if (directory !== undefined) {
    if (!existsSync(directory)) throw new UserError(`--directory: ${directory} does not exist`);
    return readHistory(directory, since, warn);
  }
  const others = await exportersHistory(flags, since);
  const own = await readHistory(userEvidenceFolder(), since, warn);
  // `fix` records both evidence and an Event. Drop the Event, so that the action is listed once.
  const known = new Set(own.map(({ uid, action }) => `${uid} ${action}`));
  return [...others.filter((each) => !("source" in each && known.has(`${each.uid} ${each.action}`))), ...own];
}

/** An action whose record names no team counts for the one that its namespace has now. */
async function withTeams(actions: PastAction[], flags: HistoryFlags): Promise<PastAction[]> {
  const names = new Set(actions.flatMap(({ team, namespace }) => (team === undefined ? namespace : [])));
  if (names.size === 0) return actions;
  const teams = new Map<string, string | undefined>();
  const noteUnread = (error: unknown): void =>
    warn(`where neither the record nor the namespace can tell, the team is ${NO_TEAM}: ${messageOf(error)}`);
  await withCluster(flags, async (cluster) => {
    const { config } = await chooseConfig(cluster, flags);
    let refusal: unknown;
    for (const name of names) {
      const namespace = await readObject(cluster, "namespaces", { name }).catch((error) => {
        if (!hasStatus(error, 403)) throw error;
        refusal = error;
        return undefined;
      });
      teams.set(name, namespace && teamOf(slimNamespace(namespace), config));
    }
    if (refusal) noteUnread(refusal);
  }).catch(noteUnread);
  return actions.map((action) => ({ ...action, team: action.team ?? teams.get(action.namespace) }));
}

export async function history(flags: HistoryFlags): Promise<number> {
  const { by, output } = flags;
  const since = sinceOf(flags.since);
  const scope = scopeOf(flags);
  const found = mergeHistories(await actionsSince(since, flags)).filter(({ namespace }) => inScope(scope, namespace));
  const showsTeams = by ? by === "team" : output === "csv";
  const actions = showsTeams ? await withTeams(found, flags) : found;
  const groups = by ? groupsOf(actions, by) : [];
  const from = formatTimestamp(since);
  if (output === "json") printJson(by ? { by, groups } : { actions });
  else if (output === "csv") print(by ? groupsCsv(groups, by) : historyCsv(actions));
  else print(by ? groupsTable(groups, by, from, screen()) : historyTable(actions, from, screen()));
  return 0;
}
