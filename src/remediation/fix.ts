import { setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Cluster } from "../cluster/cluster.js";
import type { Config } from "../config/config.js";
import { evidenceFolderOf } from "../config/remediation.js";
import type { Trigger } from "../model/evidence.js";
import type { Log } from "../model/log.js";
import type { GuardName, Result } from "../model/remediation.js";
import type { Duration } from "../model/time.js";
import { type Planned, podIdOf, targetOf } from "../policy/actions.js";
import { AuditLog } from "./audit.js";
import { checkWritable } from "./evidence-folder.js";
import { type ChosenConfig, userEvidenceFolder } from "./installed.js";
import { itemOf, WorkQueue } from "./queue.js";
import { Reader } from "./read.js";
import { type Environment, Reconciler } from "./reconcile.js";
import { Reservations } from "./reservations.js";
import { type ConfigMapStore, PrivateStore } from "./state-store.js";

const TICK: Duration = 50;
/** Expired reservations are deleted this often, since they count against a node's cap. */
const TICKS_A_SWEEP = 100;

/** These say that no action is wanted on the pod, or none yet. Any other refusal leaves a due action undone. */
const NOTHING_IS_DUE: readonly GuardName[] = [
  "changed",
  "unconfirmed",
  "protected-pod",
  "opted-out",
  "excluded-namespace",
  "not-allowed",
  "not-applicable",
  "not-due",
];

export interface Step {
  planned: Planned;
  result: Result;
  due: boolean;
}

export function isPlanned({ result }: Step): boolean {
  return result.is === "ended" && result.outcome === "dry-run";
}

export function leavesWorkUndone({ due, result }: Step): boolean {
  return result.is === "refused" && due && !NOTHING_IS_DUE.includes(result.guard);
}

/** The exporter's evidence folder is in its pod. A terminal keeps the evidence where its user can write. */
export async function withOwnEvidence({ config, installedIn }: ChosenConfig): Promise<Config> {
  const { evidence } = config.remediation;
  const own = (folder: typeof evidence): Config => ({
    ...config,
    remediation: { ...config.remediation, evidence: folder },
  });
  if (!evidence) return own({ ...evidenceFolderOf({ directory: userEvidenceFolder() }), unasked: true });
  const isHere = installedIn === undefined || existsSync(evidence.directory);
  const writable = await checkWritable(evidence.directory).then(
    () => true,
    () => false,
  );
  return isHere && writable ? config : own({ ...evidence, directory: userEvidenceFolder() });
}

/** Remediation by a person's own decision: neither the mode nor the budget applies, and every other guard does. */
export class Fix {
  private readonly reservations: Reservations;

  constructor(
    private readonly cluster: Cluster,
    private readonly config: Config,
    private readonly stores: readonly ConfigMapStore[],
    private readonly trigger: Trigger,
  ) {
    this.reservations = new Reservations(cluster, config.remediation.nodeHold);
  }

  /** Reconciles each pod as a dry run. Unless it `probes` the admission policies, it sends nothing but reads. */
  async plan(wanted: readonly Planned[], log: Log, probes: boolean): Promise<Step[]> {
    const { cluster, config } = this;
    const reader = new Reader(cluster, config, probes ? this.reservations : "look");
    const targets = new Set<string>();
    const steps: Step[] = [];
    for (const planned of wanted) {
      if (targets.has(targetOf(planned))) continue;
      const report = (_: Planned, result: Result): void => {
        steps.push({ planned, result, due: planned.remedy.dueAt <= cluster.now() });
        if (result.is === "ended") targets.add(targetOf(planned));
      };
      const reconciler = this.reconcilerWith({
        reader,
        report,
        log,
        writer: undefined,
        signal: new AbortController().signal,
      });
      if (planned.remedy.dryRun)
        report(planned, { is: "refused", guard: "not-allowed", why: "its rule has mode: dry-run" });
      else await reconciler.reconcile(itemOf(planned, this.trigger));
    }
    return steps;
  }

  /**
   * Acts, and tells of each result. After `signal` aborts no action begins, and those that have begun are finished.
   * Gives whether all took effect.
   */
  async carryOut(
    wanted: readonly Planned[],
    log: Log,
    signal: AbortSignal,
    tell: (planned: Planned, result?: Result) => void,
  ): Promise<boolean> {
    const { cluster, config, reservations } = this;
    const audit = new AuditLog(log, cluster.now);
    const results = new Map<string, Result>();
    const report = (planned: Planned, result: Result): void => {
      audit.note(planned, result);
      results.set(podIdOf(planned.finding.object), result);
      tell(planned, result);
    };
    const reader = new Reader(cluster, config, reservations);
    const reconciler = this.reconcilerWith({ reader, report, log, writer: { cluster, reservations }, signal });
    const queue = new WorkQueue({
      reconcile: (item) => reconciler.reconcile(item),
      isUnderWay: (item) => reconciler.isUnderWay(item),
      reservationsFor: ({ action }) => (action.setsPhase ? reservations : undefined),
      signal,
    });
    const done = new AbortController();
    setMaxListeners(0, done.signal);
    const completes = wanted.some(({ action }) => action.setsPhase);
    if (completes) await reservations.countNodes();
    const watching =
      completes &&
      reservations.follow(
        done.signal,
        () => undefined,
        () => undefined,
      );
    for (const planned of wanted) queue.add(itemOf(planned, this.trigger));
    let ticks = 0;
    do {
      if (++ticks % TICKS_A_SWEEP === 0) await reservations.deleteExpired(log);
      queue.dispatch();
      await sleep(TICK);
    } while (!queue.isIdle((item) => !signal.aborted || reconciler.hasBegun(item)));
    await reservations.deleteExpired(log);
    done.abort();
    await watching;

    const resultOf = ({ finding }: Planned): Result | undefined => results.get(podIdOf(finding.object));
    for (const planned of wanted) if (!resultOf(planned)) tell(planned);
    return wanted.map(resultOf).every((result) => result?.is === "ended" && ["done", "gone"].includes(result.outcome));
  }

  private reconcilerWith(parts: Pick<Environment, "reader" | "report" | "log" | "writer" | "signal">): Reconciler {
    const { cluster, config, stores } = this;
    const state = new PrivateStore(stores, cluster.now, true);
    return new Reconciler({
      ...parts,
      config,
      state,
      clock: cluster.now,
      budgeted: false,
      retries: false,
      whyStale: () => undefined,
    });
  }
}
