import { loadConfig } from "../config/load.js";
import { UserError } from "../model/errors.js";
import { parseDuration } from "../model/time.js";
import { changePause, type PauseRequest } from "../remediation/pause.js";
import { type CommonFlags, scopeOf, withCluster } from "./flags.js";
import { printLine } from "./terminal.js";

const MAX_REASON_LENGTH = 500;

export interface PauseFlags extends CommonFlags {
  for?: string;
  reason?: string;
  dryRun?: boolean;
}

async function setPause(flags: PauseFlags, pause: PauseRequest["pause"]): Promise<number> {
  const namespaces = scopeOf(flags).only;
  const stateNamespace = flags.stateNamespace ?? (await loadConfig(flags.config)).remediation.stateNamespace;
  const request = { pause, namespaces, stateNamespace, dryRun: flags.dryRun ?? false };
  await withCluster(flags, (cluster) => changePause(cluster, request, printLine));
  return 0;
}

export async function pause(flags: PauseFlags): Promise<number> {
  const length = flags.for === undefined ? undefined : parseDuration(flags.for);
  if (flags.for !== undefined && !length) {
    throw new UserError(`--for: "${flags.for}" is not a duration such as 30m or 2h`);
  }
  return setPause(flags, { length, reason: flags.reason?.slice(0, MAX_REASON_LENGTH) });
}

export async function resume(flags: PauseFlags): Promise<number> {
  return setPause(flags, undefined);
}
