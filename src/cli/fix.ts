import { setMaxListeners } from "node:events";
import type { Cluster } from "../cluster/cluster.js";
import type { Config } from "../config/config.js";
import { loadConfig } from "../config/load.js";
import { compileSelector } from "../config/selector.js";
import { messageOf, UserError } from "../model/errors.js";
import type { Trigger } from "../model/evidence.js";
import type { Log } from "../model/log.js";
import { keyOf } from "../model/objects.js";
import { counted } from "../model/text.js";
import type { Actor } from "../remediation/attempt.js";
import { candidateOf } from "../remediation/candidate.js";
import { type ClusterKeeper, privateKeeper } from "../remediation/keeper.js";
import { readAfresh } from "../remediation/read.js";
import { findState, localUser, readTogether, type StateFlags } from "./find-state.js";
import { carryOut, openAuditLog } from "./fix-act.js";
import { confirmed, showPlan, warnOfMissingLock } from "./fix-plan.js";
import { type CommonFlags, referenceOf, scopeOf, withCluster } from "./flags.js";
import { createLog } from "./log.js";
import { storeFromCluster } from "./snapshot.js";
import { print, warn } from "./terminal.js";

export interface FixFlags extends CommonFlags, StateFlags {
  selector?: string;
  dryRun?: boolean;
  yes?: boolean;
}

async function locateState(cluster: Cluster, flags: FixFlags, config: Config): Promise<ClusterKeeper[]> {
  try {
    const keepers = await findState(cluster, flags, config);
    const where = keepers.map((keeper) => keeper.where).join(", ") || "none found";
    print([`Cluster: ${cluster.server}`, `Exporter state: ${where}`, ""]);
    if (keepers.length > 0 && !flags.config) {
      warn("without --config this plan follows the defaults, not the exporter's exclusions, rules and evidence folder");
    }
    return keepers;
  } catch (error) {
    const complaint = `cannot see whether remediation is paused: ${messageOf(error)}`;
    if (!flags.dryRun) throw new UserError(complaint);
    warn(complaint);
    return [];
  }
}

/** A person's own decision: neither the mode nor the budget applies, and every other guard does. */
function actorFor(cluster: Cluster, config: Config, keepers: readonly ClusterKeeper[], log: Log): Actor {
  const signal = new AbortController().signal;
  setMaxListeners(0, signal);
  return {
    config,
    clock: () => cluster.now(),
    keeper: privateKeeper(() => readTogether(keepers, cluster.now())),
    whyStale: () => undefined,
    whyOverBudget: () => undefined,
    read: (pod) => readAfresh(cluster, config, pod),
    cluster: undefined,
    log,
    signal,
    lastCall: signal,
  };
}

export async function fix(text: string | undefined, flags: FixFlags): Promise<number> {
  const flagged = scopeOf(flags);
  const named = text === undefined ? undefined : referenceOf(text, flagged);
  if (named?.kind === "Job") throw new UserError("fix acts on pods: name one of the Job's, or use -l job-name=NAME");
  if (flags.yes && !flags.dryRun && !named && !flagged.only)
    throw new UserError("--yes needs -n NAMESPACE or a named pod");
  const scope = named ? { ...flagged, only: [named.namespace] } : flagged;
  const selects = compileSelector(flags.selector ?? "");
  const config = await loadConfig(flags.config);

  return withCluster(flags, async (cluster) => {
    const store = await storeFromCluster(cluster, { config, scope, clock: () => cluster.now() });
    if (named && !(await readAfresh(cluster, config, named))) throw new UserError(`there is no pod ${keyOf(named)}`);
    const keepers = await locateState(cluster, flags, config);
    const findings = [...store.findings()]
      .filter(({ finding: { object } }) => selects(object.labels) && (!named || object.name === named.name))
      .sort((a, b) => a.finding.since - b.finding.since);
    const candidates = findings.flatMap((planned) => candidateOf(planned) ?? []);
    const trigger: Trigger = { by: "fix", user: localUser() };
    const { cleared, paused } = await showPlan(
      candidates,
      trigger,
      actorFor(cluster, config, keepers, createLog("silent")),
    );
    await warnOfMissingLock(cluster, cleared);

    const left = findings.length - candidates.length;
    if (left > 0)
      print([`${counted(left, "finding")} with no action; kube-limbo scan lists them, and explain says why.`]);
    if (cleared.length === 0 || flags.dryRun) {
      print([
        cleared.length === 0
          ? "Nothing to do."
          : `Dry run: ${counted(cleared.length, "action")} planned, and nothing was changed.`,
      ]);
      return paused && !flags.dryRun ? 1 : 0;
    }
    if (!flags.yes && !(await confirmed(`Carry out ${counted(cleared.length, "action")}?`))) {
      print(["Nothing was changed."]);
      return 0;
    }
    const actor = { ...actorFor(cluster, config, keepers, openAuditLog()), cluster };
    return (await carryOut(cleared, trigger, actor)) ? 0 : 1;
  });
}
