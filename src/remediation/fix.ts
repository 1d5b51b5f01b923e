import { setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Cluster } from "../cluster/cluster.js";
import { readPhaseLock, warningAbout } from "../cluster/phase-lock.js";
import type { Config } from "../config/config.js";
import type { Trigger } from "../model/evidence.js";
import type { Log } from "../model/log.js";
import { jobRefOf } from "../model/objects.js";
import type { GuardName, Result } from "../model/remediation.js";
import { SECOND } from "../model/time.js";
import { AuditLog } from "./audit.js";
import { type Candidate, targetOf } from "./candidate.js";
import { checkWritable } from "./evidence-folder.js";
import { type ChosenConfig, userEvidenceFolder } from "./installed.js";
import { InFlight } from "./no-effect.js";
import { mayHoldNodes, NodeHolds } from "./node-holds.js";
import { attempt, type RemediationContext, resultOf } from "./pipeline.js";
import { Reader } from "./read.js";
import { privateStore, readTogether, type StateStore } from "./state-store.js";
import { Waves } from "./waves.js";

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
  candidate: Candidate;
  result: Result;
  due: boolean;
}

export function isPlanned({ result }: Step): boolean {
  return result.is === "ended" && result.outcome === "dry-run";
}

export function leavesWorkUndone({ due, result }: Step): boolean {
  return result.is === "refused" && due && !NOTHING_IS_DUE.includes(result.refusal.guard);
}

/** The exporter's evidence folder is in its pod. A terminal keeps the evidence where its user can write. */
export async function withOwnEvidence({ config, installedIn }: ChosenConfig): Promise<Config> {
  const { evidence } = config.remediation;
  if (!evidence) return config;
  const isHere = installedIn === undefined || existsSync(evidence.directory);
  const writable = await checkWritable(evidence.directory).then(
    () => true,
    () => false,
  );
  if (isHere && writable) return config;
  return {
    ...config,
    remediation: { ...config.remediation, evidence: { ...evidence, directory: userEvidenceFolder() } },
  };
}

/** Remediation by a person's own decision: neither the mode nor the budget applies, and every other guard does. */
export class Fix {
  constructor(
    private readonly cluster: Cluster,
    private readonly config: Config,
    private readonly stores: readonly StateStore[],
    private readonly trigger: Trigger,
  ) {}

  /** Takes each candidate through the pipeline as a dry run. */
  async plan(candidates: readonly Candidate[], log: Log): Promise<Step[]> {
    const context = this.contextWith(log, new AbortController().signal);
    const planned = new Set<string>();
    const steps: Step[] = [];
    for (const candidate of candidates) {
      if (planned.has(targetOf(candidate))) continue;
      const result: Result = candidate.dryRun
        ? { is: "refused", refusal: { guard: "not-allowed", why: "its rule has mode: dry-run" } }
        : await resultOf(attempt(candidate, this.trigger, context));
      if (result.is === "ended" && result.spent) planned.add(targetOf(candidate));
      steps.push({ candidate, result, due: (candidate.dueAt ?? 0) <= context.clock() });
    }
    return steps;
  }

  /**
   * Acts, tells of each result, and then sees off the holds that it found or took, so that it leaves no node closed.
   * After `signal` aborts no action begins, and those that have begun are finished. Gives whether all took effect.
   */
  async carryOut(
    candidates: readonly Candidate[],
    log: Log,
    signal: AbortSignal,
    tell: (step: Step) => void,
  ): Promise<boolean> {
    const { cluster, config } = this;
    const done = new AbortController();
    setMaxListeners(0, done.signal);
    const holds = new NodeHolds(cluster, log);
    if (await mayHoldNodes(cluster)) await new Promise<void>((listed) => void holds.follow(done.signal, listed));
    const sweeping = (async () => {
      while (!done.signal.aborted) await holds.sweep().then(() => sleep(SECOND / 4));
    })();
    const ours = new Map(holds.list()?.map(({ name, expiresAt }) => [name, expiresAt]));

    let gathering = true;
    const waves = new Waves(holds, config.remediation.nodeHold.maxPercent, cluster.now, signal, () => gathering);
    const context = { ...this.contextWith(log, done.signal), writer: { cluster, waves } };
    const audit = new AuditLog(log, context.clock);
    const inFlight = new InFlight();
    let undone = candidates.length;
    for (const candidate of candidates) {
      await inFlight.freeSlot();
      if (signal.aborted) break;
      const begun = await attempt(candidate, this.trigger, context);
      const told = resultOf(begun).then((result) => {
        if (result.is === "refused") audit.refused(candidate, result.refusal);
        if (result.is === "ended") audit.ended(candidate, result);
        if (result.is === "ended" && (result.outcome === "done" || result.outcome === "gone")) undone--;
        tell({ candidate, result, due: true });
      });
      inFlight.add(
        targetOf(candidate),
        candidate.finding.object.namespace,
        told,
        begun.is === "pending" && begun.inWave,
      );
    }
    gathering = false;
    await inFlight.allEnded();
    await waves.allEnded();

    const nodes = new Set(candidates.map(({ finding }) => finding.object.nodeName));
    for (const { name, expiresAt } of holds.list() ?? []) if (nodes.has(name)) ours.set(name, expiresAt);
    // A hold that outlasts its expiry cannot be removed, and the log has said why.
    const isPending = (): boolean | undefined =>
      holds
        .list()
        ?.some(({ name, expiresAt }) => ours.get(name) === expiresAt && cluster.now() < expiresAt + 5 * SECOND);
    while (!signal.aborted && isPending()) await sleep(SECOND / 4);
    done.abort();
    await sweeping;
    return undone === 0;
  }

  /** Only a Job can be made to run work twice by a phase that is taken back. */
  async phaseLockWarning(candidates: readonly Candidate[]): Promise<string | undefined> {
    const matters = candidates.some(({ action, finding }) => action.setsPhase && jobRefOf(finding.object));
    return matters ? warningAbout(await readPhaseLock(this.cluster)) : undefined;
  }

  private contextWith(log: Log, signal: AbortSignal): RemediationContext {
    const { cluster, config, stores } = this;
    return {
      ...{ config, log, signal, hardStopSignal: signal, writer: undefined },
      clock: () => cluster.now(),
      state: privateStore(() => readTogether(stores, cluster.now())),
      reader: new Reader(cluster, config, "check"),
      whyStale: () => undefined,
      whyOverBudget: () => undefined,
    };
  }
}
