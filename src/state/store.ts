import type { Config } from "../config/config.js";
import { gangOf } from "../detect/gang.js";
import { KINDS, kindOf, watchedBy } from "../detect/kinds/index.js";
import { type Holder, isSameUid, knownAs, type View } from "../detect/kinds/kind.js";
import { WAITS_FOR_OTHERS } from "../detect/kinds/namespace.js";
import { type PodSummary, surroundingsOf } from "../detect/kinds/pod.js";
import { type Scope, type Source, sourcesOf } from "../model/feed.js";
import type { Finding, Verdict } from "../model/finding.js";
import {
  type ClusterEvent,
  type Holding,
  keyOf,
  kindNameOf,
  type Namespace,
  type Pod,
  qualifiedResourceOf,
  type Slim,
} from "../model/objects.js";
import type { PlannedFinding } from "../model/remediation.js";
import { type Clock, earliest, type Timestamp } from "../model/time.js";
import { PLAN_FOR_JOBS } from "../policy/plan.js";
import { assess, type Situation } from "./assess.js";
import { Causes, needsEvent } from "./causes.js";
import { EventHandler } from "./event-handler.js";
import { Freshness } from "./freshness.js";
import { type Entry, Inventory, placeOf } from "./inventory.js";
import { entryIn } from "./maps.js";
import { Owners } from "./owners.js";

/** A large cluster's first findings take several sweeps, so that probes are answered in between. */
const FIRST_SWEEP_STEP = 15_000;
const MAX_DETAILS = 30_000;

export interface StoreOptions {
  config: Config;
  scope: Scope;
  /** A watch keeps changing; a list is whole at one moment; a dump may be any part of a cluster. */
  origin: "watch" | "list" | "dump";
  /** The cluster's time. */
  clock: Clock;
  /** This machine's time, which freshness is measured by. */
  localClock?: Clock;
}

/** Objects come first, and by name, so that their order does not depend on that of their changes. */
function byName(a: Holder, b: Holder): number {
  if (a.is !== "object" || b.is !== "object") return Number(b.is === "object") - Number(a.is === "object");
  const [first, second] = [a, b].map(({ object }) => `${object.name}/${kindNameOf(object)}`) as [string, string];
  return first < second ? -1 : Number(first > second);
}

function isSameTrouble(a: Finding | undefined, b: Finding | undefined): boolean {
  return a?.reason === b?.reason && a?.since === b?.since;
}

/** The current findings. `feed` takes in objects, and `sweep` judges again whatever changed or fell due. */
export class Store {
  readonly config: Config;
  readonly clock: Clock;
  /** What must be read of a cluster to fill it. */
  readonly sources: readonly Source[];
  readonly feed: EventHandler;
  readonly freshness: Freshness;
  /** Moves whenever the findings or the namespaces may have changed. */
  revision = 0;
  /** The first sweep over whole data is done. */
  ready = false;
  /** The kinds of which a dump had an object that could not be read; undefined stands for any kind. */
  readonly lostKinds = new Set<string | undefined>();
  readonly causes = new Causes();
  readonly owners = new Owners();
  /** Hears of each pod that a sweep has assessed, with its finding if it is one. */
  onPodAssessed: ((pod: Pod, planned: PlannedFinding | undefined) => void) | undefined;
  private readonly origin: StoreOptions["origin"];
  private readonly scope: Scope;
  private readonly inventory: Inventory;
  private readonly view: View;
  private readonly found = new Set<Entry>();
  /** The few findings whose cause shows only in an Event. */
  private readonly needingEvent = new Set<Entry>();
  private readonly timed = new Set<Entry>();
  private readonly withinGrace = new Set<Entry>();
  private nextLookAt: Timestamp | undefined;
  private readonly details = new Map<string, string>();
  private computed = { revision: -1, values: new Map<object, unknown>() };
  private troubled: Map<string, Slim[]> | undefined;

  constructor({ config, scope, origin, clock, localClock = Date.now }: StoreOptions) {
    this.config = config;
    this.origin = origin;
    this.scope = scope;
    this.clock = clock;
    this.sources = sourcesOf(scope, watchedBy(config));
    this.freshness = new Freshness(origin === "watch" ? this.sources : [], localClock);
    this.inventory = new Inventory(config, clock);
    this.view = this.createView();
    this.feed = new EventHandler(this.inventory, this.freshness, this.view, { scope, clock, origin });
  }

  get namespaces(): ReadonlyMap<string, Namespace> {
    return this.inventory.namespaces;
  }

  /** False for a dump, which may be any part of a cluster. */
  get seesEveryPod(): boolean {
    return this.origin !== "dump" && !this.scope.only && this.scope.except.length === 0;
  }

  *findings(): Generator<PlannedFinding> {
    if (!this.ready) return;
    for (const entry of this.found) {
      if (entry.planned) yield this.needingEvent.has(entry) ? this.causes.addTo(entry.planned) : entry.planned;
    }
  }

  *findingsNeedingEvents(): Generator<PlannedFinding> {
    if (!this.ready) return;
    for (const { planned } of this.needingEvent) if (planned) yield planned;
  }

  /** What will be findings if nothing changes. They are detected again here, to save keeping them. */
  *inGrace(): Generator<Extract<Verdict, { is: "in-grace" }>> {
    for (const { object } of this.withinGrace) {
      const verdict = object && this.verdictOn(object);
      if (verdict?.is === "in-grace") yield verdict;
    }
  }

  /** Undefined also for a pod that has changed since the last sweep. */
  findingOfPod(key: string): PlannedFinding | undefined {
    return this.inventory.at({ to: "pods", key })?.planned;
  }

  /** How many objects of a resource there are, kept or not. */
  count(resource: string): number {
    if (resource === "namespaces") return this.namespaces.size;
    return [...(this.feed.counts.get(resource)?.values() ?? [])].reduce((total, count) => total + count, 0);
  }

  /** Anything was read in this namespace, or the Namespace itself. */
  hasSeen(namespace: string): boolean {
    return [...this.feed.counts.values()].some((counts) => counts.has(namespace));
  }

  /** The objects of a resource that are kept. */
  *objectsOf(resource: string): Generator<Slim> {
    for (const { object } of this.inventory.tableOf(resource)?.values() ?? []) if (object) yield object;
  }

  situationOf(pod: Pod): Situation {
    return surroundingsOf(pod, this.view);
  }

  /** The members of a pod's gang that occupy a node. Undefined for a pod that is in none. */
  gangOf(pod: Pod): Holding[] | undefined {
    const key = gangOf(pod);
    if (key === undefined) return undefined;
    const members = knownAs<Pod, PodSummary>("pods", this.view.linkedTo({ to: "gangs", key }));
    return members.flatMap(({ summary }) => summary?.inGang ?? []);
  }

  /** The object need not be one that is kept. */
  verdictOn<T extends Slim>(object: T): Verdict<T> {
    return kindOf(object).judge(object, this.view) as Verdict<T>;
  }

  /** One step down the chain: what keeps this object from going, or from going on. */
  holdersOf(object: Slim): Holder[] {
    const finalizers = object.deletedAt === undefined ? [] : object.finalizers;
    return [
      ...this.ownHoldersOf(object).sort(byName),
      ...finalizers.map((name): Holder => ({ is: "finalizer", name, in: "metadata" })),
    ];
  }

  /** One step up the chain: the objects that have this one among their holders. */
  heldUpBy(object: Slim): Slim[] {
    const place = placeOf(object);
    const entry = this.inventory.at(place);
    const neighbours = [
      ...(entry ? this.inventory.linksOf(entry) : []).map((link) => this.inventory.at(link)?.object),
      ...this.inventory.linkedTo(place).map((each) => each.object),
      this.namespaces.get(object.namespace),
    ];
    const isThis = (holder: Holder): boolean => holder.is === "object" && holder.object === entry?.object;
    return [...new Set(neighbours)].flatMap((each) => (each && this.ownHoldersOf(each).some(isThis) ? each : []));
  }

  /** It is Terminating, and would be a finding but for a stuck object that is no pod and no Job. */
  isHeldByOtherKinds(namespace: Namespace): boolean {
    const verdict = this.verdictOn(namespace);
    return verdict.is === "none" && verdict.why === WAITS_FOR_OTHERS;
  }

  /** An Event can change a pod's plan, as well as name a cause. */
  addEvent(event: ClusterEvent): void {
    if (this.causes.add(event) && event.about.kind === "Pod")
      this.inventory.mark(this.inventory.at({ to: "pods", key: keyOf(event.about) }));
  }

  sweep(): void {
    this.owners.forgetEmptied();
    this.forgetDropped();
    if (!this.freshness.ready) return;
    // A grace must not run out on stale data: the pod may have healed meanwhile.
    const frozen = this.freshness.whyStale(["pods", "jobs"]) !== undefined;
    const now = frozen && this.feed.sweptAt !== undefined ? this.feed.sweptAt : this.clock();
    this.feed.sweptAt = now;
    this.markSwitched(this.freshness.review());
    this.markChangedNamespaces();
    this.markDue(now);
    this.inventory.spread();
    let left = this.origin === "watch" && !this.ready ? FIRST_SWEEP_STEP : Number.POSITIVE_INFINITY;
    for (const [{ resource }, entries] of this.inventory.changed) {
      // A namespace that has gone meanwhile must not become a finding.
      if (resource === "namespaces" && this.ready && this.freshness.whyStale([resource]) !== undefined) continue;
      for (const entry of entries) {
        if (left-- === 0) return;
        entries.delete(entry);
        this.judge(entry, now);
      }
    }
    this.ready = true;
  }

  private ownHoldersOf(object: Slim): Holder[] {
    return kindOf(object).holders?.(object, this.view) ?? [];
  }

  private createView(): View {
    const { config, inventory } = this;
    const now = (): Timestamp => this.feed.sweptAt ?? this.clock();
    return {
      config,
      get now() {
        return now();
      },
      get: <T extends Slim>(to: string, key: string) => {
        const entry = inventory.at({ to, key });
        return entry && !this.isOff(entry) ? (entry.object as T | undefined) : undefined;
      },
      whyIncomplete: (resource, namespace) => this.whyIncomplete(resource, namespace),
      linkedTo: (target) => inventory.linkedTo("to" in target ? target : placeOf(target)),
      lastLeftAt: (object) => inventory.at(placeOf(object))?.lastLeftAt,
      troubledIn: (namespace) => this.troubledIn(namespace),
      countInDump: (resource, namespace) =>
        this.origin === "dump" ? (this.feed.counts.get(resource)?.get(namespace) ?? 0) : undefined,
      eventsOf: (object) => this.causes.of(object),
      once: <Value>(key: object, compute: () => Value) => {
        if (this.computed.revision !== inventory.revision)
          this.computed = { revision: inventory.revision, values: new Map() };
        return entryIn(this.computed.values, key, compute) as Value;
      },
    };
  }

  private isOff({ kind, namespace, object }: Entry): boolean {
    if (kind.kind !== "") return kind.withoutIt !== undefined && this.freshness.isOff(kind.resource, namespace);
    return object?.kind === "Other" && this.freshness.isOff(qualifiedResourceOf(object.type), namespace);
  }

  /** What a pod holds through other objects, such as DRA devices. */
  lentTo(pod: Holding): Finding["lent"] {
    let amounts: Finding["lent"];
    for (const lender of this.inventory.linkedTo({ to: "pods", key: keyOf(pod) })) {
      const lent = lender.object && !this.isOff(lender) ? lender.kind.lends?.(lender.object, pod) : undefined;
      for (const [name, amount] of Object.entries(lent ?? {}))
        amounts = { ...amounts, [name]: (amounts?.[name] ?? 0) + amount };
    }
    return amounts;
  }

  private whyIncomplete(resource: string, namespace: string): string | undefined {
    if (this.origin !== "dump") return undefined;
    const kind = KINDS.find((each) => each.resource === resource);
    if (this.lostKinds.has(kind?.kind) || this.lostKinds.has(undefined)) return "part of the dump could not be read";
    const shows = this.feed.counts.get(resource)?.has(namespace) || this.namespaces.get(namespace)?.terminating;
    return shows ? undefined : `the dump has no ${kind?.noun} in ${namespace}`;
  }

  /** Only a Terminating namespace asks, and few are. */
  private troubledIn(namespace: string): readonly Slim[] {
    if (!this.troubled) {
      this.troubled = new Map();
      for (const entries of [this.found, this.withinGrace]) {
        for (const { object, planned } of entries) {
          if (
            object &&
            (planned || object.deletedAt !== undefined) &&
            this.namespaces.get(object.namespace)?.terminating
          )
            entryIn(this.troubled, object.namespace, (): Slim[] => []).push(object);
        }
      }
    }
    return this.troubled.get(namespace) ?? [];
  }

  /** An optional resource was turned off or on. */
  private markSwitched(resources: ReadonlySet<string>): void {
    if (resources.size === 0) return;
    for (const { resource, kind, needsPods } of KINDS) {
      if (kind !== "" && !resources.has(resource)) continue;
      for (const entry of this.inventory.tableOf(resource)?.values() ?? []) this.inventory.markAround(entry);
      if (needsPods) this.feed.rereadAll();
    }
    this.revision++;
  }

  private markChangedNamespaces(): void {
    const { changedNamespaces } = this.inventory;
    if (changedNamespaces.size === 0) return;
    for (const entry of this.found) if (changedNamespaces.has(entry.namespace)) this.inventory.mark(entry);
    changedNamespaces.clear();
    this.troubled = undefined;
    this.revision++;
  }

  private markDue(now: Timestamp): void {
    if (this.nextLookAt === undefined || now < this.nextLookAt) return;
    this.nextLookAt = undefined;
    for (const entry of this.timed) {
      if ((entry.lookAgainAt ?? now) <= now) this.inventory.mark(entry);
      else this.nextLookAt = earliest(this.nextLookAt, entry.lookAgainAt);
    }
  }

  private isWaiting(entry: Entry, now: Timestamp): boolean {
    if (entry.waitsUntil === undefined) return false;
    const isLate = (link: { to: string; key: string; uid?: string; awaited?: boolean }): boolean => {
      const target = this.inventory.at(link);
      return !!link.awaited && !(target && isSameUid(target, link));
    };
    if (now < entry.waitsUntil && this.inventory.linksOf(entry).some(isLate)) return true;
    entry.waitsUntil = undefined;
    return false;
  }

  private judge(entry: Entry, now: Timestamp): void {
    const { object } = entry;
    if (!object) return;
    const [before, wasWithinGrace] = [entry.finding, this.withinGrace.has(entry)];
    // Whoever watches only some namespaces does not answer for the rest of the cluster.
    if (this.isOff(entry) || (object.namespace === "" && this.scope.only)) this.record(entry, undefined, undefined);
    else if (this.isWaiting(entry, now)) this.record(entry, undefined, entry.waitsUntil, true);
    else if (object.kind === "Pod") this.judgePod(entry, object, now);
    else {
      const verdict = entry.kind.judge(object, this.view);
      const planned =
        verdict.is === "finding" ? { finding: verdict.finding, plan: PLAN_FOR_JOBS, due: false } : undefined;
      this.record(entry, planned, verdict.lookAgainAt, verdict.is === "in-grace");
    }
    if (!isSameTrouble(before, entry.finding) || wasWithinGrace !== this.withinGrace.has(entry))
      this.inventory.markTargets(entry);
  }

  /** Only a pod has a plan. */
  private judgePod(entry: Entry, pod: Pod, now: Timestamp): void {
    const { verdict, finding, plan } = assess(this.situationOf(pod), this.config, now);
    if (finding && verdict.is === "finding") {
      if (this.inventory.anyLinksTo("pods")) finding.lent = this.lentTo(pod);
      const dueAt = plan.is === "remedy" ? plan.remedy.dueAt : undefined;
      const due = dueAt !== undefined && now >= dueAt;
      this.record(entry, { finding, plan, due }, earliest(verdict.lookAgainAt, due ? undefined : dueAt));
    } else this.record(entry, undefined, verdict.lookAgainAt, verdict.is === "in-grace");
    this.onPodAssessed?.(pod, entry.planned);
  }

  private record(
    entry: Entry,
    planned: PlannedFinding | undefined,
    lookAgainAt: Timestamp | undefined,
    withinGrace = false,
  ): void {
    if (planned || entry.planned) this.revision++;
    if (entry.finding) this.owners.remove(entry.finding);
    if (planned) this.share(planned.finding);
    if (entry.resource !== "namespaces" && this.namespaces.get(entry.namespace)?.terminating) this.troubled = undefined;
    entry.planned = planned;
    entry.lookAgainAt = lookAgainAt;
    const put = (set: Set<Entry>, belongs: unknown): unknown => (belongs ? set.add(entry) : set.delete(entry));
    put(this.found, planned);
    put(this.needingEvent, planned && needsEvent(planned.finding));
    put(this.timed, lookAgainAt !== undefined);
    put(this.withinGrace, withinGrace);
    this.nextLookAt = earliest(this.nextLookAt, lookAgainAt);
  }

  private share(finding: Finding): void {
    // Many findings say the same thing. A full table is cleared, so churn cannot grow it.
    if (this.details.size >= MAX_DETAILS) this.details.clear();
    finding.detail = entryIn(this.details, finding.detail, () => finding.detail);
    this.owners.add(finding);
  }

  /** Waits for the sweep that judges their successors, so that a scrape in between sees no gap. */
  private forgetDropped(): void {
    for (const entry of this.inventory.dropped) this.record(entry, undefined, undefined);
    this.inventory.dropped.clear();
  }
}
