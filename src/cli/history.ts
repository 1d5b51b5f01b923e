import { existsSync } from "node:fs";
import { loadConfig } from "../config/load.js";
import { UserError } from "../model/errors.js";
import type { HistoryEntry } from "../model/evidence.js";
import { inScope } from "../model/feed.js";
import { escapeUnprintable } from "../model/text.js";
import { formatTimestamp, parseDuration, parseTimestamp, type Timestamp } from "../model/time.js";
import { fetchHistory, mergeHistories, readHistory } from "../remediation/history.js";
import { userEvidenceFolder } from "../remediation/installed.js";
import { historyTable } from "../report/history.js";
import { type CommonFlags, configFor, scopeOf, withCluster } from "./flags.js";
import { print, screen, warn } from "./terminal.js";

export interface HistoryFlags extends CommonFlags {
  since: string;
  output: "table" | "json";
  directory?: string;
}

function sinceOf(text: string): Timestamp {
  const length = parseDuration(text);
  const since = length === undefined ? parseTimestamp(text) : Date.now() - length;
  if (since !== undefined) return since;
  throw new UserError(`--since: "${text}" is neither a duration such as 12h nor an RFC 3339 time`);
}

/** With no record at all, an empty list would read as if nothing had been done. */
function onlyOwnRuns(why: string): HistoryEntry[] {
  if (!existsSync(userEvidenceFolder())) throw new UserError(`${why}, so nothing is on record`);
  warn(`${why}, so only your own runs of fix are listed`);
  return [];
}

async function exportersHistory(flags: HistoryFlags, since: Timestamp): Promise<HistoryEntry[]> {
  if (flags.config !== undefined) {
    const { evidence } = (await loadConfig(flags.config)).remediation;
    if (!evidence) return onlyOwnRuns(`${flags.config} sets no remediation.evidence.directory`);
    if (!existsSync(evidence.directory))
      warn(`${evidence.directory} is not on this machine; without --config, the exporter is asked`);
    return readHistory(evidence.directory, since, warn);
  }
  return withCluster(flags, async (cluster) => {
    const { config, installedIn } = await configFor(cluster, flags);
    const folder = config.remediation.evidence?.directory;
    if (installedIn === undefined) {
      warn("only your own runs of fix are listed; if the exporter is elsewhere, give --state-namespace");
      return [];
    }
    if (folder === undefined) return onlyOwnRuns("the exporter keeps no evidence");
    return existsSync(folder) ? readHistory(folder, since, warn) : fetchHistory(cluster, installedIn, since);
  });
}

export async function history(flags: HistoryFlags): Promise<number> {
  const { directory } = flags;
  const since = sinceOf(flags.since);
  const scope = scopeOf(flags);
  if (directory !== undefined && !existsSync(directory))
    throw new UserError(`--directory: ${directory} does not exist`);
  const entries =
    directory === undefined
      ? [...(await exportersHistory(flags, since)), ...(await readHistory(userEvidenceFolder(), since, warn))]
      : await readHistory(directory, since, warn);
  const actions = mergeHistories(entries).filter(({ namespace }) => inScope(scope, namespace));
  if (flags.output === "json") print([escapeUnprintable(JSON.stringify({ actions }, null, 2))]);
  else print(historyTable(actions, formatTimestamp(since), screen()));
  return 0;
}
