// Remediation in the exporter: which pods enter the work queue, and what it shows of itself.
import { pause } from "../cluster/backoff.js";
import type { Cluster } from "../cluster/cluster.js";
import { readPhaseLock, TO_INSTALL_PHASE_LOCK } from "../cluster/phase-lock.js";
import { modeIn } from "../config/remediation.js";
import { messageOf } from "../model/errors.js";
import type { Trigger } from "../model/evidence.js";
import { inScope, type Scope } from "../model/feed.js";
import { OTHER_OWNER, type Owner } from "../model/finding.js";
import type { Log } from "../model/log.js";
import { DEFAULT_NAMESPACE } from "../model/names.js";
import { keyOf, type Pod } from "../model/objects.js";
import type { Hint, PlannedFinding, Refusal, RemediationStatus, Result } from "../model/remediation.js";
import { EVERYWHERE, pauseIn, pausesInForce } from "../model/shared-state.js";
import { teamOf } from "../model/team.js";
import { type Duration, MINUTE, SECOND, type Timestamp } from "../model/time.js";
import { completePod, type Planned, podIdOf } from "../policy/actions.js";
import { entriesInWindow, remainingIn, whyOverBudget } from "../policy/budget.js";
import { nextStep, showsCompletion } from "../policy/completion.js";
import { whyPaused } from "../policy/guards.js";
import { plannedOf } from "../policy/plan.js";
import { entryIn } from "../state/maps.js";
import type { OwnerTable } from "../state/owners.js";
import type { Store } from "../state/store.js";
import { TAKEOVER_DELAY } from "./attempt.js";
import { AuditLog, type Counters, MAX_RECENT } from "./audit.js";
import { completionOf, reassess, refusalOf } from "./check.js";
import { readHistory, reportsIn } from "./history.js";
import { itemOf, type Limits, MAX_WORKERS, type WorkItem, WorkQueue } from "./queue.js";
import { Reader, type Reading } from "./read.js";
import { type Environment, Reconciler } from "./reconcile.js";
import { Reservations } from "./reservations.js";
import { ConfigMapStore, PrivateStore, type StateStore } from "./state-store.js";

/** A little over two of Alertmanager's repeats, so one may be lost. A silence takes effect within this time. */
export const ARMED_FOR: Duration = 150 * SECOND;
export const MAX_ARMED_OWNERS = 50_000;
const REVIEW_INTERVAL: Duration = 10 * SECOND;

export interface ControllerOptions {
  /** Undefined when serving a dump, where every run is dry. */
  cluster: Cluster | undefined;
  store: Store;
  scope: Scope;
  owners: OwnerTable;
  counters: Counters;
  webhookOpen: boolean;
  log: Log;
  signal: AbortSignal;
}

function armingKeyOf(condition: string, namespace: string, { kind, name }: Owner): string {
  // Whatever kind an alert gives the folded owners, it means them all.
  return [condition, namespace, name === OTHER_OWNER.name ? "" : kind, name].join("\0");
}

export class Controller {
  private readonly armed = new Map<string, { alert: Hint["alert"]; until: Timestamp }>();
  private readonly queue: WorkQueue;
  private readonly audit: AuditLog;
  private readonly shared: ConfigMapStore | undefined;
  private readonly reservations: Reservations | undefined;
  /** Enforcing and the dry run take the same path, each with a budget of its own. */
  private readonly enforcing: Reconciler | undefined;
  private readonly dryRun: Reconciler;
  private alertsCame = false;
  private repairs = 0;
  private phaseLock: boolean | undefined;
  private lockRefusedAt: Timestamp = 0;

  constructor(private readonly options: ControllerOptions) {
    const { cluster, store, counters, log, signal } = options;
    const { mode, stateNamespace, nodeHold } = store.config.remediation;
    const home = stateNamespace ?? cluster?.ownNamespace ?? DEFAULT_NAMESPACE;
    this.audit = new AuditLog(log, store.clock, counters, (name) => teamOf(store.namespaces.get(name), store.config));
    this.shared = cluster && new ConfigMapStore(cluster, home, { keeps: mode === "enforce" });
    this.reservations = cluster && new Reservations(cluster, nodeHold);
    this.dryRun = this.reconcilerWith(new PrivateStore(this.shared ? [this.shared] : [], store.clock), undefined);
    if (mode === "enforce" && cluster && this.shared && this.reservations)
      this.enforcing = this.reconcilerWith(this.shared, { cluster, reservations: this.reservations });
    this.queue = new WorkQueue({
      reconcile: (item) => this.reconcile(item),
      isUnderWay: (item) => this.enforcing?.isUnderWay(item) ?? false,
      reservationsFor: (planned) =>
        planned.action.setsPhase ? this.reconcilerFor(planned).environment.writer?.reservations : undefined,
      limits: () => this.limits(),
      onWait: (planned, refusal) => this.audit.note(planned, { is: "refused", ...refusal }),
      signal,
    });
    if (mode !== "disabled") store.onPodAssessed = (pod, planned) => this.consider(pod, planned);
  }

  status(): RemediationStatus {
    const { config, clock } = this.options.store;
    const { mode, trigger, enforceNamespaces, budget } = config.remediation;
    const { known } = (this.enforcing ?? this.dryRun).environment.state;
    return {
      ...{ mode, trigger, enforceNamespaces },
      pause: pauseIn(known, EVERYWHERE, clock()),
      pausedNamespaces: new Map(pausesInForce(known, clock()).filter(([name]) => name !== EVERYWHERE)),
      webhookOpen: this.options.webhookOpen,
      lastTry: (pod) => this.audit.lastTry(pod),
      budgetRemaining: mode === "disabled" || this.shared?.problem ? undefined : remainingIn(known, budget, clock()),
      heldNodes: this.reservations?.heldNodes(),
      phaseLock: clock() - this.lockRefusedAt < 2 * MINUTE ? false : this.phaseLock,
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

  /** Arms the owners that one webhook request names. It returns at once, with false if too many are armed. */
  offer(hints: readonly Hint[]): boolean {
    const { store, log } = this.options;
    if (store.config.remediation.mode === "disabled") return true;
    log.debug({ alerts: hints.length }, "alerts received");
    this.alertsCame ||= hints.length > 0;
    for (const { condition, namespace, owner, alert } of hints) {
      const key = armingKeyOf(condition, namespace, owner);
      if (this.armed.size >= MAX_ARMED_OWNERS && !this.armed.has(key)) return false;
      this.armed.set(key, { alert, until: performance.now() + ARMED_FOR });
    }
    return true;
  }

  /** To be called for each watch event of a pod, so that an action's effect is seen at once. */
  podChanged(pod: Pod): void {
    const item = this.queue.get(podIdOf(pod));
    if (item && this.enforcing?.hasBegun(item)) this.queue.add(item);
  }

  /** To be called after each sweep. */
  dispatch(): void {
    if (this.alertsCame && this.options.store.ready) {
      this.alertsCame = false;
      this.enqueueDue(true);
    }
    this.queue.dispatch();
  }

  /** Runs its watches and its chores until the signal aborts. */
  async run(): Promise<void> {
    const { store, scope, log, signal } = this.options;
    const { mode, trigger, actions } = store.config.remediation;
    const completes = this.enforcing !== undefined && actions.includes(completePod.name);
    if (this.enforcing) log.info({}, `the budget and the pause are kept in ${this.shared?.where}`);
    if (this.enforcing && trigger === "alert" && !this.options.webhookOpen)
      log.warn(
        {},
        "the mode is enforce, but nothing can trigger an action: give --webhook-token-file, or set remediation.trigger: watch",
      );
    const every = async (interval: () => Duration, work: () => unknown): Promise<void> => {
      for (; !signal.aborted; await pause(interval(), signal)) await work();
    };
    await Promise.all([
      (completes || !scope.only) &&
        this.reservations?.follow(
          signal,
          ({ heldPod }, inherited) => {
            if (!completes || !inScope(scope, heldPod.namespace) || this.enforcing?.hasBegun(heldPod)) return;
            const item = this.queue.get(heldPod.uid) ?? { ...heldPod, trigger: { by: "resume" } };
            this.queue.add(item, inherited ? 0 : TAKEOVER_DELAY);
          },
          (why) => log[completes ? "warn" : "debug"]({}, `cannot follow reservations: ${why}`),
        ),
      mode !== "disabled" && this.shared?.follow(signal, log),
      mode !== "disabled" &&
        every(
          () => REVIEW_INTERVAL,
          () => this.review(),
        ),
      every(
        () => MINUTE,
        () => Promise.all([this.lookForPhaseLock(completes), completes && this.reservations?.countNodes()]),
      ),
    ]);
  }

  /** Resolves once no action of ours is under way. */
  async stopped(deadline: AbortSignal): Promise<void> {
    while (!deadline.aborted && !this.queue.isIdle((item) => this.enforcing?.hasBegun(item) ?? false)) await pause(50);
  }

  private reconcilerWith(state: StateStore, writer: Environment["writer"]): Reconciler {
    const { cluster, store, log, signal } = this.options;
    const { config, clock } = store;
    const fromMemory: Environment["reader"] = {
      read: async (name) => this.recall(store.findingOfPod(keyOf(name))?.finding.object as Pod),
      withEvents: async (reading) => reading,
    };
    return new Reconciler({
      ...{ config, clock, state, writer, log, signal, budgeted: true, retries: true },
      reader: cluster ? new Reader(cluster, config, writer?.reservations ?? "assume") : fromMemory,
      isEnforced:
        writer &&
        (({ situation: { pod, namespace } }) => config.remediation.isEnforced(pod.namespace, namespace?.labels)),
      whyStale: () => store.freshness.whyStale(),
      report: (planned, result) => this.report(planned, result),
    });
  }

  private report(planned: Planned, result: Result): void {
    if (result.is === "refused" && result.guard === "phase-lock") this.lockRefusedAt = this.options.store.clock();
    this.audit.note(planned, result);
  }

  private recall(pod: Pod): Reading {
    return { situation: this.options.store.situationOf(pod), manifest: undefined, gaps: [] };
  }

  private reconcilerFor({ finding, remedy }: Pick<Planned, "finding" | "remedy">): Reconciler {
    const { config, namespaces } = this.options.store;
    const { namespace } = finding.object;
    const enforced = modeIn(config.remediation, namespace, namespaces.get(namespace)?.labels, remedy) === "enforce";
    return (enforced ? this.enforcing : undefined) ?? this.dryRun;
  }

  private triggerFor({ finding }: PlannedFinding): Trigger | undefined {
    const { store, owners } = this.options;
    if (store.config.remediation.trigger === "watch") return { by: "watch" };
    if (this.armed.size === 0) return undefined;
    const alertFor = (owner: Owner): Hint["alert"] | undefined => {
      const arming = this.armed.get(armingKeyOf(finding.condition, finding.object.namespace, owner));
      return arming && performance.now() < arming.until ? arming.alert : undefined;
    };
    const alert = alertFor(finding.owner) ?? (alertFor(OTHER_OWNER) && alertFor(owners.labelOf(finding)));
    return alert && { by: "alert", alert };
  }

  /** The work for a finding whose action is due and whose owner is armed. A dry run counts each pod once. */
  private dueItemOf(found: PlannedFinding | undefined): WorkItem | undefined {
    const trigger = found?.due && this.triggerFor(found);
    const planned = trigger && plannedOf(found);
    if (!planned || (this.reconcilerFor(planned) === this.dryRun && this.audit.hadDryRun(planned))) return undefined;
    return itemOf(planned, trigger);
  }

  /** A pod is assessed again whenever its Job changes, which is no reason to cut its backoff short. */
  private consider(pod: Pod, found: PlannedFinding | undefined): void {
    const known = this.queue.get(podIdOf(pod));
    if (known && (known.planned?.finding.object.resourceVersion === pod.resourceVersion || !known.planned)) return;
    const item = this.dueItemOf(found) ?? (known ? undefined : this.repairOf(pod));
    if (item) this.queue.add(item);
  }

  /** The work for a completed pod whose phase has been overwritten. */
  private repairOf(pod: Pod): WorkItem | undefined {
    const { store } = this.options;
    const proposal = showsCompletion(pod) ? completionOf(store.situationOf(pod), store.config) : undefined;
    if (!proposal?.wanted || this.reconcilerFor(proposal) !== this.enforcing) return undefined;
    const step = nextStep(pod, proposal.finding.reason);
    const { namespace, name, uid } = pod;
    return step === "patch" || step === "delete" ? { namespace, name, uid, trigger: { by: "resume" } } : undefined;
  }

  /** Oldest first. An alert also makes a refused pod try again at once. */
  private enqueueDue(retry: boolean): void {
    const due: WorkItem[] = [];
    for (const found of this.options.store.findings()) {
      const item = this.dueItemOf(found);
      if (item && (!this.queue.get(podIdOf(item)) || (retry && !this.enforcing?.isUnderWay(item)))) due.push(item);
    }
    const sinceOf = ({ planned }: WorkItem): Timestamp => planned?.finding.since ?? 0;
    for (const item of due.sort((a, b) => sinceOf(a) - sinceOf(b))) this.queue.add(item);
  }

  private async reconcile(queued: WorkItem): Promise<Duration | undefined> {
    const { store, signal } = this.options;
    // What is under way goes on, but nothing new may begin without its trigger and its turn.
    if (this.enforcing?.isUnderWay(queued)) return this.enforcing.reconcile({ ...queued, planned: undefined });
    const found = store.findingOfPod(keyOf(queued));
    const item = this.dueItemOf(found?.finding.object.uid === queued.uid ? found : undefined);
    if (signal.aborted) return undefined;
    if (!queued.planned) return this.repair(queued);
    if (!item?.planned) return undefined;
    // Ask the guards from memory first, so that a pod which they refuse costs the API server no reads.
    const { environment } = this.reconcilerFor(item.planned);
    const reading = this.recall(item.planned.finding.object);
    const proposal = reassess(item.planned, reading, store.config, store.clock());
    const refusal = "guard" in proposal ? proposal : refusalOf(proposal, reading, environment.state.known, environment);
    if (!refusal) return this.reconcilerFor(item.planned).reconcile(item);
    this.report(item.planned, { is: "refused", ...refusal });
    return REVIEW_INTERVAL;
  }

  /** A repair waits for no turn, but a tenant can forge the need for any number of them. */
  private async repair(item: WorkItem): Promise<Duration | undefined> {
    if (!this.enforcing) return undefined;
    if (this.repairs >= MAX_WORKERS) return SECOND;
    this.repairs++;
    return this.enforcing.reconcile(item).finally(() => this.repairs--);
  }

  private limits(): Limits {
    const { config, clock, freshness } = this.options.store;
    const { budget } = config.remediation;
    const now = clock();
    const entriesOf = (each: Reconciler | undefined) =>
      each ? entriesInWindow(each.environment.state.known, budget, now) : [];
    const [enforced, tried] = [entriesOf(this.enforcing), entriesOf(this.dryRun)];
    const spent = new Map<string, number>();
    for (const { owner } of [...enforced, ...tried]) spent.set(owner, (spent.get(owner) ?? 0) + 1);
    const stale = freshness.whyStale() ?? this.shared?.problem;
    const askFor = (planned: Planned): Refusal | undefined => {
      const reconciler = this.reconcilerFor(planned);
      const { object, condition } = planned.finding;
      const paused = whyPaused(pauseIn(reconciler.environment.state.known, object.namespace, now));
      const over = whyOverBudget(
        budget.actions - (reconciler === this.dryRun ? tried : enforced).length,
        budget,
        condition,
      );
      if (paused) return { guard: "paused", why: paused };
      if (stale) return { guard: "stale-data", why: stale };
      return over === undefined ? undefined : { guard: "budget", why: over };
    };
    // Thousands of owners can be waiting, and those of one namespace mostly get the same answer.
    const answers = new Map<string, { refusal: Refusal | undefined }>();
    const whyWait = (planned: Planned): Refusal | undefined => {
      const key = `${planned.finding.object.namespace} ${planned.finding.condition} ${planned.remedy.dryRun}`;
      return entryIn(answers, key, () => ({ refusal: askFor(planned) })).refusal;
    };
    // More workers than actions left would race for them, and owners would lose their turns.
    const left = budget.actions - (this.enforcing ? enforced : tried).length;
    return { workers: Math.min(Math.max(left, 1), MAX_WORKERS), spent, whyWait };
  }

  /** Tells of standing refusals, and drops what has healed or expired. */
  private async review(): Promise<void> {
    const { store, log } = this.options;
    for (const [key, { until }] of this.armed) if (until < performance.now()) this.armed.delete(key);
    const isQueued = (podId: string): boolean => this.queue.get(podId) !== undefined;
    this.audit.review(store, isQueued);
    this.queue.prune((item) => this.dueItemOf(store.findingOfPod(keyOf(item)))?.uid === item.uid);
    this.enqueueDue(false);
    for (const reconciler of [this.enforcing, this.dryRun]) reconciler?.backoff.forgetIdle(isQueued);
    if (this.enforcing && store.config.remediation.actions.includes(completePod.name))
      await this.reservations?.deleteExpired(log);
  }

  private async lookForPhaseLock(matters: boolean): Promise<void> {
    const { cluster, log } = this.options;
    const lock = cluster && (await readPhaseLock(cluster));
    if (matters && lock?.is === "absent" && this.phaseLock !== false)
      log.warn(
        {},
        `this cluster has no phase lock, so complete-pod is refused. To add it, run ${TO_INSTALL_PHASE_LOCK}`,
      );
    this.phaseLock = lock && lock.is !== "unknown" ? lock.is === "installed" : undefined;
  }
}
