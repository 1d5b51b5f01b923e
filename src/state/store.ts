import type { Config } from "../config/config.js";
import { detectJob } from "../detect/job.js";
import { detectNamespace, holdsUpNamespace } from "../detect/namespace.js";
import { detectPod } from "../detect/pod.js";
import { workHasStarted } from "../detect/roles.js";
import { type Resource, type Scope, sourcesOf } from "../model/feed.js";
import { type Finding, type JobLookup, jobIn, type Owner, type Verdict } from "../model/finding.js";
import { cronJobRefOf, type Job, jobRefOf, keyOf, type Namespace, type Pod } from "../model/objects.js";
import type { Plan, PlannedFinding } from "../model/remediation.js";
import { type Clock, earliest, latest, type Timestamp } from "../model/time.js";
import { PLAN_FOR_JOBS } from "../policy/plan.js";
import { assess, type Situation } from "./assess.js";
import { Causes, needsEvent } from "./causes.js";
import type { Entry, JobEntry, PodEntry } from "./entries.js";
import { EventHandler } from "./event-handler.js";
import { Freshness } from "./freshness.js";
import { Inventory } from "./inventory.js";

/** A large cluster's first findings take several sweeps, so that probes are answered in between. */
const FIRST_SWEEP_STEP = 15_000;
const PLAN_FOR_NAMESPACES: Plan = { is: "none", why: "kube-limbo never changes a namespace" };
const MAX_INTERNED = 30_000;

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

/** A dump trimmed by hand may have no UIDs to tell two objects apart. */
function isSameUid(a: { uid: string }, b: { uid: string }): boolean {
  return a.uid === b.uid || !a.uid || !b.uid;
}

/** Lets the many findings that say the same thing share one copy. A full table is cleared, so churn cannot grow it. */
function intern<Value>(table: Map<string, Value>, key: string, value: Value): Value {
  const known = table.get(key);
  if (known !== undefined) return known;
  if (table.size >= MAX_INTERNED) table.clear();
  table.set(key, value);
  return value;
}

/** The current findings. `feed` takes in objects, and `sweep` detects again whatever changed or fell due. */
export class Store {
  readonly config: Config;
  readonly clock: Clock;
  readonly feed: EventHandler;
  readonly freshness: Freshness;
  /** Moves whenever the findings or the namespaces may have changed. */
  revision = 0;
  /** The first sweep over whole data is done. */
  ready = false;
  /** The kinds of which a dump had an object that could not be read; undefined stands for any kind. */
  readonly lostKinds = new Set<string | undefined>();
  readonly causes = new Causes();
  /** Hears of each pod that a sweep has assessed, with its finding if it is one. */
  onPodAssessed: ((pod: Pod, planned: PlannedFinding | undefined) => void) | undefined;
  private readonly origin: StoreOptions["origin"];
  private readonly inventory: Inventory;
  private readonly found = new Set<Entry>();
  /** The few findings whose cause shows only in an Event. */
  private readonly needingEvent = new Set<Entry>();
  private readonly timed = new Set<Entry>();
  private stuckNamespaces: PlannedFinding[] = [];
  private nextLookAt: Timestamp | undefined;
  private readonly details = new Map<string, string>();
  private readonly owners = new Map<string, Owner>();

  constructor({ config, scope, origin, clock, localClock = Date.now }: StoreOptions) {
    this.config = config;
    this.origin = origin;
    this.clock = clock;
    this.freshness = new Freshness(origin === "watch" ? sourcesOf(scope) : [], localClock);
    this.inventory = new Inventory(clock);
    this.feed = new EventHandler(this.inventory, this.freshness, { config, scope, clock, origin });
  }

  get namespaces(): ReadonlyMap<string, Namespace> {
    return this.inventory.namespaces;
  }

  *findings(): Generator<PlannedFinding> {
    if (!this.ready) return;
    for (const entry of this.found) {
      if (entry.planned) yield this.needingEvent.has(entry) ? this.causes.addTo(entry.planned) : entry.planned;
    }
    yield* this.stuckNamespaces;
  }

  *findingsNeedingEvents(): Generator<PlannedFinding> {
    if (!this.ready) return;
    for (const { planned } of this.needingEvent) if (planned) yield planned;
  }

  /** What will be findings if nothing changes. They are detected again here, to save keeping them. */
  *inGrace(): Generator<Extract<Verdict, { is: "in-grace" }>> {
    const now = this.feed.sweptAt ?? this.clock();
    for (const entry of this.timed) {
      if (entry.planned) continue;
      const verdict =
        entry.is === "job"
          ? this.verdictOnJob(keyOf(entry.job))
          : entry.pod && detectPod({ pod: entry.pod, job: this.lookUpJob(entry.pod), config: this.config, now });
      if (verdict?.is === "in-grace") yield verdict;
    }
    yield* this.judgeNamespaces(this.terminatingNamespaces()).filter((verdict) => verdict.is === "in-grace");
  }

  /** Undefined also for a pod that has changed since the last sweep. */
  findingOfPod(key: string): PlannedFinding | undefined {
    return this.inventory.pods.get(key)?.planned;
  }

  count(resource: Resource): number {
    if (resource === "namespaces") return this.namespaces.size;
    return [...this.feed.counts[resource].values()].reduce((total, count) => total + count, 0);
  }

  situationOf(pod: Pod): Situation {
    const reference = jobRefOf(pod);
    const siblings = reference ? this.inventory.podsOfJob(keyOf({ ...pod, name: reference.name })) : [];
    return this.situate(pod, this.startedJobUids(siblings));
  }

  verdictOnJob(key: string): Verdict<Job> | undefined {
    const entry = this.inventory.jobs.get(key);
    return entry && this.judgeJob(entry, this.inventory.podsOfJob(key), this.feed.sweptAt ?? this.clock());
  }

  verdictOnNamespace(name: string): Verdict<Namespace> | undefined {
    const namespace = this.namespaces.get(name);
    return namespace && this.judgeNamespaces([namespace])[0];
  }

  sweep(): void {
    this.forgetDropped();
    if (!this.freshness.ready) return;
    // A grace must not run out on stale data: the pod may have healed meanwhile.
    const frozen = this.freshness.whyStale(["pods", "jobs"]) !== undefined;
    const now = frozen && this.feed.sweptAt !== undefined ? this.feed.sweptAt : this.clock();
    this.feed.sweptAt = now;
    const { changedPods, changedJobs } = this.inventory;
    this.markChangedNamespaces();
    this.markDue(now);
    let left = this.origin === "watch" && !this.ready ? FIRST_SWEEP_STEP : Number.POSITIVE_INFINITY;
    for (const entry of changedPods) {
      if (left-- === 0) return;
      changedPods.delete(entry);
      this.assessPod(entry, undefined, now);
    }
    for (const key of changedJobs) {
      if (left-- === 0) return;
      changedJobs.delete(key);
      this.assessJob(key, now);
    }
    this.assessNamespaces();
    this.ready = true;
  }

  private judgeNamespaces(namespaces: readonly Namespace[]): Verdict<Namespace>[] {
    if (namespaces.length === 0) return [];
    const explained = new Set<string>();
    for (const entries of [this.found, this.timed]) {
      for (const entry of entries) {
        const object = entry.is === "pod" ? entry.pod : entry.job;
        const counts = entry.planned || object?.deletedAt !== undefined;
        if (object && counts && holdsUpNamespace(object)) explained.add(entry.namespace);
      }
    }
    const now = this.feed.sweptAt ?? this.clock();
    return namespaces.map((namespace) => detectNamespace(namespace, explained.has(namespace.name), this.config, now));
  }

  private terminatingNamespaces(): Namespace[] {
    return [...this.namespaces.values()].filter(({ terminating }) => terminating);
  }

  /** Any pod or Job can change a namespace's verdict, and few are Terminating, so each sweep judges them all. */
  private assessNamespaces(): void {
    // A namespace that has gone meanwhile must not become a finding.
    if (this.ready && this.freshness.whyStale(["namespaces"]) !== undefined) return;
    const stuck = this.judgeNamespaces(this.terminatingNamespaces()).flatMap((verdict) =>
      verdict.is === "finding" ? { finding: verdict.finding, plan: PLAN_FOR_NAMESPACES, due: false } : [],
    );
    const known = this.stuckNamespaces;
    if (
      stuck.length === known.length &&
      stuck.every(({ finding }, index) => finding.object === known[index]?.finding.object)
    )
      return;
    this.stuckNamespaces = stuck;
    this.revision++;
  }

  private markChangedNamespaces(): void {
    const { changedNamespaces } = this.inventory;
    if (changedNamespaces.size === 0) return;
    for (const entry of this.found) if (changedNamespaces.has(entry.namespace)) this.inventory.markChanged(entry);
    changedNamespaces.clear();
    this.revision++;
  }

  private markDue(now: Timestamp): void {
    if (this.nextLookAt === undefined || now < this.nextLookAt) return;
    this.nextLookAt = undefined;
    for (const entry of this.timed) {
      if ((entry.lookAgainAt ?? now) <= now) this.inventory.markChanged(entry);
      else this.nextLookAt = earliest(this.nextLookAt, entry.lookAgainAt);
    }
  }

  private lookUpJob(pod: Pod): JobLookup {
    const reference = jobRefOf(pod);
    if (!reference) return { is: "none" };
    const { namespace } = pod;
    const job = this.inventory.jobs.get(keyOf({ namespace, name: reference.name }))?.job;
    if (job) return isSameUid(job, reference) ? { is: "found", job } : { is: "gone" };
    if (this.origin !== "dump") return { is: "gone" };
    const showsJobs = this.feed.counts.jobs.has(namespace) || this.namespaces.get(namespace)?.terminating;
    const incomplete = this.lostKinds.has("Job") || this.lostKinds.has(undefined);
    if (showsJobs && !incomplete) return { is: "gone" };
    const lack = incomplete ? "part of the dump could not be read" : `the dump has no Job in ${namespace}`;
    return { is: "unknown", why: `${lack}, so nothing shows whether Job ${reference.name} still exists` };
  }

  private startedJobUids(pods: readonly PodEntry[]): ReadonlySet<string> {
    const started = new Set<string>();
    for (const { pod, member } of pods) {
      if (!member || started.has(member.jobUid)) continue;
      if (pod ? workHasStarted(pod, this.config, jobIn(this.lookUpJob(pod))) : member.workStarted)
        started.add(member.jobUid);
    }
    return started;
  }

  private situate(pod: Pod, startedJobUids: ReadonlySet<string> | undefined): Situation {
    const job = this.lookUpJob(pod);
    const reference = job.is === "found" ? cronJobRefOf(job.job) : undefined;
    const cronJob = reference && this.inventory.cronJobs.get(keyOf({ namespace: pod.namespace, name: reference.name }));
    return {
      pod,
      job,
      cronJob: cronJob && reference && isSameUid(cronJob, reference) ? cronJob : undefined,
      namespace: this.namespaces.get(pod.namespace),
      siblingStarted: startedJobUids?.has(pod.controller?.uid ?? "") ?? false,
    };
  }

  private assessPod(entry: PodEntry, startedJobUids: ReadonlySet<string> | undefined, now: Timestamp): void {
    if (!entry.pod) return;
    const { jobExpectedUntil = 0 } = entry;
    if (now < jobExpectedUntil) return void this.record(entry, undefined, jobExpectedUntil);
    const { verdict, finding, plan } = assess(this.situate(entry.pod, startedJobUids), this.config, now);
    if (finding && verdict.is === "finding") {
      const dueAt = plan.is === "remedy" ? plan.remedy.dueAt : undefined;
      const due = dueAt !== undefined && now >= dueAt;
      this.record(entry, { finding, plan, due }, earliest(verdict.lookAgainAt, due ? undefined : dueAt));
    } else this.record(entry, undefined, verdict.lookAgainAt);
    this.onPodAssessed?.(entry.pod, entry.planned);
  }

  private assessJob(key: string, now: Timestamp): void {
    const entry = this.inventory.jobs.get(key);
    const pods = this.inventory.podsOfJob(key);
    const startedJobUids = pods.some(({ pod }) => pod) ? this.startedJobUids(pods) : undefined;
    for (const pod of pods) {
      if (entry?.uid === pod.member?.jobUid) pod.jobExpectedUntil = undefined;
      this.assessPod(pod, startedJobUids, now);
    }
    if (!entry) return;
    const verdict = this.judgeJob(entry, pods, now);
    const planned =
      verdict.is === "finding" ? { finding: verdict.finding, plan: PLAN_FOR_JOBS, due: false } : undefined;
    this.record(entry, planned, verdict.lookAgainAt);
  }

  private judgeJob({ job, lastPodSeenAt }: JobEntry, pods: readonly PodEntry[], now: Timestamp): Verdict<Job> {
    const own = pods.filter(({ member }) => member?.jobUid === job.uid || !job.uid || !member?.jobUid);
    const awaited = own.filter(({ member }) => member?.awaited).map(({ planned }) => planned?.finding);
    const lastPodAt = own.reduce((time, { member }) => latest(time, member?.endedAt), lastPodSeenAt);
    const podsStopping = own.some(({ pod, planned }) => pod?.deletedAt !== undefined && !planned);
    return detectJob(job, { awaited, podsStopping, lastPodAt }, this.config, now);
  }

  private record(entry: Entry, planned: PlannedFinding | undefined, lookAgainAt: Timestamp | undefined): void {
    if (planned || entry.planned) this.revision++;
    if (planned) this.share(planned.finding);
    entry.planned = planned;
    entry.lookAgainAt = lookAgainAt;
    if (planned) this.found.add(entry);
    else this.found.delete(entry);
    if (planned && needsEvent(planned.finding)) this.needingEvent.add(entry);
    else this.needingEvent.delete(entry);
    if (lookAgainAt === undefined) this.timed.delete(entry);
    else this.timed.add(entry);
    this.nextLookAt = earliest(this.nextLookAt, lookAgainAt);
  }

  private share(finding: Finding): void {
    finding.detail = intern(this.details, finding.detail, finding.detail);
    finding.owner = intern(this.owners, `${finding.owner.kind}\0${finding.owner.name}`, finding.owner);
  }

  /** Waits for the sweep that assesses their successors, so that a scrape in between sees no gap. */
  private forgetDropped(): void {
    for (const entry of this.inventory.dropped) this.record(entry, undefined, undefined);
    this.inventory.dropped.clear();
  }
}
