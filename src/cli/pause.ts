import { loadConfig } from "../config/load.js";
import { UserError } from "../model/errors.js";
import type { Pause } from "../model/remediation.js";
import { parseDuration, type Timestamp } from "../model/time.js";
import { localUser } from "../remediation/installed.js";
import { changePause } from "../remediation/pause.js";
import { type CommonFlags, scopeOf, withCluster } from "./flags.js";
import { printLine } from "./terminal.js";

export interface PauseFlags extends CommonFlags {
  for?: string;
}

async function setPause(flags: PauseFlags, pauseAt: (now: Timestamp) => Pause | undefined): Promise<number> {
  const namespaces = scopeOf(flags).only;
  const stateNamespace = flags.stateNamespace ?? (await loadConfig(flags.config)).remediation.stateNamespace;
  await withCluster(flags, (cluster) => changePause(cluster, { pauseAt, namespaces, stateNamespace }, printLine));
  return 0;
}

export async function pause(flags: PauseFlags): Promise<number> {
  const length = flags.for === undefined ? undefined : parseDuration(flags.for);
  if (flags.for !== undefined && !length) {
    throw new UserError(`--for: "${flags.for}" is not a duration such as 30m or 2h`);
  }
  return setPause(flags, (now) => ({ since: now, until: length && now + length, by: localUser() }));
}

export async function resume(flags: PauseFlags): Promise<number> {
  return setPause(flags, () => undefined);
}
