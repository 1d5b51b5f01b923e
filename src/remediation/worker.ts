import { setImmediate as nextTurn } from "node:timers/promises";
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { readPhaseLock, warningAbout } from "../cluster/phase-lock.js";
import { modeIn } from "../config/remediation.js";
import { messageOf } from "../model/errors.js";
import type { Log } from "../model/log.js";
import { keyOf, type Pod } from "../model/objects.js";
import type { Hint, Refusal, RemediationStatus, Result } from "../model/remediation.js";
import type { OwnerTable } from "../state/owners.js";
import type { Store } from "../state/store.js";
import { actionNamed } from "./actions/index.js";
import { AuditLog, type Counters, MAX_RECENT } from "./audit.js";
import { Fairness, remainingIn } from "./budget.js";
import { type Candidate, targetOf } from "./candidate.js";
import { readHistory, reportsIn } from "./history.js";
import { FailureBackoff, InFlight } from "./no-effect.js";
import { NodeHolds } from "./node-holds.js";
import { attempt, type RemediationContext, resultOf } from "./pipeline.js";
import { reassess, refusalOf } from "./preflight.js";
import { type Pass, Queue } from "./queue.js";
import { Reader, type Reading } from "./read.js";
import { Resumer } from "./resume.js";
import {
  ConfigMapStore,
  EMPTY_STATE,
  EVERYWHERE,
  pauseIn,
  pausesInForce,
  privateStore,
  type SharedState,
  type StateStore,
} from "./state-store.js";
import { Waves } from "./waves.js";

export interface WorkerOptions {
  /** Undefined when serving a dump, where every run is dry. */
  cluster: Cluster | undefined;
  store: Store;
  owners: OwnerTable;
  counters: Counters;
  webhookOpen: boolean;
  log: Log;
  signal: AbortSignal;
  hardStopSignal: AbortSignal;
}

/** Enforcing and the dry run take the same path, each with a budget of its own. */
interface WorkerContext extends RemediationContext {
  fairness: Fairness;
  /** The state as it was last read, for metrics and for guards that can refuse without a request. */
  lastState: SharedState | undefined;
  complaint?: string | undefined;
}

/** These hold for all of an owner's pods alike. */
const ENDS_THE_PASS: readonly Refusal["guard"][] = ["paused", "budget"];

/** Works through the passes that alerts ask for, one pod at a time and owner by owner in turn. */
export class Worker {
  readonly holds: NodeHolds | undefined;
  private readonly queue = new Queue();
  private readonly inFlight = new InFlight();
  private readonly backoff = new FailureBackoff();
  private readonly audit: AuditLog;
  private readonly resumer: Resumer;
  private readonly enforcing: WorkerContext | undefined;
  private readonly dryRun: WorkerContext;
  private phaseLock: "installed" | "absent" | "unknown" | undefined;
  private running: Promise<void> | undefined;

  constructor(private readonly options: WorkerOptions) {
    const { cluster, store, counters, log, signal } = options;
    const { mode, stateNamespace, nodeHold } = store.config.remediation;
    const shared = cluster && new ConfigMapStore(cluster, stateNamespace ?? cluster.ownNamespace ?? "default");
    this.audit = new AuditLog(log, store.clock, counters);
    this.resumer = new Resumer(store);
    this.holds = cluster && new NodeHolds(cluster, log);
    // A dry run must work under an account that may not read the state.
    const readShared = async (): Promise<SharedState> =>
      shared?.read().catch((error) => (hasStatus(error, 403) ? EMPTY_STATE : Promise.reject(error))) ?? EMPTY_STATE;
    this.dryRun = this.contextWith(privateStore(readShared), undefined);
    if (mode !== "enforce" || !cluster || !shared || !this.holds) return;
    const waves = new Waves(this.holds, nodeHold.maxPercent, store.clock, signal, () => this.running !== undefined);
    this.enforcing = this.contextWith(shared, { cluster, waves });
    log.info({}, `the budget and the pause are kept in ${shared.where}`);
  }

  status(): RemediationStatus {
    const { config, clock } = this.options.store;
    const { mode, enforceNamespaces, budget } = config.remediation;
    const state = (this.enforcing ?? this.dryRun).lastState;
    return {
      mode,
      enforceNamespaces,
      pause: state && pauseIn(state, EVERYWHERE, clock()),
      pausedNamespaces: state && new Map(pausesInForce(state, clock()).filter(([name]) => name !== EVERYWHERE)),
      webhookOpen: this.options.webhookOpen,
      lastTry: (pod) => this.audit.lastTry(pod),
      budgetRemaining: state && remainingIn(state, budget, clock()),
      heldNodes: this.holds?.list(),
      phaseLock:
        this.phaseLock === undefined || this.phaseLock === "unknown" ? undefined : this.phaseLock === "installed",
      recent: this.audit.recent,
    };
  }

  /** Fills the list of recent actions from the evidence folder, so that it outlasts a restart. */
  async recallHistory(): Promise<void> {
    const { store, log } = this.options;
    const folder = store.config.remediation.evidence?.directory;
    const warn = (message: string): void => log.warn({}, message);
    const entries = folder && (await readHistory(folder, 0, warn, MAX_RECENT).catch((error) => warn(messageOf(error))));
    if (entries) this.audit.recent.push(...reportsIn(entries));
  }

  /** Takes the alerts of one webhook request. It returns at once, with false if the queue is full. */
  offer(hints: readonly Hint[]): boolean {
    if (this.options.store.config.remediation.mode === "disabled") return true;
    this.options.log.debug({ alerts: hints.length }, "alerts received");
    const accepted = this.queue.offer(hints);
    this.running ??= this.run().finally(() => {
      this.running = undefined;
    });
    return accepted;
  }

  /** Finishes the completions that were begun and left. To be called after each sweep. */
  resume(): void {
    const context = this.enforcing;
    if (!context) return;
    this.resumer.lookForWork((candidate, ours) => {
      const target = targetOf(candidate);
      if (this.inFlight.has(target)) return undefined;
      const followed = resultOf(attempt(candidate, { by: "resume" }, context)).then((result) => {
        if (result.is === "refused" && result.refusal.guard !== "changed")
          this.audit.refused(candidate, result.refusal);
        if (result.is !== "ended") return false;
        if (ours || result.outcome === "failed" || result.outcome === "blocked") this.audit.ended(candidate, result);
        return true;
      });
      this.inFlight.add(target, candidate.finding.object.namespace, followed.then(), true);
      return followed;
    });
  }

  /** Rereads the shared state, and tells of standing refusals. To be called every few seconds. */
  async refresh(): Promise<void> {
    const { store } = this.options;
    if (store.config.remediation.mode === "disabled") return;
    this.audit.review(store);
    await this.refreshState();
  }

  async releaseNodes(): Promise<void> {
    await this.enforcing?.writer?.waves.holds.sweep();
  }

  /** Warns when the phase lock is missing, or cannot be seen, where it would matter. */
  async checkPhaseLock(): Promise<void> {
    const { cluster, store, log } = this.options;
    const lock = cluster && (await readPhaseLock(cluster));
    const matters = this.enforcing && store.config.remediation.actions.some((name) => actionNamed(name).setsPhase);
    const warning = matters && lock && lock.is !== this.phaseLock && warningAbout(lock);
    if (warning) log.warn({}, warning);
    this.phaseLock = lock?.is;
  }

  /** Resolves, once the signal has aborted, when no write is in flight and no node is held needlessly. */
  async stopped(): Promise<void> {
    await this.running;
    await this.inFlight.allEnded();
    await this.enforcing?.writer?.waves.allEnded();
  }

  private contextWith(state: StateStore, writer: RemediationContext["writer"]): WorkerContext {
    const { cluster, store, log, signal, hardStopSignal } = this.options;
    const { config, clock } = store;
    const fairness = new Fairness(config.remediation.budget);
    const remember = (current: SharedState): SharedState => {
      context.lastState = current;
      context.complaint = undefined;
      return current;
    };
    const context: WorkerContext = {
      isEnforced: writer && config.remediation.isEnforced,
      ...{ config, clock, writer, fairness, log, signal, hardStopSignal, lastState: undefined },
      state: { read: () => state.read().then(remember), update: (change) => state.update(change).then(remember) },
      reader: cluster
        ? new Reader(cluster, config, writer ? "check" : "assume")
        : {
            read: async (pod) => this.recall(pod),
            withEvents: async (reading) => reading,
            readNode: async () => undefined,
          },
      whyStale: () => store.freshness.whyStale(),
      whyOverBudget: (...question) => fairness.whyNot(...question),
    };
    return context;
  }

  private async refreshState(): Promise<void> {
    const { enforceNamespaces, enforceNamespaceSelector, rules } = this.options.store.config.remediation;
    const usesDryRun =
      !this.enforcing || enforceNamespaces || enforceNamespaceSelector || rules.some(({ dryRun }) => dryRun);
    for (const context of [this.enforcing, usesDryRun ? this.dryRun : undefined]) {
      await context?.state
        .update((state) => state)
        .catch((error) => {
          if (context.complaint !== messageOf(error))
            context.log.warn({}, `no action until the budget can be read: ${messageOf(error)}`);
          context.complaint = messageOf(error);
          context.lastState = undefined;
        });
    }
  }

  private recall(pod: Pod): Reading {
    return { situation: this.options.store.situationOf(pod), manifest: undefined, events: [], gaps: [] };
  }

  private contextFor(namespace: string, dryRun = false): WorkerContext {
    const { config, namespaces } = this.options.store;
    const enforced = modeIn(config.remediation, namespace, namespaces.get(namespace)?.labels, { dryRun }) === "enforce";
    return (enforced ? this.enforcing : undefined) ?? this.dryRun;
  }

  private async run(): Promise<void> {
    const { store, owners, signal, log } = this.options;
    while (!signal.aborted) {
      await nextTurn();
      try {
        if (this.queue.hasHints) {
          await this.refreshState();
          this.queue.openPasses(store.findings(), (finding) => owners.labelOf(finding));
        }
        const pass = this.queue.next((each) => this.contextFor(each.namespace).fairness.lastTurnOf(each.owner));
        if (pass) await this.advance(pass);
        else if (!this.queue.hasHints) return;
      } catch (error) {
        log.error({ error: messageOf(error) }, "a remediation pass broke off; the next alert starts another");
        this.queue.clear();
        return;
      }
    }
  }

  /** What the guards say from memory. It can only refuse, which spares the API server the reads for a certain no. */
  private foreseeRefusal(candidate: Candidate, context: WorkerContext): Refusal | undefined {
    const { object: pod } = candidate.finding;
    const inVain =
      this.backoff.whyWaiting(targetOf(candidate), context.clock()) ?? this.inFlight.whyCrowded(pod.namespace);
    if (inVain) return { guard: "no-effect", why: inVain };
    const reading = this.recall(pod);
    const proposal = reassess(candidate, reading, context);
    return "guard" in proposal ? proposal : refusalOf(proposal, reading, context.lastState ?? EMPTY_STATE, context);
  }

  /** Takes the next pod of one pass through the pipeline. */
  private async advance(pass: Pass): Promise<void> {
    const candidate = pass.candidates.pop();
    if (!candidate) return this.queue.close(pass);
    const context = this.contextFor(pass.namespace, candidate.dryRun);
    const target = targetOf(candidate);
    // A dry run counts each pod once. A label may since have made the namespace an enforced one.
    if (this.inFlight.has(target) || (context === this.dryRun && this.audit.hadDryRun(candidate))) return;

    await this.inFlight.freeSlot();
    const refusal = this.foreseeRefusal(candidate, context);
    const begun = refusal
      ? ({ is: "refused", refusal } as const)
      : await attempt(candidate, { by: "alert", alert: pass.alert }, context);
    if (begun.is === "pending" || (begun.is === "ended" && begun.spent))
      context.fairness.served(pass.owner, context.clock());
    if (begun.is === "pending") {
      const told = begun.result.then((result) => this.tell(candidate, result));
      return this.inFlight.add(target, pass.namespace, told, begun.inWave);
    }
    this.tell(candidate, begun);
    if (begun.is === "refused" && ENDS_THE_PASS.includes(begun.refusal.guard))
      this.endPass(pass, begun.refusal, context);
  }

  private tell(candidate: Candidate, result: Result): void {
    if (result.is === "refused") this.audit.refused(candidate, result.refusal);
    if (result.is === "skipped")
      this.options.log.debug({ pod: keyOf(candidate.finding.object) }, "left to the next alert");
    if (result.is !== "ended") return;
    if (result.outcome === "failed" && result.spent) this.backoff.note(targetOf(candidate), this.options.store.clock());
    this.audit.ended(candidate, result);
  }

  private endPass(pass: Pass, refusal: Refusal, context: WorkerContext): void {
    // A rule that is a dry run has a budget of its own, so its refusal says nothing of the owner's other pods.
    if (context !== this.contextFor(pass.namespace)) return;
    if (refusal.guard === "budget")
      context.fairness.leftWaiting(pass.owner, pass.candidates.length + 1, context.clock());
    for (const other of pass.candidates) {
      const known =
        this.audit.hasRefused(other, refusal.guard) || (context === this.dryRun && this.audit.hadDryRun(other));
      if (known || this.inFlight.has(targetOf(other))) continue;
      this.audit.refused(other, this.foreseeRefusal(other, context) ?? refusal);
    }
    this.queue.close(pass);
  }
}
