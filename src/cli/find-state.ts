import { userInfo } from "node:os";
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import type { Config } from "../config/config.js";
import { messageOf, UserError } from "../model/errors.js";
import type { Timestamp } from "../model/time.js";
import { type ClusterKeeper, findKeepers } from "../remediation/keeper.js";
import { type Ledger, pauseInForce } from "../remediation/ledger.js";

export interface StateFlags {
  stateNamespace?: string;
}

/** The state of every enforcing exporter: in the namespace that the user named, else anywhere. */
export async function findState(cluster: Cluster, flags: StateFlags, config: Config): Promise<ClusterKeeper[]> {
  const namespace = flags.stateNamespace ?? config.remediation.stateNamespace;
  try {
    return await findKeepers(cluster, namespace);
  } catch (error) {
    if (namespace !== undefined || !hasStatus(error, 403)) throw error;
    throw new UserError(`${error.message}; name the exporter's namespace with --state-namespace`);
  }
}

/** A pause or a brake in any one of them holds. */
export async function readTogether(keepers: readonly ClusterKeeper[], now: Timestamp): Promise<Ledger> {
  const ledgers = await Promise.all(keepers.map((keeper) => keeper.read())).catch((error) => {
    throw new UserError(
      `${messageOf(error)}; if that is not the exporter's, name its namespace with --state-namespace`,
    );
  });
  return {
    spends: ledgers.flatMap(({ spends }) => spends),
    streaks: ledgers.flatMap(({ streaks }) => streaks),
    pause: ledgers.map((ledger) => pauseInForce(ledger, now)).find(Boolean),
  };
}

export function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no name.
    return "someone";
  }
}
