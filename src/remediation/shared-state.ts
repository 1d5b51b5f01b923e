import type { Cluster } from "../cluster/cluster.js";
import { ApiError } from "../cluster/errors.js";
import type { RemediationConfig } from "../config/remediation.js";
import { messageOf } from "../model/errors.js";
import type { Log } from "../model/log.js";
import { clusterKeeper, type Keeper, privateKeeper } from "./keeper.js";
import { EMPTY_LEDGER, type Ledger } from "./ledger.js";

/** A keeper that remembers its last answer, for metrics and for guards that can refuse without a request. */
export interface RememberingKeeper extends Keeper {
  /** Undefined while it cannot be read. */
  readonly last: Ledger | undefined;
  refresh(): Promise<void>;
}

function remembering(keeper: Keeper, refreshWith: () => Promise<Ledger>, log: Log): RememberingKeeper {
  let last: Ledger | undefined;
  let complaint: string | undefined;
  const note = (ledger: Ledger): Ledger => {
    last = ledger;
    complaint = undefined;
    return ledger;
  };
  return {
    get last() {
      return last;
    },
    read: () => keeper.read().then(note),
    update: (change) => keeper.update(change).then(note),
    refresh: async () => {
      try {
        note(await refreshWith());
      } catch (error) {
        last = undefined;
        if (complaint !== messageOf(error)) log.warn({}, `no action until the budget can be read: ${messageOf(error)}`);
        complaint = messageOf(error);
      }
    },
  };
}

/** The budget that is enforced, if any is, and the one that a dry run keeps to itself. */
export function keepersFor(
  cluster: Cluster | undefined,
  { mode, stateNamespace }: RemediationConfig,
  log: Log,
): { enforced: RememberingKeeper | undefined; rehearsed: RememberingKeeper } {
  const shared = cluster && clusterKeeper(cluster, stateNamespace ?? cluster.ownNamespace ?? "default");
  const rehearsal = privateKeeper(async () => {
    try {
      return (await shared?.read()) ?? EMPTY_LEDGER;
    } catch (error) {
      // A dry run must work under an account that can read only pods, Jobs and namespaces.
      if (error instanceof ApiError && error.status === 403) return EMPTY_LEDGER;
      throw error;
    }
  });
  if (shared && mode === "enforce") log.info({}, `the budget and the pause are kept in ${shared.where}`);
  return {
    enforced: shared && mode === "enforce" ? remembering(shared, shared.establish, log) : undefined,
    rehearsed: remembering(rehearsal, rehearsal.read, log),
  };
}
