import { REQUIRED_KINDS } from "../detect/kinds/index.js";
import type { Source, Unavailable } from "../model/feed.js";
import { type Clock, type Duration, formatDuration, SECOND, type Timestamp } from "../model/time.js";

/** A healthy watch is confirmed every 30 s, however quiet the cluster. */
const MAX_SILENCE: Duration = 90 * SECOND;
/** How long the first findings wait for a resource that they can do without. */
const WAIT_FOR_OPTIONAL: Duration = 5 * SECOND;
const REQUIRED = REQUIRED_KINDS.map(({ resource }) => resource);

interface SourceState extends Source {
  syncedAt?: Timestamp;
  failure?: string | undefined;
  unavailable?: Unavailable | undefined;
  errors: number;
}

export interface ResourceFreshness {
  resource: string;
  /** Of its oldest source; undefined before the first sync. */
  syncedAt: Timestamp | undefined;
  /** Why it may be missing changes. */
  stale: string | undefined;
  errors: number;
}

/** An optional resource whose findings are turned off. */
export interface Unread {
  resource: string;
  why: string;
  withoutIt: string;
}

/**
 * How up to date each source is. Only the required resources can make the data stale. An optional one that is
 * forbidden, or falls far behind them, is turned off instead.
 */
export class Freshness {
  private readonly required: SourceState[];
  private readonly optional: SourceState[];
  private off: readonly SourceState[] = [];
  private requiredReadAt: Timestamp | undefined;

  /** With no sources, as for a dump, the data is never stale. */
  constructor(
    sources: readonly Source[],
    private readonly clock: Clock,
  ) {
    const states = sources.map((source) => ({ ...source, errors: 0 }));
    this.required = states.filter(({ resource }) => REQUIRED.includes(resource));
    this.optional = states.filter(({ resource }) => !REQUIRED.includes(resource));
  }

  /** Records a failure, or without one a sync. */
  report({ resource, namespace }: Source, failure?: string, unavailable?: Unavailable): void {
    const states = REQUIRED.includes(resource) ? this.required : this.optional;
    const state = states.find((each) => each.resource === resource && each.namespace === namespace);
    if (!state) return;
    state.failure = failure;
    if (failure === undefined) state.syncedAt = this.clock();
    else state.errors++;
    if (failure === undefined || unavailable) state.unavailable = unavailable;
  }

  /** Every required source has been read once, and each other has answered or had its time. */
  get ready(): boolean {
    if (this.required.some(({ syncedAt }) => syncedAt === undefined)) return false;
    this.requiredReadAt ??= this.clock();
    const answered = this.optional.every(({ syncedAt, errors }) => syncedAt !== undefined || errors > 0);
    return answered || this.clock() - this.requiredReadAt >= WAIT_FOR_OPTIONAL;
  }

  of(resource: string): ResourceFreshness {
    const now = this.clock();
    const states = this.required.filter((state) => state.resource === resource);
    const oldest = states.reduce((time, { syncedAt }) => Math.min(time, syncedAt ?? 0), now);
    const failure = states.find((state) => state.failure !== undefined)?.failure;
    const silence = oldest === 0 ? "not read yet" : `no news for ${formatDuration(now - oldest)}`;
    return {
      resource,
      syncedAt: oldest || undefined,
      stale: failure ?? (now - oldest > MAX_SILENCE ? silence : undefined),
      errors: states.reduce((sum, { errors }) => sum + errors, 0),
    };
  }

  all(): ResourceFreshness[] {
    return REQUIRED.map((resource) => this.of(resource));
  }

  whyStale(resources: readonly string[] = REQUIRED): string | undefined {
    const stale = resources.map((resource) => this.of(resource)).find((each) => each.stale !== undefined);
    return stale && `the view of ${stale.resource} is stale: ${stale.stale}`;
  }

  /** Turns optional sources off and on, and returns the resources of those that have changed. */
  review(): Set<string> {
    // Measured against the required sources, so that an outage of the whole API server keeps the last findings.
    const current = this.required.reduce((time, { syncedAt }) => Math.min(time, syncedAt ?? 0), this.clock());
    const before = this.off;
    this.off = this.optional.filter(
      ({ unavailable, syncedAt }) => unavailable || syncedAt === undefined || current - syncedAt > MAX_SILENCE,
    );
    const changed = this.optional.filter((state) => before.includes(state) !== this.off.includes(state));
    return new Set(changed.map(({ resource }) => resource));
  }

  isOff(resource: string, namespace: string): boolean {
    return this.off.some((each) => each.resource === resource && (each.namespace ?? namespace) === namespace);
  }

  /** Each optional resource that the cluster has, and why it is off if it is. */
  optionals(): { resource: string; unread: Unread | undefined }[] {
    const present = this.optional.filter((each) => !(each.unavailable === "not-served" && each.readable.mayBeAbsent));
    return [...new Set(present.map(({ resource }) => resource))].map((resource) => {
      const off = this.off.find((each) => each.resource === resource);
      const why = off?.failure ?? "it has not answered";
      return { resource, unread: off && { resource, why, withoutIt: off.readable.withoutIt ?? "" } };
    });
  }
}
