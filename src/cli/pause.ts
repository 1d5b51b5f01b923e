import { loadConfig } from "../config/load.js";
import { UserError } from "../model/errors.js";
import { STATE_LABEL } from "../model/names.js";
import type { Pause } from "../model/remediation.js";
import { formatTimestamp, parseDuration, type Timestamp } from "../model/time.js";
import { findState, localUser, type StateFlags } from "./find-state.js";
import { type CommonFlags, withCluster } from "./flags.js";
import { print } from "./terminal.js";

export interface PauseFlags extends CommonFlags, StateFlags {
  for?: string;
}

function describe(pause: Pause | undefined): string {
  if (!pause) return "All remediation is resumed.";
  const end = pause.until === undefined ? "kube-limbo resume" : formatTimestamp(pause.until);
  return `All remediation is paused until ${end}. Actions already begun will finish.`;
}

async function setPause(flags: PauseFlags, pauseAt: (now: Timestamp) => Pause | undefined): Promise<number> {
  const config = await loadConfig(flags.config);
  return withCluster(flags, async (cluster) => {
    const keepers = await findState(cluster, flags, config);
    if (keepers.length === 0) {
      const namespace = flags.stateNamespace ?? config.remediation.stateNamespace;
      throw new UserError(
        `found no exporter state (a ConfigMap labelled ${STATE_LABEL}=true) in ${namespace ?? "any namespace"} ` +
          `of ${cluster.server}; only an exporter in enforce mode keeps one`,
      );
    }
    const pause = pauseAt(cluster.now());
    // One that cannot be written must not keep the others from pausing.
    const results = await Promise.allSettled(
      keepers.map(async (keeper) => {
        await keeper.setPause(pause);
        print([`${pause ? "Paused" : "Resumed"} ${keeper.where} on ${cluster.server}.`]);
      }),
    );
    for (const result of results) if (result.status === "rejected") throw result.reason;
    print([describe(pause)]);
    return 0;
  });
}

export async function pause(flags: PauseFlags): Promise<number> {
  const length = flags.for === undefined ? undefined : parseDuration(flags.for);
  if (flags.for !== undefined && !length)
    throw new UserError(`--for: "${flags.for}" is not a duration such as 30m or 2h`);
  return setPause(flags, (now) => ({ since: now, until: length && now + length, by: localUser() }));
}

export async function resume(flags: PauseFlags): Promise<number> {
  return setPause(flags, () => undefined);
}
